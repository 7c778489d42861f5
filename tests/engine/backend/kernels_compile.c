/* Every generated kernel compiles under NVRTC, in each layout and mode. Needs no GPU. */
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/os/host.h"
#include "engine/backend/codegen/source.h"
#include "tests/geometry/data/field.h"
#include "zerosieve/direct.h"

static zs_status compile(const zs_model *model, int dimension, const zs_kernel_file *file, zs_method method,
                         zs_layout layout) {
    char *source = NULL;
    zs_kernel_image image = {0};
    zs_backend backend = {.model = (zs_model *)model, .dimension = dimension};
    if (method.aa) MUST(zs_tape_with_symbols(&backend.aa_tape, &model->tape));
    CHECK(!method.aa || backend.aa_tape.length, "the model has no symbols of its own");
    MUST(zs_source_generate(&backend, file, method, layout, &source));
    zs_tape_release(&backend.aa_tape);
    const double start = zs_now_ms();
    const zs_status status = zs_source_compile(source, file, 90, &image);
    printf("%-34s kind %d, precision %d, rounding %d, layout %d: %zu bytes in %.0f ms\n", file->name,
           method.kind, method.precision, method.rounding, layout, image.size, zs_now_ms() - start);
    CHECK((status == ZS_OK) == (image.size > 0), "%s", file->name);
    free(source), free(image.data);
    return status;
}

/* Each kernel once, with the modes and the layouts taking turns. */
static void compile_all(const char *formula, zs_kind enclosing) {
    static int turn;
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, formula, strlen(formula), NULL));
    const zs_kernel_file *const files[] = {&zs_classify_file,
                                           &zs_enclose_file,
                                           &zs_all_corners_file,
                                           &zs_portable_files[ZS_KERNEL_settle_corners],
                                           &zs_portable_files[ZS_KERNEL_evaluate],
                                           &zs_interpolate_file};
    for (int i = 0; i < (enclosing == ZS_KIND_INTERVAL ? 6 : 4); i++, turn++) {
        const zs_method method = {i < 4 ? enclosing : ZS_KIND_VALUE,
                                  turn % 2 ? ZS_PRECISION_F64 : ZS_PRECISION_F32, (zs_rounding)(turn / 2 % 3),
                                  i < 2 && enclosing != ZS_KIND_INTERVAL, 0};
        const bool short_tape = enclosing == ZS_KIND_FORM;
        const zs_layout layout = i == 1 || i == 5                   ? ZS_LAYOUT_INTERPRETED
                                 : short_tape && files[i]->side > 1 ? ZS_LAYOUT_STENCIL
                                                                    : ZS_LAYOUT_POINT;
        MUST(compile(model, 3, files[i], method, layout));
    }
    zs_model_destroy(model);
}

static void compile_listing(void) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, "x*y-1", 5, NULL));
    const zs_method method = {ZS_KIND_FORM, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 0};
    MUST(compile(model, 2, &zs_classify_list_file, method, ZS_LAYOUT_STENCIL));
    zs_model_destroy(model);
}

static zs_expr field_twice(zs_expr x, zs_expr y, zs_expr z, void *field) {
    const zs_expr f = zs_sample(field, zs_mul(x, y), 0.5, z);
    return zs_sub(f, zs_sqr(f));
}

static void compile_field(void) {
    zs_field *field = field_of(ball_distance, 2, true);
    zs_model *model = traced(field_twice, field);
    const zs_precision f32 = ZS_PRECISION_F32, f64 = ZS_PRECISION_F64;
    MUST(compile(model, 3, &zs_classify_file, (zs_method){.kind = ZS_KIND_AF1, .precision = f32},
                 ZS_LAYOUT_STENCIL));
    MUST(compile(
        model, 3, &zs_enclose_file,
        (zs_method){.kind = ZS_KIND_AF1, .precision = f64, .rounding = ZS_ROUNDING_EMULATED, .aa = true},
        ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_all_corners_file, (zs_method){.kind = ZS_KIND_INTERVAL, .precision = f32},
                 ZS_LAYOUT_INTERPRETED));
    MUST(compile(model, 3, &zs_interpolate_file, (zs_method){.kind = ZS_KIND_VALUE, .precision = f32},
                 ZS_LAYOUT_POINT));
    /* The code of fields shares its names' prefix with that of every kernel. */
    const struct zs_expected_kernel others[] = {
        {&zs_portable_files[ZS_KERNEL_march_box], {.kind = ZS_KIND_AF1, .precision = f32}},
        {&zs_portable_files[ZS_KERNEL_sum_fills], {.kind = ZS_KIND_AF1, .precision = f32}},
        {&zs_portable_files[ZS_KERNEL_find_normals], {.kind = ZS_KIND_SLOPE, .precision = f32}},
        {&zs_portable_files[ZS_KERNEL_prove_blocks], {.kind = ZS_KIND_SLOPES, .precision = f32}}};
    for (size_t i = 0; i < COUNT(others); i++)
        MUST(compile(model, 3, others[i].file, others[i].method, ZS_LAYOUT_POINT));
    zs_model_destroy(model);
    zs_field_destroy(field);
}

enum { KINDS = 5 };

static zs_expr sum_of_kinds(zs_expr x, zs_expr y, zs_expr z, void *user) {
    zs_data *const *items = (zs_data *const *)user;
    zs_expr sum = zs_thread(6, 1, 4);
    for (int i = 0; i < KINDS; i++) sum = zs_add(sum, zs_data_at(items[i], x, y, z));
    return sum;
}

/* The bodies of all kinds of data can be in one kernel. */
static void compile_data(void) {
    const double points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, ones[] = {1, 1, 1};
    const uint32_t corners[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const zs_neural_layer layers[] = {{3, points + 3, NULL, ZS_ACTIVATION_TANH},
                                      {1, ones, NULL, ZS_ACTIVATION_TANH}};
    zs_data *items[KINDS] = {0};
    MUST(zs_data_create_mesh(&items[0], points, 4, corners, 4));
    MUST(zs_beams_create(&items[1], points, ones, 3, corners, 1, 0));
    MUST(zs_blobs_create(&items[2], ZS_BLOB_GAUSSIAN, points, ones, ones, 1));
    MUST(zs_neural_network_create(&items[3], layers, 2));
    MUST(zs_data_from_text(&items[4], "I", 1, NULL, 0));
    zs_model *model = traced(sum_of_kinds, (void *)items);
    MUST(compile(model, 3, &zs_all_corners_file,
                 (zs_method){.kind = ZS_KIND_INTERVAL, .precision = ZS_PRECISION_F32}, ZS_LAYOUT_POINT));
    zs_model_destroy(model);
    for (int i = 0; i < KINDS; i++) zs_data_destroy(items[i]);
}

/* The build precompiles these in f32. */
static void compile_sparse(void) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, "min(x*y, z) - 1", 15, NULL));
    const zs_method method = {ZS_KIND_AF1, ZS_PRECISION_F64, ZS_ROUNDING_EMULATED, false, 0};
    MUST(compile(model, 1, &zs_sparse_file, method, ZS_LAYOUT_INTERPRETED));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_sign_corners], method, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_prune_file, zs_pruning_method(ZS_PRECISION_F64), ZS_LAYOUT_INTERPRETED));
    zs_model_destroy(model);
}

static void compile_measure(void) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, "s = x*x; s*s - s", 16, NULL));
    const zs_precision f32 = ZS_PRECISION_F32, f64 = ZS_PRECISION_F64;
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_sum_fills],
                 (zs_method){ZS_KIND_AF1, f32, ZS_ROUNDING_NATIVE, false, 0}, ZS_LAYOUT_POINT));
    MUST(compile(model, 1, &zs_portable_files[ZS_KERNEL_sum_fills],
                 (zs_method){ZS_KIND_AF1, f64, ZS_ROUNDING_EMULATED, true, 0}, ZS_LAYOUT_POINT));
    MUST(compile(model, 2, &zs_portable_files[ZS_KERNEL_sum_fills],
                 (zs_method){ZS_KIND_AF1, f32, ZS_ROUNDING_EMULATED, false, 1}, ZS_LAYOUT_INTERPRETED));
    zs_model_destroy(model);
}

static void compile_gradients(const char *formula) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, formula, strlen(formula), NULL));
    zs_method method = {ZS_KIND_VALUE, ZS_PRECISION_F64, ZS_ROUNDING_EMULATED, false, 0};
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_search_vertices], method, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_find_strays], method, ZS_LAYOUT_POINT));
    method.kind = ZS_KIND_SLOPE;
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_vertex_normals], method, ZS_LAYOUT_POINT));
    method.kind = ZS_KIND_SLOPES;
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_prove_blocks], method, ZS_LAYOUT_POINT));
    zs_model_destroy(model);
}

/* The build precompiles the interpreters for a tree in f32. */
static void compile_rays(void) {
    zs_model *model = NULL;
    MUST(zs_model_parse(&model, "s = x*y; s*s - s - z", 20, NULL));
    const zs_precision f32 = ZS_PRECISION_F32, f64 = ZS_PRECISION_F64;
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_march_box],
                 (zs_method){ZS_KIND_FORM, f32, ZS_ROUNDING_NATIVE, false, 0}, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_march_box],
                 (zs_method){ZS_KIND_AF1, f64, ZS_ROUNDING_EMULATED, true, 0}, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_march_tree_file,
                 (zs_method){ZS_KIND_INTERVAL, f64, ZS_ROUNDING_IGNORE, false, 1}, ZS_LAYOUT_INTERPRETED));
    MUST(compile(model, 3, &zs_walk_file, (zs_method){ZS_KIND_AF1, f64, ZS_ROUNDING_EMULATED, true, 1},
                 ZS_LAYOUT_INTERPRETED));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_read_leaves],
                 (zs_method){ZS_KIND_AF1, f32, ZS_ROUNDING_NATIVE, true, 0}, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_find_normals],
                 (zs_method){ZS_KIND_SLOPE, f64, ZS_ROUNDING_EMULATED, false, 0}, ZS_LAYOUT_POINT));
    zs_model_destroy(model);
}

/* Each kind of number has the room that the host allows it, in a large frame. */
static void compile_large_frames(void) {
    zs_model *model = model_of("s = x*y; s*s - s - z");
    const zs_precision f32 = ZS_PRECISION_F32, f64 = ZS_PRECISION_F64;
    const struct zs_expected_kernel kernels[] = {
        {&zs_sparse_file, {.kind = ZS_KIND_AF1, .precision = f64, .aa = true}},
        {&zs_classify_file, {.kind = ZS_KIND_FORM, .precision = f32}},
        {&zs_interpolate_file, {.kind = ZS_KIND_VALUE, .precision = f64}},
        {&zs_portable_files[ZS_KERNEL_vertex_normals], {.kind = ZS_KIND_SLOPE, .precision = f64}},
        {&zs_portable_files[ZS_KERNEL_prove_blocks], {.kind = ZS_KIND_SLOPES, .precision = f64}}};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        zs_method method = kernels[i].method;
        method.slots = 5000;
        MUST(compile(model, 3, kernels[i].file, method, ZS_LAYOUT_INTERPRETED));
    }
    zs_model_destroy(model);
}

static void test_direct(const char *source, zs_status expected) {
    zs_direct direct = zs_default_direct();
    direct.cuda_source = source;
    zs_model *model = NULL;
    MUST(zs_model_direct(&model, &direct));
    const zs_method method = {ZS_KIND_AF1, ZS_PRECISION_F32, ZS_ROUNDING_NATIVE, false, 0};
    CHECK(compile(model, 3, &zs_classify_file, method, ZS_LAYOUT_POINT) == expected, "%s",
          zs_error_message());
    if (expected == ZS_OK)
        MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_sum_fills], method, ZS_LAYOUT_POINT));
    if (expected != ZS_OK) CHECK(strstr(zs_error_message(), "cuda_source(2)"), "%s", zs_error_message());
    zs_model_destroy(model);
}

static bool is_cached(const zs_backend *backend, struct zs_expected_kernel item) {
    char *source = NULL;
    MUST(zs_source_generate(backend, item.file, item.method,
                            zs_layout_choose(backend, item.file->side, item.method), &source));
    char *key = zs_cache_key(source, item.file, 90);
    zs_kernel_image image;
    const bool found = zs_cache_read(key, &image);
    free(source), free(key), free(image.data);
    return found;
}

/* The others reach the cache, even when the one in hand fails, and its message reaches this thread. */
static void compile_together(void) {
    char folder[] = "together-XXXXXX";
    if (!mkdtemp(folder)) exit(1);
    setenv("ZEROSIEVE_CACHE", folder, 1);
    const zs_backend backend = {.model = model_of("x*y-z"), .dimension = 3};
    const zs_expected_kernels agenda = {
        {{&zs_interpolate_file, {.kind = ZS_KIND_VALUE, .precision = ZS_PRECISION_F32}},
         {&zs_portable_files[ZS_KERNEL_vertex_normals],
          {.kind = ZS_KIND_SLOPE, .precision = ZS_PRECISION_F32}}},
        2};
    zs_kernel_image image;
    for (int i = 0; i < 2; i++) {
        const zs_expected_kernels some = {{agenda.kernels[0], agenda.kernels[1]}, i + 1};
        const char *source = i ? "__global__ void nothing() {}" : "#error in_hand";
        const zs_status status =
            zs_source_compile_beside(&backend, &some, source, &zs_classify_file, 90, &image);
        CHECK(i ? status == ZS_OK && image.size
                : status == ZS_BAD_INPUT && strstr(zs_error_message(), "in_hand"),
              "status %d", status);
        for (int k = 0; k < 2; k++)
            CHECK(is_cached(&backend, agenda.kernels[k]) == (k <= i && zs_host_cores() > 1),
                  "kernel %d in round %d", k, i);
        free(image.data);
    }
    setenv("ZEROSIEVE_CACHE_MIB", "0", 1), zs_cache_write("any", (zs_kernel_image){folder, 1});
    CHECK(rmdir(folder) == 0, "a file was left");
    zs_model_destroy(backend.model);
}

/* A tuned kernel stands in for these unless it is switched off. */
static void compile_portable(void) {
    zs_model *model = model_of("x*y - z");
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_march_tree],
                 (zs_method){.kind = ZS_KIND_FORM, .precision = ZS_PRECISION_F32}, ZS_LAYOUT_POINT));
    MUST(compile(model, 3, &zs_portable_files[ZS_KERNEL_interpolate_vertices],
                 (zs_method){.kind = ZS_KIND_VALUE, .precision = ZS_PRECISION_F32}, ZS_LAYOUT_POINT));
    zs_model_destroy(model);
}

int main(void) {
    if (zs_nvrtc_load() != ZS_OK) return puts(zs_error_message()), TEST_SKIPPED;
    compile_large_frames();
    compile_rays();
    compile_portable();
    compile_field();
    compile_data();
    compile_listing();
    compile_sparse();
    compile_gradients("x^3*y - z^2");
    compile_gradients("min(hypot(x, y), tanh(z)) - 0.5");
    compile_measure();
    const char *mixed =
        "max(min(-x, y/z), abs(x)^y) - hypot(x^3, y^-2) * sqrt(exp(x) + log(y)) + sin(z)^2 + cos(x)*sin(z)";
    compile_all("(x-2)^2*y - z^3*(x-2)^2 + 0.1", ZS_KIND_FORM);
    compile_all(mixed, ZS_KIND_AF1);
    compile_all(mixed, ZS_KIND_INTERVAL);
    test_direct("__device__ svna_f32_af1 zs_direct_function(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, "
                "void *) {\n"
                "    return svna_f32_af1_sub(svna_f32_af1_hypot(x, y), z); }",
                ZS_OK);
    test_direct("\nthis is not CUDA", ZS_BAD_INPUT);
    compile_together();
    return test_result();
}
