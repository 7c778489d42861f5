#include "meshing/edit/parts.h"

#include <stdlib.h>

#include "base/error.h"
#include "meshing/sets.h"

zs_status zs_parts_find(zs_parts *parts, const zs_surface *s) {
    uint32_t *of = parts->of = zs_sets_create(s->vertex_count);
    parts->volumes = calloc(s->vertex_count, sizeof *parts->volumes);
    if (!of || !parts->volumes) return ZS_FAIL_MEMORY();
    for (uint32_t side = 0; side < 3 * s->triangle_count; side++)
        if (s->vertices[side] != ZS_NONE)
            zs_sets_join(of, s->vertices[side], s->vertices[zs_corner_after(side)]);
    for (uint32_t v = 0; v < s->vertex_count; v++) of[v] = of[of[v]];
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        const vec a = s->points[v[0]], normal = triangle_normal(a, s->points[v[1]], s->points[v[2]]);
        parts->volumes[of[v[0]]] += vec_dot(normal, vec_sub(a, s->points[of[v[0]]]));
    }
    return ZS_OK;
}

void zs_parts_release(zs_parts *parts) {
    free(parts->of);
    free(parts->volumes);
}
