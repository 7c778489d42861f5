/* The functions and constants that formula text knows: the table in builtins.c, which takes most of its rows
 * from svna/operations.h and geometry/shapes/shapes.h. */
#ifndef ZS_GEOMETRY_READ_BUILTINS_H
#define ZS_GEOMETRY_READ_BUILTINS_H

#include "geometry/graph.h"
#include "geometry/read/text.h"

#define ZS_ANY_NUMBER UINT32_MAX

typedef struct zs_builtin zs_builtin;
struct zs_builtin {
    const char *name;
    uint32_t fewest, most; /* arguments; a constant takes none, and is written without brackets */
    /* Fails only through the graph's status. */
    zs_node_id (*build)(zs_graph *graph, const zs_builtin *self, const zs_node_id *arguments, uint32_t count);
    unsigned code; /* a zs_op or a zs_shape_code, for the builders that several rows share */
};

/* Ends with a row that has no name. */
extern const zs_builtin zs_builtins[];

/* Matches in any letter case, and also C's names for float such as sqrtf. NULL if there is none. */
const zs_builtin *zs_builtin_find(zs_span name);

/* NULL unless it is of the shape library. */
const char *zs_builtin_shape_signature(const zs_builtin *builtin);

/* base^exponent, as exp(exponent) when the base is the constant e. */
zs_node_id zs_builtin_power(zs_graph *graph, zs_node_id base, zs_node_id exponent);

#endif
