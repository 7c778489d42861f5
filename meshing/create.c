/* zs_mesh_create: checks the options, builds the mesh whole or in pieces, and then edits it. */
#include <assert.h>
#include <inttypes.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/partition/division.h"
#include "engine/precision/double_word/double_word.h"
#include "meshing/adaptive/adaptive.h"
#include "meshing/edit/surface.h"

/* Builds a mesh in *mesh, which is NULL after a failure. If *mesh holds an earlier attempt, the new mesh
 * replaces it, includes its time, and keeps all of f's values if that attempt ran out of range. */
static zs_status attempt(zs_mesh **mesh, zs_mesh_builder *build, zs_engine *engine,
                         const zs_mesh_options *options, int level) {
    const double spent = *mesh ? (*mesh)->info.ms : 0;
    const bool all_values = *mesh && (*mesh)->blocks_out_of_range > 0;
    zs_mesh_destroy(*mesh);
    ZS_TRY(zs_mesh_start(mesh, engine));
    const zs_status status = build(*mesh, engine, options, level, all_values);
    (*mesh)->info.ms += spent;
    if (status == ZS_OK) return ZS_OK;
    zs_mesh_destroy(*mesh);
    *mesh = NULL;
    return status;
}

static zs_status create_at(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options, int level) {
    ZS_TRY(attempt(out, zs_mesh_build, engine, options, level));
    return (*out)->blocks_out_of_range ? attempt(out, zs_mesh_build, engine, options, level) : ZS_OK;
}

/* A mesh in pieces makes the same attempts as a whole mesh, so that it gets the same tapes and the same
 * proof. In two cases the first attempt is a dry run, which only counts: a mesh that looks too large for its
 * file must not fill the disk before it is refused, and a visitor cannot take back an abandoned attempt. */
static zs_status create_in_pieces(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options,
                                  bool looks_too_large) {
    const int level = engine->grid.level;
    bool dry_run = (looks_too_large && engine->size_checks[ZS_CONTENT_MESH]) ||
                   (options->visit && zs_mesh_limits_range(engine, options));
    ZS_TRY(zs_team_broadcast(engine, &dry_run, sizeof dry_run));
    zs_mesh_options first = *options;
    if (dry_run) {
        first.visit = NULL;
        first.keep_beside = NULL;
    }
    ZS_TRY(attempt(out, zs_mesh_build_in_pieces, engine, &first, level));
    if (!dry_run && !(*out)->blocks_out_of_range) return ZS_OK;
    return attempt(out, zs_mesh_build_in_pieces, engine, options, level);
}

/* The number of active cells grows about four times with each level. */
static bool may_deepen(const zs_mesh *mesh) {
    return !mesh->info.topology_proven && mesh->info.level + 1 < ZS_TREE_LEVELS &&
           4 * mesh->info.cells <= ZS_MESH_AUTO_CELLS;
}

/* Goes deeper until the topology is proven. If a level meets a limit, the previous mesh is the result. */
static zs_status deepen(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    while (may_deepen(*mesh)) {
        zs_mesh *deeper = NULL;
        const zs_status status = create_at(&deeper, engine, options, (*mesh)->info.level + 1);
        if (status != ZS_OK) return status == ZS_LIMIT ? ZS_OK : status;
        deeper->info.ms += (*mesh)->info.ms;
        zs_mesh_destroy(*mesh);
        *mesh = deeper;
    }
    return ZS_OK;
}

static zs_status check_tolerance(const zs_mesh_options *options) {
    if (!(options->tolerance >= 0 && isfinite(options->tolerance)))
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the mesh option tolerance must be a finite distance, or 0 for none, not %g",
                       options->tolerance);
    if (options->tolerance == 0) return ZS_OK;
    const char *uniform = options->plain                        ? "plain"
                          : options->simplify > 0               ? "simplify"
                          : options->flags & ZS_MESH_AUTO_LEVEL ? "an automatic level"
                                                                : NULL;
    if (uniform) return ZS_FAIL(ZS_BAD_INPUT, "give a tolerance or %s, not both", uniform);
    return ZS_OK;
}

static zs_status check_options(const zs_engine *engine, const zs_mesh_options *options) {
    if (options->flags & ~(uint64_t)(ZS_MESH_SHARP | ZS_MESH_AUTO_LEVEL))
        return ZS_FAIL(ZS_BAD_INPUT, "the mesh option flags, 0x%" PRIx64 ", has a bit that is not known",
                       options->flags);
    ZS_TRY(check_tolerance(options));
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
    if (engine->grid.dimension != 3)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a mesh needs a 3D engine, and this one is %dD: set the option dimension to 3",
                       engine->grid.dimension);
    if (!(options->flags & ZS_MESH_AUTO_LEVEL)) return ZS_OK;
    if (options->plain)
        return ZS_FAIL(ZS_BAD_INPUT, "an automatic level needs the proof, which a plain mesh skips");
    if (engine->grid.padded) return ZS_FAIL(ZS_BAD_INPUT, "give an automatic level or a cell size, not both");
    if (engine->backend->model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "an automatic level needs gradients, which a direct callback lacks");
    return ZS_OK;
}

/* Sharpens and simplifies on the host, as the options ask, and adds the time to the mesh's. */
static zs_status edit(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options) {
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

static zs_status create_whole(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    ZS_TRY(create_at(mesh, engine, options, engine->grid.level));
    if (options->flags & ZS_MESH_AUTO_LEVEL) ZS_TRY(deepen(mesh, engine, options));
    return edit(*mesh, engine, options);
}

static zs_status create_adaptive(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, ZS_MESHING, ZS_MESHING);
    ZS_TRY(zs_mesh_start(mesh, engine));
    ZS_TRY(zs_mesh_build_adaptive(*mesh, engine, options->tolerance, options->open));
    return options->visit ? zs_mesh_visit(*mesh, options->visit, options->visit_user) : ZS_OK;
}

/* The caller destroys *mesh on failure. */
static zs_status create(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    const char *whole_only = options->tolerance > 0                ? "a mesh within a tolerance"
                             : options->flags & ZS_MESH_SHARP      ? "sharpening"
                             : options->simplify > 0               ? "simplifying"
                             : options->flags & ZS_MESH_AUTO_LEVEL ? "an automatic level"
                                                                   : NULL;
    if (whole_only && engine->team.members > 1)
        return ZS_FAIL(ZS_UNSUPPORTED, "%s needs the whole mesh in one place, so it cannot be shared out",
                       whole_only);
    if (options->tolerance > 0) return create_adaptive(mesh, engine, options);
    bool looks_too_large = false;
    ZS_TRY(zs_mesh_forecast_size(engine, options, &looks_too_large));
    if (looks_too_large && !whole_only && engine->options.flags & ZS_IN_PIECES)
        return create_in_pieces(mesh, engine, options, true);
    const bool try_whole = zs_whole_begin(engine, whole_only ? 0 : zs_mesh_cell_bytes(options)) || whole_only;
    const zs_status status = try_whole ? create_whole(mesh, engine, options) : ZS_OK;
    const bool in_pieces = zs_whole_end(engine, status);
    if (in_pieces && !whole_only) return create_in_pieces(mesh, engine, options, false);
    if (in_pieces && status != ZS_OK && engine->backend->memory.refused)
        return ZS_FAIL(status, "%s; %s needs the whole mesh in memory", zs_error_message(), whole_only);
    ZS_TRY(status);
    return options->visit ? zs_mesh_visit(*mesh, options->visit, options->visit_user) : ZS_OK;
}

/* Whether each triangle has three different vertices that exist. Only a whole mesh on the host is read. */
static inline bool has_valid_triangles(const zs_mesh *mesh) {
    if (!mesh->backend->can.host_memory || mesh->info.in_pieces) return true;
    const uint32_t(*triangles)[3] = mesh->buffers[ZS_MESH_TRIANGLES].data;
    for (uint64_t i = 0; i < mesh->info.triangles; i++)
        for (int k = 0; k < 3; k++)
            if (triangles[i][k] >= mesh->info.vertices || triangles[i][k] == triangles[i][(k + 1) % 3])
                return false;
    return true;
}

zs_status zs_mesh_create(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_create was given NULL");
    ZS_TRY(zs_engine_refuse_double_word(engine, "meshes"));
    zs_mesh_options merged = zs_default_mesh_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_mesh_options);
    ZS_TRY(check_options(engine, &merged));
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    zs_mesh *mesh = NULL;
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, engine->grid.level,
                       engine->grid.level);
    ZS_TRY(zs_engine_set_on_jumps(engine, true));
    zs_status status = create(&mesh, engine, &merged);
    if (mesh && engine->settings.on_jumps) mesh->info.topology_proven = mesh->info.tolerance_proven = false;
    status = zs_engine_clear_on_jumps(engine, status);
    assert(status != ZS_OK || has_valid_triangles(mesh));
    if (status == ZS_OK)
        *out = mesh;
    else
        zs_mesh_destroy(mesh);
    return status;
}
