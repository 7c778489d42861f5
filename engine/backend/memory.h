/* A device's working memory: counted against a cap, and kept for the next use when it is given back.
 * Each device does its work in order, so a buffer may be given back while work on it is still queued. */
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
    uint64_t cap;        /* the caller's; 0 for none */
    uint64_t held, peak; /* spares included */
    uint64_t hoard;      /* unless it is 0, the spares go before more than this is held */
    uint64_t last_room;  /* what zs_memory_has_room last found */
    bool refused;        /* there was no room for something, since this was last cleared */
    zs_buffer spare[ZS_SPARE_BUFFERS];
    int spare_count;
} zs_memory;

/* Room for count items. The time that a new allocation takes goes into setup_ms. */
ZS_LINKAGE zs_status zs_memory_take(struct zs_backend *backend, uint64_t count, size_t item_size,
                                    zs_buffer *buffer);

/* Empties *buffer, which may be empty already. */
ZS_LINKAGE void zs_memory_give(struct zs_backend *backend, zs_buffer *buffer);

/* How many bytes the work may take: the cap, or else what is held and most of what is free. */
ZS_LINKAGE uint64_t zs_memory_room(struct zs_backend *backend);

/* Whether that is enough. Asking the system takes a while, so it is not asked about a small amount, or about
 * half of what it last had. An allocation can fail in any case. */
ZS_LINKAGE bool zs_memory_has_room(struct zs_backend *backend, double bytes);

/* Releases the spares. */
ZS_LINKAGE void zs_memory_trim(struct zs_backend *backend);

/* The contents of a device's buffer on the host: the buffer itself on the CPU, and otherwise a copy that is
 * made once and kept in *copy, for the caller to free. */
ZS_LINKAGE zs_status zs_memory_on_host(struct zs_backend *backend, zs_buffer buffer, size_t bytes,
                                       void **copy, const void **host);

#endif
