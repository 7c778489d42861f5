/* The loop kernel that computes the normal at each of an object's hits. */
#include "render/rays/kernels/normal.h"

typedef struct SV(find_normals_state) {
    uint64_t parent;
    zs_pixel pixel;
    double direction[3], depth;
} SV(find_normals_state);

ZS_INLINE bool SV(find_normals_start)(const zs_pass *pass, zs_pixel pixel, SV(find_normals_state) * state,
                                      ZS_UNUSED zs_no_sums *sums) {
    const zs_layer *layer = &pass->layer;
    const zs_hit *hit = &layer->hits[(uint64_t)pixel.y * layer->width + pixel.x];
    if (hit->outcome != ZS_HIT) return false;
    state->parent = zs_tape_owner(pass, hit->parent);
    state->pixel = pixel;
    state->depth = hit->depth;
    zs_pixel_direction(&pass->view, layer->left + pixel.x, layer->top + pixel.y, state->direction);
    return true;
}

ZS_INLINE SV(vector) SV(find_normals_ask)(const zs_pass *pass, const SV(find_normals_state) * state) {
    double place[3];
    zs_normal_point(pass, state->direction, state->depth, place);
    const SV(vector) point = {{(SV(real))place[0], (SV(real))place[1], (SV(real))place[2]}};
    return point;
}

ZS_INLINE bool SV(find_normals_use)(const zs_pass *pass, SV(find_normals_state) * state,
                                    const SV(vector) * answer, ZS_UNUSED zs_no_sums *sums) {
    const double gradient[3] = {answer->at[0], answer->at[1], answer->at[2]};
    zs_set_normal(pass, state->pixel.x, state->pixel.y, state->direction, gradient);
    return false;
}
