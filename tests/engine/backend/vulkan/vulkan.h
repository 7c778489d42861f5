/* What the tests of the Vulkan back end share. They take any device, a software one too. */
#ifndef ZS_TESTS_ENGINE_BACKEND_VULKAN_VULKAN_H
#define ZS_TESTS_ENGINE_BACKEND_VULKAN_VULKAN_H

#include "engine/backend/vulkan/vulkan.h"
#include "tests/support/support.h"

/* The build lists the libraries of SPIR-V in ZS_SPIRV_NAMES. */
static const char *const library_names[] = {ZS_SPIRV_NAMES};

static const char *const number_names[] = {
    [ZS_KIND_FORM] = "form",   [ZS_KIND_AF1] = "af1",     [ZS_KIND_INTERVAL] = "interval",
    [ZS_KIND_VALUE] = "value", [ZS_KIND_SLOPE] = "slope", [ZS_KIND_SLOPES] = "slopes"};

static inline const zs_library *library_named(const char *name) {
    const zs_library *library = NULL;
    MUST(zs_library_get(name, &library));
    return library;
}

/* Returns the name of the kernel that a unit defines, or NULL if it defines none. */
static inline const char *kernel_in(const zs_library *library, uint32_t unit) {
    const char *name = zs_unit_name(library, &library->units.items[unit]), *prefix = "zs_run_";
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

#endif
