/* Sums of many local terms, such as the Gaussians of a molecule. Their cost at a place follows the terms that
 * are near it. */
#ifndef ZEROSIEVE_BLOBS_H
#define ZEROSIEVE_BLOBS_H

#include "zerosieve/data.h"

#define ZS_MAX_BLOBS 4194304

/* The shape of a blob, where d is the distance from its centre divided by its width. */
typedef enum zs_blob_kernel {
    ZS_BLOB_GAUSSIAN,    /* exp(-d^2) */
    ZS_BLOB_EXPONENTIAL, /* exp(-d) */
    ZS_BLOB_COMPACT      /* max(1 - d^2, 0)^3 */
} zs_blob_kernel;

/* Makes the sum of `count` blobs, each times its weight, for zs_data_at. A blob has three numbers in
 * `centres`, three in `widths` for x, y and z, and one in `weights`. The arrays are copied.
 *
 * Coordinates may be up to 1e12 in size, widths from 1e-12 to 1e12, and weights up to 1e20 in size. Release
 * *out with zs_data_destroy. On failure it is NULL. */
ZS_API zs_status zs_blobs_create(zs_data **out, zs_blob_kernel kernel, const double *centres,
                                 const double *widths, const double *weights, size_t count);

#endif
