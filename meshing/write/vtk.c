/* Meshes, contours and cells as legacy VTK. */
#include "meshing/write/write.h"

#include <math.h>

#include "engine/precision/double_word/double_word.h"
#include "meshing/uniform/mesher.h"
#include "meshing/write/vtk_file.h"

enum { MOST_CORNERS = 8 };

static void put_header(const zs_vtk_file *vtk, zs_caption title, const char *dataset, uint64_t points) {
    zs_vtk_begin(vtk, title, dataset);
    zs_output_text(vtk->file, "POINTS %" PRIu64 " %s\n", points, vtk->doubles ? "double" : "float");
}

static inline void put_point(const zs_vtk_file *vtk, const double p[3]) {
    if (vtk->doubles) {
        zs_vtk_put_doubles(vtk, p, 3);
        return;
    }
    const float numbers[3] = {(float)p[0], (float)p[1], (float)p[2]};
    if (vtk->ascii) {
        char *at = zs_put_vector(zs_output_room(vtk->file), numbers, false, 0, "", " ", " ");
        zs_output_advance(vtk->file, zs_put_text(at, "\n"));
    } else {
        uint32_t bits[3];
        memcpy(bits, numbers, sizeof bits);
        zs_vtk_put_integers(vtk, (uint64_t[3]){bits[0], bits[1], bits[2]}, 3);
    }
}

/* ---- Meshes. ---- */

/* The array holds doubles if vtk->doubles is set, and otherwise floats. */
static zs_status put_vectors(const zs_vtk_file *vtk, const void *array, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        double p[3];
        zs_vertex_at(array, vtk->doubles, i, p);
        put_point(vtk, p);
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(vtk->file));
    }
    zs_vtk_end_section(vtk);
    return ZS_OK;
}

zs_status zs_vtk_check_mesh(const zs_counts *counts) {
    ZS_TRY(zs_vtk_check_count(counts->triangles, 4, "triangles"));
    return zs_vtk_check_count(counts->vertices, 1, "vertices");
}

zs_status zs_mesh_write_vtk(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    const zs_mesh_info info = mesh->info;
    const uint32_t *triangles = mesh->triangles;
    ZS_TRY(zs_check_view(mesh, zs_vtk_check_mesh));

    const zs_vtk_file vtk = {file, options->ascii, mesh->doubles};
    put_header(&vtk, zs_caption_within("mesh", info.tolerance, info.level, info.rounding), "POLYDATA",
               info.vertices);
    ZS_TRY(put_vectors(&vtk, mesh->vertices, info.vertices));
    /* VTK's reader treats an empty section of polygons as an error. */
    if (info.triangles == 0) return ZS_OK;

    zs_output_text(file, "POLYGONS %" PRIu64 " %" PRIu64 "\n", info.triangles, 4 * info.triangles);
    for (uint64_t i = 0; i < info.triangles; i++) {
        const uint64_t polygon[4] = {3, triangles[3 * i], triangles[3 * i + 1], triangles[3 * i + 2]};
        zs_vtk_put_integers(&vtk, polygon, 4);
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    zs_vtk_end_section(&vtk);
    if (!mesh->normals) return ZS_OK;

    zs_output_text(file, "POINT_DATA %" PRIu64 "\nNORMALS normals float\n", info.vertices);
    return put_vectors(&(zs_vtk_file){file, options->ascii, false}, mesh->normals, info.vertices);
}

/* ---- Contours. A closed line ends with its first point again. ---- */

zs_status zs_contour_write_vtk(const zs_contour *contour, zs_output *file, const zs_write_options *options) {
    const zs_contour_info *info = zs_contour_get_info(contour);
    const uint64_t integers = info->polylines + info->vertices + info->loops;
    ZS_TRY(zs_vtk_check_count(integers, 1, "indices"));
    const zs_vtk_file vtk = {file, options->ascii, true};
    put_header(&vtk, zs_caption_within("contour", info->tolerance, info->level, info->rounding), "POLYDATA",
               info->vertices);
    uint64_t count;
    bool closed;
    for (uint64_t line = 0; line < info->polylines; line++) {
        const double *p = zs_contour_polyline(contour, line, &count, NULL);
        for (uint64_t i = 0; i < count; i++) put_point(&vtk, (double[3]){p[2 * i], p[2 * i + 1], 0});
        ZS_TRY(zs_output_status(file));
    }
    zs_vtk_end_section(&vtk);
    if (info->polylines == 0) return ZS_OK;

    zs_output_text(file, "LINES %" PRIu64 " %" PRIu64 "\n", info->polylines, integers);
    for (uint64_t line = 0, first = 0; zs_contour_polyline(contour, line, &count, &closed);
         line++, first += count) {
        zs_vtk_put_integers(&vtk, &(uint64_t){count + closed}, 1);
        for (uint64_t i = 0; i < count + closed; i++)
            zs_vtk_put_integers(&vtk, &(uint64_t){first + (i < count ? i : 0)}, 1);
    }
    zs_vtk_end_section(&vtk);
    return ZS_OK;
}

/* ---- Cells. Each has corners of its own, so that the list streams with no table of shared points. ---- */

typedef struct vtk_grid {
    zs_vtk_file vtk;
    zs_engine_info info;
    double side[3]; /* The sides of a cell. */
} vtk_grid;

/* Floats are used if they place every corner within about a thousandth of a cell. */
static bool needs_doubles(const vtk_grid *grid) {
    for (int k = 0; k < grid->info.dimension; k++) {
        const double magnitude = fmax(fabs(grid->info.lo[k]), fabs(grid->info.hi[k]));
        if (magnitude > 0x1p14 * grid->side[k] || magnitude > 0x1p100 || grid->side[k] < 0x1p-100)
            return true;
    }
    return false;
}

/* The coordinate at which the cell with that index begins along an axis, clamped to the box. */
static double grid_line(const vtk_grid *grid, int axis, uint64_t index) {
    const zs_engine_info *info = &grid->info;
    if (index >> info->level) return info->hi[axis];
    const double line = info->lo[axis] + (double)index * grid->side[axis];
    return line < info->hi[axis] ? line : info->hi[axis];
}

/* VTK orders the corners of a line, a pixel and a voxel alike: x changes fastest. */
static zs_status put_corners(const zs_cell *cells, size_t count, void *user) {
    const vtk_grid *grid = user;
    const int dimension = grid->info.dimension;
    for (size_t i = 0; i < count; i++) {
        uint64_t index[3];
        double ends[3][2] = {{0}};
        zs_cell_coordinates(cells[i], dimension, index);
        for (int k = 0; k < dimension; k++)
            for (int end = 0; end < 2; end++) ends[k][end] = grid_line(grid, k, index[k] + end);
        for (int corner = 0; corner < 1 << dimension; corner++) {
            const double p[3] = {ends[0][corner & 1], ends[1][corner >> 1 & 1], ends[2][corner >> 2 & 1]};
            put_point(&grid->vtk, p);
        }
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(grid->vtk.file));
    }
    return ZS_OK;
}

zs_status zs_vtk_check_cells(const zs_counts *counts) {
    return zs_vtk_check_count(counts->cells, 1 + (1 << counts->dimension), "cells");
}

/* Writes the engine's active cells, or the given cells if engine is NULL. */
static zs_status write_grid(vtk_grid grid, const char *title, zs_engine *engine, const zs_cell *cells,
                            uint64_t count) {
    zs_output *file = grid.vtk.file;
    const int level = grid.info.level, dimension = grid.info.dimension, corners = 1 << dimension;
    ZS_TRY(zs_vtk_check_cells(&(zs_counts){.cells = count, .dimension = dimension}));
    for (int k = 0; k < dimension; k++) grid.side[k] = ldexp(grid.info.root[k], -level);
    grid.vtk.doubles = needs_doubles(&grid);

    const zs_vtk_file *vtk = &grid.vtk;
    put_header(vtk, zs_caption_of(title, level, grid.info.rounding), "UNSTRUCTURED_GRID", count * corners);
    ZS_TRY(engine ? zs_engine_visit_cells(engine, ZS_LIST_ACTIVE, put_corners, &grid)
                  : put_corners(cells, count, &grid));
    zs_vtk_end_section(vtk);

    zs_output_text(file, "CELLS %" PRIu64 " %" PRIu64 "\n", count, count * (1 + corners));
    for (uint64_t i = 0; i < count; i++) {
        uint64_t cell[1 + MOST_CORNERS] = {(uint64_t)corners};
        for (int corner = 0; corner < corners; corner++) cell[1 + corner] = i * corners + corner;
        zs_vtk_put_integers(vtk, cell, 1 + corners);
    }
    zs_vtk_end_section(vtk);

    const uint64_t type = dimension == 1 ? ZS_VTK_LINE : dimension == 2 ? ZS_VTK_PIXEL : ZS_VTK_VOXEL;
    zs_output_text(file, "CELL_TYPES %" PRIu64 "\n", count);
    for (uint64_t i = 0; i < count; i++) zs_vtk_put_integers(vtk, &type, 1);
    zs_vtk_end_section(vtk);
    return ZS_OK;
}

zs_status zs_vtk_check_grid(const zs_grid *grid) {
    return zs_refuse_double_word(grid, ZS_PRECISION_F64, "VTK files");
}

zs_status zs_cells_write_vtk(zs_engine *engine, zs_output *file, const zs_write_options *options) {
    ZS_TRY(zs_vtk_check_grid(&engine->grid));
    const vtk_grid grid = {.vtk = {file, options->ascii, false}, .info = *zs_engine_get_info(engine)};
    return write_grid(grid, "active cells", engine, NULL,
                      zs_engine_level_stats(engine, grid.info.level)->cells);
}

zs_status zs_unresolved_write_vtk(const zs_engine_info *info, const zs_cell *cells, uint64_t count,
                                  zs_output *file, const zs_write_options *options) {
    const vtk_grid grid = {.vtk = {file, options->ascii, false}, .info = *info};
    return write_grid(grid, "unresolved cells", NULL, cells, count);
}
