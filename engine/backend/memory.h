/* A pool of device memory. It enforces a cap, and keeps returned buffers as spares for reuse. Each device
 * runs its work in order, so a buffer may be returned while work on it is still queued. */
#ifndef ZS_ENGINE_BACKEND_MEMORY_H
#define ZS_ENGINE_BACKEND_MEMORY_H

#include "base/os/host.h"

struct zs_backend;

typedef struct zs_buffer {
    void *data;
    size_t size;
} zs_buffer;

enum { ZS_SPARE_BUFFERS = 256 };

typedef struct zs_memory {
    uint64_t cap;         /* The user's limit in bytes, or 0 for none. */
    uint64_t held, peak;  /* The bytes allocated now and at most, including spares. */
    uint64_t spare_limit; /* If it is not 0, spares are freed before `held` would exceed it. */
    uint64_t last_room;   /* The last result of zs_memory_room in zs_memory_has_room. */
    bool refused;         /* A request for memory or another size limit has failed. Callers clear it. */
    zs_buffer spare[ZS_SPARE_BUFFERS];
    int spare_count;
} zs_memory;

/* Takes a buffer for `count` items. The time of a new allocation is added to setup_ms. */
ZS_LINKAGE zs_status zs_memory_take(struct zs_backend *backend, uint64_t count, size_t item_size,
                                    zs_buffer *buffer);

/* Returns *buffer to the pool and empties it. It may be empty already. */
ZS_LINKAGE void zs_memory_give(struct zs_backend *backend, zs_buffer *buffer);

/* Returns how many bytes a job may use: the cap, or without one what is held plus most of what is free. */
ZS_LINKAGE uint64_t zs_memory_room(struct zs_backend *backend);

/* Whether `bytes` is within zs_memory_room. Querying the system is slow, so small amounts and amounts below
 * half of the last result pass without a query. An allocation can still fail. */
ZS_LINKAGE bool zs_memory_has_room(struct zs_backend *backend, double bytes);

/* Frees the spare buffers. */
ZS_LINKAGE void zs_memory_trim(struct zs_backend *backend);

/* Sets *host to the buffer's contents in host memory. On the CPU that is the buffer itself. Otherwise it is a
 * copy, which is made once and kept in *copy for the caller to free. */
ZS_LINKAGE zs_status zs_memory_on_host(struct zs_backend *backend, zs_buffer buffer, size_t bytes,
                                       void **copy, const void **host);

#endif
