/* Writes a polynomial on bare affine forms as scalar code, which NVRTC compiles far faster than calls that
 * pass whole forms. It instantiates svna/form.inl on symbolic numbers: a number is the index of a variable,
 * and each primitive emits a call to the real primitive. So the kernel takes exactly svna's steps. */
#include "engine/backend/codegen/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned flat_real;
typedef double flat_scalar;

/* A variable, and the offset of its expression in the text. A hash collision only costs a repeat. */
typedef struct memo_entry {
    flat_real variable;
    size_t at;
} memo_entry;
enum { MEMOS = 4096 };

static _Thread_local struct {
    zs_text *text;
    memo_entry *memos;
    flat_real last;
    bool directed;
} writer;

/* Returns a variable that holds the formatted expression, and reuses an earlier one if it can. A third of all
 * expressions are repeats, which the compiler would be slow to find. */
__attribute__((format(printf, 1, 2))) static flat_real emit(const char *format, ...) {
    char value[96];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    zs_text *text = writer.text;
    if (text->failed) return 0;
    const size_t length = strlen(value);
    memo_entry *known = &writer.memos[zs_cache_checksum(value, length) % MEMOS];
    if (known->variable && strncmp(text->data + known->at, value, length) == 0 &&
        text->data[known->at + length] == ';')
        return known->variable;
    zs_text_append(text, "    const SV(real) t%u = %s;\n", ++writer.last, value);
    *known = (memo_entry){writer.last, text->length - length - strlen(";\n")};
    return writer.last;
}

/* Writes a constant exactly, whatever the locale. Variable 0 is zero. */
static flat_real flat_splat(flat_scalar a) {
    int exponent = 0;
    const long long digits = (long long)ldexp(frexp(a, &exponent), 53);
    return digits ? emit("(SV(real))(%lld * 0x1p%d)", digits, exponent - 53) : 0;
}

#define UNARY(name)                                                                                          \
    static flat_real flat_##name(flat_real a) {                                                              \
        return emit("SV(" #name ")(t%u)", a);                                                                \
    }
#define BINARY(name)                                                                                         \
    static flat_real flat_##name(flat_real a, flat_real b) {                                                 \
        return emit("SV(" #name ")(t%u, t%u)", a, b);                                                        \
    }
#define TERNARY(name)                                                                                        \
    static flat_real flat_##name(flat_real a, flat_real b, flat_real c) {                                    \
        return emit("SV(" #name ")(t%u, t%u, t%u)", a, b, c);                                                \
    }
// clang-format off
UNARY(neg) UNARY(abs) UNARY(err_guard) UNARY(err_close)
BINARY(add) BINARY(sub) BINARY(mul) BINARY(err_add) BINARY(err_mul) BINARY(err_mul_underflow) BINARY(err_add_closed)
TERNARY(fma) TERNARY(err_fma)
    // clang-format on

    static flat_real flat_infinity(void) {
    return emit("SV(infinity)()");
}

/* CUDA keeps subnormals, and fuses. */
#define flat_flushed(a) (a)
#define flat_flush_guard(a) (a)
#define flat_loose_fma flat_fma

/* The margin depends on the precision, so -1 is a placeholder that flat_err_charge writes by name. */
static flat_scalar flat_err_margin(void) {
    return -1;
}

static flat_real flat_err_charge(flat_real err, flat_scalar count, flat_real z) {
    if (count == flat_err_margin()) return emit("SV(err_charge)(t%u, SV(err_margin)(), t%u)", err, z);
    const flat_real units = flat_splat(count);
    return emit("SV(err_charge)(t%u, t%u, t%u)", err, units, z);
}

/* form.inl also uses these, but only in functions that no polynomial calls, so they need no definitions. */
typedef int flat_mask;
typedef struct flat_interval {
    flat_real lo, hi;
} flat_interval;
flat_real flat_max(flat_real a, flat_real b), flat_add_up(flat_real a, flat_real b),
    flat_sub_up(flat_real a, flat_real b), flat_sub_down(flat_real a, flat_real b),
    flat_select(flat_mask where, flat_real a, flat_real b);
flat_mask flat_is_finite(flat_real a), flat_lt(flat_real a, flat_real b);
flat_interval flat_interval_of(flat_real lo, flat_real hi);

#undef SVNA_DIRECTED
#define SVNA_DIRECTED writer.directed
#define SV(name) flat_##name
#include "svna/form.inl"

static flat_form input(int axis, int place, zs_inputs inputs) {
    flat_form x = flat_form_ball(0, 0);
    x.symbols = inputs == ZS_ON_CELLS ? 1u << axis : inputs == ZS_ON_SEGMENTS;
    x.centre = emit("in[%d][%d].centre", axis, place);
    x.err = emit("in[%d][%d].err", axis, place);
    for (int k = 0; k < SVNA_SYMBOLS; k++)
        if (x.symbols >> k & 1) x.slope[k] = emit("in[%d][%d].slope[%d]", axis, place, k);
    return x;
}

static flat_form apply(const zs_instruction *code, flat_form a, flat_form b) {
    flat_form z = a;
#define CASE(op, name, shape, ...)                                                                           \
    case ZS_OP_##op: z = SVNA_CALL_##shape(flat_form_##name, a, b, a, code->integer); break;
    switch (code->op) {
        SVNA_POLYNOMIAL_OPS(CASE)
    default: break;
    }
    z.symbols = a.symbols | b.symbols; /* See form_having. */
    return z;
}

static void write_step(void *user, const zs_instruction *code, size_t out, const size_t in[3]) {
    flat_form *values = user;
    values[out] = apply(code, values[in[0]], values[in[zs_op_operands(code->op) > 1]]);
}

static void write_result(void *user, int point, size_t place) {
    const flat_form f = ((const flat_form *)user)[place];
    zs_text_append(writer.text, "    sink(%d, zs_number{t%u, {t%u, t%u, t%u}, t%u, %u});\n", point, f.centre,
                   f.slope[0], f.slope[1], f.slope[2], f.err, f.symbols);
}

void zs_flat_write(zs_text *text, const zs_tape *tape, zs_rounding rounding, int dimension, int side,
                   zs_inputs inputs) {
    flat_form *values = calloc(ZS_PLACES_PER_VALUE * (size_t)zs_tape_value_count(tape), sizeof *values);
    writer.memos = calloc(MEMOS, sizeof *writer.memos);
    text->failed |= !values || !writer.memos;
    if (text->failed) {
        free(values);
        free(writer.memos);
        return;
    }
    writer.text = text;
    writer.last = 0;
    writer.directed = rounding == ZS_ROUNDING_NATIVE;
    zs_text_append(text, "    const SV(real) t0 = 0;\n");
    for (int axis = 0; axis < dimension; axis++)
        for (int i = 0; i < side; i++) values[zs_input_place(axis, i)] = input(axis, i, inputs);
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const flat_real centre = emit("zs_data[%u].centre", i);
        values[ZS_PLACES_PER_VALUE * (3 + (size_t)i)] = flat_form_ball(centre, emit("zs_data[%u].err", i));
    }
    zs_stencil_write(tape, dimension, side, (zs_stencil_writer){values, write_step, write_result});
    free(values);
    free(writer.memos);
}
