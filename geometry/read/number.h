/* Decimal and hexadecimal literals, read exactly. A literal has no sign. */
#ifndef ZS_GEOMETRY_READ_NUMBER_H
#define ZS_GEOMETRY_READ_NUMBER_H

#include "geometry/graph/graph.h"
#include "geometry/read/text.h"

/* The length of the longest literal that the string starts with; 0 if it starts with none. */
size_t zs_number_length(const char *text);

/* The nearest doubles at or below and at or above a literal that zs_number_length measured. *hi may be
 * infinite. It takes time linear in the length. */
void zs_number_enclose(zs_span literal, double *lo, double *hi);

zs_node_id zs_number_node(zs_graph *graph, zs_span literal);

#endif
