/* What the readers of the formats share: a stream to read, and a soup to fill within its limits. */
#ifndef ZS_GEOMETRY_READ_MESHES_READER_H
#define ZS_GEOMETRY_READ_MESHES_READER_H

#include <math.h>

#include "geometry/read/meshes/soup.h"
#include "geometry/read/meshes/stream.h"

/* A face of more than three corners. Its triangles start at corners.items[first]. */
typedef struct zs_soup_polygon {
    uint32_t first, corner_count;
} zs_soup_polygon;

typedef struct zs_soup_reader {
    zs_stream stream;
    zs_soup *soup;
    ZS_ARRAY(zs_soup_polygon) polygons;
    uint32_t corner_count, first_corner, last_corner; /* of the face that is being read */
} zs_soup_reader;

/* Each starts at the first byte, or after the byte-order mark of text. */
typedef zs_status zs_soup_format(zs_soup_reader *r);
zs_soup_format zs_soup_read_binary_stl, zs_soup_read_text_stl, zs_soup_read_obj, zs_soup_read_ply,
    zs_soup_read_3mf;

/* A binary STL file has a header that ends in a count, and a record for each triangle. */
enum { ZS_STL_HEADER = 84, ZS_STL_RECORD = 50 };

zs_status zs_soup_fail_limit(const zs_soup_reader *r, const char *things, int limit);

static inline uint32_t zs_soup_vertex_count(const zs_soup *soup) {
    return soup->coordinates.count / 3;
}

static inline zs_status zs_soup_add_vertex(zs_soup_reader *r, const double point[3]) {
    if (r->soup->coordinates.count == 3 * ZS_SOUP_MAX_VERTICES)
        return zs_soup_fail_limit(r, "vertices", ZS_SOUP_MAX_VERTICES);
    for (int k = 0; k < 3; k++) {
        if (!isfinite(point[k])) return zs_stream_fail(&r->stream, ZS_BAD_INPUT, "a vertex is not finite");
        ZS_TRY(ZS_PUSH(r->soup->coordinates, point[k]));
    }
    return ZS_OK;
}

/* The callers of these check that the vertices exist by the end of the file. */
static inline zs_status zs_soup_add_triangle(zs_soup_reader *r, uint32_t a, uint32_t b, uint32_t c) {
    if (r->soup->corners.count == 3 * ZS_SOUP_MAX_TRIANGLES)
        return zs_soup_fail_limit(r, "triangles", ZS_SOUP_MAX_TRIANGLES);
    ZS_TRY(ZS_PUSH(r->soup->corners, a));
    ZS_TRY(ZS_PUSH(r->soup->corners, b));
    return ZS_PUSH(r->soup->corners, c);
}

zs_status zs_soup_add_segment(zs_soup_reader *r, uint32_t a, uint32_t b);

/* A face is given corner by corner. Its vertices may come later in the file, so it is kept as a fan at first.
 * One of fewer than three corners has no area, and adds nothing. */
zs_status zs_soup_add_corner(zs_soup_reader *r, uint32_t vertex);
zs_status zs_soup_end_face(zs_soup_reader *r);

/* Replaces each fan by as many triangles that cover just the polygon. */
zs_status zs_soup_triangulate(zs_soup_reader *r);

#endif
