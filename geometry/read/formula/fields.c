/* The sampled fields that formula text names. */
#include "geometry/data/field/field.h"
#include "geometry/read/formula/quotes.h"

static zs_status load(zs_data **out, const char *path, const void *array) {
    zs_field *field = NULL;
    ZS_TRY(zs_field_load(&field, path, *(const char *)array ? array : NULL));
    *out = &field->data;
    return ZS_OK;
}

static zs_status build(const zs_quoted_call *call, __typeof__(zs_graph_sample) *apply, zs_node_id *result) {
    const bool has_array = zs_call_has_quote(call, 1);
    const zs_span array = has_array ? zs_call_quote(call, 1) : zs_span_of("");
    const zs_data *field = NULL;
    zs_node_id point[3];
    ZS_TRY(zs_call_point(call, 1 + has_array, point));
    ZS_TRY(zs_call_load(call, load, array.text, array.length, &field));
    *result = apply(call->graph, (const zs_field *)field, point);
    return ZS_OK;
}

zs_status zs_call_field(const zs_quoted_call *call, zs_value *result) {
    result->sense = ZS_SENSE_NUMBER;
    return build(call, zs_graph_sample, &result->node);
}

zs_status zs_call_field_box(const zs_quoted_call *call, zs_value *result) {
    result->sense = ZS_SENSE_SHAPE;
    return build(call, zs_graph_field_box, &result->node);
}
