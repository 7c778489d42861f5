/* Arrays that grow at the end. All zero is empty; free(array.items) releases one. */
#ifndef ZS_BASE_ARRAY_H
#define ZS_BASE_ARRAY_H

#include <stdlib.h>

#include "base/error.h"

#define ZS_ARRAY(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

/* Returns items, moved if need be to hold one more. With no memory it changes nothing. */
static inline void *zs_array_grow(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity || *capacity > UINT32_MAX / 2) return items;
    const uint32_t larger = *capacity ? 2 * *capacity : 16;
    void *moved = realloc(items, larger * item_size);
    if (!moved) return items;
    *capacity = larger;
    return moved;
}

/* Appends item, which must not be read from the array itself. Yields a status. */
#define ZS_PUSH(array, item)                                                                                 \
    ((array).items = zs_array_grow((array).items, (array).count, &(array).capacity, sizeof *(array).items),  \
     (array).count < (array).capacity ? ((array).items[(array).count++] = (item), ZS_OK) : ZS_FAIL_MEMORY())

static inline void *zs_array_trim(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    void *moved = count ? realloc(items, count * item_size) : NULL;
    if (moved) *capacity = count;
    return moved ? moved : items;
}

/* Gives back the room that is not in use. */
#define ZS_TRIM(array)                                                                                       \
    ((array).items = zs_array_trim((array).items, (array).count, &(array).capacity, sizeof *(array).items))

#endif
