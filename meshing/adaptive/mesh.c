/* Makes a mesh from the raw triangles of the leaves. */
#include "meshing/adaptive/adaptive.h"
#include "meshing/adaptive/surface/faceted.h"
#include "meshing/adaptive/store.h"

typedef struct patching {
    zs_adaptive_plan *plan;
    const zs_faceted *scales;
} patching;

/* A patch is thinned out at once, so that the raw mesh is never whole in memory. */
static zs_status make_patch(void *context, uint32_t branch, int worker) {
    const patching *p = context;
    ZS_TRY(zs_adaptive_plan_clip(p->plan, branch, worker));
    return p->plan->tree.has_gauges ? zs_patch_thin(&p->plan->patches[branch], p->scales, worker) : ZS_OK;
}

static zs_status shape(zs_adaptive_plan *plan, zs_faceted *m, zs_mesh *mesh, bool *is_sound) {
    ZS_TRY(zs_workers_run(&plan->workers, make_patch, &(patching){plan, m}, plan->tree.branches.count));
    ZS_TRY(zs_adaptive_plan_mend(plan));
    if (plan->is_mending) return ZS_OK;
    ZS_TRY(zs_mesh_store_leaves(mesh, plan));
    ZS_TRY(zs_faceted_assemble(m, plan->patches, plan->tree.branches.count));
    for (uint32_t i = 0; i < plan->tree.branches.count; i++) zs_patch_release(&plan->patches[i]);
    *is_sound = true;
    if (m->surface.triangle_count) {
        ZS_TRY(zs_faceted_thin(m, plan->tree.has_gauges));
        zs_adaptive_plan_drop_tree(plan);
        ZS_TRY(zs_faceted_remove_specks(m));
        ZS_TRY(zs_faceted_compact(m));
    }
    if (m->surface.triangle_count) {
        ZS_TRY(zs_faceted_decimate(m));
        ZS_TRY(zs_faceted_finish(m, &plan->csg, plan->allowance, is_sound));
    }
    plan->is_empty = !m->surface.triangle_count;
    return *is_sound ? zs_mesh_store_surface(mesh, plan, &m->surface) : ZS_OK;
}

static zs_status attempt(zs_adaptive_plan *plan, void *mesh, bool *is_sound) {
    zs_faceted m = {.surface = {.unit = plan->csg.unit, .doubles = plan->doubles},
                    .tolerance = plan->tolerance,
                    .margin = plan->margin,
                    .leaf_tolerance = plan->tree.tolerance,
                    .keeps_borders = ((zs_mesh *)mesh)->info.open,
                    .workers = &plan->workers};
    const zs_status status = shape(plan, &m, mesh, is_sound);
    plan->is_hopeless = m.is_hopeless;
    zs_faceted_release(&m);
    return status;
}

zs_status zs_mesh_build_adaptive(zs_mesh *mesh, zs_engine *engine, double tolerance, bool open) {
    mesh->info.open = open;
    return zs_adaptive_run(engine, tolerance, attempt, zs_mesh_store_uniform, mesh, &mesh->info.ms);
}
