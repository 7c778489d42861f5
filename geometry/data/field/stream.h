/* A file that has a header and then packed samples, and may be compressed with gzip. */
#ifndef ZS_GEOMETRY_DATA_FIELD_STREAM_H
#define ZS_GEOMETRY_DATA_FIELD_STREAM_H

#include <zlib.h>

#include "geometry/data/field/field.h"

typedef struct zs_stream {
    gzFile file;
    uint64_t offset;  /* Offsets count the bytes after decompression. */
    uint64_t most;    /* No file of its size can hold more bytes. */
    bool holds_bools; /* Any sample but 0 then means 1. Masks from some libraries hold 255. */
} zs_stream;

/* Reads that many bytes, or passes over them if `to` is NULL. `what` names them in a message. */
zs_status zs_stream_read(zs_stream *s, void *to, uint64_t bytes, const char *what);

/* Makes a field of the samples that come next, as zs_field_create_from does. */
zs_status zs_stream_read_field(zs_stream *s, zs_field **out, const zs_field_options *options,
                               const int64_t strides[3], const double steps[9], bool swapped);

/* These read a whole file. The caller destroys *out on failure too. */
zs_status zs_read_nifti(zs_stream *s, zs_field **out, const char *volume);
zs_status zs_read_npy(zs_stream *s, zs_field **out, const char *array);

#endif
