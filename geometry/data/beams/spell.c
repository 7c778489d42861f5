/* Prepares beams for the default mesh. A few are written as a graph's nodes, in which the adaptive mesher can
 * find their creases, and many get a size of cell. */
#include "geometry/data/beams/graphs.h"
#include "geometry/data/structure.h"
#include "geometry/shapes/build.h"

/* The adaptive mesher takes minutes for more beams than this, and a uniform mesh takes a second. */
enum { MOST_ADAPTIVE = 1000 };

/* Two unit vectors at right angles to the axis and to each other (Duff and others, "Building an Orthonormal
 * Basis, Revisited", 2017). */
static void frame_of(const double u[3], double across[2][3]) {
    const double sign = copysign(1, u[2]), a = -1 / (sign + u[2]), b = u[0] * u[1] * a;
    const double rows[2][3] = {{1 + sign * u[0] * u[0] * a, sign * b, -sign * u[0]},
                               {b, sign + u[1] * u[1] * a, -u[1]}};
    for (int i = 0; i < 6; i++) across[i / 3][i % 3] = rows[i / 3][i % 3];
}

static zs_node_id along(zs_graph *graph, const double direction[3], const zs_node_id q[3]) {
    zs_node_id factors[3];
    for (int k = 0; k < 3; k++) factors[k] = NUMBER(direction[k]);
    return zs_shape_dot(graph, factors, q);
}

static zs_node_id spell_beam(zs_graph *graph, const zs_beam64 *beam, const zs_node_id p[3]) {
    const double half = beam->length / 2;
    zs_node_id q[3];
    for (int k = 0; k < 3; k++) q[k] = SUB(p[k], NUMBER(beam->start[k] + half * beam->axis[k]));
    if (beam->length == 0) return SUB(zs_graph_apply(graph, ZS_OP_HYPOT3, q), NUMBER(beam->radius));
    double across[2][3];
    frame_of(beam->axis, across);
    const zs_node_id u = along(graph, across[0], q), v = along(graph, across[1], q);
    const zs_node_id w = along(graph, beam->axis, q);
    if (beam->taper == 0)
        return SUB(TERNARY(HYPOT3, u, v, GREATEST(SUB(ABS(w), NUMBER(half)), NUMBER(0))),
                   NUMBER(beam->radius));
    const zs_node_id aim = ADD(w, MUL(HYPOT(u, v), NUMBER(beam->lean)));
    const zs_node_id t = LEAST(GREATEST(aim, NUMBER(-half)), NUMBER(half));
    const zs_node_id radius = ADD(MUL(t, NUMBER(beam->taper)), NUMBER(beam->radius + half * beam->taper));
    return SUB(TERNARY(HYPOT3, u, v, SUB(w, t)), radius);
}

static zs_node_id spell(zs_graph *graph, const zs_data *data, const zs_node_id p[3], uint32_t *room) {
    const zs_beams_data *beams = zs_data_as_beams(data);
    if (beams->count > *room || beams->f64.blend != 0) return ZS_NO_NODE;
    *room -= beams->count;
    zs_node_id least = spell_beam(graph, zs_beams_of(beams), p);
    for (uint32_t i = 1; i < beams->count; i++)
        least = LEAST(least, spell_beam(graph, zs_beams_of(beams) + i, p));
    return least;
}

/* Half of the least radius, unless that is far below the mean. Beams without a radius of their own get about
 * a sixteenth of their spacing. */
static double cell_for(const zs_data *data) {
    const zs_beams_data *beams = zs_data_as_beams(data);
    if (beams->count <= MOST_ADAPTIVE) return 0;
    double mean = 0;
    for (const zs_beam64 *b = zs_beams_of(beams); b < zs_beams_of(beams) + beams->count; b++)
        mean += (b->radius + b->taper * b->length / 2) / beams->count;
    return mean > 0 ? fmax(beams->f64.shrunk, mean / 2) / 2 : beams->f64.band / 6;
}

const zs_data_structure zs_beams_structure = {.spell = spell, .cell = cell_for};
