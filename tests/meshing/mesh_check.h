/* Measuring a mesh from its arrays alone. */
#ifndef ZS_TESTS_MESHING_MESH_CHECK_H
#define ZS_TESTS_MESHING_MESH_CHECK_H

#include "tests/support/support.h"

typedef struct mesh_facts {
    uint64_t open_edges; /* in one triangle only */
    /* Edges twice in one direction, triangles without area, vertices that coincide, are not finite or unused.
     */
    uint64_t faults;
    uint64_t pinches; /* in a closed mesh, fans beyond the one disc that each vertex should have */
    long euler, parts;
    double volume, lo[3], hi[3];
} mesh_facts;

static int by_number(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int by_position(const void *a, const void *b) {
    const double *p = a, *q = b;
    for (int axis = 0; axis < 3; axis++)
        if (p[axis] != q[axis]) return p[axis] < q[axis] ? -1 : 1;
    return 0;
}

static uint32_t part_of(uint32_t *parents, uint32_t v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
}

static void *test_allocate(size_t count, size_t size) {
    void *data = calloc(count + 1, size);
    if (!data) exit(1);
    return data;
}

/* Joins each corner to the next one round its vertex, across an edge, and counts the sets. */
static uint64_t count_fans(const uint32_t *t, size_t corners) {
    uint64_t(*sides)[2] = test_allocate(corners, sizeof *sides), fans = 0;
    uint32_t *parents = test_allocate(corners, sizeof *parents);
    for (uint32_t i = 0; i < corners; i++)
        sides[i][0] = (uint64_t)t[i] << 32 | t[i % 3 == 2 ? i - 2 : i + 1], sides[i][1] = parents[i] = i;
    qsort(sides, corners, sizeof *sides, by_number);
    for (uint32_t i = 0; i < corners; i++) {
        const uint64_t back = (uint64_t)t[i] << 32 | t[i % 3 ? i - 1 : i + 2];
        const uint64_t *next = bsearch(&back, sides, corners, sizeof *sides, by_number);
        if (next) parents[part_of(parents, i)] = part_of(parents, (uint32_t)next[1]);
    }
    for (uint32_t i = 0; i < corners; i++) fans += parents[i] == i;
    free(sides), free(parents);
    return fans;
}

static inline mesh_facts facts_of(zs_mesh *mesh) {
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    const void *raw = NULL;
    const uint32_t *t = NULL;
    MUST(zs_mesh_arrays(mesh, &raw, &t));
    const size_t vertices = info->vertices, corners = 3 * info->triangles;
    mesh_facts facts = {.lo = {INFINITY, INFINITY, INFINITY}, .hi = {-INFINITY, -INFINITY, -INFINITY}};
    double(*p)[3] = test_allocate(vertices, sizeof *p);
    uint32_t *parents = test_allocate(vertices, sizeof *parents);
    bool *used = test_allocate(vertices, sizeof *used);
    uint64_t *edges = test_allocate(corners, sizeof *edges);
    for (size_t i = 0; i < 3 * vertices; i++) {
        const double c = p[i / 3][i % 3] =
            info->vertex_type == ZS_PRECISION_F64 ? ((const double *)raw)[i] : ((const float *)raw)[i];
        facts.faults += !isfinite(c);
        facts.lo[i % 3] = fmin(facts.lo[i % 3], c), facts.hi[i % 3] = fmax(facts.hi[i % 3], c);
        parents[i / 3] = (uint32_t)(i / 3);
    }
    for (size_t i = 0; i < corners; i++)
        if (!CHECK(t[i] < vertices, "index %u of %zu", t[i], vertices)) exit(1);
    for (size_t i = 0; i < corners; i++) {
        const uint32_t from = t[i], to = t[i % 3 == 2 ? i - 2 : i + 1];
        edges[i] = (uint64_t)from << 32 | to, used[from] = true;
        parents[part_of(parents, from)] = part_of(parents, to);
        if (i % 3) continue;
        const double *a = p[from], *b = p[to], *c = p[t[i + 2]];
        bool flat = true;
        for (int k = 0; k < 3; k++) {
            const int u = (k + 1) % 3, v = (k + 2) % 3;
            const double normal = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
            flat = flat && normal == 0;
            facts.volume += normal * (a[k] - p[0][k]);
        }
        facts.faults += flat;
    }
    facts.volume /= 6;
    qsort(edges, corners, sizeof *edges, by_number);
    for (size_t i = 0; i < corners; i++) {
        facts.faults += i && edges[i] == edges[i - 1];
        facts.open_edges += !list_has(edges, corners, edges[i] << 32 | edges[i] >> 32);
    }
    qsort(p, vertices, sizeof *p, by_position);
    for (uint32_t v = 0; v < vertices; v++) {
        facts.faults += !used[v] || (v && !by_position(p[v - 1], p[v]));
        facts.parts += parents[v] == v;
    }
    facts.pinches = count_fans(t, corners) - vertices;
    facts.euler = (long)vertices - (long)(corners + facts.open_edges) / 2 + (long)info->triangles;
    free(p), free(parents), free(used), free(edges);
    return facts;
}

static inline uint64_t bytes_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3u;
    return hash;
}

static inline uint64_t mesh_hash(zs_mesh *mesh) {
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    const void *vertices = NULL;
    const uint32_t *triangles = NULL;
    MUST(zs_mesh_arrays(mesh, &vertices, &triangles));
    uint64_t hash =
        bytes_hash(1, vertices, info->vertices * (info->vertex_type == ZS_PRECISION_F64 ? 24 : 12));
    const float *normals = NULL;
    MUST(zs_mesh_normals(mesh, &normals));
    for (uint64_t i = 0; normals && i < 3 * info->vertices; i++) {
        const float part = normals[i] + 0.0f; /* zero has one sign */
        unsigned char bytes[sizeof part];
        memcpy(bytes, &part, sizeof part);
        hash = bytes_hash(hash, bytes, sizeof bytes);
    }
    hash = bytes_hash(hash, &info->unresolved_cells, sizeof info->unresolved_cells);
    hash = bytes_hash(hash, &info->stray_cells, sizeof info->stray_cells);
    return bytes_hash(hash, triangles, info->triangles * 12);
}

#endif
