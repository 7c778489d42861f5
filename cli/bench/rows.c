#include "cli/bench/rows.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/json.h"
#include "cli/messages.h"

zs_status rows_add(bench_rows *rows, bench_row row) {
    bench_row *items = realloc(rows->items, (rows->count + 1) * sizeof *items);
    if (!items) return FAIL_MEMORY();
    items[rows->count++] = row, rows->items = items;
    return ZS_OK;
}

static void print_start(const char *name, bool mixed, const char *device, const char *forms,
                        const char *rounding) {
    printf("%-12s ", name);
    if (mixed) printf("%-6s %-8s %-8s ", device, forms, rounding);
}

void print_row_heading(bool mixed) {
    print_start("scene", mixed, "device", "forms", "rounding");
    printf("%-8s %5s %10s %15s %15s %11s\n", "work", "level", "precision", "active cells", "triangles", "ms");
}

void print_row(const bench_row *row, bool mixed) {
    print_start(row->scene, mixed, device_name(row->device), forms_name(row->forms),
                rounding_name(row->rounding));
    if (row->method)
        printf("%-7s %-6s %10s %43.3f\n", row->work, row->method, precision_name(row->precision), row->ms);
    else
        printf("%-8s %5d %10s %15s %15s %11.3f\n", row->work, row->level, precision_name(row->precision),
               grouped(row->cells).text, row->has_triangles ? grouped(row->triangles).text : "", row->ms);
}

static void json_count(const char *key, bool known, uint64_t count) {
    if (known)
        json_integer(key, count);
    else
        json_null(key);
}

void json_row(const bench_row *row) {
    json_begin_object(NULL);
    json_string("scene", row->scene);
    json_string("work", row->work);
    if (row->method) json_string("method", row->method);
    json_count("level", !row->method, (uint64_t)row->level);
    json_string("device", device_name(row->device));
    json_string("forms", forms_name(row->forms));
    json_string("rounding", rounding_name(row->rounding));
    json_string("precision", precision_name(row->precision));
    json_count("cells", !row->method, row->cells);
    json_count("triangles", row->has_triangles, row->triangles);
    json_ms("ms", row->ms);
    json_end_object();
}
