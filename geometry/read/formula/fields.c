/* Loads the files of the sampled fields that formula text names. */
#include <sys/stat.h>

#include "base/text.h"
#include "geometry/read/formula/pending.h"
#include "zerosieve/field.h"

typedef struct zs_loaded_field {
    dev_t device;
    ino_t inode;
    zs_span array;    /* empty for the default */
    zs_node_id index; /* a constant: its index among the graph's fields */
} loaded;

static zs_status load(zs_parser *parser, const char *path, zs_span array, zs_node_id *index) {
    struct stat about = {0};
    const bool exists = stat(path, &about) == 0;
    for (uint32_t i = 0; exists && i < parser->fields.count; i++) {
        const loaded *old = &parser->fields.items[i];
        if (old->device == about.st_dev && old->inode == about.st_ino && zs_span_equals(old->array, array)) {
            *index = old->index;
            return ZS_OK;
        }
    }
    char *name = array.length ? strndup(array.text, array.length) : NULL;
    zs_field *field = NULL;
    const zs_status status = array.length && !name ? ZS_FAIL_MEMORY() : zs_field_load(&field, path, name);
    free(name);
    ZS_TRY(status);
    *index = zs_graph_number(parser->graph, zs_graph_add_field(parser->graph, field));
    zs_field_destroy(field);
    ZS_TRY(parser->graph->status);
    return ZS_PUSH(parser->fields, ((loaded){about.st_dev, about.st_ino, array, *index}));
}

static zs_status load_from_folder(zs_parser *parser, zs_span file, zs_span array, zs_node_id *index) {
    const char *folder = parser->source->folder;
    if (!folder)
        return ZS_FAIL(ZS_BAD_INPUT, "this text may not open files; only a model that is given a folder may");
    zs_text path = {0};
    if (file.text[0] != '/' && *folder && strcmp(folder, ".") != 0)
        zs_text_append(&path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    zs_text_append(&path, "%.*s", (int)file.length, file.text);
    const zs_status status = path.failed ? ZS_FAIL_MEMORY() : load(parser, path.data, array, index);
    free(path.data);
    return status;
}

static zs_span take_quoted(zs_parser *parser) {
    const zs_span inside = zs_source_span(parser->source, parser->token.start + 1, parser->token.end - 1);
    zs_parser_advance(parser);
    return inside;
}

zs_status zs_field_names_read(zs_parser *parser) {
    const zs_place start = parser->token.start;
    if (parser->token.kind != ZS_TOKEN_QUOTED || parser->token.end == start + 2)
        return FAIL_HERE(parser, "a file's name in quotes belongs here, as in field(\"scan.vtk\")");
    const zs_span file = take_quoted(parser);
    zs_span array = zs_span_of("");
    if (parser->token.kind == ZS_TOKEN_COMMA && peek(parser).kind == ZS_TOKEN_QUOTED) {
        zs_parser_advance(parser);
        array = take_quoted(parser);
    }
    if (parser->token.kind != ZS_TOKEN_COMMA && parser->token.kind != ZS_TOKEN_CLOSE)
        return FAIL_HERE(parser, "a comma or the closing bracket belongs here");
    zs_node_id index = ZS_NO_NODE;
    ZS_TRY(zs_source_locate(parser->source, start, load_from_folder(parser, file, array, &index)));
    return zs_parser_emit_node(parser, index);
}
