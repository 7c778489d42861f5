#include "engine/backend/vulkan/spirv/function.h"

static void put_in_head(zs_body *function, const uint32_t *words, size_t count) {
    zs_words_append(&function->head, &function->library->failed, words, count);
}

void zs_body_begin(zs_body *function, zs_library *library, const zs_ref *types, size_t count) {
    *function = (zs_body){.library = library, .ids = 1};
    const zs_ref type = zs_type_function(library, types, count);
    put_in_head(function,
                ZS_WORDS(ZS_INSTRUCTION(SpvOpFunction, types[0], ZS_SELF, SpvFunctionControlMaskNone, type)));
    for (size_t i = 1; i < count; i++)
        put_in_head(function,
                    ZS_WORDS(ZS_INSTRUCTION(SpvOpFunctionParameter, types[i], zs_new_id(function))));
    put_in_head(function, ZS_WORDS(ZS_INSTRUCTION(SpvOpLabel, zs_new_id(function))));
}

zs_ref zs_body_end(zs_body *function, const char *name) {
    zs_put(function, SpvOpFunctionEnd, NULL, 0);
    put_in_head(function, function->body.items, function->body.count);
    const zs_ref unit =
        zs_library_add(function->library, name, function->ids, function->head.items, function->head.count);
    free(function->head.items);
    free(function->body.items);
    return unit;
}

zs_ref zs_new_variable(zs_body *function, zs_ref type) {
    const zs_ref pointer = zs_type_pointer(function->library, SpvStorageClassFunction, type);
    const zs_ref variable = zs_new_id(function);
    put_in_head(function,
                ZS_WORDS(ZS_INSTRUCTION(SpvOpVariable, pointer, variable, SpvStorageClassFunction)));
    return variable;
}

static void put_in_body(zs_body *function, const uint32_t *words, size_t count) {
    zs_words_append(&function->body, &function->library->failed, words, count);
}

void zs_put(zs_body *function, SpvOp op, const uint32_t *operands, size_t count) {
    put_in_body(function, ZS_WORDS(zs_first_word(op, count)));
    put_in_body(function, operands, count);
}

zs_ref zs_emit(zs_body *function, SpvOp op, zs_ref type, const uint32_t *operands, size_t count) {
    const zs_ref result = zs_new_id(function);
    put_in_body(function, ZS_WORDS(zs_first_word(op, count + 2), type, result));
    put_in_body(function, operands, count);
    return result;
}

zs_ref zs_call(zs_body *function, const char *name, const zs_ref *types, size_t count,
               const zs_ref *arguments) {
    zs_library *library = function->library;
    const zs_ref callee = zs_import(library, name, zs_type_function(library, types, count));
    const zs_ref result = zs_new_id(function);
    put_in_body(function, ZS_WORDS(zs_first_word(SpvOpFunctionCall, count + 2), types[0], result, callee));
    put_in_body(function, arguments, count - 1);
    return result;
}
