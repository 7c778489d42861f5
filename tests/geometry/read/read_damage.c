/* Input cut at every length, and memory that runs out at every allocation. The sanitizers see the leaks. */
#include "tests/geometry/read/allocations.h"
#include "tests/geometry/read/read.h"

#define SAMPLE(text, parameters)                                                                             \
    { text, sizeof(text) - 1, parameters }
static const struct sample {
    const char *text;
    size_t length, parameters;
} samples[] = {
    SAMPLE("\xEF\xBB\xBF# größe\r\nconst float r = 0x1.8p-3f; θ := 30°\r\n"
           "f(a, b) = √(a² + b⁻²) − |a·b| \\\n + sin^2(2πa)\n"
           "g(x) = \\frac{f(x, 1e-400)}{np.hypot(x, y, ½)}\n"
           "max(g(6xyz), ((((((((((((((((((𝑥)))))))))))))))))),\n  r θ k) >= 1.5e+2;",
           1),
    SAMPLE("param k = 2; param h = k/3\nbox: -h:h, 0:sin(k)^3\nparam w = 1\nx - k\ncell: w", 1),
    SAMPLE("a var-x\nb not a\nc or a b\nd and c a\ne compare d a", 0),
    SAMPLE("repeat_polar(twist(translate(extrude(polygon(0, 0, k, 0, 1, 1), 2), 1, 0), 1), 20)", 1),
    SAMPLE("# a model\n_0 var-x\n_1 const -0.1e1\n_2 mul _0 _1 # product\n_3 square _2\n_4 min _3 _0\n", 0),
    SAMPLE("\xFF\xFE\x35\xD8\x65\xDC\xB2\0-\0y\0", 0),
};

static zs_status parse(const struct sample *sample, const char *text, size_t length) {
    zs_read_options options = zs_default_read_options();
    options.parameters = (const char *[]){"k=0.1"};
    options.parameter_count = sample->parameters;
    zs_model *model;
    const zs_status status = zs_model_parse(&model, text, length, &options);
    CHECK(!model == (status != ZS_OK), "status %d", (int)status);
    zs_model_destroy(model);
    return status;
}

/* Each piece has a block of its own, so that reading past it is caught. */
static void test_cuts(const struct sample *sample) {
    for (size_t length = 1; length <= sample->length; length++)
        for (int keep_end = 0; keep_end < 2; keep_end++) {
            char *piece = malloc(length);
            if (!piece) exit(1);
            memcpy(piece, sample->text + (keep_end ? sample->length - length : 0), length);
            const zs_status status = parse(sample, piece, length);
            CHECK(status == ZS_OK || status == ZS_BAD_INPUT, "%zu bytes: %s", length, zs_error_message());
            free(piece);
        }
}

static void test_memory(const struct sample *sample) {
    for (long allowed = 0;; allowed++) {
        allocations_left = allowed;
        const zs_status status = parse(sample, sample->text, sample->length);
        const bool ran_out = allocations_left < 0;
        allocations_left = -1;
        CHECK(status == (ran_out ? ZS_OUT_OF_MEMORY : ZS_OK), "allocation %ld: %s", allowed,
              zs_error_message());
        if (!ran_out) return;
    }
}

int main(void) {
    for (size_t i = 0; i < COUNT(samples); i++) {
        test_cuts(&samples[i]);
        test_memory(&samples[i]);
    }
    return test_result();
}
