/* Allocates, stores and changes the connectivity of an editable surface. */
#include "meshing/edit/surface.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "meshing/sets.h"

zs_status zs_surface_allocate(zs_surface *s, uint64_t vertices, uint64_t triangles) {
    if (triangles > ZS_MOST_EDITED_TRIANGLES)
        return ZS_FAIL(ZS_LIMIT, "the mesh has %" PRIu64 " triangles, and at most %d can be edited",
                       triangles, ZS_MOST_EDITED_TRIANGLES);
    s->vertex_count = (uint32_t)vertices;
    s->triangle_count = (uint32_t)triangles;
    s->points = calloc(vertices, sizeof *s->points);
    s->first = malloc(vertices * sizeof *s->first);
    s->vertices = malloc(3 * triangles * sizeof *s->vertices);
    s->next = malloc(3 * triangles * sizeof *s->next);
    if (!s->points || !s->first || !s->vertices || !s->next) return ZS_FAIL_MEMORY();
    memset(s->first, 0xff, vertices * sizeof *s->first);
    memset(s->vertices, 0xff, 3 * triangles * sizeof *s->vertices);
    return ZS_OK;
}

void zs_surface_release(zs_surface *s) {
    free(s->points);
    free(s->normals);
    free(s->first);
    free(s->vertices);
    free(s->next);
    *s = (zs_surface){0};
}

static void attach(zs_surface *s, uint32_t corner, uint32_t vertex) {
    s->vertices[corner] = vertex;
    s->next[corner] = s->first[vertex];
    s->first[vertex] = corner;
}

static void detach(zs_surface *s, uint32_t corner) {
    uint32_t *link = &s->first[s->vertices[corner]];
    while (*link != corner) link = &s->next[*link];
    *link = s->next[corner];
    s->vertices[corner] = ZS_NONE;
}

void zs_surface_remove(zs_surface *s, uint32_t triangle) {
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3 && s->vertices[corner] != ZS_NONE;
         corner++)
        detach(s, corner);
}

void zs_surface_set(zs_surface *s, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c) {
    zs_surface_remove(s, triangle);
    attach(s, 3 * triangle, a);
    attach(s, 3 * triangle + 1, b);
    attach(s, 3 * triangle + 2, c);
}

zs_status zs_surface_load(zs_surface *s, zs_mesh *mesh) {
    const void *vertices = NULL;
    const uint32_t *corners = NULL;
    ZS_TRY(zs_mesh_arrays(mesh, &vertices, &corners));
    *s = (zs_surface){.unit = ldexp(1, ilogb(mesh->grid.root[0])),
                      .doubles = mesh->info.vertex_type == ZS_PRECISION_F64};
    ZS_TRY(zs_surface_allocate(s, mesh->info.vertices, mesh->info.triangles));
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        zs_vertex_at(vertices, s->doubles, v, s->points[v].at);
        s->points[v] = vec_scale(1 / s->unit, s->points[v]);
    }
    for (uint32_t t = 0; t < s->triangle_count; t++, corners += 3)
        zs_surface_set(s, t, corners[0], corners[1], corners[2]);
    return ZS_OK;
}

zs_status zs_surface_store(zs_surface *s, zs_mesh *mesh) {
    void *vertices = malloc(s->vertex_count * zs_vertex_size(mesh));
    if (!vertices) return ZS_FAIL_MEMORY();
    uint32_t *new_index = s->first; /* Each element is read before it is overwritten. */
    size_t kept = 0, indices = 0;
    for (size_t v = 0; v < s->vertex_count; v++) {
        if (s->first[v] == ZS_NONE) continue;
        for (size_t axis = 0; axis < 3; axis++) {
            const double coordinate = s->points[v].at[axis] * s->unit;
            if (s->doubles)
                ((double *)vertices)[3 * kept + axis] = coordinate;
            else
                ((float *)vertices)[3 * kept + axis] = (float)coordinate;
            if (s->normals) s->normals[3 * kept + axis] = s->normals[3 * v + axis];
        }
        new_index[v] = (uint32_t)kept++;
    }
    for (uint32_t corner = 0; corner < 3 * s->triangle_count; corner++)
        if (s->vertices[corner] != ZS_NONE) s->vertices[indices++] = new_index[s->vertices[corner]];
    const zs_status status = zs_mesh_replace(mesh, vertices, s->normals, kept, s->vertices, indices / 3);
    free(vertices);
    return status;
}

uint32_t zs_surface_side(const zs_surface *s, uint32_t from, uint32_t to) {
    uint32_t corner = s->first[from];
    while (corner != ZS_NONE && s->vertices[zs_corner_after(corner)] != to) corner = s->next[corner];
    return corner;
}

zs_stitch zs_surface_stitch_at(zs_surface *s, uint32_t vertex, double most_gap, uint32_t added) {
    const zs_stitch none = {ZS_NONE, ZS_NONE, 0};
    uint32_t best_out = ZS_NONE, best_in = ZS_NONE;
    double best = 0.99;
    for (uint32_t out = s->first[vertex]; out != ZS_NONE; out = s->next[out]) {
        if (!zs_side_is_open(s, out)) continue;
        const vec ahead = vec_unit(vec_sub(s->points[s->vertices[zs_corner_after(out)]], s->points[vertex]));
        for (uint32_t corner = s->first[vertex]; corner != ZS_NONE; corner = s->next[corner]) {
            const uint32_t in = zs_corner_before(corner);
            const double cosine =
                vec_dot(ahead, vec_unit(vec_sub(s->points[s->vertices[in]], s->points[vertex])));
            if (corner == out || cosine <= best || !zs_side_is_open(s, in)) continue;
            best = cosine;
            best_out = out;
            best_in = in;
        }
    }
    if (best_out == ZS_NONE) return none;
    const uint32_t ends[2] = {s->vertices[best_in], s->vertices[zs_corner_after(best_out)]};
    const vec ways[2] = {vec_sub(s->points[ends[0]], s->points[vertex]),
                         vec_sub(s->points[ends[1]], s->points[vertex])};
    const int shorter = vec_square(ways[1]) < vec_square(ways[0]);
    const uint32_t side = shorter ? best_in : best_out;
    const zs_stitch stitch = {side / 3, ends[shorter], sqrt(point_to_segment(ways[shorter], ways[!shorter]))};
    const uint32_t from = s->vertices[side], to = s->vertices[zs_corner_after(side)],
                   apex = s->vertices[zs_corner_before(side)];
    if (!(stitch.gap <= most_gap)) return none;
    zs_surface_set(s, stitch.triangle, from, stitch.vertex, apex);
    zs_surface_set(s, added, stitch.vertex, to, apex);
    return stitch;
}

bool zs_surface_star(const zs_surface *s, uint32_t vertex, zs_star *star) {
    uint32_t corners[ZS_MOST_VALENCE], starts[ZS_MOST_VALENCE];
    int count = 0;
    for (uint32_t corner = s->first[vertex]; corner != ZS_NONE; corner = s->next[corner]) {
        if (count == ZS_MOST_VALENCE) return false;
        corners[count] = corner;
        starts[count++] = s->vertices[zs_corner_after(corner)];
    }
    if (count < 3) return false;
    star->centre = vertex;
    star->count = count;
    star->ring[0] = starts[0];
    for (int i = 0; i < count; i++) {
        int found = 0;
        while (found < count && starts[found] != star->ring[i]) found++;
        if (found == count) return false;
        starts[found] = ZS_NONE;
        star->corners[i] = corners[found];
        star->ring[i + 1] = s->vertices[zs_corner_before(corners[found])];
    }
    return star->ring[count] == star->ring[0];
}

void zs_star_rotate(const zs_star *star, int start, zs_star *rotated) {
    rotated->centre = star->centre;
    rotated->count = star->count;
    for (int i = 0, from = start; i < star->count; i++, from = from + 1 == star->count ? 0 : from + 1) {
        rotated->ring[i] = star->ring[from];
        rotated->corners[i] = star->corners[from];
    }
    rotated->ring[star->count] = star->ring[start];
}

bool zs_surface_may_collapse(const zs_surface *s, const zs_star *star) {
    for (uint32_t corner = s->first[star->ring[0]]; corner != ZS_NONE; corner = s->next[corner]) {
        const uint32_t a = s->vertices[zs_corner_after(corner)], b = s->vertices[zs_corner_before(corner)];
        if (star->count == 3 && a == star->ring[2] && b == star->ring[1])
            return false; /* It is a tetrahedron. */
        for (int i = 2; i < star->count - 1; i++)
            if (star->ring[i] == a || star->ring[i] == b) return false;
    }
    return true;
}

void zs_surface_collapse(zs_surface *s, const zs_star *star) {
    zs_surface_remove(s, star->corners[0] / 3);
    zs_surface_remove(s, star->corners[star->count - 1] / 3);
    for (int i = 1; i < star->count - 1; i++) attach(s, star->corners[i], star->ring[0]);
    s->first[star->centre] = ZS_NONE;
}

void zs_surface_flip(zs_surface *s, uint32_t side, uint32_t opposite) {
    const uint32_t corners[2] = {zs_corner_after(side), zs_corner_after(opposite)};
    const uint32_t apexes[2] = {s->vertices[zs_corner_before(side)], s->vertices[zs_corner_before(opposite)]};
    for (int i = 0; i < 2; i++) {
        detach(s, corners[i]);
        attach(s, corners[i], apexes[!i]);
    }
}

zs_status zs_components_find(zs_components *components, const zs_surface *s) {
    uint32_t *of = components->of = zs_sets_create(s->vertex_count);
    components->volumes = calloc(s->vertex_count, sizeof *components->volumes);
    if (!of || !components->volumes) return ZS_FAIL_MEMORY();
    for (uint32_t side = 0; side < 3 * s->triangle_count; side++)
        if (s->vertices[side] != ZS_NONE)
            zs_sets_join(of, s->vertices[side], s->vertices[zs_corner_after(side)]);
    for (uint32_t v = 0; v < s->vertex_count; v++) of[v] = of[of[v]];
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        const vec a = s->points[v[0]], normal = triangle_normal(a, s->points[v[1]], s->points[v[2]]);
        components->volumes[of[v[0]]] += vec_dot(normal, vec_sub(a, s->points[of[v[0]]]));
    }
    return ZS_OK;
}

void zs_components_release(zs_components *components) {
    free(components->of);
    free(components->volumes);
}
