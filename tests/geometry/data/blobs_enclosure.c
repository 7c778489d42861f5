/* Sums of blobs against brute force, and the calls that they refuse. */
#include "tests/geometry/data/brute_force.h"

enum { MOST = 300 };

typedef struct sum {
    zs_blob_kernel kernel;
    size_t count;
    double centres[3 * MOST], widths[3 * MOST], weights[MOST];
} sum;

static truth exact_sum(const void *user, const double p[3]) {
    const sum *s = user;
    truth t = {0};
    for (size_t i = 0; i < s->count; i++) {
        long double u[3], q = 0;
        for (size_t k = 0; k < 3; k++) {
            u[k] = ((long double)p[k] - s->centres[3 * i + k]) / s->widths[3 * i + k];
            q += u[k] * u[k];
        }
        const long double d = sqrtl(q), rest = fmaxl(1 - q, 0), power = s->kernel == ZS_BLOB_GAUSSIAN ? q : d;
        const bool is_compact = s->kernel == ZS_BLOB_COMPACT;
        if (power > (is_compact ? 1.001 : 800)) continue;
        const long double g = is_compact ? rest * rest * rest : expl(-power);
        const long double fall = is_compact                      ? 3 * rest * rest
                                 : s->kernel == ZS_BLOB_GAUSSIAN ? g
                                 : d > 0                         ? g / 2 / d
                                                                 : 0;
        const long double size = fabs(s->weights[i]) * (is_compact ? 1 : g * (1 + power));
        t.value += s->weights[i] * g;
        t.size += size;
        for (size_t k = 0; k < 3; k++) {
            t.gradient[k] -= 2 * s->weights[i] * fall * u[k] / s->widths[3 * i + k];
            t.steepness += size * (1 + d) / s->widths[3 * i + k];
        }
    }
    return t;
}

/* Returns the usual width. */
static double random_sum(sum *s, uint64_t *random) {
    const double width = random_below(random, 2) ? 1 : exp2(random_between(random, -30, 25));
    const double weight = random_below(random, 2) ? 1 : exp2(random_between(random, -140, 50));
    const double reach = width * exp2(random_between(random, -1, 5));
    const double offset = random_below(random, 4) ? 0 : 1000 * width, variety = random_below(random, 3);
    const int signs = random_below(random, 3);
    s->kernel = (zs_blob_kernel)random_below(random, 3);
    s->count = 1 + (size_t)random_below(random, random_below(random, 2) ? MOST : 12);
    for (size_t i = 0; i < s->count; i++) {
        for (size_t k = 3 * i; k < 3 * i + 3; k++) {
            s->centres[k] = offset + random_between(random, -reach, reach);
            s->widths[k] = width * exp2(variety * random_between(random, -1, 1));
        }
        s->weights[i] = weight * exp2(5 * variety * random_between(random, -1, 1));
        if (signs == 1 || (signs == 2 && random_below(random, 2))) s->weights[i] *= -1;
        if (!random_below(random, 20)) s->weights[i] = 0;
    }
    return width;
}

static void check_refusals(void) {
    static const struct {
        double centre, width, weight;
        const char *message;
    } cases[] = {{NAN, 1, 1, "centre of blob 1"},
                 {2e12, 1, 1, "centre of blob 1"},
                 {0, 0, 1, "width of blob 1"},
                 {0, -1, 1, "width of blob 1"},
                 {0, 1, INFINITY, "weight of blob 1"}};
    zs_data *data = NULL;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const double centres[6] = {[4] = cases[i].centre}, widths[6] = {1, 1, 1, 1, 1, cases[i].width};
        const zs_status status =
            zs_blobs_create(&data, ZS_BLOB_GAUSSIAN, centres, widths, (double[]){1, cases[i].weight}, 2);
        CHECK(status == ZS_BAD_INPUT && !data && strstr(zs_error_message(), cases[i].message), "%s",
              zs_error_message());
    }
    const double ones[3] = {1, 1, 1};
    CHECK(zs_blobs_create(&data, ZS_BLOB_COMPACT, ones, ones, ones, 0) == ZS_BAD_INPUT, "no blobs");
    CHECK(zs_blobs_create(&data, ZS_BLOB_COMPACT, ones, NULL, ones, 1) == ZS_BAD_INPUT, "no widths");
    CHECK(zs_blobs_create(&data, ZS_BLOB_COMPACT, ones, ones, ones, ZS_MAX_BLOBS + 1) == ZS_LIMIT,
          "too many");
}

int main(void) {
    static sum s;
    uint64_t random = test_seed();
    for (long i = 0; i < test_cases(200); i++) {
        const double width = random_sum(&s, &random);
        zs_data *data = NULL;
        MUST(zs_blobs_create(&data, s.kernel, s.centres, s.widths, s.weights, s.count));
        for (int place = 0; place < 4; place++) { /* at a centre, and ever further from one */
            double near[3];
            const double *centre = s.centres + 3 * (size_t)random_below(&random, (int)s.count);
            for (int k = 0; k < 3; k++)
                near[k] = centre[k] + width * place * place * place * random_between(&random, -1, 1);
            check_near(data, exact_sum, &s, near, width, &random);
        }
        zs_data_destroy(data);
    }
    for (int kernel = 0; kernel < 3; kernel++) {
        zs_data *data = NULL;
        MUST(zs_blobs_create(&data, (zs_blob_kernel)kernel, (double[]){0, 0, 0, 1, 0, 0},
                             (double[]){1, 1, 1, 2, 1, 1}, (double[]){1, -0.5}, 2));
        check_orders(data, (double[]){0.4, 0.3, 0.2}, 0.01);
        zs_data_destroy(data);
    }
    check_refusals();
    return test_result();
}
