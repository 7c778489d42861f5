/* The readers. Each adds to a graph and gives the node of its result. They need the environment of
 * base/fpenv.h. */
#ifndef ZS_GEOMETRY_READ_READERS_H
#define ZS_GEOMETRY_READ_READERS_H

#include <stdio.h>

#include "geometry/model.h"
#include "geometry/read/names.h"

/* For a text that may hold several equations: which one is the result, and how many there were. */
typedef struct zs_equation_choice {
    size_t wanted, count;
} zs_equation_choice;

/* names starts with the parameters. The text's own names are added, and borrow from source. A parameter
 * comes back `used` if the text declares it or depends on it. Free declared->box also on failure.
 * choice is NULL for a model. */
zs_status zs_formula_read(const zs_source *source, zs_graph *graph, zs_names *names, zs_value *result,
                          zs_declared *declared, zs_equation_choice *choice);

/* A text of one expression, whose value is a defined and finite constant. */
zs_status zs_constant_read(zs_graph *graph, const char *text, zs_node_id *result);

/* Adds the parameter that a "NAME=VALUE" sets. Its name borrows from the graph. */
zs_status zs_formula_read_parameter(const zs_source *setting, zs_graph *graph, zs_names *names);

zs_status zs_vm_read(const zs_source *source, zs_graph *graph, zs_node_id *result);

/* Whether the first line that is not a comment looks like one of a .vm file. */
bool zs_vm_recognises(const zs_source *source);

/* Stops one byte past ZS_MAX_TEXT, for the caller to refuse. The caller frees *text, also on failure. */
zs_status zs_read_stream(FILE *file, const char *path, char **text, size_t *length);

#endif
