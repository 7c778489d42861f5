/* Joins the branches' patches into one surface, in the order of the branches. */
#include <string.h>

#include "base/heartbeat.h"
#include "meshing/adaptive/faceted.h"

typedef struct assembly {
    zs_faceted *m;
    zs_hash_map vertices, faces;
    ZS_ARRAY(uint32_t) crowded; /* Vertices, perhaps repeated. */
    uint32_t *new_index;        /* for each vertex and then each face of the patch in hand */
    uint32_t vertex_count, triangle_count;
} assembly;

static zs_status add_patch(assembly *a, const zs_patch *patch) {
    zs_faceted *m = a->m;
    uint32_t *new_face = a->new_index + patch->vertices.count;
    for (uint32_t i = 0; i < patch->vertices.count; i++) {
        const zs_raw_vertex *vertex = &patch->vertices.items[i];
        uint32_t index = a->vertex_count;
        if (vertex->is_shared) ZS_TRY(zs_hash_intern(&a->vertices, vertex->name, &index));
        if (index == a->vertex_count || vertex->limit < m->limits[index]) m->limits[index] = vertex->limit;
        if (index == a->vertex_count) m->surface.points[a->vertex_count++] = vertex->position;
        if (vertex->is_crowded) ZS_TRY(ZS_PUSH(a->crowded, index));
        a->new_index[i] = index;
    }
    for (uint32_t i = 0; i < patch->faces.count; i++) {
        new_face[i] = m->faces.count;
        ZS_TRY(zs_hash_intern(&a->faces, patch->faces.items[i].name, &new_face[i]));
        if (new_face[i] == m->faces.count) ZS_TRY(ZS_PUSH(m->faces, patch->faces.items[i]));
    }
    for (uint32_t i = 0; i < patch->triangles.count; i++) {
        const zs_raw_triangle *t = &patch->triangles.items[i];
        m->face_of[a->triangle_count] = new_face[t->face];
        m->deficits[a->triangle_count] = t->deficit;
        zs_surface_set(&m->surface, a->triangle_count++, a->new_index[t->vertices[0]],
                       a->new_index[t->vertices[1]], a->new_index[t->vertices[2]]);
    }
    return zs_heartbeat();
}

static bool is_open(const zs_surface *s, uint32_t side) {
    return zs_surface_side(s, s->vertices[zs_corner_after(side)], s->vertices[side]) == ZS_NONE;
}

/* Splits the triangle of a side at a vertex that lies on that side. */
static void split(assembly *a, uint32_t side, uint32_t middle) {
    zs_faceted *m = a->m;
    const uint32_t *vertices = m->surface.vertices, old = side / 3, added = a->triangle_count++;
    const uint32_t from = vertices[side], to = vertices[zs_corner_after(side)],
                   apex = vertices[zs_corner_before(side)];
    zs_surface_set(&m->surface, old, from, middle, apex);
    zs_surface_set(&m->surface, added, middle, to, apex);
    m->face_of[added] = m->face_of[old];
    m->deficits[added] = m->deficits[old] /= 2;
    m->limits[middle] = fminf(m->limits[middle], fminf(m->limits[from], m->limits[to]));
}

/* A leaf may cut its pieces by a plane that does not matter there, and that its neighbour has dropped. Then
 * one line has other vertices on its two sides. If an open side leaves the vertex along the same line as
 * another arrives, this splits the longer at the far end of the shorter, and returns that end. */
static uint32_t stitch_at(assembly *a, uint32_t vertex) {
    const zs_surface *s = &a->m->surface;
    uint32_t best_out = ZS_NONE, best_in = ZS_NONE;
    double best = 0.99;
    for (uint32_t out = s->first[vertex]; out != ZS_NONE; out = s->next[out]) {
        if (!is_open(s, out)) continue;
        const vec ahead = vec_unit(vec_sub(s->points[s->vertices[zs_corner_after(out)]], s->points[vertex]));
        for (uint32_t corner = s->first[vertex]; corner != ZS_NONE; corner = s->next[corner]) {
            const uint32_t in = zs_corner_before(corner);
            const double cosine =
                vec_dot(ahead, vec_unit(vec_sub(s->points[s->vertices[in]], s->points[vertex])));
            if (corner == out || cosine <= best || !is_open(s, in)) continue;
            best = cosine;
            best_out = out;
            best_in = in;
        }
    }
    if (best_out == ZS_NONE || a->triangle_count == s->triangle_count) return ZS_NONE;
    const uint32_t to = s->vertices[zs_corner_after(best_out)], from = s->vertices[best_in];
    const bool out_is_shorter = vec_square(vec_sub(s->points[to], s->points[vertex])) <
                                vec_square(vec_sub(s->points[from], s->points[vertex]));
    const vec middle = vec_sub(s->points[out_is_shorter ? to : from], s->points[vertex]);
    const vec side = vec_sub(s->points[out_is_shorter ? from : to], s->points[vertex]);
    const double rounding = a->m->margin / 256; /* They lie on one line, apart from this. */
    if (!(point_to_segment(middle, side) <= rounding * rounding)) return ZS_NONE;
    split(a, out_is_shorter ? best_in : best_out, out_is_shorter ? to : from);
    return out_is_shorter ? to : from;
}

static zs_status assemble(assembly *a, zs_patch *patches, uint32_t count) {
    zs_faceted *m = a->m;
    uint64_t vertices = 0, triangles = 0, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertices += patches[i].vertices.count;
        triangles += patches[i].triangles.count;
        for (uint32_t j = 0; j < patches[i].vertices.count; j++)
            triangles += patches[i].vertices.items[j].is_crowded;
        if (patches[i].vertices.count + patches[i].faces.count > most)
            most = patches[i].vertices.count + patches[i].faces.count;
    }
    if (!vertices || !triangles) return ZS_OK;
    ZS_TRY(zs_surface_allocate(&m->surface, vertices, triangles, false));
    m->raw_points = malloc(vertices * sizeof *m->raw_points);
    m->limits = calloc(vertices, sizeof *m->limits);
    m->face_of = calloc(triangles, sizeof *m->face_of);
    m->deficits = calloc(triangles, sizeof *m->deficits);
    m->last_edits = (zs_edit **)calloc(triangles, sizeof(zs_edit *));
    m->histories = calloc((size_t)m->workers->count, sizeof *m->histories);
    a->new_index = calloc(most + 1, sizeof *a->new_index);
    if (!m->raw_points || !m->limits || !m->face_of || !m->deficits || !m->last_edits || !m->histories ||
        !a->new_index)
        return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        ZS_TRY(add_patch(a, &patches[i]));
        zs_patch_release(&patches[i]);
    }
    for (uint32_t i = 0; i < a->crowded.count; i++)
        for (uint32_t vertex; (vertex = stitch_at(a, a->crowded.items[i])) != ZS_NONE;)
            while (vertex != ZS_NONE) vertex = stitch_at(a, vertex);
    m->surface.vertex_count = a->vertex_count;
    m->surface.triangle_count = a->triangle_count;
    memcpy(m->raw_points, m->surface.points, a->vertex_count * sizeof *m->raw_points);
    return ZS_OK;
}

zs_status zs_faceted_assemble(zs_faceted *m, zs_patch *patches, uint32_t count) {
    assembly a = {.m = m};
    const zs_status status = assemble(&a, patches, count);
    zs_hash_release(&a.vertices);
    zs_hash_release(&a.faces);
    free(a.crowded.items);
    free(a.new_index);
    return status;
}

void zs_faceted_release(zs_faceted *m) {
    zs_surface_release(&m->surface);
    for (int i = 0; m->histories && i < m->workers->count; i++) zs_arena_release(&m->histories[i]);
    free(m->histories);
    free((void *)m->last_edits);
    free(m->deficits);
    free(m->face_of);
    free(m->faces.items);
    free(m->limits);
    free(m->raw_points);
}
