/* The functions of zerosieve/files.h, which choose a format's writer by the path's extension. */
#include "meshing/write/write.h"

#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "meshing/contour/tracer.h"
#include "meshing/uniform/mesher.h"
#include "render/quadtree_png.h"

enum { DEFAULT_IMAGE_SIZE = 1024, SMALLEST_IMAGE = 16 };

/* A format holds meshes, contours or cells if it has a writer for them. */
typedef struct file_format {
    const char *extension;
    bool picture, normals;
    zs_mesh_writer *write_mesh;
    zs_contour_writer *write_contour;
    zs_status (*write_cells)(zs_engine *engine, zs_output *file, const zs_write_options *options);
    zs_size_check *check_mesh, *check_text_mesh; /* The second is set only if text has other limits. */
    zs_size_check *check_cells;                  /* It also checks the cells of a solution. */
} file_format;

/* For a format whose only limit is 32-bit indices, which the mesher enforces whenever a check is set. */
static zs_status check_nothing_more(const zs_counts *counts) {
    (void)counts;
    return ZS_OK;
}

static const file_format formats[] = {
    {.extension = ".3mf", .write_mesh = zs_mesh_write_3mf, .check_mesh = zs_3mf_check_mesh},
    {.extension = ".csv", .write_cells = zs_cells_write_csv},
    {.extension = ".obj", .normals = true, .write_mesh = zs_mesh_write_obj, .check_mesh = check_nothing_more},
    {.extension = ".ply", .normals = true, .write_mesh = zs_mesh_write_ply, .check_mesh = zs_ply_check_mesh},
    {.extension = ".png", .picture = true, .write_cells = zs_cells_write_png},
    {.extension = ".stl",
     .write_mesh = zs_mesh_write_stl,
     .check_mesh = zs_stl_check_mesh,
     .check_text_mesh = zs_text_stl_check_mesh},
    {.extension = ".svg", .write_contour = zs_contour_write_svg},
    {.extension = ".vtk",
     .normals = true,
     .write_mesh = zs_mesh_write_vtk,
     .write_contour = zs_contour_write_vtk,
     .write_cells = zs_cells_write_vtk,
     .check_mesh = zs_vtk_check_mesh,
     .check_cells = zs_vtk_check_cells},
};

typedef struct write_plan {
    file_format format; /* It has no writers if the extension is unknown. */
    zs_write_options options;
} write_plan;

static zs_status plan_file(write_plan *plan, const char *path, const zs_write_options *options) {
    *plan = (write_plan){.options = zs_default_write_options()};
    if (!path || !*path) return ZS_FAIL(ZS_BAD_INPUT, "the output file has no name");
    ZS_TAKE_OPTIONS(&plan->options, options, zs_write_options);
    if (plan->options.image_size == 0) plan->options.image_size = DEFAULT_IMAGE_SIZE;
    if (plan->options.image_size < SMALLEST_IMAGE || plan->options.image_size > ZS_MOST_PIXELS_A_SIDE)
        return ZS_FAIL(ZS_BAD_INPUT, "image_size is %d, but must be from %d to %d", plan->options.image_size,
                       SMALLEST_IMAGE, ZS_MOST_PIXELS_A_SIDE);
    if ((unsigned)plan->options.units > ZS_UNITS_FOOT)
        return ZS_FAIL(ZS_BAD_INPUT, "the option units has none of its known values");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (zs_path_has_extension(path, formats[i].extension)) plan->format = formats[i];
    return ZS_OK;
}

static zs_status wrong_extension(const char *path, const char *allowed) {
    return ZS_FAIL(ZS_BAD_INPUT, "cannot write %.1500s: the extension must be %s", path, allowed);
}

static zs_status plan_mesh(write_plan *plan, const char *path, const zs_write_options *options) {
    ZS_TRY(plan_file(plan, path, options));
    return plan->format.write_mesh ? ZS_OK
                                   : wrong_extension(path, ".3mf, .obj, .ply, .stl or .vtk for a mesh");
}

static zs_status plan_contour(write_plan *plan, const char *path, const zs_write_options *options) {
    ZS_TRY(plan_file(plan, path, options));
    return plan->format.write_contour ? ZS_OK : wrong_extension(path, ".svg or .vtk for a contour");
}

static zs_status plan_cells(write_plan *plan, const char *path, int dimension,
                            const zs_write_options *options) {
    ZS_TRY(plan_file(plan, path, options));
    if (dimension < 1 || dimension > 3)
        return ZS_FAIL(ZS_BAD_INPUT, "the dimension is %d, but must be 1, 2 or 3", dimension);
    if (!plan->format.write_cells) return wrong_extension(path, ".csv, .png or .vtk for cells");
    if (plan->format.picture && dimension == 3)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "cannot write %.1500s: a picture shows 1D or 2D cells; use .vtk or .csv in 3D", path);
    return ZS_OK;
}

zs_status zs_mesh_check_output(const char *path, const zs_write_options *options) {
    write_plan plan;
    ZS_TRY(plan_mesh(&plan, path, options));
    return zs_output_check(path);
}

zs_status zs_contour_check_output(const char *path, const zs_write_options *options) {
    write_plan plan;
    ZS_TRY(plan_contour(&plan, path, options));
    return zs_output_check(path);
}

zs_status zs_cells_check_output(const char *path, int dimension, const zs_write_options *options) {
    write_plan plan;
    ZS_TRY(plan_cells(&plan, path, dimension, options));
    return zs_output_check(path);
}

zs_status zs_engine_plan_output(zs_engine *engine, zs_content content, const char *path,
                                const zs_write_options *options) {
    if (!engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_engine_plan_output: the engine is NULL");
    if ((unsigned)content >= ZS_CONTENTS)
        return ZS_FAIL(ZS_BAD_INPUT, "%d is not a zs_content", (int)content);
    write_plan plan = {0};
    if (path) ZS_TRY(plan_file(&plan, path, options));
    const file_format *format = &plan.format;
    zs_size_check *check_mesh =
        plan.options.ascii && format->check_text_mesh ? format->check_text_mesh : format->check_mesh;
    engine->size_checks[content] = content == ZS_CONTENT_MESH ? check_mesh : format->check_cells;
    return content == ZS_CONTENT_CELLS && format->check_cells ? zs_vtk_check_grid(&engine->grid) : ZS_OK;
}

typedef struct spilled_writing {
    const zs_mesh *mesh;
    const zs_write_options *options;
} spilled_writing;

/* Reports progress, and releases the pages of a mesh's spill files that have been read. */
static bool report_and_release_pages(const zs_progress *progress, void *user) {
    const spilled_writing *w = user;
    for (int i = 0; i < ZS_MESH_ARRAYS; i++) zs_spill_forget(&w->mesh->spills[i]);
    return !w->options->progress || w->options->progress(progress, w->options->progress_user);
}

zs_status zs_mesh_write(zs_mesh *mesh, const char *path, const zs_write_options *options) {
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_write: the mesh is NULL");
    ZS_FPENV_SCOPE;
    write_plan plan;
    zs_output *file;
    ZS_TRY(plan_mesh(&plan, path, options));
    if (mesh->on_worker_rank) return ZS_OK;
    spilled_writing writing = {mesh, &plan.options};
    ZS_HEARTBEAT_SCOPE(report_and_release_pages, &writing, ZS_WRITING, ZS_WRITING);
    zs_mesh_view view = {.info = *zs_mesh_get_info(mesh)};
    view.doubles = view.info.vertex_type == ZS_PRECISION_F64;
    ZS_TRY(zs_mesh_arrays(mesh, &view.vertices, &view.triangles));
    if (plan.format.normals) ZS_TRY(zs_mesh_normals(mesh, &view.normals));
    ZS_TRY(zs_output_open(&file, path, &mesh->backend->model->inputs));
    return zs_output_finish(file, plan.format.write_mesh(&view, file, &plan.options));
}

zs_status zs_mesh_write_unresolved(zs_mesh *mesh, const char *path, const zs_write_options *options) {
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_write_unresolved: the mesh is NULL");
    ZS_FPENV_SCOPE;
    write_plan plan;
    ZS_TRY(plan_file(&plan, path, options));
    if (!zs_path_has_extension(path, ".vtk")) return wrong_extension(path, ".vtk for unresolved cells");
    if (mesh->on_worker_rank) return ZS_OK;
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    zs_output *file;
    ZS_HEARTBEAT_SCOPE(plan.options.progress, plan.options.progress_user, ZS_WRITING, ZS_WRITING);
    ZS_TRY(zs_mesh_unresolved_cells(mesh, &cells, &count));
    ZS_TRY(zs_output_open(&file, path, &mesh->backend->model->inputs));
    return zs_output_finish(file, zs_unresolved_write_vtk(&mesh->grid, cells, count, file, &plan.options));
}

zs_status zs_contour_write(const zs_contour *contour, const char *path, const zs_write_options *options) {
    if (!contour) return ZS_FAIL(ZS_BAD_INPUT, "zs_contour_write: the contour is NULL");
    ZS_FPENV_SCOPE;
    write_plan plan;
    zs_output *file;
    ZS_TRY(plan_contour(&plan, path, options));
    ZS_TRY(zs_output_open(&file, path, &contour->inputs));
    return zs_output_finish(file, plan.format.write_contour(contour, file, &plan.options));
}

zs_status zs_cells_write(zs_engine *engine, const char *path, const zs_write_options *options) {
    if (!engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_cells_write: the engine is NULL");
    ZS_FPENV_SCOPE;
    const zs_engine_info *info = zs_engine_get_info(engine);
    if (info->level < 0)
        return ZS_FAIL(ZS_BAD_INPUT, "there are no cells to write yet: call zs_engine_descend");
    write_plan plan;
    zs_output *file;
    ZS_TRY(plan_cells(&plan, path, info->dimension, options));
    ZS_HEARTBEAT_SCOPE(plan.options.progress, plan.options.progress_user, ZS_WRITING, ZS_WRITING);
    /* Worker ranks go through the same steps, but are given no cells. */
    ZS_TRY(zs_output_open(&file, engine->team.member ? "/dev/null" : path, &engine->backend->model->inputs));
    return zs_output_finish(file, plan.format.write_cells(engine, file, &plan.options));
}
