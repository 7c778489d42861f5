/* What bench has measured, and showing it as a table, JSON or a plot. */
#ifndef ZS_CLI_BENCH_ROWS_H
#define ZS_CLI_BENCH_ROWS_H

#include "cli/options.h"

/* One measurement. Its strings outlive it. */
typedef struct bench_row {
    const char *scene, *work;
    const char *method; /* of a picture, which has no level or cells; else NULL */
    zs_device device;
    zs_forms forms;
    zs_rounding rounding;
    zs_precision asked, precision;
    int level;
    uint64_t cells, triangles;
    bool has_triangles;
    double ms;
} bench_row;

typedef struct bench_rows {
    bench_row *items; /* the owner frees it */
    size_t count;
} bench_rows;

zs_status rows_add(bench_rows *rows, bench_row row);

/* With `mixed`, each row names its device and arithmetic. */
void print_row_heading(bool mixed);
void print_row(const bench_row *row, bool mixed);
void json_row(const bench_row *row);

/* Says before the work whether a plot could be written there, and whether python3 is there to draw it. */
zs_status chart_check(const char *path);

/* The time of each level, as SVG with a panel for each scene and device. bench/chart.py draws it, and writes
 * it whole or not at all. */
zs_status chart_write(const bench_rows *rows, const char *path);

#endif
