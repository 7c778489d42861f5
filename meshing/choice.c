#include "meshing/choice.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/fpenv.h"

enum { SHARP_TOLERANCES_PER_CELL = 20 };

/* Whether the level or cell size decides the mesh. One that the model declares yields to its tolerance. */
static bool grid_decides(const zs_model *model, const zs_options *options, const zs_mesh_options *mesh) {
    if (zs_level_is_unset(options) || mesh->flags & ZS_MESH_AUTO_LEVEL) return false;
    const bool is_declared = options->flags & ZS_DECLARED_LEVEL && options->level == zs_model_level(model) &&
                             options->cell_size == zs_model_cell_size(model);
    return !is_declared || zs_model_tolerance(model) == 0;
}

static bool asks_for_adaptive(const zs_mesh_options *mesh) {
    return mesh->tolerance > 0 || mesh->simplify > 0 || mesh->flags & (ZS_MESH_SHARP | ZS_MESH_AUTO_LEVEL);
}

static bool is_adaptive(const zs_model *model, const zs_options *options, const zs_mesh_options *mesh) {
    return zs_model_runs_on_cpu(model) &&
           (asks_for_adaptive(mesh) || !(mesh->plain || grid_decides(model, options, mesh)));
}

static double tolerance_of(const zs_engine *engine, const zs_mesh_options *mesh) {
    const zs_model *model = engine->backend->model;
    if (mesh->tolerance > 0 || mesh->simplify > 0) return fmax(mesh->tolerance, mesh->simplify);
    if (!grid_decides(model, &engine->options, mesh)) return zs_model_tolerance(model);
    double root = 0;
    for (int axis = 0; axis < engine->grid.dimension; axis++)
        root = fmax(root, zs_enclosure_middle(engine->grid.root[axis]));
    return ldexp(root, -engine->grid.level) / SHARP_TOLERANCES_PER_CELL;
}

/* Voxels are capped only at the grid's faces, so the box must not cut the solid. Nor can an open mesh on
 * voxels tell its surface from the edge of the field's domain. */
static bool voxels_serve(const zs_threshold *t, const zs_grid *grid, bool open) {
    double lo[3] = {0}, hi[3] = {0};
    for (int axis = 0; axis < grid->dimension; axis++) {
        lo[axis] = grid->lo[axis].lo;
        hi[axis] = grid->hi[axis].hi;
    }
    return !(open && t->field->info.missing) && zs_threshold_is_within(t, lo, hi);
}

static zs_status find_voxels(zs_threshold *t, const zs_engine *engine, bool open) {
    const zs_model *model = engine->backend->model;
    if (!zs_model_has_fields(model)) return ZS_OK;
    ZS_TRY(zs_threshold_find(t, &model->graph, model->solid, &engine->settings, engine->grid.dimension));
    if (t->field && !voxels_serve(t, &engine->grid, open)) t->field = NULL;
    return ZS_OK;
}

/* The shortest side of a threshold's voxels if they cannot serve, or else 0. Mistakes in the options are left
 * for the engine to report. */
static double cell_for_voxels(const zs_model *model, zs_options options, bool open) {
    if (!zs_model_has_fields(model) || !zs_level_is_unset(&options) || zs_box_is_unset(&options)) return 0;
    zs_grid grid;
    zs_threshold t;
    options.level = 0;
    if (zs_grid_init(&grid, &options, model->dimension, false) != ZS_OK ||
        zs_threshold_find(&t, &model->graph, model->solid, NULL, grid.dimension) != ZS_OK || !t.field ||
        voxels_serve(&t, &grid, open))
        return 0;
    double shortest = INFINITY;
    for (int a = 0; a < 3; a++)
        if (t.place.first[a] != t.place.last[a]) shortest = fmin(shortest, zs_placement_side(&t.place, a));
    return shortest;
}

static zs_status check_distance(const char *name, double value) {
    if (value >= 0 && isfinite(value)) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "the option %s must be a finite distance, or 0 for none, not %g", name,
                   value);
}

zs_status zs_choose_mesher(zs_mesher_choice *choice, const zs_engine *engine,
                           const zs_mesh_options *options) {
    if (options->flags & ~(uint64_t)(ZS_MESH_SHARP | ZS_MESH_AUTO_LEVEL))
        return ZS_FAIL(ZS_BAD_INPUT, "the mesh option flags, 0x%" PRIx64 ", has a bit that is not known",
                       options->flags);
    ZS_TRY(check_distance("tolerance", options->tolerance));
    ZS_TRY(check_distance("simplify", options->simplify));
    if (options->tolerance > 0 && (options->plain || options->simplify > 0))
        return ZS_FAIL(ZS_BAD_INPUT, "give a tolerance or %s, not both",
                       options->plain ? "plain" : "simplify");
    if (options->plain && options->flags & ZS_MESH_SHARP)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a mesh cannot be both sharp and plain: marching cubes bevels every edge");
    if (options->plain && options->flags & ZS_MESH_AUTO_LEVEL)
        return ZS_FAIL(ZS_BAD_INPUT, "an automatic level needs the proof, which a plain mesh skips");
    const zs_model *model = engine->backend->model;
    if (asks_for_adaptive(options) && !zs_model_runs_on_cpu(model))
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "the adaptive mesher works on the CPU, and the direct callback has only CUDA source");
    choice->adaptive = is_adaptive(model, &engine->options, options);
    choice->tolerance = choice->adaptive ? tolerance_of(engine, options) : 0;
    choice->voxels.field = NULL;
    const bool is_default = choice->adaptive && choice->tolerance == 0 && !(options->flags & ZS_MESH_SHARP);
    return is_default ? find_voxels(&choice->voxels, engine, options->open) : ZS_OK;
}

bool zs_mesh_prepare_options(zs_options *options, const zs_model *model, const zs_mesh_options *mesh) {
    if (!options || !model) return false;
    ZS_FPENV_SCOPE;
    const zs_mesh_options given = mesh ? *mesh : zs_default_mesh_options();
    if (!is_adaptive(model, options, &given)) return false;
    const bool is_default = !asks_for_adaptive(&given) && zs_model_tolerance(model) == 0;
    const double cell = is_default ? cell_for_voxels(model, *options, given.open) : 0;
    if (cell > 0) {
        options->cell_size = cell;
        return false;
    }
    if (options->device == ZS_DEVICE_AUTO && !zs_device_is_implied(options)) options->device = ZS_HOST;
    return true;
}
