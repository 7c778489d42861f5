/* Recognises a stub by its name and its types. */
#include "engine/backend/vulkan/splice/stubs.h"

#include <stdio.h>
#include <string.h>

#define UNARY(T) T T
#define BINARY(T) T T T
#define TERNARY(T) T T T T
#define INTEGER(T) T T "i"
#define OPERATION(code, name, shape, ...)                                                                    \
    {"svna_f32_interval_" #name, shape("I"), ZS_STUB_OPERATION},                                             \
        {"svna_f32_af1_" #name, shape("A"), ZS_STUB_OPERATION},

static const zs_stub stubs[] = {{"zs_model_af1", "AAAA", ZS_STUB_MODEL},
                                {"zs_model_interval", "IIII", ZS_STUB_MODEL},
                                {"zs_model_value", "ffff", ZS_STUB_MODEL},
                                {"svna_f32_interval_of", "Iff", ZS_STUB_HELPER},
                                {"svna_f32_interval_hull", "III", ZS_STUB_HELPER},
                                {"svna_f32_interval_intersect", "III", ZS_STUB_HELPER},
                                {"svna_f32_interval_is_inside", "bI", ZS_STUB_HELPER},
                                {"svna_f32_interval_is_outside", "bI", ZS_STUB_HELPER},
                                {"svna_f32_interval_possibly_zero", "bI", ZS_STUB_HELPER},
                                {"svna_f32_af1_variable", "AiI", ZS_STUB_HELPER},
                                {"svna_f32_af1_constant", "AI", ZS_STUB_HELPER},
                                {"svna_f32_af1_number", "Af", ZS_STUB_HELPER},
                                {"svna_f32_af1_range", "IA", ZS_STUB_HELPER},
                                {"svna_f32_af1_is_inside", "bA", ZS_STUB_HELPER},
                                {"svna_f32_af1_is_outside", "bA", ZS_STUB_HELPER},
                                {"svna_f32_af1_possibly_zero", "bA", ZS_STUB_HELPER},
                                SVNA_OPS(OPERATION)};

/* A layout spells a type's scalars, with a struct's in braces and a vector's in angle brackets. */
static const struct type {
    char letter;
    const char *name, *layout;
} types[] = {{'I', "svna_f32_interval", "{ffu}"},
             {'A', "svna_f32_af1", "{{f<fff>fu}{ffu}}"},
             {'f', "float", "f"},
             {'i', "int", "i"},
             {'b', "bool", "b"}};

static const struct type *type_of(char letter) {
    const struct type *type = types;
    while (type->letter != letter) type++;
    return type;
}

bool zs_is_stub_name(const char *name) {
    return name && (strncmp(name, "svna_f32_", strlen("svna_f32_")) == 0 ||
                    strncmp(name, "zs_model_", strlen("zs_model_")) == 0);
}

static bool take(const char **layout, char letter) {
    if (**layout != letter) return false;
    ++*layout;
    return true;
}

/* Moves *layout past the type, if it has that layout. Each level takes a letter, so the recursion ends. */
static bool matches(const zs_module *module, uint32_t id, const char **layout, bool *is_relaxed) {
    const uint32_t *type = zs_module_definition(module, id);
    switch (zs_opcode_of(type)) {
    case SpvOpTypeBool: return take(layout, 'b');
    case SpvOpTypeInt: return type[2] == 32 && take(layout, type[3] ? 'i' : 'u');
    case SpvOpTypeFloat: return type[2] == 32 && take(layout, 'f');
    case SpvOpTypeVector:
        if (!take(layout, '<')) return false;
        for (uint32_t i = 0; i < type[3]; i++)
            if (!matches(module, type[2], layout, is_relaxed)) return false;
        return take(layout, '>');
    case SpvOpTypeStruct:
        *is_relaxed |= module->ids[id].is_relaxed;
        if (!take(layout, '{')) return false;
        for (uint32_t i = 2; i < zs_length_of(type); i++)
            if (!matches(module, type[i], layout, is_relaxed)) return false;
        return take(layout, '}');
    default: return false;
    }
}

/* glslang passes a parameter by a pointer to a copy, unless it is const. */
static bool has_signature(const zs_module *module, uint32_t function, const char *letters, bool *is_relaxed) {
    const uint32_t *header = zs_module_definition(module, function);
    const uint32_t *signature = zs_module_definition(module, header[4]);
    if (zs_opcode_of(signature) != SpvOpTypeFunction || zs_length_of(signature) != 2 + strlen(letters))
        return false;
    for (size_t i = 0; letters[i]; i++) {
        const uint32_t *type = zs_module_definition(module, signature[2 + i]);
        const bool points = i && zs_opcode_of(type) == SpvOpTypePointer && type[2] == SpvStorageClassFunction;
        const char *layout = type_of(letters[i])->layout;
        if (!matches(module, points ? type[3] : signature[2 + i], &layout, is_relaxed)) return false;
    }
    *is_relaxed |= module->ids[function].is_relaxed;
    for (const uint32_t *at = header + zs_length_of(header); zs_opcode_of(at) != SpvOpFunctionEnd;
         at += zs_length_of(at))
        if (zs_opcode_of(at) == SpvOpFunctionParameter) *is_relaxed |= module->ids[at[2]].is_relaxed;
    return true;
}

static zs_status refuse_types(const zs_stub *stub) {
    char parameters[ZS_MOST_STUB_TYPES * ZS_NAME_SIZE] = "";
    for (const char *letter = stub->signature + 1; *letter; letter++)
        (void)snprintf(parameters + strlen(parameters), sizeof parameters - strlen(parameters), "%s%s",
                       *parameters ? ", " : "", type_of(*letter)->name);
    return ZS_FAIL(
        ZS_BAD_INPUT,
        "the stub %s has the wrong types; it must be %s %s(%s), as `zerosieve spirv --stubs` has it",
        stub->name, type_of(stub->signature[0])->name, stub->name, parameters);
}

zs_status zs_stub_identify(zs_stub *stub, const zs_module *module, uint32_t function) {
    /* glslang appends the parameters' types to the name, after a bracket. */
    const char *name = module->ids[function].name;
    const size_t length = strcspn(name, "(");
    for (size_t i = 0; i < sizeof stubs / sizeof *stubs; i++) {
        if (strlen(stubs[i].name) != length || strncmp(stubs[i].name, name, length) != 0) continue;
        *stub = stubs[i];
        bool is_relaxed = false;
        if (!has_signature(module, function, stub->signature, &is_relaxed)) return refuse_types(stub);
        if (!is_relaxed) return ZS_OK;
        return ZS_FAIL(ZS_BAD_INPUT, "the stub %s has mediump or lowp types, but needs highp", stub->name);
    }
    return ZS_FAIL(
        ZS_BAD_INPUT,
        "there is no stub called %.*s; `zerosieve spirv --stubs` lists them, and no other function's "
        "name may begin with svna_f32_ or zs_model_",
        length < 100 ? (int)length : 100, name);
}
