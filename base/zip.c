/* The records are those of PKWARE's APPNOTE.TXT. Their numbers are little-endian. */
#include "base/zip.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/error.h"

enum { BUFFER_SIZE = 1 << 16 };
enum { VERSION = 20, SIZES_FOLLOW = 1 << 3, DEFLATED = 8, FIRST_DAY_OF_1980 = 1 << 5 | 1 };
enum { LOCAL_HEADER = 0x04034b50, DESCRIPTOR = 0x08074b50, CENTRAL_HEADER = 0x02014b50, END = 0x06054b50 };

typedef struct part {
    const char *name;
    uint64_t offset, crc, packed, size;
} part;

struct zs_zip {
    zs_output *file;
    z_stream stream;
    part parts[ZS_ZIP_PARTS];
    int count;
    uint64_t offset, taken; /* bytes written, and bytes of parts */
    size_t used;
    unsigned char plain[BUFFER_SIZE], packed[BUFFER_SIZE];
};

static void put_bytes(zs_zip *zip, const void *bytes, size_t size) {
    zs_output_bytes(zip->file, bytes, size);
    zip->offset += size;
}

static void put_number(zs_zip *zip, uint64_t value, int size) {
    for (int i = 0; i < size; i++) put_bytes(zip, &(unsigned char){(unsigned char)(value >> 8 * i)}, 1);
}

static void put_sizes(zs_zip *zip, const part *p) {
    put_number(zip, p->crc, 4), put_number(zip, p->packed, 4), put_number(zip, p->size, 4);
}

/* What the local and the central header share. */
static void put_description(zs_zip *zip, const part *p) {
    const unsigned fields[] = {VERSION, SIZES_FOLLOW, DEFLATED, 0, FIRST_DAY_OF_1980};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) put_number(zip, fields[i], 2);
    put_sizes(zip, p);
    put_number(zip, strlen(p->name), 2), put_number(zip, 0, 2);
}

/* deflate fails only if it is misused. */
static void pack(zs_zip *zip, int flush) {
    part *p = &zip->parts[zip->count - 1];
    p->crc = crc32(p->crc, zip->plain, (uInt)zip->used), p->size += zip->used, zip->taken += zip->used;
    zip->stream.next_in = zip->plain, zip->stream.avail_in = (uInt)zip->used;
    do {
        zip->stream.next_out = zip->packed, zip->stream.avail_out = BUFFER_SIZE;
        (void)deflate(&zip->stream, flush);
        const size_t size = BUFFER_SIZE - zip->stream.avail_out;
        put_bytes(zip, zip->packed, size), p->packed += size;
    } while (zip->stream.avail_out == 0);
    zip->used = 0;
}

static void end_part(zs_zip *zip) {
    if (!zip->count) return;
    pack(zip, Z_FINISH);
    (void)deflateReset(&zip->stream);
    put_number(zip, DESCRIPTOR, 4), put_sizes(zip, &zip->parts[zip->count - 1]);
}

zs_status zs_zip_open(zs_zip **out, zs_output *file) {
    zs_zip *zip = *out = calloc(1, sizeof *zip);
    if (zip &&
        deflateInit2(&zip->stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK)
        return zip->file = file, ZS_OK;
    free(zip), *out = NULL;
    return ZS_FAIL_MEMORY();
}

void zs_zip_part(zs_zip *zip, const char *name) {
    assert(zip->count < ZS_ZIP_PARTS);
    end_part(zip);
    part *p = &zip->parts[zip->count++];
    *p = (part){.name = name, .offset = zip->offset};
    put_number(zip, LOCAL_HEADER, 4), put_description(zip, p), put_bytes(zip, name, strlen(name));
}

void zs_zip_bytes(zs_zip *zip, const void *bytes, size_t size) {
    assert(zip->count && size <= ZS_OUTPUT_PIECE);
    if (BUFFER_SIZE - zip->used < size) pack(zip, Z_NO_FLUSH);
    memcpy(zip->plain + zip->used, bytes, size);
    zip->used += size;
}

zs_status zs_zip_finish(zs_zip *zip) {
    end_part(zip);
    const uint64_t start = zip->offset, count = (uint64_t)zip->count;
    for (const part *p = zip->parts; p < zip->parts + count; p++) {
        put_number(zip, CENTRAL_HEADER, 4), put_number(zip, VERSION, 2), put_description(zip, p);
        put_number(zip, 0, 4), put_number(zip, 0, 6); /* no comment, the first disk, no attributes */
        put_number(zip, p->offset, 4), put_bytes(zip, p->name, strlen(p->name));
    }
    const uint64_t size = zip->offset - start;
    put_number(zip, END, 4), put_number(zip, 0, 4), put_number(zip, count, 2), put_number(zip, count, 2);
    put_number(zip, size, 4), put_number(zip, start, 4), put_number(zip, 0, 2);
    const zs_status status = zip->taken <= ZS_ZIP_BYTES
                                 ? zs_output_status(zip->file)
                                 : ZS_FAIL(ZS_LIMIT, "the contents of a ZIP archive are limited to 4 GB");
    (void)deflateEnd(&zip->stream);
    free(zip);
    return status;
}
