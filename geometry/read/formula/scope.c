/* What a name means in formula text, and what to say when it means nothing. */
#include <stdio.h>

#include "geometry/read/formula/builtins.h"
#include "geometry/read/formula/parser.h"

/* The longest word in which we look for two names run together, or cut in two. */
enum { LONGEST_PAIR = 48 };

bool zs_is_axis_word(zs_span word) {
    for (size_t i = 0; i < word.length; i++)
        if (zs_axis_of((zs_span){word.text + i, 1}) < 0) return false;
    return true;
}

bool zs_is_logarithm_with_base(zs_span word) {
    if (word.length < 4 || !zs_span_matches((zs_span){word.text, 3}, "log")) return false;
    if (word.text[3] == '_') return true;
    int c = 0x2080;
    for (size_t i = 3; i < word.length && c >= 0x2080 && c <= 0x2089;)
        i += zs_utf8_read(word.text + i, word.length - i, &c);
    return c >= 0x2080 && c <= 0x2089 && word.length <= 3 + 3 * 15;
}

static bool find_own(zs_parser *parser, zs_span word, zs_name *meaning) {
    zs_name *name = zs_names_find(&parser->arguments, word);
    if (!name) name = zs_names_find(parser->names, word);
    const int axis = zs_axis_of(word);
    if (!name && axis >= 0) /* X is x, also where x is an argument */
        name = zs_names_find(&parser->arguments, (zs_span){&"xyz"[axis], 1});
    if (name) {
        name->used = true;
        *meaning = *name;
    } else if (axis >= 0) {
        *meaning = (zs_name){.spelling = word, .kind = ZS_NAME_VALUE, .value = zs_graph_axis(axis)};
    }
    return name || axis >= 0;
}

bool zs_scope_find(zs_parser *parser, zs_span word, bool qualified, zs_name *meaning) {
    if (!qualified && find_own(parser, word, meaning)) return true;
    const zs_builtin *builtin = zs_builtin_find(word);
    if (!builtin) return false;
    *meaning =
        (zs_name){.spelling = word, .kind = ZS_NAME_BUILTIN, .value = (uint32_t)(builtin - zs_builtins)};
    return true;
}

bool zs_name_is_function(zs_name meaning) {
    return meaning.kind == ZS_NAME_FUNCTION ||
           (meaning.kind == ZS_NAME_BUILTIN && zs_builtins[meaning.value].most > 0);
}

zs_status zs_scope_add_parameter(zs_graph *graph, zs_names *names, zs_span word, zs_place place,
                                 zs_node_id value) {
    char *terminated = strndup(word.text, word.length);
    if (!terminated) return ZS_FAIL_MEMORY();
    const zs_node_id node = zs_graph_parameter(graph, terminated, value);
    free(terminated);
    ZS_TRY(graph->status);
    const zs_span kept = zs_span_of(graph->nodes[node].text);
    return zs_names_add(
        names, (zs_name){.spelling = kept, .kind = ZS_NAME_PARAMETER, .value = node, .place = place});
}

zs_status zs_scope_declare_time(zs_parser *parser, zs_span word) {
    zs_name meaning;
    if (!parser->source->has_time || parser->token.qualified || word.length != 1 || word.text[0] != 't' ||
        zs_scope_find(parser, word, false, &meaning) ||
        (parser->defining.length == 1 && parser->defining.text[0] == 't'))
        return ZS_OK;
    const zs_node_id zero = zs_graph_number(parser->graph, 0);
    ZS_TRY(zs_scope_add_parameter(parser->graph, parser->names, word, parser->token.start, zero));
    return ZS_PUSH(parser->declared_values, zs_names_find(parser->names, word)->value);
}

/* The place of a definition of word after the current statement, or ZS_NOWHERE. */
static zs_place later_definition(const zs_parser *parser, zs_span word) {
    const zs_source *source = parser->source;
    zs_statement statement = {.end = parser->end};
    while (zs_statement_follows(source, statement.end) &&
           zs_statement_find(source, parser->names, statement.end, &statement) == ZS_OK)
        if (statement.has_head && zs_span_equals(statement.head.word, word)) return statement.head.name.start;
    return ZS_NOWHERE;
}

/* For "ax", "sinx" and "x2". */
static void hint_at_split(zs_parser *parser, zs_span word, zs_hint *hint) {
    for (size_t cut = word.length - 1; cut > 0 && word.length <= LONGEST_PAIR; cut--) {
        const zs_span left = {word.text, cut}, right = {word.text + cut, word.length - cut};
        zs_name first, second;
        if (!zs_scope_find(parser, left, false, &first)) continue;
        const bool call = zs_name_is_function(first);
        const bool exponent = zs_axis_of(left) >= 0 && right.length == 1 && zs_is_digit(right.text[0]);
        if (!exponent && !zs_is_axis_word(right) && (call || !zs_scope_find(parser, right, false, &second)))
            continue;
        const char *between = call ? "(" : exponent ? "^" : "*";
        (void)snprintf(hint->text, sizeof hint->text, "; did you mean '%s%s%s%s'?", zs_show(left).text,
                       between, zs_show(right).text, call ? ")" : "");
        return;
    }
}

/* What other modellers call our shapes. */
static const char *const foreign_shapes[][2] = {{"cube", "box"},
                                                {"cuboid", "box"},
                                                {"subtract", "difference"},
                                                {"move", "translate"},
                                                {"linear_extrude", "extrude"},
                                                {"rotate_extrude", "revolve"}};

/* Suggests functions before a bracket, and values elsewhere. */
static zs_hint hint_at_nearest(const zs_parser *parser, zs_span word, bool called) {
    zs_suggestion suggestion = {.word = word};
    const zs_names *const tables[] = {&parser->arguments, parser->names};
    for (size_t table = 0; table < 2; table++)
        for (uint32_t i = 0; i < tables[table]->list.count; i++) {
            const zs_name name = tables[table]->list.items[i];
            if (!parser->token.qualified && (zs_name_is_function(name) == called || word.length > 3))
                zs_suggestion_offer(&suggestion, name.spelling);
        }
    for (size_t i = 0; i < sizeof foreign_shapes / sizeof *foreign_shapes; i++)
        if (called && !suggestion.best.text && zs_span_matches(word, foreign_shapes[i][0]))
            return zs_suggestion_hint(&(zs_suggestion){.best = zs_span_of(foreign_shapes[i][1])});
    const bool ascii = (unsigned char)word.text[0] < 0x80;
    for (const zs_builtin *row = zs_builtins; row->name && ascii; row++)
        if ((row->most > 0) == called || word.length > 3)
            zs_suggestion_offer(&suggestion, zs_span_of(row->name));
    return zs_suggestion_hint(&suggestion);
}

/* For "level 8", "box: 0:1, level: 8" and "parameter r = 1". */
static zs_status check_keyword(const zs_parser *parser, zs_span word) {
    const zs_token next = peek(parser);
    const char *example = zs_declaration_example(word);
    if (example && (next.kind == ZS_TOKEN_COLON || next.kind == ZS_TOKEN_NUMBER))
        return FAIL_HERE(parser, "unknown name '%s'; did you mean a statement of its own such as '%s'?",
                         zs_show(word).text, example);
    if (next.kind != ZS_TOKEN_NAME || zs_parser_token_after(parser, next.end).kind != ZS_TOKEN_EQUALS)
        return ZS_OK;
    zs_suggestion suggestion = {.word = word};
    zs_suggestion_offer(&suggestion, zs_span_of("param"));
    zs_suggestion_offer(&suggestion, zs_span_of("parameter"));
    if (!suggestion.best.text) return ZS_OK;
    return FAIL_HERE(parser, "unknown name '%s'; %s", zs_show(word).text,
                     zs_span_matches(word, "param") ? "each parameter is a statement of its own"
                                                    : "did you mean 'param'?");
}

zs_status zs_scope_explain_unknown(zs_parser *parser) {
    const zs_span word = spelling(parser, parser->token);
    const zs_shown shown = zs_show(word);
    if (zs_span_equals(word, parser->defining))
        return FAIL_HERE(parser, "'%s' is used in its own definition; recursion is not allowed", shown.text);
    ZS_TRY(check_keyword(parser, word));
    const zs_place later = parser->constant ? ZS_NOWHERE : later_definition(parser, word);
    if (later != ZS_NOWHERE)
        return FAIL_HERE(parser, "'%s' is used before its definition on line %u", shown.text,
                         zs_source_line(parser->source, later));
    const bool called = peek(parser).kind == ZS_TOKEN_OPEN;
    zs_hint hint = hint_at_nearest(parser, word, called);
    if (!called || !hint.text[0]) hint_at_split(parser, word, &hint);
    int first; /* a Cyrillic letter can look just like x or y */
    if (zs_utf8_read(word.text, word.length, &first) > 1)
        return FAIL_HERE(parser, "unknown name '%s' (it starts with U+%04X)%s", shown.text, first, hint.text);
    return FAIL_HERE(parser, "unknown name '%s'%s", shown.text, hint.text);
}

zs_status zs_scope_explain_bare_function(zs_parser *parser) {
    const zs_token next = peek(parser);
    const zs_span word = spelling(parser, parser->token), rest = spelling(parser, next);
    zs_name meaning;
    if (next.kind == ZS_TOKEN_NAME && word.length + rest.length <= LONGEST_PAIR &&
        !zs_scope_find(parser, rest, false, &meaning)) {
        char letters[LONGEST_PAIR];
        memcpy(letters, word.text, word.length);
        memcpy(letters + word.length, rest.text, rest.length);
        const zs_span joined = {letters, word.length + rest.length};
        if (zs_scope_find(parser, joined, false, &meaning))
            return ZS_FAIL_AT(parser->source, next.start, "unknown name '%s' in '%s %s'; did you mean '%s'?",
                              zs_show(rest).text, zs_show(word).text, zs_show(rest).text,
                              zs_show(joined).text);
    }
    return FAIL_HERE(parser, "'%s' is a function; put its arguments in brackets: %s(...)", zs_show(word).text,
                     zs_show(word).text);
}
