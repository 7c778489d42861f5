/* Networks against brute force, and the calls that they refuse. */
#include "geometry/data/network/network.h"
#include "tests/geometry/data/brute_force.h"

enum { DEPTH = 5, WIDTH = 70 };

typedef struct network {
    size_t count;
    double cubic; /* the leak of SiLU */
    zs_neural_layer layers[DEPTH];
    double weights[DEPTH][WIDTH * WIDTH], biases[DEPTH][WIDTH];
} network;

static void activate(truth *t, zs_activation activation, double cubic) {
    const long double z = t->value;
    long double slope = z >= 0;
    t->value = fmaxl(z, 0);
    if (activation == ZS_ACTIVATION_TANH) {
        t->value = tanhl(z);
        slope = 1 - t->value * t->value;
    } else if (activation == ZS_ACTIVATION_SINE) {
        t->value = sinl(z);
        slope = cosl(z);
    } else if (activation == ZS_ACTIVATION_SOFTPLUS) {
        t->value += log1pl(expl(-fabsl(z)));
        slope = 1 / (1 + expl(-z));
    } else if (activation == ZS_ACTIVATION_SILU) {
        const long double gate = 1 / (1 + expl(-z - cubic * z * z * z));
        t->value = z * gate;
        slope = gate + z * gate * (1 - gate) * (1 + 3.0L * cubic * z * z);
    } else if (activation == ZS_ACTIVATION_GELU) {
        const long double gate = erfcl(-z / sqrtl(2)) / 2;
        t->value = z * gate;
        slope = gate + z * expl(-z * z / 2) / sqrtl(2 * acosl(-1));
    }
    for (int k = 0; k < 3; k++) t->gradient[k] *= slope;
    t->size += 1;
}

static truth exact_network(const void *user, const double p[3]) {
    const network *net = user;
    truth units[2][WIDTH] = {0};
    for (int k = 0; k < 3; k++) {
        units[0][k] = (truth){.value = p[k], .size = fabs(p[k]), .steepness = 1};
        units[0][k].gradient[k] = 1;
    }
    for (size_t l = 0, inputs = 3; l < net->count; inputs = net->layers[l++].outputs)
        for (size_t i = 0; i < net->layers[l].outputs; i++) {
            truth t = {.value = net->biases[l][i], .size = fabs(net->biases[l][i])};
            for (size_t j = 0; j < inputs; j++) {
                const double w = net->weights[l][i * inputs + j];
                const truth *in = &units[l % 2][j];
                t.value += w * in->value;
                t.size += fabs(w) * in->size;
                t.steepness += fabs(w) * in->steepness;
                for (int k = 0; k < 3; k++) t.gradient[k] += w * in->gradient[k];
            }
            if (l + 1 < net->count) activate(&t, net->layers[l].activation, net->cubic);
            units[(l + 1) % 2][i] = t;
        }
    truth t = units[net->count % 2][0];
    t.steepness *= t.size;
    return t;
}

/* A negative activation is chosen anew for each layer. The inputs vary over `length`. */
static void random_network(network *net, uint64_t *random, int activation, double length, double gain) {
    net->count = 2 + (size_t)random_below(random, DEPTH - 1);
    for (size_t l = 0, inputs = 3; l < net->count; inputs = net->layers[l++].outputs) {
        const size_t outputs =
            l + 1 < net->count ? 1 + (size_t)random_below(random, random_below(random, 3) ? 20 : WIDTH) : 1;
        net->layers[l] =
            (zs_neural_layer){outputs, net->weights[l], net->biases[l],
                              (zs_activation)(activation < 0 ? random_below(random, 6) : activation)};
        for (size_t i = 0; i < outputs * inputs; i++)
            net->weights[l][i] =
                gain * random_between(random, -2, 2) / sqrt((double)inputs) / (l ? 1 : length);
        for (size_t i = 0; i < outputs; i++) net->biases[l][i] = random_between(random, -1, 1);
    }
}

static void expect_refusal(zs_neural_layer first, zs_neural_layer last, zs_status expected,
                           const char *message) {
    zs_data *data = NULL;
    const zs_status status = zs_neural_network_create(&data, (zs_neural_layer[]){first, last}, 2);
    CHECK(status == expected && !data && strstr(zs_error_message(), message), "%s", zs_error_message());
}

/* With the constants of f64 rounded to floats, a large angle would lose most of its digits. */
static void test_a_large_angle_in_f32(void) {
    const double along_x[3] = {1, 0, 0};
    const zs_neural_layer unit = {1, along_x, NULL, ZS_ACTIVATION_SINE};
    zs_data *data = NULL;
    MUST(zs_neural_network_create(&data, (zs_neural_layer[]){unit, unit}, 2));
    float value = 0;
    data->view.kind->f32.values(data->view.block, 1, (const float[3]){355}, &value, NULL);
    CHECK(fabs((double)value - sin(355)) < 1e-9, "%.9g", (double)value);
    zs_data_destroy(data);
}

/* In a network of one unit, nothing hides a bound that is too tight. */
static void test_one_unit(zs_activation activation, double cubic, uint64_t *random) {
    static network net = {2, .weights = {{1}, {1}}, .layers = {{.outputs = 1}, {.outputs = 1}}};
    net.cubic = cubic;
    net.layers[0].activation = activation;
    const zs_network_layer layers[] = {{0, ZS_UNIT_GROUP, ZS_UNIT_GROUP, 0, ZS_UNIT_GROUP, (int)activation},
                                       {0, 2 * ZS_UNIT_GROUP, 1, ZS_UNIT_GROUP, ZS_UNIT_GROUP, 0}};
    const zs_enclosure weights[ZS_UNIT_GROUP] = {zs_point(1)};
    zs_data *data = NULL;
    MUST(zs_network_begin(&data, layers, 2));
    for (int l = 0; l < 2; l++) zs_network_set(data, l, 0, &(zs_unit){zs_point(0), zs_point(cubic), weights});
    for (long i = 0; i < test_cases(150); i++) {
        const double at = random_between(random, -1, 1) * (i % 4 ? 5 : 70);
        check_near(data, exact_network, &net, (double[3]){at}, i % 2 ? 1 : 30, random);
    }
    zs_data_destroy(data);
}

int main(void) {
    static network net;
    uint64_t random = test_seed();
    for (long i = 0; i < test_cases(200); i++) {
        const double length = i % 3 ? 1 : exp2(random_between(&random, -20, 20));
        random_network(&net, &random, (int)(i % 7) - 1, length, exp2(random_between(&random, -2, 4)));
        zs_data *data = NULL;
        MUST(zs_neural_network_create(&data, net.layers, net.count));
        for (int place = 0; place < 3; place++) { /* The last has angles that need the long reduction. */
            double near[3];
            for (int k = 0; k < 3; k++)
                near[k] = length * random_between(&random, -1, 1) * (place < 2 ? 1 : 1e6);
            check_near(data, exact_network, &net, near, length, &random);
        }
        zs_data_destroy(data);
    }
    for (int activation = ZS_ACTIVATION_TANH; activation <= ZS_ACTIVATION_GELU; activation++) {
        zs_data *data = NULL;
        random_network(&net, &random, activation, 1, 1);
        MUST(zs_neural_network_create(&data, net.layers, net.count));
        check_orders(data, (double[]){0.4, 0.3, 0.2}, 0.01);
        zs_data_destroy(data);
    }
    for (zs_activation activation = 0; activation <= ZS_ACTIVATION_GELU; activation++)
        test_one_unit(activation, 0, &random);
    test_one_unit(ZS_ACTIVATION_SILU, ZS_MOST_CUBIC, &random);
    test_a_large_angle_in_f32();
    const double ones[3] = {1, 1, 1}, bad[3] = {1, NAN, 1};
    const zs_neural_layer good = {1, ones, NULL, ZS_ACTIVATION_TANH};
    expect_refusal((zs_neural_layer){.outputs = 1, .weights = bad}, good, ZS_BAD_INPUT,
                   "output 0 of layer 0");
    expect_refusal((zs_neural_layer){.outputs = 1}, good, ZS_BAD_INPUT,
                   "layer 0 of the network has no weights");
    expect_refusal(good, (zs_neural_layer){.outputs = 2, .weights = ones}, ZS_BAD_INPUT, "needs 1");
    expect_refusal((zs_neural_layer){.outputs = 4593, .weights = ones}, good, ZS_LIMIT, "at most 4592");
    return test_result();
}
