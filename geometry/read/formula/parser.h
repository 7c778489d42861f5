/* What the parts of the formula reader share. Each part calls only those above it.
 *   parser.c        emits postfix code and runs it
 *   statement.c     finds where a statement ends, and whether it looks like a definition or a declaration
 *   scope.c         says what a name means, or what may have been meant
 *   pending.c       keeps the brackets and operators that wait for their right-hand sides
 *   calls.c         reads the calls in an expression
 *   conditions.c    reads its comparisons and connectives
 *   expression.c    turns an expression into postfix code
 *   declarations.c  reads the box, the level, the cell size and the colour
 *   formula.c       reads the statements in order, and picks the model */
#ifndef ZS_GEOMETRY_READ_FORMULA_PARSER_H
#define ZS_GEOMETRY_READ_FORMULA_PARSER_H

#include "geometry/model.h"
#include "geometry/read/formula/postfix.h"
#include "geometry/read/formula/token.h"
#include "geometry/read/names.h"

/* How many brackets and operators may wait at once for their right-hand sides. */
#define ZS_MAX_NESTING (1u << 21)

/* The start of NAME = ... or NAME(A, B) = ... */
typedef struct zs_head {
    zs_token name;
    zs_span word; /* the spelling of the name */
    bool is_function;
    zs_place arguments; /* just inside the bracket */
    zs_token sign;      /* = or := */
} zs_head;

typedef struct zs_statement {
    zs_token first;
    zs_place end; /* of its last token */
    zs_place indent;
    bool has_head, is_last;
    bool may_define;     /* it has a head, whose name is not x, y or z */
    bool is_parameter;   /* it starts with the keyword "param", and the head comes after that */
    bool is_declaration; /* it starts with a word and a colon */
    zs_head head;
} zs_statement;

enum {
    ZS_DECLARE_BOX,
    ZS_DECLARE_LEVEL,
    ZS_DECLARE_CELL,
    ZS_DECLARE_TOLERANCE,
    ZS_DECLARE_COLOUR,
    ZS_DECLARATION_KINDS
};

typedef struct zs_parser {
    const zs_source *source;
    zs_graph *graph;
    bool constant; /* x, y and z are errors */
    zs_postfix program;
    zs_names *names;    /* of the whole text */
    zs_names arguments; /* of the function being defined */
    zs_span defining;   /* the name being defined, or empty */

    zs_token token, previous;
    zs_place end;                        /* of the statement; from there on every token is ZS_TOKEN_END */
    ZS_ARRAY(struct zs_pending) pending; /* see pending.h */
    bool bars_may_nest;                  /* a bar that was read as closing could also have opened */
    zs_bar_state bars;
    bool calls_shapes; /* so far */

    zs_statement declarations[ZS_DECLARATION_KINDS]; /* those met so far */
    ZS_ARRAY(zs_node_id) declared_values; /* the values of declarations, parameters and equations */
    bool in_declaration;                  /* a value that depends on an axis is an error */
    bool in_box, in_colour;               /* a comma outside brackets ends an expression */

    struct zs_equation_choice *choice; /* NULL unless several equations may follow each other */
} zs_parser;

static inline zs_token zs_parser_token_after(const zs_parser *parser, zs_place place) {
    if (place >= parser->end)
        return (zs_token){.kind = ZS_TOKEN_END, .start = parser->end, .end = parser->end};
    return zs_token_read(parser->source, place);
}

#define FAIL_HERE(parser, ...) ZS_FAIL_AT((parser)->source, (parser)->token.start, __VA_ARGS__)

static inline zs_span spelling(const zs_parser *parser, zs_token token) {
    return zs_token_span(parser->source, token);
}

static inline zs_token peek(const zs_parser *parser) {
    return zs_parser_token_after(parser, parser->token.end);
}

/* The text of the token at that place, for a message. */
static inline zs_shown shown_at(const zs_parser *parser, zs_place place) {
    return zs_show(spelling(parser, zs_token_read(parser->source, place)));
}

static inline void zs_parser_advance(zs_parser *parser) {
    parser->previous = parser->token;
    parser->token = peek(parser);
}

/* Goes on from the token after `previous`. */
static inline void zs_parser_seek(zs_parser *parser, zs_token previous) {
    parser->token = previous;
    zs_parser_advance(parser);
}

static inline zs_status zs_parser_emit(zs_parser *parser, zs_step_kind kind, uint32_t value, uint32_t count) {
    const zs_status status = zs_postfix_append(&parser->program, (zs_step){kind, value, count});
    return zs_source_locate(parser->source, parser->token.start, status);
}

/* Fails at place if the latest value is written as a condition. Many languages would count that as 0 or 1,
 * and here its value is a difference. */
zs_status zs_parser_need_number(const zs_parser *parser, zs_place place);
zs_status zs_parser_emit_node(zs_parser *parser, zs_node_id node);
/* Applies op to the latest value and a constant. */
zs_status zs_parser_emit_with(zs_parser *parser, zs_op op, zs_node_id constant);
/* Runs the code of the expression at place. */
zs_status zs_parser_run(zs_parser *parser, zs_place place, zs_value *result);
/* The same for a value that must be a defined and finite constant. */
zs_status zs_parser_run_constant(zs_parser *parser, zs_place place, zs_node_id *result);

/* The words that start declarations, and what messages say about how each is written. */
extern const struct zs_declaration_kind {
    const char *word, *example;
} zs_declaration_kinds[ZS_DECLARATION_KINDS];

/* The kind of declaration that word starts, or -1. */
int zs_declaration_kind_of(zs_span word);
/* Such as "level: 8" if word starts a declaration, else NULL. */
const char *zs_declaration_example(zs_span word);
/* Fails at a token that has no place in a box. */
zs_status zs_declaration_fail_range(const zs_source *source, zs_place place);

/* Whether a statement starts at or after place. */
bool zs_statement_follows(const zs_source *source, zs_place place);
/* Whether it is a declaration. */
bool zs_statement_declares(const zs_source *source, zs_place place);
/* Finds that statement. "param" is a keyword unless it is among names. Fails for a character that is no token
 * and for a bracket that is never closed. */
zs_status zs_statement_find(const zs_source *source, const zs_names *names, zs_place place,
                            zs_statement *statement);

/* Whether word is one of the head's arguments. An axis matches in either letter case. */
bool zs_head_has_argument(const zs_source *source, const zs_head *head, zs_span word);

/* 0, 1 or 2 for x, y or z in either case, else -1. */
static inline int zs_axis_of(zs_span word) {
    const char letter = (char)(word.length == 1 ? zs_lower(word.text[0]) : 0);
    return letter >= 'x' && letter <= 'z' ? letter - 'x' : -1;
}

/* Whether word is x, y or z in lower case, which only an argument may redefine. */
static inline bool zs_is_reserved(zs_span word) {
    return zs_axis_of(word) >= 0 && word.text[0] >= 'x';
}

/* Whether every letter of word is an axis. */
bool zs_is_axis_word(zs_span word);
/* Looks among the arguments, the text's names, the axes and the built-in names, in that order. A qualified
 * name can only be built in. */
bool zs_scope_find(zs_parser *parser, zs_span word, bool qualified, zs_name *meaning);
bool zs_name_is_function(zs_name meaning);
/* Adds a parameter with that default to the graph and to names. The name borrows from the graph. */
zs_status zs_scope_add_parameter(zs_graph *graph, zs_names *names, zs_span word, zs_place place,
                                 zs_node_id value);
/* Makes the current token, which is spelt `word`, a parameter if it is the time: see ZS_READ_TIME. */
zs_status zs_scope_declare_time(zs_parser *parser, zs_span word);
/* Fails at the current token, which is a name that means nothing. */
zs_status zs_scope_explain_unknown(zs_parser *parser);
/* Fails at the current token, which is a function that no bracket follows. */
zs_status zs_scope_explain_bare_function(zs_parser *parser);

/* Whether word is one such as log_2, log₂ or log_b. */
bool zs_is_logarithm_with_base(zs_span word);

/* Appends the code of the expression at the current token, whose first value may have been emitted already.
 * It stops at the end of the statement, at the colon or comma of a declaration, or at an '=' that makes no
 * equation. */
zs_status zs_expression_read(zs_parser *parser, bool have_value);

/* Sets aside the declarations that follow *place, and moves it past them. */
zs_status zs_declarations_skip(zs_parser *parser, zs_place *place);
/* Reads those set aside, for the model whose value is root. Free declared->box also on failure. */
zs_status zs_declarations_read(zs_parser *parser, zs_node_id root, zs_declared *declared);

#endif
