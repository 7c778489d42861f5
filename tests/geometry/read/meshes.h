/* What the tests of the mesh readers share. */
#ifndef ZS_TESTS_GEOMETRY_READ_MESHES_H
#define ZS_TESTS_GEOMETRY_READ_MESHES_H

#include <math.h>

#include "geometry/read/meshes/soup.h"
#include "tests/fuzz/stored_zip.h"
#include "tests/support/check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A string literal, with any zeros in it. */
#define BYTES(literal) ((zs_span){literal, sizeof(literal) - 1})

/* Replaces *soup. */
static inline zs_status read_bytes(zs_soup *soup, const char *name, zs_span bytes) {
    FILE *file = fmemopen((void *)bytes.text, bytes.length, "rb");
    if (!file) abort();
    zs_soup_release(soup);
    const zs_status status = zs_soup_read(soup, file, bytes.length, name);
    (void)fclose(file);
    return status;
}

static inline const double *corner_of(const zs_soup *soup, uint32_t corner) {
    return soup->coordinates.items + 3 * (size_t)soup->corners.items[corner];
}

typedef struct measures {
    double volume, area;
} measures;

/* The volume is signed, and the area is not, so triangles that overlap or face the wrong way show. */
static inline measures measure(const zs_soup *soup) {
    measures sum = {0, 0};
    for (uint32_t i = 0; i < soup->corners.count; i += 3) {
        const double *a = corner_of(soup, i), *b = corner_of(soup, i + 1), *c = corner_of(soup, i + 2);
        double square = 0;
        for (int k = 0, u = 1, v = 2; k < 3; u = v, v = k++) {
            const double normal = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
            sum.volume += normal * a[k] / 6;
            square += normal * normal;
        }
        sum.area += sqrt(square) / 2;
    }
    return sum;
}

#endif
