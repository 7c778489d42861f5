/* Writes a tape as calls of the operations that a library of numbers exports. The driver inlines them. It
 * then knows which noise symbols each value has, and drops the work on the others. */
#include "engine/backend/vulkan/code.h"
#include "engine/backend/vulkan/spirv/function.h"

typedef struct tape_writer {
    zs_body code;
    zs_method method;
    zs_ref number, u32, u64;
    zs_ref *places;
    zs_ref result; /* f at the one point, or what the sink has given for all points so far. */
} tape_writer;

static zs_ref constant(tape_writer *w, uint32_t value) {
    return zs_constant_uint(w->code.library, 32, value);
}

/* Constants are fetched where they are first needed. */
static zs_ref value_at(tape_writer *w, size_t place) {
    if (w->places[place]) return w->places[place];
    const zs_ref index = constant(w, (uint32_t)(place / ZS_PLACES_PER_VALUE) - 3);
    return w->places[place] = zs_call(&w->code, "zs_tape_constant", ZS_WORDS(w->number, w->u32), &index);
}

static void write_step(void *user, const zs_instruction *code, size_t out, const size_t in[3]) {
    tape_writer *w = user;
    zs_ref arguments[4] = {[3] = constant(w, (uint32_t)code->integer)};
    for (int k = 0; k < 3; k++) arguments[k] = value_at(w, in[k < zs_op_operands(code->op) ? k : 0]);
    char name[ZS_NAME_SIZE];
    const bool scales = code->op == ZS_OP_MUL && (!code->in_axes[0] || !code->in_axes[1]);
    if (scales && !code->in_axes[0]) {
        arguments[0] = arguments[1];
        arguments[1] = arguments[2];
    }
    zs_operation_name(name, w->method, scales ? "times_constant" : zs_op_name(code->op));
    w->places[out] =
        zs_call(&w->code, name, ZS_WORDS(w->number, w->number, w->number, w->number, w->u32), arguments);
}

static void keep_result(void *user, ZS_UNUSED int point, size_t place) {
    tape_writer *w = user;
    w->result = value_at(w, place);
}

static void sink_result(void *user, int point, size_t place) {
    tape_writer *w = user;
    const zs_ref arguments[] = {constant(w, (uint32_t)point), value_at(w, place)};
    const zs_ref own = zs_call(&w->code, "zs_sink", ZS_WORDS(w->u64, w->u32, w->number), arguments);
    w->result = point ? ZS_EMIT(&w->code, SpvOpBitwiseOr, w->u64, w->result, own) : own;
}

void zs_tape_write(zs_library *library, const zs_tape *tape, zs_evaluation how, int dimension) {
    const zs_ref x = zs_type_words(library, zs_number_words(how.method));
    tape_writer w = {.method = how.method,
                     .number = x,
                     .u32 = zs_type_uint(library, 32),
                     .u64 = zs_type_uint(library, 64),
                     .places =
                         calloc(ZS_PLACES_PER_VALUE * (size_t)zs_tape_value_count(tape), sizeof(zs_ref))};
    library->failed |= !w.places;
    if (!w.places) return;
    const bool is_stencil = how.layout == ZS_LAYOUT_STENCIL;
    if (is_stencil)
        zs_body_begin(&w.code, library, ZS_WORDS(w.u64, x, x, x, x, x, x, x, x, x));
    else
        zs_body_begin(&w.code, library, ZS_WORDS(x, w.u64, w.u32, w.u32, w.u32, x, x, x));
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < how.side; i++)
            w.places[zs_input_place(axis, i)] =
                zs_nth_parameter((uint32_t)(is_stencil ? 3 * axis + i : 4 + axis));
    zs_stencil_write(tape, dimension, how.side,
                     (zs_stencil_writer){&w, write_step, is_stencil ? sink_result : keep_result});
    ZS_PUT(&w.code, SpvOpReturnValue, w.result);
    (void)zs_body_end(&w.code, is_stencil ? "zs_stencil" : "zs_evaluate");
    free(w.places);
}
