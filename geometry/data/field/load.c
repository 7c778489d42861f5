/* zs_field_load: opens a file and tells its format, and reads the bytes of those that are not VTK. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "base/os/host.h"
#include "base/os/path.h"
#include "geometry/data/field/stream.h"

enum { CHUNK = 1 << 20, MOST_DEFLATION = 1032 /* The ratio that no deflated data can exceed. */ };

static zs_status fail_to_read(const zs_stream *s, const char *what) {
    int error = Z_OK;
    (void)gzerror(s->file, &error);
    if (error == Z_MEM_ERROR) return ZS_FAIL_MEMORY();
    if (error == Z_ERRNO) return ZS_FAIL(ZS_IO_ERROR, "at byte %" PRIu64 ", %s", s->offset, strerror(errno));
    if (error == Z_DATA_ERROR)
        return ZS_FAIL(ZS_BAD_INPUT, "its compressed data is damaged, as was found after %" PRIu64 " bytes",
                       s->offset);
    return ZS_FAIL(ZS_BAD_INPUT, "it ends at byte %" PRIu64 ", within %s", s->offset, what);
}

zs_status zs_stream_read(zs_stream *s, void *to, uint64_t bytes, const char *what) {
    char ignored[4096];
    const unsigned most = to ? CHUNK : sizeof ignored;
    for (uint64_t done = 0; done < bytes; done += most) {
        const unsigned wanted = bytes - done < most ? (unsigned)(bytes - done) : most;
        const int got = gzread(s->file, to ? (char *)to + done : ignored, wanted);
        if (got > 0) s->offset += (unsigned)got;
        if (got != (int)wanted) return fail_to_read(s, what);
        ZS_TRY(zs_heartbeat());
    }
    return ZS_OK;
}

/* The checksum of compressed data comes at its very end. */
static zs_status check_rest(zs_stream *s) {
    char ignored[4096];
    int error = Z_OK;
    for (int got; !gzdirect(s->file) && (got = gzread(s->file, ignored, sizeof ignored)) > 0;) {
        s->offset += (unsigned)got;
        ZS_TRY(zs_heartbeat());
    }
    (void)gzerror(s->file, &error);
    return error == Z_OK ? ZS_OK : fail_to_read(s, "its compressed data");
}

zs_status zs_stream_read_field(zs_stream *s, zs_field **out, const zs_field_options *options,
                               const int64_t strides[3], const double steps[9], bool swapped) {
    const size_t *counts = options->counts;
    const size_t bytes = counts[0] * counts[1] * counts[2] * zs_sample_size(options->type);
    if (s->offset + bytes > s->most)
        return ZS_FAIL(ZS_BAD_INPUT, "it is too short for the %zu x %zu x %zu samples from byte %" PRIu64,
                       counts[0], counts[1], counts[2], s->offset);
    unsigned char *samples = zs_host_allocate(bytes);
    zs_status status = samples ? zs_stream_read(s, samples, bytes, "its samples") : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = check_rest(s);
    for (size_t i = 0; status == ZS_OK && s->holds_bools && i < bytes; i++) samples[i] = samples[i] != 0;
    if (status == ZS_OK) status = zs_field_create_from(out, samples, options, strides, steps, swapped);
    free(samples);
    return status;
}

static zs_status read_as_vtk(zs_field **out, int descriptor, uint64_t size, const char *array) {
    FILE *file = fdopen(descriptor, "rb");
    if (!file) {
        (void)close(descriptor);
        return ZS_FAIL_MEMORY();
    }
    const zs_status status = zs_field_read_vtk(out, file, size, array);
    (void)fclose(file);
    return status;
}

/* A file's first bytes tell its format. If they are damaged, its name tells which reader has the message. */
zs_status zs_field_read(zs_field **out, int descriptor, uint64_t size, const char *path, const char *array) {
    ZS_FPENV_SCOPE;
    unsigned char start[4] = {0};
    if (pread(descriptor, start, sizeof start, 0) < 0) return ZS_FAIL(ZS_IO_ERROR, "%s", strerror(errno));
    if (!memcmp(start, "PK\3\4", 4))
        return ZS_FAIL(ZS_BAD_INPUT,
                       "it is a zip archive, as a .npz file is; unzip it, and name one array's file");
    const int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (own < 0) return ZS_FAIL(ZS_IO_ERROR, "%s", strerror(errno));
    const bool is_npy = !memcmp(start, "\x93NUM", 4) || zs_path_has_extension(path, ".npy");
    const bool is_gzip = start[0] == 0x1f && start[1] == 0x8b;
    /* A NIfTI header starts with its own small size, and no text has two zero bytes. */
    const bool is_nifti = !(start[0] | start[1]) != !(start[2] | start[3]) ||
                          zs_path_has_extension(path, ".nii") || zs_path_has_extension(path, ".gz");
    if (!is_npy && !is_gzip && !is_nifti) return read_as_vtk(out, own, size, array);
    zs_stream s = {gzdopen(own, "rb"), 0, is_gzip ? size * MOST_DEFLATION : size, false};
    if (!s.file) {
        (void)close(own);
        return ZS_FAIL_MEMORY();
    }
    (void)gzbuffer(s.file, 1 << 16);
    const int first = gzungetc(gzgetc(s.file), s.file); /* after decompression */
    const zs_status status = (is_npy || first == 0x93 ? zs_read_npy : zs_read_nifti)(&s, out, array);
    (void)gzclose(s.file);
    return status;
}

/* Opening a pipe must not wait for a writer. */
static zs_status load(zs_field **out, const char *path, const char *array) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return ZS_FAIL(ZS_BAD_INPUT, "%s", strerror(errno));
    struct stat about;
    const zs_status status = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode)
                                 ? zs_field_read(out, descriptor, (uint64_t)about.st_size, path, array)
                                 : ZS_FAIL(ZS_BAD_INPUT, "it is not a regular file");
    (void)close(descriptor);
    return status;
}

zs_status zs_field_load(zs_field **out, const char *path, const char *array) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_field_load was given NULL");
    zs_status status = load(out, path, array);
    if (status == ZS_OK) status = zs_input_files_add(&(*out)->data.inputs, path);
    if (status == ZS_OK) return ZS_OK;
    zs_field_destroy(*out);
    *out = NULL;
    return ZS_FAIL(status, "cannot read the field '%.400s': %s", path, zs_error_message());
}
