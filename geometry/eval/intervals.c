/* The operations on intervals of f64. */
#define SVNA_ONLY_BITS 64
#define SVNA_SHARE_CODE
#include "geometry/eval/evaluate.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/host.inl"
#define NUMBER zs_enclosure
#define KIND(name) svna_f64_interval_##name
#include "geometry/eval/apply.inl"

void zs_step_interval(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    *(zs_enclosure *)z = svna_f64_interval_apply(context, step->op, x[0], x[1], x[2], step->integer);
}

zs_enclosure zs_graph_enclose_with_jumps(const zs_graph *graph, zs_op op, const zs_enclosure operands[3],
                                         int integer) {
    return svna_f64_interval_apply(graph, op, &operands[0], &operands[1], &operands[2], integer);
}

zs_enclosure zs_graph_enclose(const zs_graph *graph, zs_op op, const zs_enclosure operands[3], int integer) {
    zs_enclosure z = zs_graph_enclose_with_jumps(graph, op, operands, integer);
    z.flags &= ~SVNA_MAYBE_JUMPS;
    return z;
}
