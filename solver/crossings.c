/* Where f changes sign between two points: the secant method within a bracket. Halving takes over where f is
 * undefined, jumps or is badly scaled, so only its sign has to be right. */
#include "solver/cutter.h"

#define PRECISION 0x1p-24
enum { SECANT_STEPS = 6 };

static double next_trial(const zs_crossing *c, int step) {
    const double t = c->t - c->value * (c->t - c->earlier_t) / (c->value - c->earlier_value);
    const bool trusted = t > c->lo - PRECISION && t < c->hi + PRECISION && (step < SECANT_STEPS || step % 2);
    /* Keeping off the ends closes the bracket from the other side once the secant has converged. */
    return trusted ? fmin(fmax(t, c->lo + PRECISION / 2), c->hi - PRECISION / 2) : (c->lo + c->hi) / 2;
}

static void place_trial(zs_cutter *cutter, size_t index, int step) {
    const size_t each = (size_t)cutter->dimension;
    zs_crossing *c = &cutter->crossings[cutter->open[index]];
    const double t = next_trial(c, step), *from = cutter->points + c->inside * each,
                 *to = cutter->points + c->outside * each;
    c->earlier_t = c->t, c->earlier_value = c->value, c->t = t;
    for (size_t k = 0; k < each; k++) cutter->trials[index * each + k] = from[k] + t * (to[k] - from[k]);
}

zs_status zs_cutter_search(zs_cutter *cutter) {
    uint32_t count = cutter->first_crossing[cutter->count];
    for (uint32_t i = 0; i < count; i++) {
        zs_crossing *c = &cutter->crossings[i];
        c->lo = c->earlier_t = 0, c->hi = c->t = 1;
        c->earlier_value = cutter->values[c->inside], c->value = cutter->values[c->outside];
        cutter->open[i] = i;
    }
    for (int step = 0; count; step++) {
        for (uint32_t i = 0; i < count; i++) place_trial(cutter, i, step);
        ZS_TRY(zs_engine_evaluate_solid(cutter->solver->shape, cutter->trials, count, cutter->trial_values));
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            zs_crossing *c = &cutter->crossings[cutter->open[i]];
            c->value = cutter->trial_values[i];
            *(c->value < 0 ? &c->lo : &c->hi) = c->t;
            if (c->hi - c->lo > PRECISION)
                cutter->open[kept++] = cutter->open[i];
            else
                c->t = (c->lo + c->hi) / 2;
        }
        count = kept;
    }
    return ZS_OK;
}
