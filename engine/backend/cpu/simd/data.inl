/* Calls an item's methods on SIMD lanes, and defines SAMPLE by them. Each lane reads different data. */
#include "geometry/data/data.h"

#define METHODS(data) (data)->kind->SVNA_PICK(f32, f64)

/* Sets a vector from an expression in `lane`, or to 0. It is put together in a register, since writing the
 * lanes of a struct one by one makes the compiler clear and copy all of it. */
#define COLUMN_IF(wanted, to, from)                                                                          \
    do {                                                                                                     \
        __typeof__(to) column = {0};                                                                         \
        if (wanted) {                                                                                        \
            SVNA_UNROLL for (int lane = 0; lane < LANES; lane++) column[lane] = (from);                      \
        }                                                                                                    \
        (to) = column;                                                                                       \
    } while (0)
#define COLUMN(to, from) COLUMN_IF(1, to, from)

typedef struct SV(patch) {
    SV(real) lo, hi, rest_lo, rest_hi, origin[3], slope[3];
    SV(flags) flags;
} SV(patch);

typedef struct SV(partials) {
    SV(real) lo, hi, least[3], most[3];
    SV(flags) flags;
} SV(partials);

/* Writes each lane's three coordinates in a row, and the rows that far apart. */
SVNA_INLINE void SV(write_rows)(SV(scalar) * rows, int stride, const SV(real) p[3]) {
    SVNA_UNROLL for (int lane = 0; lane < LANES; lane++) SVNA_UNROLL for (int k = 0; k < 3; k++)
        rows[lane * stride + k] = p[k][lane];
}

SVNA_RARE SV(patch)
    SV(data_patch)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    SV(scalar) boxes[6 * LANES];
    SVNA_PICK(zs_patch32, zs_patch64) each[LANES];
    SV(write_rows)(boxes, 6, lo);
    SV(write_rows)(boxes + 3, 6, hi);
    METHODS(data).patches(data->block, LANES, boxes, wants_slopes, each);
    SV(patch) all;
    COLUMN(all.lo, each[lane].lo);
    COLUMN(all.hi, each[lane].hi);
    COLUMN(all.flags, each[lane].flags);
    COLUMN_IF(wants_slopes, all.rest_lo, each[lane].rest_lo);
    COLUMN_IF(wants_slopes, all.rest_hi, each[lane].rest_hi);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        COLUMN_IF(wants_slopes, all.origin[k], each[lane].origin[k]);
        COLUMN_IF(wants_slopes, all.slope[k], each[lane].slope[k]);
    }
    return all;
}

SVNA_RARE SV(partials)
    SV(data_partials)(const zs_data_view *data, const SV(real) lo[3], const SV(real) hi[3], unsigned axes) {
    SV(scalar) boxes[6 * LANES];
    SVNA_PICK(zs_partials32, zs_partials64) each[LANES];
    SV(write_rows)(boxes, 6, lo);
    SV(write_rows)(boxes + 3, 6, hi);
    METHODS(data).partials(data->block, LANES, boxes, axes, each);
    SV(partials) all;
    COLUMN(all.lo, each[lane].lo);
    COLUMN(all.hi, each[lane].hi);
    COLUMN(all.flags, each[lane].flags);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        COLUMN_IF(axes >> k & 1, all.least[k], each[lane].least[k]);
        COLUMN_IF(axes >> k & 1, all.most[k], each[lane].most[k]);
    }
    return all;
}

SVNA_RARE SV(real) SV(data_at)(const zs_data_view *data, const SV(real) p[3], SV(real) * gradient) {
    SV(scalar) points[3 * LANES], values[LANES], gradients[3 * LANES];
    SV(write_rows)(points, 3, p);
    METHODS(data).values(data->block, LANES, points, values, gradient ? gradients : NULL);
    SV(real) all;
    COLUMN(all, values[lane]);
    for (int k = 0; k < 3 && gradient; k++) COLUMN(gradient[k], gradients[3 * lane + k]);
    return all;
}

#undef METHODS
#undef COLUMN
#undef COLUMN_IF

#include "geometry/data/sample.inl"
