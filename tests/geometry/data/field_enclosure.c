/* Enclosures of random fields hold the exact trilinear values, and small ones hold little more: on boxes of
 * grid coordinates, and on the engine's cells through a warp. */
#include <float.h>
#include <mpfr.h>

#include "engine/engine.h"
#include "geometry/data/field/field.h"
#include "geometry/eval/taylor.h"
#include "svna/svna.h"
#include "tests/geometry/data/field.h"

/* Enough for the sums below to be exact, or as good as exact beside the least of a field's samples. */
enum { BITS = 2600, MOST_SIDE = 40 };

typedef struct subject {
    zs_field *field;
    zs_field_options options;
    double samples[MOST_SIDE * MOST_SIDE * MOST_SIDE], size;
    bool complete;
} subject;

static subject s;
static mpfr_t exact, before, term, factor, p[3];

static double random_sample(uint64_t *state, int kind, double scale) {
    switch (kind) {
    case 0: return random_below(state, 256);
    case 1: return random_below(state, 65536) - 32768;
    case 2: return random_below(state, 65536);
    case 3: return (int32_t)random_bits(state);
    case 4: return 1000000001 + random_below(state, 100);
    case 5: return (float)random_between(state, -1, 1);
    case 6: return (float)ldexp(random_between(state, -1, 1), random_below(state, 280) - 152);
    case 7: return ldexp(random_between(state, -1, 1), random_below(state, 2100) - 1076);
    default: return scale * random_between(state, -1, 1);
    }
}

static void make_subject(uint64_t *state, int kind) {
    static const double scales[] = {1, 1, 1e-42, 1e-60, 1e-310, 3e38, 1e60, DBL_MAX};
    const double scale = scales[random_below(state, COUNT(scales))];
    const int holes = kind >= 5 && random_below(state, 3) == 0 ? 2 << random_below(state, 8) : 0;
    s.options = zs_default_field_options(), s.options.type = ZS_SAMPLE_F64;
    size_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        total *= s.options.counts[axis] =
            1 + (size_t)random_below(state, random_below(state, 3) ? MOST_SIDE : 4);
        s.options.origin[axis] = random_between(state, -1.2, -0.5);
        s.options.spacing[axis] = random_between(state, 1, 2.5) / (double)s.options.counts[axis];
        if (!random_below(state, 4)) s.options.origin[axis] *= -1, s.options.spacing[axis] *= -1;
    }
    s.size = 0, s.complete = !holes;
    for (size_t i = 0; i < total; i++) {
        s.samples[i] = random_sample(state, kind, scale), s.size = fmax(s.size, fabs(s.samples[i]));
        if (holes && !random_below(state, holes)) s.samples[i] = i % 2 ? NAN : -INFINITY;
    }
    zs_field_destroy(s.field);
    MUST(zs_field_create(&s.field, s.samples, &s.options));
}

/* The field at the grid coordinates p, by its definition as a weighted sum. False where it is undefined. */
static bool exact_value(void) {
    mpfr_set_zero(exact, 1);
    for (int corner = 0; corner < 8; corner++) {
        size_t index = 0;
        mpfr_set_ui(term, 1, MPFR_RNDN);
        for (int axis = 2; axis >= 0; axis--) {
            const size_t count = s.options.counts[axis];
            mpfr_set(factor, p[axis], MPFR_RNDN);
            if (mpfr_sgn(factor) < 0) mpfr_set_zero(factor, 1);
            if (mpfr_cmp_ui(factor, count - 1) > 0) mpfr_set_ui(factor, count - 1, MPFR_RNDN);
            index = index * count + mpfr_get_ui(factor, MPFR_RNDD) + (size_t)(corner >> axis & 1);
            mpfr_frac(factor, factor, MPFR_RNDN);
            if (!(corner >> axis & 1)) mpfr_ui_sub(factor, 1, factor, MPFR_RNDN);
            mpfr_mul(term, term, factor, MPFR_RNDN);
        }
        if (mpfr_zero_p(term)) continue;
        if (!isfinite(s.samples[index])) return false;
        mpfr_mul_d(term, term, s.samples[index], MPFR_RNDN);
        mpfr_add(exact, exact, term, MPFR_RNDN);
    }
    return true;
}

static bool holds(double lo, double hi) {
    return lo <= hi && mpfr_cmp_d(exact, lo) >= 0 && mpfr_cmp_d(exact, hi) <= 0;
}

static bool check_value(zs_enclosure e) {
    const bool defined = exact_value();
    CHECK(defined ? !(e.flags & SVNA_NOWHERE_DEFINED) && holds(e.lo, e.hi) : e.flags & SVNA_MAYBE_UNDEFINED,
          "%a, defined %d, in [%a, %a] with flags %u", mpfr_get_d(exact, MPFR_RNDN), defined, e.lo, e.hi,
          e.flags);
    CHECK(!s.complete || !e.flags, "flags %u", e.flags);
    return defined;
}

static zs_patch64 patch_of(const double lo[3], const double hi[3], bool narrow) {
    const double box[6] = {lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]};
    float floats[6];
    for (int k = 0; k < 6; k++) floats[k] = (float)box[k];
    zs_patch64 wide;
    zs_patch32 f;
    zs_field_kind.f64.patches(s.field->data.view.block, 1, box, 1, &wide);
    if (!narrow) return wide;
    zs_field_kind.f32.patches(s.field->data.view.block, 1, floats, 1, &f);
    return (zs_patch64){f.lo,
                        f.hi,
                        f.rest_lo,
                        f.rest_hi,
                        {f.origin[0], f.origin[1], f.origin[2]},
                        {f.slope[0], f.slope[1], f.slope[2]},
                        f.flags};
}

static void set_point(uint64_t *state, const double lo[3], const double hi[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double choices[4] = {lo[axis], hi[axis], floor(hi[axis]),
                                   random_between(state, lo[axis], hi[axis])};
        mpfr_set_d(p[axis], fmin(fmax(choices[random_below(state, 4)], lo[axis]), hi[axis]), MPFR_RNDN);
    }
}

/* Each partial holds the difference quotients along its axis. */
static void check_partials(uint64_t *state, const double lo[3], const double hi[3], bool narrow) {
    const double box[6] = {lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]};
    float floats[6];
    for (int k = 0; k < 6; k++) floats[k] = (float)box[k];
    zs_partials64 wide;
    zs_partials32 f;
    zs_field_kind.f64.partials(s.field->data.view.block, 1, box, 7, &wide);
    zs_field_kind.f32.partials(s.field->data.view.block, 1, floats, 7, &f);
    for (int turn = 0; turn < 6 && !(narrow ? f.flags : wide.flags); turn++) {
        const int axis = turn % 3;
        set_point(state, lo, hi);
        const double from = mpfr_get_d(p[axis], MPFR_RNDN), to = random_between(state, lo[axis], hi[axis]);
        if (from == to || to > hi[axis] || !exact_value()) continue;
        mpfr_set(before, exact, MPFR_RNDN);
        mpfr_set_d(p[axis], to, MPFR_RNDN);
        if (!exact_value()) continue;
        mpfr_sub(exact, exact, before, MPFR_RNDN);
        mpfr_sub_d(term, p[axis], from, MPFR_RNDN);
        mpfr_div(exact, exact, term, MPFR_RNDN);
        const double least = narrow ? f.least[axis] : wide.least[axis],
                     most = narrow ? f.most[axis] : wide.most[axis];
        CHECK(holds(least, most), "the quotient %a in [%a, %a]", mpfr_get_d(exact, MPFR_RNDN), least, most);
    }
}

static long models_checked;

static void check_taylor_model(uint64_t *state, const double lo[3], const double hi[3]) {
    double centre[3], half[3];
    for (int k = 0; k < 3; k++) centre[k] = (lo[k] + hi[k]) / 2, half[k] = (hi[k] - lo[k]) / 2 + 0x1p-30;
    zs_taylor m;
    if (!zs_field_expand(s.field->data.view.block, centre, half, &m)) return;
    models_checked++;
    for (int point = 0; point < 8; point++) {
        set_point(state, lo, hi);
        check_value(m.range);
        long double e[3], quadratic = m.centre;
        for (int k = 0; k < 3; k++) e[k] = (mpfr_get_ld(p[k], MPFR_RNDN) - centre[k]) / half[k];
        for (int k = 0; k < 3; k++)
            quadratic +=
                e[k] * (m.slope[k] + m.square[k] * e[k]) + m.cross[k] * e[(k + 1) % 3] * e[(k + 2) % 3];
        CHECK(fabsl(mpfr_get_ld(exact, MPFR_RNDN) - quadratic) <= m.err, "%La, within %a", quadratic, m.err);
    }
}

/* At both ends and at an integer between them along each axis, and at random points. */
static void check_box(uint64_t *state, bool narrow) {
    double lo[3], hi[3], least = INFINITY, greatest = -INFINITY;
    const double width = ldexp(1, random_below(state, 3) ? -random_below(state, 25) : random_below(state, 7));
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = random_between(state, -1 - width, (double)s.options.counts[axis]);
        if (!random_below(state, 4)) lo[axis] = round(lo[axis]);
        hi[axis] = lo[axis] +
                   width * (random_below(state, 4) ? random_between(state, 0, 1) : random_below(state, 2));
        if (!random_below(state, 12)) lo[axis] = hi[axis] = random_below(state, 2) ? -1 : MOST_SIDE;
        if (narrow) lo[axis] = (float)lo[axis], hi[axis] = (float)hi[axis];
    }
    check_partials(state, lo, hi, narrow);
    check_taylor_model(state, lo, hi);
    const zs_patch64 patch = patch_of(lo, hi, narrow);
    int defined = 0;
    for (int point = 0; point < 32; point++) {
        for (int axis = 0, digits = point; axis < 3; axis++, digits /= 3) {
            const double choices[3] = {lo[axis], hi[axis], floor(hi[axis])};
            const double at = point < 27 ? choices[digits % 3] : random_between(state, lo[axis], hi[axis]);
            mpfr_set_d(p[axis], fmin(fmax(at, lo[axis]), hi[axis]), MPFR_RNDN);
        }
        if (!check_value((zs_enclosure){patch.lo, patch.hi, patch.flags})) continue;
        defined++;
        least = fmin(least, mpfr_get_d(exact, MPFR_RNDN)),
        greatest = fmax(greatest, mpfr_get_d(exact, MPFR_RNDN));
        for (int axis = 0; axis < 3; axis++) {
            mpfr_sub_d(term, p[axis], patch.origin[axis], MPFR_RNDN);
            mpfr_mul_d(term, term, patch.slope[axis], MPFR_RNDN);
            mpfr_sub(exact, exact, term, MPFR_RNDN);
        }
        CHECK(holds(patch.rest_lo, patch.rest_hi), "the rest %a in [%a, %a]", mpfr_get_d(exact, MPFR_RNDN),
              patch.rest_lo, patch.rest_hi);
    }
    if (width > 0.5 || s.size > 1e30 || s.size < 1e-30) return;
    const double slack = 64 * s.size * (narrow ? 0x1p-24 : 0x1p-53);
    CHECK(patch.flags == (defined == 32 ? 0
                          : defined     ? 1
                                        : 3),
          "flags %u with %d defined", patch.flags, defined);
    if (defined)
        CHECK(patch.lo >= least - slack && patch.hi <= greatest + slack, "[%a, %a] for [%a, %a]", patch.lo,
              patch.hi, least, greatest);
}

/* The field at (x + y / 2, y - x z, z^2 - 1 / 2), less a multiple of x + y / 2, which has forms cancel. The
 * factor is a parameter, so that one kernel serves. */
static zs_expr warped(zs_expr x, zs_expr y, zs_expr z, void *unused) {
    (void)unused;
    const zs_expr u = zs_add(x, zs_mul(y, 0.5));
    const zs_expr f = zs_sample(s.field, u, zs_sub(y, zs_mul(x, z)), zs_sub(zs_sqr(z), 0.5));
    return zs_sub(zs_mul(f, 2), zs_add(f, zs_mul(u, zs_parameter("tilt", s.size / 4))));
}

/* The coordinates have few digits, so the warp is exact in doubles. */
static bool exact_warped(const double q[3]) {
    const double at[3] = {q[0] + q[1] / 2, q[1] - q[0] * q[2], q[2] * q[2] - 0.5};
    for (int axis = 0; axis < 3; axis++) {
        mpfr_set_d(p[axis], at[axis], MPFR_RNDN);
        mpfr_sub_d(p[axis], p[axis], s.options.origin[axis], MPFR_RNDN);
        mpfr_div_d(p[axis], p[axis], s.options.spacing[axis], MPFR_RNDN);
    }
    if (!exact_value()) return false;
    mpfr_set_d(term, at[0], MPFR_RNDN);
    mpfr_mul_d(term, term, s.size / 4, MPFR_RNDN);
    mpfr_sub(exact, exact, term, MPFR_RNDN);
    return true;
}

static void enclose_children(zs_engine *engine, zs_cell parent, int level, zs_enclosure children[8]) {
    zs_backend *backend = engine->backend;
    ZS_BACKEND_SCOPE(backend);
    zs_cell_list list = {.count = 1};
    zs_buffer out;
    MUST(zs_memory_take(backend, 1, sizeof parent, &list.keys));
    MUST(zs_memory_take(backend, 8, sizeof *children, &out));
    MUST(backend->ops->upload(backend, list.keys.data, &parent, sizeof parent));
    const zs_batch batch =
        zs_engine_batch(engine, list, level, zs_plan_cells(engine, level, engine->options.rounding));
    MUST(backend->ops->enclose(backend, &batch, out.data));
    MUST(backend->ops->download(backend, children, out.data, 8 * sizeof *children));
    zs_memory_give(backend, &list.keys), zs_memory_give(backend, &out);
}

static void check_cells(uint64_t *state, int turn) {
    zs_options options = options_for("-1:1", 0);
    options.forms = (zs_forms)(turn % 3), options.precision = turn % 2 ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
    options.rounding = turn % 4 < 2 ? ZS_ROUNDING_NATIVE : ZS_ROUNDING_EMULATED;
    zs_engine *engine = engine_tracing(warped, NULL, options);
    for (int level = 1; level <= 18; level++) {
        uint64_t index[3];
        for (int axis = 0; axis < 3; axis++) index[axis] = (uint64_t)random_below(state, 1 << (level - 1));
        zs_enclosure children[8];
        enclose_children(engine, key_of(index, 3), level, children);
        for (int point = 0; point < 32; point++) {
            double q[3], value = 0;
            for (int axis = 0; axis < 3; axis++) {
                const double within = point < 24 ? random_below(state, 2) : random_below(state, 65) / 64.0;
                q[axis] = ldexp(2 * (double)index[axis] + (point >> axis & 1) + within, 1 - level) - 1;
            }
            const zs_enclosure e = children[point % 8];
            const bool defined = exact_warped(q);
            CHECK(defined ? !(e.flags & SVNA_NOWHERE_DEFINED) && holds(e.lo, e.hi)
                          : e.flags & SVNA_MAYBE_UNDEFINED,
                  "turn %d, level %d: %a in [%a, %a]", turn, level, mpfr_get_d(exact, MPFR_RNDN), e.lo, e.hi);
            if (point != 31 || s.size > 1e30 || s.size < 1e-30) continue;
            MUST(zs_engine_evaluate(engine, q, 1, &value));
            const double slack = s.size * (turn % 2 ? 1e-4 : 1e-12);
            CHECK(defined ? holds(value - slack, value + slack) : isnan(value), "turn %d: the value %a", turn,
                  value);
        }
    }
    zs_engine_destroy(engine);
}

int main(void) {
    need_device();
    mpfr_inits2(BITS, exact, before, term, factor, p[0], p[1], p[2], (mpfr_ptr)NULL);
    uint64_t state = test_seed();
    for (int turn = 0; turn < test_cases(on_gpu() ? 13 : 130); turn++) {
        make_subject(&state, turn % 13);
        for (int box = 0; box < 60; box++) check_box(&state, box % 2);
        check_cells(&state, turn);
    }
    zs_field_destroy(s.field);
    CHECK(models_checked > 0, "no Taylor model was made");
    mpfr_clears(exact, before, term, factor, p[0], p[1], p[2], (mpfr_ptr)NULL);
    return test_result();
}
