/* The built-in functions whose arguments include text in quotes, such as the name of a file. */
#ifndef ZS_GEOMETRY_READ_FORMULA_QUOTES_H
#define ZS_GEOMETRY_READ_FORMULA_QUOTES_H

#include "geometry/data/data.h"
#include "geometry/graph/logic.h"
#include "geometry/read/text.h"

/* All zero is empty. A value of ZS_SENSE_QUOTE has an index into `texts` in place of its node. */
typedef struct zs_quotes {
    const char *folder; /* Names of files are relative to it. Without one, no file may be opened. */
    ZS_ARRAY(zs_span) texts;
    ZS_ARRAY(struct zs_loaded_data) loaded;
} zs_quotes;

/* A call of such a function. Its first argument is a quote. */
typedef struct zs_quoted_call {
    zs_quotes *quotes;
    zs_graph *graph;
    const char *name, *usage;
    const zs_value *arguments;
    uint32_t count;
} zs_quoted_call;

/* Builds the call's value. Its messages have no place. */
typedef zs_status zs_quoted_builder(const zs_quoted_call *call, zs_value *result);

void zs_quotes_release(zs_quotes *quotes);

static inline bool zs_call_has_quote(const zs_quoted_call *call, uint32_t argument) {
    return argument < call->count && call->arguments[argument].sense == ZS_SENSE_QUOTE;
}

static inline zs_span zs_call_quote(const zs_quoted_call *call, uint32_t argument) {
    return call->quotes->texts.items[call->arguments[argument].node];
}

/* Fails if that argument is a quote. */
zs_status zs_call_node(const zs_quoted_call *call, uint32_t argument, zs_node_id *node);

/* The last arguments, from `first` on, must be three coordinates, or none for x, y and z. */
zs_status zs_call_point(const zs_quoted_call *call, uint32_t first, zs_node_id point[3]);

/* The path of the file that a quote names, which the caller frees. No output may then take its place. */
zs_status zs_call_path(const zs_quoted_call *call, uint32_t argument, char **path);

/* `variant` is a copy of the caller's, and a zero byte follows it. */
typedef zs_status zs_data_loader(zs_data **out, const char *path, const void *variant);

/* Loads the file that the first argument names, unless an earlier call had the same file, loader and bytes of
 * `variant`. The graph keeps *out alive. */
zs_status zs_call_load(const zs_quoted_call *call, zs_data_loader *load, const void *variant, size_t size,
                       const zs_data **out);

/* In fields.c: field("FILE" [, "ARRAY"] [, X, Y, Z]), and field_box with the same arguments. */
zs_quoted_builder zs_call_field, zs_call_field_box;

/* In meshes.c: mesh("FILE" [, X, Y, Z]). */
zs_quoted_builder zs_call_mesh;

/* In beams.c: beams("FILE", RADIUS [, BLEND]). */
zs_quoted_builder zs_call_beams;

#endif
