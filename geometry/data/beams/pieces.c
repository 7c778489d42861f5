/* Recognises spheres and capsules by what they compute, so that it does not matter how they were moved or
 * written.
 *
 * Each is a multiple of a length, less a constant. The parts of that length are affine in x, y and z, except
 * that a capsule has one part max(|affine| - half, 0). Together they must be a rotation, scaled and shifted.
 */
#define SVNA_ONLY_BITS 64
#include <float.h>

#include "geometry/data/beams/graphs.h"
#include "svna/svna.h"

enum { MOST_PARTS = 4, MOST_STEPS = 256 };

#define ADD svna_f64_interval_add
#define MUL svna_f64_interval_mul

/* The factors of x, y and z, and the constant term. */
typedef struct affine {
    zs_enclosure of[4];
} affine;

typedef struct reader {
    const zs_node *nodes;
    int steps;
    affine parts[MOST_PARTS];
    int count, along; /* `along` is the part that runs along a capsule, or -1. */
    zs_enclosure half;
} reader;

static bool is_fixed(const zs_node *node) {
    return !node->axes && !node->has_parameters && !node->value.flags && zs_is_bounded(node->value);
}

/* If the node is a constant times another, returns that one and multiplies *factor. Otherwise ZS_NO_NODE. */
static zs_node_id take_factor(const reader *r, const zs_node *node, zs_enclosure *factor) {
    if (zs_node_is(node, ZS_OP_NEG)) {
        *factor = svna_f64_interval_neg(*factor);
        return node->in[0];
    }
    const bool divides = zs_node_is(node, ZS_OP_DIV);
    if (!divides && !zs_node_is(node, ZS_OP_MUL)) return ZS_NO_NODE;
    const int k = divides || r->nodes[node->in[0]].axes;
    const zs_node *constant = &r->nodes[node->in[k]];
    if (!is_fixed(constant)) return ZS_NO_NODE;
    *factor = divides ? svna_f64_interval_div(*factor, constant->value) : MUL(*factor, constant->value);
    return factor->flags ? ZS_NO_NODE : node->in[!k];
}

static zs_enclosure factor_of_second(const zs_node *sum, zs_enclosure factor) {
    return sum->op == ZS_OP_SUB ? svna_f64_interval_neg(factor) : factor;
}

static bool add_affine(reader *r, zs_node_id id, zs_enclosure factor, affine *sum) {
    if (id == ZS_NO_NODE || ++r->steps > MOST_STEPS) return false;
    const zs_node *node = &r->nodes[id];
    if (node->kind == ZS_NODE_AXIS)
        sum->of[id] = ADD(sum->of[id], factor);
    else if (!node->axes)
        sum->of[3] = ADD(sum->of[3], MUL(factor, node->value));
    if (node->kind == ZS_NODE_AXIS || !node->axes) return node->axes || is_fixed(node);
    if (zs_node_is_sum(node))
        return add_affine(r, node->in[0], factor, sum) &&
               add_affine(r, node->in[1], factor_of_second(node, factor), sum);
    const zs_node_id rest = take_factor(r, node, &factor);
    return add_affine(r, rest, factor, sum);
}

static bool is_zero(const zs_node *node) {
    return is_fixed(node) && node->value.lo == 0 && node->value.hi == 0;
}

/* Takes max(|a| - half, 0) for a capsule's part along itself, and returns a. Any other node is returned as it
 * is. */
static zs_node_id take_ends(reader *r, zs_node_id id) {
    const zs_node *node = &r->nodes[id];
    if (!zs_node_is(node, ZS_OP_MAX) || r->along >= 0) return id;
    const int k = is_zero(&r->nodes[node->in[0]]);
    const zs_node *beyond = &r->nodes[node->in[k]];
    if (!is_zero(&r->nodes[node->in[!k]]) || !zs_node_is(beyond, ZS_OP_SUB)) return id;
    const zs_node *size = &r->nodes[beyond->in[0]], *half = &r->nodes[beyond->in[1]];
    if (!zs_node_is(size, ZS_OP_ABS) || !is_fixed(half) || half->value.lo < 0) return id;
    r->along = r->count;
    r->half = half->value;
    return size->in[0];
}

/* Adds the parts of a length. With `squared`, the node is the square of one. */
static bool add_parts(reader *r, zs_node_id id, bool squared) {
    const zs_node *node = &r->nodes[id];
    if (++r->steps > MOST_STEPS) return false;
    if (zs_node_is(node, squared ? ZS_OP_SQR : ZS_OP_SQRT)) return add_parts(r, node->in[0], !squared);
    if (squared ? zs_node_is(node, ZS_OP_ADD)
                : zs_node_is(node, ZS_OP_HYPOT) || zs_node_is(node, ZS_OP_HYPOT3)) {
        for (int k = 0; k < zs_op_operands(node->op); k++)
            if (!add_parts(r, node->in[k], squared)) return false;
        return true;
    }
    if (squared || r->count == MOST_PARTS) return false;
    id = take_ends(r, id);
    return add_affine(r, id, zs_point(1), &r->parts[r->count++]);
}

/* Writes the node as *factor times the result, plus *offset. A radius with parameters counts at its base. */
static zs_node_id take_radius(reader *r, zs_node_id id, zs_enclosure *factor, zs_enclosure *offset,
                              zs_piece *piece) {
    while (++r->steps <= MOST_STEPS) {
        const zs_node *node = &r->nodes[id];
        if (!zs_node_is_sum(node)) {
            zs_enclosure product = *factor;
            const zs_node_id rest = take_factor(r, node, &product);
            if (rest == ZS_NO_NODE) break;
            *factor = product;
            id = rest;
            continue;
        }
        const int k = r->nodes[node->in[0]].axes != 0;
        const zs_node *constant = &r->nodes[node->in[k]];
        const zs_enclosure factors[2] = {*factor, factor_of_second(node, *factor)};
        zs_enclosure value = constant->value;
        if (!is_fixed(constant)) {
            if (constant->axes || piece->radius != ZS_NO_NODE || factors[k].lo != -1 || factors[k].hi != -1)
                break;
            piece->radius = node->in[k];
            piece->base = zs_is_bounded(value) ? fmax(zs_enclosure_middle(value), 0) : 0;
            value = zs_point(piece->base);
        }
        *offset = ADD(*offset, MUL(factors[k], value));
        *factor = factors[!k];
        id = node->in[!k];
    }
    return id;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Takes the middles of the parts, divided by `unit`, for the rows of a rotation about a centre.
 *
 * Bound:    for q = p - centre, each part is its row times q, apart from the enclosures' widths and its
 * residual at the centre. If the rows' Gram matrix is I + E, they stretch q by at most the sum of |E|. For a
 * capsule the other rows must also ignore its axis, and that axis' row must have length 1. The function
 * changes no faster than its parts do. Rounding: all terms are near 1, or at most the coordinates' size, and
 * each has fewer than 64 roundings. */
static void place(const reader *r, double unit, zs_enclosure radius, zs_piece *piece) {
    double rows[MOST_PARTS][4], centre[3] = {0}, relative = 0x1p-47;
    double absolute = zs_width(radius) + zs_width(r->half) / unit;
    for (int i = 0; i < r->count; i++) {
        for (int k = 0; k < 4; k++) {
            rows[i][k] = zs_enclosure_middle(r->parts[i].of[k]) / unit;
            *(k < 3 ? &relative : &absolute) += zs_width(r->parts[i].of[k]) / unit;
        }
        for (int k = 0; k < 3; k++) centre[k] -= rows[i][k] * rows[i][3];
    }
    for (int entry = 0; entry < 9; entry++) {
        double sum = entry % 4 ? 0 : -1;
        for (int i = 0; i < r->count; i++) sum += rows[i][entry / 3] * rows[i][entry % 3];
        relative += fabs(sum);
    }
    for (int i = 0; i < r->count; i++) {
        absolute += fabs(dot(rows[i], centre) + rows[i][3]);
        if (r->along >= 0) relative += fabs(dot(rows[i], rows[r->along]) - (i == r->along));
    }
    const double half = zs_enclosure_middle(r->half) / unit;
    for (int end = 0; end < 2; end++) {
        piece->hull.ends[end].radius = zs_enclosure_middle(radius);
        for (int k = 0; k < 3; k++)
            piece->hull.ends[end].centre[k] =
                centre[k] + (r->along < 0 ? 0 : (end ? half : -half) * rows[r->along][k]);
    }
    const double size = fabs(centre[0]) + fabs(centre[1]) + fabs(centre[2]) + half + radius.hi;
    piece->blur = size < ZS_BEAMS_LARGEST ? 2 * relative + absolute / (size + DBL_MIN) : (double)INFINITY;
}

bool zs_recognise_piece(const zs_graph *graph, zs_node_id id, double sign, zs_piece *piece) {
    reader r = {graph->nodes, .along = -1};
    zs_enclosure factor = zs_point(sign), offset = zs_point(0);
    *piece = (zs_piece){.radius = ZS_NO_NODE};
    const zs_node_id length = take_radius(&r, id, &factor, &offset, piece);
    if (!(factor.lo > 0) || offset.hi > 0 || !add_parts(&r, length, false) || r.count < 3) return false;
    double squares = 0;
    for (int i = 0; i < r.count; i++)
        for (int k = 0; k < 3; k++) squares += r.parts[i].of[k].hi * r.parts[i].of[k].hi;
    const double unit = sqrt(squares / 3);
    piece->scale = unit * zs_enclosure_middle(factor);
    if (!(unit > 0x1p-30 && unit < 0x1p30 && piece->scale > 0x1p-30 && piece->scale < 0x1p30)) return false;
    place(&r, unit, svna_f64_interval_div(offset, zs_point(-piece->scale)), piece);
    piece->blur += zs_width(factor) / factor.lo;
    return piece->blur <= ZS_BEAMS_MOST_BLUR / 2 && piece->hull.ends[0].radius >= 0;
}

double zs_affine_steepness(const zs_graph *graph, zs_node_id id) {
    affine sum = {0};
    if (!add_affine(&(reader){graph->nodes, .along = -1}, id, zs_point(1), &sum)) return 0;
    return hypot(hypot(sum.of[0].hi, sum.of[1].hi), sum.of[2].hi);
}
