/* Proves the bounds that geometry/data/network/units.inl takes for the dip of SiLU, a S(-h) with h = a + leak
 * a^3, by bisection on intervals. */
#include "geometry/data/network/network.h"
#include "svna/svna.h"
#include "tests/support/check.h"

typedef svna_f64_interval range;
#define ADD svna_f64_interval_add
#define MUL svna_f64_interval_mul
#define EXP svna_f64_interval_exp

enum { DIP, DENSITY, THIRD_DERIVATIVE, DEEPEST = 52 };

static range number(double a) {
    return svna_f64_interval_of(a, a);
}

static range line(double constant, double factor, range x) {
    return ADD(number(constant), MUL(number(factor), x));
}

/* s1 to s3 are the derivatives of the logistic function S at h, and h1 to h3 those of h at a. */
static range quantity(int which, range a, range leak) {
    const range cubic = MUL(leak, MUL(a, a)), h = MUL(a, line(1, 1, cubic));
    const range h1 = line(1, 3, cubic), h2 = line(0, 6, MUL(leak, a)), h3 = line(0, 6, leak);
    const range tail = svna_f64_interval_div(number(1), line(1, 1, EXP(h)));
    const range s1 = MUL(tail, line(1, -1, tail)), s2 = MUL(s1, line(-1, 2, tail)),
                s3 = MUL(s1, line(1, -6, s1));
    if (which != THIRD_DERIVATIVE) return MUL(a, which == DIP ? tail : MUL(h1, s1));
    const range second = ADD(MUL(s2, MUL(h1, h1)), MUL(s1, h2));
    const range third =
        ADD(ADD(MUL(s3, MUL(h1, MUL(h1, h1))), line(0, 3, MUL(s2, MUL(h1, h2)))), MUL(s1, h3));
    return ADD(line(0, 3, second), MUL(a, third));
}

/* Whether the quantity's size is at most bound exp(-decay a). */
static bool is_bounded(int which, double bound, double decay, range a, range leak, int depth) {
    const range size = svna_f64_interval_abs(MUL(quantity(which, a, leak), EXP(line(0, decay, a))));
    if (size.hi <= bound || depth == DEEPEST) return size.hi <= bound;
    range *wider = a.hi - a.lo > (leak.hi - leak.lo) * (1 + a.hi * a.hi * a.hi) ? &a : &leak;
    const range whole = *wider;
    wider->hi = (whole.lo + whole.hi) / 2;
    if (!is_bounded(which, bound, decay, a, leak, depth + 1)) return false;
    *wider = svna_f64_interval_of(wider->hi, whole.hi);
    return is_bounded(which, bound, decay, a, leak, depth + 1);
}

int main(void) {
    static const double bounds[] = {[DIP] = 0.279, [DENSITY] = 0.5, [THIRD_DERIVATIVE] = 0.309};
    const range a = svna_f64_interval_of(0, 40), leak = svna_f64_interval_of(0, 1.000001 * ZS_MOST_CUBIC);
    for (int which = DIP; which <= THIRD_DERIVATIVE; which++) {
        CHECK(is_bounded(which, bounds[which], 0, a, leak, 0), "quantity %d", which);
        CHECK(is_bounded(which, 0.669, 0.5, a, leak, 0), "quantity %d, far from 0", which);
    }
    CHECK(!is_bounded(DIP, 0.278, 0, a, leak, 0), "a bound below the peak must fail");
    return test_result();
}
