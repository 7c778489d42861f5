#define SVNA_SHARE_CODE
#include "tests/svna/words/words_subject.h"

#include "base/error.h"
#include "engine/engine.h"
#include "svna/words.h"

#define SV(name) svna_f32_##name
#define SW(name) svna_f32x2_##name
#include "tests/svna/words/words_answer.inl"
#undef SV
#undef SW
#define SV(name) svna_f64_##name
#define SW(name) svna_f64x2_##name
#include "tests/svna/words/words_answer.inl"

#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"

extern const char *const words_test_files[];

static zs_status launch(zs_backend *backend, zs_method method, const question *questions, uint64_t count,
                        answer *answers, zs_buffer buffers[2]) {
    static const zs_kernel_file file = {"tests/svna/words/words_kernel.cu", words_test_files, 1,
                                        ZS_IN_DOUBLE_WORDS, NULL};
    ZS_BACKEND_SCOPE(backend);
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &file, method, &kernel));
    ZS_TRY(zs_memory_take(backend, count, sizeof *questions, &buffers[0]));
    ZS_TRY(zs_memory_take(backend, count, sizeof *answers, &buffers[1]));
    ZS_TRY(backend->ops->upload(backend, buffers[0].data, questions, count * sizeof *questions));
    const void *const arguments[] = {(const void *)&buffers[0].data, &count, (const void *)&buffers[1].data};
    ZS_TRY(zs_kernel_launch(backend, kernel, count, (zs_effort){0}, arguments));
    return backend->ops->download(backend, answers, buffers[1].data, count * sizeof *answers);
}

static zs_status ask_gpu(zs_method method, const question *questions, size_t count, answer *answers) {
    zs_options options = zs_default_options();
    options.device = ZS_DEVICE_CUDA;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    ZS_TRY(zs_model_parse(&model, "x", 1, NULL));
    zs_status status = zs_engine_create(&engine, model, &options);
    zs_model_destroy(model);
    ZS_TRY(status);
    zs_buffer buffers[2] = {0};
    status = launch(engine->backend, method, questions, count, answers, buffers);
    zs_memory_give(engine->backend, &buffers[0]), zs_memory_give(engine->backend, &buffers[1]);
    zs_engine_destroy(engine);
    return status;
}
#endif

zs_status ask(bool gpu, int bits, zs_rounding rounding, const question *questions, size_t count,
              answer *answers) {
#ifdef ZS_HAVE_CUDA
    const zs_precision precision = bits == 32 ? ZS_PRECISION_F32X2 : ZS_PRECISION_F64X2;
    if (gpu)
        return ask_gpu((zs_method){ZS_KIND_AF1, precision, rounding, false, 0}, questions, count, answers);
#endif
    if (gpu) return ZS_FAIL(ZS_NO_DEVICE, "built without CUDA, so rounding %d is not tested", (int)rounding);
    for (size_t i = 0; i < count; i++)
        (bits == 32 ? svna_f32x2_test_answer : svna_f64x2_test_answer)(questions + i, answers + i);
    return ZS_OK;
}
