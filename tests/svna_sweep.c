/* The long test: exp, log, sin and cos at every f32, or with an argument N at every Nth.
 *
 * It checks the error bound that each kernel's comment proves, which is all that an enclosure takes from a
 * kernel. The reference is the host's libm in double precision, some 2^28 times finer than the bounds. */
#include "svna/config.h"
#include "tests/check.h"

#include <float.h>
#include <math.h>

#ifdef __AVX2__
#define LANES_BYTES 32
#else
#define LANES_BYTES 16
#endif
#define LANES_ALWAYS_ANY 0
#define SVNA_BITS 32
#define SV(name) lanes_##name
#include "tests/svna_lanes.inl"
#include "svna/formulas.inl"

enum { LANES = LANES_BYTES / sizeof(float) };

typedef struct kernel {
    const char *name;
    double bound, worst; /* in u */
    float worst_at;
} kernel;

static inline void compare(kernel *k, float x, float value, double truth) {
    if (value == truth || (isnan(value) && isnan(truth))) return;
    double error = fabs(value - truth);
    if (value == INFINITY && truth > 0) error = fmax(0x1p128 - truth, 0);
    if (fabs(truth) < FLT_MIN && error <= 0x1p-150) return;
    if (fabs(truth) < FLT_MIN) error -= 0x1p-150;
    if (error <= k->worst * 0x1p-24 * fabs(truth)) return;
    error /= 0x1p-24 * fabs(truth);
    if (CHECK(error <= k->bound, "%s(%a) = %a, off by %g u", k->name, x, value, error))
        k->worst = error, k->worst_at = x;
}

int main(int argc, char **argv) {
    const uint64_t stride = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    if (argc > 2 || stride < 1 || stride > UINT32_MAX) {
        fprintf(stderr, "usage: %s [STRIDE]\n", argv[0]);
        return 2;
    }
    kernel kernels[] = {{"exp", 1.98, 0, 0}, {"log", 2.95, 0, 0}, {"sin", 3.8, 0, 0}, {"cos", 3.8, 0, 0}};
    for (uint64_t first = 0; first <= UINT32_MAX; first += LANES * stride) {
        lanes_bits bits = {0};
        for (unsigned int i = 0; i < LANES; i++) bits[i] = (uint32_t)(first + i * stride);
        const lanes_real x = lanes_from_bits(bits), exps = lanes_value_exp(x), logs = lanes_value_log(x);
        const lanes_real sines = lanes_value_sin(x), cosines = lanes_value_cos(x);
        for (int i = 0; i < LANES; i++) {
            const double a = x[i];
            /* The clamp only keeps libm off its slow paths: f32 has long since run out. */
            compare(&kernels[0], x[i], exps[i], exp(a < -200 ? -200 : a > 200 ? 200 : a));
            compare(&kernels[1], x[i], logs[i], a > 0 ? log(a) : NAN);
            compare(&kernels[2], x[i], sines[i], sin(a));
            compare(&kernels[3], x[i], cosines[i], cos(a));
        }
    }
    for (const kernel *k = kernels; k < kernels + 4; k++)
        printf("%s: at most %.3f u, at %a; the bound is %.2f u\n", k->name, k->worst, k->worst_at, k->bound);
    return test_result();
}
