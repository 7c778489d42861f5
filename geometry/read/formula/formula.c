/* Formula text: definitions and parameters, and then the model. */
#include "geometry/read/formula/builtins.h"
#include "geometry/read/formula/pending.h"
#include "geometry/read/readers.h"

static void release(zs_parser *parser) {
    zs_postfix_release(&parser->program);
    zs_names_release(&parser->arguments);
    free(parser->pending.items);
    free(parser->declared_values.items);
}

static zs_status declare_arguments(zs_parser *parser, const zs_head *head) {
    const zs_source *source = parser->source;
    for (zs_token token = zs_token_read(source, head->arguments); token.kind != ZS_TOKEN_CLOSE;
         token = zs_token_read(source, token.end)) {
        if (token.kind != ZS_TOKEN_NAME) continue;
        const zs_span word = zs_token_span(source, token);
        if (zs_names_find(&parser->arguments, word))
            return ZS_FAIL_AT(source, token.start, "two arguments are called '%s'", zs_show(word).text);
        const zs_name name = {.spelling = word,
                              .kind = ZS_NAME_ARGUMENT,
                              .value = parser->arguments.list.count,
                              .place = token.start};
        ZS_TRY(zs_names_add(&parser->arguments, name));
    }
    return ZS_OK;
}

/* Calls the function just defined on the axes: those that its arguments name, or else x, y, z in order. */
static zs_status call_on_axes(zs_parser *parser, zs_name function, zs_value *result) {
    const uint32_t count = parser->arguments.list.count;
    uint32_t named = 0;
    for (uint32_t i = 0; i < count; i++) {
        const int axis = zs_axis_of(parser->arguments.list.items[i].spelling);
        named += axis >= 0;
        ZS_TRY(zs_parser_emit(parser, ZS_STEP_NODE, zs_graph_axis(axis >= 0 ? axis : (int)i), 0));
    }
    if (count > 3 || (named && named < count))
        return ZS_FAIL_AT(parser->source, function.place,
                          "the model ends in '%s', whose arguments are not just the axes; add a line that "
                          "calls it",
                          zs_show(function.spelling).text);
    ZS_TRY(zs_parser_emit(parser, ZS_STEP_CALL, function.value, count));
    return zs_parser_run(parser, function.place, result);
}

static zs_status check_new_name(const zs_parser *parser, const zs_statement *statement, const zs_name *old) {
    const zs_source *source = parser->source;
    const zs_place place = statement->head.name.start;
    if (old && old->place != ZS_NOWHERE)
        return ZS_FAIL_AT(source, place, "'%s' is already defined on line %u%s", zs_show(old->spelling).text,
                          zs_source_line(source, old->place),
                          (statement->is_last || parser->choice) && !statement->is_parameter
                              ? "; for an equation write '=='"
                              : "");
    if (old && statement->head.is_function)
        return ZS_FAIL_AT(source, place, "'%s' is a function, so it cannot be set as a parameter",
                          zs_show(old->spelling).text);
    return ZS_OK;
}

/* The last statement of a text also gives its result. */
static zs_status read_definition(zs_parser *parser, const zs_statement *statement, zs_value *result) {
    const zs_head *head = &statement->head;
    zs_name name = {.spelling = head->word, .kind = ZS_NAME_VALUE, .place = head->name.start};
    zs_name *parameter = zs_names_find(parser->names, name.spelling);
    ZS_TRY(check_new_name(parser, statement, parameter));
    if (head->is_function) ZS_TRY(declare_arguments(parser, head));

    parser->defining = name.spelling;
    zs_parser_seek(parser, head->sign);
    ZS_TRY(zs_expression_read(parser, false));
    if (parser->token.kind == ZS_TOKEN_EQUALS)
        return FAIL_HERE(
            parser, "a definition has one '='; start a new line or add ';', or write '==' for an equation");
    parser->defining = (zs_span){0};

    if (head->is_function) {
        name.kind = ZS_NAME_FUNCTION;
        name.value = parser->program.routines.count;
        ZS_TRY(zs_postfix_keep(&parser->program, parser->arguments.list.count));
        if (statement->is_last) ZS_TRY(call_on_axes(parser, name, result));
        zs_names_release(&parser->arguments);
    } else {
        ZS_TRY(zs_parser_run(parser, name.place, result));
        name.value = result->node;
        name.sense = (uint8_t)result->sense;
        if (statement->is_last && (parameter || !parser->graph->nodes[name.value].axes))
            return ZS_FAIL_AT(parser->source, name.place,
                              "this defines '%s', but no formula in x, y or z follows",
                              zs_show(name.spelling).text);
    }
    if (!parameter) return zs_names_add(parser->names, name);
    parameter->place = name.place;
    return ZS_OK;
}

/* param NAME = VALUE. Where the caller has set NAME, the default goes unused, so it may be
 * undefined at the values that other parameters were given. */
static zs_status read_parameter(zs_parser *parser, const zs_statement *statement) {
    const zs_source *source = parser->source;
    const zs_head *head = &statement->head;
    const zs_span word = head->word;
    const zs_place place = head->name.start;
    if (zs_is_reserved(word))
        return ZS_FAIL_AT(source, place, "%c is an axis and cannot be a parameter", word.text[0]);
    if (!statement->has_head || head->is_function)
        return ZS_FAIL_AT(source, head->name.end, "a parameter is one name with a default: param %s = 1",
                          zs_show(word).text);
    zs_name *set = zs_names_find(parser->names, word);
    ZS_TRY(check_new_name(parser, statement, set));

    parser->defining = word;
    parser->in_declaration = true;
    zs_parser_seek(parser, head->sign);
    const zs_place start = parser->token.start;
    ZS_TRY(zs_expression_read(parser, false));
    if (parser->token.kind != ZS_TOKEN_END)
        return FAIL_HERE(parser, "a parameter has one default; start a new line or add ';'");
    parser->defining = (zs_span){0};
    parser->in_declaration = false;
    zs_value value;
    ZS_TRY(set ? zs_parser_run(parser, start, &value) : zs_parser_run_constant(parser, start, &value.node));
    if (statement->is_last)
        return ZS_FAIL_AT(source, place, "this defines '%s', but no formula in x, y or z follows",
                          zs_show(word).text);
    if (set)
        set->place = place;
    else
        ZS_TRY(zs_source_locate(
            source, place, zs_scope_add_parameter(parser->graph, parser->names, word, place, value.node)));
    ZS_TRY(ZS_PUSH(parser->declared_values, value.node));
    return ZS_PUSH(parser->declared_values, zs_names_find(parser->names, word)->value);
}

/* Among several equations, any statement may be one. Until the first of them, though, a head may give a new
 * meaning to a word with capitals, as in "X = x - 1". */
static bool may_be_equation(const zs_parser *parser, const zs_statement *statement, zs_span word) {
    if (statement->is_last || !parser->choice) return statement->is_last;
    for (size_t i = 0; i < word.length && !parser->choice->count; i++)
        if (zs_lower(word.text[i]) != word.text[i]) return false;
    return true;
}

/* Whether the right side uses an argument, or later text uses the function. */
static bool serves_as_function(const zs_source *source, const zs_statement *statement) {
    const zs_head *head = &statement->head;
    for (zs_token token = zs_token_read(source, head->sign.end); token.kind != ZS_TOKEN_END;
         token = zs_token_read(source, token.end)) {
        if (token.kind != ZS_TOKEN_NAME) continue;
        const zs_span word = zs_token_span(source, token);
        if (token.start < statement->end
                ? (zs_is_axis_word(word) && word.length > 1) || zs_head_has_argument(source, head, word)
                : zs_span_equals(word, head->word))
            return true;
    }
    return false;
}

/* Whether a statement defines a name. Where the model may stand, a left side that already has a meaning, such
 * as "xy =" or "sin(x) =", makes an equation. */
static bool is_definition(const zs_parser *parser, const zs_statement *statement) {
    if (!statement->may_define) return false;
    const zs_span word = statement->head.word;
    if (!may_be_equation(parser, statement, word) || statement->head.sign.kind == ZS_TOKEN_DEFINE)
        return true;
    if (zs_names_find(parser->names, word)) return true;
    const zs_builtin *builtin = zs_builtin_find(word);
    if (builtin && zs_builtin_shape_signature(builtin)) return true; /* "sphere(x, y, z) = ..." is one */
    if (builtin && builtin->build_quoted) return true;               /* a call has quotation marks */
    if (zs_is_axis_word(word)) return false;
    if (!statement->head.is_function || !(builtin ? builtin->most : zs_is_logarithm_with_base(word)))
        return true;
    return !(builtin && zs_builtin_is_original(builtin)) && serves_as_function(parser->source, statement);
}

/* The axis of a head such as "y(x) =" or "z(x, y) =", which is no product; else -1. */
static int graphed_axis(const zs_source *source, const zs_statement *statement) {
    if (!statement->has_head || !statement->head.is_function) return -1;
    const int axis = zs_axis_of(statement->head.word);
    for (zs_token token = zs_token_read(source, statement->head.arguments); token.kind != ZS_TOKEN_CLOSE;
         token = zs_token_read(source, token.end)) {
        const int argument = zs_axis_of(zs_token_span(source, token));
        if (token.kind == ZS_TOKEN_NAME && (argument < 0 || argument == axis)) return -1;
    }
    return axis;
}

/* "a = x" and then a line "- 1" is more likely one definition than a model that ignores a. Only a constant
 * before a minus with no blank after it gets the benefit of the doubt. */
static zs_status check_leading_sign(const zs_parser *parser, const zs_statement *before, zs_token first) {
    const zs_source *source = parser->source;
    if ((first.kind != ZS_TOKEN_PLUS && first.kind != ZS_TOKEN_MINUS) || !before->has_head) return ZS_OK;
    if (zs_token_read(source, before->end).kind == ZS_TOKEN_SEMICOLON) return ZS_OK;
    const zs_name *name = zs_names_find(parser->names, before->head.word);
    if (!name || name->used) return ZS_OK;
    const bool constant = name->kind != ZS_NAME_FUNCTION && !parser->graph->nodes[name->value].axes;
    if (constant && first.kind == ZS_TOKEN_MINUS && source->text[first.end] != ' ') return ZS_OK;
    return ZS_FAIL_AT(source, first.start,
                      "this line is ambiguous; indent it to continue '%s', or end that definition with ';'",
                      zs_show(name->spelling).text);
}

/* Unwanted equations are run too, so that the whole text is checked and its parameters count as used. */
static zs_status run_equation(zs_parser *parser, zs_place place, zs_value *result) {
    zs_equation_choice *choice = parser->choice;
    if (choice->count == 3)
        return ZS_FAIL_AT(parser->source, place,
                          "this is a fourth equation; there may be three, in x, y and z");
    zs_value value;
    ZS_TRY(zs_parser_run(parser, place, &value));
    if (choice->count++ == choice->wanted) *result = (zs_value){value.node, ZS_SENSE_NUMBER};
    return ZS_PUSH(parser->declared_values, value.node);
}

/* Any further statement starts after `rest`. */
static zs_status read_model(zs_parser *parser, const zs_statement *before, const zs_statement *statement,
                            zs_place rest, zs_value *result) {
    const zs_source *source = parser->source;
    const int axis = graphed_axis(source, statement);
    if (axis >= 0) {
        parser->token = statement->head.sign;
        ZS_TRY(zs_parser_emit(parser, ZS_STEP_NODE, zs_graph_axis(axis), 0));
    } else {
        parser->token = statement->has_head ? statement->head.name : statement->first;
    }
    ZS_TRY(zs_expression_read(parser, axis >= 0));
    ZS_TRY(check_leading_sign(parser, before, statement->first));
    if (parser->choice) return run_equation(parser, statement->first.start, result);
    if (statement->is_last) return zs_parser_run(parser, statement->first.start, result);

    zs_statement next;
    ZS_TRY(zs_statement_find(source, parser->names, rest, &next));
    if (statement->has_head && zs_is_reserved(statement->head.word))
        return ZS_FAIL_AT(source, statement->head.name.start,
                          "%c is an axis and cannot be defined, so this is an equation; a model has one, at "
                          "its end",
                          statement->head.word.text[0]);
    return ZS_FAIL_AT(
        source, next.first.start, "the model's formula is on line %u, and nothing may follow it; %s",
        zs_source_line(source, statement->first.start),
        next.is_parameter || is_definition(parser, &next) ? "put definitions first"
                                                          : "join formulas with an operator, min or max");
}

static zs_status read_statements(zs_parser *parser, zs_value *result) {
    const zs_source *source = parser->source;
    zs_place rest = 0;
    ZS_TRY(zs_declarations_skip(parser, &rest));
    if (!zs_statement_follows(source, rest))
        return ZS_FAIL_AT(source, rest ? rest : ZS_NOWHERE, "the model is empty: it has no formula");
    for (zs_statement statement = {0}; !statement.is_last;) {
        const zs_statement before = statement.end == rest ? statement : (zs_statement){0};
        ZS_TRY(zs_statement_find(source, parser->names, rest, &statement));
        parser->end = rest = statement.end;
        ZS_TRY(zs_declarations_skip(parser, &rest));
        if (rest != statement.end) statement.is_last = !zs_statement_follows(source, rest);
        const bool defines = is_definition(parser, &statement);
        const bool after_equation = parser->choice && parser->choice->count;
        zs_value unwanted;
        if (after_equation && statement.is_last && defines &&
            !zs_names_find(parser->names, statement.head.word))
            return ZS_FAIL_AT(source, statement.head.name.start,
                              "this defines '%s' after the last equation; put definitions first",
                              zs_show(statement.head.word).text);
        if (statement.is_parameter)
            ZS_TRY(read_parameter(parser, &statement));
        else if (defines)
            ZS_TRY(read_definition(parser, &statement, after_equation ? &unwanted : result));
        else
            ZS_TRY(read_model(parser, &before, &statement, rest, result));
    }
    return ZS_OK;
}

/* Marks as used just those parameters that the text declares, or that f or a declaration depends on. */
static zs_status mark_parameters(const zs_parser *parser, zs_node_id root) {
    const zs_graph *graph = parser->graph;
    if (!graph->parameter_count) return ZS_OK;
    bool *needed = calloc(graph->count, sizeof *needed);
    if (!needed) return ZS_FAIL_MEMORY();
    needed[root] = true;
    for (uint32_t i = 0; i < parser->declared_values.count; i++)
        needed[parser->declared_values.items[i]] = true;
    for (zs_node_id id = graph->count; id-- > 0;)
        for (int k = 0; k < 3 && needed[id] && graph->nodes[id].has_parameters; k++)
            needed[graph->nodes[id].in[k]] = true;
    for (uint32_t i = 0; i < parser->names->list.count; i++) {
        zs_name *name = &parser->names->list.items[i];
        if (name->kind == ZS_NAME_PARAMETER)
            name->used = needed[name->value] || graph->nodes[name->value].fixed;
    }
    free(needed);
    return ZS_OK;
}

zs_status zs_formula_read(const zs_source *source, zs_graph *graph, zs_names *names, zs_value *result,
                          zs_declared *declared, zs_equation_choice *choice) {
    zs_parser parser = {.source = source, .graph = graph, .names = names, .choice = choice};
    zs_status status = read_statements(&parser, result);
    if (status == ZS_OK) status = zs_declarations_read(&parser, result->node, declared);
    if (status == ZS_OK) status = mark_parameters(&parser, result->node);
    release(&parser);
    return status;
}

static zs_status read_constant(zs_parser *parser, zs_place place, zs_node_id *result) {
    const zs_source *source = parser->source;
    if (!zs_statement_follows(source, place)) return ZS_FAIL_AT(source, place, "a number is missing");
    zs_statement statement;
    ZS_TRY(zs_statement_find(source, parser->names, place, &statement));
    parser->token = statement.first;
    parser->end = statement.end;
    ZS_TRY(zs_expression_read(parser, false));
    if (parser->token.kind != ZS_TOKEN_END || !statement.is_last)
        return FAIL_HERE(parser, "a constant is one expression, such as 2*pi/3");
    return zs_parser_run_constant(parser, statement.first.start, result);
}

/* One expression from place to the end of the source. */
static zs_status constant_from(const zs_source *source, zs_place place, zs_graph *graph, zs_node_id *result) {
    zs_names none = {0};
    zs_parser parser = {.source = source, .graph = graph, .names = &none, .constant = true};
    const zs_status status = read_constant(&parser, place, result);
    release(&parser);
    return status;
}

zs_status zs_constant_read(zs_graph *graph, const char *text, zs_node_id *result) {
    zs_source source;
    zs_status status = zs_source_decode(&source, text, strlen(text), NULL);
    if (status == ZS_OK) status = constant_from(&source, 0, graph, result);
    free(source.text);
    return status;
}

zs_status zs_formula_read_parameter(const zs_source *setting, zs_graph *graph, zs_names *names) {
    const zs_token name = zs_token_read(setting, 0), sign = zs_token_read(setting, name.end);
    const zs_span word = zs_token_span(setting, name);
    ZS_TRY(zs_source_check_decoded(setting, name.start, sign.end));
    if (name.kind != ZS_TOKEN_NAME || name.qualified || sign.kind != ZS_TOKEN_EQUALS)
        return ZS_FAIL_AT(setting, name.kind == ZS_TOKEN_NAME ? sign.start : name.start,
                          "write a parameter as NAME=VALUE");
    if (zs_is_reserved(word))
        return ZS_FAIL_AT(setting, name.start, "%c is an axis and cannot be a parameter", word.text[0]);
    if (zs_names_find(names, word))
        return ZS_FAIL_AT(setting, name.start, "'%s' is set twice", zs_show(word).text);
    zs_node_id value;
    ZS_TRY(constant_from(setting, sign.end, graph, &value));
    return zs_scope_add_parameter(graph, names, word, ZS_NOWHERE, value);
}
