/* Sets of points of the lattice. There are several for each leaf, so a set takes a third of a hash map's
 * memory. */
#ifndef ZS_MESHING_ADAPTIVE_SITES_H
#define ZS_MESHING_ADAPTIVE_SITES_H

#include <stdlib.h>

#include "base/error.h"

enum { ZS_LATTICE_BITS = 21, ZS_ROOT_SIDE = 1 << ZS_LATTICE_BITS };

typedef struct zs_lattice_point {
    int32_t at[3];
} zs_lattice_point;

/* All zero is empty, and free(set.slots) releases one. A slot holds 0 or the number of a site. */
typedef struct zs_site_set {
    uint64_t *slots;
    uint32_t count, capacity;
} zs_site_set;

/* Each coordinate runs from 0 to ZS_ROOT_SIDE. */
static inline uint64_t zs_site_number(zs_lattice_point site) {
    const uint64_t across = ZS_ROOT_SIDE + 1;
    return 1 + (uint64_t)site.at[0] + across * ((uint64_t)site.at[1] + across * (uint64_t)site.at[2]);
}

static inline zs_lattice_point zs_numbered_site(uint64_t number) {
    const uint64_t across = ZS_ROOT_SIDE + 1, n = number - 1;
    return (zs_lattice_point){
        {(int32_t)(n % across), (int32_t)(n / across % across), (int32_t)(n / across / across)}};
}

static inline uint64_t *zs_site_slot(const zs_site_set *set, uint64_t number) {
    uint64_t i = number * 0x9e3779b97f4a7c15u;
    for (i = (i ^ i >> 32) * 0xbf58476d1ce4e5b9u >> 32;; i++) {
        uint64_t *slot = &set->slots[i & (set->capacity - 1)];
        if (!*slot || *slot == number) return slot;
    }
}

static inline bool zs_site_set_has(const zs_site_set *set, zs_lattice_point site) {
    return set->count && *zs_site_slot(set, zs_site_number(site));
}

static inline zs_status zs_site_set_add(zs_site_set *set, zs_lattice_point site) {
    if (2 * set->count >= set->capacity) {
        zs_site_set larger = {NULL, set->count, set->capacity ? 2 * set->capacity : 128};
        if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots))) return ZS_FAIL_MEMORY();
        for (uint32_t i = 0; i < set->capacity; i++)
            if (set->slots[i]) *zs_site_slot(&larger, set->slots[i]) = set->slots[i];
        free(set->slots);
        *set = larger;
    }
    uint64_t *slot = zs_site_slot(set, zs_site_number(site));
    set->count += !*slot;
    *slot = zs_site_number(site);
    return ZS_OK;
}

#endif
