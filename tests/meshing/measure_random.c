/* Seeded random models. All the brackets on one solid must meet, whatever the grid and the arithmetic; and
 * emulated rounding must give the same bits on the device under test as on one CPU thread. */
#include "tests/meshing/measure.h"
#include "tests/support/random_model.h"
#include "tests/support/random_scene.h"

static const char *const boxes[] = {"-1.3:0.9", "-1.3:0.9,-0.4:1", "-1.3:0.9,-0.4:1,-1:0.7"};

static void narrow(zs_bracket *common, zs_bracket b) {
    common->lo = fmax(common->lo, b.lo), common->hi = fmin(common->hi, b.hi);
}

static void meet(zs_measure_info *common, const zs_measure_info *info) {
    CHECK(info->volume.lo >= 0 && info->volume.lo <= info->volume.hi, "[%a, %a]", info->volume.lo,
          info->volume.hi);
    narrow(&common->volume, info->volume);
    for (int axis = 0; axis < 3; axis++) narrow(&common->centre[axis], info->centre[axis]);
}

/* Returns whether the solid is proven to fill a part of the box, and not all. */
static bool check_model(const zs_model *model, int dimension, int finest, long number) {
    zs_options options = options_for(boxes[dimension - 1], finest);
    options.dimension = dimension, options.rounding = twin_rounding(), options.threads = 3;
    options.forms = number % 5 == 4 ? offered_forms(ZS_FORMS_AA) : ZS_FORMS_AF1;
    zs_options padded = options;
    padded.cell_size = ldexp(3, -finest + 1);
    zs_measure_info common = measure_of(model, options);
    const zs_options twins[] = {options, padded};
    for (int i = 0; i < 2; i++) {
        zs_options alone = twins[i];
        alone.device = exact_twin(), alone.threads = 1;
        const zs_measure_info ours = i ? measure_of(model, padded) : common,
                              theirs = measure_of(model, alone);
        CHECK(same_brackets(&ours, &theirs), "model %ld: [%a, %a] and [%a, %a]", number, ours.volume.lo,
              ours.volume.hi, theirs.volume.lo, theirs.volume.hi);
        meet(&common, &ours);
    }
    options.rounding = ZS_ROUNDING_NATIVE, options.forms = ZS_FORMS_AF1;
    for (options.level = 0; options.level < finest; options.level++) {
        const zs_measure_info info = measure_of(model, options);
        meet(&common, &info);
    }
    /* These owe nothing to forms, planes or pruning. */
    options.device = ZS_DEVICE_CPU, options.flags = ZS_NO_PRUNING, options.forms = ZS_FORMS_INTERVAL;
    options.precision = ZS_PRECISION_F64, options.level = finest + (dimension == 1   ? 6
                                                                    : dimension == 2 ? 2
                                                                                     : 0);
    const zs_measure_info plain = measure_of(model, options);
    meet(&common, &plain);

    CHECK(common.volume.lo <= common.volume.hi, "model %ld: volumes %.17g > %.17g", number, common.volume.lo,
          common.volume.hi);
    for (int axis = 0; axis < 3 && common.volume.lo > 0; axis++)
        CHECK(common.centre[axis].lo <= common.centre[axis].hi, "model %ld, axis %d", number, axis);
    return common.volume.lo > 0 && plain.volume.lo < plain.volume.hi;
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    long telling = 0;
    const long models = test_cases(on_gpu() ? 9 : 150), scenes = test_cases(on_gpu() ? 3 : 9);
    for (long i = 0; i < models + scenes; i++) {
        const int dimension = 3 - (int)(i % 3);
        zs_model *model = NULL;
        if (i < models) {
            random_model m = make_random_model(&state, dimension, i % 4 == 0);
            MUST(zs_model_trace(&model, trace_random_model, &m));
        } else {
            char *text = random_scene(&state, dimension, i % 2);
            model = model_of(text);
            free(text);
        }
        telling += check_model(model, dimension, dimension == 3 ? 5 : dimension == 2 ? 7 : 9, i);
        zs_model_destroy(model);
    }
    CHECK(telling >= (models + scenes) / 6, "only %ld solids have a surface", telling);
    return test_result();
}
