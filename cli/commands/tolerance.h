/* What the reports of adaptive meshes and contours say of their tolerance. */
#ifndef ZS_CLI_COMMANDS_TOLERANCE_H
#define ZS_CLI_COMMANDS_TOLERANCE_H

#include "cli/report.h"

typedef struct tolerance_report {
    double tolerance;
    bool proven, loosened;
    uint64_t parts, voids;
    uint64_t failed_cells; /* those where the proof failed */
    const double *lo, *hi; /* a box around them */
    int dimension;
} tolerance_report;

/* Lines of a text report. */
void print_parts(const tolerance_report *t);
void print_tolerance(const tolerance_report *t);

/* The fields for both, into an open object. */
void json_tolerance(const tolerance_report *t);

/* Warns if the tolerance is not proven, and returns whether it did. */
bool warn_if_unproven(const tolerance_report *t);

#endif
