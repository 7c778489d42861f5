/* The calls of zerosieve/picture.h. */
#include "base/error.h"
#include "render/image.h"

static zs_status check_name(const char *path) {
    if (!path) return ZS_FAIL(ZS_BAD_INPUT, "the picture's path is NULL");
    if (zs_path_has_extension(path, ".png")) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "cannot write %.1500s: the extension must be .png for a picture", path);
}

zs_status zs_picture_check_output(const char *path) {
    ZS_TRY(check_name(path));
    return zs_output_check(path);
}

zs_status zs_picture_write(const zs_picture *picture, const char *path) {
    if (!picture) return ZS_FAIL(ZS_BAD_INPUT, "the picture is NULL");
    ZS_TRY(check_name(path));
    zs_output *file = NULL;
    ZS_TRY(zs_output_open(&file, path, NULL));
    return zs_output_finish(file, zs_picture_write_png(picture, file));
}
