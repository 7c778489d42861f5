/* Compiled kernels on disk, in $ZEROSIEVE_CACHE (empty for no cache), else $XDG_CACHE_HOME/zerosieve, else
 * ~/.cache/zerosieve.
 *
 * An entry is a header, the whole key and the image. The key is compared in full, so a name that collides is
 * only a miss; a checksum makes a damaged image one too; and entries appear by rename, so processes may share
 * the folder. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "engine/cuda/source.h"

typedef struct header {
    uint64_t key_size, image_size, checksum;
} header;

static uint64_t checksum(const char *data, size_t size) {
    uint64_t sum = size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, data + at, size - at < 8 ? size - at : 8);
        sum = zs_cell_mix(sum ^ word);
    }
    return sum;
}

char *zs_cache_key(const char *source, const zs_kernel_file *file, int architecture) {
    zs_text text = {0};
    /* The first number changes with the options in compile.c. */
    zs_text_append(&text, "1 sm_%d\n%s", architecture, source);
    const char *const *const lists[2] = {zs_engine_kernel_files, file->files};
    for (int i = 0; i < 2; i++)
        for (const char *const *entry = lists[i]; entry && *entry; entry++)
            zs_text_append(&text, "\f%s", *entry);
    if (text.failed) free(text.data);
    return text.failed ? NULL : text.data;
}

static bool entry_path(const char *key, char path[PATH_MAX]) {
    const char *folder = getenv("ZEROSIEVE_CACHE"), *below = "";
    if (!folder) {
        folder = getenv("XDG_CACHE_HOME"), below = "/zerosieve";
        if (!folder || *folder != '/') folder = getenv("HOME"), below = "/.cache/zerosieve";
    }
    return folder && *folder &&
           snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", folder, below, checksum(key, strlen(key))) <
               PATH_MAX - 8;
}

/* Code from the cache runs on the GPU, so only the user's own files count. */
static bool read_entry(FILE *stream, const char *key, zs_kernel_image *image) {
    struct stat about;
    header h;
    if (fstat(fileno(stream), &about) != 0 || about.st_uid != geteuid() ||
        fread(&h, sizeof h, 1, stream) != 1 || h.key_size != strlen(key) ||
        h.image_size > (uint64_t)about.st_size ||
        sizeof h + h.key_size + h.image_size != (uint64_t)about.st_size)
        return false;
    image->size = h.image_size;
    image->data = malloc(h.key_size + h.image_size);
    return image->data && fread(image->data, 1, h.key_size, stream) == h.key_size &&
           memcmp(image->data, key, h.key_size) == 0 &&
           fread(image->data, 1, h.image_size, stream) == h.image_size &&
           checksum(image->data, image->size) == h.checksum;
}

bool zs_cache_read(const char *key, zs_kernel_image *image) {
    *image = (zs_kernel_image){0};
    char path[PATH_MAX];
    FILE *stream = entry_path(key, path) ? fopen(path, "rbe") : NULL;
    if (!stream) return false;
    const bool found = read_entry(stream, key, image);
    (void)fclose(stream);
    if (!found) {
        free(image->data);
        *image = (zs_kernel_image){0};
    }
    return found;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

void zs_cache_write(const char *key, zs_kernel_image image) {
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (!entry_path(key, path)) return;
    make_folders(path);
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return;
    const header h = {strlen(key), image.size, checksum(image.data, image.size)};
    const bool written = write(file, &h, sizeof h) == sizeof h &&
                         write(file, key, h.key_size) == (ssize_t)h.key_size &&
                         write(file, image.data, image.size) == (ssize_t)image.size;
    if (close(file) != 0 || !written || rename(draft, path) != 0) (void)unlink(draft);
}
