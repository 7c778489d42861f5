/* Each mistake is refused with its place and its cause. */
#include "tests/geometry/read/read.h"

/* The text, and part of the message for a source called "m". */
static const char *const mistakes[][2] = {
    {"x^2+y^2-0,25", "m:1:10: this looks like a decimal comma; write 0.25"},
    {"sqrt(0,25)", "1:7: this looks like a decimal comma; write 0.25"},
    {"x-1,000", "write 1.000, or 1000 if it marks thousands"},
    {"x//2", "1:2: '//' is not an operator here; write floor(x/2), or # for a comment"},
    {"1/2x", "1:4: a product after '/' is ambiguous; add brackets"},
    {"1/xy", "ambiguous; add brackets"},
    {"x/-2(y+1)", "ambiguous; add brackets"},
    {"1/x^2 y", "ambiguous; add brackets"},
    {"e^2x", "where the exponent ends is ambiguous"},
    {"2^xy", "where the exponent ends is ambiguous"},
    {"√xy", "where the root ends is ambiguous"},
    {"|2|x|-1|", "which bars pair up is ambiguous"},
    {"f = 2; 1.5f + x", "both a name and C's suffix"},
    {"sin^-1(x)", "power of a function is ambiguous"},
    {"sqr t(x)", "1:5: unknown name 't' in 'sqr t'; did you mean 'sqrt'?"},
    {"sine(x)", "1:1: unknown name 'sine'; did you mean 'sin'?"},
    {"radius = 1\nx - raduis", "2:5: unknown name 'raduis'; did you mean 'radius'?"},
    {"R = 1; x - r", "did you mean 'R'?"},
    {"x + q", "unknown name 'q'\n"},
    {"a = 2; ax", "did you mean 'a*x'?"},
    {"sinx", "did you mean 'sin(x)'?"},
    {"x2 + y2", "did you mean 'x^2'?"},
    {"х + 1", "it starts with U+0445"},
    {"r = 1; np.r", "unknown name 'r'\n"},
    {"f(a) = a; a", "unknown name 'a'"},
    {"(x+1", "1:1: this open bracket '(' is never closed"},
    {"a = 2*(x+1\nb = 2\na+b", "1:7: this open bracket '(' is never closed"},
    {"x+1)", "1:4: this ')' closes no bracket"},
    {"2[x+1)", "1:2: this '[' is still open at the next ')'"},
    {"1+|x", "1:3: this '|' is never closed"},
    {"()", "a value is missing before ')'"},
    {"x +\n", "1:4: a value is missing after '+'"},
    {"x * / y", "1:5: a value is missing before '/'"},
    {"max(x,,y)", "a value is missing before ','"},
    {"x² 2", "1:4: an operator is missing before '2'"},
    {"1.2.3", "an operator is missing before '.3'"},
    {"(x, y)", "a comma belongs only between the arguments"},
    {"sin x", "'sin' is a function; put its arguments in brackets"},
    {"1+sin(x, y)", "1:3: 'sin' takes 1 argument, not 2"},
    {"min(x)", "'min' takes at least 2 arguments, not 1"},
    {"hypot(x,y,z,1)", "'hypot' takes at most 3 arguments, not 4"},
    {"f(a, b) = a; f()", "'f' takes 2 arguments, not 0"},
    {"x²⁻¹", "a raised exponent must be one integer"},
    {"x[0]", "there are no arrays"},
    {"\\frac{x}y", "write a fraction as"},
    {"\\frac12", "write a fraction as"},
    {"\\sin[3]{x}", "of LaTeX's optional arguments only"},
    {"\\sqrt[3]x", "write a root as"},
    {"log(x, 2)", "write its base as in log_2(x)"},
    {"log_2 x", "write a logarithm as"},
    {"log_b(x)", "1:5: the base of this logarithm"},
    {"x % 2 y", "a product after '%' is ambiguous"},
    {"9/4y", "a product after '/'"},
    {"x/4 y", "a product after '/'"},
    {"x^2/4 y", "a product after '/'"},
    {"1/2/4 y", "a product after '/'"},
    {"⌊x⌉", "'⌊' is still open at the next '⌉'"},
    {"x /* c */", "a comment starts with #"},
    {"x<0 &&", "a value is missing after '&&'"},
    {"x<0 ? 1", "1:5: this '?' has no ':'"},
    {"(x<0 ? 1) : 2", "this '?' has no"},
    {"x ? 1 : 2", "1:3: this chooses by a number"},
    {"y + if(x, 1, 2)", "1:5: this chooses by a number"},
    {"x! - 1", "for n! write gamma(n + 1)"},
    {"min(x; y)", "1:6: ';' ends a statement"},
    {"float sphere(vec3 p, float r) {\n  return length(p) - r;\n}",
     "1:1: this is a function in another language"},
    {"def f(x, y):\n  return x + y", "a function in another language"},
    {"'x+y'", "quotation marks"},
    {"x $ y", "1:3: unexpected character '$'"},
    {"x + ∞", "unexpected character '∞' (U+221E)"},
    {"x\x1b[2J", "control character U+001B\n    x?[2J\n"},
    {"x + \xe9", "1:5: this character is not valid UTF-8"},
    {"y = x < 1", "1:7: a chain is all inequalities"},
    {"x != y != 1", "a chain is all"},
    {"2(x < 1)", "a number is needed here, not a condition"},
    {"(x < 1) + y", "1:9: a number is needed"},
    {"max(x < 1, y)", "a number is needed"},
    {"(x < 1)²", "a number is needed"},
    {"(x < 1) < y", "a number is needed"},
    {"param a = 1 < 2; a x", "a number is needed"},
    {"a = 1 = 2; x", "a definition has one '='"},
    {"x := 1", "':=' needs a new name"},
    {"a = 1\na = 2\nx", "2:1: 'a' is already defined on line 1\n"},
    {"r = x; r = 1", "for an equation write '=='"},
    {"f(a, a) = a; x", "1:6: two arguments are called 'a'"},
    {"f(a) = f(a-1); f(x)", "1:8: 'f' is used in its own definition"},
    {"f(a) = g(a)\ng(a) = f(a)\nf(x)", "1:8: 'g' is used before its definition on line 2"},
    {"x - r; r = 1", "'r' is used before its definition"},
    {"r = 1", "defines 'r', but no formula"},
    {"f(x, r) = x - r", "add a line that calls it"},
    {"f(a, b, c, d) = a", "add a line that calls it"},
    {"x + 1\ny + 1", "2:1: the model's formula is on line 1, and nothing may follow it; join"},
    {"x + 1; r = 2", "put definitions first"},
    {"x = 2; x + y", "x is an axis and cannot be defined"},
    {"f(x, y) = x^2 + y^2\n-1", "2:1: this line is ambiguous; indent it to continue 'f'"},
    {"a = 1\n+ 2\nx - a", "2:1: this line is ambiguous"},
    {"", "m: the model is empty"},
    {" # nothing\n;", "m: the model is empty"},

    {"a var-x\nb sqroot a", "m:2:3: unknown operation 'sqroot'; did you mean 'sqrt'?"},
    {"a var-w", "1:3: unknown operation 'var-w'"},
    {"a var-x\nb", "2:2: an operation is missing after 'b'"},
    {"a var-x\nb add a", "2:8: 'add' takes 2 arguments, not 1"},
    {"a var-x\nb neg a a a a", "2:9: 'neg' takes 1 argument, not 4"},
    {"a add a b", "1:7: 'a' is not defined on an earlier line"},
    {"left var-x\nb neg lfet", "2:7: 'lfet' is not defined on an earlier line; did you mean 'left'?"},
    {"a var-x\nb add a -1.5", "2:9: '-1.5' is not defined on an earlier line; a number needs"},
    {"a var-x\nb not a a", "2:9: 'not' takes 1 argument, not 2"},
    {"a var-x\nb xor a a", "2:3: unknown operation 'xor'"},
    {"a var-x\nb rand a", "2:3: Fidget's 'rand' is not read"},
    {"a var-x\nb mix a a", "Fidget's 'mix' is not read"},
    {"a var-x\nb const inf\nc add a b", "3:1: 'const inf' is read only in min, max and neg"},
    {"a const -inf", "the model is 'const inf'"},
    {"a const one", "1:9: 'one' is not a finite number"},
    {"a const -", "not a finite number"},
    {"a const 0,5", "decimal comma"},
};

/* A setting, the model, and part of the message. */
static const char *const bad_parameters[][3] = {
    {"r", "x-r", "parameter:1:2: write a parameter as NAME=VALUE"},
    {"=1", "x", "NAME=VALUE"},
    {"r=", "x-r", "a number is missing"},
    {"r=2x", "x-r", "parameter:1:4: a constant is needed here"},
    {"r=log(0)", "x-r", "undefined"},
    {"x=1", "x", "x is an axis"},
    {"raduis=1", "radius = 2; x - radius", "does not use the parameter 'raduis'; did you mean 'radius'?"},
    {"r=1", "r = 2; x", "column 1: the model does not use the parameter 'r'"},
    {"r=1", "a var-x", "does not use the parameter 'r'"},
    {"r=1", "r = 2; r = 3; x - r", "already defined"},
    {"f=1", "f(a) = a; f(x)", "cannot be set as a parameter"}};

static void test_parameters(void) {
    zs_read_options options = zs_default_read_options();
    options.parameter_count = 1;
    check_refused("x", &options, ZS_BAD_INPUT, "is NULL");
    for (size_t i = 0; i < COUNT(bad_parameters); i++) {
        options.parameters = bad_parameters[i];
        check_refused(bad_parameters[i][1], &options, ZS_BAD_INPUT, bad_parameters[i][2]);
    }
    options.parameters = (const char *[]){"r=1", "r=2"};
    options.parameter_count = 2;
    check_refused("x-r", &options, ZS_BAD_INPUT, "'r' is set twice");
}

static void test_layout(void) {
    check_refused("a = 1\r\n\tπ² + foo(a) # why\r\n", NULL, ZS_BAD_INPUT,
                  "line 2, column 7: unknown name 'foo'\n"
                  "     π² + foo(a) # why\n"
                  "          ^");
    buffer text = {0};
    for (int i = 0; i < 2000; i++) append(&text, "%s", i == 1000 ? "$" : "π+");
    check_refused(text.text, NULL, ZS_BAD_INPUT, "column 2001: unexpected character '$'\n    ...π+");
    const char *quote = strchr(zs_error_message(), '\n'), *caret = strrchr(zs_error_message(), '\n');
    CHECK(quote && caret && strlen(quote) < 250 && strlen(caret) == strlen("\n    ...^") + 60, "%s",
          zs_error_message());
    free(text.text);

    zs_read_options options = zs_default_read_options();
    options.name = "a\x1b\nb";
    check_refused("$", &options, ZS_BAD_INPUT, "a??b:1:1:");
}

static void test_misuse(void) {
    zs_model *model;
    check_failure(zs_model_parse(NULL, "x", 1, NULL), ZS_BAD_INPUT, "NULL");
    check_failure(zs_model_parse(&model, NULL, 1, NULL), ZS_BAD_INPUT, "NULL");
    check_failure(zs_model_parse(&model, NULL, 0, NULL), ZS_BAD_INPUT, "empty");
    check_failure(zs_model_load(&model, NULL, NULL), ZS_BAD_INPUT, "NULL");
    zs_read_options options = {0};
    check_refused("x", &options, ZS_BAD_INPUT, "zs_read_options");
    options = zs_default_read_options();
    options.syntax = (zs_syntax)3;
    check_refused("x", &options, ZS_BAD_INPUT, "not a zs_syntax");
    options.syntax = ZS_SYNTAX_VM;
    check_refused("# nothing", &options, ZS_BAD_INPUT, "it has no operations");
}

int main(void) {
    zs_read_options options = zs_default_read_options();
    options.name = "m";
    for (size_t i = 0; i < COUNT(mistakes); i++)
        check_refused(mistakes[i][0], &options, ZS_BAD_INPUT, mistakes[i][1]);
    test_parameters();
    test_layout();
    test_misuse();
    return test_result();
}
