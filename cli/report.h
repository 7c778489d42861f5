/* The parts that the commands' reports share, as text and as JSON. */
#ifndef ZS_CLI_REPORT_H
#define ZS_CLI_REPORT_H

#include "cli/options.h"
#include "cli/timing.h"

/* A subdivision, and what it cost. */
typedef struct run_report {
    zs_engine_info engine;
    timing times;
    double output_ms;
    bool in_pieces;
} run_report;

/* A line of a text report: a label, and printf's text. */
void print_field(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The line that names the arithmetic, and warns if it ignores rounding. */
void print_arithmetic(zs_forms forms, zs_rounding rounding);

/* The table that opens a report, and the lines that end it. ms is the time of the work. */
void print_levels(const run_report *run);
void print_run(const run_report *run, const request *r, double ms);
/* The shorter ending of a report on work that has no grid. */
void print_outcome(const run_report *run, const request *r, double ms);

/* The fields for the same, into an open object. */
void json_run(const run_report *run);

#endif
