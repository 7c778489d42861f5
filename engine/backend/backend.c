#include "engine/backend/backend.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/grid.h"
#include "engine/kernels/evaluate.h"

#ifndef ZS_HAVE_CUDA
zs_status zs_cuda_create(ZS_UNUSED zs_backend **out, ZS_UNUSED const zs_options *options) {
    return ZS_FAIL(ZS_NO_DEVICE, "cannot use CUDA: this zerosieve was built without the CUDA Toolkit");
}
#endif

#ifndef ZS_HAVE_VULKAN
zs_status zs_vulkan_create(ZS_UNUSED zs_backend **out, ZS_UNUSED const zs_options *options) {
    return ZS_FAIL(ZS_NO_DEVICE, "cannot use Vulkan: this zerosieve was built without it");
}

bool zs_vulkan_suits(ZS_UNUSED const zs_options *options) {
    return false;
}
#endif

zs_status zs_backend_create(zs_backend **out, const zs_model *model, int dimension,
                            const zs_options *options) {
    *out = NULL;
    const double start = zs_now_ms();
    zs_backend *backend = NULL;
    ZS_TRY(options->device == ZS_DEVICE_CUDA     ? zs_cuda_create(&backend, options)
           : options->device == ZS_DEVICE_VULKAN ? zs_vulkan_create(&backend, options)
                                                 : zs_cpu_create(&backend, options));
    backend->references = 1;
    backend->device = options->device;
    const char *tuned = getenv("ZEROSIEVE_TUNED");
    backend->tuned = !tuned || strcmp(tuned, "0") != 0;
    backend->memory.cap = options->memory;
    backend->setup_ms = backend->startup_ms = zs_now_ms() - start;
    backend->model = zs_model_retain(model);
    backend->dimension = dimension;
    backend->constants32 = calloc(model->tape.constant_count + 1, sizeof *backend->constants32);
    backend->constants64 = calloc(model->tape.constant_count + 1, sizeof *backend->constants64);
    zs_status status = backend->constants32 && backend->constants64
                           ? zs_backend_set_constants(backend, &(zs_settings){0})
                           : ZS_FAIL_MEMORY();
    if (status == ZS_OK && options->forms == ZS_FORMS_AA)
        status = zs_tape_with_symbols(&backend->aa_tape, &model->tape);
    if (status == ZS_OK) status = zs_backend_send_data(backend);
    if (status == ZS_OK)
        *out = backend;
    else
        zs_backend_drop(backend);
    return status;
}

void zs_backend_drop(zs_backend *backend) {
    if (!backend || --backend->references) return;
    zs_memory_trim(backend);
    if (backend->items) {
        ZS_BACKEND_SCOPE(backend);
        backend->ops->release(backend, backend->items);
    }
    assert(backend->memory.held == 0); /* Every buffer has been given back. */
    zs_tape_release(&backend->aa_tape);
    zs_model_destroy(backend->model);
    free(backend->constants32);
    free(backend->constants64);
    free(backend->double_word_constants);
    backend->ops->destroy(backend);
}

zs_status zs_backend_set_constants(zs_backend *backend, const zs_settings *settings) {
    const zs_model *model = backend->model;
    zs_enclosure *values = calloc(model->tape.constant_count + 1, sizeof *values);
    if (!values) return ZS_FAIL_MEMORY();
    const zs_status status = zs_constants_enclose(&model->graph, settings, model->tape.constants,
                                                  model->tape.constant_count, values, &backend->undecided);
    for (uint32_t i = 0; i < model->tape.constant_count && status == ZS_OK; i++) {
        backend->constants32[i] = zs_constant32_from(values[i]);
        backend->constants64[i] = zs_constant64_from(values[i]);
    }
    backend->constants_version++;
    free(values);
    return status;
}

zs_status zs_backend_evaluate(zs_backend *backend, zs_method method, const double *points, uint64_t count,
                              double *values) {
    const zs_evaluate_job job = {{.dimension = backend->dimension}, points, values};
    return zs_backend_launch(backend, (zs_launch){ZS_JOB(evaluate, &job), .items = count, .method = method,
                                                  .questions = 1, .grain = 1024});
}

double zs_backend_work_ms(const zs_backend *backend) {
    return zs_now_ms() - backend->setup_ms;
}
