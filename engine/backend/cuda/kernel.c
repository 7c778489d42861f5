/* Loads run-time compiled kernels onto the GPU, and keeps their constants up to date. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/cuda/frames.h"
#include "engine/backend/cuda/gpu.h"
#include "engine/backend/cuda/precompiled.h"
#include "engine/precision/double_word/double_word.h"
#include "zerosieve/direct.h"

static zs_status load_image(const zs_cuda *cuda, const void *image, zs_kernel *kernel) {
    const CUresult result = cuda->driver->cuModuleLoadData(&kernel->module, image);
    if (result != CUDA_SUCCESS) kernel->module = NULL;
    return zs_driver_check(cuda, result, "loading a kernel");
}

/* Tries the precompiled kernels, the cache and NVRTC in turn, also if the driver refuses an image. */
static zs_status load_source(zs_cuda *cuda, const char *source, zs_kernel *kernel) {
    const void *precompiled = zs_precompiled_find(source, cuda->architecture);
    if (precompiled && load_image(cuda, precompiled, kernel) == ZS_OK) return ZS_OK;
    char *key = zs_cache_key(source, kernel->file, cuda->architecture);
    if (!key) return ZS_FAIL_MEMORY();
    zs_kernel_image image;
    zs_status status = ZS_OK;
    if (!zs_cache_read(key, &image) || load_image(cuda, image.data, kernel) != ZS_OK) {
        free(image.data);
        status = zs_source_compile_beside(&cuda->base, &cuda->expected, source, kernel->file,
                                          cuda->architecture, &image);
        cuda->expected.count = 0;
        if (status == ZS_OK) status = load_image(cuda, image.data, kernel);
        if (status == ZS_OK) zs_cache_write(key, image);
    }
    free(image.data);
    free(key);
    return status;
}

static size_t constants_size(const zs_backend *backend, zs_precision precision) {
    if (zs_is_double_word(precision))
        return backend->model->tape.constant_count * zs_double_word_af1_size(precision);
    return backend->model->tape.constant_count *
           (precision == ZS_PRECISION_F32 ? sizeof(zs_constant32) : sizeof(zs_constant64));
}

/* The compiler drops a global that nothing reads, and *place is then NULL. */
static zs_status find_global(const zs_cuda *cuda, const zs_kernel *kernel, const char *name, void **place) {
    CUdeviceptr address = 0;
    const CUresult found = cuda->driver->cuModuleGetGlobal(&address, NULL, kernel->module, name);
    *place = (void *)address; // NOLINT(performance-no-int-to-ptr): the driver's pointers are integers
    return found == CUDA_ERROR_NOT_FOUND ? ZS_OK : zs_driver_check(cuda, found, "loading a kernel");
}

static zs_status load(zs_cuda *cuda, zs_kernel *kernel) {
    zs_backend *backend = &cuda->base;
    char *source = NULL;
    ZS_TRY(zs_source_generate(backend, kernel->file, kernel->method, kernel->layout, &source));
    zs_tuning_name(&kernel->state->tuning, backend->name, source);
    const zs_status status = load_source(cuda, source, kernel);
    free(source);
    ZS_TRY(status);
    ZS_TRY(zs_driver_check(cuda,
                           cuda->driver->cuModuleGetFunction(&kernel->function, kernel->module, "zs_kernel"),
                           "loading a kernel"));
    if (kernel->file == &zs_prune_file) {
        kernel->most_shared = (unsigned)cuda->most_shared - 1024; /* It has static shared memory too. */
        ZS_TRY(zs_driver_check(
            cuda,
            cuda->driver->cuFuncSetAttribute(
                kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)kernel->most_shared),
            "loading a kernel"));
    }
    ZS_TRY(find_global(cuda, kernel, "zs_data", &kernel->data));
    ZS_TRY(find_global(cuda, kernel, "zs_this_slice", &kernel->slice));
    void *items = NULL;
    if (backend->items) ZS_TRY(find_global(cuda, kernel, "zs_items", &items));
    if (items) ZS_TRY(backend->ops->upload(backend, items, (const void *)&backend->items, sizeof(void *)));
    if (kernel->layout != ZS_LAYOUT_INTERPRETED) return ZS_OK;
    const size_t size = constants_size(backend, kernel->method.precision) +
                        backend->model->tape.length * sizeof(zs_instruction);
    return zs_cuda_check(cudaMalloc(&kernel->tape, size + sizeof(zs_instruction)),
                         "making room for the tape");
}

static zs_status send_data(zs_backend *backend, zs_kernel *kernel) {
    const zs_model *model = backend->model;
    const void *constants = zs_backend_constants(backend, kernel->method.precision);
    const size_t size = constants_size(backend, kernel->method.precision);
    void *data = kernel->data;
    if (!data) return ZS_OK;
    if (model->direct) return backend->ops->upload(backend, data, &model->direct->cuda_user, sizeof(void *));
    if (!kernel->tape) return backend->ops->upload(backend, data, constants, size);
    const zs_tape *tape = zs_backend_tape(backend, kernel->method);
    zs_instruction *steps = kernel->tape;
    const zs_tape_data about = {zs_tape_program(tape, steps), steps + tape->length};
    ZS_TRY(backend->ops->upload(backend, steps, tape->steps, tape->length * sizeof *steps));
    ZS_TRY(backend->ops->upload(backend, steps + tape->length, constants, size));
    return backend->ops->upload(backend, data, &about, sizeof about);
}

static void release(const zs_cuda *cuda, zs_kernel *kernel) {
    if (kernel->module) (void)cuda->driver->cuModuleUnload(kernel->module);
    if (kernel->tape) (void)cudaFree(kernel->tape);
    if (kernel->state->start) (void)cudaEventDestroy(kernel->state->start);
    if (kernel->state->stop) (void)cudaEventDestroy(kernel->state->stop);
    free(kernel->state);
    free(kernel);
}

static zs_status add_kernel(zs_cuda *cuda, const zs_kernel_file *file, zs_method method) {
    zs_backend *backend = &cuda->base;
    ZS_TRY(backend->ops->finish(backend)); /* Queued work must not be timed as compilation. */
    zs_kernel *kernel = malloc(sizeof *kernel);
    zs_launch_state *state = calloc(1, sizeof *state);
    if (!kernel || !state) {
        free(kernel);
        free(state);
        return ZS_FAIL_MEMORY();
    }
    *kernel = (zs_kernel){.next = cuda->kernels,
                          .file = file,
                          .state = state,
                          .method = method,
                          .layout = zs_layout_choose(backend, file->side, method),
                          .slots = zs_local_slots(backend, method)};
    const double start = zs_now_ms();
    const zs_status status = load(cuda, kernel);
    backend->setup_ms += zs_now_ms() - start;
    if (status == ZS_OK)
        cuda->kernels = kernel;
    else
        release(cuda, kernel);
    return status;
}

zs_status zs_kernel_get(zs_backend *backend, const zs_kernel_file *file, zs_method method,
                        const zs_kernel **kernel) {
    zs_cuda *cuda = zs_cuda_of(backend);
    zs_kernel *k = cuda->kernels;
    while (k &&
           (k->file != file || k->method.kind != method.kind || k->method.precision != method.precision ||
            k->method.rounding != method.rounding || k->method.aa != method.aa ||
            !k->method.slots != !method.slots || k->slots != zs_local_slots(backend, method)))
        k = k->next;
    if (!k) {
        ZS_TRY(add_kernel(cuda, file, method));
        k = cuda->kernels;
    }
    if (k->constants_version != backend->constants_version) ZS_TRY(send_data(backend, k));
    k->constants_version = backend->constants_version;
    k->frame_bytes = k->layout == ZS_LAYOUT_INTERPRETED ? zs_large_frame_bytes(backend, method) : 0;
    *kernel = k;
    return ZS_OK;
}

void zs_kernels_release(zs_cuda *cuda) {
    while (cuda->kernels) {
        zs_kernel *next = cuda->kernels->next;
        release(cuda, cuda->kernels);
        cuda->kernels = next;
    }
}
