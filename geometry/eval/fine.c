#include "geometry/eval/box.h"
#include "geometry/eval/fine.h"

#include "base/error.h"
#include "svna/words.h"
#include "geometry/eval/fine_interval.h"
#include "geometry/exact/precise.h"

/* Data has no enclosure in double words. */
static const svna_f64x2_interval anything = {{-INFINITY, 0}, {INFINITY, 0}, SVNA_MAYBE_UNDEFINED};
#define SVNA_CALL_DATA(...) anything
#define NUMBER svna_f64x2_interval
#define KIND(name) svna_f64x2_interval_##name
#include "geometry/eval/apply.inl"

zs_enclosure zs_fine_enclosure(zs_fine x) {
    return svna_f64x2_interval_to_word(zs_fine_interval(x));
}

void zs_step_fine(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    svna_f64x2_interval in[3], result;
    for (int k = 0; k < 3; k++) in[k] = zs_fine_interval(*(const zs_fine *)x[k]);
    svna_f64x2_interval_apply(context, step->op, &in[0], &in[1], &in[2], step->integer, &result);
    result.flags &= ~SVNA_MAYBE_JUMPS;
    *(zs_fine *)z = zs_fine_of(result);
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
