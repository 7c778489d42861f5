/* Writes one function of a library, instruction by instruction. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_SPIRV_FUNCTION_H
#define ZS_ENGINE_BACKEND_VULKAN_SPIRV_FUNCTION_H

#include "engine/backend/vulkan/spirv/library.h"

typedef struct zs_body {
    zs_library *library;
    zs_words head; /* The header and the variables, which SPIR-V wants before all else. */
    zs_words body;
    uint32_t ids;
} zs_body;

/* Starts a function with the types of zs_type_function. */
void zs_body_begin(zs_body *function, zs_library *library, const zs_ref *types, size_t count);

/* Adds the function to its library, and frees the rest. Its last block must have been ended. */
zs_ref zs_body_end(zs_body *function, const char *name);

static inline zs_ref zs_nth_parameter(uint32_t index) {
    return ZS_REF_LOCAL | (index + 1);
}

static inline zs_ref zs_new_id(zs_body *function) {
    return ZS_REF_LOCAL | function->ids++;
}

/* Returns a pointer to a new local variable. */
zs_ref zs_new_variable(zs_body *function, zs_ref type);

/* Appends an instruction without a typed result. */
void zs_put(zs_body *function, SpvOp op, const uint32_t *operands, size_t count);
#define ZS_PUT(function, op, ...) zs_put(function, op, ZS_WORDS(__VA_ARGS__))

/* Appends an instruction with a result of that type, and returns the result. */
zs_ref zs_emit(zs_body *function, SpvOp op, zs_ref type, const uint32_t *operands, size_t count);
#define ZS_EMIT(function, op, type, ...) zs_emit(function, op, type, ZS_WORDS(__VA_ARGS__))

/* Calls the function of that name. It has `count` types, and so one argument fewer. */
zs_ref zs_call(zs_body *function, const char *name, const zs_ref *types, size_t count,
               const zs_ref *arguments);

#endif
