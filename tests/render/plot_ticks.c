/* The labels of axes. */
#include "render/plot/ticks.h"
#include "tests/support/support.h"

static void expect(double lo, double hi, const char *wanted) {
    zs_ticks ticks;
    zs_ticks_choose(&ticks, "x", lo, hi - lo, 4);
    char text[800];
    int at = snprintf(text, sizeof text, "%s:", ticks.title);
    for (int i = 0; i < ticks.count; i++)
        if (*ticks.list[i].text)
            at += snprintf(text + at, sizeof text - (size_t)at, " %s", ticks.list[i].text);
    CHECK(strcmp(text, wanted) == 0, "%g to %g gives %s", lo, hi, text);
}

/* At any place and zoom the labels are short, differ, and rise. */
static void check_random(uint64_t *state) {
    const double size = pow(10, random_between(state, -300, 300)), lo = size * random_between(state, -1, 1);
    const double side = size * pow(10, random_between(state, -15.5, 1));
    zs_ticks ticks;
    zs_ticks_choose(&ticks, "x", lo, side, 5 + random_below(state, ZS_MOST_STEPS - 4));
    int labels = 0;
    double before = -INFINITY;
    for (int i = 0; i < ticks.count; i++) {
        const char *text = ticks.list[i].text;
        if (!*text) continue;
        const bool negative = strncmp(text, "−", strlen("−")) == 0;
        const double value = negative ? -strtod(text + strlen("−"), NULL) : strtod(text, NULL);
        CHECK(value > before && strlen(text) <= 11, "%a + %a: %s", lo, side, text);
        before = value, labels++;
    }
    CHECK(labels >= 2 && labels <= ZS_MOST_STEPS + 1, "%a + %a: %d labels", lo, side, labels);
}

int main(void) {
    expect(-2, 2, "x: −2 −1 0 1 2");
    expect(0.1, 0.5, "x: 0.1 0.2 0.3 0.4 0.5");
    expect(-2.3, 2.3, "x: −2 0 2");
    expect(1990, 2030, "x: 1990 2000 2010 2020 2030");
    expect(-M_PI, M_PI, "x: −π −π/2 0 π/2 π");
    expect(0, 4e30, "x / 10³⁰: 0 1 2 3 4");
    expect(-2e-9, 2e-9, "x / 10⁻⁹: −2 −1 0 1 2");
    expect(0.6 - 2e-11, 0.6 + 2e-11, "(x − 0.6) / 10⁻¹¹: −2 −1 0 1 2");
    expect(-1e9 - 2, -1e9 + 2, "x + 10⁹: −2 −1 0 1 2");
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(20000); i++) check_random(&state);
    return test_result();
}
