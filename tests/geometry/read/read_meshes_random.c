/* The numbers of mesh files against strtod, and random polygons against their areas. */
#include <fenv.h>
#include <locale.h>

#include "tests/geometry/read/meshes.h"

static zs_soup soup;

/* Every third number is a tie between two doubles, or next to one. */
static void random_number(uint64_t *state, char text[64]) {
    const int digits = 1 + random_below(state, 24), point = random_below(state, digits + 1);
    if (random_below(state, 3) == 0) {
        const int places = random_below(state, 4);
        uint64_t tie = random_bits(state) >> 10 | (uint64_t)1 << 53 | 1;
        for (int i = 0; i < places; i++) tie *= 5;
        (void)snprintf(text, 64, "%llue-%d", (unsigned long long)(tie - 1) + (unsigned)random_below(state, 3),
                       places);
        return;
    }
    if (random_below(state, 2)) *text++ = '-';
    for (int i = 0, zeros = random_below(state, 4); i < digits; i++) {
        if (i == point) *text++ = '.';
        *text++ = (char)('0' + (i < zeros ? 0 : random_below(state, 10)));
    }
    const int power = random_below(state, 8) ? random_below(state, 50) - 25 : random_below(state, 620) - 340;
    (void)snprintf(text, 8, random_below(state, 2) ? "e%+d" : "%.0d", random_below(state, 2) ? power : 0);
    if (*text != 'e') *text = 0;
}

/* Neither the caller's locale nor its rounding mode may matter. */
static void test_numbers(uint64_t *state) {
    enum { NUMBERS = 3000 };
    static char text[NUMBERS * 66];
    static double expected[NUMBERS];
    char *at = text;
    for (int i = 0; i < NUMBERS; i++) {
        at = stpcpy(at, i % 3 ? " " : "\nv ");
        random_number(state, at);
        expected[i] = strtod(at, &at);
    }
    (void)setlocale(LC_ALL, "de_DE");
    (void)fesetround(FE_UPWARD);
    const zs_status status = read_bytes(&soup, "a.obj", zs_span_of(text));
    (void)fesetround(FE_TONEAREST);
    (void)setlocale(LC_ALL, "C");
    MUST(status);
    for (int i = 0; i < NUMBERS; i++)
        CHECK(soup.coordinates.items[i] == expected[i], "%a for %a", soup.coordinates.items[i], expected[i]);
}

enum { SIDE = 9, MOST = 4 * SIDE * SIDE };

typedef struct polygon {
    int count, points[MOST][2];
} polygon;

/* The outline of squares that are added one by one, each across an edge. It has many corners in line, and
 * touches itself along slits and around holes. */
static void grow_squares(uint64_t *state, polygon *p) {
    bool taken[SIDE][SIDE] = {{false}};
    *p = (polygon){4, {{4, 4}, {5, 4}, {5, 5}, {4, 5}}};
    taken[4][4] = true;
    for (int tries = random_below(state, 400); tries; tries--) {
        const int i = random_below(state, p->count), *a = p->points[i], *b = p->points[(i + 1) % p->count];
        const int c[2] = {a[0] + b[1] - a[1], a[1] + a[0] - b[0]},
                  d[2] = {c[0] + b[0] - a[0], c[1] + b[1] - a[1]};
        const int x = a[0] < d[0] ? a[0] : d[0], y = a[1] < d[1] ? a[1] : d[1];
        if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || taken[x][y]) continue;
        taken[x][y] = true;
        memmove(p->points[i + 3], p->points[i + 1], (size_t)(p->count - i - 1) * sizeof c);
        memcpy(p->points[i + 1], c, sizeof c);
        memcpy(p->points[i + 2], d, sizeof d);
        p->count += 2;
    }
}

static void make_star(uint64_t *state, polygon *p) {
    p->count = 4 + random_below(state, 40);
    for (int i = 0; i < p->count; i++) {
        const double radius = random_between(state, 100, 1000), angle = 2 * M_PI * i / p->count;
        p->points[i][0] = (int)(radius * cos(angle));
        p->points[i][1] = (int)(radius * sin(angle));
    }
}

/* Leaves out some corners that are in line, and repeats others. */
static void roughen(uint64_t *state, polygon *p) {
    const polygon old = *p;
    p->count = 0;
    for (int i = 0; i < old.count; i++) {
        const int *a = old.points[(i ? i : old.count) - 1], *b = old.points[i],
                  *c = old.points[(i + 1) % old.count];
        const bool in_line = a[0] + c[0] == 2 * b[0] && a[1] + c[1] == 2 * b[1];
        for (int copies = in_line ? random_below(state, 2) : 1 + !random_below(state, 9); copies; copies--)
            memcpy(p->points[p->count++], b, sizeof *old.points);
    }
}

static void test_polygon(uint64_t *state) {
    polygon p;
    const int kind = random_below(state, 8);
    (kind < 6 ? grow_squares : make_star)(state, &p);
    if (random_below(state, 2)) roughen(state, &p);
    if (p.count < 3) abort();
    const bool crosses_itself = kind == 7;
    for (int i = 0; crosses_itself && i < p.count; i++) p.points[i][0] = random_below(state, 9);

    /* The plane has the slopes 2 and 2, in any order of the axes, so areas are three times as large in it. */
    static char text[MOST * 40];
    char *at = text;
    const int axis = random_below(state, 3), sign = random_below(state, 2) ? 1 : -1,
              start = random_below(state, p.count);
    double area = 0;
    for (int i = 0; i < p.count; i++) {
        const int *a = p.points[(start + i) % p.count], *b = p.points[(start + i + 1) % p.count];
        const int point[3] = {a[0], sign * a[1], 2 * (a[0] + a[1])};
        at += snprintf(at, 32, "v %d %d %d\n", point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]);
        area += 1.5 * (a[0] * b[1] - a[1] * b[0]);
    }
    at = stpcpy(at, "f");
    for (int i = 0; i < p.count; i++) at += snprintf(at, 8, " %d", i + 1);
    MUST(read_bytes(&soup, "a.obj", zs_span_of(text)));
    CHECK(crosses_itself || measure(&soup).area == area, "area %g for %g:\n%s", measure(&soup).area, area,
          text);

    /* The triangles' edges cancel, but for the polygon's own. */
    uint64_t sum = 0;
    for (uint32_t i = 0; i < soup.corners.count; i++) {
        const uint64_t a = soup.corners.items[i], b = soup.corners.items[i % 3 == 2 ? i - 2 : i + 1];
        sum += random_bits(&(uint64_t){a << 32 | b}) - random_bits(&(uint64_t){b << 32 | a});
    }
    for (uint64_t a = (uint64_t)p.count - 1, b = 0; b < (uint64_t)p.count; a = b++)
        sum -= random_bits(&(uint64_t){a << 32 | b}) - random_bits(&(uint64_t){b << 32 | a});
    CHECK(!sum && soup.corners.count == 3 * ((uint32_t)p.count - 2), "%s", text);
}

int main(void) {
    uint64_t state = test_seed();
    for (long i = test_cases(50); i; i--) test_numbers(&state);
    for (long i = test_cases(3000); i; i--) test_polygon(&state);
    zs_soup_release(&soup);
    return test_result();
}
