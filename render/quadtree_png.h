#ifndef ZS_RENDER_QUADTREE_PNG_H
#define ZS_RENDER_QUADTREE_PNG_H

#include "render/image.h"
#include "zerosieve/files.h"

/* Draws the tree of a 1D or 2D engine down to its present level, to which it descends again.
 * options->image_size is positive. */
zs_status zs_cells_write_png(zs_engine *engine, zs_output *file, const zs_write_options *options);

/* The same into an image that has its width and height. The caller frees its pixels, also on failure. In 2D
 * the levels down to `deepest` have colours. With `exact` a cell of the last level is one pixel. */
zs_status zs_tree_paint(zs_image *image, zs_engine *engine, int deepest, bool exact);

/* The last level whose cells are 2 pixels or more. */
int zs_tree_deepest_colour(double root_pixels);

/* Of the cells that a level discards in 2D, or for level -1 of the active ones. */
zs_colour zs_tree_colour(int level, int deepest);

double zs_box_side(const zs_engine_info *info, int axis);

#endif
