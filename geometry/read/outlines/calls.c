/* The calls of zerosieve/outlines.h, and those of formula text. */
#include "geometry/read/outlines/calls.h"

#include <errno.h>
#include <zlib.h>

#include "base/fpenv.h"
#include "geometry/read/outlines/readers.h"
#include "geometry/shapes/build.h"

enum { MOST_MEBIBYTES = 64 };

static zs_status refuse_file(const char *path, int number) {
    if (number == ENOMEM) return ZS_FAIL_MEMORY();
    if (number == ENOENT || number == ENOTDIR) return ZS_FAIL(ZS_BAD_INPUT, "%s: no such file", path);
    if (number == EISDIR) return ZS_FAIL(ZS_BAD_INPUT, "%s: this is a folder, not a file", path);
    return ZS_FAIL(ZS_BAD_INPUT, "%s: cannot be read: %s", path, strerror(number));
}

static zs_status read_all(gzFile file, const char *path, char **bytes, size_t *length) {
    const size_t most = (size_t)MOST_MEBIBYTES << 20;
    for (size_t room = 1 << 16; *length <= most; room = 2 * room < most ? 2 * room : most + 1) {
        char *larger = realloc(*bytes, room);
        if (!larger) return ZS_FAIL_MEMORY();
        *bytes = larger;
        *length += gzfread(larger + *length, 1, room - *length, file);
        int error;
        (void)gzerror(file, &error);
        if (error == Z_ERRNO || error == Z_MEM_ERROR)
            return refuse_file(path, error == Z_ERRNO ? errno : ENOMEM);
        if (error != Z_OK)
            return ZS_FAIL(ZS_BAD_INPUT,
                           "%s: the compressed data is damaged or cut short, after %zu bytes of content",
                           path, *length);
        if (*length < room) return ZS_OK;
    }
    return ZS_FAIL(ZS_LIMIT, "%s: the file is past the limit of %d MiB", path, MOST_MEBIBYTES);
}

/* It may be compressed, as an .svgz file is. The caller frees *bytes, also on failure. */
static zs_status read_file(const char *path, char **bytes, size_t *length) {
    errno = ENOMEM; /* zlib leaves it alone if it runs out of memory. */
    gzFile file = gzopen(path, "rbe");
    if (!file) return refuse_file(path, errno);
    const zs_status status = read_all(file, path, bytes, length);
    (void)gzclose(file);
    return status;
}

static zs_status finish(zs_data **out, zs_status status, const char *path) {
    if (status == ZS_OK && path) status = zs_input_files_add(&(*out)->inputs, path);
    if (status == ZS_OK) return ZS_OK;
    zs_data_destroy(*out);
    *out = NULL;
    return status;
}

zs_status zs_data_from_text(zs_data **out, const char *text, double size, const char *font, zs_align align) {
    if (out) *out = NULL;
    if (!out || !text) return ZS_FAIL(ZS_BAD_INPUT, "zs_data_from_text: out or text is NULL");
    ZS_FPENV_SCOPE;
    if (!(size >= 1e-15 && size <= 1e15))
        return ZS_FAIL(ZS_BAD_INPUT, "the size of text must be from 1e-15 to 1e15");
    if ((unsigned)align > ZS_ALIGN_RIGHT) return ZS_FAIL(ZS_BAD_INPUT, "%d is not a zs_align", (int)align);
    char *bytes = NULL;
    size_t length = 0;
    zs_status status = font ? read_file(font, &bytes, &length) : ZS_OK;
    if (status == ZS_OK) status = zs_outline_of_text(out, text, size, align, (zs_span){bytes, length}, font);
    free(bytes);
    return finish(out, status, font);
}

zs_status zs_data_load_svg(zs_data **out, const char *path) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_data_load_svg: out or path is NULL");
    ZS_FPENV_SCOPE;
    char *bytes = NULL;
    size_t length = 0;
    zs_status status = read_file(path, &bytes, &length);
    if (status == ZS_OK && (status = zs_outline_of_svg(out, (zs_span){bytes, length})) != ZS_OK)
        zs_error_set("%s: %s", path, zs_error_message());
    free(bytes);
    return finish(out, status, path);
}

/* ---- Formula text ---- */

static zs_value shape_of(zs_graph *graph, const zs_data *outline) {
    return (zs_value){zs_graph_data_at(graph, outline, (zs_node_id[]){AXIS_X, AXIS_Y, NUMBER(0)}),
                      ZS_SENSE_SHAPE};
}

static zs_status load_svg(zs_data **out, const char *path, const void *variant) {
    (void)variant;
    return zs_data_load_svg(out, path);
}

zs_status zs_call_svg(const zs_quoted_call *call, zs_value *result) {
    const zs_data *outline = NULL;
    ZS_TRY(zs_call_load(call, load_svg, NULL, 0, &outline));
    *result = shape_of(call->graph, outline);
    return ZS_OK;
}

/* In place, \n becomes a line break and \\ a backslash. Any other backslash stays. */
static void unescape(char *text) {
    for (const char *from = text; (*text = *from++); text++)
        if (*text == '\\' && (*from == 'n' || *from == '\\')) *text = *from++ == 'n' ? '\n' : '\\';
}

static bool is_alignment(zs_span word, zs_align *align) {
    static const char *const names[] = {"center", "left", "right", "centre"};
    for (int i = 0; i < 4; i++) {
        if (!zs_span_matches(word, names[i])) continue;
        *align = (zs_align)(i % 3);
        return true;
    }
    return false;
}

/* The outline has the size 1, so that `size` may be a parameter. */
static zs_status make_text(zs_data **out, const zs_quoted_call *call) {
    zs_align align = ZS_ALIGN_CENTER;
    uint32_t count = call->count;
    if (zs_call_has_quote(call, count - 1) && is_alignment(zs_call_quote(call, count - 1), &align)) count--;
    if (count > 3 || (count == 3 && !zs_call_has_quote(call, 2)))
        return ZS_FAIL(ZS_BAD_INPUT,
                       "after its size, '%s' takes a font file, and \"left\", \"center\" or \"right\", "
                       "each in quotes",
                       call->name);
    char *font = NULL;
    if (count == 3) ZS_TRY(zs_call_path(call, 2, &font));
    char *text = strndup(zs_call_quote(call, 0).text, zs_call_quote(call, 0).length);
    if (text) unescape(text);
    const zs_status status = text ? zs_data_from_text(out, text, 1, font, align) : ZS_FAIL_MEMORY();
    free(text);
    free(font);
    return status;
}

zs_status zs_call_text(const zs_quoted_call *call, zs_value *result) {
    zs_graph *graph = call->graph;
    zs_node_id size;
    ZS_TRY(zs_call_node(call, 1, &size));
    const zs_node *node = &graph->nodes[size];
    if (!node->axes && (node->value.flags || !(node->value.lo > 0) || !zs_is_bounded(node->value)))
        return ZS_FAIL(ZS_BAD_INPUT, "the size of '%s' must be a positive number", call->name);
    zs_data *outline = NULL;
    ZS_TRY(make_text(&outline, call));
    const zs_value arguments[2] = {shape_of(graph, outline), call->arguments[1]};
    zs_data_destroy(outline);
    ZS_TRY(graph->status);
    *result = zs_shape_build(graph, ZS_SHAPE_scale, arguments, 2);
    return graph->status;
}
