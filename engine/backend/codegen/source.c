#include "engine/backend/codegen/source.h"
#include "geometry/data/network/network.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/cuda/frames.h"
#include "geometry/data/data.h"
#include "zerosieve/direct.h"

enum {
    STENCIL_COST = 1000,   /* The largest zs_tape_cost that compiles quickly as a stencil of af1 numbers. */
    MOST_CONSTANTS = 1300, /* This many fit in the 64 KB of constant memory. */
    MOST_UNCOMMON = 6
};

static bool layout_is_requested(const char *name) {
    const char *wanted = getenv("ZEROSIEVE_LAYOUT");
    return wanted && strcmp(wanted, name) == 0;
}

zs_layout zs_layout_choose(const zs_backend *backend, const zs_kernel_file *file, zs_method method) {
    if (zs_is_double_word(method.precision)) return ZS_LAYOUT_INTERPRETED;
    if (backend->model->direct) return ZS_LAYOUT_POINT;
    const zs_tape *tape = zs_backend_tape(backend, method);
    if (method.slots || tape->constant_count > MOST_CONSTANTS || layout_is_requested("interpreted"))
        return ZS_LAYOUT_INTERPRETED;
    if (layout_is_requested("point")) return ZS_LAYOUT_POINT;
    if (layout_is_requested("stencil")) return file->side > 1 ? ZS_LAYOUT_STENCIL : ZS_LAYOUT_POINT;
    const uint64_t lighter = method.kind == ZS_KIND_VALUE ? 4 : method.kind == ZS_KIND_INTERVAL ? 2 : 1;
    if (file->side > 1 && zs_tape_cost(tape, (uint64_t)file->side) <= STENCIL_COST * lighter)
        return ZS_LAYOUT_STENCIL;
    const uint64_t heavier = method.kind == ZS_KIND_SLOPES ? 3 : 1;
    return zs_tape_cost(tape, 1) * heavier <= ZS_LONG_TAPE ? ZS_LAYOUT_POINT : ZS_LAYOUT_INTERPRETED;
}

/* A point of the stencil, by its index along each axis. */
typedef struct point {
    int along[3];
    zs_inputs inputs;
} point;

/* Writes the name of a value at a point. Points that agree on the value's axes share one variable. */
static void name_value(zs_text *text, const zs_tape *tape, uint32_t value, unsigned axes, point p) {
    if (value < 3)
        zs_text_append(text, "zs_typed_number<%u>{in[%u][%d]}",
                       p.inputs == ZS_ON_CELLS ? 1u << value : p.inputs == ZS_ON_SEGMENTS, value,
                       p.along[value]);
    else if (value < zs_tape_first_result(tape))
        zs_text_append(text, "zs_constant(%u)", value - 3);
    else
        zs_text_append(text, "v%u_%d%d%d", value, axes & 1 ? p.along[0] : 0, axes & 2 ? p.along[1] : 0,
                       axes & 4 ? p.along[2] : 0);
}

static void write_operands(zs_text *text, const zs_tape *tape, const zs_instruction *code, int count,
                           point p) {
    for (int k = 0; k < 3; k++) {
        name_value(text, tape, code->in[k < count ? k : 0], code->in_axes[k < count ? k : 0], p);
        zs_text_append(text, "%s", k < 2 ? ", " : ")");
    }
}

static void write_instruction(zs_text *text, const zs_tape *tape, const zs_instruction *code, point p) {
    const bool managed = code->paired || code->folded || code->fresh;
    zs_text_append(text, "    const auto ");
    name_value(text, tape, code->out, code->axes, p);
    zs_text_append(text, " = ");
    if (managed) zs_text_append(text, "zs_managed<%d, %d, %d>(", code->paired, code->folded, code->fresh);
    zs_text_append(text, "zs_do_%s<%d>(", zs_op_name(code->op), code->integer);
    write_operands(text, tape, code, zs_op_operands(code->op), p);
    if (managed) {
        zs_text_append(text, ", ");
        write_operands(text, tape, code, 3, p);
    }
    zs_text_append(text, ";\n");
}

static void define_operations(zs_text *text, const zs_tape *tape) {
#define SHAPE(code, name, shape, ...) #shape,
    static const char *const shapes[] = {ZS_OPS(SHAPE)};
#undef SHAPE
    bool defined[sizeof shapes / sizeof *shapes] = {false};
    for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++) {
        if (!defined[code->op])
            zs_text_append(text, "ZS_DEFINE(%s, %s)\n", zs_op_name(code->op), shapes[code->op]);
        defined[code->op] = true;
    }
}

/* Writes the tape point by point, and computes each value at the first point that needs it. */
static void write_calls(zs_text *text, const zs_tape *tape, int dimension, int side, zs_inputs inputs) {
    const int points = side * (dimension > 1 ? side : 1) * (dimension > 2 ? side : 1);
    for (int index = 0; index < points; index++) {
        const point p = {{index % side, index / side % side, index / side / side}, inputs};
        const unsigned moved = (p.along[0] > 0) | (p.along[1] > 0) << 1 | (p.along[2] > 0) << 2;
        for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++)
            if (!(moved & ~code->axes)) write_instruction(text, tape, code, p);
        zs_text_append(text, "    sink(%d, ", index);
        name_value(text, tape, tape->result, tape->axes, p);
        zs_text_append(text, ");\n");
    }
}

/* Writes zs_evaluate. No text from the user goes into it, only indices. */
static void write_tape(zs_text *text, const zs_tape *tape, zs_method method, int dimension, int side,
                       zs_inputs inputs) {
    const bool flat = method.kind == ZS_KIND_FORM && !method.aa;
    if (!flat) define_operations(text, tape);
    zs_text_append(
        text,
        "template <class Sink> ZS_INLINE void zs_evaluate(zs_program, const zs_inputs &in, Sink sink) {\n");
    if (flat)
        zs_flat_write(text, tape, method.rounding, dimension, side, inputs);
    else
        write_calls(text, tape, dimension, side, inputs);
    zs_text_append(text, "}\n");
}

/* Defines ZS_HAS_OP. Each operation takes long to compile, so an interpreter gets the common ones plus those
 * on the tape. With more than MOST_UNCOMMON others, or any if ZEROSIEVE_LAYOUT asks for an interpreter, it
 * gets all operations and can serve every model. Returns whether it got all. */
static bool choose_operations(zs_text *text, const zs_tape *tape) {
    bool has[ZS_OP_COUNT] = {false};
    int others = 0;
    for (uint32_t i = 0; i < tape->length && !tape->common; i++) {
        const int op = tape->code[i].op;
        others += !has[op] && !zs_op_has(op, SVNA_COMMON);
        has[op] = true;
    }
    const bool all = others > (layout_is_requested("interpreted") ? 0 : MOST_UNCOMMON);
    zs_text_append(text, "#define ZS_HAS_OP(op) (%d", all);
    for (int op = 0; op < ZS_OP_COUNT && !all; op++)
        if (has[op] || zs_op_has(op, SVNA_COMMON)) zs_text_append(text, " || (op) == %d", op);
    zs_text_append(text, ")\n");
    return all;
}

static void include_data(zs_text *text, const zs_graph *graph) {
    zs_text_append(text, "#include \"geometry/data/view.h\"\n");
    const int units = zs_graph_network_units(graph); /* They size each thread's stack. */
    if (units) zs_text_append(text, "#define ZS_NETWORK_UNITS %d\n", units);
    for (uint32_t i = 0; i < graph->data_count; i++)
        if (zs_graph_first_of_kind(graph, i) == i)
            zs_text_append(text, "#include \"geometry/data/%s/body.inl\"\n", graph->data[i]->view.kind->name);
    zs_text_append(text, "#define ZS_DATA_KINDS(X)");
    for (uint32_t i = 0; i < graph->data_count; i++)
        if (zs_graph_first_of_kind(graph, i) == i)
            zs_text_append(text, " X(%u, %s)", i, graph->data[i]->view.kind->name);
    zs_text_append(text, "\n#include \"engine/backend/cuda/kernels/data.cu\"\n");
}

static void write_prologue(zs_text *text, const zs_backend *backend, const zs_kernel_file *file,
                           zs_method method, zs_layout layout) {
    static const char *const kinds[] = {"form", "af1", "interval", "value", "slope", "slopes"};
    const zs_model *model = backend->model;
    const zs_tape *tape = zs_backend_tape(backend, method);
    /* One pruner serves all dimensions. */
    const int dimension = file == &zs_prune_file ? 3 : backend->dimension;
    const int side = layout == ZS_LAYOUT_STENCIL ? file->side : 1;
    const int bits = method.precision == ZS_PRECISION_F32 ? 32 : 64;
    /* zs_rounding has the values of SVNA_ROUNDING. A direct callback may use either precision inside. */
    zs_text_append(text, "#define SVNA_ROUNDING %d\n", (int)method.rounding);
    if (!model->direct) zs_text_append(text, "#define SVNA_ONLY_BITS %d\n", bits);
    if (tape->polynomial && layout != ZS_LAYOUT_INTERPRETED) zs_text_append(text, "#define SVNA_ONLY_CORE\n");
    if (method.aa) zs_text_append(text, "#define SVNA_SYMBOLS %d\n", ZS_AA_SYMBOLS);
    if (layout == ZS_LAYOUT_INTERPRETED && (choose_operations(text, tape) || method.aa))
        zs_text_append(text, "#define SVNA_SHARE_CODE\n");
    zs_text_append(text, "#include \"svna/svna.h\"\n");
    if (model->direct)
        zs_text_append(text, "#line 1 \"cuda_source\"\n%s\n\n#line 1 \"zerosieve\"\n",
                       model->direct->cuda_source);
    zs_text_append(text, "#define SVNA_BITS %d\n#define SV(name) svna_f%d_##name\n", bits, bits);
    zs_text_append(text, "#define ZS_KIND(suffix) svna_f%d_%s##suffix\n", bits, kinds[method.kind]);
    zs_text_append(text, "#define ZS_DIMENSION %d\n#define ZS_SIDE %d\n", dimension, side);
    if (model->direct) {
        zs_text_append(text, "#define ZS_DIRECT_AF1 %d\n", model->direct->forms == ZS_FORMS_AF1);
        zs_text_append(text, "#define ZS_DIRECT_DIMENSION %d\n", model->direct->dimension);
    } else if (layout == ZS_LAYOUT_INTERPRETED) {
        zs_frame_define(text, backend, method);
        zs_text_append(text, "#define ZS_ITS_OPS %s\n",
                       method.kind == ZS_KIND_FORM ? "SVNA_POLYNOMIAL_OPS"
                       : model->graph.data_count   ? "ZS_OPS"
                                                   : "SVNA_OPS");
        zs_text_append(text, "#define ZS_INPUT_SYMBOLS %d\n", file->inputs == ZS_ON_SEGMENTS ? 1 : dimension);
    } else {
        zs_text_append(text, "#define ZS_CONSTANTS %u\n", tape->constant_count + 1);
    }
    zs_text_append(text, "#define ZS_GRADIENTS %d\n#define ZS_HAS_DATA %d\n", method.kind >= ZS_KIND_SLOPE,
                   model->graph.data_count > 0);
    if (model->graph.data_count) include_data(text, &model->graph);
    zs_text_append(text, "#include \"engine/backend/cuda/kernels/function.cu\"\n");
    if (!model->direct && layout != ZS_LAYOUT_INTERPRETED)
        write_tape(text, tape, method, dimension, side,
                   method.kind >= ZS_KIND_SLOPE ? ZS_ON_CELLS
                   : method.kind <= ZS_KIND_AF1 ? file->inputs
                                                : ZS_AT_POINTS);
}

zs_status zs_source_generate(const zs_backend *backend, const zs_kernel_file *file, zs_method method,
                             zs_layout layout, char **source) {
    *source = NULL;
    zs_text text = {0};
    if (!zs_is_double_word(method.precision))
        write_prologue(&text, backend, file, method, layout);
    else if (file->inputs == ZS_IN_DOUBLE_WORDS)
        zs_double_word_write_prologue(&text, backend, file, method);
    else
        return ZS_FAIL(ZS_UNSUPPORTED, "this work is not supported in double words");
    zs_text_append(&text, "%s#include \"%s\"\n", file->macros ? file->macros : "", file->name);
    if (text.failed) {
        free(text.data);
        return ZS_FAIL_MEMORY();
    }
    *source = text.data;
    return ZS_OK;
}
