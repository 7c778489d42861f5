/* Prints a mesh file's triangles, and the least CPU milliseconds in which it is read. See read_speed.py. */
#include <math.h>
#include <time.h>

#include "geometry/read/meshes/soup.h"

int main(int count, char **arguments) {
    if (count != 3) {
        (void)fputs("usage: read_mesh FILE RUNS\n", stderr);
        return 2;
    }
    double least = INFINITY;
    uint32_t triangles = 0;
    for (long runs = strtol(arguments[2], NULL, 10); runs > 0; runs--) {
        zs_soup soup = {0};
        const clock_t start = clock();
        const zs_status status = zs_soup_load(&soup, arguments[1]);
        least = fmin(least, 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
        triangles = soup.corners.count / 3;
        zs_soup_release(&soup);
        if (status == ZS_OK) continue;
        (void)fprintf(stderr, "%s\n", zs_error_message());
        return 1;
    }
    printf("{\"triangles\": %u, \"ms\": %g}\n", triangles, least);
    return 0;
}
