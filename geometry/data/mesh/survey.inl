/* Bounds how far f is from linear on a box, from the facets that can be nearest to some point of it.
 *
 * The box has the centre c and the radius r. At c, f has the value f0, the gradient n and the foot q0, and
 * d = |f0|. Any point p of the box is q + f(p) u, for its own foot q and gradient u. So, exactly,
 *     f(p) - n . (p - q0) = f(p) (1 - n . u) - n . (q - q0),     where 1 - n . u = |u - n|^2 / 2.
 * It remains to bound the feet's heights n . (q - q0) and the turn |u - n|. The turn has two bounds:
 *   - If the normals of the facets at q all lie within 90 degrees of n, then the surface is a graph there,
 * and u is a positive combination of those normals, by Fermat's rule for Clarke's gradient.
 *   - The step to a point from its foot on one facet changes by no more than the point moves. So p - q lies
 *     within r + shift of c - q0, where `shift` is how far c's foot on that facet is from q0.
 *
 * The same holds with a facet's normal v in the place of n. So the left side is also the difference of two
 * linear functions, which is known on the box, plus f(p) |u - v|^2 / 2. That keeps facets beside the box from
 * loosening the bound.
 *
 * Rounding: heights and shifts are short sums of numbers that are within an error of the truth, and the
 * caller adds 64 errors to its results. Normals are within 2^-49 of the truth. */
#ifndef ZS_GEOMETRY_DATA_MESH_SURVEY_INL
#define ZS_GEOMETRY_DATA_MESH_SURVEY_INL

#include "geometry/data/mesh/nearest.inl"

/* What holds for a set of facets. */
typedef struct zs_relief {
    double bottom, top; /* of the feet's heights */
    double low,
        high;      /* of minus those heights or of the difference of linear functions, whichever is tighter */
    double spread; /* how far the normals are from n */
    double shift;
    zs_vec least, most; /* of the normals' coordinates */
} zs_relief;

/* Facets are sorted into rings by their distance from q0, since the first bounds may rule out the outer ones.
 * A survey that needs more visits than this is given up. */
enum { ZS_RINGS = 4, ZS_MOST_VISITS = 1024 };

/* A turn below this is less than 90 degrees. */
#define ZS_ACUTE_TURN 1.41

/* What a box is enclosed for. A range needs no survey, and partials need a coarser one than a patch. */
typedef enum zs_goal { ZS_FOR_RANGE, ZS_FOR_PATCH, ZS_FOR_PARTIALS } zs_goal;

/* The facets that a survey did not rule out. A count above the capacity says that not all are listed. */
typedef struct zs_facet_list {
    unsigned int *facets, count, capacity;
} zs_facet_list;

typedef struct zs_survey {
    zs_probe centre;
    zs_vec half;
    zs_goal goal;
    zs_facet_list *list; /* It may be NULL. */
    double radius, distance, error;
    double farthest; /* No point of the box is farther than this from the surface. */
    double bulge;    /* Nor is it farther than this beyond |f|'s tangent at c. It may be ZS_VAST. */
    zs_relief rings[ZS_RINGS];
} zs_survey;

/* In radii of the box, where a ring after the first begins. */
SVNA_INLINE double zs_ring_start(int ring) {
    return ring == 1 ? 1.1 : ring == 2 ? 1.3 : 1.6;
}

SVNA_INLINE void zs_relief_merge(zs_relief *a, const zs_relief *b) {
    a->bottom = zs_lesser(a->bottom, b->bottom);
    a->top = zs_greater(a->top, b->top);
    a->low = zs_lesser(a->low, b->low);
    a->high = zs_greater(a->high, b->high);
    a->spread = zs_greater(a->spread, b->spread);
    a->shift = zs_greater(a->shift, b->shift);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        a->least.at[k] = zs_lesser(a->least.at[k], b->least.at[k]);
        a->most.at[k] = zs_greater(a->most.at[k], b->most.at[k]);
    }
}

/* Sets `low` and `high` from the heights, for facets within that thickness of a plane which lies that far
 * below c. */
SVNA_INLINE void zs_relief_narrow(zs_relief *relief, const zs_survey *s, zs_vec normal, double below,
                                  double thickness) {
    const double sway = zs_vec_dot(zs_vec_abs(zs_vec_sub(normal, s->centre.gradient)), s->half) + thickness;
    relief->low = zs_greater(-relief->top, below - s->centre.value - sway);
    relief->high = zs_lesser(-relief->bottom, below - s->centre.value + sway);
}

/* Adds facets that are at least `apart` from q0. Returns 0 if no bound can come of the survey any more. */
SVNA_INLINE int zs_survey_add(zs_survey *s, const zs_relief *relief, double apart) {
    int ring = 0;
    SVNA_UNROLL for (int i = 1; i < ZS_RINGS; i++) ring += apart >= zs_ring_start(i) * s->radius;
    zs_relief_merge(&s->rings[ring], relief);
    return relief->spread < ZS_ACUTE_TURN || s->distance > s->radius;
}

/* Adds facets that are described as in a group. */
SVNA_INLINE int zs_survey_disc(zs_survey *s, zs_vec centre, zs_vec normal, double radius, double thickness,
                               double spread, double apart) {
    const zs_vec n = s->centre.gradient, shift = zs_vec_sub(centre, s->centre.foot), all = zs_vec_of(1, 1, 1);
    const double tilt = zs_vec_distance(normal, n), height = zs_vec_dot(n, shift),
                 play = tilt * radius + thickness;
    zs_relief relief = {height - play,
                        height + play,
                        0,
                        0,
                        tilt + spread,
                        zs_vec_length(shift) + radius,
                        zs_vec_step(normal, -spread, all),
                        zs_vec_step(normal, spread, all)};
    zs_relief_narrow(&relief, s, normal, zs_vec_dot(normal, zs_vec_sub(s->centre.point, centre)), thickness);
    return zs_survey_add(s, &relief, apart);
}

SVNA_INLINE void zs_list_facet(zs_facet_list *list, unsigned int index) {
    if (list && list->count++ < list->capacity) list->facets[list->count - 1] = index;
}

/* The distance to one facet is convex, so it lies above its tangent at c. The facet is ruled out if that
 * tangent lies above a bound of |f| on the whole box. Otherwise, its feet are within r of c's foot on it. */
SVNA_INLINE int zs_survey_facet(zs_survey *s, const zs_facet_tree *tree, unsigned int index, double apart) {
    const zs_facet *facet = ZS_TREE_ARRAY(tree, zs_facet, facets) + index;
    const zs_probe *c = &s->centre;
    if (s->list && facet->base < s->radius && zs_vec_dot(facet->normal, c->gradient) > 0.9) {
        /* The list's user looks more closely, so rough bounds will do for a small facet. */
        zs_list_facet(s->list, index);
        return zs_survey_disc(s, facet->origin, facet->normal, facet->base, 0, 0, apart);
    }
    const zs_vec step = zs_facet_step(facet, c->point), away = zs_facet_direction(facet, step);
    const double distance = zs_vec_length(step);
    if (4 * distance > s->radius + s->error) {
        const zs_vec way = zs_vec_scale(1 / distance, away);
        const zs_vec gain = zs_vec_step(way, c->value < 0 ? 1 : -1, c->gradient);
        if (distance - zs_vec_dot(zs_vec_abs(way), s->half) > s->farthest + s->error) return 1;
        if (distance - zs_vec_dot(zs_vec_abs(gain), s->half) > s->distance + s->bulge + s->error) return 1;
    }
    const zs_vec n = c->gradient, shift = zs_vec_sub(zs_vec_sub(c->point, away), c->foot);
    const double spread = zs_vec_distance(facet->normal, n), height = zs_vec_dot(n, shift);
    const double rise = zs_vec_dot(n, facet->along),
                 first = zs_vec_dot(n, zs_vec_sub(facet->origin, c->foot));
    const double second = first + rise * facet->base;
    const double third = first + rise * facet->apex_x + zs_vec_dot(n, facet->across) * facet->apex_y;
    const double play = s->radius * zs_lesser(spread, 1);
    zs_relief relief = {zs_greater(zs_lesser(zs_lesser(first, second), third), height - play),
                        zs_lesser(zs_greater(zs_greater(first, second), third), height + play),
                        0,
                        0,
                        spread,
                        zs_vec_length(shift),
                        facet->normal,
                        facet->normal};
    zs_relief_narrow(&relief, s, facet->normal, step.at[2], 0);
    zs_list_facet(s->list, index);
    return zs_survey_add(s, &relief, apart);
}

/* Returns whether the group is small enough, or flat enough, to stand for its facets. */
SVNA_INLINE int zs_group_will_do(const zs_survey *s, const zs_facet_group *group) {
    if (s->list && s->list->count <= s->list->capacity) return 0;
    if (4 * group->radius <= s->radius) return 1;
    const int is_modest = s->goal == ZS_FOR_PARTIALS && group->radius <= 4 * s->radius;
    if (group->spread > (is_modest ? 0x1p-3f : 0x1p-16f)) return 0;
    const double tilt = zs_vec_distance(group->normal, s->centre.gradient);
    return is_modest ? tilt + group->spread <= 0x1p-3
                     : tilt * group->radius + group->thickness <= 0x1p-16 * s->radius;
}

/* The tests of a lane in f32. If q is nearer to some p than q0 is, then |c - q|^2 <= d^2 + 2 r |q - q0|. Also
 * |c - q| <= farthest + r. The constants are widened by what the errors of both points, and the test's own,
 * can do. */
typedef struct zs_sieve {
    zs_vec32 centre, foot;
    float square, diameter, limit;
    double error;
} zs_sieve;

SVNA_INLINE zs_sieve zs_sieve_of(const zs_survey *s, const zs_facet_tree *tree) {
    const double error = zs_tree_error(tree, s->centre.point) + zs_tree_error(tree, s->centre.foot) +
                         0x1p-20 * (s->distance + s->radius);
    const double limit = s->farthest + s->radius + error;
    const zs_sieve sieve = {zs_vec_rounded(s->centre.point),
                            zs_vec_rounded(s->centre.foot),
                            (float)(s->distance * s->distance + 2 * error * (limit + s->radius)),
                            (float)(2 * s->radius),
                            (float)(limit * limit),
                            error};
    return sieve;
}

/* From the squares of a lane's least distances from c and q0 and its greatest from q0, this gives its least
 * distance from q0, or -1 if it is ruled out. */
SVNA_INLINE float zs_sift(const zs_sieve *sieve, float from_centre, float from_foot, float to_far_end) {
    const float most = fmaf(sieve->diameter, sqrtf(to_far_end), sieve->square);
    const float apart = sqrtf(from_foot);
    return from_centre <= zs_lesser32(most, sieve->limit) ? apart : -1;
}

SVNA_INLINE void zs_sift_node(const zs_sieve *sieve, const zs_facet_node *node, float apart[ZS_LANES]) {
    ZS_EACH_LANE(lane) {
        const zs_vec32 c = zs_lane_coordinates(&node->frames, lane, sieve->centre);
        const zs_vec32 q = zs_lane_coordinates(&node->frames, lane, sieve->foot);
        const float to_far_end =
            zs_sum_of_squares(fabsf(q.x) + node->half[0][lane], fabsf(q.y) + node->half[1][lane],
                              fabsf(q.z) + node->half[2][lane]);
        apart[lane] = zs_sift(sieve, zs_box_square(node, lane, c), zs_box_square(node, lane, q), to_far_end);
    }
}

SVNA_INLINE void zs_sift_leaf(const zs_sieve *sieve, const zs_facet_leaf *leaf, float apart[ZS_LANES]) {
    ZS_EACH_LANE(lane) {
        const zs_vec32 c = zs_lane_coordinates(&leaf->frames, lane, sieve->centre);
        const zs_vec32 q = zs_lane_coordinates(&leaf->frames, lane, sieve->foot);
        const float to_far_end =
            zs_greater32(zs_sum_of_squares(zs_greater32(q.x, leaf->base[lane] - q.x), q.y, q.z),
                         zs_sum_of_squares(q.x - leaf->apex_x[lane], q.y - leaf->apex_y[lane], q.z));
        apart[lane] =
            zs_sift(sieve, zs_leaf_square(leaf, lane, c), zs_leaf_square(leaf, lane, q), to_far_end);
    }
}

/* Fills in the rings, or returns 0. */
SVNA_INLINE int zs_survey_tree(zs_survey *s, const zs_facet_tree *tree) {
    const zs_sieve sieve = zs_sieve_of(s, tree);
    unsigned int waiting[ZS_FACET_LEVELS * (ZS_LANES - 1) + 1], count = 1;
    waiting[0] = 0;
    for (int visits = 0; count; visits++) {
        if (visits == ZS_MOST_VISITS) return 0;
        const unsigned int child = waiting[--count], index = child & ~(unsigned int)ZS_LEAF_BIT;
        const zs_facet_node *nodes = ZS_TREE_ARRAY(tree, zs_facet_node, nodes);
        float apart[ZS_LANES];
        if (child & ZS_LEAF_BIT)
            zs_sift_leaf(&sieve, ZS_TREE_ARRAY(tree, zs_facet_leaf, leaves) + index, apart);
        else
            zs_sift_node(&sieve, nodes + index, apart);
        unsigned int lanes[ZS_LANES], left = 0;
        SVNA_UNROLL for (unsigned int lane = 0; lane < ZS_LANES; lane++) {
            lanes[left] = lane;
            left += apart[lane] >= 0;
        }
        SVNA_NO_UNROLL for (unsigned int i = 0; i < left; i++) {
            const unsigned int lane = lanes[i], item = index * ZS_LANES + lane;
            const double least = apart[lane] - sieve.error;
            const zs_facet_group *group =
                ZS_TREE_ARRAY(tree, zs_facet_group, groups) + (child & ZS_LEAF_BIT ? 0 : item);
            if (child & ZS_LEAF_BIT) {
                if (!zs_survey_facet(s, tree, item, least)) return 0;
            } else if (zs_group_will_do(s, group)) {
                if (!zs_survey_disc(s, group->centre, group->normal, group->radius, group->thickness,
                                    group->spread, least))
                    return 0;
            } else {
                waiting[count++] = nodes[index].child[lane];
            }
        }
    }
    return 1;
}

/* The second bound of the turn. An angle whose sine is t has a chord of at most t / (1 - t^2)^(1/4). */
SVNA_INLINE double zs_turn_by_shift(const zs_survey *s, double shift) {
    const double reach = s->radius + shift + s->error;
    if (!(reach < 0.9 * s->distance) || s->centre.error > s->error) return 2;
    const double sine = reach / s->distance;
    return sine / sqrt(sqrt(1 - sine * sine));
}

SVNA_INLINE double zs_turn_of(const zs_survey *s, const zs_relief *relief) {
    return zs_lesser(relief->spread < ZS_ACUTE_TURN ? relief->spread + 0x1p-48 : 2,
                     zs_turn_by_shift(s, relief->shift));
}

/* Whether the facet reaches that far on all sides of the point's foot in its plane. */
SVNA_INLINE int zs_facet_surrounds(const zs_facet *facet, zs_vec p, double reach) {
    const zs_vec w = zs_facet_coordinates(facet, p);
    const double x = w.at[0], y = w.at[1], high = facet->apex_y, rest = facet->base - facet->apex_x;
    return y > reach &&
           high * x - facet->apex_x * y > reach * sqrt(high * high + facet->apex_x * facet->apex_x) &&
           high * (facet->base - x) - rest * y > reach * sqrt(high * high + rest * rest);
}

/* What a survey finds. Without any bound, the turn is 2 and the heights are ZS_VAST. */
typedef struct zs_findings {
    zs_relief relief;
    double turn;
} zs_findings;

/* |f(p)| <= |p - q0|, which is at most r^2 / (2 d) above its tangent. If one facet lies under the whole box,
 * |f| is at most the distance from its plane. */
SVNA_RARE zs_findings zs_survey_box(const zs_facet_tree *tree, const zs_probe *centre, zs_vec half,
                                    zs_goal goal, zs_facet_list *list) {

    const zs_relief empty = {ZS_VAST, -ZS_VAST, ZS_VAST, -ZS_VAST, 0, 0, {{1, 1, 1}}, {{-1, -1, -1}}};
    const zs_findings nothing = {
        {-ZS_VAST, ZS_VAST, -ZS_VAST, ZS_VAST, 2, ZS_VAST, {{-1, -1, -1}}, {{1, 1, 1}}}, 2};
    const zs_facet *facet = ZS_TREE_ARRAY(tree, zs_facet, facets) + centre->facet;
    zs_survey s;
    s.centre = *centre;
    s.half = half;
    s.goal = goal;
    s.list = list;
    s.error = 64 * zs_facet_error(centre->point);
    s.radius = zs_vec_length(half) + s.error;
    s.distance = fabs(centre->value);
    const int is_covered = zs_facet_surrounds(facet, centre->point, s.radius);
    s.farthest = s.distance + (is_covered ? zs_vec_dot(zs_vec_abs(facet->normal), half) : s.radius);
    s.bulge = is_covered && s.distance > s.radius ? 0
              : 4 * s.distance > s.radius         ? s.radius * s.radius / (2 * s.distance)
                                                  : ZS_VAST;
    SVNA_UNROLL for (int ring = 0; ring < ZS_RINGS; ring++) s.rings[ring] = empty;
    if (!zs_survey_tree(&s, tree)) return nothing;

    /* A foot lies at most r + |f| turn from the line through q0 along n, and its height is known too. */
    SVNA_UNROLL for (int ring = 1; ring < ZS_RINGS; ring++)
        zs_relief_merge(&s.rings[ring], &s.rings[ring - 1]);
    for (int ring = ZS_RINGS - 1;; ring--) {
        const zs_findings found = {s.rings[ring], zs_turn_of(&s, &s.rings[ring])};
        const double aside = s.radius + s.farthest * found.turn + tree->slack;
        const double height = zs_greater(found.relief.top, -found.relief.bottom) + s.error;
        if (!ring || sqrt(aside * aside + height * height) + s.error >= zs_ring_start(ring) * s.radius)
            return found;
    }
}

#endif
