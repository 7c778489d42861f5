/* The shapes that have a closed form.
 *
 * Edges are a max of faces and of a term for the corner between them. Away from the edge that max is decided,
 * so a cell on a face sees the face's own function and no more. */
#include "geometry/data/helix/helix.h"
#include "geometry/shapes/build.h"

/* The signed distance to a convex corner, given a and b, those to its sides, and `to_tip`.
 *
 * Write the point as tip + s A + t B, for the sides' unit normals A and B with c = A . B. Then a = s + c t,
 * b = c s + t, and `gate` must be (a + b) / (1 + c) = s + t. Where s, t >= 0 the tip is nearest, and
 * a, b <= to_tip <= s + t. Elsewhere the distance is max(a, b); if t < 0, say, then s + t <= a. */
static zs_node_id corner(zs_graph *graph, zs_node_id a, zs_node_id b, zs_node_id to_tip, zs_node_id gate) {
    return GREATEST(GREATEST(a, b), LEAST(to_tip, gate));
}

static zs_node_id square_corner(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const zs_node_id to_tip = HYPOT(a, b);
    return corner(graph, a, b, to_tip, ADD(a, b));
}

static zs_node_id extruded(zs_graph *graph, zs_node_id shape, zs_node_id height) {
    return square_corner(graph, shape, zs_beyond(graph, AXIS_Z, height));
}

ZS_BUILDER(extrude) {
    return extruded(graph, ARGUMENT(0), ARGUMENT(1));
}

ZS_BUILDER(circle) {
    return SUB(HYPOT(AXIS_X, AXIS_Y), ARGUMENT(0));
}

ZS_BUILDER(rectangle) {
    const zs_node_id across = zs_beyond(graph, AXIS_X, ARGUMENT(0));
    return square_corner(graph, across, zs_beyond(graph, AXIS_Y, ARGUMENT(1)));
}

ZS_BUILDER(sphere) {
    return SUB(TERNARY(HYPOT3, AXIS_X, AXIS_Y, AXIS_Z), ARGUMENT(0));
}

ZS_BUILDER(box) {
    return extruded(graph, zs_build_rectangle(graph, call), ARGUMENT(2));
}

ZS_BUILDER(rounded_box) {
    const zs_node_id radius = ARGUMENT(3);
    zs_value core[3] = {{0}};
    for (int k = 0; k < 3; k++) {
        const zs_node_id side = core[k].node = SUB(ARGUMENT(k), MUL(radius, NUMBER(2)));
        if (graph->status == ZS_OK && !graph->nodes[side].axes && graph->nodes[side].value.hi < 0)
            return zs_shape_refuse(graph, call, "radius must be at most half of the shortest side");
    }
    return SUB(zs_build_box(graph, &(zs_shape_call){call->code, call->signature, core, 3, call->sense}),
               radius);
}

ZS_BUILDER(cylinder) {
    return extruded(graph, zs_build_circle(graph, call), ARGUMENT(1));
}

/* A convex outline's signed distance is the greatest of its corners'. */
ZS_BUILDER(cone) {
    const zs_node_id radius = ARGUMENT(0), height = ARGUMENT(1), top_radius = ARGUMENT_OR(2, 0);
    const zs_node_id widest = GREATEST(radius, top_radius);
    if (graph->status == ZS_OK && !graph->nodes[widest].axes && graph->nodes[widest].value.lo <= 0)
        return zs_shape_refuse(graph, call, "radius or top_radius must be positive");
    const zs_node_id taper = zs_minus(graph, radius, top_radius), slant = HYPOT(height, taper);
    const zs_node_id outward = DIV(height, slant), upward = DIV(taper, slant); /* the side's normal */

    const zs_node_id from_axis = HYPOT(AXIS_X, AXIS_Y);
    const zs_node_id past_base = SUB(from_axis, radius), past_top = SUB(from_axis, top_radius);
    const zs_node_id below = SUB(NEG(AXIS_Z), HALF(height)), above = SUB(AXIS_Z, HALF(height));
    const zs_node_id side = ADD(MUL(outward, past_top), MUL(upward, above));
    const zs_node_id to_base = HYPOT(past_base, below), to_top = HYPOT(past_top, above);
    return GREATEST(corner(graph, side, below, to_base, DIV(ADD(side, below), SUB(NUMBER(1), upward))),
                    corner(graph, side, above, to_top, DIV(ADD(side, above), ADD(NUMBER(1), upward))));
}

ZS_BUILDER(capsule) {
    const zs_node_id past_end = GREATEST(zs_beyond(graph, AXIS_Z, ARGUMENT(1)), NUMBER(0));
    return SUB(TERNARY(HYPOT3, AXIS_X, AXIS_Y, past_end), ARGUMENT(0));
}

ZS_BUILDER(capsule_between) {
    zs_node_id along[3], point[3], across[3];
    for (int k = 0; k < 3; k++) {
        along[k] = zs_minus(graph, ARGUMENT(4 + k), ARGUMENT(1 + k));
        point[k] = SUB(zs_graph_axis(k), HALF(ADD(ARGUMENT(1 + k), ARGUMENT(4 + k))));
    }
    const zs_node_id length = zs_shape_normalise(graph, call, along, "the two ends must differ");
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        across[k] = SUB(zs_times(graph, along[i], point[j]), zs_times(graph, along[j], point[i]));
    }
    const zs_node_id past_end =
        GREATEST(zs_beyond(graph, zs_shape_dot(graph, along, point), length), NUMBER(0));
    return SUB(HYPOT(zs_graph_apply(graph, ZS_OP_HYPOT3, across), past_end), ARGUMENT(0));
}

ZS_BUILDER(torus) {
    return SUB(HYPOT(zs_build_circle(graph, call), AXIS_Z), ARGUMENT(1));
}

ZS_BUILDER(ellipsoid) {
    zs_node_id point[3];
    for (int k = 0; k < 3; k++) point[k] = DIV(zs_graph_axis(k), ARGUMENT(k));
    const zs_node_id excess = SUB(zs_graph_apply(graph, ZS_OP_HYPOT3, point), NUMBER(1));
    return MUL(excess, LEAST(LEAST(ARGUMENT(0), ARGUMENT(1)), ARGUMENT(2)));
}

ZS_BUILDER(plane) {
    zs_node_id normal[3] = {ARGUMENT(0), ARGUMENT(1), ARGUMENT(2)};
    (void)zs_shape_normalise(graph, call, normal, "the normal must not be zero");
    return SUB(zs_shape_dot(graph, normal, (zs_node_id[]){AXIS_X, AXIS_Y, AXIS_Z}), ARGUMENT(3));
}

/* The basic profile of ISO 68-1. Its flanks are at 60 degrees to each other, its crest is 1/8 of the pitch
 * wide and its root 1/4, so it is 5 sqrt(3) / 16 of the pitch deep. Each of the three terms is the distance
 * to its line in a plane through the axis. The flanks end a little before they would meet, so even a large
 * offset leaves flats of 1/16 of the pitch, and no knife edge. */
ZS_BUILDER(thread) {
    const zs_node_id pitch = ARGUMENT(1), radius = HALF(ARGUMENT(0)), spare = zs_minus(graph, radius, pitch);
    if (graph->status == ZS_OK && !graph->nodes[spare].axes && graph->nodes[spare].value.hi < 0)
        return zs_shape_refuse(graph, call, "pitch must be at most half of the diameter");
    zs_node_id point[3];
    for (int k = 0; k < 3; k++) point[k] = DIV(zs_graph_axis(k), pitch);
    const zs_node_id slanted_pitch = MUL(HALF(UNARY(SQRT, NUMBER(3))), pitch);
    const zs_node_id crest = SUB(HYPOT(AXIS_X, AXIS_Y), radius);
    const zs_node_id root = ADD(crest, MUL(slanted_pitch, NUMBER(0.625)));
    const zs_node_id from_crest = GREATEST(zs_graph_helix(graph, point), NUMBER(1.0 / 32));
    const zs_node_id past_crest = SUB(LEAST(from_crest, NUMBER(15.0 / 32)), NUMBER(1.0 / 16));
    const zs_node_id flank = ADD(HALF(crest), MUL(slanted_pitch, past_crest));
    return extruded(graph, GREATEST(crest, LEAST(root, flank)), ARGUMENT(2));
}

/* Sheets about the zeros of a wave g. The gradient of each g below is at most sqrt(3) long, so
 * |g| / (sqrt(3) frequency) is at most the distance to those zeros. */

typedef struct waves {
    zs_node_id frequency, sin[3], cos[3];
} waves;

static waves waves_of(zs_graph *graph, zs_node_id period) {
    waves w = {.frequency = DIV(MUL(NUMBER(2), zs_graph_pi(graph)), period)};
    for (int k = 0; k < 3; k++) {
        const zs_node_id phase = MUL(w.frequency, zs_graph_axis(k));
        w.sin[k] = UNARY(SIN, phase);
        w.cos[k] = UNARY(COS, phase);
    }
    return w;
}

static zs_node_id sheet(zs_graph *graph, const waves *w, zs_node_id g, zs_node_id thickness) {
    return zs_beyond(graph, DIV(g, MUL(UNARY(SQRT, NUMBER(3)), w->frequency)), thickness);
}

/* (dg/dx)^2 = (cos x cos y - sin x sin z)^2 <= cos^2 y + sin^2 z by Cauchy-Schwarz; the three sum to 3. */
ZS_BUILDER(gyroid) {
    const waves w = waves_of(graph, ARGUMENT(0));
    return sheet(graph, &w, zs_shape_dot(graph, w.sin, (zs_node_id[]){w.cos[1], w.cos[2], w.cos[0]}),
                 ARGUMENT(1));
}

ZS_BUILDER(schwarz_p) {
    const waves w = waves_of(graph, ARGUMENT(0));
    return sheet(graph, &w, ADD(ADD(w.cos[0], w.cos[1]), w.cos[2]), ARGUMENT(1));
}

/* g = a s + b c for a = cos(x - y), b = sin(x + y), s = sin z and c = cos z. Its gradient's square is
 * 2 (1 - a^2) s^2 + 2 (1 - b^2) c^2 + (a c - b s)^2. As -2 a b c s <= a^2 s^2 + b^2 c^2,
 * that is at most 2 + a^2 c^2 + b^2 s^2 <= 3. */
ZS_BUILDER(diamond) {
    const waves w = waves_of(graph, ARGUMENT(0));
    const zs_node_id a = UNARY(COS, MUL(w.frequency, SUB(AXIS_X, AXIS_Y)));
    const zs_node_id b = UNARY(SIN, MUL(w.frequency, ADD(AXIS_X, AXIS_Y)));
    return sheet(graph, &w, ADD(MUL(a, w.sin[2]), MUL(b, w.cos[2])), ARGUMENT(1));
}
