#include "geometry/read/connectives.h"

enum { MOST_LOOK_AHEAD = 1 << 25 };

zs_token_kind zs_connective_spelt(const zs_source *source, zs_token token) {
    if (token.kind != ZS_TOKEN_NAME || token.qualified) return token.kind;
    const zs_span word = zs_token_span(source, token);
    return zs_span_matches(word, "and")   ? ZS_TOKEN_AND
           : zs_span_matches(word, "or")  ? ZS_TOKEN_OR
           : zs_span_matches(word, "not") ? ZS_TOKEN_NOT
                                          : ZS_TOKEN_NAME;
}

static bool starts_value(zs_token token) {
    return !token.starts_line &&
           (token.kind == ZS_TOKEN_NAME || token.kind == ZS_TOKEN_NUMBER || zs_token_opens(token));
}

/* Reads on as if the bar opened an absolute value, and gives the token at which that ends: the bar that
 * closes it, a comparison, or the end of what could be inside. */
static zs_token end_of_bars(const zs_source *source, zs_bar_state *state, zs_token token) {
    bool after_value = false;
    for (uint32_t bars = 1, brackets = 0; state->looked++ < MOST_LOOK_AHEAD;) {
        token = zs_token_read(source, token.end);
        if (token.kind == ZS_TOKEN_END || token.kind == ZS_TOKEN_SEMICOLON || zs_token_is_relation(token) ||
            (!brackets && (zs_token_closes(token) || token.kind == ZS_TOKEN_COMMA)))
            return token;
        brackets += zs_token_opens(token) - zs_token_closes(token);
        if (token.kind != ZS_TOKEN_BAR || brackets) {
            after_value = zs_token_ends_value(token);
            continue;
        }
        if (after_value && --bars == 0) return token;
        bars += !after_value;
    }
    return token;
}

zs_status zs_connective_from_bars(const zs_source *source, zs_bar_state *state, zs_token previous,
                                  zs_token *bar) {
    const bool doubled = source->text[bar->end] == '|';
    if (!doubled && !state->compared) return ZS_OK;
    const zs_token end = end_of_bars(source, state, *bar);
    if (state->looked > MOST_LOOK_AHEAD)
        return ZS_LIMIT_AT(source, bar->start,
                           "too many bars are nested to tell what they mean; write abs(...) or 'or'");
    /* In a || b || c the bars would pair up, as a product with the absolute value of an absolute value. */
    const bool in_chain = doubled && end.kind == ZS_TOKEN_BAR && source->text[end.start - 1] == '|' &&
                          previous.kind != ZS_TOKEN_NUMBER && starts_value(zs_token_read(source, end.end));
    if (doubled ? end.kind != ZS_TOKEN_BAR || in_chain : zs_token_is_relation(end)) {
        bar->kind = ZS_TOKEN_OR;
        bar->end += doubled;
    }
    return ZS_OK;
}
