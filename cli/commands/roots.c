/* zerosieve roots */
#include <stdio.h>

#include "cli/command.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

typedef struct roots_job {
    equations system;
    zs_options options;
    zs_roots *roots;
} roots_job;

static const char *const status_names[] = {"possible", "exists", "unique"};

static zs_status find_once(timing *once, void *user) {
    roots_job *job = user;
    zs_roots_destroy(job->roots);
    const double start = now_ms();
    TRY(zs_roots_find(&job->roots, job->system.models, job->system.count, &job->options));
    once->ms = now_ms() - start;
    return ZS_OK;
}

static void json_corner(const char *key, const double *corner, size_t count, direction toward) {
    json_begin_array(key);
    for (size_t k = 0; k < count; k++) json_number(NULL, corner[k], toward);
    json_end_array();
}

static void report_json(const roots_job *job, double ms) {
    json_begin_object(NULL);
    json_begin_array("roots");
    for (size_t i = 0; i < zs_roots_count(job->roots); i++) {
        const zs_root *root = zs_roots_get(job->roots, i);
        json_begin_object(NULL);
        json_corner("lo", root->lo, job->system.count, ROUND_DOWN);
        json_corner("hi", root->hi, job->system.count, ROUND_UP);
        json_string("status", status_names[root->status]);
        json_end_object();
    }
    json_end_array();
    json_integer("dimension", job->system.count);
    json_string("precision", precision_name(ZS_PRECISION_F64));
    json_string("device", device_name(ZS_DEVICE_CPU));
    json_ms("ms", ms);
    json_end_object();
}

static void report_text(const request *r, const roots_job *job, double ms) {
    static const char *const meanings[] = {"a multiple root, close roots or none: f64 cannot tell",
                                           "at least one root each", "exactly one root each"};
    const size_t count = zs_roots_count(job->roots);
    size_t counts[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const zs_root *root = zs_roots_get(job->roots, i);
        counts[root->status]++;
        printf("%-9s", status_names[root->status]);
        for (size_t k = 0; k < job->system.count; k++)
            printf("   %c in [%s, %s]", "xyz"[k], decimal_of(root->lo[k], ROUND_DOWN).text,
                   decimal_of(root->hi[k], ROUND_UP).text);
        putchar('\n');
    }
    if (count)
        putchar('\n');
    else
        print_field("roots", "none: the box is proven to hold no root");
    const char *label = "roots";
    for (int status = ZS_ROOT_UNIQUE; status >= ZS_ROOT_POSSIBLE; status--) {
        if (!counts[status]) continue;
        print_field(label, "%s %s (%s)", grouped(counts[status]).text, status_names[status],
                    meanings[status]);
        label = "";
    }
    print_field("precision", "%s", precision_name(ZS_PRECISION_F64));
    print_field("device", "%s", device_name(ZS_DEVICE_CPU));
    if (r->repeat > 0) print_field("time", "%.3f ms (median of %d)", ms, r->repeat);
}

static zs_status solve(const request *r, roots_job *job) {
    if (r->engine.device > ZS_DEVICE_CPU)
        return FAIL(ZS_UNSUPPORTED, "roots runs on the CPU alone; leave out --device");
    TRY(load_equations(&job->system, r));
    job->options = r->engine;
    if (!job->options.box) job->options.box = zs_model_box(job->system.models[0]);
    box_text found;
    TRY(find_box_of_roots(&job->options, &found, job->system.models, job->system.count));
    timing times;
    TRY(time_work(&times, find_once, job, r->repeat));
    clear_progress();
    if (r->json)
        report_json(job, times.ms);
    else
        report_text(r, job, times.ms);
    return ZS_OK;
}

static zs_status run_roots(const request *r) {
    roots_job job = {0};
    const zs_status status = solve(r, &job);
    zs_roots_destroy(job.roots);
    for (size_t i = 0; i < job.system.count; i++) zs_model_destroy(job.system.models[i]);
    return status;
}

const command roots_command = {
    "roots",
    FOR_ROOTS,
    "MODEL [--box LO:HI] [options]",
    "find every root of up to three equations",
    "Finds every root in the box of one equation in x, two in x and y, or three in x,\n"
    "y and z, separated by ';'. Each comes in a narrow box, marked unique (exactly\n"
    "one root), exists (at least one) or possible (as for a double root). Poles and\n"
    "jumps are not roots. It works in f64 on the CPU, and gives up after some seconds\n"
    "unless --max-cells says how many boxes to try.\n",
    "  zerosieve roots \"tan(x) = x\" --box 1:8\n"
    "  zerosieve roots \"x^2+y^2 = 1; y = x^2\" --box -2:2 --json\n",
    .run = run_roots,
};
