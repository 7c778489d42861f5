#include "base/os/output_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/error.h"
#include "base/heartbeat.h"

enum { BUFFER_SIZE = 1 << 18, MOST_NAME_TRIES = 1000 };

struct zs_output {
    const char *path;      /* as the caller gave it, for messages */
    char target[PATH_MAX]; /* the file to replace, with links followed; empty for a device or a pipe */
    char draft[PATH_MAX];  /* the new file's hidden name, while it has one */
    int fd;
    int error; /* the errno of the first write that failed */
    locale_t locale;
    uint64_t flushed; /* bytes that have left the buffer */
    size_t used;
    unsigned char buffer[BUFFER_SIZE + ZS_OUTPUT_PIECE];
};

/* ---- Creating the file. Functions that return an int give 0 or an errno. ---- */

/* A nameless file can be given a name only through this path. */
static void descriptor_path(char out[32], int fd) {
    (void)snprintf(out, 32, "/proc/self/fd/%d", fd);
}

static int open_nameless(zs_output *file) {
#ifdef O_TMPFILE
    char directory[PATH_MAX], handle[32];
    if (zs_path_beside(directory, file->target, ".")) return ENAMETOOLONG;
    const int fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) return errno;
    descriptor_path(handle, fd);
    if (access(handle, F_OK) == 0) {
        file->fd = fd;
        return 0;
    }
    (void)close(fd);
#endif
    return EOPNOTSUPP;
}

/* Gives the open nameless file an unused hidden name, or with none open creates a file under one. */
static int name_draft(zs_output *file) {
    static atomic_uint serial;
    int error = EEXIST;
    for (int tries = 0; error == EEXIST && tries < MOST_NAME_TRIES; tries++) {
        char name[64], handle[32];
        (void)snprintf(name, sizeof name, ".zerosieve-%ld-%u.part", (long)getpid(), serial++);
        error = zs_path_beside(file->draft, file->target, name);
        if (error) break;
        if (file->fd >= 0) {
            descriptor_path(handle, file->fd);
            if (linkat(AT_FDCWD, handle, AT_FDCWD, file->draft, AT_SYMLINK_FOLLOW)) error = errno;
        } else {
            file->fd = open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
            if (file->fd < 0) error = errno;
        }
    }
    if (error) file->draft[0] = '\0';
    return error;
}

/* Only the superuser can give a file away and some file systems keep no modes, so failure here is no error.
 * But the old group's rights do not pass to another group. */
static void inherit_permissions(int fd, const struct stat *old) {
    const bool same_group = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, -1, old->st_gid) == 0;
    (void)fchmod(fd, old->st_mode & (same_group ? 0777 : 0707));
}

static int create(zs_output *file, bool only_checking) {
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    if (!exists && (errno != ENOENT || !*file->path)) return errno;
    if (exists && S_ISDIR(old.st_mode)) return EISDIR;
    /* Renaming would replace a read-only file, which its owner does not expect. */
    if (exists && faccessat(AT_FDCWD, file->path, W_OK, AT_EACCESS)) return errno;
    if (exists && !S_ISREG(old.st_mode)) {
        if (only_checking) return 0;
        file->fd = open(file->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        return file->fd < 0 ? errno : 0;
    }
    int error = zs_path_follow_links(file->target, file->path);
    if (!error && open_nameless(file)) error = name_draft(file);
    if (!error && exists) inherit_permissions(file->fd, &old);
    return error;
}

static void release(zs_output *file) {
    if (file->fd >= 0) (void)close(file->fd);
    if (file->draft[0]) (void)unlink(file->draft);
    if (file->locale) freelocale(file->locale);
    free(file);
}

static zs_status start(zs_output **out, const char *path, bool only_checking) {
    zs_output *file = calloc(1, sizeof *file);
    if (!file) return ZS_FAIL_MEMORY();
    file->path = path;
    file->fd = -1;
    file->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const int error = file->locale ? create(file, only_checking) : ENOMEM;
    if (!error) {
        *out = file;
        return ZS_OK;
    }
    release(file);
    if (error == ENOMEM) return ZS_FAIL_MEMORY();
    return ZS_FAIL(ZS_BAD_INPUT, "cannot write %.1500s: %s", path,
                   error == ENOENT ? "no such directory" : strerror(error));
}

zs_status zs_output_open(zs_output **out, const char *path, const zs_input_files *inputs) {
    *out = NULL;
    ZS_TRY(zs_input_files_check_output(inputs, path));
    return start(out, path, false);
}

zs_status zs_output_check(const char *path) {
    zs_output *file;
    ZS_TRY(start(&file, path, true));
    release(file);
    return ZS_OK;
}

/* ---- Writing. ---- */

/* Writes the first bytes of the buffer. */
static void flush(zs_output *file, size_t size) {
    for (size_t done = 0; done < size && !file->error;) {
        const ssize_t written = write(file->fd, file->buffer + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            file->error = written == 0 ? EIO : errno;
    }
    file->flushed += size;
    file->used -= size;
    memmove(file->buffer, file->buffer + size, file->used);
}

uint64_t zs_output_size(const zs_output *file) {
    return file->flushed + file->used;
}

/* The system is quickest with writes of whole, aligned blocks. */
char *zs_output_room(zs_output *file) {
    if (file->used >= BUFFER_SIZE) flush(file, BUFFER_SIZE);
    return (char *)file->buffer + file->used;
}

unsigned char *zs_output_claim(zs_output *file, size_t size) {
    assert(size <= ZS_OUTPUT_PIECE);
    unsigned char *room = (unsigned char *)zs_output_room(file);
    file->used += size;
    return room;
}

void zs_output_advance(zs_output *file, const char *end) {
    const size_t used = (size_t)(end - (char *)file->buffer);
    assert(used - file->used <= ZS_OUTPUT_PIECE);
    file->used = used;
}

void zs_output_bytes(zs_output *file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += ZS_OUTPUT_PIECE) {
        const size_t piece = size - done < ZS_OUTPUT_PIECE ? size - done : ZS_OUTPUT_PIECE;
        memcpy(zs_output_claim(file, piece), (const char *)bytes + done, piece);
    }
}

void zs_output_text(zs_output *file, const char *format, ...) {
    char text[ZS_OUTPUT_PIECE];
    va_list arguments;
    va_start(arguments, format);
    const locale_t callers = uselocale(file->locale);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    (void)uselocale(callers);
    va_end(arguments);
    if (length >= 0 && length < ZS_OUTPUT_PIECE)
        zs_output_bytes(file, text, (size_t)length);
    else if (!file->error)
        file->error = EOVERFLOW;
}

void zs_output_row(zs_output *file, const uint64_t *values, int count, char separator) {
    for (int i = 0; i < count; i++) {
        char *at = zs_put_integer(zs_output_room(file), values[i]);
        *at = (char)(i + 1 < count ? separator : '\n');
        zs_output_advance(file, at + 1);
    }
}

static zs_status failure_of(const zs_output *file) {
    if (!file->error) return ZS_OK;
    return ZS_FAIL(ZS_IO_ERROR, "writing %.1500s failed: %s", file->path, strerror(file->error));
}

zs_status zs_output_status(const zs_output *file) {
    ZS_TRY(failure_of(file));
    return zs_heartbeat();
}

/* ---- Putting it in place. ---- */

static int publish(zs_output *file) {
    const bool replaces = file->target[0] != '\0';
    const int error = replaces && !file->draft[0] ? name_draft(file) : 0;
    if (error) return error;
    /* Network file systems may report a full disk only on closing, so that comes before the rename. */
    const int fd = file->fd;
    file->fd = -1;
    if (close(fd) || (replaces && rename(file->draft, file->target))) return errno;
    file->draft[0] = '\0';
    return 0;
}

zs_status zs_output_finish(zs_output *file, zs_status status) {
    if (status == ZS_OK) {
        flush(file, file->used);
        if (!file->error) file->error = publish(file);
        status = failure_of(file);
    }
    release(file);
    return status;
}
