/* The regions of one descent, and the memory that holds them. */
#ifndef ZS_ENGINE_PRUNE_PRUNING_H
#define ZS_ENGINE_PRUNE_PRUNING_H

#include "engine/backend/backend.h"

/* The model's whole tape in device memory, from which pruning starts. */
typedef struct zs_prunable {
    zs_buffer links, steps;
    zs_region seed;
    zs_buffer boxes, part_of; /* The index of a large union. They are empty if there is none. */
    unsigned index_version;   /* The constants_version for which the index was last made. */
} zs_prunable;

/* Such a tape has some hundreds of parts, and pruning it is much of any work. */
static inline bool zs_prunable_is_large(const zs_prunable *tape) {
    return tape->seed.cost > 20 * ZS_LONG_TAPE;
}

typedef struct zs_pruning {
    zs_regions regions;
    /* With 0, pruned tapes preserve only f's sign. Otherwise they also preserve its values on and just around
     * their cells, within an exact range. That range is this factor times the width of f's enclosure on the
     * region, or its side if that is more. The factor doubles on each level down. */
    double exact_range_factor;
    zs_buffer start, level_regions[ZS_PRUNED_LEVELS], arenas[ZS_PRUNED_LEVELS];
    zs_prune_stats last; /* The statistics of the deepest level. */
    uint32_t slots;      /* The most slots that any program needs, from zs_top_level down. */
    uint64_t budget;     /* The bytes that further levels may use. */
    bool over_budget;    /* Pruning stopped early because the budget was spent. */
} zs_pruning;

/* ---- links.c ---- */

zs_status zs_tape_cost_summary(const zs_tape *tape, zs_cost_summary *summary);
/* Writes one link for each instruction. The tape must not be empty. The last link is the result. */
zs_status zs_tape_links(const zs_tape *tape, zs_link *links);

/* ---- index.c ---- */

/* Makes the index of a large 3D tape for the back end's present constants, unless that has been done. */
zs_status zs_prunable_index(zs_prunable *tape, zs_backend *backend);

/* ---- pruning.c. These need ZS_BACKEND_SCOPE. Release their outputs even after a failure. ---- */

/* Returns the memory that one descent's tapes may use before pruning stops: a quarter of the caller's cap,
 * and at most 2 GiB. Stopping early changes the verdicts and proofs below, so work that can run in pieces is
 * not limited to the quarter. Its tapes share the whole cap, and it is split if they do not fit. */
static inline uint64_t zs_pruning_budget(const zs_options *options) {
    const uint64_t most = (uint64_t)1 << 31;
    const uint64_t cap = options->flags & ZS_IN_PIECES ? 0 : options->memory;
    return cap && cap / 4 < most ? cap / 4 : most;
}

zs_status zs_prunable_init(zs_prunable *tape, zs_backend *backend, uint32_t cost);
void zs_prunable_release(zs_prunable *tape, zs_backend *backend);

/* Uploads the seed region. *pruning must be all zero. */
zs_status zs_pruning_start(zs_pruning *pruning, zs_backend *backend, const zs_prunable *tape,
                           double exact_range_factor, uint64_t budget);

/* Returns the level whose regions serve the cells of that level. */
int zs_pruned_level(const zs_prunable *tape, int dimension, int level);

/* Builds the next level's regions, or stops pruning if they would exceed the budget. The batch has that
 * level's frame, and the list of `list_level`. Down to zs_top_level that is the level above, and otherwise
 * the same or a deeper one. On failure the tree is unchanged. */
zs_status zs_pruning_deepen(zs_pruning *pruning, zs_backend *backend, zs_prunable *tape,
                            const zs_batch *batch, int list_level);

/* Leaves *pruning all zero. */
void zs_pruning_release(zs_pruning *pruning, zs_backend *backend);

#endif
