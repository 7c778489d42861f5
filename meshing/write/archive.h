/* A ZIP archive of deflated parts, which minizip writes to an output file in one pass, so that a pipe can
 * take it. Every part has the same fixed date, so the bytes do not depend on the time. zs_archive_finish
 * reports any failure. */
#ifndef ZS_MESHING_WRITE_ARCHIVE_H
#define ZS_MESHING_WRITE_ARCHIVE_H

#include "base/os/output_file.h"

typedef struct zs_archive {
    zs_output *file;
    void *zip; /* The handle from minizip. */
    bool failed, in_descriptor;
    size_t used;
    char pending[1 << 14]; /* Deflating is slow if it gets one short line at a time. */
} zs_archive;

/* The most bytes that a caller may put in all the parts together. It leaves room below 2^32 for what
 * deflating can add, so that no reader needs ZIP64. */
#define ZS_ARCHIVE_BYTES 4290000000u

/* Borrows file until zs_archive_finish, which must follow, and which leaves the file open. */
void zs_archive_open(zs_archive *archive, zs_output *file);
zs_status zs_archive_finish(zs_archive *archive);

/* Ends the current part, if there is one, and starts another. */
void zs_archive_part(zs_archive *archive, const char *name);

/* Adds at most ZS_OUTPUT_PIECE bytes to the part. */
void zs_archive_bytes(zs_archive *archive, const void *bytes, size_t size);

#endif
