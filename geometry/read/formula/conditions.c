/* The operators that make and use conditions: comparisons and their chains, and, or, and c ? a : b. */
#include "geometry/read/formula/pending.h"

/* Whether it may follow the name of a function, as in mod(a, b) and mod^2(a, b). */
static bool continues_call(zs_token_kind kind) {
    return kind == ZS_TOKEN_OPEN || kind == ZS_TOKEN_POWER || kind == ZS_TOKEN_SUPERSCRIPT;
}

static bool names_comparison(const zs_parser *parser, zs_token token) {
    const zs_span word = spelling(parser, token);
    if (token.kind != ZS_TOKEN_NAME || zs_names_find(&parser->arguments, word)) return false;
    const zs_name *name = zs_names_find(parser->names, word);
    return name && name->kind == ZS_NAME_VALUE && name->sense >= ZS_SENSE_INEQUALITY;
}

zs_status zs_condition_retag_token(zs_parser *parser, bool after_value) {
    zs_token *token = &parser->token;
    if (token->kind == ZS_TOKEN_BAR) {
        const zs_pending *open = zs_pending_bracket(parser);
        if (!after_value || (open && open->bracket == BARS)) return ZS_OK;
        const zs_place end = token->end + (parser->source->text[token->end] == '|');
        if (!names_comparison(parser, parser->previous) ||
            !names_comparison(parser, zs_token_read(parser->source, end)))
            return zs_connective_from_bars(parser->source, &parser->bars, token);
        token->kind = ZS_TOKEN_OR;
        token->end = end;
        return ZS_OK;
    }
    if (token->kind != ZS_TOKEN_NAME) return ZS_OK;
    const zs_span word = spelling(parser, *token);
    const bool modulo = after_value && zs_span_matches(word, "mod") && !continues_call(peek(parser).kind);
    const zs_token_kind kind = modulo ? ZS_TOKEN_MODULO : zs_connective_spelt(parser->source, *token);
    if (kind != ZS_TOKEN_NAME && !zs_names_find(&parser->arguments, word) &&
        !zs_names_find(parser->names, word))
        token->kind = kind;
    return ZS_OK;
}

static const zs_comparison comparison_of[] = {[ZS_TOKEN_SAME] = ZS_EQUAL,
                                              [ZS_TOKEN_EQUALS] = ZS_EQUAL,
                                              [ZS_TOKEN_UNEQUAL] = ZS_UNEQUAL,
                                              [ZS_TOKEN_LESS] = ZS_LESS,
                                              [ZS_TOKEN_LESS_EQUAL] = ZS_LESS_EQUAL,
                                              [ZS_TOKEN_GREATER] = ZS_GREATER,
                                              [ZS_TOKEN_GREATER_EQUAL] = ZS_GREATER_EQUAL};

/* Whether a '?' follows outside any bracket. */
static bool choice_follows(const zs_parser *parser) {
    int depth = 0;
    for (zs_token token = parser->token; token.kind != ZS_TOKEN_END;
         token = zs_parser_token_after(parser, token.end)) {
        if (token.kind == ZS_TOKEN_QUESTION && depth == 0) return true;
        depth += zs_token_opens(token) - zs_token_closes(token);
    }
    return false;
}

/* Turns the waiting comparison into the first of a chain, whose `and` waits in its place. */
static zs_status link_chain(zs_parser *parser, zs_comparison next) {
    zs_pending *first = top(parser);
    const zs_comparison before = (zs_comparison)first->step.value;
    if (next == ZS_UNEQUAL || before == ZS_UNEQUAL || (next == ZS_EQUAL) != (before == ZS_EQUAL))
        return FAIL_HERE(
            parser,
            "a chain is all inequalities, as in 0 < y <= x, or all equations; join others with 'and'");
    first->binding = CHAIN;
    first->step = (zs_step){ZS_STEP_AND, 0, 2};
    return zs_parser_emit(parser, ZS_STEP_CHAIN, before, 2);
}

static zs_status read_comparison(zs_parser *parser) {
    const zs_token_kind kind = parser->token.kind;
    if (kind == ZS_TOKEN_DEFINE) return FAIL_HERE(parser, "':=' needs a new name on its left, as in r := 1");
    ZS_TRY(zs_pending_reduce(parser, SUM));
    ZS_TRY(zs_parser_need_number(parser, parser->token.start));
    const zs_comparison comparison = comparison_of[kind];
    if (top(parser) && top(parser)->binding == COMPARISON) ZS_TRY(link_chain(parser, comparison));
    const bool is_graph = kind == ZS_TOKEN_EQUALS && !top(parser) && choice_follows(parser);
    parser->bars.compared = true;
    return zs_pending_begin(parser, (zs_pending){.binding = is_graph ? GRAPH_OF : COMPARISON,
                                                 .step = {ZS_STEP_COMPARISON, comparison, 2}});
}

static zs_status read_connective(zs_parser *parser, zs_binding binding, zs_step_kind kind) {
    ZS_TRY(zs_pending_reduce(parser, binding));
    return zs_pending_begin(parser, (zs_pending){.binding = (uint8_t)binding, .step = {kind, 0, 2}});
}

/* The choice keeps the place of its '?'. */
static zs_status read_else(zs_parser *parser) {
    ZS_TRY(zs_pending_reduce(parser, GRAPH_OF));
    const zs_place question = parser->pending.items[--parser->pending.count].place;
    ZS_TRY(zs_pending_begin(parser, (zs_pending){.binding = CHOICE, .step = {ZS_STEP_IF, 0, 3}}));
    top(parser)->place = question;
    return ZS_OK;
}

zs_status zs_condition_read_operator(zs_parser *parser) {
    switch (parser->token.kind) {
    case ZS_TOKEN_AND: return read_connective(parser, CONJUNCTION, ZS_STEP_AND);
    case ZS_TOKEN_OR: return read_connective(parser, DISJUNCTION, ZS_STEP_OR);
    case ZS_TOKEN_COLON: return read_else(parser);
    case ZS_TOKEN_QUESTION:
        ZS_TRY(zs_pending_reduce(parser, DISJUNCTION)); /* choices group to the right */
        return zs_pending_begin(parser, bracket_of(THEN, (zs_step){0}));
    default: return read_comparison(parser);
    }
}
