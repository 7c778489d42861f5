/* Makes a chosen allocation fail. Link with --wrap for malloc, calloc and realloc. */
#ifndef ZS_TESTS_GEOMETRY_READ_ALLOCATIONS_H
#define ZS_TESTS_GEOMETRY_READ_ALLOCATIONS_H

#include <stddef.h>

/* The linker sends the library's allocations here. The one that finds this at 0 fails. */
static long allocations_left = -1;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return allocations_left-- == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_realloc(old, size);
}

#endif
