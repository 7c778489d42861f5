/* A site: the three words that stand in a vertex's place until it has its coordinates. Both back ends run
 * this code. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_SITE_H
#define ZS_MESHING_UNIFORM_KERNELS_SITE_H

#include "engine/kernels/lattice.h"

/* The words are the integer coordinates of a corner. Their top bits hold, in turn: the axis of the edge from
 * it, or ZS_ON_CORNER; whether the corner is negative; and whether f proved undefined just outside the
 * vertex.
 */
enum { ZS_SITE_SHIFT = 30, ZS_ON_CORNER = 3 };

typedef struct zs_site {
    uint32_t corner[3], along, negative, undefined;
} zs_site;

ZS_INLINE zs_site zs_site_from(const uint32_t *words) {
    const uint32_t low = (1u << ZS_SITE_SHIFT) - 1;
    const zs_site site = {{words[0] & low, words[1] & low, words[2] & low},
                          words[0] >> ZS_SITE_SHIFT,
                          words[1] >> ZS_SITE_SHIFT,
                          words[2] >> ZS_SITE_SHIFT};
    return site;
}

ZS_INLINE void zs_site_store(zs_site site, uint32_t *words) {
    words[0] = site.corner[0] | site.along << ZS_SITE_SHIFT;
    words[1] = site.corner[1] | site.negative << ZS_SITE_SHIFT;
    words[2] = site.corner[2] | site.undefined << ZS_SITE_SHIFT;
}

#endif
