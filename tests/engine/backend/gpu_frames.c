/* The memory of an interpreter's frames is bounded, however many values a model keeps alive. */
#include "engine/backend/cuda/frames.h"
#include "engine/backend/cuda/gpu.h"
#include "tests/meshing/mesh_check.h"
#include "tests/support/shepard.h"

/* Needs no GPU. */
static void test_large_frames_are_not_local(const zs_model *model) {
    const zs_backend backend = {.model = (zs_model *)model, .dimension = 3};
    CHECK(model->tape.slots >= 1100, "only %u values are alive", model->tape.slots);
    for (zs_kind kind = ZS_KIND_FORM; kind <= ZS_KIND_SLOPES; kind++)
        for (zs_precision precision = ZS_PRECISION_F32; precision <= ZS_PRECISION_F64X2; precision++) {
            const zs_method whole = {.kind = kind, .precision = precision};
            const zs_method pruned = {.kind = kind, .precision = precision, .slots = 16};
            CHECK(!zs_local_slots(&backend, whole) && zs_large_frame_bytes(&backend, whole),
                  "kind %d, precision %d", kind, precision);
            CHECK(zs_local_slots(&backend, pruned) && !zs_large_frame_bytes(&backend, pruned),
                  "kind %d, precision %d", kind, precision);
        }
}

static double free_bytes(void) {
    size_t room = 0, all = 0;
    CHECK(cudaMemGetInfo(&room, &all) == cudaSuccess, "no answer");
    return (double)room;
}

typedef struct outcome {
    uint64_t mesh, peak;
    double reserved; /* on the card, by us or by the driver, beyond CUDA's context */
} outcome;

static outcome mesh_on(zs_device device, const zs_model *model, int level, uint64_t memory) {
    zs_options options = options_for("-1:1", level);
    options.device = device, options.rounding = ZS_ROUNDING_EMULATED, options.memory = memory;
    const double before = free_bytes();
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_mesh_create(&mesh, engine, NULL));
    CHECK(zs_mesh_get_info(mesh)->triangles > 100, "the surface was missed");
    const outcome got = {mesh_hash(mesh), zs_engine_get_info(engine)->peak_memory, before - free_bytes()};
    zs_mesh_destroy(mesh), zs_engine_destroy(engine);
    return got;
}

/* With the context, which takes up to 0.6 GB, the whole process stays under 2 GB. */
static void test_mesh(const zs_model *model) {
    const outcome gpu = mesh_on(ZS_DEVICE_CUDA, model, 6, 0);
    printf("%.0f MB reserved, of which %.0f MB are counted\n", gpu.reserved / 1e6, (double)gpu.peak / 1e6);
    CHECK(gpu.reserved < 1.4e9, "%.0f bytes", gpu.reserved);
    CHECK((double)gpu.peak > gpu.reserved / 2, "the frames were not counted");
    CHECK(gpu.mesh == mesh_on(ZS_DEVICE_CPU, model, 6, 0).mesh, "another mesh than the CPU's");
}

static void test_cap(const zs_model *model) {
    const outcome gpu = mesh_on(ZS_DEVICE_CUDA, model, 3, 64 << 20);
    CHECK(gpu.peak <= 64 << 20 && gpu.reserved < 2e8, "%.0f bytes", gpu.reserved);
    CHECK(gpu.mesh == mesh_on(ZS_DEVICE_CPU, model, 3, 0).mesh, "another mesh than the CPU's");

    zs_options options = options_for("-1:1", 3);
    options.memory = 1 << 19;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    CHECK(zs_engine_descend(engine, 3) == ZS_LIMIT && strstr(zs_error_message(), "memory cap"),
          "with no room for one warp: %s", zs_error_message());
    zs_engine_destroy(engine);
}

static zs_device chosen_device(const zs_model *model, uint64_t memory) {
    zs_options options = options_for("-1:1", 10);
    options.device = ZS_DEVICE_AUTO, options.threads = 1, options.memory = memory;
    options.precision = ZS_PRECISION_F32;
    zs_engine *engine = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    const zs_device device = zs_engine_get_info(engine)->device;
    zs_engine_destroy(engine);
    return device;
}

int main(void) {
    need_device();
    char *formula = shepard_formula(1100);
    zs_model *model = model_of(formula);
    test_large_frames_are_not_local(model);
    if (on_gpu()) {
        test_mesh(model);
        test_cap(model);
        CHECK(chosen_device(model, 0) == ZS_DEVICE_CUDA, "with room");
        CHECK(chosen_device(model, 1 << 22) == ZS_DEVICE_CPU, "without room");
    }
    zs_model_destroy(model), free(formula);
    return test_result();
}
