/* The input as a NIfTI image or a .npy file, either of which may be compressed. */
#include <sys/mman.h>
#include <unistd.h>

#include "geometry/data/field/threshold.h"
#include "geometry/model.h"
#include "tests/fuzz/target.h"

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
        zs_threshold t;
        if (zs_model_trace(&model, above_one, field) != ZS_OK) abort();
        if (zs_threshold_find(&t, &model->graph, model->solid, NULL, model->dimension) != ZS_OK) abort();
        if (t.field) (void)zs_threshold_is_within(&t, info->lo, info->hi);
        zs_model_destroy(model);
    }
    zs_field_destroy(field);
    return 0;
}
