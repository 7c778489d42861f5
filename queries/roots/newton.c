/* Interval Newton methods: see Neumaier, "Interval Methods for Systems of Equations", 1990, chapter 5. They
 * need only the slope enclosures that geometry/eval/gradient.inl guarantees, so f may have kinks. */
#include "queries/roots/system.h"

/* A function g with g(p) in at_centre + the sum of slope[k] (p[k] - centre[k]), for every p in the box. */
typedef struct row {
    zs_enclosure at_centre, slope[3];
    double centre_error; /* The approximate effect on g of rounding the centre's coordinates. */
} row;

typedef struct linear {
    zs_box centre;
    row rows[3]; /* One row for each equation that is continuous and has finite bounds. */
    int count;
} linear;

/* Returns false if the box is proven to hold no root. */
static bool linearise(zs_system *system, const zs_box *box, linear *out) {
    *out = (linear){.centre = zs_box_part_way(box, 0.5)};
    svna_f64_slopes f[3];
    for (int i = 0; i < system->dimension; i++) {
        zs_equation *equation = &system->equations[i];
        f[i] = zs_equation_slopes(equation, box);
        if (!svna_f64_interval_possibly_zero(f[i].f)) return false;
        if (equation->polynomial) zs_polynomial_narrow(equation, box, &out->centre, &f[i]);
        if (!svna_f64_interval_possibly_zero(f[i].f)) return false;
    }
    for (int i = 0; i < system->dimension; i++) {
        zs_equation *equation = &system->equations[i];
        row r = {.at_centre = zs_equation_range(equation, &out->centre)};
        const bool underflows =
            svna_f64_interval_possibly_zero(r.at_centre) && zs_width(r.at_centre) < 0x1p-900;
        if ((f[i].f.flags || underflows) && zs_pieces_miss_zero(equation, box)) return false;
        bool usable = !f[i].f.flags && !r.at_centre.flags && zs_is_bounded(r.at_centre);
        for (int k = 0; k < 3; k++) {
            r.slope[k] = svna_f64_interval_of(f[i].d[k].lo, f[i].d[k].hi);
            usable &= zs_is_bounded(r.slope[k]);
            r.centre_error +=
                DBL_EPSILON / 8 * svna_f64_interval_abs(r.slope[k]).lo * fabs(out->centre.side[k].lo);
        }
        if (usable) out->rows[out->count++] = r;
    }
    return true;
}

/* Returns a linear combination of the rows. The factors must be finite, but need not be accurate. */
static row combine(const linear *l, const double factors[3]) {
    row z = {0};
    for (int i = 0; i < l->count; i++) {
        if (factors[i] == 0) continue;
        z.centre_error += fabs(factors[i]) * l->rows[i].centre_error;
        const zs_enclosure factor = zs_point(factors[i]);
        z.at_centre = svna_f64_interval_add(z.at_centre, svna_f64_interval_mul(factor, l->rows[i].at_centre));
        for (int k = 0; k < 3; k++)
            z.slope[k] =
                svna_f64_interval_add(z.slope[k], svna_f64_interval_mul(factor, l->rows[i].slope[k]));
    }
    return z;
}

/* The state of Gauss-Jordan elimination on the midpoints of the slopes. */
typedef struct elimination {
    double factors[3][3]; /* Each row holds the coefficients of a linear combination of the equations. */
    double middles[3][3];
    int row_of[3]; /* The pivot row of each axis, or -1. */
    bool used[3];
} elimination;

static elimination start_elimination(const linear *l) {
    elimination e = {.factors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .row_of = {-1, -1, -1}};
    for (int i = 0; i < l->count; i++)
        for (int k = 0; k < 3; k++) e.middles[i][k] = zs_part_way(l->rows[i].slope[k], 0.5);
    return e;
}

/* Eliminates with one pivot: the largest entry, with each equation scaled by its own slopes. Returns false if
 * there is no pivot or the factors overflow. */
static bool eliminate(const zs_system *system, const linear *l, elimination *e) {
    int pivot = -1, axis = 0;
    double best = 0;
    for (int i = 0; i < l->count; i++) {
        double size = 0;
        for (int k = 0; k < 3; k++)
            size = fmax(size, zs_magnitude(l->rows[i].slope[k]) * zs_width(system->box.side[k]));
        for (int k = 0; k < 3 && !e->used[i]; k++) {
            const double share = fabs(e->middles[i][k]) * zs_width(system->box.side[k]) / size;
            if (e->row_of[k] < 0 && e->middles[i][k] != 0 && (pivot < 0 || share > best)) {
                best = share;
                pivot = i;
                axis = k;
            }
        }
    }
    if (pivot < 0) return false;
    e->used[pivot] = true;
    e->row_of[axis] = pivot;
    const double divisor = e->middles[pivot][axis];
    for (int k = 0; k < 3; k++) {
        e->middles[pivot][k] /= divisor;
        e->factors[pivot][k] /= divisor;
    }
    bool finite = true;
    for (int i = 0; i < l->count; i++) {
        const double times = i == pivot ? 0 : e->middles[i][axis];
        for (int k = 0; k < 3; k++) {
            e->middles[i][k] -= times * e->middles[pivot][k];
            e->factors[i][k] -= times * e->factors[pivot][k];
            finite &= isfinite(e->factors[i][k]) != 0;
        }
    }
    return finite;
}

/* Encloses g on the box without the term of one axis. With axis -1, every term is included. */
static zs_enclosure row_without(const row *g, const zs_box *box, const zs_box *centre, int axis) {
    zs_enclosure sum = g->at_centre;
    for (int k = 0; k < 3; k++) {
        if (k == axis || zs_is_zero(g->slope[k])) continue;
        sum = svna_f64_interval_add(
            sum, svna_f64_interval_mul(g->slope[k], svna_f64_interval_sub(box->side[k], centre->side[k])));
    }
    return sum;
}

/* Narrows the box by solving g = 0 for each coordinate in turn. Returns false if it becomes empty. */
static bool narrow_by(const row *g, zs_box *box, const zs_box *centre) {
    if (!svna_f64_interval_possibly_zero(row_without(g, box, centre, -1))) return false;
    for (int k = 0; k < 3; k++) {
        if (svna_f64_interval_possibly_zero(g->slope[k])) continue;
        const zs_enclosure step = svna_f64_interval_div(row_without(g, box, centre, k), g->slope[k]);
        box->side[k] =
            svna_f64_interval_intersect(box->side[k], svna_f64_interval_sub(centre->side[k], step));
        if (svna_f64_interval_is_empty(box->side[k])) return false;
    }
    return true;
}

/* Returns whether g varies over the box by no more than its rounding error. Every side counts as the longest,
 * so that a row which has only narrowed a short side does not qualify. */
static bool is_in_noise(const zs_system *system, const row *g, double extent) {
    double variation = 0;
    for (int k = 0; k < 3; k++)
        variation += zs_magnitude(g->slope[k]) * (extent * zs_width(system->box.side[k]));
    return variation <= 2 * fmax(zs_width(g->at_centre), g->centre_error);
}

/* A root is a zero of every combination of the equations. The combinations from every stage of elimination
 * are tried, because near a singular root the last stage has lost all but one of them. */
zs_narrowing zs_newton_narrow(zs_system *system, zs_box *box) {
    const zs_box before = *box;
    linear l;
    if (!linearise(system, box, &l)) return ZS_NO_ROOT;
    elimination e = start_elimination(&l);
    const double extent = zs_system_extent(system, box);
    bool in_noise = false;
    do {
        for (int i = 0; i < l.count; i++) {
            const row g = combine(&l, e.factors[i]);
            if (!narrow_by(&g, box, &l.centre)) return ZS_NO_ROOT;
            in_noise |= is_in_noise(system, &g, extent);
            system->equations[i].work += 8;
        }
    } while (l.count > 1 && eliminate(system, &l, &e));
    for (int k = 0; k < system->dimension; k++)
        if (zs_width(box->side[k]) < 0.75 * zs_width(before.side[k])) return ZS_NARROWED;
    return in_noise ? ZS_IN_NOISE : ZS_STUCK;
}

/* Computes Krawczyk's K = c - Y f(c) + (I - Y J)(box - c), for Y near the inverse of J. If K is strictly
 * inside the box, every matrix in J is regular, and the box holds exactly one root, which is in K. */
static bool krawczyk(zs_system *system, const zs_box *box, zs_box *image) {
    linear l;
    if (!linearise(system, box, &l) || l.count < system->dimension) return false;
    elimination e = start_elimination(&l);
    for (int k = 0; k < system->dimension; k++)
        if (!eliminate(system, &l, &e)) return false;
    *image = *box;
    for (int k = 0; k < system->dimension; k++) {
        row g = combine(&l, e.factors[e.row_of[k]]);
        g.slope[k] = svna_f64_interval_sub(g.slope[k], zs_point(1));
        image->side[k] = svna_f64_interval_sub(l.centre.side[k], row_without(&g, box, &l.centre, -1));
        if (!zs_is_bounded(image->side[k]) || !(zs_magnitude(g.slope[k]) < 1)) return false;
    }
    return true;
}

/* Narrows a box that holds exactly one root as far as possible. */
static void polish(zs_system *system, zs_box *box) {
    enum { MOST_STEPS = 200 };
    for (int step = 0; step < MOST_STEPS && zs_newton_narrow(system, box) == ZS_NARROWED; step++) continue;
    const zs_box point = zs_box_simplest(box);
    for (int i = 0; i < system->dimension; i++)
        if (!zs_is_zero(zs_equation_range(&system->equations[i], &point))) return;
    *box = point;
}

bool zs_newton_prove(zs_system *system, zs_box *box) {
    enum { TRIES = 8 };
    zs_box image = *box;
    for (int try = 0; try < TRIES; try++) {
        const zs_box around = zs_box_widened(zs_box_hull(image, box), system->dimension, ldexp(1, try - 4));
        if (!krawczyk(system, &around, &image)) return false;
        bool inside = true;
        for (int k = 0; k < system->dimension; k++)
            inside &= around.side[k].lo < image.side[k].lo && image.side[k].hi < around.side[k].hi;
        if (!inside) continue;
        *box = image;
        polish(system, box);
        return true;
    }
    return false;
}
