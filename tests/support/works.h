/* A small job of every kind that the library does, each giving a hash of its results and its files. The tests
 * of failures, threads and environments run them all. Nothing here does floating-point arithmetic itself. */
#ifndef ZS_TESTS_SUPPORT_WORKS_H
#define ZS_TESTS_SUPPORT_WORKS_H

#include <unistd.h>

#include "tests/support/support.h"

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const zs_status tried = (call);                                                                      \
        if (tried != ZS_OK) return tried;                                                                    \
    } while (0)

/* What a job keeps from one try to the next. */
typedef struct workshop {
    const zs_model *model;
    const char *folder;
    zs_options options;
    zs_engine *engine;
    zs_scene *scene;
    bool furnished; /* the scene has its object */
    uint64_t hash;
    char path[256];
} workshop;

typedef struct work {
    const char *name;
    zs_status (*run)(workshop *);
    const char *formula, *box;
    int level;
    uint64_t memory;
    zs_precision precision;
    zs_forms forms;
    bool host_only;
} work;

static inline void mix(workshop *w, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) w->hash = (w->hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3u;
}

static inline const char *path_in(workshop *w, const char *name) {
    snprintf(w->path, sizeof w->path, "%s/%s", w->folder, name);
    return w->path;
}

/* Hashes and removes the file that a call with that status wrote. */
static inline zs_status take_file(workshop *w, zs_status status) {
    FILE *file = status == ZS_OK ? fopen(w->path, "rb") : NULL;
    if (!file) return status == ZS_OK ? ZS_BAD_INPUT : status;
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) mix(w, block, size);
    fclose(file), unlink(w->path);
    return ZS_OK;
}

static inline zs_status with_engine(workshop *w) {
    if (w->engine) zs_engine_reset(w->engine);
    return w->engine ? ZS_OK : zs_engine_create(&w->engine, w->model, &w->options);
}

/* ---- Making models. ---- */

/* Hashes and destroys the model that a call with that status made. */
static inline zs_status take_model(workshop *w, zs_status status, zs_model *const *model) {
    double ends[2] = {0, 0};
    zs_defined defined;
    if (status == ZS_OK) status = zs_bound(*model, &w->options, &ends[0], &ends[1], &defined);
    mix(w, ends, sizeof ends);
    zs_model_destroy(*model);
    return status;
}

static inline zs_status read_text(workshop *w) {
    static const char *const texts[] = {
        "param r = 0.3\nbox: -2r:2.5r\nbump(a, b) = exp(-a^2 - b^2)/2.5\n"
        "part = translate(rotate_z(extrude(polygon(0, 0, 1, 0, 0.5, 0.8), 1), 0.3), 0.1, 0, 0)\n"
        "union(repeat_polar(part, 3), sphere(r), z - bump(x, y), log(exp(x) + exp(y)))",
        "_0 var-x\n_1 const 0.25\n_2 square _0\n_3 sub _2 _1\n"};
    zs_read_options options = zs_default_read_options();
    options.parameters = (const char *[]){"r=pi/7"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        zs_model *model;
        options.parameter_count = i == 0;
        TRY(take_model(w, zs_model_parse(&model, texts[i], strlen(texts[i]), &options), &model));
    }
    return ZS_OK;
}

static inline zs_status read_files(workshop *w) {
    static const char *const files[][2] = {
        {"a.vtk",
         "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\nORIGIN 0 0 0\n"
         "SPACING 0.7 1 1\nPOINT_DATA 8\nSCALARS v float\nLOOKUP_TABLE default\n0.1 2 3 4 5 6 7 8.5\n"},
        {"a.zs", "field(\"a.vtk\") - 2.5"}};
    for (size_t i = 0; i < COUNT(files); i++) {
        FILE *file = fopen(path_in(w, files[i][0]), "w");
        if (!file || fputs(files[i][1], file) < 0 || fclose(file)) return ZS_BAD_INPUT;
    }
    zs_model *model;
    const zs_status status = take_model(w, zs_model_load(&model, w->path, NULL), &model);
    for (size_t i = 0; i < COUNT(files); i++) unlink(path_in(w, files[i][0]));
    return status;
}

static inline zs_expr sampled(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_min(zs_sub(zs_sample(field, x, y, z), zs_parameter("a", 0.3)), zs_mul(zs_sin(x), 0.1));
}

static inline zs_status trace(workshop *w) {
    static const double samples[] = {0.1, 0.2, 0.7, 1e-310};
    zs_field_options options = zs_default_field_options();
    options.type = ZS_SAMPLE_F64, options.counts[0] = options.counts[1] = 2, options.spacing[0] = 0.3;
    zs_field *field;
    zs_model *model;
    TRY(zs_field_create(&field, samples, &options));
    const zs_status status = take_model(w, zs_model_trace(&model, sampled, field), &model);
    zs_field_destroy(field);
    return status;
}

/* ---- Numbers. ---- */

static inline zs_status numbers(workshop *w) {
    double found[10] = {0};
    zs_defined defined;
    bool empty;
    TRY(zs_find_box(w->model, 2, ZS_SET_SOLID, found, found + 3, &empty));
    TRY(zs_bound_within(w->model, &w->options, 1e-3, found + 6, found + 7, &defined));
    TRY(zs_bound_in_format(w->model, &w->options, (zs_float_format){8, 7}, found + 8, found + 9, &defined));
    mix(w, found, sizeof found);
    return ZS_OK;
}

static inline zs_status roots(workshop *w) {
    const char *text = "x^2 + y^2 = 0.7; y = x^2";
    zs_model *equations[3];
    zs_roots *found = NULL;
    size_t count;
    TRY(zs_equations_parse(equations, &count, text, strlen(text), NULL));
    const zs_status status = zs_roots_find(&found, equations, count, &w->options);
    for (size_t i = 0; i < zs_roots_count(found); i++) mix(w, zs_roots_get(found, i), 6 * sizeof(double));
    zs_roots_destroy(found), zs_model_destroy(equations[0]), zs_model_destroy(equations[1]);
    return status;
}

static inline zs_status explain(workshop *w) {
    zs_explanation *why;
    TRY(with_engine(w));
    TRY(zs_explain_cells(&why, w->engine, ZS_TARGET_LEVEL));
    mix(w, &zs_explanation_get_info(why)->excess, sizeof(zs_excess));
    mix(w, zs_explanation_get_info(why)->in_forms, 3 * sizeof(double));
    for (size_t i = 0; zs_explanation_cause(why, i); i++)
        mix(w, zs_explanation_cause(why, i)->excerpt, strlen(zs_explanation_cause(why, i)->excerpt));
    zs_explanation_destroy(why);
    return ZS_OK;
}

static inline zs_status measure(workshop *w) {
    zs_measure *found;
    TRY(with_engine(w));
    const zs_status status = zs_measure_create(&found, w->engine, NULL);
    if (status == ZS_OK) mix(w, zs_measure_get_info(found), 4 * sizeof(zs_bracket));
    zs_measure_destroy(found);
    return status;
}

/* ---- Cells and meshes. ---- */

static inline zs_status digest(workshop *w) {
    TRY(with_engine(w));
    TRY(zs_engine_descend(w->engine, ZS_TARGET_LEVEL));
    return zs_engine_digest(w->engine, &w->hash);
}

static inline zs_status cells(workshop *w) {
    static const char *const names[] = {"a.csv", "a.vtk", "a.png"};
    zs_write_options options = zs_default_write_options();
    options.ascii = true, options.image_size = 64;
    double value;
    TRY(digest(w));
    for (size_t i = 0; i < COUNT(names); i++)
        TRY(take_file(w, zs_cells_write(w->engine, path_in(w, names[i]), &options)));
    TRY(zs_engine_evaluate(w->engine, (double[]){0.1, 0.3}, 1, &value));
    mix(w, &value, sizeof value);
    return ZS_OK;
}

static inline zs_status write_mesh(workshop *w, zs_mesh *mesh, size_t formats) {
    static const char *const names[] = {"a.ply", "a.stl", "a.obj", "a.3mf", "a.vtk"};
    double volume;
    TRY(zs_mesh_volume(mesh, &volume));
    mix(w, &volume, sizeof volume);
    mix(w, &zs_mesh_get_info(mesh)->unresolved_cells, sizeof(uint64_t));
    mix(w, &zs_mesh_get_info(mesh)->stray_cells, sizeof(uint64_t));
    for (size_t i = 0; i < formats; i++) TRY(take_file(w, zs_mesh_write(mesh, path_in(w, names[i]), NULL)));
    return formats > 1 ? take_file(w, zs_mesh_write_unresolved(mesh, path_in(w, "a.vtk"), NULL)) : ZS_OK;
}

static inline zs_status mesh_with(workshop *w, zs_mesh_options options, size_t formats) {
    zs_mesh *mesh;
    options.keep_beside = path_in(w, "a");
    TRY(with_engine(w));
    TRY(zs_mesh_create(&mesh, w->engine, &options));
    const zs_status status = write_mesh(w, mesh, formats);
    zs_mesh_destroy(mesh);
    return status;
}

static inline zs_status mesh(workshop *w) {
    return mesh_with(w, zs_default_mesh_options(), 1);
}

static inline zs_status mesh_files(workshop *w) {
    return mesh_with(w, zs_default_mesh_options(), 5);
}

static inline zs_status adaptive_mesh(workshop *w) {
    zs_mesh_options options = zs_default_mesh_options();
    options.tolerance = 0.1;
    return mesh_with(w, options, 1);
}

static inline zs_status contour(workshop *w) {
    zs_contour *made;
    TRY(with_engine(w));
    TRY(zs_contour_create(&made, w->engine, NULL));
    zs_status status = take_file(w, zs_contour_write(made, path_in(w, "a.svg"), NULL));
    if (status == ZS_OK) status = take_file(w, zs_contour_write(made, path_in(w, "a.vtk"), NULL));
    zs_contour_destroy(made);
    return status;
}

/* ---- Pictures and solutions. ---- */

static inline zs_status plot(workshop *w) {
    zs_plot_options options = zs_default_plot_options();
    options.width = options.height = 200, options.title = "f", options.refinement = 1;
    zs_plot *made;
    TRY(with_engine(w));
    TRY(zs_plot_create(&made, w->engine, &options));
    zs_status status = take_file(w, zs_plot_write(made, path_in(w, "a.png")));
    if (status == ZS_OK) status = take_file(w, zs_plot_write(made, path_in(w, "a.svg")));
    zs_plot_destroy(made);
    return status;
}

static inline zs_status render(workshop *w) {
    zs_object_options object = zs_default_object_options();
    zs_render_options view = zs_default_render_options();
    object.box = w->options.box, view.width = 16, view.height = 12, view.samples = 2;
    if (!w->scene) TRY(zs_scene_create(&w->scene, &w->options));
    if (!w->furnished) TRY(zs_scene_add(w->scene, w->model, &object));
    w->furnished = true;
    const zs_picture *picture;
    TRY(zs_scene_frame(w->scene, &view));
    TRY(zs_scene_render(w->scene, &view));
    TRY(zs_scene_picture(w->scene, &picture));
    return take_file(w, zs_picture_write(picture, path_in(w, "a.png")));
}

static inline zs_status solve(workshop *w) {
    zs_solve_options problem = zs_default_solve_options();
    problem.conductivity = zs_quantity_formula("1.5 + x");
    problem.otherwise = (zs_condition){ZS_CONDITION_NEUMANN, .value = zs_quantity_formula("0.3nx")};
    zs_slice_options slice = zs_default_slice_options();
    slice.width = slice.height = 240, slice.streamlines = 3;
    zs_solution *solution;
    const zs_picture *picture;
    TRY(with_engine(w));
    TRY(zs_solution_create(&solution, w->engine, &problem));
    zs_status status = take_file(w, zs_solution_write(solution, path_in(w, "a.vtk"), NULL));
    if (status == ZS_OK) status = zs_solution_draw(solution, &slice, &picture);
    if (status == ZS_OK) mix(w, picture->pixels, (size_t)3 * 240 * 240);
    zs_solution_destroy(solution);
    return status;
}

/* ---- The list. ---- */

#define DISC "x^2 + y^2 - 0.7"
#define DOME "max(x^2 + y^2 + z^2 - 0.8, 0.1 - z)"
#define BEAD(x, y) "hypot(x - " #x ", y - " #y ", z) - 0.11"
#define ROW(y) BEAD(0.1, y) "," BEAD(0.3, y) "," BEAD(0.5, y) "," BEAD(0.7, y) "," BEAD(0.9, y)
#define PRUNED "min(" ROW(0.1) "," ROW(0.3) "," ROW(0.5) "," ROW(0.7) "," ROW(0.9) ")"

static const work works[] = {
    {"text", read_text, "x", "0.1:1", .host_only = true},
    {"files", read_files, "x", "0.1:1", .host_only = true},
    {"tracing", trace, "x", "0.1:1", .host_only = true},
    {"numbers", numbers, "x^4 + y^2 + x y - 0.7", "-1:1.1", .host_only = true},
    {"roots", roots, "x", "-1:1.1", .host_only = true},
    {"explaining", explain, "(x + 0.3)^2 - x y - 1", "-1:1.1", 3, .host_only = true},
    {"cells", cells, DISC, "-1:1.1", .level = 5},
    {"cells in AA", digest, "a = x y; a + a^2 - 0.3", "-1:1.1", 5, .forms = ZS_FORMS_AA},
    {"double words", digest, DISC, "-1:1.1", 4, .precision = ZS_PRECISION_F64X2},
    {"cells in pieces", digest, DOME, "-1:1.1", 7, .memory = 100000},
    {"a measure", measure, DOME, "-1:1.1", .level = 4},
    {"a mesh", mesh_files, DOME, "-1:0.7", .level = 3},
    {"an adaptive mesh", adaptive_mesh, "max(|x| + |y| - 1, z - x^2/8)", "-1:0.7", .level = 3},
    {"a pruned mesh", mesh, PRUNED, "-1:1.1", .level = 5},
    {"a mesh in pieces", mesh, DOME, "-1:1.1", 6, .memory = 400000},
    {"a contour", contour, DISC, "-1:0.7", .level = 4},
    {"an adaptive contour", contour, "tolerance: 0.1; " DISC, "-1:0.7", .level = ZS_UNSET_LEVEL},
    {"a graph", plot, "1/(x - 0.3)", "-1:1.1", .level = 5},
    {"a region", plot, "y < 0.1/x", "-1:1.1", .level = 5},
    {"rays", render, DOME, "-1:1.1", .level = 0},
    {"pruned rays", render, PRUNED, "-1:1.1", .level = 0},
    {"a solution", solve, DISC, "-1:1.1", .level = 6},
};

/* The model, which is that of the job's formula, and the folder are borrowed. */
static inline workshop workshop_for(const work *job, const zs_model *model, const char *folder, int threads) {
    workshop w = {model, folder, .options = options_for(job->box, job->level)};
    w.options.threads = threads, w.options.precision = job->precision,
    w.options.forms = offered_forms(job->forms);
    if (job->memory) w.options.memory = job->memory, w.options.flags = ZS_IN_PIECES;
    if (job->host_only) w.options.device = ZS_DEVICE_CPU;
    return w;
}

static inline zs_status do_work(const work *job, workshop *w) {
    w->hash = 0;
    return job->run(w);
}

static inline void close_workshop(workshop *w) {
    zs_engine_destroy(w->engine), zs_scene_destroy(w->scene);
}

/* Does the job in a workshop of its own. */
static inline zs_status hash_of(const work *job, const zs_model *model, const char *folder, int threads,
                                uint64_t *hash) {
    workshop w = workshop_for(job, model, folder, threads);
    const zs_status status = do_work(job, &w);
    close_workshop(&w);
    *hash = w.hash;
    return status;
}

#endif
