#include "engine/backend/codegen/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/cuda/frames.h"
#include "geometry/data/data.h"
#include "zerosieve/direct.h"

enum { MOST_UNCOMMON = 6 };

typedef struct call_writer {
    zs_text *text;
    const zs_tape *tape;
    zs_inputs inputs;
} call_writer;

static void name_place(const call_writer *w, size_t place) {
    const unsigned value = (unsigned)(place / ZS_PLACES_PER_VALUE), point = place % ZS_PLACES_PER_VALUE;
    if (value < 3)
        zs_text_append(w->text, "zs_typed_number<%u>{in[%u][%u]}",
                       w->inputs == ZS_ON_CELLS ? 1u << value : w->inputs == ZS_ON_SEGMENTS, value,
                       point % 3 + point / 3 % 3 + point / 9);
    else if (value < zs_tape_first_result(w->tape))
        zs_text_append(w->text, "zs_constant(%u)", value - 3);
    else
        zs_text_append(w->text, "v%zu", place);
}

static void write_operands(const call_writer *w, const size_t in[3], int count) {
    for (int k = 0; k < 3; k++) {
        name_place(w, in[k < count ? k : 0]);
        zs_text_append(w->text, "%s", k < 2 ? ", " : ")");
    }
}

static void write_instruction(void *user, const zs_instruction *code, size_t out, const size_t in[3]) {
    const call_writer *w = user;
    const bool managed = code->paired || code->folded || code->fresh;
    zs_text_append(w->text, "    const auto v%zu = ", out);
    if (managed) zs_text_append(w->text, "zs_managed<%d, %d, %d>(", code->paired, code->folded, code->fresh);
    zs_text_append(w->text, "zs_do_%s<%d>(", zs_op_name(code->op), code->integer);
    write_operands(w, in, zs_op_operands(code->op));
    if (managed) {
        zs_text_append(w->text, ", ");
        write_operands(w, in, 3);
    }
    zs_text_append(w->text, ";\n");
}

static void write_result(void *user, int point, size_t place) {
    const call_writer *w = user;
    zs_text_append(w->text, "    sink(%d, ", point);
    name_place(w, place);
    zs_text_append(w->text, ");\n");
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
        zs_stencil_write(
            tape, dimension, side,
            (zs_stencil_writer){&(call_writer){text, tape, inputs}, write_instruction, write_result});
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
    const bool all = others > (zs_layout_is_requested("interpreted") ? 0 : MOST_UNCOMMON);
    zs_text_append(text, "#define ZS_HAS_OP(op) (%d", all);
    for (int op = 0; op < ZS_OP_COUNT && !all; op++)
        if (has[op] || zs_op_has(op, SVNA_COMMON)) zs_text_append(text, " || (op) == %d", op);
    zs_text_append(text, ")\n");
    return all;
}

static void include_data(zs_text *text, const zs_graph *graph) {
    zs_text_append(text, "#include \"geometry/data/view.h\"\n");
    for (uint32_t i = 0; i < graph->data_count; i++) {
        if (zs_graph_first_of_kind(graph, i) != i) continue;
        const zs_data_kind *kind = graph->data[i]->view.kind;
        unsigned most = 0;
        for (zs_data *const *item = graph->data + i; item < graph->data + graph->data_count; item++)
            if ((*item)->view.kind == kind && (*item)->stack_size > most) most = (*item)->stack_size;
        if (most) zs_text_append(text, "#define ZS_STACK_%s %u\n", kind->name, most);
        zs_text_append(text, "#include \"geometry/data/%s/body.inl\"\n", kind->name);
    }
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
