/* Cuts polygons into triangles by clipping ears (Meisters, 1975), as they are seen along their normals.
 *
 * A polygon may touch itself, as one with a slit to a hole does. Whatever its shape, n corners give n - 2
 * triangles whose boundary is the polygon's, so a closed mesh stays closed. */
#include "base/heartbeat.h"
#include "geometry/read/meshes/reader.h"

#define NONE UINT32_MAX

typedef struct corner {
    double u, v;
    uint32_t vertex, before, after;
    uint32_t blocker; /* a corner that was found inside this one's triangle, or NONE */
    bool convex, listed, clipped;
} corner;

typedef struct ring {
    corner *corners;
    uint32_t *reflex, reflex_count; /* Only a corner that is not convex can spoil an ear. */
    uint64_t tests;
} ring;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static double turn_at(const ring *p, uint32_t i) {
    const corner *c = &p->corners[i];
    return turn(&p->corners[c->before], c, &p->corners[c->after]);
}

static void classify(ring *p, uint32_t i) {
    p->corners[i].convex = turn_at(p, i) > 0;
    if (p->corners[i].convex || p->corners[i].listed) return;
    p->corners[i].listed = true;
    p->reflex[p->reflex_count++] = i;
}

static bool coincide(const corner *a, const corner *b) {
    return a->u == b->u && a->v == b->v;
}

/* Drops the axis along which Newell's normal is longest, so that the polygon runs anticlockwise. */
static void project(corner *corners, uint32_t count, const double *coordinates) {
    const double *origin = coordinates + 3 * (size_t)corners[0].vertex;
    double normal[3] = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double *a = coordinates + 3 * (size_t)corners[i].vertex;
        const double *b = coordinates + 3 * (size_t)corners[i + 1].vertex;
        for (int k = 0, u = 1, v = 2; k < 3; u = v, v = k++)
            normal[k] += (a[u] - origin[u]) * (b[v] - origin[v]) - (a[v] - origin[v]) * (b[u] - origin[u]);
    }
    int axis = 0;
    for (int k = 1; k < 3; k++)
        if (fabs(normal[k]) > fabs(normal[axis])) axis = k;
    const int u = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, v = 3 - axis - u;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].u = coordinates[3 * (size_t)corners[i].vertex + u];
        corners[i].v = coordinates[3 * (size_t)corners[i].vertex + v];
    }
}

/* A repeated corner, or the tip of a spike without width. */
static bool is_spike(const ring *p, uint32_t i) {
    const corner *b = &p->corners[i], *a = &p->corners[b->before], *c = &p->corners[b->after];
    return turn(a, b, c) == 0 && (b->u - a->u) * (c->u - b->u) + (b->v - a->v) * (c->v - b->v) <= 0;
}

/* Whether what is left of the polygon winds around the centre of the triangle at corner i. */
static bool covers_centre(const ring *p, uint32_t i) {
    const corner *b = &p->corners[i], *a = &p->corners[b->before], *c = &p->corners[b->after];
    const corner centre = {.u = (a->u + b->u + c->u) / 3, .v = (a->v + b->v + c->v) / 3};
    int winding = 0;
    const corner *from = b;
    do {
        const corner *to = &p->corners[from->after];
        const bool rises = to->v > centre.v;
        if ((from->v > centre.v) != rises && (turn(from, to, &centre) > 0) == rises)
            winding += rises ? 1 : -1;
        from = to;
    } while (from != b);
    return winding > 0;
}

/* Whether the edge from q, which is on the side ab or bc, leads into the triangle. */
static bool enters(const corner *a, const corner *b, const corner *c, const corner *q, const corner *to) {
    return (turn(a, b, q) > 0 || turn(a, b, to) > 0) && (turn(b, c, q) > 0 || turn(b, c, to) > 0);
}

/* Another corner may touch the ear's two sides from beyond a slit. But from there a slit looks the same as a
 * strip of no width, so the ear's centre must then be tested. */
static bool is_ear(ring *p, uint32_t i) {
    corner *b = &p->corners[i];
    const corner *a = &p->corners[b->before], *c = &p->corners[b->after];
    if (!(turn(a, b, c) > 0)) return is_spike(p, i);
    if (b->blocker != NONE && !p->corners[b->blocker].clipped) return false;
    bool touched = false;
    for (uint32_t k = p->reflex_count; k-- > 0;) {
        corner *q = &p->corners[p->reflex[k]];
        if (q->clipped || q->convex) {
            q->listed = false;
            p->reflex[k] = p->reflex[--p->reflex_count];
            continue;
        }
        const bool meets = turn(c, a, q) >= 0 && turn(a, b, q) >= 0 && turn(b, c, q) >= 0;
        if (!meets || q == b || coincide(q, a) || coincide(q, c)) continue;
        if (turn(a, b, q) > 0 && turn(b, c, q) > 0) {
            b->blocker = p->reflex[k];
            return false;
        }
        if (enters(a, b, c, q, &p->corners[q->before]) || enters(a, b, c, q, &p->corners[q->after]))
            return false;
        touched = true;
    }
    return !touched || covers_centre(p, i);
}

/* Moves *i from the corner that was clipped last to the next one.
 *
 * A spike goes at once, since the test for an ear assumes that there is none. Otherwise a corner is passed
 * over if possible, which gives fewer slivers than a fan. A polygon that crosses itself may have no ear, and
 * loses its flattest corner. */
static zs_status find_ear(ring *p, uint32_t *i) {
    const uint32_t a = p->corners[*i].before, c = p->corners[*i].after, beyond = p->corners[c].after;
    ZS_TRY(zs_heartbeat_at(++p->tests));
    *i = is_spike(p, a) ? a : is_spike(p, c) ? c : is_ear(p, beyond) ? beyond : NONE;
    if (*i != NONE) return ZS_OK;
    uint32_t at = *i = a;
    do {
        ZS_TRY(zs_heartbeat_at(++p->tests));
        if (is_ear(p, at)) {
            *i = at;
            break;
        }
        if (fabs(turn_at(p, at)) < fabs(turn_at(p, *i))) *i = at;
        at = p->corners[at].after;
    } while (at != a);
    return ZS_OK;
}

static zs_status triangulate(ring *p, uint32_t *triangles, uint32_t count, const double *coordinates) {
    for (uint32_t i = 0; i < count; i++)
        p->corners[i] = (corner){.vertex = triangles[i < 2 ? i : 3 * i - 4],
                                 .before = (i ? i : count) - 1,
                                 .after = i + 1 < count ? i + 1 : 0,
                                 .blocker = NONE};
    project(p->corners, count, coordinates);
    p->reflex_count = 0;
    for (uint32_t i = 0; i < count; i++) classify(p, i);

    /* Trying corner 1 first cuts a convex quad from corner 0 to 2, as other programs do. */
    for (uint32_t i = count - 1; count >= 3; count--) {
        if (count > 3)
            ZS_TRY(find_ear(p, &i));
        else
            i = p->corners[i].after;
        corner *b = &p->corners[i], *a = &p->corners[b->before], *c = &p->corners[b->after];
        *triangles++ = a->vertex;
        *triangles++ = b->vertex;
        *triangles++ = c->vertex;
        b->clipped = true;
        a->after = b->after;
        c->before = b->before;
        a->blocker = c->blocker = NONE;
        classify(p, b->before); /* Removing a slit joins two angles, so a corner can become reflex. */
        classify(p, b->after);
    }
    return ZS_OK;
}

zs_status zs_soup_triangulate(zs_soup_reader *r) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < r->polygons.count; i++)
        if (r->polygons.items[i].corner_count > most) most = r->polygons.items[i].corner_count;
    if (!most) return ZS_OK;
    ring p = {.corners = calloc(most, sizeof *p.corners), .reflex = calloc(most, sizeof *p.reflex)};
    zs_status status = p.corners && p.reflex ? ZS_OK : ZS_FAIL_MEMORY();
    for (uint32_t i = 0; status == ZS_OK && i < r->polygons.count; i++)
        status = triangulate(&p, r->soup->corners.items + r->polygons.items[i].first,
                             r->polygons.items[i].corner_count, r->soup->coordinates.items);
    free(p.corners);
    free(p.reflex);
    return status;
}
