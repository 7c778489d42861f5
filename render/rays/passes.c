/* Launches the passes of a picture. One object seldom fills a GPU, and each pass ends with a few slow rays,
 * so the objects' back ends run concurrently. */
#include "base/clock.h"
#include "base/error.h"
#include "base/os/host.h"
#include "base/pool.h"
#include "render/rays/scene.h"

/* The expected number of evaluations of f per ray. A tree decides most rays by its leaves alone. */
enum { QUESTIONS_IN_BOX = 32, QUESTIONS_IN_TREE = 4 };

double zs_scene_setup_ms(const zs_scene *scene) {
    double ms = scene->other_setup_ms;
    for (int i = 0; i < scene->count; i++) ms += scene->objects[i]->engine->backend->setup_ms;
    return ms;
}

zs_status zs_scene_report(const void *user, double share) {
    const zs_scene *scene = user;
    zs_progress progress = scene->progress;
    progress.done += (uint64_t)(1000 * share);
    const zs_options *options = &scene->options;
    return !options->progress || options->progress(&progress, options->progress_user)
               ? ZS_OK
               : ZS_FAIL(ZS_CANCELLED, "cancelled");
}

zs_status zs_read_leaves(zs_backend *backend, const zs_batch *batch, void *forms) {
    const zs_leaves_job job = {zs_batch_context(backend, batch), forms};
    return zs_backend_launch(backend, (zs_launch){ZS_JOB(read_leaves, &job), .items = 8 * batch->count,
                                                  .method = batch->method, .questions = 1, .grain = 2048});
}

static zs_status launch_pass(const zs_scene *scene, const zs_object *object, zs_launch launch) {
    if (object->empty) return ZS_OK;
    launch.size = (zs_pixel){zs_pass_width(launch.job), zs_pass_height(launch.job)};
    launch.report = zs_scene_report;
    launch.report_user = scene;
    return zs_backend_launch(object->engine->backend, launch);
}

zs_status zs_object_march(const zs_scene *scene, const zs_object *object, const zs_pass *pass) {
    const zs_launch in_tree = {ZS_JOB(march_tree, pass), .method = object->method,
                               .questions = QUESTIONS_IN_TREE};
    const zs_launch in_box = {ZS_JOB(march_box, pass), .method = object->method,
                              .questions = QUESTIONS_IN_BOX};
    return launch_pass(scene, object, pass->tree.level ? in_tree : in_box);
}

zs_status zs_object_find_normals(const zs_scene *scene, const zs_object *object, const zs_pass *pass) {
    const zs_method method = {ZS_KIND_SLOPE, object->method.precision, ZS_ROUNDING_EMULATED, false,
                              object->method.slots};
    return launch_pass(scene, object,
                       (zs_launch){ZS_JOB(find_normals, pass), .method = method, .questions = 1});
}

zs_status zs_scene_run_on_pixels(zs_scene *scene, zs_kernel_id kernel) {
    zs_backend *first = zs_scene_backend(scene);
    const zs_backend_ops *ops = first->ops;
    for (int i = 1; i < scene->count; i++) {
        ZS_TRY(ops->mark(scene->objects[i]->engine->backend));
        ZS_TRY(ops->await(first, scene->objects[i]->engine->backend));
    }
    const uint64_t pixels = (uint64_t)scene->fb.view.width * (uint64_t)scene->fb.view.height;
    ZS_TRY(zs_backend_launch(first, (zs_launch){.kernel = kernel, .job = &scene->fb, .items = pixels}));
    if (scene->count > 1) ZS_TRY(ops->mark(first));
    for (int i = 1; i < scene->count; i++) ZS_TRY(ops->await(scene->objects[i]->engine->backend, first));
    return ZS_OK;
}

/* A pass with no pixels compiles its kernels and launches nothing. Errors are ignored here, because they
 * recur on the caller's thread when the kernel is needed. */
static void compile_object(void *context, uint64_t index, ZS_UNUSED int worker) {
    const zs_scene *scene = context;
    zs_object *object = scene->objects[index];
    if (object->compiled) return;
    object->compiled = true;
    ZS_BACKEND_SCOPE(object->engine->backend);
    const zs_pass none = {.tree.level = object->pass.tree.level};
    if (zs_object_march(scene, object, &none) == ZS_OK && scene->fb.mode != ZS_RENDER_STEPS)
        (void)zs_object_find_normals(scene, object, &none);
}

/* The objects are compiled in parallel, so only the elapsed time counts as set-up. */
zs_status zs_scene_compile(zs_scene *scene) {
    if (!zs_scene_backend(scene)->can.compiles || scene->objects[scene->count - 1]->compiled) return ZS_OK;
    for (int i = 0; i < scene->count; i++) {
        zs_backend *backend = scene->objects[i]->engine->backend;
        ZS_TRY(backend->ops->finish(backend));
    }
    const double start = zs_now_ms() - zs_scene_setup_ms(scene);
    const int cores = scene->options.threads ? scene->options.threads : zs_host_cores();
    zs_pool *pool = zs_pool_create(cores < scene->count ? cores : scene->count);
    if (!pool) return ZS_FAIL_MEMORY();
    zs_pool_run(pool, compile_object, scene, (uint64_t)scene->count);
    zs_pool_destroy(pool);
    scene->other_setup_ms += zs_now_ms() - zs_scene_setup_ms(scene) - start;
    return ZS_OK;
}
