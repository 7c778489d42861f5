/* The octree around a torus, a level at a time: prints each level's count, and writes the last level's cells
 * to octree.vtk as voxels, for ParaView or VisIt. */
#include <inttypes.h>
#include <stdio.h>
#include <zerosieve/zerosieve.h>

static zs_expr torus(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)user;
    zs_expr ring = zs_sub(zs_hypot(x, y), 1.0);
    return zs_sub(zs_hypot(ring, z), 0.25);
}

static zs_status subdivide(zs_engine *engine, int last_level) {
    for (int level = 0; level <= last_level; level++) {
        zs_status status = zs_engine_step(engine);
        if (status != ZS_OK) return status;
        const zs_level_stats *stats = zs_engine_level_stats(engine, level);
        printf("level %d: %" PRIu64 " active cells in %.3f ms\n", level, stats->cells, stats->ms);
    }
    return ZS_OK;
}

int main(void) {
    zs_options options = zs_default_options();
    options.box = "-1.5:1.5";
    options.level = 6;

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_status status = zs_model_trace(&model, torus, NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = subdivide(engine, options.level);
    if (status == ZS_OK) status = zs_cells_write(engine, "octree.vtk", NULL);
    if (status == ZS_OK)
        puts("wrote octree.vtk");
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
