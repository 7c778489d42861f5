/* Closes the holes of an oriented surface. The edges whose sides do not cancel form loops, and each loop is
 * filled with triangles between its own vertices. Those may overlap: in a flat hole they then cancel, so any
 * choice gives the same solid. */
#include "geometry/data/mesh/surface.h"

#include <string.h>

#include "base/hash_map.h"

/* An ear is a vertex of a loop, with the triangle that cuts it off. It is stale if its neighbours have
 * changed.
 */
typedef struct ear {
    double cost;
    uint32_t tip, previous, next;
} heap_item;

static bool before(const heap_item *a, const heap_item *b) {
    return a->cost != b->cost ? a->cost < b->cost : a->tip < b->tip;
}

#include "base/heap.inl"

/* A side that the filling needs. Those from one vertex form a list. */
typedef struct gap {
    uint32_t end, next;
} gap;

typedef struct filler {
    zs_surface *s;
    ZS_ARRAY(gap) gaps;
    /* For each vertex: its first gap, its place on the path, and its neighbours in the loop in hand. */
    uint32_t *first, *place, *previous, *next;
    ZS_ARRAY(uint32_t) path;
    heap ears;
} filler;

static zs_status list_gaps(filler *f) {
    const zs_surface *s = f->s;
    for (uint32_t side = 0; side < 3 * s->faces.count; side++) {
        int excess = zs_side_direction(s, side);
        uint32_t other = s->ring[side];
        for (; other > side; other = s->ring[other]) excess += zs_side_direction(s, other);
        if (other != side) continue; /* The edge's first side speaks for it. */
        const uint32_t a = zs_side_start(s, side), b = zs_side_end(s, side);
        const uint32_t start = (a < b) == (excess < 0) ? a : b;
        for (int i = 0; i < abs(excess); i++) {
            ZS_TRY(ZS_PUSH(f->gaps, ((gap){a ^ b ^ start, f->first[start]})));
            f->first[start] = f->gaps.count - 1;
        }
    }
    return ZS_OK;
}

/* Short cuts come first, which zips a long crack shut. An ear that turns against the loop would cover the
 * surface beside the hole, so it waits longer. */
static zs_status offer_ear(filler *f, uint32_t tip, zs_vec normal) {
    const zs_vec *points = f->s->points.items;
    const zs_vec in = zs_vec_sub(points[tip], points[f->previous[tip]]),
                 out = zs_vec_sub(points[f->next[tip]], points[tip]);
    const double length = zs_vec_length(zs_vec_step(in, 1, out));
    const bool is_convex = zs_vec_dot(zs_vec_cross(in, out), normal) > 0x1p-10 * length * length;
    return heap_push(&f->ears,
                     (heap_item){is_convex ? length : 16 * length, tip, f->previous[tip], f->next[tip]});
}

static zs_status fill_loop(filler *f, const uint32_t *loop, uint32_t count) {
    const zs_vec *points = f->s->points.items;
    zs_vec normal = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        f->next[loop[i]] = loop[(i + 1) % count];
        f->previous[loop[(i + 1) % count]] = loop[i];
        normal = zs_vec_step(normal, 1, zs_vec_cross(points[loop[i]], points[f->next[loop[i]]]));
    }
    normal = zs_vec_unit(normal);
    f->ears.count = 0;
    for (uint32_t i = 0; i < count; i++) ZS_TRY(offer_ear(f, loop[i], normal));
    while (count > 2) {
        const heap_item ear = heap_pop(&f->ears);
        if (f->previous[ear.tip] != ear.previous || f->next[ear.tip] != ear.next) continue;
        ZS_TRY(zs_heartbeat_at(count--));
        ZS_TRY(ZS_PUSH(f->s->faces, ((zs_face){{ear.previous, ear.tip, ear.next}, 1, .is_filling = true})));
        f->next[ear.previous] = ear.next;
        f->previous[ear.next] = ear.previous;
        f->next[ear.tip] = ZS_ABSENT;
        ZS_TRY(offer_ear(f, ear.previous, normal));
        ZS_TRY(offer_ear(f, ear.next, normal));
    }
    return ZS_OK;
}

/* As many gaps leave a vertex as enter it, so a walk along them can end only where it began. Whenever it
 * meets itself, the loop that it has made is filled. */
static zs_status walk_from(filler *f, uint32_t vertex) {
    f->path.count = 0;
    while (f->first[vertex] != ZS_ABSENT) {
        f->place[vertex] = f->path.count;
        ZS_TRY(ZS_PUSH(f->path, vertex));
        const gap step = f->gaps.items[f->first[vertex]];
        f->first[vertex] = step.next;
        vertex = step.end;
        const uint32_t place = f->place[vertex];
        if (place >= f->path.count || f->path.items[place] != vertex) continue;
        ZS_TRY(fill_loop(f, f->path.items + place, f->path.count - place));
        f->path.count = place;
    }
    return ZS_OK;
}

zs_status zs_surface_fill_holes(zs_surface *s) {
    const size_t count = s->points.count;
    uint32_t *numbers = malloc(4 * count * sizeof *numbers);
    if (!numbers) return ZS_FAIL_MEMORY();
    memset(numbers, 0xff, 2 * count * sizeof *numbers);
    filler f = {s, .first = numbers, .place = numbers + count, .previous = numbers + 2 * count,
                .next = numbers + 3 * count};
    zs_status status = list_gaps(&f);
    for (uint32_t vertex = 0; vertex < count && status == ZS_OK; vertex++) status = walk_from(&f, vertex);
    free(numbers);
    free(f.gaps.items);
    free(f.path.items);
    free(f.ears.items);
    return status;
}
