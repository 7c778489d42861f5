/* All the roots of n equations in n unknowns, for n up to 3. docs/queries.md tells what is proven. */
#ifndef ZEROSIEVE_ROOTS_H
#define ZEROSIEVE_ROOTS_H

#include "zerosieve/core.h"
#include "zerosieve/engine.h"
#include "zerosieve/model.h"

typedef struct zs_roots zs_roots;

typedef enum zs_root_status {
    ZS_ROOT_POSSIBLE = 0, /* the box may hold any number of roots, or none */
    ZS_ROOT_EXISTS = 1,   /* it holds at least one */
    ZS_ROOT_UNIQUE = 2    /* it holds exactly one, which is simple */
} zs_root_status;

typedef struct zs_root {
    double lo[3], hi[3]; /* 0 past the number of equations */
    zs_root_status status;
} zs_root;

/* As zs_model_parse and zs_model_load, for a text that may end in up to three equations. Each becomes a model
 * with all the text's declarations. Release each with zs_model_destroy; those past *count are NULL. */
ZS_API zs_status zs_equations_parse(zs_model *out[3], size_t *count, const char *text, size_t length,
                                    const zs_read_options *options);
ZS_API zs_status zs_equations_load(zs_model *out[3], size_t *count, const char *path,
                                   const zs_read_options *options);

/* Finds disjoint boxes that hold every point of the options' box where all `count` models are 0, with
 * parameters at their defaults. It works on this thread, in f64, and of the options reads only the box, the
 * dimension, progress and max_cells: the most boxes to try, or 0 for some seconds' worth. Borrows its
 * arguments for the call. Release *out with zs_roots_destroy.
 *
 * ZS_LIMIT if the roots cannot be isolated, as when they form a curve. ZS_UNSUPPORTED for a direct callback.
 */
ZS_API zs_status zs_roots_find(zs_roots **out, zs_model *const *equations, size_t count,
                               const zs_options *options);
ZS_API void zs_roots_destroy(zs_roots *roots);

ZS_API size_t zs_roots_count(const zs_roots *roots);

/* In order of x, then y, then z, or NULL past the last. roots owns it. */
ZS_API const zs_root *zs_roots_get(const zs_roots *roots, size_t index);

#endif
