/* Finds the boundary of the solid that a closed surface winds around.
 *
 * A point of a face is exposed if, of the two points at the resolution's distance behind it and in front of
 * it, just one is inside. So faces that touch hide each other, though rounding may have left a gap between
 * them. Exposure changes only where another face passes through one of those two layers. Each face is cut
 * along such lines by itself, and one point decides for each piece. The pieces of different faces need not
 * share vertices, since only the distance to them is wanted. Faces that nothing touches are decided in whole
 * regions, so a clean mesh costs one point for each smooth side of it. */
#include "geometry/data/mesh/surface.h"

#include <math.h>

/* In resolutions: the slack that cutting leaves, the width below which a face has no reliable normal, and how
 * close to a piece's border a cut is not made. A cut is within 2 resolutions of where exposure changes. */
#define SLACK 4
#define LEAST_WIDTH 0.125
#define LEAST_PIECE 0.5

/* In resolutions: the width up to which a strip may be the rim of a wall that has vanished. */
#define RIM 1.5

/* An edge is a blade's if its faces' normals have at most this cosine, which is for an angle of 1/128.
 * Rounding then turns a cut that is carried past its end by more than the slack, so all faces there must cut
 * each other. One that ended later than those opposite would have the space behind it inside. */
#define BLADE (0x1p-15 - 1)

#define ANY_TURN 2

enum { MOST_CORNERS = 16, FEW_CUTS = 8, MOST_DEPTH = 256, MOST_NEAR = 256, SAMPLES = 32 };

/* A segment in a face's plane, and the unit vector across it in that plane. */
typedef struct cut {
    zs_vec ends[2], across;
} cut;

/* It is convex. */
typedef struct polygon {
    int count;
    zs_vec corners[MOST_CORNERS + 1];
} polygon;

/* A piece faces along its face's normal or against it, or is hidden. MIXED is for a piece with parts. */
typedef enum exposure { BACKWARDS = -1, HIDDEN, FORWARDS, MIXED } exposure;

/* The normals of the faces at a vertex lie within `spread` of the axis. */
typedef struct cone {
    zs_vec axis;
    double spread;
} cone;

typedef struct exposer {
    const zs_surface *s;
    zs_boundary *boundary;
    zs_vec *normals; /* Each has the length 1, or is 0 if its face is left out. */
    bool *is_touched;
    bool *is_on_blade; /* for each vertex */
    int8_t *ways;      /* the exposure of each face that was decided with its region, and otherwise HIDDEN */
    cone *cones;
    zs_face_sets regions;
    ZS_ARRAY(zs_bvh_item) near;
    /* With a query, pieces are only asked about, and there are no arrays for all faces. */
    const zs_winding_query *query;
    bool is_found;
    /* The face in hand. */
    uint32_t face;
    zs_vec corners[3], normal;
    ZS_ARRAY(cut) cuts;
    bool is_cut;
} exposer;

static bool is_left_out(const exposer *e, uint32_t face) {
    return zs_vec_size(e->normals[face]) == 0;
}

static void allow_slack(exposer *e, double slack) {
    e->boundary->slack = fmax(e->boundary->slack, slack);
}

/* It has the length 1 and the face's sense, or is 0 if the face is too narrow to have one. */
static zs_vec unit_normal(const zs_surface *s, uint32_t face, double *width) {
    const zs_vec normal = zs_face_normal(s, face);
    double square = 0;
    for (int i = 0; i < 3; i++) {
        const zs_vec side = zs_vec_sub(zs_corner(s, face, (i + 1) % 3), zs_corner(s, face, i));
        square = zs_greater(square, zs_vec_dot(side, side));
    }
    const double area = zs_vec_length(normal);
    *width = area / sqrt(square);
    return zs_vec_scale(*width < LEAST_WIDTH * s->resolution ? 0 : s->faces.items[face].sense / area, normal);
}

static zs_vec normal_of(const exposer *e, uint32_t face) {
    double width;
    return e->query ? unit_normal(e->s, face, &width) : e->normals[face];
}

static void find_normals(exposer *e) {
    for (uint32_t face = 0; face < e->s->faces.count; face++) {
        if (!e->s->faces.items[face].sense) continue;
        double width;
        e->normals[face] = unit_normal(e->s, face, &width);
        if (is_left_out(e, face)) allow_slack(e, SLACK / LEAST_WIDTH * width);
    }
}

static void find_blades(exposer *e) {
    const zs_surface *s = e->s;
    for (uint32_t side = 0; side < 3 * s->faces.count; side++)
        if (zs_vec_dot(e->normals[side / 3], e->normals[s->ring[side] / 3]) <= BLADE)
            e->is_on_blade[zs_side_start(s, side)] = e->is_on_blade[zs_side_end(s, side)] = true;
}

/* ---- Where other faces meet the face in hand. ---- */

/* Keeps the part of a segment where the values, which are given at its ends, are positive. */
static bool clip(cut *c, double first, double second) {
    if (first <= 0 && second <= 0) return false;
    if (first < 0 || second < 0)
        c->ends[second < 0] =
            zs_vec_step(c->ends[0], first / (first - second), zs_vec_sub(c->ends[1], c->ends[0]));
    return true;
}

/* Adds what lies within the resolution of the face, unless that is shorter than `least`. */
static zs_status add_cut(exposer *e, cut c, double least) {
    const double sense = e->s->faces.items[e->face].sense;
    for (int i = 0; i < 3; i++) {
        const zs_vec side = zs_vec_sub(e->corners[(i + 1) % 3], e->corners[i]);
        const zs_vec inwards = zs_vec_scale(sense, zs_vec_cross(e->normal, side));
        const double margin = e->s->resolution * zs_vec_length(side);
        if (!clip(&c, margin + zs_vec_dot(inwards, zs_vec_sub(c.ends[0], e->corners[i])),
                  margin + zs_vec_dot(inwards, zs_vec_sub(c.ends[1], e->corners[i]))))
            return ZS_OK;
    }
    return zs_vec_distance(c.ends[0], c.ends[1]) < least ? ZS_OK : ZS_PUSH(e->cuts, c);
}

/* Appends the 0 or 2 points at which a triangle's sides pass that height, and returns the new count. */
static int add_crossings(zs_vec *points, int count, const zs_vec corners[3], const double heights[3],
                         double level) {
    for (int i = 0, j = 2; i < 3; j = i++)
        if ((heights[i] > level) != (heights[j] > level))
            points[count++] = zs_vec_step(corners[i], (level - heights[i]) / (heights[j] - heights[i]),
                                          zs_vec_sub(corners[j], corners[i]));
    return count;
}

/* A steep face passes both layers at nearly one place. It makes one cut, exactly where the two planes meet,
 * and as long as its part between the layers. */
static cut steep_cut(const exposer *e, const zs_vec corners[3], const double heights[3], zs_vec normal) {
    const double resolution = e->s->resolution;
    const zs_vec way = zs_vec_unit(zs_vec_cross(e->normal, normal)), across = zs_vec_cross(e->normal, way);
    const double offset =
        zs_vec_dot(normal, zs_vec_sub(corners[0], e->corners[0])) / zs_vec_dot(normal, across);
    const zs_vec start = zs_vec_step(e->corners[0], offset, across);
    zs_vec points[7];
    int count = add_crossings(points, add_crossings(points, 0, corners, heights, resolution), corners,
                              heights, -resolution);
    for (int i = 0; i < 3; i++)
        if (fabs(heights[i]) <= resolution) points[count++] = corners[i];
    double lo = INFINITY, hi = -INFINITY;
    for (int i = 0; i < count; i++) {
        lo = zs_lesser(lo, zs_vec_dot(way, zs_vec_sub(points[i], start)));
        hi = zs_greater(hi, zs_vec_dot(way, zs_vec_sub(points[i], start)));
    }
    return (cut){{zs_vec_step(start, lo, way), zs_vec_step(start, hi, way)}, across};
}

/* Whether a corner of the face in hand that the other face does not share is that near the other's plane. */
static bool lies_near(const exposer *e, uint32_t other, double distance) {
    const uint32_t *own = e->s->faces.items[e->face].corners, *its = e->s->faces.items[other].corners;
    for (int i = 0; i < 3; i++) {
        const zs_vec step = zs_vec_sub(e->corners[i], e->s->points.items[its[0]]);
        if (own[i] != its[0] && own[i] != its[1] && own[i] != its[2] &&
            fabs(zs_vec_dot(normal_of(e, other), step)) <= distance)
            return true;
    }
    return false;
}

/* Neighbours always meet the face at what they share with it. That does not count, and neither does the thin
 * end of a wedge between them, unless they lie almost flat on each other. Both faces of such a fold must be
 * cut alike, or one would be left as a flap. */
static zs_status meet(void *context, uint32_t other) {
    exposer *e = context;
    if (other == e->face || (e->query && !e->query->weights[other])) return ZS_OK;
    const zs_surface *s = e->s;
    const uint32_t *own = s->faces.items[e->face].corners, *its = s->faces.items[other].corners;
    zs_vec corners[3];
    double heights[3], lo = INFINITY, hi = -INFINITY;
    int shared = 0;
    bool is_at_blade = false;
    for (int i = 0; i < 3; i++) {
        corners[i] = s->points.items[its[i]];
        heights[i] = zs_vec_dot(e->normal, zs_vec_sub(corners[i], e->corners[0]));
        const bool is_shared = (its[i] == own[0]) | (its[i] == own[1]) | (its[i] == own[2]);
        shared += is_shared;
        is_at_blade |= is_shared && !e->query && e->is_on_blade[its[i]];
        lo = zs_lesser(is_shared ? lo : heights[i], lo);
        hi = zs_greater(is_shared ? hi : heights[i], hi);
    }
    const double resolution = s->resolution, clear = shared ? 8 * resolution : resolution;
    const double fold = shared ? zs_vec_dot(normal_of(e, other), e->normal) : 1;
    const bool is_blade = is_at_blade && fold <= BLADE,
               is_folded = is_blade || (fold <= -0.875 && lies_near(e, other, clear));
    if ((!is_folded && (lo > clear || hi < -clear)) || (lo >= -resolution && hi <= resolution)) return ZS_OK;
    const zs_vec normal = normal_of(e, other);
    const double cosine = zs_vec_dot(normal, e->normal);
    if (zs_vec_size(normal) == 0 || (shared == 2 && cosine > -0.875)) return ZS_OK;
    if (fabs(cosine) < 0.875)
        return add_cut(e, steep_cut(e, corners, heights, normal), shared ? 8 * resolution : 0);
    for (int layer = -1; layer <= 1; layer += 2) {
        cut c;
        if (!add_crossings(c.ends, 0, corners, heights, layer * resolution)) continue;
        c.across = zs_vec_unit(zs_vec_cross(e->normal, zs_vec_sub(c.ends[1], c.ends[0])));
        ZS_TRY(add_cut(e, c, shared && !is_blade ? 64 * resolution : 0));
    }
    return ZS_OK;
}

/* ---- Pieces. ---- */

static exposure exposure_at(const zs_surface *s, zs_vec point, zs_vec normal) {
    int windings[2];
    zs_surface_windings(s, NULL, point, normal, windings);
    return (exposure)((windings[0] != 0) - (windings[1] != 0));
}

static zs_status emit(exposer *e, const zs_vec *corners, int count, zs_vec normal, exposure way,
                      double turn) {
    zs_boundary *boundary = e->boundary;
    for (int i = 2; i < count && way != HIDDEN; i++) {
        if (boundary->triangles.count == ZS_MOST_FACETS)
            return ZS_FAIL(ZS_LIMIT, "the mesh's faces cut each other into more than %d triangles",
                           ZS_MOST_FACETS);
        ZS_TRY(ZS_PUSH(
            boundary->triangles,
            ((zs_triangle){{corners[0], corners[i - 1], corners[i]}, zs_vec_scale(way, normal), turn})));
    }
    return ZS_OK;
}

/* The centre of the piece's area, but for a small generic shift. */
static zs_vec middle_of(const polygon *piece) {
    const zs_vec *at = piece->corners;
    zs_vec sum = {{0}};
    double whole = 0;
    for (int i = 2; i < piece->count; i++) {
        const double area =
            zs_vec_length(zs_vec_cross(zs_vec_sub(at[i - 1], at[0]), zs_vec_sub(at[i], at[0])));
        sum = zs_vec_step(sum, area, zs_generic_point(at[0], at[i - 1], at[i]));
        whole += area;
    }
    return whole > 0 ? zs_vec_scale(1 / whole, sum) : at[0];
}

/* About half of the piece's width, as its area over its perimeter. */
static double half_width_of(const polygon *piece) {
    const zs_vec *at = piece->corners;
    double area = 0, perimeter = 0;
    for (int i = 0; i < piece->count; i++) {
        const zs_vec next = at[(i + 1) % piece->count];
        area += zs_vec_length(zs_vec_cross(zs_vec_sub(at[i], at[0]), zs_vec_sub(next, at[0]))) / 2;
        perimeter += zs_vec_distance(at[i], next);
    }
    return area / perimeter;
}

/* For a piece that no cut divides. The slack of the cuts could put a narrow one on the wrong side. */
static exposure decide(exposer *e, const polygon *piece) {
    if (!e->query) return exposure_at(e->s, middle_of(piece), e->normal);
    if (e->is_found || (e->is_cut && half_width_of(piece) < SLACK * e->s->resolution)) return HIDDEN;
    int windings[2];
    zs_surface_windings(e->s, e->query->weights, middle_of(piece), e->normal, windings);
    e->is_found = (windings[e->query->side] == 0) == e->query->is_zero;
    return HIDDEN;
}

static double side_of(const cut *line, zs_vec point) {
    return zs_vec_dot(line->across, zs_vec_sub(point, line->ends[0]));
}

static bool divides(const exposer *e, const cut *line, const polygon *piece) {
    bool has_behind = false, has_ahead = false;
    for (int i = 0; i < piece->count; i++) {
        has_behind |= side_of(line, piece->corners[i]) < -LEAST_PIECE * e->s->resolution;
        has_ahead |= side_of(line, piece->corners[i]) > LEAST_PIECE * e->s->resolution;
    }
    return has_behind && has_ahead;
}

/* The part ahead of the line. Rounding cannot make it overflow. */
static polygon part_ahead(const polygon *piece, const cut *line) {
    polygon part = {0};
    for (int i = 0; i < piece->count; i++) {
        const zs_vec a = piece->corners[i], b = piece->corners[(i + 1) % piece->count];
        const double from = side_of(line, a), to = side_of(line, b);
        if (from >= 0 && part.count <= MOST_CORNERS) part.corners[part.count++] = a;
        if (from * to < 0 && part.count <= MOST_CORNERS)
            part.corners[part.count++] = zs_vec_step(a, from / (from - to), zs_vec_sub(b, a));
    }
    return part;
}

/* Chooses the line that parts a piece, whose cuts are the last ones from `first` on. Many cuts are first
 * sorted out by lines across the piece's length. Cuts that do not divide the piece are dropped. */
static bool choose_line(exposer *e, const polygon *piece, uint32_t first, int depth, cut *line) {
    const zs_vec *at = piece->corners;
    while (e->cuts.count > first) {
        const uint32_t count = e->cuts.count - first;
        cut *chosen = &e->cuts.items[first + (uint32_t)((depth + 1) * 0x9e3779b97f4a7c15u >> 32) % count];
        if (piece->count >= MOST_CORNERS) {
            *line =
                (cut){{at[0]}, zs_vec_unit(zs_vec_cross(e->normal, zs_vec_sub(at[piece->count / 2], at[0])))};
            if (divides(e, line, piece)) return true;
        }
        if (count > FEW_CUTS && depth % 4 != 3) {
            zs_vec longest = {{0}};
            for (int i = 1; i < piece->count; i++)
                if (zs_vec_distance(at[i], at[0]) > zs_vec_length(longest))
                    longest = zs_vec_sub(at[i], at[0]);
            *line = (cut){{chosen->ends[0]}, zs_vec_unit(longest)};
            if (divides(e, line, piece)) return true;
        }
        *line = *chosen;
        *chosen = e->cuts.items[--e->cuts.count];
        if (divides(e, line, piece)) return true;
    }
    return false;
}

/* Emits the exposed parts of a piece, unless all of it has one exposure, which is then left to the caller. */
static zs_status divide(exposer *e, const polygon *piece, uint32_t first, int depth, exposure *whole) {
    cut line;
    if (!choose_line(e, piece, first, depth, &line)) {
        *whole = decide(e, piece);
        return zs_heartbeat();
    }
    if (depth == MOST_DEPTH) return ZS_FAIL(ZS_LIMIT, "too many faces of the mesh cross at one place");
    const uint32_t end = e->cuts.count;
    polygon parts[2];
    exposure ways[2];
    for (int i = 0; i < 2; i++, line.across = zs_vec_scale(-1, line.across)) {
        for (uint32_t j = first; j < end; j++) {
            cut c = e->cuts.items[j];
            if (clip(&c, side_of(&line, c.ends[0]) - 0x1p-44, side_of(&line, c.ends[1]) - 0x1p-44))
                ZS_TRY(ZS_PUSH(e->cuts, c));
        }
        parts[i] = part_ahead(piece, &line);
        ZS_TRY(divide(e, &parts[i], end, depth + 1, &ways[i]));
        e->cuts.count = end;
    }
    *whole = ways[0] == ways[1] ? ways[0] : MIXED;
    for (int i = 0; i < 2 && *whole == MIXED; i++)
        if (ways[i] != MIXED) ZS_TRY(emit(e, parts[i].corners, parts[i].count, e->normal, ways[i], ANY_TURN));
    return ZS_OK;
}

/* ---- Rims. The two sides of a wall or a slit that is thinner than the resolution hide each other. The faces
 * along its rim would be left floating, and points behind them would seem to be inside. ---- */

/* Whether the solid behind a point of the face in hand, or the void in front, ends at once on both sides. It
 * looks only half as deep as it does to the side, so an edge of over 27 degrees is no rim. */
static bool is_on_rim(const exposer *e, zs_vec point, zs_vec across) {
    int behind[2], ahead[2];
    zs_surface_windings(e->s, NULL, zs_vec_step(point, -e->s->resolution / 2, e->normal), across, behind);
    zs_surface_windings(e->s, NULL, zs_vec_step(point, e->s->resolution / 2, e->normal), across, ahead);
    return (behind[0] != 0) == (ahead[0] != 0) && (behind[1] != 0) == (ahead[1] != 0);
}

static bool has_steep_neighbour(const exposer *e, int corner) {
    const uint32_t side = 3 * e->face + (uint32_t)corner;
    for (uint32_t other = e->s->ring[side]; other != side; other = e->s->ring[other])
        if (zs_vec_dot(e->normals[other / 3], e->normal) < 0.875) return true;
    return false;
}

/* Takes the tip at that corner off a sliver, as far as it is narrow, if it is on a rim. The seam that this
 * may leave is within the slack. Returns whether it did. */
static bool trim_tip(const exposer *e, int corner, polygon *piece) {
    const zs_vec tip = e->corners[corner], first = zs_vec_sub(e->corners[(corner + 1) % 3], tip),
                 second = zs_vec_sub(e->corners[(corner + 2) % 3], tip), normal = zs_vec_cross(first, second);
    const double product = zs_vec_dot(first, second);
    if (product <= 0 || 1024 * zs_vec_dot(normal, normal) > product * product ||
        !(has_steep_neighbour(e, corner) || has_steep_neighbour(e, (corner + 2) % 3)))
        return false;
    const zs_vec way = zs_vec_unit(zs_vec_step(zs_vec_unit(first), 1, zs_vec_unit(second)));
    const double narrow = RIM * e->s->resolution * product / zs_vec_length(normal),
                 whole = fmin(zs_vec_dot(first, way), zs_vec_dot(second, way)), length = fmin(narrow, whole);
    const zs_vec across = zs_vec_cross(e->normal, way);
    if (!is_on_rim(e, zs_vec_step(tip, length / 4, way), across) &&
        !is_on_rim(e, zs_vec_step(tip, length * 15 / 16, way), across))
        return false;
    *piece = narrow < whole ? part_ahead(piece, &(cut){{zs_vec_step(tip, length, way)}, way}) : (polygon){0};
    return true;
}

/* ---- Faces. ---- */

/* Takes a face in hand, and finds its cuts. They come from the faces that are listed as near, if there is
 * such a list and it is short. */
static zs_status take(exposer *e, uint32_t face, const zs_bvh_item *item) {
    e->face = face;
    e->normal = normal_of(e, face);
    e->cuts.count = 0;
    for (int i = 0; i < 3; i++) e->corners[i] = zs_corner(e->s, face, i);
    if (zs_vec_size(e->normal) == 0) return ZS_OK;
    if (!item || e->near.count == MOST_NEAR)
        return zs_surface_search(e->s, e->corners, zs_vec_scale(e->s->faces.items[face].sense, e->normal),
                                 meet, e);
    for (uint32_t i = 0; i < e->near.count; i++)
        if (zs_bvh_items_meet(item, &e->near.items[i])) ZS_TRY(meet(e, e->near.items[i].name));
    return ZS_OK;
}

static zs_status expose_if_touched(exposer *e, const zs_bvh_item *item) {
    ZS_TRY(take(e, item->name, item));
    polygon whole = {3, {e->corners[0], e->corners[1], e->corners[2]}};
    bool is_trimmed = false;
    for (int i = 0; i < 3 && !is_left_out(e, e->face); i++) is_trimmed |= trim_tip(e, i, &whole);
    if (!e->cuts.count && !is_trimmed) return ZS_OK;
    e->is_touched[e->face] = true;
    allow_slack(e, SLACK * e->s->resolution);
    exposure way = HIDDEN;
    if (whole.count >= 3) ZS_TRY(divide(e, &whole, 0, 0, &way));
    return way == MIXED ? ZS_OK : emit(e, whole.corners, whole.count, e->normal, way, ANY_TURN);
}

/* The faces of one leaf share a search. */
static zs_status expose_touched(exposer *e) {
    const zs_surface *s = e->s;
    for (uint32_t child = 0; child < s->tree.count * ZS_BVH_WIDTH; child++) {
        const zs_bvh_node *node = &s->tree.items[child / ZS_BVH_WIDTH];
        const uint32_t lane = child % ZS_BVH_WIDTH;
        if (!node->count[lane]) continue;
        ZS_TRY(zs_heartbeat());
        const zs_bvh_item box = zs_item_of_child(node, lane);
        zs_bvh_search search;
        zs_bvh_search_start(&search, &s->tree, s->items, &box);
        e->near.count = 0;
        for (const zs_bvh_item *item; e->near.count < MOST_NEAR && (item = zs_bvh_search_next(&search));)
            ZS_TRY(ZS_PUSH(e->near, *item));
        for (uint32_t i = node->first[lane]; i < node->first[lane] + node->count[lane]; i++)
            ZS_TRY(expose_if_touched(e, &s->items[i]));
    }
    return ZS_OK;
}

static bool are_in_one_region(const zs_surface *s, uint32_t side, uint32_t other, const void *context) {
    const exposer *e = context;
    const uint32_t a = side / 3, b = other / 3;
    return zs_side_is_paired(s, side) && !e->is_touched[a] && !e->is_touched[b] && !is_left_out(e, a) &&
           !is_left_out(e, b) && zs_side_direction(s, side) != zs_side_direction(s, other) &&
           zs_vec_dot(e->normals[a], e->normals[b]) > -0.875;
}

/* Its largest face decides. */
static zs_status expose_region(exposer *e, const uint32_t *faces, uint32_t count) {
    const zs_surface *s = e->s;
    uint32_t largest = faces[0];
    if (e->is_touched[largest] || is_left_out(e, largest)) return ZS_OK;
    double most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double area = fabs(zs_vec_dot(zs_face_normal(s, faces[i]), e->normals[faces[i]]));
        if (area > most) largest = faces[i];
        most = zs_greater(most, area);
    }
    const zs_vec point =
        zs_generic_point(zs_corner(s, largest, 0), zs_corner(s, largest, 1), zs_corner(s, largest, 2));
    const exposure way = exposure_at(s, point, e->normals[largest]);
    if (way != FORWARDS) allow_slack(e, SLACK * s->resolution);
    for (uint32_t i = 0; i < count; i++) e->ways[faces[i]] = (int8_t)way;
    return zs_heartbeat();
}

/* A cone says nothing unless all its faces are exposed as they stand. */
static void find_cones(exposer *e) {
    const zs_surface *s = e->s;
    for (uint32_t side = 0; side < 3 * s->faces.count; side++) {
        cone *c = &e->cones[zs_side_start(s, side)];
        c->axis = zs_vec_step(c->axis, 1, e->normals[side / 3]);
    }
    for (cone *c = e->cones; c < e->cones + s->points.count; c++) c->axis = zs_vec_unit(c->axis);
    for (uint32_t side = 0; side < 3 * s->faces.count; side++) {
        cone *c = &e->cones[zs_side_start(s, side)];
        c->spread = zs_greater(c->spread, e->ways[side / 3] == FORWARDS
                                              ? zs_vec_distance(c->axis, e->normals[side / 3])
                                              : ANY_TURN);
    }
}

/* A gradient is a positive combination of the normals at its foot, if those are within 90 degrees of one.
 * It is then no farther from the nearest of them than they are from their axis. */
static zs_status emit_whole(exposer *e, uint32_t face) {
    zs_vec corners[3];
    double turn = 0;
    for (int i = 0; i < 3; i++) {
        const cone *c = &e->cones[e->s->faces.items[face].corners[i]];
        corners[i] = zs_corner(e->s, face, i);
        turn = zs_greater(turn, c->spread);
    }
    return emit(e, corners, 3, e->normals[face], (exposure)e->ways[face],
                turn < 1 ? turn + 0x1p-48 : ANY_TURN);
}

static zs_status expose(exposer *e) {
    find_normals(e);
    find_blades(e);
    ZS_TRY(expose_touched(e));
    ZS_TRY(zs_surface_partition(e->s, are_in_one_region, e, &e->regions));
    for (const uint32_t *start = e->regions.starts; start < e->regions.starts + e->regions.count; start++)
        ZS_TRY(expose_region(e, e->regions.members + start[0], start[1] - start[0]));
    find_cones(e);
    for (uint32_t face = 0; face < e->s->faces.count; face++) ZS_TRY(emit_whole(e, face));
    return ZS_OK;
}

/* The winding number changes only at cuts, so the pieces of the faces that are cut have every value that it
 * takes. Some faces without cuts are tried as well, since there may be none, or only narrow pieces. */
static zs_status ask(exposer *e, const uint32_t *faces, uint32_t count) {
    for (uint32_t i = 0, due = 0; i < count && !e->is_found; i++) {
        ZS_TRY(zs_heartbeat_at(i + 1));
        if (e->s->faces.items[faces[i]].is_filling) continue;
        ZS_TRY(take(e, faces[i], NULL));
        e->is_cut = e->cuts.count > 0;
        if (!e->is_cut && (i < due || zs_vec_size(e->normal) == 0)) continue;
        if (!e->is_cut) due = i + 1 + count / SAMPLES;
        exposure way;
        ZS_TRY(divide(e, &(polygon){3, {e->corners[0], e->corners[1], e->corners[2]}}, 0, 0, &way));
    }
    return ZS_OK;
}

zs_status zs_surface_has_winding(const zs_surface *s, const uint32_t *faces, uint32_t count,
                                 zs_winding_query query, bool *is_found) {
    exposer e = {s, .query = &query};
    const zs_status status = ask(&e, faces, count);
    free(e.cuts.items);
    *is_found = e.is_found;
    return status;
}

zs_status zs_surface_expose(const zs_surface *s, zs_boundary *boundary) {
    exposer e = {s,
                 boundary,
                 calloc(s->faces.count, sizeof(zs_vec)),
                 .is_touched = calloc(s->faces.count, sizeof(bool)),
                 .is_on_blade = calloc(s->points.count, sizeof(bool)),
                 .ways = calloc(s->faces.count, 1),
                 .cones = calloc(s->points.count, sizeof(cone))};
    const zs_status status =
        e.normals && e.is_touched && e.is_on_blade && e.ways && e.cones ? expose(&e) : ZS_FAIL_MEMORY();
    free(e.normals);
    free(e.is_touched);
    free(e.is_on_blade);
    free(e.ways);
    free(e.cones);
    free(e.near.items);
    free(e.cuts.items);
    zs_face_sets_release(&e.regions);
    return status;
}
