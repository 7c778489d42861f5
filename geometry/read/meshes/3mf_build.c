/* Puts the build of a 3MF file together from its objects. A few components can multiply into any number of
 * triangles, so everything is counted first. */
#include "base/heartbeat.h"
#include "geometry/read/meshes/3mf.h"

enum { MOST_DEPTH = 100 };

static void point_at(const zs_3mf *file, uint32_t part, const zs_3mf_use *use) {
    file->reader->stream.part = file->zip.parts.items[part].name;
    file->reader->stream.line = use->line;
}

/* Adds what one use comes to. It stands in that part, inside `depth` others. */
static zs_status count(zs_3mf *file, uint32_t part, const zs_3mf_use *use, int depth, zs_3mf_totals *sum) {
    const zs_stream *s = &file->reader->stream;
    zs_3mf_object *object = zs_3mf_find(file, use->part, use->id);
    point_at(file, part, use);
    if (!object) return zs_stream_fail(s, ZS_BAD_INPUT, "there is no object %u", use->id);
    if (use->left_out || object->is_support) return ZS_OK;
    if (object->progress == ZS_3MF_COUNTING)
        return zs_stream_fail(s, ZS_BAD_INPUT, "object %u is a component of itself", use->id);
    if (depth + object->totals.depth > MOST_DEPTH)
        return zs_stream_fail(s, ZS_LIMIT, "components are nested deeper than the limit of %d", MOST_DEPTH);
    if (object->progress == ZS_3MF_UNCOUNTED) {
        object->progress = ZS_3MF_COUNTING;
        object->totals =
            (zs_3mf_totals){.vertices = object->vertices.count, .triangles = object->triangles.count};
        for (uint32_t i = 0; i < object->uses.count; i++)
            ZS_TRY(count(file, object->part, &file->components.items[object->uses.first + i], depth + 1,
                         &object->totals));
        object->progress = ZS_3MF_COUNTED;
        point_at(file, part, use);
    }
    sum->vertices += object->totals.vertices;
    sum->triangles += object->totals.triangles;
    sum->uses += object->totals.uses + 1;
    if (sum->depth <= object->totals.depth) sum->depth = object->totals.depth + 1;
    if (sum->triangles > ZS_SOUP_MAX_TRIANGLES)
        return zs_soup_fail_limit(file->reader, "triangles", ZS_SOUP_MAX_TRIANGLES);
    if (sum->vertices > ZS_SOUP_MAX_VERTICES)
        return zs_soup_fail_limit(file->reader, "vertices", ZS_SOUP_MAX_VERTICES);
    if (sum->uses > ZS_3MF_MAX_USES)
        return zs_soup_fail_limit(file->reader, "items and components", ZS_3MF_MAX_USES);
    return ZS_OK;
}

static void apply(const zs_3mf_transform *t, const double point[3], bool translate, double image[3]) {
    for (int k = 0; k < 3; k++)
        image[k] = point[0] * t->rows[0][k] + point[1] * t->rows[1][k] + point[2] * t->rows[2][k] +
                   (translate ? t->rows[3][k] : 0);
}

static bool mirrors(const zs_3mf_transform *t) {
    double determinant = 0;
    for (int k = 0, u = 1, v = 2; k < 3; u = v, v = k++)
        determinant += t->rows[0][k] * (t->rows[1][u] * t->rows[2][v] - t->rows[1][v] * t->rows[2][u]);
    return determinant < 0;
}

/* A mirror image would be inside out, so its triangles are turned. */
static zs_status place_mesh(zs_soup_reader *r, const zs_soup *meshes, const zs_3mf_object *object,
                            const zs_3mf_transform *t) {
    const uint32_t first = zs_soup_vertex_count(r->soup);
    for (size_t i = 0; i < object->vertices.count; i++) {
        double image[3];
        apply(t, meshes->coordinates.items + 3 * (object->vertices.first + i), true, image);
        ZS_TRY(zs_soup_add_vertex(r, image));
        ZS_TRY(zs_heartbeat_at(i + 1));
    }
    const int turned = mirrors(t);
    for (size_t i = 0; i < object->triangles.count; i++) {
        const uint32_t *c = meshes->corners.items + 3 * (object->triangles.first + i);
        if (c[0] != ZS_3MF_LEFT_OUT)
            ZS_TRY(zs_soup_add_triangle(r, first + c[0], first + c[1 + turned], first + c[2 - turned]));
    }
    return ZS_OK;
}

static zs_status place(zs_3mf *file, const zs_soup *meshes, const zs_3mf_use *use,
                       const zs_3mf_transform *outer) {
    const zs_3mf_object *object = zs_3mf_find(file, use->part, use->id);
    if (use->left_out || !object->totals.triangles) return ZS_OK;
    ZS_TRY(zs_heartbeat());
    zs_3mf_transform whole;
    for (int row = 0; row < 4; row++) apply(outer, use->transform.rows[row], row == 3, whole.rows[row]);
    ZS_TRY(place_mesh(file->reader, meshes, object, &whole));
    for (uint32_t i = 0; i < object->uses.count; i++)
        ZS_TRY(place(file, meshes, &file->components.items[object->uses.first + i], &whole));
    return ZS_OK;
}

zs_status zs_3mf_build(zs_3mf *file) {
    zs_3mf_totals totals = {0};
    for (uint32_t i = 0; i < file->items.count; i++)
        ZS_TRY(count(file, file->root, &file->items.items[i], 0, &totals));
    if (file->objects.count && !file->items.count) {
        file->reader->stream.part = file->zip.parts.items[file->root].name;
        return zs_stream_fail_file(&file->reader->stream, ZS_BAD_INPUT,
                                   "there are objects, but <build> has no <item> that uses one");
    }
    zs_soup meshes = *file->reader->soup;
    *file->reader->soup = (zs_soup){0};
    zs_status status = ZS_OK;
    for (uint32_t i = 0; status == ZS_OK && i < file->items.count; i++) {
        point_at(file, file->root, &file->items.items[i]);
        status = place(file, &meshes, &file->items.items[i], &ZS_3MF_IDENTITY);
    }
    zs_soup_release(&meshes);
    return status;
}
