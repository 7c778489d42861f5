/* The names that a text defines, and the search for a misspelt one. */
#ifndef ZS_GEOMETRY_READ_NAMES_H
#define ZS_GEOMETRY_READ_NAMES_H

#include "base/array.h"
#include "geometry/read/source.h"

typedef enum zs_name_kind {
    ZS_NAME_VALUE,     /* value is a node */
    ZS_NAME_PARAMETER, /* value is a node, and stands whatever the text defines */
    ZS_NAME_ARGUMENT,  /* value counts the arguments of the function being defined */
    ZS_NAME_FUNCTION,  /* value counts the functions of the program */
    ZS_NAME_BUILTIN    /* value is an index into zs_builtins; never kept in a table */
} zs_name_kind;

typedef struct zs_name {
    zs_span spelling; /* borrowed */
    zs_name_kind kind;
    uint32_t value;
    zs_place place; /* of its definition, or ZS_NOWHERE */
    bool used;
    uint8_t sense; /* the zs_sense of a value */
} zs_name;

/* All zero is empty. */
typedef struct zs_names {
    ZS_ARRAY(zs_name) list; /* in order of definition */
    uint32_t *slots;        /* open addressing: an index into the list plus one, or 0 */
    uint32_t slot_count;
} zs_names;

/* NULL if there is none. Valid until the next addition. */
zs_name *zs_names_find(const zs_names *names, zs_span spelling);
/* The spelling must be new. */
zs_status zs_names_add(zs_names *names, zs_name name);
/* Leaves the table empty. */
void zs_names_release(zs_names *names);

/* Start from {.word = word} and offer each candidate. The first of the nearest wins. */
typedef struct zs_suggestion {
    zs_span word, best; /* best.text is NULL while no candidate is near enough */
    size_t distance;
} zs_suggestion;

void zs_suggestion_offer(zs_suggestion *suggestion, zs_span candidate);

/* The end of a message: "; did you mean 'best'?", or nothing. */
typedef struct zs_hint {
    char text[200];
} zs_hint;
zs_hint zs_suggestion_hint(const zs_suggestion *suggestion);

#endif
