/* A mesh as the caller holds it. */
#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/partition/division.h"
#include "engine/precision/double_word/double_word.h"
#include "meshing/edit/edit.h"
#include "meshing/uniform/mesher.h"

zs_status zs_mesh_start(zs_mesh **out, zs_engine *engine) {
    if (!(*out = calloc(1, sizeof **out))) return ZS_FAIL_MEMORY();
    (*out)->backend = engine->backend;
    engine->backend->references++;
    return ZS_OK;
}

static zs_status try_at(zs_mesh **out, zs_mesh_builder *build, zs_engine *engine,
                        const zs_mesh_options *options, int level, bool all_values) {
    zs_mesh *mesh = NULL;
    ZS_TRY(zs_mesh_start(&mesh, engine));
    const zs_status status = build(mesh, engine, options, level, all_values);
    if (status == ZS_OK)
        *out = mesh;
    else
        zs_mesh_destroy(mesh);
    return status;
}

/* Replaces *mesh with a second try, whose time includes that of the first. */
static zs_status try_again(zs_mesh **mesh, zs_mesh_builder *build, zs_engine *engine,
                           const zs_mesh_options *options, int level) {
    const double spent = (*mesh)->info.ms;
    const bool all_values = (*mesh)->beyond_reach > 0;
    zs_mesh_destroy(*mesh);
    *mesh = NULL;
    ZS_TRY(try_at(mesh, build, engine, options, level, all_values));
    (*mesh)->info.ms += spent;
    return ZS_OK;
}

static zs_status create_at(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options, int level) {
    ZS_TRY(try_at(out, zs_mesh_build, engine, options, level, false));
    return (*out)->beyond_reach ? try_again(out, zs_mesh_build, engine, options, level) : ZS_OK;
}

/* Pieces make the same tries as the whole, so that they have its tapes and its proof. The first is a dry run,
 * which only counts, in two cases. A mesh that looks too large for its file must not fill the disk before it
 * is refused. And a visitor cannot forget a try that stopped short. */
static zs_status create_in_pieces(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options,
                                  bool looks_too_large) {
    const int level = engine->grid.level;
    bool dry_run = (looks_too_large && engine->size_checks[ZS_CONTENT_MESH]) ||
                   (options->visit && zs_mesh_starts_narrow(engine, options));
    ZS_TRY(zs_team_tell(engine, &dry_run, sizeof dry_run));
    zs_mesh_options first = *options;
    if (dry_run) {
        first.visit = NULL;
        first.keep_beside = NULL;
    }
    ZS_TRY(try_at(out, zs_mesh_build_in_pieces, engine, &first, level, false));
    if (!dry_run && !(*out)->beyond_reach) return ZS_OK;
    return try_again(out, zs_mesh_build_in_pieces, engine, options, level);
}

/* A surface's cells grow four times a level. */
static bool may_deepen(const zs_mesh *mesh) {
    return !mesh->info.topology_proven && mesh->info.level + 1 < ZS_TREE_LEVELS &&
           4 * mesh->info.cells <= ZS_MESH_AUTO_CELLS;
}

/* A limit that a deeper level meets ends the search, and is no failure. */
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

static zs_status check_auto_level(const zs_engine *engine, const zs_mesh_options *options) {
    if (!(options->flags & ZS_MESH_AUTO_LEVEL)) return ZS_OK;
    if (options->plain)
        return ZS_FAIL(ZS_BAD_INPUT, "an automatic level needs the proof, which a plain mesh skips");
    if (engine->grid.padded) return ZS_FAIL(ZS_BAD_INPUT, "give an automatic level or a cell size, not both");
    if (engine->backend->model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "an automatic level needs gradients, which a direct callback lacks");
    return ZS_OK;
}

static zs_status create_whole(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    ZS_TRY(create_at(mesh, engine, options, engine->grid.level));
    if (options->flags & ZS_MESH_AUTO_LEVEL) ZS_TRY(deepen(mesh, engine, options));
    return zs_mesh_edit(*mesh, engine, options);
}

/* The caller destroys *mesh on failure. */
static zs_status create(zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options) {
    const char *whole_only = options->flags & ZS_MESH_SHARP        ? "sharpening"
                             : options->simplify > 0               ? "simplifying"
                             : options->flags & ZS_MESH_AUTO_LEVEL ? "an automatic level"
                                                                   : NULL;
    if (whole_only && engine->team.members > 1)
        return ZS_FAIL(ZS_UNSUPPORTED, "%s needs the whole mesh in one place, so it cannot be shared out",
                       whole_only);
    bool looks_too_large = false;
    ZS_TRY(zs_mesh_forecast_size(engine, options, &looks_too_large));
    if (looks_too_large && !whole_only && engine->options.flags & ZS_IN_PIECES)
        return create_in_pieces(mesh, engine, options, true);
    const bool tries = zs_whole_begin(engine, whole_only ? 0 : zs_mesh_cell_bytes(options)) || whole_only;
    const zs_status status = tries ? create_whole(mesh, engine, options) : ZS_OK;
    const bool divides = zs_whole_end(engine, status);
    if (divides && !whole_only) return create_in_pieces(mesh, engine, options, false);
    if (divides && status != ZS_OK && engine->backend->memory.refused)
        return ZS_FAIL(status, "%s; %s needs the whole mesh in memory", zs_error_message(), whole_only);
    ZS_TRY(status);
    return options->visit ? zs_mesh_visit(*mesh, options->visit, options->visit_user) : ZS_OK;
}

/* Whether each triangle has three different vertices that exist. Only a whole mesh on the host is read. */
static inline bool has_valid_triangles(const zs_mesh *mesh) {
    if (!mesh->backend->can.host_memory || mesh->info.in_pieces) return true;
    const uint32_t(*triangles)[3] = mesh->triangles.data;
    for (uint64_t i = 0; i < mesh->info.triangles; i++)
        for (int k = 0; k < 3; k++)
            if (triangles[i][k] >= mesh->info.vertices || triangles[i][k] == triangles[i][(k + 1) % 3])
                return false;
    return true;
}

zs_status zs_mesh_create(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_create was given NULL");
    ZS_TRY(zs_words_refuse_for(engine, "meshes"));
    zs_mesh_options merged = zs_default_mesh_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_mesh_options);
    ZS_TRY(zs_mesh_check_edits(engine, &merged));
    if (engine->grid.dimension != 3)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a mesh needs a 3D engine, and this one is %dD: set the option dimension to 3",
                       engine->grid.dimension);
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    ZS_TRY(check_auto_level(engine, &merged));
    zs_mesh *mesh = NULL;
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, engine->grid.level,
                       engine->grid.level);
    ZS_TRY(zs_engine_take_jumps(engine, true));
    zs_status status = create(&mesh, engine, &merged);
    if (mesh && engine->settings.on_jumps) mesh->info.topology_proven = false;
    status = zs_engine_leave_jumps(engine, status);
    assert(status != ZS_OK || has_valid_triangles(mesh));
    if (status == ZS_OK)
        *out = mesh;
    else
        zs_mesh_destroy(mesh);
    return status;
}

void zs_mesh_destroy(zs_mesh *mesh) {
    if (!mesh) return;
    zs_mesh_release_arrays(mesh);
    zs_memory_give(mesh->backend, &mesh->unresolved);
    free(mesh->host_unresolved);
    for (int i = 0; i < ZS_SPILLS; i++) zs_spill_close(&mesh->spills[i]);
    zs_backend_drop(mesh->backend);
    free(mesh);
}

const zs_mesh_info *zs_mesh_get_info(const zs_mesh *mesh) {
    return mesh ? &mesh->info : NULL;
}

const zs_level_stats *zs_mesh_level_stats(const zs_mesh *mesh, int level) {
    return mesh && level >= 0 && level <= mesh->info.level ? &mesh->stats[level] : NULL;
}

static zs_status check_kept(const zs_mesh *mesh) {
    if (!mesh->info.in_pieces || mesh->spills[ZS_SPILL_VERTICES].data) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "the mesh was made in pieces, and its arrays were not kept: see the option keep_beside");
}

zs_status zs_mesh_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    if (vertices) *vertices = NULL;
    if (triangles) *triangles = NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    ZS_TRY(check_kept(mesh));
    if (mesh->info.in_pieces) {
        if (vertices) *vertices = mesh->spills[ZS_SPILL_VERTICES].data;
        if (triangles) *triangles = mesh->spills[ZS_SPILL_TRIANGLES].data;
        return ZS_OK;
    }
    const void *indices = NULL;
    if (triangles)
        ZS_TRY(zs_memory_on_host(mesh->backend, mesh->triangles, mesh->info.triangles * 3 * sizeof(uint32_t),
                                 &mesh->host_triangles, &indices));
    if (vertices)
        ZS_TRY(zs_memory_on_host(mesh->backend, mesh->vertices, mesh->info.vertices * zs_vertex_size(mesh),
                                 &mesh->host_vertices, vertices));
    if (triangles) *triangles = indices;
    return ZS_OK;
}

zs_status zs_mesh_normals(zs_mesh *mesh, const float **normals) {
    if (normals) *normals = NULL;
    if (!mesh || !normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_normals was given NULL");
    ZS_TRY(check_kept(mesh));
    if (!mesh->normals.data) {
        *normals = mesh->spills[ZS_SPILL_NORMALS].data;
        return ZS_OK;
    }
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, mesh->normals, mesh->info.vertices * 3 * sizeof(float),
                             &mesh->host_normals, &host));
    *normals = host;
    return ZS_OK;
}

zs_status zs_mesh_device_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    const bool on_gpu = mesh && !mesh->backend->can.host_memory && !mesh->info.in_pieces;
    if (vertices) *vertices = on_gpu ? mesh->vertices.data : NULL;
    if (triangles) *triangles = on_gpu ? mesh->triangles.data : NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    return on_gpu ? ZS_OK
                  : ZS_FAIL(ZS_UNSUPPORTED,
                            "the mesh was made on the CPU or in pieces, so it is not in GPU memory");
}

zs_status zs_mesh_device_normals(zs_mesh *mesh, const float **normals) {
    if (!normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_device_normals was given NULL");
    *normals = NULL;
    ZS_TRY(zs_mesh_device_arrays(mesh, NULL, NULL));
    *normals = mesh->normals.data;
    return ZS_OK;
}
