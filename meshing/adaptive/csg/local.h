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
    uint32_t cost;  /* of enclosing it, in additions */
    zs_step steps[];
} zs_local;

enum { ZS_RECENT_LOCALS = 256 };

/* One thread's scratch, with room for every step of the expression. */
typedef struct zs_workspace {
    zs_taylor *models, *branch_models;
    double *numbers;
    zs_recent_sample *samples;
    uint32_t *targets, *places;
    zs_step *steps, *branch_steps;
    bool ignores_margins; /* Boxes are classified by the true solid alone. */
    zs_local *draft;
    const zs_local
        *recent[ZS_RECENT_LOCALS]; /* Neighbours often have the same expression, and then share it. */
    zs_arena arena;                /* It holds the local expressions. */
} zs_workspace;

/* Release the workspace after a failure too. */
zs_status zs_workspace_init(zs_workspace *w, const zs_csg *f);
void zs_workspace_release(zs_workspace *w);

/* The whole expression in this form, or NULL if it holds nowhere. */
zs_status zs_local_of_csg(const zs_local **out, const zs_csg *f, zs_workspace *w);

/* Returns ZS_TRUE or ZS_FALSE if the box is proven to be wholly inside or outside, both of the true solid and
 * of the one with margins. Otherwise the workspace holds what zs_local_narrow needs. */
uint32_t zs_local_classify(const zs_csg *f, const zs_local *local, vec centre, vec half, zs_workspace *w);

/* Follows a call of zs_local_classify that did not decide. *out is `local` itself if nothing has changed.
 * Afterwards w->models holds the enclosures of the new steps. */
zs_status zs_local_narrow(const zs_local **out, const zs_local *local, zs_workspace *w);

/* Follows zs_local_narrow, and tells whether its models decide a part of the box, which is given in their
 * symbols. */
bool zs_local_is_decided_within(const zs_csg *f, const zs_local *local, vec centre, vec half,
                                zs_workspace *w);

/* A truth table of a few atoms has a bit for each set of them. An atom's column has those of the sets that it
 * is in. */
enum { ZS_TABLE_ATOMS = 5 };

static inline uint32_t zs_table_column(uint32_t atom) {
    static const uint32_t columns[ZS_TABLE_ATOMS] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                                     0xffff0000};
    return columns[atom];
}

/* Evaluates the expression for each bit of the atoms' truths, which have the indices of their steps. */
static inline uint32_t zs_local_holds(const zs_local *local, uint32_t *truths) {
    for (uint32_t i = local->first_atom + local->atom_count; i < local->count; i++) {
        const uint32_t *in = local->steps[i].in;
        truths[i] = (truths[in[0] / 2] ^ -(in[0] % 2)) & (truths[in[1] / 2] ^ -(in[1] % 2));
    }
    return truths[local->solid / 2] ^ -(local->solid % 2);
}

static inline const zs_atom *zs_local_atom(const zs_csg *f, const zs_local *local, uint32_t i) {
    return &f->atoms.items[local->steps[local->first_atom + i].integer];
}

/* The index of the first exact atom, or ZS_NONE. */
static inline uint32_t zs_local_exact_atom(const zs_csg *f, const zs_local *local) {
    for (uint32_t i = 0; f->exact_count && i < local->atom_count; i++)
        if (zs_local_atom(f, local, i)->is_exact) return i;
    return ZS_NONE;
}

#endif
