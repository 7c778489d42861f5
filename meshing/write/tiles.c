/* Cuts a region into tiles by halving it recursively across its longer side. Each loop is clipped to a half
 * by the Sutherland-Hodgman method, which runs along the cut wherever the loop was beyond it. */
#include "meshing/write/tiles.h"

#include <math.h>

typedef struct vertex {
    double at[2];
} vertex;

typedef struct clipped {
    ZS_ARRAY(vertex) vertices;
    ZS_ARRAY(zs_polyline) loops;
} clipped;

/* The points whose coordinate along an axis is at most, or at least, that of a cut. */
typedef struct half_plane {
    int axis;
    double cut;
    bool is_high;
} half_plane;

static bool holds(half_plane half, const double p[2]) {
    return half.is_high ? p[half.axis] >= half.cut : p[half.axis] <= half.cut;
}

/* Both halves compute the same bits for a crossing, so they meet exactly. */
static vertex crossing(half_plane half, const double from[2], const double to[2]) {
    const int axis = half.axis, other = 1 - axis;
    const double fraction = (half.cut - from[axis]) / (to[axis] - from[axis]);
    vertex v;
    v.at[axis] = half.cut;
    v.at[other] = from[other] + fraction * (to[other] - from[other]);
    return v;
}

/* Adds a vertex to the loop that starts at `first`. Runs along a cut are merged, so they do not pile up. */
static zs_status add_vertex(clipped *out, uint32_t first, vertex v) {
    while (out->vertices.count >= first + 2 &&
           zs_are_along_an_axis(out->vertices.items[out->vertices.count - 2].at,
                                out->vertices.items[out->vertices.count - 1].at, v.at))
        out->vertices.count--;
    return ZS_PUSH(out->vertices, v);
}

static zs_status clip_loop(const zs_loops *region, zs_polyline loop, half_plane half, clipped *out) {
    const uint32_t first = out->vertices.count;
    const double *from = region->vertices[loop.first + loop.count - 1];
    for (uint32_t i = loop.first; i < loop.first + loop.count; i++) {
        const double *to = region->vertices[i];
        if (holds(half, from) != holds(half, to)) ZS_TRY(add_vertex(out, first, crossing(half, from, to)));
        if (holds(half, to)) ZS_TRY(add_vertex(out, first, (vertex){{to[0], to[1]}}));
        from = to;
    }
    const zs_polyline kept = {first, out->vertices.count - first, true};
    if (kept.count >= 3) return ZS_PUSH(out->loops, kept);
    out->vertices.count = first;
    return ZS_OK;
}

static half_plane low_half(const zs_loops *region) {
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < region->vertex_count; i++)
        for (int axis = 0; axis < 2; axis++) {
            lo[axis] = fmin(lo[axis], region->vertices[i][axis]);
            hi[axis] = fmax(hi[axis], region->vertices[i][axis]);
        }
    const int axis = hi[1] - lo[1] > hi[0] - lo[0];
    return (half_plane){axis, (lo[axis] + hi[axis]) / 2, false};
}

static zs_status visit_half(const zs_loops *region, half_plane half, uint32_t most_vertices,
                            zs_tile_visitor visit, void *user) {
    clipped out = {0};
    zs_status status = ZS_OK;
    for (uint32_t i = 0; i < region->loop_count && status == ZS_OK; i++)
        status = clip_loop(region, region->loops[i], half, &out);
    const zs_loops part = {(double(*)[2])out.vertices.items, out.loops.items, out.vertices.count,
                           out.loops.count};
    if (status == ZS_OK) status = zs_visit_tiles(&part, most_vertices, visit, user);
    free(out.vertices.items);
    free(out.loops.items);
    return status;
}

zs_status zs_visit_tiles(const zs_loops *region, uint32_t most_vertices, zs_tile_visitor visit, void *user) {
    if (region->vertex_count <= most_vertices) return region->loop_count ? visit(region, user) : ZS_OK;
    half_plane half = low_half(region);
    ZS_TRY(visit_half(region, half, most_vertices, visit, user));
    half.is_high = true;
    return visit_half(region, half, most_vertices, visit, user);
}
