/* zs_mesh_create: builds an adaptive mesh, or a uniform one whole or in pieces. */
#include <assert.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/partition/division.h"
#include "engine/precision/double_word/double_word.h"
#include "meshing/adaptive/adaptive.h"
#include "meshing/choice.h"
#include "meshing/voxels/voxels.h"

/* Builds a mesh in *mesh, which is NULL after a failure. If *mesh holds an earlier attempt, the new mesh
 * replaces it, includes its time, and keeps all of f's values if that attempt ran out of range. */
static zs_status attempt(zs_mesh **mesh, zs_mesh_builder *build, zs_engine *engine,
                         const zs_mesh_options *options) {
    const double spent = *mesh ? (*mesh)->info.ms : 0;
    const bool all_values = *mesh && (*mesh)->blocks_out_of_range > 0;
    zs_mesh_destroy(*mesh);
    ZS_TRY(zs_mesh_start(mesh, engine));
    const zs_status status = build(*mesh, engine, options, engine->grid.level, all_values);
    (*mesh)->info.ms += spent;
    if (status == ZS_OK) return ZS_OK;
    zs_mesh_destroy(*mesh);
    *mesh = NULL;
    return status;
}

static zs_status create_whole(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options) {
    ZS_TRY(attempt(out, zs_mesh_build, engine, options));
    return (*out)->blocks_out_of_range ? attempt(out, zs_mesh_build, engine, options) : ZS_OK;
}

/* A mesh in pieces makes the same attempts as a whole mesh, so that it gets the same tapes and the same
 * proof. In two cases the first attempt is a dry run, which only counts: a mesh that looks too large for its
 * file must not fill the disk before it is refused, and a visitor cannot take back an abandoned attempt. */
static zs_status create_in_pieces(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options,
                                  bool looks_too_large) {
    bool dry_run = (looks_too_large && engine->size_checks[ZS_CONTENT_MESH]) ||
                   (options->visit && zs_mesh_limits_range(engine, options));
    ZS_TRY(zs_team_broadcast(engine, &dry_run, sizeof dry_run));
    zs_mesh_options first = *options;
    if (dry_run) {
        first.visit = NULL;
        first.keep_beside = NULL;
    }
    ZS_TRY(attempt(out, zs_mesh_build_in_pieces, engine, &first));
    if (!dry_run && !(*out)->blocks_out_of_range) return ZS_OK;
    return attempt(out, zs_mesh_build_in_pieces, engine, options);
}

/* Member 0 of a team has made the mesh alone. The others get its figures and no arrays, as they do of a mesh
 * in pieces. */
static zs_status share_figures(zs_mesh *mesh, const zs_engine *engine) {
    mesh->on_worker_rank = engine->team.member > 0;
    if (!mesh->on_worker_rank) ZS_TRY(zs_mesh_volume(mesh, &mesh->volume));
    ZS_TRY(zs_team_broadcast(engine, &mesh->info, sizeof mesh->info));
    ZS_TRY(zs_team_broadcast(engine, mesh->stats, sizeof mesh->stats));
    mesh->info.in_pieces = mesh->on_worker_rank;
    return zs_team_broadcast(engine, &mesh->volume, sizeof mesh->volume);
}

/* Here and in create_uniform, the caller destroys *mesh on failure. */
static zs_status create_on_host(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options,
                                const zs_mesher_choice *choice) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, ZS_MESHING, ZS_MESHING);
    ZS_TRY(zs_mesh_start(mesh, engine));
    if (!engine->team.member) {
        ZS_TRY(choice->voxels.field
                   ? zs_mesh_build_on_voxels(*mesh, engine, &choice->voxels, options->open)
                   : zs_mesh_build_adaptive(*mesh, engine, choice->tolerance, options->open));
        if (options->visit) ZS_TRY(zs_mesh_visit(*mesh, options->visit, options->visit_user));
    }
    return engine->team.members > 1 ? share_figures(*mesh, engine) : ZS_OK;
}

static zs_status create_uniform(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, engine->grid.level,
                       engine->grid.level);
    bool looks_too_large = false;
    ZS_TRY(zs_mesh_forecast_size(engine, options, &looks_too_large));
    if (looks_too_large && engine->options.flags & ZS_IN_PIECES)
        return create_in_pieces(mesh, engine, options, true);
    const bool try_whole = zs_whole_begin(engine, zs_mesh_cell_bytes(options));
    const zs_status status = try_whole ? create_whole(mesh, engine, options) : ZS_OK;
    if (zs_whole_end(engine, status)) return create_in_pieces(mesh, engine, options, false);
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
    ZS_FPENV_SCOPE;
    zs_mesher_choice choice;
    ZS_TRY(zs_choose_mesher(&choice, engine, &merged));
    if (engine->grid.dimension != 3)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a mesh needs a 3D engine, and this one is %dD: set the option dimension to 3",
                       engine->grid.dimension);
    ZS_BACKEND_SCOPE(engine->backend);
    zs_mesh *mesh = NULL;
    ZS_TRY(zs_engine_set_on_jumps(engine, true));
    zs_status status = choice.adaptive ? create_on_host(&mesh, engine, &merged, &choice)
                                       : create_uniform(&mesh, engine, &merged);
    if (mesh && engine->settings.on_jumps) mesh->info.topology_proven = mesh->info.tolerance_proven = false;
    status = zs_engine_clear_on_jumps(engine, status);
    assert(status != ZS_OK || has_valid_triangles(mesh));
    if (status == ZS_OK)
        *out = mesh;
    else
        zs_mesh_destroy(mesh);
    return status;
}
