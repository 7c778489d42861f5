/* Taylor models for the adaptive mesher, on the host. Include this after body.inl and packet.inl.
 *
 * A survey lists the facets that can be nearest. The box's corners then suggest a unit slope n, and a Hessian
 * H with H n = 0. Let c be the centre, f0 = f(c), r the radius, and F = |f0| + r. For a point p with its foot
 * q on a facet and its gradient u, there are two ways to bound the rest R(p) = f(p) - n . (p - c) - W(p - c):
 *   - With W = 0, which suits a few large facets. Let y = q + f0 n. By the identity of survey.inl,
 *         R(p) = f0 - n . (y - c) + f |u - n|^2 / 2,     and p is within m = F |u - n| of the line along n
 * through y.
 *   - With W(x) = x . H x / 2, which suits many narrow ones. Let y = q + f0 v, for the facet's normal v. Then
 *         R(p) = G(p) + f |u - v|^2 / 2,     where G is R with the facet's plane in the place of f,
 *     and p = y + t n + e, with |t| <= r and |e| <= m = F |u - v| + r |v - n|. G changes by t |v - n|^2 / 2
 * along n, and by at most m |grad G(y)| + |H| m^2 / 2 along e. G(y) = f0 - n . (y - c) - W(y - c). Either
 * way, y lies on the moved facet and within m of the box's shadow along n, so the facet is clipped to that.
 * Rounding: |H| r is at most 1, so all of this is well within the survey's error. */
#include "geometry/eval/taylor.h"

enum { MOST_LISTED = 2048, MOST_FOR_LINEAR = 96, MOST_CLIPPED = 16 };

/* f - n . x - x . H x / 2 lies from lo to hi, where x is the offset from the centre. */
typedef struct fit {
    zs_vec n, hessian[3];
    double lo, hi;
} fit;

typedef struct expansion {
    const zs_facet *facets;
    const zs_probe *centre;
    zs_facet_list list;
    double radius, farthest, least, most; /* r, F, and the range of f with 0 */
    double turn;                          /* |u - n| */
    zs_vec sides[3];                      /* The shadow is where |sides[k] . x| <= widths[k]. */
    double widths[3];
} expansion;

typedef struct outline {
    int count;
    zs_vec corners[MOST_CLIPPED];
} outline;

SVNA_INLINE zs_vec times(const zs_vec rows[3], zs_vec a) {
    return zs_vec_of(zs_vec_dot(rows[0], a), zs_vec_dot(rows[1], a), zs_vec_dot(rows[2], a));
}

SVNA_INLINE double norm_of(const zs_vec rows[3]) {
    return sqrt(zs_vec_dot(rows[0], rows[0]) + zs_vec_dot(rows[1], rows[1]) + zs_vec_dot(rows[2], rows[2]));
}

/* The slope comes from the corners' values and the Hessian from their gradients. Any guess would be sound. */
SVNA_RARE fit guess_fit(const zs_facet_tree *tree, zs_vec centre, zs_vec half) {
    packet p;
    start_packet(&p, tree);
    for (int i = 0; i < 8; i++) {
        zs_vec corner = centre;
        for (int k = 0; k < 3; k++) corner.at[k] += i >> k & 1 ? half.at[k] : -half.at[k];
        add_point(&p, i, corner, true);
    }
    search_packet(&p);
    fit guess = {.lo = INFINITY, .hi = -INFINITY};
    zs_vec rows[3] = {{{0}}};
    for (int i = 0; i < 8; i++) {
        const zs_probe corner = zs_probe_from(tree, p.points[i], &p.results[i]);
        for (int k = 0; k < 3; k++) {
            const double weight = (i >> k & 1 ? 0.125 : -0.125) / half.at[k];
            guess.n.at[k] += weight * corner.value;
            rows[k] = zs_vec_step(rows[k], weight, corner.gradient);
        }
    }
    const zs_vec n = guess.n = zs_vec_unit(guess.n);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < i; j++) rows[i].at[j] = rows[j].at[i] = (rows[i].at[j] + rows[j].at[i]) / 2;
    const zs_vec along = times(rows, n);
    for (int i = 0; i < 3; i++)
        guess.hessian[i] = zs_vec_step(zs_vec_step(rows[i], -n.at[i], along),
                                       zs_vec_dot(along, n) * n.at[i] - along.at[i], n);
    return guess;
}

/* Keeps the part where side . x <= width. A convex outline gains one corner at most, so of the six cuts,
 * rounding would have to spoil many before any were left out for lack of room. That is safe. */
SVNA_INLINE void clip_outline(outline *o, zs_vec side, double width) {
    const outline whole = *o;
    if (whole.count + whole.count / 2 > MOST_CLIPPED) return;
    o->count = 0;
    for (int i = 0, j = whole.count - 1; i < whole.count; j = i++) {
        const zs_vec a = whole.corners[j], b = whole.corners[i];
        const double from = width - zs_vec_dot(side, a), to = width - zs_vec_dot(side, b);
        if ((from < 0) != (to < 0))
            o->corners[o->count++] = zs_vec_step(a, from / (from - to), zs_vec_sub(b, a));
        if (to >= 0) o->corners[o->count++] = b;
    }
}

/* Gives the facet, moved by f0 along `way`, as offsets from the centre. Returns false if it is farther than
 * the margin from the shadow. A facet that is small beside the box gains little by clipping. */
SVNA_INLINE bool cast_shadow(const expansion *e, const zs_facet *facet, zs_vec way, double margin, bool clips,
                             outline *o) {
    const zs_vec a = zs_vec_step(zs_vec_sub(facet->origin, e->centre->point), e->centre->value, way);
    const zs_vec b = zs_vec_step(a, facet->base, facet->along);
    const zs_vec c = zs_vec_step(zs_vec_step(a, facet->apex_x, facet->along), facet->apex_y, facet->across);
    o->count = 3;
    o->corners[0] = a;
    o->corners[1] = b;
    o->corners[2] = c;
    for (int k = 0; k < 3; k++) {
        const double first = zs_vec_dot(e->sides[k], a), second = zs_vec_dot(e->sides[k], b),
                     third = zs_vec_dot(e->sides[k], c);
        const double lo = zs_lesser(first, zs_lesser(second, third)),
                     hi = zs_greater(first, zs_greater(second, third));
        const double width = e->widths[k] + margin;
        if (lo > width || hi < -width) return false;
        if (!clips || 4 * facet->base < e->radius) continue;
        if (hi > width) clip_outline(o, e->sides[k], width);
        if (lo < -width) clip_outline(o, zs_vec_scale(-1, e->sides[k]), width);
    }
    return o->count > 0;
}

/* Drops the facets that have no feet, and narrows the turn by the normals of the others. */
SVNA_INLINE void thin_list(expansion *e, zs_vec n) {
    unsigned kept = 0;
    double square = 0;
    for (unsigned i = 0; i < e->list.count; i++) {
        const zs_facet *facet = &e->facets[e->list.facets[i]];
        outline o;
        if (!cast_shadow(e, facet, n, e->farthest * e->turn, e->list.count <= MOST_FOR_LINEAR, &o)) continue;
        e->list.facets[kept++] = e->list.facets[i];
        square = zs_greater(square, zs_vec_dot(zs_vec_sub(facet->normal, n), zs_vec_sub(facet->normal, n)));
    }
    e->list.count = kept;
    if (square < ZS_ACUTE_TURN * ZS_ACUTE_TURN) e->turn = zs_lesser(e->turn, sqrt(square) + 0x1p-48);
}

SVNA_INLINE fit linear_fit(const expansion *e, zs_vec n) {
    fit z = {n, .lo = INFINITY, .hi = -INFINITY};
    for (unsigned i = 0; i < e->list.count; i++) {
        outline o;
        if (!cast_shadow(e, &e->facets[e->list.facets[i]], n, e->farthest * e->turn, true, &o)) continue;
        for (int j = 0; j < o.count; j++) {
            z.lo = zs_lesser(z.lo, -zs_vec_dot(n, o.corners[j]));
            z.hi = zs_greater(z.hi, -zs_vec_dot(n, o.corners[j]));
        }
    }
    z.lo += e->centre->value + e->least * e->turn * e->turn / 2;
    z.hi += e->centre->value + e->most * e->turn * e->turn / 2;
    return z;
}

/* On a triangle, G exceeds its linear interpolant by a sum of W on the sides, whose weights add up to at most
 * 1/3. The outline is a fan of triangles. */
SVNA_INLINE fit quadratic_fit(const expansion *e, fit z) {
    const double norm = norm_of(z.hessian);
    for (unsigned i = 0; i < e->list.count; i++) {
        const zs_facet *facet = &e->facets[e->list.facets[i]];
        const zs_vec tilt = zs_vec_sub(facet->normal, z.n);
        const double spread = zs_vec_length(tilt), turn = zs_lesser(facet->turn, e->turn + spread);
        const double margin = e->farthest * turn + e->radius * spread;
        outline o;
        if (!cast_shadow(e, facet, facet->normal, margin, true, &o)) continue;
        zs_vec bent[MOST_CLIPPED];
        double lo = INFINITY, hi = -INFINITY, sag = 0, bulge = 0, steepest = 0;
        for (int j = 0; j < o.count; j++) {
            bent[j] = times(z.hessian, o.corners[j]);
            const double value = -zs_vec_dot(zs_vec_step(z.n, 0.5, bent[j]), o.corners[j]);
            lo = zs_lesser(lo, value);
            hi = zs_greater(hi, value);
            steepest = zs_greater(steepest, zs_vec_dot(zs_vec_sub(tilt, bent[j]), zs_vec_sub(tilt, bent[j])));
            for (int k = 0; k < j; k = k < j - 1 ? j - 1 : j) {
                const double side =
                    zs_vec_dot(zs_vec_sub(bent[j], bent[k]), zs_vec_sub(o.corners[j], o.corners[k])) / 6;
                sag = zs_lesser(sag, side);
                bulge = zs_greater(bulge, side);
            }
        }
        const double play = margin * (sqrt(steepest) + norm * margin / 2) + e->radius * spread * spread / 2;
        z.lo = zs_lesser(z.lo, lo + sag - play + e->least * turn * turn / 2);
        z.hi = zs_greater(z.hi, hi + bulge + play + e->most * turn * turn / 2);
    }
    z.lo += e->centre->value;
    z.hi += e->centre->value;
    return z;
}

/* Takes the other fit if its rest is narrower than that share of the best one's. */
SVNA_INLINE void prefer(fit *best, fit other, double error, double share) {
    other.lo -= error;
    other.hi += error;
    if (other.lo <= other.hi && other.hi - other.lo < share * (best->hi - best->lo)) *best = other;
}

SVNA_INLINE void improve(fit *best, expansion *e, const zs_facet_tree *tree, zs_vec half) {
    const double error = 256 * zs_facet_error(e->centre->point) + tree->slack;
    const fit guess = guess_fit(tree, e->centre->point, half);
    if (!(zs_vec_size(guess.n) > 0.5)) return;
    e->turn += zs_vec_distance(guess.n, e->centre->gradient) + 0x1p-48;
    for (int k = 0; k < 3; k++) {
        e->sides[k] = zs_vec_unit(zs_vec_cross(guess.n, zs_vec_of(k == 0, k == 1, k == 2)));
        e->widths[k] = zs_vec_dot(zs_vec_abs(e->sides[k]), half) + error;
    }
    thin_list(e, guess.n);
    if (e->list.count <= MOST_FOR_LINEAR) prefer(best, linear_fit(e, guess.n), error, 1);
    if (e->list.count > 2 && norm_of(guess.hessian) * e->radius <= 1)
        prefer(best, quadratic_fit(e, guess), error, 0.75);
}

/* ---- Away from the surface. The distance d = |f| lies below that to any one foot, which touches it there.
 * So its second derivative along an axis is at most (1 - u[k]^2) / d, and it cannot sink far below what its
 * values on a grid interpolate. Nor can it rise far above its tangents there. This needs no facets, so it
 * suits the rounded edges of an offset. ---- */

enum { GRID = 27 };

SVNA_INLINE zs_vec grid_step(int i) {
    return zs_vec_of(i % 3 - 1, i / 3 % 3 - 1, (i >= 9) + (i >= 18) - 1);
}

SVNA_INLINE zs_vec each_times(zs_vec a, zs_vec b) {
    return zs_vec_of(a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]);
}

/* Sets d and its gradient at each point. */
SVNA_RARE void sample_grid(const zs_facet_tree *tree, zs_vec centre, zs_vec half, double *d, zs_vec *ways) {
    for (int first = 0; first < GRID; first += 14) {
        packet p;
        start_packet(&p, tree);
        for (int i = first; i < first + 14 && i < GRID; i++)
            add_point(&p, i - first, zs_vec_step(centre, 1, each_times(grid_step(i), half)), true);
        search_packet(&p);
        for (int i = first; i < first + 14 && i < GRID; i++) {
            const zs_facet *facet = ZS_TREE_ARRAY(tree, zs_facet, facets) + p.results[i - first].facet;
            d[i] = p.results[i - first].distance;
            ways[i] =
                zs_vec_scale(1 / d[i], zs_facet_direction(facet, zs_facet_step(facet, p.points[i - first])));
        }
    }
}

/* The quadratic of least squares. */
SVNA_INLINE fit regress(const double *d, zs_vec half) {
    fit z = {.lo = INFINITY, .hi = -INFINITY};
    for (int i = 0; i < GRID; i++) {
        const zs_vec s = grid_step(i);
        z.n = zs_vec_step(z.n, d[i] / 18, s);
        for (int k = 0; k < 3; k++) {
            z.hessian[k].at[k] += d[i] * (s.at[k] * s.at[k] - 2.0 / 3) / 3;
            z.hessian[k].at[(k + 1) % 3] += d[i] * s.at[k] * s.at[(k + 1) % 3] / 12;
        }
    }
    for (int k = 0; k < 3; k++) {
        const int j = (k + 1) % 3;
        z.n.at[k] /= half.at[k];
        z.hessian[k].at[k] /= half.at[k] * half.at[k];
        z.hessian[j].at[k] = z.hessian[k].at[j] /= half.at[k] * half.at[j];
    }
    return z;
}

/* A step e from a point makes the distance to its foot at most d + u . e + (e^2 - (u . e)^2) / (2 (d - |e|)).
 * Each point answers for the steps of up to half of the grid's spacing that stay in the box. */
SVNA_RARE fit grid_fit(const zs_facet_tree *tree, const zs_probe *centre, zs_vec half, double nearest,
                       double turn) {
    double d[GRID];
    zs_vec ways[GRID];
    sample_grid(tree, centre->point, half, d, ways);
    fit z = regress(d, half);
    const double reach = zs_vec_length(half) / 2;
    for (int i = 0; i < GRID; i++) {
        const zs_vec s = grid_step(i), x = each_times(s, half), bent = times(z.hessian, x);
        const zs_vec rise = each_times(zs_vec_sub(zs_vec_sub(ways[i], z.n), bent), half);
        const double rest = d[i] - zs_vec_dot(zs_vec_step(z.n, 0.5, bent), x), curvature = 1 / (d[i] - reach);
        double above = 0;
        for (int k = 0; k < 3; k++) {
            const int j = (k + 1) % 3;
            const double own = (1 - ways[i].at[k] * ways[i].at[k]) * curvature - z.hessian[k].at[k];
            above += s.at[k] * rise.at[k] > 0 ? 0 : fabs(rise.at[k]) / 2;
            above += zs_greater(own, 0) * half.at[k] * half.at[k] / 8;
            above += fabs(ways[i].at[k] * ways[i].at[j] * curvature + z.hessian[k].at[j]) * half.at[k] *
                     half.at[j] / 4;
        }
        z.lo = zs_lesser(z.lo, rest);
        z.hi = zs_greater(z.hi, rest + above);
    }
    for (int k = 0; k < 3; k++) {
        const double along = zs_greater(fabs(centre->gradient.at[k]) - turn, 0);
        z.lo -=
            zs_greater((1 - along * along) / nearest - z.hessian[k].at[k], 0) * half.at[k] * half.at[k] / 8;
    }
    if (centre->value > 0) return z;
    for (int k = 0; k < 3; k++) z.hessian[k] = zs_vec_scale(-1, z.hessian[k]);
    return (fit){zs_vec_scale(-1, z.n), {z.hessian[0], z.hessian[1], z.hessian[2]}, -z.hi, -z.lo};
}

SVNA_INLINE void set_model(zs_taylor *model, const fit *z, const zs_mesh_bounds *bounds, zs_vec half,
                           double unit) {
    *model = (zs_taylor){.centre = unit * (z->lo + z->hi) / 2};
    model->err = unit * ((z->hi - z->lo) / 2 + 0x1p-48 * (fabs(z->lo) + fabs(z->hi) + zs_vec_size(half)));
    double reach = model->err;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        model->slope[k] = unit * z->n.at[k] * half.at[k];
        model->square[k] = unit * z->hessian[k].at[k] * half.at[k] * half.at[k] / 2;
        model->cross[k] = unit * z->hessian[i].at[j] * half.at[i] * half.at[j];
        reach += fabs(model->slope[k]);
    }
    reach += model->err + zs_taylor_bend(model);
    model->range = (zs_enclosure){zs_greater(unit * bounds->lo, model->centre - reach),
                                  zs_lesser(unit * bounds->hi, model->centre + reach), 0};
}

/* A box over too many facets to list is left to a patch, which takes them in groups. */
SVNA_RARE bool expand(const void *block, const double middle[3], const double sides[3], zs_taylor *model) {
    const zs_facet_tree *tree = block;
    const zs_vec point = svna_f64_mesh_local(tree, middle);
    const zs_vec half = zs_vec_scale(tree->per_unit, zs_vec_of(sides[0], sides[1], sides[2]));
    if (!zs_is_within_reach(point, half)) return false;
    const zs_nearest nearest = zs_find_nearest(tree, point);
    const zs_probe centre = zs_probe_from(tree, point, &nearest);
    const double radius = zs_vec_length(half);
    zs_mesh_bounds bounds = zs_bounds_by_radius(tree, &centre, radius);
    unsigned listed[MOST_LISTED];
    expansion e = {ZS_TREE_ARRAY(tree, zs_facet, facets), &centre, .list = {listed, 0, MOST_LISTED}};
    const zs_facet *facet = &e.facets[centre.facet];
    const bool is_few = 32 * radius * radius < MOST_LISTED * facet->base * facet->base;
    if (radius > 0x1p-36) {
        const zs_findings found = zs_survey_box(tree, &centre, half, ZS_FOR_PATCH, is_few ? &e.list : NULL);
        zs_bounds_by_survey(&bounds, tree, &centre, half, &found);
        e.turn = found.turn;
    }
    fit best = {bounds.slope, .lo = bounds.rest_lo, .hi = bounds.rest_hi};
    const double turn = e.turn;
    if (e.list.count && e.list.count <= MOST_LISTED && e.turn > 0x1p-12 && e.turn < 1) {
        e.radius = radius + centre.error + 2 * tree->slack;
        e.least = zs_lesser(bounds.lo, 0);
        e.most = zs_greater(bounds.hi, 0);
        e.farthest = zs_greater(e.most, -e.least);
        improve(&best, &e, tree, half);
    }
    const double clearance = zs_greater(bounds.lo, -bounds.hi);
    if (radius > 0x1p-36 && clearance > radius && turn < 1 &&
        zs_lesser(half.at[0], zs_lesser(half.at[1], half.at[2])) > radius / 64 &&
        4 * clearance * (best.hi - best.lo) > radius * radius)
        prefer(&best, grid_fit(tree, &centre, half, clearance, turn), 1024 * zs_facet_error(point), 1);
    set_model(model, &best, &bounds, half, tree->unit);
    return true;
}
