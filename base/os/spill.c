#include "base/os/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* The name goes at once. `folder` has that length, and is empty or ends in a slash, unless `joint` is one. */
static int create_in(const char *folder, size_t length, const char *joint) {
    char name[PATH_MAX];
    if ((size_t)snprintf(name, sizeof name, "%.*s%s.zerosieve-XXXXXX", (int)length, folder, joint) >=
        sizeof name) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0) (void)unlink(name);
    return fd;
}

zs_status zs_spill_open(zs_spill *spill, const char *beside) {
    const char *slash = strrchr(beside, '/'), *temporary = getenv("TMPDIR");
    if (!temporary || !*temporary) temporary = "/tmp";
    struct stat file;
    const bool special = stat(beside, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
    int fd = special ? -1 : create_in(beside, slash ? (size_t)(slash - beside) + 1 : 0, "");
    if (fd < 0) fd = create_in(temporary, strlen(temporary), "/");
    if (fd < 0)
        return ZS_FAIL(ZS_IO_ERROR, "cannot make a scratch file in %.1500s: %s", temporary, strerror(errno));
    *spill = (zs_spill){.open = true, .fd = fd};
    return ZS_OK;
}

zs_status zs_spill_append(zs_spill *spill, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(spill->fd, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return ZS_FAIL(ZS_IO_ERROR, "writing a scratch file failed: %s", strerror(written ? errno : EIO));
    }
    spill->size += size;
    return ZS_OK;
}

zs_status zs_spill_map(zs_spill *spill) {
    const void *data = mmap(NULL, spill->size + 1, PROT_READ, MAP_SHARED, spill->fd, 0);
    if (data == MAP_FAILED) return ZS_FAIL(ZS_IO_ERROR, "reading a scratch file failed: %s", strerror(errno));
    spill->data = data;
    return ZS_OK;
}

void zs_spill_forget(const zs_spill *spill) {
    if (spill->data) (void)madvise((void *)spill->data, spill->size, MADV_DONTNEED);
}

void zs_spill_close(zs_spill *spill) {
    if (spill->data) (void)munmap((void *)spill->data, spill->size + 1);
    if (spill->open) (void)close(spill->fd);
    *spill = (zs_spill){0};
}
