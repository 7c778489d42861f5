#include "geometry/read/formula/declaration_kinds.h"

const struct zs_declaration_kind zs_declaration_kinds[ZS_DECLARATION_KINDS] = {
    {"box", "box: -2:2"}, {"level", "level: 8"}, {"cell", "cell: 0.1"}, {"colour", "colour: 0.9, 0.6, 0.3"}};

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
