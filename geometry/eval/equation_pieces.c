/* Encloses each value of the tape, wherever it is defined, in a union of a few intervals, called pieces. The
 * gaps between them come from poles and jumps. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/eval/equation.h"

enum { MOST_PIECES = ZS_MOST_PIECES, MOST_ORDER = 1000 };

/* A function whose values lie in factor * (x - anchor)^order. */
typedef struct power {
    zs_enclosure factor;
    int64_t order;
} power;

typedef struct zs_pieces {
    zs_enclosure at[MOST_PIECES + 1]; /* in order, apart, and without flags */
    int count;
    bool never_zero;
    bool zero_at_anchor; /* It is exactly 0 at the anchor, which is the box's simplest point. */
    bool used;           /* count_branches has met it as an operand. */
    power power;
} pieces;

/* Says which points of the box one run encloses f on. */
typedef struct scope {
    bool thorough; /* Also apply the slower rules of include_limit and include_powers. */
    int open_axis;
    int open_end;  /* Unless this is 0, the low face (-1) or high face (1) of open_axis is left out. */
    uint32_t held; /* Unless this is 0, only the points count at which that value lies in `hold`. */
    zs_enclosure hold;
} scope;

zs_status zs_pieces_init(zs_equation *equation) {
    equation->pieces = calloc(zs_tape_value_count(&equation->tape), sizeof(pieces));
    return equation->pieces ? ZS_OK : ZS_FAIL_MEMORY();
}

static void close_gap(pieces *p, int i) {
    p->at[i].hi = fmax(p->at[i].hi, p->at[i + 1].hi);
    for (p->count--, i++; i < p->count; i++) p->at[i] = p->at[i + 1];
}

/* Adds an interval to the union. If that makes one piece too many, the narrowest gap closes. */
static void include(pieces *p, zs_enclosure x) {
    if (svna_f64_interval_is_empty(x)) return;
    int place = p->count++;
    for (; place > 0 && p->at[place - 1].lo > x.lo; place--) p->at[place] = p->at[place - 1];
    p->at[place] = svna_f64_interval_of(x.lo, x.hi);
    int narrowest = 0;
    for (int i = 0; i + 1 < p->count; i++) {
        if (p->at[i].hi >= p->at[i + 1].lo)
            close_gap(p, i--);
        else if (p->at[i + 1].lo - p->at[i].hi < p->at[narrowest + 1].lo - p->at[narrowest].hi)
            narrowest = i;
    }
    if (p->count > MOST_PIECES) close_gap(p, narrowest);
}

static void narrow(pieces *f, const pieces *other) {
    const pieces before = *f;
    f->count = 0;
    f->never_zero |= other->never_zero;
    for (int i = 0; i < before.count; i++)
        for (int j = 0; j < other->count; j++)
            include(f, svna_f64_interval_intersect(before.at[i], other->at[j]));
}

static bool misses_zero(const pieces *p) {
    bool holds_zero = false;
    for (int i = 0; i < p->count; i++) holds_zero |= svna_f64_interval_possibly_zero(p->at[i]);
    return p->never_zero || !holds_zero;
}

/* The integers of `steps` one by one, or all together if they are many. */
static pieces integers_of(zs_enclosure steps) {
    pieces p = {0};
    if (!(zs_width(steps) < MOST_PIECES)) include(&p, steps);
    for (int i = 0; zs_width(steps) < MOST_PIECES && i <= (int)zs_width(steps); i++)
        include(&p, svna_f64_interval_add(zs_point(steps.lo), zs_point(i)));
    return p;
}

/* Narrows the operand of a step function, given that it never reaches its low end (-1) or its high end (1).
 * Steps lie at multiples of 1/2, so the double next to one stands for all the numbers between the two. */
static zs_enclosure without_open_end(zs_enclosure a, int end) {
    double *open = end < 0 ? &a.lo : &a.hi;
    if (end && a.lo < a.hi && fabs(*open) < 0x1p50 && 2 * *open == floor(2 * *open))
        *open = nextafter(*open, end < 0 ? a.hi : a.lo);
    return a;
}

/* Returns the end of a piece, -1 or 1, that the value never reaches, or else 0. A continuous value that rises
 * strictly toward the open face stays below its value there, and so below its bound. */
static int unreached_end(const scope *s, const svna_f64_slopes *v, zs_enclosure piece) {
    const zs_enclosure slope = v->d[s->open_axis];
    const int end = v->f.flags ? 0 : slope.lo > 0 ? s->open_end : slope.hi < 0 ? -s->open_end : 0;
    return (end < 0 ? piece.lo == v->f.lo : piece.hi == v->f.hi) ? end : 0;
}

/* Includes a - n |b| for each whole quotient n, within `whole`. a / |b| has the same open end as a. */
static void include_sawtooth(pieces *z, zs_enclosure (*rounding)(zs_enclosure), zs_enclosure a,
                             zs_enclosure b, zs_enclosure whole, int open) {
    b = svna_f64_interval_abs(b);
    const pieces n = integers_of(rounding(without_open_end(svna_f64_interval_div(a, b), open)));
    for (int i = 0; i < n.count; i++)
        include(z, svna_f64_interval_intersect(svna_f64_interval_sub(a, svna_f64_interval_mul(n.at[i], b)),
                                               whole));
}

static zs_enclosure half_of(zs_enclosure x, bool positive) {
    return svna_f64_interval_intersect(x,
                                       (zs_enclosure){positive ? 0 : -INFINITY, positive ? INFINITY : 0, 0});
}

/* Applies the operation to each side of 0 of one operand, where svna bounds one side of a pole at 0. The two
 * sides cover the operand, so this is sound wherever the poles are. */
static void include_sides(zs_equation *equation, pieces *z, const zs_instruction *step,
                          const zs_enclosure x[3], int operand) {
    for (int side = 0; side < 2; side++) {
        zs_enclosure half[3] = {x[0], x[1], x[2]};
        half[operand] = half_of(x[operand], side);
        include(z, zs_equation_apply(equation, step->op, half, step->integer));
    }
}

/* Includes the result of an operation that has a pole or a jump on x. Returns false if it knows of no gap in
 * `whole`. */
static bool include_with_gaps(zs_equation *equation, pieces *z, const zs_instruction *step,
                              const zs_enclosure x[3], zs_enclosure whole, int open) {
    const zs_enclosure a = x[0], first = zs_point(a.lo), last = zs_point(a.hi);
    const zs_op op = step->op;
    if (op == ZS_OP_TAN || op == ZS_OP_COT) {
        if (!(zs_width(a) < 3) || !svna_f64_interval_is_entire(whole)) return false;
        /* Such a range holds one pole, and on each side of it tan rises and cot falls. */
        const bool rises = op == ZS_OP_TAN;
        const zs_enclosure upper = rises ? svna_f64_interval_tan(first) : svna_f64_interval_cot(last);
        const zs_enclosure lower = rises ? svna_f64_interval_tan(last) : svna_f64_interval_cot(first);
        if (upper.flags || lower.flags) return false;
        include(z, (zs_enclosure){upper.lo, INFINITY, 0});
        include(z, (zs_enclosure){-INFINITY, lower.hi, 0});
    } else if (zs_op_has(op, SVNA_POLES)) {
        include_sides(equation, z, step, x, op == ZS_OP_DIV);
    } else if (zs_op_has(op, SVNA_STAIRS)) {
        const zs_enclosure within[3] = {without_open_end(a, open), a, a};
        const pieces steps = integers_of(open ? zs_equation_apply(equation, op, within, 0) : whole);
        for (int i = 0; i < steps.count; i++) include(z, steps.at[i]);
    } else if (op == ZS_OP_FRACT || op == ZS_OP_MOD) {
        include_sawtooth(z, svna_f64_interval_floor, a, op == ZS_OP_MOD ? x[1] : zs_point(1), whole, open);
    } else if (op == ZS_OP_FMOD || op == ZS_OP_REMAINDER) {
        include_sawtooth(z, op == ZS_OP_FMOD ? svna_f64_interval_trunc : svna_f64_interval_rint, a, x[1],
                         whole, open);
    } else if (op == ZS_OP_ATAN2 && a.lo < 0 && a.hi >= 0) {
        /* The angles below the axis mirror those above it. */
        include(z, svna_f64_interval_atan2((zs_enclosure){0, a.hi, 0}, x[1]));
        include(z, svna_f64_interval_neg(svna_f64_interval_atan2((zs_enclosure){0, -a.lo, 0}, x[1])));
    } else {
        return false;
    }
    return true;
}

/* Whether the result cannot be 0, even if its enclosure underflows. */
static bool cannot_be_zero(const zs_instruction *step, const pieces *a, const pieces *b) {
    switch (step->op) {
    case ZS_OP_MUL: return a->never_zero && b->never_zero;
    case ZS_OP_POWI: return a->never_zero || step->integer <= 0;
    case ZS_OP_NEG:
    case ZS_OP_ABS:
    case ZS_OP_SQR:
    case ZS_OP_SQRT:
    case ZS_OP_POW:
    case ZS_OP_DIV: return a->never_zero;
    default: return zs_op_has(step->op, SVNA_NONZERO);
    }
}

/* Whether the value `result` is op(operand). */
static bool is_result_of(const zs_tape *tape, uint32_t result, zs_op op, uint32_t operand) {
    const uint32_t first = zs_tape_first_result(tape);
    return result >= first && tape->code[result - first].op == op &&
           tape->code[result - first].in[0] == operand;
}

/* a / |a| or |a| / a, as a sign is often written. */
static bool include_signs(const zs_tape *tape, pieces *z, const zs_instruction *step, zs_enclosure whole) {
    if (step->op != ZS_OP_DIV || !(is_result_of(tape, step->in[0], ZS_OP_ABS, step->in[1]) ||
                                   is_result_of(tape, step->in[1], ZS_OP_ABS, step->in[0])))
        return false;
    for (int sign = -1; sign <= 1; sign += 2) include(z, svna_f64_interval_intersect(zs_point(sign), whole));
    return true;
}

/* ---- Functions that svna's intervals say too little of. ---- */

static zs_enclosure applied(zs_equation *equation, zs_op op, zs_enclosure a, zs_enclosure b) {
    return zs_equation_apply(equation, op, (const zs_enclosure[3]){a, b, a}, 0);
}

/* n if the value `result` is log(|a|^n), for n of 1 or 2. -1 if it is log(a), and else 0. */
static int logarithm_of(const zs_tape *tape, uint32_t result, uint32_t a) {
    const uint32_t first = zs_tape_first_result(tape);
    if (result < first || tape->code[result - first].op != ZS_OP_LOG) return 0;
    const uint32_t operand = tape->code[result - first].in[0];
    return operand == a                                ? -1
           : is_result_of(tape, operand, ZS_OP_ABS, a) ? 1
                                                       : 2 * is_result_of(tape, operand, ZS_OP_SQR, a);
}

/* a log a falls from its limit 0 while 0 < a < 1 / e, and so a^a falls from 1. Neither is defined for
 * -1 < a < 0. a log |a| is the odd function that goes on from the first. */
static bool include_limit(zs_equation *equation, pieces *z, const zs_instruction *step) {
    const bool product = step->op == ZS_OP_MUL,
               power_of_itself = step->op == ZS_OP_POW && step->in[0] == step->in[1];
    const bool first = product && logarithm_of(&equation->tape, step->in[0], step->in[1]);
    const int n = product ? logarithm_of(&equation->tape, step->in[!first], step->in[first]) : 0;
    if (!power_of_itself && !n) return false;
    const zs_enclosure a = equation->values[step->in[first]].f,
                       end = zs_point(n > 0 ? zs_magnitude(a) : a.hi);
    if (!(a.lo > -1 && a.lo <= 0 && a.hi >= 0 && end.hi > 0 && end.hi < 0.25)) return false;
    const zs_enclosure least = product ? svna_f64_interval_mul(end, applied(equation, ZS_OP_LOG, end, end))
                                       : applied(equation, ZS_OP_POW, end, end);
    include(z, n > 0 ? (zs_enclosure){n * least.lo, -n * least.lo, 0}
                     : (zs_enclosure){least.lo, product ? 0 : 1, 0});
    return true;
}

/* A base below 0 has only whole exponents, which are taken one by one if they are few. */
static bool include_powers(zs_equation *equation, pieces *z, zs_enclosure base, zs_enclosure exponent) {
    if (!(base.lo < 0 && zs_width(exponent) < MOST_PIECES && zs_magnitude(exponent) < MOST_ORDER))
        return false;
    if (base.hi >= 0) include(z, applied(equation, ZS_OP_POW, half_of(base, true), exponent));
    const zs_enclosure below = half_of(base, false), x[3] = {below, below, below};
    for (int n = (int)ceil(exponent.lo); n <= exponent.hi; n++)
        include(z, zs_equation_apply(equation, ZS_OP_POWI, x, n));
    return true;
}

/* ---- Operations that may be defined where an operand is not. ---- */

static void include_all(pieces *z, const pieces *part) {
    for (int i = 0; i < part->count; i++) include(z, part->at[i]);
    z->never_zero &= part->never_zero;
}

static bool may_be_undefined(const zs_equation *equation, uint32_t value) {
    return equation->values[value].f.flags & SVNA_MAYBE_UNDEFINED || !equation->pieces[value].count;
}

static bool include_choice(const zs_equation *equation, pieces *z, const zs_instruction *step) {
    if (!zs_op_has(step->op, SVNA_FILLS)) return false;
    const pieces *a = &equation->pieces[step->in[0]], *b = &equation->pieces[step->in[1]];
    const bool partial = may_be_undefined(equation, step->in[0]);
    z->never_zero = true;
    if (step->op == ZS_OP_SELECT) {
        if (a->count && a->at[0].lo < 0) include_all(z, b);
        if (partial || a->at[a->count - 1].hi >= 0) include_all(z, &equation->pieces[step->in[2]]);
    } else if (step->op == ZS_OP_EXTEND) {
        include_all(z, a);
        if (partial) include(z, (zs_enclosure){DBL_MAX, INFINITY, 0});
    } else {
        z->never_zero = a->never_zero && b->never_zero;
        for (int i = 0; i < a->count; i++)
            for (int j = 0; j < b->count; j++) include(z, svna_f64_interval_min(a->at[i], b->at[j]));
        if (partial) include_all(z, b);
        if (may_be_undefined(equation, step->in[1])) include_all(z, a);
    }
    return true;
}

/* Both gamma functions fall from their pole at 0 to beyond 1. */
static bool include_gamma_pole(zs_equation *equation, pieces *z, zs_op op, zs_enclosure a) {
    if ((op != ZS_OP_TGAMMA && op != ZS_OP_LGAMMA) || !(a.lo == 0 && a.hi <= 1)) return false;
    if (a.hi > 0) include(z, (zs_enclosure){applied(equation, op, zs_point(a.hi), a).lo, INFINITY, 0});
    return true;
}

static void include_result(zs_equation *equation, pieces *z, const zs_instruction *step, const scope *s) {
    const pieces *a = &equation->pieces[step->in[0]], *b = &equation->pieces[step->in[1]];
    const pieces *c = &equation->pieces[step->in[2]];
    const int operands = zs_op_operands(step->op);
    if (include_choice(equation, z, step)) return;
    z->never_zero = cannot_be_zero(step, a, b);
    if (include_signs(&equation->tape, z, step, equation->values[step->out].f)) return;
    if (s->thorough && include_limit(equation, z, step)) return;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < (operands > 1 ? b->count : 1); j++)
            for (int k = 0; k < (operands > 2 ? c->count : 1); k++) {
                const zs_enclosure x[3] = {a->at[i], b->at[j], c->at[k]};
                if (include_gamma_pole(equation, z, step->op, x[0])) continue;
                if (s->thorough && step->op == ZS_OP_POW && include_powers(equation, z, x[0], x[1])) continue;
                const zs_enclosure whole = zs_equation_apply(equation, step->op, x, step->integer);
                if (svna_f64_interval_is_empty(whole)) continue;
                const int open = unreached_end(s, &equation->values[step->in[0]], x[0]);
                if (!(whole.flags & SVNA_MAYBE_JUMPS) ||
                    !include_with_gaps(equation, z, step, x, whole, open))
                    include(z, whole);
            }
}

/* ---- Beside an anchor at which f is undefined, as 1 / x - 1 / x^2 and sin(x) / x are at 0. Only the other
 * points count then, and powers of the distance from the anchor cancel. The anchor is a value of one axis, so
 * in 2D a line across the box. ---- */

static power raised(power a, int n) {
    return (power){svna_f64_interval_powi(a.factor, n), a.order * n};
}

static power sum_of(power a, power b, zs_enclosure offset) {
    const power lower = a.order < b.order ? a : b, higher = a.order < b.order ? b : a;
    const zs_enclosure rest = svna_f64_interval_powi(offset, (int)(higher.order - lower.order));
    return (power){svna_f64_interval_add(lower.factor, svna_f64_interval_mul(higher.factor, rest)),
                   lower.order};
}

/* The result's power, from those of the operands. Its factor is flagged if the operation has no rule. */
static power power_of_result(const zs_instruction *step, power a, power b, zs_enclosure offset) {
    switch (step->op) {
    case ZS_OP_NEG: return (power){svna_f64_interval_neg(a.factor), a.order};
    case ZS_OP_ADD: return sum_of(a, b, offset);
    case ZS_OP_SUB: return sum_of(a, (power){svna_f64_interval_neg(b.factor), b.order}, offset);
    case ZS_OP_MUL: return (power){svna_f64_interval_mul(a.factor, b.factor), a.order + b.order};
    case ZS_OP_DIV: return (power){svna_f64_interval_div(a.factor, b.factor), a.order - b.order};
    case ZS_OP_SQR: return raised(a, 2);
    case ZS_OP_RCP: return raised(a, -1);
    case ZS_OP_POWI: return raised(a, step->integer);
    default: return (power){{0, 0, SVNA_MAYBE_UNDEFINED}, 0};
    }
}

/* Sets z's power, and narrows z by it. A continuous function that is 0 at the anchor is its mean slope times
 * the offset. Any other is at least its own range times the power 0. step is NULL for x and the constants. */
static void narrow_by_power(zs_equation *equation, uint32_t value, const zs_instruction *step, int axis,
                            zs_enclosure offset) {
    pieces *all = equation->pieces, *z = &all[value];
    const svna_f64_slopes *v = &equation->values[value];
    power p = {{0, 0, SVNA_MAYBE_UNDEFINED}, 0};
    if (step) p = power_of_result(step, all[step->in[0]].power, all[step->in[1]].power, offset);
    const bool known = !p.factor.flags && llabs(p.order) <= MOST_ORDER;
    if (z->zero_at_anchor && !v->f.flags && !(known && p.order > 0))
        p = (power){svna_f64_interval_of(v->d[axis].lo, v->d[axis].hi), 1};
    else if (!known)
        p = (power){z->count ? svna_f64_interval_of(z->at[0].lo, z->at[z->count - 1].hi) : zs_point(1), 0};
    z->power = p;
    z->never_zero |= !svna_f64_interval_possibly_zero(p.factor);
    pieces sides = {0};
    for (int side = 0; side < 2; side++)
        include(&sides,
                svna_f64_interval_mul(p.factor, svna_f64_interval_powi(half_of(offset, side), (int)p.order)));
    narrow(z, &sides);
}

/* Whether f is undefined wherever that axis has its simplest value in the box. */
static bool is_punctured(zs_equation *equation, const zs_box *box, int axis) {
    zs_box anchor = *box;
    anchor.side[axis] = zs_box_simplest(box).side[axis];
    return svna_f64_interval_is_empty(zs_equation_range(equation, &anchor));
}

/* Encloses every value. axis is -1, or one for which is_punctured has just returned true. */
static const pieces *run(zs_equation *equation, const zs_box *box, int axis, const scope *s) {
    const zs_tape *tape = &equation->tape;
    const uint32_t first = zs_tape_first_result(tape), count = first + tape->length;
    const zs_box anchor = zs_box_simplest(box);
    for (uint32_t i = 0; i < count; i++)
        equation->pieces[i] = (pieces){.zero_at_anchor = axis >= 0 && zs_is_zero(equation->values[i].f)};
    zs_equation_slopes(equation, box);
    for (uint32_t i = 0; i < count; i++) {
        pieces *z = &equation->pieces[i];
        const zs_instruction *step = i < first ? NULL : &tape->code[i - first];
        if (step && i != s->held)
            include_result(equation, z, step, s);
        else
            include(z, step ? s->hold : equation->values[i].f);
        if (equation->quotients && step) { /* a limit may have narrowed the plain range */
            pieces plain = {0};
            include(&plain, equation->values[i].f);
            narrow(z, &plain);
        }
        if (axis >= 0)
            narrow_by_power(equation, i, step, axis,
                            svna_f64_interval_sub(box->side[axis], anchor.side[axis]));
        z->never_zero = misses_zero(z);
    }
    return &equation->pieces[tape->result];
}

bool zs_pieces_miss_zero(zs_equation *equation, const zs_box *box) {
    const bool punctured = equation->tape.axes == 1 && is_punctured(equation, box, 0);
    return run(equation, box, punctured ? 0 : -1, &(scope){0})->never_zero;
}

/* ---- Branches. Pieces that are combined pair by pair make values that f never takes, where two of them
 * belong to the same jump: floor(x) + fract(x) would be 0 or 2 at x = 1. So the sides of a jump are run one
 * at a time. ---- */

static const pieces *run_on(zs_equation *equation, const zs_box *box, scope s) {
    int axis = 2;
    while (axis >= 0 && !(equation->tape.axes >> axis & 1 && is_punctured(equation, box, axis))) axis--;
    s.thorough = true;
    return run(equation, box, axis, &s);
}

/* Narrows f by three runs: below the axis' simplest value, at it, and above it. */
static void narrow_by_sides(zs_equation *equation, pieces *f, const zs_box *box, int axis) {
    const zs_enclosure whole = box->side[axis];
    const double at = zs_box_simplest(box).side[axis].lo;
    pieces all = {.never_zero = true};
    for (int side = -1; side <= 1; side++) {
        zs_box part = *box;
        part.side[axis] = (zs_enclosure){side < 0 ? whole.lo : at, side > 0 ? whole.hi : at, 0};
        if (!side || part.side[axis].lo < part.side[axis].hi)
            include_all(&all, run_on(equation, &part, (scope){.open_axis = axis, .open_end = -side}));
    }
    narrow(f, &all);
}

static void narrow_by_cases(zs_equation *equation, pieces *f, const zs_box *box, uint32_t value,
                            pieces cases) {
    pieces all = {.never_zero = true};
    for (int i = 0; i < cases.count; i++)
        include_all(&all, run_on(equation, box, (scope){.held = value, .hold = cases.at[i]}));
    narrow(f, &all);
}

/* Counts the steps of the last run that made gaps of their own. Sets *shared to the first value with gaps
 * that is used twice, if there is one. */
static int count_branches(zs_equation *equation, uint32_t *shared) {
    int branches = 0;
    for (const zs_instruction *step = equation->tape.code; step < equation->tape.code + equation->tape.length;
         step++) {
        bool inherits = false;
        for (int k = 0; k < zs_op_operands(step->op); k++) {
            pieces *operand = &equation->pieces[step->in[k]];
            if (operand->count < 2) continue;
            if (operand->used && (!*shared || step->in[k] < *shared)) *shared = step->in[k];
            operand->used = inherits = true;
        }
        branches += !inherits && equation->pieces[step->out].count > 1;
    }
    return branches;
}

zs_ranges zs_pieces_enclose(zs_equation *equation, const zs_box *box) {
    pieces f = *run_on(equation, box, (scope){0});
    uint32_t shared = 0;
    const int branches = count_branches(equation, &shared);
    if (shared) narrow_by_cases(equation, &f, box, shared, equation->pieces[shared]);
    for (int axis = 0; axis < 3 && branches > 1; axis++)
        if (equation->tape.axes >> axis & 1) narrow_by_sides(equation, &f, box, axis);
    zs_ranges ranges = {.count = f.count, .never_zero = misses_zero(&f)};
    for (int i = 0; i < f.count; i++) ranges.at[i] = f.at[i];
    return ranges;
}
