/* Sampled fields in formula text: field("FILE" [, "ARRAY"] [, X, Y, Z]), and field_box with the same
 * arguments. The file is loaded as the call is read. Its place in the graph's table stands as the first
 * argument. */
#ifndef ZS_GEOMETRY_READ_FORMULA_FIELDS_H
#define ZS_GEOMETRY_READ_FORMULA_FIELDS_H

#include "geometry/read/formula/parser.h"

/* Emits the first argument from the names in quotes at the current token, and moves past them. */
zs_status zs_field_names_read(zs_parser *parser);

#endif
