/* Maps threads to pixels. Neighbouring pixels take similar steps and share pruned tapes, so a warp takes a
 * tile of 8 by 4 pixels. Tiles are numbered within patches of 4 by 4 tiles. */
#ifndef ZS_ENGINE_BACKEND_GPU_TILES_H
#define ZS_ENGINE_BACKEND_GPU_TILES_H

#include "engine/kernels/kernel.h"

enum { ZS_PATCH_TILES = 16, ZS_PATCH_WIDTH = 32, ZS_PATCH_HEIGHT = 16 };

ZS_INLINE unsigned zs_patches_across(zs_pixel size) {
    return ((unsigned)size.x + ZS_PATCH_WIDTH - 1) / ZS_PATCH_WIDTH;
}

ZS_INLINE unsigned zs_tile_count(zs_pixel size) {
    return ZS_PATCH_TILES * zs_patches_across(size) *
           (((unsigned)size.y + ZS_PATCH_HEIGHT - 1) / ZS_PATCH_HEIGHT);
}

/* Sets *pixel to the pixel at a place in a tile, and returns whether it lies in a picture of that size. */
ZS_INLINE int zs_tile_pixel(zs_pixel size, unsigned tile, unsigned place, zs_pixel *pixel) {
    const unsigned patch = tile / ZS_PATCH_TILES, across = zs_patches_across(size);
    pixel->x = (int)(patch % across * ZS_PATCH_WIDTH + tile / 4 % 4 * 8 + place % 8);
    pixel->y = (int)(patch / across * ZS_PATCH_HEIGHT + tile % 4 * 4 + place / 8);
    return pixel->x < size.x && pixel->y < size.y;
}

#endif
