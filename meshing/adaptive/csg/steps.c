#include "meshing/adaptive/csg/steps.h"

#include <string.h>

#include "geometry/eval/box.h"

#include "geometry/data/host.inl"
#define NUMBER double
#define KIND(name) svna_f64_value_##name
#include "geometry/eval/apply.inl"

static bool is_total(const zs_taylor *x) {
    return !(x->range.flags & SVNA_MAYBE_UNDEFINED);
}

/* The operand that is less than the other by more than `lead` throughout, or -1. */
static int lesser_of(const zs_taylor *a, const zs_taylor *b, double lead) {
    if (!is_total(a) || !is_total(b)) return -1;
    zs_enclosure gap = {a->range.lo - b->range.hi, a->range.hi - b->range.lo, 0};
    lead *= 1 + 0x1p-40;
    if (!(gap.hi < -lead || gap.lo > lead) && zs_is_bounded(gap)) {
        zs_taylor difference;
        zs_taylor_combine(&difference, 1, a, -1, b);
        gap = difference.range;
    }
    return gap.hi < -lead ? 0 : gap.lo > lead ? 1 : -1;
}

/* The operand that is the step's value throughout the box, or -1. */
static int chosen_operand(int op, const zs_taylor *const x[3]) {
    int lesser = -1;
    switch (op) {
    case ZS_OP_ABS: return x[0]->range.lo > 0 ? 0 : -1;
    case ZS_OP_EXTEND: return is_total(x[0]) ? 0 : -1;
    case ZS_OP_SELECT:
        return svna_f64_interval_is_inside(x[0]->range)     ? 1
               : svna_f64_interval_never_holds(x[0]->range) ? 2
                                                            : -1;
    case ZS_OP_MIN:
    case ZS_OP_MAX:
    case ZS_OP_MIN_DEFINED: lesser = lesser_of(x[0], x[1], 0); break;
    case ZS_OP_SMOOTH_MIN:
    case ZS_OP_SMOOTH_MAX:
        if (is_total(x[2]) && x[2]->range.lo >= 0) lesser = lesser_of(x[0], x[1], x[2]->range.hi);
        break;
    default: break;
    }
    return lesser >= 0 && (op == ZS_OP_MAX || op == ZS_OP_SMOOTH_MAX) ? !lesser : lesser;
}

/* Once either operand is positive, a corner is the length of their positive parts. It always lies between the
 * greater operand and the square root of 2 times that. */
static void enclose_corner(zs_taylor *z, const zs_taylor *const x[3]) {
    if (!(x[0]->range.lo > 0 || x[1]->range.lo > 0)) {
        zs_enclosure range = zs_enclose_binary(ZS_OP_MAX, x[0]->range, x[1]->range);
        range.hi *= range.hi > 0 ? 1.5 : 1;
        range.flags |= (x[0]->range.flags | x[1]->range.flags) & SVNA_MAYBE_JUMPS;
        zs_taylor_constant(z, range);
        return;
    }
    zs_taylor parts[2] = {*x[0], *x[1]};
    for (int k = 0; k < 2; k++)
        if (!(x[k]->range.lo > 0))
            zs_taylor_apply(&parts[k], NULL, ZS_OP_POSITIVE_PART,
                            (const zs_taylor *const[]){x[k], x[k], x[k]}, 0);
    zs_taylor_apply(z, NULL, ZS_OP_HYPOT, (const zs_taylor *const[]){&parts[0], &parts[1], &parts[0]}, 0);
}

/* The centre of a box is good to a few units of 2^-53, since its coordinates are at most 1. */
static void enclose_linear(zs_taylor *z, const zs_linear *l, vec centre, vec half) {
    double slope[3], terms = fabs(l->offset);
    for (int k = 0; k < 3; k++) {
        slope[k] = l->normal.at[k] * half.at[k];
        terms += fabs(l->normal.at[k]);
    }
    zs_taylor_linear(z, vec_dot(l->normal, centre) + l->offset, slope, l->err + 0x1p-48 * terms);
}

static const zs_step *without_sign(const zs_step *steps, uint32_t index) {
    while (steps[index].op == ZS_OP_NEG) index = steps[index].in[0];
    return &steps[index];
}

/* Along an edge of a polygon, the distance is the size of the edge's own function. */
static int enclose_signed(zs_taylor *z, const zs_step *steps, const zs_step *step,
                          const zs_taylor *const x[3]) {
    const zs_step *distance = &steps[step->in[1]];
    const zs_step *side = without_sign(steps, distance->op == ZS_OP_ABS ? distance->in[0] : step->in[1]);
    if (side == without_sign(steps, step->in[0])) return 0;
    zs_taylor steep, lesser, least;
    zs_taylor_apply(&steep, NULL, ZS_OP_MUL, (const zs_taylor *const[]){x[0], x[2], x[0]}, 0);
    if (steep.range.lo > x[1]->range.hi) return 1;
    zs_taylor_combine(&least, -1, x[1], 0, x[1]);
    *z = least;
    if (steep.range.hi < least.range.lo) return -1;
    zs_taylor_apply(&lesser, NULL, ZS_OP_MIN, (const zs_taylor *const[]){&steep, x[1], &steep}, 0);
    zs_taylor_apply(z, NULL, ZS_OP_MAX, (const zs_taylor *const[]){&lesser, &least, &lesser}, 0);
    return -1;
}

/* In u + g(u) or u - g(u), the error of u may cancel, as it does in an involute near its base circle. This
 * makes the sum a function of u alone, and keeps that model if it is the better. */
static void cancel_shared_error(zs_taylor *z, const zs_step *steps, const zs_step *step,
                                const zs_taylor *models) {
    const int outer = step->in[1] > step->in[0];
    const zs_step *g = &steps[step->in[outer]];
    const zs_taylor *u = &models[step->in[!outer]];
    if (g->op >= ZS_OP_COUNT || zs_op_operands(g->op) != 1 || g->in[0] != step->in[!outer] ||
        z->range.flags || !zs_is_bounded(u->range) || !(u->err > zs_width(u->range) / 256))
        return;
    const double middle = zs_enclosure_middle(u->range),
                 radius = 0.5001 * zs_width(u->range) + 0x1p-50 * fabs(middle);
    zs_taylor terms[2], sum, line, step_of_u;
    zs_taylor_linear(&terms[!outer], middle, (const double[3]){radius}, 0);
    zs_taylor_apply(&terms[outer], NULL, g->op,
                    (const zs_taylor *const[]){&terms[!outer], &terms[!outer], &terms[!outer]}, g->integer);
    zs_taylor_combine(&sum, 1, &terms[0], step->op == ZS_OP_SUB ? -1 : 1, &terms[1]);
    zs_taylor_constant(&line, zs_point(middle));
    zs_taylor_combine(&step_of_u, 1, u, -1, &line);
    const double err = (sum.err + zs_taylor_bend(&sum) + 0x1p-50 * fabs(sum.slope[0])) * (1 + 0x1p-40);
    zs_taylor_linear(&line, sum.centre, (const double[3]){0}, err);
    zs_taylor_combine(&line, 1, &line, sum.slope[0] / radius, &step_of_u);
    if (!line.range.flags && !sum.range.flags && line.err < z->err) *z = line;
}

uint32_t zs_step_enclose(const zs_csg *f, zs_step *steps, uint32_t index, vec centre, vec half,
                         zs_taylor *models) {
    zs_step *step = &steps[index];
    zs_taylor *z = &models[index];
    if (step->op == ZS_STEP_CONSTANT) zs_taylor_constant(z, f->constants.items[step->integer]);
    if (step->op == ZS_STEP_LINEAR) enclose_linear(z, &f->linears.items[step->integer], centre, half);
    if (!zs_step_has_operands(step)) return index;
    for (int k = 0; k < 2 && step->op == ZS_OP_HYPOT; k++) {
        if (!zs_is_zero(models[step->in[k]].range)) continue;
        step->op = ZS_OP_ABS;
        step->in[0] = step->in[1] = step->in[2] = step->in[!k];
    }
    const zs_taylor *const x[3] = {&models[step->in[0]], &models[step->in[1]], &models[step->in[2]]};
    if (step->op == ZS_STEP_CORNER && (x[0]->range.hi < 0 || x[1]->range.hi < 0)) step->op = ZS_OP_MAX;
    if (step->op == ZS_OP_ABS && x[0]->range.hi < 0) step->op = ZS_OP_NEG;
    const int chosen =
        step->op == ZS_STEP_SIGNED ? enclose_signed(z, steps, step, x) : chosen_operand(step->op, x);
    if (chosen >= 0) {
        *z = *x[chosen];
        return step->in[chosen];
    }
    if (step->op == ZS_STEP_CORNER) enclose_corner(z, x);
    if (step->op == ZS_STEP_DIRECT) zs_direct_enclose(z, f, x);
    if (step->op < ZS_OP_COUNT) zs_taylor_apply(z, f->graph, step->op, x, step->integer);
    zs_step_ignore_poles(step, x[0]->range.flags | x[1]->range.flags | x[2]->range.flags, &z->range);
    if (step->op == ZS_OP_ADD || step->op == ZS_OP_SUB) cancel_shared_error(z, steps, step, models);
    return index;
}

/* Across the negative x axis, an angle is that of the opposite point, plus or minus a half turn. */
static bool enclose_half_turn(zs_taylor *z, const zs_taylor *y, const zs_taylor *x, bool upper) {
    if (x->range.flags || y->range.flags || !(x->range.hi < 0 && y->range.lo <= 0 && y->range.hi >= 0))
        return false;
    zs_taylor opposite[2], half_turn;
    zs_taylor_combine(&opposite[0], -1, y, 0, y);
    zs_taylor_combine(&opposite[1], -1, x, 0, x);
    zs_taylor_apply(z, NULL, ZS_OP_ATAN2,
                    (const zs_taylor *const[]){&opposite[0], &opposite[1], &opposite[0]}, 0);
    zs_taylor_constant(&half_turn, (zs_enclosure){3.141592653589792, 3.141592653589794, 0});
    zs_taylor_combine(z, 1, z, upper ? 1 : -1, &half_turn);
    return true;
}

/* Each of the other operations is n, or a - n |b|, for an integer n within 1/2 of a / |b| + shift. */
bool zs_step_enclose_branch(const zs_step *steps, uint32_t index, bool upper, zs_taylor *models) {
    const zs_step *step = &steps[index];
    const int op = step->op;
    if (op == ZS_OP_ATAN2)
        return enclose_half_turn(&models[index], &models[step->in[0]], &models[step->in[1]], upper);
    const bool divides = op == ZS_OP_MOD || op == ZS_OP_REMAINDER,
               rounds_down = op == ZS_OP_MOD || op == ZS_OP_FRACT || op == ZS_OP_FLOOR;
    if (!divides && !rounds_down && op != ZS_OP_CEIL && op != ZS_OP_ROUND && op != ZS_OP_RINT) return false;
    zs_taylor one;
    zs_taylor_constant(&one, zs_point(1));
    const zs_taylor *a = &models[step->in[0]], *b = divides ? &models[step->in[1]] : &one;
    const double sign = b->range.hi < 0 ? -1 : 1;
    const zs_enclosure size = sign < 0 ? svna_f64_interval_neg(b->range) : b->range;
    const zs_enclosure quotient = zs_enclose_binary(ZS_OP_DIV, a->range, size);
    if (quotient.flags || !(zs_magnitude(quotient) < 0x1p20)) return false;
    const double shift = rounds_down ? -0.5 : op == ZS_OP_CEIL ? 0.5 : 0, wider = 0.5 + 0x1p-30;
    const double lowest = ceil(quotient.lo + shift - wider), n = lowest + upper;
    if (floor(quotient.hi + shift + wider) != lowest + 1) return false;
    if (divides || op == ZS_OP_FRACT)
        zs_taylor_combine(&models[index], 1, a, -n * sign, b);
    else
        zs_taylor_constant(&models[index], zs_point(n));
    return true;
}

static double sample_at(const zs_csg *f, int32_t item, const double at[3], zs_recent_sample *samples) {
    uint64_t bits[3], hash = (uint64_t)item;
    memcpy(bits, at, sizeof bits);
    for (int k = 0; k < 3; k++) hash = (hash ^ hash >> 29 ^ bits[k]) * 0x9e3779b97f4a7c15u;
    zs_recent_sample *recent = &samples[(hash >> 40) % ZS_RECENT_SAMPLES];
    if (recent->item != item + 1 || recent->at[0] != at[0] || recent->at[1] != at[1] ||
        recent->at[2] != at[2]) {
        *recent = (zs_recent_sample){{at[0], at[1], at[2]}, .item = item + 1};
        svna_f64_value_apply(f->graph, ZS_OP_SAMPLE, &at[0], &at[1], &at[2], item, &recent->value);
    }
    return recent->value;
}

void zs_steps_evaluate(const zs_csg *f, const zs_step *steps, uint32_t count, vec point, double *numbers,
                       zs_recent_sample *samples) {
    for (uint32_t i = 0; i < count; i++) {
        const zs_step *step = &steps[i];
        const double *a = &numbers[step->in[0]], *b = &numbers[step->in[1]];
        if (step->op == ZS_STEP_LINEAR) {
            const zs_linear *l = &f->linears.items[step->integer];
            numbers[i] = vec_dot(l->normal, point) + l->offset;
        } else if (step->op == ZS_STEP_CONSTANT) {
            const zs_enclosure value = f->constants.items[step->integer];
            numbers[i] = value.flags & SVNA_NOWHERE_DEFINED ? (double)NAN : zs_enclosure_middle(value);
        } else if (step->op == ZS_STEP_DIRECT) {
            numbers[i] = NAN;
        } else if (step->op == ZS_STEP_SIGNED) {
            numbers[i] = svna_f64_value_clamp(*a * numbers[step->in[2]], -*b, *b);
        } else if (step->op == ZS_OP_SAMPLE) {
            numbers[i] = sample_at(f, step->integer, (double[]){*a, *b, numbers[step->in[2]]}, samples);
        } else {
            const zs_op op = step->op != ZS_STEP_CORNER ? step->op
                             : *a > 0 && *b > 0         ? ZS_OP_HYPOT
                                                        : ZS_OP_MAX;
            svna_f64_value_apply(f->graph, op, a, b, &numbers[step->in[2]], step->integer, &numbers[i]);
        }
    }
}
