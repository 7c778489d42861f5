/* Where an angle ranges widely, as in a twist, its sine and cosine each span [-1, 1], and intervals let a
 * turned vector vanish. So the angle's range is cut into arcs, and a value that depends on it is enclosed for
 * each arc: its cases. At any point the angle lies in some arc, so the hull of the cases encloses the value,
 * and may stand for every one of them. */
#define SVNA_SHARE_CODE
#include "geometry/find_box/evaluator.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"

/* Cases are written round a ring. Those too old to be sure of their place give way to their hull. */
enum { MOST_CASES = ZS_MANY_ARCS * ZS_MANY_ARCS, RING = 32 * MOST_CASES };

/* A longer program is mostly a union of parts, which forms do nothing for. */
enum { MOST_FORMS = 2000 };

typedef struct zs_cases {
    int count; /* of angles: none, one or two */
    uint32_t
        angles[2]; /* a name for each; case i + arcs j is for arc i of the first and arc j of the second */
    uint64_t at;
} zs_cases;

zs_status zs_sign_evaluator_init(zs_sign_evaluator *e, const zs_graph *graph,
                                 const zs_sign_program *program) {
    *e = (zs_sign_evaluator){.graph = graph, .arcs = ZS_FEW_ARCS};
    e->value = malloc(program->length * sizeof *e->value);
    e->forms = malloc(MOST_FORMS * sizeof *e->forms);
    e->scratch = malloc(2 * sizeof *e->scratch * program->length);
    for (int i = 0; i < 2; i++) e->pruned[i] = malloc(zs_sign_program_bytes(program->length));
    if (!e->value || !e->forms || !e->scratch || !e->pruned[0] || !e->pruned[1]) return ZS_FAIL_MEMORY();
    if (program->turns) {
        e->cases = malloc(program->length * sizeof *e->cases);
        e->ring = malloc(RING * sizeof *e->ring);
    }
    return !program->turns || (e->cases && e->ring) ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_sign_evaluator_release(zs_sign_evaluator *e) {
    free(e->value), free(e->forms), free(e->scratch), free(e->pruned[0]), free(e->pruned[1]);
    free(e->cases), free(e->ring);
}

static zs_growth apply(zs_sign_evaluator *e, const zs_sign_step *step, const zs_growth x[3], int start) {
    e->work += 1 + zs_op_cost(step->op) / 16;
    return zs_growth_apply(e->graph, step->op, x, step->integer, start);
}

/* Adds the next case of step i. */
static void add_case(zs_sign_evaluator *e, uint32_t i, zs_growth z, int start) {
    e->value[i] = e->written == e->cases[i].at ? z : zs_growth_hull(e->value[i], z, start);
    e->ring[e->written++ % RING] = z;
    e->work++;
}

/* The arcs depend on the angle's enclosure alone, so its sine and its cosine get the same ones. Each starts
 * where the last ended, and together they cover the angle's range or a whole period. */
static bool cut_angle(zs_sign_evaluator *e, const zs_sign_step *step, uint32_t i, int start) {
    const bool half_turns = step->op == ZS_OP_SINPI || step->op == ZS_OP_COSPI;
    const double period = half_turns ? 2 : 6.2832; /* or a little more */
    zs_enclosure range = zs_growth_range(e->value[step->in[0]], start);
    if (range.hi - range.lo < period * e->narrow) return false;
    if (range.hi - range.lo > period) range.lo = 0, range.hi = period;
    e->cases[i] = (zs_cases){1, {3 * step->in[0] + half_turns}, e->written};
    zs_enclosure arc = {.hi = range.lo, .flags = range.flags};
    for (int j = 1; j <= e->arcs; j++) {
        arc.lo = arc.hi;
        arc.hi = j == e->arcs ? range.hi : fmin(range.lo + (range.hi - range.lo) * j / e->arcs, range.hi);
        const zs_growth x = zs_growth_plain(arc);
        add_case(e, i, apply(e, step, (zs_growth[]){x, x, x}, start), start);
    }
    return true;
}

/* Across its jump atan2 is near pi or -pi, and its interval holds every angle between: a bent part would seem
 * to have a copy there. The cases are y >= 0 and y < 0, where atan2(y, x) = -atan2(-y, x). */
static bool cut_jump(zs_sign_evaluator *e, const zs_sign_step *step, uint32_t i, int start) {
    const zs_enclosure y = zs_growth_range(e->value[step->in[0]], start);
    const zs_enclosure x = zs_growth_range(e->value[step->in[1]], start);
    if (y.lo >= 0 || y.hi < 0 || x.hi >= 0) return false;
    const zs_enclosure above = zs_enclose_binary(ZS_OP_ATAN2, (zs_enclosure){0, y.hi, y.flags}, x);
    const zs_enclosure mirrored = zs_enclose_binary(ZS_OP_ATAN2, (zs_enclosure){0, -y.lo, y.flags}, x);
    const zs_enclosure below = {-mirrored.hi, -mirrored.lo, mirrored.flags};
    e->cases[i] = (zs_cases){1, {3 * i + 2}, e->written};
    for (int j = 0; j < e->arcs; j++) add_case(e, i, zs_growth_plain(j ? above : below), start);
    return true;
}

static int position(const zs_cases *cases, uint32_t angle) {
    for (int j = 0; j < cases->count; j++)
        if (cases->angles[j] == angle) return j;
    return -1;
}

/* The angles of the operand that has most, and one more if there is room. A minimum or maximum takes no more,
 * since it mostly joins parts that were turned each by itself. */
static zs_cases choose_angles(const zs_sign_step *step, const zs_cases in[3]) {
    zs_cases out = in[0];
    for (int k = 1; k < 3; k++)
        if (in[k].count > out.count) out = in[k];
    const bool joins = step->op == ZS_OP_MIN || step->op == ZS_OP_MAX || step->op == ZS_OP_SMOOTH_MIN ||
                       step->op == ZS_OP_SMOOTH_MAX || step->op == ZS_OP_MIN_DEFINED;
    for (int k = 0; k < 3 && !joins; k++)
        if (out.count == 1 && in[k].count == 1 && in[k].angles[0] != out.angles[0])
            out.angles[out.count++] = in[k].angles[0];
    return out;
}

static bool apply_by_cases(zs_sign_evaluator *e, const zs_sign_step *step, uint32_t i, int start) {
    zs_cases in[3];
    for (int k = 0; k < 3; k++) {
        in[k] = e->cases[step->in[k]];
        if (e->written - in[k].at > RING - MOST_CASES) in[k].count = 0;
    }
    zs_cases out = choose_angles(step, in);
    if (!out.count) return false;
    int strides[3][2] = {0};
    for (int k = 0; k < 3; k++)
        for (int j = 0; j < in[k].count; j++) {
            const int place = position(&out, in[k].angles[j]);
            if (place < 0)
                in[k].count = 0;
            else
                strides[k][place] = j ? e->arcs : 1;
        }
    out.at = e->written;
    e->cases[i] = out;
    for (int second = 0; second < (out.count == 2 ? e->arcs : 1); second++)
        for (int first = 0; first < e->arcs; first++) {
            zs_growth x[3];
            for (int k = 0; k < 3; k++) {
                const int offset = first * strides[k][0] + second * strides[k][1];
                x[k] = in[k].count ? e->ring[(in[k].at + (uint64_t)offset) % RING] : e->value[step->in[k]];
            }
            add_case(e, i, apply(e, step, x, start), start);
        }
    return true;
}

/* False if the step has none. */
static bool enclose_cases(zs_sign_evaluator *e, const zs_sign_step *step, uint32_t i, int start) {
    if (step->kind == ZS_SIGN_TURN && (step->op == ZS_OP_ATAN2 ? cut_jump : cut_angle)(e, step, i, start))
        return true;
    return apply_by_cases(e, step, i, start);
}

zs_growth zs_sign_evaluator_run(zs_sign_evaluator *e, const zs_sign_program *program, const zs_growth axes[3],
                                int start) {
    zs_growth *value = e->value;
    if (e->cancelled) return zs_growth_plain((zs_enclosure){-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED});
    if (e->work >= e->next_beat) {
        e->cancelled = zs_heartbeat() != ZS_OK;
        e->next_beat = e->work + 10000;
    }
    e->work += 10;
    for (uint32_t i = 0; i < program->length; i++) {
        const zs_sign_step *step = &program->steps[i];
        if (program->turns) e->cases[i] = (zs_cases){0};
        if (step->kind == ZS_SIGN_AXIS)
            value[i] = axes[step->integer];
        else if (step->kind == ZS_SIGN_CONSTANT)
            value[i] = zs_growth_plain(e->graph->nodes[step->integer].value);
        else if (!program->turns || e->work > e->most_work || !enclose_cases(e, step, i, start))
            value[i] = apply(
                e, step, (zs_growth[]){value[step->in[0]], value[step->in[1]], value[step->in[2]]}, start);
    }
    return value[program->length - 1];
}

static svna_f64_af1 constant_form(zs_enclosure x) {
    return svna_f64_af1_constant((zs_enclosure){x.lo, x.hi, x.flags});
}

static svna_f64_af1 apply_to_forms(const zs_sign_evaluator *e, const zs_sign_step *step) {
    const svna_f64_af1 *forms = e->forms;
    switch (step->op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code:                                                                                       \
        return SVNA_CALL_##shape(svna_f64_af1_##name, forms[step->in[0]], forms[step->in[1]],                \
                                 forms[step->in[2]], step->integer);
        SVNA_POLYNOMIAL_OPS(CASE)
        SVNA_ALGEBRAIC_OPS(CASE)
        CASE(SIN, sin, UNARY, 0)
        CASE(COS, cos, UNARY, 0)
#undef CASE
    default: break;
    }
    zs_enclosure ranges[3];
    for (int k = 0; k < 3; k++) {
        const zs_enclosure x = svna_f64_af1_range(forms[step->in[k]]);
        ranges[k] = (zs_enclosure){x.lo, x.hi, x.flags};
    }
    return constant_form(zs_graph_enclose(e->graph, step->op, ranges, step->integer));
}

bool zs_sign_evaluator_forms_exclude(zs_sign_evaluator *e, const zs_sign_program *program,
                                     const zs_growth axes[3]) {
    if (program->length > MOST_FORMS) return false;
    for (uint32_t i = 0; i < program->length; i++) {
        const zs_sign_step *step = &program->steps[i];
        if (step->kind == ZS_SIGN_AXIS) {
            const zs_growth *x = &axes[step->integer];
            e->forms[i] =
                svna_f64_af1_variable(step->integer, svna_f64_interval_of(x->lo.factor, x->hi.factor));
        } else if (step->kind == ZS_SIGN_CONSTANT) {
            e->forms[i] = constant_form(e->graph->nodes[step->integer].value);
        } else {
            e->forms[i] = apply_to_forms(e, step);
            e->work += 3;
        }
    }
    return svna_f64_af1_is_outside(e->forms[program->length - 1]);
}
