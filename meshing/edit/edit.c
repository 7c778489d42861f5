#include "meshing/edit/edit.h"

#include <inttypes.h>

#include "base/error.h"
#include "meshing/edit/sharpen.h"
#include "meshing/edit/simplify.h"

zs_status zs_mesh_check_edits(const zs_engine *engine, const zs_mesh_options *options) {
    if (options->flags & ~(uint64_t)(ZS_MESH_SHARP | ZS_MESH_AUTO_LEVEL))
        return ZS_FAIL(ZS_BAD_INPUT, "the mesh option flags, 0x%" PRIx64 ", has a bit that is not known",
                       options->flags);
    if (options->flags & ZS_MESH_SHARP && options->plain)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a mesh cannot be both sharp and plain: edges and corners are found from "
                       "the normals, which a plain mesh does not have");
    if (options->flags & ZS_MESH_SHARP && engine->backend->model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a sharp mesh needs gradients, which a direct callback lacks");
    if (!(options->simplify >= 0 && isfinite(options->simplify)))
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the mesh option simplify must be a finite distance, or 0 for none, not %g",
                       options->simplify);
    return ZS_OK;
}

zs_status zs_mesh_edit(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options) {
    const bool sharp = options->flags & ZS_MESH_SHARP;
    if (!mesh->info.triangles || !(sharp || options->simplify > 0)) return ZS_OK;
    const double start = zs_backend_work_ms(mesh->backend);
    zs_surface surface;
    zs_status status = zs_surface_load(&surface, mesh, &engine->grid);
    if (status == ZS_OK && sharp) status = zs_surface_sharpen(&surface, engine);
    if (status == ZS_OK && options->simplify > 0) status = zs_surface_simplify(&surface, options->simplify);
    if (status == ZS_OK) status = zs_surface_store(&surface, mesh);
    zs_surface_release(&surface);
    mesh->info.ms += zs_backend_work_ms(mesh->backend) - start;
    return status;
}
