/* How the surface cuts the active cells. That is worked out on the host, a batch at a time, from f at a few
 * points of each cell and from where it changes sign between them. */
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

/* The most that a cell has of each. */
enum { ZS_CUT_BATCH = 2048, ZS_CUT_POINTS = 27, ZS_CUT_SEGMENTS = 54, ZS_CUT_FACETS = 8 };

/* From a point in the solid to one that is not. */
typedef struct zs_crossing {
    uint32_t inside, outside;
    double t;                 /* how far along it the surface lies */
    svna_f64_bracket bracket; /* of the search */
} zs_crossing;

/* A flat piece of the surface. */
typedef struct zs_facet {
    uint64_t slot;
    int turn;        /* see zs_patch */
    double area;     /* over the volume of a whole cell; 0 for none */
    double distance; /* from the cell's centre, along `across` */
    double across[3], point[3];
    double within[3]; /* where the cell has its conductivity */
} zs_facet;

/* A cell with no volume is left out. */
typedef struct zs_cut_result {
    zs_cut_cell cell;
    double within[3]; /* where it has its source and conductivity */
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
    /* For the search. */
    uint32_t open[ZS_CUT_BATCH * ZS_CUT_SEGMENTS];
    double trials[ZS_CUT_BATCH * ZS_CUT_SEGMENTS * 3], trial_values[ZS_CUT_BATCH * ZS_CUT_SEGMENTS];
} zs_cutter;

/* A cell's low side, centre or high side, for `half` from 0 to 2. As for a mesh, signs are taken just beside
 * it in one fixed direction, and inward on the box's faces. So parts that touch are one solid, and a face of
 * the solid that lies in one of the box is the box's. */
static inline double zs_cutter_coordinate(const zs_cutter *cutter, int axis, uint32_t cell, int half) {
    const zs_spacing *spacing = &cutter->solver->body.spacing;
    const bool ends = half == 2 && cell + 1 == spacing->cells[axis];
    return zs_cell_point(spacing, axis, cell, 0.5 * half) + (ends ? -1 : 1) * cutter->nudges[axis];
}

/* UINT64_MAX unless the cell is in a stored brick. */
uint64_t zs_cutter_slot(const zs_cutter *cutter, const uint32_t cell[3]);

/* crossings.c: places the points of each cell, evaluates f there, lists the crossings and finds their t, and
 * then fills in the results. The first and last steps run over ranges of cells on the host's threads. */
zs_status zs_cutter_run(zs_cutter *cutter, zs_range_task place_points, void (*list_crossings)(zs_cutter *),
                        zs_range_task fill_results);

/* Each of these fills in the results of a batch that has its cells. */
zs_status zs_cut_links(zs_cutter *cutter);   /* for a Dirichlet condition */
zs_status zs_cut_volumes(zs_cutter *cutter); /* for the others */

#endif
