#include "meshing/adaptive/store.h"

static zs_cell key_of(const zs_leaf *leaf) {
    zs_cell key = 0;
    for (int bit = 0; bit < zs_leaf_level(leaf); bit++)
        for (int k = 0; k < 3; k++)
            key |= (zs_cell)(leaf->corner.at[k] / leaf->side >> bit & 1) << (3 * bit + k);
    return key;
}

static zs_status store_unproven(zs_mesh *mesh, const zs_adaptive_plan *plan) {
    zs_cell *keys = calloc(mesh->info.unresolved_cells, sizeof *keys), *next = keys;
    if (!keys) return ZS_FAIL_MEMORY();
    for (const zs_patch *patch = plan->patches; patch < plan->patches + plan->tree.branches.count; patch++)
        for (uint32_t i = 0; i < patch->unproven.count; i++) {
            const zs_leaf *leaf = &patch->unproven.items[i];
            const uint64_t count = (uint64_t)1 << 3 * (mesh->info.level - zs_leaf_level(leaf));
            for (uint64_t n = 0; n < count; n++) *next++ = key_of(leaf) * count + n;
        }
    zs_status status = zs_mesh_upload(mesh, ZS_MESH_UNRESOLVED, keys);
    if (status == ZS_OK) status = mesh->backend->ops->finish(mesh->backend);
    free(keys);
    return status;
}

zs_status zs_mesh_store_leaves(zs_mesh *mesh, const zs_adaptive_plan *plan) {
    zs_memory_give(mesh->backend, &mesh->buffers[ZS_MESH_UNRESOLVED]);
    const zs_leaf_summary summary = zs_adaptive_plan_summarise(plan, mesh->stats);
    mesh->info = (zs_mesh_info){.vertex_type = plan->doubles ? ZS_PRECISION_F64 : ZS_PRECISION_F32,
                                .level = summary.level,
                                .rounding = ZS_ROUNDING_NATIVE,
                                .open = mesh->info.open,
                                .cells = summary.leaves,
                                .unresolved_cells = summary.unresolved,
                                .topology_proven = !summary.leaves,
                                .stray_cells = summary.unresolved,
                                .tolerance = plan->asked,
                                .tolerance_proven = !summary.unresolved,
                                .tolerance_loosened = plan->is_loosened};
    mesh->grid = *zs_engine_get_info(plan->engine);
    mesh->grid.level = summary.level;
    mesh->grid.rounding = ZS_ROUNDING_NATIVE;
    for (int k = 0; k < 3; k++) {
        mesh->info.stray_lo[k] = summary.stray.lo.at[k];
        mesh->info.stray_hi[k] = summary.stray.hi.at[k];
        mesh->grid.lo[k] = plan->box.lo.at[k];
        mesh->grid.hi[k] = plan->box.hi.at[k];
        mesh->grid.root[k] = plan->tree.box.spacing.at[k] * ZS_ROOT_SIDE * plan->csg.unit;
    }
    return summary.unresolved ? store_unproven(mesh, plan) : ZS_OK;
}

/* A vertex's normal is the mean of its triangles', weighted by their angles there. */
static zs_status add_normals(zs_surface *s) {
    if (!(s->normals = calloc(3 * (size_t)s->vertex_count + 1, sizeof *s->normals))) return ZS_FAIL_MEMORY();
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        if (s->first[v] == ZS_NONE) continue;
        vec sum = {{0}};
        for (uint32_t corner = s->first[v]; corner != ZS_NONE; corner = s->next[corner]) {
            const vec a = vec_sub(s->points[s->vertices[zs_corner_after(corner)]], s->points[v]);
            const vec b = vec_sub(s->points[s->vertices[zs_corner_before(corner)]], s->points[v]),
                      normal = vec_cross(a, b);
            sum = vec_step(sum, atan2(vec_length(normal), vec_dot(a, b)), vec_unit(normal));
        }
        sum = vec_unit(sum);
        for (size_t k = 0; k < 3; k++) s->normals[3 * (size_t)v + k] = (float)sum.at[k];
    }
    return ZS_OK;
}

static zs_status count_parts(zs_mesh_info *info, zs_engine *engine, const zs_surface *s) {
    zs_components components = {0};
    zs_status status = zs_components_find(&components, s);
    for (uint32_t v = 0; status == ZS_OK && v < s->vertex_count; v++) {
        info->parts += components.volumes[v] > 0;
        info->voids += components.volumes[v] < 0;
    }
    if (status == ZS_OK && info->tolerance_proven)
        status = zs_surface_prove_topology(s, &components, engine, &info->topology_proven);
    zs_components_release(&components);
    return status;
}

static zs_status remove_caps(const zs_adaptive_plan *plan, zs_surface *s) {
    bool *is_cap = calloc(s->triangle_count, sizeof *is_cap);
    if (!is_cap) return ZS_FAIL_MEMORY();
    const zs_status status = zs_adaptive_mark_caps(plan, s->points, s->vertices, s->triangle_count, is_cap);
    for (uint32_t t = 0; t < s->triangle_count; t++)
        if (is_cap[t]) zs_surface_remove(s, t);
    free(is_cap);
    return status;
}

zs_status zs_mesh_store_surface(zs_mesh *mesh, const zs_adaptive_plan *plan, zs_surface *s) {
    if (!s->triangle_count) return ZS_OK;
    ZS_TRY(count_parts(&mesh->info, plan->engine, s));
    if (mesh->info.open) ZS_TRY(remove_caps(plan, s));
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] != ZS_NONE)
            mesh->info.area += vec_length(triangle_normal(s->points[v[0]], s->points[v[1]], s->points[v[2]]));
    }
    mesh->info.area *= s->unit * s->unit / 2;
    ZS_TRY(add_normals(s));
    return zs_surface_store(s, mesh);
}

/* This is the mesh that a level gives, and it claims no tolerance. The next level has four times the
 * triangles. `mesh` is left as it is unless the new one is taken. */
static zs_status store_detailed(zs_mesh *mesh, zs_adaptive_plan *plan, bool *is_taken) {
    enum { ENOUGH_TRIANGLES = 400000 };
    zs_mesh_options options = zs_default_mesh_options();
    options.open = mesh->info.open;
    for (int level = ZS_FIRST_DETAILED_LEVEL;; level++) {
        zs_mesh *next = NULL;
        ZS_TRY(zs_mesh_start(&next, plan->engine));
        zs_status status = zs_mesh_build(next, plan->engine, &options, level + plan->spare_levels, true);
        const bool is_last =
            status != ZS_OK || level == ZS_LAST_DETAILED_LEVEL || next->info.triangles >= ENOUGH_TRIANGLES;
        bool is_refused = false;
        if (status == ZS_OK && is_last && next->info.stray_cells && !plan->accepts_strays)
            status = zs_adaptive_plan_may_try_harder(plan, &is_refused);
        *is_taken = status == ZS_OK && is_last && !is_refused;
        if (*is_taken) {
            const zs_mesh former = *mesh;
            *mesh = *next;
            *next = former;
        }
        zs_mesh_destroy(next);
        if (is_last) return status;
    }
}

zs_status zs_mesh_store_uniform(zs_adaptive_plan *plan, void *result, bool *is_sound) {
    if (plan->is_too_detailed) return store_detailed(result, plan, is_sound);
    *is_sound = true;
    enum { COARSEST_LEVEL = 5, DEEPEST_LEVEL = 9 };
    zs_mesh *mesh = result;
    const bool open = mesh->info.open;
    const zs_mesh_options options = zs_default_mesh_options();
    const zs_engine_info *box = zs_engine_get_info(plan->engine);
    const double cells = fmax(box->root[0], fmax(box->root[1], box->root[2])) / plan->asked;
    zs_memory_give(mesh->backend, &mesh->buffers[ZS_MESH_UNRESOLVED]);
    const double deepest = fmin(DEEPEST_LEVEL + plan->spare_levels, zs_deepest_level(3));
    ZS_TRY(zs_mesh_build(mesh, plan->engine, &options,
                         (int)fmin(fmax(1 + ceil(log2(cells)), COARSEST_LEVEL), deepest), true));
    mesh->info.open = open;
    mesh->info.tolerance = plan->asked;
    mesh->info.tolerance_loosened = plan->is_loosened;
    mesh->info.stray_cells = mesh->info.cells;
    aabb extent;
    ZS_TRY(zs_csg_find_extent(&plan->csg, &extent));
    for (int k = 0; k < 3; k++) {
        mesh->info.stray_lo[k] = plan->csg.centre.at[k] + plan->csg.unit * extent.lo.at[k];
        mesh->info.stray_hi[k] = plan->csg.centre.at[k] + plan->csg.unit * extent.hi.at[k];
    }
    if (!mesh->info.triangles) return ZS_OK;
    zs_surface s = {0};
    zs_status status = zs_surface_load(&s, mesh);
    for (uint32_t v = 0; v < s.vertex_count && status == ZS_OK; v++)
        s.points[v] = vec_scale(s.unit / plan->csg.unit, s.points[v]);
    s.unit = plan->csg.unit;
    if (status == ZS_OK) status = zs_mesh_store_surface(mesh, plan, &s);
    zs_surface_release(&s);
    return status;
}
