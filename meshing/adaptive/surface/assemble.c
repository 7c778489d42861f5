/* Joins the branches' patches into one surface, in the order of the branches. */
#include "base/heartbeat.h"
#include "meshing/adaptive/surface/faceted.h"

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
        if (index == a->vertex_count) m->surface.points[a->vertex_count++] = vertex->position;
        if (vertex->is_crowded) ZS_TRY(ZS_PUSH(a->crowded, index));
        m->on_seam[index] = vertex->is_shared;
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
        m->leaves[a->triangle_count] = t->leaf;
        zs_surface_set(&m->surface, a->triangle_count++, a->new_index[t->vertices[0]],
                       a->new_index[t->vertices[1]], a->new_index[t->vertices[2]]);
    }
    return zs_heartbeat();
}

/* A leaf may cut its pieces by a plane that does not matter there, and that its neighbour has dropped. Then
 * one line has other vertices on its two sides, apart from rounding. Returns where to go on. */
static uint32_t stitch_at(assembly *a, uint32_t vertex) {
    zs_faceted *m = a->m;
    if (a->triangle_count == m->surface.triangle_count) return ZS_NONE;
    const zs_stitch stitch = zs_surface_stitch_at(&m->surface, vertex, m->margin / 256, a->triangle_count);
    if (stitch.vertex == ZS_NONE) return ZS_NONE;
    const uint32_t added = a->triangle_count++;
    m->face_of[added] = m->face_of[stitch.triangle];
    m->deficits[added] = m->deficits[stitch.triangle] /= 2;
    m->leaves[added] = m->leaves[stitch.triangle];
    return stitch.vertex;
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
    ZS_TRY(zs_surface_allocate(&m->surface, vertices, triangles));
    m->face_of = calloc(triangles, sizeof *m->face_of);
    m->deficits = calloc(triangles, sizeof *m->deficits);
    m->leaves = (const zs_leaf **)calloc(triangles, sizeof(zs_leaf *));
    a->new_index = calloc(most + 1, sizeof *a->new_index);
    m->on_seam = calloc(vertices, sizeof *m->on_seam);
    if (!m->on_seam || !m->face_of || !m->deficits || !m->leaves || !a->new_index) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        ZS_TRY(add_patch(a, &patches[i]));
    }
    for (uint32_t i = 0; i < a->crowded.count; i++)
        for (uint32_t vertex; (vertex = stitch_at(a, a->crowded.items[i])) != ZS_NONE;)
            while (vertex != ZS_NONE) vertex = stitch_at(a, vertex);
    m->surface.vertex_count = a->vertex_count;
    m->surface.triangle_count = a->triangle_count;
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

/* A single patch keeps the indices of its vertices and faces when it is assembled. Only vertices on its
 * boundary can still need stitching. */
zs_status zs_faceted_rewrite_patch(zs_faceted *m, zs_patch *patch) {
    const zs_surface *s = &m->surface;
    uint32_t *new_index = s->first; /* Each is read before it is overwritten. */
    patch->vertices.count = patch->triangles.count = 0;
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        if (s->first[v] == ZS_NONE) continue;
        zs_raw_vertex *vertex = &patch->vertices.items[new_index[v] = patch->vertices.count++];
        *vertex = patch->vertices.items[v];
        vertex->position = s->points[v];
        vertex->is_crowded &= vertex->is_shared;
    }
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        const zs_raw_triangle triangle = {
            {new_index[v[0]], new_index[v[1]], new_index[v[2]]}, m->face_of[t], m->deficits[t], m->leaves[t]};
        ZS_TRY(ZS_PUSH(patch->triangles, triangle));
    }
    ZS_TRIM(patch->vertices);
    ZS_TRIM(patch->triangles);
    return ZS_OK;
}

static zs_status compact(zs_faceted *m, const zs_surface *old) {
    uint32_t triangles = 0, vertices = 0,
             *new_index = old->first; /* Each is read before it is overwritten. */
    for (uint32_t t = 0; t < old->triangle_count; t++) triangles += *zs_surface_triangle(old, t) != ZS_NONE;
    for (uint32_t v = 0; v < old->vertex_count; v++)
        new_index[v] = old->first[v] == ZS_NONE ? ZS_NONE : vertices++;
    if (!triangles || !vertices) return ZS_OK;
    ZS_TRY(zs_surface_allocate(&m->surface, vertices, triangles));
    m->raw_points = malloc(vertices * sizeof *m->raw_points);
    m->limits = malloc(vertices * sizeof *m->limits);
    m->last_edits = (zs_edit **)calloc(triangles, sizeof(zs_edit *));
    m->histories = calloc((size_t)m->workers->count, sizeof *m->histories);
    if (!m->raw_points || !m->limits || !m->last_edits || !m->histories) return ZS_FAIL_MEMORY();
    for (uint32_t v = 0; v < old->vertex_count; v++) {
        if (new_index[v] == ZS_NONE) continue;
        m->raw_points[new_index[v]] = m->surface.points[new_index[v]] = old->points[v];
        m->limits[new_index[v]] = INFINITY;
    }
    for (uint32_t t = 0, kept = 0; t < old->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(old, t);
        if (v[0] == ZS_NONE) continue;
        for (int k = 0; k < 3; k++)
            m->limits[new_index[v[k]]] = fminf(m->limits[new_index[v[k]]], m->triangle_limits[t]);
        m->face_of[kept] = m->face_of[t];
        m->deficits[kept] = m->deficits[t];
        zs_surface_set(&m->surface, kept++, new_index[v[0]], new_index[v[1]], new_index[v[2]]);
    }
    return ZS_OK;
}

zs_status zs_faceted_compact(zs_faceted *m) {
    zs_surface old = m->surface;
    m->surface = (zs_surface){.unit = old.unit, .doubles = old.doubles};
    const zs_status status = compact(m, &old);
    zs_surface_release(&old);
    return status;
}

void zs_faceted_release(zs_faceted *m) {
    zs_surface_release(&m->surface);
    for (int i = 0; m->histories && i < m->workers->count; i++) zs_arena_release(&m->histories[i]);
    free(m->histories);
    free((void *)m->last_edits);
    free((void *)m->leaves);
    free(m->triangle_limits);
    free(m->on_seam);
    free(m->deficits);
    free(m->face_of);
    free(m->faces.items);
    free(m->limits);
    free(m->raw_points);
}
