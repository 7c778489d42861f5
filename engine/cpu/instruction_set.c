#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "engine/cpu/cpu.h"

/* The build compiles the files in simd/ once for each of these tables. Where ignoring rounding would gain too
 * little to be worth its own, the rigorous ones serve. */
#define SET(set, name, careless, pruner)                                                                     \
    extern const zs_interpreter zs_##set##_32_emulated[], zs_##set##_64_emulated[], zs_##set##_32_aa[],      \
        zs_##set##_64_aa[], zs_##set##_32_gradient[], zs_##set##_64_gradient[];                              \
    static const zs_instruction_set set = {                                                                  \
        name,                                                                                                \
        {{zs_##set##_32_emulated, zs_##set##_32_##careless, zs_##set##_32_aa, zs_##set##_32_gradient},       \
         {zs_##set##_64_emulated, zs_##set##_64_emulated, zs_##set##_64_aa, zs_##set##_64_gradient}},        \
        pruner}

extern zs_pruner zs_portable_pruner, zs_avx2_pruner;

SET(portable, "portable", emulated, zs_portable_pruner);
#ifdef ZS_HAVE_AVX
extern const zs_interpreter zs_avx2_32_ignore[], zs_avx512_32_ignore[];
SET(avx2, "AVX2", ignore, zs_avx2_pruner);
SET(avx512, "AVX-512", ignore, zs_avx2_pruner);
#endif

zs_status zs_instruction_set_choose(const zs_instruction_set **set) {
    const struct {
        const char *word;
        const zs_instruction_set *set;
        bool usable;
    } sets[] = {
#ifdef ZS_HAVE_AVX
        {"avx512", &avx512,
         __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")},
        {"avx2", &avx2, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")},
#endif
        {"portable", &portable, true}};
    const char *wanted = getenv("ZEROSIEVE_SIMD");
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        if (!sets[i].usable || (wanted && *wanted && strcasecmp(wanted, sets[i].word) != 0)) continue;
        *set = sets[i].set;
        return ZS_OK;
    }
    return ZS_FAIL(ZS_BAD_INPUT,
                   "ZEROSIEVE_SIMD is '%s', which is not one of avx512, avx2 and portable that this build "
                   "and processor have",
                   wanted);
}
