/* param, box:, level:, cell:, tolerance: and colour: in formula text, and the calls that hand them on. */
#include "tests/geometry/read/read.h"
#include "tests/support/support.h"

static zs_model *model_with(const char *text, const char *setting) {
    zs_read_options options = zs_default_read_options();
    options.parameters = &setting;
    options.parameter_count = setting != NULL;
    zs_model *model;
    MUST(zs_model_parse(&model, text, strlen(text), &options));
    return model;
}

/* A text may also use the word as a name of its own. */
static void test_tolerance(void) {
    static const struct {
        const char *text, *setting;
        double tolerance;
    } cases[] = {
        {"tolerance: 1/4; cell: 1; x", NULL, 0.25},
        {"tolerance = 0.2; x - tolerance", NULL, 0},
        {"param tolerance = 0.2\nx > 0 ? tolerance : y", "tolerance=1", 0},
        {"tolerance = x > 0 ? 1 : 2\ntolerance - y", NULL, 0},
        {"tolerance(a) = a + 1; tolerance(x)", NULL, 0},
        {"x - tolerance", "tolerance=1", 0},
        {"param tolerance = 1; tolerance: tolerance/4; x", "tolerance=2", 0.5},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = model_with(cases[i].text, cases[i].setting);
        CHECK(zs_model_tolerance(model) == cases[i].tolerance, "%s", cases[i].text);
        zs_model_destroy(model);
    }
}

static void test_declared(void) {
    static const struct {
        const char *text, *setting, *box;
        int level;
        double cell_size;
    } cases[] = {
        {"box: -1.5:1.5\nlevel: 8\n-x", NULL, "-1.5:1.5", 8, 0},
        {"-x\nBox : -0.1 : pi, 0:1/3,\n  0x1p-70:max(1, 2)  # mm\nCELL: 1/4", NULL,
         "-0.1:pi,0:(1/3),0x1p-70:2", -1, 0.25},
        {"level: 0; -x;", NULL, NULL, 0, 0},
        {"box: -w:w; level: n + 1; param n = 5; w = 2n; -x", NULL, "-10:10", 6, 0},
        {"box: -w:w; level: n + 1; param n = 5; w = 2n; -x", "n=3", "-6:6", 4, 0},
        {"w = 1; box: 0:w; -x", "w=0.1", "0:0.1", -1, 0},
        {"half(a) = a/2; cell: half(1)\n-x", NULL, NULL, -1, 0.5},
        {"cell: 0.1; -x", NULL, NULL, -1, 0x1.9999999999999p-4},
        {"box: 0:1\n  + 2\n-x", NULL, "0:3", -1, 0},
        {"f(x) = -x\nlevel: 3", NULL, NULL, 3, 0},
        {"level = 2; level: level; -x", NULL, NULL, 2, 0},
        {"# box: 0:1\nbox = 3; level = 2; cell := 1; param = 1; -x", NULL, NULL, -1, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = model_with(cases[i].text, cases[i].setting);
        const char *box = zs_model_box(model);
        CHECK(box && cases[i].box ? strcmp(box, cases[i].box) == 0 : box == cases[i].box, "%s: %s",
              cases[i].text, box ? box : "no box");
        CHECK(zs_model_level(model) == cases[i].level && zs_model_cell_size(model) == cases[i].cell_size,
              "%s", cases[i].text);
        CHECK(take_hash(model) == text_hash("-x"), "%s", cases[i].text);
    }
    CHECK(text_hash("param = 2; r = 3; param r = x\n+ 1") == text_hash("6 - (x + 1)"), "param is a name");
    CHECK(text_hash("box:=3; box*x") == text_hash("3x"), ":= defines");
    CHECK(!zs_model_box(NULL) && zs_model_level(NULL) == -1 && zs_model_cell_size(NULL) == 0 &&
              !zs_model_parameter(NULL, 0, NULL),
          "no model");
}

static void test_colours(void) {
    static const struct {
        const char *text;
        int64_t colour;
    } cases[] = {{"x", -1},
                 {"colour: 0x4f94dc; x", 0x4f94dc},
                 {"x\nColor: 1, 0.5, 0", 0xff8000},
                 {"g = 1/5; colour: g, g, g; level: 3; x", 0x333333},
                 {"colour = 2; colour*x", -1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = model_of(cases[i].text);
        CHECK(zs_model_colour(model) == cases[i].colour, "%s", cases[i].text);
        zs_model_destroy(model);
    }
}

static void test_time_and_spares(void) {
    static const struct {
        const char *text, *parameters; /* their names, in order */
    } cases[] = {{"x - 2t", "t"},
                 {"f(a) = a*t; f(x) + r", "rt"},
                 {"t = 2; x - t", ""},
                 {"f(t) = t^2; f(x)", ""},
                 {"param t = 3; x", "t"}};
    zs_read_options options = zs_default_read_options();
    options.parameters = (const char *const[]){"r=1", "q=2"}, options.parameter_count = 2;
    options.flags = ZS_READ_TIME | ZS_READ_SPARE_PARAMETERS;
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_model *model = NULL;
        MUST(zs_model_parse(&model, cases[i].text, strlen(cases[i].text), &options));
        char names[8] = "";
        for (size_t k = 0; k < 7 && zs_model_parameter(model, k, NULL); k++)
            names[k] = *zs_model_parameter(model, k, NULL);
        CHECK(strcmp(names, cases[i].parameters) == 0, "%s has %s", cases[i].text, names);
        zs_model_destroy(model);
    }
    check_refused("a = t; t = 2; x - a", &options, ZS_BAD_INPUT, "already defined");
    check_refused("x - t", NULL, ZS_BAD_INPUT, "unknown name 't'");
}

/* An end that is written out and read again has the enclosure of the constant itself. */
static void check_end(const char *constant) {
    buffer text = {0};
    append(&text, "a = %s; box: a:1e300; x", constant);
    zs_model *model = model_of(text.text);
    text.length = 0;
    append(&text, "%.*s", (int)strcspn(zs_model_box(model), ":"), zs_model_box(model));
    double lo[2], hi[2];
    MUST(zs_constant_parse(constant, &lo[0], &hi[0]));
    MUST(zs_constant_parse(text.text, &lo[1], &hi[1]));
    CHECK(lo[0] == lo[1] && hi[0] == hi[1], "%s became %s", constant, text.text);
    zs_model_destroy(model);
    free(text.text);
}

static void test_exact_ends(void) {
#define UNARY "(0.7)"
#define BINARY "(0.7, 0.3)"
#define TERNARY "(0.7, 0.3, 0.4)"
#define CALL(code, name, shape, ...) #name shape,
    static const char *const constants[] = {"(-0.1)^3",
                                            "0.1^-3",
                                            "-0.1^2",
                                            "1 - -e",
                                            "1/-3",
                                            "0.1-(0.2-0.3)",
                                            "0.1/(0.2*0.3)",
                                            "-1e-400",
                                            "30°",
                                            "tau",
                                            "-2^-1074",
                                            "2^46+1/64",
                                            "2^46-1/64",
                                            "-1/64",
                                            "1/128",
                                            "|-0.1|",
                                            "√2",
                                            "hypot(0.1, 1)",
                                            "min(0.1, 1/9)",
                                            "max(0.1, 1/9)",
                                            "acosh(1.1)",
                                            "exp2(0.1)+log(3)+cbrt(3)+0.3^0.7",
                                            SVNA_PIECEWISE_OPS(CALL) SVNA_CIRCULAR_OPS(CALL)
                                                SVNA_SPECIAL_OPS(CALL)};
    for (size_t i = 0; i < COUNT(constants); i++) check_end(constants[i]);

    buffer text = {0};
    append(&text, "box: 0:a100; a0 = 0.1\n");
    for (int i = 1; i <= 100; i++) append(&text, "a%d = sin(a%d) + a%d\n", i, i - 1, i - 1);
    append(&text, "x");
    check_refused(text.text, NULL, ZS_LIMIT, "column 8: with its names written out");
    free(text.text);
}

static double value_at_zero(zs_engine *engine) {
    double value;
    MUST(zs_engine_evaluate(engine, (double[]){0}, 1, &value));
    return value;
}

static void test_parameters(void) {
    const char *text =
        "param r = 1/2\nk = 4\nPARAM h := k r\nparam spare = -3\nbox: 0:h; level: 3\nx + h + r";
    zs_model *model = model_of(text);
    static const char *const names[] = {"r", "h", "spare"};
    static const double defaults[] = {0.5, 2, -3};
    for (size_t i = 0; i < COUNT(names); i++) {
        double value;
        const char *name = zs_model_parameter(model, i, &value);
        CHECK(name && strcmp(name, names[i]) == 0 && value == defaults[i], "parameter %zu", i);
    }
    CHECK(!zs_model_parameter(model, COUNT(names), NULL), "too many parameters");

    const zs_options options = zs_default_options_for(model);
    zs_engine *engine;
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    CHECK(zs_engine_get_info(engine)->hi[0] == 2 && zs_engine_get_info(engine)->target_level == 3, "options");
    CHECK(value_at_zero(engine) == 2.5, "the defaults");
    MUST(zs_engine_set_parameter(engine, "r", 1));
    CHECK(value_at_zero(engine) == 5, "h follows r");
    MUST(zs_engine_set_parameter(engine, "h", 10));
    MUST(zs_engine_set_parameter(engine, "r", 2));
    MUST(zs_engine_set_parameter(engine, "spare", 0));
    CHECK(value_at_zero(engine) == 12, "h stays as it was set");
    zs_engine_destroy(engine);

    static const char *const boxes[][2] = {
        {"r=2", "0:8"}, {"h=3", "0:3"}, {"k=1", "0:0.5"}, {"spare=1", "0:2"}};
    for (size_t i = 0; i < COUNT(boxes); i++) {
        model = model_with(text, boxes[i][0]);
        CHECK(strcmp(zs_model_box(model), boxes[i][1]) == 0, "%s: %s", boxes[i][0], zs_model_box(model));
        zs_model_destroy(model);
    }
}

/* A text, and part of the message. */
static const char *const mistakes[][2] = {
    {"bx: 0:1; x", "1:1: unknown declaration 'bx'; did you mean 'box'?"},
    {"x\nlevels: 3", "2:1: unknown declaration 'levels'; did you mean 'level'?"},
    {"size: 3; x", "there are box:, level:, cell:, tolerance: and colour:"},
    {"colour: #ff0000\nx", "a colour is red, green and blue"},
    {"colour: 255, 0, 0; x", "from 0 to 1"},
    {"colour: 1, 0; x", "a colour is"},
    {"box = -1:1; x", "1:4: a declaration has a colon after its word, as in 'box: -2:2'"},
    {"box -1:1; x", "1:4: a declaration has a colon"},
    {"level 8; x", "1:1: unknown name 'level'; did you mean a statement of its own such as 'level: 8'?"},
    {"box: 0:1, level: 8; x", "1:11: unknown name 'level'; did you mean a statement"},
    {"x + y box: 0:1", "1:10: ':' belongs only in c ? a : b, or in a declaration"},
    {"sin(x\nbox: 0:1", "1:4: this open bracket"},
    {"box: 0:1\nbox: 0:2\nx", "2:1: the box is already declared on line 1"},
    {"level: 3\ncell: 1\nx", "2:1: declare a level or a cell size, not both"},
    {"box: 1; x", "1:7: a range is LO:HI"},
    {"box: -1, 1; x", "1:8: a range is LO:HI"},
    {"box: [-1,1]; x", "1:9: a range is LO:HI"},
    {"box: -0:0; x", "from 0 to 0"},
    {"param a = 1, b = 2; x", "end each definition with"},
    {"box: 0:1:2; x", "1:9: a range is LO:HI"},
    {"box: 0:1,5; x", "1:11: a range is LO:HI"},
    {"box: 0:; x", "a value is missing after ':'"},
    {"box: [0:1]; x", "1:8: ':' cannot be inside brackets"},
    {"box: 0:1,0:1,0:1,0:1; x", "1:17: a box has at most three ranges"},
    {"box: 0:1,0:1; z", "1:13: the model uses z"},
    {"box: 0:1, 2:1; x", "1:11: this range is reversed"},
    {"box: 1:1; x", "1:6: this range is empty"},
    {"box: 0:1/0; x", "1:8: this constant is undefined"},
    {"box: 0:2x; x", "1:9: a constant is needed here"},
    {"d = x; box: 0:d; d", "1:15: a constant is needed here"},
    {"f(a) = a x; box: 0:f(1); x", "1:20: a constant is needed here"},
    {"width = 1; box: 0:widht; x", "1:19: unknown name 'widht'; did you mean 'width'?"},
    {"level: 7.5; x", "1:8: the level is a whole number"},
    {"level: -1; x", "the level is a whole number"},
    {"level: 64; x", "the level is a whole number"},
    {"level: 22; z", "1:8: the level is a whole number from 0 to 21 in 3D"},
    {"level: 3:4; x", "1:9: the level is one number"},
    {"cell: 0; x", "1:7: the cell size must be positive"},
    {"tolerance: 0; x", "1:12: the tolerance must be a positive distance"},
    {"tolerance: 1; tolerance: 2; x", "the tolerance is already declared"},
    {"cell: 0,5; x", "decimal comma"},
    {"box: 0:1", "1:9: the model is empty"},
    {"param r\nx - r", "1:8: a parameter is one name with a default: param r = 1"},
    {"param f(a) = 1; x", "1:8: a parameter is one name"},
    {"param x = 1; x", "1:7: x is an axis"},
    {"param r = y; x", "1:11: a constant is needed here"},
    {"param r = 1/0; x", "1:11: this constant is undefined"},
    {"param r = r; x", "1:11: 'r' is used in its own definition"},
    {"param r = 1 = 2; x", "1:13: a parameter has one default"},
    {"param r = 1\nr = 2\nx", "2:1: 'r' is already defined on line 1"},
    {"r = 1\nparam r = 2\nx", "2:7: 'r' is already defined on line 1"},
    {"param r = 1", "1:7: this defines 'r', but no formula"},
    {"x - r\nparam r = 1", "1:5: 'r' is used before its definition on line 2"},
    {"x; level: 1; param r = 1", "1:14: the model's formula is on line 1, and nothing may follow it; put"},
    {"parameter r = 1; x", "1:1: unknown name 'parameter'; did you mean 'param'?"},
    {"parm r = 1; x", "did you mean 'param'?"},
};

static void test_mistakes(void) {
    zs_read_options options = zs_default_read_options();
    options.name = "m";
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        check_refused(mistakes[i][0], &options, ZS_BAD_INPUT, mistakes[i][1]);
        CHECK(strrchr(zs_error_message(), '^'), "no caret for %s", mistakes[i][0]);
    }
    const char *text = "param radius = 1; param wall = 2; x - radius";
    options.parameter_count = 1;
    options.parameters = (const char *[]){"raduis=2"};
    check_refused(text, &options, ZS_BAD_INPUT, "'raduis'; did you mean 'radius'?");
    options.parameters = (const char *[]){"size=2"};
    check_refused(text, &options, ZS_BAD_INPUT, "'size'; it has radius, wall");
}

int main(void) {
    test_declared();
    test_tolerance();
    test_colours();
    test_time_and_spares();
    test_exact_ends();
    test_parameters();
    test_mistakes();
    return test_result();
}
