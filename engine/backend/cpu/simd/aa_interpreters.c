/* The interpreters for AA, where results get noise symbols of their own. The build compiles this file for
 * each instruction set and precision, and defines LANE_BITS and the name of the TABLE. */
#include "geometry/graph/ops.h"

#define SVNA_SYMBOLS ZS_AA_SYMBOLS
#include "engine/backend/cpu/simd/prelude.h"

#define INLINE_COMMON 0
#define SPECIALISE 0

#define NUMBER lane_form
#define OPS SVNA_POLYNOMIAL_OPS
#define LACKING SVNA_OTHER_OPS
#define FORM_OF(x) (x)
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/cells.inl"
#include "engine/backend/cpu/simd/affine_forms.inl"
#undef NUMBER
#undef OPS
#undef LACKING
#undef FORM_OF

#define NUMBER lane_af1
#define OPS SVNA_OPS
#define LACKING(X)
#define FORM_OF(x) (x).form
#include "engine/backend/cpu/simd/run.inl"
#include "engine/backend/cpu/simd/cells.inl"
#include "engine/backend/cpu/simd/affine_forms.inl"
#include "engine/backend/cpu/simd/boxes.inl"
#include "engine/backend/cpu/simd/verdicts.inl"
#include "engine/backend/cpu/simd/fills.inl"

const zs_interpreter TABLE[] = {
    [ZS_KIND_FORM] = {sizeof(lane_form), lane_form_classify, lane_form_enclose,
                      .affine_on_segments = lane_form_affine_on_segments,
                      .affine_on_children = lane_form_affine_on_children},
    [ZS_KIND_AF1] = {sizeof(lane_af1), lane_af1_classify, lane_af1_enclose, .boxes = lane_af1_boxes,
                     .verdicts = lane_af1_verdicts, .fills = lane_af1_fills,
                     .affine_on_segments = lane_af1_affine_on_segments,
                     .affine_on_children = lane_af1_affine_on_children},
};
