/* Union-find on the numbers from 0. The representative of a set is its least member. */
#ifndef ZS_MESHING_SETS_H
#define ZS_MESHING_SETS_H

#include "engine/backend/memory.h"

/* Puts each number in a set of its own. Returns NULL when out of memory. Release the array with free. */
static inline uint32_t *zs_sets_create(uint32_t count) {
    uint32_t *sets = zs_host_allocate((size_t)count * sizeof *sets);
    for (uint32_t i = 0; sets && i < count; i++) sets[i] = i;
    return sets;
}

static inline uint32_t zs_sets_find(uint32_t *sets, uint32_t member) {
    for (; sets[member] != member; member = sets[member]) sets[member] = sets[sets[member]];
    return member;
}

static inline void zs_sets_join(uint32_t *sets, uint32_t a, uint32_t b) {
    a = zs_sets_find(sets, a);
    b = zs_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

#endif
