/* Makes the host's methods of a kind of data from its body, which take one box or point after another. */
#ifndef ZS_GEOMETRY_DATA_METHODS_H
#define ZS_GEOMETRY_DATA_METHODS_H

#include "base/clones.h"
#include "geometry/data/data.h"
#include "svna/svna.h"

/* A body's functions are either inlined or rare, so all of it gets the processor's instructions. */
#undef SVNA_RARE
#define SVNA_RARE static ZS_WITH_FMA __attribute__((unused))
#define ZS_METHOD SVNA_RARE void

#define ZS_DEFINE_METHODS(name, bits, T)                                                                     \
    ZS_METHOD patches##bits(const void *block, int count, const T *boxes, int wants_slopes,                  \
                            zs_patch##bits *out) {                                                           \
        for (int i = 0; i < count; i++, boxes += 6)                                                          \
            out[i] = svna_f##bits##_##name##_patch(block, boxes, boxes + 3, wants_slopes);                   \
    }                                                                                                        \
    ZS_METHOD partials##bits(const void *block, int count, const T *boxes, unsigned axes,                    \
                             zs_partials##bits *out) {                                                       \
        for (int i = 0; i < count; i++, boxes += 6)                                                          \
            out[i] = svna_f##bits##_##name##_partials(block, boxes, boxes + 3, axes);                        \
    }                                                                                                        \
    ZS_METHOD values##bits(const void *block, int count, const T *points, T *out, T *gradients) {            \
        for (size_t i = 0; i < (size_t)count; i++)                                                           \
            out[i] =                                                                                         \
                svna_f##bits##_##name##_at(block, points + 3 * i, gradients ? gradients + 3 * i : NULL);     \
    }

#endif
