/* Polygons against brute force. Vertices on a small grid make many of them collinear, and many outlines touch
 * themselves; the probes include every point of a finer grid, where prolonged edges run. */
#include "tests/geometry/shapes/shapes.h"

enum { MOST = 256 };
static uint64_t seed;

typedef struct outline {
    size_t count;
    long at[MOST][2];
} outline;

static long turn(const long *a, const long *b, const long *c) {
    const long area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    return (area > 0) - (area < 0);
}

static bool lies_on(const long *p, const long *a, const long *b) {
    return !turn(a, b, p) && (p[0] - a[0]) * (p[0] - b[0]) + (p[1] - a[1]) * (p[1] - b[1]) <= 0;
}

static bool edges_cross(const outline *o, size_t i, size_t j) {
    const long *a = o->at[i], *b = o->at[i + 1], *c = o->at[j], *d = o->at[(j + 1) % o->count];
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/* Of distinct vertices. */
static bool is_simple(const outline *o) {
    for (size_t i = 0; i < o->count; i++)
        for (size_t j = 0; j < o->count; j++) {
            const size_t next = (i + 1) % o->count;
            if (j != i && j != next && lies_on(o->at[j], o->at[i], o->at[next])) return false;
            if (i < j && edges_cross(o, i, j)) return false;
        }
    return true;
}

/* Reverses the stretch between two edges that cross, which shortens the outline. */
static bool untangle_once(outline *o) {
    for (size_t i = 0; i + 1 < o->count; i++)
        for (size_t j = i + 1; j < o->count; j++) {
            if (!edges_cross(o, i, j)) continue;
            for (size_t a = i + 1, b = j; a < b; a++, b--)
                for (int k = 0; k < 2; k++) {
                    const long kept = o->at[a][k];
                    o->at[a][k] = o->at[b][k], o->at[b][k] = kept;
                }
            return true;
        }
    return false;
}

static outline random_outline(size_t count, int side) {
    outline o = {0};
    while (o.count < count) {
        for (int k = 0; k < 2; k++) o.at[o.count][k] = random_below(&seed, side + 1);
        bool fresh = true;
        for (size_t i = 0; i < o.count; i++) fresh &= memcmp(o.at[i], o.at[o.count], sizeof *o.at) != 0;
        o.count += fresh;
    }
    if (random_below(&seed, 8))
        while (untangle_once(&o)) continue;
    return o;
}

/* A square spiral, out along one wall and back along the other. */
static outline spiral(size_t arms) {
    outline o = {.count = 2 * arms};
    for (size_t i = 0; i < arms; i++) {
        const long sx = (i + 1) & 2 ? -1 : 1, sy = i & 2 ? -1 : 1, r = 1 + (long)i;
        o.at[i][0] = 24 + sx * r, o.at[i][1] = 24 + sy * r;
        o.at[o.count - 1 - i][0] = 24 + sx * (r + 2), o.at[o.count - 1 - i][1] = 24 + sy * (r + 2);
    }
    return o;
}

/* The grid is one of tenths, which no double holds. Returns whether the outline is simple. */
static bool check_outline(const outline *o, int side) {
    char text[32 * MOST], *end = text + sprintf(text, "polygon(");
    double xy[2 * MOST];
    for (size_t i = 0; i < 2 * o->count; i++) {
        const long tenths = o->at[i / 2][i % 2];
        xy[i] = (double)tenths / 10;
        end += sprintf(end, "%lde-1%s", tenths, i + 1 < 2 * o->count ? ", " : ")");
    }
    zs_model *model;
    const zs_status status = zs_model_parse(&model, text, strlen(text), NULL);
    zs_model_destroy(model);
    const bool simple = is_simple(o);
    CHECK(status == (simple ? ZS_OK : ZS_BAD_INPUT), "%s: %s", text, status ? zs_error_message() : "taken");
    if (!simple || status != ZS_OK) return simple;

    enum { PROBES = 800 };
    static double points[PROBES][3], values[PROBES];
    for (int i = 0; i < PROBES; i++)
        for (int k = 0; k < 2; k++)
            points[i][k] = i % 2   ? (random_below(&seed, 2 * side + 9) - 4) / 20.0
                           : i % 8 ? random_between(&seed, -0.2, side / 10.0 + 0.2)
                                   : random_between(&seed, -10 * side, 10 * side);
    zs_engine *engine = evaluator_of(text);
    MUST(zs_engine_evaluate(engine, points[0], PROBES, values));
    zs_engine_destroy(engine);
    for (int i = 0; i < PROBES; i++) {
        const double expected = polygon_distance(xy, o->count, points[i][0], points[i][1]);
        if (!CHECK(fabs(values[i] - expected) < 1e-10, "%s at (%g, %g): %.15g, not %.15g", text, points[i][0],
                   points[i][1], values[i], expected))
            break;
    }
    return true;
}

static uint64_t digest_at_level_7(const char *formula) {
    zs_engine *engine = engine_of(formula, options_for("-1.03:4.1", 7));
    const uint64_t digest = digest_of(engine);
    zs_engine_destroy(engine);
    return digest;
}

/* No cell is kept along a diagonal or a prolonged edge, and needless vertices change nothing. */
static void test_cells(void) {
    const uint64_t expected =
        digest_at_level_7("max(abs(x - 1.5) - 1.5, abs(y - 1) - 1, -max(abs(x - 1.5) - 0.5, 1 - y))");
    static const char *const texts[] = {
        "polygon(0,0, 3,0, 3,2, 2,2, 2,1, 1,1, 1,2, 0,2)", "polygon(2,1, 2,2, 3,2, 3,0, 0,0, 0,2, 1,2, 1,1)",
        "polygon(0,0, 3,0, 3,2, 2,2, 2,1, 1,1, 1,2, 0,2, 0,0)",
        "polygon(0.1,0, 0.1,0, 2,0, 3,0, 3,0, 3,2, 2,2, 2,1, 1,1, 1,2, 0,2, 0,1/3, 0,0)"};
    for (size_t i = 0; i < COUNT(texts); i++) CHECK(digest_at_level_7(texts[i]) == expected, "%s", texts[i]);
}

int main(void) {
    seed = test_seed();
    long simple = 0;
    const long cases = test_cases(600);
    for (long i = 0; i < cases; i++) {
        const int side = i % 10 ? 3 + random_below(&seed, 6) : 200;
        const outline o = random_outline(3 + (size_t)random_below(&seed, i % 10 ? 2 * side : 60), side);
        simple += check_outline(&o, side);
    }
    CHECK(simple > cases / 4 && simple < cases * 9 / 10, "%ld of %ld are simple", simple, cases);
    for (size_t arms = 3; arms <= 20; arms++) {
        const outline o = spiral(arms);
        CHECK(check_outline(&o, 48), "%zu arms", arms);
    }
    test_cells();
    return test_result();
}
