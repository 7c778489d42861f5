/* The tokens of formula text. The lexer has no state, so looking ahead is just reading from a later place. */
#ifndef ZS_GEOMETRY_READ_FORMULA_TOKEN_H
#define ZS_GEOMETRY_READ_FORMULA_TOKEN_H

#include "geometry/read/source.h"

typedef enum zs_token_kind {
    ZS_TOKEN_END,
    ZS_TOKEN_SEMICOLON,
    ZS_TOKEN_NUMBER,
    ZS_TOKEN_FRACTION, /* ½ and the like */
    ZS_TOKEN_NAME,
    ZS_TOKEN_QUOTED, /* a name of a file or an array, with its quotation marks */
    ZS_TOKEN_PLUS,
    ZS_TOKEN_MINUS,
    ZS_TOKEN_TIMES,
    ZS_TOKEN_DIVIDE,
    ZS_TOKEN_MODULO,
    ZS_TOKEN_POWER,
    ZS_TOKEN_SUPERSCRIPT, /* a whole run of raised digits and signs */
    ZS_TOKEN_DEGREES,
    ZS_TOKEN_ROOT,
    ZS_TOKEN_CUBE_ROOT,
    ZS_TOKEN_FRAC, /* LaTeX's \frac */
    ZS_TOKEN_BAR,
    ZS_TOKEN_OPEN, /* a bracket of any shape */
    ZS_TOKEN_CLOSE,
    ZS_TOKEN_FLOOR_OPEN, /* each of these is followed by the one that closes it */
    ZS_TOKEN_FLOOR_CLOSE,
    ZS_TOKEN_CEIL_OPEN,
    ZS_TOKEN_CEIL_CLOSE,
    ZS_TOKEN_COMMA,
    ZS_TOKEN_AND, /* for these three as words, and for bars, see connectives.c */
    ZS_TOKEN_OR,
    ZS_TOKEN_NOT,
    ZS_TOKEN_QUESTION,
    ZS_TOKEN_COLON,
    ZS_TOKEN_DEFINE, /* := is always a definition, */
    ZS_TOKEN_SAME,   /* == is always an equation, */
    ZS_TOKEN_EQUALS, /* and = may be either */
    ZS_TOKEN_UNEQUAL,
    ZS_TOKEN_LESS,
    ZS_TOKEN_LESS_EQUAL,
    ZS_TOKEN_GREATER,
    ZS_TOKEN_GREATER_EQUAL,
    ZS_TOKEN_BAD
} zs_token_kind;

typedef struct zs_token {
    zs_token_kind kind;
    zs_place start, end;
    bool starts_line; /* a line break came between the previous token and this one */
    bool qualified;   /* a name after "np." or the like, which start leaves out */
} zs_token;

/* The first token at or after place. Skips blanks and comments. */
zs_token zs_token_read(const zs_source *source, zs_place place);

static inline zs_span zs_token_span(const zs_source *source, zs_token token) {
    return zs_source_span(source, token.start, token.end);
}

static inline bool zs_token_is_relation(zs_token token) {
    return token.kind >= ZS_TOKEN_DEFINE && token.kind <= ZS_TOKEN_GREATER_EQUAL;
}

static inline bool zs_token_opens(zs_token token) {
    return token.kind == ZS_TOKEN_OPEN || token.kind == ZS_TOKEN_FLOOR_OPEN ||
           token.kind == ZS_TOKEN_CEIL_OPEN;
}

static inline bool zs_token_closes(zs_token token) {
    return token.kind == ZS_TOKEN_CLOSE || token.kind == ZS_TOKEN_FLOOR_CLOSE ||
           token.kind == ZS_TOKEN_CEIL_CLOSE;
}

/* Whether a value may end with it. So may one with a bar. */
static inline bool zs_token_ends_value(zs_token token) {
    return token.kind == ZS_TOKEN_NUMBER || token.kind == ZS_TOKEN_FRACTION || token.kind == ZS_TOKEN_NAME ||
           token.kind == ZS_TOKEN_SUPERSCRIPT || token.kind == ZS_TOKEN_DEGREES || zs_token_closes(token);
}

/* Whether those are the two sides of one shape of bracket, or two bars. */
bool zs_tokens_pair(const zs_source *source, zs_token opener, zs_token closer);

/* Fails with the message for a ZS_TOKEN_BAD, or for a ZS_TOKEN_QUOTED that is out of place. */
zs_status zs_token_explain(const zs_source *source, zs_token token);

/* The value of a ZS_TOKEN_SUPERSCRIPT; false unless it is an integer of at most 15 digits. */
bool zs_token_superscript(const zs_source *source, zs_token token, double *value);

void zs_token_fraction(const zs_source *source, zs_token token, double *numerator, double *denominator);

/* ---- connectives.c ---- */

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
