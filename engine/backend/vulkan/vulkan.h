/* The declarations that the files of the Vulkan back end share. The functions here need the device's lock. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_VULKAN_H
#define ZS_ENGINE_BACKEND_VULKAN_VULKAN_H

#include "base/fpenv.h"
#include "engine/backend/vulkan/device.h"

typedef struct zs_vulkan_kernel {
    zs_kernel_recipe recipe;
    zs_pipeline *pipeline;
} zs_vulkan_kernel;

typedef struct zs_vulkan {
    zs_backend base;
    zs_vulkan_device *device;
    zs_gpu_size size;
    ZS_ARRAY(zs_vulkan_kernel) kernels;
    zs_instruction *steps; /* The whole tape for interpreters, and then its constants in f32 and in f64. */
    char *constants;       /* Those constants on the host. No end of their intervals is subnormal. */
    unsigned constants_version, sent_version;
    zs_backend *host; /* It does the work in double words, and is created on first use. */
    uint64_t turn;    /* See zs_dispatch. */
    int host_threads;
    bool has_expected; /* Only the first list of coming kernels is compiled in advance. */
    int scope_depth;
    fenv_t caller_fenv; /* The floating-point environment before the outermost scope. */
} zs_vulkan;

static inline zs_vulkan *zs_vulkan_of(zs_backend *backend) {
    return (zs_vulkan *)backend;
}

static inline uint64_t zs_groups_for(uint64_t items, uint64_t each) {
    return (items + each - 1) / each;
}

/* ---- kernel.c ---- */

/* Runs a kernel that does not evaluate f. With no workgroups, it only compiles it. */
zs_status zs_vulkan_run_plain(zs_backend *backend, const char *library, const char *name, uint32_t threads,
                              zs_dispatch dispatch);

/* Returns the recipe of a kernel that evaluates f. It has the stencil layout only if `side` is above 1. */
zs_kernel_recipe zs_vulkan_recipe(const zs_backend *backend, const char *name, zs_method method, int side,
                                  uint32_t threads);

/* Runs such a kernel, in slices. With no effort, dispatch.slice is kept. */
zs_status zs_vulkan_run(zs_backend *backend, zs_kernel_recipe recipe, zs_effort effort, zs_dispatch dispatch);

/* Runs a kernel whose workgroups spread up to `tasks` tasks for each of dispatch.launch.items. */
zs_status zs_vulkan_run_tasks(zs_backend *backend, zs_kernel_recipe recipe, zs_regions regions,
                              unsigned tasks, zs_dispatch dispatch);

/* Whether enough of the model's largest frames fit in memory to make the GPU worth using. */
bool zs_vulkan_has_room_for_frames(zs_backend *backend);

/* ---- These implement zs_backend_ops, and take the lock themselves. ---- */

zs_status zs_vulkan_launch(zs_backend *backend, const zs_launch *launch);
void zs_vulkan_expect(zs_backend *backend, const zs_launch *launches, int count);
zs_status zs_vulkan_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                             uint8_t *inside);
zs_status zs_vulkan_enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures);
zs_status zs_vulkan_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job);
zs_status zs_vulkan_scan(zs_backend *backend, void *entries, uint64_t count);
zs_status zs_vulkan_expand(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                           zs_buffer *children, uint32_t *first, uint64_t *total);
zs_status zs_vulkan_classify_and_list(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                      uint8_t *active, uint8_t *inside, uint64_t expected,
                                      zs_buffer *children, uint32_t *first, uint64_t *total);
zs_status zs_vulkan_digest(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *host_digest);

/* ---- double_word.c ---- */

/* Classifies on the CPU or, if `enclosures` is not NULL, encloses. The pointers are to device memory. */
zs_status zs_vulkan_run_double_word(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                    uint8_t *active, uint8_t *inside, zs_enclosure *enclosures);

#endif
