/* Builds a grid from the box, the dimension and the level or cell size in the options. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/backend.h"
#include "engine/grid.h"
#include "svna/svna.h"

static const char axis_names[] = "xyz";

/* Ends the text at the first separator outside brackets. Returns the rest, or NULL if there is none. */
static char *split(char *text, char separator) {
    for (int depth = 0; *text; text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (*text == separator && depth <= 0) {
            *text = '\0';
            return text + 1;
        }
    }
    return NULL;
}

static zs_status read_end(const char *box, const char *text, zs_enclosure *end, zs_fine *fine) {
    const zs_status status = zs_constant_enclose(text, end, fine);
    return status == ZS_OK ? ZS_OK
                           : ZS_FAIL(status, "in the box '%s', at '%s': %s", box, text, zs_error_message());
}

static zs_status read_ranges(zs_grid *grid, const char *box, char *range, int *count) {
    for (*count = 0; range; ++*count) {
        if (*count == 3) return ZS_FAIL(ZS_BAD_INPUT, "the box '%s' has more than three ranges", box);
        char *next = split(range, ','), *hi = split(range, ':');
        if (!hi || split(hi, ':'))
            return ZS_FAIL(ZS_BAD_INPUT,
                           "range %d of the box '%s' is not LO:HI; write it like -1.5:1.5 or 0:2,-1:1",
                           *count + 1, box);
        ZS_TRY(read_end(box, range, &grid->lo[*count], &grid->fine_lo[*count]));
        ZS_TRY(read_end(box, hi, &grid->hi[*count], &grid->fine_hi[*count]));
        range = next;
    }
    for (int axis = 1; axis < 3 && *count == 1; axis++) {
        grid->lo[axis] = grid->lo[0];
        grid->hi[axis] = grid->hi[0];
        grid->fine_lo[axis] = grid->fine_lo[0];
        grid->fine_hi[axis] = grid->fine_hi[0];
    }
    return ZS_OK;
}

/* Sets *ranges to the number of ranges given. A single range applies to every axis. */
static zs_status read_box(zs_grid *grid, const zs_options *options, int *ranges) {
    *ranges = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double lo = options->lo[axis] == -ZS_UNSET_END ? -1 : options->lo[axis];
        const double hi = options->hi[axis] == ZS_UNSET_END && lo <= 0 ? 1 : options->hi[axis];
        grid->lo[axis] = zs_point(lo);
        grid->hi[axis] = zs_point(hi);
        grid->fine_lo[axis] = zs_fine_from(grid->lo[axis]);
        grid->fine_hi[axis] = zs_fine_from(grid->hi[axis]);
    }
    if (!options->box) return ZS_OK;
    char *copy = strdup(options->box);
    if (!copy) return ZS_FAIL_MEMORY();
    const zs_status status = read_ranges(grid, options->box, copy, ranges);
    free(copy);
    return status;
}

bool zs_box_is_unset(const zs_options *options) {
    for (int axis = 0; axis < 3; axis++)
        if (options->lo[axis] != -ZS_UNSET_END || options->hi[axis] != ZS_UNSET_END) return false;
    return !options->box;
}

static zs_status choose_dimension(zs_grid *grid, int asked, int ranges, int model_dimension) {
    if (asked < 0 || asked > 3) return ZS_FAIL(ZS_BAD_INPUT, "the dimension is 1, 2 or 3, not %d", asked);
    if (asked && ranges > 1 && ranges != asked)
        return ZS_FAIL(ZS_BAD_INPUT, "the box has %d ranges, but the work is in %dD: give 1 or %d", ranges,
                       asked, asked);
    grid->dimension = asked ? asked : ranges > 1 ? ranges : model_dimension ? model_dimension : 1;
    if (model_dimension > grid->dimension)
        return ZS_FAIL(ZS_BAD_INPUT, "the model uses %c, but the box is %dD", axis_names[model_dimension - 1],
                       grid->dimension);
    return ZS_OK;
}

static void narrow(zs_enclosure *x, zs_fine fine) {
    const zs_enclosure other = zs_fine_enclosure(fine);
    x->lo = fmax(x->lo, other.lo);
    x->hi = fmin(x->hi, other.hi);
}

/* If f64 gives a side's length only roughly, this tightens the side's enclosures with f64x2. */
static void refine_side(zs_grid *grid, int axis) {
    zs_enclosure *root = &grid->root[axis];
    if (root->hi - root->lo <= 0x1p-20 * root->lo) return;
    narrow(&grid->lo[axis], grid->fine_lo[axis]);
    narrow(&grid->hi[axis], grid->fine_hi[axis]);
    grid->past_f64 |= grid->hi[axis].lo <= grid->lo[axis].hi;
    narrow(root, grid->fine_root[axis]);
}

static zs_status check_side(zs_grid *grid, int axis, zs_precision precision, bool allow_flat) {
    const zs_enclosure lo = grid->lo[axis], hi = grid->hi[axis];
    const char name = axis_names[axis];
    if (!zs_is_bounded(lo) || !zs_is_bounded(hi))
        return ZS_FAIL(ZS_BAD_INPUT, "the box is not finite along %c", name);
    if (lo.lo > hi.hi)
        return ZS_FAIL(ZS_BAD_INPUT, "the box is reversed along %c: %.15g is above %.15g", name, lo.lo,
                       hi.hi);
    grid->root[axis] = zs_enclose_binary(ZS_OP_SUB, hi, lo);
    grid->fine_root[axis] = zs_fine_binary(ZS_OP_SUB, grid->fine_hi[axis], grid->fine_lo[axis]);
    const bool use_f64x2 = precision == ZS_PRECISION_AUTO ? !allow_flat : zs_is_double_word(precision);
    if (use_f64x2) refine_side(grid, axis);
    grid->side[axis] = grid->root[axis];
    if (grid->root[axis].hi < 0)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the box is reversed along %c: near %.15g, its start is %.3g above its end", name,
                       lo.lo, -grid->root[axis].hi);
    if (allow_flat) return ZS_OK;
    if (grid->root[axis].lo <= 0)
        return ZS_FAIL(ZS_BAD_INPUT, "the box is empty along %c: both ends are %.15g%s", name, lo.lo,
                       lo.lo == hi.hi ? ""
                       : use_f64x2    ? ", as far as f64x2 can tell"
                                      : ", as far as f64 can tell");
    if (!isfinite(grid->root[axis].hi))
        return ZS_FAIL(ZS_LIMIT, "the box is too long along %c for f64", name);
    return ZS_OK;
}

/* Returns the length below which a side's last cell could not hold distinct vertices. That is 32 units in the
 * last place of f32 where cells are large enough for f32, and otherwise the solver's limit with some room. */
static double thinnest_last_cell(const zs_grid *grid, double size) {
    double reach = 0;
    for (int axis = 0; axis < grid->dimension; axis++)
        reach = fmax(reach, fmax(zs_grid_magnitude(grid, axis), grid->side[axis].hi));
    return fmin(size / 8, reach * (size >= 0x1p-17 * reach ? 0x1p-18 : 0x1p-35));
}

/* Makes cubic cells of that size from the box's low corner. The box cuts the last cell of each side short. If
 * too little of that cell would be left, as when a side is a multiple of the size but for rounding, the
 * side's other cells share the remainder. */
static zs_status fit_cubes(zs_grid *grid, double size) {
    double longest = 0, cell[3] = {0};
    for (int axis = 0; axis < grid->dimension; axis++) longest = fmax(longest, grid->side[axis].hi);
    size = fmin(size, longest);
    const double thinnest = thinnest_last_cell(grid, size);
    grid->level = 0;
    for (int axis = 0; axis < grid->dimension; axis++) {
        const double side = grid->side[axis].hi, cells = svna_f64_div_up(side, size), whole = ceil(cells) - 1;
        const bool shares = whole >= 1 && (cells - whole) * size < thinnest;
        cell[axis] = shares ? svna_f64_div_up(side, whole) : size;
        while (ldexp(cell[axis], grid->level) < side && grid->level < 64) grid->level++;
    }
    if (zs_grid_check_level(grid, grid->level) != ZS_OK)
        return ZS_FAIL(ZS_LIMIT, "cells of size %g are too small for this box: %s", size, zs_error_message());
    for (int axis = 0; axis < grid->dimension; axis++) {
        grid->root[axis] = zs_point(ldexp(cell[axis], grid->level));
        grid->fine_root[axis] = zs_fine_from(grid->root[axis]);
        if (!isfinite(grid->root[axis].hi))
            return ZS_FAIL(ZS_LIMIT, "with cells of size %g, the box is too long for f64", size);
    }
    grid->padded = true;
    return ZS_OK;
}

zs_status zs_grid_check_level(const zs_grid *grid, int level) {
    const int deepest = zs_deepest_level(grid->dimension);
    if (level < 0) return ZS_FAIL(ZS_BAD_INPUT, "level %d is negative", level);
    if (level > deepest)
        return ZS_FAIL(ZS_LIMIT, "level %d is past the limit of %d in %dD", level, deepest, grid->dimension);
    return ZS_OK;
}

zs_status zs_grid_init(zs_grid *grid, const zs_options *options, int model_dimension, bool allow_flat) {
    *grid = (zs_grid){.level = options->level};
    int ranges = 0;
    ZS_TRY(read_box(grid, options, &ranges));
    ZS_TRY(choose_dimension(grid, options->dimension, ranges, model_dimension));
    for (int axis = 0; axis < 3; axis++) {
        if (axis < grid->dimension)
            ZS_TRY(check_side(grid, axis, options->precision, allow_flat));
        else
            grid->lo[axis] = grid->hi[axis] = (zs_enclosure){0};
    }
    if (options->cell_size == 0) return zs_grid_check_level(grid, grid->level);
    if (!(options->cell_size > 0))
        return ZS_FAIL(ZS_BAD_INPUT, "the cell size must be positive, not %g", options->cell_size);
    return fit_cubes(grid, options->cell_size);
}
