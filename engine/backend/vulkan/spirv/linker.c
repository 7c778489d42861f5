#include "engine/backend/vulkan/spirv/linker.h"

#include <string.h>

static uint32_t link_unit(zs_linker *linker, int from, uint32_t index);

static void append(zs_linker *linker, zs_words *section, const uint32_t *words, size_t count) {
    zs_words_append(section, &linker->failed, words, count);
}

/* Returns how many of an instruction's words may be ids. */
static uint32_t marked_words(const uint32_t *instruction) {
    return zs_opcode_of(instruction) == SpvOpConstant ? 3 : zs_length_of(instruction);
}

/* Links every unit that the words refer to, and replaces the references by ids. Local ids keep their mark. */
static void resolve_units(zs_linker *linker, int from, zs_words words) {
    for (uint32_t *at = words.items; at < words.items + words.count; at += zs_length_of(at))
        for (uint32_t i = 1; i < marked_words(at); i++)
            if (zs_ref_is_unit(at[i])) at[i] = link_unit(linker, from, at[i] & ZS_REF_INDEX);
}

static bool rounds(SpvOp op) {
    return op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv || op == SpvOpExtInst;
}

/* Numbers the local ids from `first`, and appends each instruction to its section. */
static void place(zs_linker *linker, zs_words words, uint32_t first) {
    const bool is_function = zs_opcode_of(words.items) == SpvOpFunction;
    for (uint32_t *at = words.items; at < words.items + words.count; at += zs_length_of(at)) {
        for (uint32_t i = 1; i < marked_words(at); i++)
            if (at[i] & ZS_REF_LOCAL) at[i] = first + (at[i] & ZS_REF_INDEX);
        const SpvOp op = zs_opcode_of(at);
        zs_words *section = is_function                                        ? &linker->functions
                            : op == SpvOpExtInstImport                         ? &linker->imports
                            : op == SpvOpDecorate || op == SpvOpMemberDecorate ? &linker->decorations
                                                                               : &linker->globals;
        append(linker, section, at, zs_length_of(at));
        if (rounds(op))
            append(linker, &linker->decorations,
                   ZS_WORDS(ZS_INSTRUCTION(SpvOpDecorate, at[2], SpvDecorationNoContraction)));
        if (op == SpvOpVariable && !is_function) append(linker, &linker->variables, &first, 1);
        linker->uses_f64 |= op == SpvOpTypeFloat && at[2] == 64;
        linker->uses_int64 |= op == SpvOpTypeInt && at[2] == 64;
    }
}

/* SPIR-V forbids two equal types, so equal units of different libraries become one. */
static uint32_t define(zs_linker *linker, int from, const char *name, uint32_t ids, zs_words words) {
    resolve_units(linker, from, words);
    uint32_t id = linker->bound;
    if (!linker->failed && zs_opcode_of(words.items) != SpvOpFunction) {
        const char *identity = zs_opcode_of(words.items) == SpvOpVariable ? name : "";
        linker->failed =
            zs_hash_intern(&linker->known, zs_words_key(identity, words.items, words.count), &id);
    }
    if (!linker->failed && id == linker->bound) {
        linker->bound += ids;
        place(linker, words, id);
    }
    free(words.items);
    return id;
}

static uint32_t define_stub(zs_linker *linker, int from, zs_ref type) {
    const zs_library *library = linker->inputs->libraries[from];
    const uint32_t *signature = library->words.items + library->units.items[type & ZS_REF_INDEX].start;
    const zs_ref result = signature[2], label = ZS_REF_LOCAL | 1, value = ZS_REF_LOCAL | 2;
    zs_words words = {0};
    append(linker, &words, ZS_WORDS(ZS_INSTRUCTION(SpvOpFunction, result, ZS_SELF, 0, type)));
    for (uint32_t i = 3; i < zs_length_of(signature); i++)
        append(linker, &words,
               ZS_WORDS(ZS_INSTRUCTION(SpvOpFunctionParameter, signature[i], ZS_REF_LOCAL | i)));
    append(linker, &words,
           ZS_WORDS(ZS_INSTRUCTION(SpvOpLabel, label), ZS_INSTRUCTION(SpvOpUndef, result, value),
                    ZS_INSTRUCTION(SpvOpReturnValue, value), zs_first_word(SpvOpFunctionEnd, 0)));
    if (linker->failed) words.count = 0;
    return define(linker, from, "", zs_length_of(signature), words);
}

static uint32_t link_import(zs_linker *linker, int from, const char *name, zs_ref type) {
    for (uint32_t i = 0; i < linker->inputs->aliases.count; i++) {
        const zs_alias *alias = &linker->inputs->aliases.items[i];
        if (strcmp(alias->name, name) == 0)
            return *alias->target ? zs_link_name(linker, alias->target) : define_stub(linker, from, type);
    }
    return zs_link_name(linker, name);
}

static uint32_t link_unit(zs_linker *linker, int from, uint32_t index) {
    const zs_library *library = linker->inputs->libraries[from];
    if (!linker->ids[from]) linker->ids[from] = calloc(library->units.count, sizeof(uint32_t));
    linker->failed |= !linker->ids[from];
    if (linker->failed) return 0;
    uint32_t *id = &linker->ids[from][index];
    if (*id) return *id;
    const zs_unit *unit = &library->units.items[index];
    const uint32_t *own = library->words.items + unit->start;
    if (!unit->ids) return *id = link_import(linker, from, zs_unit_name(library, unit), own[0]);
    zs_words words = {malloc(unit->size * sizeof *own), unit->size, unit->size};
    linker->failed |= !words.items;
    if (!words.items) return 0;
    memcpy(words.items, own, unit->size * sizeof *own);
    return *id = define(linker, from, zs_unit_name(library, unit), unit->ids, words);
}

uint32_t zs_link_name(zs_linker *linker, const char *name) {
    for (int from = 0; from < linker->inputs->library_count; from++) {
        const zs_library *library = linker->inputs->libraries[from];
        linker->failed |= library->failed;
        for (uint32_t i = 0; i < library->units.count && !linker->failed; i++) {
            const zs_unit *unit = &library->units.items[i];
            if (unit->name && unit->ids && strcmp(zs_unit_name(library, unit), name) == 0)
                return link_unit(linker, from, i);
        }
    }
    if (!linker->failed) linker->missing = name;
    linker->failed = true;
    return 0;
}

void zs_linker_adopt(zs_linker *linker, const uint32_t *instruction) {
    zs_words words = {0};
    append(linker, &words, ZS_WORDS(instruction[0], ZS_SELF));
    append(linker, &words, instruction + 2, zs_length_of(instruction) - 2);
    uint32_t id = instruction[1];
    if (!linker->failed)
        linker->failed = zs_hash_intern(&linker->known, zs_words_key("", words.items, words.count), &id);
    free(words.items);
}

zs_status zs_linker_release(zs_linker *linker) {
    zs_words *const sections[] = {&linker->imports, &linker->decorations, &linker->globals,
                                  &linker->functions, &linker->variables};
    for (size_t i = 0; i < sizeof sections / sizeof sections[0]; i++) free(sections[i]->items);
    for (int i = 0; i < ZS_MOST_LIBRARIES; i++) free(linker->ids[i]);
    zs_hash_release(&linker->known);
    if (linker->missing) return ZS_FAIL(ZS_UNSUPPORTED, "Vulkan has no code for %s", linker->missing);
    return linker->failed ? ZS_FAIL_MEMORY() : ZS_OK;
}

/* The device's features must allow all of these: see device.c. */
static const SpvCapability capabilities[] = {SpvCapabilityShader,
                                             SpvCapabilityInt64,
                                             SpvCapabilityInt64Atomics,
                                             SpvCapabilityStorageBuffer8BitAccess,
                                             SpvCapabilityStorageBuffer16BitAccess,
                                             SpvCapabilityPhysicalStorageBufferAddresses,
                                             SpvCapabilityVulkanMemoryModel,
                                             SpvCapabilityGroupNonUniform,
                                             SpvCapabilityGroupNonUniformArithmetic,
                                             SpvCapabilityRoundingModeRTE,
                                             SpvCapabilitySignedZeroInfNanPreserve};

static void write_header(zs_linker *linker, uint32_t entry, uint32_t threads, zs_words *module) {
    const uint32_t version = 0x00010500, main = 0x6e69616d; /* SPIR-V 1.5, and the letters of "main". */
    append(linker, module, ZS_WORDS(SpvMagicNumber, version, 0, linker->bound, 0));
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++)
        append(linker, module, ZS_WORDS(ZS_INSTRUCTION(SpvOpCapability, capabilities[i])));
    if (linker->uses_f64)
        append(linker, module, ZS_WORDS(ZS_INSTRUCTION(SpvOpCapability, SpvCapabilityFloat64)));
    append(linker, module, linker->imports.items, linker->imports.count);
    append(linker, module,
           ZS_WORDS(ZS_INSTRUCTION(SpvOpMemoryModel, SpvAddressingModelPhysicalStorageBuffer64,
                                   SpvMemoryModelVulkan),
                    zs_first_word(SpvOpEntryPoint, 4 + (size_t)linker->variables.count),
                    SpvExecutionModelGLCompute, entry, main, 0));
    append(linker, module, linker->variables.items, linker->variables.count);
    append(linker, module,
           ZS_WORDS(ZS_INSTRUCTION(SpvOpExecutionMode, entry, SpvExecutionModeLocalSize, threads, 1, 1)));
    for (uint32_t bits = 32; bits <= (linker->uses_f64 ? 64 : 32); bits += 32)
        append(linker, module,
               ZS_WORDS(ZS_INSTRUCTION(SpvOpExecutionMode, entry, SpvExecutionModeRoundingModeRTE, bits),
                        ZS_INSTRUCTION(SpvOpExecutionMode, entry, SpvExecutionModeSignedZeroInfNanPreserve,
                                       bits)));
}

zs_status zs_link_kernel(const zs_link_inputs *inputs, const char *name, uint32_t threads, zs_words *module) {
    *module = (zs_words){0};
    zs_linker linker = {.inputs = inputs, .bound = 1};
    const uint32_t entry = zs_link_name(&linker, name);
    write_header(&linker, entry, threads, module);
    append(&linker, module, linker.decorations.items, linker.decorations.count);
    append(&linker, module, linker.globals.items, linker.globals.count);
    append(&linker, module, linker.functions.items, linker.functions.count);
    return zs_linker_release(&linker);
}
