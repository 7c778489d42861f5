#include "geometry/graph/graph.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "geometry/exact/constants.h"
#include "geometry/data/data.h"
#include "svna/config.h"

static const zs_enclosure any_number = {-INFINITY, INFINITY, 0};

/* A node's identity: its text if it has one, else its value or its operation. */
static uint64_t hash_node(const zs_node *node, const char *text, size_t length) {
    uint64_t hash = node->kind;
    if (text) {
        for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3u;
    } else if (node->kind == ZS_NODE_NUMBER) {
        memcpy(&hash, &node->value.lo, sizeof hash);
    } else {
        hash = ((uint64_t)node->in[0] << 42 ^ (uint64_t)node->in[1] << 21 ^ node->in[2]) +
               ((uint64_t)(uint32_t)node->integer << 8 | node->op) * 0x2545f4914f6cdd1du;
    }
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15u;
    return hash >> 32;
}

static bool same_node(const zs_node *old, const zs_node *node, const char *text, size_t length) {
    if (old->kind != node->kind || !old->text != !text) return false;
    if (text) return strncmp(old->text, text, length) == 0 && old->text[length] == '\0';
    if (node->kind == ZS_NODE_NUMBER) return old->value.lo == node->value.lo;
    return old->op == node->op && memcmp(old->in, node->in, sizeof old->in) == 0 &&
           old->integer == node->integer;
}

/* The table entry that holds the node, or the empty one where it belongs. */
static zs_node_id *find_entry(const zs_graph *graph, const zs_node *node, const char *text, size_t length) {
    for (uint64_t i = hash_node(node, text, length);; i++) {
        zs_node_id *entry = &graph->table[i & (2 * graph->capacity - 1)];
        if (*entry == ZS_NO_NODE || same_node(&graph->nodes[*entry], node, text, length)) return entry;
    }
}

static bool grow(zs_graph *graph) {
    const uint32_t capacity = graph->capacity ? 2 * graph->capacity : 64;
    zs_node *nodes = realloc(graph->nodes, capacity * sizeof *nodes);
    if (nodes) graph->nodes = nodes;
    const size_t table_size = 2 * (size_t)capacity;
    zs_node_id *table = nodes ? malloc(table_size * sizeof *table) : NULL;
    if (!table) return false;
    memset(table, 0xff, table_size * sizeof *table);
    free(graph->table);
    graph->table = table;
    graph->capacity = capacity;
    for (zs_node_id id = 0; id < graph->count; id++) {
        const char *text = nodes[id].text;
        *find_entry(graph, &nodes[id], text, text ? strlen(text) : 0) = id;
    }
    return true;
}

static zs_node_id intern(zs_graph *graph, zs_node node, const char *text, size_t length) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (graph->count == ZS_MAX_NODES)
        return zs_graph_fail(
            graph, ZS_FAIL(ZS_LIMIT, "the model has more than %u operations and numbers", ZS_MAX_NODES));
    if (graph->count == graph->capacity && !grow(graph)) return zs_graph_fail(graph, ZS_FAIL_MEMORY());
    for (int k = 0; k < 3; k++)
        assert(node.in[k] < graph->count || node.kind == ZS_NODE_AXIS); /* Operands come first. */
    zs_node_id *entry = find_entry(graph, &node, text, length);
    if (*entry != ZS_NO_NODE) return *entry;
    if (text && !(node.text = strndup(text, length))) return zs_graph_fail(graph, ZS_FAIL_MEMORY());
    graph->nodes[graph->count] = node;
    return *entry = graph->count++;
}

void zs_graph_init(zs_graph *graph) {
    *graph = (zs_graph){0};
    for (zs_node_id k = 0; k < 3; k++) {
        const zs_node axis = {
            .kind = ZS_NODE_AXIS, .axes = (uint8_t)(1u << k), .in = {k}, .range = any_number};
        intern(graph, axis, NULL, 0);
    }
}

int32_t zs_graph_add_data(zs_graph *graph, const zs_data *data) {
    for (uint32_t i = graph->data_count; i-- > 0;)
        if (graph->data[i] == data) return (int32_t)i;
    zs_data **table = realloc((void *)graph->data, (graph->data_count + 1) * sizeof(zs_data *));
    if (!table) {
        graph->status = ZS_FAIL_MEMORY();
        return 0;
    }
    graph->data = table;
    table[graph->data_count] = zs_data_retain(data);
    return (int32_t)graph->data_count++;
}

static zs_node_id list_parameter(zs_graph *graph, zs_node_id id) {
    graph->parameters =
        zs_array_grow(graph->parameters, graph->parameter_count, &graph->parameter_room, sizeof id);
    if (graph->parameter_count == graph->parameter_room) return zs_graph_fail(graph, ZS_FAIL_MEMORY());
    return graph->parameters[graph->parameter_count++] = id;
}

void zs_graph_clone(zs_graph *graph, const zs_graph *from) {
    *graph = (zs_graph){0};
    for (const zs_node *node = from->nodes; node < from->nodes + from->count; node++) {
        zs_node copy = *node;
        copy.text = NULL;
        intern(graph, copy, node->text, node->text ? strlen(node->text) : 0);
    }
    for (uint32_t i = 0; i < from->data_count; i++) zs_graph_add_data(graph, from->data[i]);
    for (uint32_t i = 0; i < from->parameter_count; i++) list_parameter(graph, from->parameters[i]);
}

void zs_graph_release(zs_graph *graph) {
    for (zs_node_id id = 0; id < graph->count; id++) free(graph->nodes[id].text);
    for (uint32_t i = 0; i < graph->data_count; i++) zs_data_destroy(graph->data[i]);
    zs_input_files_release(&graph->inputs);
    zs_constants_destroy(graph->constants);
    free((void *)graph->data);
    free(graph->nodes);
    free(graph->table);
    free(graph->parameters);
    *graph = (zs_graph){0};
}

static zs_node number_in(double lo, double hi) {
    return (zs_node){.kind = ZS_NODE_NUMBER, .value = {lo, hi, 0}, .range = {lo, hi, 0}};
}

zs_node_id zs_graph_number(zs_graph *graph, double value) {
    if (graph->status == ZS_OK && !isfinite(value))
        graph->status =
            ZS_FAIL(ZS_BAD_INPUT, "a number in the model is %s", isnan(value) ? "NaN" : "infinite");
    if (value == 0) value = 0; /* one zero, without a sign */
    return intern(graph, number_in(value, value), NULL, 0);
}

zs_node_id zs_graph_literal(zs_graph *graph, const char *source, size_t length, double lo, double hi) {
    if (lo == hi) return zs_graph_number(graph, lo);
    return intern(graph, number_in(lo, hi), source, length);
}

zs_node_id zs_graph_pi(zs_graph *graph) {
    /* pi = 0x1.921fb54442d18469...p1 */
    return zs_graph_literal(graph, "pi", 2, 0x1.921fb54442d18p1, 0x1.921fb54442d19p1);
}

zs_node_id zs_graph_unknown(zs_graph *graph, double lo, double hi, uint32_t tag) {
    char text[80];
    const int length = snprintf(text, sizeof text, "%c%u %a %a", ZS_UNKNOWN_MARK, tag, lo, hi);
    return zs_graph_literal(graph, text, (size_t)length, lo, hi);
}

zs_node_id zs_graph_undefined(zs_graph *graph) {
    return zs_graph_operation(graph, ZS_OP_SQRT, (zs_node_id[3]){zs_graph_number(graph, -1)}, 0);
}

zs_node_id zs_graph_parameter(zs_graph *graph, const char *name, zs_node_id default_value) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node *fallback = &graph->nodes[default_value];
    if (fallback->axes)
        return zs_graph_fail(
            graph, ZS_FAIL(ZS_BAD_INPUT, "the value of the parameter '%s' is not a constant", name));
    const zs_node node = {.kind = ZS_NODE_PARAMETER,
                          .has_parameters = true,
                          .undecided = fallback->undecided,
                          .in = {default_value},
                          .value = fallback->value,
                          .range = {-INFINITY, INFINITY, fallback->range.flags & SVNA_MAYBE_UNDEFINED}};
    const zs_node_id next = graph->count, id = intern(graph, node, name, strlen(name));
    if (id == next) return list_parameter(graph, id);
    if (id == ZS_NO_NODE || graph->nodes[id].in[0] == default_value) return id;
    return zs_graph_fail(graph,
                         ZS_FAIL(ZS_BAD_INPUT, "the parameter '%s' is given two different values", name));
}

zs_node_id zs_graph_find_parameter(const zs_graph *graph, const char *name) {
    if (!graph->table) return ZS_NO_NODE;
    return *find_entry(graph, &(zs_node){.kind = ZS_NODE_PARAMETER}, name, strlen(name));
}

/* Fills in a new operation's axes, flags, value and range from those of its operands. */
static zs_status describe(zs_graph *graph, zs_node *node) {
    zs_enclosure ranges[3];
    node->has_nonstrict = node->op == ZS_OP_NONSTRICT;
    for (int k = 0; k < 3; k++) {
        const zs_node *operand = &graph->nodes[node->in[k]];
        node->axes |= operand->axes;
        node->has_parameters |= operand->has_parameters;
        node->has_nonstrict |= operand->has_nonstrict && (k > 0 || node->op != ZS_OP_SELECT);
        node->undecided |= operand->undecided;
        ranges[k] = operand->range;
    }
    if (!node->axes) ZS_TRY(zs_constant_fold(graph, node));
    if (!node->axes && !node->has_parameters)
        node->range = node->value;
    else if (node->op == ZS_OP_POW && node->integer == ZS_REAL_ROOT)
        node->range = (zs_enclosure){-1, 1, SVNA_MAYBE_UNDEFINED};
    else
        node->range = zs_graph_enclose(graph, node->op, ranges, node->integer);
    return ZS_OK;
}

zs_node_id zs_graph_operation(zs_graph *graph, zs_op op, const zs_node_id *operands, int32_t integer) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node node = {.kind = ZS_NODE_OPERATION, .op = (uint8_t)op, .integer = integer};
    for (int k = 0; k < 3; k++) node.in[k] = operands[k < zs_op_operands(op) ? k : 0];
    const zs_node_id known = *find_entry(graph, &node, NULL, 0);
    if (known != ZS_NO_NODE) return known;
    graph->status = describe(graph, &node);
    const bool is_double =
        !node.axes && !node.has_parameters && !node.value.flags && node.value.lo == node.value.hi;
    return is_double ? zs_graph_number(graph, node.value.lo) : intern(graph, node, NULL, 0);
}

/* A moved shape has the range of the shape, and is undefined also where its map is. */
zs_node_id zs_graph_link(zs_graph *graph, zs_node_kind kind, const zs_node_id in[3], unsigned axes) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    zs_node node = {.kind = (uint8_t)kind, .axes = (uint8_t)axes, .in = {in[0], in[1], in[2]}};
    node.range = graph->nodes[in[0]].range;
    for (int k = 0; k < 3; k++) {
        node.has_parameters |= graph->nodes[in[k]].has_parameters;
        node.range.flags |= graph->nodes[in[k]].range.flags & SVNA_MAYBE_UNDEFINED;
    }
    return intern(graph, node, NULL, 0);
}

uint8_t *zs_graph_count_uses(const zs_graph *graph, zs_node_id root) {
    uint8_t *uses = calloc((size_t)root + 1, 1);
    if (!uses) return NULL;
    uses[root] = 1;
    for (zs_node_id id = root; id >= 3; id--) {
        const zs_node *node = &graph->nodes[id];
        if (!uses[id] || node->kind != ZS_NODE_OPERATION) continue;
        for (int k = 0; k < zs_op_operands(node->op); k++) uses[node->in[k]] += uses[node->in[k]] < UINT8_MAX;
    }
    return uses;
}

void *zs_graph_extend_table(const zs_graph *graph, void *table, uint32_t *length) {
    char *longer = *length < graph->count ? realloc(table, graph->capacity * sizeof(void *)) : NULL;
    if (!longer) return table;
    memset(longer + *length * sizeof(void *), 0, (graph->capacity - *length) * sizeof(void *));
    *length = graph->capacity;
    return longer;
}
