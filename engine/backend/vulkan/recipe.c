/* Chooses what is linked for a kernel: its libraries, its constants, and what each open name stands for. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "engine/backend/vulkan/code.h"
#include "geometry/data/data.h"

enum { MOST_PRIVATE_WORDS = 1152, MOST_PRIVATE_SLOTS = 67, MOST_STACK_WORDS = 4096 };

static const char *const kinds[] = {"form", "af1", "interval", "value", "slope", "slopes"};

static int bits_of(zs_method method) {
    return method.precision == ZS_PRECISION_F32 ? 32 : 64;
}

/* The types' flags and symbols take as much room as a real, with their padding. */
uint32_t zs_number_words(zs_method method) {
    static const uint32_t reals[] = {[ZS_KIND_FORM] = 6,  [ZS_KIND_AF1] = 9,   [ZS_KIND_INTERVAL] = 3,
                                     [ZS_KIND_VALUE] = 1, [ZS_KIND_SLOPE] = 5, [ZS_KIND_SLOPES] = 13};
    return reals[method.kind] * (uint32_t)bits_of(method) / 32;
}

uint32_t zs_private_slots(zs_method method) {
    const uint32_t fitting = MOST_PRIVATE_WORDS / zs_number_words(method);
    return fitting < MOST_PRIVATE_SLOTS ? fitting : MOST_PRIVATE_SLOTS;
}

void zs_operation_name(char name[ZS_NAME_SIZE], zs_method method, const char *operation) {
    (void)snprintf(name, ZS_NAME_SIZE, "zs_svna_f%d_%s_%s", bits_of(method), kinds[method.kind], operation);
}

typedef struct name {
    char text[ZS_NAME_SIZE];
} name;

__attribute__((format(printf, 1, 2))) static name name_of(const char *format, ...) {
    name made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static void add_to_key(zs_kernel_parts *parts, const char *text, const uint32_t *words, size_t count) {
    const zs_key own = zs_words_key(text, words, count), all = parts->key;
    parts->key = (zs_key){zs_key_hash((zs_key){all.high, own.high}), zs_key_hash((zs_key){all.low, own.low})};
}

static zs_status use_library(zs_kernel_parts *parts, const char *library) {
    add_to_key(parts, library, NULL, 0);
    return zs_library_get(library, &parts->inputs.libraries[parts->inputs.library_count++]);
}

static void alias(zs_kernel_parts *parts, const char *from, const char *target) {
    zs_alias made;
    (void)snprintf(made.name, sizeof made.name, "%s", from);
    (void)snprintf(made.target, sizeof made.target, "%s", target);
    add_to_key(parts, from, NULL, 0);
    add_to_key(parts, target, NULL, 0);
    parts->own.failed |= ZS_PUSH(parts->inputs.aliases, made) != ZS_OK;
}

/* The first library that defines a name wins, so the doubles in software come before the device's own. */
static zs_status use_arithmetic(zs_kernel_parts *parts, zs_arithmetic_choice choice) {
    alias(parts, "zs_f32_fma",
          choice.fuses_f32 ? "zs_f32_device_fma"
          : choice.has_f64 ? "zs_f32_fma_in_f64"
                           : "zs_f32_software_fma");
    alias(parts, "zs_f64_fma",
          choice.fuses_f64 || !choice.has_f64 ? "zs_f64_device_fma" : "zs_f64_software_fma");
    if (!choice.has_f64) ZS_TRY(use_library(parts, "soft_f64"));
    return use_library(parts, "arithmetic");
}

static uint32_t stack_words(const zs_graph *graph, zs_method method) {
    uint32_t units = 1;
    for (uint32_t i = 0; i < graph->data_count; i++)
        units = graph->data[i]->stack_size > units ? graph->data[i]->stack_size : units;
    return units * ZS_STACK_ROWS * (uint32_t)bits_of(method) / 32;
}

uint64_t zs_large_stack_bytes(const zs_graph *graph, zs_method method) {
    const uint64_t words = stack_words(graph, method);
    return words > MOST_STACK_WORDS ? words * sizeof(uint32_t) : 0;
}

/* Each kind of the model's data gets a slot of kernels/sample.inl. */
static zs_status use_data(zs_kernel_parts *parts, const zs_graph *graph, zs_method method) {
    static const char *const functions[] = {"patch", "partials", "at"};
    const bool is_large = zs_large_stack_bytes(graph, method);
    zs_export_constant(&parts->own, "zs_private_stack_words", is_large ? 2 : stack_words(graph, method));
    uint32_t item = 0;
    for (int slot = 0; slot < ZS_MOST_DATA_KINDS; slot++, item++) {
        while (item < graph->data_count && zs_graph_first_of_kind(graph, item) != item) item++;
        const char *kind = item < graph->data_count ? graph->data[item]->view.kind->name : NULL;
        const char *variant = kind && is_large && graph->data[item]->stack_size ? "_large" : "";
        if (kind) ZS_TRY(use_library(parts, name_of("%s%s%d", kind, variant, bits_of(method)).text));
        zs_export_constant(&parts->own, name_of("zs_slot%d_first", slot).text, kind ? item : ~0u);
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            alias(parts, name_of("zs_slot%d_%s", slot, functions[i]).text,
                  kind ? name_of("zs_%s_%s", kind, functions[i]).text : "");
    }
    for (; item < graph->data_count; item++)
        if (zs_graph_first_of_kind(graph, item) == item)
            return ZS_FAIL(ZS_UNSUPPORTED, "on Vulkan, a model may have at most %d kinds of data",
                           ZS_MOST_DATA_KINDS);
    return ZS_OK;
}

/* Each operation takes long to compile, so an interpreter gets only those of the tape, and the power as which
 * the pruner writes a copy. If ZEROSIEVE_LAYOUT asks for an interpreter, it gets all, and serves every model.
 */
static void choose_operations(zs_kernel_parts *parts, const zs_tape *tape, zs_method method) {
    if (zs_layout_is_requested("interpreted")) return;
    bool has[ZS_OP_COUNT] = {[ZS_OP_POWI] = true};
    for (uint32_t i = 0; i < tape->length; i++) has[tape->code[i].op] = true;
    for (int op = 0; op < ZS_OP_COUNT; op++) {
        name own;
        zs_operation_name(own.text, method, zs_op_name((zs_op)op));
        if (!has[op]) alias(parts, own.text, "");
    }
}

static zs_status use_tape(zs_kernel_parts *parts, const zs_kernel_recipe *recipe) {
    const zs_method method = recipe->how.method;
    const bool interprets = recipe->how.layout == ZS_LAYOUT_INTERPRETED;
    zs_export_constant(&parts->own, "zs_interprets", interprets);
    if (interprets) {
        zs_export_constant(&parts->own, "zs_frames_are_large", recipe->large_frames);
        zs_export_constant(&parts->own, "zs_private_frame_words",
                           recipe->large_frames ? 2 : zs_private_slots(method) * zs_number_words(method));
        alias(parts, "zs_evaluate", "zs_interpret");
        choose_operations(parts, &recipe->model->tape, method);
    } else {
        zs_tape_write(&parts->own, &recipe->model->tape, recipe->how, recipe->dimension);
    }
    if (recipe->sink) alias(parts, "zs_sink", recipe->sink);
    ZS_TRY(use_library(parts, name_of("%s%d", kinds[method.kind], bits_of(method)).text));
    return use_data(parts, &recipe->model->graph, method);
}

zs_status zs_kernel_parts_init(zs_kernel_parts *parts, const zs_kernel_recipe *recipe,
                               zs_arithmetic_choice arithmetic, bool is_software) {
    *parts = (zs_kernel_parts){.inputs = {.libraries = {&parts->own}, .library_count = 1}};
    zs_export_constant(&parts->own, "zs_group_size", recipe->threads);
    zs_export_constant(&parts->own, "zs_dimension", (uint32_t)recipe->dimension);
    zs_export_constant(&parts->own, "zs_is_software", is_software);
    zs_export_constant(&parts->own, "zs_shared_scratch_words", recipe->shared_words);
    ZS_TRY(recipe->library ? use_library(parts, recipe->library) : use_tape(parts, recipe));
    ZS_TRY(use_arithmetic(parts, arithmetic));
    if (parts->own.failed) return ZS_FAIL_MEMORY();
    add_to_key(parts, recipe->name, parts->own.words.items, parts->own.words.count);
    for (const zs_unit *unit = parts->own.units.items; unit < parts->own.units.items + parts->own.units.count;
         unit++)
        add_to_key(parts, zs_unit_name(&parts->own, unit), NULL, 0);
    return ZS_OK;
}

void zs_kernel_parts_release(zs_kernel_parts *parts) {
    zs_library_release(&parts->own);
    free(parts->inputs.aliases.items);
}
