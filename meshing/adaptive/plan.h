/* What meshes and contours share: the choice of the tolerance, and the raw pieces of the leaves. */
#ifndef ZS_MESHING_ADAPTIVE_PLAN_H
#define ZS_MESHING_ADAPTIVE_PLAN_H

#include "engine/engine.h"
#include "meshing/adaptive/leaves/clip.h"

/* A uniform mesh in the place of the default has one of these levels, plus the spare ones. */
enum { ZS_FIRST_DETAILED_LEVEL = 7, ZS_LAST_DETAILED_LEVEL = 9 };

/* Stitching and the last placing of the vertices have this share of the tolerance to themselves. */
#define ZS_PLACING 0.05

typedef struct zs_adaptive_plan {
    zs_engine *engine;
    zs_workers workers;
    aabb box;            /* The engine's, or a smaller one that holds the solid. */
    double asked;        /* the tolerance in the model's units */
    double coarsest_aim; /* Unless it is 0, smooth faces keep to this tolerance, however far the rest is
                            loosened. */
    bool may_loosen, is_loosened;
    double default_tolerance;
    int spare_levels;     /* This many levels of the engine's grid are coarser than the solid. */
    bool may_be_uniform;  /* A uniform mesh may take the place of a default that would take too long. */
    bool is_too_detailed; /* It is to do so. */
    bool accepts_strays;  /* Nothing better has been found. */
    int8_t *biases;       /* for each atom, once the plan has been mended */
    bool is_mending;
    bool shuns_exact; /* An attempt with an exact atom has failed. */
    zs_step *steps;   /* These are the expression's own, before it had margins. */
    zs_atom *atoms;
    bool is_empty;    /* An attempt sets this if its result is. */
    bool is_hopeless; /* An attempt sets this to go straight to the last resort. */
    /* The rest is made anew for each attempt. Distances are in the expression's units. */
    double tolerance, least_tolerance, margin;
    zs_stretch stretch;
    double allowance; /* The last placing of a vertex may move it this far, before it is rounded. */
    bool doubles;     /* Floats are too coarse for the vertices. */
    zs_csg csg;
    zs_octree tree;
    zs_patch *patches; /* one for each branch */
} zs_adaptive_plan;

/* ---- plan.c ---- */

/* Makes a result from the plan's tree, and tells whether it is closed and free of crossings. */
typedef zs_status zs_adaptive_attempt(zs_adaptive_plan *plan, void *result, bool *is_sound);

/* Makes attempts until one is sound, and sets the time that they took. Each has other margins, and so other
 * patches. If none is, the last resort gets the plan without a tree, unless it is NULL. It also gets a plan
 * that is too detailed, and may turn that down. A tolerance of 0 asks for the default. */
zs_status zs_adaptive_run(zs_engine *engine, double tolerance, zs_adaptive_attempt *attempt,
                          zs_adaptive_attempt *last_resort, void *result, double *ms);

/* Sets the atoms' margins and the plan's scales for that tolerance. */
zs_status zs_adaptive_plan_prepare(zs_adaptive_plan *plan, double tolerance, int attempt);

/* Rounds to three digits, so that a tolerance that is reported can be typed back. */
double zs_shortened(double x, double (*rounding)(double));

/* The task that makes a branch's patch. Its context is the plan. */
zs_fallible_task zs_adaptive_plan_clip;

/* Once the patches are made, this may set is_mending. The attempt must then end at once, and is repeated. */
zs_status zs_adaptive_plan_mend(zs_adaptive_plan *plan);

/* An attempt may release the tree and the patches early. */
void zs_adaptive_plan_drop_tree(zs_adaptive_plan *plan);

/* The leaves, by their levels. */
typedef struct zs_leaf_summary {
    uint64_t leaves;
    int level;           /* the deepest */
    uint64_t unresolved; /* how many cells of that level have no proof */
    aabb stray;          /* a box around those, in the model's coordinates */
} zs_leaf_summary;

zs_leaf_summary zs_adaptive_plan_summarise(const zs_adaptive_plan *plan,
                                           zs_level_stats stats[ZS_TREE_LEVELS]);

/* ---- budget.c ---- */

/* Makes the tree. If that takes too much work, a default tolerance is loosened, and any other is refused.
 * If it sets is_too_detailed, there is no tree. */
zs_status zs_adaptive_plan_refine(zs_adaptive_plan *plan, int attempt);

/* Tells whether a plan that is too detailed should have the budget of a model without data after all, when
 * its uniform mesh has missed something. With large data, the usual budget must be enough. */
zs_status zs_adaptive_plan_may_try_harder(zs_adaptive_plan *plan, bool *may);

/* ---- extent.c ---- */

/* Sets a box that holds the solid, in the expression's units. It is the whole box if there is no solid. */
zs_status zs_csg_find_extent(const zs_csg *f, aabb *extent);

/* ---- caps.c ---- */

/* Marks the segments or the triangles that an open result leaves out. Each has as many corners as the engine
 * has dimensions, which are in the model's coordinates, divided by the expression's unit. */
zs_status zs_adaptive_mark_caps(const zs_adaptive_plan *plan, const vec *points, const uint32_t *corners,
                                uint32_t count, bool *is_cap);

#endif
