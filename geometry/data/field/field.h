/* What a zs_field holds, and fields as nodes of a graph. */
#ifndef ZS_GEOMETRY_DATA_FIELD_FIELD_H
#define ZS_GEOMETRY_DATA_FIELD_FIELD_H

#include <stdatomic.h>
#include <stdio.h>

#include "base/os/inputs.h"
#include "geometry/data/field/data.h"
#include "geometry/graph/graph.h"
#include "zerosieve/field.h"

#define ZS_MAX_FIELD_SIDE (1u << 20)
#define ZS_MAX_FIELD_SAMPLES ((uint64_t)1 << 36)

struct zs_field {
    atomic_int references;
    zs_field_info info;
    zs_field_data data;
    size_t bytes;          /* of data.numbers */
    zs_input_files inputs; /* the file that it was loaded from, if any */
};

/* Another reference, for zs_field_destroy to drop. */
zs_field *zs_field_retain(const zs_field *field);

/* Refuses what zs_field_create would, before there are samples. */
zs_status zs_field_check(const zs_field_options *options);

size_t zs_sample_size(zs_sample_type type);

/* zs_field_load from a stream of `size` bytes that can seek. Its messages name no file. */
zs_status zs_field_read_vtk(zs_field **out, FILE *file, uint64_t size, const char *array);

/* ---- nodes.c ---- */

/* zs_sample and zs_field_box at the point p. */
zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);
zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);

/* Whether f32 has the range for the samples of the graph's fields, and the digits to tell them apart. */
bool zs_graph_fields_suit_f32(const zs_graph *graph);

#endif
