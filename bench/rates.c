/* rates cpu|cuda: the most instructions that one core or a whole card issues in a second, and the bytes that
 * it copies, read and written together. A card's instructions are those of warps. Each is the best of several
 * trials. */
#include "bench/rates.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/engine.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#endif

enum { TRIALS = 15, BYTES = 1 << 29 };

/* Each starts some work, and says how much it was. */
typedef zs_status job(zs_backend *backend, char *memory, double *amount);

static zs_status copy_on_cpu(zs_backend *backend, char *memory, double *amount) {
    return *amount = 2.0 * BYTES, backend->ops->upload(backend, memory, memory + BYTES, BYTES);
}

/* A mix like the interpreter's, of parts that need not wait for each other or for one unit. */
static zs_status issue_on_cpu(zs_backend *backend, char *memory, double *amount) {
    (void)backend;
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return ZS_FAIL(ZS_UNSUPPORTED, "this needs AVX2");
    long turns = 1 << 21;
    *amount = (double)turns * (8 * 3 + 2);
    __asm__ volatile("vzeroall\n1:\n"
                     ".irp n,0,1,2,3,4,5,6,7\n"
                     "vfmadd231ps %%ymm8, %%ymm8, %%ymm\\n\n"
                     "vmovups (%1), %%ymm9\n"
                     "lea \\n(%1), %%rax\n"
                     ".endr\n"
                     "dec %0\njnz 1b\nvzeroupper"
                     : "+r"(turns)
                     : "r"(memory)
                     : "rax", "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
    return ZS_OK;
#else
    return (void)memory, *amount = 0, ZS_FAIL(ZS_UNSUPPORTED, "this needs an x86 processor");
#endif
}

#ifdef ZS_HAVE_CUDA
extern const char *const rates_files[];

static zs_status copy_on_gpu(zs_backend *backend, char *memory, double *amount) {
    *amount = 2.0 * BYTES;
    return zs_cuda_check(
        cudaMemcpyAsync(memory, memory + BYTES, BYTES, cudaMemcpyDeviceToDevice, zs_cuda_of(backend)->stream),
        "copying");
}

static zs_status issue_on_gpu(zs_backend *backend, char *memory, double *amount) {
    static const zs_kernel_file file = {"bench/rates.cu", rates_files, 1, ZS_AT_POINTS, NULL};
    const uint64_t warps = 1 << 18;
    const float factor = 0.7f;
    const zs_kernel *kernel = NULL;
    ZS_TRY(zs_kernel_get(backend, &file, (zs_method){.kind = ZS_KIND_VALUE, .precision = ZS_PRECISION_F32},
                         &kernel));
    *amount = (double)warps * RATE_CHAINS * RATE_STEPS;
    return zs_kernel_launch(backend, kernel, 32 * warps, (zs_effort){0},
                            (const void *const[]){&factor, (const void *)&memory});
}
#else
#define copy_on_gpu NULL
#define issue_on_gpu NULL
#endif

static zs_status best_rate(zs_backend *backend, job *work, char *memory, double *rate) {
    for (int trial = 0; trial < TRIALS; trial++) {
        double amount = 0;
        const double start = zs_now_ms();
        ZS_TRY(work(backend, memory, &amount));
        ZS_TRY(backend->ops->finish(backend));
        *rate = fmax(*rate, 1e3 * amount / (zs_now_ms() - start));
    }
    return ZS_OK;
}

static zs_status measure(zs_backend *backend) {
    ZS_BACKEND_SCOPE(backend);
    const bool gpu = backend->device == ZS_DEVICE_CUDA;
    double instructions = 0, bytes = 0;
    zs_buffer memory;
    ZS_TRY(zs_memory_take(backend, 2, BYTES, &memory));
    if (!gpu) memset(memory.data, 1, (size_t)2 * BYTES);
    zs_status status = best_rate(backend, gpu ? issue_on_gpu : issue_on_cpu, memory.data, &instructions);
    if (status == ZS_OK) status = best_rate(backend, gpu ? copy_on_gpu : copy_on_cpu, memory.data, &bytes);
    zs_memory_give(backend, &memory);
    if (status == ZS_OK) printf("%.4g %.4g\n", instructions, bytes);
    return status;
}

int main(int argc, char **argv) {
    zs_options options = zs_default_options();
    options.device = argc > 1 && strcmp(argv[1], "cuda") == 0 ? ZS_DEVICE_CUDA : ZS_DEVICE_CPU;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_status status = zs_model_parse(&model, "x", 1, NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = measure(engine->backend);
    if (status != ZS_OK) (void)fprintf(stderr, "%s\n", zs_error_message());
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
