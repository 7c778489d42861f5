/* Where an angle ranges widely, as in a twist, its sine and cosine each span [-1, 1], and intervals let a
 * turned vector vanish. So the angle's range is cut into arcs, and a value that depends on it is enclosed for
 * each arc: its cases. At any point the angle lies in some arc, so the hull of the cases encloses the value,
 * and may stand for every one of them. */
#define SVNA_ONLY_BITS 64
#include "geometry/find_box/evaluator.h"

#include <math.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "geometry/eval/evaluate.h"
#include "geometry/tape/route.h"
#include "svna/svna.h"

/* Cases are stored in a ring buffer. A value whose cases may have been overwritten uses their hull. */
enum { MOST_CASES = ZS_MANY_ARCS * ZS_MANY_ARCS, RING = 32 * MOST_CASES };

/* A longer tape is mostly a union of parts, which forms do nothing for. */
enum { MOST_FORMS = 1500 };

/* A shorter tape is searched quickly enough without the boxes of its parts. */
enum { FEWEST_FOR_PARTS = 4000 };

typedef struct zs_cases {
    int count;          /* of angles: none, one or two */
    uint32_t angles[2]; /* their names; case i + arcs j is for arc i of the first and arc j of the second */
    uint64_t at;
} zs_cases;

/* ---- Finding where a model rotates vectors. This affects only effort and tightness. ---- */

/* A value is trigonometric if it is a function of sines, cosines and constants alone. */
enum { NOT_TRIG = -1, NO_ANGLE = -2, SEVERAL_ANGLES = -3 };
enum { SINE = 1, COSINE = 2, FACTOR = 4 };

typedef struct note {
    int32_t angle; /* the one angle of a trigonometric value, or a constant from above */
    uint8_t uses;  /* how it is used as an angle: SINE, COSINE and FACTOR */
} note;

/* Returns SINE, COSINE, or 0 for any other operation. */
static unsigned trig_kind(zs_op op) {
    if (op == ZS_OP_SIN || op == ZS_OP_SINPI) return SINE;
    return op == ZS_OP_COS || op == ZS_OP_COSPI ? COSINE : 0;
}

static int32_t join_angles(int32_t a, int32_t b) {
    if (a == NOT_TRIG || b == NOT_TRIG) return NOT_TRIG;
    return a == NO_ANGLE ? b : b == NO_ANGLE || a == b ? a : SEVERAL_ANGLES;
}

/* Marks each atan2, and each pair of a sine and a cosine that rotates a vector. An angle rotates a vector if
 * both its sine and its cosine are taken, and a trigonometric value of that angle alone multiplies a value
 * that is not trigonometric. A gyroid has no such angle. Sets *any if it marks one. */
static zs_status mark_rotations(zs_tape *tape, bool *any) {
    note *notes = zs_tape_values(tape, sizeof *notes);
    if (!notes) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < zs_tape_first_result(tape); i++) notes[i].angle = i < 3 ? NOT_TRIG : NO_ANGLE;
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
        const int32_t in[3] = {notes[step->in[0]].angle, notes[step->in[1]].angle, notes[step->in[2]].angle};
        notes[step->in[0]].uses |= trig_kind(step->op);
        notes[step->out].angle =
            trig_kind(step->op) ? (int32_t)step->in[0] : join_angles(join_angles(in[0], in[1]), in[2]);
        for (int k = 0; k < 2 && (step->op == ZS_OP_MUL || step->op == ZS_OP_FMA); k++)
            if (in[k] >= 0 && in[!k] == NOT_TRIG) notes[in[k]].uses |= FACTOR;
    }
    for (zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
        const bool rotates = trig_kind(step->op) && notes[step->in[0]].uses == (SINE | COSINE | FACTOR);
        if (!rotates && step->op != ZS_OP_ATAN2) continue;
        step->integer = 1;
        *any = true;
    }
    free(notes);
    return ZS_OK;
}

/* The mark is in the instruction's integer, which those operations do not use, so it survives pruning. */
static bool is_rotation(const zs_instruction *step) {
    return step->integer == 1 && (trig_kind(step->op) || step->op == ZS_OP_ATAN2);
}

/* ---- Enclosing. ---- */

static zs_status find_parts(zs_sign_evaluator *e) {
    const zs_tape *tape = &e->whole;
    zs_enclosure *values = zs_tape_values(tape, sizeof *values);
    if (!values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count; i++)
        values[3 + i] = e->graph->nodes[tape->constants[i]].value;
    const zs_status status = zs_tape_find_parts(&e->parts, tape, e->graph, values);
    free(values);
    return status;
}

zs_status zs_sign_evaluator_init(zs_sign_evaluator *e, const zs_graph *graph, zs_node_id root) {
    *e = (zs_sign_evaluator){.graph = graph, .arcs = ZS_FEW_ARCS};
    zs_tape *tape = &e->whole;
    bool rotates = false;
    ZS_TRY(zs_tape_build(tape, graph, root));
    if (tape->length >= FEWEST_FOR_PARTS && tape->axes == 7) ZS_TRY(find_parts(e));
    ZS_TRY(mark_rotations(tape, &rotates));
    e->value = zs_tape_values(tape, sizeof *e->value);
    e->notes = zs_tape_values(tape, sizeof *e->notes);
    e->forms = malloc(((size_t)zs_tape_first_result(tape) + MOST_FORMS) * sizeof *e->forms);
    for (int i = 0; i < 2; i++) e->room[i].code = malloc(((size_t)tape->length + 1) * sizeof *tape->code);
    if (!e->value || !e->notes || !e->forms || !e->room[0].code || !e->room[1].code) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_enclosure c = e->notes[3 + i].value = graph->nodes[tape->constants[i]].value;
        e->value[3 + i] = zs_growth_plain(c);
        e->forms[3 + i] = svna_f64_af1_constant(c);
    }
    if (!rotates) return ZS_OK;
    e->cases = zs_tape_values(tape, sizeof *e->cases);
    e->ring = malloc(RING * sizeof *e->ring);
    return e->cases && e->ring ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_sign_evaluator_release(zs_sign_evaluator *e) {
    zs_tape_release(&e->whole);
    zs_parts_release(&e->parts);
    void *owned[] = {e->value, e->notes, e->forms, e->room[0].code, e->room[1].code, e->cases, e->ring};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
}

static zs_growth apply(zs_sign_evaluator *e, const zs_instruction *step, const zs_growth *const x[3]) {
    e->work += 1 + zs_op_cost(step->op) / 16;
    return zs_growth_apply(e->graph, step->op, x, step->integer, e->start);
}

static inline zs_enclosure range_of(const zs_sign_evaluator *e, uint32_t value) {
    const zs_growth *x = &e->value[value];
    if (!zs_growth_is_plain(x)) return zs_growth_range(*x, e->start);
    return (zs_enclosure){x->lo.factor, svna_f64_max(x->lo.factor, x->hi.factor), x->flags};
}

/* Adds the next case of value i. */
static void add_case(zs_sign_evaluator *e, uint32_t i, zs_growth z) {
    e->value[i] = e->written == e->cases[i].at ? z : zs_growth_hull(e->value[i], z, e->start);
    e->ring[e->written++ % RING] = z;
    e->work++;
}

/* The arcs depend on the angle's enclosure alone, so its sine and its cosine get the same ones. Each starts
 * where the last ended, and together they cover the angle's range or a whole period. */
static bool cut_angle(zs_sign_evaluator *e, const zs_instruction *step) {
    const bool half_turns = step->op == ZS_OP_SINPI || step->op == ZS_OP_COSPI;
    const double period = half_turns ? 2 : 6.2832; /* or a little more */
    zs_enclosure range = range_of(e, step->in[0]);
    if (range.hi - range.lo < period * e->narrow) return false;
    if (range.hi - range.lo > period) range = (zs_enclosure){0, period, range.flags};
    e->cases[step->out] = (zs_cases){1, {3 * step->in[0] + half_turns}, e->written};
    zs_enclosure arc = {.hi = range.lo, .flags = range.flags};
    for (int j = 1; j <= e->arcs; j++) {
        arc.lo = arc.hi;
        arc.hi = j == e->arcs ? range.hi : fmin(range.lo + (range.hi - range.lo) * j / e->arcs, range.hi);
        const zs_growth x = zs_growth_plain(arc);
        add_case(e, step->out, apply(e, step, (const zs_growth *const[]){&x, &x, &x}));
    }
    return true;
}

/* Across its jump atan2 is near pi or -pi, and its interval holds every angle between: a bent part would seem
 * to have a copy there. The cases are y >= 0 and y < 0, where atan2(y, x) = -atan2(-y, x). */
static bool cut_jump(zs_sign_evaluator *e, const zs_instruction *step) {
    const zs_enclosure y = range_of(e, step->in[0]);
    const zs_enclosure x = range_of(e, step->in[1]);
    if (y.lo >= 0 || y.hi < 0 || x.hi >= 0) return false;
    const zs_enclosure above = zs_enclose_binary(ZS_OP_ATAN2, (zs_enclosure){0, y.hi, y.flags}, x);
    const zs_enclosure mirrored = zs_enclose_binary(ZS_OP_ATAN2, (zs_enclosure){0, -y.lo, y.flags}, x);
    const zs_enclosure below = {-mirrored.hi, -mirrored.lo, mirrored.flags};
    e->cases[step->out] = (zs_cases){1, {3 * step->out + 2}, e->written};
    for (int j = 0; j < e->arcs; j++) add_case(e, step->out, zs_growth_plain(j ? above : below));
    return true;
}

static int position(const zs_cases *cases, uint32_t angle) {
    for (int j = 0; j < cases->count; j++)
        if (cases->angles[j] == angle) return j;
    return -1;
}

/* The result takes the angles of the operand that has most, and one more if there is room. A minimum or
 * maximum takes no more, since it mostly joins parts that were rotated separately. */
static zs_cases choose_angles(const zs_instruction *step, const zs_cases in[3]) {
    zs_cases out = in[0];
    for (int k = 1; k < 3; k++)
        if (in[k].count > out.count) out = in[k];
    const bool joins = zs_op_has(step->op, SVNA_CHOICE) && step->op != ZS_OP_SELECT;
    for (int k = 0; k < 3 && !joins; k++)
        if (out.count == 1 && in[k].count == 1 && in[k].angles[0] != out.angles[0])
            out.angles[out.count++] = in[k].angles[0];
    return out;
}

static bool apply_by_cases(zs_sign_evaluator *e, const zs_instruction *step) {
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
    e->cases[step->out] = out;
    for (int second = 0; second < (out.count == 2 ? e->arcs : 1); second++)
        for (int first = 0; first < e->arcs; first++) {
            const zs_growth *x[3];
            for (int k = 0; k < 3; k++) {
                const int offset = first * strides[k][0] + second * strides[k][1];
                x[k] = in[k].count ? &e->ring[(in[k].at + (uint64_t)offset) % RING] : &e->value[step->in[k]];
            }
            add_case(e, step->out, apply(e, step, x));
        }
    return true;
}

/* Encloses the step case by case. Returns false if it has no cases. */
static bool enclose_cases(zs_sign_evaluator *e, const zs_instruction *step) {
    e->cases[step->out] = (zs_cases){0};
    if (e->work > e->most_work) return false;
    const bool is_cut = is_rotation(step) && (step->op == ZS_OP_ATAN2 ? cut_jump : cut_angle)(e, step);
    e->has_cases |= is_cut;
    return is_cut || (e->has_cases && apply_by_cases(e, step));
}

/* Intervals lose much on a turned part when the region is large, and its box does not. */
static void bound_part(const zs_sign_evaluator *e, uint32_t index, zs_growth *z) {
    const uint32_t number = e->parts.part_of[index];
    if (!number || e->parts.list.items[number - 1].root != index) return;
    const zs_growth *p = e->value;
    const double lo[3] = {p[0].lo.factor, p[1].lo.factor, p[2].lo.factor};
    const double hi[3] = {p[0].hi.factor, p[1].hi.factor, p[2].hi.factor};
    z->lo.factor = fmax(z->lo.factor, zs_part_least(&e->parts.list.items[number - 1], lo, hi));
}

static void step_growth(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    zs_sign_evaluator *e = context;
    if (e->cases && enclose_cases(e, step)) return;
    *(zs_growth *)z = apply(e, step, (const zs_growth *const[]){x[0], x[1], x[2]});
    if (e->uses_parts) bound_part(e, (uint32_t)(step - e->whole.code), z);
}

zs_growth zs_sign_evaluator_run(zs_sign_evaluator *e, const zs_tape *tape, const zs_growth axes[3],
                                int start) {
    if (e->cancelled) return zs_growth_plain((zs_enclosure){-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED});
    if (e->work >= e->next_heartbeat) {
        e->cancelled = zs_heartbeat() != ZS_OK;
        e->next_heartbeat = e->work + 10000;
    }
    e->work += 10;
    e->start = start;
    e->has_cases = false;
    e->uses_parts = tape == &e->whole && e->parts.list.count;
    for (int k = 0; k < 3; k++) {
        e->value[k] = axes[k];
        e->uses_parts &= zs_growth_is_plain(&axes[k]);
    }
    ZS_TAPE_RUN(tape, e->value, step_growth, e);
    return e->value[tape->result];
}

static bool has_choice(const zs_tape *tape) {
    for (uint32_t i = tape->length; i-- > 0;)
        if (zs_op_is_choice(tape->code[i].op) || tape->code[i].op == ZS_OP_EXTEND) return true;
    return false;
}

const zs_tape *zs_sign_evaluator_prune(zs_sign_evaluator *e, const zs_tape *tape, int slot) {
    if (!has_choice(tape)) return e->pruned[slot] = tape;
    for (uint32_t axis = 0; axis < 3; axis++) e->notes[axis].value = range_of(e, axis);
    for (uint32_t i = zs_tape_first_result(tape); i < zs_tape_value_count(tape); i++)
        e->notes[i].value = range_of(e, i);
    zs_tape_prune(&e->room[slot], tape, e->notes);
    return e->pruned[slot] = &e->room[slot];
}

/* Affine forms repay their cost only for algebraic operations, sine and cosine. The others use intervals. */
static void step_form(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    if (step->op <= ZS_OP_HYPOT || step->op == ZS_OP_SIN || step->op == ZS_OP_COS) {
        zs_step_af1(context, step, x, z);
        return;
    }
    zs_enclosure ranges[3];
    for (int k = 0; k < 3; k++) ranges[k] = svna_f64_af1_range(*(const svna_f64_af1 *)x[k]);
    *(svna_f64_af1 *)z = svna_f64_af1_constant(zs_graph_enclose(context, step->op, ranges, step->integer));
}

bool zs_sign_evaluator_forms_exclude(zs_sign_evaluator *e, const zs_tape *tape, const zs_growth axes[3]) {
    if (tape->length > MOST_FORMS) return false;
    for (int k = 0; k < 3; k++)
        e->forms[k] = svna_f64_af1_variable(k, svna_f64_interval_of(axes[k].lo.factor, axes[k].hi.factor));
    ZS_TAPE_RUN(tape, e->forms, step_form, e->graph);
    e->work += 3 * (uint64_t)tape->length;
    return svna_f64_af1_is_outside(e->forms[tape->result]);
}
