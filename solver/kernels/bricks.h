/* How the solver stores a grid and its matrix, on either device.
 *
 * Cells are stored in bricks of 8^3, or 16^2 in 2D, which exist only where the solid may be. A vector has one
 * double, called a slot, per cell of each brick. It ends with a brick of zeros that stands for all missing
 * bricks. Within a brick the red cells come first and then the black, each row by row.
 *
 * A cell's equation is: diagonal * u - sum of link * u(neighbour) = b. A link is the conductance to a
 * neighbour, and a sink is the conductance to a boundary. The diagonal is the sum of the cell's links and
 * sinks. In a cell with no equation, all of these and u are 0. */
#ifndef ZS_SOLVER_KERNELS_BRICKS_H
#define ZS_SOLVER_KERNELS_BRICKS_H

#include "engine/kernels/lattice.h"
#include "zerosieve/core.h"

#define ZS_NO_INDEX UINT32_MAX

/* The sides of a cell or brick are numbered like the box's faces: 2 * axis, plus 1 for the high side. */
typedef struct zs_brick {
    uint32_t beside[6]; /* the neighbouring brick on each side, or the count of bricks if there is none */
    /* The brick's index among those that store coefficients. It is ZS_NO_INDEX for a uniform brick, in which
     * every link equals the grid's weight for its axis and there are no sinks. */
    uint32_t stored_at;
    uint32_t uneven; /* if 0, the grid's weights give the same neighbour sums as the stored links */
    uint32_t parent; /* its brick on the next coarser grid */
    uint32_t corner; /* a bit for each axis along which it fills the second half of its parent */
} zs_brick;

/* The bricks and coefficients of one grid of the hierarchy. */
typedef struct zs_brick_matrix {
    uint32_t count, stored; /* the number of bricks, and of those that store coefficients */
    uint32_t cells[3];
    unsigned periodic, halved; /* a bit for each axis that wraps, and for each that the next grid halves */
    double weights[3], uniform_diagonal, uniform_inverse; /* the coefficients of uniform bricks */
    uint64_t *keys;                                       /* of the bricks, in Morton order */
    zs_brick *bricks;
    uint32_t *stored_bricks; /* the inverse of zs_brick.stored_at */
    /* For each cell of a stored brick: a link per side, a sink per axis, a diagonal and a share. The share is
     * the fraction of its coarse cell's value that the cell takes, which is below 1 next to a sink. */
    double *links, *sinks, *diagonals, *shares;
} zs_brick_matrix;

/* Where the cells of the finest grid lie. */
typedef struct zs_spacing {
    uint32_t cells[3];
    double lo[3], step[3];
    double last[3]; /* the width of the last cell, in steps */
} zs_spacing;

/* A cell, by its brick and its coordinates within that. */
typedef struct zs_brick_cell {
    uint32_t brick;
    int at[3];
} zs_brick_cell;

/* The dimension, in a form that lets a static analyser see that it is at most 3. */
#define ZS_AXES(dimension) ((dimension) == 3 ? 3 : 2)

ZS_INLINE int zs_brick_bits(int dimension) {
    return dimension == 3 ? 3 : 4;
}

ZS_INLINE int zs_brick_side(int dimension) {
    return 1 << zs_brick_bits(dimension);
}

ZS_INLINE int zs_brick_cells(int dimension) {
    return dimension == 3 ? 512 : 256;
}

ZS_INLINE int zs_brick_offset(int dimension, const int at[3]) {
    const int side = zs_brick_side(dimension), colour = (at[0] + at[1] + at[2]) & 1;
    return (colour * zs_brick_cells(dimension) + (at[2] * side + at[1]) * side + at[0]) >> 1;
}

/* A cell's index in a vector. */
ZS_INLINE uint64_t zs_slot_of(int dimension, zs_brick_cell pos) {
    return (uint64_t)pos.brick * zs_brick_cells(dimension) + zs_brick_offset(dimension, pos.at);
}

ZS_INLINE zs_brick_cell zs_pos_of(int dimension, uint64_t slot) {
    const unsigned cells = zs_brick_cells(dimension), side = zs_brick_side(dimension), offset = slot % cells;
    const unsigned colour = offset / (cells / 2), even = 2 * offset % cells;
    const unsigned y = even / side % side, z = even / side / side;
    const zs_brick_cell pos = {(uint32_t)(slot / cells),
                               {(int)(even % side + ((colour + y + z) & 1)), (int)y, (int)z}};
    return pos;
}

/* The cell at an index of an array that has one item per cell of each stored brick. */
ZS_INLINE zs_brick_cell zs_stored_pos(const zs_brick_matrix *matrix, int dimension, uint64_t place) {
    zs_brick_cell pos = zs_pos_of(dimension, place);
    pos.brick = matrix->stored_bricks[pos.brick];
    return pos;
}

/* The index of coefficient `which` of a stored cell, in an array that has `each` coefficients per cell. */
ZS_INLINE uint64_t zs_place_of(const zs_brick_matrix *matrix, int dimension, zs_brick_cell pos, int each,
                               int which) {
    return ((uint64_t)matrix->bricks[pos.brick].stored_at * each + which) * zs_brick_cells(dimension) +
           zs_brick_offset(dimension, pos.at);
}

ZS_INLINE bool zs_is_uniform(const zs_brick_matrix *matrix, zs_brick_cell pos) {
    return matrix->bricks[pos.brick].stored_at == ZS_NO_INDEX;
}

ZS_INLINE double *zs_link_at(const zs_brick_matrix *matrix, int dimension, zs_brick_cell pos, int side) {
    return matrix->links + zs_place_of(matrix, dimension, pos, 2 * dimension, side);
}

ZS_INLINE double *zs_sink_at(const zs_brick_matrix *matrix, int dimension, zs_brick_cell pos, int axis) {
    return matrix->sinks + zs_place_of(matrix, dimension, pos, dimension, axis);
}

ZS_INLINE zs_brick_cell zs_pos_beside(const zs_brick_matrix *matrix, int dimension, zs_brick_cell pos,
                                      int side) {
    const int last = zs_brick_side(dimension) - 1, moved = pos.at[side / 2] + (side & 1 ? 1 : -1);
    if (moved < 0 || moved > last) pos.brick = matrix->bricks[pos.brick].beside[side];
    pos.at[side / 2] = moved & last;
    return pos;
}

/* Enumerates the cells that have that coordinate along the axis `across`, one brick after another. */
ZS_INLINE zs_brick_cell zs_layer_pos(int dimension, int across, int coordinate, uint64_t index) {
    const unsigned side = zs_brick_side(dimension);
    zs_brick_cell pos = {0, {0, 0, 0}};
    for (int axis = 0; axis < dimension; axis++)
        if (axis == across)
            pos.at[axis] = coordinate;
        else {
            pos.at[axis] = (int)(index % side);
            index /= side;
        }
    pos.brick = (uint32_t)index;
    return pos;
}

/* The coefficients of one cell: a row of the matrix. */
typedef struct zs_row {
    double links[6], sinks[3];
} zs_row;

ZS_INLINE zs_row zs_row_of(const zs_brick_matrix *matrix, int dimension, zs_brick_cell pos) {
    zs_row row = {{0}, {0}};
    const bool uniform = zs_is_uniform(matrix, pos);
    for (int side = 0; side < 2 * dimension; side++)
        row.links[side] = uniform ? matrix->weights[side / 2] : *zs_link_at(matrix, dimension, pos, side);
    for (int axis = 0; axis < dimension && !uniform; axis++)
        row.sinks[axis] = *zs_sink_at(matrix, dimension, pos, axis);
    return row;
}

ZS_INLINE double zs_row_diagonal(const zs_row *row) {
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++)
        sum += row->links[2 * axis] + row->links[2 * axis + 1] + row->sinks[axis];
    return sum;
}

/* Computes a cell's share. The coarse node lies halfway along the link between two siblings, so that half
 * link and the cell's sink divide its value like resistors in series. `second` has a bit for each axis along
 * which the cell is the second sibling. */
ZS_INLINE double zs_row_share(const zs_row *row, unsigned halved, unsigned second) {
    double drop = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = row->links[2 * axis], high = row->links[2 * axis + 1];
        if (halved >> axis & 1 && (second >> axis & 1 ? low : high) > 0)
            drop += row->sinks[axis] / (2 * (low > high ? low : high));
    }
    return 1 / drop;
}

/* Point smoothing only works along the axes with the strongest links, so only those are halved. */
static inline unsigned zs_axes_to_halve(const uint32_t cells[3], const double weights[3]) {
    double most = 0;
    unsigned halved = 0;
    for (int axis = 0; axis < 3; axis++)
        most = cells[axis] > 1 && weights[axis] > most ? weights[axis] : most;
    for (int axis = 0; axis < 3; axis++)
        halved |= (unsigned)(cells[axis] > 1 && 2 * weights[axis] >= most) << axis;
    return halved;
}

/* Turns the cell counts and weights of a grid into those of the next coarser grid. */
static inline void zs_halve(uint32_t cells[3], double weights[3], unsigned halved) {
    for (int axis = 0; axis < 3; axis++) {
        weights[axis] = ldexp(weights[axis], __builtin_popcount(halved) - 2 * (int)(halved >> axis & 1));
        if (halved >> axis & 1) cells[axis] = (cells[axis] + 1) / 2;
    }
}

/* ---- Finding bricks and cells by their coordinates. ---- */

ZS_INLINE uint64_t zs_spread_bits(uint64_t x, int dimension) {
    if (dimension == 3) {
        x = (x | x << 32) & 0x001f00000000ffffu;
        x = (x | x << 16) & 0x001f0000ff0000ffu;
        x = (x | x << 8) & 0x100f00f00f00f00fu;
        x = (x | x << 4) & 0x10c30c30c30c30c3u;
        return (x | x << 2) & 0x1249249249249249u;
    }
    x = (x | x << 16) & 0x0000ffff0000ffffu;
    x = (x | x << 8) & 0x00ff00ff00ff00ffu;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0fu;
    x = (x | x << 2) & 0x3333333333333333u;
    return (x | x << 1) & 0x5555555555555555u;
}

ZS_INLINE uint64_t zs_key_at(int dimension, const uint32_t at[3]) {
    uint64_t key = 0;
    for (int axis = 0; axis < ZS_AXES(dimension); axis++) key |= zs_spread_bits(at[axis], dimension) << axis;
    return key;
}

ZS_INLINE uint32_t zs_key_along(int dimension, uint64_t key, int axis) {
    return (uint32_t)zs_parent_index(key, dimension, axis);
}

/* A qsort comparator for keys, or for structs that begin with a key. */
static inline int zs_keys_compare(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The index of a key in a sorted array, or `count` if it is not there. */
ZS_INLINE uint32_t zs_key_find(const uint64_t *keys, uint32_t count, uint64_t key) {
    uint32_t first = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        first = keys[first + left / 2] <= key ? first + left / 2 : first;
    return count && keys[first] == key ? first : count;
}

/* Finds a cell by its coordinates. The result's brick is `count` if the cell is in no brick. */
ZS_INLINE zs_brick_cell zs_pos_find(const uint64_t *keys, uint32_t count, int dimension,
                                    const uint32_t cell[3]) {
    zs_brick_cell pos = {0, {0, 0, 0}};
    uint32_t brick[3] = {0, 0, 0};
    for (int axis = 0; axis < ZS_AXES(dimension); axis++) {
        brick[axis] = cell[axis] >> zs_brick_bits(dimension);
        pos.at[axis] = (int)(cell[axis] & (zs_brick_side(dimension) - 1));
    }
    pos.brick = zs_key_find(keys, count, zs_key_at(dimension, brick));
    return pos;
}

ZS_INLINE uint32_t zs_cell_along(const uint64_t *keys, int dimension, zs_brick_cell pos, int axis) {
    return (zs_key_along(dimension, keys[pos.brick], axis) << zs_brick_bits(dimension)) + pos.at[axis];
}

/* A cell's width, in steps. */
ZS_INLINE double zs_cell_width(const zs_spacing *spacing, int axis, uint32_t cell) {
    return cell + 1 == spacing->cells[axis] ? spacing->last[axis] : 1;
}

/* The coordinate that lies that far through a cell, from 0 to 1. */
ZS_INLINE double zs_cell_point(const zs_spacing *spacing, int axis, uint32_t cell, double through) {
    return spacing->lo[axis] + (cell + through * zs_cell_width(spacing, axis, cell)) * spacing->step[axis];
}

#endif
