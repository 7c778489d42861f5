/* Finds the parts of a long union on its tape, and a box around each, whatever shapes they are. */
#ifndef ZS_GEOMETRY_TAPE_PARTS_H
#define ZS_GEOMETRY_TAPE_PARTS_H

#include "base/array.h"
#include "geometry/tape/tape.h"

/* A value that is defined everywhere and rises outside a box. At a point p, let
 *     gap = the greatest of lo[k] - p[k] and p[k] - hi[k], less ZS_PART_SKEW times the greatest |p[k]|.
 * Where that is positive, the value is at least slope times gap. */
typedef struct zs_part {
    double lo[3], hi[3], slope;
    uint32_t root; /* the instruction that gives the value */
} zs_part;

#define ZS_PART_SKEW 0x1p-30

/* A lower bound on the part's value in a box, or -infinity. */
double zs_part_least(const zs_part *part, const double lo[3], const double hi[3]);

typedef struct zs_parts {
    ZS_ARRAY(zs_part) list;
    /* For each instruction, 1 more than the index of the part that it is the root of, or that alone uses it.
     * It is 0 for any other. */
    uint32_t *part_of;
} zs_parts;

/* `values` has room for each value of the tape, and holds the constants' enclosures. The rest is overwritten.
 * Release *parts also on failure. */
zs_status zs_tape_find_parts(zs_parts *parts, const zs_tape *tape, const zs_graph *graph,
                             zs_enclosure *values);

static inline void zs_parts_release(zs_parts *parts) {
    free(parts->list.items);
    free(parts->part_of);
}

#endif
