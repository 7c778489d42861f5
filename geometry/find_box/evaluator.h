/* Encloses a tape over regions, and counts the work. */
#ifndef ZS_GEOMETRY_FIND_BOX_EVALUATOR_H
#define ZS_GEOMETRY_FIND_BOX_EVALUATOR_H

#include "geometry/find_box/growth.h"
#include "geometry/tape/parts.h"
#include "geometry/tape/prune.h"
#include "svna/config.h"

/* Into how many arcs the angle of a rotation is cut. */
enum { ZS_FEW_ARCS = 16, ZS_MANY_ARCS = 64 };

typedef struct zs_sign_evaluator {
    const zs_graph *graph;
    zs_tape whole;    /* f as it was written */
    zs_parts parts;   /* of `whole`, if that is long */
    bool uses_parts;  /* The present run is of `whole`, on plain bounds. */
    zs_growth *value; /* each value of the tape that was run last */
    int start;        /* that run was for t >= 2^start */
    struct svna_f64_af1 *forms;
    zs_prune_note *notes;
    const zs_tape *pruned[2];
    zs_tape room[2]; /* the storage for `pruned` */
    int arcs;
    double narrow;           /* an angle that spans less than this share of a period is not cut */
    uint64_t work;           /* so far, in units of about one operation on intervals */
    uint64_t most_work;      /* past this, angles are not cut into arcs */
    uint64_t next_heartbeat; /* the work at which to ask whether the caller has cancelled */
    bool cancelled;          /* once this is set, runs return an unbounded enclosure */
    /* The rest is for a tape with rotations. */
    struct zs_cases *cases; /* one for each value; NULL if there are no rotations */
    bool has_cases;         /* some value of the present run has them */
    zs_growth *ring;
    uint64_t written; /* how many cases have ever been written to the ring */
} zs_sign_evaluator;

/* Serves the expression under root, and any tape that is pruned from it. Release it also on failure. */
zs_status zs_sign_evaluator_init(zs_sign_evaluator *e, const zs_graph *graph, zs_node_id root);
void zs_sign_evaluator_release(zs_sign_evaluator *e);

/* Encloses the tape for x, y and z in those bounds, and t >= 2^start. */
zs_growth zs_sign_evaluator_run(zs_sign_evaluator *e, const zs_tape *tape, const zs_growth axes[3],
                                int start);

/* Prunes the tape of the last run into pruned[slot], which is that tape itself if it has no choice. */
const zs_tape *zs_sign_evaluator_prune(zs_sign_evaluator *e, const zs_tape *tape, int slot);

/* Whether affine forms prove it positive or undefined, for plain bounds. They see through the cancellation in
 * an expanded polynomial. */
bool zs_sign_evaluator_forms_exclude(zs_sign_evaluator *e, const zs_tape *tape, const zs_growth axes[3]);

/* Proven positive wherever it is defined. */
static inline bool zs_growth_is_outside(zs_growth f) {
    return f.lo.factor > 0 || f.flags & SVNA_NOWHERE_DEFINED;
}

/* Proven defined, and nowhere positive. */
static inline bool zs_growth_is_solid(zs_growth f) {
    return f.hi.factor <= 0 && !(f.flags & SVNA_MAYBE_UNDEFINED);
}

#endif
