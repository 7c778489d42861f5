/* Many small allocations that are released together. All zero is an empty arena. */
#ifndef ZS_BASE_ARENA_H
#define ZS_BASE_ARENA_H

#include <stdint.h>
#include <stdlib.h>

typedef struct zs_arena_page {
    struct zs_arena_page *previous;
    size_t used, capacity; /* in words */
    uint64_t words[];
} zs_arena_page;

typedef struct zs_arena {
    zs_arena_page *page;
} zs_arena;

/* The memory is aligned for a double. Returns NULL when out of memory. */
static inline void *zs_arena_take(zs_arena *arena, size_t bytes) {
    const size_t words = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    zs_arena_page *page = arena->page;
    if (!page || page->capacity - page->used < words) {
        const size_t capacity = words + 8192;
        if (!(page = malloc(sizeof *page + capacity * sizeof(uint64_t)))) return NULL;
        page->previous = arena->page;
        page->used = 0;
        page->capacity = capacity;
        arena->page = page;
    }
    page->used += words;
    return page->words + page->used - words;
}

static inline void zs_arena_release(zs_arena *arena) {
    while (arena->page) {
        zs_arena_page *previous = arena->page->previous;
        free(arena->page);
        arena->page = previous;
    }
}

#endif
