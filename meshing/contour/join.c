/* Joins the linked nodes into polylines. */
#include <string.h>

#include "meshing/contour/tracer.h"

/* Removes the inner vertices of runs along an axis, such as caps. Returns how many vertices remain. */
static uint32_t straighten(double (*p)[2], uint32_t count, bool closed) {
    const double first[2] = {p[0][0], p[0][1]};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_end = !closed && (i == 0 || i + 1 == count);
        if (is_end ||
            !zs_are_along_an_axis(p[kept ? kept - 1 : count - 1], p[i], i + 1 < count ? p[i + 1] : first))
            memmove(p[kept++], p[i], sizeof *p);
    }
    return kept;
}

/* Sums the triangles from one vertex, so that a loop far from the origin loses no digits. */
double zs_area_within(double (*p)[2], uint32_t count) {
    double sum = 0;
    for (uint32_t i = 2; i < count; i++)
        sum += (p[i - 1][0] - p[0][0]) * (p[i][1] - p[0][1]) - (p[i - 1][1] - p[0][1]) * (p[i][0] - p[0][0]);
    return sum / 2;
}

/* Makes a polyline of the chain of nodes from `start`, and marks those nodes as dropped. */
static zs_status walk(zs_contour_node *nodes, uint32_t start, zs_contour *contour) {
    zs_contour_info *info = &contour->info;
    double(*p)[2] = contour->vertices + info->vertices;
    uint32_t count = 0, at = start;
    for (; at != ZS_NO_VERTEX && !nodes[at].dropped; at = nodes[at].next) {
        memcpy(p[count++], nodes[at].p, sizeof *p);
        nodes[at].dropped = true;
    }
    if (count < 2) return ZS_OK;
    const zs_polyline line = {(uint32_t)info->vertices, straighten(p, count, at == start), at == start};
    info->vertices += line.count;
    info->polylines++;
    info->loops += line.closed;
    if (line.closed) info->area += zs_area_within(p, line.count);
    return ZS_PUSH(contour->polylines, line);
}

zs_status zs_tracer_join(const zs_tracer *t, zs_contour *contour) {
    zs_contour_node *nodes = t->nodes.data;
    contour->vertices = zs_host_allocate(((size_t)t->node_count + 1) * sizeof *contour->vertices);
    if (!contour->vertices) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < t->node_count; i++)
        if (!nodes[i].dropped && nodes[i].next != ZS_NO_VERTEX) nodes[nodes[i].next].has_predecessor = true;
    /* The open chains go first, and then only loops are left. */
    for (int loops = 0; loops < 2; loops++)
        for (uint32_t i = 0; i < t->node_count; i++)
            if (!nodes[i].dropped && (loops || !nodes[i].has_predecessor)) ZS_TRY(walk(nodes, i, contour));
    return ZS_OK;
}
