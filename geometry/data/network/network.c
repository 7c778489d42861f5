/* Builds the block of a network. */
#include "geometry/data/network/network.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/data/narrow.h"
#include "geometry/graph/trace.h"

#define IS_ITS_UNIT(name) _Static_assert((int)ZS_ACTIVATION_##name == ZS_UNIT_##name, "the codes must agree");
ZS_UNITS(IS_ITS_UNIT)

static size_t padded_size(size_t size) {
    return (size + 63) / 64 * 64;
}

static size_t numbers_of(const zs_network_layer *layer) {
    return padded_size((size_t)layer->count * (ZS_ROW_WEIGHTS + 2 * (size_t)layer->inputs));
}

zs_status zs_network_begin(zs_data **out, const zs_network_layer *layers, int count) {
    size_t numbers = 0;
    for (int i = 0; i < count; i++) numbers += numbers_of(&layers[i]);
    const size_t at32 = sizeof(zs_network_data) + padded_size((size_t)count * sizeof *layers);
    const size_t at64 = at32 + numbers * sizeof(float);
    zs_data *data = *out = zs_data_create(&zs_network_kind, sizeof *data, at64 + numbers * sizeof(double));
    if (!data) return ZS_FAIL_MEMORY();
    data->hides_growth = true;
    char *block = memset((void *)data->view.block, 0, data->bytes);
    zs_network_data *net = (zs_network_data *)block;
    zs_network_layer *own = (zs_network_layer *)(net + 1);
    net->numbers[0] = at32;
    net->numbers[1] = at64;
    net->units = layers[count - 1].first;
    data->stack_size = (unsigned)net->units;
    net->hidden_layers = count - 1;
    for (int i = 0; i < count; i++) {
        own[i] = layers[i];
        own[i].at = i ? own[i - 1].at + numbers_of(&own[i - 1]) : 0;
        net->is_curved |= i < count - 1 && layers[i].activation != ZS_UNIT_RELU;
        /* Padding gets a bias, which keeps its errors clear of the slow subnormal numbers. */
        for (int j = 0; j < layers[i].count; j++) {
            ((float *)(block + at32))[own[i].at + (size_t)j] = 1;
            ((double *)(block + at64))[own[i].at + (size_t)j] = 1;
        }
    }
    data->cost = 2100 + (unsigned)(numbers / 8);
    return ZS_OK;
}

typedef struct numbers {
    float *single;
    double *full;
} numbers;

/* Stores a number in both precisions, and adds its error in each to `errors`. */
static void store(numbers to, size_t place, zs_enclosure x, double errors[2]) {
    to.full[place] = zs_enclosure_middle(x);
    to.single[place] = (float)to.full[place];
    errors[0] += zs_error_of(x, to.single[place]);
    errors[1] += zs_error_of(x, to.full[place]);
}

/* The output is bounded if it reads only units that lie within [-1, 1]. */
static void set_range(zs_network_data *net, const zs_unit *output, double size) {
    const zs_network_layer *layers = (const zs_network_layer *)(net + 1), *last = layers + net->hidden_layers;
    bool is_bounded = last->from > 0;
    for (const zs_network_layer *layer = layers; layer < last; layer++)
        is_bounded &= layer->first + layer->count <= last->from || layer->activation == ZS_UNIT_TANH ||
                      layer->activation == ZS_UNIT_SINE;
    const double reach = is_bounded ? 1.001 * size + 0x1p-30 * zs_magnitude(output->bias) : (double)INFINITY;
    net->range[0] = zs_float_below(output->bias.lo - reach);
    net->range[1] = zs_float_above(output->bias.hi + reach);
}

/* A product is rounded at each step from its own to the end of its chain, unless the step adds 0, and then as
 * chains and the bias are added. The slopes of an input have had up to four roundings of their own. Each
 * rounding costs u of the product's size. A value in f64 must lie within every enclosure, so f64 pays twice.
 */
void zs_network_set(zs_data *network, int layer, int index, const zs_unit *unit) {
    char *block = (char *)network->view.block;
    zs_network_data *net = (zs_network_data *)block;
    const zs_network_layer *own = (const zs_network_layer *)(net + 1) + layer;
    const size_t count = (size_t)own->count, inputs = (size_t)own->inputs, i = (size_t)index;
    const numbers to = {(float *)(block + net->numbers[0]) + own->at,
                        (double *)(block + net->numbers[1]) + own->at};
    const bool is_output = layer == net->hidden_layers;
    const size_t later_steps = 5 + (is_output ? inputs / 8 + 3 : inputs / ZS_CHAIN);
    double size = 0, rounded = 0, steps = 0, of_weights[2] = {0}, of_bias[2] = {0}, unused[2] = {0};
    for (size_t j = inputs; j-- > 0;) {
        if (is_output || j % ZS_CHAIN == ZS_CHAIN - 1) steps = 0;
        if (unit->weights[j].lo == 0 && unit->weights[j].hi == 0) continue;
        store(to, (ZS_ROW_WEIGHTS + j) * count + i, unit->weights[j], of_weights);
        store(to, (ZS_ROW_WEIGHTS + inputs) * count + i * inputs + j, unit->weights[j], unused);
        size += zs_magnitude(unit->weights[j]);
        rounded += (++steps + (double)later_steps) * zs_magnitude(unit->weights[j]);
    }
    store(to, ZS_ROW_BIAS * count + i, unit->bias, of_bias);
    store(to, ZS_ROW_LEAK * count + i, unit->leak, unused);
    const double bias = zs_magnitude(unit->bias);
    to.single[ZS_ROW_GAIN * count + i] = zs_float_above(1.01 * (0x1p-24 * rounded + of_weights[0]));
    to.single[ZS_ROW_FLOOR * count + i] = zs_float_above(1.01 * (0x1p-22 * bias + of_bias[0]));
    to.full[ZS_ROW_GAIN * count + i] = 1.01 * (0x1p-52 * rounded + of_weights[1]);
    to.full[ZS_ROW_FLOOR * count + i] = 1.01 * (0x1p-50 * bias + of_bias[1]);
    network->exceeds_f32 |= size > 0x1p40 || (size > 0 && size + bias < 0x1p-40);
    if (is_output) set_range(net, unit, size);
}

/* ---- The public calls. ---- */

static zs_status place_layers(zs_network_layer *placed, const zs_neural_layer *layers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const zs_neural_layer *layer = &layers[i];
        const bool is_last = i + 1 == count;
        if (!layer->weights || !layer->outputs)
            return ZS_FAIL(ZS_BAD_INPUT, "layer %zu of the network has no weights", i);
        if (is_last && layer->outputs != 1)
            return ZS_FAIL(ZS_BAD_INPUT, "the network's last layer has %zu outputs, and needs 1",
                           layer->outputs);
        if (!is_last && (unsigned)layer->activation > ZS_ACTIVATION_GELU)
            return ZS_FAIL(ZS_BAD_INPUT, "the activation of layer %zu is not a zs_activation", i);
        const int from = i ? placed[i - 1].first : 0, inputs = i ? placed[i - 1].count : ZS_UNIT_GROUP;
        if (!is_last && layer->outputs > (size_t)(ZS_MOST_UNITS - from - inputs))
            return ZS_FAIL(ZS_LIMIT, "a network has at most %d hidden units, and layer %zu goes past that",
                           ZS_MOST_UNITS - ZS_UNIT_GROUP, i);
        placed[i] = (zs_network_layer){.first = from + inputs,
                                       .count = is_last ? 1 : zs_padded_units((int)layer->outputs),
                                       .from = from,
                                       .inputs = inputs,
                                       .activation = (int)layer->activation};
    }
    return ZS_OK;
}

static zs_status set_layer(zs_data *network, int index, const zs_neural_layer *layer, size_t inputs,
                           zs_enclosure *weights) {
    memset(weights, 0, ZS_MOST_UNITS * sizeof *weights);
    for (size_t i = 0; i < layer->outputs; i++) {
        const zs_unit unit = {zs_point(layer->biases ? layer->biases[i] : 0), zs_point(0), weights};
        bool is_usable = fabs(unit.bias.lo) <= ZS_MOST_NETWORK_NUMBER;
        for (size_t j = 0; j < inputs; j++) {
            weights[j] = zs_point(layer->weights[i * inputs + j]);
            is_usable &= fabs(weights[j].lo) <= ZS_MOST_NETWORK_NUMBER;
        }
        if (!is_usable)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "output %zu of layer %d has a weight or a bias that is not from -1e20 to 1e20", i,
                           index);
        zs_network_set(network, index, (int)i, &unit);
    }
    return ZS_OK;
}

zs_status zs_neural_network_create(zs_data **out, const zs_neural_layer *layers, size_t count) {
    if (out) *out = NULL;
    if (!out || !layers) return ZS_FAIL(ZS_BAD_INPUT, "zs_neural_network_create was given NULL");
    if (count < 2) return ZS_FAIL(ZS_BAD_INPUT, "a network needs at least two layers");
    zs_network_layer placed[ZS_MOST_UNITS / ZS_UNIT_GROUP]; /* More layers would have too many units. */
    ZS_TRY(place_layers(placed, layers, count));
    ZS_FPENV_SCOPE;
    zs_data *network = NULL;
    zs_enclosure *weights = malloc(ZS_MOST_UNITS * sizeof *weights);
    zs_status status = weights ? zs_network_begin(&network, placed, (int)count) : ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count && status == ZS_OK; i++)
        status = set_layer(network, (int)i, &layers[i], i ? layers[i - 1].outputs : 3, weights);
    free(weights);
    if (status == ZS_OK)
        *out = network;
    else
        zs_data_destroy(network);
    return status;
}

zs_expr zs_weighted_sum(const double *weights, const zs_expr *terms, size_t count) {
    zs_graph *graph = zs_trace_graph();
    if (!graph) return (zs_expr){0};
    ZS_FPENV_SCOPE;
    if (count && (!weights || !terms)) {
        if (graph->status == ZS_OK) graph->status = ZS_FAIL(ZS_BAD_INPUT, "zs_weighted_sum was given NULL");
        count = 0;
    }
    zs_value sum = {zs_graph_number(graph, 0), ZS_SENSE_NUMBER};
    for (size_t i = 0; i < count && graph->status == ZS_OK; i++) {
        const zs_value weight = {zs_graph_number(graph, weights[i]), ZS_SENSE_NUMBER};
        const zs_value term =
            zs_value_apply(graph, ZS_OP_MUL, (zs_value[]){weight, zs_trace_operand(__func__, terms[i])});
        sum = zs_value_apply(graph, ZS_OP_ADD, (zs_value[]){sum, term});
    }
    return zs_trace_record(sum);
}
