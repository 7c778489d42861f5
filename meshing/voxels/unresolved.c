/* Turns the unresolved voxels into the cells of a grid along x, y and z, which is how a mesh lists them. For
 * an upright field those cells are the voxels themselves. For an oblique one a cell is as large as a voxel's
 * bounding box, and is listed if it holds such a voxel's centre. */
#include <stdlib.h>

#include "base/error.h"
#include "meshing/voxels/march.h"

static void choose_grid(zs_engine_info *grid, const zs_placement *place, double sides[3]) {
    const unsigned longest = (unsigned)fmax(place->last[0], fmax(place->last[1], place->last[2]));
    for (grid->level = 0; 1u << grid->level < longest;) grid->level++;
    zs_placement_bound(place, place->first, place->last, grid->lo, grid->hi);
    for (int k = 0; k < 3; k++) {
        sides[k] = fabs(place->steps[0][k]) + fabs(place->steps[1][k]) + fabs(place->steps[2][k]);
        grid->root[k] = ldexp(sides[k], grid->level);
    }
}

/* Puts two zeros between each two of 21 bits. */
static uint64_t spread(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffu;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

/* The centre is half a cell within the grid's box, so rounding cannot put it outside. */
static zs_cell key_of(const zs_voxels *v, uint64_t sample, const double lo[3], const double sides[3]) {
    const zs_placement *place = &v->t->place;
    const uint64_t row = sample / v->counts[0],
                   at[3] = {sample % v->counts[0], row % v->counts[1], row / v->counts[1]};
    zs_cell key = 0;
    for (int k = 0; k < 3; k++) {
        double offset = place->origin[k] - lo[k];
        for (int a = 0; a < 3; a++) offset += ((int)at[a] + 0.5) * place->steps[a][k];
        key |= spread((uint64_t)(int64_t)(offset / sides[k])) << k;
    }
    return key;
}

/* A radix sort, since a noisy scan has millions. Returns the one of the two arrays that has the result. */
static zs_cell *sort(zs_cell *keys, zs_cell *spare, uint64_t count, int bits) {
    enum { DIGIT = 9, DIGITS = 1 << DIGIT };
    for (int shift = 0; shift < bits; shift += DIGIT) {
        uint64_t starts[DIGITS + 1] = {0};
        for (uint64_t i = 0; i < count; i++) starts[1 + (keys[i] >> shift) % DIGITS]++;
        for (int digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
        for (uint64_t i = 0; i < count; i++) spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        zs_cell *const sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

zs_status zs_voxels_store_unresolved(const zs_voxels *v, uint64_t count, zs_mesh *mesh) {
    double sides[3];
    choose_grid(&mesh->grid, &v->t->place, sides);
    if (!count) return ZS_OK;
    zs_cell *spare = zs_host_allocate(count * sizeof *spare);
    if (!spare) return ZS_FAIL_MEMORY();
    for (uint64_t i = 0; i < count; i++) v->unresolved[i] = key_of(v, v->unresolved[i], mesh->grid.lo, sides);
    zs_cell *keys = sort(v->unresolved, spare, count, 3 * mesh->grid.level);
    uint64_t distinct = 1;
    for (uint64_t i = 1; i < count; i++)
        if (keys[i] != keys[distinct - 1]) keys[distinct++] = keys[i];
    mesh->info.unresolved_cells = distinct;
    zs_status status = zs_mesh_upload(mesh, ZS_MESH_UNRESOLVED, keys);
    if (status == ZS_OK) status = mesh->backend->ops->finish(mesh->backend);
    free(spare);
    return status;
}
