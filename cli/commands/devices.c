/* zerosieve devices */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "cli/report.h"

/* The names of the choices in a mask, ending with NULL. */
typedef struct names {
    const char *words[4];
} names;

static names roundings_of(const zs_device_info *info) {
    names found = {0};
    for (int i = 0, count = 0; i <= ZS_ROUNDING_IGNORE; i++)
        if (info->roundings >> i & 1) found.words[count++] = rounding_name((zs_rounding)i);
    return found;
}

static names forms_of(const zs_device_info *info) {
    names found = {0};
    for (int i = 0, count = 0; i <= ZS_FORMS_AA; i++)
        if (info->forms >> i & 1) found.words[count++] = forms_name((zs_forms)i);
    return found;
}

static void json_names(const char *key, names list) {
    json_begin_array(key);
    for (int i = 0; list.words[i]; i++) json_string(NULL, list.words[i]);
    json_end_array();
}

static void json_device(const zs_device_info *info) {
    json_begin_object(NULL);
    json_string("device", device_name(info->device));
    if (info->number < 0)
        json_null("number");
    else
        json_integer("number", (uint64_t)info->number);
    json_string("name", info->name);
    if (*info->refusal)
        json_string("refusal", info->refusal);
    else
        json_null("refusal");
    json_integer("memory", info->memory);
    json_bool("software", info->software);
    json_bool("selected", info->selected);
    json_bool("automatic", info->automatic);
    json_names("roundings", roundings_of(info));
    json_names("forms", forms_of(info));
    json_bool("hardware_f64", info->hardware_f64);
    json_bool("fused_fma", info->fused_fma);
    json_bool("flushes_subnormals", info->flushes_subnormals);
    json_bool("double_words", info->double_words);
    json_end_object();
}

static void print_names(const char *label, names list) {
    char text[64] = "";
    for (int i = 0; list.words[i]; i++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", i ? ", " : "", list.words[i]);
    print_field(label, "%s", text);
}

static void print_choice(const zs_device_info *info) {
    const char *word = device_name(info->device);
    if (!info->selected && info->device == ZS_DEVICE_CUDA)
        print_field("  taken by", "--device cuda, if CUDA_VISIBLE_DEVICES names it first");
    else if (!info->selected)
        print_field("  taken by", "--device vulkan, with ZEROSIEVE_VULKAN_DEVICE=%d", info->number);
    else if (info->automatic)
        print_field("  taken by", "--device %s, or auto", word);
    else
        print_field("  taken by", "--device %s, but never by auto: %s", word,
                    info->software ? "it is a software device" : "NVRTC was not found");
}

static void print_device(const zs_device_info *info) {
    const bool is_cpu = info->device == ZS_DEVICE_CPU;
    char label[32];
    (void)snprintf(label, sizeof label, is_cpu || info->number < 0 ? "%s" : "%s %d",
                   device_name(info->device), info->number);
    print_field(label, "%s", info->number < 0 ? info->refusal : info->name);
    if (info->number < 0) return;
    if (info->memory) print_field("  memory", "%s%s", size_text(info->memory).text, is_cpu ? " free" : "");
    if (*info->refusal) {
        print_field("  refused", "%s", info->refusal);
        return;
    }
    print_choice(info);
    print_names("  rounding", roundings_of(info));
    print_names("  forms", forms_of(info));
    print_field("  f32", "fma is %s, and subnormals are %s", info->fused_fma ? "fused" : "not fused",
                info->flushes_subnormals ? "flushed" : "kept");
    print_field("  f64", "in %s; double words run %s", info->hardware_f64 ? "hardware" : "software",
                info->double_words ? "here" : "on the CPU");
}

static zs_status run_devices(const request *r) {
    if (r->model_count) return REFUSE("devices takes no MODEL, but was given '%.200s'", r->models[0]);
    zs_devices *devices = NULL;
    TRY(zs_devices_find(&devices));
    if (r->json) {
        json_begin_object(NULL);
        json_begin_array("devices");
        for (size_t i = 0; i < zs_devices_count(devices); i++) json_device(zs_devices_get(devices, i));
        json_end_array();
        json_end_object();
    } else {
        for (size_t i = 0; i < zs_devices_count(devices); i++) print_device(zs_devices_get(devices, i));
    }
    zs_devices_destroy(devices);
    return ZS_OK;
}

const command devices_command = {
    "devices",
    FOR_DEVICES,
    "[--json]",
    "list the CPU and the GPUs, and what each can do",
    "Lists the CPU, CUDA's GPUs and Vulkan's, with the arithmetic that each offers.\n"
    "For one that cannot be used, it gives the cause. ZEROSIEVE_VULKAN_DEVICE=N makes\n"
    "--device vulkan take the one with that number.\n",
    "  zerosieve devices\n"
    "  zerosieve devices --json\n",
    .run = run_devices,
};
