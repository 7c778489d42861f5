/* A SPIR-V module of the caller's. Reading one checks all that splicing relies on, but does not validate it.
 */
#ifndef ZS_ENGINE_BACKEND_VULKAN_SPLICE_MODULE_H
#define ZS_ENGINE_BACKEND_VULKAN_SPLICE_MODULE_H

#include "engine/backend/vulkan/spirv/linker.h"

enum { ZS_HEADER_WORDS = 5, ZS_MOST_IDS = 0x3fffff /* as SPIR-V's own limits have it */ };

/* The parts of a module, in their order. */
typedef enum zs_section {
    ZS_SECTION_CAPABILITIES,
    ZS_SECTION_EXTENSIONS,
    ZS_SECTION_IMPORTS,
    ZS_SECTION_ENTRY_POINTS, /* The memory model comes before them. */
    ZS_SECTION_MODES,
    ZS_SECTION_ANNOTATIONS, /* These are the names, and then the decorations. */
    ZS_SECTION_GLOBALS,
    ZS_SECTION_FUNCTIONS,
    ZS_SECTION_COUNT
} zs_section;

typedef struct zs_id_facts {
    const uint32_t *definition; /* Only types and functions have one. */
    const char *name;           /* It is the debug name, or NULL. */
    bool is_relaxed;            /* It, or a member of it, may be computed in less than f32. */
    uint32_t replacement;       /* The function that is called in its place, or 0. */
} zs_id_facts;

typedef struct zs_module {
    uint32_t version, bound;
    const uint32_t *header, *starts[ZS_SECTION_COUNT + 1];
    zs_id_facts *ids; /* There is one for each id below the bound. */
} zs_module;

/* Borrows the words. Free module->ids even on failure. */
zs_status zs_module_read(zs_module *module, const uint32_t *words, size_t count);

#define ZS_EACH_INSTRUCTION(at, module, section)                                                             \
    for (const uint32_t *at = (module)->starts[section]; at < (module)->starts[(section) + 1];               \
         at += zs_length_of(at))

/* Returns the instruction that defines a type or a function, or else an OpNop. */
const uint32_t *zs_module_definition(const zs_module *module, uint32_t id);

/* Whether the section has an instruction of just those words. */
bool zs_module_has(const zs_module *module, zs_section section, const uint32_t *words, size_t count);

#endif
