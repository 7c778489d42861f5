/* Recognises the spellings of and, or and not that could mean something else. A word is a connective unless
 * the text has defined it. Bars are one unless they can be those of an absolute value. */
#ifndef ZS_GEOMETRY_READ_FORMULA_CONNECTIVES_H
#define ZS_GEOMETRY_READ_FORMULA_CONNECTIVES_H

#include "geometry/read/formula/token.h"

/* ZS_TOKEN_AND, ZS_TOKEN_OR or ZS_TOKEN_NOT for a name that is spelt so, and else the token's own kind. */
zs_token_kind zs_connective_spelt(const zs_source *source, zs_token token);

/* What a statement's bars are judged by. All zero serves for its start. */
typedef struct zs_bar_state {
    bool compared;   /* a comparison has come before */
    bool joined;     /* bars that mean `or` have come before */
    uint32_t looked; /* tokens of look-ahead so far */
} zs_bar_state;

/* For a bar that follows a value and closes nothing. If it starts a "|" or a "||" that means or, it becomes
 * that token. */
zs_status zs_connective_from_bars(const zs_source *source, zs_bar_state *state, zs_token *bar);

#endif
