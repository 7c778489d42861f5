#include "engine/backend/vulkan/spirv/library.h"

#include <string.h>
#include <zlib.h>

void zs_words_append(zs_words *words, bool *failed, const uint32_t *more, size_t count) {
    for (size_t i = 0; i < count && !*failed; i++) *failed = ZS_PUSH(*words, more[i]) != ZS_OK;
}

static zs_key mixed(zs_key key, uint32_t word) {
    const uint64_t high = zs_key_hash((zs_key){key.high + word, key.low});
    return (zs_key){high, zs_key_hash((zs_key){key.low, high ^ word})};
}

zs_key zs_words_key(const char *name, const uint32_t *words, size_t count) {
    zs_key key = {count, 1};
    for (size_t i = 0; i < count; i++) key = mixed(key, words[i]);
    while (*name) key = mixed(key, (unsigned char)*name++);
    return key;
}

zs_ref zs_library_add(zs_library *library, const char *name, uint32_t ids, const uint32_t *words,
                      size_t count) {
    uint32_t index = library->units.count;
    library->failed |= zs_hash_intern(&library->known, zs_words_key(name, words, count), &index) != ZS_OK;
    if (library->failed || index < library->units.count) return ZS_REF_UNIT | index;
    const zs_unit unit = {library->words.count, (uint32_t)count, ids, *name ? library->names.count + 1 : 0};
    zs_words_append(&library->words, &library->failed, words, count);
    for (size_t i = 0; unit.name && i <= strlen(name); i++)
        library->failed |= ZS_PUSH(library->names, name[i]) != ZS_OK;
    library->failed |= ZS_PUSH(library->units, unit) != ZS_OK;
    return ZS_REF_UNIT | index;
}

void zs_library_release(zs_library *library) {
    free(library->words.items);
    free(library->units.items);
    free(library->names.items);
    zs_hash_release(&library->known);
    *library = (zs_library){0};
}

zs_ref zs_import(zs_library *library, const char *name, zs_ref type) {
    return zs_library_add(library, name, 0, &type, 1);
}

zs_ref zs_type_void(zs_library *library) {
    return ZS_DEFINE(library, SpvOpTypeVoid, ZS_SELF);
}

zs_ref zs_type_bool(zs_library *library) {
    return ZS_DEFINE(library, SpvOpTypeBool, ZS_SELF);
}

zs_ref zs_type_uint(zs_library *library, uint32_t bits) {
    return ZS_DEFINE(library, SpvOpTypeInt, ZS_SELF, bits, 0);
}

zs_ref zs_type_float(zs_library *library, uint32_t bits) {
    return ZS_DEFINE(library, SpvOpTypeFloat, ZS_SELF, bits);
}

zs_ref zs_type_words(zs_library *library, uint32_t count) {
    const zs_ref word = zs_type_uint(library, 32);
    if (count == 1) return word;
    return ZS_DEFINE(library, SpvOpTypeArray, ZS_SELF, word, zs_constant_uint(library, 32, count));
}

zs_ref zs_type_pointer(zs_library *library, SpvStorageClass storage, zs_ref type) {
    return ZS_DEFINE(library, SpvOpTypePointer, ZS_SELF, storage, type);
}

zs_ref zs_type_function(zs_library *library, const zs_ref *types, size_t count) {
    zs_words words = {0};
    zs_words_append(&words, &library->failed, ZS_WORDS(zs_first_word(SpvOpTypeFunction, count + 1), ZS_SELF));
    zs_words_append(&words, &library->failed, types, count);
    const zs_ref type = zs_library_add(library, "", 1, words.items, words.count);
    free(words.items);
    return type;
}

zs_ref zs_constant_uint(zs_library *library, uint32_t bits, uint64_t value) {
    const zs_ref type = zs_type_uint(library, bits);
    if (bits == 32) return ZS_DEFINE(library, SpvOpConstant, type, ZS_SELF, (uint32_t)value);
    return ZS_DEFINE(library, SpvOpConstant, type, ZS_SELF, (uint32_t)value, (uint32_t)(value >> 32));
}

void zs_export_constant(zs_library *library, const char *name, uint32_t value) {
    const zs_ref type = zs_type_uint(library, 32);
    (void)zs_library_add(library, name, 1, ZS_WORDS(ZS_INSTRUCTION(SpvOpConstant, type, ZS_SELF, value)));
}

/* The bytes of a library's three arrays, one after another. */
typedef struct extent {
    size_t words, units, all;
} extent;

static extent extent_of(const zs_packed_library *packed) {
    const size_t words = packed->words * sizeof(uint32_t), units = packed->units * sizeof(zs_unit);
    return (extent){words, units, words + units + packed->names};
}

zs_status zs_library_pack(const zs_library *library, zs_packed_library *packed) {
    *packed = (zs_packed_library){library->words.count, library->units.count, library->names.count, NULL, 0};
    const extent size = extent_of(packed);
    uLongf length = compressBound(size.all);
    Bytef *plain = malloc(size.all), *bytes = malloc(length);
    bool done = plain && bytes && !library->failed;
    if (done) {
        memcpy(plain, library->words.items, size.words);
        memcpy(plain + size.words, library->units.items, size.units);
        memcpy(plain + size.words + size.units, library->names.items, packed->names);
        done = compress(bytes, &length, plain, size.all) == Z_OK;
    }
    free(plain);
    packed->bytes = (const char *)bytes;
    packed->size = length;
    return done ? ZS_OK : ZS_FAIL_MEMORY();
}

zs_status zs_library_unpack(zs_library *library, const zs_packed_library *packed) {
    const extent size = extent_of(packed);
    *library = (zs_library){.words = {malloc(size.all), packed->words, packed->words},
                            .units = {malloc(size.units), packed->units, packed->units},
                            .names = {malloc(packed->names), packed->names, packed->names}};
    Bytef *plain = (Bytef *)library->words.items;
    uLongf length = size.all;
    if (!plain || !library->units.items || !library->names.items ||
        uncompress(plain, &length, (const Bytef *)packed->bytes, packed->size) != Z_OK)
        return ZS_FAIL_MEMORY();
    memcpy(library->units.items, plain + size.words, size.units);
    memcpy(library->names.items, plain + size.words + size.units, packed->names);
    return ZS_OK;
}
