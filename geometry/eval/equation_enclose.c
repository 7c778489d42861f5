/* The closest enclosure of f on one box: by its slopes where it is continuous, and else in pieces. */
#include "geometry/eval/equation.h"

/* Given:  f is defined and continuous on the box, so f(p) - f(q) lies in the sum of d[k] (p[k] - q[k]).
 * Bound:  q is the centre. Along an axis where d keeps its sign, the extremes lie on the two faces, so each
 *         bound takes q and p on its own face, and that term vanishes. */
static double bound_from_slopes(zs_equation *equation, const zs_box *box, const svna_f64_slopes *f,
                                bool upper) {
    zs_box from = zs_box_part_way(box, 0.5);
    zs_enclosure change = zs_point(0);
    for (int k = 0; k < 3; k++) {
        const zs_enclosure slope = svna_f64_interval_of(f->d[k].lo, f->d[k].hi), side = box->side[k];
        if (slope.lo >= 0 || slope.hi <= 0)
            from.side[k] = zs_point((slope.lo >= 0) == upper ? side.hi : side.lo);
        else
            change = svna_f64_interval_add(
                change, svna_f64_interval_mul(slope, svna_f64_interval_sub(side, from.side[k])));
    }
    const zs_enclosure bound = svna_f64_interval_add(zs_equation_range(equation, &from), change);
    return bound.flags ? NAN : upper ? bound.hi : bound.lo;
}

zs_ranges zs_equation_enclose(zs_equation *equation, const zs_box *box, svna_f64_slopes *slopes) {
    *slopes = zs_equation_slopes(equation, box);
    if (svna_f64_interval_is_empty(slopes->f)) return (zs_ranges){.never_zero = true};
    if (slopes->f.flags) return zs_pieces_enclose(equation, box);
    const zs_box centre = zs_box_part_way(box, 0.5);
    if (equation->polynomial) zs_polynomial_narrow(equation, box, &centre, slopes);
    const double lo = bound_from_slopes(equation, box, slopes, false),
                 hi = bound_from_slopes(equation, box, slopes, true);
    const zs_enclosure f = svna_f64_interval_narrow(slopes->f, lo, hi);
    if (f.lo > 0 || f.hi < 0) return (zs_ranges){{f}, 1, true};
    const bool underflows = fmin(-f.lo, f.hi) < DBL_MIN;
    return (zs_ranges){{f}, 1, underflows && zs_pieces_miss_zero(equation, box)};
}
