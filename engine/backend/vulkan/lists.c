/* Prefix sums, and the step that turns masks of children into a list of cells. */
#include <stddef.h>

#include "engine/backend/vulkan/vulkan.h"

enum {
    TILE = ZS_LIST_TILE,
    RANGE = 8 * ZS_LIST_THREADS, /* The entries that one workgroup scans. */
    SHORT_LIST = 1 << 18         /* A list up to this long gets room for every child. */
};

static zs_status run(zs_backend *backend, const char *name, zs_bytes job, uint64_t items, uint64_t each) {
    const zs_dispatch dispatch = {
        .launch = {.items = items}, .job = job, .groups = zs_groups_for(items, each)};
    return zs_vulkan_run_plain(backend, "lists", name, ZS_LIST_THREADS, dispatch);
}

/* Scans entries of `width` sums each, and stores the sums over all in `total` unless that is NULL. A long
 * list takes three steps: the sums of its ranges, their scan, and the scan within each range. */
static zs_status scan(zs_backend *backend, uint64_t *entries, uint64_t count, uint32_t width,
                      uint64_t *total) {
    const uint64_t ranges = zs_groups_for(count, RANGE);
    zs_scan_job job = {entries, NULL, total, zs_groups_for(count, ZS_LIST_THREADS) * ZS_LIST_THREADS,
                       width,   true};
    if (ranges <= 1) return run(backend, "scan", (zs_bytes){&job, sizeof job}, count, RANGE);
    zs_buffer sums;
    ZS_TRY(zs_memory_take(backend, ranges * width, sizeof *entries, &sums));
    job = (zs_scan_job){entries, NULL, sums.data, RANGE, width, false};
    zs_status status = run(backend, "scan", (zs_bytes){&job, sizeof job}, count, RANGE);
    if (status == ZS_OK) status = scan(backend, sums.data, ranges, width, total);
    job = (zs_scan_job){entries, sums.data, NULL, RANGE, width, true};
    if (status == ZS_OK) status = run(backend, "scan", (zs_bytes){&job, sizeof job}, count, RANGE);
    zs_memory_give(backend, &sums);
    return status;
}

zs_status zs_vulkan_scan(zs_backend *backend, void *entries, uint64_t count) {
    ZS_VULKAN_LOCK(zs_vulkan_of(backend)->device);
    return scan(backend, entries, count, 3, NULL);
}

/* Counts the children, and lists as many as job.room allows. The caller gives back *starts. */
static zs_status count_and_list(zs_backend *backend, zs_list_job *job, uint64_t count, zs_buffer *starts) {
    const zs_bytes bytes = {job, sizeof *job};
    if (!job->children || count > TILE) {
        ZS_TRY(zs_memory_take(backend, zs_groups_for(count, TILE), sizeof(uint64_t), starts));
        job->starts = starts->data;
        ZS_TRY(run(backend, "count_children", bytes, count, (uint64_t)TILE * ZS_COUNTED_TILES));
        ZS_TRY(scan(backend, job->starts, zs_groups_for(count, TILE), 1, job->total));
    }
    return job->children ? run(backend, "list_children", bytes, count, TILE) : ZS_OK;
}

/* With room for the children before they are counted, one wait is enough. Where `room` is 0 or too little,
 * the list is made after the count. */
static zs_status expand_into(zs_backend *backend, zs_list_job job, uint64_t count, zs_buffer *children,
                             uint64_t *total, zs_buffer *starts) {
    zs_vulkan_device *device = zs_vulkan_of(backend)->device;
    /* If memory is tight, the true count may fit although the room does not. */
    if (children && job.room && !backend->memory.cap &&
        zs_memory_take(backend, job.room, sizeof(zs_cell), children) == ZS_OK)
        job.children = children->data;
    job.total = zs_device_pointer(device->results.address + offsetof(zs_vulkan_results, total));
    ZS_TRY(count_and_list(backend, &job, count, starts));
    ZS_TRY(zs_stream_finish(device));
    *total = count ? ((const zs_vulkan_results *)device->results.mapped)->total : 0;
    if (!children || (job.children && *total <= job.room)) return ZS_OK;
    zs_memory_give(backend, children);
    ZS_TRY(zs_memory_take(backend, job.room = *total, sizeof(zs_cell), children));
    job.children = children->data;
    return run(backend, "list_children", (zs_bytes){&job, sizeof job}, count, TILE);
}

/* The lock is taken twice, so that no other thread uses the device's `total` while a kernel is compiled. */
static zs_status expand(zs_backend *backend, zs_list_job job, uint64_t count, zs_buffer *children,
                        uint64_t *total) {
    zs_vulkan_device *device = zs_vulkan_lock(zs_vulkan_of(backend)->device);
    ZS_VULKAN_LOCK(device);
    zs_buffer starts = {0};
    if (children) *children = (zs_buffer){0};
    const zs_status status = expand_into(backend, job, count, children, total, &starts);
    zs_memory_give(backend, &starts);
    zs_vulkan_unlock(&device);
    return status;
}

zs_status zs_vulkan_expand(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                           zs_buffer *children, uint32_t *first, uint64_t *total) {
    const uint64_t room = count <= SHORT_LIST ? count << backend->dimension : 0;
    return expand(backend, (zs_list_job){parents, masks, .first = first, .room = room}, count, children,
                  total);
}

zs_status zs_vulkan_classify_and_list(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                      uint8_t *active, uint8_t *inside, uint64_t expected,
                                      zs_buffer *children, uint32_t *first, uint64_t *total) {
    ZS_TRY(zs_vulkan_classify(backend, batch, keep_faces, active, inside));
    if (backend->memory.cap) return ZS_OK;
    const uint64_t all = batch->count << backend->dimension, likely = expected + expected / 4;
    const uint64_t room = batch->count <= SHORT_LIST || all < likely ? all : likely;
    return expand(backend, (zs_list_job){batch->parents, active, .first = first, .room = room}, batch->count,
                  children, total);
}

zs_status zs_vulkan_digest(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *host_digest) {
    zs_vulkan_device *device = zs_vulkan_of(backend)->device;
    ZS_VULKAN_LOCK(device);
    zs_buffer sum;
    ZS_TRY(zs_memory_take(backend, 1, sizeof *host_digest, &sum));
    const zs_list_job job = {.parents = cells, .total = sum.data};
    zs_status status = zs_vulkan_fill(device, sum.data, 0, sizeof *host_digest);
    if (status == ZS_OK) status = run(backend, "digest", (zs_bytes){&job, sizeof job}, count, TILE);
    if (status == ZS_OK) status = zs_vulkan_download(device, host_digest, sum.data, sizeof *host_digest);
    zs_memory_give(backend, &sum);
    return status;
}
