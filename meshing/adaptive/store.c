#include "meshing/adaptive/store.h"

static int level_of(const zs_leaf *leaf) {
    return ZS_LATTICE_BITS - __builtin_ctz((unsigned)leaf->side);
}

static zs_cell key_of(const zs_leaf *leaf) {
    zs_cell key = 0;
    for (int bit = 0; bit < level_of(leaf); bit++)
        for (int k = 0; k < 3; k++)
            key |= (zs_cell)(leaf->corner.at[k] / leaf->side >> bit & 1) << (3 * bit + k);
    return key;
}

/* How many cells of the mesh's level a leaf holds. One without a proof is at most a level above it. */
static uint64_t cells_in(const zs_leaf *leaf, int level) {
    return (uint64_t)1 << 3 * (level - level_of(leaf));
}

static zs_status store_unproven(zs_mesh *mesh, const zs_octree *tree, const zs_patch *patches) {
    zs_mesh_info *info = &mesh->info;
    zs_cell *keys = calloc(info->unresolved_cells, sizeof *keys), *next = keys;
    if (!keys) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tree->branches.count; i++)
        for (uint32_t j = 0; j < patches[i].unproven.count; j++) {
            const zs_leaf *leaf = &patches[i].unproven.items[j];
            for (int k = 0; k < 3; k++) {
                const double step = mesh->grid.root[k] / ZS_ROOT_SIDE;
                const double lo = mesh->grid.lo[k] + leaf->corner.at[k] * step, hi = lo + leaf->side * step;
                if (next == keys || lo < info->stray_lo[k]) info->stray_lo[k] = lo;
                if (next == keys || hi > info->stray_hi[k]) info->stray_hi[k] = hi;
            }
            const uint64_t count = cells_in(leaf, info->level);
            for (uint64_t n = 0; n < count; n++) *next++ = key_of(leaf) * count + n;
        }
    zs_status status = zs_mesh_upload(mesh, ZS_MESH_UNRESOLVED, keys);
    if (status == ZS_OK) status = mesh->backend->ops->finish(mesh->backend);
    free(keys);
    return status;
}

zs_status zs_mesh_store_leaves(zs_mesh *mesh, const zs_octree *tree, const zs_patch *patches) {
    zs_memory_give(mesh->backend, &mesh->buffers[ZS_MESH_UNRESOLVED]);
    zs_mesh_info *info = &mesh->info;
    *info = (zs_mesh_info){.rounding = ZS_ROUNDING_NATIVE, .cells = tree->leaf_count};
    for (int level = 0; level < ZS_TREE_LEVELS; level++)
        mesh->stats[level] = (zs_level_stats){.level = level, .precision = ZS_PRECISION_F64};
    for (uint32_t i = 0; i < tree->branches.count; i++) {
        const zs_branch *branch = &tree->branches.items[i];
        for (uint32_t j = 0; j < branch->leaves.count; j++) {
            const int level = level_of(&branch->leaves.items[j]);
            mesh->stats[level].cells++;
            if (level > info->level) info->level = level;
        }
    }
    for (uint32_t i = 0; i < tree->branches.count; i++)
        for (uint32_t j = 0; j < patches[i].unproven.count; j++)
            info->unresolved_cells += cells_in(&patches[i].unproven.items[j], info->level);
    info->stray_cells = info->unresolved_cells;
    info->tolerance_proven = !info->unresolved_cells;
    info->topology_proven = !info->cells;
    mesh->grid.level = info->level;
    mesh->grid.rounding = info->rounding;
    for (int k = 0; k < 3; k++) mesh->grid.root[k] = tree->box.spacing.at[k] * ZS_ROOT_SIDE * tree->csg->unit;
    return info->unresolved_cells ? store_unproven(mesh, tree, patches) : ZS_OK;
}

/* A vertex's normal is the mean of its triangles', weighted by their angles there. */
static zs_status add_normals(zs_surface *s) {
    if (!(s->normals = calloc(3 * (size_t)s->vertex_count, sizeof *s->normals))) return ZS_FAIL_MEMORY();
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

static zs_status measure(zs_mesh_info *info, const zs_surface *s) {
    zs_components components = {0};
    const zs_status status = zs_components_find(&components, s);
    for (uint32_t v = 0; status == ZS_OK && v < s->vertex_count; v++) {
        info->parts += components.volumes[v] > 0;
        info->voids += components.volumes[v] < 0;
    }
    zs_components_release(&components);
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] != ZS_NONE)
            info->area += vec_length(triangle_normal(s->points[v[0]], s->points[v[1]], s->points[v[2]]));
    }
    info->area *= s->unit * s->unit / 2;
    return status;
}

zs_status zs_mesh_store_surface(zs_mesh *mesh, zs_surface *surface) {
    mesh->info.vertex_type = surface->doubles ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    if (!surface->triangle_count) return ZS_OK;
    ZS_TRY(measure(&mesh->info, surface));
    ZS_TRY(add_normals(surface));
    return zs_surface_store(surface, mesh);
}
