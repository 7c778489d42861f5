/* svna/words.h against MPFR: every operation encloses, is as tight as the manual says, and gives the same
 * bits on every device. With ZS_TEST_VERBOSE=1 it prints the worst errors. */
#include "tests/support/support.h"
#include "tests/svna/words/words_numbers.h"
#include "tests/svna/words/words_subject.h"

#define NAME(code, name, shape, ...) #name,
static const char *const names[] = {SVNA_OPS(NAME)};
enum { OPS = COUNT(names) };

typedef struct quiz {
    int bits;
    zs_rounding rounding;
    question *questions;
    answer *answers;
    size_t count, room;
} quiz;

static void add_question(quiz *z, question q) {
    if (z->count == z->room) {
        z->room = 2 * z->room + 1024;
        question *questions = realloc(z->questions, z->room * sizeof *questions);
        answer *answers = realloc(z->answers, z->room * sizeof *answers);
        if (!questions || !answers) puts("out of memory"), exit(1);
        z->questions = questions, z->answers = answers;
    }
    z->questions[z->count++] = q;
}

/* Answers the questions and returns how many there were. They stay until the next is added. */
static size_t take_answers(quiz *z) {
    const size_t count = z->count;
    MUST(ask(on_gpu(), z->bits, z->rounding, z->questions, count, z->answers));
    return z->count = 0, count;
}

/* The exact result is from lo to hi. Returns false where it is undefined. */
static bool exact_result(const question *q, mpfr_t x[3], mpfr_ptr lo, mpfr_ptr hi) {
    MPFR_DECL_INIT(exact, EXACT_BITS);
    MPFR_DECL_INIT(near, 256);
    mpfr_ptr z = q->op < ZS_OP_EXP ? exact : near;
    mpfr_clear_flags();
    const int ternary = row_exact(svna_rows[q->op], z, x[0], x[1], x[2], q->n, MPFR_RNDD);
    if (mpfr_nan_p(z) || mpfr_divby0_p()) return false;
    mpfr_set(lo, z, MPFR_RNDD);
    if (ternary) mpfr_nextabove(z);
    mpfr_set(hi, z, MPFR_RNDU);
    return true;
}

static bool is_normal_pair(int bits, pair x) {
    return isinf(x.hi) ? x.lo == 0 : (bits == 32 ? (float)x.hi + (float)x.lo : x.hi + x.lo) == x.hi;
}

static bool span_holds(int bits, span s, bool defined, mpfr_srcptr lo, mpfr_srcptr hi) {
    MPFR_DECL_INIT(a, EXACT_BITS);
    MPFR_DECL_INIT(b, EXACT_BITS);
    exact_set(a, s.lo), exact_set(b, s.hi);
    if (!is_normal_pair(bits, s.lo) || !is_normal_pair(bits, s.hi) || !mpfr_lessequal_p(a, b) ||
        s.lo.hi == INFINITY || s.hi.hi == -INFINITY)
        return false;
    if (!defined) return s.flags & SVNA_MAYBE_UNDEFINED;
    return !(s.flags & SVNA_NOWHERE_DEFINED) && mpfr_lessequal_p(a, hi) && mpfr_lessequal_p(lo, b);
}

static bool form_holds(const affine *f, const double noise[3], mpfr_srcptr lo, mpfr_srcptr hi) {
    MPFR_DECL_INIT(a, EXACT_BITS);
    MPFR_DECL_INIT(b, EXACT_BITS);
    exact_affine(a, f, noise);
    if (!mpfr_number_p(a) || !isfinite(f->err)) return true;
    mpfr_add_d(b, a, f->err, MPFR_RNDN), mpfr_sub_d(a, a, f->err, MPFR_RNDN);
    return mpfr_lessequal_p(a, hi) && mpfr_lessequal_p(lo, b);
}

#define ABOUT "f%dx2 %s(%a%+a, %a%+a, %a%+a; %d)"
#define OF(z, q)                                                                                             \
    (z)->bits, names[(q)->op], (q)->x[0].centre.hi, (q)->x[0].centre.lo, (q)->x[1].centre.hi,                \
        (q)->x[1].centre.lo, (q)->x[2].centre.hi, (q)->x[2].centre.lo, (q)->n

static mpfr_t operands[3], least, most;

static void test_containment(quiz *z, double least_noise) {
    uint64_t state = test_seed() + (least_noise < 0);
    for (int op = 0; op < OPS; op++)
        for (long i = 0; i < test_cases(op >= ZS_OP_ERF ? 10 : 80); i++)
            add_question(z, awkward_question(&state, z->bits, op, least_noise));
    const size_t count = take_answers(z);
    for (size_t i = 0; i < 3 * count; i++) {
        const question *q = &z->questions[i / 3];
        const answer *a = &z->answers[i / 3];
        const double choices[] = {least_noise, 1, 0, 0.125 * random_below(&state, 8)};
        double noise[3];
        for (int k = 0; k < 3; k++) noise[k] = choices[random_below(&state, i % 3 ? 2 : 4)];
        for (int k = 0; k < 3; k++) {
            exact_affine(operands[k], &q->x[k], noise);
            mpfr_add_d(operands[k], operands[k], random_below(&state, 2) ? q->x[k].err : -q->x[k].err,
                       MPFR_RNDN);
        }
        const bool defined = exact_result(q, operands, least, most);
        CHECK(span_holds(z->bits, a->interval, defined, least, most), ABOUT, OF(z, q));
        CHECK(span_holds(z->bits, a->af1.bounds, defined, least, most), ABOUT, OF(z, q));
        CHECK(!defined || form_holds(&a->af1, noise, least, most), ABOUT, OF(z, q));
    }
}

/* In u^2: how far a plain value may be off, and how wide an interval at a point may be. */
typedef struct promise {
    double value, width;
    bool relative; /* else they are of the largest of 1, the result and the operands */
} promise;

static promise promise_of(int op, int n, double size) {
    switch (op) {
    case ZS_OP_NEG:
    case ZS_OP_ABS:
    case ZS_OP_MIN:
    case ZS_OP_MAX:
    case ZS_OP_POSITIVE_PART:
    case ZS_OP_CLAMP:
    case ZS_OP_SIGN:
    case ZS_OP_FLOOR:
    case ZS_OP_CEIL:
    case ZS_OP_TRUNC:
    case ZS_OP_ROUND:
    case ZS_OP_RINT: return (promise){0, 0, true};
    case ZS_OP_ADD:
    case ZS_OP_SUB: return (promise){3.001, 8, true};
    case ZS_OP_MUL:
    case ZS_OP_SQR: return (promise){4, 16, true};
    case ZS_OP_DIV:
    case ZS_OP_RCP: return (promise){11.1, 24, true};
    case ZS_OP_SQRT: return (promise){25.0 / 8, 16, true};
    case ZS_OP_POWI: return (promise){16 * abs(n), 32 * abs(n), true};
    case ZS_OP_HYPOT:
    case ZS_OP_HYPOT3:
    case ZS_OP_RHYPOT:
    case ZS_OP_RNORM3D:
    case ZS_OP_RSQRT: return (promise){24, 48, true};
    case ZS_OP_EXP: return (promise){16, 40, true};
    case ZS_OP_LOG: return (promise){28, 64, true};
    case ZS_OP_SIN:
    case ZS_OP_COS: return (promise){24, 56, true};
    case ZS_OP_EXP2:
    case ZS_OP_EXP10:
    case ZS_OP_POW:
    case ZS_OP_CBRT:
    case ZS_OP_RCBRT: return (promise){48 * (1 + fabs(log(size))), 96 * (1 + fabs(log(size))), true};
    case ZS_OP_TAN:
    case ZS_OP_COT: return (promise){64, 128, true};
    default: return (promise){64, 128, false};
    }
}

static double in_units(const quiz *z, mpfr_srcptr error, double scale) {
    return mpfr_zero_p(error) ? 0 : ldexp(fabs(mpfr_get_d(error, MPFR_RNDA)) / scale, 2 * digits_of(z->bits));
}

/* sin and cos take angles of every size. Sums take operands that cancel. */
static void test_accuracy(quiz *z, int op) {
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(op <= ZS_OP_SQRT ? 2000 : 200); i++) {
        question q = {.op = op, .n = random_below(&state, 9) - 4};
        for (int k = 0; k < 3; k++) {
            const bool wave = op == ZS_OP_SIN || op == ZS_OP_COS,
                       cancels = k == 1 && op <= ZS_OP_SUB && i % 2;
            const int size = wave && i % 2
                                 ? random_below(&state, z->bits == 32 ? 128 : 1024)
                                 : random_below(&state, 7) - 3 - (cancels ? random_below(&state, 80) : 0);
            const double near = !cancels ? 0 : op == ZS_OP_SUB ? q.x[0].centre.hi : -q.x[0].centre.hi;
            q.x[k].centre = q.x[k].bounds.lo = q.x[k].bounds.hi = random_pair(&state, z->bits, near, size);
        }
        add_question(z, q);
    }
    double worst_value = 0, worst_width = 0;
    const size_t count = take_answers(z);
    for (size_t i = 0; i < count; i++) {
        const question *q = &z->questions[i];
        const answer *a = &z->answers[i];
        for (int k = 0; k < 3; k++) exact_set(operands[k], q->x[k].centre);
        if (!exact_result(q, operands, least, most)) {
            CHECK(isnan(a->value.hi) && a->interval.flags & SVNA_NOWHERE_DEFINED, ABOUT, OF(z, q));
            continue;
        }
        double scale = fabs(mpfr_get_d(least, MPFR_RNDN));
        const promise p = promise_of(op, q->n, scale);
        if (z->bits == 32 && (scale > 0x1p100 || (scale != 0 && scale < 0x1p-90))) continue;
        for (int k = 0; k < row_operands(svna_rows[op]) && !p.relative; k++)
            scale = fmax(fmax(scale, 1), fabs(q->x[k].centre.hi));
        exact_add_times(least, a->value, -1);
        exact_set(most, a->interval.hi), exact_add_times(most, a->interval.lo, -1);
        const double value = in_units(z, least, scale), width = in_units(z, most, scale);
        CHECK(value <= p.value && width <= p.width && !a->interval.flags && is_normal_pair(z->bits, a->value),
              ABOUT ": off by %g, and %g wide", OF(z, q), value, width);
        worst_value = fmax(worst_value, value), worst_width = fmax(worst_width, width);
    }
    if (test_setting("ZS_TEST_VERBOSE", 0))
        printf("f%dx2 %-14s off by %6.2f, and %7.2f wide\n", z->bits, names[op], worst_value, worst_width);
}

/* On a box of radius u, a form is right to second order: its error term is of the order of u^2. */
static void test_slopes(quiz *z) {
    const double u = ldexp(1, -digits_of(z->bits));
    for (int op = 0; op < ZS_OP_ERF; op++)
        for (int i = 0; i < svna_rows[op]->smooth.count; i++) {
            const double *at = svna_rows[op]->smooth.at[i].x;
            question q = {.op = op, .n = op == ZS_OP_POWI ? (int)at[1] : 0};
            for (int k = 0; k < 3; k++) {
                q.x[k].centre.hi = (float)at[k], q.x[k].slope[k].hi = u;
                set_bounds(z->bits, &q.x[k], -1);
            }
            add_question(z, q);
        }
    const size_t count = take_answers(z);
    for (size_t i = 0; i < count; i++) {
        const affine *f = &z->answers[i].af1;
        const double units = f->err / (u * u * fmax(fabs(f->centre.hi), 1));
        CHECK(units < 2048 && !f->bounds.flags, ABOUT ": %g", OF(z, &z->questions[i]), units);
    }
}

/* The edges of domains, poles and jumps have the flags that they have in one word, and flags pass through. */
static void test_flags(quiz *z) {
    for (int op = 0; op < OPS; op++) {
        const row *r = svna_rows[op];
        for (int i = 0; i < 2 * r->edges.count; i++) {
            const row_edge *e = &r->edges.at[i / 2];
            question q = {.op = op, .n = op == ZS_OP_POWI ? (int)e->x[1][0] : 0};
            for (int k = 0; k < 3; k++)
                q.x[k] =
                    (affine){.err = INFINITY, .bounds = {{(float)e->x[k][0], 0}, {(float)e->x[k][1], 0}, 0}};
            q.x[i / 2 % row_operands(r)].bounds.flags = i % 2 && !r->takes_undefined ? ROW_POLE : 0;
            add_question(z, q);
        }
    }
    take_answers(z);
    const answer *a = z->answers;
    for (int op = 0; op < OPS; op++)
        for (int i = 0; i < 2 * svna_rows[op]->edges.count; i++, a++) {
            const unsigned flags = svna_rows[op]->edges.at[i / 2].flags |
                                   (i % 2 && !svna_rows[op]->takes_undefined ? ROW_POLE : 0);
            const unsigned moot = flags & SVNA_NOWHERE_DEFINED ? SVNA_MAYBE_JUMPS : 0;
            CHECK((a->interval.flags | moot) == (flags | moot) && a->af1.bounds.flags == a->interval.flags,
                  "f%dx2 %s, edge %d: %llu and %llu", z->bits, names[op], i / 2, a->interval.flags,
                  a->af1.bounds.flags);
        }
}

/* Every word of every answer, with all NaNs alike. */
static void test_twins(quiz *z) {
    uint64_t state = 7, digest = 0;
    for (int i = 0; i < 100 * OPS; i++) add_question(z, awkward_question(&state, z->bits, i % OPS, -1));
    const size_t count = take_answers(z);
    for (size_t i = 0; i < count * sizeof(answer); i += sizeof(double)) {
        double word;
        uint64_t bits = 1;
        memcpy(&word, (const char *)z->answers + i, sizeof word);
        if (!isnan(word)) memcpy(&bits, &word, sizeof bits);
        digest ^= bits, digest = random_bits(&digest);
    }
    const uint64_t pinned = z->bits == 32 ? 0x4f6aa727bd700096u : 0xfca10ff9b4810533u;
    CHECK(digest == pinned, "f%dx2: 0x%016llxu", z->bits, (unsigned long long)digest);
}

/* An argument of 32 or 64 keeps to that precision, and a second to that zs_rounding. */
int main(int argc, char **argv) {
    need_device();
    mpfr_inits2(EXACT_BITS, operands[0], operands[1], operands[2], least, most, (mpfr_ptr)NULL);
    for (int variant = 0; variant < (on_gpu() ? 4 : 2); variant++) {
        quiz z = {.bits = variant % 2 ? 64 : 32,
                  .rounding = variant < 2 ? ZS_ROUNDING_EMULATED : ZS_ROUNDING_NATIVE};
        if ((argc > 1 && strtol(argv[1], NULL, 10) != z.bits) ||
            (argc > 2 && strtol(argv[2], NULL, 10) != z.rounding))
            continue;
        if (z.rounding == ZS_ROUNDING_EMULATED) test_twins(&z);
        test_containment(&z, -1), test_containment(&z, 0);
        for (int op = 0; op < ZS_OP_ERF; op++) test_accuracy(&z, op);
        test_slopes(&z), test_flags(&z);
        free(z.questions), free(z.answers);
    }
    mpfr_clears(operands[0], operands[1], operands[2], least, most, (mpfr_ptr)NULL);
    mpfr_free_cache();
    return test_result();
}
