/* The public functions of the root finder. */
#include <string.h>

#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/precision/double_word/double_word.h"
#include "queries/roots/system.h"
#include "zerosieve/find_box.h"

struct zs_roots {
    size_t count;
    zs_root items[];
};

static zs_status read_box(zs_system *system, zs_model *const *equations, size_t count, zs_options options) {
    static const char *const unknowns[] = {"one unknown, x", "two unknowns, x and y",
                                           "three unknowns, x, y and z"};
    int used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!equations[i]) return ZS_FAIL(ZS_BAD_INPUT, "zs_roots_find: equation %zu is NULL", i);
        if (equations[i]->direct)
            return ZS_FAIL(ZS_UNSUPPORTED, "roots need derivatives, which a direct callback does not have");
        if (equations[i]->dimension > used) used = equations[i]->dimension;
    }
    options.level = 0;
    options.cell_size = 0;
    if (zs_box_is_unset(&options)) options.box = zs_model_box(equations[0]);
    for (size_t i = 0; i < count && (size_t)used == count && zs_box_is_unset(&options); i++) {
        double lo[3], hi[3];
        const zs_status status = zs_find_box(equations[i], used, ZS_SET_ZEROS, lo, hi, NULL);
        if (status == ZS_LIMIT) continue;
        ZS_TRY(status);
        memcpy(options.lo, lo, sizeof lo);
        memcpy(options.hi, hi, sizeof hi);
    }
    zs_grid grid;
    ZS_TRY(zs_grid_init(&grid, &options, used, false));
    ZS_TRY(zs_refuse_double_word(&grid, options.precision, "roots"));
    if ((size_t)grid.dimension != count)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "there %s %zu equation%s in %s; roots need as many equations as unknowns%s",
                       count == 1 ? "is" : "are", count, count == 1 ? "" : "s", unknowns[grid.dimension - 1],
                       grid.dimension > used && grid.dimension > 1 ? ", and the box has a range for each"
                       : count < (size_t)grid.dimension            ? ", separated by ';'"
                                                                   : "");
    system->dimension = grid.dimension;
    for (int k = 0; k < grid.dimension; k++)
        system->box.side[k] = (zs_enclosure){grid.lo[k].lo, grid.hi[k].hi, 0};
    return ZS_OK;
}

static zs_status solve(zs_roots **out, zs_system *system, zs_model *const *equations, uint64_t max_boxes) {
    for (int i = 0; i < system->dimension; i++)
        ZS_TRY(zs_equation_init(&system->equations[i], equations[i], &(zs_settings){0}));
    ZS_TRY(zs_system_solve(system, max_boxes));
    zs_roots *roots = *out = calloc(1, sizeof *roots + system->clusters.count * sizeof *roots->items);
    if (!roots) return ZS_FAIL_MEMORY();
    roots->count = system->clusters.count;
    for (size_t i = 0; i < roots->count; i++) {
        const zs_cluster *c = &system->clusters.items[i];
        zs_root *root = &roots->items[i];
        root->status = c->status;
        for (int k = 0; k < 3; k++) {
            root->lo[k] = c->box.side[k].lo + 0;
            root->hi[k] = c->box.side[k].hi + 0; /* Adding 0 turns -0 into 0. */
        }
    }
    return ZS_OK;
}

zs_status zs_roots_find(zs_roots **out, zs_model *const *equations, size_t count, const zs_options *options) {
    if (out) *out = NULL;
    if (!out || !equations) return ZS_FAIL(ZS_BAD_INPUT, "zs_roots_find: out or equations is NULL");
    if (count < 1 || count > 3)
        return ZS_FAIL(ZS_BAD_INPUT, "roots need 1, 2 or 3 equations, not %zu", count);
    ZS_FPENV_SCOPE;
    zs_options merged = zs_default_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_options);
    ZS_TRY(zs_options_check(&merged));
    zs_system system = {0};
    ZS_HEARTBEAT_SCOPE(merged.progress, merged.progress_user, ZS_SEARCHING, ZS_SEARCHING);
    ZS_TRY(read_box(&system, equations, count, merged));
    const zs_status status = solve(out, &system, equations, merged.max_cells);
    for (int i = 0; i < 3; i++) zs_equation_release(&system.equations[i]);
    free(system.clusters.items);
    return status;
}

void zs_roots_destroy(zs_roots *roots) {
    free(roots);
}

size_t zs_roots_count(const zs_roots *roots) {
    return roots ? roots->count : 0;
}

const zs_root *zs_roots_get(const zs_roots *roots, size_t index) {
    return index < zs_roots_count(roots) ? &roots->items[index] : NULL;
}
