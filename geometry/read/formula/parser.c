/* Emits the parser's postfix code and runs it. Each failure is given its place in the text. */
#include "geometry/read/formula/parser.h"

#include "svna/config.h"

zs_status zs_parser_need_number(const zs_parser *parser, zs_place place) {
    const zs_postfix *program = &parser->program;
    if (program->steps.items[program->steps.count - 1].kind < ZS_STEP_COMPARISON) return ZS_OK;
    return ZS_FAIL_AT(
        parser->source, place,
        "a number is needed here, not a condition; write if(condition, 1, 0), or join conditions "
        "with 'and' and 'or'");
}

zs_status zs_parser_emit_node(zs_parser *parser, zs_node_id node) {
    ZS_TRY(zs_source_locate(parser->source, parser->token.start, parser->graph->status));
    return zs_parser_emit(parser, ZS_STEP_NODE, node, ZS_SENSE_NUMBER);
}

zs_status zs_parser_emit_with(zs_parser *parser, zs_op op, zs_node_id constant) {
    ZS_TRY(zs_parser_need_number(parser, parser->previous.start));
    ZS_TRY(zs_parser_emit_node(parser, constant));
    return zs_parser_emit(parser, ZS_STEP_OPERATION, op, 2);
}

zs_status zs_parser_run(zs_parser *parser, zs_place place, zs_value *result) {
    const zs_status status = zs_postfix_run(&parser->program, parser->graph, result);
    return zs_source_locate(parser->source,
                            parser->program.error_place ? parser->program.error_place - 1 : place, status);
}

zs_status zs_parser_run_constant(zs_parser *parser, zs_place place, zs_node_id *result) {
    const zs_source *source = parser->source;
    zs_value constant;
    ZS_TRY(zs_parser_need_number(parser, place));
    ZS_TRY(zs_parser_run(parser, place, &constant));
    *result = constant.node;
    if (parser->graph->nodes[*result].axes)
        return ZS_FAIL_AT(source, place, "a constant is needed here, but this depends on x, y or z");
    const zs_enclosure value = parser->graph->nodes[*result].value;
    if (value.flags & SVNA_NOWHERE_DEFINED) return ZS_FAIL_AT(source, place, "this constant is undefined");
    if (value.flags & SVNA_MAYBE_UNDEFINED)
        return ZS_FAIL_AT(source, place,
                          "this constant may be undefined: no precision that was tried can tell");
    if (!zs_is_bounded(value))
        return ZS_FAIL_AT(source, place, "this constant is not finite in double precision");
    return ZS_OK;
}
