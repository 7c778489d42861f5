#include "geometry/data/field/find_box.h"

#include <stdio.h>

#include "base/error.h"
#include "geometry/data/field/threshold.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

/* ---- A threshold's box comes from the pyramid. ---- */

enum { LEVELS = 21, COARSE_BLOCKS = 128 };

/* A search for how far the voxels with a corner in the solid reach in one direction. */
typedef struct reach {
    const zs_threshold *t;
    zs_field_level levels[LEVELS];
    int finest;      /* A block of this level counts as a whole. */
    double gains[3]; /* how far a step along each of the grid's axes goes in that direction */
    int main_axis;   /* the one whose step goes farthest */
    double found;    /* from the grid's origin */
} reach;

/* The children that reach farthest come first, so that most of the others need not be read. */
static void visit(reach *r, int level, const unsigned at[3]) {
    const zs_placement *place = &r->t->place;
    double end = 0;
    for (int a = 0; a < 3; a++) {
        const unsigned start = at[a] << level, next = (at[a] + 1) << level;
        if (start > place->last[a] || next <= place->first[a]) return;
        end += r->gains[a] * (r->gains[a] > 0 ? (next < place->last[a] ? next : place->last[a])
                                              : (start > place->first[a] ? start - 1 : place->first[a]));
    }
    if (end <= r->found) return;
    if ((!level || level >= ZS_FIRST_BLOCK_LEVEL) &&
        !zs_threshold_meets(r->t, zs_field_index(&r->levels[level], at[0], at[1], at[2]), level))
        return;
    if (level == r->finest) r->found = end;
    for (unsigned c = 0; c < 8 && level > r->finest; c++) {
        unsigned child[3];
        for (int k = 0; k < 3; k++) {
            const int a = (r->main_axis + 1 + k) % 3;
            child[a] = 2 * at[a] + ((c >> k & 1) ^ (r->gains[a] > 0));
        }
        visit(r, level - 1, child);
    }
}

/* Bounds the voxels that have a corner in a solid that is no band, or returns false if there is none. Unless
 * it is exact, the box may be a few hundredths of the grid larger. */
static bool bound_one_side(const zs_threshold *t, bool exact, double lo[3], double hi[3]) {
    const zs_field_data *data = zs_field_block(t->field);
    reach r = {.t = t};
    const int top = zs_field_top_level(data);
    for (int level = 0; level <= top; level++) r.levels[level] = zs_field_level_of(data, level);
    while (!exact && 1 << (top - r.finest) > COARSE_BLOCKS)
        r.finest = r.finest ? r.finest + 1 : ZS_FIRST_BLOCK_LEVEL;
    for (int side = 0; side < 2 * t->place.dimension; side++) {
        const int k = side / 2, sign = side % 2 ? 1 : -1;
        for (int a = 0; a < 3; a++) {
            r.gains[a] = sign * t->place.steps[a][k];
            if (!a || fabs(r.gains[a]) > fabs(r.gains[r.main_axis])) r.main_axis = a;
        }
        r.found = -INFINITY;
        visit(&r, top, (unsigned[3]){0});
        if (isinf(r.found)) return false;
        (sign > 0 ? hi : lo)[k] = t->place.origin[k] + sign * r.found;
    }
    return true;
}

/* A band may pass between the samples, but each of its voxels has a corner beyond each of its two levels. */
static bool bound_solid(const zs_threshold *t, bool exact, double lo[3], double hi[3]) {
    if (!zs_threshold_is_band(t)) return bound_one_side(t, exact, lo, hi);
    zs_threshold above = *t, below = *t;
    above.hi = INFINITY;
    below.lo = -INFINITY;
    double low[3] = {0}, high[3] = {0};
    bool is_found = bound_one_side(&above, exact, lo, hi) && bound_one_side(&below, exact, low, high);
    for (int k = 0; k < 3 && is_found; k++) {
        lo[k] = fmax(lo[k], low[k]);
        hi[k] = fmin(hi[k], high[k]);
        is_found = lo[k] < hi[k];
    }
    return is_found;
}

/* Whether the solid reaches one of the grid's faces, which are in the order of their blocks. */
static bool touches_face(const zs_threshold *t, int face) {
    const zs_field_data *data = zs_field_block(t->field);
    const zs_placement *place = &t->place;
    if (place->dimension == 3)
        return zs_threshold_meets(t, data->faces + ZS_BLOCK_NUMBERS * (size_t)face, true);
    const int axis = face / 2, next = (axis + 1) % 3;
    const int along = place->first[next] < place->last[next] ? next : (axis + 2) % 3;
    const zs_field_level samples = zs_field_level_of(data, 0);
    size_t at[3] = {place->first[0], place->first[1], place->first[2]};
    if (face % 2) at[axis] = place->last[axis];
    for (; place->first[axis] < place->last[axis] && at[along] <= place->last[along]; at[along]++)
        if (zs_threshold_meets(t, zs_field_index(&samples, at[0], at[1], at[2]), false)) return true;
    return false;
}

/* A box that was meant to be the grid's may differ from it by rounding, even that of a float. */
static bool reaches_beyond(const zs_placement *place, int face, const double lo[3], const double hi[3]) {
    const int a = face / 2, sign = face % 2 ? 1 : -1;
    double beyond = face % 2 ? -(double)place->last[a] : 0, slack = 0x1p-22 * place->last[a];
    for (int k = 0; k < place->dimension; k++) {
        const double slope = sign * place->inverse[a][k];
        beyond += slope * ((slope > 0 ? hi : lo)[k] - place->origin[k]);
        slack += 0x1p-48 * fabs(slope * place->origin[k]);
    }
    return beyond > slack;
}

bool zs_threshold_is_within(const zs_threshold *t, const double lo[3], const double hi[3]) {
    for (int face = 0; face < 6 && !t->ends_at_grid; face++)
        if (reaches_beyond(&t->place, face, lo, hi) && touches_face(t, face)) return false;
    for (int exact = 0; exact < 2; exact++) {
        double low[3] = {0}, high[3] = {0};
        bool is_within = true;
        if (!bound_solid(t, exact, low, high)) return true;
        for (int k = 0; k < t->place.dimension; k++) {
            const double slack = 0x1p-22 * (high[k] - low[k]) + 0x1p-50 * fabs(low[k]);
            is_within &= lo[k] <= low[k] + slack && high[k] - slack <= hi[k];
        }
        if (is_within) return true;
    }
    return false;
}

/* A short decimal above `end`, by 1% to 2% of the width. */
static double padded(double end, double width) {
    const double digits = -floor(log10(width / 100)), scale = pow(10, fabs(digits));
    end += width / 100;
    return 0 + (digits > 0 ? ceil(end * scale) / scale : ceil(end / scale) * scale);
}

/* Returns false if no sample is in the solid. The field may still be at the threshold on a region. */
static bool find_threshold_box(const zs_threshold *t, double lo[3], double hi[3]) {
    double low[3] = {0}, high[3] = {0}, grid_lo[3], grid_hi[3];
    if (!bound_solid(t, false, low, high)) return false;
    zs_placement_bound(&t->place, t->place.first, t->place.last, grid_lo, grid_hi);
    bool is_cut = false;
    for (int face = 0; face < 6; face++) is_cut |= touches_face(t, face);
    for (int k = 0; k < t->place.dimension; k++) {
        lo[k] = fmax(0 - padded(-low[k], high[k] - low[k]), is_cut ? grid_lo[k] : -INFINITY);
        hi[k] = fmin(padded(high[k], high[k] - low[k]), is_cut ? grid_hi[k] : INFINITY);
    }
    return true;
}

/* ---- Any other solid has two shares: what it has within the grids, and what it would have without the
 * fields, which is found by giving each field a constant value. ---- */

typedef struct shares {
    zs_box_search *search;
    int dimension;
    zs_node_id in_grids; /* It is negative within any of the grids. */
    double lo[3], hi[3]; /* a box around the grids */
    int attempt;
} shares;

/* The first attempt gives each field its background. For a solid that includes the background, the others
 * take values far below or above the samples, with a bit for the even fields and one for the odd. */
enum { ATTEMPTS = 5 };

static zs_node_id add_grid(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    shares *s = context;
    const zs_field *field = graph->nodes[old].axes ? zs_node_field(graph, old) : NULL;
    if (!field) return rebuilt;
    const zs_node_id grid = zs_graph_grid_of(graph, old);
    s->in_grids = LEAST(s->in_grids, UNARY(EXTEND, grid));
    zs_placement place;
    double lo[3] = {-INFINITY, -INFINITY, -INFINITY}, hi[3] = {INFINITY, INFINITY, INFINITY};
    if (zs_placement_of(&place, graph, old, s->dimension))
        zs_placement_bound(&place, place.first, place.last, lo, hi);
    for (int k = 0; k < 3; k++) {
        s->lo[k] = fmin(s->lo[k], lo[k]);
        s->hi[k] = fmax(s->hi[k], hi[k]);
    }
    return rebuilt;
}

/* The median of the samples at the grid's corners, which in a scan is that of the air. */
static double background(const zs_field_data *data) {
    const zs_field_level l = zs_field_level_of(data, 0);
    double sorted[8] = {0};
    int count = 0;
    for (size_t c = 0; c < 8; c++) {
        const double value = zs_field_number(
            data, data->type,
            zs_field_index(&l, c % 2 * data->last[0], c / 2 % 2 * data->last[1], c / 4 * data->last[2]));
        if (isnan(value)) continue;
        int at = count++;
        for (; at && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    return sorted[count / 2];
}

static zs_node_id blank_field(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    const int attempt = ((const shares *)context)->attempt;
    const zs_field *field = graph->nodes[old].axes ? zs_node_field(graph, old) : NULL;
    if (!field) return rebuilt;
    if (!attempt) return NUMBER(background(zs_field_block(field)));
    return NUMBER((attempt - 1) >> graph->nodes[old].integer % 2 & 1 ? 0x1p100 : -0x1p100);
}

typedef struct found_box {
    double lo[3], hi[3];
    bool empty;
} found_box;

static zs_status find(const shares *s, const zs_graph *graph, zs_node_id root, found_box *box) {
    return s->search(graph, root, s->dimension, ZS_SET_SOLID, box->lo, box->hi, &box->empty);
}

/* If the whole solid has a box, it is cut to the grids only where the rest of the model has no share. So a
 * shape that a field displaces or hollows keeps all of itself. */
static zs_status join_shares(shares *s, zs_graph *graph, zs_node_id root, bool is_bounded, found_box *box) {
    found_box rest = {.empty = false};
    zs_status status = ZS_LIMIT;
    for (; status == ZS_LIMIT && s->attempt < (is_bounded ? 1 : ATTEMPTS); s->attempt++)
        status = find(s, graph, zs_graph_rewrite(graph, root, blank_field, s), &rest);
    ZS_TRY(status);
    if (is_bounded && !rest.empty) return ZS_LIMIT;
    (void)zs_graph_rewrite(graph, root, add_grid, s);
    ZS_TRY(find(s, graph, GREATEST(root, s->in_grids), box));
    for (int k = 0; k < s->dimension; k++) {
        box->lo[k] =
            fmin(box->empty ? INFINITY : fmax(box->lo[k], s->lo[k]), rest.empty ? INFINITY : rest.lo[k]);
        box->hi[k] =
            fmax(box->empty ? -INFINITY : fmin(box->hi[k], s->hi[k]), rest.empty ? -INFINITY : rest.hi[k]);
        if (!(box->lo[k] < box->hi[k])) return ZS_LIMIT; /* All of the solid is beyond the grids. */
    }
    return ZS_OK;
}

zs_status zs_find_box_with_fields(zs_box_search *search, const zs_graph *graph, zs_node_id root,
                                  int dimension, zs_set set, double lo[3], double hi[3], bool *empty) {
    if (graph->status != ZS_OK || set != ZS_SET_SOLID || !zs_graph_has_fields(graph))
        return search(graph, root, dimension, set, lo, hi, empty);
    zs_threshold t;
    ZS_TRY(zs_threshold_find(&t, graph, root, NULL, dimension));
    *empty = false;
    if (t.field && find_threshold_box(&t, lo, hi)) return ZS_OK;
    const zs_status whole = search(graph, root, dimension, set, lo, hi, empty);
    if (whole == ZS_OK ? *empty : whole != ZS_LIMIT) return whole;
    char cause[256];
    (void)snprintf(cause, sizeof cause, "%s", zs_error_message());
    zs_graph own;
    zs_graph_clone(&own, graph);
    shares s = {search,
                dimension,
                zs_graph_number(&own, 1),
                {INFINITY, INFINITY, INFINITY},
                {-INFINITY, -INFINITY, -INFINITY},
                0};
    found_box box;
    const zs_status status = join_shares(&s, &own, root, whole == ZS_OK, &box);
    zs_graph_release(&own);
    if (status == ZS_LIMIT) return whole == ZS_OK ? ZS_OK : ZS_FAIL(ZS_LIMIT, "%s", cause);
    for (int k = 0; k < dimension; k++) {
        lo[k] = status == ZS_OK ? box.lo[k] : 0;
        hi[k] = status == ZS_OK ? box.hi[k] : 0;
    }
    return status;
}
