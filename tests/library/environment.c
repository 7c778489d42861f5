/* The caller's rounding mode, flush-to-zero flags, traps, locale and CUDA context change no result of any
 * job, and no job changes them. */
#include <fenv.h>
#include <locale.h>

#include "tests/support/works.h"
#ifdef __SSE2__
#include <xmmintrin.h>
#endif
#ifdef ZS_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

typedef struct environment {
    const char *name;
    int rounding;
    bool flushes, traps;
    const char *locale;
} environment;

typedef struct state {
    int rounding, raised, traps, device;
    unsigned control;
    char point;
} state;

static state state_now(void) {
    state now = {fegetround(), fetestexcept(FE_ALL_EXCEPT), fegetexcept(),
                 .point = *localeconv()->decimal_point};
#ifdef __SSE2__
    now.control = _mm_getcsr();
#endif
#ifdef ZS_HAVE_CUDA
    if (on_cuda()) (void)cudaGetDevice(&now.device);
#endif
    return now;
}

static void check_in(const environment *e, const work *job, const char *folder, uint64_t expected) {
    if (!setlocale(LC_ALL, e->locale)) return;
    fesetround(e->rounding), feclearexcept(FE_ALL_EXCEPT);
    if (e->traps) feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#ifdef __SSE2__
    if (e->flushes) _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    const state before = state_now();
    zs_model *model = model_of(job->formula);
    uint64_t hash;
    const zs_status status = hash_of(job, model, folder, 2, &hash);
    zs_model_destroy(model);
    const state after = state_now();
    fesetenv(FE_DFL_ENV), setlocale(LC_ALL, "C");
    CHECK(status == ZS_OK && hash == expected, "%s, %s: %s", job->name, e->name,
          status == ZS_OK ? "another result" : zs_error_message());
    CHECK(after.rounding == before.rounding && after.raised == before.raised && after.traps == before.traps &&
              after.control == before.control && after.point == before.point && after.device == before.device,
          "%s, %s: the control word went from %x to %x", job->name, e->name, before.control, after.control);
}

int main(void) {
    static const environment environments[] = {
        {"upward", FE_UPWARD, .locale = "C"},
        {"downward with traps", FE_DOWNWARD, .traps = true, .locale = "C"},
        {"flushing toward zero", FE_TOWARDZERO, .flushes = true, .locale = "C"},
        {"a decimal comma", FE_TONEAREST, .locale = "de_DE"}};
    need_device();
    if (!setlocale(LC_ALL, "de_DE")) puts("there is no German locale, so that is left out");
    setlocale(LC_ALL, "C");
    char folder[] = "environment-XXXXXX";
    if (!mkdtemp(folder)) return 1;
    for (const work *job = works; job < works + COUNT(works); job++) {
        zs_model *model = model_of(job->formula);
        uint64_t expected;
        MUST(hash_of(job, model, folder, 2, &expected));
        zs_model_destroy(model);
        for (size_t i = 0; i < COUNT(environments); i++) check_in(&environments[i], job, folder, expected);
    }
    CHECK(rmdir(folder) == 0, "a file was left");
    return test_result();
}
