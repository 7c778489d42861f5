#include "cli/commands/voxels.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/json.h"
#include "cli/report.h"

void print_voxels(const uint64_t *counts, const double *sides, int dimension) {
    char numbers[40] = "", lengths[48] = "";
    for (int k = 0, n = 0, l = 0; k < dimension; k++) {
        n += snprintf(numbers + n, sizeof numbers - (size_t)n, "%s%" PRIu64, k ? " x " : "", counts[k]);
        l += snprintf(lengths + l, sizeof lengths - (size_t)l, "%s%.4g", k ? " x " : "", sides[k]);
    }
    print_field("grid", "the field's own %s %s of %s; --tolerance makes it adaptive", numbers,
                dimension == 3 ? "voxels" : "pixels", lengths);
}

void json_voxels(const uint64_t *counts, const double *sides, int dimension) {
    json_begin_object(dimension == 3 ? "voxels" : "pixels");
    json_begin_array("counts");
    for (int k = 0; k < dimension; k++) json_integer(NULL, counts[k]);
    json_end_array();
    json_vector("sides", sides, dimension);
    json_end_object();
}
