/* The operations on affine forms of f64. */
#include "geometry/eval/box.h"
#include "geometry/eval/evaluate.h"

#include "geometry/data/host.inl"
#define NUMBER svna_f64_af1
#define KIND(name) svna_f64_af1_##name
#include "geometry/eval/apply.inl"

void zs_step_af1(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    svna_f64_af1_apply(context, step->op, x[0], x[1], x[2], step->integer, z);
}
