/* Shares out the width of an enclosure among the values of the tape. */
#ifndef ZS_QUERIES_EXPLAIN_BLAME_H
#define ZS_QUERIES_EXPLAIN_BLAME_H

#include "queries/explain/stepper.h"

typedef struct zs_ledger {
    zs_excess *accounts; /* for each value: sums over the cells, with shares times their weights */
    double variation;    /* likewise */
    struct zs_entry *entries;
    zs_enclosure *at_point;
    uint32_t count;
} zs_ledger;

/* Release it also on failure. */
zs_status zs_ledger_init(zs_ledger *ledger, const zs_tape *tape);
void zs_ledger_release(zs_ledger *ledger);

/* Enters the stepper's last run, which gave f on that cell. It looks at f on that many points beside the
 * cell's corners and centre. */
void zs_ledger_enter(zs_ledger *ledger, const zs_stepper *stepper, zs_cell cell, int level, zs_enclosure f,
                     double weight, int points);

#endif
