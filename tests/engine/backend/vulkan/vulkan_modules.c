/* Every kernel of every library links, with the device's arithmetic and with that in software, and spirv-val
 * accepts it. This needs no device. With the argument `link`, it only links. */
#include "tests/engine/backend/vulkan/all_data.h"
#include "tests/engine/backend/vulkan/vulkan.h"

static char path[] = "module-XXXXXX";
static bool validates;
static long modules;

static bool is_valid(zs_words module) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(module.items, sizeof *module.items, module.count, file) != module.count ||
        fclose(file))
        exit(1);
    char command[128];
    snprintf(command, sizeof command, "spirv-val --target-env vulkan1.2 %s", path);
    return system(command) == 0;
}

static void check_module(const zs_kernel_recipe *recipe, const char *library, zs_arithmetic_choice choice) {
    char entry[ZS_NAME_SIZE];
    snprintf(entry, sizeof entry, "zs_run_%s", recipe->name);
    zs_kernel_parts parts;
    zs_words module = {0};
    MUST(zs_kernel_parts_init(&parts, recipe, choice, modules++ % 2));
    if (CHECK(zs_link_kernel(&parts.inputs, entry, recipe->threads, &module) == ZS_OK, "%s of %s: %s", entry,
              library, zs_error_message()))
        CHECK(!validates || is_valid(module), "%s of %s, in layout %d, %s f64", entry, library,
              recipe->how.layout, choice.has_f64 ? "with" : "without");
    free(module.items);
    zs_kernel_parts_release(&parts);
}

/* The probe chooses one of these. The first and the last share no code. */
static const zs_arithmetic_choice choices[] = {
    {true, true, true}, {true, false, false}, {false, true, false}, {false, false, false}};

static void check_both_arithmetics(const zs_kernel_recipe *recipe, const char *library) {
    check_module(recipe, library, choices[0]);
    check_module(recipe, library, choices[COUNT(choices) - 1]);
}

static void check_plain_library(const char *name) {
    const zs_library *library = library_named(name);
    for (uint32_t unit = 0; unit < library->units.count; unit++) {
        const zs_kernel_recipe recipe = {kernel_in(library, unit), name, ZS_PLAIN_THREADS,
                                         .dimension = 2 + (int)(unit % 2)};
        if (recipe.name) check_both_arithmetics(&recipe, name);
        for (size_t i = 1; recipe.name && strcmp(recipe.name, "probe") == 0 && i + 1 < COUNT(choices); i++)
            check_module(&recipe, name, choices[i]);
    }
}

/* Returns the recipe that the back end would make for a short tape. */
static zs_kernel_recipe recipe_for(const char *name, zs_method method, const zs_model *model) {
    zs_kernel_recipe recipe = {name,           NULL,           ZS_TASK_THREADS,
                               .dimension = 3, .model = model, .how = {method, ZS_LAYOUT_POINT, 1}};
    if (strcmp(name, "classify_stencil") == 0) {
        recipe.how = (zs_evaluation){method, ZS_LAYOUT_STENCIL, 2};
        recipe.sink = "zs_sink_of_children";
    } else if (strcmp(name, "sign_all_corners") == 0) {
        recipe.how = (zs_evaluation){method, ZS_LAYOUT_STENCIL, 3};
        recipe.sink = "zs_sink_of_corners";
    } else if (strncmp(name, "prune", 5) == 0) {
        recipe.how.layout = ZS_LAYOUT_INTERPRETED;
        recipe.shared_words = name[5] ? 1024 : 0;
    }
    return recipe;
}

/* The operations and the data are the same code in every kernel, so only one of each library gets them all.
 */
static void check_numbers(const char *name, zs_method method, const zs_model *small, const zs_model *data) {
    const zs_library *library = library_named(name);
    zs_kernel_recipe whole = {0};
    for (uint32_t unit = 0; unit < library->units.count; unit++) {
        if (!kernel_in(library, unit)) continue;
        const zs_kernel_recipe recipe = recipe_for(kernel_in(library, unit), method, small);
        check_both_arithmetics(&recipe, name);
        if (!whole.name && recipe.how.layout == ZS_LAYOUT_POINT) whole = recipe;
    }
    if (!CHECK(whole.name, "%s has no kernel", name)) return;
    whole.how.layout = ZS_LAYOUT_INTERPRETED;
    whole.large_frames = true;
    check_module(&whole, name, choices[0]);
    whole.large_frames = false;
    if (method.kind != ZS_KIND_FORM) whole.model = data;
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    check_both_arithmetics(&whole, name);
    unsetenv("ZEROSIEVE_LAYOUT");
    for (uint32_t i = 0; method.kind == ZS_KIND_VALUE && i < data->graph.data_count; i++) {
        unsigned *stack_size = &data->graph.data[i]->stack_size;
        if (!*stack_size) continue;
        *stack_size += 4096;
        CHECK(zs_large_stack_bytes(&data->graph, method), "%s keeps a large stack in private memory", name);
        check_module(&whole, name, choices[0]);
        *stack_size -= 4096;
    }
}

static bool is_library_of(const char *name, const char *stem, int bits) {
    char own[ZS_NAME_SIZE];
    snprintf(own, sizeof own, "%s%d", stem, bits);
    return strcmp(name, own) == 0;
}

static bool defines(const zs_library *library, const char *name) {
    for (const zs_unit *unit = library->units.items; unit < library->units.items + library->units.count;
         unit++)
        if (unit->ids && strcmp(zs_unit_name(library, unit), name) == 0) return true;
    return false;
}

/* If this is the library of a kind of data, the model must have an item of that kind. */
static void check_data_is_used(const char *name, const zs_graph *graph) {
    char function[ZS_NAME_SIZE];
    snprintf(function, sizeof function, "zs_%.*s_patch", (int)strlen(name) - 2, name);
    bool used = false;
    for (uint32_t item = 0; item < graph->data_count; item++)
        for (int bits = 32; bits <= 64; bits += 32)
            used |= is_library_of(name, graph->data[item]->view.kind->name, bits);
    CHECK(used == defines(library_named(name), function), "all_data.h needs an item for the library %s",
          name);
}

int main(int argc, char **argv) {
    validates = argc < 2 || strcmp(argv[1], "link") != 0;
    if (validates && system("spirv-val --version >/dev/null 2>&1") != 0)
        exit_without_vulkan("there is no spirv-val");
    if (close(mkstemp(path)) != 0) return 1;
    zs_model *small = model_of("x*y + 3*z^2 - 1"), *data = model_of_data(EVERY_KIND);
    for (const char *const *name = library_names; name < library_names + COUNT(library_names); name++) {
        const long before = modules;
        for (size_t kind = 0; kind < COUNT(number_names); kind++)
            for (int bits = 32; bits <= 64; bits += 32) {
                const zs_method method = {(zs_kind)kind, bits == 32 ? ZS_PRECISION_F32 : ZS_PRECISION_F64,
                                          ZS_ROUNDING_NATIVE, false, 0};
                if (is_library_of(*name, number_names[kind], bits)) check_numbers(*name, method, small, data);
            }
        if (modules == before) check_plain_library(*name);
        check_data_is_used(*name, &data->graph);
    }
    printf("%ld modules\n", modules);
    CHECK(modules > 2L * ZS_KERNEL_COUNT && unlink(path) == 0, "the kernels were not found");
    zs_model_destroy(small);
    zs_model_destroy(data);
    return test_result();
}
