/* Runs the steps that cut a batch of cells, and finds where f changes sign along each crossing. */
#include "solver/cutter.h"

#define PRECISION 0x1p-24
enum { PATIENCE = 6, CELLS_A_PIECE = 64 };

static void place_trial(zs_cutter *cutter, size_t index) {
    const size_t each = (size_t)cutter->dimension;
    zs_crossing *c = &cutter->crossings[cutter->pending[index]];
    const double *from = cutter->points + c->inside * each, *to = cutter->points + c->outside * each;
    c->t = svna_f64_bracket_next(&c->bracket, PRECISION, PATIENCE);
    for (size_t k = 0; k < each; k++) cutter->trials[index * each + k] = from[k] + c->t * (to[k] - from[k]);
}

static zs_status find_roots(zs_cutter *cutter) {
    uint32_t count = cutter->first_crossing[cutter->count];
    for (uint32_t i = 0; i < count; i++) {
        zs_crossing *c = &cutter->crossings[i];
        c->bracket = (svna_f64_bracket){0, 1, cutter->values[c->inside], cutter->values[c->outside], 0};
        cutter->pending[i] = i;
    }
    while (count) {
        for (uint32_t i = 0; i < count; i++) place_trial(cutter, i);
        ZS_TRY(zs_engine_evaluate_solid(cutter->solver->shape, cutter->trials, count, cutter->trial_values));
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            zs_crossing *c = &cutter->crossings[cutter->pending[i]];
            svna_f64_bracket_close_in(&c->bracket, c->t, cutter->trial_values[i], PATIENCE);
            if (svna_f64_bracket_is_closed(&c->bracket, PRECISION))
                c->t = (c->bracket.lo + c->bracket.hi) / 2;
            else
                cutter->pending[kept++] = cutter->pending[i];
        }
        count = kept;
    }
    return ZS_OK;
}

static void for_each_cell(zs_cutter *cutter, zs_range_task task) {
    zs_backend *host = cutter->solver->shape->backend;
    if (host->can.host_memory)
        zs_host_for(host, cutter->count, CELLS_A_PIECE, task, cutter);
    else
        task(cutter, 0, cutter->count, 0);
}

zs_status zs_cutter_run(zs_cutter *cutter, zs_range_task place_points, void (*list_crossings)(zs_cutter *),
                        zs_range_task fill_results) {
    for_each_cell(cutter, place_points);
    ZS_TRY(zs_engine_evaluate_solid(cutter->solver->shape, cutter->points,
                                    (size_t)cutter->count * cutter->points_each, cutter->values));
    list_crossings(cutter);
    ZS_TRY(find_roots(cutter));
    for_each_cell(cutter, fill_results);
    return ZS_OK;
}
