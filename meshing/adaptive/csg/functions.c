/* Turns a model's tape into the steps of an expression. Each linear part becomes one step, and functions that
 * are written differently but agree to rounding become the same steps. So faces that are meant to coincide
 * do. */
#include "geometry/eval/equation.h"
#include "meshing/adaptive/csg/polyhedra.h"

/* Numbers are taken to be equal if they agree to this many bits. */
enum { SAME_BITS = 40 };

/* Data of up to this many parts is read as shapes, which gives it sharp creases. */
enum { MOST_SPELT_PARTS = 5000 };

static zs_enclosure range_of(const zs_csg *f, const zs_step *step) {
    if (step->op == ZS_STEP_CONSTANT) return f->constants.items[step->integer];
    if (step->op >= ZS_STEP_ATOM) return zs_point(0);
    if (step->op == ZS_STEP_DIRECT) return (zs_enclosure){-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED};
    if (step->op == ZS_STEP_LINEAR) {
        const zs_linear *l = &f->linears.items[step->integer];
        double rise = l->err;
        for (int k = 0; k < 3; k++) rise += fabs(l->normal.at[k]) * f->half.at[k];
        rise += 0x1p-48 * (rise + fabs(l->offset));
        return (zs_enclosure){l->offset - rise, l->offset + rise, 0};
    }
    const zs_enclosure *ranges = f->ranges.items;
    const zs_enclosure in[3] = {ranges[step->in[0]], ranges[step->in[1]], ranges[step->in[2]]};
    if (step->op == ZS_STEP_SIGNED) return (zs_enclosure){-in[1].hi, in[1].hi, in[0].flags | in[1].flags};
    if (step->op != ZS_STEP_CORNER) {
        zs_enclosure range = zs_graph_enclose(f->graph, step->op, in, step->integer);
        zs_step_ignore_poles(step, in[0].flags | in[1].flags | in[2].flags, &range);
        return range;
    }
    const zs_enclosure greater = zs_op_enclose(ZS_OP_MAX, in, 0);
    return (zs_enclosure){greater.lo, greater.hi * (greater.hi > 0 ? 1.5 : 1), greater.flags};
}

static const zs_linear *linear_at(const zs_csg *f, uint32_t index) {
    const zs_step *step = &f->steps.items[index];
    return step->op == ZS_STEP_LINEAR ? &f->linears.items[step->integer] : NULL;
}

static zs_enclosure probe_of(const zs_csg *f, const zs_step *step) {
    const zs_enclosure none = {0, 0, SVNA_MAYBE_UNDEFINED};
    if (step->op == ZS_STEP_CONSTANT) return f->constants.items[step->integer];
    if (step->op == ZS_STEP_LINEAR) {
        const zs_linear *l = &f->linears.items[step->integer];
        const double value = vec_dot(l->normal, (vec){{0.3191725, 0.1710436, 0.0497004}}) + l->offset;
        const double err = 0x1p-30 * (vec_length(l->normal) + fabs(l->offset)) + l->err;
        return (zs_enclosure){value - err, value + err, 0};
    }
    if (step->op == ZS_OP_HYPOT ||
        step->op == ZS_OP_HYPOT3) { /* It is analytic apart from the line where two planes meet. */
        const zs_linear *a = linear_at(f, step->in[0]), *b = linear_at(f, step->in[1]);
        if (!a || !b || f->probes.items[step->in[2]].flags ||
            (step->op == ZS_OP_HYPOT3 && !linear_at(f, step->in[2])) ||
            !(vec_length(vec_cross(vec_unit(a->normal), vec_unit(b->normal))) > 0x1p-10))
            return none;
    } else if (step->op > ZS_OP_SQR && step->op != ZS_OP_SIN && step->op != ZS_OP_COS &&
               step->op != ZS_OP_EXP && !(step->op == ZS_OP_POWI && step->integer > 0) &&
               !(step->op == ZS_OP_DIV && !f->ranges.items[step->in[1]].flags &&
                 f->ranges.items[step->in[1]].lo * f->ranges.items[step->in[1]].hi > 0)) {
        return none;
    }
    const zs_enclosure *probes = f->probes.items;
    return zs_op_enclose(step->op,
                         (zs_enclosure[]){probes[step->in[0]], probes[step->in[1]], probes[step->in[2]]},
                         step->integer);
}

/* An analytic function that is not 0 at the probe is 0 on no region. */
static bool is_rarely_zero(const zs_csg *f, uint32_t index) {
    const zs_enclosure probe = f->probes.items[index];
    return !probe.flags && (probe.lo > 0 || probe.hi < 0);
}

static bool has_thin_poles(const zs_csg *f, const zs_step *step) {
    const zs_enclosure probe = f->probes.items[step->in[0]];
    switch (step->op) {
    case ZS_OP_DIV: return is_rarely_zero(f, step->in[1]);
    case ZS_OP_RCP:
    case ZS_OP_POWI:
    case ZS_OP_RHYPOT:
    case ZS_OP_RNORM3D:
    case ZS_OP_ATAN2: return is_rarely_zero(f, step->in[0]);
    case ZS_OP_TAN:
    case ZS_OP_COT: return !zs_op_enclose(step->op, (zs_enclosure[]){probe, probe, probe}, 0).flags;
    default: return false;
    }
}

static uint32_t intern(zs_csg *f, zs_step step, zs_key key) {
    uint32_t index = f->steps.count;
    if (f->status == ZS_OK) f->status = zs_hash_intern(&f->known, key, &index);
    if (f->status == ZS_OK && index == f->steps.count) {
        const zs_enclosure range = range_of(f, &step), probe = probe_of(f, &step);
        f->status = ZS_PUSH(f->ranges, range);
        if (f->status == ZS_OK) f->status = ZS_PUSH(f->probes, probe);
        if (f->status == ZS_OK) f->status = ZS_PUSH(f->steps, step);
    }
    if (f->status == ZS_OK && index >= 1u << 26)
        f->status = ZS_FAIL(ZS_LIMIT, "the model has too many parts to mesh within a tolerance");
    return f->status == ZS_OK ? index : 0;
}

static bool is_even(int op) {
    return op == ZS_OP_SQR || op == ZS_OP_ABS || op == ZS_OP_HYPOT || op == ZS_OP_HYPOT3 || op == ZS_OP_COS;
}

static uint32_t without_sign(const zs_csg *f, uint32_t index) {
    return f->steps.items[index].op == ZS_OP_NEG ? f->steps.items[index].in[0] : index;
}

static void order(uint32_t *a, uint32_t *b) {
    const uint32_t least = *a < *b ? *a : *b;
    *b ^= *a ^ least;
    *a = least;
}

static zs_linear negated(zs_linear l) {
    return (zs_linear){vec_scale(-1, l.normal), -l.offset, l.err};
}

bool zs_csg_as_linear(const zs_csg *f, uint32_t index, zs_linear *linear) {
    const zs_step *step = &f->steps.items[index];
    if (step->op == ZS_OP_NEG && f->steps.items[step->in[0]].op == ZS_STEP_LINEAR) {
        *linear = negated(f->linears.items[f->steps.items[step->in[0]].integer]);
        return true;
    }
    if (step->op == ZS_STEP_LINEAR) *linear = f->linears.items[step->integer];
    if (step->op != ZS_STEP_CONSTANT) return step->op == ZS_STEP_LINEAR;
    const zs_enclosure value = f->constants.items[step->integer];
    *linear = (zs_linear){.offset = zs_enclosure_middle(value), .err = zs_width(value)};
    return !value.flags && zs_is_bounded(value);
}

/* A bound on its size in the box, whose coordinates are at most 1. */
static double size_of(const zs_linear *l) {
    return 2 * vec_length(l->normal) + fabs(l->offset) + l->err;
}

/* A term that is tiny beside a linear one counts as an error of that. An entry of a rotation that is 0 only
 * to rounding makes such a term. */
static bool as_error_beside(const zs_csg *f, uint32_t index, const zs_linear *other, zs_linear *term) {
    const zs_enclosure range = f->ranges.items[index];
    const double steepness = vec_length(other->normal);
    *term = (zs_linear){.err = zs_magnitude(range)};
    return !range.flags && term->err < ldexp(steepness > 0 ? steepness : fabs(other->offset), -SAME_BITS);
}

/* Whether an operation on those steps, other than a negation, is a linear function that f64 holds accurately.
 */
static bool fold(const zs_csg *f, zs_op op, const uint32_t in[3], zs_linear *z) {
    zs_linear x, y;
    if (!zs_op_is_arithmetic(op)) return false;
    const bool has_x = zs_csg_as_linear(f, in[0], &x), has_y = zs_csg_as_linear(f, in[1], &y);
    if (!has_x && !(has_y && zs_op_is_additive(op) && as_error_beside(f, in[0], &y, &x))) return false;
    if (!has_y && !(zs_op_is_additive(op) && as_error_beside(f, in[1], &x, &y))) return false;
    double a = 1, b = op == ZS_OP_SUB ? -1 : 1, err = 0;
    if (!zs_op_is_additive(op)) {
        const bool first = op == ZS_OP_MUL && f->steps.items[in[0]].op == ZS_STEP_CONSTANT;
        if ((op != ZS_OP_MUL && op != ZS_OP_DIV) || f->steps.items[in[!first]].op != ZS_STEP_CONSTANT)
            return false;
        zs_enclosure factor = f->ranges.items[in[!first]];
        if (op == ZS_OP_DIV) factor = zs_enclose_binary(ZS_OP_DIV, zs_point(1), factor);
        if (factor.flags) return false;
        if (first) x = y;
        a = zs_enclosure_middle(factor);
        b = 0;
        err = zs_width(factor) * size_of(&x);
    }
    err += fabs(a) * (x.err + 0x1p-51 * size_of(&x)) + fabs(b) * (y.err + 0x1p-51 * size_of(&y));
    *z = (zs_linear){vec_step(vec_scale(a, x.normal), b, y.normal), a * x.offset + b * y.offset, err};
    const double steepness = vec_length(z->normal);
    if (steepness == 0)
        return err <= 0x1p-44 * fabs(z->offset) && isfinite(z->offset) && zs_op_is_additive(op);
    return steepness > 0x1p-300 && size_of(z) < 0x1p300 && err < 0x1p-26 * steepness;
}

uint32_t zs_csg_step(zs_csg *f, int op, uint32_t a, uint32_t b, uint32_t c, int32_t integer) {
    if (f->status != ZS_OK) return 0;
    if (op == ZS_OP_NEG && f->steps.items[a].op == ZS_OP_NEG) return f->steps.items[a].in[0];
    for (int k = 0; k < 2 && (op == ZS_OP_ADD || op == ZS_OP_MUL); k++) {
        const uint32_t zero = k ? a : b, other = k ? b : a;
        const bool is_finite = zs_csg_is_total(f, other) && zs_is_bounded(f->ranges.items[other]);
        if (zs_is_zero(f->ranges.items[zero]) && (op == ZS_OP_ADD || is_finite))
            return op == ZS_OP_ADD ? other : zero;
    }
    zs_linear linear;
    if (op != ZS_OP_NEG && op < ZS_OP_COUNT && fold(f, op, (uint32_t[]){a, b, c}, &linear))
        return vec_square(linear.normal) > 0
                   ? zs_csg_linear(f, linear)
                   : zs_csg_constant(f, (zs_enclosure){linear.offset - 2 * linear.err,
                                                       linear.offset + 2 * linear.err, 0});
    if (op == ZS_OP_MUL && f->steps.items[a].op == ZS_STEP_CONSTANT &&
        f->steps.items[b].op == ZS_STEP_CONSTANT)
        return zs_csg_constant(f, zs_enclose_binary(op, f->ranges.items[a], f->ranges.items[b]));
    if (op == ZS_OP_EXTEND && zs_csg_is_total(f, a)) return a;
    if (op == ZS_OP_MIN_DEFINED && zs_csg_is_total(f, a) && zs_csg_is_total(f, b)) op = ZS_OP_MIN;
    if (op == ZS_OP_SQR && f->steps.items[a].op == ZS_OP_ABS) a = b = c = f->steps.items[a].in[0];
    if (is_even(op)) {
        a = without_sign(f, a);
        b = without_sign(f, b);
        c = without_sign(f, c);
    }
    if (op == ZS_OP_ADD || op == ZS_OP_MUL || op == ZS_OP_MIN || op == ZS_OP_MAX || op == ZS_OP_HYPOT ||
        op == ZS_STEP_CORNER || op == ZS_STEP_AND) {
        order(&a, &b);
        c = a;
    } else if (op == ZS_OP_HYPOT3) {
        order(&a, &b);
        order(&b, &c);
        order(&a, &b);
    }
    const zs_key key = {(uint64_t)op << 56 | (uint64_t)a << 28 | b, (uint64_t)c << 32 | (uint32_t)integer};
    zs_step step = {(uint8_t)op, .integer = integer, .in = {a, b, c}};
    if (op == ZS_STEP_AND) return intern(f, step, key);
    const zs_step *x = &f->steps.items[a], *y = &f->steps.items[b], *z = &f->steps.items[c];
    step.may_jump =
        (op < ZS_OP_COUNT && zs_op_has(op, SVNA_JUMPS | SVNA_POLES) && !zs_op_is_arithmetic(op)) ||
        x->may_jump || y->may_jump || z->may_jump;
    step.has_thin_poles = has_thin_poles(f, &step);
    step.has_creases = op == ZS_OP_SAMPLE && zs_structure_of(f->graph->data[integer]).facets;
    zs_step_count_pieces(f, &step);
    return intern(f, step, key);
}

uint32_t zs_csg_constant(zs_csg *f, zs_enclosure value) {
    const zs_step step = {ZS_STEP_CONSTANT, .pieces = 1, .integer = (int32_t)f->constants.count};
    if (f->status == ZS_OK) f->status = ZS_PUSH(f->constants, value);
    const bool is_plain = !value.flags && zs_width(value) <= ldexp(zs_magnitude(value), -SAME_BITS);
    const uint64_t bits = (svna_f64_to_bits(zs_enclosure_middle(value) + 0.0) + 0x800) >> (52 - SAME_BITS);
    const zs_key key = {(uint64_t)ZS_STEP_CONSTANT << 56 | !is_plain,
                        is_plain ? bits : (uint64_t)step.integer};
    const uint32_t index = intern(f, step, key);
    if (f->status != ZS_OK) return 0;
    zs_enclosure *kept = &f->constants.items[f->steps.items[index].integer];
    if (is_plain) *kept = f->ranges.items[index] = svna_f64_interval_hull(*kept, value);
    return index;
}

uint32_t zs_csg_linear(zs_csg *f, zs_linear linear) {
    if (vec_leans_forward(negated(linear).normal)) {
        const uint32_t opposite = zs_csg_linear(f, negated(linear));
        return zs_csg_step(f, ZS_OP_NEG, opposite, opposite, opposite, 0);
    }
    const zs_step step = {ZS_STEP_LINEAR, .pieces = 1, .integer = (int32_t)f->linears.count};
    if (f->status == ZS_OK) f->status = ZS_PUSH(f->linears, linear);
    /* The key is a digest of 120 bits of the coefficients, which are rounded at the scale of the largest. */
    const double numbers[4] = {linear.normal.at[0], linear.normal.at[1], linear.normal.at[2], linear.offset};
    const int scale = ilogb(1.37 * (vec_length(linear.normal) + fabs(linear.offset)) + DBL_MIN);
    zs_key key = {(uint64_t)scale, 1};
    for (int k = 0; k < 4; k++) {
        const uint64_t digits = (uint64_t)llrint(ldexp(numbers[k], SAME_BITS - scale));
        key = (zs_key){zs_key_hash((zs_key){key.high, digits}), zs_key_hash((zs_key){digits, key.low})};
    }
    key.high = (uint64_t)ZS_STEP_LINEAR << 56 | key.high >> 8;
    const uint32_t index = intern(f, step, key);
    if (f->status != ZS_OK) return 0;
    zs_linear *kept = &f->linears.items[f->steps.items[index].integer];
    double apart = fabs(linear.offset - kept->offset);
    for (int k = 0; k < 3; k++) apart += fabs(linear.normal.at[k] - kept->normal.at[k]) * f->half.at[k];
    kept->err = fmax(kept->err, linear.err + 2 * apart);
    return index;
}

static void add_axes(zs_csg *f, uint32_t axes[3]) {
    for (int k = 0; k < 3; k++) {
        zs_linear axis = {.offset = f->centre.at[k]};
        axis.normal.at[k] = f->unit;
        axes[k] = k < f->dimension ? zs_csg_linear(f, axis) : zs_csg_constant(f, zs_point(0));
    }
}

static zs_status read_tape(zs_csg *f, const zs_equation *equation, uint32_t *root) {
    const zs_tape *tape = &equation->tape;
    uint32_t *image = calloc(zs_tape_value_count(tape), sizeof *image);
    if (!image) return ZS_FAIL_MEMORY();
    add_axes(f, image);
    for (uint32_t i = 3; i < zs_tape_first_result(tape); i++)
        image[i] = zs_csg_constant(f, equation->values[i].f);
    for (uint32_t i = 0; i < tape->length && f->status == ZS_OK; i++)
        image[tape->code[i].out] = zs_csg_translate(f, tape, &tape->code[i], image);
    *root = image[tape->result];
    free(image);
    return f->status;
}

static zs_status read_graph(zs_csg *f, const zs_graph *graph, zs_node_id node, const zs_settings *settings,
                            uint32_t *root) {
    zs_equation equation;
    zs_status status = zs_equation_lay_out(&equation, graph, node, settings);
    if (status == ZS_OK) status = read_tape(f, &equation, root);
    zs_equation_release_layout(&equation);
    return status;
}

zs_status zs_csg_read(zs_csg *f, zs_node_id node, const zs_settings *settings, uint32_t *root) {
    if (f->direct) {
        uint32_t axes[3];
        add_axes(f, axes);
        *root = zs_csg_step(f, ZS_STEP_DIRECT, axes[0], axes[1], axes[2], 0);
        return f->status;
    }
    bool may_spell = false;
    for (uint32_t i = 0; i < f->graph->data_count; i++)
        may_spell |= zs_structure_of(f->graph->data[i]).spell != NULL;
    if (!may_spell) return read_graph(f, f->graph, node, settings, root);
    zs_graph own;
    zs_graph_clone(&own, f->graph);
    node = zs_graph_spell_data(&own, node, MOST_SPELT_PARTS);
    const zs_status status = own.status == ZS_OK ? read_graph(f, &own, node, settings, root) : own.status;
    zs_graph_release(&own);
    return status;
}

void zs_csg_release(zs_csg *f) {
    zs_csg_release_polyhedra(f);
    free(f->steps.items);
    free(f->constants.items);
    free(f->linears.items);
    free(f->atoms.items);
    free(f->ranges.items);
    free(f->probes.items);
    zs_hash_release(&f->known);
}
