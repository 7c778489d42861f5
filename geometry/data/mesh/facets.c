/* Recovers the triangles of a mesh from its block, where each has only a frame of its own. */
#include "geometry/data/mesh/facets.h"

#include <string.h>

#include "base/hash_map.h"
#include "geometry/data/mesh/surface.h"

/* In local coordinates, a corner that is worked out from a frame is off by far less than NOISE. Corners are
 * one point if they share a cell, or would after a move of NOISE. */
#define NOISE 0x1p-44
#define CELL 0x1p-37

/* The cells are shifted, so that round numbers lie well within them. */
static zs_key cell_of(zs_vec p) {
    uint64_t at[3];
    for (int k = 0; k < 3; k++) at[k] = (uint64_t)(int64_t)(p.at[k] / CELL + (2 / CELL + 0.4142));
    return (zs_key){at[0] << 24 | at[2] >> 16, at[1] << 24 | (at[2] & 0xffff)};
}

static zs_status add_corner(zs_facets *out, zs_hash_map *cells, const zs_facet_tree *tree, zs_vec p) {
    const zs_vec all = zs_vec_of(NOISE, NOISE, NOISE);
    const zs_key lowest = cell_of(zs_vec_sub(p, all)), highest = cell_of(zs_vec_step(p, 1, all));
    for (int i = 0; i < 8 && (lowest.high != highest.high || lowest.low != highest.low); i++) {
        const zs_vec way = zs_vec_of(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        const uint32_t known = zs_hash_get(cells, cell_of(zs_vec_step(p, NOISE, way)));
        if (known != ZS_ABSENT) return ZS_PUSH(out->corners, known);
    }
    uint32_t point = out->coordinates.count / 3;
    ZS_TRY(zs_hash_intern(cells, cell_of(p), &point));
    for (int k = 0; k < 3 && out->coordinates.count < 3 * point + 3; k++)
        ZS_TRY(ZS_PUSH(out->coordinates, tree->centre.at[k] + tree->unit * p.at[k]));
    return ZS_PUSH(out->corners, point);
}

static zs_status add_facets(zs_facets *out, zs_hash_map *cells, const zs_data *data) {
    const zs_facet_tree *tree = data->view.block;
    const zs_facet *facets = ZS_TREE_ARRAY(tree, zs_facet, facets);
    size_t count = (data->bytes - tree->facets) / sizeof *facets;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the last facet is repeated bit for bit. */
    while (count > 1 && !memcmp(&facets[count - 1], &facets[count - 2], sizeof *facets)) count--;
    out->error = 2 * CELL * tree->unit + 0x1p-50 * zs_vec_size(tree->centre);
    for (const zs_facet *f = facets; f < facets + count; f++) {
        const zs_vec ends[2] = {
            zs_vec_step(f->origin, f->base, f->along),
            zs_vec_step(zs_vec_step(f->origin, f->apex_x, f->along), f->apex_y, f->across)};
        const int is_mirrored = zs_vec_dot(zs_vec_cross(f->along, f->across), f->normal) < 0;
        ZS_TRY(add_corner(out, cells, tree, f->origin));
        ZS_TRY(add_corner(out, cells, tree, ends[is_mirrored]));
        ZS_TRY(add_corner(out, cells, tree, ends[!is_mirrored]));
        ZS_TRY(zs_heartbeat_at((uint64_t)(f - facets)));
    }
    return ZS_OK;
}

zs_status zs_mesh_facets(const zs_data *data, zs_facets *out) {
    zs_hash_map cells = {0};
    const zs_status status = add_facets(out, &cells, data);
    zs_hash_release(&cells);
    return status;
}
