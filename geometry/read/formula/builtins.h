/* The functions and constants that formula text knows: the table in builtins.c, which takes most of its rows
 * from svna/operations.h and geometry/shapes/shapes.h. */
#ifndef ZS_GEOMETRY_READ_FORMULA_BUILTINS_H
#define ZS_GEOMETRY_READ_FORMULA_BUILTINS_H

#include "geometry/graph/logic.h"
#include "geometry/read/formula/quotes.h"

#define ZS_ANY_NUMBER UINT32_MAX

typedef struct zs_builtin zs_builtin;
struct zs_builtin {
    const char *name;
    uint32_t fewest, most; /* arguments; a constant takes none, and is written without brackets */
    /* Fails only through the graph's status. */
    zs_value (*build)(zs_graph *graph, const zs_builtin *self, const zs_value *arguments, uint32_t count);
    unsigned code; /* a zs_op or a zs_shape_code, for the builders that several rows share */
    zs_quoted_builder *build_quoted; /* It takes the place of `build` where the first argument is a quote. */
    const char *usage;               /* an example of such a call */
};

/* Ends with a row that has no name. */
extern const zs_builtin zs_builtins[];

/* Matches in any letter case, and also C's names for float such as sqrtf. NULL if there is none. */
const zs_builtin *zs_builtin_find(zs_span name);

/* NULL unless it is of the shape library. */
const char *zs_builtin_shape_signature(const zs_builtin *builtin);

/* Whether the first release had the name. A model may define any later one also where a built-in name would
 * make an equation, as in a last statement "sec(x) = 1/cos(x)". */
bool zs_builtin_is_original(const zs_builtin *builtin);

/* Whether its first argument is a condition that chooses between the others. */
bool zs_builtin_chooses(const zs_builtin *builtin);

/* The builder of if(c, a, b), and of c ? a : b. */
zs_value zs_builtin_if(zs_graph *graph, const zs_builtin *self, const zs_value *arguments, uint32_t count);

#endif
