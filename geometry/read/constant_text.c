#include "geometry/read/constant_text.h"

#include <math.h>

#include "base/array.h"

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

static const char *infix_sign(zs_op op) {
    return op == ZS_OP_ADD   ? "+"
           : op == ZS_OP_SUB ? "-"
           : op == ZS_OP_MUL ? "*"
           : op == ZS_OP_DIV ? "/"
                             : NULL;
}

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
    const char *sign = infix_sign(node->op);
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

zs_status zs_constant_write(zs_text *text, const zs_graph *graph, zs_node_id constant) {
    ZS_ARRAY(visit) stack = {0};
    zs_status status = ZS_PUSH(stack, ((visit){constant, 0}));
    for (uint32_t steps = 0; status == ZS_OK && stack.count; steps++) {
        visit *top = &stack.items[stack.count - 1];
        if (zs_op_has(graph->nodes[top->node].op, SVNA_DATA)) {
            status = ZS_FAIL(ZS_BAD_INPUT, "this cannot depend on a field");
            break;
        }
        const zs_node_id operand = write_part(text, &graph->nodes[top->node], top->written++);
        /* A chain of parameters takes steps and writes nothing. */
        if (text->failed)
            status = ZS_FAIL_MEMORY();
        else if (text->length > ZS_MAX_CONSTANT_TEXT || steps > 4 * ZS_MAX_CONSTANT_TEXT)
            status = ZS_FAIL(ZS_LIMIT, "with its names written out, this is past the limit of %u characters",
                             ZS_MAX_CONSTANT_TEXT);
        else if (operand == ZS_NO_NODE)
            stack.count--;
        else
            status = ZS_PUSH(stack, ((visit){operand, 0}));
    }
    free(stack.items);
    return status;
}
