/* Meshing on the GPU. */
#include "meshing/mesher.h"

#include "base/error.h"
#include "engine/cuda/gpu.h"
#include "meshing/cuda/march.h"

extern const char *const zs_meshing_kernel_files[];

const zs_kernel_file zs_corners_file = {"meshing/cuda/kernels/corners.cu", zs_meshing_kernel_files, 3};
const zs_kernel_file zs_settle_file = {"meshing/cuda/kernels/settle.cu", zs_meshing_kernel_files, 1};
const zs_kernel_file zs_place_file = {"meshing/cuda/kernels/place.cu", zs_meshing_kernel_files, 1};

static zs_status link_level(zs_backend *backend, const zs_tree_level *level, const uint32_t *parent_links,
                            uint32_t *links) {
    return zs_cuda_check(zs_march_link(zs_cuda_of(backend)->stream, level, parent_links, links),
                         "linking cells");
}

/* An int in the device's memory, for kernels to raise. */
static zs_status take_flag(zs_backend *backend, zs_buffer *flag) {
    ZS_TRY(zs_memory_take(backend, 1, sizeof(int), flag));
    return zs_cuda_check(cudaMemsetAsync(flag->data, 0, sizeof(int), zs_cuda_of(backend)->stream),
                         "clearing a flag");
}

typedef struct sign_scratch {
    zs_buffer doubtful, flag, tree;
} sign_scratch;

static zs_status sign_with(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                           const zs_tree *tree, uint32_t *negative, sign_scratch *s) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_corners_file, quick->method, &kernel));
    ZS_TRY(zs_memory_take(backend, quick->count, sizeof(uint32_t), &s->doubtful));
    ZS_TRY(take_flag(backend, &s->flag));
    const void *const arguments[] = {&quick->frame, &quick->parents,   &quick->count,
                                     &negative,     &s->doubtful.data, &s->flag.data};
    ZS_TRY(zs_kernel_launch(
        backend, kernel, kernel->layout == ZS_LAYOUT_STENCIL ? quick->count : 32 * quick->count, arguments));
    int any_doubt = 0;
    ZS_TRY(backend->ops->download(backend, &any_doubt, s->flag.data, sizeof any_doubt));
    if (!any_doubt) return ZS_OK;

    ZS_TRY(zs_kernel_get(backend, &zs_settle_file, careful->method, &kernel));
    ZS_TRY(zs_memory_take(backend, 1, sizeof *tree, &s->tree));
    ZS_TRY(backend->ops->upload(backend, s->tree.data, tree, sizeof *tree));
    const void *const more[] = {&careful->frame, &s->tree.data, &careful->parents,
                                &careful->count, &negative,     &s->doubtful.data};
    return zs_kernel_launch(backend, kernel, careful->count, more);
}

static zs_status sign_corners(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                              const zs_tree *tree, uint32_t *negative) {
    sign_scratch scratch = {0};
    const zs_status status = sign_with(backend, quick, careful, tree, negative, &scratch);
    zs_memory_give(backend, &scratch.doubtful);
    zs_memory_give(backend, &scratch.flag);
    zs_memory_give(backend, &scratch.tree);
    return status;
}

static zs_status count_blocks(zs_backend *backend, const zs_blocks *blocks, zs_tally *total) {
    cudaStream_t stream = zs_cuda_of(backend)->stream;
    size_t size = 0;
    zs_buffer scratch;
    ZS_TRY(zs_cuda_check(zs_march_count(stream, blocks, NULL, &size), "counting triangles"));
    ZS_TRY(zs_memory_take(backend, size, 1, &scratch));
    const int error = zs_march_count(stream, blocks, scratch.data, &size);
    zs_memory_give(backend, &scratch);
    ZS_TRY(zs_cuda_check(error, "counting triangles"));
    return backend->ops->download(backend, total, blocks->tiles + (blocks->count + ZS_TILE - 1) / ZS_TILE,
                                  sizeof *total);
}

static zs_status emit_with(zs_backend *backend, const zs_blocks *blocks, const zs_placement *p,
                           uint32_t *triangles, int *torn, zs_buffer *flag) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_place_file, p->values.method, &kernel));
    ZS_TRY(take_flag(backend, flag));
    const int doubles = p->doubles;
    ZS_TRY(zs_cuda_check(zs_march_emit(zs_cuda_of(backend)->stream, blocks, p->vertices, doubles ? 6 : 3,
                                       triangles, flag->data),
                         "writing triangles"));
    const void *const arguments[] = {&p->values.frame, &p->vertices, &p->count,
                                     &p->margin,       &doubles,     &p->undefined};
    ZS_TRY(zs_kernel_launch(backend, kernel, p->count, arguments));
    return backend->ops->download(backend, torn, flag->data, sizeof *torn);
}

static zs_status emit_blocks(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement,
                             uint32_t *triangles, bool *whole) {
    zs_buffer flag = {0};
    int torn = 0;
    const zs_status status = emit_with(backend, blocks, placement, triangles, &torn, &flag);
    zs_memory_give(backend, &flag);
    *whole = !torn;
    return status;
}

const zs_mesher_ops zs_cuda_mesher = {link_level, sign_corners, count_blocks, emit_blocks};
