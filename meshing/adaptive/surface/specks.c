/* Removes specks: the tiny components that appear where a corner of a leaf happens to fall into a sheet which
 * is far thinner than the leaf. If all the points of a component may move as far as its centre, it can be
 * carried to that point, and the guarantee holds without it. The limits keep the small parts that are known
 * to be smooth. */
#include "meshing/adaptive/surface/faceted.h"
#include "meshing/edit/bounds.h"

typedef struct component {
    aabb box;
    double limit;
} component;

/* A component with a flat face is a real part, unless it is no larger than the margins. */
static void remove_specks(zs_faceted *m, const uint32_t *component_of, component *components) {
    zs_surface *s = &m->surface;
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        if (*zs_surface_triangle(s, t) == ZS_NONE) continue;
        component *c = &components[component_of[*zs_surface_triangle(s, t)]];
        c->box = bounds_hull(bounds_of(s, t), &c->box);
        c->limit = fmin(c->limit, (double)m->triangle_limits[t]);
        if (zs_face_at(m, 3 * t)->is_flat) c->limit = fmin(c->limit, m->margin);
    }
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        if (*zs_surface_triangle(s, t) == ZS_NONE) continue;
        const component *c = &components[component_of[*zs_surface_triangle(s, t)]];
        if (vec_length(vec_sub(c->box.hi, c->box.lo)) < 2 * c->limit) zs_surface_remove(s, t);
    }
}

zs_status zs_faceted_remove_specks(zs_faceted *m) {
    zs_components found = {0};
    zs_status status = zs_components_find(&found, &m->surface);
    uint32_t count = 0;
    for (uint32_t v = 0; status == ZS_OK && v < m->surface.vertex_count;
         v++) /* A first vertex names its component. */
        found.of[v] = found.of[v] != v ? found.of[found.of[v]] : m->surface.first[v] != ZS_NONE ? count++ : 0;
    component *components = calloc((size_t)count + 1, sizeof *components);
    if (status == ZS_OK && !components) status = ZS_FAIL_MEMORY();
    for (uint32_t i = 0; status == ZS_OK && i < count; i++)
        components[i] = (component){bounds_empty(), INFINITY};
    if (status == ZS_OK) remove_specks(m, found.of, components);
    free(components);
    zs_components_release(&found);
    return status;
}
