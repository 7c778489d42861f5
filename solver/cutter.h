/* Computes how the surface cuts the active cells. This runs on the host in batches, from f at a few points of
 * each cell and from where f changes sign between them. */
#ifndef ZS_SOLVER_CUTTER_H
#define ZS_SOLVER_CUTTER_H

#include "engine/backend/host.h"
#include "solver/solver.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/bracket.inl"
#undef SV
#undef SVNA_BITS

/* The cells in a batch, and the most points, segments and facets in a cell. */
enum { ZS_CUT_BATCH = 2048, ZS_CUT_POINTS = 27, ZS_CUT_SEGMENTS = 54, ZS_CUT_FACETS = 8 };

/* A segment from a point in the solid to a point outside it. Both are indices of the cutter's points. */
typedef struct zs_crossing {
    uint32_t inside, outside;
    double t;                 /* the fraction of the segment at which the surface lies */
    svna_f64_bracket bracket; /* the state of the root search */
} zs_crossing;

/* A flat piece of the surface. */
typedef struct zs_facet {
    uint64_t slot;
    int phase;       /* see zs_patch */
    double area;     /* divided by the volume of a whole cell; 0 if there is no facet */
    double distance; /* from the cell's centre, along the normal */
    double normal[3], point[3];
    double within[3]; /* where the cell's conductivity is sampled */
} zs_facet;

/* A cell with no volume is left out. */
typedef struct zs_cut_result {
    zs_cut_cell cell;
    double within[3]; /* where the cell's source and conductivity are sampled */
    zs_facet facets[ZS_CUT_FACETS];
} zs_cut_result;

typedef struct zs_cutter {
    zs_solver *solver;
    int dimension, points_each;
    double nudges[3];
    uint32_t count;
    uint32_t cells[ZS_CUT_BATCH][3];
    double points[ZS_CUT_BATCH * ZS_CUT_POINTS * 3], values[ZS_CUT_BATCH * ZS_CUT_POINTS];
    uint32_t first_crossing[ZS_CUT_BATCH + 1];
    zs_crossing crossings[ZS_CUT_BATCH * ZS_CUT_SEGMENTS];
    zs_cut_result results[ZS_CUT_BATCH];
    /* Scratch for the root search: the unfinished crossings, and a trial point and its value for each. */
    uint32_t pending[ZS_CUT_BATCH * ZS_CUT_SEGMENTS];
    double trials[ZS_CUT_BATCH * ZS_CUT_SEGMENTS * 3], trial_values[ZS_CUT_BATCH * ZS_CUT_SEGMENTS];
} zs_cutter;

/* The coordinate of a cell's low side, centre or high side, for `half` from 0 to 2. As in meshing, it is
 * nudged in one fixed direction, or inward on the box's faces. So parts that touch form one solid, and a face
 * of the solid that lies in a face of the box takes the box's condition. */
static inline double zs_cutter_coordinate(const zs_cutter *cutter, int axis, uint32_t cell, int half) {
    const zs_spacing *spacing = &cutter->solver->domain.spacing;
    const bool ends = half == 2 && cell + 1 == spacing->cells[axis];
    return zs_cell_point(spacing, axis, cell, 0.5 * half) + (ends ? -1 : 1) * cutter->nudges[axis];
}

/* A cell's slot, or UINT64_MAX if it is not in a stored brick. */
uint64_t zs_cutter_slot(const zs_cutter *cutter, const uint32_t cell[3]);

/* crossings.c: places the points of each cell, evaluates f there, lists the crossings and finds their t, and
 * then fills in the results. The first and last steps run over ranges of cells on the host's threads. */
zs_status zs_cutter_run(zs_cutter *cutter, zs_range_task place_points, void (*list_crossings)(zs_cutter *),
                        zs_range_task fill_results);

/* Each of these fills in the results for the batch's cells. */
zs_status zs_cut_links(zs_cutter *cutter);   /* for a Dirichlet condition */
zs_status zs_cut_volumes(zs_cutter *cutter); /* for the others */

#endif
