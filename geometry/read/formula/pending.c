#include "geometry/read/formula/pending.h"

const zs_pending *zs_pending_bracket(const zs_parser *parser) {
    const uint32_t index = parser->pending.count ? top(parser)->innermost : 0;
    return index ? &parser->pending.items[index - 1] : NULL;
}

zs_status zs_pending_push(zs_parser *parser, zs_pending item) {
    if (parser->pending.count == ZS_MAX_NESTING)
        return ZS_LIMIT_AT(parser->source, parser->token.start,
                           "brackets and operators are nested past the limit of %u", ZS_MAX_NESTING);
    item.place = parser->token.start;
    item.innermost = item.binding == BRACKET ? parser->pending.count + 1
                     : top(parser)           ? top(parser)->innermost
                                             : 0;
    return ZS_PUSH(parser->pending, item);
}

zs_status zs_pending_begin(zs_parser *parser, zs_pending item) {
    ZS_TRY(zs_pending_push(parser, item));
    zs_parser_advance(parser);
    return ZS_OK;
}

zs_status zs_pending_complete(zs_parser *parser, const zs_pending *item) {
    const zs_step step = item->step;
    if (step.kind == ZS_STEP_IF)
        ZS_TRY(zs_parser_emit(parser, ZS_STEP_ERROR_PLACE, item->place, 0));
    else if (step.kind <= ZS_STEP_COMPARISON)
        ZS_TRY(zs_parser_need_number(parser, item->place));
    return zs_parser_emit(parser, step.kind, step.value, step.count);
}

zs_status zs_pending_reduce(zs_parser *parser, zs_binding loosest) {
    for (; top(parser) && top(parser)->binding >= loosest; parser->pending.count--)
        ZS_TRY(zs_pending_complete(parser, top(parser)));
    return ZS_OK;
}
