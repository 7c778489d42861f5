/* A hash map from keys of 128 bits to numbers. All zero is an empty map, and zs_hash_release empties one. */
#ifndef ZS_BASE_HASH_MAP_H
#define ZS_BASE_HASH_MAP_H

#include "base/error.h"

#define ZS_ABSENT UINT32_MAX

typedef struct zs_key {
    uint64_t high, low;
} zs_key;

typedef struct zs_hash_entry {
    zs_key key;
    uint32_t value; /* 1 + the number, or 0 in an empty entry */
} zs_hash_entry;

typedef struct zs_hash_map {
    zs_hash_entry *entries;
    size_t count, capacity;
} zs_hash_map;

static inline uint64_t zs_key_hash(zs_key key) {
    uint64_t hash = key.high * 0x9e3779b97f4a7c15u ^ key.low;
    hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9u;
    hash = (hash ^ hash >> 29) * 0x94d049bb133111ebu;
    return hash ^ hash >> 32;
}

/* The entry that holds the key, or the empty one where it belongs. The map must have a capacity. */
static inline zs_hash_entry *zs_hash_entry_of(const zs_hash_map *map, zs_key key) {
    for (uint64_t i = zs_key_hash(key);; i++) {
        zs_hash_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->value || (entry->key.high == key.high && entry->key.low == key.low)) return entry;
    }
}

/* Returns ZS_ABSENT if the map lacks the key. */
static inline uint32_t zs_hash_get(const zs_hash_map *map, zs_key key) {
    return map->count ? zs_hash_entry_of(map, key)->value - 1 : ZS_ABSENT;
}

/* Gives the key the number *value unless it has one already, which then replaces *value. */
zs_status zs_hash_intern(zs_hash_map *map, zs_key key, uint32_t *value);

void zs_hash_release(zs_hash_map *map);

#endif
