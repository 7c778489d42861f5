/* zerosieve bench */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/bench/gallery.h"
#include "cli/bench/peers.h"
#include "cli/bench/rows.h"
#include "cli/bench/scenes.h"
#include "cli/command.h"
#include "cli/commands/stage.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

enum { GPU_RUNS = 21, CPU_RUNS = 5, GPU_FRAMES = 10, CPU_FRAMES = 1 };

typedef struct bench_request {
    bool all;
    const char *peers; /* their folder, or NULL */
} bench_request;

/* A scene or a MODEL. */
typedef struct subject {
    scene scene;      /* with no text for a MODEL */
    const char *name; /* the scene's, or the MODEL as it was typed */
    zs_model *model;
    zs_options options;
    bool is_gallery;
} subject;

typedef struct benchmark {
    const request *request;
    bool all;
    subject *subjects;
    size_t count;
    zs_device devices[2];
    char device_names[2][128];
    int device_count;
    bench_rows rows;
    size_t shown; /* how many of those are printed */
    char *peers;  /* what they printed, or NULL */
} benchmark;

/* ---- What to measure. ---- */

static zs_status refuse_name(const char *word) {
    for (size_t i = 0; i < scene_count(); i++) {
        const scene s = scene_at(i);
        suggestion near = {.word = word};
        suggestion_offer(&near, s.name);
        suggestion_offer(&near, GALLERY_NAME);
        if (near.best) return REFUSE("unknown scene '%s'; did you mean %s?", word, near.best);
    }
    return REFUSE(
        "'%.200s' is not one of the scenes that zerosieve bench --help lists, and a MODEL needs --box", word);
}

/* Neither a file nor a text that could declare a box. */
static bool is_bare_word(const char *word) {
    return !strpbrk(word, ":./") && strcmp(word, "-") != 0 && access(word, F_OK) != 0;
}

static zs_status load_subject(subject *s, const request *r, size_t index) {
    const char *word = r->model_count > 0 ? r->models[index] : index == scene_count() ? GALLERY_NAME : NULL;
    if (word && strcmp(word, GALLERY_NAME) == 0) {
        s->name = word;
        s->is_gallery = true;
        return ZS_OK;
    }
    if (!word)
        s->scene = scene_at(index);
    else if (!scene_named(word, &s->scene) && !r->engine.box && is_bare_word(word))
        return refuse_name(word);
    s->name = word ? word : s->scene.name;
    TRY(s->scene.text ? parse_model(&s->model, r, s->scene.text, s->name) : load_model(&s->model, r, word));
    s->options = declared_options(r, s->model);
    if (!s->options.box) return refuse_name(s->name);
    s->options.progress = NULL; /* it would be timed too */
    return ZS_OK;
}

/* Deep enough that the device is kept busy. A MODEL may be far heavier than a scene. */
static int default_level(const subject *s, zs_device device, bool mesh) {
    const bool gpu = device != ZS_DEVICE_CPU;
    if (s->options.dimension < 3) return !s->scene.text ? 12 : gpu ? 22 : 18;
    if (!gpu) return 9;
    return (strcmp(s->scene.name, "quartic") == 0 ? 12 : 11) - mesh;
}

static zs_status add_device(benchmark *b, zs_device device) {
    zs_options options = zs_default_options();
    options.device = device;
    options.threads = b->request->engine.threads;
    options.box = "0:1";
    options.level = 0;
    zs_model *model;
    zs_engine *engine;
    TRY(zs_model_parse(&model, "x", 1, NULL));
    const zs_status status = zs_engine_create(&engine, model, &options);
    zs_model_destroy(model);
    TRY(status);
    (void)snprintf(b->device_names[b->device_count], sizeof *b->device_names, "%s",
                   zs_engine_get_info(engine)->device_name);
    b->devices[b->device_count++] = device;
    zs_engine_destroy(engine);
    return ZS_OK;
}

/* Start-up is not measured, so auto means the GPU wherever there is one. */
static zs_status find_devices(benchmark *b) {
    if (b->request->engine.device != ZS_DEVICE_AUTO) return add_device(b, b->request->engine.device);
    const zs_status status = add_device(b, ZS_DEVICE_CUDA);
    return status == ZS_NO_DEVICE || (status == ZS_OK && b->all) ? add_device(b, ZS_DEVICE_CPU) : status;
}

/* ---- Measuring. ---- */

static zs_status create_engine(zs_engine **engine, const subject *s, zs_options options, bool mesh) {
    if (options.level < 0) options.level = default_level(s, options.device, mesh);
    return zs_engine_create(engine, s->model, &options);
}

static int run_count(const benchmark *b, zs_device device) {
    return b->request->repeat > 0 ? b->request->repeat : device != ZS_DEVICE_CPU ? GPU_RUNS : CPU_RUNS;
}

/* A GPU tunes its launches while work is repeated. */
static int warm_up_count(const benchmark *b, zs_device device) {
    return device != ZS_DEVICE_CPU ? run_count(b, device) : 1;
}

static bench_row row_of(const subject *s, const zs_options *options, const char *work,
                        const zs_level_stats *last, double ms) {
    return (bench_row){s->name,
                       work,
                       NULL,
                       options->device,
                       options->forms,
                       options->rounding,
                       options->precision,
                       last->precision,
                       last->level,
                       last->cells,
                       .ms = ms};
}

static zs_status measure_descent(benchmark *b, const subject *s, const zs_options *options) {
    zs_engine *engine;
    timing times;
    TRY(create_engine(&engine, s, *options, false));
    zs_status status = time_descent(&times, engine, warm_up_count(b, options->device));
    if (status == ZS_OK) status = time_descent(&times, engine, run_count(b, options->device));
    zs_engine_destroy(engine);
    TRY(status);
    for (const zs_level_stats *level = times.levels; level <= times.levels + times.level; level++)
        TRY(rows_add(&b->rows, row_of(s, options, "level", level, level->ms)));
    return rows_add(&b->rows, row_of(s, options, "descent", &times.levels[times.level], times.ms));
}

static zs_status measure_mesh(benchmark *b, const subject *s, const zs_options *options) {
    zs_engine *engine;
    zs_mesh *mesh;
    timing times;
    TRY(create_engine(&engine, s, *options, true));
    zs_status status = time_mesh(&times, &mesh, engine, &b->request->mesh, warm_up_count(b, options->device));
    zs_mesh_destroy(mesh);
    mesh = NULL;
    if (status == ZS_OK)
        status = time_mesh(&times, &mesh, engine, &b->request->mesh, run_count(b, options->device));
    if (status == ZS_OK) {
        bench_row row = row_of(s, options, "mesh", &times.levels[times.level], times.ms);
        row.rounding = zs_mesh_get_info(mesh)->rounding;
        row.triangles = zs_mesh_get_info(mesh)->triangles;
        row.has_triangles = true;
        status = rows_add(&b->rows, row);
    }
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return status;
}

static zs_status measure_gallery(benchmark *b, zs_device device) {
    const request *r = b->request;
    gallery_times times;
    TRY(time_gallery(&times, r, device,
                     r->repeat                 ? r->repeat
                     : device != ZS_DEVICE_CPU ? GPU_FRAMES
                                               : CPU_FRAMES));
    for (int i = 0; i < GALLERY_ROWS; i++)
        TRY(rows_add(&b->rows, (bench_row){GALLERY_NAME, mode_name(times.rows[i].mode),
                                           method_name(times.rows[i].method), device, r->engine.forms,
                                           r->engine.rounding, r->engine.precision, times.precision,
                                           .ms = times.rows[i].ms}));
    return ZS_OK;
}

/* ---- Reporting. ---- */

static void print_heading(const benchmark *b) {
    for (int i = 0; i < b->device_count; i++)
        print_field("device", "%s (%s)", device_name(b->devices[i]), b->device_names[i]);
    if (b->all)
        print_field("arithmetic", "as in each row; those that ignore rounding are NOT RIGOROUS");
    else
        print_arithmetic(b->request->engine.forms, b->request->engine.rounding);
    if (b->count == 1 && b->subjects->is_gallery)
        print_field("times", "the median frame from t = 0 to 9, after a warm-up");
    else if (run_count(b, b->devices[0]) == run_count(b, b->devices[b->device_count - 1]))
        print_field("times", "the median of %d after a warm-up", run_count(b, b->devices[0]));
    else
        print_field("times", "the median of %d on the GPU and %d on the CPU, after a warm-up", GPU_RUNS,
                    CPU_RUNS);
}

/* The table grows as it is measured. */
static zs_status show_new_rows(benchmark *b) {
    if (b->request->json || b->shown == b->rows.count) return ZS_OK;
    if (!b->shown) print_heading(b);
    putchar('\n');
    if (!b->shown) print_row_heading(b->all);
    while (b->shown < b->rows.count) print_row(&b->rows.items[b->shown++], b->all);
    return fflush(stdout) == 0 ? ZS_OK
                               : FAIL(ZS_IO_ERROR, "cannot write to standard output: %s", strerror(errno));
}

static void print_json(const benchmark *b) {
    json_begin_object(NULL);
    json_string("device_name", b->device_names[0]);
    json_begin_object("devices");
    for (int i = 0; i < b->device_count; i++) json_string(device_name(b->devices[i]), b->device_names[i]);
    json_end_object();
    json_begin_array("rows");
    for (size_t i = 0; i < b->rows.count; i++) json_row(&b->rows.items[i]);
    json_end_array();
    if (b->peers) json_peers(b->peers);
    json_end_object();
}

/* ---- The whole. ---- */

/* A mesh never ignores rounding, so --all would only measure it twice. Nor does a setting that is too loose
 * or too narrow for a scene end the others. */
static zs_status measure_setting(benchmark *b, const subject *s, const zs_options *options) {
    zs_status status = measure_descent(b, s, options);
    if (status == ZS_OK && options->dimension == 3 && !(b->all && options->rounding == ZS_ROUNDING_IGNORE))
        status = measure_mesh(b, s, options);
    if (b->all && (status == ZS_LIMIT || status == ZS_OUT_OF_MEMORY || status == ZS_UNSUPPORTED)) {
        note("note: %s is cut short with %s, %s, %s on %s: %s", s->name, forms_name(options->forms),
             rounding_name(options->rounding), precision_name(options->precision),
             device_name(options->device), zs_error_message());
        status = ZS_OK;
    }
    TRY(status);
    return show_new_rows(b);
}

static zs_status measure_subject(benchmark *b, const subject *s, zs_device device) {
    if (s->is_gallery) {
        TRY(measure_gallery(b, device));
        return show_new_rows(b);
    }
    const unsigned varied = b->all ? ~b->request->given : 0;
    const int forms = varied & GIVEN_FORMS ? 3 : 1, roundings = varied & GIVEN_ROUNDING ? 3 : 1,
              precisions = varied & GIVEN_PRECISION ? 2 : 1;
    zs_options options = s->options;
    options.device = device;
    for (int i = 0; i < forms * roundings * precisions; i++) {
        if (forms > 1) options.forms = (zs_forms)(i / precisions / roundings);
        if (roundings > 1) options.rounding = (zs_rounding)(i / precisions % roundings);
        if (precisions > 1) options.precision = i % precisions ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
        TRY(measure_setting(b, s, &options));
    }
    return ZS_OK;
}

/* JSON comes at the end, so that a failure leaves no half of an object. */
static zs_status run_subjects(benchmark *b, const char *peers) {
    const request *r = b->request;
    bool has_levels = false, meshed = false;
    for (size_t i = 0; i < b->count; i++) {
        TRY(load_subject(&b->subjects[i], r, i));
        has_levels |= !b->subjects[i].is_gallery;
        meshed |= b->subjects[i].options.dimension == 3;
    }
    if (r->output && !has_levels) return REFUSE("-o plots time against level, and the gallery has no levels");
    if (r->output) TRY(chart_check(r->output));
    if (peers) TRY(peers_check(peers));
    TRY(find_devices(b));
    for (int device = 0; device < b->device_count; device++)
        for (size_t i = 0; i < b->count; i++) TRY(measure_subject(b, &b->subjects[i], b->devices[device]));
    if (!b->rows.count) return FAIL(ZS_LIMIT, "no setting could be measured");
    if (r->output) TRY(chart_write(&b->rows, r->output));
    const zs_status status = peers ? peers_run(&b->peers, peers, r) : ZS_OK;
    if (r->json) print_json(b); /* what was measured is kept, even if a script failed */
    if (meshed && !b->all && r->engine.rounding == ZS_ROUNDING_IGNORE)
        note("note: the meshes were made with rigorous rounding");
    return status;
}

static zs_status run_bench(const request *r) {
    const bench_request *own = r->own;
    benchmark b = {.request = r,
                   .all = own->all,
                   .count = r->model_count > 0 ? r->model_count : scene_count() + own->all};
    b.subjects = calloc(b.count, sizeof *b.subjects);
    if (!b.subjects) return FAIL_MEMORY();
    const zs_status status = run_subjects(&b, own->peers);
    for (size_t i = 0; i < b.count; i++) zs_model_destroy(b.subjects[i].model);
    free(b.subjects);
    free(b.rows.items);
    free(b.peers);
    return status;
}

static zs_status set_all(request *r, const char *text) {
    (void)text;
    ((bench_request *)r->own)->all = true;
    return ZS_OK;
}

static zs_status set_peers(request *r, const char *text) {
    ((bench_request *)r->own)->peers = text;
    return ZS_OK;
}

static const option bench_options[] = {
    {"--all", NULL, NULL, FOR_BENCH, "every forms, rounding, precision and device that is not given",
     set_all},
    {"--peers", NULL, "FOLDER", FOR_BENCH, "also run the scripts of the source's bench folder, with python3",
     set_peers},
    {NULL, NULL, NULL, 0, NULL, NULL},
};

const command bench_command = {
    "bench",
    FOR_BENCH,
    "[SCENE | MODEL]... [options]",
    "time the benchmark scenes, or your own model, level by level",
    "Times each level alone, the whole descent, and in 3D the mesh. The scenes are\n"
    "sphere, torus, quartic, tangle, gyroid and curve; with none named, all run. A\n"
    "MODEL needs a box. Times are medians after a warm-up, of 21 runs on a GPU and 5\n"
    "on a CPU. --device auto takes the GPU if there is one, and the default levels\n"
    "suit the device. The name gallery times the ray tracer on seven moving objects.\n"
    "-o plots the time of each level, as .svg, and needs python3.\n",
    "  zerosieve bench quartic curve\n"
    "  zerosieve bench part.vm --box -1:1 --level 8 --device cpu --json\n"
    "  zerosieve bench --all --peers bench -o bench.svg\n",
    run_bench,
    bench_options,
    sizeof(bench_request),
};
