/* The method is iterated snap rounding (Halperin and Packer, 2002). Each unit square about a grid point is
 * *hot* if it holds an end of an edge or a crossing. An edge is bent through the centres of all hot squares
 * that it meets, and so are its pieces in turn. Any two pieces are then equal, or meet at most at their ends.
 * A piece is on the boundary if the paths fill just one of its sides, which a ray from its middle tells. */
#include "geometry/read/outlines/overlay.h"

#include "base/heartbeat.h"
#include "geometry/data/bvh.h"

enum { MOST_PIECES = 4 * ZS_MOST_OUTLINE_EDGES, MOST_STEPS = 300000000 };

typedef struct search {
    zs_bvh tree;
    zs_bvh_item *items;
    ZS_ARRAY(uint32_t) found;
    uint64_t steps, queries;
} search;

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int32_t on_grid(double from, double to, double t) {
    return (int32_t)rint(fmin(fmax(t < 1 ? from + t * (to - from) : to, -1), ZS_OVERLAY_SIDE + 1));
}

/* The parts of an edge that are beyond the grid are pressed onto its border, which changes no winding within.
 */
zs_status zs_overlay_add(zs_overlay *overlay, zs_xy from, zs_xy to, uint32_t path) {
    const double a[2] = {from.x * overlay->scale - overlay->origin.x,
                         from.y * overlay->scale - overlay->origin.y};
    const double b[2] = {to.x * overlay->scale - overlay->origin.x,
                         to.y * overlay->scale - overlay->origin.y};
    double cuts[6] = {0, 1};
    size_t count = 2;
    for (int i = 0; i < 4; i++) {
        const double border = i < 2 ? -1 : ZS_OVERLAY_SIDE + 1, p = a[i % 2], q = b[i % 2];
        if ((p < border) != (q < border)) cuts[count++] = (border - p) / (q - p);
    }
    qsort(cuts, count, sizeof *cuts, compare_doubles);
    for (const double *t = cuts; t + 1 < cuts + count; t++) {
        const zs_grid_edge edge = {{on_grid(a[0], b[0], t[0]), on_grid(a[1], b[1], t[0])},
                                   {on_grid(a[0], b[0], t[1]), on_grid(a[1], b[1], t[1])},
                                   path};
        if (zs_grid_compare(edge.from, edge.to)) ZS_TRY(ZS_PUSH(overlay->edges, edge));
    }
    return ZS_OK;
}

static zs_status too_tangled(void) {
    return ZS_FAIL(ZS_LIMIT, "the paths cross or overlap too often to be merged");
}

static zs_bvh_item box_of(zs_grid_point a, zs_grid_point b, uint32_t name) {
    return (zs_bvh_item){{(float)(a.x < b.x ? a.x : b.x), (float)(a.y < b.y ? a.y : b.y), 0},
                         {(float)(a.x < b.x ? b.x : a.x), (float)(a.y < b.y ? b.y : a.y), 0},
                         name};
}

/* Indexes the edges, in place of what it had. A hot point is an edge of no length. */
static zs_status index_all(search *s, const zs_grid_edge *edges, uint32_t count) {
    free(s->items);
    s->tree.count = 0;
    if (!(s->items = calloc(count, sizeof *s->items))) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) s->items[i] = box_of(edges[i].from, edges[i].to, i);
    return zs_bvh_build(&s->tree, s->items, count, 4);
}

/* Finds the items whose boxes meet the one with those corners. */
static zs_status find(search *s, zs_grid_point a, zs_grid_point b) {
    const zs_bvh_item box = box_of(a, b, 0);
    zs_bvh_search walk;
    zs_bvh_search_start(&walk, &s->tree, s->items, &box);
    s->found.count = 0;
    for (const zs_bvh_item *item; (item = zs_bvh_search_next(&walk));) ZS_TRY(ZS_PUSH(s->found, item->name));
    s->steps += 16 + 2 * (uint64_t)s->found.count;
    return s->steps > MOST_STEPS ? too_tangled() : zs_heartbeat_at(++s->queries);
}

/* ---- Snapping ---- */

/* from + (to - from) part / whole, rounded with halves upwards. No coordinate is below -1. */
static int32_t part_way(int32_t from, int32_t to, int64_t part, int64_t whole) {
    const __int128 sum = (__int128)(from + 1) * (whole - part) + (__int128)(to + 1) * part;
    return (int32_t)((2 * sum + whole) / (2 * (__int128)whole)) - 1;
}

static bool are_opposite(int64_t a, int64_t b) {
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

static int compare_points(const void *a, const void *b) {
    return zs_grid_compare(((const zs_grid_edge *)a)->from, ((const zs_grid_edge *)b)->from);
}

static zs_status add_hot(zs_grid_edges *hot, zs_grid_point p) {
    return hot->count < MOST_PIECES / 2 ? ZS_PUSH(*hot, ((zs_grid_edge){p, p, 0})) : too_tangled();
}

static zs_status find_hot_points(zs_grid_edges *hot, search *s, const zs_grid_edge *edges, uint32_t count) {
    ZS_TRY(index_all(s, edges, count));
    for (uint32_t i = 0; i < count; i++) {
        const zs_grid_point a = edges[i].from, b = edges[i].to;
        ZS_TRY(add_hot(hot, a)); /* Paths are closed, so each end is also a start. */
        ZS_TRY(find(s, a, b));
        for (uint32_t j = 0; j < s->found.count; j++) {
            if (s->found.items[j] <= i) continue;
            const zs_grid_point c = edges[s->found.items[j]].from, d = edges[s->found.items[j]].to;
            const int64_t at_a = zs_grid_turn(c, d, a), at_b = zs_grid_turn(c, d, b);
            if (!are_opposite(at_a, at_b) || !are_opposite(zs_grid_turn(a, b, c), zs_grid_turn(a, b, d)))
                continue;
            const int64_t part = llabs(at_a), whole = part + llabs(at_b);
            const zs_grid_point crossing = {part_way(a.x, b.x, part, whole), part_way(a.y, b.y, part, whole)};
            ZS_TRY(add_hot(hot, crossing));
        }
    }
    qsort(hot->items, hot->count, sizeof *hot->items, compare_points);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < hot->count; i++)
        if (compare_points(&hot->items[i], &hot->items[kept - 1])) hot->items[kept++] = hot->items[i];
    hot->count = kept;
    return ZS_OK;
}

/* For a point p in the edge's box. Of its square's corners, only the lower left one belongs to it. */
static bool meets_square(zs_grid_edge edge, zs_grid_point p) {
    const int64_t x = edge.to.x - edge.from.x, y = edge.to.y - edge.from.y;
    const int64_t twice = 2 * zs_grid_turn(edge.from, edge.to, p);
    return llabs(twice) < llabs(x) + llabs(y) || twice == x - y;
}

typedef struct stop {
    int64_t along;
    zs_grid_point at;
} stop;

typedef struct snapper {
    const zs_grid_edge *hot;
    ZS_ARRAY(stop) stops;
    zs_grid_edges pieces;
} snapper;

static int compare_stops(const void *left, const void *right) {
    const stop *a = left, *b = right;
    return (a->along > b->along) - (a->along < b->along);
}

/* Takes the last of the waiting edges. A piece has a smaller box than its edge, so this ends. */
static zs_status snap_one(snapper *n, search *s, zs_grid_edges *waiting) {
    const zs_grid_edge edge = waiting->items[--waiting->count];
    ZS_TRY(find(s, edge.from, edge.to));
    n->stops.count = 0;
    for (uint32_t i = 0; i < s->found.count; i++) {
        const zs_grid_point p = n->hot[s->found.items[i]].from;
        if (meets_square(edge, p)) ZS_TRY(ZS_PUSH(n->stops, ((stop){zs_grid_dot(edge.from, edge.to, p), p})));
    }
    if (n->stops.count <= 2) return n->pieces.count < MOST_PIECES ? ZS_PUSH(n->pieces, edge) : too_tangled();
    qsort(n->stops.items, n->stops.count, sizeof *n->stops.items, compare_stops);
    for (const stop *at = n->stops.items; at + 1 < n->stops.items + n->stops.count; at++)
        ZS_TRY(ZS_PUSH(*waiting, ((zs_grid_edge){at[0].at, at[1].at, edge.path})));
    return ZS_OK;
}

/* Replaces the edges by their pieces. */
static zs_status snap(search *s, zs_grid_edges *edges) {
    zs_grid_edges hot = {0};
    zs_status status = find_hot_points(&hot, s, edges->items, edges->count);
    if (status == ZS_OK) status = index_all(s, hot.items, hot.count);
    snapper n = {.hot = hot.items};
    while (status == ZS_OK && edges->count) status = snap_one(&n, s, edges);
    free(hot.items);
    free(n.stops.items);
    free(edges->items);
    *edges = n.pieces;
    return status;
}

/* ---- Filling ---- */

/* 1 if an edge runs upwards, or along x to the right, and else -1. */
static int sense_of(const zs_grid_edge *edge) {
    return -zs_grid_compare(edge->from, edge->to);
}

static zs_grid_edge upright(const zs_grid_edge *edge) {
    return sense_of(edge) > 0 ? *edge : (zs_grid_edge){edge->to, edge->from, edge->path};
}

static int compare_pieces(const void *left, const void *right) {
    const zs_grid_edge a = upright(left), b = upright(right);
    const int order = zs_grid_compare(a.from, b.from);
    return order ? order : zs_grid_compare(a.to, b.to);
}

typedef struct filler {
    const zs_overlay *overlay;
    int32_t *windings;         /* of each path about the point in hand */
    ZS_ARRAY(uint32_t) wound;  /* It lists each path whose winding is not 0, and maybe others. */
    uint32_t *covered, serial; /* A layer holds that point if its entry is the serial number. */
    uint32_t *earliest;        /* For such a layer, the first of its paths that still hold the point. */
} filler;

static zs_status wind(filler *f, uint32_t path, int by) {
    f->windings[path] += by;
    return f->windings[path] == by ? ZS_PUSH(f->wound, path) : ZS_OK;
}

static int compare_indices(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool is_filled(filler *f) {
    uint32_t kept = 0, *wound = f->wound.items;
    for (uint32_t i = 0; i < f->wound.count; i++)
        if (f->windings[wound[i]]) wound[kept++] = wound[i];
    f->wound.count = kept;
    if (kept > 1) qsort(wound, kept, sizeof *wound, compare_indices);
    f->serial++;
    for (uint32_t i = 0; i < kept; i++) {
        const zs_filled_path *path = &f->overlay->paths[wound[i]];
        if ((path->is_even_odd && f->windings[wound[i]] % 2 == 0) ||
            (path->clip && f->covered[path->clip] != f->serial))
            continue;
        if (path->erases) {
            if (f->earliest[path->layer] >= path->first_erased) f->covered[path->layer] = 0;
        } else if (f->covered[path->layer] != f->serial) {
            f->covered[path->layer] = f->serial;
            f->earliest[path->layer] = wound[i];
        }
    }
    return f->covered[0] == f->serial;
}

/* Tells which sides of a run of equal pieces are filled. The ray runs to the right from just above the
 * middle, so it starts on the left of a level piece, and on the right of any other. */
static zs_status fill_sides(filler *f, search *s, uint32_t first, uint32_t end, bool *left, bool *right) {
    const zs_grid_edge *pieces = f->overlay->edges.items, own = upright(&pieces[first]);
    const zs_grid_point twice = {own.from.x + own.to.x, own.from.y + own.to.y};
    const zs_grid_point middle = {(twice.x + 2) / 2 - 1, (twice.y + 2) / 2 - 1}; /* rounded down */
    ZS_TRY(find(s, middle, (zs_grid_point){2 * ZS_OVERLAY_SIDE, middle.y}));
    for (uint32_t i = 0; i < s->found.count; i++) {
        const zs_grid_edge *other = &pieces[s->found.items[i]], up = upright(other);
        const zs_grid_point a = {2 * up.from.x, 2 * up.from.y}, b = {2 * up.to.x, 2 * up.to.y};
        if (a.y <= twice.y && twice.y < b.y && zs_grid_turn(a, b, twice) > 0)
            ZS_TRY(wind(f, other->path, sense_of(other)));
    }
    const bool is_level = own.from.y == own.to.y;
    *(is_level ? left : right) = is_filled(f);
    for (uint32_t i = first; i < end; i++)
        ZS_TRY(wind(f, pieces[i].path, (is_level ? -1 : 1) * sense_of(&pieces[i])));
    *(is_level ? right : left) = is_filled(f);
    s->steps += 16 * (uint64_t)f->wound.count;
    while (f->wound.count) f->windings[f->wound.items[--f->wound.count]] = 0;
    return ZS_OK;
}

static zs_status keep_boundary(zs_grid_edges *boundary, filler *f, search *s) {
    zs_grid_edge *pieces = f->overlay->edges.items;
    const uint32_t count = f->overlay->edges.count;
    qsort(pieces, count, sizeof *pieces, compare_pieces);
    ZS_TRY(index_all(s, pieces, count));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_pieces(&pieces[first], &pieces[end])) end++;
        bool left = false, right = false;
        ZS_TRY(fill_sides(f, s, first, end, &left, &right));
        const zs_grid_edge up = upright(&pieces[first]);
        if (left != right) ZS_TRY(ZS_PUSH(*boundary, left ? up : ((zs_grid_edge){up.to, up.from, 0})));
    }
    return ZS_OK;
}

static zs_status find_boundary(zs_grid_edges *boundary, zs_overlay *overlay) {
    uint32_t layers = 1;
    for (const zs_filled_path *path = overlay->paths; path < overlay->paths + overlay->path_count; path++) {
        if (path->layer >= layers) layers = path->layer + 1;
        if (path->clip >= layers) layers = path->clip + 1;
    }
    search s = {0};
    filler f = {overlay, calloc(overlay->path_count + 1, sizeof *f.windings),
                .covered = calloc(layers, sizeof *f.covered), .earliest = calloc(layers, sizeof *f.earliest)};
    zs_status status = f.windings && f.covered && f.earliest ? snap(&s, &overlay->edges) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = keep_boundary(boundary, &f, &s);
    free(f.windings);
    free(f.wound.items);
    free(f.covered);
    free(f.earliest);
    free(s.tree.items);
    free(s.items);
    free(s.found.items);
    return status;
}

zs_status zs_overlay_outline(zs_data **out, zs_overlay *overlay) {
    zs_grid_edges boundary = {0};
    zs_status status = overlay->edges.count ? find_boundary(&boundary, overlay) : ZS_OK;
    if (status == ZS_OK)
        status = boundary.count ? zs_overlay_link(out, overlay, boundary.items, boundary.count)
                                : ZS_FAIL(ZS_BAD_INPUT, "the outline has no area");
    free(boundary.items);
    return status;
}
