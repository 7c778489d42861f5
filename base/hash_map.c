#include "base/hash_map.h"

#include <stdlib.h>

static zs_status grow(zs_hash_map *map) {
    zs_hash_map larger = {.count = map->count, .capacity = map->capacity ? 4 * map->capacity : 64};
    if (map->capacity >= 1 << 16) larger.capacity /= 2;
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value) *zs_hash_entry_of(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
    return ZS_OK;
}

zs_status zs_hash_intern(zs_hash_map *map, zs_key key, uint32_t *value) {
    if (2 * map->count >= map->capacity) ZS_TRY(grow(map));
    zs_hash_entry *entry = zs_hash_entry_of(map, key);
    if (!entry->value) {
        *entry = (zs_hash_entry){key, *value + 1};
        map->count++;
    }
    *value = entry->value - 1;
    return ZS_OK;
}

void zs_hash_release(zs_hash_map *map) {
    free(map->entries);
    *map = (zs_hash_map){0};
}
