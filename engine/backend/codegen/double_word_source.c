/* Generates the source of a double-word kernel. A short polynomial becomes inlined straight-line code. Any
 * other tape is interpreted, by a kernel that has only the tape's operations. */
#include "engine/backend/codegen/source.h"
#include "engine/backend/cuda/frames.h"

/* The largest zs_tape_cost that compiles in a few seconds with interval operations inlined. */
enum { WRITTEN_COST = 80 };

static void list_operations(zs_text *text, const zs_tape *tape) {
    bool has[ZS_OP_COUNT] = {false};
    for (uint32_t i = 0; i < tape->length; i++) has[tape->code[i].op] = true;
    zs_text_append(text, "#define ZS_HAS_OP(op) (0");
    for (int op = 0; op < ZS_OP_COUNT; op++)
        if (has[op]) zs_text_append(text, " || (op) == %d", op);
    zs_text_append(text, ")\n");
}

static void name_value(zs_text *text, const zs_tape *tape, uint32_t value) {
    if (value < 3)
        zs_text_append(text, "slots[%u]", value);
    else if (value < zs_tape_first_result(tape))
        zs_text_append(text, "zs_constant(%u)", value - 3);
    else
        zs_text_append(text, "v%u", value);
}

static void write_out(zs_text *text, const zs_tape *tape) {
    zs_text_append(text, "#define ZS_WRITTEN_OUT");
    for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++) {
        zs_text_append(text, " \\\n    const ZS_NUMBER v%u = SK(%s)(", code->out, zs_op_name(code->op));
        for (int k = 0; k < zs_op_operands(code->op); k++) {
            zs_text_append(text, "%s", k ? ", " : "");
            name_value(text, tape, code->in[k]);
        }
        if (code->op == ZS_OP_POWI) zs_text_append(text, ", %d", code->integer);
        zs_text_append(text, ");");
    }
    zs_text_append(text, " \\\n    return SK(range)(");
    name_value(text, tape, tape->result);
    zs_text_append(text, ");\n");
}

static void define_kind(zs_text *text, zs_kind kind) {
    const char *name = kind == ZS_KIND_FORM ? "form" : kind == ZS_KIND_INTERVAL ? "interval" : "af1";
    const char *part = kind == ZS_KIND_FORM ? ".form" : kind == ZS_KIND_INTERVAL ? ".bounds" : "";
    zs_text_append(text, "#define SK(name) SW(%s_##name)\n#define ZS_NUMBER SW(%s)\n", name, name);
    zs_text_append(text, "#define ZS_PART(x) (x)%s\n", part);
    zs_text_append(text, "#define ZS_ITS_OPS %s\n",
                   kind == ZS_KIND_FORM ? "SVNA_POLYNOMIAL_OPS" : "SVNA_OPS");
}

void zs_double_word_write_prologue(zs_text *text, const zs_backend *backend, const zs_kernel_file *file,
                                   zs_method method) {
    const zs_tape *tape = &backend->model->tape;
    const int bits = method.precision == ZS_PRECISION_F32X2 ? 32 : 64;
    const uint64_t lighter = method.kind == ZS_KIND_FORM ? 4 : 1;
    const bool written =
        file == &zs_double_word_file && tape->polynomial && zs_tape_cost(tape, 1) <= WRITTEN_COST * lighter;
    /* Ignoring rounding errors would defeat the purpose of double words, so that mode becomes native. */
    zs_text_append(text, "#define SVNA_ROUNDING %s\n",
                   method.rounding == ZS_ROUNDING_EMULATED ? "SVNA_EMULATED" : "SVNA_NATIVE");
    zs_text_append(text, "#define SVNA_ONLY_BITS %d\n#define SVNA_SHARE_CODE\n#include \"svna/svna.h\"\n",
                   bits);
    if (written) zs_text_append(text, "#undef SVNA_RARE\n#define SVNA_RARE SVNA_INLINE\n");
    zs_text_append(text, "#include \"svna/words.h\"\n#define SVNA_BITS %d\n", bits);
    zs_text_append(text, "#define SV(name) svna_f%d_##name\n#define SW(name) svna_f%dx2_##name\n", bits,
                   bits);
    zs_text_append(text, "#define ZS_DIMENSION %d\n", backend->dimension);
    zs_frame_define(text, backend, method);
    define_kind(text, method.kind);
    list_operations(text, tape);
    if (written) write_out(text, tape);
}
