/* The work of a picture on the CPU. */
#include "engine/backend/cpu/cpu.h"

#include <stdlib.h>

#include "base/error.h"
#include "render/rays/normal.h"
#include "render/rays/scene.h"
#include "svna/svna.h"

enum { TILE_WIDTH = 64, TILE_HEIGHT = 32, TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT };

/* Without FMA among the compiler's instructions, each of a ray's would be a call. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define MARCHER __attribute__((target_clones("fma", "default")))
#else
#define MARCHER
#endif

typedef struct rectangle {
    int left, top, right, bottom;
} rectangle;

typedef struct work work;
typedef void (*tile_task)(const work *w, rectangle r, int worker);

struct work {
    zs_cpu_job job;
    const zs_pass *pass;
    void *tiles; /* scratch for each thread */
    tile_task task;
    const zs_scene *scene;
    uint64_t tile_count;
    atomic_bool cancelled;
};

/* A ray or a pixel that waits for f, and if the tape is pruned, its program. */
typedef struct turn {
    const zs_program *program;
    uint32_t item;
} turn;

static const zs_program *program_of(const zs_pass *pass, uint32_t parent) {
    const zs_ray_tree *tree = &pass->tree;
    return &zs_region_around(tree->regions, 3, tree->parents[parent], tree->level - 1, NULL)->program;
}

static int compare_turns(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t)((const turn *)a)->program->steps,
                    second = (uintptr_t)((const turn *)b)->program->steps;
    return (first > second) - (first < second);
}

static void sort_turns(const zs_pass *pass, turn *turns, size_t count) {
    if (pass->tree.regions.seed) qsort(turns, count, sizeof *turns, compare_turns);
}

/* As zs_cpu_take_program. */
static size_t take_program(zs_evaluator *e, const zs_pass *pass, const turn *turns, size_t begin,
                           size_t end) {
    if (!pass->tree.regions.seed) return end;
    e->program = *turns[begin].program;
    while (++begin < end && zs_same_program(turns[begin].program, &e->program)) continue;
    return begin;
}

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "engine/kernels/lattice.inl"
#include "render/rays/march.inl"
#include "render/rays/cpu.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/lattice.inl"
#include "render/rays/march.inl"
#include "render/rays/cpu.inl"

static int tiles_across(const zs_pass *pass) {
    return (zs_pass_width(pass) + TILE_WIDTH - 1) / TILE_WIDTH;
}

static void run_tile(void *context, uint64_t tile, uint64_t end, int worker) {
    work *w = context;
    if (worker == 0 && !w->cancelled &&
        zs_scene_report(w->scene, (double)tile / (double)w->tile_count) != ZS_OK)
        w->cancelled = true;
    if (w->cancelled) return;
    const int width = zs_pass_width(w->pass), height = zs_pass_height(w->pass),
              across = tiles_across(w->pass);
    const int left = (int)tile % across * TILE_WIDTH, top = (int)tile / across * TILE_HEIGHT;
    (void)end;
    w->task(w,
            (rectangle){left, top, width - left < TILE_WIDTH ? width : left + TILE_WIDTH,
                        height - top < TILE_HEIGHT ? height : top + TILE_HEIGHT},
            worker);
}

static zs_status run_tiles(const zs_scene *scene, const zs_object *object, const zs_pass *pass,
                           zs_method method, tile_task task) {
    zs_backend *backend = object->engine->backend;
    work w = {.pass = pass, .task = task, .scene = scene};
    ZS_TRY(zs_cpu_prepare(backend, method, &w.job));
    const size_t size = method.precision == ZS_PRECISION_F32 ? sizeof(svna_f32_tile) : sizeof(svna_f64_tile);
    zs_buffer tiles;
    ZS_TRY(zs_memory_take(zs_scene_backend(scene), (uint64_t)backend->threads, size, &tiles));
    w.tiles = tiles.data;
    const int rows = (zs_pass_height(pass) + TILE_HEIGHT - 1) / TILE_HEIGHT;
    w.tile_count = (uint64_t)rows * (uint64_t)tiles_across(pass);
    zs_cpu_for(backend, w.tile_count, 1, run_tile, &w);
    zs_memory_give(zs_scene_backend(scene), &tiles);
    return w.cancelled ? ZS_CANCELLED : ZS_OK;
}

static zs_status march(zs_scene *scene, zs_object *object, const zs_pass *pass) {
    const bool narrow = object->method.precision == ZS_PRECISION_F32;
    return run_tiles(scene, object, pass, object->method, narrow ? svna_f32_march_tile : svna_f64_march_tile);
}

static zs_status find_normals(zs_scene *scene, zs_object *object) {
    const bool narrow = object->method.precision == ZS_PRECISION_F32;
    return run_tiles(scene, object, &object->pass, zs_normal_method(object->method),
                     narrow ? svna_f32_find_tile_normals : svna_f64_find_tile_normals);
}

typedef struct leaf_work {
    zs_cpu_job job;
    const zs_batch *batch;
    char *readings;
} leaf_work;

static void read_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const leaf_work *w = context;
    const zs_batch *batch = w->batch;
    zs_evaluator e = zs_cpu_evaluator(&w->job, worker);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_cpu_take_program(&e, batch, begin, end);
        w->job.interpreter->read_children(&e, &batch->frame, batch->parents + begin, next - begin,
                                          w->readings + 8 * begin * zs_reading_size(batch->method.precision));
    }
}

static zs_status read_leaves(zs_backend *backend, const zs_batch *batch, void *readings) {
    leaf_work w = {.batch = batch, .readings = readings};
    ZS_TRY(zs_cpu_prepare(backend, batch->method, &w.job));
    zs_cpu_for(backend, batch->count, 256, read_piece, &w);
    return ZS_OK;
}

static void aim_rows(void *context, uint64_t begin, uint64_t end, int worker) {
    const zs_film *film = context;
    (void)worker;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < film->view.width; x++) zs_film_aim(film, x, y);
}

static void develop_rows(void *context, uint64_t begin, uint64_t end, int worker) {
    const zs_film *film = context;
    (void)worker;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < film->view.width; x++) zs_film_develop(film, x, y);
}

static zs_status aim(zs_scene *scene) {
    zs_cpu_for(zs_scene_backend(scene), (uint64_t)scene->film.view.height, 8, aim_rows, &scene->film);
    return ZS_OK;
}

static zs_status develop(zs_scene *scene) {
    zs_cpu_for(zs_scene_backend(scene), (uint64_t)scene->film.view.height, 8, develop_rows, &scene->film);
    return ZS_OK;
}

const zs_ray_ops zs_cpu_ray_ops = {read_leaves, march, find_normals, aim, develop, NULL, NULL};
