/* Connects minizip to an output file that cannot seek. */
#include "meshing/write/archive.h"

#include <assert.h>
#include <minizip/zip.h>
#include <string.h>

#include "base/error.h"

#define UNUSED __attribute__((unused))

static void *open_stream(void *archive, const void *name UNUSED, int mode UNUSED) {
    return archive;
}

/* The output file remembers its own failures, and its owner closes it. */
static int report_success(void *archive UNUSED, void *stream UNUSED) {
    return 0;
}

static uLong write_stream(void *archive, void *stream UNUSED, const void *bytes, uLong size) {
    zs_output_bytes(((zs_archive *)archive)->file, bytes, size);
    return size;
}

static ZPOS64_T tell_stream(void *archive, void *stream UNUSED) {
    return zs_output_size(((zs_archive *)archive)->file);
}

/* After a part, zlib's minizip seeks back to the part's header, writes the checksum and the two sizes, and
 * seeks to the end again. A pipe cannot seek, so those three numbers stay after the part instead. With a
 * signature before them they are a data descriptor (PKWARE's APPNOTE.TXT, 4.3.9). minizip-ng writes that
 * itself. */
static long seek_stream(void *user, void *stream, ZPOS64_T offset, int origin) {
    zs_archive *archive = user;
    if (origin != ZLIB_FILEFUNC_SEEK_SET || offset == tell_stream(archive, stream)) return 0;
    archive->in_descriptor = !archive->in_descriptor;
    if (archive->in_descriptor) zs_output_bytes(archive->file, "PK\x07\x08", 4);
    return 0;
}

void zs_archive_open(zs_archive *archive, zs_output *file) {
    zlib_filefunc64_def stream = {open_stream, NULL,           write_stream,   tell_stream,
                                  seek_stream, report_success, report_success, archive};
    *archive = (zs_archive){.file = file};
    archive->zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &stream);
    archive->failed = !archive->zip;
}

static void flush(zs_archive *archive) {
    if (archive->used && !archive->failed)
        archive->failed =
            zipWriteInFileInZip(archive->zip, archive->pending, (unsigned)archive->used) != ZIP_OK;
    archive->used = 0;
}

void zs_archive_part(zs_archive *archive, const char *name) {
    enum { HAS_DATA_DESCRIPTOR = 1 << 3 };
    const zip_fileinfo about = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    flush(archive);
    if (archive->failed) return;
    archive->failed = zipOpenNewFileInZip4(archive->zip, name, &about, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                           Z_BEST_SPEED, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY,
                                           NULL, 0, 0, HAS_DATA_DESCRIPTOR) != ZIP_OK;
}

void zs_archive_bytes(zs_archive *archive, const void *bytes, size_t size) {
    assert(size <= ZS_OUTPUT_PIECE);
    if (sizeof archive->pending - archive->used < size) flush(archive);
    memcpy(archive->pending + archive->used, bytes, size);
    archive->used += size;
}

/* The stream never reports a failure, so minizip can only have run out of memory. */
zs_status zs_archive_finish(zs_archive *archive) {
    flush(archive);
    const bool closed = archive->zip && zipClose(archive->zip, NULL) == ZIP_OK;
    return closed && !archive->failed ? zs_output_status(archive->file) : ZS_FAIL_MEMORY();
}
