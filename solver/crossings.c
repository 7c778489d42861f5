/* Where f changes sign between the two points of each crossing. */
#include "solver/cutter.h"

#define PRECISION 0x1p-24
enum { PATIENCE = 6 };

static void place_trial(zs_cutter *cutter, size_t index) {
    const size_t each = (size_t)cutter->dimension;
    zs_crossing *c = &cutter->crossings[cutter->open[index]];
    const double *from = cutter->points + c->inside * each, *to = cutter->points + c->outside * each;
    c->t = svna_f64_bracket_next(&c->bracket, PRECISION, PATIENCE);
    for (size_t k = 0; k < each; k++) cutter->trials[index * each + k] = from[k] + c->t * (to[k] - from[k]);
}

zs_status zs_cutter_search(zs_cutter *cutter) {
    uint32_t count = cutter->first_crossing[cutter->count];
    for (uint32_t i = 0; i < count; i++) {
        zs_crossing *c = &cutter->crossings[i];
        c->bracket = (svna_f64_bracket){0, 1, cutter->values[c->inside], cutter->values[c->outside], 0};
        cutter->open[i] = i;
    }
    while (count) {
        for (uint32_t i = 0; i < count; i++) place_trial(cutter, i);
        ZS_TRY(zs_engine_evaluate_solid(cutter->solver->shape, cutter->trials, count, cutter->trial_values));
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            zs_crossing *c = &cutter->crossings[cutter->open[i]];
            svna_f64_bracket_close_in(&c->bracket, c->t, cutter->trial_values[i], PATIENCE);
            if (svna_f64_bracket_is_closed(&c->bracket, PRECISION))
                c->t = (c->bracket.lo + c->bracket.hi) / 2;
            else
                cutter->open[kept++] = cutter->open[i];
        }
        count = kept;
    }
    return ZS_OK;
}
