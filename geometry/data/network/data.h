/* A neural network as the plain data that its enclosure reads. Shared with the kernels that NVRTC compiles.
 *
 * Its units are numbered in one row. The first three are the coordinates. A layer is a run of units, each of
 * which is an activation of a bias plus a weighted sum of one run of earlier units. So a layer may also read
 * what came before the last one. The network's value is another such sum, which is the last layer and has no
 * activation. Every run is padded to a multiple of ZS_UNIT_GROUP with units that nothing depends on. */
#ifndef ZS_GEOMETRY_DATA_NETWORK_DATA_H
#define ZS_GEOMETRY_DATA_NETWORK_DATA_H

enum { ZS_UNIT_GROUP = 16, ZS_MOST_UNITS = 4608 };

/* A unit's sum is made of chains of fused multiply-adds, each over this many inputs in order, which are then
 * added in order. Short chains round less. The output's sum is in eight interleaved chains. */
enum { ZS_CHAIN = 32 };

/* An evaluation keeps some numbers for each unit on its stack. A kernel sizes that to fit its model. */
#ifdef ZS_STACK_network
#define ZS_NETWORK_UNITS ZS_STACK_network
#else
#define ZS_NETWORK_UNITS ZS_MOST_UNITS
#endif

/* The activations, in the order of zs_activation. ReLU is max(z, leak z) for a leak from -1 to 1. SiLU is z
 * times the sigmoid of z + leak z^3, for a leak from 0 to ZS_MOST_CUBIC, with which it is also the usual
 * approximation of GELU. */
#define ZS_UNITS(X) X(RELU) X(TANH) X(SINE) X(SOFTPLUS) X(SILU) X(GELU)
#define ZS_UNIT_CODE(name) ZS_UNIT_##name,
enum { ZS_UNITS(ZS_UNIT_CODE) };
#undef ZS_UNIT_CODE
#define ZS_MOST_CUBIC 0.02

/* A layer's numbers are rows of `count`: those named here, and then the weights of each of its inputs. Last
 * come the same weights, transposed. Rounding the numbers and the sum leaves a unit's z within
 * gain M + floor, if no input is larger than M. */
enum { ZS_ROW_BIAS, ZS_ROW_LEAK, ZS_ROW_GAIN, ZS_ROW_FLOOR, ZS_ROW_WEIGHTS };

typedef struct zs_network_layer {
    unsigned long long at; /* the index of its first number */
    int first, count;      /* its own units. The last layer has a count of 1, and no place among them. */
    int from, inputs;      /* the units that it reads */
    int activation;
} zs_network_layer;

/* The start of the block. The layers follow it. */
typedef struct __attribute__((aligned(64))) zs_network_data {
    unsigned long long numbers[2]; /* where they start in f32 and in f64, in bytes */
    int units, hidden_layers;
    int is_curved;  /* Some activation is not piecewise linear. */
    float range[2]; /* encloses the value */
} zs_network_data;

#endif
