/* Proves the topology of an adaptive mesh by that of a coarse uniform one.
 *
 * If the uniform mesher proves its own topology, the true surface has that mesh's components. Two closed and
 * oriented surfaces are alike if they have the same Euler characteristic. So it remains to compare the lists
 * of those, for the parts and for the voids. */
#include <string.h>

#include "meshing/adaptive/store.h"

enum { FIRST_LEVEL = 3, LAST_LEVEL = 7 };

typedef ZS_ARRAY(int64_t) signature;

static int compare_numbers(const void *left, const void *right) {
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* Lists twice the Euler characteristic of each component, which is 2 V - F, plus 1 for a void. */
static zs_status sign(signature *list, const zs_surface *s, const zs_components *components) {
    int64_t *sums = calloc((size_t)s->vertex_count + 1, sizeof *sums);
    if (!sums) return ZS_FAIL_MEMORY();
    for (uint32_t v = 0; v < s->vertex_count; v++) sums[components->of[v]] += s->first[v] != ZS_NONE ? 2 : 0;
    for (uint32_t t = 0; t < s->triangle_count; t++)
        if (*zs_surface_triangle(s, t) != ZS_NONE) sums[components->of[*zs_surface_triangle(s, t)]]--;
    zs_status status = ZS_OK;
    for (uint32_t v = 0; v < s->vertex_count && status == ZS_OK; v++)
        if (s->first[v] != ZS_NONE && components->of[v] == v)
            status = ZS_PUSH(*list, sums[v] + (components->volumes[v] < 0));
    free(sums);
    if (list->count) qsort(list->items, list->count, sizeof *list->items, compare_numbers);
    return status;
}

static zs_status sign_mesh(signature *list, zs_mesh *mesh) {
    zs_surface s = {0};
    zs_components components = {0};
    zs_status status = zs_surface_load(&s, mesh);
    if (status == ZS_OK) status = zs_components_find(&components, &s);
    if (status == ZS_OK) status = sign(list, &s, &components);
    zs_components_release(&components);
    zs_surface_release(&s);
    return status;
}

/* The list stays empty unless the level's topology is proven. A level that meets a limit proves nothing. */
static zs_status sign_level(signature *list, zs_engine *engine, int level) {
    const zs_mesh_options options = zs_default_mesh_options();
    zs_mesh *mesh = NULL;
    ZS_TRY(zs_mesh_start(&mesh, engine));
    zs_status status = zs_mesh_build(mesh, engine, &options, level, true);
    if (status == ZS_OK && mesh->info.topology_proven && mesh->info.triangles) status = sign_mesh(list, mesh);
    zs_mesh_destroy(mesh);
    return status == ZS_LIMIT || status == ZS_OUT_OF_MEMORY ? ZS_OK : status;
}

/* Whether two triangles meet at a right angle or a sharper one, inside the box. No level proves such an edge.
 */
static bool has_sharp_edge(const zs_surface *s, const zs_engine_info *box) {
    for (uint32_t side = 0; side < 3 * s->triangle_count; side++) {
        if (s->vertices[side] == ZS_NONE) continue;
        const uint32_t from = s->vertices[side], to = s->vertices[zs_corner_after(side)];
        const vec a = s->points[from], b = s->points[to];
        const vec normal = triangle_normal(a, b, s->points[s->vertices[zs_corner_before(side)]]);
        const vec other =
            triangle_normal(b, a, s->points[s->vertices[zs_corner_before(zs_surface_side(s, to, from))]]);
        bool is_sharp = vec_dot(vec_unit(normal), vec_unit(other)) < 0x1p-10;
        for (int k = 0; k < 3; k++)
            is_sharp &=
                fmin(a.at[k] * s->unit - box->lo[k], box->hi[k] - a.at[k] * s->unit) > box->root[k] / 1000;
        if (is_sharp) return true;
    }
    return false;
}

zs_status zs_surface_prove_topology(const zs_surface *s, const zs_components *components, zs_engine *engine,
                                    bool *is_proven) {
    *is_proven = false;
    if (engine->backend->model->direct || has_sharp_edge(s, zs_engine_get_info(engine))) return ZS_OK;
    signature own = {0}, proven = {0};
    zs_status status = sign(&own, s, components);
    for (int level = FIRST_LEVEL; level <= LAST_LEVEL && status == ZS_OK && !proven.count; level += 2)
        status = sign_level(&proven, engine, level);
    *is_proven = status == ZS_OK && proven.count && own.count == proven.count &&
                 !memcmp(own.items, proven.items, own.count * sizeof *own.items);
    free(own.items);
    free(proven.items);
    return status;
}
