/* Solving a network by K-cycles (Notay and Vassilevski, 2008): each level takes a step or two of flexible
 * conjugate gradients, with the next as its preconditioner. */
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "solver/network.h"

/* The first level goes on until its residual has fallen this much. */
#define REDUCTION 0.2
enum { MOST_STEPS = 12 };

/* A level is given b in RESIDUAL, and leaves u in SOLUTION. */
enum { RESIDUAL, SOLUTION, CORRECTION, DIRECTION, PRODUCT };

static double *vector_of(const zs_network *n, int which) {
    return n->vectors + (size_t)which * n->count;
}

static double neighbour_sum(const zs_network *n, uint32_t i, const double *u) {
    double sum = 0;
    for (uint64_t k = n->first[i]; k < n->first[i + 1]; k++) sum += n->edges[k].link * u[n->edges[k].to];
    return sum;
}

static void sweep(const zs_network *n, double *u, const double *b, bool backward) {
    for (uint32_t k = 0; k < n->count; k++) {
        const uint32_t i = backward ? n->count - 1 - k : k;
        if (n->diagonals[i] > 0) u[i] = (b[i] + neighbour_sum(n, i, u)) / n->diagonals[i];
    }
}

static void substitute(const zs_network *n) {
    const size_t count = n->count;
    double *b = vector_of(n, RESIDUAL), *u = vector_of(n, SOLUTION);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++) b[j] += n->factor[i * count + j] * b[i];
    for (size_t i = count; i--;) {
        const double *row = n->factor + i * count;
        double sum = row[i] > 0 ? b[i] / row[i] : 0;
        for (size_t j = i + 1; j < count; j++) sum += row[j] * u[j];
        u[i] = sum;
    }
}

static zs_status visit(const zs_network *n, int steps, double reduction);

static zs_status precondition(const zs_network *n, double *z, const double *r) {
    const zs_network *coarse = n->coarser;
    double *coarse_b = vector_of(coarse, RESIDUAL), *coarse_u = vector_of(coarse, SOLUTION);
    memset(z, 0, n->count * sizeof *z);
    memset(coarse_b, 0, coarse->count * sizeof *coarse_b);
    sweep(n, z, r, false);
    for (uint32_t i = 0; i < n->count; i++)
        if (n->nodes[i].parent != ZS_NO_INDEX)
            coarse_b[n->nodes[i].parent] +=
                n->nodes[i].share * (r[i] + neighbour_sum(n, i, z) - n->diagonals[i] * z[i]);
    ZS_TRY(visit(coarse, coarse->steps, 0));
    for (uint32_t i = 0; i < n->count; i++)
        if (n->nodes[i].parent != ZS_NO_INDEX) z[i] += n->nodes[i].share * coarse_u[n->nodes[i].parent];
    sweep(n, z, r, true);
    return zs_heartbeat();
}

static double dot(const zs_network *n, const double *a, const double *b) {
    double sum = 0;
    for (uint32_t i = 0; i < n->count; i++) sum += a[i] * b[i];
    return sum;
}

static zs_status visit(const zs_network *n, int steps, double reduction) {
    if (!n->coarser) {
        substitute(n);
        return ZS_OK;
    }
    double *r = vector_of(n, RESIDUAL), *u = vector_of(n, SOLUTION), *z = vector_of(n, CORRECTION),
           *p = vector_of(n, DIRECTION), *q = vector_of(n, PRODUCT), energy = 0, first_gain = 0;
    memset(u, 0, n->count * sizeof *u);
    for (int step = 0; step < steps; step++) {
        ZS_TRY(precondition(n, z, r));
        const double beta = step ? -dot(n, z, q) / energy : 0;
        for (uint32_t i = 0; i < n->count; i++) p[i] = z[i] + beta * p[i];
        for (uint32_t i = 0; i < n->count; i++) q[i] = n->diagonals[i] * p[i] - neighbour_sum(n, i, p);
        energy = dot(n, p, q);
        if (!(energy > 0)) break;
        const double length = dot(n, p, r) / energy, gain = length * length * energy;
        for (uint32_t i = 0; i < n->count; i++) {
            u[i] += length * p[i];
            r[i] -= length * q[i];
        }
        if (step == 0) first_gain = gain;
        if (gain < reduction * reduction * first_gain) break;
    }
    return ZS_OK;
}

/* On a floating part, b must add up to 0, which rounding spoils, and a constant in u only costs digits. */
static void remove_means(const zs_network *n, double *vector, bool extensive) {
    double *sums = vector_of(n, CORRECTION), *weights = vector_of(n, PRODUCT);
    for (uint32_t i = 0; i < n->count; i++) {
        if (n->parts[i] == i) sums[i] = weights[i] = 0;
        if (n->parts[i] == ZS_NO_INDEX) continue;
        sums[n->parts[i]] += vector[i] * (extensive ? 1 : n->diagonals[i]);
        weights[n->parts[i]] += n->diagonals[i];
    }
    for (uint32_t i = 0; i < n->count; i++)
        if (n->parts[i] != ZS_NO_INDEX && n->diagonals[i] > 0)
            vector[i] -= sums[n->parts[i]] / weights[n->parts[i]] * (extensive ? n->diagonals[i] : 1);
}

zs_status zs_network_solve(zs_network *network) {
    double *b = vector_of(network, RESIDUAL), *u = vector_of(network, SOLUTION);
    for (uint32_t i = 0; i < network->count; i++) b[i] = network->vector[network->slots[i]];
    remove_means(network, b, true);
    ZS_TRY(visit(network, MOST_STEPS, REDUCTION));
    remove_means(network, u, false);
    memset(network->vector, 0, network->slot_count * sizeof *network->vector);
    for (uint32_t i = 0; i < network->count; i++) network->vector[network->slots[i]] = u[i];
    return ZS_OK;
}
