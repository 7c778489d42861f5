/* Chooses axis ticks. A tick is an integer times a power of ten, and its label is made from the integer's
 * digits, so no label shows a rounding error or depends on the locale. */
#include "render/plot/ticks.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digits.h"

#define MINUS "−"
#define SLACK 3e-4 /* a tick this fraction of the axis past an end counts as on it */

enum { LONGEST_LABEL = 6 }; /* digits */

typedef struct text {
    char at[64];
} text;

static void append(text *t, const char *more) {
    const size_t length = strlen(t->at);
    (void)snprintf(t->at + length, sizeof t->at - length, "%s", more);
}

static int digit_count(int64_t n) {
    int count = 1;
    while (n /= 10) count++;
    return count;
}

/* Formats n times 10^power without an exponent. The callers keep the power within 25 of 0, so it fits. */
static text plain(int64_t n, int power) {
    if (!n) return (text){"0"};
    text t = n < 0 ? (text){MINUS} : (text){""};
    zs_put_decimal(t.at + strlen(t.at), (zs_decimal){(uint64_t)llabs(n), power, false}, INT_MIN, INT_MAX);
    return t;
}

static text power_of_ten(int power) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    text t = {"10"};
    if (power < 0) append(&t, "⁻");
    const text digits = plain(abs(power), 0);
    for (const char *digit = digits.at; *digit; digit++) append(&t, raised[*digit - '0']);
    return t;
}

/* Formats n times 10^power for n > 0, with an exponent if it would otherwise be long. */
static text brief(int64_t n, int power) {
    for (; n % 10 == 0; n /= 10) power++;
    const int leading = power + digit_count(n) - 1;
    if (leading >= -4 && power < LONGEST_LABEL) return plain(n, power);
    if (n == 1) return power_of_ten(power);
    text t = plain(n, power - leading);
    append(&t, " × ");
    append(&t, power_of_ten(leading).at);
    return t;
}

/* Returns the roundest number near the axis, to subtract from labels that would be long; otherwise 0. */
static int64_t offset_for(int64_t first, int64_t last) {
    if (digit_count(first) <= LONGEST_LABEL && digit_count(last) <= LONGEST_LABEL) return 0;
    const int64_t middle = llabs(first + (last - first) / 2);
    int64_t best = middle;
    for (int64_t unit = 10; unit <= middle; unit *= 10) {
        const int64_t rounded = (middle + unit / 2) / unit * unit;
        if (llabs(rounded - middle) <= 2 * (last - first)) best = rounded;
        if (unit > INT64_MAX / 10) break;
    }
    return first < 0 ? -best : best;
}

static void write_title(zs_ticks *ticks, const char *name, int64_t offset, int power, int unit) {
    const bool brackets = offset && unit;
    (void)snprintf(ticks->title, sizeof ticks->title, "%s%s%s%s%s%s%.20s", brackets ? "(" : "", name,
                   offset > 0   ? " " MINUS " "
                   : offset < 0 ? " + "
                                : "",
                   offset ? brief(llabs(offset), power).at : "", brackets ? ")" : "", unit ? " / " : "",
                   unit ? power_of_ten(unit).at : "");
}

static void add_tick(zs_ticks *ticks, double at, const char *label) {
    if (ticks->count == sizeof ticks->list / sizeof *ticks->list) return;
    zs_tick *tick = &ticks->list[ticks->count++];
    tick->at = fmin(fmax(at, 0), 1);
    (void)snprintf(tick->text, sizeof tick->text, "%.31s", label);
}

static text quarters_of_pi(int64_t n) {
    if (!n) return (text){"0"};
    int over = 4;
    for (; over > 1 && n % 2 == 0; over /= 2) n /= 2;
    text t = llabs(n) > 1 ? plain(n, 0) : n < 0 ? (text){MINUS} : (text){""};
    append(&t, over == 1 ? "π" : over == 2 ? "π/2" : "π/4");
    return t;
}

static bool choose_multiples_of_pi(zs_ticks *ticks, double lo, double side, int steps) {
    const double start = lo / M_PI_2, length = side / M_PI_2;
    if (!(fabs(start) < 100 && length > 0.5 && length < 100) || fabs(start - round(start)) > 1e-12 ||
        fabs(length - round(length)) > 1e-12)
        return false;
    const int64_t first = 2 * llround(start), count = 2 * llround(length);
    int64_t step = 1;
    while (step * steps < count) step *= 2;
    for (int64_t n = first; n <= first + count; n++)
        if (2 * n % step == 0)
            add_tick(ticks, (double)(n - first) / (double)count, n % step ? "" : quarters_of_pi(n).at);
    return true;
}

void zs_ticks_choose(zs_ticks *ticks, const char *name, double lo, double side, int steps) {
    ticks->count = 0;
    write_title(ticks, name, 0, 0, 0);
    if (choose_multiples_of_pi(ticks, lo, side, steps)) return;
    const long double least = (long double)side / steps * (1 - SLACK);
    int power = (int)floorl(log10l(least));
    if (least > 5 * powl(10, power)) power++;
    /* From here on, lengths are in units of 10^power. */
    const long double unit = powl(10, power), start = lo / unit, length = side / unit;
    const int step = least > 2 * unit ? 5 : least > unit ? 2 : 1, minors = step == 2 ? 4 : 5;
    const int64_t below = (int64_t)floorl(start / step) * step,
                  last = (int64_t)floorl(start + length * (1 + SLACK));
    const int64_t offset = offset_for(below, last);
    const int digits =
        digit_count(llabs(below - offset) > llabs(last - offset) ? below - offset : last - offset);
    const int leading = power + digits - 1;
    const int scale = leading < -3 || leading >= LONGEST_LABEL - 1 || power < -LONGEST_LABEL ? leading : 0;
    write_title(ticks, name, offset, power, scale);
    for (int64_t i = 0; i <= (int64_t)(steps + 2) * minors; i++) {
        const double at = (double)((below - start + (long double)(i * step) / minors) / length);
        if (at < -SLACK || at > 1 + SLACK) continue;
        add_tick(ticks, at, i % minors ? "" : plain(below - offset + i / minors * step, power - scale).at);
    }
}

void zs_ticks_of_levels(zs_ticks *ticks, int last_level, int steps) {
    ticks->count = 0;
    write_title(ticks, "level", 0, 0, 0);
    int step = 1;
    while (step * steps < last_level) step *= 2;
    for (int level = 0; level <= last_level; level += step)
        add_tick(ticks, 1 - (level + 0.5) / (last_level + 1), plain(level, 0).at);
}
