/* Prunes a tape on the host, one region at a time. The rules are those of eval/prune_rules.inl. */
#ifndef ZS_GEOMETRY_TAPE_PRUNE_H
#define ZS_GEOMETRY_TAPE_PRUNE_H

#include "geometry/tape/tape.h"

/* What pruning knows of one value of a tape. */
typedef struct zs_prune_note {
    zs_enclosure value;  /* The caller sets this to an enclosure of the value on the region. */
    double below, above; /* its window, as in prune_rules.inl; empty while nothing uses the value */
    uint32_t target;     /* the value that replaces it, and later that one's number on the new tape */
} zs_prune_note;

/* Writes a tape with the same sign and domain in the region. out->code must have room for all the
 * instructions of `tape`. The new tape borrows the constants, and has only code, a result and axes. */
void zs_tape_prune(zs_tape *out, const zs_tape *tape, zs_prune_note *notes);

/* A copy of a pruned tape, to be released with free. NULL unless it is enough shorter than `whole` to be
 * worth the memory. */
zs_tape *zs_tape_keep(const zs_tape *pruned, const zs_tape *whole);

#endif
