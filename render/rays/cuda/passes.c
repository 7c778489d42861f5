/* The work of a picture on a GPU. One object seldom fills the card, and each ends in a few slow rays, so all
 * run at once in their own streams. */
#include "base/clock.h"
#include "base/error.h"
#include "base/pool.h"
#include "engine/backend/cuda/gpu.h"
#include "render/rays/cuda/develop.h"
#include "render/rays/cuda/files.h"
#include "render/rays/cuda/kernels/tiles.h"
#include "base/os/host.h"
#include "render/rays/scene.h"

static cudaStream_t stream_of(const zs_object *object) {
    return zs_cuda_of(object->engine->backend)->stream;
}

static zs_status read_leaves(zs_backend *backend, const zs_batch *batch, void *readings) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_leaves_file, batch->method, &kernel));
    const void *const arguments[] = {&batch->frame, &batch->regions, &batch->parents, &batch->count,
                                     &readings};
    return zs_kernel_launch(backend, kernel, 8 * batch->count, (zs_effort){1, batch->regions}, arguments);
}

/* How often a pixel is likely to run the tape. A tree settles most rays by its leaves alone. */
static unsigned runs_a_pixel(const zs_kernel_file *file) {
    return file == &zs_march_box_file ? 32 : file == &zs_march_tree_file ? 4 : file != &zs_walk_file;
}

/* `left` is a mask for each tile, for the kernels that take one. */
static zs_status launch(const zs_object *object, const zs_kernel_file *file, const zs_pass *pass,
                        const uint32_t *left) {
    zs_backend *backend = object->engine->backend;
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, file,
                         file == &zs_normals_file ? zs_normal_method(object->method) : object->method,
                         &kernel));
    const void *const arguments[] = {pass, &left};
    const zs_effort effort = {runs_a_pixel(file), pass->tree.regions};
    if (file == &zs_march_tree_file)
        return zs_kernel_launch_as(backend, kernel, (zs_launch){zs_tile_count(pass), 32, 0}, effort,
                                   arguments);
    /* A block holds its registers until its slowest warp is done, so few are mostly best. */
    return zs_kernel_launch_among(backend, kernel, (const unsigned[]){64, 32, 128},
                                  32 * (uint64_t)zs_tile_count(pass), effort, arguments);
}

static zs_status march(zs_scene *scene, zs_object *object, const zs_pass *pass) {
    (void)scene;
    if (object->empty) return ZS_OK;
    if (!pass->tree.level) return launch(object, &zs_march_box_file, pass, NULL);
    zs_backend *backend = object->engine->backend;
    zs_buffer left;
    ZS_TRY(zs_memory_take(backend, zs_tile_count(pass), sizeof(uint32_t), &left));
    zs_status status = launch(object, &zs_walk_file, pass, left.data);
    if (status == ZS_OK) status = launch(object, &zs_march_tree_file, pass, left.data);
    zs_memory_give(backend, &left);
    return status;
}

static zs_status find_normals(zs_scene *scene, zs_object *object) {
    (void)scene;
    return object->empty ? ZS_OK : launch(object, &zs_normals_file, &object->pass, NULL);
}

static zs_status check(int error) {
    return zs_cuda_check(error, "tracing rays");
}

static zs_status run_between(zs_scene *scene, int (*run)(cudaStream_t stream, const zs_film *film)) {
    const zs_object *first = scene->objects[0];
    for (int i = 1; i < scene->count; i++) {
        ZS_TRY(check(cudaEventRecord(scene->objects[i]->event, stream_of(scene->objects[i]))));
        ZS_TRY(check(cudaStreamWaitEvent(stream_of(first), scene->objects[i]->event, 0)));
    }
    ZS_TRY(check(run(stream_of(first), &scene->film)));
    if (scene->count > 1) ZS_TRY(check(cudaEventRecord(first->event, stream_of(first))));
    for (int i = 1; i < scene->count; i++)
        ZS_TRY(check(cudaStreamWaitEvent(stream_of(scene->objects[i]), first->event, 0)));
    return ZS_OK;
}

static zs_status aim(zs_scene *scene) {
    return run_between(scene, zs_film_aim_all);
}

static zs_status develop(zs_scene *scene) {
    return run_between(scene, zs_film_develop_all);
}

/* A pass with no pixels gets the kernels and launches nothing. A failure shows again where one is wanted, on
 * the caller's thread. */
static void compile_object(void *context, uint64_t index, int worker) {
    zs_scene *scene = context;
    zs_object *object = scene->objects[index];
    ZS_BACKEND_SCOPE(object->engine->backend);
    const zs_pass none = {.tree.level = object->pass.tree.level};
    (void)worker;
    if (object->event || object->empty || march(scene, object, &none) != ZS_OK) return;
    if (scene->film.mode != ZS_RENDER_STEPS) (void)launch(object, &zs_normals_file, &none, NULL);
}

/* New objects are compiled side by side, and the time that this takes is counted once. */
static zs_status prepare(zs_scene *scene) {
    if (scene->objects[scene->count - 1]->event) return ZS_OK;
    for (int i = 0; i < scene->count; i++) ZS_TRY(check(cudaStreamSynchronize(stream_of(scene->objects[i]))));
    const double start = zs_now_ms() - zs_scene_setup_ms(scene);
    const int cores = scene->options.threads ? scene->options.threads : zs_host_cores();
    zs_pool *pool = zs_pool_create(cores < scene->count ? cores : scene->count);
    if (!pool) return ZS_FAIL_MEMORY();
    zs_pool_run(pool, compile_object, scene, (uint64_t)scene->count);
    zs_pool_destroy(pool);
    ZS_TRY(check(zs_film_load_kernels()));
    for (int i = 0; i < scene->count; i++) {
        cudaEvent_t event = scene->objects[i]->event;
        if (!event) ZS_TRY(check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming)));
        scene->objects[i]->event = event;
    }
    scene->other_setup_ms += zs_now_ms() - zs_scene_setup_ms(scene) - start;
    return ZS_OK;
}

static void release(zs_object *object) {
    ZS_BACKEND_SCOPE(object->engine->backend);
    if (object->event) (void)cudaEventDestroy(object->event);
    object->event = NULL;
}

const zs_ray_ops zs_cuda_ray_ops = {read_leaves, march, find_normals, aim, develop, prepare, release};
