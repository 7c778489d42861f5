/* How a GPU's kernel runs a tape. */
#ifndef ZS_ENGINE_BACKEND_GPU_LAYOUT_H
#define ZS_ENGINE_BACKEND_GPU_LAYOUT_H

#include "engine/backend/backend.h"

/* All layouts give the same results. */
typedef enum zs_layout {
    ZS_LAYOUT_STENCIL,    /* A thread takes the whole stencil, and computes shared terms once. */
    ZS_LAYOUT_POINT,      /* A thread takes one point. */
    ZS_LAYOUT_INTERPRETED /* Likewise, but the tape is data: quick to compile, and fit for all models. */
} zs_layout;

/* Whether the environment variable ZEROSIEVE_LAYOUT has that value: stencil, point or interpreted. */
bool zs_layout_is_requested(const char *name);

/* Returns the fastest layout that compiles in a second or two, for a kernel whose stencil has `side` points
 * along each axis. ZEROSIEVE_LAYOUT overrides this where the tape allows. */
zs_layout zs_layout_choose(const zs_backend *backend, int side, zs_method method);

/* A place stands for a value at a point of a stencil. Points that agree on the value's axes share it. */
enum { ZS_PLACES_PER_VALUE = 27 };

/* `along` is the point's index along each axis. */
static inline size_t zs_stencil_place(uint32_t value, unsigned axes, const int along[3]) {
    return (size_t)value * ZS_PLACES_PER_VALUE +
           (size_t)((axes & 1 ? along[0] : 0) + (axes & 2 ? 3 * along[1] : 0) +
                    (axes & 4 ? 9 * along[2] : 0));
}

/* Returns the place of the coordinate with that index along an axis. */
static inline size_t zs_input_place(int axis, int index) {
    return zs_stencil_place((uint32_t)axis, 1u << axis, (const int[]){index, index, index});
}

typedef struct zs_stencil_writer {
    void *user;
    /* Computes place `out` from the places `in`, by that instruction. */
    void (*step)(void *user, const zs_instruction *code, size_t out, const size_t in[3]);
    /* Takes f at a point. The points are numbered with x fastest. */
    void (*result)(void *user, int point, size_t place);
} zs_stencil_writer;

/* Goes through the tape point by point, and computes each place at the first point that needs it. */
void zs_stencil_write(const zs_tape *tape, int dimension, int side, zs_stencil_writer writer);

#endif
