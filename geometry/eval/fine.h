/* Constants enclosed afresh from their source, in f64x2. */
#ifndef ZS_GEOMETRY_EVAL_FINE_H
#define ZS_GEOMETRY_EVAL_FINE_H

#include "geometry/exact/constants.h"
#include "geometry/tape/tape.h"

/* Each end is the sum of two doubles, as in svna/words.h, high word first. */
typedef struct zs_fine {
    double lo[2], hi[2];
    unsigned flags;
} zs_fine;

static inline zs_fine zs_fine_from(zs_enclosure x) {
    return (zs_fine){{x.lo, 0}, {x.hi, 0}, x.flags};
}

/* Rounded outward to f64. */
zs_enclosure zs_fine_enclosure(zs_fine x);

/* As zs_op_enclose. */
zs_fine zs_fine_op(zs_op op, const zs_fine operands[3], int integer);

static inline zs_fine zs_fine_binary(zs_op op, zs_fine a, zs_fine b) {
    return zs_fine_op(op, (zs_fine[3]){a, b}, 0);
}

/* Encloses `count` constant nodes. */
zs_status zs_fine_constants(const zs_graph *graph, const zs_settings *settings, const zs_node_id *nodes,
                            size_t count, zs_fine *values);

/* zs_constant_parse, with a fine enclosure too unless `fine` is NULL. */
zs_status zs_constant_enclose(const char *text, zs_enclosure *value, zs_fine *fine);

#endif
