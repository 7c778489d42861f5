/* The regions of one descent, and the memory that holds them. */
#ifndef ZS_ENGINE_PRUNE_PRUNING_H
#define ZS_ENGINE_PRUNE_PRUNING_H

#include "engine/backend/backend.h"

/* The model's tape in the device's memory. */
typedef struct zs_prunable {
    zs_buffer links, steps;
    zs_region seed;
} zs_prunable;

typedef struct zs_pruning {
    zs_regions regions;
    /* With 0 the tapes keep only f's sign. Otherwise they keep its values, on and just around their cells, up
     * to a reach of this many times its range over a region, and twice as many on each level down. */
    double breadth;
    zs_buffer start, families[ZS_PRUNED_LEVELS], arenas[ZS_PRUNED_LEVELS];
    zs_prune_tally last; /* of the deepest level */
    uint32_t slots;      /* the most of any program from zs_top_level down */
    uint64_t allowance;  /* the bytes that further levels may take */
    bool starved;        /* it ended for want of them */
} zs_pruning;

/* ---- links.c ---- */

zs_status zs_tape_heft(const zs_tape *tape, zs_heft *heft);
/* One for each instruction, of which there must be some. The result is the last. */
zs_status zs_tape_links(const zs_tape *tape, zs_link *links);

/* ---- pruning.c. These need ZS_BACKEND_SCOPE. Release what they fill in also after a failure. ---- */

/* How much memory the tapes of one descent may take before pruning ends early: a quarter of the caller's cap,
 * and at most 2 GiB. Ending early changes the verdicts and the proof below, so work that can go in pieces is
 * not held to the quarter. Its tapes compete for the whole cap, and the work is split if they do not fit. */
static inline uint64_t zs_pruning_allowance(const zs_options *options) {
    const uint64_t most = (uint64_t)1 << 31;
    const uint64_t cap = options->flags & ZS_IN_PIECES ? 0 : options->memory;
    return cap && cap / 4 < most ? cap / 4 : most;
}

zs_status zs_prunable_init(zs_prunable *tape, zs_backend *backend, uint32_t cost);
void zs_prunable_release(zs_prunable *tape, zs_backend *backend);

/* Makes the seed, in a zs_pruning that is all zero. */
zs_status zs_pruning_start(zs_pruning *pruning, zs_backend *backend, const zs_prunable *tape, double breadth,
                           uint64_t allowance);

/* Makes the next level's regions. The batch has that level's frame, and its list; or, down to zs_top_level,
 * the list above it. If they would pass the allowance, pruning ends there. On failure the tree is as it was.
 */
zs_status zs_pruning_deepen(zs_pruning *pruning, zs_backend *backend, const zs_prunable *tape,
                            const zs_batch *batch);

/* Leaves it all zero. */
void zs_pruning_release(zs_pruning *pruning, zs_backend *backend);

#endif
