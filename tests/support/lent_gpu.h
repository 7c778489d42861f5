/* Running many small models on a GPU. Starting a back end and loading its interpreters takes far longer than
 * such a model's work. So an engine is made on the CPU, and then given a back end that other engines have
 * used. Only CUDA needs that, since Vulkan's back ends share their kernels. */
#ifndef ZS_TESTS_SUPPORT_LENT_GPU_H
#define ZS_TESTS_SUPPORT_LENT_GPU_H

#include "engine/engine.h"
#include "tests/support/support.h"

typedef struct lent_gpu {
    zs_engine *holders[2]; /* by zs_tape.common, since that decides what an interpreter has */
    zs_backend *displaced; /* the engine's own, while it has ours */
    const void *newest;    /* of the kernels when it got that */
} lent_gpu;

/* Replaces an engine with a new one on the device under test. */
static zs_engine *recreate_on_gpu(zs_engine *engine, zs_options options) {
    zs_engine *other = NULL;
    options.device = tested_device();
    MUST(zs_engine_create(&other, engine->backend->model, &options));
    zs_engine_destroy(engine);
    return other;
}

#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"

enum { LENT_TAPE_BYTES = 1 << 16 };

static void trade_models(zs_backend *a, zs_backend *b) {
    const zs_backend old = *a;
    a->model = b->model, a->aa_tape = b->aa_tape, a->constants32 = b->constants32,
    a->constants64 = b->constants64;
    b->model = old.model, b->aa_tape = old.aa_tape, b->constants32 = old.constants32,
    b->constants64 = old.constants64;
    a->constants_version++;
}

/* ZEROSIEVE_LAYOUT must be "interpreted", and the engine must not take double words. A pruned tape is already
 * in the CPU's memory, so it gets a new engine. */
static zs_engine *move_to_gpu(lent_gpu *gpu, zs_engine *engine, const zs_options *options) {
    const zs_model *model = engine->backend->model;
    if (!on_cuda() || engine->prunable.links.data || model->tape.length * 128 > LENT_TAPE_BYTES)
        return recreate_on_gpu(engine, *options);
    zs_engine **holder = &gpu->holders[model->tape.common];
    if (!*holder) *holder = engine_of("x", options_for("0:1,0:1,0:1", 0));
    zs_backend *card = (*holder)->backend;
    gpu->displaced = engine->backend, gpu->newest = zs_cuda_of(card)->kernels;
    trade_models(card, engine->backend);
    engine->backend = card, engine->options.device = ZS_DEVICE_CUDA;
    return engine;
}

/* New kernels have room for this tape alone, and are given enough for any. */
static void leave_gpu(lent_gpu *gpu, zs_engine *engine) {
    if (!gpu->displaced) return;
    zs_backend *card = engine->backend;
    zs_engine_reset(engine);
    for (zs_kernel *kernel = zs_cuda_of(card)->kernels; kernel != gpu->newest; kernel = kernel->next) {
        ZS_BACKEND_SCOPE(card);
        MUST(zs_cuda_check(cudaFree(kernel->tape), "freeing"));
        MUST(zs_cuda_check(cudaMalloc(&kernel->tape, LENT_TAPE_BYTES), "allocating"));
    }
    trade_models(card, gpu->displaced);
    engine->backend = gpu->displaced, engine->options.device = ZS_DEVICE_CPU, gpu->displaced = NULL;
}

#else

static zs_engine *move_to_gpu(lent_gpu *gpu, zs_engine *engine, const zs_options *options) {
    (void)gpu;
    return recreate_on_gpu(engine, *options);
}

static void leave_gpu(lent_gpu *gpu, zs_engine *engine) {
    (void)gpu, (void)engine;
}

#endif

static void release_gpu(lent_gpu *gpu) {
    zs_engine_destroy(gpu->holders[0]), zs_engine_destroy(gpu->holders[1]);
}

#endif
