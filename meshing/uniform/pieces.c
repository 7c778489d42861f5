/* Builds a mesh in pieces. Each piece has a halo of neighbouring cells, wide enough that its own blocks come
 * out just as in the whole mesh: the corner signs and the proof look up to seven cells away. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/partition/division.h"
#include "meshing/uniform/joiner.h"
#include "meshing/uniform/mesher.h"

enum { HALO_LEVELS = 3 };
enum { SUMMARY = ZS_MESH_ARRAYS }; /* A chunk's parts are the piece's arrays, and then its summary. */

typedef struct piece_summary {
    zs_mesh_info info;
    zs_engine_info grid;
    uint64_t own_vertices, blocks_out_of_range;
    bool has_normals;
} piece_summary;

typedef struct assembly {
    zs_mesh *mesh;
    zs_engine *engine;
    const zs_mesh_options *options;
    int level;
    bool all_values;
    zs_mesh *piece;
    piece_summary summary; /* It describes `piece`. */
    zs_joiner joiner;
    double apex[3]; /* The common apex of the tetrahedra that sum to the volume. */
    bool has_normals;
} assembly;

static zs_status make(void *context, const zs_subtrees *only, zs_chunk *chunk) {
    assembly *a = context;
    ZS_TRY(zs_mesh_start(&a->piece, a->engine));
    zs_mesh *piece = a->piece;
    piece->only = only;
    ZS_TRY(zs_mesh_build(piece, a->engine, a->options, a->level, a->all_values));
    memcpy(chunk->stats, piece->stats, sizeof piece->stats);
    a->summary = (piece_summary){piece->info, piece->grid, piece->own_vertices, piece->blocks_out_of_range,
                                 .has_normals = piece->buffers[ZS_MESH_NORMALS].data != NULL};
    a->summary.grid.device_name = NULL;
    chunk->parts[SUMMARY] = &a->summary;
    chunk->sizes[SUMMARY] = sizeof a->summary;
    if (piece->blocks_out_of_range) return ZS_OK;
    for (int array = 0; array < ZS_MESH_ARRAYS; array++) {
        ZS_TRY(zs_mesh_on_host(piece, array, &chunk->parts[array]));
        if (chunk->parts[array]) chunk->sizes[array] = zs_mesh_bytes(piece, array);
    }
    return ZS_OK;
}

static void release(void *context) {
    assembly *a = context;
    zs_mesh_destroy(a->piece);
    a->piece = NULL;
}

static zs_status spill_triangles(zs_spill *spill, const zs_mesh_batch *batch) {
    enum { RUN = 3 * 4096 };
    for (uint64_t done = 0; done < 3 * batch->triangle_count; done += RUN) {
        uint32_t narrow[RUN];
        const uint64_t left = 3 * batch->triangle_count - done, count = left < RUN ? left : RUN;
        for (uint64_t i = 0; i < count; i++) narrow[i] = (uint32_t)batch->triangles[done + i];
        ZS_TRY(zs_spill_append(spill, narrow, count * sizeof *narrow));
    }
    return ZS_OK;
}

static zs_status keep_batch(const zs_mesh_batch *batch, void *user) {
    const assembly *a = user;
    zs_spill *spills = a->mesh->spills;
    if (a->options->visit) ZS_TRY(a->options->visit(batch, a->options->visit_user));
    if (!a->options->keep_beside) return ZS_OK;
    ZS_TRY(zs_spill_append(&spills[ZS_MESH_VERTICES], batch->vertices,
                           batch->vertex_count * zs_vertex_size(a->mesh)));
    if (batch->normals)
        ZS_TRY(zs_spill_append(&spills[ZS_MESH_NORMALS], batch->normals,
                               batch->vertex_count * 3 * sizeof(float)));
    return spill_triangles(&spills[ZS_MESH_TRIANGLES], batch);
}

/* With no spill file, the keys gather in the place of a host copy. */
static zs_status add_unresolved(zs_mesh *mesh, const void *keys, size_t bytes) {
    if (!bytes) return ZS_OK;
    zs_spill *spill = &mesh->spills[ZS_MESH_UNRESOLVED];
    if (spill->open) return zs_spill_append(spill, keys, bytes);
    const size_t before = zs_mesh_bytes(mesh, ZS_MESH_UNRESOLVED);
    char *longer = realloc(mesh->host_copies[ZS_MESH_UNRESOLVED], before + bytes);
    if (!longer) return ZS_FAIL_MEMORY();
    memcpy(longer + before, keys, bytes);
    mesh->host_copies[ZS_MESH_UNRESOLVED] = longer;
    return ZS_OK;
}

static void add_info(zs_mesh_info *sum, const zs_mesh_info *part) {
    sum->vertex_type = part->vertex_type;
    sum->level = part->level;
    sum->rounding = part->rounding;
    sum->open = part->open;
    sum->cells += part->cells;
    sum->unresolved_cells += part->unresolved_cells;
    zs_mesh_add_strays(sum, part->stray_cells, part->stray_lo, part->stray_hi);
}

static zs_status take(void *context, const zs_chunk *chunk) {
    assembly *a = context;
    const piece_summary *f = chunk->parts[SUMMARY];
    a->mesh->blocks_out_of_range += f->blocks_out_of_range;
    if (a->mesh->blocks_out_of_range) return ZS_OK; /* The whole mesh will be made again. */
    const void *const *parts = chunk->parts;
    const zs_mesh_piece piece = {parts[ZS_MESH_VERTICES],  f->has_normals ? parts[ZS_MESH_NORMALS] : NULL,
                                 parts[ZS_MESH_TRIANGLES], f->info.vertices,
                                 f->own_vertices,          f->info.triangles};
    const bool doubles = f->info.vertex_type == ZS_PRECISION_F64;
    ZS_HEARTBEAT_SCOPE(a->engine->options.progress, a->engine->options.progress_user, f->info.level,
                       f->info.level);
    ZS_TRY(add_unresolved(a->mesh, parts[ZS_MESH_UNRESOLVED], chunk->sizes[ZS_MESH_UNRESOLVED]));
    add_info(&a->mesh->info, &f->info);
    a->mesh->grid = f->grid;
    a->joiner.vertex_type = f->info.vertex_type;
    a->has_normals = f->has_normals;
    if (!a->joiner.vertices && piece.vertex_count) zs_vertex_at(piece.vertices, doubles, 0, a->apex);
    a->mesh->volume +=
        zs_sum_tetrahedra(piece.vertices, doubles, piece.triangles, piece.triangle_count, a->apex);
    ZS_TRY(zs_joiner_add(&a->joiner, &piece));
    ZS_TRY(zs_check_cell_count(a->engine, ZS_CONTENT_UNRESOLVED_CELLS, a->mesh->info.unresolved_cells));
    return zs_mesh_check_size(a->engine, a->options, a->joiner.vertices, a->joiner.triangles);
}

static zs_status assemble(assembly *a) {
    zs_mesh *mesh = a->mesh;
    zs_engine *engine = a->engine;
    const bool keeps = a->options->keep_beside && !engine->team.member;
    for (int i = 0; i < ZS_MESH_ARRAYS && keeps; i++)
        ZS_TRY(zs_spill_open(&mesh->spills[i], a->options->keep_beside));
    zs_division division = {engine, a->level,    zs_plan_proof_rounding(engine),
                            false,  HALO_LEVELS, zs_mesh_cell_bytes(a->options),
                            make,   release,     take,
                            a,      {{0}}};
    ZS_TRY(zs_divide(&division));
    zs_memory_trim(engine->backend);
    ZS_TRY(zs_team_broadcast(engine, &mesh->blocks_out_of_range, sizeof mesh->blocks_out_of_range));
    if (mesh->blocks_out_of_range) return ZS_OK;
    /* Where a break in f leaves a hole, the owner of a borrowed vertex may have dropped it. */
    if (a->joiner.borrowed_count && !(mesh->info.open && engine->analysis.may_break))
        return ZS_FAIL(ZS_DEVICE_ERROR, "the pieces of the mesh do not meet, as when members of a team round "
                                        "differently; use emulated rounding, or one kind of device");
    if (!a->has_normals) zs_spill_close(&mesh->spills[ZS_MESH_NORMALS]);
    for (int i = 0; i < ZS_MESH_ARRAYS; i++)
        if (mesh->spills[i].open) ZS_TRY(zs_spill_map(&mesh->spills[i]));
    memcpy(mesh->stats, division.stats, sizeof mesh->stats);
    mesh->info.vertices = a->joiner.vertices;
    mesh->info.triangles = a->joiner.triangles;
    mesh->info.topology_proven = !mesh->info.unresolved_cells;
    ZS_TRY(zs_team_broadcast(engine, &mesh->info, sizeof mesh->info));
    return zs_team_broadcast(engine, &mesh->volume, sizeof mesh->volume);
}

zs_status zs_mesh_build_in_pieces(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options, int level,
                                  bool all_values) {
    assembly a = {mesh, engine, options, level, all_values, .joiner = {.visit = keep_batch, .user = &a}};
    const double start = zs_backend_work_ms(engine->backend);
    mesh->info.in_pieces = true;
    mesh->on_worker_rank = engine->team.member > 0;
    const zs_status status = assemble(&a);
    mesh->info.ms = zs_backend_work_ms(engine->backend) - start;
    free(a.joiner.borrowed);
    return status;
}

zs_status zs_mesh_visit(zs_mesh *mesh, zs_mesh_visitor visit, void *user) {
    zs_mesh_piece whole = {.vertex_count = mesh->info.vertices,
                           .own_vertices = mesh->info.vertices,
                           .triangle_count = mesh->info.triangles};
    ZS_TRY(zs_mesh_arrays(mesh, &whole.vertices, &whole.triangles));
    ZS_TRY(zs_mesh_normals(mesh, &whole.normals));
    zs_joiner joiner = {mesh->info.vertex_type, visit, user, .vertices = 0};
    const zs_status status = zs_joiner_add(&joiner, &whole);
    free(joiner.borrowed);
    return status;
}
