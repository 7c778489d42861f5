/* The interpreters for enclosures and values. The build compiles this file for each instruction set,
 * precision and rounding mode, and defines LANE_BITS, SVNA_ROUNDING and the name of the TABLE. */
#include "engine/backend/cpu/simd/prelude.h"

#include "engine/backend/cpu/simd/direct.inl"

#define INLINE_COMMON HAS_FMA

#define NUMBER lane_form
#define OPS SVNA_POLYNOMIAL_OPS
#define LACKING SVNA_OTHER_OPS
#define SPECIALISE HAS_FMA
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/cells.inl"
#include "engine/backend/cpu/simd/affine_forms.inl"
#include "engine/backend/cpu/simd/corners.inl"
#undef NUMBER
#undef SPECIALISE
#undef OPS
#undef LACKING

#define OPS SVNA_OPS
#define LACKING(X)
#define SPECIALISE 0

#define NUMBER lane_interval
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/cells.inl"
#include "engine/backend/cpu/simd/affine_forms.inl"
#include "engine/backend/cpu/simd/corners.inl"
#include "engine/backend/cpu/simd/boxes.inl"
#include "engine/backend/cpu/simd/verdicts.inl"
#undef NUMBER

#define NUMBER lane_af1
#define RUN_DIRECT run_direct
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/cells.inl"
#include "engine/backend/cpu/simd/affine_forms.inl"
#include "engine/backend/cpu/simd/corners.inl"
#include "engine/backend/cpu/simd/boxes.inl"
#include "engine/backend/cpu/simd/verdicts.inl"
#include "engine/backend/cpu/simd/fills.inl"
#include "engine/backend/cpu/simd/values.inl"
#undef RUN_DIRECT
#undef NUMBER

#define NUMBER lane_value
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/values.inl"

#define ENCLOSING(kind)                                                                                      \
    .number_size = sizeof(lane_##kind), .classify = lane_##kind##_classify,                                  \
    .enclose = lane_##kind##_enclose, .corners = lane_##kind##_corners, .probe = lane_##kind##_probe,        \
    .affine_on_segments = lane_##kind##_affine_on_segments,                                                  \
    .affine_on_children = lane_##kind##_affine_on_children

const zs_interpreter TABLE[] = {
    [ZS_KIND_FORM] = {ENCLOSING(form)},
    [ZS_KIND_AF1] = {ENCLOSING(af1), .values = lane_af1_values, .boxes = lane_af1_boxes,
                     .verdicts = lane_af1_verdicts, .fills = lane_af1_fills},
    [ZS_KIND_INTERVAL] = {ENCLOSING(interval), .boxes = lane_interval_boxes,
                          .verdicts = lane_interval_verdicts},
    [ZS_KIND_VALUE] = {.number_size = sizeof(lane_value), .values = lane_value_values},
};
