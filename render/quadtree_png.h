/* Draws the subdivision of a 1D or 2D engine as an image. */
#ifndef ZS_RENDER_QUADTREE_PNG_H
#define ZS_RENDER_QUADTREE_PNG_H

#include "render/image.h"
#include "zerosieve/files.h"

/* Draws the engine's tree down to its current level, repeating the descent. image_size must be positive. */
zs_status zs_cells_write_png(zs_engine *engine, zs_output *file, const zs_write_options *options);

/* Paints the tree into an image whose size is set. The caller frees its pixels, also on failure. In 2D, the
 * levels down to `deepest` have their own colours. With `exact`, a cell of the last level is one pixel. */
zs_status zs_tree_paint(zs_image *image, zs_engine *engine, int deepest, bool exact);

/* The deepest level whose cells are at least 2 pixels wide. */
int zs_tree_deepest_colour(double root_pixels);

/* The colour of the cells that a level discards in 2D. Level -1 gives that of the active cells. */
zs_colour zs_tree_colour(int level, int deepest);

double zs_box_side(const zs_engine_info *info, int axis);

#endif
