/* Sampling a quantity at points that are in a device's memory. */
#include "solver/sampler/sources.h"

/* Evaluates only the points that are wanted, after moving them to the front. */
static zs_status evaluate_wanted(zs_sampler *sampler, zs_samples host, size_t count, double *normals) {
    const size_t each = (size_t)sampler->dimension;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!host.wanted[i]) continue;
        for (size_t k = 0; k < each; k++) {
            host.points[kept * each + k] = host.points[i * each + k];
            if (normals) normals[kept * each + k] = zs_sampler_face_normal(sampler, (int)k);
        }
        kept++;
    }
    ZS_TRY(zs_sampler_evaluate(sampler, host.points, normals, kept, host.values));
    for (size_t i = count; i--;) host.values[i] = host.wanted[i] ? host.values[--kept] : 1;
    return ZS_OK;
}

static void run_on_host(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count) {
    const size_t each = (size_t)sampler->dimension;
    const bool on_face = sampler->place != ZS_IN_THE_SOLID;
    const zs_samples host = {.points = zs_runner_fetch(runner, samples.points, count * each, sizeof(double)),
                             .wanted = zs_runner_fetch(runner, samples.wanted, count, 1),
                             .values = calloc(count * (on_face ? 1 + each : 1), sizeof(double))};
    if (runner->status == ZS_OK)
        runner->status = host.values
                             ? evaluate_wanted(sampler, host, count, on_face ? host.values + count : NULL)
                             : ZS_FAIL_MEMORY();
    zs_runner_upload(runner, samples.values, host.values, count * sizeof(double));
    free(host.points);
    free(host.wanted);
    free(host.values);
}

void zs_sampler_run(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count, bool large) {
    const zs_model *model = sampler->quantity.kind == ZS_QUANTITY_MODEL ? sampler->quantity.data : NULL;
    if (runner->status != ZS_OK || count == 0) return;
    if (zs_sampler_is_constant(sampler)) {
        zs_runner_fill(runner, samples.values, count, sampler->quantity.number);
        return;
    }
    if (model && !model->direct && (large || runner->backend->can.host_memory)) {
        runner->status = zs_sampler_run_model(sampler, runner->backend, samples, count);
        samples.rule = sampler->rule;
        if (zs_run_check_samples(runner, &samples, count).sum[0] == 0) return;
    }
    run_on_host(sampler, runner, samples, count); /* this also reports a value that breaks the rule */
}
