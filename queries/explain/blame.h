/* Attributes the width of an enclosure to the values of the tape. */
#ifndef ZS_QUERIES_EXPLAIN_BLAME_H
#define ZS_QUERIES_EXPLAIN_BLAME_H

#include "queries/explain/stepper.h"

typedef struct zs_attribution {
    const zs_stepper *stepper; /* Borrowed, as is its model's graph. */
    const zs_graph *graph;
    uint32_t count;    /* The number of tape values. */
    zs_excess *totals; /* For each tape value, the sums over all cells. Fractions are weighted. */
    double variation;  /* The weighted sum of the fractions of width that are f's true variation. */
    struct zs_value_blame *per_value; /* This and the members below describe the current cell. */
    zs_enclosure *at_point;
    bool by_forms, with_symbols;
} zs_attribution;

/* Release the attribution even on failure. */
zs_status zs_attribution_init(zs_attribution *q, const zs_stepper *stepper);
void zs_attribution_release(zs_attribution *q);

/* Adds the stepper's last run, which gave the enclosure f on that cell. The function is sampled at the cell's
 * corners, at its centre, and at `points` further points. */
void zs_attribution_add(zs_attribution *q, zs_cell cell, int level, zs_enclosure f, double weight,
                        int points);

#endif
