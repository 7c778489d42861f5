/* Recognises the spellings of and, or and not that could mean something else. A word is a connective unless
 * the text has defined it. Bars are one unless they can be those of an absolute value. */
#include "geometry/read/formula/token.h"

enum { MOST_LOOK_AHEAD = 1 << 25 };

zs_token_kind zs_connective_spelt(const zs_source *source, zs_token token) {
    if (token.kind != ZS_TOKEN_NAME || token.qualified) return token.kind;
    const zs_span word = zs_token_span(source, token);
    return zs_span_matches(word, "and")   ? ZS_TOKEN_AND
           : zs_span_matches(word, "or")  ? ZS_TOKEN_OR
           : zs_span_matches(word, "not") ? ZS_TOKEN_NOT
                                          : ZS_TOKEN_NAME;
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

/* Whether two pairs of bars, the first at `open` and the second ending in `close`, have a value between them
 * and another after them. */
static bool is_chain(const zs_source *source, zs_token open, zs_token close) {
    const zs_token first = zs_token_read(source, open.end + 1), next = zs_token_read(source, close.end);
    return source->text[close.start - 1] == '|' && first.kind != ZS_TOKEN_BAR && !next.starts_line &&
           (next.kind == ZS_TOKEN_NAME || next.kind == ZS_TOKEN_NUMBER || next.kind == ZS_TOKEN_NOT ||
            zs_token_opens(next));
}

/* Whether the rest of the line or of the bracket shows that conditions are being joined: it has a second
 * comparison, the sign of a connective, or a bar that nothing closes. */
static bool logic_follows(const zs_source *source, zs_bar_state *state, zs_token token) {
    bool compared = state->compared;
    for (int brackets = 0; brackets >= 0 && state->looked++ < MOST_LOOK_AHEAD;) {
        token = zs_token_read(source, token.end);
        if (token.kind == ZS_TOKEN_END || token.kind == ZS_TOKEN_SEMICOLON || token.starts_line) break;
        if (token.kind >= ZS_TOKEN_AND && token.kind <= ZS_TOKEN_QUESTION) return true;
        if (zs_token_is_relation(token) && (compared || brackets)) return true;
        compared |= zs_token_is_relation(token);
        brackets += zs_token_opens(token) - zs_token_closes(token);
        if (token.kind != ZS_TOKEN_BAR) continue;
        token = end_of_bars(source, state, token);
        if (token.kind != ZS_TOKEN_BAR) return true;
    }
    return false;
}

/* In a || b || c the bars pair up, as a product with the absolute value of an absolute value. That is what
 * they mean, unless the statement shows otherwise elsewhere. */
zs_status zs_connective_from_bars(const zs_source *source, zs_bar_state *state, zs_token *bar) {
    const bool doubled = source->text[bar->end] == '|';
    if (!doubled && !state->compared) return ZS_OK;
    const zs_token end = end_of_bars(source, state, *bar);
    const bool joins =
        !doubled ? zs_token_is_relation(end)
                 : end.kind != ZS_TOKEN_BAR ||
                       (is_chain(source, *bar, end) && (state->joined || logic_follows(source, state, end)));
    if (state->looked > MOST_LOOK_AHEAD)
        return ZS_LIMIT_AT(source, bar->start,
                           "too many bars are nested to tell what they mean; write abs(...) or 'or'");
    if (!joins) return ZS_OK;
    state->joined = true;
    bar->kind = ZS_TOKEN_OR;
    bar->end += doubled;
    return ZS_OK;
}
