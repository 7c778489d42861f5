/* From level 6 on, the default keeps at most 2% more cells than intervals do, and pruning at most 1% more
 * than the whole tape. With an argument, it goes that many levels deeper and prints the greatest ratios. */
#include "tests/support/support.h"

static int deeper;

static double greatest_ratio(const zs_model *model, zs_options ours, zs_options theirs, int last) {
    zs_engine *engines[2];
    MUST(zs_engine_create(&engines[0], model, &ours));
    MUST(zs_engine_create(&engines[1], model, &theirs));
    double greatest = 0;
    for (int level = 6; level <= last; level++)
        greatest = fmax(greatest, (double)cells_at(engines[0], level) / (double)cells_at(engines[1], level));
    zs_engine_destroy(engines[0]), zs_engine_destroy(engines[1]);
    return greatest;
}

/* This destroys the model. */
static void check_model(const char *name, zs_model *model) {
    zs_options options = options_for(zs_model_box(model), 0), intervals = options, whole = options;
    intervals.forms = ZS_FORMS_INTERVAL, whole.flags = ZS_NO_PRUNING;
    const int last = zs_model_dimension(model) == 2 ? 7 + 2 * deeper : 6 + deeper;
    const double over_intervals = greatest_ratio(model, options, intervals, last);
    const double over_whole = greatest_ratio(model, options, whole, last);
    printf("%s, to level %d: %.4f of intervals' cells, %.4f of the whole tape's\n", name, last,
           over_intervals, over_whole);
    CHECK(over_intervals <= 1.02 && over_whole <= 1.01, "%s", name);
    zs_model_destroy(model);
}

int main(int argc, char **argv) {
    need_device();
    deeper = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    static const char *const own[] = {
        "sphere.zs",         "torus.zs",          "quartic.zs",           "tangle.zs",
        "gyroid.zs",         "curve.zs",          "../models/bracket.zs", "../models/gear.zs",
        "../models/knob.zs", "../models/lamp.zs", "../models/vase.zs"};
    for (size_t i = 0; i < COUNT(own); i++) {
        char path[4096];
        zs_model *model = NULL;
        snprintf(path, sizeof path, "%s/%s", scenes_folder(), own[i]);
        MUST(zs_model_load(&model, path, NULL));
        check_model(own[i], model);
    }
    static const char *const shared[] = {"bear.vm", "prospero.vm"};
    for (size_t i = 0; i < COUNT(shared); i++) {
        zs_model *model = shared_model(shared[i]);
        if (model) check_model(shared[i], model);
    }
    return test_result();
}
