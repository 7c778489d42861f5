/* Decimal and hexadecimal literals, read exactly. A literal has no sign. */
#ifndef ZS_GEOMETRY_READ_NUMBER_H
#define ZS_GEOMETRY_READ_NUMBER_H

#include "geometry/graph.h"
#include "geometry/read/text.h"

/* The length of the longest literal that the string starts with; 0 if it starts with none. */
size_t zs_number_length(const char *text);

/* The nearest doubles at or below and at or above a literal that zs_number_length measured. *hi may be
 * infinite. Integer arithmetic only, in time linear in the length. */
void zs_number_enclose(zs_span literal, double *lo, double *hi);

enum { ZS_LEADING_LIMBS = 5 };

/* The number N 2^twos, or if it is inexact, one from there to (N + 2) 2^twos. */
typedef struct zs_leading_bits {
    uint32_t limbs[ZS_LEADING_LIMBS]; /* of N, least significant first */
    int twos;
    bool inexact;
} zs_leading_bits;

/* False for zero, and for a literal far outside the range of doubles. */
bool zs_number_leading_bits(zs_span literal, zs_leading_bits *bits);

zs_node_id zs_number_node(zs_graph *graph, zs_span literal);

#endif
