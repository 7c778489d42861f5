/* Double words need exact subnormals and a fused fma, so their steps run on the CPU. The pruned tapes are in
 * the device's memory, and the CPU runs the whole tape in their place. */
#include <string.h>

#include "engine/backend/vulkan/vulkan.h"

typedef struct copies {
    zs_cell *parents;
    uint8_t *masks; /* The active children, and then the inside ones. */
    zs_enclosure *enclosures;
} copies;

static zs_status run_on_host(zs_backend *backend, zs_batch batch, bool keep_faces, uint8_t *active,
                             uint8_t *inside, zs_enclosure *enclosures, copies own) {
    zs_backend *host = zs_vulkan_of(backend)->host;
    ZS_TRY(backend->ops->download(backend, own.parents, batch.parents, batch.count * sizeof(zs_cell)));
    batch.parents = own.parents;
    batch.regions = (zs_regions){0};
    batch.method.slots = 0;
    if (enclosures) {
        ZS_TRY(host->ops->enclose(host, &batch, own.enclosures));
        return backend->ops->upload(backend, enclosures, own.enclosures,
                                    (batch.count << backend->dimension) * sizeof *enclosures);
    }
    uint8_t *within = own.masks + zs_groups_for(batch.count, ZS_MASK_GROUP) * ZS_MASK_GROUP;
    ZS_TRY(host->ops->classify(host, &batch, keep_faces, own.masks, inside ? within : NULL));
    ZS_TRY(backend->ops->upload(backend, active, own.masks, batch.count));
    return inside ? backend->ops->upload(backend, inside, within, batch.count) : ZS_OK;
}

zs_status zs_vulkan_run_double_word(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                    uint8_t *active, uint8_t *inside, zs_enclosure *enclosures) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    if (!batch->count) return ZS_OK;
    zs_options options = zs_default_options();
    options.device = ZS_DEVICE_CPU;
    options.threads = vulkan->host_threads;
    if (!vulkan->host) ZS_TRY(zs_backend_create(&vulkan->host, backend->model, backend->dimension, &options));
    const copies own = {malloc(batch->count * sizeof(zs_cell)), malloc(2 * (batch->count + ZS_MASK_GROUP)),
                        enclosures ? malloc((batch->count << backend->dimension) * sizeof *enclosures)
                                   : NULL};
    /* The host borrows the constants for this call. */
    vulkan->host->double_word_constants = backend->double_word_constants;
    const zs_status status = own.parents && own.masks && (own.enclosures || !enclosures)
                                 ? run_on_host(backend, *batch, keep_faces, active, inside, enclosures, own)
                                 : ZS_FAIL_MEMORY();
    vulkan->host->double_word_constants = NULL;
    free(own.parents);
    free(own.masks);
    free(own.enclosures);
    return status;
}
