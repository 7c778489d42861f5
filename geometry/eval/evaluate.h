/* The host's evaluator: one loop over a tape, and a step for each kind of number. */
#ifndef ZS_GEOMETRY_EVAL_EVALUATE_H
#define ZS_GEOMETRY_EVAL_EVALUATE_H

#include <stdlib.h>

#include "geometry/tape/tape.h"

/* Works out the result *z of one instruction from its operands *x[k]. */
typedef void zs_tape_step(void *context, const zs_instruction *step, const void *const x[3], void *z);

/* These two steps take the tape's graph as their context. */
zs_tape_step zs_step_interval; /* on zs_enclosure, with all of svna's flags */
zs_tape_step zs_step_af1;      /* on svna_f64_af1, with three symbols */

/* Allocates a zeroed number of that size for each value of the tape. The caller frees them. */
static inline void *zs_tape_values(const zs_tape *tape, size_t size) {
    return calloc(zs_tape_value_count(tape), size);
}

/* Works out the value of every instruction. The axes and the constants must be filled in. */
#define ZS_TAPE_RUN(tape, values, apply, context)                                                            \
    zs_tape_run(tape, (char *)(values), sizeof *(values), apply, (void *)(context))

static inline void zs_tape_run(const zs_tape *tape, char *values, size_t size, zs_tape_step *apply,
                               void *context) {
    for (const zs_instruction *step = tape->code, *end = step + tape->length; step < end; step++) {
        const void *const x[3] = {values + step->in[0] * size, values + step->in[1] * size,
                                  values + step->in[2] * size};
        apply(context, step, x, values + step->out * size);
    }
}

#endif
