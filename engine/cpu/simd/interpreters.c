/* The interpreters of one instruction set, precision and rounding. The build compiles this file once for
 * each, with the compiler's target, LANE_BITS, SVNA_ROUNDING and the TABLE to define. */
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "engine/cpu/cpu.h"
#include "zerosieve/direct.h"

#define SVNA_BITS LANE_BITS
#define SV(name) lane_##name
#include "engine/cpu/simd/lanes.inl"
#include "svna/formulas.inl"
#include "engine/lattice.inl"

#include "engine/cpu/simd/slots.inl"
#include "engine/cpu/simd/direct.inl"
#include "engine/cpu/simd/load.inl"

/* For each kind: K(name) is its own lane_KIND_name, NUMBER its type, OPS and LACKING the operations that it
 * has and has not, and SPECIALISE whether it gets loops for particular sets of symbols. */
#define K(name) lane_form_##name
#define NUMBER lane_form
#define OPS ZS_POLYNOMIAL_OPS
#define LACKING ZS_OTHER_OPS
#define SPECIALISE HAS_FMA
#include "engine/cpu/simd/run.inl"
#include "engine/cpu/simd/cells.inl"
#undef K
#undef NUMBER
#undef SPECIALISE
#undef OPS
#undef LACKING

#define OPS ZS_OPS
#define LACKING(X)
#define SPECIALISE 0

#define K(name) lane_interval_##name
#define NUMBER lane_interval
#include "engine/cpu/simd/run.inl"
#include "engine/cpu/simd/cells.inl"
#undef K
#undef NUMBER

#define K(name) lane_af1_##name
#define NUMBER lane_af1
#define RUN_DIRECT run_direct
#include "engine/cpu/simd/run.inl"
#include "engine/cpu/simd/cells.inl"
#include "engine/cpu/simd/values.inl"
#undef RUN_DIRECT
#undef K
#undef NUMBER

#define K(name) lane_value_##name
#define NUMBER lane_value
#include "engine/cpu/simd/run.inl"
#include "engine/cpu/simd/values.inl"

#define ENCLOSING(kind)                                                                                      \
    sizeof(lane_##kind), lane_##kind##_classify, lane_##kind##_enclose, lane_##kind##_corners,               \
        lane_##kind##_probe

const zs_interpreter TABLE[] = {
    [ZS_KIND_FORM] = {ENCLOSING(form), NULL},
    [ZS_KIND_AF1] = {ENCLOSING(af1), lane_af1_values},
    [ZS_KIND_INTERVAL] = {ENCLOSING(interval), NULL},
    [ZS_KIND_VALUE] = {.number_size = sizeof(lane_value), .values = lane_value_values},
};
