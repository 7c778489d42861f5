/* Describes the distance to a polyhedron, on a box that its surface does not enter, by a few planes.
 *
 * The distance is smooth around each facet, edge and vertex, where that is nearest. Let each of its tangent
 * planes in the box be within e of one of the few, throughout the box. A piecewise smooth function on a
 * convex set is a maximum of minima of its tangent planes (Ovchinnikov, "Max-min representation of piecewise
 * linear functions", 2002, which carries over in the limit). So the distance is within e of such a
 * combination of the few. That is one plane wherever their order stays the same, and it rises along any step
 * that all rise along.
 *
 * Rounding: the points are within the blur of the true ones, which turns a facet's directions by at most four
 * blurs over its height. Each test and each error allows for that, which is far more than its own rounding.
 */
#include "meshing/adaptive/leaves/planes.h"

enum { MOST_LISTED = 96 };

typedef struct finder {
    const zs_polyhedron *polyhedron;
    vec centre, half;
    double radius, farthest; /* of the box, and from the surface */
    double side;             /* 1 outside the solid and -1 inside */
    double fuzz;             /* in a direction, for each unit of length */
    double most;             /* for an error */
    zs_planes *planes;
    bool has_failed;
    bool mitres;  /* A shallow ridge between two planes may be taken as sharp. */
    double bulge; /* how far such a ridge's distance is above the greater of those */
} finder;

/* How far a linear function with that gradient gets from its value at the centre. */
static double rise_of(const finder *s, vec gradient) {
    double rise = 0;
    for (int k = 0; k < 3; k++) rise += fabs(gradient.at[k]) * s->half.at[k];
    return rise;
}

/* Whether a point of the box may lie ahead of that point along a unit direction. */
static bool reaches(const finder *s, vec point, vec direction) {
    const vec offset = vec_sub(s->centre, point);
    return vec_dot(offset, direction) + rise_of(s, direction) >= -s->fuzz * (vec_length(offset) + s->radius);
}

/* Adds the tangents u . (p - foot) of the distance, for all u within `turn` of the unit vector `way`. Let p -
 * foot be h along that and some rest. A tangent then differs from that of `way` by at most |h| turn^2 / 2
 * plus the turn times the rest. Beside an edge, whose direction is otherwise 0, only the rest across it
 * counts. */
static void add_tangents(finder *s, vec foot, vec edge, vec way, double turn, uint32_t region) {
    const vec offset = vec_sub(s->centre, foot), across = vec_cross(edge, way);
    const double height = vec_dot(way, offset);
    const double rest = vec_square(edge) > 0 ? fabs(vec_dot(across, offset)) + rise_of(s, across)
                                             : vec_length(vec_step(offset, -height, way)) + s->radius;
    const double spread = (fabs(height) + s->radius) * turn * turn / 2 + turn * rest +
                          2 * s->fuzz * (vec_length(offset) + s->radius);
    if (height - rise_of(s, way) - spread > s->farthest) return;
    const vec normal = vec_scale(s->side, way);
    zs_tangent own = {normal, vec_dot(normal, foot), 0}, *best = NULL;
    double least = INFINITY;
    for (int i = 0; i <= s->planes->count && i < ZS_MOST_PLANES; i++) {
        zs_tangent *plane = &s->planes->items[i];
        if (i == s->planes->count && least <= s->most) break;
        if (i == s->planes->count) {
            const zs_flat_region *flat = region == ZS_NONE ? NULL : &s->polyhedron->regions.items[region];
            *plane = flat ? (zs_tangent){flat->normal, flat->offset, 0} : own;
        }
        const vec tilt = vec_sub(own.normal, plane->normal);
        const double error =
            spread + rise_of(s, tilt) + fabs(vec_dot(tilt, s->centre) - own.offset + plane->offset);
        if (!(error < least)) continue;
        least = error;
        best = plane;
    }
    s->has_failed |= !best || !(least <= s->most);
    if (!best || s->has_failed) return;
    s->planes->count += best == s->planes->items + s->planes->count;
    best->error = fmax(best->error, least);
}

/* The direction from a foot to a point of the box is within this of that to the centre. An angle whose sine
 * is t has a chord of at most t / (1 - t^2)^(1/4). */
static double turn_from(const finder *s, vec foot) {
    const double sine = s->radius / vec_length(vec_sub(s->centre, foot));
    return sine < 0.9 ? sine / sqrt(sqrt(1 - sine * sine)) : 2;
}

static vec along_side(const zs_polyhedron *p, uint32_t side) {
    return vec_unit(vec_sub(zs_polyhedron_corner(p, zs_corner_after(side)), zs_polyhedron_corner(p, side)));
}

/* The angle by which the surface falls away from the box at an edge, or 0 in a valley. */
static double ridge_at(const finder *s, uint32_t side) {
    const zs_polyhedron *p = s->polyhedron;
    const vec own = p->normals[side / 3], other = p->normals[p->across[side] / 3];
    const double sine = s->side * vec_dot(vec_cross(own, other), along_side(p, side));
    return sine > -2 * s->fuzz ? 1.58 * vec_length(vec_sub(own, other)) + 2 * s->fuzz : 0;
}

/* A foot is on an edge only if that is a ridge, and the point is beside both of its facets. */
static void add_edge(finder *s, uint32_t side) {
    const zs_polyhedron *p = s->polyhedron;
    const vec from = zs_polyhedron_corner(p, side), along = along_side(p, side);
    const vec own = p->normals[side / 3], other = p->normals[p->across[side] / 3];
    if (!reaches(s, from, vec_cross(other, along)) || !reaches(s, from, along) ||
        !reaches(s, zs_polyhedron_corner(p, zs_corner_after(side)), vec_scale(-1, along)) ||
        ridge_at(s, side) == 0)
        return;
    const vec foot = vec_step(from, vec_dot(vec_sub(s->centre, from), along), along);
    const vec middle = vec_unit(vec_add(own, other));
    const double turn = vec_dot(own, other) > 0 ? vec_length(vec_sub(own, middle)) + s->fuzz : 2;
    if (s->mitres && turn < 0.5 && rise_of(s, vec_sub(own, other)) > 2 * s->most) {
        add_tangents(s, foot, along, vec_scale(s->side, own), 0, ZS_NONE);
        add_tangents(s, foot, along, vec_scale(s->side, other), 0, ZS_NONE);
        s->bulge = fmax(s->bulge, s->farthest * turn * turn / 2);
    } else if (turn < 1.5 * turn_from(s, foot) && turn < 0.5) { /* Each direction is near one of three. */
        const vec ways[3] = {own, other, middle};
        for (int i = 0; i < 3; i++)
            add_tangents(s, foot, along, vec_scale(s->side, ways[i]), 0.51 * turn, ZS_NONE);
    } else {
        const vec way = vec_unit(vec_sub(s->centre, foot));
        const double tangent =
            rise_of(s, vec_cross(along, way)) / (vec_length(vec_sub(s->centre, foot)) - rise_of(s, way));
        add_tangents(s, foot, along, way, tangent >= 0 ? fmin(tangent + s->fuzz, 2) : 2, ZS_NONE);
    }
}

/* A foot is at a vertex only if the point is behind all of its edges. Those directions make a convex polygon,
 * whose sides are parts of the arcs between the normals at ridges. So each is within the sum of those arcs of
 * one such normal. */
static void add_vertex(finder *s, uint32_t first) {
    const zs_polyhedron *p = s->polyhedron;
    const vec foot = zs_polyhedron_corner(p, first);
    double ridges = 0;
    uint32_t side = first;
    do {
        if (!reaches(s, foot, vec_scale(-1, along_side(p, side)))) return;
        ridges += ridge_at(s, side);
    } while ((side = zs_corner_after(p->across[side])) != first);
    if (ridges >= turn_from(s, foot))
        add_tangents(s, foot, (vec){{0}}, vec_unit(vec_sub(s->centre, foot)), turn_from(s, foot), ZS_NONE);
    else if (ridge_at(s, first) > 0)
        add_tangents(s, foot, (vec){{0}}, vec_scale(s->side, p->normals[first / 3]), ridges, ZS_NONE);
}

/* The facets at an edge or a vertex that is nearest are all listed. So each takes only the sides that start
 * at its corners, and only the edges for which it comes first. */
static void add_features(finder *s, uint32_t facet, bool is_flat) {
    const zs_polyhedron *p = s->polyhedron;
    const vec normal = p->normals[facet];
    bool is_over = true;
    for (uint32_t side = 3 * facet; side < 3 * facet + 3 && !s->has_failed; side++) {
        const vec from = zs_polyhedron_corner(p, side), outwards = vec_cross(along_side(p, side), normal);
        is_over = is_over && is_flat && reaches(s, from, vec_scale(-1, outwards));
        if (!is_flat && facet < p->across[side] / 3 && reaches(s, from, outwards)) add_edge(s, side);
        if (!is_flat) add_vertex(s, side);
    }
    const vec corner = zs_polyhedron_corner(p, 3 * facet), way = vec_scale(s->side, normal);
    if (is_over && reaches(s, corner, way)) add_tangents(s, corner, (vec){{0}}, way, 0, p->region_of[facet]);
}

/* It first tries for planes that are exact to the rounding of a file.
 *
 * It then tries for just two, with their ridges mitred. Where they differ by more than their errors, the
 * distance is near the lesser, or else from the greater to the bulge above it. Each of those two regions is
 * convex, so the distance keeps to one choice in it. In between, the planes differ by at most two errors. */
bool zs_planes_find(zs_planes *planes, const zs_polyhedron *p, vec centre, vec half, zs_enclosure range,
                    double exact, double most) {
    if (!p->is_similar || range.flags || !(range.lo > 0 || range.hi < 0)) return false;
    uint32_t facets[MOST_LISTED];
    const uint32_t count = zs_polyhedron_list_nearest(p, centre, half, facets, MOST_LISTED);
    finder s = {p,
                centre,
                half,
                vec_length(half),
                zs_magnitude(range) / p->steepness + 0x1p-28,
                range.lo > 0 ? 1 : -1,
                .planes = planes};
    for (uint32_t i = 0; i < count; i++) {
        if (p->is_at_seam[facets[i]]) return false;
        s.fuzz = fmax(s.fuzz, 4 * p->blur / (double)p->heights[facets[i]]);
    }
    for (int pass = 0; pass < 3 && count && s.fuzz < 0x1p-10; pass++) {
        s.most = pass < 2 ? exact : most;
        s.mitres = pass == 1;
        s.has_failed = false;
        s.bulge = planes->count = 0;
        for (uint32_t i = 0; i < 2 * count && !s.has_failed; i++)
            add_features(&s, facets[i % count], i < count);
        for (int i = 0; i < planes->count; i++)
            planes->items[i].error += 4 * p->blur + 0x1p-38 + (s.mitres ? s.bulge + 3 * exact : 0);
        if (!s.has_failed && (!s.mitres || (planes->count == 2 && s.bulge < most))) return planes->count > 0;
    }
    return false;
}
