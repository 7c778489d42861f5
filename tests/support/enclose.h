/* Asks an engine's back end for the enclosures of chosen cells. */
#ifndef ZS_TESTS_SUPPORT_ENCLOSE_H
#define ZS_TESTS_SUPPORT_ENCLOSE_H

#include "base/fpenv.h"
#include "engine/engine.h"
#include "tests/support/support.h"

/* Encloses f on the children of those parents. `level` is the children's. */
static inline void enclose_cells(zs_engine *engine, int level, const zs_cell *keys, size_t parent_count,
                                 zs_enclosure *enclosures) {
    zs_backend *backend = engine->backend;
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(backend);
    zs_cell_list parents = {.count = parent_count};
    zs_buffer out;
    const size_t count = parent_count << backend->dimension;
    MUST(zs_memory_take(backend, parent_count, sizeof *keys, &parents.keys));
    MUST(zs_memory_take(backend, count, sizeof *enclosures, &out));
    MUST(backend->ops->upload(backend, parents.keys.data, keys, parent_count * sizeof *keys));
    const zs_batch batch =
        zs_engine_batch(engine, parents, level, zs_plan_cells(engine, level, engine->options.rounding));
    MUST(backend->ops->enclose(backend, &batch, out.data));
    MUST(backend->ops->download(backend, enclosures, out.data, count * sizeof *enclosures));
    zs_memory_give(backend, &parents.keys);
    zs_memory_give(backend, &out);
}

#endif
