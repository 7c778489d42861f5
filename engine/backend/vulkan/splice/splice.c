/* Links the code for a shader's stubs into its module. The stubs stay as they are, and their calls go to the
 * new functions. So no id of the shader's changes or goes away, and its other instructions are only copied.
 */
#include <stdio.h>
#include <string.h>

#include "engine/backend/shader.h"
#include "engine/backend/vulkan/splice/stubs.h"

/* Older headers of SPIR-V lack this mode, which sets aside the ones that svna needs. */
enum { MODE_FAST_MATH_DEFAULT = 6028 };

/* From this version on, float controls need no extension, and an entry point lists every global it uses. */
enum { VERSION_1_4 = 0x00010400 };

typedef struct splicer {
    zs_module module;
    zs_kernel_parts parts;
    zs_linker linker;
    zs_words stubs; /* The ids of those that are called. */
    zs_words out;
} splicer;

static zs_status check_suits(const zs_module *module) {
    bool has_entry = false;
    ZS_EACH_INSTRUCTION(at, module, ZS_SECTION_ENTRY_POINTS) {
        if (zs_opcode_of(at) != SpvOpEntryPoint) continue;
        if (at[1] == SpvExecutionModelKernel)
            return ZS_FAIL(ZS_BAD_INPUT, "this is a kernel for OpenCL, and not a shader for Vulkan");
        has_entry = true;
    }
    if (!has_entry) return ZS_FAIL(ZS_BAD_INPUT, "the shader has no entry point");
    ZS_EACH_INSTRUCTION(at, module, ZS_SECTION_MODES) {
        if (at[2] == MODE_FAST_MATH_DEFAULT)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "the shader sets FPFastMathDefault, under which svna is not rigorous");
        if (at[2] == SpvExecutionModeRoundingModeRTZ && zs_length_of(at) > 3 && at[3] == 32)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "the shader rounds floats towards zero, but svna needs them rounded to nearest");
    }
    return ZS_OK;
}

static void name_replacement(char name[ZS_NAME_SIZE], uint32_t stub) {
    (void)snprintf(name, ZS_NAME_SIZE, "zs_replacement_%u", stub);
}

static zs_status write_replacements(splicer *s, const zs_model *model) {
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_FUNCTIONS) {
        if (zs_opcode_of(at) != SpvOpFunctionCall) continue;
        zs_id_facts *callee = &s->module.ids[at[3]];
        if (callee->replacement || !zs_is_stub_name(callee->name)) continue;
        callee->replacement = at[3]; /* It gets its real one when that has been linked. */
        zs_stub stub;
        char name[ZS_NAME_SIZE];
        name_replacement(name, at[3]);
        ZS_TRY(zs_stub_identify(&stub, &s->module, at[3]));
        ZS_TRY(zs_stub_write(&s->parts.own, name, &stub, &s->module, at[3], model));
        ZS_TRY(ZS_PUSH(s->stubs, at[3]));
    }
    if (s->stubs.count) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "the shader calls no stub; it may have been spliced already, or have been "
                                 "optimised or stripped of its names, which must come after splicing");
}

/* Arrays and structs may be declared twice, and the shader's may have a layout that ours must not. */
static void link_replacements(splicer *s) {
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_IMPORTS) zs_linker_adopt(&s->linker, at);
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_GLOBALS) {
        const bool is_known = zs_length_of(at) > 1 && zs_module_definition(&s->module, at[1]) == at;
        if (is_known && zs_opcode_of(at) != SpvOpTypeStruct) zs_linker_adopt(&s->linker, at);
    }
    for (uint32_t i = 0; i < s->stubs.count && !s->linker.failed; i++) {
        char name[ZS_NAME_SIZE];
        name_replacement(name, s->stubs.items[i]);
        s->module.ids[s->stubs.items[i]].replacement = zs_link_name(&s->linker, name);
    }
}

/* ---- The new module. ---- */

static void put(splicer *s, const uint32_t *words, size_t count) {
    zs_words_append(&s->out, &s->linker.failed, words, count);
}

static void copy_section(splicer *s, zs_section section, zs_words more) {
    const uint32_t *start = s->module.starts[section];
    put(s, start, (size_t)(s->module.starts[section + 1] - start));
    put(s, more.items, more.count);
}

static void put_if_new(splicer *s, zs_section section, const uint32_t *words, size_t count) {
    if (!zs_module_has(&s->module, section, words, count)) put(s, words, count);
}

static void require(splicer *s, SpvCapability capability) {
    put_if_new(s, ZS_SECTION_CAPABILITIES, ZS_WORDS(ZS_INSTRUCTION(SpvOpCapability, capability)));
}

static void put_needs(splicer *s) {
    copy_section(s, ZS_SECTION_CAPABILITIES, (zs_words){0});
    require(s, SpvCapabilityRoundingModeRTE);
    require(s, SpvCapabilitySignedZeroInfNanPreserve);
    /* svna has no such integers in f32, but another release of clang may bring them in. */
    if (s->linker.uses_int64) require(s, SpvCapabilityInt64);
    copy_section(s, ZS_SECTION_EXTENSIONS, (zs_words){0});
    if (s->module.version >= VERSION_1_4) return;
    static const char name[] = "SPV_KHR_float_controls";
    uint32_t extension[2 + sizeof name / 4] = {zs_first_word(SpvOpExtension, 1 + sizeof name / 4)};
    memcpy(extension + 1, name, sizeof name);
    put_if_new(s, ZS_SECTION_EXTENSIONS, extension, sizeof extension / sizeof *extension);
}

static zs_status put_entry_points(splicer *s) {
    const zs_words tables = s->module.version >= VERSION_1_4 ? s->linker.variables : (zs_words){0};
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_ENTRY_POINTS) {
        const uint32_t more = zs_opcode_of(at) == SpvOpEntryPoint ? tables.count : 0;
        if (zs_length_of(at) + more > UINT16_MAX)
            return ZS_FAIL(ZS_LIMIT, "an entry point has too many variables");
        put(s, ZS_WORDS(*at + (more << SpvWordCountShift)));
        put(s, at + 1, zs_length_of(at) - 1);
        put(s, tables.items, more);
    }
    copy_section(s, ZS_SECTION_MODES, (zs_words){0});
    static const SpvExecutionMode modes[] = {SpvExecutionModeRoundingModeRTE,
                                             SpvExecutionModeSignedZeroInfNanPreserve};
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_ENTRY_POINTS)
    for (size_t i = 0; zs_opcode_of(at) == SpvOpEntryPoint && i < sizeof modes / sizeof *modes; i++)
        put_if_new(s, ZS_SECTION_MODES, ZS_WORDS(ZS_INSTRUCTION(SpvOpExecutionMode, at[2], modes[i], 32)));
    return ZS_OK;
}

static void put_functions(splicer *s) {
    ZS_EACH_INSTRUCTION(at, &s->module, ZS_SECTION_FUNCTIONS) {
        const uint32_t start = s->out.count;
        put(s, at, zs_length_of(at));
        if (!s->linker.failed && zs_opcode_of(at) == SpvOpFunctionCall && s->module.ids[at[3]].replacement)
            s->out.items[start + 3] = s->module.ids[at[3]].replacement;
    }
    put(s, s->linker.functions.items, s->linker.functions.count);
}

static zs_status write_module(splicer *s) {
    const zs_linker *linker = &s->linker;
    if (linker->bound > ZS_MOST_IDS)
        return ZS_FAIL(ZS_LIMIT, "the shader would have more than the %d ids that SPIR-V allows",
                       ZS_MOST_IDS);
    const uint32_t *header = s->module.header;
    put(s, ZS_WORDS(header[0], header[1], header[2], linker->bound, header[4]));
    put_needs(s);
    copy_section(s, ZS_SECTION_IMPORTS, linker->imports);
    ZS_TRY(put_entry_points(s));
    copy_section(s, ZS_SECTION_ANNOTATIONS, linker->decorations);
    copy_section(s, ZS_SECTION_GLOBALS, linker->globals);
    put_functions(s);
    return ZS_OK;
}

static zs_status splice(splicer *s, const zs_model *model, bool fused_fma) {
    ZS_TRY(check_suits(&s->module));
    const zs_kernel_recipe recipe = {.name = "", .library = "stubs"};
    ZS_TRY(zs_kernel_parts_init(&s->parts, &recipe, (zs_arithmetic_choice){.fuses_f32 = fused_fma}, false));
    ZS_TRY(write_replacements(s, model));
    static const char *const numbers[] = {"interval32", "af132", "value32"};
    zs_link_inputs *inputs = &s->parts.inputs;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        ZS_TRY(zs_library_get(numbers[i], &inputs->libraries[inputs->library_count++]));
    s->linker = (zs_linker){.inputs = inputs, .bound = s->module.bound};
    link_replacements(s);
    const zs_status status = write_module(s);
    ZS_TRY(zs_linker_release(&s->linker));
    return status;
}

zs_status zs_vulkan_splice(zs_shader *shader, const uint32_t *words, size_t count, const zs_model *model,
                           bool fused_fma) {
    splicer s = {0};
    zs_status status = zs_module_read(&s.module, words, count);
    if (status == ZS_OK) status = splice(&s, model, fused_fma);
    shader->words = s.out.items;
    shader->count = s.out.count;
    zs_kernel_parts_release(&s.parts);
    free(s.module.ids);
    free(s.stubs.items);
    return status;
}
