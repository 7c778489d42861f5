/* What svna's tests share: the subject under test, and awkward numbers. */
#ifndef ZS_TESTS_SVNA_SVNA_EXACT_H
#define ZS_TESTS_SVNA_SVNA_EXACT_H

#include "svna/config.h"
#include "tests/support/check.h"
#include "tests/svna/svna_reference.h"
#include "tests/svna/svna_subject.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <string.h>

/* Holds any sum of doubles, each times a noise value, exactly. */
enum { EXACT_BITS = 2304 };

#define OP_NAME(CODE, name, SHAPE, ...) #name,
static const char *const op_names[] = {SVNA_OPS(OP_NAME)};
#undef OP_NAME

static inline int operand_count(operation op) {
    return row_operands(svna_rows[op]);
}

/* ZS_TEST_OPS, a list such as "sin,cos", leaves out the other operations. */
static inline int is_chosen(int op) {
    const char *list = getenv("ZS_TEST_OPS");
    if (!list || !*list) return 1;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(op_names[op]) && !strncmp(list, op_names[op], length)) return 1;
    }
    return 0;
}

static inline long subject_cases(long quick) {
    return (test_cases(quick) + tested.thinning - 1) / tested.thinning;
}

static inline void print_enclosure(const char *name, const enclosure *e) {
    printf("  %s: [%a, %a] flags %u, %a +- %a", name, e->lo, e->hi, e->flags, e->centre, e->err);
    for (int k = 0; k < MOST_SYMBOLS; k++)
        if (e->symbols >> k & 1) printf(" + %a e%d", e->slope[k], k);
    printf("\n");
}

/* Prints the case, for CHECK's format "%s". */
static inline const char *describe(const question *q, const answer *a) {
    static const char *const kinds[] = {"interval", "form",     "af1",     "value",
                                        "rounded",  "constant", "variable"};
    printf("f%d %s %s, n = %d\n", q->bits, kinds[q->kind], op_names[q->op], q->n);
    print_enclosure("x", &q->x);
    if (operand_count(q->op) > 1) print_enclosure("y", &q->y);
    if (operand_count(q->op) > 2) print_enclosure("w", &q->w);
    print_enclosure("z", &a->z);
    return "";
}

/* Devices differ in which NaN they make, and in nothing else. */
static inline int same_bits(double a, double b) {
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

static inline int same_answer(const answer *a, const answer *b) {
    int same = same_bits(a->z.lo, b->z.lo) && same_bits(a->z.hi, b->z.hi) && a->z.flags == b->z.flags &&
               same_bits(a->z.centre, b->z.centre) && same_bits(a->z.err, b->z.err) &&
               same_bits(a->range_lo, b->range_lo) && same_bits(a->range_hi, b->range_hi) &&
               a->z.symbols == b->z.symbols && a->inside == b->inside && a->outside == b->outside;
    for (int k = 0; k < MOST_SYMBOLS; k++) same = same && same_bits(a->z.slope[k], b->z.slope[k]);
    return same;
}

static inline answer ask(const question *q) {
    answer a = {0}, b = {0};
    if (!tested.ask(q, &a)) exit_without_gpu("there is no GPU");
    if (tested.twin)
        CHECK(tested.twin->ask(q, &b) && same_answer(&a, &b), "%s%s", describe(q, &a), describe(q, &b));
    return a;
}

/* ---- Numbers of one precision, held in doubles. ---- */

static inline int digits(int bits) {
    return bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
}

static inline double unit(int bits) {
    return ldexp(1, -digits(bits));
}

static inline double largest(int bits) {
    return bits == 32 ? FLT_MAX : DBL_MAX;
}

static inline double tiny(int bits) {
    return bits == 32 ? FLT_MIN : DBL_MIN;
}

/* Whether the subject may take a for zero. */
static inline int is_flushed(int bits, double a) {
    return tested.flushes && a != 0 && fabs(a) < tiny(bits);
}

/* Whether the subject is rigorous, but need not be sharp, at a number so small. */
static inline int is_near_underflow(int bits, double a) {
    return tested.flushes && a != 0 && fabs(a) <= 4 * tiny(bits) / unit(bits) / unit(bits);
}

/* The nearest number on that side of a, or a itself, that the subject allows as an interval's end. */
static inline double end_toward(int bits, double a, int side) {
    return !is_flushed(bits, a) ? a : a * side > 0 ? side * tiny(bits) : 0;
}

/* The nearest finite number. */
static inline double fit(int bits, double a) {
    a = fmax(fmin(a, largest(bits)), -largest(bits));
    return bits == 32 ? (float)a : a;
}

/* The number n places above a, or below for n < 0. */
static inline double step(int bits, double a, int n) {
    const float toward = n < 0 ? -INFINITY : INFINITY;
    for (n = abs(n); n; n--) a = bits == 32 ? nextafterf((float)a, toward) : nextafter(a, toward);
    return a;
}

static inline double rounded(int bits, mpfr_srcptr a, mpfr_rnd_t mode) {
    return bits == 32 ? mpfr_get_flt(a, mode) : mpfr_get_d(a, mode);
}

static inline double random_sign(uint64_t *state) {
    return random_below(state, 2) ? 1 : -1;
}

/* About +-2^exponent. A mantissa just above 1 makes rounding errors as large as they can be. */
static inline double random_near(uint64_t *state, int bits, int exponent) {
    const double mantissa = 1 + random_between(state, 0, random_below(state, 2) ? 1 : 0x1p-7);
    return fit(bits, random_sign(state) * ldexp(mantissa, exponent));
}

/* Ordinary, or anything, or where numbers or their products underflow or overflow. */
static inline int random_exponent(uint64_t *state, int bits) {
    const int top = ilogb(largest(bits)), p = digits(bits), jitter = random_below(state, p + 4);
    /* Here differences and residuals are flushed. */
    if (tested.flushes && !random_below(state, 4)) return 1 - top + random_below(state, 1 + 2 * jitter);
    switch (random_below(state, 12)) {
    case 0: return random_below(state, 2 * top + p) - top - p + 1;
    case 1: return -top + 3 - jitter;
    case 2: return top - jitter / 8;
    case 3: return -top / 2 + 2 - jitter / 2;
    case 4: return top / 2 + 2 - jitter / 4;
    case 5: return jitter;
    case 6: return -jitter;
    default: return random_below(state, 7) - 3;
    }
}

/* Finite, and often at or beside a place where some operation changes its ways. */
static inline double random_number(uint64_t *state, int bits) {
    const double quarter = acos(0), least = step(bits, 0, 1);
    const double edges[] = {0,           0,
                            0,           0.5,
                            1,           1,
                            2,           3,
                            least,       tiny(bits),
                            quarter,     2 * quarter,
                            4,           sqrt(0.5),
                            -1,          largest(bits),
                            3 * quarter, log(largest(bits)),
                            5,           log(least),
                            6,           log(tiny(bits))};
    if (random_below(state, 3)) return random_near(state, bits, random_exponent(state, bits));
    const double edge =
        fit(bits, random_sign(state) * edges[random_below(state, sizeof edges / sizeof *edges)]);
    return random_below(state, 3) ? edge : fit(bits, step(bits, edge, random_below(state, 5) - 2));
}

/* The same, or beside a place that the operation's row names. */
static inline double random_argument(uint64_t *state, int bits, operation op) {
    const row *r = svna_rows[op];
    const int shape = random_below(state, 6);
    double edge;
    if (shape == 0 && r->special.count) {
        edge = random_sign(state) * r->special.at[random_below(state, r->special.count)];
    } else if (shape == 1 && r->period) {
        edge =
            r->period * floor(random_near(state, 64, random_below(state, random_below(state, 2) ? 11 : 50)));
    } else if (shape == 2 && r->sweep) {
        return random_near(state, bits,
                           random_below(state, random_below(state, 2) ? 10 : ilogb(largest(bits)) + 1));
    } else {
        return random_number(state, bits);
    }
    return fit(bits, step(bits, fit(bits, edge), random_below(state, 3) ? random_below(state, 9) - 4 : 0));
}

/* Bounds alone: a point, narrow, wide or unbounded. */
static inline enclosure random_bounds(uint64_t *state, int bits, operation op) {
    double a = random_argument(state, bits, op), b = a;
    const int shape = random_below(state, 10);
    if (shape < 3) b = random_argument(state, bits, op);
    if (shape == 3) b = fit(bits, a + random_between(state, 0, 7));
    if (shape == 4) b = fit(bits, step(bits, a, 1 + random_below(state, 3)));
    if (shape == 5) b = fit(bits, a * (1 + random_near(state, bits, -random_below(state, digits(bits)))));
    if (shape == 7) b = fit(bits, a + random_below(state, 6) * svna_rows[op]->period);
    if (shape == 6) b = random_sign(state) * INFINITY;
    if (shape == 6 && !random_below(state, 4)) a = -b;
    return (enclosure){.lo = a < b ? a : b, .hi = a < b ? b : a};
}

#endif
