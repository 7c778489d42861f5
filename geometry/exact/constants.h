/* The values of a graph's constants. Each is enclosed in f64, and worked out again in high precision where
 * that enclosure leaves something open: on which side of a jump it is, whether it is defined, whether it is
 * a round number, or, after a cancellation, its leading digits. */
#ifndef ZS_GEOMETRY_EXACT_CONSTANTS_H
#define ZS_GEOMETRY_EXACT_CONSTANTS_H

#include "geometry/graph/graph.h"

typedef struct zs_setting {
    zs_node_id parameter;
    double value;
} zs_setting;

/* How constants are to be read. All zero gives the parameters their defaults, and proven enclosures. */
typedef struct zs_settings {
    zs_setting *items;
    size_t count;
    /* A constant that high precision cannot place on one side of a jump is taken to be on it. */
    bool on_jumps;
} zs_settings;

/* NULL if the parameter has its default. */
const zs_setting *zs_setting_of(const zs_settings *settings, zs_node_id parameter);

/* Sets `value` and `undecided` for a constant operation that is about to join the graph. */
zs_status zs_constant_fold(zs_graph *graph, zs_node *node);

/* Encloses a constant as meshes and pictures do, with on_jumps set. Parameters are at their defaults. */
zs_enclosure zs_constant_on_jumps(zs_graph *graph, zs_node_id constant);

/* Marks a constant as undecided if it cannot be told from an integer. */
void zs_constant_mark_near_integer(zs_graph *graph, zs_node_id constant);

/* Whether a constant is known to be p / q in lowest terms, for numbers that fit. */
bool zs_constant_ratio(zs_graph *graph, zs_node_id constant, int32_t *p, int32_t *q);

/* Encloses `count` constant nodes. The optional *undecided tells whether on_jumps may make a difference. */
zs_status zs_constants_enclose(const zs_graph *graph, const zs_settings *settings, const zs_node_id *nodes,
                               size_t count, zs_enclosure *values, bool *undecided);

/* ---- In high precision: see precise.h. ---- */

enum { ZS_CONSTANT_BITS = 1024 };

struct zs_precise;
struct zs_precise_context;

/* With the parameters at their defaults. NULL if the graph has failed. */
const struct zs_precise *zs_constant_precise(zs_graph *graph, zs_node_id constant);

/* Works out constants as they are asked for, and keeps them. */
typedef struct zs_constants zs_constants;

/* Borrows the settings' items. NULL when out of memory. */
zs_constants *zs_constants_create(const zs_settings *settings, long bits);
void zs_constants_destroy(zs_constants *constants);
struct zs_precise_context *zs_constants_context(zs_constants *constants);
/* The graph may have grown since the last call. NULL when out of memory. */
const struct zs_precise *zs_constants_get(zs_constants *constants, const zs_graph *graph, zs_node_id node);

#endif
