/* Seeded random models, each with a zero planted in it: no cell around that zero is ever discarded, cells
 * beside the active ones have the sign that MPFR finds, and the mesh is closed. On a GPU each
 * model runs on both back ends. ZS_TEST_SCALE=1000 makes it the long test of 100,000 models. */
#define CHECKS_BY_THREAD
#include <pthread.h>
#include <stdatomic.h>

#include "base/os/host.h"
#include "tests/meshing/mesh_check.h"
#include "tests/support/lent_gpu.h"
#include "tests/support/random_model.h"

enum { MOST_LEVEL = 4, PLACE_BITS = 20, PROBES = 12, MOST_THREADS = 16 };

/* The function is f less its value at a point, so it is exactly 0 there. */
typedef struct trial {
    long number;
    random_model f;
    zs_options options;
    uint64_t place[3]; /* of that point, in 2^-PLACE_BITS of the box */
    mpfr_t height;     /* f there */
} trial;

typedef struct tally {
    long models, kept, dropped, signs, solids, triangles, checks, failures;
} tally;

/* Exact: a box's ends have few enough bits. */
static double coordinate(const trial *t, int axis, uint64_t place) {
    return t->options.lo[axis] +
           (t->options.hi[axis] - t->options.lo[axis]) * ldexp((double)place, -PLACE_BITS);
}

static zs_expr trace_trial(zs_expr x, zs_expr y, zs_expr z, void *user) {
    trial *t = user;
    zs_expr at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = zs_number(coordinate(t, axis, t->place[axis]));
    return zs_sub(trace_random_model(x, y, z, &t->f), trace_random_model(at[0], at[1], at[2], &t->f));
}

static exact_outcome exact_at(const trial *t, const uint64_t place[3], mpfr_t f) {
    mpfr_t point[3];
    for (int axis = 0; axis < 3; axis++)
        mpfr_init2(point[axis], 64), mpfr_set_d(point[axis], coordinate(t, axis, place[axis]), MPFR_RNDN);
    const exact_outcome outcome = evaluate_exactly(&t->f, point, f);
    mpfr_clears(point[0], point[1], point[2], NULL);
    return outcome;
}

/* Draws until f is defined at the point. A third of its coordinates lie on the grid. */
static void draw(trial *t, uint64_t *state) {
    zs_options *o = &t->options;
    *o = zs_default_options();
    o->dimension = 3, o->level = 2 + random_below(state, MOST_LEVEL - 1), o->keep_inside = true;
    o->device = ZS_DEVICE_CPU, o->threads = 1;
    o->forms = offered_forms((zs_forms)random_below(state, 3));
    o->precision = (zs_precision)random_below(state, 3);
    do {
        t->f = make_random_model(state, 3, t->number % 4 == 0);
        const int narrowing = random_below(state, 4) ? 0 : random_below(state, 18);
        for (int axis = 0; axis < 3; axis++) {
            o->lo[axis] = random_below(state, 3) ? (random_below(state, 4096) - 3072) / 1024.0
                                                 : -random_below(state, 3);
            o->hi[axis] = o->lo[axis] + ldexp(1 + random_below(state, 5), -narrowing);
            t->place[axis] = random_below(state, 3) ? (uint64_t)random_below(state, 1 << PLACE_BITS)
                                                    : (uint64_t)random_below(state, 5) << (PLACE_BITS - 2);
        }
    } while (exact_at(t, t->place, t->height) != EXACT_VALUE);
}

static void check_zero_is_kept(const trial *t, int level, const zs_cell *cells, uint64_t count) {
    for (unsigned side = 0; side < 8; side++) {
        uint64_t index[3];
        for (int axis = 0; axis < 3; axis++) {
            const uint64_t place = t->place[axis];
            const bool below = place == 1u << PLACE_BITS || (place && side >> axis & 1);
            index[axis] = (place - below) >> (PLACE_BITS - level);
        }
        CHECK(list_has(cells, count, key_of(index, 3)), "model %ld lost its zero at level %d", t->number,
              level);
    }
}

/* At a corner that an active cell shares with a discarded one, where f is nearest to its height. The
 * reference is good to 2^-150 of each value, so a smaller difference has no known sign. */
static void probe_beside(const trial *t, uint64_t *state, const zs_cell *cells, uint64_t count,
                         const bool *inside, tally *sum) {
    const int level = t->options.level;
    uint64_t index[3], place[3];
    zs_cell_coordinates(cells[random_below(state, (int)count)], 3, index);
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t corner = index[axis] + (uint64_t)random_below(state, 2);
        place[axis] = corner << (PLACE_BITS - level), index[axis] = corner - (uint64_t)random_below(state, 2);
        if (index[axis] >> level) return;
    }
    const zs_cell key = key_of(index, 3);
    if (list_has(cells, count, key)) return;
    mpfr_t f;
    mpfr_init2(f, mpfr_get_prec(t->height));
    const exact_outcome outcome = exact_at(t, place, f);
    if (outcome == EXACT_UNDEFINED)
        CHECK(!inside[key], "model %ld is undefined in an inside cell", t->number);
    if (outcome == EXACT_VALUE) mpfr_sub(f, f, t->height, MPFR_RNDN);
    if (outcome == EXACT_VALUE && !mpfr_zero_p(f) &&
        (mpfr_zero_p(t->height) || mpfr_get_exp(f) > mpfr_get_exp(t->height) - 140)) {
        CHECK(inside[key] == (mpfr_sgn(f) < 0), "model %ld has the wrong sign in cell %llu", t->number,
              (unsigned long long)key);
        sum->signs++;
    }
    mpfr_clear(f);
}

static void check_cells(const trial *t, uint64_t *state, zs_engine *engine, tally *sum) {
    bool inside[1 << 3 * MOST_LEVEL] = {false};
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    for (int level = 0; level <= t->options.level; level++) {
        MUST(zs_engine_step(engine));
        MUST(zs_engine_cells(engine, ZS_LIST_INSIDE, &cells, &count));
        const int below = 3 * (t->options.level - level);
        for (uint64_t i = 0; i < count; i++) memset(inside + (cells[i] << below), true, (size_t)1 << below);
        MUST(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count));
        check_zero_is_kept(t, level, cells, count);
    }
    sum->kept += (long)count, sum->dropped += (1L << 3 * t->options.level) - (long)count;
    for (int i = 0; i < PROBES && count; i++) probe_beside(t, state, cells, count, inside, sum);
}

static void check_mesh(const trial *t, zs_engine *engine, tally *sum) {
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    const mesh_facts f = facts_of(mesh);
    CHECK(!f.open_edges && !f.faults && f.volume >= 0, "model %ld: %llu open edges, %llu faults", t->number,
          (unsigned long long)f.open_edges, (unsigned long long)f.faults);
    sum->solids += f.parts > 0, sum->triangles += (long)zs_mesh_get_info(mesh)->triangles;
    zs_mesh_destroy(mesh);
}

static void run_trial(long number, lent_gpu *gpu, tally sums[2]) {
    uint64_t state = zs_cell_mix(test_seed()) ^ zs_cell_mix(~(uint64_t)number);
    trial t = {.number = number};
    mpfr_init2(t.height, (mpfr_prec_t)3 * EXACT_BITS);
    draw(&t, &state);
    zs_model *model = NULL;
    MUST(zs_model_trace(&model, trace_trial, &t));
    for (int device = 0; device <= on_gpu(); device++) {
        zs_engine *engine = NULL;
        MUST(zs_engine_create(&engine, model, &t.options));
        if (engine->double_word_level <=
            t.options.level) { /* a GPU would compile double words for this model alone */
            zs_engine_destroy(engine);
            t.options.precision = ZS_PRECISION_F64;
            MUST(zs_engine_create(&engine, model, &t.options));
        }
        if (device) engine = move_to_gpu(gpu, engine, &t.options);
        check_cells(&t, &state, engine, &sums[device]);
        check_mesh(&t, engine, &sums[device]);
        sums[device].models++;
        if (device) leave_gpu(gpu, engine);
        zs_engine_destroy(engine);
    }
    zs_model_destroy(model);
    mpfr_clear(t.height);
}

static atomic_long next_number;

static void *work(void *sums) {
    lent_gpu gpu = {0};
    for (long number; (number = next_number++) < test_cases(100);) run_trial(number, &gpu, sums);
    release_gpu(&gpu);
    mpfr_free_cache();
    ((tally *)sums)->checks = checks_run, ((tally *)sums)->failures = checks_failed;
    return NULL;
}

/* A short run takes one, since on a GPU each would compile the same kernels. */
static int thread_count(void) {
    const int cores = zs_host_cores();
    return test_cases(1) == 1 ? 1 : cores < MOST_THREADS ? cores : MOST_THREADS;
}

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    const int count = thread_count();
    pthread_t threads[MOST_THREADS];
    tally sums[MOST_THREADS][2] = {0};
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, sums[i])) return 1;
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    for (int device = 0; device <= on_gpu(); device++) {
        tally all = {0};
        for (int i = 0; i < count; i++) {
            const tally *s = &sums[i][device];
            all.models += s->models, all.kept += s->kept, all.dropped += s->dropped, all.signs += s->signs;
            all.solids += s->solids, all.triangles += s->triangles, checks_run += s->checks,
                checks_failed += s->failures;
        }
        printf("%s: %ld models, %ld cells kept and %ld discarded, %ld signs checked, %ld solids of %ld "
               "triangles\n",
               device ? "GPU" : "CPU", all.models, all.kept, all.dropped, all.signs, all.solids,
               all.triangles);
        CHECK(all.dropped > all.kept && all.signs > all.models && all.solids > all.models / 2,
              "the models test too little");
    }
    return test_result();
}
