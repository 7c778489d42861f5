#include "cli/bench/rows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"
#include "cli/bench/python.h"
#include "cli/json.h"
#include "cli/messages.h"

/* The name and the text of bench/chart.py. */
extern const char *const chart_script[];

zs_status rows_add(bench_rows *rows, bench_row row) {
    bench_row *items = realloc(rows->items, (rows->count + 1) * sizeof *items);
    if (!items) return FAIL_MEMORY();
    items[rows->count++] = row;
    rows->items = items;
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

/* `failure` is the status if the script cannot write the file. */
static zs_status run_chart_script(const bench_rows *rows, const char *path, zs_status failure) {
    FILE *input = tmpfile();
    for (size_t i = 0; input && i < rows->count; i++) {
        const bench_row *row = &rows->items[i];
        if (strcmp(row->work, "level") != 0) continue;
        (void)fprintf(input, "%s%c%s%c%s%c%s%c%s%c%d%c%g%c", row->scene, 0, device_name(row->device), 0,
                      forms_name(row->forms), 0, rounding_name(row->rounding), 0, precision_name(row->asked),
                      0, row->level, 0, row->ms, 0);
    }
    python_run run = {(const char *const[]){"python3", "-I", "-c", chart_script[1], path, NULL},
                      .input = input};
    zs_status status = input && !ferror(input) && fseek(input, 0, SEEK_SET) == 0
                           ? run_python(&run)
                           : FAIL(ZS_IO_ERROR, "cannot write a temporary file: %s", strerror(errno));
    if (status == ZS_OK && run.failed)
        status = FAIL(failure, "cannot write %.1500s: %.200s", path,
                      *run.printed ? run.printed : "python3 failed");
    free(run.printed);
    if (input) (void)fclose(input);
    return status;
}

zs_status chart_check(const char *path) {
    if (!zs_path_has_extension(path, ".svg"))
        return REFUSE("cannot write %.1500s: the plot of bench is a .svg file", path);
    return run_chart_script(&(bench_rows){0}, path, ZS_BAD_INPUT);
}

zs_status chart_write(const bench_rows *rows, const char *path) {
    return run_chart_script(rows, path, ZS_IO_ERROR);
}
