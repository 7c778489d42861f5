/* Opens and evaluates samplers of every kind, and checks their values. */
#include "solver/sampler/sampler.h"

#include <stdio.h>

#include "solver/sampler/sources.h"

static zs_status check_values(const zs_sampler *sampler, const double *points, size_t count,
                              const double *values) {
    static const char *const demands[] = {"must be finite", "must be positive and finite",
                                          "must be finite and not negative"};
    for (size_t i = 0; i < count; i++) {
        if (zs_obeys(sampler->rule, values[i])) continue;
        char value[32] = "undefined", place[96] = "";
        if (!isnan(values[i])) (void)snprintf(value, sizeof value, "%g", values[i]);
        for (int k = 0, at = 0; points && k < sampler->dimension; k++)
            at += snprintf(place + at, sizeof place - (size_t)at, "%s%g%s", k ? ", " : " at (",
                           points[i * sampler->dimension + k], k + 1 == sampler->dimension ? ")" : "");
        return ZS_FAIL(ZS_BAD_INPUT, "%s %s, but is %s%s", sampler->name, demands[sampler->rule], value,
                       place);
    }
    return ZS_OK;
}

zs_status zs_sampler_open(zs_sampler *sampler, const zs_engine *engine) {
    const zs_quantity given = sampler->quantity;
    sampler->dimension = engine->grid.dimension;
    if ((unsigned)given.kind > ZS_QUANTITY_ARRAY)
        return ZS_FAIL(ZS_BAD_INPUT, "%s has none of the known kinds of quantity", sampler->name);
    if (given.kind == ZS_QUANTITY_CALLBACK ? !given.function
                                           : given.kind != ZS_QUANTITY_NUMBER && !given.data)
        return ZS_FAIL(ZS_BAD_INPUT, "%s is NULL", sampler->name);
    if (given.kind == ZS_QUANTITY_FORMULA) ZS_TRY(zs_sampler_open_formula(sampler, given.data, engine));
    if (given.kind == ZS_QUANTITY_MODEL) ZS_TRY(zs_sampler_open_model(sampler, given.data, engine));
    if (given.kind == ZS_QUANTITY_ARRAY) ZS_TRY(zs_sampler_open_array(sampler));
    return zs_sampler_is_constant(sampler) ? check_values(sampler, NULL, 1, &sampler->quantity.number)
                                           : ZS_OK;
}

void zs_sampler_release(zs_sampler *sampler) {
    zs_engine_destroy(sampler->host);
    zs_engine_destroy(sampler->device);
}

zs_status zs_sampler_evaluate(zs_sampler *sampler, const double *points, const double *normals, size_t count,
                              double *values) {
    const zs_quantity *q = &sampler->quantity;
    if (count == 0) return ZS_OK;
    if (q->kind == ZS_QUANTITY_MODEL) {
        ZS_TRY(zs_sampler_evaluate_model(sampler, points, normals, count, values));
    } else if (q->kind == ZS_QUANTITY_CALLBACK) {
        if (!q->function(points, normals, count, values, (void *)q->data))
            return ZS_FAIL(ZS_CANCELLED, "cancelled by the callback for %s", sampler->name);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = q->kind == ZS_QUANTITY_NUMBER
                            ? q->number
                            : zs_sampler_look_up(sampler, points + i * sampler->dimension);
    }
    return check_values(sampler, points, count, values);
}
