/* What the proofs of a leaf's error know of its functions. */
#ifndef ZS_MESHING_ADAPTIVE_PROOF_H
#define ZS_MESHING_ADAPTIVE_PROOF_H

#include "meshing/adaptive/leaves/leaves.h"

enum { ZS_MOST_PROOF_FUNCTIONS = 30, ZS_MOST_PROOF_ATOMS = 30 };

/* Pays for the rounding of the few hundred operations of a proof. */
#define ZS_ROUNDED_UP (1 + 0x1p-16)

/* Distances are the function's values divided by its steepness. */
typedef struct zs_leaf_function {
    const zs_taylor *model;
    unsigned senses;
    vec normal; /* the direction of the gradient at the centre */
    double steepness, slack;
    double sags[3];   /* how far the quadratic is from its interpolant, after each bisection */
    double remainder; /* what the model's error and the slack add to that */
    double turn;      /* how far the quadratic's gradient is from the normal */
    double radius;    /* about the least radius of curvature */
    double e;         /* the error of the interpolant that the proof in hand assumes */
    bool is_flat, may_jump;
    bool has_cones;      /* It is one of the normals of an atom: see cones.c. */
    unsigned companions; /* In the first of those, a bit for each. */
    zs_span on_facets;   /* the quadratic's values on the exact atom's facets */
} zs_leaf_function;

typedef struct zs_leaf_proof {
    const zs_csg *csg;
    const zs_local *local;
    const zs_surroundings *around;
    zs_leaf_function functions[ZS_MOST_PROOF_FUNCTIONS];
    int count;
    uint32_t atom_count;                      /* A kink counts as one more atom, at the level 0. */
    int function_of[ZS_MOST_PROOF_ATOMS + 1]; /* -1 for a gate or a polyhedron that is left out */
    bool has_cones;
    bool has_crack; /* The proof holds only once a margin has been mended. */
    double levels[ZS_MOST_PROOF_ATOMS + 1];
    double clearance; /* as in a leaf */
} zs_leaf_proof;

/* ---- certify.c ---- */

/* Whether no point of the leaf is near the levels of both of those atoms. A function is near if a step of
 * that length might give it another side than a value within e of its own has. */
bool zs_leaf_atoms_are_apart(const zs_leaf_proof *proof, uint32_t a, uint32_t b, double limit);

/* ---- cones.c ---- */

static inline bool zs_leaf_atom_has_cones(const zs_leaf_proof *proof, uint32_t index) {
    const zs_atom *atom = zs_local_atom(proof->csg, proof->local, index);
    const zs_planes *planes = proof->around->planes;
    return atom->is_exact || (planes && planes->polyhedron == atom->polyhedron);
}

/* Adds the functions of such atoms, after all others. Returns false if that proves nothing. */
bool zs_leaf_add_cones(zs_leaf_proof *proof);

/* zs_leaf_atoms_are_apart, if either has cones. */
bool zs_leaf_cones_are_apart(const zs_leaf_proof *proof, uint32_t a, uint32_t b, double limit);

/* ---- smooth.c ---- */

/* If the leaf can have a gauge, this fills in that, its error and its bisections. */
zs_status zs_leaf_certify_smooth(zs_leaf *leaf, zs_leaf_proof *proof, zs_arena *arena);

#endif
