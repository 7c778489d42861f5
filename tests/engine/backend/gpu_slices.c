/* Each kind of job gives the CPU's result when its launches are cut into slices, and when its frames are
 * large. */
#include "engine/backend/gpu/effort.h"
#include "render/rays/scene.h"
#include "tests/support/shepard.h"
#include "tests/support/slices.h"
#include "tests/support/works.h"

static void slice_finely(workshop *w, bool rays) {
    if (!rays) {
        MUST(with_engine(w));
        shrink_card(w->engine);
        return;
    }
    zs_object_options object = zs_default_object_options();
    object.box = w->options.box;
    MUST(zs_scene_create(&w->scene, &w->options));
    MUST(zs_scene_add(w->scene, w->model, &object));
    w->furnished = true;
    shrink_card(w->scene->objects[0]->engine);
}

/* Measures and pictures show the last bits of the arithmetic. Where those need not be the CPU's, the
 * reference is the same device with whole launches and compiled tapes, which have no frames. */
static void compare(const work *job, const char *folder, bool finely) {
    zs_model *model = model_of(job->formula);
    uint64_t hashes[2];
    for (int gpu = 0; gpu < 2; gpu++) {
        workshop w = workshop_for(job, model, folder, 0);
        w.options.rounding = twin_rounding();
        if (!gpu) w.options.device = job->run == measure || job->run == render ? exact_twin() : ZS_DEVICE_CPU;
        setenv("ZEROSIEVE_LAYOUT", gpu || finely ? "" : "point", 1);
        if (gpu && finely) slice_finely(&w, job->run == render);
        MUST(do_work(job, &w));
        hashes[gpu] = w.hash;
        close_workshop(&w);
    }
    CHECK(hashes[0] == hashes[1], "%s", job->name);
    zs_model_destroy(model);
}

static void test_large_frames(const char *folder) {
    char *whole = shepard_formula(100);
    zs_text pruned = {0};
    /* Beads cut into it, so that some regions keep the long sums and others lose them. */
    const char *last = strstr(whole, "\n(0") + 1;
    zs_text_append(&pruned, "%.*ss = %smin(max(s, z), %s)", (int)(last - whole), whole, last, PRUNED);
    if (pruned.failed) exit(1);
    const work jobs[] = {
        {"large frames in AA", digest, whole, "-1:1", 4, .forms = ZS_FORMS_AA},
        {"large frames in double words", digest, whole, "-1:1", 3, .precision = ZS_PRECISION_F32X2},
        {"large frames for a measure", measure, whole, "-1:1", .level = 4},
        {"large frames for a mesh", mesh, whole, "-1:1", .level = 4},
        {"large frames for a pruned mesh", mesh, pruned.data, "-1:1", .level = 5},
        {"large frames for rays", render, whole, "-1:1", .level = 0},
    };
    for (size_t i = 0; i < COUNT(jobs); i++) compare(&jobs[i], folder, false);
    free(whole), free(pruned.data);
}

static uint64_t threads_a_slice(uint64_t cost, zs_layout layout, zs_regions regions) {
    zs_model model = {.tape = {.length = 100000, .cost[3] = cost}};
    const zs_evaluation how = {{.kind = ZS_KIND_AF1, .precision = ZS_PRECISION_F32}, layout, 1};
    return zs_threads_per_slice(&(zs_backend){.model = &model}, &(zs_gpu_size){100, 64, 0}, how,
                                (zs_effort){1, regions});
}

/* Needs no GPU. */
static void test_estimates(void) {
    zs_region seed;
    const uint64_t short_tape = threads_a_slice(100, ZS_LAYOUT_POINT, (zs_regions){0});
    const uint64_t long_tape = threads_a_slice(400000, ZS_LAYOUT_INTERPRETED, (zs_regions){0});
    const uint64_t pruned =
        threads_a_slice(400000, ZS_LAYOUT_INTERPRETED, (zs_regions){.seed = &seed, .longest = 50});
    CHECK(short_tape > 1e8 && long_tape < 1e5 && pruned > 1e7, "%.2g, %.2g and %.2g threads",
          (double)short_tape, (double)long_tape, (double)pruned);
}

int main(void) {
    need_device();
    test_estimates();
    if (!on_gpu()) return test_result();
    char folder[] = "slices-XXXXXX";
    if (!mkdtemp(folder)) return 1;
    for (size_t i = 0; i < COUNT(works); i++)
        if (!works[i].host_only && works[i].run != solve) compare(&works[i], folder, true);
    compare(&(work){"a long list", digest, DISC, "-1:1.1", .level = 13}, folder, true);
    test_large_frames(folder);
    CHECK(rmdir(folder) == 0, "a file was left");
    return test_result();
}
