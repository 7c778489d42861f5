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

static zs_enclosure enclose(const zs_graph *graph, zs_op op, const zs_enclosure x[3], int integer,
                            unsigned kept_flags) {
    zs_enclosure z;
    svna_f64_interval_apply(graph, op, &x[0], &x[1], &x[2], integer, &z);
    return (zs_enclosure){z.lo, z.hi, z.flags & kept_flags};
}

zs_enclosure zs_graph_enclose(const zs_graph *graph, zs_op op, const zs_enclosure operands[3], int integer) {
    return enclose(graph, op, operands, integer, ~SVNA_MAYBE_JUMPS);
}

zs_enclosure zs_graph_enclose_with_jumps(const zs_graph *graph, zs_op op, const zs_enclosure operands[3],
                                         int integer) {
    return enclose(graph, op, operands, integer, ~0u);
}

void zs_step_interval(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    const zs_enclosure *a = x[0], *b = x[1], *c = x[2];
    *(zs_enclosure *)z = enclose(context, step->op, (zs_enclosure[]){*a, *b, *c}, step->integer, ~0u);
}
