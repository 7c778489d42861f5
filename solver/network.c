/* Builds the levels of a network. They are coarsened by the same rules as the bricks. */
#include "solver/network.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "meshing/sets.h"

enum { LARGEST_FACTOR = 192 };

static zs_status allocate(zs_network **out, uint32_t nodes, uint64_t edges) {
    zs_network *n = *out = calloc(1, sizeof *n);
    if (!n) return ZS_FAIL_MEMORY();
    n->count = nodes;
    n->nodes = calloc((size_t)nodes + 1, sizeof *n->nodes);
    n->first = calloc((size_t)nodes + 1, sizeof *n->first);
    n->edges = zs_host_allocate(edges * sizeof *n->edges);
    n->diagonals = calloc((size_t)nodes * (1 + ZS_NETWORK_VECTORS) + 1, sizeof(double));
    if (!n->nodes || !n->first || !n->edges || !n->diagonals) return ZS_FAIL_MEMORY();
    n->vectors = n->diagonals + nodes;
    return ZS_OK;
}

void zs_network_destroy(zs_network *network) {
    for (zs_network *n = network, *next; n; n = next) {
        next = n->coarser;
        free(n->nodes);
        free(n->first);
        free(n->edges);
        free(n->diagonals);
        free(n->factor);
        free(n->slots);
        free(n->vector);
        free(n->parts);
        free(n);
    }
}

/* `numbers` maps each slot to its node. */
static zs_status read_matrix(zs_network *n, const zs_brick_matrix *matrix, int dimension,
                             const uint32_t *numbers) {
    n->slot_count = matrix->count * (uint64_t)zs_brick_cells(dimension);
    n->slots = malloc(((size_t)n->count + 1) * sizeof *n->slots);
    n->vector = zs_host_allocate(n->slot_count * sizeof *n->vector);
    if (!n->slots || !n->vector) return ZS_FAIL_MEMORY();
    uint64_t edges = 0;
    for (uint64_t slot = 0; slot < n->slot_count; slot++) {
        const uint32_t i = numbers[slot];
        if (i == ZS_NO_INDEX) continue;
        const zs_brick_cell pos = zs_pos_of(dimension, slot);
        const zs_row row = zs_row_of(matrix, dimension, pos);
        n->slots[i] = slot;
        for (int axis = 0; axis < dimension; axis++) {
            n->nodes[i].cell[axis] = zs_cell_along(matrix->keys, dimension, pos, axis);
            n->nodes[i].sinks[axis] = row.sinks[axis];
        }
        for (int side = 0; side < 2 * dimension; side++) {
            const uint32_t to = numbers[zs_slot_of(dimension, zs_pos_beside(matrix, dimension, pos, side))];
            if (row.links[side] > 0 && to != ZS_NO_INDEX)
                n->edges[edges++] = (zs_network_edge){to, (uint32_t)side, row.links[side]};
        }
        n->first[i + 1] = edges;
    }
    return ZS_OK;
}

static zs_status make_first(zs_network **out, const zs_brick_matrix *matrix, int dimension) {
    const uint64_t cells = (uint64_t)zs_brick_cells(dimension), slots = matrix->count * cells;
    uint32_t count = 0,
             *numbers = slots < INT32_MAX ? zs_host_allocate((slots + cells) * sizeof *numbers) : NULL;
    if (!numbers) return ZS_FAIL_MEMORY();
    memset(numbers, 0xff, (slots + cells) * sizeof *numbers);
    for (uint64_t slot = 0; slot < slots; slot++) {
        const zs_row row = zs_row_of(matrix, dimension, zs_pos_of(dimension, slot));
        if (zs_row_diagonal(&row) > 0) numbers[slot] = count++;
    }
    zs_status status = allocate(out, count, (uint64_t)count * 2 * (uint64_t)dimension);
    if (status == ZS_OK) status = read_matrix(*out, matrix, dimension, numbers);
    free(numbers);
    return status;
}

static void set_diagonals(zs_network *n, unsigned halved) {
    for (uint32_t i = 0; i < n->count; i++) {
        zs_network_node *node = &n->nodes[i];
        zs_row row = {.sinks = {node->sinks[0], node->sinks[1], node->sinks[2]}};
        for (uint64_t k = n->first[i]; k < n->first[i + 1]; k++)
            row.links[n->edges[k].side] += n->edges[k].link;
        n->diagonals[i] = zs_row_diagonal(&row);
        node->share = zs_row_share(&row, halved,
                                   (node->cell[0] & 1) | (node->cell[1] & 1) << 1 | (node->cell[2] & 1) << 2);
    }
}

static zs_status find_floating_parts(zs_network *n) {
    uint32_t *parts = n->parts = zs_sets_create(n->count);
    if (!parts) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < n->count; i++)
        for (uint64_t k = n->first[i]; k < n->first[i + 1]; k++) zs_sets_join(parts, i, n->edges[k].to);
    double *sinks = n->vectors;
    for (uint32_t i = 0; i < n->count; i++) {
        parts[i] = parts[parts[i]];
        sinks[parts[i]] += n->nodes[i].sinks[0] + n->nodes[i].sinks[1] + n->nodes[i].sinks[2];
    }
    for (uint32_t i = 0; i < n->count; i++)
        if (sinks[parts[i]] > 0) parts[i] = ZS_NO_INDEX;
    return ZS_OK;
}

/* Sets each node's parent, and chains each family from its first member through `next`. Returns the number of
 * parents. */
static uint32_t find_families(zs_network *n, unsigned halved, uint32_t *sets, uint32_t *next) {
    for (uint32_t i = 0; i < n->count; i++)
        for (uint64_t k = n->first[i]; k < n->first[i + 1]; k++) {
            const uint32_t to = n->edges[k].to, axis = n->edges[k].side / 2, shift = halved >> axis & 1;
            if (to < i && n->nodes[i].cell[axis] >> shift == n->nodes[to].cell[axis] >> shift)
                zs_sets_join(sets, i, to);
        }
    uint32_t parents = 0;
    for (uint32_t i = 0; i < n->count; i++) {
        const uint32_t root = sets[i] = zs_sets_find(sets, i);
        n->nodes[i].parent = n->first[i] == n->first[i + 1] ? ZS_NO_INDEX
                             : root == i                    ? parents++
                                                            : n->nodes[root].parent;
        next[i] = root == i ? ZS_NO_INDEX : next[root];
        if (root != i) next[root] = i;
    }
    return parents;
}

static void add_child(zs_network *coarse, const zs_network *fine, uint32_t child, unsigned halved) {
    const zs_network_node *node = &fine->nodes[child];
    const uint32_t parent = node->parent;
    for (int axis = 0; axis < 3; axis++) {
        coarse->nodes[parent].cell[axis] = node->cell[axis] >> (halved >> axis & 1);
        coarse->nodes[parent].sinks[axis] += node->share * node->sinks[axis];
    }
    for (uint64_t k = fine->first[child]; k < fine->first[child + 1]; k++) {
        const zs_network_edge edge = {fine->nodes[fine->edges[k].to].parent, fine->edges[k].side, 0};
        if (edge.to == parent || edge.to == ZS_NO_INDEX) continue;
        uint64_t at = coarse->first[parent];
        while (at < coarse->first[parent + 1] &&
               (coarse->edges[at].to != edge.to || coarse->edges[at].side != edge.side))
            at++;
        if (at == coarse->first[parent + 1]) coarse->edges[coarse->first[parent + 1]++] = edge;
        coarse->edges[at].link += (halved >> edge.side / 2 & 1 ? 0.5 : 1) * fine->edges[k].link;
    }
}

static zs_status coarsen(zs_network *n, unsigned halved) {
    uint32_t *sets = zs_sets_create(n->count), *next = zs_host_allocate(n->count * sizeof *next);
    const zs_status status =
        sets && next ? allocate(&n->coarser, find_families(n, halved, sets, next), n->first[n->count])
                     : ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < n->count && status == ZS_OK; i++) {
        const uint32_t parent = n->nodes[i].parent;
        if (sets[i] != i || parent == ZS_NO_INDEX) continue;
        n->coarser->first[parent + 1] = n->coarser->first[parent];
        for (uint32_t child = i; child != ZS_NO_INDEX; child = next[child])
            add_child(n->coarser, n, child, halved);
    }
    free(sets);
    free(next);
    return status;
}

/* Gaussian elimination that keeps the sinks apart from the links, and so never subtracts (Grassmann, Taksar
 * and Heyman, 1985). The last node of a floating part gets a pivot of exactly 0, and no weak sink is lost. */
static zs_status factor(zs_network *n) {
    const size_t count = n->count;
    double *a = n->factor = calloc(count * count + 1, sizeof *a);
    if (!a) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        a[i * count + i] = n->nodes[i].sinks[0] + n->nodes[i].sinks[1] + n->nodes[i].sinks[2];
        for (uint64_t k = n->first[i]; k < n->first[i + 1]; k++)
            if (n->edges[k].to > i) a[i * count + n->edges[k].to] += n->edges[k].link;
    }
    for (size_t i = 0; i < count; i++) {
        double *row = a + i * count;
        const double sink = row[i];
        for (size_t j = i + 1; j < count; j++) row[i] += row[j];
        for (size_t j = i + 1; j < count; j++) {
            if (row[j] == 0) continue;
            row[j] /= row[i];
            a[j * count + j] += row[j] * sink;
            for (size_t k = j + 1; k < count; k++) a[j * count + k] += row[j] * row[k];
        }
    }
    return ZS_OK;
}

zs_status zs_network_create(zs_network **out, const zs_brick_matrix *matrix, int dimension) {
    ZS_TRY(make_first(out, matrix, dimension));
    zs_brick_matrix grid = *matrix;
    zs_network *n = *out;
    ZS_TRY(find_floating_parts(n));
    /* A level gets two steps only where that keeps the total work proportional to the first level's. */
    for (uint64_t last_doubled = n->count; n->count > LARGEST_FACTOR; n = n->coarser) {
        const unsigned halved = zs_axes_to_halve(grid.cells, grid.weights);
        zs_halve(grid.cells, grid.weights, halved);
        set_diagonals(n, halved);
        ZS_TRY(coarsen(n, halved));
        ZS_TRY(zs_heartbeat());
        n->coarser->steps = 3 * (uint64_t)n->coarser->count <= last_doubled ? 2 : 1;
        if (n->coarser->steps == 2) last_doubled = n->coarser->count;
    }
    set_diagonals(n, 0);
    return factor(n);
}
