/* The stubs in GLSL. vulkan/splice/stubs.c recognises the same ones. */
#include "svna/operations.h"
#include "zerosieve/shader.h"

// clang-format off
#define F "highp float"
#define I "svna_f32_interval"
#define A "svna_f32_af1"

/* An operand of a generic name is passed as it is, or is a float that must first become a T. */
#define PASS(T, x) x
#define LIFT(T, x) "zs_" T "(" x ")"

#define STUB(T, name, parameters) T " " T "_" name "(" parameters ") { return zs_unknown_" T "(); }\n"
#define GENERIC(R, T, name, parameters, arguments) \
    R " svna_" name "(" parameters ") { return " T "_" name "(" arguments "); }\n"
#define BOTH(T, name, parameters, arguments) STUB(T, name, parameters) GENERIC(T, T, name, parameters, arguments)
#define MIXED(T, name, first, second, third, a, b, c) \
    GENERIC(T, T, name, first " a, " second " b, " third " c", a(T, "a") ", " b(T, "b") ", " c(T, "c"))

#define UNARY(T, name) BOTH(T, name, T " a", "a")
#define INTEGER(T, name) BOTH(T, name, T " a, highp int n", "a, n")
#define BINARY(T, name) \
    BOTH(T, name, T " a, " T " b", "a, b") \
    GENERIC(T, T, name, T " a, " F " b", "a, " LIFT(T, "b")) \
    GENERIC(T, T, name, F " a, " T " b", LIFT(T, "a") ", b")
#define TERNARY(T, name) \
    BOTH(T, name, T " a, " T " b, " T " c", "a, b, c") \
    MIXED(T, name, T, T, F, PASS, PASS, LIFT) \
    MIXED(T, name, T, F, T, PASS, LIFT, PASS) \
    MIXED(T, name, F, T, T, LIFT, PASS, PASS) \
    MIXED(T, name, T, F, F, PASS, LIFT, LIFT) \
    MIXED(T, name, F, T, F, LIFT, PASS, LIFT) \
    MIXED(T, name, F, F, T, LIFT, LIFT, PASS)
#define OPERATION(code, name, shape, ...) "\n" shape(I, #name) shape(A, #name)

#define QUERY(T, name, unproven) \
    "bool " T "_" name "(" T " a) { return " unproven "; }\n" GENERIC("bool", T, name, T " a", "a")
#define QUERIES(T) QUERY(T, "is_inside", "false") QUERY(T, "is_outside", "false") QUERY(T, "possibly_zero", "true")

static const char text[] =
    "// The stubs that `zerosieve spirv` replaces. Until then, each gives a result that proves nothing.\n"
    "#ifndef ZEROSIEVE_GLSL\n"
    "#define ZEROSIEVE_GLSL\n"
    "\n"
    "#define SVNA_MAYBE_UNDEFINED 1u\n"
    "#define SVNA_NOWHERE_DEFINED 2u\n"
    "#define SVNA_MAYBE_JUMPS 4u\n"
    "\n"
    "struct " I " { " F " lo, hi; highp uint flags; };\n"
    "struct svna_f32_form { " F " centre; highp vec3 slope; " F " err; highp uint symbols; };\n"
    "struct " A " { svna_f32_form form; " I " bounds; };\n"
    "\n"
    I " zs_unknown_" I "() {\n"
    "    " F " infinity = uintBitsToFloat(0x7f800000u);\n"
    "    return " I "(-infinity, infinity, SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS);\n"
    "}\n"
    A " zs_unknown_" A "() {\n"
    "    " I " bounds = zs_unknown_" I "();\n"
    "    return " A "(svna_f32_form(0.0, vec3(0.0), bounds.hi, 0u), bounds);\n"
    "}\n"
    "\n"
    "// Constructors and queries.\n"
    STUB(I, "of", F " lo, " F " hi")
    STUB(A, "variable", "highp int symbol, " I " range")
    STUB(A, "constant", I " range")
    STUB(A, "number", F " a")
    I " zs_" I "(" F " a) { return " I "_of(a, a); }\n"
    A " zs_" A "(" F " a) { return " A "_number(a); }\n"
    I " " A "_range(" A " a) { return zs_unknown_" I "(); }\n"
    GENERIC(I, A, "range", A " a", "a")
    BOTH(I, "hull", I " a, " I " b", "a, b")
    BOTH(I, "intersect", I " a, " I " b", "a, b")
    QUERIES(I)
    QUERIES(A)
    "\n"
    "// The model.\n"
    A " zs_model_af1(" A " x, " A " y, " A " z) { return zs_unknown_" A "(); }\n"
    I " zs_model_interval(" I " x, " I " y, " I " z) { return zs_unknown_" I "(); }\n"
    F " zs_model_value(" F " x, " F " y, " F " z) { return uintBitsToFloat(0x7fc00000u); }\n"
    I " zs_enclose(highp vec3 lo, highp vec3 hi) {\n"
    "    return svna_range(zs_model_af1(" A "_variable(0, " I "_of(lo.x, hi.x)),\n"
    "                                   " A "_variable(1, " I "_of(lo.y, hi.y)),\n"
    "                                   " A "_variable(2, " I "_of(lo.z, hi.z))));\n"
    "}\n"
    "\n"
    "// The operations."
    SVNA_OPS(OPERATION)
    "\n"
    "#endif\n";
// clang-format on

const char *zs_shader_stubs(void) {
    return text;
}
