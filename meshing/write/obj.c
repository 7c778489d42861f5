/* Meshes as Wavefront OBJ, which is always text and counts from 1. */
#include "meshing/write/write.h"

#include "base/caption.h"

static zs_status put_vectors(zs_output *file, const char *keyword, const void *array, bool doubles,
                             uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        char *at = zs_put_vector(zs_output_room(file), array, doubles, i, keyword, " ", " ");
        zs_output_advance(file, zs_put_text(at, "\n"));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    return ZS_OK;
}

zs_status zs_mesh_write_obj(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    (void)options;
    const zs_mesh_info *info = &mesh->info;
    zs_output_text(file, "# %s\n",
                   zs_caption_within("mesh", info->tolerance, info->level, info->rounding).text);
    ZS_TRY(put_vectors(file, "v ", mesh->vertices, mesh->doubles, info->vertices));
    if (mesh->normals) ZS_TRY(put_vectors(file, "vn ", mesh->normals, false, info->vertices));
    for (uint64_t i = 0; i < info->triangles; i++) {
        char *at = zs_put_text(zs_output_room(file), "f");
        for (int k = 0; k < 3; k++) {
            const uint64_t vertex = (uint64_t)mesh->triangles[3 * i + k] + 1;
            at = zs_put_integer(zs_put_text(at, " "), vertex);
            if (mesh->normals) at = zs_put_integer(zs_put_text(at, "//"), vertex);
        }
        zs_output_advance(file, zs_put_text(at, "\n"));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    return ZS_OK;
}
