/* The writers of the individual formats. Each fills a file that write.c opens and finishes. Their options are
 * complete and checked, and they run in the default floating-point environment. */
#ifndef ZS_MESHING_WRITE_WRITE_H
#define ZS_MESHING_WRITE_WRITE_H

#include <inttypes.h>

#include "base/digits.h"
#include "base/error.h"
#include "base/os/output_file.h"
#include "engine/descent/size_limit.h"
#include "engine/grid.h"
#include "zerosieve/files.h"

/* How often a long loop asks whether the file has failed. */
enum { ZS_RECORDS_PER_CHECK = 4096 };

/* The level that progress reports give while a file is written. */
enum { ZS_WRITING = -2 };

/* A mesh in host memory. */
typedef struct zs_mesh_view {
    zs_mesh_info info;
    bool doubles;
    const void *vertices;
    const float *normals; /* It may be NULL. */
    const uint32_t *triangles;
} zs_mesh_view;

/* Fails with ZS_LIMIT if the count is more than the format holds. */
static inline zs_status zs_check_count(const char *format, uint64_t count, uint64_t most,
                                       const char *things) {
    if (count <= most) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT, "%s holds at most %" PRIu64 " %s, and there would be at least %" PRIu64, format,
                   most, things, count);
}

/* These check the limits of each format. The writers call them too. */
zs_size_check zs_3mf_check_mesh, zs_ply_check_mesh, zs_stl_check_mesh, zs_text_stl_check_mesh,
    zs_vtk_check_mesh, zs_vtk_check_cells;

static inline zs_status zs_check_view(const zs_mesh_view *mesh, zs_size_check *check) {
    return check(&(zs_counts){
        .vertices = mesh->info.vertices, .triangles = mesh->info.triangles, .doubles = mesh->doubles});
}

/* Writes vector `index` of an array of floats or doubles, with the texts x, y and z before its components. */
static inline char *zs_put_vector(char *at, const void *array, bool doubles, uint64_t index, const char *x,
                                  const char *y, const char *z) {
    for (uint64_t k = 0; k < 3; k++) {
        at = k == 0 ? zs_put_text(at, x) : k == 1 ? zs_put_text(at, y) : zs_put_text(at, z);
        at = doubles ? zs_put_double(at, ((const double *)array)[3 * index + k])
                     : zs_put_float(at, ((const float *)array)[3 * index + k]);
    }
    return at;
}

typedef zs_status zs_mesh_writer(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options);
zs_mesh_writer zs_mesh_write_3mf, zs_mesh_write_obj, zs_mesh_write_ply, zs_mesh_write_stl, zs_mesh_write_vtk;

typedef zs_status zs_contour_writer(const zs_contour *contour, zs_output *file,
                                    const zs_write_options *options);
zs_contour_writer zs_contour_write_svg, zs_contour_write_vtk;

/* Refuses a box whose ends VTK's doubles cannot tell apart. */
zs_status zs_vtk_check_grid(const zs_grid *grid);

/* These write the active cells of an engine that has descended to some level. */
zs_status zs_cells_write_vtk(zs_engine *engine, zs_output *file, const zs_write_options *options);
zs_status zs_cells_write_csv(zs_engine *engine, zs_output *file, const zs_write_options *options);

/* Writes cells of the grid and level that `info` describes. */
zs_status zs_unresolved_write_vtk(const zs_engine_info *info, const zs_cell *cells, uint64_t count,
                                  zs_output *file, const zs_write_options *options);

#endif
