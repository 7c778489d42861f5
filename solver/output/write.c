/* Writes a solution to a file. In legacy VTK, a whole box of equal cells is a grid of values at their
 * centres. Any other solid is a list of voxels or pixels that share corners, so the file's size follows the
 * solid's. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "meshing/write/vtk_file.h"
#include "render/plot/font.h"
#include "solver/solution.h"

/* Corners are numbered in bricks as cells are: each is the low corner of the cell in its slot. */
typedef struct writer {
    const zs_solution *solution;
    int dimension;
    zs_vtk_file vtk;
    uint64_t *keys; /* of the corners' bricks */
    uint32_t count;
    uint64_t *used, *before; /* a bit for each slot, and how many are set before each word */
    uint64_t cells, corners;
} writer;

static zs_status write_grid(const writer *w) {
    const zs_solution *solution = w->solution;
    const zs_solution_info *info = &solution->info;
    const double *h = info->spacing;
    zs_vtk_begin(&w->vtk, solution->caption, "STRUCTURED_POINTS");
    zs_output_text(w->vtk.file,
                   "DIMENSIONS %" PRIu64 " %" PRIu64 " %" PRIu64
                   "\nORIGIN %.17g %.17g %.17g\nSPACING %.17g %.17g %.17g\n"
                   "POINT_DATA %" PRIu64 "\nSCALARS u double 1\nLOOKUP_TABLE default\n",
                   info->counts[0], info->counts[1], info->counts[2], info->lo[0] + h[0] / 2,
                   info->lo[1] + h[1] / 2, info->lo[2] + h[2] / 2, h[0], h[1], w->dimension == 3 ? h[2] : 1,
                   w->cells);
    uint32_t cell[3];
    zs_brick_cell pos = {0};
    for (cell[2] = 0; cell[2] < info->counts[2]; cell[2]++)
        for (cell[1] = 0; cell[1] < info->counts[1]; cell[1]++) {
            for (cell[0] = 0; cell[0] < info->counts[0]; cell[0]++, pos.at[0]++) {
                if (cell[0] % (uint32_t)zs_brick_side(w->dimension) == 0)
                    pos = zs_pos_find(solution->keys, solution->bricks, w->dimension, cell);
                zs_vtk_put_doubles(&w->vtk, &solution->host_u[zs_slot_of(w->dimension, pos)], 1);
            }
            ZS_TRY(zs_output_status(w->vtk.file));
        }
    return ZS_OK;
}

/* ---- Cells. ---- */

static uint64_t key_beyond(const writer *w, uint32_t brick, unsigned corner) {
    uint32_t at[3] = {0};
    for (int axis = 0; axis < w->dimension; axis++)
        at[axis] = zs_key_along(w->dimension, w->solution->keys[brick], axis) + (corner >> axis & 1);
    return zs_key_at(w->dimension, at);
}

static zs_status list_corner_bricks(writer *w) {
    const size_t count = (size_t)w->solution->bricks << w->dimension;
    if (!(w->keys = zs_host_allocate(count * sizeof *w->keys))) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) w->keys[i] = key_beyond(w, (uint32_t)(i >> w->dimension), i & 7);
    qsort(w->keys, count, sizeof *w->keys, zs_keys_compare);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || w->keys[i] != w->keys[i - 1]) w->keys[w->count++] = w->keys[i];
    const size_t words = (size_t)w->count * (size_t)zs_brick_cells(w->dimension) / 64;
    w->used = calloc(2 * words + 1, sizeof *w->used);
    if (!w->used) return ZS_FAIL_MEMORY();
    w->before = w->used + words;
    return ZS_OK;
}

typedef enum pass { MARK_CORNERS, PUT_CORNERS_OF_CELLS, PUT_TYPES, PUT_VALUES } pass;

static void visit_corners(writer *w, const uint32_t beyond[8], zs_brick_cell cell, pass what) {
    const int side = zs_brick_side(w->dimension), corners = 1 << w->dimension;
    uint64_t row[9] = {(uint64_t)corners};
    for (int corner = 0; corner < corners; corner++) {
        zs_brick_cell pos = cell;
        int leaves = 0;
        for (int axis = 0; axis < w->dimension; axis++) {
            pos.at[axis] += corner >> axis & 1;
            if (pos.at[axis] == side) {
                pos.at[axis] = 0;
                leaves |= 1 << axis;
            }
        }
        pos.brick = beyond[leaves];
        const uint64_t slot = zs_slot_of(w->dimension, pos), bit = (uint64_t)1 << slot % 64;
        w->used[slot / 64] |= bit;
        row[1 + corner] =
            w->before[slot / 64] + (uint64_t)__builtin_popcountll(w->used[slot / 64] & (bit - 1));
    }
    if (what == PUT_CORNERS_OF_CELLS) zs_vtk_put_integers(&w->vtk, row, 1 + corners);
}

static zs_status visit_cells(writer *w, pass what) {
    const uint64_t each = (uint64_t)zs_brick_cells(w->dimension),
                   type = w->dimension == 3 ? ZS_VTK_VOXEL : ZS_VTK_PIXEL;
    for (uint32_t brick = 0; brick < w->solution->bricks; brick++) {
        uint32_t beyond[8] = {0};
        for (unsigned corner = 0; corner < 1u << w->dimension; corner++)
            beyond[corner] = zs_key_find(w->keys, w->count, key_beyond(w, brick, corner));
        for (uint64_t slot = brick * each; slot < (brick + 1) * each; slot++) {
            if (isnan(w->solution->host_u[slot])) continue;
            if (what == PUT_VALUES)
                zs_vtk_put_doubles(&w->vtk, &w->solution->host_u[slot], 1);
            else if (what == PUT_TYPES)
                zs_vtk_put_integers(&w->vtk, &type, 1);
            else
                visit_corners(w, beyond, zs_pos_of(w->dimension, slot), what);
        }
        ZS_TRY(zs_output_status(w->vtk.file));
    }
    return ZS_OK;
}

static zs_status put_corners(const writer *w, uint64_t words) {
    const zs_solution_info *info = &w->solution->info;
    for (uint64_t word = 0; word < words; word++) {
        for (uint64_t bits = w->used[word]; bits; bits &= bits - 1) {
            const zs_brick_cell pos = zs_pos_of(w->dimension, 64 * word + (uint64_t)__builtin_ctzll(bits));
            double point[3] = {0};
            for (int axis = 0; axis < w->dimension; axis++)
                point[axis] = fmin(info->lo[axis] +
                                       zs_cell_along(w->keys, w->dimension, pos, axis) * info->spacing[axis],
                                   info->hi[axis]);
            zs_vtk_put_doubles(&w->vtk, point, 3);
        }
        if (word % 64 == 0) ZS_TRY(zs_output_status(w->vtk.file));
    }
    return ZS_OK;
}

static zs_status write_cells(writer *w) {
    const int integers_each = 1 + (1 << w->dimension);
    ZS_TRY(zs_vtk_check_cells(&(zs_counts){.cells = w->cells, .dimension = w->dimension}));
    ZS_TRY(list_corner_bricks(w));
    ZS_TRY(visit_cells(w, MARK_CORNERS));
    const uint64_t words = (uint64_t)(w->before - w->used);
    for (uint64_t word = 0; word < words; word++) {
        w->before[word] = w->corners;
        w->corners += (uint64_t)__builtin_popcountll(w->used[word]);
    }
    zs_vtk_begin(&w->vtk, w->solution->caption, "UNSTRUCTURED_GRID");
    zs_output_text(w->vtk.file, "POINTS %" PRIu64 " double\n", w->corners);
    ZS_TRY(put_corners(w, words));
    zs_vtk_end_section(&w->vtk);
    zs_output_text(w->vtk.file, "CELLS %" PRIu64 " %" PRIu64 "\n", w->cells,
                   w->cells * (uint64_t)integers_each);
    ZS_TRY(visit_cells(w, PUT_CORNERS_OF_CELLS));
    zs_vtk_end_section(&w->vtk);
    zs_output_text(w->vtk.file, "CELL_TYPES %" PRIu64 "\n", w->cells);
    ZS_TRY(visit_cells(w, PUT_TYPES));
    zs_vtk_end_section(&w->vtk);
    zs_output_text(w->vtk.file, "CELL_DATA %" PRIu64 "\nSCALARS u double 1\nLOOKUP_TABLE default\n",
                   w->cells);
    return visit_cells(w, PUT_VALUES);
}

static zs_status write_vtk(const zs_solution *solution, zs_output *file, bool ascii) {
    const zs_solution_info *info = &solution->info;
    const double *last = solution->spacing.last;
    writer w = {solution, info->dimension, .vtk = {file, ascii, true}};
    for (uint64_t slot = 0; slot < solution->bricks * (uint64_t)zs_brick_cells(w.dimension); slot++)
        w.cells += !isnan(solution->host_u[slot]);
    const bool is_grid =
        w.cells == info->counts[0] * info->counts[1] * info->counts[2] && last[0] * last[1] * last[2] == 1;
    const zs_status status = is_grid ? write_grid(&w) : write_cells(&w);
    zs_vtk_end_section(&w.vtk);
    free(w.keys);
    free(w.used);
    return status;
}

/* ---- The calls. ---- */

static zs_status plan_file(const char *path, const zs_write_options *given, zs_write_options *options) {
    *options = zs_default_write_options();
    if (!path || !*path) return ZS_FAIL(ZS_BAD_INPUT, "the output file has no name");
    ZS_TAKE_OPTIONS(options, given, zs_write_options);
    if (zs_path_has_extension(path, ".vtk")) return ZS_OK;
    if (!zs_path_has_extension(path, ".png"))
        return ZS_FAIL(ZS_BAD_INPUT,
                       "cannot write %.1500s: the extension must be .vtk or .png for a solution", path);
    return zs_font_check();
}

zs_status zs_solution_check_output(const char *path, const zs_write_options *options) {
    zs_write_options merged;
    ZS_TRY(plan_file(path, options, &merged));
    return zs_output_check(path);
}

zs_status zs_solution_write(zs_solution *solution, const char *path, const zs_write_options *options) {
    if (!solution) return ZS_FAIL(ZS_BAD_INPUT, "the solution is NULL");
    zs_write_options merged;
    ZS_TRY(plan_file(path, options, &merged));
    ZS_TRY(zs_input_files_check_output(&solution->inputs, path));
    ZS_FPENV_SCOPE;
    ZS_HEARTBEAT_SCOPE(merged.progress, merged.progress_user, ZS_WRITING, ZS_WRITING);
    if (zs_path_has_extension(path, ".png")) {
        zs_slice_options slice = zs_default_slice_options();
        slice.width = merged.image_size;
        slice.height = merged.image_size / 4 * 3;
        const zs_picture *picture = NULL;
        ZS_TRY(zs_solution_draw(solution, &slice, &picture));
        return zs_picture_write(picture, path);
    }
    ZS_TRY(zs_solution_fetch(solution));
    zs_output *file = NULL;
    ZS_TRY(zs_output_open(&file, path, NULL));
    return zs_output_finish(file, write_vtk(solution, file, merged.ascii));
}
