/* A ZIP archive of deflated parts, written in one pass, so that a pipe can take it. It has no ZIP64 records,
 * and one fixed date. zs_zip_finish reports any failure. */
#ifndef ZS_BASE_ZIP_H
#define ZS_BASE_ZIP_H

#include "base/os/output_file.h"

typedef struct zs_zip zs_zip;

enum { ZS_ZIP_PARTS = 4 };

/* The most bytes of all the parts together. It leaves room below 2^32 for what deflating can add. */
#define ZS_ZIP_BYTES 4290000000u

/* Borrows file until zs_zip_finish, which releases *out and leaves the file open. */
zs_status zs_zip_open(zs_zip **out, zs_output *file);
zs_status zs_zip_finish(zs_zip *zip);

/* Ends the part before, and starts one of at most ZS_ZIP_PARTS. Borrows name. */
void zs_zip_part(zs_zip *zip, const char *name);

/* Adds at most ZS_OUTPUT_PIECE bytes to the part. */
void zs_zip_bytes(zs_zip *zip, const void *bytes, size_t size);

#endif
