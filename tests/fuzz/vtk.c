/* The input as a legacy VTK file. */
#include <math.h>

#include "geometry/data/field/field.h"
#include "svna/config.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file) return 0;
    zs_field *field = NULL;
    const zs_status status = zs_field_read_vtk(&field, file, size, size % 4 ? NULL : "a b");
    (void)fclose(file);
    if (!field != (status != ZS_OK)) abort();
    if (!field) return require_clean_message(), 0;

    const double lo[3] = {-INFINITY, -INFINITY, -INFINITY}, hi[3] = {INFINITY, INFINITY, INFINITY};
    zs_patch64 range;
    zs_field_kind.f64.patches(field->data.view.block, 1, (double[]){lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]},
                              0, &range);
    const zs_field_info *info = zs_field_get_info(field);
    if (!range.flags != !info->missing) abort();
    if (!(range.flags & SVNA_NOWHERE_DEFINED) && (range.lo != info->least || range.hi != info->greatest))
        abort();
    zs_field_destroy(field);
    return 0;
}
