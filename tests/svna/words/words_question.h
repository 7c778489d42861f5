/* One operation of svna/words.h and its results, in doubles, which hold the words of either precision.
 * Shared with a kernel that NVRTC compiles. */
#ifndef ZS_TESTS_SVNA_WORDS_WORDS_QUESTION_H
#define ZS_TESTS_SVNA_WORDS_WORDS_QUESTION_H

#include "geometry/graph/ops.h"

typedef struct pair {
    double hi, lo;
} pair;

typedef struct span {
    pair lo, hi;
    unsigned long long flags;
} span;

typedef struct affine {
    pair centre, slope[3];
    double err;
    span bounds;
} affine;

typedef struct question {
    int op, n;
    affine x[3];
} question;

typedef struct answer {
    pair value;    /* at the centres */
    span interval; /* on the bounds */
    affine af1;    /* whose bounds are its range */
} answer;

#endif
