/* Calls of functions, with what to say when their arguments are not right. */
#include "geometry/read/formula/builtins.h"
#include "geometry/read/formula/pending.h"
#include "geometry/read/number.h"

static zs_status fail_decimal_comma(const zs_parser *parser, zs_place start) {
    const zs_token whole = zs_token_read(parser->source, start);
    const zs_shown left = zs_show(spelling(parser, whole));
    const zs_shown right = shown_at(parser, whole.end + 1);
    if (strlen(right.text) == 3 && left.text[0] != '0')
        return ZS_FAIL_AT(parser->source, whole.end,
                          "this looks like a decimal comma; write %s.%s, or %s%s if it marks thousands",
                          left.text, right.text, left.text, right.text);
    return ZS_FAIL_AT(parser->source, whole.end, "this looks like a decimal comma; write %s.%s", left.text,
                      right.text);
}

const char *zs_call_signature(const zs_pending *item) {
    return item->step.kind == ZS_STEP_BUILTIN ? zs_builtin_shape_signature(&zs_builtins[item->step.value])
                                              : NULL;
}

/* Whether it is a call of a built-in function whose arguments may be conditions. */
static bool takes_conditions(const zs_pending *call) {
    return zs_call_signature(call) ||
           (call->step.kind == ZS_STEP_BUILTIN && zs_builtin_chooses(&zs_builtins[call->step.value]));
}

static bool takes_quotes(const zs_pending *call) {
    return call->bracket == CALL && call->step.kind == ZS_STEP_BUILTIN &&
           zs_builtins[call->step.value].build_quoted;
}

zs_status zs_call_read_quote(zs_parser *parser) {
    zs_quotes *quotes = &parser->program.quotes;
    const zs_token quote = parser->token;
    if (!top(parser) || top(parser)->binding != BRACKET || !takes_quotes(top(parser)) ||
        (parser->previous.kind != ZS_TOKEN_OPEN && parser->previous.kind != ZS_TOKEN_COMMA))
        return zs_token_explain(parser->source, quote);
    quotes->folder = parser->source->folder;
    ZS_TRY(zs_parser_emit(parser, ZS_STEP_NODE, quotes->texts.count, ZS_SENSE_QUOTE));
    ZS_TRY(ZS_PUSH(quotes->texts, zs_source_span(parser->source, quote.start + 1, quote.end - 1)));
    zs_parser_advance(parser);
    if (parser->token.kind == ZS_TOKEN_COMMA || parser->token.kind == ZS_TOKEN_CLOSE) return ZS_OK;
    return FAIL_HERE(parser, "a comma or the closing bracket belongs here");
}

static zs_status end_argument(const zs_parser *parser, zs_pending *call) {
    call->step.count++;
    return call->step.kind == ZS_STEP_CALL || takes_conditions(call)
               ? ZS_OK
               : zs_parser_need_number(parser, call->name);
}

/* The signature of the shape whose argument the open square brackets start, as in box([1, 2, 3]); or NULL. */
static const char *shape_given_list(const zs_parser *parser) {
    for (uint32_t i = parser->pending.count; i > 0; i--) {
        const zs_pending *open = &parser->pending.items[i - 1];
        if (open->bracket == CALL) return zs_call_signature(open);
        if (open->binding != BRACKET || parser->source->text[open->place] != '[') break;
    }
    return NULL;
}

const zs_builtin *zs_shape_named(const zs_parser *parser, zs_place name) {
    const zs_builtin *builtin = zs_builtin_find(spelling(parser, zs_token_read(parser->source, name)));
    return builtin && zs_builtin_shape_signature(builtin) ? builtin : NULL;
}

static zs_status fail_hidden_shape(const zs_parser *parser, zs_place name) {
    return ZS_FAIL_AT(parser->source, name, "your own '%s' hides %s; rename it, or write '*' for a product",
                      shown_at(parser, name).text, zs_builtin_shape_signature(zs_shape_named(parser, name)));
}

zs_status zs_call_read_comma(zs_parser *parser) {
    ZS_TRY(zs_pending_reduce(parser, GRAPH_OF));
    const zs_token before = parser->previous;
    const char *text = parser->source->text;
    const bool decimal = before.kind == ZS_TOKEN_NUMBER && zs_is_digit(text[parser->token.end]) &&
                         before.start + strspn(text + before.start, "0123456789") == parser->token.start;
    zs_pending *call = top(parser);
    if (!call || call->bracket != CALL) {
        if (parser->in_box) return zs_declaration_fail_range(parser->source, parser->token.start);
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
    ZS_TRY(end_argument(parser, call));
    zs_parser_advance(parser);
    return ZS_OK;
}

zs_status zs_call_end(zs_parser *parser, zs_pending call, bool after_value) {
    /* After "sphere = sphere(1)", sphere(2) would be twice that value, which has the same radius. */
    if (call.hides_shape)
        return parser->calls_shapes && zs_shape_named(parser, call.name)->fewest == 1
                   ? fail_hidden_shape(parser, call.name)
                   : ZS_OK;
    if (after_value) ZS_TRY(end_argument(parser, &call));
    const bool builtin = call.step.kind == ZS_STEP_BUILTIN;
    const uint32_t index = call.step.value, count = call.step.count;
    const uint32_t fewest = builtin ? zs_builtins[index].fewest : parser->program.routines.items[index].arity;
    const uint32_t most = builtin ? zs_builtins[index].most : fewest;
    const char *signature = zs_call_signature(&call);
    if (count >= fewest && count <= most) {
        parser->calls_shapes |= signature != NULL;
        if (takes_conditions(&call)) ZS_TRY(zs_parser_emit(parser, ZS_STEP_ERROR_PLACE, call.name, 0));
        if (takes_quotes(&call))
            ZS_TRY(zs_parser_emit(parser, ZS_STEP_ERROR_PLACE,
                                  zs_token_read(parser->source, call.place + 1).start, 0));
        ZS_TRY(zs_parser_emit(parser, call.step.kind, index, count));
        return call.exponent == ZS_NO_NODE ? ZS_OK : zs_parser_emit_with(parser, ZS_OP_POW, call.exponent);
    }
    const bool decimal = count > most && call.decimal_comma != ZS_NOWHERE;
    if (decimal && !signature) return fail_decimal_comma(parser, call.decimal_comma);
    const zs_source *source = parser->source;
    const zs_shown name = shown_at(parser, call.name);
    if (builtin && count == 2 && zs_span_matches(zs_span_of(zs_builtins[index].name), "log"))
        return ZS_FAIL_AT(source, call.name, "'%s' takes 1 argument, not 2; write its base as in log_2(x)",
                          name.text);
    const uint32_t bound = count < fewest ? fewest : most;
    const char *manner = fewest == most ? "" : count < fewest ? "at least " : "at most ";
    return ZS_FAIL_AT(source, call.name, "'%s' takes %s%u argument%s, not %u%s%s%s", name.text, manner, bound,
                      bound == 1 ? "" : "s", count, signature ? "; write " : "", signature ? signature : "",
                      decimal ? ", with a point for any decimal comma" : "");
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

zs_status zs_call_begin(zs_parser *parser, zs_name function) {
    const zs_step_kind kind = function.kind == ZS_NAME_BUILTIN ? ZS_STEP_BUILTIN : ZS_STEP_CALL;
    zs_pending call = bracket_of(CALL, (zs_step){kind, function.value, 0});
    call.name = parser->token.start;
    zs_token next = peek(parser);
    if (next.kind == ZS_TOKEN_POWER || next.kind == ZS_TOKEN_SUPERSCRIPT)
        ZS_TRY(read_function_exponent(parser, &next, &call.exponent));
    if (next.kind != ZS_TOKEN_OPEN) return zs_scope_explain_bare_function(parser);
    const char *text = parser->source->text;
    if (call.name > 0 && text[call.name - 1] == '\\' && text[next.start] == '[') {
        if (kind != ZS_STEP_BUILTIN || !zs_span_matches(function.spelling, "sqrt") ||
            call.exponent != ZS_NO_NODE)
            return FAIL_HERE(parser, "of LaTeX's optional arguments only that of \\sqrt[n]{x} is read");
        call = bracket_of(FIRST_OPERAND, (zs_step){ZS_STEP_ROOT, 0, 2});
    }
    parser->token = next;
    ZS_TRY(zs_pending_begin(parser, call));
    if (takes_quotes(&call) && parser->token.kind != ZS_TOKEN_QUOTED)
        return FAIL_HERE(parser, "text in quotes belongs here, as in %s", zs_builtins[function.value].usage);
    return ZS_OK;
}
