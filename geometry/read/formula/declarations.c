/* "box:", "level:", "cell:", "tolerance:" and "colour:". They are set aside as they are met and read last, so
 * they may stand anywhere and use every name of the text. */
#include <math.h>

#include "base/text.h"
#include "geometry/eval/fine.h"
#include "geometry/read/formula/parser.h"

static zs_status fail_colour(const zs_source *source, zs_place place) {
    return ZS_FAIL_AT(
        source, place,
        "a colour is red, green and blue from 0 to 1, as in '%s', or is written 0xe6994d, since '#' "
        "starts a comment",
        zs_declaration_kinds[ZS_DECLARE_COLOUR].example);
}

static zs_status set_aside(zs_parser *parser, const zs_statement *statement) {
    const zs_source *source = parser->source;
    const zs_place place = statement->first.start;
    const zs_span word = zs_token_span(source, statement->first);
    const int kind = zs_declaration_kind_of(word);
    if (kind < 0) {
        zs_suggestion suggestion = {.word = word};
        for (int i = 0; i < ZS_DECLARATION_KINDS; i++)
            zs_suggestion_offer(&suggestion, zs_span_of(zs_declaration_kinds[i].word));
        return ZS_FAIL_AT(
            source, place, "unknown declaration '%s'%s", zs_show(word).text,
            suggestion.best.text
                ? zs_suggestion_hint(&suggestion).text
                : "; there are box:, level:, cell:, tolerance: and colour:, and param NAME = VALUE");
    }
    const zs_place value = statement->first.end + (zs_place)strspn(source->text + statement->first.end, " :");
    if (kind == ZS_DECLARE_COLOUR && source->text[value] == '#') return fail_colour(source, value);
    const zs_statement *old = &parser->declarations[kind];
    if (old->is_declaration)
        return ZS_FAIL_AT(source, place, "the %s is already declared on line %u",
                          zs_declaration_kinds[kind].word, zs_source_line(source, old->first.start));
    const zs_statement *rival =
        &parser->declarations[kind == ZS_DECLARE_LEVEL ? ZS_DECLARE_CELL : ZS_DECLARE_LEVEL];
    if ((kind == ZS_DECLARE_LEVEL || kind == ZS_DECLARE_CELL) && rival->is_declaration)
        return ZS_FAIL_AT(source, place, "declare a level or a cell size, not both; the other is on line %u",
                          zs_source_line(source, rival->first.start));
    parser->declarations[kind] = *statement;
    return ZS_OK;
}

zs_status zs_declarations_skip(zs_parser *parser, zs_place *place) {
    while (zs_statement_declares(parser->source, *place)) {
        zs_statement statement;
        ZS_TRY(zs_statement_find(parser->source, parser->names, *place, &statement));
        ZS_TRY(set_aside(parser, &statement));
        *place = statement.end;
    }
    return ZS_OK;
}

/* Reads the constant after the current token. */
static zs_status read_value(zs_parser *parser, zs_place *place, zs_node_id *value) {
    zs_parser_advance(parser);
    *place = parser->token.start;
    ZS_TRY(zs_expression_read(parser, false));
    ZS_TRY(zs_parser_run_constant(parser, *place, value));
    return ZS_PUSH(parser->declared_values, *value);
}

/* A box is kept as formulas that can be read without the text that they came from. What is used twice is
 * written twice, so a short definition can have a long formula. */
#define MAX_BOX_TEXT (1u << 20)

/* Exactly, and with no call that depends on the locale. */
static void write_double(zs_text *text, double value) {
    const char *sign = value < 0 ? "-" : "";
    const double size = fabs(value);
    /* A multiple of 2^-6 has at most six decimals, and these products are exact. */
    if (size < 0x1p46 && 64 * size == floor(64 * size)) {
        int decimals = 6, fraction = (int)(1e6 * (size - floor(size)));
        zs_text_append(text, "%s%lld", sign, (long long)size);
        if (!fraction) return;
        for (; fraction % 10 == 0; fraction /= 10) decimals--;
        zs_text_append(text, ".%0*d", decimals, fraction);
        return;
    }
    int exponent;
    unsigned long long digits = (unsigned long long)ldexp(frexp(size, &exponent), 53);
    for (exponent -= 53; digits % 2 == 0; digits /= 2) exponent++;
    zs_text_append(text, "%s0x%llxp%d", sign, digits, exponent);
}

/* A node whose formula is begun. */
typedef struct visit {
    zs_node_id node;
    int written; /* operands */
} visit;

/* Writes what comes before the node's next operand and returns that operand, or ends the node and returns
 * ZS_NO_NODE. Every operator has its own brackets, and a minus sign binds tighter than any of them. */
static zs_node_id write_part(zs_text *text, const zs_node *node, int written) {
    if (node->value.lo == node->value.hi && !node->value.flags) {
        write_double(text, node->value.lo);
        return ZS_NO_NODE;
    }
    if (node->kind == ZS_NODE_NUMBER) {
        zs_text_append(text, "%s", node->text);
        return ZS_NO_NODE;
    }
    if (node->kind == ZS_NODE_PARAMETER || node->op == ZS_OP_NEG) {
        if (!written && node->kind == ZS_NODE_OPERATION) zs_text_append(text, "-");
        return written ? ZS_NO_NODE : node->in[0];
    }
    static const char *const infix_signs[ZS_OP_COUNT] = {
        [ZS_OP_ADD] = "+", [ZS_OP_SUB] = "-", [ZS_OP_MUL] = "*", [ZS_OP_DIV] = "/"};
    const char *sign = infix_signs[node->op];
    if (written == zs_op_operands(node->op)) {
        if (node->op == ZS_OP_POWI) zs_text_append(text, ", %d", node->integer);
        zs_text_append(text, ")");
        return ZS_NO_NODE;
    }
    if (written)
        zs_text_append(text, "%s", sign ? sign : ", ");
    else
        zs_text_append(text, "%s(", sign ? "" : zs_op_name(node->op == ZS_OP_POWI ? ZS_OP_POW : node->op));
    return node->in[written];
}

/* Appends a formula with the same real value, in numbers and built-in names only. Parameters are at their
 * defaults. Messages have no place. */
static zs_status write_constant(zs_text *text, const zs_graph *graph, zs_node_id constant) {
    ZS_ARRAY(visit) stack = {0};
    zs_status status = ZS_PUSH(stack, ((visit){constant, 0}));
    for (uint32_t steps = 0; status == ZS_OK && stack.count; steps++) {
        visit *top = &stack.items[stack.count - 1];
        if (zs_op_has(graph->nodes[top->node].op, SVNA_DATA)) {
            status = ZS_FAIL(ZS_BAD_INPUT, "this cannot depend on a field or other data");
            break;
        }
        const zs_node_id operand = write_part(text, &graph->nodes[top->node], top->written++);
        /* A chain of parameters takes steps and writes nothing. */
        if (text->failed)
            status = ZS_FAIL_MEMORY();
        else if (text->length > MAX_BOX_TEXT || steps > 4 * MAX_BOX_TEXT)
            status = ZS_FAIL(ZS_LIMIT, "with its names written out, this is past the limit of %u characters",
                             MAX_BOX_TEXT);
        else if (operand == ZS_NO_NODE)
            stack.count--;
        else
            status = ZS_PUSH(stack, ((visit){operand, 0}));
    }
    free(stack.items);
    return status;
}

static zs_status read_range(zs_parser *parser, zs_text *text) {
    zs_place places[2];
    zs_node_id ends[2];
    for (int i = 0; i < 2; i++) {
        ZS_TRY(read_value(parser, &places[i], &ends[i]));
        const zs_token_kind next = parser->token.kind;
        if (i == 0 ? next != ZS_TOKEN_COLON : next != ZS_TOKEN_COMMA && next != ZS_TOKEN_END)
            return zs_declaration_fail_range(parser->source, parser->token.start);
        if (text->length) zs_text_append(text, i ? ":" : ",");
        ZS_TRY(zs_source_locate(parser->source, places[i], write_constant(text, parser->graph, ends[i])));
    }
    const zs_enclosure lo = parser->graph->nodes[ends[0]].value, hi = parser->graph->nodes[ends[1]].value;
    if (lo.hi < hi.lo) return ZS_OK;
    zs_fine fine[2];
    ZS_TRY(zs_fine_constants(parser->graph, &(zs_settings){0}, ends, 2, fine));
    const zs_enclosure side = zs_fine_enclosure(zs_fine_binary(ZS_OP_SUB, fine[1], fine[0]));
    if (side.lo > 0) return ZS_OK;
    return ZS_FAIL_AT(parser->source, places[0], "this range is %s: it goes from %.15g to %.15g",
                      side.hi < 0 ? "reversed" : "empty", lo.lo + 0, hi.hi + 0); /* no -0 */
}

static zs_status read_box(zs_parser *parser, unsigned axes, char **box) {
    zs_text text = {0};
    int count = 0;
    for (; parser->token.kind != ZS_TOKEN_END; count++) {
        if (count == 3) return FAIL_HERE(parser, "a box has at most three ranges");
        const zs_status status = read_range(parser, &text);
        *box = text.data;
        ZS_TRY(status);
    }
    if (count == 2 && axes >> 2)
        return ZS_FAIL_AT(parser->source, parser->end,
                          "the model uses z, so its box needs one range or three");
    return ZS_OK;
}

static zs_status read_size(zs_parser *parser, int kind, unsigned axes, zs_declared *declared) {
    zs_place place;
    zs_node_id node;
    ZS_TRY(read_value(parser, &place, &node));
    const zs_enclosure value = parser->graph->nodes[node].value;
    if (parser->token.kind != ZS_TOKEN_END)
        return FAIL_HERE(parser, "the %s is one number, as in '%s'", zs_declaration_kinds[kind].word,
                         zs_declaration_kinds[kind].example);
    if (kind == ZS_DECLARE_CELL) {
        declared->cell_size = value.lo;
        return value.lo > 0 ? ZS_OK : ZS_FAIL_AT(parser->source, place, "the cell size must be positive");
    }
    if (kind == ZS_DECLARE_TOLERANCE) {
        declared->tolerance = value.lo;
        if (value.lo > 0 && isfinite(value.hi)) return ZS_OK;
        return ZS_FAIL_AT(parser->source, place, "the tolerance must be a positive distance");
    }
    const int deepest = zs_deepest_level(axes >> 2 ? 3 : axes >> 1 ? 2 : 1);
    if (value.lo != value.hi || value.lo != floor(value.lo) || value.lo < 0 || value.lo > deepest)
        return ZS_FAIL_AT(parser->source, place,
                          "the level is a whole number from 0 to 21 in 3D, 32 in 2D or 63 in 1D");
    declared->has_level = true;
    declared->level = (int)value.lo;
    return ZS_OK;
}

/* Red, green and blue from 0 to 1, or all three as one number. */
static zs_status read_colour(zs_parser *parser, zs_declared *declared) {
    const zs_place start = parser->token.start;
    double values[3] = {0};
    int count = 0;
    for (; count < 3 && (!count || parser->token.kind == ZS_TOKEN_COMMA); count++) {
        if (peek(parser).kind == ZS_TOKEN_END) break;
        zs_place place;
        zs_node_id node;
        ZS_TRY(read_value(parser, &place, &node));
        values[count] = zs_enclosure_middle(parser->graph->nodes[node].value);
    }
    bool valid =
        parser->token.kind == ZS_TOKEN_END && (count == 3 || (count == 1 && values[0] == floor(values[0])));
    for (int k = 0; k < count && valid; k++) {
        valid = values[k] >= 0 && values[k] <= (count == 1 ? 0xffffff : 1);
        if (valid)
            declared->colour =
                declared->colour << 8 | (uint32_t)lround(count == 1 ? values[k] : 255 * values[k]);
    }
    declared->has_colour = valid;
    return valid ? ZS_OK : fail_colour(parser->source, start);
}

zs_status zs_declarations_read(zs_parser *parser, zs_node_id root, zs_declared *declared) {
    const unsigned axes = parser->graph->nodes[root].axes;
    for (int kind = 0; kind < ZS_DECLARATION_KINDS; kind++) {
        const zs_statement *statement = &parser->declarations[kind];
        if (!statement->is_declaration) continue;
        parser->end = statement->end;
        parser->in_declaration = true;
        parser->in_box = kind == ZS_DECLARE_BOX;
        parser->in_colour = kind == ZS_DECLARE_COLOUR;
        zs_parser_seek(parser, statement->first);
        ZS_TRY(kind == ZS_DECLARE_BOX      ? read_box(parser, axes, &declared->box)
               : kind == ZS_DECLARE_COLOUR ? read_colour(parser, declared)
                                           : read_size(parser, kind, axes, declared));
    }
    return ZS_OK;
}
