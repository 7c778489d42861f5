#include "geometry/read/meshes/xml.h"

#include <expat.h>

#include "base/heartbeat.h"

#define UNUSED __attribute__((unused))

/* expat parses an unfinished tag again with each piece, so the time grows with its length squared. */
enum { PIECE = 1 << 18, LONGEST_TAG = 8 << 20 };

typedef struct zs_xml_parser {
    XML_Parser parser;
    zs_stream *stream;
    zs_xml_visitor *visit;
    void *context;
    int depth;
    zs_status status;
    bool *is_true;  /* where the answer about the open element's text goes, or NULL */
    size_t letters; /* of that text, of which the first are kept */
    char text[4];
} parse;

static void stop(parse *p, zs_status status) {
    p->status = status;
    (void)XML_StopParser(p->parser, XML_FALSE);
}

static void start_element(void *user, const char *name, const char **attributes) {
    parse *p = user;
    if (p->status != ZS_OK) return;
    p->stream->line = XML_GetCurrentLineNumber(p->parser);
    const char *colon = strchr(name, ':');
    const zs_xml_element element = {colon ? colon + 1 : name, attributes, p->depth++, p};
    const zs_status status =
        element.depth < ZS_XML_MAX_DEPTH
            ? p->visit(p->context, &element)
            : zs_stream_fail(p->stream, ZS_LIMIT, "elements are nested deeper than the limit of %d",
                             ZS_XML_MAX_DEPTH);
    if (status != ZS_OK) stop(p, status);
}

static void end_element(void *user, const char *name UNUSED) {
    parse *p = user;
    p->depth--;
    if (!p->is_true) return;
    *p->is_true |= p->letters == sizeof p->text && zs_span_matches((zs_span){p->text, p->letters}, "true");
    p->is_true = NULL;
    XML_SetCharacterDataHandler(p->parser, NULL);
}

static void add_text(void *user, const char *text, int length) {
    parse *p = user;
    for (int i = 0; i < length; i++)
        if (zs_is_ascii_letter(text[i]) && p->letters++ < sizeof p->text) p->text[p->letters - 1] = text[i];
}

void zs_xml_await_true(const zs_xml_element *element, bool *is_true) {
    element->parser->is_true = is_true;
    element->parser->letters = 0;
    XML_SetCharacterDataHandler(element->parser->parser, add_text);
}

/* Its entities could expand without end. */
static void refuse_doctype(void *user, const char *name UNUSED, const char *system UNUSED,
                           const char *public UNUSED, int has_subset UNUSED) {
    parse *p = user;
    p->stream->line = XML_GetCurrentLineNumber(p->parser);
    stop(p, zs_stream_fail(p->stream, ZS_BAD_INPUT, "3MF does not allow a DOCTYPE"));
}

static zs_status feed(zs_zip *zip, parse *p) {
    XML_SetUserData(p->parser, p);
    XML_SetElementHandler(p->parser, start_element, end_element);
    XML_SetStartDoctypeDeclHandler(p->parser, refuse_doctype);
    for (uint64_t fed = 0, parsed = 0;;) {
        ZS_TRY(zs_heartbeat());
        const int count = zip->left.size < PIECE ? (int)zip->left.size : PIECE;
        void *buffer = XML_GetBuffer(p->parser, count + 1);
        if (!buffer) return ZS_FAIL_MEMORY();
        ZS_TRY(zs_zip_read(zip, buffer, (uint32_t)count));
        fed += (uint64_t)count;
        const enum XML_Status result = XML_ParseBuffer(p->parser, count, !zip->left.size);
        ZS_TRY(p->status);
        p->stream->line = XML_GetCurrentLineNumber(p->parser);
        if (result != XML_STATUS_OK) {
            const enum XML_Error error = XML_GetErrorCode(p->parser);
            if (error == XML_ERROR_NO_MEMORY) return ZS_FAIL_MEMORY();
            return zs_stream_fail(p->stream, ZS_BAD_INPUT, "the XML is damaged: %s", XML_ErrorString(error));
        }
        if (!zip->left.size) return ZS_OK;
        const XML_Index index = XML_GetCurrentByteIndex(p->parser);
        if (index >= 0) parsed = (uint64_t)index;
        if (fed - parsed > LONGEST_TAG)
            return zs_stream_fail(p->stream, ZS_LIMIT, "a tag is longer than the limit of %d MiB",
                                  LONGEST_TAG >> 20);
    }
}

zs_status zs_xml_parse(zs_zip *zip, uint32_t part, zs_xml_visitor *visit, void *context) {
    ZS_TRY(zs_zip_begin(zip, part));
    parse p = {.parser = XML_ParserCreate(NULL), .stream = zip->stream, .visit = visit, .context = context};
    const zs_status status = p.parser ? feed(zip, &p) : ZS_FAIL_MEMORY();
    XML_ParserFree(p.parser);
    return status;
}

const char *zs_xml_attribute(const zs_xml_element *element, const char *name) {
    for (const char **at = element->attributes; *at; at += 2) {
        const char *own = *name == ':' ? strchr(*at, ':') : *at;
        if (own && *own == *name && strcmp(own, name) == 0) return at[1];
    }
    return NULL;
}

/* The parser has turned tabs and line breaks into spaces. */
zs_span zs_xml_word(const char **value) {
    const char *start = *value;
    while (*start == ' ') start++;
    *value = strchrnul(start, ' ');
    return (zs_span){start, (size_t)(*value - start)};
}

static zs_status require(const zs_stream *s, const zs_xml_element *element, const char *name,
                         const char **value) {
    if ((*value = zs_xml_attribute(element, name))) return ZS_OK;
    (void)zs_stream_fail(s, ZS_BAD_INPUT, "<%s> lacks the attribute '%s'", element->name, name);
    return ZS_BAD_INPUT;
}

static zs_status require_end(const zs_stream *s, const char *value) {
    if (!*value) return ZS_OK;
    const zs_span word = zs_xml_word(&value);
    return word.length ? zs_stream_unexpected(s, word, "the attribute's end") : ZS_OK;
}

zs_status zs_xml_numbers(zs_stream *stream, const zs_xml_element *element, const char *name, int count,
                         double *numbers) {
    const char *value;
    ZS_TRY(require(stream, element, name, &value));
    for (int k = 0; k < count; k++) ZS_TRY(zs_stream_number(stream, zs_xml_word(&value), &numbers[k]));
    return require_end(stream, value);
}

zs_status zs_xml_count(const zs_stream *stream, const zs_xml_element *element, const char *name,
                       uint32_t *count) {
    const char *value;
    ZS_TRY(require(stream, element, name, &value));
    const zs_span word = zs_xml_word(&value);
    int64_t number;
    if (!word.length || zs_integer_prefix(word, &number) != word.length || number < 0 || number > UINT32_MAX)
        return zs_stream_unexpected(stream, word, "a whole number from 0");
    *count = (uint32_t)number;
    return require_end(stream, value);
}
