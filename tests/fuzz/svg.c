/* The input as an SVG file. */
#include "geometry/data/outline/outline.h"
#include "geometry/read/outlines/readers.h"
#include "tests/fuzz/target.h"

/* Rings that are simple and do not cross have the outside on the right of each edge. */
static void require_sides(const zs_outline_data *outline) {
    for (unsigned i = 0; i < outline->edge_count; i++) {
        const zs_outline_edge *e = ZS_OUTLINE_EDGES(outline) + i;
        const double along = 0.381966 * e->length, aside = 1e-13 * outline->size;
        const double p[3] = {e->from[0] + along * e->along[0] + aside * e->along[1],
                             e->from[1] + along * e->along[1] - aside * e->along[0]};
        double value;
        zs_outline_kind.f64.values(outline, 1, p, &value, NULL);
        if (!(value > 0)) abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    zs_data *outline = NULL;
    const zs_status status = zs_outline_of_svg(&outline, (zs_span){(const char *)data, size});
    if (!outline != (status != ZS_OK)) abort();
    if (outline)
        require_sides(outline->view.block);
    else
        require_clean_message();
    zs_data_destroy(outline);
    return 0;
}
