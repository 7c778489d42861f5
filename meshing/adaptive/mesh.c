/* Makes a mesh from the raw triangles of the leaves. */
#include "meshing/adaptive/adaptive.h"
#include "meshing/adaptive/faceted.h"
#include "meshing/adaptive/store.h"

static zs_status shape(zs_adaptive_plan *plan, zs_faceted *m, zs_mesh *mesh, int number, bool *is_sound) {
    ZS_TRY(zs_mesh_store_leaves(mesh, plan));
    ZS_TRY(zs_faceted_assemble(m, plan->patches, plan->tree.branches.count));
    zs_adaptive_plan_drop_tree(plan);
    *is_sound = true;
    if (m->surface.triangle_count) {
        ZS_TRY(zs_faceted_decimate(m, number > 0));
        ZS_TRY(zs_faceted_finish(m, &plan->csg, plan->allowance, is_sound));
    }
    return *is_sound ? zs_mesh_store_surface(mesh, plan, &m->surface) : ZS_OK;
}

static zs_status attempt(zs_adaptive_plan *plan, void *mesh, int number, bool *is_sound) {
    zs_faceted m = {.surface = {.unit = plan->csg.unit, .closed = true, .doubles = plan->doubles},
                    .tolerance = plan->tolerance,
                    .margin = plan->margin,
                    .keeps_borders = ((zs_mesh *)mesh)->info.open,
                    .workers = &plan->workers};
    const zs_status status = shape(plan, &m, mesh, number, is_sound);
    zs_faceted_release(&m);
    return status;
}

zs_status zs_mesh_build_adaptive(zs_mesh *mesh, zs_engine *engine, double tolerance, bool open) {
    mesh->info.open = open;
    return zs_adaptive_run(engine, tolerance, attempt, mesh, &mesh->info.ms);
}
