#include "cli/report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/commands/explain.h"
#include "cli/decimal.h"
#include "cli/json.h"
#include "cli/process.h"

void print_field(const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%-11s ", label);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void print_arithmetic(zs_forms forms, zs_rounding rounding) {
    if (rounding == ZS_ROUNDING_IGNORE)
        print_field("arithmetic", "%s, rounding ignored: NOT RIGOROUS", forms_name(forms));
    else
        print_field("arithmetic", "%s, %s rounding", forms_name(forms), rounding_name(rounding));
}

void print_levels(const run_report *run) {
    printf("%5s %15s %7s %10s %11s\n", "level", "active cells", "growth", "precision", "ms");
    for (int level = 0; level <= run->times.level; level++) {
        const zs_level_stats *stats = &run->times.levels[level];
        char growth[16] = "";
        if (level > 0 && stats[-1].cells > 0)
            (void)snprintf(growth, sizeof growth, "%.2f", (double)stats->cells / (double)stats[-1].cells);
        printf("%5d %15s %7s %10s %11.3f\n", level, grouped(stats->cells).text, growth,
               precision_name(stats->precision), stats->ms);
    }
    putchar('\n');
}

static void print_grid(const run_report *run) {
    const zs_engine_info *info = &run->engine;
    char sides[80] = "";
    for (int k = 0, at = 0; k < info->dimension; k++)
        at += snprintf(sides + at, sizeof sides - (size_t)at, "%s%.4g", k ? " x " : "",
                       ldexp(info->root[k], -run->times.level));
    print_field("grid", "%dD, level %d, cells of %s", info->dimension, run->times.level, sides);
}

static void print_time(const run_report *run, const request *r, double ms) {
    char runs[40] = "";
    if (r->repeat > 1) (void)snprintf(runs, sizeof runs, " (median of %d)", r->repeat);
    print_field("time", "%.3f ms%s, plus %.1f ms of set-up and %.1f ms of output", ms, runs,
                run->engine.setup_ms, run->output_ms);
}

static void print_products(const request *r) {
    if (r->output) print_field("wrote", "%s", r->output);
    print_explanation();
}

void print_outcome(const run_report *run, const request *r, double ms) {
    print_time(run, r, ms);
    print_products(r);
}

void print_run(const run_report *run, const request *r, double ms) {
    const zs_engine_info *info = &run->engine;
    print_grid(run);
    print_arithmetic(info->forms, info->rounding);
    print_field("device", "%s (%s)", device_name(info->device), info->device_name);
    print_time(run, r, ms);
    print_field("memory", "%s%s", size_text(info->peak_memory).text, run->in_pieces ? ", in pieces" : "");
    if (run->in_pieces && process_team()) print_field("ranks", "%d", process_team()->members);
    print_products(r);
}

void json_run(const run_report *run) {
    const zs_engine_info *info = &run->engine;
    json_integer("dimension", (uint64_t)info->dimension);
    json_integer("level", (uint64_t)run->times.level);
    json_begin_object("box");
    json_vector("lo", info->lo, info->dimension);
    json_vector("hi", info->hi, info->dimension);
    json_end_object();
    json_vector("root", info->root, info->dimension);
    json_string("forms", forms_name(info->forms));
    json_string("rounding", rounding_name(info->rounding));
    json_string("device", device_name(info->device));
    json_string("device_name", info->device_name);
    json_ms("startup_ms", info->startup_ms);
    json_ms("setup_ms", info->setup_ms);
    json_ms("output_ms", run->output_ms);
    json_integer("peak_memory", info->peak_memory);
    json_bool("in_pieces", run->in_pieces);
    json_integer("ranks", run->in_pieces && process_team() ? (uint64_t)process_team()->members : 1);
    json_begin_array("levels");
    for (int level = 0; level <= run->times.level; level++) {
        const zs_level_stats *stats = &run->times.levels[level];
        json_begin_object(NULL);
        json_integer("level", (uint64_t)level);
        json_integer("cells", stats->cells);
        json_string("precision", precision_name(stats->precision));
        json_ms("ms", stats->ms);
        json_end_object();
    }
    json_end_array();
    json_explanation();
}
