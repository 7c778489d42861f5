/* Keeps the invariants of overlay.h through each collapse. */
#include "meshing/edit/overlay.h"

#include <string.h>

#include "base/array.h"
#include "base/heartbeat.h"

/* An event is 8 times a full edge (named by a corner), plus START, END, or SIDE + the side crossed. */
enum { START, END, SIDE, KIND_BITS = 3, KIND_MASK = 7 };

typedef struct event_list {
    uint32_t *events, count;
} event_list;

typedef ZS_ARRAY(uint32_t) number_array;

struct zs_overlay {
    const zs_surface *surface;
    uint32_t *full;    /* The full mesh's vertex at each corner. */
    event_list *lists; /* The events in each triangle. */
    /* The rest is scratch for one collapse, and is zero or empty between them. Triangle i of the new fan lies
     * between the spokes i and i + 1, which run from ring[0] to ring[i] and ring[i + 1]. */
    uint32_t *spokes; /* For each full edge, a bit for each spoke that it crosses. */
    uint8_t *homes;   /* For each vertex, the triangle of the fan that it is assigned to. */
    number_array fan[ZS_MOST_VALENCE], edges, placed;
};

static zs_status set_list(event_list *list, const uint32_t *events, uint32_t count) {
    free(list->events);
    *list = (event_list){0};
    if (!count) return ZS_OK;
    *list = (event_list){malloc(count * sizeof *events), count};
    if (!list->events) return ZS_FAIL_MEMORY();
    memcpy(list->events, events, count * sizeof *events);
    return ZS_OK;
}

zs_status zs_overlay_create(zs_overlay **out, const zs_surface *s) {
    zs_overlay *o = *out = calloc(1, sizeof *o);
    if (!o) return ZS_FAIL_MEMORY();
    const size_t corners = 3 * (size_t)s->triangle_count;
    o->surface = s;
    o->full = malloc(corners * sizeof *o->full);
    o->lists = calloc(s->triangle_count, sizeof *o->lists);
    o->spokes = calloc(corners, sizeof *o->spokes);
    o->homes = calloc(s->vertex_count, sizeof *o->homes);
    if (!o->full || !o->lists || !o->spokes || !o->homes) return ZS_FAIL_MEMORY();
    memcpy(o->full, s->vertices, corners * sizeof *o->full);
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        ZS_TRY(zs_heartbeat_at(t));
        if (*zs_surface_triangle(s, t) == ZS_NONE) continue;
        uint32_t events[6], count = 0;
        for (uint32_t side = 3 * t; side < 3 * t + 3; side++) {
            const uint32_t from = s->vertices[side], to = s->vertices[zs_corner_after(side)];
            if (from > to && zs_surface_side(s, to, from) != ZS_NONE) continue; /* Its twin lists it. */
            events[count++] = side << KIND_BITS | START;
            events[count++] = side << KIND_BITS | END;
        }
        ZS_TRY(set_list(&o->lists[t], events, count));
    }
    return ZS_OK;
}

void zs_overlay_destroy(zs_overlay *o) {
    if (!o) return;
    for (uint32_t t = 0; o->lists && t < o->surface->triangle_count; t++) free(o->lists[t].events);
    for (int i = 0; i < ZS_MOST_VALENCE; i++) free(o->fan[i].items);
    free(o->full);
    free(o->lists);
    free(o->spokes);
    free(o->homes);
    free(o->edges.items);
    free(o->placed.items);
    free(o);
}

typedef struct collapse {
    const zs_star *star;
    vec origin, ring[ZS_MOST_VALENCE]; /* The position of the star's ring[0], and the ring relative to it. */
    int last;                          /* The fan's triangles are numbered from 1 to this. */
    double limit;                      /* The square of the tolerance. */
} collapse;

static vec from_origin(const zs_overlay *o, const collapse *c, uint32_t vertex) {
    return vec_sub(o->surface->points[vertex], c->origin);
}

/* Chooses a triangle of the fan for a removed vertex at p. Returns 0 if none is within the tolerance. */
static int find_home(const collapse *c, vec p, int likely) {
    if (point_over_triangle(p, c->ring[likely], c->ring[likely + 1]) <= c->limit) return likely;
    for (int i = 1; i <= c->last; i++)
        if (i != likely && point_over_triangle(p, c->ring[i], c->ring[i + 1]) <= c->limit) return i;
    int home = c->last;
    double least = point_to_segment(p, c->ring[c->last + 1]);
    for (int i = 1; i <= c->last; i++) {
        const double spoke = point_to_segment(p, c->ring[i]),
                     rim = point_to_segment(vec_sub(p, c->ring[i]), vec_sub(c->ring[i + 1], c->ring[i]));
        const double nearer = rim < spoke ? rim : spoke;
        if (nearer < least) {
            least = nearer;
            home = i;
        }
    }
    return least <= c->limit ? home : 0;
}

/* The event of an edge crossing the side of a fan's triangle that is `turn` sides after its first spoke. */
static uint32_t crossing(const collapse *c, uint32_t edge, int triangle, uint32_t turn) {
    return edge << KIND_BITS | (SIDE + (c->star->corners[triangle] + turn) % 3);
}

/* Moves the events of the star's i-th triangle into the fan, except crossings of the sides that disappear. An
 * edge then crosses a spoke if it has an odd number of events before that spoke. */
static zs_status distribute(zs_overlay *o, const collapse *c, int i, bool *within) {
    const zs_star *star = c->star;
    const event_list list = o->lists[star->corners[i] / 3];
    const int successor = i < 1 ? 1 : i > c->last ? c->last : i; /* It has the same outer side. */
    const uint32_t outer = SIDE + zs_corner_after(star->corners[i]) % 3;
    for (uint32_t n = 0; n < list.count; n++) {
        uint32_t event = list.events[n];
        const uint32_t edge = event >> KIND_BITS, kind = event & KIND_MASK;
        int home = successor;
        if (kind >= SIDE) {
            if (kind != outer) continue;
            event = crossing(c, edge, successor, (uint32_t)(1 + i - successor));
        } else {
            const uint32_t vertex = o->full[kind == START ? edge : zs_corner_after(edge)];
            if (vertex != star->ring[i] && vertex != star->ring[i + 1]) {
                if (!o->homes[vertex]) {
                    ZS_TRY(ZS_PUSH(o->placed, vertex));
                    o->homes[vertex] = (uint8_t)find_home(c, from_origin(o, c, vertex), successor);
                }
                home = o->homes[vertex];
                *within = home != 0;
                if (!*within) return ZS_OK;
            }
        }
        ZS_TRY(ZS_PUSH(o->fan[home], event));
        if (!o->spokes[edge]) ZS_TRY(ZS_PUSH(o->edges, edge));
        o->spokes[edge] ^= UINT32_MAX << home << 1;
    }
    return ZS_OK;
}

static zs_status cross_spokes(zs_overlay *o, const collapse *c, uint32_t edge, bool *within) {
    const vec p = from_origin(o, c, o->full[edge]), q = from_origin(o, c, o->full[zs_corner_after(edge)]);
    for (uint32_t rest = o->spokes[edge]; rest; rest &= rest - 1) {
        const int spoke = (int)zs_lowest_bit(rest);
        *within = segment_to_segment(p, q, c->ring[spoke]) <= c->limit;
        if (!*within) return ZS_OK;
        ZS_TRY(ZS_PUSH(o->fan[spoke - 1], crossing(c, edge, spoke - 1, 2)));
        ZS_TRY(ZS_PUSH(o->fan[spoke], crossing(c, edge, spoke, 0)));
    }
    return ZS_OK;
}

zs_status zs_overlay_collapse(zs_overlay *o, const zs_star *star, double tolerance, bool *within) {
    collapse c = {star, o->surface->points[star->ring[0]], .last = star->count - 2,
                  .limit = tolerance * tolerance};
    for (int i = 0; i < star->count; i++) c.ring[i] = from_origin(o, &c, star->ring[i]);
    *within = find_home(&c, from_origin(o, &c, star->centre), 1); /* This is the likeliest to fail. */
    for (int i = 0; *within && i < star->count; i++) ZS_TRY(distribute(o, &c, i, within));
    for (uint32_t n = 0; n < o->edges.count; n++) {
        const uint32_t edge = o->edges.items[n];
        if (*within && o->spokes[edge]) ZS_TRY(cross_spokes(o, &c, edge, within));
        o->spokes[edge] = 0;
    }
    for (uint32_t n = 0; n < o->placed.count; n++) o->homes[o->placed.items[n]] = 0;
    o->edges.count = o->placed.count = 0;
    for (int i = 0; i < star->count; i++) {
        if (*within) ZS_TRY(set_list(&o->lists[star->corners[i] / 3], o->fan[i].items, o->fan[i].count));
        o->fan[i].count = 0;
    }
    return ZS_OK;
}
