/* Every operation's bounds at infinity hold its value, for random bounds, t and operands. */
#include "geometry/find_box/growth.h"
#include "geometry/graph/graph.h"
#include "svna/svna.h"
#include "tests/support/support.h"

static zs_term random_term(uint64_t *state, double no_bound) {
    const int pick = random_below(state, 12);
    if (pick < 2) return (zs_term){pick ? 0 : no_bound, 0};
    const double factor = pick < 5 ? random_below(state, 9) - 4 : random_between(state, -3, 3);
    return (zs_term){factor, factor != 0 && random_below(state, 3) ? 0.5 * (random_below(state, 11) - 4) : 0};
}

/* Exact for the operands' degrees, as t is a power of 4. */
static long double at(zs_term a, int log_t) {
    return a.factor * exp2l((long double)a.degree * log_t);
}

static zs_growth random_operand(uint64_t *state, int log_t, zs_enclosure *point) {
    for (;;) {
        zs_growth x = {random_term(state, -INFINITY), random_term(state, INFINITY), 0};
        if (!random_below(state, 4) && isfinite(x.lo.factor)) x.hi = x.lo;
        const double lo = fmax((double)at(x.lo, log_t), -1e40), hi = fmin((double)at(x.hi, log_t), 1e40);
        if (lo > hi) continue;
        const double values[] = {lo, hi, 0, random_between(state, lo, hi), random_between(state, -3, 3)};
        const double value = fmin(fmax(values[random_below(state, COUNT(values))], lo), hi);
        *point = (zs_enclosure){value, value, 0};
        return x;
    }
}

static bool meets(zs_growth z, int log_t, zs_enclosure value) {
    const long double lo = at(z.lo, log_t), hi = at(z.hi, log_t), slack = 0x1p-56L;
    if (value.flags & SVNA_NOWHERE_DEFINED) return z.flags & SVNA_MAYBE_UNDEFINED;
    if (value.flags) return true;
    return !(z.flags & SVNA_NOWHERE_DEFINED) && lo - slack * fabsl(lo) <= value.hi &&
           value.lo <= hi + slack * fabsl(hi);
}

int main(void) {
#define CODE(code, name, shape, ...) ZS_OP_##code,
    static const zs_op ops[] = {SVNA_OPS(CODE)};
#undef CODE
    uint64_t state = test_seed();
    for (long n = 0; n < test_cases(400000); n++) {
        const zs_op op = ops[(size_t)n % COUNT(ops)];
        const int start = random_below(&state, 7), integer = random_below(&state, 10) - 4;
        const int log_t = 2 * ((start + 1) / 2 + (random_below(&state, 2) ? 0 : random_below(&state, 12)));
        zs_growth x[3];
        zs_enclosure point[3];
        for (int k = 0; k < 3; k++)
            if (k && k >= zs_op_operands(op))
                x[k] = x[0], point[k] = point[0];
            else
                x[k] = random_operand(&state, log_t, &point[k]);
        const zs_enclosure value = zs_op_enclose(op, point, integer);
        const zs_growth z =
            zs_growth_apply(NULL, op, (const zs_growth *const[]){x, x + 1, x + 2}, integer, start);
        CHECK(meets(z, log_t, value) && meets(zs_growth_plain(zs_growth_range(z, start)), 0, value),
              "case %ld: %s(%a, %a, %a) is not from %a t^%g to %a t^%g at t = 2^%d", n, zs_op_name(op),
              point[0].lo, point[1].lo, point[2].lo, z.lo.factor, z.lo.degree, z.hi.factor, z.hi.degree,
              log_t);
        const zs_growth hull = zs_growth_hull(x[0], x[1], start);
        CHECK(meets(hull, log_t, point[0]) && meets(hull, log_t, point[1]), "case %ld: the hull", n);
    }
    return test_result();
}
