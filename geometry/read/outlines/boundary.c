/* Links the edges of an overlay's boundary into simple rings. */
#include "base/heartbeat.h"
#include "geometry/data/outline/outline.h"
#include "geometry/read/outlines/overlay.h"

typedef struct linker {
    const zs_overlay *overlay;
    zs_grid_edge *edges; /* These are sorted by their starts, and `path` is set once one is used. */
    uint32_t count;
    uint32_t *trail, length; /* The vertices that are not in a ring yet, each named by its first edge. */
    uint32_t *places;        /* For a vertex on the trail, 1 more than its place there. */
    zs_ring_vertex *vertices;
    zs_ring *rings;
    uint32_t vertex_count, ring_count;
} linker;

/* The edges that leave a point are in counter-clockwise order, from the positive x axis. */
static int compare_edges(const void *left, const void *right) {
    const zs_grid_edge *a = left, *b = right;
    int order = zs_grid_compare(a->from, b->from);
    if (!order) order = zs_grid_compare(a->from, a->to) - zs_grid_compare(b->from, b->to);
    const int64_t turn = zs_grid_turn(a->from, a->to, b->to);
    return order ? order : (turn < 0) - (turn > 0);
}

/* How many edges come before one from `from` to `to`. */
static uint32_t rank_of(const linker *l, zs_grid_point from, zs_grid_point to) {
    const zs_grid_edge key = {from, to, 0};
    uint32_t lo = 0, hi = l->count;
    while (lo < hi) {
        const uint32_t middle = lo + (hi - lo) / 2;
        if (compare_edges(&l->edges[middle], &key) < 0)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

static uint32_t first_from(const linker *l, zs_grid_point p) {
    return rank_of(l, p, (zs_grid_point){p.x + 1, p.y});
}

/* The sharpest turn to the left keeps to one face, so rings that touch do not cross. */
static uint32_t successor(const linker *l, zs_grid_edge edge) {
    const uint32_t back = rank_of(l, edge.to, edge.from);
    return (back > first_from(l, edge.to) ? back : first_from(l, (zs_grid_point){edge.to.x + 1, edge.to.y})) -
           1;
}

/* Makes a ring of the trail from that place on, without the vertices on straight stretches. */
static void cut_ring(linker *l, uint32_t place) {
    const uint32_t *trail = l->trail + place, count = l->length - place, first = l->vertex_count;
    const zs_overlay *o = l->overlay;
    for (uint32_t i = 0; i < count; i++) {
        const zs_grid_point p = l->edges[trail[i]].from;
        l->places[trail[i]] = 0;
        if (zs_grid_turn(l->edges[trail[(i + count - 1) % count]].from, p,
                         l->edges[trail[(i + 1) % count]].from))
            l->vertices[l->vertex_count++] =
                (zs_ring_vertex){.x = (p.x + o->origin.x) / o->scale, (p.y + o->origin.y) / o->scale};
    }
    l->rings[l->ring_count++] = (zs_ring){l->vertices + first, l->vertex_count - first};
    l->length = place;
}

/* Walks round one face. Wherever that meets itself, the loop since the last visit becomes a ring. */
static void walk(linker *l, uint32_t at) {
    for (;; at = successor(l, l->edges[at])) {
        const uint32_t vertex = first_from(l, l->edges[at].from);
        if (l->places[vertex]) cut_ring(l, l->places[vertex] - 1);
        if (l->edges[at].path) return;
        l->edges[at].path = 1;
        l->trail[l->length++] = vertex;
        l->places[vertex] = l->length;
    }
}

zs_status zs_overlay_link(zs_data **out, const zs_overlay *overlay, zs_grid_edge *edges, uint32_t count) {
    linker l = {overlay,
                edges,
                count,
                .trail = calloc(count, sizeof *l.trail),
                .places = calloc(count, sizeof *l.places),
                .vertices = calloc(count, sizeof *l.vertices),
                .rings = calloc(count, sizeof *l.rings)};
    zs_status status = l.trail && l.places && l.vertices && l.rings ? ZS_OK : ZS_FAIL_MEMORY();
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++) edges[i].path = 0;
    for (uint32_t i = 0; i < count && status == ZS_OK; i++) {
        if (!edges[i].path) walk(&l, i);
        status = zs_heartbeat_at(i + 1);
    }
    if (status == ZS_OK) status = zs_outline_create(out, l.rings, l.ring_count);
    free(l.trail);
    free(l.places);
    free(l.vertices);
    free(l.rings);
    return status;
}
