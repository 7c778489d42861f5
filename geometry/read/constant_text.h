/* A constant of a graph as a formula, which can be read without the text that it came from. */
#ifndef ZS_GEOMETRY_READ_CONSTANT_TEXT_H
#define ZS_GEOMETRY_READ_CONSTANT_TEXT_H

#include "base/text.h"
#include "geometry/graph/graph.h"

/* What is used twice is written twice, so a short definition can have a long formula. */
#define ZS_MAX_CONSTANT_TEXT (1u << 20)

/* Appends a formula with the same real value, in numbers and built-in names only. Parameters are at their
 * defaults. ZS_LIMIT once the text is past ZS_MAX_CONSTANT_TEXT. Messages have no place. */
zs_status zs_constant_write(zs_text *text, const zs_graph *graph, zs_node_id constant);

#endif
