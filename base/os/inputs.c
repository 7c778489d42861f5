#include "base/os/inputs.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static zs_status remember(zs_input_files *inputs, const char *path) {
    for (uint32_t i = 0; i < inputs->paths.count; i++)
        if (strcmp(inputs->paths.items[i], path) == 0) return ZS_OK;
    char *copy = strdup(path);
    if (!copy) return ZS_FAIL_MEMORY();
    const zs_status status = ZS_PUSH(inputs->paths, copy);
    if (status != ZS_OK) free(copy);
    return status;
}

zs_status zs_input_files_add(zs_input_files *inputs, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode)) return ZS_OK;
    char absolute[PATH_MAX];
    return remember(inputs, realpath(path, absolute) ? absolute : path);
}

zs_status zs_input_files_merge(zs_input_files *inputs, const zs_input_files *more) {
    for (uint32_t i = 0; i < more->paths.count; i++) ZS_TRY(remember(inputs, more->paths.items[i]));
    return ZS_OK;
}

void zs_input_files_release(zs_input_files *inputs) {
    for (uint32_t i = 0; i < inputs->paths.count; i++) free(inputs->paths.items[i]);
    free((void *)inputs->paths.items);
    *inputs = (zs_input_files){0};
}

zs_status zs_input_files_check_output(const zs_input_files *inputs, const char *path) {
    struct stat output, input;
    if (!inputs || !inputs->paths.count || stat(path, &output) != 0) return ZS_OK;
    for (uint32_t i = 0; i < inputs->paths.count; i++) {
        const char *read = inputs->paths.items[i];
        if (stat(read, &input) == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return ZS_FAIL(
                ZS_BAD_INPUT,
                "cannot write %.700s: it is the same file as the input %.700s; give the output another name",
                path, read);
    }
    return ZS_OK;
}
