/* Caches compiled kernels on disk, in $ZEROSIEVE_CACHE (empty for no cache), or else in
 * $XDG_CACHE_HOME/zerosieve, or else in ~/.cache/zerosieve.
 *
 * An entry holds a header, the whole key and the image. The key is compared in full and the image has a
 * checksum, so a name collision or a damaged file is only a miss. Entries appear by rename, so processes may
 * share the folder. An entry's mtime is its last use, and the oldest are evicted when the folder is too
 * large. */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "engine/backend/gpu/cache.h"
#include "engine/kernels/lattice.h"

enum { DEFAULT_MIB = 512, NAME_DIGITS = 16, TEMPORARY_SECONDS = 3600 };

typedef struct header {
    uint64_t key_size, image_size, checksum;
} header;

uint64_t zs_cache_checksum(const char *data, size_t size) {
    uint64_t sum = size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, data + at, size - at < 8 ? size - at : 8);
        sum = zs_cell_mix(sum ^ word);
    }
    return sum;
}

static bool entry_path(const char *key, char path[PATH_MAX]) {
    const char *folder = getenv("ZEROSIEVE_CACHE"), *below = "";
    if (!folder) {
        folder = getenv("XDG_CACHE_HOME");
        below = "/zerosieve";
        if (!folder || *folder != '/') {
            folder = getenv("HOME");
            below = "/.cache/zerosieve";
        }
    }
    return folder && *folder &&
           snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", folder, below,
                    zs_cache_checksum(key, strlen(key))) < PATH_MAX - 8;
}

bool zs_cache_is_on(void) {
    char path[PATH_MAX];
    return entry_path("", path);
}

static bool is_own_file(const struct stat *about) {
    return S_ISREG(about->st_mode) && about->st_uid == geteuid();
}

/* Code from the cache runs on the GPU, so only files that no other user could have written are accepted. */
static bool read_entry(FILE *stream, const char *key, zs_kernel_image *image) {
    struct stat about;
    header h;
    if (fstat(fileno(stream), &about) != 0 || !is_own_file(&about) || about.st_mode & (S_IWGRP | S_IWOTH) ||
        fread(&h, sizeof h, 1, stream) != 1 || h.key_size != strlen(key) ||
        h.image_size > (uint64_t)about.st_size ||
        sizeof h + h.key_size + h.image_size != (uint64_t)about.st_size)
        return false;
    image->size = h.image_size;
    image->data = malloc(h.key_size + h.image_size);
    return image->data && fread(image->data, 1, h.key_size, stream) == h.key_size &&
           memcmp(image->data, key, h.key_size) == 0 &&
           fread(image->data, 1, h.image_size, stream) == h.image_size &&
           zs_cache_checksum(image->data, image->size) == h.checksum;
}

bool zs_cache_read(const char *key, zs_kernel_image *image) {
    *image = (zs_kernel_image){0};
    char path[PATH_MAX];
    /* Without O_NONBLOCK, opening a FIFO of that name would hang. */
    const int file = entry_path(key, path) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    FILE *stream = file < 0 ? NULL : fdopen(file, "rb");
    if (!stream && file >= 0) (void)close(file);
    if (!stream) return false;
    const bool found = read_entry(stream, key, image);
    if (found) (void)futimens(file, NULL);
    (void)fclose(stream);
    if (!found) {
        free(image->data);
        *image = (zs_kernel_image){0};
    }
    return found;
}

/* ---- Eviction. ---- */

typedef struct entry {
    struct timespec used;
    uint64_t size;
    char name[NAME_DIGITS + sizeof ".kernel"];
} entry;

static uint64_t most_bytes(void) {
    const char *text = getenv("ZEROSIEVE_CACHE_MIB");
    char *end = NULL;
    const long mib = text ? strtol(text, &end, 10) : 0;
    return (uint64_t)(text && end != text && !*end && mib >= 0 && mib <= INT_MAX ? mib : DEFAULT_MIB) << 20;
}

static int newest_first(const void *a, const void *b) {
    const struct timespec x = ((const entry *)a)->used, y = ((const entry *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

/* The folder may hold other files, so only names of our own pattern are touched. An old temporary file was
 * left by a process that was killed. */
static void trim(DIR *folder) {
    ZS_ARRAY(entry) entries = {0};
    for (const struct dirent *item; (item = readdir(folder));) {
        const char *name = item->d_name, *end = name + strspn(name, "0123456789abcdef");
        struct stat about;
        if (end != name + NAME_DIGITS || strncmp(end, ".kernel", 7) != 0 ||
            fstatat(dirfd(folder), name, &about, AT_SYMLINK_NOFOLLOW) != 0 || !is_own_file(&about))
            continue;
        if (end[7] == '.' && strlen(end) == strlen(".kernel.XXXXXX") &&
            time(NULL) - about.st_mtime > TEMPORARY_SECONDS)
            (void)unlinkat(dirfd(folder), name, 0);
        if (end[7]) continue;
        entry e = {about.st_mtim, .size = (uint64_t)about.st_size};
        memcpy(e.name, name, sizeof e.name);
        if (ZS_PUSH(entries, e) != ZS_OK) break;
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof(entry), newest_first);
    const uint64_t most = most_bytes();
    for (uint64_t i = 0, total = 0; i < entries.count; i++)
        if ((total += entries.items[i].size) > most) (void)unlinkat(dirfd(folder), entries.items[i].name, 0);
    free(entries.items);
}

/* ---- Writing. ---- */

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

void zs_cache_write(const char *key, zs_kernel_image image) {
    char path[PATH_MAX], temporary[PATH_MAX + 8];
    if (!entry_path(key, path)) return;
    make_folders(path);
    (void)snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    const int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0) return;
    const header h = {strlen(key), image.size, zs_cache_checksum(image.data, image.size)};
    const bool written = write(file, &h, sizeof h) == sizeof h &&
                         write(file, key, h.key_size) == (ssize_t)h.key_size &&
                         write(file, image.data, image.size) == (ssize_t)image.size;
    if (close(file) != 0 || !written || rename(temporary, path) != 0) (void)unlink(temporary);
    *strrchr(path, '/') = '\0';
    DIR *folder = opendir(path);
    if (folder) {
        trim(folder);
        (void)closedir(folder);
    }
}
