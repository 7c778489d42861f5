/* The .vm format of the Fidget project: one "name operation arguments" a line, and the last is the result. */
#include "geometry/read/number.h"
#include "geometry/read/readers.h"
#include "geometry/shapes/build.h"

typedef enum form { AXIS, CONSTANT, PLAIN, COMPARE, AND, OR, NOT, HASH } form;

static const struct operation {
    const char *name;
    form form;
    int code; /* an axis or a zs_op */
} operations[] = {
    {"const", CONSTANT, 0},
    {"add", PLAIN, ZS_OP_ADD},
    {"sub", PLAIN, ZS_OP_SUB},
    {"mul", PLAIN, ZS_OP_MUL},
    {"div", PLAIN, ZS_OP_DIV},
    {"min", PLAIN, ZS_OP_MIN},
    {"max", PLAIN, ZS_OP_MAX},
    {"neg", PLAIN, ZS_OP_NEG},
    {"abs", PLAIN, ZS_OP_ABS},
    {"sqrt", PLAIN, ZS_OP_SQRT},
    {"square", PLAIN, ZS_OP_SQR},
    {"sin", PLAIN, ZS_OP_SIN},
    {"cos", PLAIN, ZS_OP_COS},
    {"exp", PLAIN, ZS_OP_EXP},
    {"ln", PLAIN, ZS_OP_LOG},
    {"var-x", AXIS, 0},
    {"var-y", AXIS, 1},
    {"var-z", AXIS, 2},
    {"floor", PLAIN, ZS_OP_FLOOR},
    {"ceil", PLAIN, ZS_OP_CEIL},
    {"round", PLAIN, ZS_OP_ROUND},
    {"tan", PLAIN, ZS_OP_TAN},
    {"asin", PLAIN, ZS_OP_ASIN},
    {"acos", PLAIN, ZS_OP_ACOS},
    {"atan", PLAIN, ZS_OP_ATAN},
    {"atan2", PLAIN, ZS_OP_ATAN2},
    {"mod", PLAIN, ZS_OP_MOD},
    {"compare", COMPARE, 0},
    {"and", AND, 0},
    {"or", OR, 0},
    {"not", NOT, 0},
    {"rand", HASH, 0},
    {"mix", HASH, 0},
};
enum { OPERATION_COUNT = sizeof operations / sizeof *operations };

/* One more word than any operation needs, to point at if there are too many. */
enum { WORDS = 5 };

typedef struct line {
    zs_span words[WORDS];
    size_t count; /* of all its words, kept or not */
    zs_place end; /* of its last word */
} line;

/* The next line with a word on it, at or after *place. Its count is 0 at the end of the text. */
static line next_line(const zs_source *source, zs_place *place) {
    line result = {.count = 0};
    const char *text = source->text + *place;
    for (size_t i = 0; i < WORDS; i++) result.words[i] = (zs_span){text, 0};
    while (*text && !(*text == '\n' && result.count)) {
        const size_t length = strcspn(text, *text == '#' ? "\n" : " \n#");
        if (length && *text != '#') {
            if (result.count < WORDS) result.words[result.count] = (zs_span){text, length};
            result.count++;
            result.end = (zs_place)(text + length - source->text);
        }
        text += length ? length : 1;
    }
    *place = (zs_place)(text - source->text);
    return result;
}

static zs_place place_of(const zs_source *source, zs_span word) {
    return (zs_place)(word.text - source->text);
}

static const struct operation *find_operation(zs_span word) {
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        if (zs_span_matches(word, operations[i].name)) return &operations[i];
    return NULL;
}

bool zs_vm_recognises(const zs_source *source) {
    zs_place place = 0;
    const line first = next_line(source, &place);
    if (first.count < 2 || first.count > 4) return false;
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < first.words[i].length; j++)
            if (strchr("=();", first.words[i].text[j])) return false;
    /* These stand between two values in a formula, and no .vm file can start with them. No other operation is
     * valid in a formula without a bracket. */
    const zs_span word = first.words[1];
    if (zs_span_matches(word, "and") || zs_span_matches(word, "or") || zs_span_matches(word, "mod"))
        return false;
    return find_operation(word) || (word.length > 4 && memcmp(word.text, "var-", 4) == 0);
}

/* Infinities are no nodes. They are read where they leave the other operand of min or max as it is. */
#define PLUS_INFINITY (ZS_NO_NODE - 1)
#define MINUS_INFINITY (ZS_NO_NODE - 2)

static bool is_infinite(zs_node_id node) {
    return node == PLUS_INFINITY || node == MINUS_INFINITY;
}

static zs_status read_constant(const zs_source *source, zs_graph *graph, zs_span word, zs_node_id *node) {
    const size_t sign = word.text[0] == '-' || word.text[0] == '+';
    const zs_span digits = {word.text + sign, word.length - sign};
    if (zs_span_matches(digits, "inf") || zs_span_matches(digits, "infinity"))
        *node = word.text[0] == '-' ? MINUS_INFINITY : PLUS_INFINITY;
    else if (zs_span_matches(digits, "nan"))
        *node = zs_graph_undefined(graph);
    else if (digits.length && zs_number_length(digits.text) == digits.length)
        *node = word.text[0] == '-' ? NEG(zs_number_node(graph, digits)) : zs_number_node(graph, digits);
    else
        return ZS_FAIL_AT(source, place_of(source, word), "'%s' is not a finite number%s", zs_show(word).text,
                          memchr(word.text, ',', word.length) ? "; write a point for a decimal comma" : "");
    return ZS_OK;
}

static zs_status fail_operand(const zs_source *source, const zs_names *names, zs_span word) {
    zs_suggestion suggestion = {.word = word};
    for (uint32_t i = names->list.count; i > 0; i--)
        zs_suggestion_offer(&suggestion, names->list.items[i - 1].spelling);
    const bool is_number = zs_number_length(word.text + (word.text[0] == '-')) > 0;
    return ZS_FAIL_AT(source, place_of(source, word), "'%s' is not defined on an earlier line%s",
                      zs_show(word).text,
                      is_number ? "; a number needs a line of its own, with 'const'"
                                : zs_suggestion_hint(&suggestion).text);
}

static size_t argument_count(const struct operation *operation) {
    if (operation->form == PLAIN) return (size_t)zs_op_operands((zs_op)operation->code);
    return operation->form == AXIS ? 0 : operation->form == CONSTANT || operation->form == NOT ? 1 : 2;
}

/* Finds the line's operation, and checks that its arguments are all there. */
static zs_status read_operation(const zs_source *source, const line *words, struct operation *found) {
    if (words->count < 2)
        return ZS_FAIL_AT(source, words->end, "an operation is missing after '%s'",
                          zs_show(words->words[0]).text);
    const zs_span word = words->words[1];
    const struct operation *operation = find_operation(word);
    if (!operation) {
        zs_suggestion suggestion = {.word = word};
        for (size_t i = 0; i < OPERATION_COUNT; i++)
            zs_suggestion_offer(&suggestion, zs_span_of(operations[i].name));
        return ZS_FAIL_AT(source, place_of(source, word), "unknown operation '%s'%s", zs_show(word).text,
                          zs_suggestion_hint(&suggestion).text);
    }
    if (operation->form == HASH)
        return ZS_FAIL_AT(
            source, place_of(source, word),
            "Fidget's '%s' is not read: it hashes the bits of a float, so it is no function of real numbers",
            operation->name);
    const size_t needed = argument_count(operation);
    const size_t given = words->count - 2;
    if (given != needed)
        return ZS_FAIL_AT(source, given < needed ? words->end : place_of(source, words->words[2 + needed]),
                          "'%s' takes %zu argument%s, not %zu", operation->name, needed,
                          needed == 1 ? "" : "s", given);
    *found = *operation;
    return ZS_OK;
}

/* `then` where a is 0, and `otherwise` elsewhere, also where a is undefined. */
static zs_node_id if_zero(zs_graph *graph, zs_node_id a, zs_node_id then, zs_node_id otherwise) {
    const zs_node_id zero = NUMBER(0), one = NUMBER(1);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node test = graph->nodes[a];
    if (zs_node_is(&test, ZS_OP_SELECT) && test.in[1] == one && test.in[2] == zero) /* a is a `not` */
        return TERNARY(SELECT, test.in[0], otherwise, then);
    const zs_value condition = {a, ZS_SENSE_EQUATION};
    return zs_logic_select(graph, condition, (zs_value){.node = then}, (zs_value){.node = otherwise}).node;
}

/* Fidget writes "a if c, else b" as or(and(c, a), and(not(c), b)). One SELECT avoids a jump where a is 0. */
static zs_node_id either(zs_graph *graph, zs_node_id a, zs_node_id b) {
    const zs_node_id zero = NUMBER(0);
    const zs_node first = graph->nodes[a], second = graph->nodes[b];
    const bool paired =
        zs_node_is(&first, ZS_OP_SELECT) && zs_node_is(&second, ZS_OP_SELECT) && first.in[0] == second.in[0];
    if (paired && first.in[1] == zero && second.in[2] == zero)
        return TERNARY(SELECT, first.in[0], second.in[1], first.in[2]);
    if (paired && first.in[2] == zero && second.in[1] == zero)
        return TERNARY(SELECT, first.in[0], first.in[1], second.in[2]);
    return if_zero(graph, a, b, a);
}

/* ZS_NO_NODE for an operation on an infinity that is not read. */
static zs_node_id apply_to_infinity(struct operation operation, zs_node_id a, zs_node_id b) {
    if (operation.form != PLAIN) return ZS_NO_NODE;
    if (operation.code == ZS_OP_NEG) return a == PLUS_INFINITY ? MINUS_INFINITY : PLUS_INFINITY;
    if (operation.code != ZS_OP_MIN && operation.code != ZS_OP_MAX) return ZS_NO_NODE;
    const zs_node_id neutral = operation.code == ZS_OP_MIN ? PLUS_INFINITY : MINUS_INFINITY;
    return a == neutral ? b : b == neutral ? a : is_infinite(a) ? a : b;
}

static zs_node_id apply(zs_graph *graph, struct operation operation, zs_node_id a, zs_node_id b) {
    switch (operation.form) {
    case AXIS: return zs_graph_axis(operation.code);
    case PLAIN: return zs_graph_apply(graph, (zs_op)operation.code, (zs_node_id[3]){a, b});
    case COMPARE: return a == b ? MUL(NUMBER(0), a) : UNARY(SIGN, SUB(a, b));
    case AND: return if_zero(graph, a, NUMBER(0), b);
    case OR: return either(graph, a, b);
    case NOT: {
        const zs_node_id one = NUMBER(1);
        return if_zero(graph, a, one, NUMBER(0));
    }
    case HASH:
    case CONSTANT: break;
    }
    return ZS_NO_NODE;
}

static zs_status read_line(const zs_source *source, zs_graph *graph, zs_names *names, const line *words,
                           zs_node_id *node) {
    const zs_span name = words->words[0];
    const zs_place place = place_of(source, name);
    ZS_TRY(zs_source_check_decoded(source, place, words->end));
    struct operation operation;
    ZS_TRY(read_operation(source, words, &operation));
    if (operation.form == CONSTANT) {
        ZS_TRY(read_constant(source, graph, words->words[2], node));
    } else {
        zs_node_id operands[2] = {0};
        for (size_t i = 2; i < words->count; i++) {
            const zs_name *operand = zs_names_find(names, words->words[i]);
            if (!operand) return fail_operand(source, names, words->words[i]);
            operands[i - 2] = operand->value;
        }
        const bool infinite = is_infinite(operands[0]) || is_infinite(operands[1]);
        *node = infinite ? apply_to_infinity(operation, operands[0], operands[1])
                         : apply(graph, operation, operands[0], operands[1]);
        if (infinite && *node == ZS_NO_NODE)
            return ZS_FAIL_AT(source, place, "'const inf' is read only in min, max and neg, not in '%s'",
                              operation.name);
    }
    ZS_TRY(zs_source_locate(source, place, graph->status));

    zs_name *old = zs_names_find(names, name);
    if (old) { /* later lines mean the later definition */
        old->value = *node;
        return ZS_OK;
    }
    if (names->list.count == ZS_MAX_NODES)
        return ZS_LIMIT_AT(source, place, "the file is past the limit of %u operations", ZS_MAX_NODES);
    return zs_names_add(names,
                        (zs_name){.spelling = name, .kind = ZS_NAME_VALUE, .value = *node, .place = place});
}

zs_status zs_vm_read(const zs_source *source, zs_graph *graph, zs_node_id *result) {
    zs_place place = 0;
    line words = next_line(source, &place);
    if (!words.count) return ZS_FAIL_AT(source, ZS_NOWHERE, "the model is empty: it has no operations");
    zs_names names = {0};
    zs_status status = ZS_OK;
    for (; status == ZS_OK && words.count; words = next_line(source, &place))
        status = read_line(source, graph, &names, &words, result);
    zs_names_release(&names);
    if (status == ZS_OK && is_infinite(*result))
        return ZS_FAIL_AT(source, ZS_NOWHERE, "the model is 'const inf' everywhere");
    return status;
}
