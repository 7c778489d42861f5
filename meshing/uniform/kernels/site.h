/* A site says on which edge or corner of the grid a vertex lies. It is packed into three uint32, which occupy
 * the vertex's storage until its coordinates are known. Both back ends run this code. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_SITE_H
#define ZS_MESHING_UNIFORM_KERNELS_SITE_H

#include "engine/kernels/lattice.h"

/* The values are a corner's integer coordinates. Their top bits hold, in turn: the axis of the edge from it,
 * or ZS_ON_CORNER; whether the corner is negative; and whether f is undefined just outside the vertex. */
enum { ZS_SITE_SHIFT = 30, ZS_ON_CORNER = 3 };

typedef struct zs_site {
    uint32_t corner[3], along, negative, undefined;
} zs_site;

ZS_INLINE zs_site zs_site_from(const uint32_t *packed) {
    const uint32_t low = (1u << ZS_SITE_SHIFT) - 1;
    const zs_site site = {{packed[0] & low, packed[1] & low, packed[2] & low},
                          packed[0] >> ZS_SITE_SHIFT,
                          packed[1] >> ZS_SITE_SHIFT,
                          packed[2] >> ZS_SITE_SHIFT};
    return site;
}

ZS_INLINE void zs_site_store(zs_site site, uint32_t *packed) {
    packed[0] = site.corner[0] | site.along << ZS_SITE_SHIFT;
    packed[1] = site.corner[1] | site.negative << ZS_SITE_SHIFT;
    packed[2] = site.corner[2] | site.undefined << ZS_SITE_SHIFT;
}

#endif
