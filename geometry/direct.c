#include "zerosieve/direct.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/model.h"

static zs_status check(const zs_direct *d) {
    if (d->dimension < 1 || d->dimension > 3)
        return ZS_FAIL(ZS_BAD_INPUT, "a direct callback's dimension is 1, 2 or 3, not %d", d->dimension);
    if (d->precision != ZS_PRECISION_F32 && d->precision != ZS_PRECISION_F64)
        return ZS_FAIL(ZS_BAD_INPUT, "a direct callback's precision is f32 or f64");
    if (d->forms == ZS_FORMS_AA)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "a direct callback takes af1 or interval; it may use svna's AA inside");
    if ((unsigned)d->forms > ZS_FORMS_INTERVAL || (unsigned)d->rounding > ZS_ROUNDING_IGNORE)
        return ZS_FAIL(ZS_BAD_INPUT, "a direct callback's forms or rounding is none of the known values");
    static const char *const names[4] = {"f32_af1", "f64_af1", "f32_interval", "f64_interval"};
    const bool set[4] = {d->f32_af1 != NULL, d->f64_af1 != NULL, d->f32_interval != NULL,
                         d->f64_interval != NULL};
    const int wanted = (d->forms == ZS_FORMS_INTERVAL ? 2 : 0) + (d->precision == ZS_PRECISION_F64);
    for (int i = 0; i < 4; i++)
        if (set[i] && i != wanted)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "a direct callback has %s set, but its forms and precision call for %s", names[i],
                           names[wanted]);
    if (!set[wanted] && !d->cuda_source)
        return ZS_FAIL(ZS_BAD_INPUT, "a direct callback needs %s or cuda_source", names[wanted]);
    return ZS_OK;
}

zs_status zs_model_direct(zs_model **out, const zs_direct *direct) {
    if (out) *out = NULL;
    if (!out || !direct) return ZS_FAIL(ZS_BAD_INPUT, "zs_model_direct was given NULL");
    zs_direct merged = zs_default_direct();
    ZS_TAKE_OPTIONS(&merged, direct, zs_direct);
    ZS_TRY(check(&merged));
    zs_model *model = calloc(1, sizeof *model);
    zs_direct *copy = malloc(sizeof *copy);
    char *source = merged.cuda_source ? strdup(merged.cuda_source) : NULL;
    if (!model || !copy || (merged.cuda_source && !source)) {
        free(model);
        free(copy);
        free(source);
        return ZS_FAIL_MEMORY();
    }
    *copy = merged;
    copy->cuda_source = source;
    *model = (zs_model){.references = 1, .dimension = merged.dimension, .direct = copy};
    model->tape.axes = (uint8_t)((1u << merged.dimension) - 1);
    *out = model;
    return ZS_OK;
}

bool zs_model_runs_on_cpu(const zs_model *model) {
    const zs_direct *direct = model->direct;
    return !direct || direct->f32_af1 || direct->f64_af1 || direct->f32_interval || direct->f64_interval;
}
