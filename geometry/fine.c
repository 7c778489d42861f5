#define SVNA_SHARE_CODE
#define SVNA_ONLY_BITS 64
#ifndef SVNA_NO_FORCED_INLINE
#define SVNA_NO_FORCED_INLINE
#endif
#include "geometry/fine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "svna/words.h"
#include "geometry/fine_interval.h"
#include "geometry/read/number.h"

zs_enclosure zs_fine_enclosure(zs_fine x) {
    const svna_f64_interval z = svna_f64x2_interval_to_word(zs_fine_interval(x));
    return (zs_enclosure){z.lo, z.hi, z.flags};
}

zs_fine zs_fine_op(zs_op op, const zs_fine operands[3], int integer) {
    svna_f64x2_interval x[3], z = {{-INFINITY, 0}, {INFINITY, 0}, SVNA_MAYBE_UNDEFINED};
    for (int i = 0; i < 3; i++) x[i] = zs_fine_interval(operands[i]);
    switch (op) {
#define CASE(code, name, shape, cost)                                                                        \
    case ZS_OP_##code: z = SVNA_CALL_##shape(svna_f64x2_interval_##name, x[0], x[1], x[2], integer); break;
        SVNA_OPS(CASE)
#undef CASE
    case ZS_OP_SAMPLE: break;
    }
    z.flags &= ~SVNA_MAYBE_JUMPS; /* a constant does not jump */
    return zs_fine_of(z);
}

/* The limbs are summed at a scale where none underflows, and then scaled by normal powers of two. */
static svna_f64x2_interval enclose_literal(const char *text) {
    zs_leading_bits bits;
    if (strcmp(text, "pi") == 0) return svna_f64x2_interval_around(svna_f64x2_pi());
    if (!zs_number_leading_bits((zs_span){text, strlen(text)}, &bits))
        return (svna_f64x2_interval){{0, 0}, {INFINITY, 0}, 0};
    svna_f64x2_interval z = {{0, 0}, {bits.inexact ? 2 : 0, 0}, 0};
    for (int i = 0; i < ZS_LEADING_LIMBS; i++)
        z = svna_f64x2_interval_add(z, svna_f64x2_interval_number(ldexp(bits.limbs[i], 32 * i)));
    for (int left = bits.twos, step; left; left -= step) {
        step = left < -1000 ? -1000 : left > 1000 ? 1000 : left;
        z = svna_f64x2_interval_mul(z, svna_f64x2_interval_number(ldexp(1, step)));
    }
    return z;
}

static zs_fine enclose_node(const zs_node *node, const zs_fine *earlier) {
    if (node->kind == ZS_NODE_PARAMETER) return earlier[node->in[0]];
    if (node->kind == ZS_NODE_OPERATION)
        return zs_fine_op(node->op,
                          (zs_fine[]){earlier[node->in[0]], earlier[node->in[1]], earlier[node->in[2]]},
                          node->integer);
    const zs_fine coarse = zs_fine_from(node->value);
    if (!node->text) return coarse;
    return zs_fine_of(svna_f64x2_interval_narrow(zs_fine_interval(coarse), enclose_literal(node->text)));
}

zs_status zs_fine_constants(const zs_graph *graph, const zs_node_id *nodes, size_t count,
                            const zs_setting *settings, size_t setting_count, zs_fine *values) {
    zs_fine *all = calloc(graph->count, sizeof *all);
    if (!all) return ZS_FAIL_MEMORY();
    for (zs_node_id id = 0; id < graph->count; id++) {
        const zs_node *node = &graph->nodes[id];
        if (node->axes) continue;
        all[id] = enclose_node(node, all);
        for (size_t i = 0; node->kind == ZS_NODE_PARAMETER && i < setting_count; i++)
            if (settings[i].parameter == id)
                all[id] = zs_fine_from((zs_enclosure){settings[i].value, settings[i].value, 0});
    }
    for (size_t i = 0; i < count; i++) values[i] = all[nodes[i]];
    free(all);
    return ZS_OK;
}
