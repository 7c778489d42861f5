/* Compiles the kernels of a job in parallel. */
#include <stdlib.h>
#include <string.h>

#include "base/os/host.h"
#include "base/pool.h"
#include "engine/backend/codegen/source.h"
#include "engine/backend/cuda/precompiled.h"

typedef struct compile_task {
    const zs_kernel_file *file;
    const char *source;
    char *own_source, *key; /* Both are NULL for the kernel that the caller needs. */
    int architecture;
    zs_kernel_image image;
} compile_task;

/* A failure is ignored here. It recurs, and is reported, when the kernel is needed. */
static void run_compile_task(void *tasks, uint64_t number, ZS_UNUSED int worker) {
    compile_task *e = (compile_task *)tasks + number;
    if (zs_source_compile(e->source, e->file, e->architecture, &e->image) == ZS_OK && e->key)
        zs_cache_write(e->key, e->image);
}

static bool is_missing(compile_task *e, const zs_backend *backend, zs_method method,
                       const char *needed_source) {
    const zs_layout layout = zs_layout_choose(backend, e->file->side, method);
    if (zs_source_generate(backend, e->file, method, layout, &e->own_source) != ZS_OK) return false;
    e->source = e->own_source;
    if (strcmp(e->source, needed_source) == 0 || zs_precompiled_find(e->source, e->architecture))
        return false;
    e->key = zs_cache_key(e->source, e->file, e->architecture);
    return e->key && !zs_cache_read(e->key, &e->image);
}

static void release(compile_task *e) {
    free(e->own_source);
    free(e->key);
    free(e->image.data);
}

zs_status zs_source_compile_beside(const zs_backend *backend, const zs_expected_kernels *others,
                                   const char *source, const zs_kernel_file *file, int architecture,
                                   zs_kernel_image *image) {
    compile_task tasks[1 + ZS_MAX_EXPECTED_KERNELS] = {
        {.file = file, .source = source, .architecture = architecture}};
    const int cores = zs_host_cores();
    int count = 1;
    for (int i = 0; i < others->count && cores > 1 && zs_cache_is_on(); i++) {
        compile_task e = {.file = others->kernels[i].file, .architecture = architecture};
        if (is_missing(&e, backend, others->kernels[i].method, source))
            tasks[count++] = e;
        else
            release(&e);
    }
    zs_pool *pool = count > 1 ? zs_pool_create(count < cores ? count : cores) : NULL;
    if (pool) {
        zs_pool_run(pool, run_compile_task, tasks, (uint64_t)count);
        zs_pool_destroy(pool);
    }
    for (int i = 1; i < count; i++) release(&tasks[i]);
    *image = tasks[0].image;
    return image->data ? ZS_OK : zs_source_compile(source, file, architecture, image);
}
