/* An item of data as evaluators see it. Shared with the kernels that NVRTC compiles.
 *
 * An item is a function f of three coordinates, such as a field or the distance to a mesh. Its data is one
 * block without pointers, so it can be copied to a device. Each kind of item has a folder NAME, whose
 * body.inl is included once for each of svna's scalar types and defines these, for the host and the devices
 * alike:
 *
 *     SV(patch) SV(NAME_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int
 * wants_slopes) SV(partials) SV(NAME_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3],
 * unsigned axes) SV(real) SV(NAME_at)(const void *block, const SV(real) p[3], SV(real) *gradient)
 *
 * The first two enclose f on a box, whose ends may be infinite. Slopes that are not wanted, and partials that
 * are not among the bits of `axes`, need not be set. The last approximates f at a point, and its gradient
 * unless that is NULL. It gives NaN where f or a coordinate is undefined. */
#ifndef ZS_GEOMETRY_DATA_VIEW_H
#define ZS_GEOMETRY_DATA_VIEW_H

typedef struct zs_data_view {
    const void *block;
    const struct zs_data_kind *kind; /* Only the host can follow this. */
    unsigned int first_of_kind;      /* On a device, the index of the model's first item of the same kind. */
} zs_data_view;

/* A patch is what is known of f on a box, wherever it is defined there:
 *     lo <= f(p) <= hi     and     rest_lo <= f(p) - sum of slope[k] (p[k] - origin[k]) <= rest_hi.
 * Partials have the same range, and between `least` and `most` the d of geometry/eval/gradient.inl.
 * Both have svna's flags. */
#define ZS_DECLARE_BOUNDS(bits, T)                                                                           \
    typedef struct zs_patch##bits {                                                                          \
        T lo, hi, rest_lo, rest_hi, origin[3], slope[3];                                                     \
        unsigned int flags;                                                                                  \
    } zs_patch##bits, svna_f##bits##_patch;                                                                  \
    typedef struct zs_partials##bits {                                                                       \
        T lo, hi, least[3], most[3];                                                                         \
        unsigned int flags;                                                                                  \
    } zs_partials##bits, svna_f##bits##_partials;
ZS_DECLARE_BOUNDS(32, float)
ZS_DECLARE_BOUNDS(64, double)
#undef ZS_DECLARE_BOUNDS

#endif
