/* Keeps the invariants of overlay.h through each edit. */
#include "meshing/edit/overlay.h"

#include <string.h>

#include "base/array.h"
#include "base/heartbeat.h"

/* An event is 8 times a full edge (named by a corner), plus START, END, or SIDE + the side crossed. */
enum { START, END, SIDE, KIND_BITS = 3, KIND_MASK = 7, FEW_EVENTS = 6 };

typedef struct event_list {
    uint32_t count, capacity; /* The capacity is that of `many`, or 0 while `few` is in use. */
    union {
        uint32_t few[FEW_EVENTS], *many;
    };
} event_list;

typedef ZS_ARRAY(uint32_t) number_array;

/* A full edge, and a bit for each spoke that it crosses. */
typedef struct route {
    uint32_t edge, spokes;
} route;

/* One worker's scratch for an edit, which is zero or empty between edits. */
typedef struct scratch {
    number_array fan[ZS_MOST_VALENCE], placed, used; /* `used` lists the entries of `routes` in use. */
    route *routes;                                   /* a hash table whose keys are 1 + an edge */
    uint32_t route_capacity;
} scratch;

struct zs_overlay {
    const zs_surface *surface;
    const vec *points;
    const float *limits;
    uint32_t *full;    /* The full mesh's vertex at each corner. */
    event_list *lists; /* The events in each triangle. */
    /* During an edit, the triangle of the fan that each removed vertex is assigned to. All the ends at such a
     * vertex are in one list, so only one worker sees it. */
    uint8_t *homes;
    int workers;
    scratch scratches[];
};

static const uint32_t *events_of(const event_list *list) {
    return list->capacity ? list->many : list->few;
}

static zs_status set_list(event_list *list, const uint32_t *events, uint32_t count) {
    if (list->capacity && (!count || count > list->capacity)) {
        free(list->many);
        *list = (event_list){0};
    }
    if (!list->capacity && count > FEW_EVENTS) {
        if (!(list->many = malloc(2 * (size_t)count * sizeof *events))) return ZS_FAIL_MEMORY();
        list->capacity = 2 * count;
    }
    list->count = count;
    if (count) memcpy(list->capacity ? list->many : list->few, events, count * sizeof *events);
    return ZS_OK;
}

zs_status zs_overlay_create(zs_overlay **out, const zs_surface *s, const vec *points, const float *limits,
                            int workers) {
    zs_overlay *o = *out = calloc(1, sizeof *o + (size_t)workers * sizeof *o->scratches);
    if (!o) return ZS_FAIL_MEMORY();
    const size_t corners = 3 * (size_t)s->triangle_count;
    *o = (zs_overlay){s, points, limits, .workers = workers};
    o->full = malloc(corners * sizeof *o->full);
    o->lists = calloc(s->triangle_count, sizeof *o->lists);
    o->homes = calloc(s->vertex_count, sizeof *o->homes);
    if (!o->full || !o->lists || !o->homes) return ZS_FAIL_MEMORY();
    memcpy(o->full, s->vertices, corners * sizeof *o->full);
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        ZS_TRY(zs_heartbeat_at(t));
        event_list *list = &o->lists[t];
        for (uint32_t side = 3 * t; side < 3 * t + 3 && s->vertices[side] != ZS_NONE; side++) {
            const uint32_t from = s->vertices[side], to = s->vertices[zs_corner_after(side)];
            if (from > to) continue; /* Its twin lists it. */
            list->few[list->count++] = side << KIND_BITS | START;
            list->few[list->count++] = side << KIND_BITS | END;
        }
    }
    return ZS_OK;
}

void zs_overlay_destroy(zs_overlay *o) {
    if (!o) return;
    for (uint32_t t = 0; o->lists && t < o->surface->triangle_count; t++)
        if (o->lists[t].capacity) free(o->lists[t].many);
    for (scratch *s = o->scratches; s < o->scratches + o->workers; s++) {
        for (int i = 0; i < ZS_MOST_VALENCE; i++) free(s->fan[i].items);
        free(s->placed.items);
        free(s->used.items);
        free(s->routes);
    }
    free(o->full);
    free(o->lists);
    free(o->homes);
    free(o);
}

/* These two give the square of the distance that is allowed. */
static double vertex_limit(const zs_overlay *o, uint32_t vertex, double tolerance) {
    tolerance *= (double)o->limits[vertex];
    return tolerance * tolerance;
}

static double edge_limit(const zs_overlay *o, uint32_t edge, double tolerance) {
    const double a = vertex_limit(o, o->full[edge], tolerance),
                 b = vertex_limit(o, o->full[zs_corner_after(edge)], tolerance);
    return a > b ? a : b;
}

static uint32_t end_of(const zs_overlay *o, uint32_t event) {
    return o->full[(event & KIND_MASK) == START ? event >> KIND_BITS : zs_corner_after(event >> KIND_BITS)];
}

/* Whether an edge has a point near the segment from `origin` to origin + along. */
static bool passes_near(const zs_overlay *o, uint32_t edge, vec origin, vec along, double tolerance) {
    const vec p = vec_sub(o->points[o->full[edge]], origin),
              q = vec_sub(o->points[o->full[zs_corner_after(edge)]], origin);
    return segment_to_segment(p, q, along) <= edge_limit(o, edge, tolerance);
}

/* An edit fills a polygon with a fan of triangles. Triangle i lies between the spokes i and i + 1, which run
 * from ring[0] to ring[i] and ring[i + 1]. */
typedef struct edit {
    zs_overlay *overlay;
    scratch *scratch;
    const uint32_t *corners;           /* the corner that each triangle of the fan will have at ring[0] */
    vec origin, ring[ZS_MOST_VALENCE]; /* The position of ring[0], and the ring relative to it. */
    int last;                          /* The fan's triangles are numbered from 1 to this. */
    double tolerance;
    uint32_t mask; /* of the part of the table of routes that is in use */
    bool within;
} edit;

static void start(edit *e, zs_overlay *o, int worker, const uint32_t *ring, int count, double tolerance) {
    e->overlay = o;
    e->scratch = &o->scratches[worker];
    e->origin = o->surface->points[ring[0]];
    for (int i = 0; i < count; i++) e->ring[i] = vec_sub(o->surface->points[ring[i]], e->origin);
    e->last = count - 2;
    e->tolerance = tolerance;
    e->within = true;
}

static zs_status make_room(edit *e, size_t events) {
    scratch *s = e->scratch;
    for (e->mask = 63; e->mask < events + events / 4;) e->mask = 2 * e->mask + 1;
    if (e->mask < s->route_capacity) return ZS_OK;
    free(s->routes);
    s->routes = calloc((size_t)e->mask + 1, sizeof *s->routes);
    s->route_capacity = s->routes ? e->mask + 1 : 0;
    return s->routes ? ZS_OK : ZS_FAIL_MEMORY();
}

/* Chooses a triangle of the fan for a removed vertex. Returns 0 if none is within the tolerance. */
static int find_home(const edit *e, uint32_t vertex, int likely) {
    const vec p = vec_sub(e->overlay->points[vertex], e->origin);
    const double limit = vertex_limit(e->overlay, vertex, e->tolerance);
    if (point_over_triangle(p, e->ring[likely], e->ring[likely + 1]) <= limit) return likely;
    for (int i = 1; i <= e->last; i++)
        if (i != likely && point_over_triangle(p, e->ring[i], e->ring[i + 1]) <= limit) return i;
    int home = e->last;
    double least = point_to_segment(p, e->ring[e->last + 1]);
    for (int i = 1; i <= e->last; i++) {
        const double spoke = point_to_segment(p, e->ring[i]),
                     rim = point_to_segment(vec_sub(p, e->ring[i]), vec_sub(e->ring[i + 1], e->ring[i]));
        const double nearer = rim < spoke ? rim : spoke;
        if (nearer < least) {
            least = nearer;
            home = i;
        }
    }
    return least <= limit ? home : 0;
}

/* The event of an edge crossing the side of a fan's triangle that is `turn` sides after its first spoke. */
static uint32_t crossing(const edit *e, uint32_t edge, int triangle, uint32_t turn) {
    return edge << KIND_BITS | (SIDE + (e->corners[triangle] + turn) % 3);
}

/* An edge crosses a spoke if it has an odd number of events before that spoke. */
static zs_status assign(edit *e, uint32_t event, int home) {
    scratch *s = e->scratch;
    const uint32_t key = 1 + (event >> KIND_BITS);
    uint32_t i = (key * 0x9e3779b1u >> 7) & e->mask;
    while (s->routes[i].edge && s->routes[i].edge != key) i = (i + 1) & e->mask;
    if (!s->routes[i].edge) ZS_TRY(ZS_PUSH(s->used, i));
    s->routes[i] = (route){key, s->routes[i].spokes ^ UINT32_MAX << home << 1};
    return ZS_PUSH(s->fan[home], event);
}

/* The triangle of the fan that has the polygon's side from ring[i] to ring[i + 1]. */
static int triangle_along(const edit *e, int i) {
    return i < 1 ? 1 : i > e->last ? e->last : i;
}

/* Moves the events of an old triangle into the fan, except crossings of the sides that disappear. Its `count`
 * sides from `side` on are the polygon's from ring[first] on. */
static zs_status distribute(edit *e, uint32_t side, int first, int count) {
    zs_overlay *o = e->overlay;
    const event_list *list = &o->lists[side / 3];
    const uint32_t *events = events_of(list), *vertices = o->surface->vertices;
    const uint32_t from = vertices[side], to = vertices[zs_corner_after(side)];
    const uint32_t beyond = count > 1 ? vertices[zs_corner_before(side)] : ZS_NONE;
    for (uint32_t n = 0; n < list->count; n++) {
        uint32_t event = events[n];
        const uint32_t kind = event & KIND_MASK;
        int home = triangle_along(e, first);
        if (kind >= SIDE) {
            const int later = (int)((kind - SIDE + 3 - side % 3) % 3), i = (first + later) % (e->last + 2);
            if (later >= count) continue;
            home = triangle_along(e, i);
            event = crossing(e, event >> KIND_BITS, home, (uint32_t)(1 + i - home));
        } else {
            const uint32_t vertex = end_of(o, event);
            if (vertex == beyond) {
                home = triangle_along(e, (first + 1) % (e->last + 2));
            } else if (vertex != from && vertex != to) {
                if (!o->homes[vertex]) {
                    ZS_TRY(ZS_PUSH(e->scratch->placed, vertex));
                    o->homes[vertex] = (uint8_t)find_home(e, vertex, home);
                }
                home = o->homes[vertex];
                e->within = home != 0;
                if (!e->within) return ZS_OK;
            }
        }
        ZS_TRY(assign(e, event, home));
    }
    return ZS_OK;
}

static zs_status cross_spokes(edit *e, uint32_t edge, uint32_t spokes) {
    for (; spokes && e->within; spokes &= spokes - 1) {
        const int spoke = (int)zs_lowest_bit(spokes);
        e->within = passes_near(e->overlay, edge, e->origin, e->ring[spoke], e->tolerance);
        ZS_TRY(ZS_PUSH(e->scratch->fan[spoke - 1], crossing(e, edge, spoke - 1, 2)));
        ZS_TRY(ZS_PUSH(e->scratch->fan[spoke], crossing(e, edge, spoke, 0)));
    }
    return ZS_OK;
}

/* Routes the edges over the spokes, stores the fan's lists if all is within the tolerance, and clears the
 * scratch. */
static zs_status finish(edit *e, bool *within) {
    scratch *s = e->scratch;
    for (uint32_t n = 0; n < s->used.count; n++) {
        route *r = &s->routes[s->used.items[n]];
        ZS_TRY(cross_spokes(e, r->edge - 1, r->spokes & ((2u << e->last) - 1)));
        *r = (route){0};
    }
    for (uint32_t n = 0; n < s->placed.count; n++) e->overlay->homes[s->placed.items[n]] = 0;
    s->used.count = s->placed.count = 0;
    for (int i = 1; i <= e->last; i++) {
        if (e->within)
            ZS_TRY(set_list(&e->overlay->lists[e->corners[i] / 3], s->fan[i].items, s->fan[i].count));
        s->fan[i].count = 0;
    }
    *within = e->within;
    return ZS_OK;
}

zs_status zs_overlay_collapse(zs_overlay *o, int worker, const zs_star *star, double tolerance,
                              bool *within) {
    edit e;
    start(&e, o, worker, star->ring, star->count, tolerance);
    e.corners = star->corners;
    *within = find_home(&e, star->centre, 1); /* This is the likeliest to fail. */
    if (!*within) return ZS_OK;
    size_t events = 0;
    for (int i = 0; i < star->count; i++) events += o->lists[star->corners[i] / 3].count;
    ZS_TRY(make_room(&e, events));
    for (int i = 0; e.within && i < star->count; i++)
        ZS_TRY(distribute(&e, zs_corner_after(star->corners[i]), i, 1));
    ZS_TRY(finish(&e, within));
    if (*within) ZS_TRY(set_list(&o->lists[star->corners[0] / 3], NULL, 0));
    return *within ? set_list(&o->lists[star->corners[star->count - 1] / 3], NULL, 0) : ZS_OK;
}

zs_status zs_overlay_flip(zs_overlay *o, int worker, uint32_t side, uint32_t opposite, double tolerance,
                          bool *within) {
    const uint32_t *v = o->surface->vertices, apex = zs_corner_before(side),
                   other = zs_corner_before(opposite);
    const uint32_t corners[3] = {0, apex, zs_corner_after(opposite)};
    edit e;
    start(&e, o, worker, (const uint32_t[]){v[apex], v[side], v[other], v[opposite]}, 4, tolerance);
    e.corners = corners;
    ZS_TRY(make_room(&e, (size_t)o->lists[side / 3].count + o->lists[opposite / 3].count));
    ZS_TRY(distribute(&e, zs_corner_after(opposite), 1, 2));
    if (e.within) ZS_TRY(distribute(&e, zs_corner_after(side), 3, 2));
    return finish(&e, within);
}

static bool is_near_triangle(vec p, vec a, vec b, double limit) {
    return point_over_triangle(p, a, b) <= limit || point_to_segment(p, a) <= limit ||
           point_to_segment(p, b) <= limit || point_to_segment(vec_sub(p, a), vec_sub(b, a)) <= limit;
}

bool zs_overlay_may_move(const zs_overlay *o, const zs_star *star, vec point, double tolerance) {
    if (vec_square(vec_sub(o->points[star->centre], point)) > vertex_limit(o, star->centre, tolerance))
        return false;
    for (int i = 0; i < star->count; i++) {
        const event_list *list = &o->lists[star->corners[i] / 3];
        const vec a = vec_sub(o->surface->points[star->ring[i]], point);
        const vec b = vec_sub(o->surface->points[star->ring[i + 1]], point);
        uint32_t checked = ZS_NONE;
        for (const uint32_t *event = events_of(list), *end = event + list->count; event < end; event++) {
            const uint32_t kind = *event & KIND_MASK;
            if (kind == SIDE + star->corners[i] % 3 &&
                !passes_near(o, *event >> KIND_BITS, point, a, tolerance))
                return false;
            if (kind >= SIDE || end_of(o, *event) == checked) continue;
            checked = end_of(o, *event);
            if (!is_near_triangle(vec_sub(o->points[checked], point), a, b,
                                  vertex_limit(o, checked, tolerance)))
                return false;
        }
    }
    return true;
}
