/* Meshing on the GPU. */
#include "meshing/uniform/mesher.h"

#include "base/error.h"
#include "engine/backend/cuda/gpu.h"
#include "meshing/uniform/cuda/files.h"
#include "meshing/uniform/cuda/march.h"

/* How often a tape is likely to be run for the corners of a block, for its proof, and to place a vertex. */
enum { CORNER_RUNS = 8, PROOF_RUNS = 9, VERTEX_RUNS = 6 };

static const zs_kernel_file *corners_file(bool sparing) {
    return sparing ? &zs_own_corners_file : &zs_corners_file;
}

static const zs_kernel_file *placing_file(bool refined) {
    return refined ? &zs_refine_file : &zs_place_file;
}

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

static zs_status sign_quickly(zs_backend *backend, const zs_batch *quick, const zs_tree *tree,
                              const zs_blocks *blocks, uint32_t *doubtful, int *any_doubt) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, corners_file(quick->sparing), quick->method, &kernel));
    if (quick->sparing) {
        unsigned share = 0;
        const void *const arguments[] = {&quick->frame, &quick->regions, blocks,    &tree,
                                         &share,        &doubtful,       &any_doubt};
        return zs_kernel_launch_sharing(backend, kernel, quick, CORNER_RUNS, &share, arguments);
    }
    const void *const arguments[] = {&quick->frame,     &quick->parents, &quick->count,
                                     &blocks->negative, &doubtful,       &any_doubt};
    return zs_kernel_launch(backend, kernel,
                            kernel->layout == ZS_LAYOUT_STENCIL ? quick->count : 32 * quick->count,
                            (zs_effort){.runs = 1}, arguments);
}

static zs_status sign_with(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                           const zs_tree *tree, const zs_blocks *blocks, zs_buffer *doubtful,
                           zs_buffer *flag) {
    ZS_TRY(zs_memory_take(backend, quick->count, sizeof(uint32_t), doubtful));
    ZS_TRY(take_flag(backend, flag));
    ZS_TRY(sign_quickly(backend, quick, tree, blocks, doubtful->data, flag->data));
    if (blocks->slack)
        ZS_TRY(zs_cuda_check(
            cudaMemsetAsync(blocks->slack, 0, quick->count * sizeof(float), zs_cuda_of(backend)->stream),
            "clearing a list"));
    int any_doubt = 0;
    ZS_TRY(backend->ops->download(backend, &any_doubt, flag->data, sizeof any_doubt));
    if (!any_doubt) return ZS_OK;

    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_settle_file, careful->method, &kernel));
    const void *const arguments[] = {&careful->frame, &careful->regions, &tree,           &careful->parents,
                                     &careful->count, &blocks->negative, &doubtful->data, &blocks->slack};
    return zs_kernel_launch(backend, kernel, careful->count, (zs_effort){CORNER_RUNS, careful->regions},
                            arguments);
}

static zs_status sign_corners(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                              const zs_tree *tree, const zs_blocks *blocks) {
    zs_buffer doubtful = {0}, flag = {0};
    const zs_status status = sign_with(backend, quick, careful, tree, blocks, &doubtful, &flag);
    zs_memory_give(backend, &doubtful);
    zs_memory_give(backend, &flag);
    return status;
}

static zs_status share_corners(zs_backend *backend, const zs_blocks *blocks, const zs_tree *tree,
                               uint32_t *negative) {
    return zs_cuda_check(zs_march_share(zs_cuda_of(backend)->stream, blocks, tree, negative),
                         "sharing signs");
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
    return backend->ops->download(backend, total, blocks->tiles + zs_tiles_for(blocks->count), sizeof *total);
}

static zs_status emit_with(zs_backend *backend, const zs_blocks *blocks, const zs_placement *p,
                           uint32_t *triangles, int *torn, zs_buffer *flag) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, placing_file(p->refined), p->values.method, &kernel));
    ZS_TRY(take_flag(backend, flag));
    const int doubles = p->doubles;
    ZS_TRY(zs_cuda_check(zs_march_emit(zs_cuda_of(backend)->stream, blocks, p->vertices, doubles ? 6 : 3,
                                       triangles, flag->data),
                         "writing triangles"));
    const void *const arguments[] = {&p->values.frame, &p->values.regions, &p->vertices,  &p->count,
                                     &p->margin,       &doubles,           &p->undefined, &p->normals};
    const bool in_pairs = !p->refined && kernel->layout == ZS_LAYOUT_INTERPRETED; /* see place.cu */
    ZS_TRY(zs_kernel_launch(backend, kernel, in_pairs ? (p->count + 1) / 2 : p->count,
                            (zs_effort){VERTEX_RUNS, p->values.regions}, arguments));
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

static zs_status shade(zs_backend *backend, const zs_blocks *blocks, const zs_placement *p) {
    (void)blocks;
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_shade_file, p->values.method, &kernel));
    const int doubles = p->doubles;
    const void *const arguments[] = {&p->values.frame, &p->values.regions, &p->vertices, &p->count,
                                     &doubles,         &p->error,          &p->normals};
    return zs_kernel_launch(backend, kernel, p->count, (zs_effort){1, p->values.regions}, arguments);
}

static zs_status prove(zs_backend *backend, const zs_batch *batch, const zs_tree *tree,
                       const zs_blocks *blocks, const zs_proof *proof) {
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &zs_prove_file, batch->method, &kernel));
    unsigned share = 0;
    const void *const arguments[] = {&batch->frame, &batch->regions, blocks, &tree, proof, &share};
    return zs_kernel_launch_sharing(backend, kernel, batch, PROOF_RUNS, &share, arguments);
}

static void expect(zs_backend *backend, const zs_mesh_methods *m) {
    zs_agenda *agenda = &zs_cuda_of(backend)->agenda;
    agenda->count = 0;
    if (!m) return;
    *agenda = (zs_agenda){{{corners_file(m->sparing), m->quick},
                           {&zs_settle_file, m->careful},
                           {placing_file(m->refined), m->values},
                           {&zs_prove_file, m->proof},
                           {&zs_shade_file, m->normals}},
                          m->differentiated ? 5 : 3};
}

const zs_mesher_ops zs_cuda_mesher = {link_level,  sign_corners, share_corners, count_blocks,
                                      emit_blocks, shade,        prove,         expect};
