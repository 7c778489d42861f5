/* Encloses programs over regions, and counts the work. */
#ifndef ZS_GEOMETRY_FIND_BOX_EVALUATOR_H
#define ZS_GEOMETRY_FIND_BOX_EVALUATOR_H

#include "geometry/find_box/program.h"
#include "svna/svna.h"

/* Into how many arcs the angle of a turn is cut. */
enum { ZS_FEW_ARCS = 16, ZS_MANY_ARCS = 64 };

typedef struct zs_sign_evaluator {
    const zs_graph *graph;
    zs_growth *value; /* of each step, in the last run */
    svna_f64_af1 *forms;
    zs_sign_program *pruned[2];
    uint32_t *scratch;
    int arcs;
    double narrow;      /* an angle that spans less than this share of a period is not cut */
    uint64_t work;      /* so far, in units of about one operation on intervals */
    uint64_t most_work; /* past this, turns are no longer cut into arcs */
    uint64_t next_beat; /* the work at which to ask whether the caller has cancelled */
    bool cancelled;     /* from then on, runs say nothing */
    /* For programs with turns. */
    struct zs_cases *cases; /* of each step */
    zs_growth *ring;
    uint64_t written; /* to the ring, ever */
} zs_sign_evaluator;

/* Serves that program and any pruned from it. Release it also on failure. */
zs_status zs_sign_evaluator_init(zs_sign_evaluator *e, const zs_graph *graph, const zs_sign_program *program);
void zs_sign_evaluator_release(zs_sign_evaluator *e);

/* Encloses the program for x, y and z in those bounds, and t >= 2^start. */
zs_growth zs_sign_evaluator_run(zs_sign_evaluator *e, const zs_sign_program *program, const zs_growth axes[3],
                                int start);

/* Prunes the program of the last run, whose values must be plain, into pruned[slot]. */
static inline const zs_sign_program *zs_sign_evaluator_prune(zs_sign_evaluator *e,
                                                             const zs_sign_program *program, int slot) {
    zs_sign_program_prune(e->pruned[slot], program, e->value, e->scratch);
    return e->pruned[slot];
}

/* Whether affine forms prove it positive or undefined, for plain bounds. They see through the cancellation in
 * an expanded polynomial. */
bool zs_sign_evaluator_forms_exclude(zs_sign_evaluator *e, const zs_sign_program *program,
                                     const zs_growth axes[3]);

/* Proven positive wherever it is defined. */
static inline bool zs_growth_is_outside(zs_growth f) {
    return f.lo.factor > 0 || f.flags & SVNA_NOWHERE_DEFINED;
}

/* Proven defined, and nowhere positive. */
static inline bool zs_growth_is_solid(zs_growth f) {
    return f.hi.factor <= 0 && !(f.flags & SVNA_MAYBE_UNDEFINED);
}

#endif
