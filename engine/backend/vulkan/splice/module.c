#include "engine/backend/vulkan/splice/module.h"

#include <string.h>

#define DAMAGED(format, ...) ZS_FAIL(ZS_BAD_INPUT, "the SPIR-V is damaged: " format, __VA_ARGS__)

/* An instruction that is not listed here continues the globals or the functions. */
static zs_section section_of(SpvOp op) {
    switch (op) {
    case SpvOpCapability: return ZS_SECTION_CAPABILITIES;
    case SpvOpExtension: return ZS_SECTION_EXTENSIONS;
    case SpvOpExtInstImport: return ZS_SECTION_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpEntryPoint: return ZS_SECTION_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return ZS_SECTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: return ZS_SECTION_ANNOTATIONS;
    case SpvOpFunction: return ZS_SECTION_FUNCTIONS;
    default: return ZS_SECTION_GLOBALS;
    }
}

/* The instructions that splicing looks into: their least length, and which word has the id that matters. */
static const struct layout {
    SpvOp op;
    uint32_t least, subject;
    bool defines;
} layouts[] = {{SpvOpExtInstImport, 3, 1, true},
               {SpvOpEntryPoint, 4, 2, false},
               {SpvOpExecutionMode, 3, 1, false},
               {SpvOpExecutionModeId, 3, 1, false},
               {SpvOpName, 3, 1, false},
               {SpvOpDecorate, 3, 1, false},
               {SpvOpMemberDecorate, 4, 1, false},
               {SpvOpTypeVoid, 2, 1, true},
               {SpvOpTypeBool, 2, 1, true},
               {SpvOpTypeInt, 4, 1, true},
               {SpvOpTypeFloat, 3, 1, true},
               {SpvOpTypeVector, 4, 1, true},
               {SpvOpTypeStruct, 2, 1, true},
               {SpvOpTypePointer, 4, 1, true},
               {SpvOpTypeFunction, 3, 1, true},
               {SpvOpFunction, 5, 2, true},
               {SpvOpFunctionParameter, 3, 2, false},
               {SpvOpFunctionCall, 4, 3, false}};

/* Returns false if the instruction is malformed. */
static bool take_note(zs_module *module, const uint32_t *at) {
    const SpvOp op = zs_opcode_of(at);
    const uint32_t length = zs_length_of(at);
    const struct layout *layout = layouts, *end = layouts + sizeof layouts / sizeof *layouts;
    while (layout < end && layout->op != op) layout++;
    if (layout == end) return true;
    if (length < layout->least || !at[layout->subject] || at[layout->subject] >= module->bound) return false;
    zs_id_facts *facts = &module->ids[at[layout->subject]];
    if (layout->defines && facts->definition) return false;
    if (layout->defines) facts->definition = at;
    if (op == SpvOpDecorate || op == SpvOpMemberDecorate)
        facts->is_relaxed |= at[layout->least - 1] == SpvDecorationRelaxedPrecision;
    if (op != SpvOpName) return true;
    facts->name = (const char *)(at + 2);
    return memchr(facts->name, 0, (length - 2) * sizeof *at) != NULL;
}

static zs_status read_instructions(zs_module *module, const uint32_t *end) {
    const uint32_t *at = module->starts[0];
    int section = 0;
    bool in_function = false;
    for (; at < end; at += zs_length_of(at)) {
        const SpvOp op = zs_opcode_of(at);
        const size_t byte = (size_t)(at - module->header) * sizeof *at;
        if (zs_length_of(at) > end - at) return DAMAGED("it ends within the instruction at byte %zu", byte);
        if (!zs_length_of(at) || !take_note(module, at))
            return DAMAGED("the instruction at byte %zu is malformed", byte);
        const int own = (int)section_of(op);
        if ((own < section && own != ZS_SECTION_GLOBALS) ||
            op == (in_function ? SpvOpFunction : SpvOpFunctionEnd))
            return DAMAGED("the instruction at byte %zu is out of place", byte);
        while (section < own) module->starts[++section] = at;
        if (op == SpvOpFunction || op == SpvOpFunctionEnd) in_function = op == SpvOpFunction;
    }
    if (section < ZS_SECTION_FUNCTIONS || in_function)
        return DAMAGED("it is cut short at byte %zu", (size_t)(end - module->header) * sizeof *at);
    module->starts[ZS_SECTION_COUNT] = end;
    return ZS_OK;
}

static zs_status expect_function(const zs_module *module, uint32_t id) {
    if (zs_opcode_of(zs_module_definition(module, id)) == SpvOpFunction) return ZS_OK;
    return DAMAGED("the function %%%u is missing, so it may have been cut short", id);
}

zs_status zs_module_read(zs_module *module, const uint32_t *words, size_t count) {
    *module = (zs_module){.header = words};
    if (!count || words[0] != SpvMagicNumber)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "this is not SPIR-V; compile a shader first, as with glslangValidator -V");
    if (count < ZS_HEADER_WORDS) return DAMAGED("it is cut short at byte %zu", count * sizeof *words);
    module->version = words[1];
    module->bound = words[3];
    if (module->version >> 16 != 1) return DAMAGED("its version is %#x", module->version);
    if (!module->bound || module->bound > ZS_MOST_IDS)
        return DAMAGED("its bound on ids is %u", module->bound);
    module->starts[0] = words + ZS_HEADER_WORDS;
    if (!(module->ids = calloc(module->bound, sizeof *module->ids))) return ZS_FAIL_MEMORY();
    ZS_TRY(read_instructions(module, words + count));
    ZS_EACH_INSTRUCTION(at, module, ZS_SECTION_ENTRY_POINTS)
    if (zs_opcode_of(at) == SpvOpEntryPoint) ZS_TRY(expect_function(module, at[2]));
    ZS_EACH_INSTRUCTION(at, module, ZS_SECTION_FUNCTIONS)
    if (zs_opcode_of(at) == SpvOpFunctionCall) ZS_TRY(expect_function(module, at[3]));
    return ZS_OK;
}

const uint32_t *zs_module_definition(const zs_module *module, uint32_t id) {
    static const uint32_t nop = 1u << SpvWordCountShift | SpvOpNop;
    return id < module->bound && module->ids[id].definition ? module->ids[id].definition : &nop;
}

bool zs_module_has(const zs_module *module, zs_section section, const uint32_t *words, size_t count) {
    ZS_EACH_INSTRUCTION(at, module, section)
    if (zs_length_of(at) == count && memcmp(at, words, count * sizeof *words) == 0) return true;
    return false;
}
