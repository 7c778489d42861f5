/* Pruning a tape on the host, for one region at a time. The engine applies the same rules to all its cells.
 */
#ifndef ZS_GEOMETRY_TAPE_PRUNE_H
#define ZS_GEOMETRY_TAPE_PRUNE_H

#include "geometry/tape/tape.h"

/* What pruning knows of one value of a tape. */
typedef struct zs_prune_note {
    zs_enclosure value;  /* on the region; the caller sets this */
    double below, above; /* its window, which is empty while nothing uses it */
    uint32_t target;     /* the value that stands for it, and then that value's number on the new tape */
} zs_prune_note;

/* Writes a tape with the same sign and domain in the region. out->code must have room for as many
 * instructions. The new tape borrows the constants, and has only code, a result and axes. */
void zs_tape_prune(zs_tape *out, const zs_tape *tape, zs_prune_note *notes);

/* A copy of a pruned tape, to be released with free. NULL unless it is enough shorter than `whole` to be
 * worth the memory. */
zs_tape *zs_tape_keep(const zs_tape *pruned, const zs_tape *whole);

#endif
