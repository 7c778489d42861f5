/* An expression cut down to one box. Atoms that are decided there are gone, and so are the operands that a
 * min or a max does not choose. Each function that stays has the same value as before, bit for bit. */
#ifndef ZS_MESHING_ADAPTIVE_LOCAL_H
#define ZS_MESHING_ADAPTIVE_LOCAL_H

#include "base/arena.h"
#include "meshing/adaptive/csg/steps.h"

/* The numeric steps come first, then the atoms, and then the conjunctions. */
typedef struct zs_local {
    uint32_t count, first_atom, atom_count;
    uint32_t solid; /* a literal of one of the steps */
    zs_step steps[];
} zs_local;

/* One thread's scratch, with room for every step of the expression. */
typedef struct zs_workspace {
    zs_taylor *models, *branch_models;
    double *numbers;
    uint32_t *targets, *places;
    zs_step *steps, *branch_steps;
} zs_workspace;

/* Release the workspace after a failure too. */
zs_status zs_workspace_init(zs_workspace *w, const zs_csg *f);
void zs_workspace_release(zs_workspace *w);

/* The whole expression in this form, or NULL if it holds nowhere. */
zs_status zs_local_of_csg(const zs_local **out, const zs_csg *f, zs_workspace *w, zs_arena *arena);

/* Returns ZS_TRUE or ZS_FALSE if the box is proven to be wholly inside or outside, both of the true solid and
 * of the one with margins. Otherwise the workspace holds what zs_local_narrow needs. */
uint32_t zs_local_classify(const zs_csg *f, const zs_local *local, vec centre, vec half, zs_workspace *w);

/* Follows a call of zs_local_classify that did not decide. *out is `local` itself if nothing has changed.
 * Afterwards w->models holds the enclosures of the new steps. */
zs_status zs_local_narrow(const zs_local **out, const zs_local *local, zs_workspace *w, zs_arena *arena);

static inline const zs_atom *zs_local_atom(const zs_csg *f, const zs_local *local, uint32_t i) {
    return &f->atoms.items[local->steps[local->first_atom + i].integer];
}

#endif
