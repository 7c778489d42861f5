/* The elements of an SVG file, from Expat. It expands the entities that a file declares, within a limit of
 * its own, and opens no other file. */
#include <expat.h>

#include "base/heartbeat.h"
#include "geometry/read/outlines/svg.h"

enum { MOST_ELEMENTS = 1000000, MOST_BYTES = 256 << 20 };

typedef struct zs_svg_name {
    const char *id;
    const zs_svg_element *element;
} named;

typedef struct builder {
    zs_svg_tree *tree;
    XML_Parser parser;
    zs_svg_element *open, **link; /* The next element goes into *link. */
    uint32_t count, depth;
    size_t bytes;
    zs_status status;
} builder;

static void stop_unless_ok(builder *b, zs_status status) {
    b->status = status;
    if (status != ZS_OK) (void)XML_StopParser(b->parser, XML_FALSE);
}

static const char *copy(builder *b, const char *text) {
    const size_t size = strlen(text) + 1;
    char *kept = zs_arena_take(&b->tree->arena, size);
    b->bytes += size;
    return kept ? memcpy(kept, text, size) : NULL;
}

static zs_status add_element(builder *b, const char *name, const char **attributes) {
    if (++b->depth > ZS_SVG_DEPTH)
        return ZS_FAIL(ZS_LIMIT, "elements are nested more than %d deep", ZS_SVG_DEPTH);
    if (++b->count > MOST_ELEMENTS)
        return ZS_FAIL(ZS_LIMIT, "there are more than %d elements", MOST_ELEMENTS);
    if (b->bytes > MOST_BYTES)
        return ZS_FAIL(ZS_LIMIT, "the attributes expand to more than %d bytes", MOST_BYTES);
    size_t count = 0;
    while (attributes[count]) count++;
    zs_svg_element *e = zs_arena_take(&b->tree->arena, sizeof *e);
    const char **kept = (const char **)zs_arena_take(&b->tree->arena, (count + 1) * sizeof *kept);
    const size_t before = b->bytes;
    if (!e || !kept || !(name = copy(b, strncmp(name, "svg:", 4) ? name : name + 4))) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        const char *colon = i % 2 ? NULL : strchr(attributes[i], ':');
        if (!(kept[i] = copy(b, colon && !strcmp(colon, ":href") ? "href" : attributes[i])))
            return ZS_FAIL_MEMORY();
    }
    kept[count] = NULL;
    *e = (zs_svg_element){name,
                          kept,
                          .parent = b->open,
                          .line = XML_GetCurrentLineNumber(b->parser),
                          .serial = b->count,
                          .bytes = b->bytes - before};
    b->open = *b->link = e;
    b->link = &e->child;
    const named entry = {zs_svg_attribute(e, "id"), e};
    const char *classes = zs_svg_attribute(e, "class");
    e->id = entry.id ? entry.id : "";
    e->classes = classes ? classes : "";
    if (entry.id) ZS_TRY(ZS_PUSH(b->tree->named, entry));
    return zs_heartbeat_at(b->count);
}

static void on_start(void *user, const char *name, const char **attributes) {
    builder *b = user;
    if (b->status == ZS_OK) stop_unless_ok(b, add_element(b, name, attributes));
}

static void on_end(void *user, const char *name) {
    builder *b = user;
    (void)name;
    if (b->status != ZS_OK) return;
    if (b->open->parent) b->open->parent->has_text |= b->open->has_text;
    b->link = &b->open->next;
    b->open = b->open->parent;
    b->depth--;
}

static void on_text(void *user, const char *text, int length) {
    builder *b = user;
    if (b->status != ZS_OK) return;
    const bool is_style = !strcmp(b->open->name, "style");
    for (int i = 0; i < length && b->status == ZS_OK; i++) {
        b->open->has_text |= !zs_svg_is_blank(text[i]);
        if (is_style) stop_unless_ok(b, ZS_PUSH(b->tree->style, text[i]));
    }
}

static void on_comment(void *user, const char *text) {
    ((builder *)user)->tree->is_from_illustrator |= strstr(text, "Generator: Adobe Illustrator") != NULL;
}

/* Only ASCII bears on the outline. So an encoding that Expat lacks, such as windows-1252, is read as if each
 * other byte were a letter. */
static int on_unknown_encoding(void *user, const char *name, XML_Encoding *encoding) {
    (void)user;
    (void)name;
    *encoding = (XML_Encoding){0};
    for (int byte = 0; byte < 256; byte++) encoding->map[byte] = byte < 128 ? byte : 0x4E00 + byte;
    return XML_STATUS_OK;
}

static zs_status run(builder *b, zs_span file) {
    XML_SetUserData(b->parser, b);
    XML_SetElementHandler(b->parser, on_start, on_end);
    XML_SetCharacterDataHandler(b->parser, on_text);
    XML_SetCommentHandler(b->parser, on_comment);
    XML_SetUnknownEncodingHandler(b->parser, on_unknown_encoding, NULL);
    if (XML_Parse(b->parser, file.text, (int)file.length, XML_TRUE) == XML_STATUS_OK) return ZS_OK;
    const enum XML_Error error = XML_GetErrorCode(b->parser);
    if (error == XML_ERROR_NO_MEMORY) return ZS_FAIL_MEMORY();
    const bool is_cut = error == XML_ERROR_UNCLOSED_TOKEN || (error == XML_ERROR_NO_ELEMENTS && b->count);
    if (b->status == ZS_OK && is_cut) b->status = ZS_FAIL(ZS_BAD_INPUT, "the file is cut short");
    if (b->status == ZS_OK)
        b->status = ZS_FAIL(ZS_BAD_INPUT, "this is not valid XML: %s", XML_ErrorString(error));
    return ZS_FAIL(b->status, "line %lu, column %lu: %s", (unsigned long)XML_GetCurrentLineNumber(b->parser),
                   (unsigned long)XML_GetCurrentColumnNumber(b->parser) + 1, zs_error_message());
}

static int compare_id(zs_span id, const char *own) {
    const int order = strncmp(id.text, own, id.length);
    return order ? order : -(own[id.length] != 0);
}

/* Of elements that share an id, the first counts. */
static int compare_elements(const void *left, const void *right) {
    const named *a = left, *b = right;
    const int order = strcmp(a->id, b->id);
    return order ? order
                 : (a->element->serial > b->element->serial) - (a->element->serial < b->element->serial);
}

zs_status zs_svg_parse(zs_svg_tree *tree, zs_span file) {
    builder b = {tree, XML_ParserCreate(NULL), .link = &tree->root};
    if (!b.parser) return ZS_FAIL_MEMORY();
    const zs_status status = run(&b, file);
    XML_ParserFree(b.parser);
    ZS_TRY(status);
    if (tree->named.count) qsort(tree->named.items, tree->named.count, sizeof(named), compare_elements);
    return ZS_PUSH(tree->style, 0);
}

void zs_svg_release(zs_svg_tree *tree) {
    free(tree->named.items);
    free(tree->style.items);
    zs_arena_release(&tree->arena);
}

const char *zs_svg_attribute(const zs_svg_element *element, const char *name) {
    for (const char **at = element->attributes; *at; at += 2)
        if (!strcmp(*at, name)) return at[1];
    return NULL;
}

const zs_svg_element *zs_svg_find(const zs_svg_tree *tree, zs_span id) {
    uint32_t lo = 0, hi = tree->named.count;
    while (lo < hi) {
        const uint32_t middle = lo + (hi - lo) / 2;
        if (compare_id(id, tree->named.items[middle].id) > 0)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo < tree->named.count && !compare_id(id, tree->named.items[lo].id) ? tree->named.items[lo].element
                                                                               : NULL;
}

bool zs_svg_follow(const zs_svg_tree *tree, zs_span *value, const zs_svg_element **element) {
    const char *end = value->length > 4 ? memchr(value->text, ')', value->length) : NULL;
    if (!end || !zs_span_matches((zs_span){value->text, 4}, "url(")) return false;
    const char *link = value->text + 4 + strspn(value->text + 4, "'\" ");
    *element = *link == '#' ? zs_svg_find(tree, (zs_span){link + 1, strcspn(link + 1, ")'\" ")}) : NULL;
    *value = zs_svg_trimmed((zs_span){end + 1, value->length - (size_t)(end + 1 - value->text)});
    return true;
}
