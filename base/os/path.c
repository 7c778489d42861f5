#include "base/os/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Not strcasecmp, which follows the caller's locale. */
bool zs_path_has_extension(const char *path, const char *extension) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!dot || strlen(dot) != strlen(extension)) return false;
    for (; *dot; dot++, extension++)
        if ((*dot >= 'A' && *dot <= 'Z' ? *dot - 'A' + 'a' : *dot) != *extension) return false;
    return true;
}

const char *zs_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int zs_path_beside(char out[PATH_MAX], const char *file, const char *name) {
    const size_t kept = (size_t)(zs_path_name(file) - file), length = strlen(name);
    if (kept + length >= PATH_MAX) return ENAMETOOLONG;
    memmove(out, file, kept);
    memcpy(out + kept, name, length + 1);
    return 0;
}

int zs_path_follow_links(char target[PATH_MAX], const char *path) {
    int error = zs_path_beside(target, "", path);
    for (int links = 0; !error; links++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0) break;
        next[length] = '\0';
        error = links == MOST_LINKS ? ELOOP : zs_path_beside(target, next[0] == '/' ? "" : target, next);
    }
    return error;
}
