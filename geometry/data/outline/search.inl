/* The searches in an outline's tree, which are in doubles for both precisions. */
#ifndef ZS_GEOMETRY_DATA_OUTLINE_SEARCH_INL
#define ZS_GEOMETRY_DATA_OUTLINE_SEARCH_INL

#include "geometry/data/outline/data.h"

/* Pays for a few dozen roundings. */
#define ZS_OUTLINE_ROUNDING 0x1p-46

/* Each of these returns the square of a distance from p. */
SVNA_INLINE double zs_outline_to_node(const zs_outline_node *node, const double p[2]) {
    const double x = p[0] - zs_lesser(zs_greater(p[0], node->lo[0]), node->hi[0]);
    const double y = p[1] - zs_lesser(zs_greater(p[1], node->lo[1]), node->hi[1]);
    return x * x + y * y;
}

/* `side` is positive on the right, and `beyond` is how far p is along the edge from its nearest point. */
typedef struct zs_outline_foot {
    double side, along, beyond;
} zs_outline_foot;

SVNA_INLINE double zs_outline_to_edge(const zs_outline_edge *edge, const double p[2], zs_outline_foot *foot) {
    const double x = p[0] - edge->from[0], y = p[1] - edge->from[1];
    foot->side = edge->along[1] * x - edge->along[0] * y;
    foot->along = edge->along[0] * x + edge->along[1] * y;
    foot->beyond = foot->along - zs_lesser(zs_greater(foot->along, 0), edge->length);
    return foot->side * foot->side + foot->beyond * foot->beyond;
}

/* The gradient of the distance to the edge, which is the reciprocal of `scale`. */
SVNA_INLINE void zs_outline_away(const zs_outline_edge *edge, double side, double beyond, double scale,
                                 double out[2]) {
    out[0] = (beyond * edge->along[0] + side * edge->along[1]) * scale;
    out[1] = (beyond * edge->along[1] - side * edge->along[0]) * scale;
}

/* Counts the edges that cross the ray from p towards positive x. Among edges that are all to the right of p,
 * those of a chain cross it an odd number of times if the chain's ends are on different sides. A run is a
 * chain to the start of its first ring, some whole rings, and a chain from the start of its last ring.
 *
 * Only the product below rounds. Its sign is right unless p is within a few roundings of that edge. */
SVNA_INLINE int zs_outline_holds(const zs_outline_data *data, const double p[2]) {
    const zs_outline_edge *edges = ZS_OUTLINE_EDGES(data);
    const double x = p[0], y = p[1];
    int odd = 0;
    for (unsigned int i = 0; i < data->node_count;) {
        const zs_outline_node *node = ZS_OUTLINE_NODES(data) + i;
        const zs_outline_edge *first = edges + node->first, *last = first + node->count - 1;
        const unsigned int child = i + 1;
        i = node->next;
        if (y < node->lo[1] || y >= node->hi[1] || x > node->hi[0]) continue;
        if (x < node->lo[0]) {
            odd ^= (first->from[1] > y) ^ (edges[first->ring].from[1] > y) ^ (edges[last->ring].from[1] > y) ^
                   (last->to[1] > y);
        } else if (node->count > ZS_OUTLINE_LEAF) {
            i = child;
        } else {
            for (const zs_outline_edge *e = first; e <= last; e++) {
                const double left =
                    (e->to[0] - e->from[0]) * (y - e->from[1]) - (e->to[1] - e->from[1]) * (x - e->from[0]);
                odd ^= ((e->from[1] > y) != (e->to[1] > y)) & ((left > 0) == (e->to[1] > y));
            }
        }
    }
    return odd;
}

/* The signed distance, to within ZS_OUTLINE_ROUNDING (size + |x| + |y|). */
SVNA_RARE double zs_outline_distance(const zs_outline_data *data, const double p[2], unsigned int *nearest) {
    const zs_outline_node *nodes = ZS_OUTLINE_NODES(data);
    unsigned int waiting[ZS_OUTLINE_DEPTH], depth = 0, at = 0;
    double gaps[ZS_OUTLINE_DEPTH], least = 1e300;
    *nearest = 0;
    /* Mesa 22's software device missed nodes when this loop had a `continue` and a `break`. */
    for (int goes_on = 1; goes_on;) {
        int descends = 0;
        if (nodes[at].count > ZS_OUTLINE_LEAF) {
            const unsigned int one = at + 1, other = nodes[one].next;
            const double a = zs_outline_to_node(nodes + one, p), b = zs_outline_to_node(nodes + other, p);
            at = a < b ? one : other;
            waiting[depth] = a < b ? other : one;
            gaps[depth++] = zs_greater(a, b);
            descends = zs_lesser(a, b) < least;
        } else {
            for (unsigned int i = nodes[at].first; i < nodes[at].first + nodes[at].count; i++) {
                zs_outline_foot foot;
                const double square = zs_outline_to_edge(ZS_OUTLINE_EDGES(data) + i, p, &foot);
                *nearest = square < least ? i : *nearest;
                least = zs_lesser(square, least);
            }
        }
        while (!descends && depth) {
            at = waiting[--depth];
            descends = gaps[depth] < least;
        }
        goes_on = descends;
    }
    return zs_outline_holds(data, p) ? -sqrt(least) : sqrt(least);
}

/* Encloses the gradient on the disc about p, where f is `value`. The radius includes twice that value's
 * error. Only an edge within |f(p)| + 2 radius of p can be the nearest to a point of the disc.
 *
 * Far from the outline, the gradient is the direction from such an edge. The vector from an edge to a point
 * moves no further than the point, and |u / |u| - v / |v|| <= 2 |u - v| / (|u| + |v|).
 *
 * Near the outline that says nothing. But the gradient is always an edge's outward normal, or at a vertex
 * lies between those of two edges that are equally near. It is then a convex combination of normals, divided
 * by its length, which is no less than the distance from 0 to the box around the normals. */
SVNA_RARE void zs_outline_gradients(const zs_outline_data *data, const double p[2], double value,
                                    double radius, double least[2], double most[2]) {
    const double reach = fabs(value) + 2 * radius, sign = value < 0 ? -1 : 1;
    const int is_far = fabs(value) > 4 * radius;
    double lo[2] = {1, 1}, hi[2] = {-1, -1};
    least[0] = least[1] = -1;
    most[0] = most[1] = 1;
    for (unsigned int i = 0, leaves = 0; i < data->node_count;) {
        const zs_outline_node *node = ZS_OUTLINE_NODES(data) + i;
        const int is_near = zs_outline_to_node(node, p) <= reach * reach;
        i = is_near ? i + 1 : node->next;
        if (!is_near || node->count > ZS_OUTLINE_LEAF) continue;
        if (++leaves > 64 || (lo[0] < 0 && hi[0] > 0 && lo[1] < 0 && hi[1] > 0)) return;
        for (unsigned int j = node->first; j < node->first + node->count; j++) {
            const zs_outline_edge *edge = ZS_OUTLINE_EDGES(data) + j;
            zs_outline_foot foot;
            const double square = zs_outline_to_edge(edge, p, &foot);
            if (square > reach * reach) continue;
            double g[2], turn = ZS_OUTLINE_ROUNDING;
            if (is_far && (foot.along < radius || foot.along > edge->length - radius)) {
                const double scale = 1 / sqrt(square);
                zs_outline_away(edge, foot.side, foot.beyond, sign * scale, g);
                turn += 1.15 * radius * scale; /* 2 / (2 - 1/4) is less. */
            } else {
                zs_outline_away(edge, 1, 0, is_far && sign * foot.side < 0 ? -1 : 1, g);
            }
            for (int k = 0; k < 2; k++) {
                lo[k] = zs_lesser(lo[k], g[k] - turn);
                hi[k] = zs_greater(hi[k], g[k] + turn);
            }
        }
    }
    const double x = zs_greater(zs_greater(lo[0], -hi[0]), 0), y = zs_greater(zs_greater(lo[1], -hi[1]), 0);
    const double stretch = is_far ? 1 : (1 + ZS_OUTLINE_ROUNDING) / sqrt(x * x + y * y + 1e-200);
    for (int k = 0; k < 2; k++) {
        least[k] = lo[k] < 0 ? zs_greater(lo[k] * stretch, -1) : lo[k];
        most[k] = hi[k] > 0 ? zs_lesser(hi[k] * stretch, 1) : hi[k];
    }
}

#endif
