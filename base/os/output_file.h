/* A buffered file that appears whole or not at all.
 *
 * The bytes go to a file with no name in the target's directory, which takes the target's place at the end.
 * So an error, a full disk or a kill leaves nothing new, and an old file as it was. Where the file system
 * has no nameless files a hidden one stands in, which only a kill can leave behind. Symbolic links are
 * followed, and an old file's permissions are kept. A device or a pipe is written directly.
 *
 * A failure to write is sticky: later writes do nothing, and zs_output_finish reports it. */
#ifndef ZS_BASE_OS_OUTPUT_FILE_H
#define ZS_BASE_OS_OUTPUT_FILE_H

#include "base/os/inputs.h"
#include "base/os/path.h"

typedef struct zs_output zs_output;

/* The most bytes of one claim or one formatted text. */
enum { ZS_OUTPUT_PIECE = 1024 };

/* ZS_BAD_INPUT if the file cannot be created, or is one of the inputs, which may be NULL. Borrows path until
 * zs_output_finish, which releases *out. */
zs_status zs_output_open(zs_output **out, const char *path, const zs_input_files *inputs);

/* Whether the file could be created. It leaves nothing, and does not open a device or a pipe. */
zs_status zs_output_check(const char *path);

/* Puts the file in place if status is ZS_OK and every write succeeded, and else discards it. Returns status,
 * or the file's own ZS_IO_ERROR. */
zs_status zs_output_finish(zs_output *file, zs_status status);

/* ZS_IO_ERROR once a write has failed, or what a heartbeat says, so that a long loop can end early. */
zs_status zs_output_status(const zs_output *file);

/* How many bytes the file has been given so far. */
uint64_t zs_output_size(const zs_output *file);

/* The next size bytes of the file, for the caller to fill before its next call. Never NULL. */
unsigned char *zs_output_claim(zs_output *file, size_t size);

/* The same where the size is not known beforehand: room for ZS_OUTPUT_PIECE bytes, and then their end. */
char *zs_output_room(zs_output *file);
void zs_output_advance(zs_output *file, const char *end);

void zs_output_bytes(zs_output *file, const void *bytes, size_t size);

/* As printf in the "C" locale, whatever the caller's is. */
void zs_output_text(zs_output *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Integers in decimal, with separator between them and a newline after the last. */
void zs_output_row(zs_output *file, const uint64_t *values, int count, char separator);

#endif
