/* Chooses among the interpreters that were compiled for different instruction sets. */
#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"

/* The build compiles the files in simd/ once for each of these tables. Where ignoring rounding errors would
 * gain too little to be worth a table, the rigorous table is used instead. */
#define SET(set, name, ignoring, scalar)                                                                     \
    extern const zs_interpreter zs_##set##_32_emulated[], zs_##set##_64_emulated[], zs_##set##_32_aa[],      \
        zs_##set##_64_aa[], zs_##set##_32_gradient[], zs_##set##_64_gradient[];                              \
    static const zs_instruction_set set = {                                                                  \
        name,                                                                                                \
        {{zs_##set##_32_emulated, zs_##set##_32_##ignoring, zs_##set##_32_aa, zs_##set##_32_gradient},       \
         {zs_##set##_64_emulated, zs_##set##_64_emulated, zs_##set##_64_aa, zs_##set##_64_gradient}},        \
        zs_##scalar##_pruner,                                                                                \
        {zs_##scalar##_32_words, zs_##scalar##_64_words}}

/* These are scalar and need only fused multiply-adds, so the AVX2 versions serve AVX-512 too. */
extern zs_pruner zs_portable_pruner, zs_avx2_pruner;
extern zs_double_word_interpreter zs_portable_32_words, zs_portable_64_words, zs_avx2_32_words,
    zs_avx2_64_words;

extern const zs_interpreter zs_avx2_32_ignore[], zs_avx512_32_ignore[];

#ifdef ZS_HAVE_PORTABLE
SET(portable, "portable", emulated, portable);
#endif
#ifdef ZS_HAVE_AVX2
SET(avx2, "AVX2", ignore, avx2);
#endif
#ifdef ZS_HAVE_AVX512
SET(avx512, "AVX-512", ignore, avx2);
#endif

zs_status zs_instruction_set_choose(const zs_instruction_set **set) {
    const struct {
        const char *env_value;
        const zs_instruction_set *set;
        bool usable;
    } sets[] = {
#ifdef ZS_HAVE_AVX512
        {"avx512", &avx512,
         __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")},
#endif
#ifdef ZS_HAVE_AVX2
        {"avx2", &avx2, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")},
#endif
#ifdef ZS_HAVE_PORTABLE
        {"portable", &portable, true},
#endif
    };
    const char *wanted = getenv("ZEROSIEVE_SIMD");
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        if (!sets[i].usable || (wanted && *wanted && strcasecmp(wanted, sets[i].env_value) != 0)) continue;
        *set = sets[i].set;
        return ZS_OK;
    }
    if (!wanted || !*wanted)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "this zerosieve was built for another machine, whose %s this processor lacks; build "
                       "it with scripts/build",
                       sets[0].set->name);
    return ZS_FAIL(ZS_BAD_INPUT,
                   "ZEROSIEVE_SIMD is '%s', which is not one of avx512, avx2 and portable that this build "
                   "and processor have",
                   wanted);
}
