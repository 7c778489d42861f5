/* The files that a model or a result was read from, so that no output takes the place of one.
 *
 * They are remembered by their absolute paths, and compared as they are when an output is checked. An inode
 * number would not do: once its file is deleted, the system gives it to the next new file. */
#ifndef ZS_BASE_OS_INPUTS_H
#define ZS_BASE_OS_INPUTS_H

#include "base/array.h"

/* All zero is none. */
typedef struct zs_input_files {
    ZS_ARRAY(char *) paths;
} zs_input_files;

/* Remembers a file that has just been read, unless it is a pipe or a device. */
zs_status zs_input_files_add(zs_input_files *inputs, const char *path);
zs_status zs_input_files_merge(zs_input_files *inputs, const zs_input_files *more);
void zs_input_files_release(zs_input_files *inputs);

/* ZS_BAD_INPUT if path leads to one of them, by any spelling or link. inputs may be NULL. */
zs_status zs_input_files_check_output(const zs_input_files *inputs, const char *path);

#endif
