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
    return ZS_OK;
}

bool zs_mesh_prepare_options(zs_options *options, const zs_model *model, const zs_mesh_options *mesh) {
    if (!options || !model) return false;
    ZS_FPENV_SCOPE;
    const zs_mesh_options given = mesh ? *mesh : zs_default_mesh_options();
    if (!is_adaptive(model, options, &given)) return false;
    if (options->device == ZS_DEVICE_AUTO && !zs_device_is_implied(options)) options->device = ZS_HOST;
    return true;
}
