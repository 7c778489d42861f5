/* Why a model's enclosures are as wide as they are, and how much precision it needs: see docs/precision.md.
 * All of this runs on the CPU, and is ZS_UNSUPPORTED for a direct callback. */
#ifndef ZEROSIEVE_EXPLAIN_H
#define ZEROSIEVE_EXPLAIN_H

#include "zerosieve/engine.h"

/* A binary format in the manner of IEEE 754, with subnormals and infinities. f32 is {8, 23}. */
typedef struct zs_float_format {
    int exponent_bits; /* 2 to 11 */
    int fraction_bits; /* 1 to 52, without the leading bit */
} zs_float_format;

/* zs_bound, with the box, the constants and the result of every operation rounded outward to that format. The
 * bound is rigorous, and its ends are numbers of the format. The options' precision, rounding and device are
 * not used. */
ZS_API zs_status zs_bound_in_format(const zs_model *model, const zs_options *options, zs_float_format format,
                                    double *lo, double *hi, zs_defined *defined);

/* Its figures are estimates, not bounds, and are the same on every machine. */
typedef struct zs_explanation zs_explanation;

/* Explains a sample of the active cells of a level, or of ZS_TARGET_LEVEL. It needs no descent, and changes
 * nothing in the engine's results. Release *out with zs_explanation_destroy; it may outlive the engine. */
ZS_API zs_status zs_explain_cells(zs_explanation **out, zs_engine *engine, int level);

/* Explains the enclosure of zs_bound, or with a format that of zs_bound_in_format. */
ZS_API zs_status zs_explain_bound(zs_explanation **out, const zs_model *model, const zs_options *options,
                                  const zs_float_format *format);
ZS_API void zs_explanation_destroy(zs_explanation *explanation);

/* What an operation, a constant or a coordinate adds to the enclosures; or what all of them do. */
typedef struct zs_excess {
    double rounding, approximation; /* mean shares of the result's width, from 0 to 1 */
    /* These count an operation once for each cell of the sample. */
    uint64_t cancellations; /* sums that lose half of their digits or more, and bear on the result */
    uint64_t overflows;     /* results beyond the largest number, from operands within it */
    uint64_t poles;         /* unbounded results of operands that reach the edge of the operation's domain */
} zs_excess;

typedef struct zs_explanation_info {
    int level;          /* of the sample: the one asked for, or the last at which it found active cells */
    uint64_t cells;     /* in the sample; 0, as is the rest, if the root is inactive or a bound is empty */
    uint64_t unbounded; /* those of them on which the enclosure is */
    zs_precision precision; /* f32 or f64; f64 under a format */
    double width;           /* the mean of the others' */
    /* The share of the width that f's own values fill, as far as points show them. The excess is the rest. */
    double variation;
    zs_excess excess;
    /* The mean width on the same cells with one option changed, over the present one; 1 for no change. */
    double in_f64, in_forms[3]; /* by zs_forms */
} zs_explanation_info;

typedef struct zs_cause {
    const char *operation; /* such as "mul" or "sin"; or "constant" or "coordinate" */
    const char *excerpt;   /* of its subexpression, with "..." for what is left out */
    zs_excess excess;
} zs_cause;

/* Both are valid while the explanation is. Causes come largest first, and NULL follows the last. They are the
 * 16 largest, and up to 16 more that have cancellations, overflows or poles. */
ZS_API const zs_explanation_info *zs_explanation_get_info(const zs_explanation *explanation);
ZS_API const zs_cause *zs_explanation_cause(const zs_explanation *explanation, size_t rank);

#endif
