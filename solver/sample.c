/* Interpolates u between the cells' centres. It is multilinear where all the centres around a point have
 * values. Elsewhere it is a plane, fitted by weighted least squares to the nearby centres. */
#include "base/error.h"
#include "base/fpenv.h"
#include "solver/solution.h"

/* Caches the last brick that was found, since neighbouring cells mostly share one. */
typedef struct cursor {
    const zs_solution *solution;
    int64_t brick_at[3];
    uint32_t brick;
} cursor;

static double value_of(cursor *c, const int64_t cell[3]) {
    const zs_solution *solution = c->solution;
    const int dimension = solution->info.dimension, bits = zs_brick_bits(dimension);
    bool moved = false;
    zs_brick_cell pos = {0};
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < 0 || cell[axis] >= solution->spacing.cells[axis]) return NAN;
    for (int axis = 0; axis < 3; axis++) {
        moved |= c->brick_at[axis] != cell[axis] >> bits;
        c->brick_at[axis] = cell[axis] >> bits;
        pos.at[axis] = (int)(cell[axis] % zs_brick_side(dimension));
    }
    if (moved)
        c->brick = zs_pos_find(solution->keys, solution->bricks, dimension,
                               (uint32_t[3]){(uint32_t)cell[0], (uint32_t)cell[1], (uint32_t)cell[2]})
                       .brick;
    pos.brick = c->brick;
    return pos.brick < solution->bricks ? solution->host_u[zs_slot_of(dimension, pos)] : NAN;
}

/* From the point to a cell's centre, in steps. */
static double offset_of(const zs_spacing *spacing, int axis, int64_t cell, const double along[3]) {
    return (double)cell + 0.5 * zs_cell_width(spacing, axis, (uint32_t)cell) - along[axis];
}

/* Here and below, slopes are per step of the grid. */
static double interpolate(cursor *c, const double along[3], const int64_t home[3], double slope[3]) {
    const zs_spacing *spacing = &c->solution->spacing;
    const int dimension = ZS_AXES(c->solution->info.dimension);
    int64_t first[3] = {0};
    double onward[3] = {0}, apart[3] = {1, 1, 1}, sum = 0;
    for (int axis = 0; axis < dimension; axis++) {
        first[axis] = home[axis] - (offset_of(spacing, axis, home[axis], along) > 0);
        first[axis] = (int64_t)fmax(fmin((double)first[axis], spacing->cells[axis] - 2.0), 0);
        const double low = offset_of(spacing, axis, first[axis], along);
        apart[axis] = offset_of(spacing, axis, first[axis] + 1, along) - low;
        onward[axis] = -low / apart[axis];
    }
    for (unsigned corner = 0; corner < 1u << dimension; corner++) {
        const double value = value_of(
            c, (int64_t[3]){first[0] + (corner & 1), first[1] + (corner >> 1 & 1), first[2] + (corner >> 2)});
        double weights[3];
        for (int axis = 0; axis < 3; axis++)
            weights[axis] = corner >> axis & 1 ? onward[axis] : 1 - onward[axis];
        sum += weights[0] * weights[1] * weights[2] * value;
        for (int axis = 0; axis < dimension; axis++)
            slope[axis] += (corner >> axis & 1 ? value : -value) * weights[(axis + 1) % 3] *
                           weights[(axis + 2) % 3] / apart[axis];
    }
    return sum;
}

/* Solves the normal equations for a value and three slopes. They are positive definite: no pivoting. */
static void eliminate(double equations[4][5]) {
    for (int i = 0; i < 4; i++)
        for (int row = 0; row < 4; row++)
            for (int column = 4; column >= i && row != i; column--)
                equations[row][column] -= equations[row][i] / equations[i][i] * equations[i][column];
}

/* Fits a plane to the cells within `radius` of `home`. If those are coplanar, it retries with radius 2. */
static double fit(cursor *c, const double along[3], const int64_t home[3], int radius, double slope[3]) {
    const int side = 2 * radius + 1;
    const int dimension = ZS_AXES(c->solution->info.dimension);
    double equations[4][5] = {{0}};
    for (int n = 0; n < side * side * (dimension == 3 ? side : 1); n++) {
        const int64_t cell[3] = {home[0] + n % side - radius, home[1] + n / side % side - radius,
                                 dimension == 3 ? home[2] + n / side / side - radius : 0};
        double terms[5] = {1, 0, 0, 0, value_of(c, cell)}, square = 0.25;
        if (isnan(terms[4])) continue;
        for (int axis = 0; axis < dimension; axis++) {
            terms[1 + axis] = offset_of(&c->solution->spacing, axis, cell[axis], along);
            square += terms[1 + axis] * terms[1 + axis];
        }
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 5; column++)
                equations[row][column] += terms[row] * terms[column] / (square * square);
    }
    /* A slope that the cells say nothing of, as across a thin wall, comes out as 0. */
    for (int axis = 1; axis < 4; axis++) equations[axis][axis] += 1e-9 * equations[0][0];
    eliminate(equations);
    for (int axis = 1; axis <= dimension && radius == 1; axis++)
        if (equations[axis][axis] < 1e-6 * equations[0][0]) return fit(c, along, home, 2, slope);
    for (int axis = 0; axis < dimension; axis++)
        slope[axis] = equations[1 + axis][4] / equations[1 + axis][1 + axis];
    return equations[0][4] / equations[0][0];
}

double zs_solution_at(const zs_solution *solution, const double *point, double gradient[3]) {
    const zs_solution_info *info = &solution->info;
    cursor c = {solution, {-1, -1, -1}, 0};
    double along[3] = {0};
    int64_t home[3] = {0};
    for (int axis = 0; axis < info->dimension; axis++) {
        if (!(point[axis] >= info->lo[axis] && point[axis] <= info->hi[axis]))
            return gradient[0] = gradient[1] = gradient[2] = NAN;
        along[axis] = (point[axis] - info->lo[axis]) / info->spacing[axis];
        home[axis] = (int64_t)fmin(along[axis], (double)info->counts[axis] - 1);
    }
    gradient[0] = gradient[1] = gradient[2] = 0;
    double value = interpolate(&c, along, home, gradient);
    if (isnan(value)) value = fit(&c, along, home, 1, gradient);
    for (int axis = 0; axis < info->dimension; axis++) gradient[axis] /= info->spacing[axis];
    return value;
}

zs_status zs_solution_sample(zs_solution *solution, const double *points, size_t count, double *values,
                             double *gradients) {
    if (!solution || (count && !points)) return ZS_FAIL(ZS_BAD_INPUT, "zs_solution_sample was given NULL");
    ZS_FPENV_SCOPE;
    ZS_TRY(zs_solution_fetch(solution));
    const size_t each = (size_t)ZS_AXES(solution->info.dimension);
    for (size_t i = 0; i < count; i++) {
        double gradient[3];
        const double value = zs_solution_at(solution, points + i * each, gradient);
        if (values) values[i] = value;
        for (size_t k = 0; k < each && gradients; k++) gradients[i * each + k] = gradient[k];
    }
    return ZS_OK;
}
