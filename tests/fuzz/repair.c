/* The input as triangles and boxes on a coarse grid, where faces often touch, cross and lie in one plane. */
#include <math.h>

#include "geometry/data/data.h"
#include "tests/fuzz/target.h"
#include "zerosieve/mesh_distance.h"

enum { POINTS = 256, MOST_TRIANGLES = 256 };

/* A byte has two bits for each coordinate, and two that move the point by about the resolution. */
static void place(double *point, unsigned byte) {
    for (unsigned k = 0; k < 3; k++) point[k] = (byte >> 2 * k & 3) + 1e-6 * (byte >> 6) * (k + 1);
}

/* The corners take each coordinate from one of two points. */
static uint32_t *add_box(uint32_t *corners, unsigned a, unsigned b) {
    static const unsigned sides[6] = {0, 1, 3, 0, 3, 2};
    for (unsigned i = 0; i < 36; i++) {
        const unsigned k = i / 12, is_far = i / 6 % 2, side = sides[is_far ? i % 6 : 5 - i % 6];
        const unsigned mask =
            3 * (is_far << 2 * k | (side & 1) << (k + 1) % 3 * 2 | side >> 1 << (k + 2) % 3 * 2);
        *corners++ = (a & ~mask) | (b & mask);
    }
    return corners;
}

/* A distance changes no faster than the point moves, so a wrong sign shows along a path through the mesh. */
static void require_distance(const zs_data *mesh) {
    double before = 0;
    for (int i = 0; i < 300; i++) {
        double p[3], value;
        for (int k = 0; k < 3; k++) p[k] = 1.5 + 1.7 * sin((0.037 + 0.021 * k) * i + k);
        mesh->view.kind->f64.values(mesh->view.block, 1, p, &value, NULL);
        if (i && !(fabs(value - before) < 0.19)) abort();
        before = value;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bool is_exact = size % 2 == 0;
    double points[POINTS][3];
    uint32_t corners[3 * MOST_TRIANGLES + 36], *end = corners;
    for (unsigned i = 0; i < POINTS; i++) place(points[i], is_exact ? i % 64 : i);
    for (; size >= 4 && end - corners < 3 * (ptrdiff_t)MOST_TRIANGLES; data += 4, size -= 4)
        if (data[0] % 2)
            end = add_box(end, data[1], data[2]);
        else
            for (int i = 1; i < 4; i++) *end++ = data[i];
    zs_data *mesh;
    const zs_status status =
        zs_data_create_mesh(&mesh, *points, POINTS, corners, (size_t)(end - corners) / 3);
    if (!mesh != (status != ZS_OK)) abort();
    if (!mesh) require_clean_message();
    if (mesh && is_exact) require_distance(mesh); /* Otherwise a wall may be too thin to have sides. */
    zs_data_destroy(mesh);
    return 0;
}
