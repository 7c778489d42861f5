/* Expressions to postfix code, by operator precedence. Brackets and operators wait on a stack in the heap, so
 * nesting costs no call stack. The reader alternates between read_value and read_operator. */
#include "geometry/read/builtins.h"
#include "geometry/read/fields.h"
#include "geometry/read/number.h"
#include "geometry/read/parser.h"

/* Operators, from the loosest to the tightest. A bracket stops every operator outside it. */
typedef enum binding { BRACKET, SUM, PRODUCT, PREFIX, POWER } binding;

typedef enum bracket { GROUP, BARS, RADICAND, CALL, NUMERATOR, DENOMINATOR } bracket;

typedef struct zs_pending {
    uint8_t binding, bracket;
    bool base_is_e;         /* of a power */
    bool hides_shape;       /* of a group: it follows `name`, a value that is called as a shape is */
    zs_step step;           /* emitted when it is complete; a call counts its arguments here */
    zs_place place;         /* of the bracket or the operator */
    zs_place name;          /* of a called function */
    zs_place decimal_comma; /* the start of a "0,5" among a call's arguments, or ZS_NOWHERE */
    zs_node_id exponent;    /* the 2 of sin^2(x), or ZS_NO_NODE */
} pending;

#define FAIL_HERE(parser, ...) ZS_FAIL_AT((parser)->source, (parser)->token.start, __VA_ARGS__)

static zs_span spelling(const zs_parser *parser, zs_token token) {
    return zs_token_span(parser->source, token);
}

static zs_token peek(const zs_parser *parser) {
    return zs_parser_token_after(parser, parser->token.end);
}

static pending *top(const zs_parser *parser) {
    return parser->pending.count ? &parser->pending.items[parser->pending.count - 1] : NULL;
}

static zs_step operation(zs_op op, uint32_t count) {
    return (zs_step){ZS_STEP_OPERATION, op, count};
}

static zs_status emit(zs_parser *parser, zs_step step) {
    return zs_parser_emit(parser, step.kind, step.value, step.count);
}

static zs_status emit_node(zs_parser *parser, zs_node_id node) {
    ZS_TRY(zs_source_locate(parser->source, parser->token.start, parser->graph->status));
    return zs_parser_emit(parser, ZS_STEP_NODE, node, 0);
}

/* Applies op to the last value and a constant. */
static zs_status emit_with(zs_parser *parser, zs_op op, zs_node_id constant) {
    ZS_TRY(emit_node(parser, constant));
    return emit(parser, operation(op, 2));
}

static zs_status push(zs_parser *parser, pending item) {
    if (parser->pending.count == ZS_MAX_NESTING)
        return ZS_LIMIT_AT(parser->source, parser->token.start,
                           "brackets and operators are nested past the limit of %u", ZS_MAX_NESTING);
    item.place = parser->token.start;
    return ZS_PUSH(parser->pending, item);
}

static pending bracket_of(bracket kind, zs_step step) {
    return (pending){
        .bracket = (uint8_t)kind, .step = step, .decimal_comma = ZS_NOWHERE, .exponent = ZS_NO_NODE};
}

/* Pushes what the current token starts, and moves past it. */
static zs_status begin(zs_parser *parser, pending item) {
    ZS_TRY(push(parser, item));
    zs_parser_advance(parser);
    return ZS_OK;
}

/* Completes the waiting operators that bind at least as tightly as loosest. */
static zs_status reduce(zs_parser *parser, binding loosest) {
    for (; top(parser) && top(parser)->binding >= loosest; parser->pending.count--)
        ZS_TRY(emit(parser, top(parser)->step));
    return ZS_OK;
}

static bool is_step(const pending *item, zs_op op) {
    return item && item->binding != BRACKET && item->step.value == (uint32_t)op;
}

/* Products with no sign ------------------------------------------------------------------------------- */

/* The innermost waiting operator other than a minus sign. */
static const pending *enclosing_operator(const zs_parser *parser) {
    for (uint32_t i = parser->pending.count; i > 0; i--)
        if (!is_step(&parser->pending.items[i - 1], ZS_OP_NEG)) return &parser->pending.items[i - 1];
    return NULL;
}

/* Such a product binds like '*'. Where readers on paper would disagree with that, it is refused. */
static zs_status begin_product(zs_parser *parser, bool within_word) {
    const pending *outer = enclosing_operator(parser);
    const bool touching = parser->previous.end == parser->token.start;
    const bool after_number = parser->previous.kind == ZS_TOKEN_NUMBER;
    if (is_step(outer, ZS_OP_POW) && (within_word || (outer->base_is_e && touching && after_number)))
        return FAIL_HERE(parser, "where the exponent ends is ambiguous; add brackets: a^(b c) or (a^b) c");
    if (is_step(outer, ZS_OP_SQRT) && within_word)
        return FAIL_HERE(parser, "where the root ends is ambiguous; add brackets: √(a b) or √(a) b");
    ZS_TRY(reduce(parser, PREFIX));
    if (is_step(top(parser), ZS_OP_DIV))
        return FAIL_HERE(parser, "a product after '/' is ambiguous; add brackets: a/(b c) or (a/b) c");
    ZS_TRY(reduce(parser, PRODUCT));
    return push(parser, (pending){.binding = PRODUCT, .step = operation(ZS_OP_MUL, 2)});
}

/* Commas and closing brackets -------------------------------------------------------------------------- */

static zs_status fail_decimal_comma(const zs_parser *parser, zs_place start) {
    const zs_token whole = zs_token_read(parser->source, start);
    const zs_shown left = zs_show(spelling(parser, whole));
    const zs_shown right = zs_show(spelling(parser, zs_token_read(parser->source, whole.end + 1)));
    if (strlen(right.text) == 3 && left.text[0] != '0')
        return ZS_FAIL_AT(parser->source, whole.end,
                          "this looks like a decimal comma; write %s.%s, or %s%s if it marks thousands",
                          left.text, right.text, left.text, right.text);
    return ZS_FAIL_AT(parser->source, whole.end, "this looks like a decimal comma; write %s.%s", left.text,
                      right.text);
}

static const char *shape_signature(zs_step call) {
    return call.kind == ZS_STEP_BUILTIN ? zs_builtin_shape_signature(&zs_builtins[call.value]) : NULL;
}

/* The signature of the shape whose argument the open square brackets start, as in box([1, 2, 3]); or NULL. */
static const char *shape_given_list(const zs_parser *parser) {
    for (uint32_t i = parser->pending.count; i > 0; i--) {
        const pending *open = &parser->pending.items[i - 1];
        if (open->bracket == CALL) return shape_signature(open->step);
        if (open->binding != BRACKET || parser->source->text[open->place] != '[') break;
    }
    return NULL;
}

static const zs_builtin *shape_named(const zs_parser *parser, zs_place name) {
    const zs_builtin *builtin = zs_builtin_find(spelling(parser, zs_token_read(parser->source, name)));
    return builtin && zs_builtin_shape_signature(builtin) ? builtin : NULL;
}

static zs_status fail_hidden_shape(const zs_parser *parser, zs_place name) {
    return ZS_FAIL_AT(parser->source, name, "your own '%s' hides %s; rename it, or write '*' for a product",
                      zs_show(spelling(parser, zs_token_read(parser->source, name))).text,
                      zs_builtin_shape_signature(shape_named(parser, name)));
}

static zs_status read_comma(zs_parser *parser) {
    ZS_TRY(reduce(parser, SUM));
    const zs_token before = parser->previous;
    const char *text = parser->source->text;
    const bool decimal = before.kind == ZS_TOKEN_NUMBER && zs_is_digit(text[parser->token.end]) &&
                         before.start + strspn(text + before.start, "0123456789") == parser->token.start;
    pending *call = top(parser);
    if (!call || call->bracket != CALL) {
        if (parser->in_box) return zs_declarations_fail_range(parser);
        if (call && call->hides_shape) return fail_hidden_shape(parser, call->name);
        const char *signature = call ? shape_given_list(parser) : NULL;
        if (signature)
            return ZS_FAIL_AT(parser->source, call->place, "there are no lists; write %s", signature);
        if (decimal) return fail_decimal_comma(parser, before.start);
        const bool defines = !call && zs_parser_token_after(parser, peek(parser).end).kind == ZS_TOKEN_EQUALS;
        return FAIL_HERE(parser, "a comma belongs only between the arguments of a function%s",
                         defines ? "; end each definition with ';' or a line break" : "");
    }
    if (decimal) call->decimal_comma = before.start;
    call->step.count++;
    zs_parser_advance(parser);
    return ZS_OK;
}

static zs_status end_call(zs_parser *parser, pending call) {
    const bool builtin = call.step.kind == ZS_STEP_BUILTIN;
    const uint32_t index = call.step.value, count = call.step.count;
    const uint32_t fewest = builtin ? zs_builtins[index].fewest : parser->program.routines.items[index].arity;
    const uint32_t most = builtin ? zs_builtins[index].most : fewest;
    const char *signature = shape_signature(call.step);
    if (count >= fewest && count <= most) {
        parser->calls_shapes |= signature != NULL;
        if (signature) ZS_TRY(zs_parser_emit(parser, ZS_STEP_BLAME, call.name, 0));
        ZS_TRY(emit(parser, call.step));
        return call.exponent == ZS_NO_NODE ? ZS_OK : emit_with(parser, ZS_OP_POW, call.exponent);
    }
    const bool decimal = count > most && call.decimal_comma != ZS_NOWHERE;
    if (decimal && !signature) return fail_decimal_comma(parser, call.decimal_comma);
    const zs_source *source = parser->source;
    const zs_shown name = zs_show(spelling(parser, zs_token_read(source, call.name)));
    const uint32_t bound = count < fewest ? fewest : most;
    const char *manner = fewest == most ? "" : count < fewest ? "at least " : "at most ";
    return ZS_FAIL_AT(source, call.name, "'%s' takes %s%u argument%s, not %u%s%s%s", name.text, manner, bound,
                      bound == 1 ? "" : "s", count, signature ? "; write " : "", signature ? signature : "",
                      decimal ? ", with a point for any decimal comma" : "");
}

/* On entry *have_value says whether a value comes just before the bracket. */
static zs_status close_bracket(zs_parser *parser, bool *have_value) {
    ZS_TRY(reduce(parser, SUM));
    const char *text = parser->source->text, closer = text[parser->token.start];
    if (!top(parser)) return FAIL_HERE(parser, "this '%c' closes no bracket", closer);
    pending open = parser->pending.items[--parser->pending.count];
    const char opener = text[open.place];
    if (!zs_brackets_pair(opener, closer))
        return ZS_FAIL_AT(parser->source, open.place, "this '%c' is still open at the next '%c'", opener,
                          closer);
    /* After "sphere = sphere(1)", sphere(2) would be twice that value, which has the same radius. */
    if (open.hides_shape && parser->calls_shapes && shape_named(parser, open.name)->fewest == 1)
        return fail_hidden_shape(parser, open.name);
    open.step.count += open.bracket == CALL && *have_value;
    *have_value = open.bracket != NUMERATOR;
    zs_parser_advance(parser);
    if (open.bracket == CALL) return end_call(parser, open);
    if (open.bracket != NUMERATOR) return open.bracket == GROUP ? ZS_OK : emit(parser, open.step);
    if (parser->token.kind != ZS_TOKEN_OPEN) return FAIL_HERE(parser, "write a fraction as \\frac{a}{b}");
    return begin(parser, bracket_of(DENOMINATOR, operation(ZS_OP_DIV, 2)));
}

/* Values ---------------------------------------------------------------------------------------------- */

static zs_status read_number(zs_parser *parser) {
    const zs_span literal = spelling(parser, parser->token);
    ZS_TRY(emit_node(parser, zs_number_node(parser->graph, literal)));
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
    ZS_TRY(emit_node(parser, zs_graph_number(parser->graph, numerator)));
    zs_parser_advance(parser);
    return emit_with(parser, ZS_OP_DIV, zs_graph_number(parser->graph, denominator));
}

static zs_status emit_meaning(zs_parser *parser, zs_name meaning) {
    if (zs_name_is_function(meaning)) {
        zs_scope_explain_bare_function(parser);
        return ZS_BAD_INPUT;
    }
    if (meaning.kind == ZS_NAME_BUILTIN) return zs_parser_emit(parser, ZS_STEP_BUILTIN, meaning.value, 0);
    if (meaning.kind == ZS_NAME_ARGUMENT) return zs_parser_emit(parser, ZS_STEP_ARGUMENT, meaning.value, 0);
    if (parser->constant || (parser->in_declaration && parser->graph->nodes[meaning.value].axes))
        return FAIL_HERE(parser, "a constant is needed here, so it cannot use %s",
                         zs_show(meaning.spelling).text);
    return emit_node(parser, meaning.value);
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

/* The exponent of sin^2(x) or sin²(x), given the token after the name. Moves *token past it. */
static zs_status read_function_exponent(zs_parser *parser, zs_token *token, zs_node_id *exponent) {
    const zs_place place = token->start;
    double lo = 0, hi = 0;
    if (token->kind == ZS_TOKEN_POWER) {
        *token = zs_parser_token_after(parser, token->end);
        const bool braced = token->kind == ZS_TOKEN_OPEN;
        if (braced) *token = zs_parser_token_after(parser, token->end);
        if (token->kind == ZS_TOKEN_NUMBER) zs_number_enclose(spelling(parser, *token), &lo, &hi);
        if (braced) *token = zs_parser_token_after(parser, token->end);
        if (braced && token->kind != ZS_TOKEN_CLOSE) lo = 0;
    } else if (zs_token_superscript(parser->source, *token, &lo)) {
        hi = lo;
    }
    if (lo <= 0 || lo != hi)
        return ZS_FAIL_AT(parser->source, place, "this power of a function is ambiguous; write %s(...)^n",
                          zs_show(spelling(parser, parser->token)).text);
    *exponent = zs_graph_number(parser->graph, lo);
    *token = zs_parser_token_after(parser, token->end);
    return zs_source_locate(parser->source, place, parser->graph->status);
}

static zs_status begin_call(zs_parser *parser, zs_name function) {
    const zs_step_kind kind = function.kind == ZS_NAME_BUILTIN ? ZS_STEP_BUILTIN : ZS_STEP_CALL;
    pending call = bracket_of(CALL, (zs_step){kind, function.value, 0});
    call.name = parser->token.start;
    zs_token next = peek(parser);
    if (next.kind == ZS_TOKEN_POWER || next.kind == ZS_TOKEN_SUPERSCRIPT)
        ZS_TRY(read_function_exponent(parser, &next, &call.exponent));
    if (next.kind != ZS_TOKEN_OPEN) {
        zs_scope_explain_bare_function(parser);
        return ZS_BAD_INPUT;
    }
    if (call.name > 0 && parser->source->text[call.name - 1] == '\\' &&
        parser->source->text[next.start] == '[')
        return FAIL_HERE(parser, "LaTeX's optional arguments are not read; for a root write x^(1/n)");
    parser->token = next;
    return begin(parser, call);
}

/* At the bracket after a value that has the name of a shape. */
static zs_status begin_hiding_product(zs_parser *parser) {
    pending group = bracket_of(GROUP, (zs_step){0});
    group.hides_shape = true, group.name = parser->previous.start;
    ZS_TRY(begin_product(parser, false));
    return begin(parser, group);
}

static zs_status read_name(zs_parser *parser, bool *have_value) {
    const zs_span word = spelling(parser, parser->token);
    const pending *open = top(parser);
    if (open && shape_signature(open->step) && peek(parser).kind == ZS_TOKEN_EQUALS)
        return FAIL_HERE(parser, "arguments are not named; write %s", shape_signature(open->step));
    ZS_TRY(zs_parser_admit_time(parser, word));
    zs_name meaning;
    if (!zs_scope_find(parser, word, parser->token.qualified, &meaning)) {
        if (!parser->token.qualified && zs_is_axis_word(word)) return read_axis_word(parser);
        zs_scope_explain_unknown(parser);
        return ZS_BAD_INPUT;
    }
    *have_value = !zs_name_is_function(meaning);
    if (meaning.kind == ZS_NAME_BUILTIN && zs_builtins[meaning.value].build == zs_builtin_field) {
        ZS_TRY(begin_call(parser, meaning));
        return *have_value = true, zs_field_names_read(parser);
    }
    if (!*have_value) return begin_call(parser, meaning);
    ZS_TRY(emit_meaning(parser, meaning));
    zs_parser_advance(parser);
    const bool opens =
        parser->token.kind == ZS_TOKEN_OPEN && parser->source->text[parser->token.start] == '(';
    if (!opens || !shape_named(parser, parser->previous.start)) return ZS_OK;
    return *have_value = false, begin_hiding_product(parser);
}

static zs_status missing_value(const zs_parser *parser) {
    const zs_token token = parser->token;
    if (token.kind != ZS_TOKEN_END)
        return FAIL_HERE(parser, "a value is missing before '%s'", zs_show(spelling(parser, token)).text);
    return FAIL_HERE(parser, "a value is missing after '%s'",
                     zs_show(spelling(parser, parser->previous)).text);
}

/* Reads a value, or something that comes before one. */
static zs_status read_value(zs_parser *parser, bool *have_value) {
    const zs_token_kind kind = parser->token.kind;
    *have_value = kind == ZS_TOKEN_NUMBER || kind == ZS_TOKEN_FRACTION || kind == ZS_TOKEN_NAME;
    switch (kind) {
    case ZS_TOKEN_NUMBER: return read_number(parser);
    case ZS_TOKEN_FRACTION: return read_fraction(parser);
    case ZS_TOKEN_NAME: return read_name(parser, have_value);
    case ZS_TOKEN_QUOTED: return zs_token_explain(parser->source, parser->token), ZS_BAD_INPUT;
    case ZS_TOKEN_PLUS: zs_parser_advance(parser); return ZS_OK;
    case ZS_TOKEN_MINUS: return begin(parser, (pending){.binding = PREFIX, .step = operation(ZS_OP_NEG, 1)});
    case ZS_TOKEN_OPEN: return begin(parser, bracket_of(GROUP, (zs_step){0}));
    case ZS_TOKEN_BAR: return begin(parser, bracket_of(BARS, operation(ZS_OP_ABS, 1)));
    case ZS_TOKEN_ROOT:
        if (peek(parser).kind != ZS_TOKEN_OPEN)
            return begin(parser, (pending){.binding = PREFIX, .step = operation(ZS_OP_SQRT, 1)});
        zs_parser_advance(parser);
        return begin(parser, bracket_of(RADICAND, operation(ZS_OP_SQRT, 1)));
    case ZS_TOKEN_FRAC:
        if (peek(parser).kind != ZS_TOKEN_OPEN) return FAIL_HERE(parser, "write a fraction as \\frac{a}{b}");
        zs_parser_advance(parser);
        return begin(parser, bracket_of(NUMERATOR, (zs_step){0}));
    case ZS_TOKEN_CLOSE: /* of a call with no arguments, or after a last comma */
        if (!top(parser) || top(parser)->bracket != CALL || parser->previous.kind == ZS_TOKEN_PLUS)
            return missing_value(parser);
        return close_bracket(parser, have_value);
    default: return missing_value(parser);
    }
}

/* Operators ------------------------------------------------------------------------------------------- */

static zs_status read_infix(zs_parser *parser, binding strength, zs_op op) {
    if (strength != POWER) ZS_TRY(reduce(parser, strength)); /* powers group to the right */
    const bool base_is_e = strength == POWER && zs_span_matches(spelling(parser, parser->previous), "e");
    return begin(parser,
                 (pending){.binding = (uint8_t)strength, .step = operation(op, 2), .base_is_e = base_is_e});
}

static zs_status read_superscript(zs_parser *parser) {
    double exponent;
    if (!zs_token_superscript(parser->source, parser->token, &exponent))
        return FAIL_HERE(parser, "a raised exponent must be one integer of at most 15 digits; use ^(...)");
    zs_parser_advance(parser);
    return emit_with(parser, ZS_OP_POW, zs_graph_number(parser->graph, exponent));
}

static zs_status read_degrees(zs_parser *parser) {
    zs_parser_advance(parser);
    ZS_TRY(emit_with(parser, ZS_OP_DIV, zs_graph_number(parser->graph, 180)));
    return emit_with(parser, ZS_OP_MUL, zs_graph_pi(parser->graph));
}

/* After a value, a bar closes if it can. That reads |2|x|-1| as |2| x |-1|, which is refused. */
static zs_status read_bar(zs_parser *parser, bool *have_value) {
    uint32_t depth = parser->pending.count;
    while (depth > 0 && parser->pending.items[depth - 1].binding != BRACKET) depth--;
    const zs_token_kind next = peek(parser).kind;
    if (depth > 0 && parser->pending.items[depth - 1].bracket == BARS) {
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
    *have_value = kind == ZS_TOKEN_SUPERSCRIPT || kind == ZS_TOKEN_DEGREES || kind == ZS_TOKEN_CLOSE;
    switch (kind) {
    case ZS_TOKEN_PLUS: return read_infix(parser, SUM, ZS_OP_ADD);
    case ZS_TOKEN_MINUS: return read_infix(parser, SUM, ZS_OP_SUB);
    case ZS_TOKEN_TIMES: return read_infix(parser, PRODUCT, ZS_OP_MUL);
    case ZS_TOKEN_DIVIDE: return read_infix(parser, PRODUCT, ZS_OP_DIV);
    case ZS_TOKEN_POWER: return read_infix(parser, POWER, ZS_OP_POW);
    case ZS_TOKEN_SUPERSCRIPT: return read_superscript(parser);
    case ZS_TOKEN_DEGREES: return read_degrees(parser);
    case ZS_TOKEN_COMMA: return read_comma(parser);
    case ZS_TOKEN_CLOSE: return close_bracket(parser, have_value);
    case ZS_TOKEN_BAR: return read_bar(parser, have_value);
    case ZS_TOKEN_NUMBER:
    case ZS_TOKEN_FRACTION:
        return FAIL_HERE(parser, "an operator is missing before '%s'",
                         zs_show(spelling(parser, parser->token)).text);
    default:
        if (is_subscript(parser)) return FAIL_HERE(parser, "there are no arrays; the axes are x, y and z");
        return begin_product(parser, false);
    }
}

static bool inside_brackets(const zs_parser *parser) {
    for (uint32_t i = parser->pending.count; i > 0; i--)
        if (parser->pending.items[i - 1].binding == BRACKET) return true;
    return false;
}

static bool ends_expression(const zs_parser *parser) {
    const zs_token_kind kind = parser->token.kind;
    if (kind == ZS_TOKEN_COMMA) return (parser->in_box || parser->in_colour) && !inside_brackets(parser);
    return kind == ZS_TOKEN_END || kind == ZS_TOKEN_COLON || zs_token_is_relation(parser->token);
}

zs_status zs_expression_read(zs_parser *parser) {
    parser->bars_may_nest = false;
    bool have_value = false;
    while (!have_value || !ends_expression(parser))
        ZS_TRY(have_value ? read_operator(parser, &have_value) : read_value(parser, &have_value));
    ZS_TRY(reduce(parser, SUM));
    const pending *open = top(parser);
    if (!open) return ZS_OK;
    if (parser->token.kind != ZS_TOKEN_END && open->bracket != BARS)
        return FAIL_HERE(parser, "'%s' cannot be inside brackets",
                         zs_show(spelling(parser, parser->token)).text);
    return ZS_FAIL_AT(parser->source, open->place, "this '%c' is never closed",
                      parser->source->text[open->place]);
}
