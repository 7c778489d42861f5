/* Gives the caller access to the cell lists of the current level. */
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/partition/division.h"

static zs_status find_list(const zs_engine *engine, zs_list which, bool has_outputs, zs_cell_list *list) {
    if (!engine || !has_outputs) return ZS_FAIL(ZS_BAD_INPUT, "the engine or an output is NULL");
    if ((unsigned)which > ZS_LIST_INSIDE) return ZS_FAIL(ZS_BAD_INPUT, "there is no list %d", (int)which);
    if (engine->descent.level < 0)
        return ZS_FAIL(ZS_BAD_INPUT, "the engine has no cells yet: descend or step first");
    if (which == ZS_LIST_INSIDE && !engine->descent.keep_inside)
        return ZS_FAIL(ZS_BAD_INPUT, "inside cells are listed only with the option keep_inside");
    *list = engine->descent.lists[which];
    return ZS_OK;
}

/* Clears the caller's outputs and finds the list. Fails if the level was counted in pieces. */
static zs_status find_whole_list(const zs_engine *engine, zs_list which, const zs_cell **cells,
                                 uint64_t *count, zs_cell_list *list) {
    if (cells && count) {
        *cells = NULL;
        *count = 0;
    }
    ZS_TRY(find_list(engine, which, cells && count, list));
    if (!engine->listless) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT, "this level was done in pieces, so its list can only be visited or written");
}

zs_status zs_engine_cells(zs_engine *engine, zs_list list, const zs_cell **cells, uint64_t *count) {
    zs_cell_list found;
    ZS_TRY(find_whole_list(engine, list, cells, count, &found));
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(engine->backend, found.keys, found.count * sizeof(zs_cell),
                             &engine->host_lists[list], &host));
    *cells = host;
    *count = found.count;
    return ZS_OK;
}

zs_status zs_engine_device_cells(zs_engine *engine, zs_list list, const zs_cell **cells, uint64_t *count) {
    zs_cell_list found;
    ZS_TRY(find_whole_list(engine, list, cells, count, &found));
    if (!engine->backend->can.lends_memory)
        return ZS_FAIL(
            ZS_UNSUPPORTED,
            "the engine does not run on CUDA, so its cells are not in GPU memory that you can use");
    *cells = found.keys.data;
    *count = found.count;
    return ZS_OK;
}

static zs_status fetch(zs_backend *backend, zs_cell *host, const zs_cell *from, size_t count) {
    ZS_BACKEND_SCOPE(backend);
    return backend->ops->download(backend, host, from, count * sizeof *host);
}

zs_status zs_engine_visit_cells(zs_engine *engine, zs_list list, zs_cell_visitor visit, void *user) {
    zs_cell_list found;
    ZS_TRY(find_list(engine, list, visit != NULL, &found));
    if (engine->listless) {
        ZS_FPENV_SCOPE;
        ZS_BACKEND_SCOPE(engine->backend);
        return zs_visit_in_pieces(engine, list, visit, user);
    }
    zs_cell *staging = NULL;
    if (!engine->backend->can.host_memory && !(staging = malloc(ZS_VISIT_BATCH * sizeof *staging)))
        return ZS_FAIL_MEMORY();
    zs_status status = ZS_OK;
    for (uint64_t done = 0; done < found.count && status == ZS_OK; done += ZS_VISIT_BATCH) {
        const size_t count = found.count - done < ZS_VISIT_BATCH ? found.count - done : ZS_VISIT_BATCH;
        const zs_cell *cells = (const zs_cell *)found.keys.data + done;
        if (staging) status = fetch(engine->backend, staging, cells, count);
        if (status == ZS_OK) status = visit(staging ? staging : cells, count, user);
    }
    free(staging);
    return status;
}

zs_status zs_engine_digest(zs_engine *engine, uint64_t *digest) {
    if (digest) *digest = 0;
    zs_cell_list found;
    ZS_TRY(find_list(engine, ZS_LIST_ACTIVE, digest != NULL, &found));
    if (engine->listless) {
        *digest = engine->digest;
        return ZS_OK;
    }
    ZS_BACKEND_SCOPE(engine->backend);
    return engine->backend->ops->digest(engine->backend, found.keys.data, found.count, digest);
}
