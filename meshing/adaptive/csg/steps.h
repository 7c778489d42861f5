/* Evaluates the numeric steps of a CSG expression, on boxes and at points. */
#ifndef ZS_MESHING_ADAPTIVE_STEPS_H
#define ZS_MESHING_ADAPTIVE_STEPS_H

#include "geometry/eval/taylor.h"
#include "meshing/adaptive/csg/csg.h"

/* Encloses steps[index] on the box with that centre and those half sides, given the models of the earlier
 * steps. It may give the step a simpler operation. Returns the step that has the same value throughout the
 * box, which may be an earlier one. */
uint32_t zs_step_enclose(const zs_csg *f, zs_step *steps, uint32_t index, vec centre, vec half,
                         zs_taylor *models);

/* A rounding, a remainder or an angle that has one jump in a box is one of two continuous branches there. If
 * the step is such, this sets its model to that of the lower or the upper branch on the whole box. */
bool zs_step_enclose_branch(const zs_step *steps, uint32_t index, bool upper, zs_taylor *models);

/* In direct.c. */
void zs_direct_enclose(zs_taylor *z, const zs_csg *f, const zs_taylor *const x[3]);

/* Neighbouring leaves share most of their points, so a thread remembers the values of costly data there. */
enum { ZS_RECENT_SAMPLES = 1 << 12 };
typedef struct zs_recent_sample {
    double at[3], value;
    int32_t item; /* its index plus 1 */
} zs_recent_sample;

/* Approximates the first `count` steps at a point. An undefined value is NaN, and so is a direct callback's.
 */
void zs_steps_evaluate(const zs_csg *f, const zs_step *steps, uint32_t count, vec point, double *numbers,
                       zs_recent_sample *samples);

static inline bool zs_step_has_operands(const zs_step *step) {
    return step->op != ZS_STEP_CONSTANT && step->op != ZS_STEP_LINEAR;
}

#endif
