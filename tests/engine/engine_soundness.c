/* The promise, on seeded random models and boxes against MPFR: every enclosure holds f's exact value, and no
 * cell is discarded unless f has the sign that it was discarded for. */
#include "tests/support/enclose.h"
#include "tests/support/random_model.h"

typedef struct trial {
    long number;
    random_model model;
    zs_options options;
    zs_engine *engine;
} trial;

static long points_checked, points_unsure, cells_kept, cells_dropped, with_symbols;

static void choose_box(uint64_t *state, zs_options *options) {
    static const double scales[] = {1, 1, 1, 1, 1, 1, 4, 1e-3, 1e3, 1e-22, 1e20, 1e-42};
    const double scale = scales[random_below(state, COUNT(scales))];
    const int kind = random_below(state, 4);
    for (int axis = 0; axis < 3; axis++) {
        const double width = kind == 1 ? ldexp(random_between(state, 1, 2), -random_below(state, 22))
                                       : random_between(state, 0.5, 4);
        /* Some boxes have exact cell centres, and zero on their grid. */
        options->lo[axis] = kind == 0 ? -random_below(state, 3) : random_between(state, -3, 1) * scale;
        options->hi[axis] = options->lo[axis] + (kind == 0 ? 4 : width * scale);
    }
}

/* f at the point of a cell that lies those fractions of the way across it. */
static exact_outcome exact_in_cell(const trial *t, int level, const uint64_t index[3], const double across[3],
                                   mpfr_t f) {
    mpfr_t point[3], side;
    mpfr_inits2(EXACT_BITS, point[0], point[1], point[2], side, NULL);
    for (int axis = 0; axis < 3; axis++) {
        mpfr_set_d(side, t->options.hi[axis], MPFR_RNDN);
        mpfr_sub_d(side, side, t->options.lo[axis], MPFR_RNDN);
        mpfr_set_ui(point[axis], index[axis], MPFR_RNDN);
        mpfr_add_d(point[axis], point[axis], across[axis], MPFR_RNDN);
        mpfr_mul(point[axis], point[axis], side, MPFR_RNDN);
        mpfr_div_2ui(point[axis], point[axis], (unsigned long)level, MPFR_RNDN);
        mpfr_add_d(point[axis], point[axis], t->options.lo[axis], MPFR_RNDN);
    }
    const exact_outcome outcome = evaluate_exactly(&t->model, point, f);
    mpfr_clears(point[0], point[1], point[2], side, NULL);
    points_checked++, points_unsure += outcome == EXACT_UNSURE;
    return outcome;
}

enum { PARENTS = 5 };

/* Cells anywhere, down to the deepest level, where rounding is all that an enclosure consists of. */
static void check_enclosures(const trial *t, uint64_t *state) {
    const int dimension = t->options.dimension, deepest = dimension == 3 ? 21 : dimension == 2 ? 32 : 63;
    const int level =
        random_below(state, 2) ? 1 + random_below(state, deepest) : deepest - random_below(state, 8);
    zs_cell keys[PARENTS];
    for (int i = 0; i < PARENTS; i++) keys[i] = random_bits(state) >> 1 >> (63 - dimension * (level - 1));
    zs_enclosure enclosures[PARENTS * 8];
    enclose_cells(t->engine, level, keys, PARENTS, enclosures);
    mpfr_t f;
    mpfr_init2(f, (mpfr_prec_t)3 * EXACT_BITS);
    for (int i = 0; i < PARENTS << dimension; i++) {
        const zs_enclosure e = enclosures[i];
        const zs_cell key = keys[i >> dimension] << dimension | (zs_cell)(i & ((1 << dimension) - 1));
        uint64_t index[3];
        zs_cell_coordinates(key, dimension, index);
        CHECK(key_of(index, dimension) == key, "key %llx in %dD", (unsigned long long)key, dimension);
        CHECK(e.lo <= e.hi, "trial %ld: [%a, %a]", t->number, e.lo, e.hi);
        double across[3];
        for (int axis = 0; axis < 3; axis++)
            across[axis] = i % 2 ? random_between(state, 0, 1) : random_below(state, 2);
        const exact_outcome outcome = exact_in_cell(t, level, index, across, f);
        if (outcome == EXACT_UNDEFINED)
            CHECK(e.flags & SVNA_MAYBE_UNDEFINED, "trial %ld, level %d", t->number, level);
        if (outcome == EXACT_VALUE)
            CHECK(!(e.flags & SVNA_NOWHERE_DEFINED) && mpfr_cmp_d(f, e.lo) >= 0 && mpfr_cmp_d(f, e.hi) <= 0,
                  "trial %ld, level %d: %a is not in [%a, %a], flags %u", t->number, level,
                  mpfr_get_d(f, MPFR_RNDN), e.lo, e.hi, e.flags);
    }
    mpfr_clear(f);
}

enum { MOST_CORNERS = 729, UNSURE = 2, UNDEFINED = 3 };

/* Every cell of the last level, against the exact signs at its corners. So one whose corners differ, or at
 * whose corner f is zero, is active. */
static void check_verdicts(const trial *t) {
    const int dimension = t->options.dimension, level = t->options.level;
    bool inside[MOST_CORNERS] = {false};
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    for (int l = 0; l <= level; l++) {
        MUST(zs_engine_step(t->engine));
        MUST(zs_engine_cells(t->engine, ZS_LIST_INSIDE, &cells, &count));
        const int below = dimension * (level - l);
        for (uint64_t i = 0; i < count << below; i++)
            inside[cells[i >> below] << below | (i & ((1u << below) - 1))] = true;
    }
    MUST(zs_engine_cells(t->engine, ZS_LIST_ACTIVE, &cells, &count));
    for (uint64_t i = 1; i < count; i++)
        CHECK(cells[i - 1] < cells[i], "trial %ld: not in Morton order", t->number);

    const uint64_t side = (1u << level) + 1;
    int signs[MOST_CORNERS] = {0};
    mpfr_t f;
    mpfr_init2(f, (mpfr_prec_t)3 * EXACT_BITS);
    for (uint64_t c = 0; c < side * (dimension > 1 ? side : 1) * (dimension > 2 ? side : 1); c++) {
        const exact_outcome outcome = exact_in_cell(
            t, level, (uint64_t[3]){c % side, c / side % side, c / side / side}, (double[3]){0}, f);
        signs[c] = outcome == EXACT_UNSURE      ? UNSURE
                   : outcome == EXACT_UNDEFINED ? UNDEFINED
                                                : (mpfr_sgn(f) > 0) - (mpfr_sgn(f) < 0);
    }
    mpfr_clear(f);
    for (zs_cell key = 0; key < 1u << dimension * level; key++) {
        const bool active = list_has(cells, count, key);
        cells_kept += active, cells_dropped += !active;
        CHECK(!(active && inside[key]), "trial %ld: a cell is in both lists", t->number);
        uint64_t i[3];
        zs_cell_coordinates(key, dimension, i);
        for (unsigned c = 0; c < 1u << dimension && !active; c++) {
            const int sign = signs[i[0] + (c & 1) + side * (i[1] + (c >> 1 & 1) + side * (i[2] + (c >> 2)))];
            CHECK(sign == UNSURE || (inside[key] ? sign == -1 : sign == 1 || sign == UNDEFINED),
                  "trial %ld: cell %llu is %s, with sign %d at a corner", t->number, (unsigned long long)key,
                  inside[key] ? "inside" : "outside", sign);
        }
    }
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    const long trials = test_cases(on_gpu() ? 400 : 1200);
    /* A software device compiles so slowly that a short run on one takes only the interpreters of f32. */
    const bool is_frugal = on_software() && trials < 400;
    for (long number = 0; number < trials; number++) {
        /* On a GPU most models share the interpreter's kernels, since each compile takes a second. */
        const long turn = is_frugal ? 2 : number % 59;
        setenv("ZEROSIEVE_LAYOUT", turn == 0 ? "stencil" : turn == 1 ? "point" : "interpreted", 1);
        trial t = {.number = number, .options = options_for(NULL, 0)};
        t.options.dimension = on_gpu() && turn > 1 ? 3 : 1 + random_below(&state, 3);
        t.options.level = t.options.dimension == 1 ? 7 : t.options.dimension == 2 ? 4 : 3;
        t.options.forms = random_below(&state, 4) == 0 ? ZS_FORMS_INTERVAL
                          : random_below(&state, 2)    ? ZS_FORMS_AF1
                                                       : offered_forms(ZS_FORMS_AA);
        t.options.precision = random_below(&state, 2) || is_frugal ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
        t.options.rounding = random_below(&state, 3) ? ZS_ROUNDING_NATIVE : twin_rounding();
        /* Twins show that the emulated interpreters are the CPU's, bit for bit. */
        if (on_gpu() && turn > 1) t.options.rounding = ZS_ROUNDING_NATIVE;
        t.options.keep_inside = true;
        choose_box(&state, &t.options);
        t.model = make_random_model(&state, t.options.dimension, number % 3 == 0);
        zs_model *model = NULL;
        MUST(zs_model_trace(&model, trace_random_model, &t.model));
        MUST(zs_engine_create(&t.engine, model, &t.options));
        with_symbols += t.engine->backend->aa_tape.length > 0;
        /* The engine would seldom choose these by itself. */
        if (number % 6 == 0 || number % 2) t.engine->kind = number % 2 ? ZS_KIND_AF1 : ZS_KIND_FORM;
        check_verdicts(&t);
        for (int round = 0; round < 4; round++) check_enclosures(&t, &state);
        zs_engine_destroy(t.engine);
        zs_model_destroy(model);
    }
    mpfr_free_cache();
    printf("%ld points, %ld too hard for the reference; %ld cells kept, %ld discarded\n", points_checked,
           points_unsure, cells_kept, cells_dropped);
    CHECK(points_unsure < points_checked / 4, "the reference decides too little");
    if (offered_forms(ZS_FORMS_AA) == ZS_FORMS_AA)
        CHECK(with_symbols > trials / 16, "only %ld models had symbols of their own", with_symbols);
    CHECK(cells_kept > trials && cells_dropped > 2 * cells_kept, "the models test too little");
    return test_result();
}
