/* Expressions to postfix code, by operator precedence. The reader alternates between read_value and
 * read_operator. */
#include "geometry/read/formula/builtins.h"
#include "geometry/read/formula/pending.h"
#include "geometry/read/number.h"

static bool is_step(const zs_pending *item, zs_op op) {
    return item && item->binding >= SUM && item->step.value == (uint32_t)op;
}

/* Products with no sign ------------------------------------------------------------------------------- */

/* The innermost waiting operator other than a minus sign. */
static const zs_pending *enclosing_operator(const zs_parser *parser) {
    for (uint32_t i = parser->pending.count; i > 0; i--)
        if (!is_step(&parser->pending.items[i - 1], ZS_OP_NEG)) return &parser->pending.items[i - 1];
    return NULL;
}

/* As in 9/4 y^2: two plain numbers and then a blank. */
static bool ends_plain_fraction(const zs_parser *parser, const zs_pending *quotient) {
    const zs_source *source = parser->source;
    return quotient->divides_number && parser->previous.kind == ZS_TOKEN_NUMBER &&
           zs_token_read(source, zs_token_read(source, quotient->place).end).start ==
               parser->previous.start &&
           parser->previous.end < parser->token.start;
}

/* Such a product binds like '*'. Where readers on paper would disagree with that, it is refused. */
static zs_status begin_product(zs_parser *parser, bool within_word) {
    const zs_pending *outer = enclosing_operator(parser);
    const bool touching = parser->previous.end == parser->token.start;
    const bool after_number = parser->previous.kind == ZS_TOKEN_NUMBER;
    if (is_step(outer, ZS_OP_POW) && (within_word || (outer->base_is_e && touching && after_number)))
        return FAIL_HERE(parser, "where the exponent ends is ambiguous; add brackets: a^(b c) or (a^b) c");
    if ((is_step(outer, ZS_OP_SQRT) || is_step(outer, ZS_OP_CBRT)) && within_word)
        return FAIL_HERE(parser, "where the root ends is ambiguous; add brackets: √(a b) or √(a) b");
    ZS_TRY(zs_pending_reduce(parser, PREFIX));
    if (is_step(top(parser), ZS_OP_DIV) && !ends_plain_fraction(parser, top(parser)))
        return FAIL_HERE(parser, "a product after '/' is ambiguous; add brackets: a/(b c) or (a/b) c");
    if (is_step(top(parser), ZS_OP_MOD))
        return FAIL_HERE(parser, "a product after '%%' is ambiguous; add brackets: a %% (b c) or (a %% b) c");
    ZS_TRY(zs_pending_reduce(parser, PRODUCT));
    ZS_TRY(zs_parser_need_number(parser, parser->token.start));
    return zs_pending_push(parser, (zs_pending){.binding = PRODUCT, .step = operation(ZS_OP_MUL)});
}

/* Closing brackets ------------------------------------------------------------------------------------- */

static zs_status fail_open(const zs_parser *parser, const zs_pending *open) {
    const zs_shown opener = shown_at(parser, open->place);
    if (open->bracket == THEN)
        return ZS_FAIL_AT(parser->source, open->place, "this '?' has no ':'; write c ? a : b");
    if (!zs_token_closes(parser->token))
        return ZS_FAIL_AT(parser->source, open->place, "this '%s' is never closed", opener.text);
    return ZS_FAIL_AT(parser->source, open->place, "this '%s' is still open at the next '%s'", opener.text,
                      zs_show(spelling(parser, parser->token)).text);
}

/* At the bracket that must follow the first operand of a step. */
static zs_status begin_second_operand(zs_parser *parser, zs_step step) {
    if (parser->token.kind == ZS_TOKEN_OPEN) return zs_pending_begin(parser, bracket_of(LAST_OPERAND, step));
    return FAIL_HERE(parser, "write a %s",
                     step.kind == ZS_STEP_ROOT        ? "root as \\sqrt[n]{x}"
                     : step.kind == ZS_STEP_LOGARITHM ? "logarithm as log_2(x) or log_{b}(x)"
                                                      : "fraction as \\frac{a}{b}");
}

/* On entry *have_value says whether a value comes just before the bracket. */
static zs_status close_bracket(zs_parser *parser, bool *have_value) {
    ZS_TRY(zs_pending_reduce(parser, GRAPH_OF));
    if (!top(parser))
        return FAIL_HERE(parser, "this '%s' closes no bracket",
                         zs_show(spelling(parser, parser->token)).text);
    const zs_pending open = parser->pending.items[--parser->pending.count];
    if (open.bracket == THEN ||
        !zs_tokens_pair(parser->source, zs_token_read(parser->source, open.place), parser->token))
        return fail_open(parser, &open);
    const bool after_value = *have_value;
    *have_value = open.bracket != FIRST_OPERAND;
    zs_parser_advance(parser);
    if (open.bracket == CALL || open.hides_shape) return zs_call_end(parser, open, after_value);
    if (open.bracket != FIRST_OPERAND)
        return open.bracket == GROUP ? ZS_OK : zs_pending_complete(parser, &open);
    ZS_TRY(zs_parser_need_number(parser, open.place));
    return begin_second_operand(parser, open.step);
}

/* Values ---------------------------------------------------------------------------------------------- */

static zs_status read_number(zs_parser *parser) {
    const zs_span literal = spelling(parser, parser->token);
    ZS_TRY(zs_parser_emit_node(parser, zs_number_node(parser->graph, literal)));
    zs_parser_advance(parser);

    /* C's suffix in 1.0f. In 2f and 1.5f(x) the f is a factor. */
    const zs_span suffix = spelling(parser, parser->token);
    if (parser->token.start != parser->previous.end || !zs_span_matches(suffix, "f")) return ZS_OK;
    if (strspn(literal.text, "0123456789") == literal.length || peek(parser).kind == ZS_TOKEN_OPEN)
        return ZS_OK;
    zs_name meaning;
    if (zs_scope_find(parser, suffix, false, &meaning) && !zs_name_is_function(meaning))
        return FAIL_HERE(parser, "'%c' is ambiguous, being both a name and C's suffix; add '*' or drop it",
                         suffix.text[0]);
    const zs_token number = parser->previous;
    zs_parser_advance(parser);
    parser->previous = number;
    return ZS_OK;
}

static zs_status read_fraction(zs_parser *parser) {
    double numerator, denominator;
    zs_token_fraction(parser->source, parser->token, &numerator, &denominator);
    ZS_TRY(zs_parser_emit_node(parser, zs_graph_number(parser->graph, numerator)));
    zs_parser_advance(parser);
    return zs_parser_emit_with(parser, ZS_OP_DIV, zs_graph_number(parser->graph, denominator));
}

static zs_status emit_meaning(zs_parser *parser, zs_name meaning) {
    if (zs_name_is_function(meaning)) return zs_scope_explain_bare_function(parser);
    if (meaning.kind == ZS_NAME_BUILTIN) return zs_parser_emit(parser, ZS_STEP_BUILTIN, meaning.value, 0);
    if (meaning.kind == ZS_NAME_ARGUMENT) return zs_parser_emit(parser, ZS_STEP_ARGUMENT, meaning.value, 0);
    if (parser->constant || (parser->in_declaration && parser->graph->nodes[meaning.value].axes))
        return FAIL_HERE(parser, "a constant is needed here, so it cannot use %s",
                         zs_show(meaning.spelling).text);
    return zs_parser_emit(parser, ZS_STEP_NODE, meaning.value, meaning.sense);
}

/* xyz as x y z. */
static zs_status read_axis_word(zs_parser *parser) {
    const zs_token word = parser->token;
    for (zs_place place = word.start; place < word.end; place++) {
        parser->token.start = place;
        parser->token.end = place + 1;
        if (place > word.start) ZS_TRY(begin_product(parser, true));
        zs_name meaning = {0};
        (void)zs_scope_find(parser, spelling(parser, parser->token), false, &meaning);
        ZS_TRY(emit_meaning(parser, meaning));
    }
    zs_parser_advance(parser);
    return ZS_OK;
}

/* At the bracket after a value that has the name of a shape. */
static zs_status begin_hiding_product(zs_parser *parser) {
    zs_pending group = bracket_of(GROUP, (zs_step){0});
    group.hides_shape = true;
    group.name = parser->previous.start;
    ZS_TRY(begin_product(parser, false));
    return zs_pending_begin(parser, group);
}

/* At a name such as log_2, log₂, log_b, or the log_ of log_{b}. */
static zs_status begin_logarithm(zs_parser *parser) {
    const zs_step step = {ZS_STEP_LOGARITHM, 0, 2};
    const zs_span word = spelling(parser, parser->token), lowered = {word.text + 3, word.length - 3};
    if (lowered.text[0] != '_') {
        double base = 0; /* the last byte of a subscript's UTF-8 ends in its digit */
        for (size_t i = 2; i < lowered.length; i += 3) base = 10 * base + (lowered.text[i] & 15);
        ZS_TRY(zs_parser_emit_node(parser, zs_graph_number(parser->graph, base)));
    } else {
        parser->token = zs_parser_token_after(parser, parser->token.start + 4);
        const zs_span base = spelling(parser, parser->token);
        zs_name meaning;
        if (parser->token.kind == ZS_TOKEN_OPEN)
            return zs_pending_begin(parser, bracket_of(FIRST_OPERAND, step));
        if (parser->token.kind == ZS_TOKEN_NUMBER)
            ZS_TRY(zs_parser_emit_node(parser, zs_number_node(parser->graph, base)));
        else if (zs_scope_find(parser, base, false, &meaning))
            ZS_TRY(emit_meaning(parser, meaning));
        else
            return FAIL_HERE(parser, "the base of this logarithm is no number or known name");
    }
    zs_parser_advance(parser);
    return begin_second_operand(parser, step);
}

static zs_status read_name(zs_parser *parser, bool *have_value) {
    const zs_span word = spelling(parser, parser->token);
    const char *signature = top(parser) ? zs_call_signature(top(parser)) : NULL;
    if (signature && peek(parser).kind == ZS_TOKEN_EQUALS)
        return FAIL_HERE(parser, "arguments are not named; write %s", signature);
    ZS_TRY(zs_scope_declare_time(parser, word));
    zs_name meaning;
    if (!zs_scope_find(parser, word, parser->token.qualified, &meaning)) {
        if (!parser->token.qualified && zs_is_axis_word(word)) return read_axis_word(parser);
        *have_value = false;
        if (zs_is_logarithm_with_base(word)) return begin_logarithm(parser);
        return zs_scope_explain_unknown(parser);
    }
    *have_value = !zs_name_is_function(meaning);
    if (!*have_value) return zs_call_begin(parser, meaning);
    ZS_TRY(emit_meaning(parser, meaning));
    zs_parser_advance(parser);
    const bool opens =
        parser->token.kind == ZS_TOKEN_OPEN && parser->source->text[parser->token.start] == '(';
    if (!opens || !zs_shape_named(parser, parser->previous.start)) return ZS_OK;
    *have_value = false;
    return begin_hiding_product(parser);
}

static zs_status missing_value(const zs_parser *parser) {
    const bool at_end = parser->token.kind == ZS_TOKEN_END;
    return FAIL_HERE(parser, "a value is missing %s '%s'", at_end ? "after" : "before",
                     zs_show(spelling(parser, at_end ? parser->previous : parser->token)).text);
}

static zs_status begin_root(zs_parser *parser, zs_op op) {
    if (peek(parser).kind != ZS_TOKEN_OPEN)
        return zs_pending_begin(parser, (zs_pending){.binding = PREFIX, .step = operation(op)});
    zs_parser_advance(parser);
    return zs_pending_begin(parser, bracket_of(LAST_OPERAND, operation(op)));
}

/* Reads a value, or something that comes before one. */
static zs_status read_value(zs_parser *parser, bool *have_value) {
    const zs_token_kind kind = parser->token.kind;
    *have_value = kind == ZS_TOKEN_NUMBER || kind == ZS_TOKEN_FRACTION || kind == ZS_TOKEN_NAME;
    switch (kind) {
    case ZS_TOKEN_NUMBER: return read_number(parser);
    case ZS_TOKEN_FRACTION: return read_fraction(parser);
    case ZS_TOKEN_NAME: return read_name(parser, have_value);
    case ZS_TOKEN_QUOTED: *have_value = true; return zs_call_read_quote(parser);
    case ZS_TOKEN_PLUS: zs_parser_advance(parser); return ZS_OK;
    case ZS_TOKEN_MINUS:
        return zs_pending_begin(parser, (zs_pending){.binding = PREFIX, .step = operation(ZS_OP_NEG)});
    case ZS_TOKEN_OPEN: return zs_pending_begin(parser, bracket_of(GROUP, (zs_step){0}));
    case ZS_TOKEN_BAR: return zs_pending_begin(parser, bracket_of(BARS, operation(ZS_OP_ABS)));
    case ZS_TOKEN_FLOOR_OPEN:
        return zs_pending_begin(parser, bracket_of(LAST_OPERAND, operation(ZS_OP_FLOOR)));
    case ZS_TOKEN_CEIL_OPEN: return zs_pending_begin(parser, bracket_of(LAST_OPERAND, operation(ZS_OP_CEIL)));
    case ZS_TOKEN_NOT:
        return zs_pending_begin(parser, (zs_pending){.binding = NEGATION, .step = {ZS_STEP_NOT, 0, 1}});
    case ZS_TOKEN_ROOT: return begin_root(parser, ZS_OP_SQRT);
    case ZS_TOKEN_CUBE_ROOT: return begin_root(parser, ZS_OP_CBRT);
    case ZS_TOKEN_FRAC:
        if (peek(parser).kind != ZS_TOKEN_OPEN) return FAIL_HERE(parser, "write a fraction as \\frac{a}{b}");
        zs_parser_advance(parser);
        return zs_pending_begin(parser, bracket_of(FIRST_OPERAND, operation(ZS_OP_DIV)));
    case ZS_TOKEN_CLOSE: /* of a call with no arguments, or after a last comma */
        if (!top(parser) || top(parser)->bracket != CALL || parser->previous.kind == ZS_TOKEN_PLUS)
            return missing_value(parser);
        return close_bracket(parser, have_value);
    default: return missing_value(parser);
    }
}

/* Operators ------------------------------------------------------------------------------------------- */

static zs_status read_infix(zs_parser *parser, zs_binding strength, zs_op op) {
    const zs_pending *outer = op == ZS_OP_DIV ? enclosing_operator(parser) : NULL;
    const zs_pending item = {
        .binding = (uint8_t)strength,
        .step = operation(op),
        .base_is_e = strength == POWER && zs_span_matches(spelling(parser, parser->previous), "e"),
        .divides_number = parser->previous.kind == ZS_TOKEN_NUMBER &&
                          (!outer || outer->binding < PRODUCT || is_step(outer, ZS_OP_MUL))};
    if (strength != POWER) ZS_TRY(zs_pending_reduce(parser, strength)); /* powers group to the right */
    ZS_TRY(zs_parser_need_number(parser, parser->token.start));
    return zs_pending_begin(parser, item);
}

static zs_status read_superscript(zs_parser *parser) {
    double exponent;
    if (!zs_token_superscript(parser->source, parser->token, &exponent))
        return FAIL_HERE(parser, "a raised exponent must be one integer of at most 15 digits; use ^(...)");
    zs_parser_advance(parser);
    return zs_parser_emit_with(parser, ZS_OP_POW, zs_graph_number(parser->graph, exponent));
}

static zs_status read_degrees(zs_parser *parser) {
    zs_parser_advance(parser);
    ZS_TRY(zs_parser_emit_with(parser, ZS_OP_DIV, zs_graph_number(parser->graph, 180)));
    return zs_parser_emit_with(parser, ZS_OP_MUL, zs_graph_pi(parser->graph));
}

/* After a value, a bar closes if it can. That reads |2|x|-1| as |2| x |-1|, which is refused. */
static zs_status read_bar(zs_parser *parser, bool *have_value) {
    const zs_pending *open = zs_pending_bracket(parser);
    const zs_token_kind next = peek(parser).kind;
    if (open && open->bracket == BARS) {
        parser->bars_may_nest |= next == ZS_TOKEN_NAME || next == ZS_TOKEN_OPEN || next == ZS_TOKEN_ROOT;
        *have_value = true;
        return close_bracket(parser, have_value);
    }
    if (parser->bars_may_nest && (next == ZS_TOKEN_PLUS || next == ZS_TOKEN_MINUS))
        return FAIL_HERE(parser, "which bars pair up is ambiguous; write abs(...)");
    return begin_product(parser, false);
}

/* p[0] would otherwise be p times 0. */
static bool is_subscript(const zs_parser *parser) {
    const char *text = parser->source->text + parser->token.start;
    if (parser->previous.kind != ZS_TOKEN_NAME || text[0] != '[') return false;
    return zs_is_digit(text[1]) && text[1 + strspn(text + 1, "0123456789")] == ']';
}

/* Reads what follows a value. */
static zs_status read_operator(zs_parser *parser, bool *have_value) {
    const zs_token_kind kind = parser->token.kind;
    *have_value = kind == ZS_TOKEN_SUPERSCRIPT || kind == ZS_TOKEN_DEGREES || zs_token_closes(parser->token);
    if (zs_token_closes(parser->token)) return close_bracket(parser, have_value);
    if (zs_token_is_relation(parser->token)) return zs_condition_read_operator(parser);
    switch (kind) {
    case ZS_TOKEN_PLUS: return read_infix(parser, SUM, ZS_OP_ADD);
    case ZS_TOKEN_MINUS: return read_infix(parser, SUM, ZS_OP_SUB);
    case ZS_TOKEN_TIMES: return read_infix(parser, PRODUCT, ZS_OP_MUL);
    case ZS_TOKEN_DIVIDE: return read_infix(parser, PRODUCT, ZS_OP_DIV);
    case ZS_TOKEN_POWER: return read_infix(parser, POWER, ZS_OP_POW);
    case ZS_TOKEN_SUPERSCRIPT: return read_superscript(parser);
    case ZS_TOKEN_DEGREES: return read_degrees(parser);
    case ZS_TOKEN_COMMA: return zs_call_read_comma(parser);
    case ZS_TOKEN_MODULO: return read_infix(parser, PRODUCT, ZS_OP_MOD);
    case ZS_TOKEN_AND:
    case ZS_TOKEN_OR:
    case ZS_TOKEN_QUESTION:
    case ZS_TOKEN_COLON: return zs_condition_read_operator(parser);
    case ZS_TOKEN_BAR: return read_bar(parser, have_value);
    case ZS_TOKEN_NOT:
    case ZS_TOKEN_NUMBER:
    case ZS_TOKEN_FRACTION:
        if (parser->source->text[parser->token.start] == '!')
            return FAIL_HERE(parser,
                             "'!' means 'not', and comes before a condition; for n! write gamma(n + 1)");
        return FAIL_HERE(parser, "an operator is missing before '%s'",
                         zs_show(spelling(parser, parser->token)).text);
    default:
        if (is_subscript(parser)) return FAIL_HERE(parser, "there are no arrays; the axes are x, y and z");
        return begin_product(parser, false);
    }
}

static bool ends_expression(const zs_parser *parser) {
    const zs_pending *open = zs_pending_bracket(parser);
    switch (parser->token.kind) {
    case ZS_TOKEN_COMMA: return (parser->in_box || parser->in_colour) && !open;
    case ZS_TOKEN_COLON: return !open || open->bracket != THEN;
    case ZS_TOKEN_EQUALS:
        return !open && (parser->defining.length || parser->in_declaration || parser->constant);
    default: return parser->token.kind == ZS_TOKEN_END;
    }
}

zs_status zs_expression_read(zs_parser *parser, bool have_value) {
    parser->bars_may_nest = parser->bars.compared = parser->bars.joined = false;
    while (!have_value || !ends_expression(parser)) {
        ZS_TRY(zs_condition_retag_token(parser, have_value));
        ZS_TRY(have_value ? read_operator(parser, &have_value) : read_value(parser, &have_value));
    }
    ZS_TRY(zs_pending_reduce(parser, GRAPH_OF));
    const zs_pending *open = top(parser);
    if (!open) return ZS_OK;
    if (parser->token.kind == ZS_TOKEN_END || open->bracket == BARS) return fail_open(parser, open);
    return FAIL_HERE(parser, "'%s' cannot be inside brackets", zs_show(spelling(parser, parser->token)).text);
}
