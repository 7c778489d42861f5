#include "geometry/data/methods.h"

#include "geometry/data/helix/helix.h"
#include "geometry/data/structure.h"
#include "geometry/eval/taylor.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/helix/body.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/helix/body.inl"

ZS_DEFINE_METHODS(helix, 32, float)
ZS_DEFINE_METHODS(helix, 64, double)

/* In complex numbers, the angle of c + d is that of c plus the imaginary part of log(1 + d / c). For
 * q = |d / c|, the terms of that series after the second add up to at most q^3 / (3 (1 - q)). */
static bool expand(const void *block, const double centre[3], const double half[3], zs_taylor *model) {
    (void)block;
    double lo[3], hi[3], shift = 0;
    for (int k = 0; k < 3; k++) {
        lo[k] = svna_f64_sub_down(centre[k], half[k]);
        hi[k] = svna_f64_add_up(centre[k], half[k]);
    }
    svna_f64_helix_piece piece;
    if (!svna_f64_helix_on(&piece, lo, hi) || !svna_f64_helix_is_smooth(&piece)) return false;
    /* The piece's centre differs by a rounding, and each partial is below 2. */
    for (int k = 0; k < 3; k++) shift += 2 * fabs(centre[k] - piece.centre[k]);
    const double square = centre[0] * centre[0] + centre[1] * centre[1];
    const double a = centre[0] / square, b = -centre[1] / square; /* 1 / c */
    const double q = sqrt((half[0] * half[0] + half[1] * half[1]) / square);
    if (q > 0.5) return false;
    const double sign = piece.phase < 0 ? -1 : 1, scale = sign * ZS_HELIX_PER_TURN;
    *model = (zs_taylor){.centre = fabs(piece.phase),
                         .slope = {-scale * b * half[0], -scale * a * half[1], sign * half[2]},
                         .square = {scale * a * b * half[0] * half[0], -scale * a * b * half[1] * half[1]},
                         .cross[2] = scale * (a * a - b * b) * half[0] * half[1],
                         .err = ZS_HELIX_PER_TURN * q * q * q / (3 * (1 - q)) + shift + piece.err +
                                ZS_HELIX_ROUNDING,
                         .range = {piece.lo, piece.hi, 0}};
    return true;
}

static const zs_data_kind kind = {"helix",
                                  {patches32, partials32, values32},
                                  {patches64, partials64, values64},
                                  .expand = expand,
                                  .structure = &(const zs_data_structure){.is_drawn = true}};

zs_node_id zs_graph_helix(zs_graph *graph, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    for (uint32_t i = 0; i < graph->data_count; i++)
        if (graph->data[i]->view.kind == &kind) return zs_graph_data_at(graph, graph->data[i], p);
    zs_data *helix = zs_data_create(&kind, sizeof *helix, 1);
    if (!helix) return zs_graph_fail(graph, ZS_FAIL_MEMORY());
    *(char *)helix->view.block = 0;
    const zs_node_id node = zs_graph_data_at(graph, helix, p);
    zs_data_destroy(helix);
    return node;
}
