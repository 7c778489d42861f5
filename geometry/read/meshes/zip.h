/* The parts of a ZIP archive, by PKWARE's APPNOTE.TXT. zlib inflates them.
 *
 * docs/formats.md says why minizip, libzip and libarchive are not used for this. */
#ifndef ZS_GEOMETRY_READ_MESHES_ZIP_H
#define ZS_GEOMETRY_READ_MESHES_ZIP_H

#include <zlib.h>

#include "base/array.h"
#include "geometry/read/meshes/stream.h"

typedef struct zs_zip_part {
    char *name; /* as the archive spells it */
    char *key;  /* without what two spellings of one name may differ in */
    uint64_t size, packed_size, offset;
    uint32_t checksum;
    unsigned method;
    bool encrypted;
} zs_zip_part;

typedef struct zs_zip {
    zs_stream *stream;
    ZS_ARRAY(zs_zip_part) parts;
    uint64_t unpacked; /* the bytes of all parts that have been begun */
    zs_zip_part left;  /* the part that is being read, with the sizes that are left of it */
    uLong checksum;    /* of what has been read of it */
    z_stream inflater;
} zs_zip;

/* *zip starts as zero. Close it after a failure too. */
zs_status zs_zip_open(zs_zip *zip, zs_stream *stream);
void zs_zip_close(zs_zip *zip);

/* Finds a part's index by its path from the archive's root. */
bool zs_zip_find(const zs_zip *zip, const char *path, uint32_t *part);

/* Starts on a part, which the stream's messages then name. */
zs_status zs_zip_begin(zs_zip *zip, uint32_t part);

/* Unpacks its next bytes, which are at most left.size. With the last, it tests the checksum. */
zs_status zs_zip_read(zs_zip *zip, void *bytes, uint32_t count);

#endif
