/* The double-word interpreter of one precision. The build compiles this file with and without fused
 * multiply-add instructions, and defines SVNA_ONLY_BITS and the name of the INTERPRETER. */
#define SVNA_SHARE_CODE
#include "engine/backend/cpu/cpu.h"
#include "engine/precision/double_word/run.h"
#include "svna/words.h"

#define SVNA_BITS SVNA_ONLY_BITS
#define SV(name) SVNA_PICK(svna_f32_##name, svna_f64_##name)
#define SW(name) SVNA_PICK(svna_f32x2_##name, svna_f64x2_##name)
#define ZS_HAS_OP(op) 1
#include "engine/precision/double_word/ends.inl"

#define SK(name) SW(form_##name)
#define ZS_NUMBER SW(form)
#define ZS_PART(x) (x).form
#define ZS_ITS_OPS SVNA_POLYNOMIAL_OPS
#include "engine/precision/double_word/run.inl"
#include "engine/backend/cpu/simd/double_word_children.inl"
#undef SK
#undef ZS_NUMBER
#undef ZS_PART
#undef ZS_ITS_OPS

#define ZS_ITS_OPS SVNA_OPS

#define SK(name) SW(interval_##name)
#define ZS_NUMBER SW(interval)
#define ZS_PART(x) (x).bounds
#include "engine/precision/double_word/run.inl"
#include "engine/backend/cpu/simd/double_word_children.inl"
#undef SK
#undef ZS_NUMBER
#undef ZS_PART

#define SK(name) SW(af1_##name)
#define ZS_NUMBER SW(af1)
#define ZS_PART(x) (x)
#include "engine/precision/double_word/run.inl"
#include "engine/backend/cpu/simd/double_word_children.inl"

zs_double_word_interpreter INTERPRETER;

void INTERPRETER(const zs_evaluator *e, const zs_frame *frame, zs_kind kind, zs_cell parent,
                 zs_enclosure *children) {
    if (kind == ZS_KIND_FORM)
        SW(form_children)(e, frame, parent, children);
    else if (kind == ZS_KIND_INTERVAL)
        SW(interval_children)(e, frame, parent, children);
    else
        SW(af1_children)(e, frame, parent, children);
}
