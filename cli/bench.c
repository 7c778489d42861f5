/* zerosieve bench */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/gallery.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"
#include "cli/scenes.h"
#include "cli/stage.h"

enum { GPU_RUNS = 21, CPU_RUNS = 5, GPU_FRAMES = 10, CPU_FRAMES = 1 };

/* A scene or a MODEL, and what was measured on it. */
typedef struct subject {
    scene scene;      /* with no text for a MODEL */
    const char *name; /* the scene's, or the MODEL as it was typed */
    zs_model *model;
    zs_options options;
    timing descent, meshing;
    zs_mesh_info mesh; /* in 3D */
    bool is_gallery;
    gallery_times pictures;
} subject;

typedef struct benchmark {
    const request *request;
    subject *subjects;
    size_t count;
    zs_device device; /* auto until the first engine exists */
    char device_name[256];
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
    const char *word = r->model_count > 0 ? r->models[index] : NULL;
    if (word && strcmp(word, GALLERY_NAME) == 0) return s->name = word, s->is_gallery = true, ZS_OK;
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
    const bool gpu = device == ZS_DEVICE_CUDA;
    if (s->options.dimension < 3) return !s->scene.text ? 12 : gpu ? 22 : 18;
    if (!gpu) return 9;
    return (strcmp(s->scene.name, "quartic") == 0 ? 12 : 11) - mesh;
}

/* ---- Measuring. ---- */

static zs_status create_on(zs_engine **engine, const subject *s, zs_device device, bool mesh) {
    zs_options options = s->options;
    options.device = device;
    if (options.level < 0) options.level = default_level(s, device, mesh);
    return zs_engine_create(engine, s->model, &options);
}

/* Start-up is not measured, so auto means the GPU wherever there is one. */
static zs_status create_engine(zs_engine **engine, benchmark *b, const subject *s, bool mesh) {
    const bool undecided = b->device == ZS_DEVICE_AUTO;
    zs_status status = create_on(engine, s, undecided ? ZS_DEVICE_CUDA : b->device, mesh);
    if (undecided && status == ZS_NO_DEVICE) status = create_on(engine, s, ZS_DEVICE_CPU, mesh);
    TRY(status);
    const zs_engine_info *info = zs_engine_get_info(*engine);
    b->device = info->device;
    (void)snprintf(b->device_name, sizeof b->device_name, "%s", info->device_name);
    return ZS_OK;
}

static int run_count(const benchmark *b) {
    return b->request->repeat > 0 ? b->request->repeat : b->device == ZS_DEVICE_CUDA ? GPU_RUNS : CPU_RUNS;
}

static zs_status measure_descent(benchmark *b, subject *s) {
    zs_engine *engine;
    TRY(create_engine(&engine, b, s, false));
    zs_status status = zs_engine_descend(engine, ZS_TARGET_LEVEL); /* the warm-up */
    if (status == ZS_OK) status = time_descent(&s->descent, engine, run_count(b));
    zs_engine_destroy(engine);
    return status;
}

static zs_status measure_mesh(benchmark *b, subject *s) {
    zs_engine *engine;
    TRY(create_engine(&engine, b, s, true));
    zs_mesh *mesh;
    zs_status status = zs_mesh_create(&mesh, engine, &b->request->mesh); /* the warm-up */
    zs_mesh_destroy(mesh);
    mesh = NULL;
    if (status == ZS_OK) status = time_mesh(&s->meshing, &mesh, engine, &b->request->mesh, run_count(b));
    if (status == ZS_OK) s->mesh = *zs_mesh_get_info(mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return status;
}

static zs_status measure_gallery(benchmark *b, subject *s) {
    const int runs = b->request->repeat;
    zs_status status = ZS_NO_DEVICE;
    if (b->device != ZS_DEVICE_CPU)
        status = time_gallery(&s->pictures, b->request, ZS_DEVICE_CUDA, runs ? runs : GPU_FRAMES);
    if (b->device == ZS_DEVICE_AUTO) b->device = status == ZS_NO_DEVICE ? ZS_DEVICE_CPU : ZS_DEVICE_CUDA;
    if (b->device == ZS_DEVICE_CPU)
        status = time_gallery(&s->pictures, b->request, ZS_DEVICE_CPU, runs ? runs : CPU_FRAMES);
    (void)snprintf(b->device_name, sizeof b->device_name, "%s", s->pictures.device_name);
    return status;
}

/* ---- Reporting. ---- */

static void print_heading(const benchmark *b) {
    print_field("device", "%s (%s)", device_name(b->device), b->device_name);
    print_arithmetic(b->request->engine.forms, b->request->engine.rounding);
    if (b->count == 1 && b->subjects->is_gallery)
        print_field("times", "the median frame from t = 0 to 9, after a warm-up");
    else
        print_field("times", "the median of %d after a warm-up", run_count(b));
    printf("\n%-12s %-8s %5s %10s %15s %15s %11s\n", "scene", "work", "level", "precision", "active cells",
           "triangles", "ms");
}

/* mesh is NULL for work that makes none. */
static void put_row(const benchmark *b, const subject *s, const char *work, const zs_level_stats *last,
                    const zs_mesh_info *mesh, double ms) {
    if (!b->request->json) {
        printf("%-12s %-8s %5d %10s %15s %15s %11.3f\n", s->name, work, last->level,
               precision_name(last->precision), grouped(last->cells).text,
               mesh ? grouped(mesh->triangles).text : "", ms);
        return;
    }
    json_begin_object(NULL);
    json_string("scene", s->name);
    json_string("work", work);
    json_integer("level", (uint64_t)last->level);
    json_string("device", device_name(b->device));
    json_string("forms", forms_name(s->options.forms));
    json_string("rounding", rounding_name(mesh ? mesh->rounding : s->options.rounding));
    json_string("precision", precision_name(last->precision));
    json_integer("cells", last->cells);
    if (mesh)
        json_integer("triangles", mesh->triangles);
    else
        json_null("triangles");
    json_ms("ms", ms);
    json_end_object();
}

static void put_picture_row(const benchmark *b, const subject *s, int row) {
    const char *work = mode_name(s->pictures.rows[row].mode),
               *method = method_name(s->pictures.rows[row].method),
               *precision = precision_name(s->pictures.precision);
    if (!b->request->json) {
        printf("%-12s %-7s %-6s %10s %43.3f\n", s->name, work, method, precision, s->pictures.rows[row].ms);
        return;
    }
    json_begin_object(NULL);
    json_string("scene", s->name);
    json_string("work", work);
    json_string("method", method);
    json_string("device", device_name(b->device));
    json_string("forms", forms_name(b->request->engine.forms));
    json_string("rounding", rounding_name(b->request->engine.rounding));
    json_string("precision", precision);
    json_null("level"), json_null("cells"), json_null("triangles");
    json_ms("ms", s->pictures.rows[row].ms);
    json_end_object();
}

static void put_rows(const benchmark *b, const subject *s) {
    for (int row = 0; row < GALLERY_ROWS && s->is_gallery; row++) put_picture_row(b, s, row);
    if (s->is_gallery) return;
    const zs_level_stats *levels = s->descent.levels;
    for (int level = 0; level <= s->descent.level; level++)
        put_row(b, s, "level", &levels[level], NULL, levels[level].ms);
    put_row(b, s, "descent", &levels[s->descent.level], NULL, s->descent.ms);
    if (s->options.dimension == 3)
        put_row(b, s, "mesh", &s->meshing.levels[s->meshing.level], &s->mesh, s->meshing.ms);
}

/* The table grows a scene at a time. JSON comes at the end, so that a failure leaves no half of an object. */
static zs_status run_subjects(benchmark *b) {
    const request *r = b->request;
    bool meshed = false;
    for (size_t i = 0; i < b->count; i++) TRY(load_subject(&b->subjects[i], r, i));
    for (size_t i = 0; i < b->count; i++) {
        subject *s = &b->subjects[i];
        TRY(s->is_gallery ? measure_gallery(b, s) : measure_descent(b, s));
        if (s->options.dimension == 3) {
            TRY(measure_mesh(b, s));
            meshed = true;
        }
        if (r->json) continue;
        if (i == 0)
            print_heading(b);
        else
            putchar('\n');
        put_rows(b, s);
        if (fflush(stdout) != 0) break;
    }
    if (r->json) {
        json_begin_object(NULL);
        json_string("device_name", b->device_name);
        json_begin_array("rows");
        for (size_t i = 0; i < b->count; i++) put_rows(b, &b->subjects[i]);
        json_end_array();
        json_end_object();
    }
    if (meshed && r->engine.rounding == ZS_ROUNDING_IGNORE)
        note("note: the meshes were made with rigorous rounding");
    return ZS_OK;
}

static zs_status run_bench(const request *r) {
    benchmark b = {.request = r,
                   .count = r->model_count > 0 ? r->model_count : scene_count(),
                   .device = r->engine.device};
    b.subjects = calloc(b.count, sizeof *b.subjects);
    if (!b.subjects) return FAIL_MEMORY();
    const zs_status status = run_subjects(&b);
    for (size_t i = 0; i < b.count; i++) zs_model_destroy(b.subjects[i].model);
    free(b.subjects);
    return status;
}

const command bench_command = {
    "bench",
    FOR_BENCH,
    "[SCENE | MODEL]... [options]",
    "time the benchmark scenes, or your own model, level by level",
    "Times each level alone, the whole descent, and in 3D the mesh. The scenes are\n"
    "sphere, torus, quartic, tangle, gyroid and curve; with none named, all run. A\n"
    "MODEL needs a box. Times are medians after a warm-up, of 21 runs on a GPU and 5\n"
    "on a CPU. --device auto takes the GPU if there is one, and the default levels\n"
    "suit the device. The name gallery times the ray tracer on seven moving objects.\n",
    "  zerosieve bench quartic curve\n"
    "  zerosieve bench part.vm --box -1:1 --level 8 --device cpu --json\n",
    .run = run_bench,
};
