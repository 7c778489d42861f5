/* Real numbers in high precision: an exact rational while the operations allow, and else an MPFR interval. */
#ifndef ZS_GEOMETRY_EXACT_PRECISE_H
#define ZS_GEOMETRY_EXACT_PRECISE_H

#include <mpfr.h>
#include <stdbool.h>

#include "geometry/graph/graph.h"

/* A rational whose two parts would have more bits than this becomes an interval. */
enum { ZS_MOST_EXACT_BITS = 1 << 15 };

static inline size_t zs_rational_bits(mpq_srcptr x) {
    return mpz_sizeinbase(mpq_numref(x), 2) + mpz_sizeinbase(mpq_denref(x), 2);
}

typedef struct zs_precise {
    bool is_exact, has_bounds;
    mpq_t exact;    /* if is_exact */
    mpfr_t lo, hi;  /* otherwise; has_bounds says whether they have been allocated */
    unsigned flags; /* svna's, on whether it is defined */
} zs_precise;

enum { ZS_PRECISE_SCRATCH = 40 };

/* The precision that operations work in, and their scratch space. One thread at a time may use it. */
typedef struct zs_precise_context {
    mpfr_prec_t bits;
    /* A value that cannot be told from a short binary fraction is taken to be that. This proves nothing. */
    bool on_jumps;
    bool undecided; /* an operation could not tell on which side of a jump, or of its domain's edge, it was */
    bool failed;    /* the present operation must fall back on its f64 enclosure */
    int used;
    zs_precise scratch[ZS_PRECISE_SCRATCH];
} zs_precise_context;

void zs_precise_context_init(zs_precise_context *context, mpfr_prec_t bits);
void zs_precise_context_release(zs_precise_context *context);

/* It starts as exactly 0. */
void zs_precise_init(zs_precise *x);
void zs_precise_release(zs_precise *x);

void zs_precise_set(zs_precise_context *context, zs_precise *z, const zs_precise *x);
/* Exact if the enclosure is one number. */
void zs_precise_set_enclosure(zs_precise_context *context, zs_precise *z, zs_enclosure x);
/* From the text of a ZS_NODE_NUMBER. */
void zs_precise_set_literal(zs_precise_context *context, zs_precise *z, const char *text);
/* Makes an exact number an interval, on which long computations are quicker. */
void zs_precise_bound(zs_precise_context *context, zs_precise *x);

/* Rounded outward to f64. */
zs_enclosure zs_precise_enclosure(const zs_precise *x);

/* One operation. z is none of the operands, which are only read. `graph` has the fields that SAMPLE reads. */
void zs_precise_apply(zs_precise_context *context, zs_precise *z, const zs_graph *graph, zs_op op,
                      const zs_precise *const x[3], int integer);

/* ---- The steps that precise_ops.c makes the operations from. Each gives a number in the context's scratch
 * space, and sets context->failed if it cannot. ---- */

zs_precise *zs_precise_scratch(zs_precise_context *context);
const zs_precise *zs_precise_pi(zs_precise_context *context);
/* ADD, SUB, MUL, DIV, MIN or MAX. */
const zs_precise *zs_precise_arithmetic(zs_precise_context *context, zs_op op, const zs_precise *a,
                                        const zs_precise *b);

typedef int zs_mpfr_function(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t rounding);
/* A function that never falls between the ends of x, or with `falls`, never rises. */
const zs_precise *zs_precise_monotone(zs_precise_context *context, zs_mpfr_function *function, bool falls,
                                      const zs_precise *x);
/* A function whose slope is at most 1 in size. */
const zs_precise *zs_precise_lipschitz(zs_precise_context *context, zs_mpfr_function *function,
                                       const zs_precise *x);
/* Every step ends with this. It turns a long rational into an interval, fails on an extreme exponent, and
 * applies on_jumps. */
const zs_precise *zs_precise_finish(zs_precise_context *context, zs_precise *z);

#endif
