/* Writes the function that replaces a stub. It turns the shader's values into the words that the libraries
 * take, calls an operation or runs the model's tape, and turns the result back. */
#include <stdio.h>
#include <string.h>

#include "engine/backend/vulkan/spirv/function.h"
#include "engine/backend/vulkan/splice/stubs.h"
#include "engine/grid.h"
#include "geometry/data/data.h"

enum { MOST_WORDS = 9 };

typedef struct writer {
    zs_body code;
    const zs_module *module;
    zs_ref word;
    zs_method method; /* That of the stub's result, if it is a number. */
} writer;

static uint32_t words_of(char letter) {
    return letter == 'A' ? MOST_WORDS : letter == 'I' ? 3 : 1;
}

/* Returns the number of a struct's or a vector's members, or 0 for a scalar. */
static uint32_t member_count(const uint32_t *type) {
    const SpvOp op = zs_opcode_of(type);
    return op == SpvOpTypeStruct ? zs_length_of(type) - 2 : op == SpvOpTypeVector ? type[3] : 0;
}

static uint32_t member_type(const uint32_t *type, uint32_t index) {
    return type[zs_opcode_of(type) == SpvOpTypeStruct ? 2 + index : 2];
}

static bool is_unsigned(const uint32_t *type) {
    return zs_opcode_of(type) == SpvOpTypeInt && !type[3];
}

/* Appends the scalars of a value at *next, as words. */
static void take_apart(writer *w, uint32_t id, zs_ref value, zs_ref **next) {
    const uint32_t *type = zs_module_definition(w->module, id);
    for (uint32_t i = 0; i < member_count(type); i++)
        take_apart(w, member_type(type, i),
                   ZS_EMIT(&w->code, SpvOpCompositeExtract, member_type(type, i), value, i), next);
    if (!member_count(type))
        *(*next)++ = is_unsigned(type) ? value : ZS_EMIT(&w->code, SpvOpBitcast, w->word, value);
}

static zs_ref put_together(writer *w, uint32_t id, const zs_ref **next) {
    const uint32_t *type = zs_module_definition(w->module, id);
    zs_ref members[MOST_WORDS];
    for (uint32_t i = 0; i < member_count(type); i++)
        members[i] = put_together(w, member_type(type, i), next);
    if (member_count(type))
        return zs_emit(&w->code, SpvOpCompositeConstruct, id, members, member_count(type));
    const zs_ref word = *(*next)++;
    if (zs_opcode_of(type) == SpvOpTypeBool)
        return ZS_EMIT(&w->code, SpvOpINotEqual, id, word, zs_constant_uint(w->code.library, 32, 0));
    return is_unsigned(type) ? word : ZS_EMIT(&w->code, SpvOpBitcast, id, word);
}

static zs_ref array_of(writer *w, const zs_ref *words, uint32_t count) {
    if (count == 1) return words[0];
    return zs_emit(&w->code, SpvOpCompositeConstruct, zs_type_words(w->code.library, count), words, count);
}

static zs_ref read_parameter(writer *w, uint32_t id, zs_ref value) {
    const uint32_t *type = zs_module_definition(w->module, id);
    if (zs_opcode_of(type) == SpvOpTypePointer) {
        id = type[3];
        value = ZS_EMIT(&w->code, SpvOpLoad, id, value);
    }
    zs_ref words[MOST_WORDS] = {0}, *next = words;
    take_apart(w, id, value, &next);
    return array_of(w, words, (uint32_t)(next - words));
}

static void return_result(writer *w, uint32_t id, zs_ref array, uint32_t count) {
    zs_ref words[MOST_WORDS] = {array};
    for (uint32_t i = 0; count > 1 && i < count; i++)
        words[i] = ZS_EMIT(&w->code, SpvOpCompositeExtract, w->word, array, i);
    const zs_ref *next = words, result = put_together(w, id, &next);
    ZS_PUT(&w->code, SpvOpReturnValue, result);
}

/* An operation takes three numbers and an integer, whatever its shape: see kernels/operations.inl. */
static zs_ref call_operation(writer *w, const char *name, const zs_ref *operands, int count, zs_ref integer) {
    const zs_ref number = zs_type_words(w->code.library, zs_number_words(w->method));
    const zs_ref arguments[] = {operands[0], operands[count > 1], operands[count > 2 ? 2 : 0], integer};
    return zs_call(&w->code, name, ZS_WORDS(number, number, number, number, w->word), arguments);
}

static zs_ref call_stub(writer *w, const zs_stub *stub, const zs_ref *arguments) {
    const int count = (int)strlen(stub->signature) - 1;
    char name[ZS_NAME_SIZE + 3];
    (void)snprintf(name, sizeof name, "zs_%s", stub->name);
    if (stub->role == ZS_STUB_OPERATION && stub->signature[count] == 'i')
        return call_operation(w, name, arguments, 1, arguments[1]);
    if (stub->role == ZS_STUB_OPERATION)
        return call_operation(w, name, arguments, count, zs_constant_uint(w->code.library, 32, 0));
    zs_ref types[ZS_MOST_STUB_TYPES];
    for (int i = 0; i <= count; i++) types[i] = zs_type_words(w->code.library, words_of(stub->signature[i]));
    return zs_call(&w->code, name, types, (size_t)count + 1, arguments);
}

/* ---- A model. ---- */

/* The constant reaches the operations as a kernel's does, through constant_operand, which keeps subnormals
 * out of its interval. */
static zs_ref bake(writer *w, zs_enclosure value) {
    zs_library *library = w->code.library;
    const zs_constant32 constant = zs_constant32_from(value);
    enum { WORDS = sizeof constant / sizeof(uint32_t) };
    uint32_t words[WORDS] = {0};
    memcpy(words, &constant,
           offsetof(zs_constant32, flags) + sizeof constant.flags); /* The rest is padding. */
    for (int i = 0; i < WORDS; i++) words[i] = zs_constant_uint(library, 32, words[i]);
    char name[ZS_NAME_SIZE];
    zs_operation_name(name, w->method, "baked");
    const zs_ref types[] = {zs_type_words(library, zs_number_words(w->method)),
                            zs_type_words(library, WORDS)};
    const zs_ref argument = array_of(w, words, WORDS);
    return zs_call(&w->code, name, types, 2, &argument);
}

/* The caller has filled in the first three values, which are the coordinates. */
static zs_status run_tape(writer *w, const zs_model *model, zs_enclosure *constants, zs_ref *values) {
    const zs_tape *tape = &model->tape;
    bool undecided = false;
    ZS_TRY(zs_constants_enclose(&model->graph, &(zs_settings){0}, tape->constants, tape->constant_count,
                                constants, &undecided));
    for (uint32_t i = 0; i < tape->constant_count; i++) values[3 + i] = bake(w, constants[i]);
    for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++) {
        if (zs_op_has(code->op, SVNA_DATA))
            return ZS_FAIL(ZS_UNSUPPORTED,
                           "a model with data cannot be spliced into a shader, and this one has %s data",
                           model->graph.data[code->integer]->view.kind->name);
        char name[ZS_NAME_SIZE];
        zs_operation_name(name, w->method, zs_op_name(code->op));
        const zs_ref operands[] = {values[code->in[0]], values[code->in[1]], values[code->in[2]]};
        values[code->out] = call_operation(w, name, operands, zs_op_operands(code->op),
                                           zs_constant_uint(w->code.library, 32, (uint32_t)code->integer));
    }
    return ZS_OK;
}

static zs_status call_model(writer *w, const zs_model *model, const zs_ref *arguments, zs_ref *result) {
    zs_enclosure *constants = calloc(model->tape.constant_count + 1, sizeof *constants);
    zs_ref *values = calloc(zs_tape_value_count(&model->tape), sizeof *values);
    if (values) memcpy(values, arguments, 3 * sizeof *values);
    const zs_status status = constants && values ? run_tape(w, model, constants, values) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) *result = values[model->tape.result];
    free(constants);
    free(values);
    return status;
}

zs_status zs_stub_write(zs_library *library, const char *name, const zs_stub *stub, const zs_module *module,
                        uint32_t function, const zs_model *model) {
    if (stub->role == ZS_STUB_MODEL && !model)
        return ZS_FAIL(ZS_BAD_INPUT, "the shader calls %s, but no model was given", stub->name);
    const char letter = stub->signature[0];
    const zs_kind kind = letter == 'A' ? ZS_KIND_AF1 : letter == 'I' ? ZS_KIND_INTERVAL : ZS_KIND_VALUE;
    writer w = {.module = module,
                .word = zs_type_uint(library, 32),
                .method = {.kind = kind, .precision = ZS_PRECISION_F32}};
    const uint32_t *types = zs_module_definition(module, zs_module_definition(module, function)[4]) + 2;
    const uint32_t count = (uint32_t)strlen(stub->signature);
    zs_body_begin(&w.code, library, types, count);
    zs_ref arguments[ZS_MOST_STUB_TYPES] = {0}, result = 0;
    for (uint32_t i = 1; i < count; i++)
        arguments[i - 1] = read_parameter(&w, types[i], zs_nth_parameter(i - 1));
    zs_status status = ZS_OK;
    if (stub->role == ZS_STUB_MODEL)
        status = call_model(&w, model, arguments, &result);
    else
        result = call_stub(&w, stub, arguments);
    return_result(&w, types[0], result, words_of(letter));
    (void)zs_body_end(&w.code, name);
    return status;
}
