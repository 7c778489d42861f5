#define SVNA_SHARE_CODE
#define SVNA_ONLY_BITS 64
#ifndef SVNA_NO_FORCED_INLINE
#define SVNA_NO_FORCED_INLINE
#endif
#include "geometry/eval/fine.h"

#include <math.h>

#include "base/error.h"
#include "svna/words.h"
#include "geometry/eval/fine_interval.h"
#include "geometry/exact/precise.h"

zs_enclosure zs_fine_enclosure(zs_fine x) {
    const svna_f64_interval z = svna_f64x2_interval_to_word(zs_fine_interval(x));
    return (zs_enclosure){z.lo, z.hi, z.flags};
}

zs_fine zs_fine_op(zs_op op, const zs_fine operands[3], int integer) {
    svna_f64x2_interval x[3], z = {{-INFINITY, 0}, {INFINITY, 0}, SVNA_MAYBE_UNDEFINED};
    for (int i = 0; i < 3; i++) x[i] = zs_fine_interval(operands[i]);
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: z = SVNA_CALL_##shape(svna_f64x2_interval_##name, x[0], x[1], x[2], integer); break;
        SVNA_OPS(CASE)
#undef CASE
    case ZS_OP_SAMPLE: break;
    }
    z.flags &= ~SVNA_MAYBE_JUMPS; /* a constant does not jump */
    return zs_fine_of(z);
}

/* One end, rounded in that direction. */
static svna_f64x2_real end_of(mpfr_srcptr end, mpfr_rnd_t direction) {
    const double high = mpfr_get_d(end, direction);
    if (!isfinite(high)) return svna_f64x2_of(high);
    MPFR_DECL_INIT(rest, 53);
    mpfr_sub_d(rest, end, high, direction);
    const svna_f64x2_real sum = svna_f64x2_two_sum(high, mpfr_get_d(rest, direction));
    return svna_f64x2_is_finite(sum) ? sum : svna_f64x2_of(high);
}

static zs_fine fine_of(zs_precise_context *context, const zs_precise *x) {
    context->used = 0;
    zs_precise *ends = zs_precise_scratch(context);
    zs_precise_set(context, ends, x);
    zs_precise_bound(context, ends);
    return zs_fine_of(
        (svna_f64x2_interval){end_of(ends->lo, MPFR_RNDD), end_of(ends->hi, MPFR_RNDU), x->flags});
}

zs_status zs_fine_constants(const zs_graph *graph, const zs_settings *settings, const zs_node_id *nodes,
                            size_t count, zs_fine *values) {
    zs_constants *constants = NULL;
    zs_status status = ZS_OK;
    for (size_t i = 0; i < count && status == ZS_OK; i++) {
        const zs_node *node = &graph->nodes[nodes[i]];
        values[i] = zs_fine_from(node->value);
        if (node->kind == ZS_NODE_NUMBER && !node->text) continue;
        if (!constants) constants = zs_constants_create(settings, ZS_CONSTANT_BITS);
        const zs_precise *x = constants ? zs_constants_get(constants, graph, nodes[i]) : NULL;
        if (x)
            values[i] = fine_of(zs_constants_context(constants), x);
        else
            status = ZS_FAIL_MEMORY();
    }
    zs_constants_destroy(constants);
    return status;
}
