/* A shape's function is mostly a maximum or a length of terms that are affine in x, y and z. Each such term
 * is a plane that the function lies above, and three planes together bound a coordinate. */
#define SVNA_ONLY_BITS 64
#include "geometry/tape/parts.h"

#include "base/heartbeat.h"
#include "geometry/eval/evaluate.h"
#include "svna/svna.h"

#define ADD svna_f64_interval_add
#define MUL svna_f64_interval_mul
#define NEG svna_f64_interval_neg

/* A part has at most MOST_SIZE instructions if it is written out as a tree. A larger one is likely to have
 * parts of its own. */
enum { MOST_SIZE = 2048, MOST_PLANES = 12, MOST_STEPS = 512 };

/* The factors of x, y and z, and the constant term. */
typedef struct plane {
    zs_enclosure of[4];
} plane;

typedef struct note {
    uint16_t size; /* as a tree, up to MOST_SIZE + 1 */
    bool is_affine;
    bool is_used;   /* Some later instruction has claimed it. */
    bool is_joined; /* It is an operand of a union, or is negated as in a difference. */
} note;

typedef struct finder {
    const zs_tape *tape;
    const zs_enclosure *values; /* on the whole of space */
    note *notes;
    uint32_t first;
    int steps, count;
    plane planes[MOST_PLANES]; /* The part in work is at least each of them. */
} finder;

static bool is_constant(const finder *f, uint32_t value) {
    return value >= 3 && value < f->first;
}

static bool scales(const finder *f, const zs_instruction *code) {
    if (code->op == ZS_OP_NEG) return true;
    if (code->op == ZS_OP_DIV && is_constant(f, code->in[1]))
        return f->values[code->in[1]].lo > 0 || f->values[code->in[1]].hi < 0;
    return code->op == ZS_OP_MUL && (is_constant(f, code->in[0]) || is_constant(f, code->in[1]));
}

/* Multiplies *factor as an instruction that scales does, and returns the operand that it scales. */
static uint32_t take_factor(const finder *f, const zs_instruction *code, zs_enclosure *factor) {
    const int k = is_constant(f, code->in[0]);
    const zs_enclosure by = f->values[code->in[!k]];
    *factor = code->op == ZS_OP_NEG   ? NEG(*factor)
              : code->op == ZS_OP_DIV ? svna_f64_interval_div(*factor, by)
                                      : MUL(*factor, by);
    return code->in[k];
}

/* Adds factor times an affine value. */
static void add_affine(const finder *f, uint32_t value, zs_enclosure factor, plane *sum) {
    if (value < f->first) {
        zs_enclosure *to = &sum->of[value < 3 ? value : 3];
        *to = ADD(*to, value < 3 ? factor : MUL(factor, f->values[value]));
        return;
    }
    const zs_instruction *code = &f->tape->code[value - f->first];
    if (scales(f, code)) {
        const uint32_t scaled = take_factor(f, code, &factor);
        add_affine(f, scaled, factor, sum);
        return;
    }
    add_affine(f, code->in[0], factor, sum);
    add_affine(f, code->in[1], code->op == ZS_OP_SUB ? NEG(factor) : factor, sum);
}

static void keep_plane(finder *f, const plane *p) {
    if (zs_magnitude(p->of[0]) + zs_magnitude(p->of[1]) + zs_magnitude(p->of[2]) == 0) return;
    for (int i = 0; i < f->count; i++) {
        int same = 0;
        for (int k = 0; k < 4; k++) same += f->planes[i].of[k].lo == p->of[k].lo;
        if (same == 4) return;
    }
    f->planes[f->count++] = *p;
}

/* Finds planes below the part, given that factor times the value, plus `rest`, is below it. */
static void gather(finder *f, uint32_t value, zs_enclosure factor, plane rest) {
    if (++f->steps > MOST_STEPS || f->count == MOST_PLANES) return;
    if (f->notes[value].is_affine) {
        add_affine(f, value, factor, &rest);
        keep_plane(f, &rest);
        return;
    }
    if (value < f->first) return;
    const zs_instruction *code = &f->tape->code[value - f->first];
    const uint32_t *in = code->in;
    const zs_op op = code->op;
    if (scales(f, code)) {
        const uint32_t scaled = take_factor(f, code, &factor);
        gather(f, scaled, factor, rest);
    } else if (op == ZS_OP_ADD || op == ZS_OP_SUB) {
        /* One term goes into the rest, as a plane or else as its range. */
        const zs_enclosure factors[2] = {factor, op == ZS_OP_SUB ? NEG(factor) : factor};
        for (int k = 0; k < 2; k++) {
            if (f->notes[in[k]].is_affine) continue;
            plane more = rest;
            if (f->notes[in[!k]].is_affine)
                add_affine(f, in[!k], factors[!k], &more);
            else
                more.of[3] = ADD(more.of[3], MUL(factors[!k], f->values[in[!k]]));
            if (isfinite(more.of[3].lo)) gather(f, in[k], factors[k], more);
        }
    } else if (factor.lo > 0 ? op == ZS_OP_MAX || op == ZS_OP_SMOOTH_MAX
                             : factor.hi < 0 && (op == ZS_OP_MIN || op == ZS_OP_SMOOTH_MIN)) {
        for (int k = 0; k < 2; k++) gather(f, in[k], factor, rest);
    } else if (factor.lo > 0 && op == ZS_OP_POSITIVE_PART) {
        gather(f, in[0], factor, rest);
    } else if (factor.lo > 0 && (op == ZS_OP_ABS || op == ZS_OP_HYPOT || op == ZS_OP_HYPOT3)) {
        for (int k = 0; k < 2 * zs_op_operands(op); k++)
            gather(f, in[k / 2], k % 2 ? NEG(factor) : factor, rest);
    }
}

/* Weights of three planes, whose weighted sum is about the coordinate of one side of the box. Side 2 k is the
 * high end of axis k, and side 2 k + 1 the low end, whose coordinate is negated. */
typedef struct mixture {
    int planes[3];
    double weights[3], end;
} mixture;

/* Keeps the weights of these planes for each side that they bound better. No proof depends on this. */
static void try_planes(const finder *f, const int chosen[3], mixture best[6]) {
    const zs_enclosure *rows[3] = {f->planes[chosen[0]].of, f->planes[chosen[1]].of, f->planes[chosen[2]].of};
    double cofactors[3][3], determinant = 0, size = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) {
            const zs_enclosure *a = rows[(i + 1) % 3], *b = rows[(i + 2) % 3];
            cofactors[i][k] = a[(k + 1) % 3].lo * b[(k + 2) % 3].lo - a[(k + 2) % 3].lo * b[(k + 1) % 3].lo;
            determinant += i ? 0 : rows[0][k].lo * cofactors[0][k];
            size += fabs(rows[i][k].lo * cofactors[i][k]);
        }
    if (!(fabs(determinant) > 0x1p-12 * size)) return;
    for (int side = 0; side < 6; side++) {
        mixture m = {{chosen[0], chosen[1], chosen[2]}, {0}, 0};
        const double scale = (side % 2 ? -1 : 1) / determinant;
        double sum = 0, least = 0;
        for (int i = 0; i < 3; i++) {
            const double weight = cofactors[i][side / 2] * scale;
            least = svna_f64_min(weight, least);
            sum += m.weights[i] = svna_f64_max(weight, 0);
            m.end -= m.weights[i] * rows[i][3].lo;
        }
        if (least >= -0x1p-40 * sum && m.end < best[side].end) best[side] = m;
    }
}

/* Given:    weights w >= 0, and planes a . p + b that are at most the part's value v.
 * Bound:    the weighted sum of the a is the side's direction e plus a residual r, so
 *           e . p - |r|_1 max |p[k]| + sum of w b <= v sum of w.
 * Rounding: intervals enclose the sums. The limits keep the box and the slope within the range of f32. */
static bool prove_side(const finder *f, const mixture *m, int side, zs_part *part) {
    plane sum = {0};
    sum.of[side / 2] = zs_point(side % 2 ? 1 : -1);
    double weight = 0, residual = 0;
    for (int i = 0; i < 3; i++) {
        if (m->weights[i] == 0) continue;
        for (int k = 0; k < 4; k++)
            sum.of[k] = ADD(sum.of[k], MUL(zs_point(m->weights[i]), f->planes[m->planes[i]].of[k]));
        weight = svna_f64_add_up(weight, m->weights[i]);
    }
    for (int k = 0; k < 3; k++) residual = svna_f64_add_up(residual, zs_magnitude(sum.of[k]));
    *(side % 2 ? &part->lo[side / 2] : &part->hi[side / 2]) = side % 2 ? sum.of[3].lo : -sum.of[3].lo;
    part->slope = fmin(part->slope, svna_f64_div_down(1, weight));
    return residual <= ZS_PART_SKEW && fabs(sum.of[3].lo) < 0x1p60 && weight > 0x1p-60 && weight < 0x1p60;
}

static bool find_box(finder *f, uint32_t root, zs_part *part) {
    f->steps = f->count = 0;
    gather(f, f->first + root, zs_point(1), (plane){0});
    if (f->count < 4) return false;
    mixture best[6];
    for (int side = 0; side < 6; side++) best[side] = (mixture){.end = INFINITY};
    for (int i = 0; i < f->count; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < j; k++) try_planes(f, (int[]){i, j, k}, best);
    *part = (zs_part){.slope = INFINITY, .root = root};
    for (int side = 0; side < 6; side++)
        if (!isfinite(best[side].end) || !prove_side(f, &best[side], side, part)) return false;
    return true;
}

static void take_notes(const finder *f) {
    for (uint32_t value = 0; value < f->first; value++) f->notes[value].is_affine = !f->values[value].flags;
    for (const zs_instruction *code = f->tape->code; code < f->tape->code + f->tape->length; code++) {
        const bool joins = code->op == ZS_OP_MIN || code->op == ZS_OP_SMOOTH_MIN ||
                           code->op == ZS_OP_MIN_DEFINED || code->op == ZS_OP_NEG;
        bool is_affine = scales(f, code) || zs_op_is_additive(code->op);
        unsigned size = 1;
        for (int k = zs_op_operands(code->op); k-- > 0;) {
            note *operand = &f->notes[code->in[k]];
            size += operand->size;
            is_affine &= operand->is_affine;
            operand->is_joined |= joins;
        }
        f->notes[code->out] =
            (note){(uint16_t)(size > MOST_SIZE ? MOST_SIZE + 1 : size), .is_affine = is_affine};
    }
}

/* Goes from the result down, so that all of an instruction's users have claimed it when its turn comes. */
static zs_status find_all(finder *f, zs_parts *parts) {
    take_notes(f);
    for (uint32_t i = f->tape->length; i-- > 0;) {
        const zs_instruction *code = &f->tape->code[i];
        const note own = f->notes[code->out];
        zs_part part;
        ZS_TRY(zs_heartbeat_at(i));
        if (!parts->part_of[i] && own.is_joined && own.size <= MOST_SIZE && code->axes == 7 &&
            !(f->values[code->out].flags & SVNA_MAYBE_UNDEFINED) && find_box(f, i, &part)) {
            ZS_TRY(ZS_PUSH(parts->list, part));
            parts->part_of[i] = parts->list.count;
        }
        for (int k = zs_op_operands(code->op); k-- > 0;) {
            if (code->in[k] < f->first) continue;
            uint32_t *owner = &parts->part_of[code->in[k] - f->first];
            *owner = !f->notes[code->in[k]].is_used || *owner == parts->part_of[i] ? parts->part_of[i] : 0;
            f->notes[code->in[k]].is_used = true;
        }
    }
    return ZS_OK;
}

zs_status zs_tape_find_parts(zs_parts *parts, const zs_tape *tape, const zs_graph *graph,
                             zs_enclosure *values) {
    *parts = (zs_parts){.part_of = calloc((size_t)tape->length + 1, sizeof *parts->part_of)};
    finder f = {tape, values, zs_tape_values(tape, sizeof(note)), .first = zs_tape_first_result(tape)};
    for (int axis = 0; axis < 3; axis++) values[axis] = (zs_enclosure){-INFINITY, INFINITY, 0};
    ZS_TAPE_RUN(tape, values, zs_step_interval, graph);
    const zs_status status = parts->part_of && f.notes ? find_all(&f, parts) : ZS_FAIL_MEMORY();
    free(f.notes);
    return status;
}

double zs_part_least(const zs_part *part, const double lo[3], const double hi[3]) {
    double gap = 0, size = 0;
    for (int k = 0; k < 3; k++) {
        gap = fmax(gap, fmax(svna_f64_sub_down(part->lo[k], hi[k]), svna_f64_sub_down(lo[k], part->hi[k])));
        size = fmax(size, fmax(-lo[k], hi[k]));
    }
    gap = svna_f64_sub_down(gap, svna_f64_mul_up(size, ZS_PART_SKEW));
    return gap > 0 ? svna_f64_mul_down(gap, part->slope) : (double)-INFINITY;
}
