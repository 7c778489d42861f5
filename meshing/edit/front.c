/* An edge's triangle in the constrained Delaunay triangulation has the apex that sees the edge under the
 * widest angle, among those that no other edge hides. */
#include "meshing/edit/front.h"

/* Coordinates are about 1 at most, so a point that is nearer than this to a line may be on it. */
#define ON_LINE 0x1p-46

/* 1 if the point is on the left of the line, -1 on its right, and otherwise 0. */
static int side_of(vec from, vec to, vec point, vec normal) {
    const double area = vec_dot(triangle_normal(from, to, point), normal);
    const bool is_clear = area * area > ON_LINE * ON_LINE * longest_side_squared(from, to, point);
    return !is_clear ? 0 : area > 0 ? 1 : -1;
}

static bool is_hidden(const zs_front *front, vec from, vec to, vec normal) {
    for (const zs_front_edge *e = front->items; e < front->items + front->count; e++)
        if (side_of(from, to, e->from.point, normal) * side_of(from, to, e->to.point, normal) < 0 &&
            side_of(e->from.point, e->to.point, from, normal) *
                    side_of(e->from.point, e->to.point, to, normal) <
                0)
            return true;
    return false;
}

static const zs_front_vertex *find_apex(const zs_front *front, const zs_front_edge *base, vec normal) {
    const zs_front_vertex *best = NULL, *following = NULL;
    const vec a = base->from.point, b = base->to.point;
    double least = INFINITY;
    for (const zs_front_edge *e = front->items; e < front->items + front->count; e++) {
        const vec c = e->to.point;
        if (e->to.name == base->from.name || e->to.name == base->to.name) continue;
        if (e->from.name == base->to.name) following = &e->to;
        const double cotangent =
            vec_dot(vec_sub(a, c), vec_sub(b, c)) / vec_dot(triangle_normal(a, b, c), normal);
        if (!(cotangent < least) || side_of(a, b, c, normal) <= 0 || is_hidden(front, a, c, normal) ||
            is_hidden(front, b, c, normal) || is_hidden(front, vec_scale(0.5, vec_add(a, b)), c, normal))
            continue;
        best = &e->to;
        least = cotangent;
    }
    return best ? best : following;
}

/* An edge cancels its opposite. */
static zs_status add_edge(zs_front *front, zs_front_vertex from, zs_front_vertex to) {
    for (zs_front_edge *e = front->items; e < front->items + front->count; e++)
        if (e->from.name == to.name && e->to.name == from.name) {
            *e = front->items[--front->count];
            return ZS_OK;
        }
    return ZS_PUSH(*front, ((zs_front_edge){from, to}));
}

zs_status zs_front_advance(zs_front *front, vec normal, zs_front_vertex triangle[3], bool *is_taken) {
    const zs_front_edge base = front->items[--front->count];
    const zs_front_vertex *apex = find_apex(front, &base, normal);
    if (!(*is_taken = apex)) return ZS_OK;
    triangle[0] = base.from;
    triangle[1] = base.to;
    triangle[2] = *apex;
    ZS_TRY(add_edge(front, triangle[0], triangle[2]));
    return add_edge(front, triangle[2], triangle[1]);
}
