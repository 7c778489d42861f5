/* Chooses and launches the kernel that classifies a batch. */
#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/cuda/gpu.h"
#include "engine/backend/cuda/kernels/listing.h"
#include "engine/kernels/sparse.h"

enum {
    SHORT_COST = 500, /* Above this cost, tiles vary so much in time that the look-back does not pay. */
    MOST_TILES = 1 << 20,
    GENEROUS_CELLS = 1 << 22 /* A longer list gets room only for the expected children. */
};

static bool can_list_in_one_pass(const zs_backend *backend, const zs_batch *batch) {
    return !batch->use_sparse &&
           zs_layout_choose(backend, zs_classify_list_file.side, batch->method) == ZS_LAYOUT_STENCIL &&
           zs_model_cost(backend->model, 2) <= SHORT_COST;
}

static zs_status launch_classify(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                                 uint8_t *inside) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_classify_file, batch->method, &kernel));
    const void *const arguments[] = {&batch->frame, &batch->parents, &batch->count,
                                     &keep_faces,   &active,         &inside};
    return zs_kernel_launch(backend, kernel, zs_threads_for_children(backend, kernel, batch->count),
                            (zs_effort){.runs = 1}, arguments);
}

/* Long tiles need fewer look-backs, and short ones spread a short list over the whole GPU. */
static zs_status launch_tiles(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                              uint8_t *inside, zs_listing listing) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_classify_list_file, batch->method, &kernel));
    const uint64_t run = 32 * ((batch->count >> 18) + 1);
    listing.run = run < ZS_LONGEST_RUN ? (unsigned)run : ZS_LONGEST_RUN;
    const unsigned warps =
        ZS_LISTING_WARPS >> (run < ZS_LONGEST_RUN ? 0 : zs_kernel_shape(backend, kernel, 3, batch->count));
    const unsigned tile = warps * listing.run;
    const zs_launch_shape launch = {(batch->count + tile - 1) / tile, 32 * warps,
                                    warps * ZS_STAGE_BYTES(backend->dimension)};
    listing.tiles = (unsigned)launch.blocks;
    const void *const arguments[] = {&batch->frame, &batch->parents, &batch->count, &keep_faces,
                                     &active,       &inside,         &listing};
    return zs_kernel_launch_as(backend, kernel, launch, (zs_effort){.runs = listing.run / 32}, arguments);
}

static zs_status classify_sparse(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                                 uint8_t *inside) {
    const int level = zs_parent_level(&batch->frame);
    zs_method method = batch->method;
    if (zs_is_settled(batch->regions, level)) method.slots = 1; /* No tape runs. */
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_sparse_file, method, &kernel));
    unsigned share = 0;
    const int predicts = method.kind == ZS_KIND_AF1 && zs_predicts_children(backend->dimension, level);
    const void *const arguments[] = {&batch->frame, &batch->regions, &batch->predicted, &batch->parents,
                                     &batch->count, &share,          &predicts,         &keep_faces,
                                     &active,       &inside};
    return zs_kernel_launch_sharing(backend, kernel, batch->count, batch->regions,
                                    1 + (1u << backend->dimension), &share, arguments);
}

zs_status zs_cuda_run_double_word(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                                  uint8_t *inside, zs_enclosure *enclosures) {
    zs_method method = batch->method;
    if (zs_is_settled(batch->regions, zs_parent_level(&batch->frame))) method.slots = 1; /* No tape runs. */
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_double_word_file, method, &kernel));
    const void *const arguments[] = {&batch->frame, &batch->regions, &batch->parents, &batch->count,
                                     &keep_faces,   &active,         &inside,         &enclosures};
    return zs_kernel_launch(backend, kernel, batch->count << backend->dimension,
                            (zs_effort){1, batch->regions}, arguments);
}

/* A short tape uses the listing kernel even when no list is wanted, which saves compiling another kernel. */
zs_status zs_cuda_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                           uint8_t *inside) {
    if (zs_is_double_word(batch->method.precision))
        return zs_cuda_run_double_word(backend, batch, keep_faces, active, inside, NULL);
    if (batch->use_sparse) return classify_sparse(backend, batch, keep_faces, active, inside);
    if (!can_list_in_one_pass(backend, batch))
        return launch_classify(backend, batch, keep_faces, active, inside);
    return launch_tiles(backend, batch, keep_faces, active, inside, (zs_listing){0});
}

/* Gives the next launch its number, and clears the tile status when the numbers start again. */
static zs_status number_launch(zs_cuda *cuda) {
    const size_t size = (MOST_TILES + 1) * sizeof *cuda->tile_status;
    if (!cuda->tile_status) {
        const double start = zs_now_ms();
        ZS_TRY(zs_cuda_check(cudaMalloc((void **)&cuda->tile_status, size), "allocating"));
        cuda->base.setup_ms += zs_now_ms() - start;
    }
    cuda->launches %= (1u << 24) - 1;
    if (!cuda->launches)
        ZS_TRY(zs_cuda_check(cudaMemsetAsync(cuda->tile_status, 0, size, cuda->stream), "listing cells"));
    cuda->launches++;
    return ZS_OK;
}

zs_status zs_cuda_classify_and_list(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                    uint8_t *active, uint8_t *inside, uint64_t expected, zs_buffer *children,
                                    uint32_t *first, uint64_t *total) {
    zs_cuda *cuda = zs_cuda_of(backend);
    const uint64_t all = batch->count << backend->dimension, likely = expected + expected / 4;
    const uint64_t room = all <= GENEROUS_CELLS || all < likely ? all : likely;
    /* If memory is tight, the true count may fit although the estimate does not, so expand does the list. */
    if (!can_list_in_one_pass(backend, batch) || batch->count > (uint64_t)ZS_LONGEST_RUN * MOST_TILES ||
        backend->memory.cap || zs_memory_take(backend, room, sizeof(zs_cell), children) != ZS_OK)
        return zs_cuda_classify(backend, batch, keep_faces, active, inside);
    ZS_TRY(number_launch(cuda));
    const zs_listing listing = {.children = children->data,
                                .room = room,
                                .first = first,
                                .status = cuda->tile_status,
                                .launch = cuda->launches,
                                .total = cuda->pinned_result};
    const zs_status status = launch_tiles(backend, batch, keep_faces, active, inside, listing);
    if (status != ZS_OK) cuda->launches = 0; /* A slice may have left the tile counter above 0. */
    ZS_TRY(status);
    ZS_TRY(backend->ops->finish(backend));
    *total = *listing.total;
    if (*total > room) zs_memory_give(backend, children);
    return ZS_OK;
}
