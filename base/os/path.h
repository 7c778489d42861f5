/* The names of files. Functions that return an int give 0 or an errno. The program uses these too, so path.c
 * must not call the rest of the library. */
#ifndef ZS_BASE_OS_PATH_H
#define ZS_BASE_OS_PATH_H

#include <limits.h>

#include "zerosieve/core.h"

/* In any letter case; extension is in lower case, with its dot. A path that is NULL has none. */
bool zs_path_has_extension(const char *path, const char *extension);

/* What follows the last slash. */
const char *zs_path_name(const char *path);

/* Writes the path of name in the directory that holds file. out may be file. */
int zs_path_beside(char out[PATH_MAX], const char *file, const char *name);

/* Writes the path at the end of a chain of symbolic links. Unlike realpath, this also follows a link to a
 * file that does not exist yet. */
int zs_path_follow_links(char target[PATH_MAX], const char *path);

#endif
