/* Neural networks of up to three inputs and one output, which are enclosed as a whole. */
#ifndef ZEROSIEVE_NETWORK_H
#define ZEROSIEVE_NETWORK_H

#include "zerosieve/data.h"

typedef enum zs_activation {
    ZS_ACTIVATION_RELU, /* max(z, 0) */
    ZS_ACTIVATION_TANH,
    ZS_ACTIVATION_SINE,
    ZS_ACTIVATION_SOFTPLUS, /* log(1 + exp(z)) */
    ZS_ACTIVATION_SILU,     /* z / (1 + exp(-z)) */
    ZS_ACTIVATION_GELU      /* z normcdf(z) */
} zs_activation;

/* Takes its inputs v to activation(W v + b). */
typedef struct zs_neural_layer {
    size_t outputs;
    const double *weights; /* W, as one row for each output, with a number for each input */
    const double *biases;  /* b, or NULL for none */
    zs_activation activation;
} zs_neural_layer;

/* Makes a network for zs_data_at. The first layer has three inputs, and each other takes the outputs of the
 * one before. The last has one output, and its activation is not applied. The arrays are copied.
 *
 * The other layers may have 4,592 outputs in all, with each rounded up to a multiple of 16. Weights and
 * biases may be up to 1e20 in size. Release *out with zs_data_destroy. On failure it is NULL. */
ZS_API zs_status zs_neural_network_create(zs_data **out, const zs_neural_layer *layers, size_t count);

/* In a traced callback, as the calls of zerosieve/expr.h: the sum of weights[i] terms[i]. */
ZS_API zs_expr zs_weighted_sum(const double *weights, const zs_expr *terms, size_t count);

#endif
