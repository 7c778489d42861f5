/* The loop kernels that march one ray per pixel. march_box searches the ray's whole path through the box, and
 * march_tree only the parts within the leaves of a tree. */
#include "render/rays/kernels/view.h"

#include "render/rays/kernels/march.inl"

typedef struct SV(march_state) {
    uint64_t parent;
    SV(ray) ray;
} SV(march_state);

/* Given the outcome of the last step, finds the next segment or finishes the ray. Returns true to go on. */
ZS_INLINE bool SV(march_on)(const zs_pass *pass, SV(march_state) * state, unsigned outcome, int has_tree,
                            zs_ray_counts *counts) {
    if (outcome == ZS_MARCHING) outcome = SV(ray_seek)(&state->ray, pass, has_tree);
    if (outcome != ZS_MARCHING) {
        SV(ray_finish)(&state->ray, pass, outcome, counts);
        return false;
    }
    state->parent = has_tree ? zs_tape_owner(pass, state->ray.walk.parent) : 0;
    return true;
}

#define ZS_MARCHER(name, has_tree)                                                                           \
    typedef SV(march_state) SV(name##_state);                                                                \
    ZS_INLINE bool SV(name##_start)(const zs_pass *pass, zs_pixel pixel, SV(march_state) * state,            \
                                    zs_ray_counts * counts) {                                                \
        return SV(ray_cast)(&state->ray, pass, pixel.x, pixel.y, has_tree) &&                                \
               SV(march_on)(pass, state, ZS_MARCHING, has_tree, counts);                                     \
    }                                                                                                        \
    ZS_INLINE SV(segment) SV(name##_ask)(ZS_UNUSED const zs_pass *pass, const SV(march_state) * state) {     \
        return SV(next_segment)(&state->ray);                                                                \
    }                                                                                                        \
    ZS_INLINE bool SV(name##_use)(const zs_pass *pass, SV(march_state) * state, const SV(affine_bound) * f,  \
                                  zs_ray_counts * counts) {                                                  \
        return SV(march_on)(pass, state, SV(ray_step)(&state->ray, pass, f), has_tree, counts);              \
    }
ZS_MARCHER(march_box, false)
ZS_MARCHER(march_tree, true)
#undef ZS_MARCHER
