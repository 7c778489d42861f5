/* Pushes the comparison f < 0 down through the operations that make creases, until it reaches smooth
 * functions.
 *
 * Sets are equal here if they differ only on surfaces, since the mesh bounds the interior of the solid's
 * closure. So g > c is the complement of g < c, provided that g is defined everywhere and is not c on a
 * region. Such regions come from constants and stairs, and their rules tell < from <=. */
#include "base/heartbeat.h"
#include "geometry/eval/box.h"
#include "meshing/adaptive/csg/csg.h"

enum { MOST_PERIODS = 1000 };

/* The set where sign * value < level, or <= level if it is closed. */
typedef struct question {
    uint32_t step;
    int sign;
    bool closed;
    double level;
} question;

typedef struct splitter {
    zs_csg *f;
    zs_hash_map answers, atoms;
    ZS_ARRAY(question) open; /* A stack in place of recursion, since a union may be very deep. */
} splitter;

static zs_key key_of(question q) {
    return (zs_key){(uint64_t)q.step << 2 | (uint64_t)(q.sign < 0) << 1 | q.closed,
                    svna_f64_to_bits(q.level + 0.0)};
}

/* Returns the answer if it is known. Otherwise it puts the question on the stack, and the rule that asked
 * will be run again. */
static uint32_t ask(splitter *s, question q) {
    const uint32_t known = zs_hash_get(&s->answers, key_of(q));
    if (known != ZS_ABSENT) return known;
    if (s->f->status == ZS_OK) s->f->status = ZS_PUSH(s->open, q);
    return ZS_FALSE;
}

static uint32_t ask_of(splitter *s, question q, uint32_t step, int sign, double level) {
    return ask(s, (question){step, sign, q.closed, level});
}

/* Lines do not divide space, so a function that is analytic apart from them is at its level everywhere or on
 * no region. */
static bool cannot_rest(const zs_csg *f, uint32_t literal) {
    const zs_step *step = &f->steps.items[literal / 2];
    if (step->op != ZS_STEP_ATOM) return false;
    const zs_enclosure probe = f->probes.items[step->in[0]];
    const double level = f->atoms.items[step->integer].level;
    return !probe.flags && (probe.lo > level || probe.hi < level);
}

/* An atom whose function may rest at the level does not cancel with its complement. It stays, and the mesher
 * must show that it does not rest. */
static uint32_t both(splitter *s, uint32_t a, uint32_t b) {
    if (a == ZS_FALSE || b == ZS_FALSE || (a == (b ^ 1) && cannot_rest(s->f, a))) return ZS_FALSE;
    if (a == ZS_TRUE || a == b) return b;
    return b == ZS_TRUE ? a : 2 * zs_csg_step(s->f, ZS_STEP_AND, a, b, a, 0);
}

static uint32_t either(splitter *s, uint32_t a, uint32_t b) {
    return both(s, a ^ 1, b ^ 1) ^ 1;
}

/* The set where the lesser, or else the greater, of two operands is below the level. */
static uint32_t of_extremum(splitter *s, question q, const zs_step *step, bool lesser) {
    const uint32_t a = ask_of(s, q, step->in[0], q.sign, q.level),
                   b = ask_of(s, q, step->in[1], q.sign, q.level);
    return lesser ? either(s, a, b) : both(s, a, b);
}

static uint32_t atom_below(splitter *s, uint32_t function, double level, int bias, bool is_corner) {
    zs_csg *f = s->f;
    uint32_t index = f->atoms.count;
    if (f->status == ZS_OK)
        f->status = zs_hash_intern(&s->atoms, (zs_key){function, svna_f64_to_bits(level + 0.0)}, &index);
    if (f->status == ZS_OK && index == f->atoms.count)
        f->status = ZS_PUSH(f->atoms, ((zs_atom){function, (int8_t)bias, is_corner, .level = level}));
    return 2 * zs_csg_step(f, ZS_STEP_ATOM, function, function, function, (int32_t)index);
}

/* A set that is not split further. A closed one grows a little, to hold any region that rests at the level.
 */
static uint32_t whole(splitter *s, question q) {
    zs_csg *f = s->f;
    const zs_step *step = &f->steps.items[q.step];
    const bool total = zs_csg_is_total(f, q.step), is_corner = step->op == ZS_STEP_CORNER && total;
    const int bias = is_corner   ? ZS_CORNER_BIAS * q.sign
                     : step->dip ? 2 * q.sign * step->dip
                     : q.closed  ? 2
                                 : 0;
    if (q.sign > 0) return atom_below(s, q.step, q.level, bias, is_corner);
    if (total) return atom_below(s, q.step, -q.level, -bias, is_corner) ^ 1;
    return atom_below(s, zs_csg_step(f, ZS_OP_NEG, q.step, q.step, q.step, 0), q.level, bias, false);
}

/* Parallel planes are levels of one function, which is the distance along their normal. */
static uint32_t half_space(splitter *s, zs_linear l, int sign, double level) {
    const double scale = (vec_leans_forward(l.normal) ? 1 : -1) / vec_length(l.normal);
    const double err = fabs(scale) * (l.err + 0x1p-50 * (fabs(level) + fabs(l.offset))) + 0x1p-50;
    const uint32_t distance = zs_csg_linear(s->f, (zs_linear){vec_scale(scale, l.normal), 0, err});
    return atom_below(s, distance, scale * (sign * level - l.offset), 0, false) ^ (sign * scale < 0);
}

/* Whether a step is a constant that is known to rounding. */
static bool is_number(const zs_csg *f, uint32_t step, double *number) {
    const zs_enclosure value = f->ranges.items[step];
    *number = zs_enclosure_middle(value);
    return f->steps.items[step].op == ZS_STEP_CONSTANT && !value.flags && isfinite(*number) &&
           zs_width(value) <= 0x1p-40 * fabs(*number);
}

/* A sum whose terms cancel to rounding is 0, so that a level which is meant to be 0 is. */
static double sum_of(double a, double b) {
    return fabs(a + b) <= 0x1p-44 * fabs(a) ? 0 : a + b;
}

/* Arithmetic with a constant changes only the level and the sign. */
static bool through_constant(splitter *s, question q, const zs_step *step, uint32_t *answer) {
    double c;
    const bool first = step->op != ZS_OP_DIV && is_number(s->f, step->in[0], &c);
    if (!first && !is_number(s->f, step->in[1], &c)) return false;
    int sign = q.sign;
    double level;
    if (step->op == ZS_OP_MUL || step->op == ZS_OP_DIV) {
        level = step->op == ZS_OP_MUL ? q.level / fabs(c) : q.level * fabs(c);
        if (c == 0 || (level == 0) != (q.level == 0)) return false;
        if (c < 0) sign = -sign;
    } else {
        level = sum_of(q.level, step->op == ZS_OP_SUB && !first ? sign * c : -sign * c);
        if (step->op == ZS_OP_SUB && first) sign = -sign;
    }
    if (isfinite(level)) *answer = ask_of(s, q, step->in[first], sign, level);
    return isfinite(level);
}

/* The set where sign * |value| is below the level. */
static uint32_t of_size(splitter *s, question q, uint32_t step, double level) {
    const uint32_t a = ask_of(s, q, step, 1, level), b = ask_of(s, q, step, -1, level);
    return q.sign > 0 ? both(s, a, b) : either(s, a, b);
}

/* A length is 0 where all its components are. */
static uint32_t of_zero_length(splitter *s, question q, const zs_step *step) {
    uint32_t answer = of_size(s, q, step->in[0], 0);
    for (int k = 1; k < 3; k++) {
        const uint32_t next = of_size(s, q, step->in[k], 0);
        answer = q.sign > 0 ? both(s, answer, next) : either(s, answer, next);
    }
    return answer;
}

/* floor(u) < c is u < ceil(c), and floor(u) <= c is u < floor(c) + 1. The ceiling is -floor(-u). */
static uint32_t of_stairs(splitter *s, question q, const zs_step *step) {
    const bool rounds_down = (step->op == ZS_OP_FLOOR) == (q.sign > 0);
    const double whole_level =
        fabs(q.level - rint(q.level)) <= 0x1p-44 * fabs(q.level) ? rint(q.level) : q.level;
    const double highest = q.closed ? floor(whole_level) : ceil(whole_level) - 1;
    return ask(s, (question){step->in[0], q.sign, !rounds_down, highest + rounds_down});
}

/* A remainder of u by b rises with u through each period, from `start`. So the set is a union over the
 * periods. */
static bool through_periods(splitter *s, question q, const zs_step *step, uint32_t *answer) {
    double period = 1;
    if (step->op != ZS_OP_FRACT && (!is_number(s->f, step->in[1], &period) || !(period > 0))) return false;
    const zs_enclosure u = s->f->ranges.items[step->in[0]];
    if (u.flags || s->f->steps.items[step->in[0]].op != ZS_STEP_LINEAR) return false;
    const double start = step->op == ZS_OP_REMAINDER ? -period / 2 : 0,
                 first = floor((u.lo - start) / period) - 1;
    if (!(zs_width(u) < MOST_PERIODS * period && fabs(first) < 0x1p30)) return false;
    const double level = fmin(fmax(q.sign * q.level, start), start + period);
    *answer = ZS_FALSE;
    for (int n = 0; n < zs_width(u) / period + 3; n++) {
        const double base = (first + n) * period;
        const double lo = base + (q.sign > 0 ? start : level),
                     hi = base + (q.sign > 0 ? level : start + period);
        const uint32_t above = ask_of(s, q, step->in[0], -1, -lo);
        *answer = either(s, *answer, both(s, above, ask_of(s, q, step->in[0], 1, hi)));
    }
    return true;
}

/* The negative of max(min(c a, b), -b) is the same with -a for a. */
static uint32_t of_signed(splitter *s, question q, const zs_step *step, double steep) {
    const uint32_t side = ask_of(s, q, step->in[0], q.sign, q.level / steep);
    const uint32_t near = ask_of(s, q, step->in[1], 1, q.level), far = ask_of(s, q, step->in[1], -1, q.level);
    return both(s, either(s, side, near), far);
}

/* A corner is below c > 0 where both operands are, and either one of them is negative or the corner itself is
 * below c. So the flats beside a rounded edge are the operands' own surfaces, and can join others that they
 * coincide with. As beside a blend, a gate tells the two cases apart, and it may be off by nearly c / 8. */
static uint32_t of_rounded_edge(splitter *s, question q, const zs_step *step) {
    zs_csg *f = s->f;
    const uint32_t a = step->in[0], b = step->in[1], width = zs_csg_constant(f, zs_point(fabs(q.level) / 4));
    const uint32_t lesser = zs_csg_step(f, ZS_OP_MIN, a, b, a, 1 + (int32_t)width);
    const uint32_t gate = ask_of(s, q, lesser, q.sign, -q.level / 8),
                   flats = of_extremum(s, q, step, q.sign < 0);
    return q.sign > 0 ? both(s, flats, either(s, gate, whole(s, q)))
                      : either(s, flats, both(s, gate, whole(s, q)));
}

static uint32_t of_choice(splitter *s, question q, const zs_step *step) {
    const uint32_t condition = ask(s, (question){step->in[0], 1, false, 0});
    const uint32_t a = ask_of(s, q, step->in[1], q.sign, q.level),
                   b = ask_of(s, q, step->in[2], q.sign, q.level);
    const uint32_t taken = both(s, condition, a);
    return either(s, taken, both(s, condition ^ 1, b));
}

/* The complement of the opposite question about an operand, so it holds where that is undefined. */
static uint32_t unless(splitter *s, question q, uint32_t step) {
    return ask(s, (question){step, -q.sign, !q.closed, -q.level}) ^ 1;
}

static uint32_t of_domain(splitter *s, question q, const zs_domain_edge *edge) {
    const bool closed = edge->domain.lo == rint(edge->domain.lo);
    uint32_t inside = ask(s, (question){edge->operand, -1, closed, -rint(edge->domain.lo)});
    if (isfinite(edge->domain.hi)) inside = both(s, inside, ask(s, (question){edge->operand, 1, closed, 1}));
    return both(s, inside, ask_of(s, q, edge->function, q.sign, q.level));
}

/* A square root is infinitely steep at the edge of its domain. So a sum with one is compared by squares: for
 * the rest b, the root of u is below b where u >= 0, b > 0 and u < b^2, and it is above b where u > b^2, or u
 * >= 0 and b < 0. */
static bool through_root(splitter *s, question q, const zs_step *step, uint32_t *answer) {
    zs_csg *f = s->f;
    const int k = f->steps.items[step->in[1]].op == ZS_OP_SQRT;
    const uint32_t u = f->steps.items[step->in[k]].in[0], other = step->in[!k];
    if (!zs_op_is_additive(step->op) || f->steps.items[step->in[k]].op != ZS_OP_SQRT ||
        f->ranges.items[u].lo > 0 || f->ranges.items[u].flags || f->ranges.items[other].flags)
        return false;
    const int root_sign = step->op == ZS_OP_SUB && k ? -q.sign : q.sign;
    const uint32_t level = zs_csg_constant(f, zs_point(root_sign * q.level));
    const uint32_t b = zs_csg_step(f, step->op == ZS_OP_SUB ? ZS_OP_ADD : ZS_OP_SUB, level, other, level, 0);
    const uint32_t squared = zs_csg_step(f, ZS_OP_SQR, b, b, b, 0);
    const uint32_t by_squares = ask_of(s, q, zs_csg_step(f, ZS_OP_SUB, u, squared, u, 0), root_sign, 0);
    const uint32_t by_sign = both(s, ask(s, (question){u, -1, true, 0}), ask_of(s, q, b, -root_sign, 0));
    *answer = root_sign > 0 ? both(s, by_sign, by_squares) : either(s, by_sign, by_squares);
    return true;
}

static uint32_t answer_of(splitter *s, question q) {
    zs_csg *f = s->f;
    const zs_step step = f->steps.items[q.step];
    const zs_enclosure range = f->ranges.items[q.step];
    const double lo = q.sign > 0 ? range.lo : -range.hi, hi = q.sign > 0 ? range.hi : -range.lo;
    const bool total = zs_csg_is_total(f, q.step);
    double number;
    uint32_t answer;
    if (range.flags & SVNA_NOWHERE_DEFINED || lo > q.level || (lo == q.level && !q.closed)) return ZS_FALSE;
    if (total && (hi < q.level || (hi == q.level && q.closed))) return ZS_TRUE;
    if (is_number(f, q.step, &number))
        return q.closed ? ZS_TRUE : ZS_FALSE; /* It is the level, to rounding. */
    switch (step.op) {
    case ZS_STEP_LINEAR: return half_space(s, f->linears.items[step.integer], q.sign, q.level);
    case ZS_OP_NEG: return ask_of(s, q, step.in[0], -q.sign, q.level);
    case ZS_OP_ABS:
    case ZS_OP_SQR:
        if (step.may_jump) break; /* The size may be continuous where its operand jumps. */
        return of_size(s, q, step.in[0],
                       step.op == ZS_OP_ABS ? q.level : copysign(sqrt(fabs(q.level)), q.level));
    case ZS_OP_ADD:
    case ZS_OP_SUB:
    case ZS_OP_MUL:
    case ZS_OP_DIV:
        if (through_constant(s, q, &step, &answer) || through_root(s, q, &step, &answer)) return answer;
        break;
    case ZS_STEP_CORNER:
        if (total && q.sign * q.level > 0) return of_rounded_edge(s, q, &step);
        __attribute__((fallthrough));
    case ZS_OP_MIN:
    case ZS_OP_MAX: {
        const bool lesser = (step.op == ZS_OP_MIN) == (q.sign > 0);
        if ((step.op == ZS_STEP_CORNER && q.sign * q.level > 0) || (lesser && !total) || step.integer) break;
        return of_extremum(s, q, &step, lesser);
    }
    case ZS_STEP_SIGNED: return of_signed(s, q, &step, zs_enclosure_middle(f->ranges.items[step.in[2]]));
    case ZS_OP_MIN_DEFINED:
        if (q.sign > 0) return of_extremum(s, q, &step, true);
        break;
    case ZS_OP_HYPOT:
    case ZS_OP_HYPOT3:
        if (total && q.level == 0) return of_zero_length(s, q, &step);
        break;
    case ZS_OP_SQRT: {
        if (q.level < 0 && q.sign > 0) return ZS_FALSE;
        const uint32_t defined = ask(s, (question){step.in[0], -1, true, 0});
        if (q.level > 0 && q.sign < 0) return defined;
        if (q.level != 0 && !isnormal(q.level * q.level)) break;
        const uint32_t below = ask_of(s, q, step.in[0], q.sign, q.sign * q.level * q.level);
        return q.sign > 0 ? both(s, defined, below) : below;
    }
    case ZS_OP_POWI:
        if (step.integer > 0 && step.integer % 2 && q.level == 0) return ask_of(s, q, step.in[0], q.sign, 0);
        if (step.integer > 0 && q.level == 0 && !step.may_jump) return of_size(s, q, step.in[0], 0);
        break;
    case ZS_OP_FRACT:
    case ZS_OP_MOD:
    case ZS_OP_REMAINDER:
        if (through_periods(s, q, &step, &answer)) return answer;
        break;
    case ZS_OP_FLOOR:
    case ZS_OP_CEIL: return of_stairs(s, q, &step);
    case ZS_OP_SIGN: /* At other levels, the set is empty or is the whole domain. */
        if (q.closed ? q.level < -1 || q.level >= 1 : q.level <= -1 || q.level > 1) break;
        return ask(s, (question){step.in[0], q.sign, q.level > 0 || (q.level == 0 && q.closed), 0});
    case ZS_OP_SELECT: return of_choice(s, q, &step);
    case ZS_OP_EXTEND: return q.sign > 0 ? ask_of(s, q, step.in[0], 1, q.level) : unless(s, q, step.in[0]);
    case ZS_OP_NONSTRICT:
        return ask(s, (question){step.in[0], q.sign, q.level == 0 ? q.sign > 0 : q.closed, q.level});
    default: break;
    }
    zs_domain_edge edge;
    if (zs_csg_find_domain_edge(f, q.step, &edge)) return of_domain(s, q, &edge);
    return zs_csg_lift(f, q.step, &answer) ? ask_of(s, q, answer, q.sign, q.level) : whole(s, q);
}

static uint32_t solve(splitter *s, question first) {
    zs_csg *f = s->f;
    (void)ask(s, first);
    for (uint64_t turn = 1; s->open.count && f->status == ZS_OK; turn++) {
        f->status = zs_heartbeat_at(turn);
        const uint32_t depth = s->open.count;
        const question q = s->open.items[depth - 1];
        uint32_t answer = answer_of(s, q);
        if (s->open.count > depth || f->status != ZS_OK) continue;
        s->open.count--;
        f->status = zs_hash_intern(&s->answers, key_of(q), &answer);
        if (f->status == ZS_OK && f->atoms.count > ZS_MOST_ATOMS)
            f->status =
                ZS_FAIL(ZS_LIMIT, "a mesh within a tolerance can have at most %d surfaces", ZS_MOST_ATOMS);
    }
    return ask(s, first);
}

zs_status zs_csg_split(zs_csg *f, uint32_t root) {
    splitter s = {.f = f};
    f->solid = solve(&s, (question){root, 1, false, 0});
    for (int k = 0; k < 2 * f->dimension; k++) {
        zs_linear axis = {0};
        axis.normal.at[k / 2] = 1;
        f->solid = both(&s, f->solid, half_space(&s, axis, k % 2 ? 1 : -1, f->half.at[k / 2]));
    }
    zs_hash_release(&s.answers);
    zs_hash_release(&s.atoms);
    free(s.open.items);
    return f->status;
}
