/* A library of SPIR-V definitions that can be linked into a module. The translator makes such libraries at
 * build time, and the back end makes one for a model's tape at run time.
 *
 * A library is a list of units. A unit holds the instructions that define one id: a type, a constant, a
 * variable or a function, with its decorations. Every word that is an id is marked as a zs_ref, so the linker
 * can renumber an instruction without knowing its grammar. Only the value of an OpConstant may have the
 * mark's bit without being an id. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_SPIRV_LIBRARY_H
#define ZS_ENGINE_BACKEND_VULKAN_SPIRV_LIBRARY_H

#include <spirv/unified1/spirv.h>

#include "base/array.h"
#include "base/hash_map.h"

/* An id. It is either a unit of the same library, or is local to its unit. 0 is no id. */
typedef uint32_t zs_ref;
#define ZS_REF_LOCAL 0x80000000u
#define ZS_REF_UNIT 0xc0000000u
#define ZS_REF_INDEX 0x3fffffffu
#define ZS_SELF ZS_REF_LOCAL /* The id that the unit defines. */

typedef ZS_ARRAY(uint32_t) zs_words;

typedef struct zs_unit {
    uint32_t start, size; /* Its words. Those of an import are just its type. */
    uint32_t ids;         /* The number of its local ids, which is 0 for an import. */
    uint32_t name;        /* 1 + an offset into the library's names, or 0 for no name. */
} zs_unit;

/* All zero is an empty library. Running out of memory is sticky, so one check at the end is enough. */
typedef struct zs_library {
    zs_words words;
    ZS_ARRAY(zs_unit) units;
    ZS_ARRAY(char) names;
    zs_hash_map known; /* The units by their contents, so that each is added once. */
    bool failed;
} zs_library;

static inline bool zs_ref_is_unit(uint32_t word) {
    return (word & ZS_REF_UNIT) == ZS_REF_UNIT;
}

static inline const char *zs_unit_name(const zs_library *library, const zs_unit *unit) {
    return unit->name ? library->names.items + unit->name - 1 : "";
}

static inline uint32_t zs_first_word(SpvOp op, size_t operands) {
    return (uint32_t)(operands + 1) << 16 | op;
}

/* These expand to the two arguments `words, count`. */
#define ZS_WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4
#define ZS_INSTRUCTION(op, ...) zs_first_word(op, sizeof((const uint32_t[]){__VA_ARGS__}) / 4), __VA_ARGS__

/* Appends to *words, and sets *failed if memory is short. */
void zs_words_append(zs_words *words, bool *failed, const uint32_t *more, size_t count);

/* Returns a hash of 128 bits, which stands for the words and the name wherever they are compared. */
zs_key zs_words_key(const char *name, const uint32_t *words, size_t count);

/* Adds a unit unless the library has it already. `name` may be empty. */
zs_ref zs_library_add(zs_library *library, const char *name, uint32_t ids, const uint32_t *words,
                      size_t count);
void zs_library_release(zs_library *library);

/* Adds a unit of one instruction, whose operands include ZS_SELF. */
#define ZS_DEFINE(library, op, ...) zs_library_add(library, "", 1, ZS_WORDS(ZS_INSTRUCTION(op, __VA_ARGS__)))

/* Refers to the function or constant of that name and type, which another library may define. */
zs_ref zs_import(zs_library *library, const char *name, zs_ref type);

zs_ref zs_type_void(zs_library *library);
zs_ref zs_type_bool(zs_library *library);
zs_ref zs_type_uint(zs_library *library, uint32_t bits);
zs_ref zs_type_float(zs_library *library, uint32_t bits);
zs_ref zs_type_words(zs_library *library, uint32_t count); /* An array of uint32, or one if count is 1. */
zs_ref zs_type_pointer(zs_library *library, SpvStorageClass storage, zs_ref type);

/* types[0] is the result's type, and the others are the parameters'. */
zs_ref zs_type_function(zs_library *library, const zs_ref *types, size_t count);

/* `bits` is 32 or 64. */
zs_ref zs_constant_uint(zs_library *library, uint32_t bits, uint64_t value);

/* Defines a uint32 constant that other libraries can import. */
void zs_export_constant(zs_library *library, const char *name, uint32_t value);

/* A library as it is embedded in the program: its arrays' lengths, and their bytes compressed by zlib. */
typedef struct zs_packed_library {
    uint32_t words, units, names;
    const char *bytes;
    size_t size;
} zs_packed_library;

/* The caller frees packed->bytes. */
zs_status zs_library_pack(const zs_library *library, zs_packed_library *packed);

/* The result can be linked, and must not be added to. Release it even on failure. */
zs_status zs_library_unpack(zs_library *library, const zs_packed_library *packed);

#endif
