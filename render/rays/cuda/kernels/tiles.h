/* Neighbouring rays take like steps and share their tapes. So a warp takes a tile of 8 by 4 pixels, and tiles
 * are numbered by patches of 4 by 4. */
#ifndef ZS_RENDER_RAYS_CUDA_KERNELS_TILES_H
#define ZS_RENDER_RAYS_CUDA_KERNELS_TILES_H

#include "render/rays/view.h"

enum { ZS_PATCH_TILES = 16, ZS_PATCH_WIDTH = 32, ZS_PATCH_HEIGHT = 16 };

ZS_INLINE unsigned zs_patches_across(const zs_pass *pass) {
    return ((unsigned)zs_pass_width(pass) + ZS_PATCH_WIDTH - 1) / ZS_PATCH_WIDTH;
}

ZS_INLINE unsigned zs_tile_count(const zs_pass *pass) {
    return ZS_PATCH_TILES * zs_patches_across(pass) *
           (((unsigned)zs_pass_height(pass) + ZS_PATCH_HEIGHT - 1) / ZS_PATCH_HEIGHT);
}

/* The pixel at a place in a tile, and whether the pass has it. */
ZS_INLINE int zs_tile_pixel(const zs_pass *pass, unsigned tile, unsigned place, int *x, int *y) {
    const unsigned patch = tile / ZS_PATCH_TILES, across = zs_patches_across(pass);
    *x = (int)(patch % across * ZS_PATCH_WIDTH + tile / 4 % 4 * 8 + place % 8);
    *y = (int)(patch / across * ZS_PATCH_HEIGHT + tile % 4 * 4 + place / 8);
    return *x < zs_pass_width(pass) && *y < zs_pass_height(pass);
}

#endif
