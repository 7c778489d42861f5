/* Cuts formula text into statements. A semicolon ends one. So does a line break, unless a bracket is open or
 * an operator joins the two lines. */
#include "geometry/read/formula/parser.h"

const struct zs_declaration_kind zs_declaration_kinds[ZS_DECLARATION_KINDS] = {
    {"box", "box: -2:2"},
    {"level", "level: 8"},
    {"cell", "cell: 0.1"},
    {"tolerance", "tolerance: 0.02"},
    {"colour", "colour: 0.9, 0.6, 0.3"}};

int zs_declaration_kind_of(zs_span word) {
    for (int kind = 0; kind < ZS_DECLARATION_KINDS; kind++)
        if (zs_span_matches(word, zs_declaration_kinds[kind].word)) return kind;
    return zs_span_matches(word, "color") ? ZS_DECLARE_COLOUR : -1;
}

const char *zs_declaration_example(zs_span word) {
    const int kind = zs_declaration_kind_of(word);
    return kind < 0 ? NULL : zs_declaration_kinds[kind].example;
}

zs_status zs_declaration_fail_range(const zs_source *source, zs_place place) {
    return ZS_FAIL_AT(source, place, "a range is LO:HI; write the box like -1.5:1.5 or 0:2, -1:1");
}

static zs_token first_token(const zs_source *source, zs_place place) {
    zs_token token = zs_token_read(source, place);
    while (token.kind == ZS_TOKEN_SEMICOLON) token = zs_token_read(source, token.end);
    return token;
}

bool zs_statement_follows(const zs_source *source, zs_place place) {
    return first_token(source, place).kind != ZS_TOKEN_END;
}

static bool starts_declaration(const zs_source *source, zs_token token) {
    if (token.kind != ZS_TOKEN_NAME || token.qualified) return false;
    const zs_token next = zs_token_read(source, token.end);
    return next.kind == ZS_TOKEN_COLON && !next.starts_line;
}

bool zs_statement_declares(const zs_source *source, zs_place place) {
    return starts_declaration(source, first_token(source, place));
}

/* A text that defines "param" keeps it as its own name. */
static bool starts_parameter(const zs_source *source, const zs_names *names, zs_token token) {
    const zs_span word = zs_token_span(source, token);
    if (!zs_span_matches(word, "param") || token.qualified || zs_names_find(names, word)) return false;
    const zs_token next = zs_token_read(source, token.end);
    return next.kind == ZS_TOKEN_NAME && !next.starts_line;
}

/* Words that come before a definition in code that people paste. */
static const char *const declarators[] = {"const", "double", "float", "auto", "let", "var", NULL};

static bool read_head(const zs_source *source, zs_token token, zs_head *head) {
    if (token.kind != ZS_TOKEN_NAME) return false;
    zs_token next = zs_token_read(source, token.end);
    while (next.kind == ZS_TOKEN_NAME && !next.starts_line &&
           zs_span_is_among(zs_token_span(source, token), declarators)) {
        token = next;
        next = zs_token_read(source, token.end);
    }
    *head = (zs_head){.name = token, .word = zs_token_span(source, token)};
    head->is_function = next.kind == ZS_TOKEN_OPEN && !next.starts_line;
    if (head->is_function) {
        const zs_token opener = next;
        head->arguments = next.end;
        next = zs_token_read(source, next.end);
        for (bool more = next.kind != ZS_TOKEN_CLOSE; more;) {
            if (next.kind != ZS_TOKEN_NAME || next.qualified) return false;
            next = zs_token_read(source, next.end);
            more = next.kind == ZS_TOKEN_COMMA;
            if (more) next = zs_token_read(source, next.end);
        }
        if (!zs_tokens_pair(source, opener, next)) return false;
        next = zs_token_read(source, next.end);
    }
    head->sign = next;
    return !token.qualified && (next.kind == ZS_TOKEN_EQUALS || next.kind == ZS_TOKEN_DEFINE);
}

bool zs_head_has_argument(const zs_source *source, const zs_head *head, zs_span word) {
    if (!head->is_function) return false;
    for (zs_token token = zs_token_read(source, head->arguments); token.kind != ZS_TOKEN_CLOSE;
         token = zs_token_read(source, token.end)) {
        const zs_span argument = zs_token_span(source, token);
        if (zs_span_equals(argument, word) ||
            (zs_axis_of(word) >= 0 && zs_axis_of(word) == zs_axis_of(argument)))
            return true;
    }
    return false;
}

/* As in "float sphere(vec3 p) {" and "def sphere(x, y, z):". */
static bool starts_foreign_function(const zs_source *source, const zs_names *names, zs_token token) {
    static const char *const words[] = {"float", "double",   "int",    "void",   "vec2",  "vec3",
                                        "vec4",  "half",     "static", "inline", "highp", "mediump",
                                        "def",   "function", "fn",     "module", NULL};
    const zs_span word = zs_token_span(source, token);
    if (!zs_span_is_among(word, words) || zs_names_find(names, word)) return false;
    int count = 0;
    for (; token.kind == ZS_TOKEN_NAME; count++) token = zs_token_read(source, token.end);
    return count > 1 && token.kind == ZS_TOKEN_OPEN;
}

/* The blanks before place, if nothing else is before it on its line; else 0. */
static zs_place indent_of(const zs_source *source, zs_place place) {
    zs_place start = place;
    while (start > 0 && source->text[start - 1] == ' ') start--;
    return start == 0 || source->text[start - 1] == '\n' ? place - start : 0;
}

/* Whether a line that starts with token goes on with a statement that could have ended. After a definition or
 * a declaration a sign may also start the model, so there the line must be indented further. */
static bool continues(const zs_source *source, const zs_statement *statement, zs_token token) {
    if (token.kind == ZS_TOKEN_PLUS || token.kind == ZS_TOKEN_MINUS)
        return (!statement->is_declaration && !statement->may_define) ||
               indent_of(source, token.start) > statement->indent;
    return token.kind == ZS_TOKEN_TIMES || token.kind == ZS_TOKEN_DIVIDE || token.kind == ZS_TOKEN_POWER ||
           token.kind == ZS_TOKEN_MODULO || token.kind == ZS_TOKEN_AND || token.kind == ZS_TOKEN_OR ||
           token.kind == ZS_TOKEN_QUESTION || zs_token_is_relation(token);
}

/* The open brackets, the open bars outside them, and the choices that wait for their colons. */
typedef struct nesting {
    uint32_t brackets, bars, questions;
    zs_token outermost; /* bracket */
    zs_bar_state bar_state;
    bool after_value;
} nesting;

/* Whether a word is the name that the statement defines, or one of its arguments. */
static bool introduces(const zs_source *source, const zs_statement *statement, zs_span word) {
    return statement->has_head && (zs_span_equals(word, statement->head.word) ||
                                   zs_head_has_argument(source, &statement->head, word));
}

/* Retags a word or a bar that means and, or or not, if that could decide where the statement ends. */
static zs_status retag_connective(const zs_source *source, const zs_names *names,
                                  const zs_statement *statement, nesting *open, zs_token *token) {
    if (open->brackets || statement->is_declaration) return ZS_OK;
    if (token->kind == ZS_TOKEN_BAR && open->after_value && !open->bars)
        return zs_connective_from_bars(source, &open->bar_state, token);
    const zs_token_kind kind = zs_connective_spelt(source, *token);
    if (kind == token->kind) return ZS_OK;
    const zs_span word = zs_token_span(source, *token);
    zs_head head;
    if (!zs_names_find(names, word) && !introduces(source, statement, word) &&
        !(token->starts_line && read_head(source, *token, &head) && kind != ZS_TOKEN_NOT))
        token->kind = kind;
    return ZS_OK;
}

static void track(nesting *open, zs_token token, bool defines) {
    const bool bar = token.kind == ZS_TOKEN_BAR && !open->brackets;
    const bool closing_bar = bar && open->bars && open->after_value;
    if (zs_token_opens(token) && open->brackets++ == 0) open->outermost = token;
    if (zs_token_closes(token) && open->brackets) open->brackets--;
    if (bar) open->bars = closing_bar ? open->bars - 1 : open->bars + 1;
    if (token.kind == ZS_TOKEN_QUESTION) open->questions++;
    if (token.kind == ZS_TOKEN_COLON && open->questions) open->questions--;
    open->bar_state.compared |= zs_token_is_relation(token) && !defines;
    open->after_value = closing_bar || zs_token_ends_value(token);
}

/* The statement ends at `end`. */
static zs_status fail_open(const zs_source *source, nesting open, zs_token end) {
    for (zs_token token = end; end.kind == ZS_TOKEN_SEMICOLON && token.kind != ZS_TOKEN_END;
         token = zs_token_read(source, token.end)) {
        open.brackets += zs_token_opens(token) - zs_token_closes(token);
        if (!open.brackets)
            return ZS_FAIL_AT(source, end.start,
                              "';' ends a statement, so it cannot be inside brackets; commas part arguments");
    }
    return ZS_FAIL_AT(source, open.outermost.start, "this open bracket '%s' is never closed",
                      zs_show(zs_token_span(source, open.outermost)).text);
}

/* For "box = -2:2" and "box -2:2", and for a statement that has run on into a declaration. */
static zs_status fail_colon(const zs_source *source, const zs_statement *statement, nesting open,
                            zs_token colon) {
    const char *example = zs_declaration_example(zs_token_span(source, statement->first));
    const bool one_line =
        !memchr(source->text + statement->first.start, '\n', colon.start - statement->first.start);
    if (example && one_line)
        return ZS_FAIL_AT(source, statement->first.end,
                          "a declaration has a colon after its word, as in '%s'", example);
    if (open.brackets && !one_line) return fail_open(source, open, colon);
    return ZS_FAIL_AT(source, colon.start,
                      "':' belongs only in c ? a : b, or in a declaration such as 'box: -2:2', which is a "
                      "statement of its own");
}

zs_status zs_statement_find(const zs_source *source, const zs_names *names, zs_place place,
                            zs_statement *statement) {
    zs_token token = first_token(source, place);
    const bool declaration = starts_declaration(source, token);
    if (!declaration && zs_span_equals(zs_token_span(source, token), zs_span_of("return"))) {
        const zs_token next = zs_token_read(source, token.end);
        if (next.kind != ZS_TOKEN_END && next.kind != ZS_TOKEN_SEMICOLON && !zs_token_is_relation(next))
            token = next;
    }
    *statement = (zs_statement){.first = token, .end = token.end, .is_declaration = declaration};
    statement->indent = indent_of(source, token.start);
    statement->is_parameter = starts_parameter(source, names, token);
    statement->has_head = read_head(
        source, statement->is_parameter ? zs_token_read(source, token.end) : token, &statement->head);
    statement->may_define = statement->has_head && !zs_is_reserved(statement->head.word);

    if (!statement->has_head && starts_foreign_function(source, names, token))
        return ZS_FAIL_AT(source, token.start,
                          "this is a function in another language, such as GLSL, C or Python; write it as "
                          "name(x, y, z) = formula, with no types, vectors or braces");

    nesting open = {0};
    for (uint32_t count = 0; token.kind != ZS_TOKEN_END && token.kind != ZS_TOKEN_SEMICOLON; count++) {
        ZS_TRY(retag_connective(source, names, statement, &open, &token));
        const bool complete = open.after_value && !open.brackets && !open.bars && !open.questions;
        if (token.starts_line && complete && !continues(source, statement, token)) break;
        if (token.kind == ZS_TOKEN_BAD || token.kind == ZS_TOKEN_QUOTED)
            ZS_TRY(zs_source_check_decoded(source, token.start, token.end));
        if (token.kind == ZS_TOKEN_BAD) return zs_token_explain(source, token);
        if (token.kind == ZS_TOKEN_COLON && !declaration && !open.questions)
            return fail_colon(source, statement, open, token);
        if (count == ZS_MAX_STEPS)
            return ZS_LIMIT_AT(source, token.start, "this statement is past the limit of %u tokens",
                               ZS_MAX_STEPS);
        track(&open, token, statement->may_define && token.start == statement->head.sign.start);
        statement->end = token.end;
        token = zs_token_read(source, token.end);
    }
    if (open.brackets) return fail_open(source, open, token);
    statement->is_last = !zs_statement_follows(source, statement->end);
    return ZS_OK;
}
