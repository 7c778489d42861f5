/* The type svna_f64_interval alone, for headers that pass intervals on and need none of the formulas. */
#ifndef SVNA_F64_INTERVAL_H
#define SVNA_F64_INTERVAL_H

typedef struct svna_f64_interval {
    double lo, hi;
    unsigned int flags;
} svna_f64_interval;

#endif
