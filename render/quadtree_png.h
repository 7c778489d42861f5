#ifndef ZS_RENDER_QUADTREE_PNG_H
#define ZS_RENDER_QUADTREE_PNG_H

#include "base/output_file.h"
#include "zerosieve/files.h"

/* Draws the tree of a 1D or 2D engine down to its present level, to which it descends again.
 * options->image_size is positive. */
zs_status zs_cells_write_png(zs_engine *engine, zs_output *file, const zs_write_options *options);

#endif
