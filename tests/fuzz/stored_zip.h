/* Makes a ZIP archive in memory, with its parts stored as they are. */
#ifndef ZS_TESTS_FUZZ_STORED_ZIP_H
#define ZS_TESTS_FUZZ_STORED_ZIP_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "geometry/read/text.h"

typedef struct zip_part {
    const char *name;
    zs_span contents;
} zip_part;

static inline void put_little(FILE *file, uint64_t value, int size) {
    for (; size; size--, value >>= 8) (void)fputc((int)(value & 255), file);
}

/* What a part's own header shares with its entry in the directory. */
static inline void put_zip_fields(FILE *file, const zip_part *part) {
    put_little(file, 20, 10); /* the version, and no flags, method or date */
    put_little(file, crc32(0, (const Bytef *)part->contents.text, (uInt)part->contents.length), 4);
    put_little(file, part->contents.length, 4);
    put_little(file, part->contents.length, 4);
    put_little(file, strlen(part->name), 4);
}

/* The caller frees the text. */
static inline zs_span stored_zip(const zip_part *parts, size_t count) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!file) abort();
    for (const zip_part *part = parts; part < parts + count; part++) {
        (void)fputs("PK\3\4", file);
        put_zip_fields(file, part);
        (void)fputs(part->name, file);
        (void)fwrite(part->contents.text, 1, part->contents.length, file);
    }
    uint64_t offset = 0;
    for (const zip_part *part = parts; part < parts + count; part++) {
        (void)fputs("PK\1\2", file);
        put_little(file, 20, 2);
        put_zip_fields(file, part);
        put_little(file, 0, 10);
        put_little(file, offset, 4);
        (void)fputs(part->name, file);
        offset += 30 + strlen(part->name) + part->contents.length;
    }
    const uint64_t directory = (uint64_t)ftell(file) - offset;
    (void)fputs("PK\5\6", file);
    put_little(file, 0, 4);
    put_little(file, count << 16 | count, 4);
    put_little(file, directory, 4);
    put_little(file, offset, 6);
    if (fclose(file)) abort();
    return (zs_span){bytes, size};
}

#endif
