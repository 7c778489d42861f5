/* Links the units that a function needs, from several libraries, into the sections of a SPIR-V module. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_SPIRV_LINKER_H
#define ZS_ENGINE_BACKEND_VULKAN_SPIRV_LINKER_H

#include "engine/backend/vulkan/spirv/library.h"

enum { ZS_MOST_LIBRARIES = 16, ZS_NAME_SIZE = 48 };

static inline SpvOp zs_opcode_of(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t zs_length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

/* An import of `name` gets the unit `target` in its place. With an empty target, it gets a function that does
 * nothing, and whose result is undefined. */
typedef struct zs_alias {
    char name[ZS_NAME_SIZE], target[ZS_NAME_SIZE];
} zs_alias;

/* What is linked. A name is looked up in the libraries in their order. */
typedef struct zs_link_inputs {
    const zs_library *libraries[ZS_MOST_LIBRARIES];
    int library_count;
    ZS_ARRAY(zs_alias) aliases;
} zs_link_inputs;

/* Start one as {.inputs = ..., .bound = 1}, or with the bound of a module that it is to add to. A unit may
 * then name that module's ids, without a mark. Failure is sticky. */
typedef struct zs_linker {
    const zs_link_inputs *inputs;
    uint32_t bound; /* The next id. */
    zs_words imports, decorations, globals, functions;
    zs_words variables; /* The ids of the global variables, which an entry point must list. */
    bool uses_f64, uses_int64;
    uint32_t *ids[ZS_MOST_LIBRARIES]; /* Of each unit, or 0 if it has not been linked. */
    zs_hash_map known;                /* The ids of all but functions, by their linked words. */
    bool failed;
    const char *missing; /* A name that no library defines. */
} zs_linker;

/* Links the unit of that name with all that it needs, and returns its id. Every operation on floats is
 * decorated with NoContraction, so that it is neither fused nor reordered. */
uint32_t zs_link_name(zs_linker *linker, const char *name);

/* Takes over a type or an OpExtInstImport of the module that is added to, so that it is not defined again. */
void zs_linker_adopt(zs_linker *linker, const uint32_t *instruction);

/* Returns the linker's failure, if it had one, and frees it. */
zs_status zs_linker_release(zs_linker *linker);

/* Makes a module whose entry point, "main", is the function of that name, run by workgroups of that many
 * threads. The caller frees module->items, even on failure. */
zs_status zs_link_kernel(const zs_link_inputs *inputs, const char *name, uint32_t threads, zs_words *module);

#endif
