/* With no options, a hard formula gives the picture of a plain one that has the same surface, and wires are
 * seen. */
#include "tests/render/render.h"

enum { WIDTH = 240, HEIGHT = 180 };

static zs_scene *stage_of(const char *formula, const char *box) {
    return scene_of(formula, options_for(box, 0));
}

static zs_render_options view_of(double scale) {
    return looking_from(5 * scale, -8 * scale, 4 * scale, WIDTH, HEIGHT);
}

static uint8_t *shot(const char *formula, const char *box, const zs_render_options *view) {
    zs_scene *stage = stage_of(formula, box);
    uint8_t *pixels = picture_of(stage, view);
    CHECK(!zs_scene_get_info(stage)->exhausted, "%s: rays ran out of steps", formula);
    zs_scene_destroy(stage);
    return pixels;
}

/* A few pixels on outlines and creases may differ. */
static void check_alike(const char *formula, const char *plain, const char *box, double scale,
                        int most_apart) {
    const zs_render_options view = view_of(scale);
    uint8_t *a = shot(formula, box, &view), *b = shot(plain, box, &view);
    const int apart = pixels_apart(a, b, &view, 6);
    CHECK(apart <= most_apart, "%s: %d pixels differ from those of %s", formula, apart, plain);
    free(a);
    free(b);
}

#define SPHERE "x^2+y^2+z^2=1"

static void test_same_surfaces(void) {
    static const struct {
        const char *formula, *plain;
        int most_apart;
    } cases[] = {
        /* Poles, jumps and 0 / 0. */
        {"z=sin(x)/x", "z=1-x^2/6+x^4/120-x^6/5040+x^8/362880", 8},
        {"z=(x^2-y^2)/(x-y)", "z=x+y", 8},
        {"z=sin(4x)/sin(2x)/2", "z=cos(2x)", 20},
        {"z=tan(x)*cos(x)", "z=sin(x)", 20},
        {"z=x*log(abs(x))", "z=x*log(x^2+1e-12)/2", 20},
        {"z=1/x-cot(x)", "z=x/3+x^3/45+2x^5/945+x^7/4725+2x^9/93555+2.1644e-6x^11/(1-x^2/pi^2)", 20},
        {"1/(x^2+y^2+z^2-1)", "x^2+1", 0},
        {"(x^2+y^2+z^2-1)/(x-0.3)", SPHERE, 8},
        {"z=sign(x)", "max(abs(z)-1,-x z)^2+(abs(z)-1)^2=0", 60},
        {WITH_A_TREE("z-(x^2-y^2)/(x-y)"), "z=x+y", 30},
        /* Solids end at jumps and at the edge of the domain, and have no other faces. */
        {"floor(hypot(x,y,z))<1", SPHERE, 100},
        {"floor(hypot(x,y,z))<=0", SPHERE, 100},
        {"max(hypot(x,y,z)-1,0)<=0", SPHERE, 100},
        {"-1-sqrt(1-x^2-y^2-z^2)<0", SPHERE, 100},
        {"union(floor(hypot(x,y,z))<1, repeat_polar(translate(sphere(0.2), 4, 0, 0), 30))", SPHERE, 100},
        {"z<(x^2-y^2)/(x-y)", "z=x+y", 20},
        {"difference(cylinder(1.5,1),cylinder(1,1))", "difference(cylinder(1.5,1),cylinder(1,3))", 20},
        {"abs(hypot(x,y,z)-1)<1e-9", SPHERE, 20},
        {"box(2,2,floor(2sin(30°)))", "box(2,2,1)", 0},
        /* Terms that cancel. */
        {"(x+3000)^2-6000x-9e6+y^2+z^2=1", SPHERE, 4},
        {"(x+1e10)^2-2e10x-1e20+y^2+z^2=1", SPHERE, 4},
        {"z=(sin(x+1e-6)-sin(x))/1e-6", "z=cos(x)", 4},
        {"param h=1e-7; z=(sin(x+h)-2sin(x)+sin(x-h))/h^2", "z=-sin(x)", 4},
        {"z=1e8*(sqrt(1e16+2x^2)-1e8)-1", "z=x^2-1", 4},
        /* Multiple zeros. */
        {"(x^2+y^2+z^2-1)^2=0", SPHERE, 8},
        {"(x^2+y^2+z^2-1)^3=0", SPHERE, 8},
        {"(x^2+y^2+z^2-1)^3<0", SPHERE, 8},
        {"(x^2+y^2+z^2-1)^3=z^3/8", "x^2+y^2+z^2-1=z/2", 12},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_alike(cases[i].formula, cases[i].plain, "-2:2", 1, cases[i].most_apart);
    check_alike("max(x^4+y^4+z^4-20^4, 5-hypot(x,y))", "max((x^4+y^4+z^4)^0.25-20, 5-hypot(x,y))", "-21:21",
                10, 40);
}

/* Every row between the ends of an upright wire shows it, at its depth and no wider than two pixels. */
static void check_wire(zs_scene *stage, const char *name, double bottom, double top) {
    const zs_render_options view = view_of(1);
    const double *depths = depths_of(stage, &view);
    for (int row = 0; row < HEIGHT; row++) {
        double direction[3];
        ray_of(&view, row * WIDTH + WIDTH / 2, direction);
        const double depth = hypot(5, 8) / hypot(direction[0], direction[1]), z = 4 + depth * direction[2];
        if (z < bottom + 0.05 || z > top - 0.05) continue;
        int width = 0;
        for (int column = 0; column < WIDTH; column++)
            width += fabs(depths[row * WIDTH + column] - depth) < 0.1;
        CHECK(width == 1 || width == 2, "%s: row %d has %d pixels of it", name, row, width);
    }
}

static void test_wires(void) {
    static const struct {
        const char *formula;
        double bottom, top;
    } cases[] = {{"cylinder(1e-3,2)", -1, 1},
                 {"cylinder(1e-9,2)", -1, 1},
                 {"cylinder(0.012,2)", -1, 1},
                 {"scale(box(1,1,2000),0.001)", -1, 1},
                 {"x^2+y^2=0", -2, 2},
                 {"abs(x)+abs(y)=0", -2, 2},
                 {"union(cylinder(1e-3,2), translate(box(2,2,0.5),0,0,-1.25))", -0.7, 1},
                 {"union(cylinder(1e-3,2), repeat_polar(translate(sphere(0.2), 4, 0, 0), 30))", -1, 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_scene *stage = stage_of(cases[i].formula, "-2:2");
        check_wire(stage, cases[i].formula, cases[i].bottom, cases[i].top);
        zs_scene_destroy(stage);
    }
    /* These have no points. */
    check_alike("x^2+y^2<0", "x^2+1", "-2:2", 1, 0);
    check_alike("1/(x^2+y^2)", "x^2+1", "-2:2", 1, 0);
    check_alike("difference(box(3,0.1,1),box(3,0.1,1))", "x^2+1", "-2:2", 1, 0);
}

/* However steep f is across it, a curve has the pixels of the distance from it, or nearly. */
static void test_curved_wire(void) {
    check_alike("(y-x^2)^2+(z-x^3)^2=0", "y=x^2 and z=x^3", "-2:2", 1, 10);
    check_alike("(y-x^2)^2+(z-x^3)^2<1e-8", "y=x^2 and z=x^3", "-2:2", 1, 10);
    zs_scene *stage = stage_of("(y-x^2)^2+(z-x^3)^2=0", "-2:2");
    const zs_render_options view = view_of(1);
    const double *depths = depths_of(stage, &view);
    int rows = 0, runs = 0;
    for (int row = 0, before = 0; row < HEIGHT; row++) {
        int seen = 0;
        for (int column = 0; column < WIDTH; column++) seen |= isfinite(depths[row * WIDTH + column]);
        rows += seen;
        runs += seen && !before;
        before = seen;
    }
    CHECK(rows > 80 && runs == 1, "the twisted cubic is in %d rows, in %d runs", rows, runs);
    zs_scene_destroy(stage);
}

static void test_wire_that_gets_thin(void) {
    zs_scene *stage = stage_of("param t=0; cylinder(0.5-t,2)", "-2:2");
    const zs_render_options view = view_of(1);
    MUST(zs_scene_render(stage, &view));
    MUST(zs_scene_set_parameter(stage, "t", 0.499));
    check_wire(stage, "a shrinking cylinder", -1, 1);
    zs_scene_destroy(stage);
}

int main(void) {
    need_device();
    if (on_gpu()) setenv("ZEROSIEVE_LAYOUT", "interpreted", 0);
    test_same_surfaces();
    test_wires();
    test_curved_wire();
    test_wire_that_gets_thin();
    return test_result();
}
