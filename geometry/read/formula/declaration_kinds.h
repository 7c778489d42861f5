/* The words that start declarations, and what messages say about how each is written. */
#ifndef ZS_GEOMETRY_READ_FORMULA_DECLARATION_KINDS_H
#define ZS_GEOMETRY_READ_FORMULA_DECLARATION_KINDS_H

#include "geometry/read/source.h"

enum { ZS_DECLARE_BOX, ZS_DECLARE_LEVEL, ZS_DECLARE_CELL, ZS_DECLARE_COLOUR, ZS_DECLARATION_KINDS };

extern const struct zs_declaration_kind {
    const char *word, *example;
} zs_declaration_kinds[ZS_DECLARATION_KINDS];

/* The kind of declaration that word starts, or -1. */
int zs_declaration_kind_of(zs_span word);
/* Such as "level: 8" if word starts a declaration, else NULL. */
const char *zs_declaration_example(zs_span word);
/* Fails at a token that has no place in a box. */
zs_status zs_declaration_fail_range(const zs_source *source, zs_place place);

#endif
