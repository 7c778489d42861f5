/* Internal functions for bounding f on a box. */
#ifndef ZS_QUERIES_BOUNDS_BOUNDS_H
#define ZS_QUERIES_BOUNDS_BOUNDS_H

#include "engine/engine.h"

/* Encloses f's range on the box to within `tolerance`, on the CPU. With ZS_LIMIT, *range is still an
 * enclosure, and the tightest that was found. */
zs_status zs_engine_extremes(zs_engine *engine, zs_method method, double tolerance, zs_enclosure *range);

/* Opens an engine on the CPU for the tape that zs_bound runs. Its kind is af1 or interval. */
zs_status zs_engine_for_bound(zs_engine **out, const zs_model *model, const zs_options *options);

#endif
