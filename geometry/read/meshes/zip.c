#include "geometry/read/meshes/zip.h"

#include "geometry/read/meshes/soup.h"

enum {
    MOST_PARTS = 100000,
    LONGEST_NAME = 1024,
    /* The XML of a mesh packs about 5 to 20 times, and a bomb 1000 times. Small files may pack any amount. */
    MOST_RATIO = 100,
    SMALL = 16 << 20
};

/* The sizes of records, without their names and extra fields. */
enum { END = 22, LOCATOR = 20, END64 = 56, ENTRY = 46, LOCAL_HEADER = 30 };

enum { STORED = 0 };

static uint64_t field(const char *record, size_t offset, unsigned size) {
    return zs_bytes_value(record + offset, size, false);
}

static zs_status damaged(const zs_zip *zip, const char *what) {
    zip->stream->line = 0;
    return zs_stream_fail(zip->stream, ZS_BAD_INPUT, "%s is damaged", what);
}

static bool has_record(zs_stream *s, const char signature[4], size_t size) {
    return zs_stream_has(s, size) && memcmp(s->at, signature, 4) == 0;
}

static void skip(zs_stream *s, size_t count) {
    if (zs_stream_has(s, count))
        s->at += count;
    else
        s->at = s->end;
}

static int hex_digit(char c) {
    return zs_is_digit(c) ? c - '0' : zs_lower(c) >= 'a' && zs_lower(c) <= 'f' ? zs_lower(c) - 'a' + 10 : -1;
}

/* Names match in any letter case, and with or without escapes such as %20 and a leading slash. The
 * key is no longer than the name, or than LONGEST_NAME with its zero. */
static void make_key(char *key, const char *name) {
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
    const zs_zip_part *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

/* The last record says where the directory is, or follows the locator of a ZIP64 record that does. */
static zs_status find_directory(zs_zip *zip, uint64_t *count) {
    zs_stream *s = zip->stream;
    zs_stream_seek(s, s->size > ZS_STREAM_WINDOW ? s->size - ZS_STREAM_WINDOW : 0);
    ptrdiff_t at = s->end - s->at - END;
    while (at >= 0 && memcmp(s->at + at, "PK\5\6", 4) != 0) at--;
    if (at < 0)
        return zs_stream_fail_file(
            s, ZS_BAD_INPUT, "there is no ZIP directory at the end, so the file is cut short, or is not 3MF");
    *count = field(s->at + at, 10, 2);
    uint64_t offset = field(s->at + at, 16, 4);
    if (at >= LOCATOR && memcmp(s->at + at - LOCATOR, "PK\6\7", 4) == 0) {
        zs_stream_seek(s, field(s->at + at - LOCATOR, 8, 8));
        if (!has_record(s, "PK\6\6", END64)) return damaged(zip, "the ZIP directory");
        *count = field(s->at, 32, 8);
        offset = field(s->at, 48, 8);
    }
    zs_stream_seek(s, offset);
    if (*count <= MOST_PARTS) return ZS_OK;
    return zs_stream_fail_file(s, ZS_LIMIT, "there are more parts than the limit of %d", MOST_PARTS);
}

/* The extra field with the tag 1 has 64 bits for each of these numbers whose 32 are all set. */
static void widen(zs_zip_part *part, const char *extra, size_t length) {
    uint64_t *const numbers[] = {&part->size, &part->packed_size, &part->offset};
    size_t at = 0;
    while (at + 4 <= length && field(extra, at, 2) != 1) at += 4 + field(extra, at + 2, 2);
    at += 4;
    for (int k = 0; k < 3 && at + 8 <= length; k++) {
        if (*numbers[k] != UINT32_MAX) continue;
        *numbers[k] = field(extra, at, 8);
        at += 8;
    }
}

static zs_status read_entry(zs_zip *zip) {
    zs_stream *s = zip->stream;
    if (!has_record(s, "PK\1\2", ENTRY)) return damaged(zip, "the ZIP directory");
    const char *entry = s->at;
    const size_t name_length = field(entry, 28, 2), extra_length = field(entry, 30, 2),
                 comment_length = field(entry, 32, 2);
    ZS_TRY(ZS_PUSH(zip->parts, ((zs_zip_part){.encrypted = field(entry, 8, 2) & 1,
                                              .method = (unsigned)field(entry, 10, 2),
                                              .checksum = (uint32_t)field(entry, 16, 4),
                                              .packed_size = field(entry, 20, 4),
                                              .size = field(entry, 24, 4),
                                              .offset = field(entry, 42, 4)})));
    zs_zip_part *part = &zip->parts.items[zip->parts.count - 1];
    s->at += ENTRY;
    if (name_length >= LONGEST_NAME || !zs_stream_has(s, name_length + extra_length))
        return damaged(zip, "the ZIP directory");
    if (!(part->name = calloc(2, name_length + 1))) return ZS_FAIL_MEMORY();
    memcpy(part->name, s->at, name_length);
    part->key = part->name + name_length + 1;
    make_key(part->key, part->name);
    widen(part, s->at + name_length, extra_length);
    s->at += name_length + extra_length;
    skip(s, comment_length);
    return ZS_OK;
}

zs_status zs_zip_open(zs_zip *zip, zs_stream *stream) {
    zip->stream = stream;
    stream->line = 0;
    uint64_t count = 0;
    ZS_TRY(find_directory(zip, &count));
    for (; count; count--) ZS_TRY(read_entry(zip));
    if (zip->parts.count) qsort(zip->parts.items, zip->parts.count, sizeof *zip->parts.items, compare_parts);
    return inflateInit2(&zip->inflater, -MAX_WBITS) == Z_OK ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_zip_close(zs_zip *zip) {
    (void)inflateEnd(&zip->inflater);
    for (uint32_t i = 0; i < zip->parts.count; i++) free(zip->parts.items[i].name);
    free(zip->parts.items);
    zip->stream->part = NULL;
}

bool zs_zip_find(const zs_zip *zip, const char *path, uint32_t *part) {
    char key[LONGEST_NAME];
    make_key(key, path);
    uint32_t after = 0; /* the parts whose keys are not above this one */
    for (uint32_t end = zip->parts.count; after < end;) {
        const uint32_t middle = (after + end) / 2;
        if (strcmp(zip->parts.items[middle].key, key) <= 0)
            after = middle + 1;
        else
            end = middle;
    }
    *part = after - 1;
    return after && strcmp(zip->parts.items[*part].key, key) == 0;
}

/* A part never gives more than the size that it declares, so this stops a bomb before it is unpacked. */
static zs_status count_unpacked(zs_zip *zip, uint64_t size) {
    const zs_stream *s = zip->stream;
    if (size > ZS_SOUP_MAX_BYTES - zip->unpacked)
        return zs_stream_fail_file(s, ZS_LIMIT, "this unpacks to more than the limit of %d GiB",
                                   (int)(ZS_SOUP_MAX_BYTES >> 30));
    zip->unpacked += size;
    if (zip->unpacked <= SMALL || zip->unpacked <= MOST_RATIO * s->size) return ZS_OK;
    return zs_stream_fail_file(s, ZS_LIMIT, "this unpacks to more than the limit of %d times the file's size",
                               MOST_RATIO);
}

zs_status zs_zip_begin(zs_zip *zip, uint32_t part) {
    zs_stream *s = zip->stream;
    const zs_zip_part *p = &zip->parts.items[part];
    s->part = p->name;
    if (p->encrypted || (p->method != STORED && p->method != Z_DEFLATED))
        return zs_stream_fail_file(s, ZS_BAD_INPUT, "this part is %s",
                                   p->encrypted ? "encrypted" : "packed by a method other than deflate");
    zs_stream_seek(s, p->offset);
    if (!has_record(s, "PK\3\4", LOCAL_HEADER)) return damaged(zip, "the part's header");
    const size_t extra_length = field(s->at, 28, 2);
    skip(s, LOCAL_HEADER + field(s->at, 26, 2));
    skip(s, extra_length);
    if (p->packed_size > zs_stream_left(s)) return damaged(zip, "the part's header");
    ZS_TRY(count_unpacked(zip, p->size > p->packed_size ? p->size : p->packed_size));
    zip->left = *p;
    zip->checksum = 0;
    (void)inflateReset(&zip->inflater);
    return ZS_OK;
}

static int copy_stored(z_stream *z) {
    const uInt count = z->avail_in < z->avail_out ? z->avail_in : z->avail_out;
    memcpy(z->next_out, z->next_in, count);
    z->next_out += count;
    z->avail_out -= count;
    z->avail_in -= count;
    return count ? Z_OK : Z_BUF_ERROR;
}

zs_status zs_zip_read(zs_zip *zip, void *bytes, uint32_t count) {
    zs_stream *s = zip->stream;
    z_stream *z = &zip->inflater;
    z->next_out = bytes;
    for (z->avail_out = count; z->avail_out;) {
        const uint64_t in_window = zs_stream_has(s, 1) ? (uint64_t)(s->end - s->at) : 0;
        const uInt offered = (uInt)(in_window < zip->left.packed_size ? in_window : zip->left.packed_size);
        z->next_in = (Bytef *)s->at;
        z->avail_in = offered;
        const int result = zip->left.method == STORED ? copy_stored(z) : inflate(z, Z_NO_FLUSH);
        s->at += offered - z->avail_in;
        zip->left.packed_size -= offered - z->avail_in;
        if (result == Z_MEM_ERROR) return ZS_FAIL_MEMORY();
        if (result != Z_OK && (result != Z_STREAM_END || z->avail_out))
            return damaged(zip, "the packed data");
    }
    zip->checksum = crc32(zip->checksum, bytes, count);
    zip->left.size -= count;
    if (zip->left.size || zip->checksum == zip->left.checksum) return ZS_OK;
    return zs_stream_fail_file(s, ZS_BAD_INPUT, "the checksum is wrong, so the file is damaged");
}
