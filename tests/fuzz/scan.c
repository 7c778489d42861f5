/* The input as a NIfTI image or a .npy file, either of which may be compressed. */
#include <sys/mman.h>
#include <unistd.h>

#include "geometry/data/field/field.h"
#include "tests/fuzz/target.h"
#include "zerosieve/find_box.h"

static zs_expr above_one(zs_expr x, zs_expr y, zs_expr z, void *field) {
    return zs_less(1, zs_sample(field, x, y, z));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int file = memfd_create("scan", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, data, size, 0) != (ssize_t)size) abort();
    zs_field *field = NULL;
    const zs_status status = zs_field_read(&field, file, size, "a.nii", size % 8 == 7 ? "1" : NULL);
    (void)close(file);
    if (status != ZS_OK) require_clean_message();
    if (status == ZS_OK) {
        const zs_field_info *info = zs_field_get_info(field);
        for (int k = 0; k < 3; k++)
            if (!(info->lo[k] <= info->hi[k] && isfinite(info->hi[k] - info->lo[k]))) abort();
        zs_model *model = NULL;
        double lo[3], hi[3];
        const bool is_solid = info->counts[0] > 1 && info->counts[1] > 1 && info->counts[2] > 1;
        if (zs_model_trace(&model, above_one, field) != ZS_OK) abort();
        if (is_solid) (void)zs_find_box(model, 3, ZS_SET_SOLID, lo, hi, NULL);
        zs_model_destroy(model);
    }
    zs_field_destroy(field);
    return 0;
}
