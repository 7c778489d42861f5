/* Begins a library in the precision ZS_BITS, with svna under the rounding model of a Vulkan device. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_PRECISION_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_PRECISION_H

#include "engine/backend/vulkan/kernels/arithmetic.h"

#define SVNA_FLUSHING 1
#define SVNA_LOOSE_FMA(a, b, c) _Generic((a), float : zs_spirv_fma32, double : zs_f64_device_fma)(a, b, c)
#define SVNA_LOOSE_DIV(a, b) _Generic((a), float : zs_spirv_div32, double : zs_f64_div)(a, b)
#include "svna/svna.h"

#define ZS_JOIN(a, b) ZS_JOIN_EXPANDED(a, b)
#define ZS_JOIN_EXPANDED(a, b) a##b

#define SVNA_BITS ZS_BITS
#if ZS_BITS == 32
#define SV(name) svna_f32_##name
#else
#define SV(name) svna_f64_##name
#endif

#include "geometry/data/view.h"

/* Between libraries, a struct is passed as a vector of its words. This declares that as NAME_words, with
 * NAME_pack and NAME_unpack. */
#define ZS_DECLARE_PASSED(name, type)                                                                        \
    typedef uint32_t name##_words __attribute__((ext_vector_type(sizeof(type) / 4)));                        \
    typedef union name##_either {                                                                            \
        type value;                                                                                          \
        uint32_t words[sizeof(type) / 4];                                                                    \
    } name##_either;                                                                                         \
    SVNA_INLINE name##_words name##_pack(type value) {                                                       \
        const name##_either both = {value};                                                                  \
        name##_words words;                                                                                  \
        SVNA_UNROLL for (unsigned i = 0; i < sizeof(type) / 4; i++) words[i] = both.words[i];                \
        return words;                                                                                        \
    }                                                                                                        \
    SVNA_INLINE type name##_unpack(name##_words words) {                                                     \
        name##_either both;                                                                                  \
        SVNA_UNROLL for (unsigned i = 0; i < sizeof(type) / 4; i++) both.words[i] = words[i];                \
        return both.value;                                                                                   \
    }

/* ---- The functions of a kind of data, as geometry/data/view.h describes them. ---- */

typedef struct zs_ends {
    SV(real) lo[3], hi[3];
} zs_ends;

typedef struct zs_tangent {
    SV(real) value, gradient[3];
} zs_tangent;

ZS_DECLARE_PASSED(zs_ends, zs_ends)
ZS_DECLARE_PASSED(zs_tangent, zs_tangent)
ZS_DECLARE_PASSED(zs_patch, SV(patch))
ZS_DECLARE_PASSED(zs_partials, SV(partials))

/* The last of these takes the point from `lo`. */
#define ZS_DECLARE_DATA(name)                                                                                \
    ZS_PURE zs_patch_words ZS_JOIN(name, _patch)(const void *block, zs_ends_words box, int wants_slopes);    \
    ZS_PURE zs_partials_words ZS_JOIN(name, _partials)(const void *block, zs_ends_words box, unsigned axes); \
    ZS_PURE zs_tangent_words ZS_JOIN(name, _at)(const void *block, zs_ends_words box, int wants_gradient);

#endif
