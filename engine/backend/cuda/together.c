/* Compiling the kernels of a job side by side. */
#include <stdlib.h>
#include <string.h>

#include "base/os/host.h"
#include "base/pool.h"
#include "engine/backend/codegen/source.h"
#include "engine/backend/cuda/precompiled.h"

typedef struct errand {
    const zs_kernel_file *file;
    const char *source;
    char *own_source, *key; /* NULL for the kernel that is wanted now */
    int architecture;
    zs_kernel_image image;
} errand;

/* A failure is met again, and reported, when the kernel is wanted. */
static void run_errand(void *errands, uint64_t number, ZS_UNUSED int worker) {
    errand *e = (errand *)errands + number;
    if (zs_source_compile(e->source, e->file, e->architecture, &e->image) == ZS_OK && e->key)
        zs_cache_write(e->key, e->image);
}

static bool is_missing(errand *e, const zs_backend *backend, zs_method method, const char *in_hand) {
    const zs_layout layout = zs_layout_choose(backend, e->file, method);
    if (zs_source_generate(backend, e->file, method, layout, &e->own_source) != ZS_OK) return false;
    e->source = e->own_source;
    if (strcmp(e->source, in_hand) == 0 || zs_stock_find(e->source, e->architecture)) return false;
    e->key = zs_cache_key(e->source, e->file, e->architecture);
    return e->key && !zs_cache_read(e->key, &e->image);
}

static void release(errand *e) {
    free(e->own_source);
    free(e->key);
    free(e->image.data);
}

zs_status zs_source_compile_beside(const zs_backend *backend, const zs_agenda *others, const char *source,
                                   const zs_kernel_file *file, int architecture, zs_kernel_image *image) {
    errand errands[1 + ZS_LONGEST_AGENDA] = {{.file = file, .source = source, .architecture = architecture}};
    const int cores = zs_host_cores();
    int count = 1;
    for (int i = 0; i < others->count && cores > 1 && zs_cache_is_on(); i++) {
        errand e = {.file = others->kernels[i].file, .architecture = architecture};
        if (is_missing(&e, backend, others->kernels[i].method, source))
            errands[count++] = e;
        else
            release(&e);
    }
    zs_pool *pool = count > 1 ? zs_pool_create(count < cores ? count : cores) : NULL;
    if (pool) {
        zs_pool_run(pool, run_errand, errands, (uint64_t)count);
        zs_pool_destroy(pool);
    }
    for (int i = 1; i < count; i++) release(&errands[i]);
    *image = errands[0].image;
    return image->data ? ZS_OK : zs_source_compile(source, file, architecture, image);
}
