/* One interface to svna however it was built, so that every test runs on every build.
 * Numbers cross it as doubles, which hold both precisions exactly. */
#ifndef ZS_TESTS_SVNA_SVNA_SUBJECT_H
#define ZS_TESTS_SVNA_SVNA_SUBJECT_H

#include "svna/operations.h"

#define OP_CODE(CODE, name, SHAPE, ...) OP_##name,
#define OP_POLYNOMIAL(CODE, name, SHAPE, ...) POLYNOMIAL_##name,
typedef enum operation { SVNA_OPS(OP_CODE) OP_COUNT } operation;
enum { SVNA_POLYNOMIAL_OPS(OP_POLYNOMIAL) POLYNOMIAL_COUNT };
#undef OP_CODE
#undef OP_POLYNOMIAL

typedef enum question_kind {
    ASK_INTERVAL,
    ASK_FORM,
    ASK_AF1,
    ASK_VALUE,    /* of the operands' lo, in the result's lo */
    ASK_ROUNDED,  /* add, sub, mul, div or sqrt of the operands' lo, rounded down into lo and up into hi */
    ASK_CONSTANT, /* af1_constant of x's bounds */
    ASK_VARIABLE  /* af1_variable of x's bounds, as symbol n */
} question_kind;

enum { MOST_SYMBOLS = 32 };

typedef struct enclosure {
    double lo, hi, centre, err, slope[MOST_SYMBOLS];
    unsigned int flags, symbols;
} enclosure;

typedef struct question {
    question_kind kind;
    operation op;
    int bits, n;
    enclosure x, y, w; /* the operands, in order */
} question;

typedef struct answer {
    enclosure z;
    double range_lo, range_hi;
    int inside, outside;
} answer;

typedef struct subject {
    int symbols, rigorous, flushes;
    int is_aa;                              /* it answers ASK_AF1, ASK_CONSTANT and ASK_VARIABLE alone */
    int thinning;                           /* it is slow to ask, and gets one random case in this many */
    int (*ask)(const question *, answer *); /* fills in a zeroed answer; 0 if there is no device */
    const struct subject *twin;             /* must give the same bits in every answer; may be NULL */
} subject;

#ifdef __cplusplus
extern "C" {
#endif
extern const subject tested, emulated_twin;
#ifdef __cplusplus
}
#endif

#endif
