/* Finds the bricks of the finest grid. Down to the bricks' level, the engine's inside cells are whole bricks.
 * Cells still active at that level are undecided bricks, whose cells the deeper levels classify. */
#include <string.h>

#include "base/heartbeat.h"
#include "solver/solver.h"

/* A cube of bricks that are inside, or a single undecided brick. */
typedef struct block {
    uint64_t first;     /* the key of its first brick */
    int levels;         /* how far it is above the bricks' level */
    uint32_t undecided; /* its index among the undecided bricks, or ZS_NO_INDEX */
} block;

typedef struct layout {
    zs_solver *solver;
    int dimension, brick_level;
    uint32_t extent[3]; /* of the box, in bricks */
    zs_descent descent;
    ZS_ARRAY(block) blocks;
    double bricks;       /* the number of bricks in the blocks */
    double inside_cells; /* of the last level, counted only if a file is planned */
    uint64_t *undecided;
    uint32_t undecided_count;
    uint8_t *states; /* the state of each cell of those bricks */
} layout;

static zs_status add_blocks(layout *l, const zs_cell *cells, uint64_t count, int levels, bool undecided) {
    for (uint64_t i = 0; i < count; i++) {
        const block b = {cells[i] << levels * l->dimension, levels, undecided ? (uint32_t)i : ZS_NO_INDEX};
        double bricks = 1;
        for (int axis = 0; axis < l->dimension; axis++)
            bricks *= fmax(
                fmin(ldexp(1, levels), (double)l->extent[axis] - zs_key_along(l->dimension, b.first, axis)),
                0);
        l->bricks += bricks;
        ZS_TRY(ZS_PUSH(l->blocks, b));
    }
    return ZS_OK;
}

/* Fails early if u, b and the coefficients of the undecided bricks alone cannot fit. */
static zs_status check_size(const layout *l) {
    const zs_engine *engine = l->solver->engine;
    const double each = zs_brick_cells(l->dimension), cells = l->bricks * each, mib = 0x1p20;
    const double bytes = sizeof(double) * (2 * cells + 3.0 * l->dimension * l->undecided_count * each);
    if (cells > (double)engine->options.max_cells || l->bricks > INT32_MAX)
        return ZS_FAIL(
            ZS_LIMIT,
            "the solid takes at least %.4g cells at level %d, which is past the limit of %.4g cells", cells,
            engine->grid.level, fmin((double)engine->options.max_cells, INT32_MAX * each));
    if (bytes < 256 * mib && !engine->options.memory) return ZS_OK;
    const double room = (double)zs_memory_room(engine->backend);
    if (bytes <= room) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "solving at level %d needs more than %.4g MiB, and %s %.4g MiB; try a lower level",
                   engine->grid.level, bytes / mib,
                   engine->options.memory ? "the memory cap is" : "there is room for", room / mib);
}

/* Fails early if the solution is sure to exceed its file format's limit. A whole box of equal cells has no
 * limit, since it is written as a grid. `inside` is the current level's list, `levels` above the last
 * level. */
static zs_status check_file_size(layout *l, const zs_cell *inside, int levels) {
    const zs_engine *engine = l->solver->engine;
    const zs_spacing *spacing = &l->solver->domain.spacing;
    if (!engine->size_checks[ZS_CONTENT_SOLUTION]) return ZS_OK;
    const double side = ldexp(1, levels);
    for (uint64_t i = 0; i < l->descent.lists[ZS_LIST_INSIDE].count; i++) {
        uint64_t index[3];
        zs_cell_coordinates(inside[i], l->dimension, index);
        double cells = 1;
        for (int axis = 0; axis < l->dimension; axis++)
            cells *= fmax(fmin(side, spacing->cells[axis] - side * (double)index[axis]), 0);
        l->inside_cells += cells;
    }
    const double undecided = (double)l->descent.lists[ZS_LIST_ACTIVE].count * pow(side, l->dimension);
    const double all = (double)spacing->cells[0] * spacing->cells[1] * spacing->cells[2];
    const bool may_be_a_grid =
        l->inside_cells + undecided >= all && spacing->last[0] * spacing->last[1] * spacing->last[2] == 1;
    return may_be_a_grid ? ZS_OK
                         : zs_check_cell_count(engine, ZS_CONTENT_SOLUTION, zs_count_of(l->inside_cells));
}

static void paint(layout *l, const zs_cell *cells, uint64_t count, int levels, uint8_t state) {
    const int side = 1 << levels, depth = l->dimension == 3 ? side : 1;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t cell[3] = {0};
        uint64_t coordinates[3];
        zs_cell_coordinates(cells[i], l->dimension, coordinates);
        for (int axis = 0; axis < l->dimension; axis++) cell[axis] = (uint32_t)coordinates[axis] << levels;
        const zs_brick_cell first = zs_pos_find(l->undecided, l->undecided_count, l->dimension, cell);
        for (int z = 0; z < depth; z++)
            for (int y = 0; y < side; y++)
                for (int x = 0; x < side; x++)
                    l->states[zs_slot_of(
                        l->dimension,
                        (zs_brick_cell){first.brick, {first.at[0] + x, first.at[1] + y, first.at[2] + z}})] =
                        state;
    }
}

static zs_cell *fetch_list(layout *l, zs_list list) {
    const zs_cell_list *cells = &l->descent.lists[list];
    return zs_runner_fetch(&l->solver->runner, cells->keys.data, cells->count, sizeof(zs_cell));
}

static zs_status take_level(layout *l, int level, int last_level) {
    zs_solver *solver = l->solver;
    const uint64_t inside = l->descent.lists[ZS_LIST_INSIDE].count,
                   active = l->descent.lists[ZS_LIST_ACTIVE].count;
    zs_cell *cells = fetch_list(l, ZS_LIST_INSIDE);
    if (cells && level <= l->brick_level)
        solver->runner.status = add_blocks(l, cells, inside, l->brick_level - level, false);
    if (cells && level > l->brick_level) paint(l, cells, inside, last_level - level, ZS_CENTRE_INSIDE);
    if (cells && solver->runner.status == ZS_OK)
        solver->runner.status = check_file_size(l, cells, last_level - level);
    free(cells);
    if (level == l->brick_level) l->undecided = fetch_list(l, ZS_LIST_ACTIVE);
    ZS_TRY(solver->runner.status);
    if (level == l->brick_level) ZS_TRY(add_blocks(l, l->undecided, active, 0, true));
    if (level == l->brick_level) l->undecided_count = (uint32_t)active;
    if (level <= l->brick_level && inside + active) ZS_TRY(check_size(l));
    const size_t brick_count = (size_t)l->undecided_count + 1;
    if (level == l->brick_level && !(l->states = calloc(brick_count, (size_t)zs_brick_cells(l->dimension))))
        return ZS_FAIL_MEMORY();
    if (level < last_level) return ZS_OK;
    solver->active = fetch_list(l, ZS_LIST_ACTIVE);
    solver->active_count = active;
    if (solver->active) paint(l, solver->active, active, 0, ZS_NOT_PROVEN);
    return solver->runner.status;
}

/* ---- From blocks to a list. ---- */

/* Stored bricks that are not mixed have this stored_at until they are numbered. */
enum { TO_BE_STORED = INT32_MAX };

/* Lists a block's bricks. Those at a face of the box or next to a narrow last cell must store their links, so
 * a block that reaches them is split. */
static void add_inside(const layout *l, zs_solver_grid *grid, uint64_t key, int levels) {
    bool at_a_face = false;
    for (int axis = 0; axis < l->dimension; axis++) {
        const uint32_t along = zs_key_along(l->dimension, key, axis);
        if (along >= l->extent[axis]) return;
        at_a_face |= along == 0 || ((along + (1u << levels)) << zs_brick_bits(l->dimension)) + 1 >=
                                       l->solver->domain.spacing.cells[axis];
    }
    if (levels && at_a_face) {
        for (uint64_t child = 0; child < 1u << l->dimension; child++)
            add_inside(l, grid, key + (child << (levels - 1) * l->dimension), levels - 1);
        return;
    }
    const uint32_t stored_at =
        at_a_face || !zs_sampler_is_constant(&l->solver->conductivity) ? TO_BE_STORED : ZS_NO_INDEX;
    for (uint64_t i = 0; i < (uint64_t)1 << levels * l->dimension; i++) {
        grid->keys[grid->matrix.count] = key + i;
        grid->stored_at[grid->matrix.count++] = stored_at;
    }
}

/* Lists an undecided brick unless it is empty. The states of mixed bricks are compacted to the front. */
static void add_undecided(const layout *l, zs_solver_grid *grid, block b) {
    const size_t size = (size_t)zs_brick_cells(l->dimension);
    const uint8_t *states = l->states + b.undecided * size;
    const bool alike = memcmp(states, states + 1, size - 1) == 0;
    if (alike && states[0] == ZS_CENTRE_INSIDE) add_inside(l, grid, b.first, 0);
    if (alike && states[0] != ZS_NOT_PROVEN) return;
    for (int axis = 0; axis < l->dimension; axis++)
        if (zs_key_along(l->dimension, b.first, axis) >= l->extent[axis]) return;
    memmove(l->states + grid->matrix.stored * size, states, size);
    grid->keys[grid->matrix.count] = b.first;
    grid->stored_at[grid->matrix.count++] = grid->matrix.stored++;
}

/* A brick cannot be uniform if it is next to a cell that is not proven inside. */
static void store_neighbours(const layout *l, zs_solver_grid *grid, uint32_t brick) {
    const int side = zs_brick_side(l->dimension), layer = zs_brick_cells(l->dimension) / side;
    for (int face = 0; face < 2 * l->dimension; face++) {
        uint32_t at[3] = {0};
        for (int axis = 0; axis < l->dimension; axis++)
            at[axis] = zs_key_along(l->dimension, grid->keys[brick], axis);
        at[face / 2] += face & 1 ? 1 : UINT32_MAX;
        if (at[face / 2] >= l->extent[face / 2]) continue;
        const uint32_t next = zs_key_find(grid->keys, grid->matrix.count, zs_key_at(l->dimension, at));
        for (int i = 0; i < layer && next < grid->matrix.count && grid->stored_at[next] == ZS_NO_INDEX; i++) {
            zs_brick_cell pos = zs_layer_pos(l->dimension, face / 2, face & 1 ? side - 1 : 0, (uint64_t)i);
            pos.brick = grid->stored_at[brick];
            if (l->states[zs_slot_of(l->dimension, pos)] != ZS_CENTRE_INSIDE)
                grid->stored_at[next] = TO_BE_STORED;
        }
    }
}

static zs_status list_bricks(layout *l) {
    zs_solver_grid *grid = l->solver->grids;
    grid->keys = calloc((size_t)l->bricks + 1, sizeof *grid->keys);
    grid->stored_at = calloc((size_t)l->bricks + 1, sizeof *grid->stored_at);
    if (!grid->keys || !grid->stored_at) return ZS_FAIL_MEMORY();
    if (l->blocks.count) qsort(l->blocks.items, l->blocks.count, sizeof(block), zs_keys_compare);
    for (uint32_t i = 0; i < l->blocks.count; i++) {
        const block b = l->blocks.items[i];
        if (b.undecided == ZS_NO_INDEX)
            add_inside(l, grid, b.first, b.levels);
        else
            add_undecided(l, grid, b);
        ZS_TRY(zs_heartbeat_at(i));
    }
    const uint32_t mixed = l->solver->domain.mixed = grid->matrix.stored;
    for (uint32_t i = 0; i < grid->matrix.count; i++)
        if (l->states && grid->stored_at[i] < mixed) store_neighbours(l, grid, i);
    for (uint32_t i = 0; i < grid->matrix.count; i++)
        if (grid->stored_at[i] == TO_BE_STORED) grid->stored_at[i] = grid->matrix.stored++;
    return grid->matrix.count
               ? ZS_OK
               : ZS_FAIL(ZS_BAD_INPUT, "there is nothing to solve on: f is proven not to be negative "
                                       "anywhere in the box; the model -1 is the whole box");
}

static zs_status lay_out(layout *l) {
    zs_solver *solver = l->solver;
    const int last_level = solver->engine->grid.level;
    for (int level = 0; level <= last_level; level++) {
        ZS_TRY(zs_descent_step(solver->engine, &l->descent, last_level, NULL));
        solver->stats[level] = l->descent.stats[level];
        ZS_TRY(take_level(l, level, last_level));
    }
    ZS_TRY(list_bricks(l));
    zs_runner *runner = &solver->runner;
    solver->domain.states = zs_runner_take(runner, zs_slots_in(runner, solver->grids->matrix.stored), 1);
    zs_runner_upload(runner, solver->domain.states, l->states, zs_slots_in(runner, solver->domain.mixed));
    return runner->status;
}

zs_status zs_solver_lay_out(zs_solver *solver) {
    const int bits = zs_brick_bits(solver->dimension), level = solver->engine->grid.level;
    layout l = {
        .solver = solver,
        .dimension = solver->dimension,
        .brick_level = level > bits ? level - bits : 0,
        .descent = {.level = -1, .rounding = zs_plan_proof_rounding(solver->engine), .keep_inside = true}};
    for (int axis = 0; axis < 3; axis++)
        l.extent[axis] = ((solver->domain.spacing.cells[axis] - 1) >> bits) + 1;
    const zs_status status = lay_out(&l);
    zs_descent_reset(solver->engine->backend, &l.descent);
    free(l.blocks.items);
    free(l.undecided);
    free(l.states);
    return status;
}
