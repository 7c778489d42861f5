/* What a zs_field holds, and fields as nodes of a graph. */
#ifndef ZS_GEOMETRY_DATA_FIELD_FIELD_H
#define ZS_GEOMETRY_DATA_FIELD_FIELD_H

#include <stdio.h>

#include "geometry/data/data.h"
#include "geometry/data/field/data.h"
#include "zerosieve/field.h"

#define ZS_MAX_FIELD_SIDE (1u << 20)
#define ZS_MAX_FIELD_SAMPLES ((uint64_t)1 << 36)

struct zs_field {
    zs_data data;
    zs_field_info info;
};

extern const zs_data_kind zs_field_kind;

/* Refuses what zs_field_create would, before there are samples. */
zs_status zs_field_check(const zs_field_options *options);

size_t zs_sample_size(zs_sample_type type);

/* zs_field_load from a stream of `size` bytes that can seek. Its messages name no file. */
zs_status zs_field_read_vtk(zs_field **out, FILE *file, uint64_t size, const char *array);

/* ---- nodes.c ---- */

/* zs_sample and zs_field_box at the point p. */
zs_node_id zs_graph_sample(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);
zs_node_id zs_graph_field_box(zs_graph *graph, const zs_field *field, const zs_node_id p[3]);

#endif
