#include "geometry/read/meshes/package.h"

#include <expat.h>
#include <minizip/unzip.h>

#include "base/heartbeat.h"
#include "geometry/read/meshes/soup.h"

#define UNUSED __attribute__((unused))

enum {
    MOST_PARTS = 100000,
    LONGEST_NAME = 1024,
    /* The XML of a mesh packs about 5 to 20 times, and a bomb 1000 times. Small files may pack any amount. */
    MOST_RATIO = 100,
    SMALL = 16 << 20,
    /* expat parses an unfinished tag again with each piece, so the time grows with its length squared. */
    PIECE = 1 << 18,
    LONGEST_TAG = 8 << 20
};

static void *open_file(void *file, const void *name UNUSED, int mode UNUSED) {
    return file;
}

static uLong read_file(void *file, void *stream UNUSED, void *bytes, uLong size) {
    return fread(bytes, 1, size, file);
}

static ZPOS64_T tell_file(void *file, void *stream UNUSED) {
    return (ZPOS64_T)ftello(file);
}

static long seek_file(void *file, void *stream UNUSED, ZPOS64_T offset, int origin) {
    if (offset > ZS_SOUP_MAX_BYTES) return -1;
    return fseeko(file, (off_t)offset,
                  origin == ZLIB_FILEFUNC_SEEK_SET   ? SEEK_SET
                  : origin == ZLIB_FILEFUNC_SEEK_CUR ? SEEK_CUR
                                                     : SEEK_END);
}

static int leave_file_open(void *file UNUSED, void *stream UNUSED) {
    return 0;
}

static int has_failed(void *file, void *stream UNUSED) {
    return ferror(file);
}

static int hex_digit(char c) {
    return zs_is_digit(c) ? c - '0' : zs_lower(c) >= 'a' && zs_lower(c) <= 'f' ? zs_lower(c) - 'a' + 10 : -1;
}

/* Names match in any letter case, and with or without escapes such as %20 and a leading slash. */
static void make_key(char key[LONGEST_NAME], const char *name) {
    name += strncmp(name, "./", 2) == 0;
    name += *name == '/';
    size_t length = 0;
    while (*name && length < LONGEST_NAME - 1) {
        char c = *name++;
        if (c == '%' && hex_digit(name[0]) >= 0 && hex_digit(name[1]) >= 0) {
            c = (char)(16 * hex_digit(name[0]) + hex_digit(name[1]));
            name += 2;
        }
        key[length++] = (char)(c == '\\' ? '/' : zs_lower(c));
    }
    key[length] = 0;
}

/* Of two parts with one name, the later has replaced the earlier, and is the one that is found. */
static int compare_parts(const void *first, const void *second) {
    const zs_package_part *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static zs_status damaged(const zs_package *package, const char *cause) {
    if (ferror(package->stream->file))
        return zs_stream_fail_file(package->stream, ZS_IO_ERROR, "reading failed part-way");
    return zs_stream_fail_file(package->stream, ZS_BAD_INPUT, "%s", cause);
}

static zs_status list_parts(zs_package *package) {
    int result = unzGoToFirstFile(package->zip);
    for (; result == UNZ_OK; result = unzGoToNextFile(package->zip)) {
        char name[LONGEST_NAME] = "", key[LONGEST_NAME];
        unz_file_info64 about;
        unz64_file_pos position;
        if (unzGetCurrentFileInfo64(package->zip, &about, name, sizeof name - 1, NULL, 0, NULL, 0) !=
                UNZ_OK ||
            unzGetFilePos64(package->zip, &position) != UNZ_OK)
            break;
        if (package->parts.count == MOST_PARTS)
            return zs_stream_fail_file(package->stream, ZS_LIMIT, "there are more parts than the limit of %d",
                                       MOST_PARTS);
        make_key(key, name);
        ZS_TRY(ZS_PUSH(package->parts, ((zs_package_part){.place = position.pos_in_zip_directory,
                                                          .number = position.num_of_file,
                                                          .size = about.uncompressed_size})));
        zs_package_part *part = &package->parts.items[package->parts.count - 1];
        if (!(part->name = strdup(name)) || !(part->key = strdup(key))) return ZS_FAIL_MEMORY();
        ZS_TRY(zs_heartbeat_at(package->parts.count));
    }
    /* At a count of 65535 minizip reads on until it fails, since older programs wrote that for any more. */
    if (result != UNZ_END_OF_LIST_OF_FILE && package->parts.count < UINT16_MAX)
        return damaged(package, "the directory of the ZIP archive is damaged");
    if (package->parts.count)
        qsort(package->parts.items, package->parts.count, sizeof *package->parts.items, compare_parts);
    return ZS_OK;
}

zs_status zs_package_open(zs_package *package, zs_stream *stream) {
    zlib_filefunc64_def calls = {.zopen64_file = open_file,
                                 .zread_file = read_file,
                                 .ztell64_file = tell_file,
                                 .zseek64_file = seek_file,
                                 .zclose_file = leave_file_open,
                                 .zerror_file = has_failed,
                                 .opaque = stream->file};
    package->stream = stream;
    package->zip = unzOpen2_64(stream->name, &calls);
    if (package->zip) return list_parts(package);
    return damaged(package, "there is no ZIP directory at the end, so the file is cut short, or is not 3MF");
}

void zs_package_close(zs_package *package) {
    if (package->zip) (void)unzClose(package->zip);
    for (uint32_t i = 0; i < package->parts.count; i++) {
        free(package->parts.items[i].name);
        free(package->parts.items[i].key);
    }
    free(package->parts.items);
    package->stream->part = NULL;
}

bool zs_package_find(const zs_package *package, const char *path, uint32_t *part) {
    char key[LONGEST_NAME];
    make_key(key, path);
    uint32_t after = 0; /* the parts whose keys are not above this one */
    for (uint32_t end = package->parts.count; after < end;) {
        const uint32_t middle = (after + end) / 2;
        if (strcmp(package->parts.items[middle].key, key) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    *part = after - 1;
    return after && strcmp(package->parts.items[*part].key, key) == 0;
}

typedef struct parse {
    XML_Parser parser;
    zs_stream *stream;
    zs_xml_visitor *visit;
    void *context;
    int depth;
    zs_status status;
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
    const zs_xml_element element = {colon ? colon + 1 : name, attributes, p->depth++};
    const zs_status status =
        element.depth < ZS_XML_MAX_DEPTH
            ? p->visit(p->context, &element)
            : zs_stream_fail(p->stream, ZS_LIMIT, "elements are nested deeper than the limit of %d",
                             ZS_XML_MAX_DEPTH);
    if (status != ZS_OK) stop(p, status);
}

static void end_element(void *user, const char *name UNUSED) {
    ((parse *)user)->depth--;
}

/* Its entities could expand without end. */
static void refuse_doctype(void *user, const char *name UNUSED, const char *system UNUSED,
                           const char *public UNUSED, int has_subset UNUSED) {
    parse *p = user;
    p->stream->line = XML_GetCurrentLineNumber(p->parser);
    stop(p, zs_stream_fail(p->stream, ZS_BAD_INPUT, "3MF does not allow a DOCTYPE"));
}

static zs_status feed(zs_package *package, parse *p, uint64_t size) {
    XML_SetUserData(p->parser, p);
    XML_SetElementHandler(p->parser, start_element, end_element);
    XML_SetStartDoctypeDeclHandler(p->parser, refuse_doctype);
    for (uint64_t fed = 0, parsed = 0;;) {
        ZS_TRY(zs_heartbeat());
        const int wanted = size - fed < PIECE ? (int)(size - fed) + 1 : PIECE;
        void *buffer = XML_GetBuffer(p->parser, wanted);
        if (!buffer) return ZS_FAIL_MEMORY();
        const int got = unzReadCurrentFile(package->zip, buffer, (unsigned)wanted);
        if (got == Z_MEM_ERROR) return ZS_FAIL_MEMORY();
        if (got < 0 || (got ? fed + (uint64_t)got > size : fed != size))
            return damaged(package, "the packed data is damaged");
        fed += (uint64_t)got;
        const enum XML_Status result = XML_ParseBuffer(p->parser, got, !got);
        ZS_TRY(p->status);
        p->stream->line = XML_GetCurrentLineNumber(p->parser);
        if (result != XML_STATUS_OK) {
            const enum XML_Error error = XML_GetErrorCode(p->parser);
            if (error == XML_ERROR_NO_MEMORY) return ZS_FAIL_MEMORY();
            return zs_stream_fail(p->stream, ZS_BAD_INPUT, "the XML is damaged: %s", XML_ErrorString(error));
        }
        if (!got) return ZS_OK;
        const XML_Index index = XML_GetCurrentByteIndex(p->parser);
        if (index >= 0) parsed = (uint64_t)index;
        if (fed - parsed > LONGEST_TAG)
            return zs_stream_fail(p->stream, ZS_LIMIT, "a tag is longer than the limit of %d MiB",
                                  LONGEST_TAG >> 20);
    }
}

/* A part never gives more than the size that it declares, so this stops a bomb before it is unpacked. */
static zs_status count_unpacked(zs_package *package, uint64_t size) {
    const zs_stream *s = package->stream;
    if (size > ZS_SOUP_MAX_BYTES - package->unpacked)
        return zs_stream_fail_file(s, ZS_LIMIT, "this unpacks to more than the limit of %d GiB",
                                   (int)(ZS_SOUP_MAX_BYTES >> 30));
    package->unpacked += size;
    if (package->unpacked <= SMALL || package->unpacked <= MOST_RATIO * s->size) return ZS_OK;
    return zs_stream_fail_file(s, ZS_LIMIT, "this unpacks to more than the limit of %d times the file's size",
                               MOST_RATIO);
}

zs_status zs_package_parse(zs_package *package, uint32_t part, zs_xml_visitor *visit, void *context) {
    const zs_package_part *about = &package->parts.items[part];
    package->stream->part = about->name;
    ZS_TRY(count_unpacked(package, about->size));
    const unz64_file_pos position = {.pos_in_zip_directory = about->place, .num_of_file = about->number};
    if (unzGoToFilePos64(package->zip, &position) != UNZ_OK || unzOpenCurrentFile(package->zip) != UNZ_OK)
        return damaged(package, "this part is damaged, or is packed by a method other than deflate");
    parse p = {
        .parser = XML_ParserCreate(NULL), .stream = package->stream, .visit = visit, .context = context};
    const zs_status status = p.parser ? feed(package, &p, about->size) : ZS_FAIL_MEMORY();
    XML_ParserFree(p.parser);
    if (unzCloseCurrentFile(package->zip) == UNZ_OK || status != ZS_OK) return status;
    return damaged(package, "the checksum is wrong, so the file is damaged");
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
