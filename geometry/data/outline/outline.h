/* The signed distance to a polygon of many edges, in x and y. */
#ifndef ZS_GEOMETRY_DATA_OUTLINE_OUTLINE_H
#define ZS_GEOMETRY_DATA_OUTLINE_OUTLINE_H

#include "geometry/data/data.h"
#include "geometry/data/outline/data.h"
#include "geometry/shapes/rings.h"

extern const zs_data_kind zs_outline_kind;
extern const struct zs_data_structure zs_outline_structure; /* in spell.c */

/* There must be at least one ring. Each is simple, has the inside on its left, and meets others only at
 * points. The largest coordinate must be from 10^-30 to 10^30. */
zs_status zs_outline_create(zs_data **out, const zs_ring *rings, uint32_t count);

#endif
