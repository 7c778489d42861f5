/* Generates the case tables of marching cubes and of the caps.
 *
 * They follow from one rule: on a square, the solid is a single polygon through the negative corners and the
 * edges that change sign. So two negative corners on a diagonal are joined, and a thin wall holds together.
 * Both cubes that share a square, and a cap on it, use the same polygon. */
#include <pthread.h>
#include <string.h>

#include "meshing/uniform/mesher.h"

static zs_mesh_tables tables;

/* A square's corners counter-clockwise, and the side from each to the next, numbered as in the cap table. */
static const uint8_t around[4] = {0, 1, 3, 2}, side_after[4] = {4, 8 + 1, 4 + 2, 8};

/* Writes the solid's polygon, counter-clockwise, and returns its length. It is strictly convex. */
static int solid_polygon(unsigned signs, uint8_t polygon[8]) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const unsigned here = signs >> around[i] & 1, next = signs >> around[(i + 1) % 4] & 1;
        if (here) polygon[count++] = around[i];
        if (here != next) polygon[count++] = side_after[i];
    }
    return count;
}

static void append_triangle(uint8_t row[16], uint8_t a, uint8_t b, uint8_t c) {
    memcpy(row + 1 + row[0], (const uint8_t[3]){a, b, c}, 3);
    row[0] += 3;
}

static void make_cap(unsigned signs, uint8_t row[16]) {
    uint8_t polygon[8];
    const int count = solid_polygon(signs, polygon);
    for (int i = 1; i + 1 < count; i++) append_triangle(row, polygon[0], polygon[i], polygon[i + 1]);
}

/* A cube's edge is 8 axis + its low corner, and a corner has a bit for each axis. */
enum { CUBE_EDGES = 24, NO_EDGE = 0xff };

/* Sets next[edge] to the following edge on the surface's boundary. That runs along the polygons' inner sides,
 * against their direction as seen from outside the cube, as adjacent faces of a closed surface do. */
static void trace_faces(unsigned signs, uint8_t next[CUBE_EDGES]) {
    memset(next, NO_EDGE, CUBE_EDGES);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, high = face % 2, u = (axis + 2 - high) % 3, v = (axis + 1 + high) % 3;
        unsigned corners[4], square = 0;
        for (unsigned c = 0; c < 4; c++) {
            corners[c] = (unsigned)high << axis | (c & 1) << u | (c >> 1) << v;
            square |= (signs >> corners[c] & 1) << c;
        }
        uint8_t polygon[8];
        const int count = solid_polygon(square, polygon);
        for (int i = 0; i < count; i++) {
            const uint8_t from = polygon[i], to = polygon[(i + 1) % count];
            if (from >= 4 && to >= 4)
                next[8 * (to < 8 ? u : v) + corners[to & 3]] =
                    (uint8_t)(8 * (from < 8 ? u : v) + corners[from & 3]);
        }
    }
}

/* The cost of a chord between two edges' midpoints is its squared length. It is prohibitive if the chord lies
 * in a face, where the neighbouring cube might draw it too. */
static int chord_cost(int a, int b) {
    int cost = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int p = a / 8 == axis ? 1 : 2 * (a >> axis & 1), q = b / 8 == axis ? 1 : 2 * (b >> axis & 1);
        cost += p == q && p != 1 ? 1000 : (p - q) * (p - q);
    }
    return cost;
}

/* Appends the triangles between loop[i] and loop[j]. The one on that chord has its tip at apex[i][j]. */
static void append_span(uint8_t row[16], const uint8_t *loop, int apex[12][12], int i, int j) {
    if (j - i < 2) return;
    append_triangle(row, loop[i], loop[apex[i][j]], loop[j]);
    append_span(row, loop, apex, apex[i][j], j);
    append_span(row, loop, apex, i, apex[i][j]);
}

/* Appends the loop's cheapest triangulation, found by dynamic programming over its spans. */
static void triangulate(const uint8_t *loop, int count, uint8_t row[16]) {
    int cost[12][12] = {{0}}, apex[12][12] = {{0}};
    for (int span = 2; span < count; span++)
        for (int i = 0, j = span; j < count; i++, j++) {
            for (int m = i + 1; m < j; m++)
                if (m == i + 1 || cost[i][m] + cost[m][j] < cost[i][j]) {
                    cost[i][j] = cost[i][m] + cost[m][j];
                    apex[i][j] = m;
                }
            cost[i][j] += chord_cost(loop[i], loop[j]);
        }
    append_span(row, loop, apex, 0, count - 1);
}

static void make_cube(unsigned signs) {
    uint8_t next[CUBE_EDGES], row[16] = {0};
    trace_faces(signs, next);
    for (int start = 0; start < CUBE_EDGES; start++) {
        uint8_t loop[12];
        int count = 0;
        for (int edge = start; next[edge] != NO_EDGE;) {
            loop[count++] = (uint8_t)edge;
            edge = next[edge];
            next[loop[count - 1]] = NO_EDGE;
        }
        if (count) triangulate(loop, count, row);
    }
    for (unsigned k = 0; k < 2; k++) {
        tables.cube[k][signs][0] = row[0];
        for (int n = 1; n <= row[0]; n++) {
            const unsigned corner = (row[n] & 1u) + (row[n] >> 1 & 1u) * 3 + ((row[n] >> 2 & 1u) + k) * 9;
            tables.cube[k][signs][n] = (uint8_t)zs_edge_bit(corner, row[n] / 8);
        }
    }
}

static void describe_edge(unsigned corner, int axis) {
    const uint8_t at[3] = {(uint8_t)(corner % 3), (uint8_t)(corner / 3 % 3), (uint8_t)(corner / 9)};
    if (at[axis] == 2) return;
    const unsigned bit = zs_edge_bit(corner, axis),
                   far = (at[0] == 2) | (at[1] == 2) << 1 | (at[2] == 2) << 2;
    tables.edge[bit] = (zs_edge_place){at[0], at[1], at[2], (uint8_t)axis};
    tables.far_axes[bit] = (uint8_t)far;
    for (unsigned axes = far; axes; axes = (axes - 1) & far)
        tables.owner_bit[bit][axes] =
            (uint8_t)zs_edge_bit(corner - 2 * ((axes & 1) + (axes >> 1 & 1) * 3 + (axes >> 2) * 9), axis);
}

static void make_tables(void) {
    for (unsigned signs = 0; signs < 16; signs++) make_cap(signs, tables.cap[signs]);
    for (unsigned signs = 0; signs < 256; signs++) make_cube(signs);
    for (uint32_t signs = 0; signs < 4096; signs++) {
        const uint32_t negative = (signs & 0x3f) | (signs & 0xfc0) << 3;
        tables.pair_indices[signs] =
            *zs_cell_case(&tables, negative, ~0u, 0) + *zs_cell_case(&tables, negative, ~0u, 1);
    }
    for (unsigned corner = 0; corner < 27; corner++)
        for (int axis = 0; axis < 3; axis++) describe_edge(corner, axis);
}

const zs_mesh_tables *zs_mesh_tables_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
    return &tables;
}
