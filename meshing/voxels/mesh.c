/* Runs the passes of march.h, and fills in the mesh. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "meshing/adaptive/workers.h"
#include "meshing/voxels/march.h"

enum { TASK_WORDS = 4096 };

typedef struct job {
    zs_voxels voxels;
    zs_workers workers;
    size_t task_rows;
    uint32_t tasks;
    zs_voxel_counts *starts; /* For each task, and then for the end. */
} job;

static size_t blocks_along(const zs_voxels *v, int axis) {
    return (v->counts[axis] + ZS_SIGN_SIDE - 1) / ZS_SIGN_SIDE;
}

static size_t first_row(const job *j, uint32_t task) {
    return task < j->tasks ? task * j->task_rows : j->voxels.rows;
}

static zs_status sign_task(void *context, uint32_t task, int worker) {
    (void)worker;
    const zs_voxels *v = &((const job *)context)->voxels;
    zs_voxels_sign(v, task % blocks_along(v, 1), task / blocks_along(v, 1));
    return ZS_OK;
}

static zs_status count_task(void *context, uint32_t task, int worker) {
    (void)worker;
    const job *j = context;
    j->starts[task + 1] = zs_voxels_count(&j->voxels, first_row(j, task), first_row(j, task + 1));
    return ZS_OK;
}

static zs_status write_task(void *context, uint32_t task, int worker) {
    (void)worker;
    const job *j = context;
    zs_voxels_write_vertices(&j->voxels, first_row(j, task), first_row(j, task + 1));
    zs_voxels_write_triangles(&j->voxels, first_row(j, task), first_row(j, task + 1), &j->starts[task]);
    return ZS_OK;
}

static zs_status count(job *j) {
    zs_voxels *v = &j->voxels;
    v->words = (v->counts[0] + 63) / 64;
    v->rows = v->counts[1] * v->counts[2];
    j->task_rows = (TASK_WORDS + v->words - 1) / v->words;
    j->tasks = (uint32_t)((v->rows + j->task_rows - 1) / j->task_rows);
    const size_t words = v->rows * v->words + 1, planes = zs_threshold_is_band(v->t) ? 2 : 1;
    v->bits = zs_host_allocate((planes * words + v->rows) * sizeof *v->bits);
    v->lists = zs_host_allocate((v->rows * ZS_ROW_LISTS + 1) * sizeof *v->lists);
    j->starts = calloc((size_t)j->tasks + 1, sizeof *j->starts);
    if (!v->bits || !v->lists || !j->starts || !j->workers.pool) return ZS_FAIL_MEMORY();
    v->above = planes == 2 ? v->bits + words : NULL;
    v->busy = v->bits + planes * words;
    v->bits[words - 1] = v->bits[planes * words - 1] = 0;
    zs_voxel_cases_make(v);
    ZS_TRY(zs_workers_run(&j->workers, sign_task, j, (uint32_t)(blocks_along(v, 1) * blocks_along(v, 2))));
    ZS_TRY(zs_workers_run(&j->workers, count_task, j, j->tasks));
    for (zs_voxel_counts *sum = j->starts; sum < j->starts + j->tasks; sum++) {
        sum[1].vertices += sum->vertices;
        sum[1].triangles += sum->triangles;
        sum[1].crossed += sum->crossed;
        sum[1].unresolved += sum->unresolved;
    }
    uint32_t vertices = 0; /* If this wraps round, the mesh is refused. */
    for (size_t i = 0; i < v->rows * ZS_ROW_LISTS; i++) {
        vertices += v->lists[i];
        v->lists[i] = vertices - v->lists[i];
    }
    v->lists[v->rows * ZS_ROW_LISTS] = vertices;
    return ZS_OK;
}

static zs_status check_size(const zs_engine *engine, zs_voxel_counts total, bool doubles) {
    if (total.vertices >= UINT32_MAX)
        return ZS_FAIL(ZS_LIMIT, "the mesh would have more vertices than 32-bit indices can number");
    if (total.crossed > engine->options.max_cells)
        return ZS_FAIL(ZS_LIMIT,
                       "the surface crosses %" PRIu64 " voxels, which is past the limit of %" PRIu64 " cells",
                       total.crossed, engine->options.max_cells);
    zs_size_check *check = engine->size_checks[ZS_CONTENT_MESH];
    return check ? check(&(zs_counts){
                       .vertices = total.vertices, .triangles = total.triangles, .doubles = doubles})
                 : ZS_OK;
}

/* The host writes straight into the mesh's buffers if it can, and otherwise into its copies of them. */
static zs_status write_arrays(job *j, zs_mesh *mesh) {
    const bool is_shared = mesh->backend->can.host_memory;
    void *arrays[ZS_MESH_UNRESOLVED];
    for (int array = 0; array < ZS_MESH_UNRESOLVED; array++) {
        ZS_TRY(zs_mesh_allocate(mesh, array));
        if (!is_shared) mesh->host_copies[array] = zs_host_allocate(zs_mesh_bytes(mesh, array));
        arrays[array] = is_shared ? mesh->buffers[array].data : mesh->host_copies[array];
        if (!arrays[array]) return ZS_FAIL_MEMORY();
    }
    zs_voxels *v = &j->voxels;
    v->triangles = arrays[ZS_MESH_TRIANGLES];
    v->vertices = arrays[ZS_MESH_VERTICES];
    v->normals = arrays[ZS_MESH_NORMALS];
    v->unresolved = zs_host_allocate(j->starts[j->tasks].unresolved * sizeof *v->unresolved);
    if (!v->unresolved) return ZS_FAIL_MEMORY();
    ZS_TRY(zs_workers_run(&j->workers, write_task, j, j->tasks));
    for (int array = 0; array < ZS_MESH_UNRESOLVED && !is_shared; array++)
        ZS_TRY(zs_mesh_upload(mesh, array, arrays[array]));
    return mesh->backend->ops->finish(mesh->backend);
}

static zs_status build(job *j, zs_mesh *mesh, zs_engine *engine) {
    zs_voxels *v = &j->voxels;
    zs_mesh_info *info = &mesh->info;
    for (int s = 0; s < 3; s++) {
        v->counts[s] = v->t->place.last[s] + 1;
        info->voxels[v->t->field->order[s]] = v->t->place.last[s];
        info->voxel_sides[v->t->field->order[s]] = zs_placement_side(&v->t->place, s);
    }
    ZS_TRY(zs_vertex_format_for(&v->format, &v->t->place));
    ZS_TRY(count(j));
    zs_voxel_counts total = j->starts[j->tasks];
    ZS_TRY(check_size(engine, total, v->format.doubles));
    info->vertex_type = v->format.doubles ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    info->vertices = total.vertices;
    info->triangles = total.triangles;
    info->cells = total.crossed;
    if (total.triangles) ZS_TRY(write_arrays(j, mesh));
    if (v->above) ZS_TRY(zs_voxels_add_thin_parts(v, &total.unresolved, info));
    info->topology_proven = !total.unresolved;
    mesh->grid = *zs_engine_get_info(engine);
    mesh->grid.rounding = info->rounding;
    ZS_TRY(zs_voxels_store_unresolved(v, total.unresolved, mesh));
    info->level = mesh->grid.level;
    for (int level = 0; level <= info->level; level++)
        mesh->stats[level] =
            (zs_level_stats){level, ZS_PRECISION_F64, .cells = level == info->level ? info->cells : 0};
    return ZS_OK;
}

zs_status zs_mesh_build_on_voxels(zs_mesh *mesh, zs_engine *engine, const zs_threshold *t, bool open) {
    const double start = zs_backend_work_ms(engine->backend);
    const int threads = engine->options.threads ? engine->options.threads : zs_host_cores();
    mesh->info = (zs_mesh_info){.open = open, .rounding = ZS_ROUNDING_NATIVE};
    job j = {.voxels = {.t = t, .caps = !open}, .workers = {zs_pool_create(threads), threads}};
    const zs_status status = build(&j, mesh, engine);
    zs_pool_destroy(j.workers.pool);
    free(j.voxels.bits);
    free(j.voxels.lists);
    free(j.voxels.unresolved);
    free(j.starts);
    mesh->info.ms = zs_backend_work_ms(engine->backend) - start;
    return status;
}
