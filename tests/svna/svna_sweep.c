/* The long test: each operation whose row has a `sweep`, at every f32.
 *     test_svna_sweep [STRIDE [FIRST [LAST]]]
 * takes one float in STRIDE, and the operations of SVNA_OPS from the one named FIRST to LAST, on all cores.
 *
 * It checks the error bound that each kernel's comment proves, which is all that an enclosure takes from a
 * kernel. The reference is the host's libm in double precision, some 2^28 times finer than the bounds. */
#include "svna/config.h"
#include "tests/support/check.h"
#include "tests/svna/svna_reference.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#ifdef __AVX2__
#define LANES_BYTES 32
#else
#define LANES_BYTES 16
#endif
#define LANES_ALWAYS_ANY 0
#define SVNA_BITS 32
#define SV(name) lanes_##name
#include "tests/svna/svna_lanes.inl"
#include "svna/formulas.inl"

enum { LANES = LANES_BYTES / sizeof(float), MOST_THREADS = 256 };

typedef struct kernel {
    const char *name;
    const row *row;
    lanes_real (*value)(lanes_real);
} kernel;

#define VALUE_UNARY(name) lanes_value_##name
#define VALUE_BINARY(name) NULL
#define VALUE_TERNARY(name) NULL
#define VALUE_INTEGER(name) NULL
#define KERNEL(CODE, name, SHAPE, ...) {#name, &row_##name, VALUE_##SHAPE(name)},
static const kernel kernels[] = {SVNA_OPS(KERNEL)};
enum { KERNEL_COUNT = sizeof kernels / sizeof *kernels };

/* One thread's part of one sweep. */
typedef struct share {
    const kernel *kernel;
    uint64_t first, stride, leap, wrong;
    double worst; /* in u, of those within their bound */
    float worst_at, wrong_at;
} share;

static inline void compare(share *s, float x, float value, double truth) {
    if (value == truth || (isnan(value) && isnan(truth))) return;
    double error = fabs(value - truth);
    if (isinf(value) && value * truth > 0) error = fmax(0x1p128 - fabs(truth), 0);
    if (error == 0 || (fabs(truth) < FLT_MIN && error <= 0x1p-150)) return;
    if (fabs(truth) < FLT_MIN) error -= 0x1p-150;
    error /= 0x1p-24 * fabs(truth);
    const double bound = row_value_u(s->kernel->row, &(row_point){32, 0, {x}});
    if (bound == INFINITY) return;
    if (!(error <= bound)) {
        s->wrong++, s->wrong_at = x;
    } else if (error > s->worst) {
        s->worst = error, s->worst_at = x;
    }
}

static void *sweep_share(void *argument) {
    share s = *(share *)argument; /* a copy, so that threads write to no common cache line */
    for (uint64_t first = s.first; first <= UINT32_MAX; first += s.leap) {
        lanes_bits bits = {0};
        for (unsigned int i = 0; i < LANES; i++) bits[i] = (uint32_t)(first + i * s.stride);
        const lanes_real x = lanes_from_bits(bits), values = s.kernel->value(x);
        for (int i = 0; i < LANES; i++) compare(&s, x[i], values[i], s.kernel->row->sweep(x[i]));
    }
    *(share *)argument = s;
    return NULL;
}

static void sweep(const kernel *k, uint64_t stride) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const uint64_t count = cores < 1 ? 1 : cores > MOST_THREADS ? MOST_THREADS : (uint64_t)cores;
    pthread_t threads[MOST_THREADS];
    share shares[MOST_THREADS], all = {0};
    for (uint64_t i = 0; i < count; i++) {
        shares[i] = (share){
            .kernel = k, .first = i * LANES * stride, .stride = stride, .leap = count * LANES * stride};
        if (!CHECK(!pthread_create(&threads[i], NULL, sweep_share, &shares[i]), "no thread")) exit(1);
    }
    for (uint64_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        if (shares[i].wrong) all.wrong += shares[i].wrong, all.wrong_at = shares[i].wrong_at;
        if (shares[i].worst > all.worst) all.worst = shares[i].worst, all.worst_at = shares[i].worst_at;
    }
    const float x = all.wrong_at;
    if (CHECK(!all.wrong, "%llu pass the bound, such as %s(%a) = %a, not %a", (unsigned long long)all.wrong,
              k->name, x, k->value(lanes_splat(x))[0], k->row->sweep(x)))
        printf("%s: at most %.3f u, at %a, where the bound is %.2f u\n", k->name, all.worst, all.worst_at,
               row_value_u(k->row, &(row_point){32, 0, {all.worst_at}}));
    fflush(stdout);
}

static int find(const char *name) {
    for (int i = 0; i < KERNEL_COUNT; i++)
        if (!strcmp(kernels[i].name, name)) return i;
    return -1;
}

int main(int argc, char **argv) {
    const uint64_t stride = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    const int first = argc > 2 ? find(argv[2]) : 0, last = argc > 2 ? find(argv[argc - 1]) : KERNEL_COUNT - 1;
    if (argc > 4 || stride < 1 || stride > UINT32_MAX || first < 0 || last < first) {
        fprintf(stderr, "usage: %s [STRIDE [FIRST [LAST]]]\n", argv[0]);
        return 2;
    }
    for (int i = first; i <= last; i++)
        if (kernels[i].row->sweep) sweep(&kernels[i], stride);
    return test_result();
}
