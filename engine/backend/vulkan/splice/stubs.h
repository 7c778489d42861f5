/* The stubs that a shader may call, and the functions that replace them. engine/backend/shader_stubs.c
 * declares the same stubs in GLSL. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_SPLICE_STUBS_H
#define ZS_ENGINE_BACKEND_VULKAN_SPLICE_STUBS_H

#include "engine/backend/vulkan/code.h"
#include "engine/backend/vulkan/splice/module.h"

enum { ZS_MOST_STUB_TYPES = 4 };

typedef struct zs_stub {
    char name[ZS_NAME_SIZE];
    /* A letter for the result's type, and one for each parameter's: I for an interval, A for an af1, and f, i
     * and b for a float, an int and a bool. */
    char signature[ZS_MOST_STUB_TYPES + 1];
    enum { ZS_STUB_HELPER, ZS_STUB_OPERATION, ZS_STUB_MODEL } role;
} zs_stub;

/* Whether a function with that debug name, which may be NULL, claims to be a stub. */
bool zs_is_stub_name(const char *name);

/* Finds the stub that a function of the module claims to be, and checks its types. */
zs_status zs_stub_identify(zs_stub *stub, const zs_module *module, uint32_t function);

/* Adds the function that replaces it to the library, under that name. The code refers to the module's types
 * by their own ids. Only a stub of a model needs one. */
zs_status zs_stub_write(zs_library *library, const char *name, const zs_stub *stub, const zs_module *module,
                        uint32_t function, const zs_model *model);

#endif
