#include "geometry/read/meshes/reader.h"

zs_status zs_soup_fail_limit(const zs_soup_reader *r, const char *things, int limit) {
    return zs_stream_fail(&r->stream, ZS_LIMIT, "there are more %s than the limit of %d", things, limit);
}

zs_status zs_soup_add_segment(zs_soup_reader *r, uint32_t a, uint32_t b) {
    if (r->soup->ends.count == 2 * ZS_SOUP_MAX_TRIANGLES)
        return zs_soup_fail_limit(r, "line segments", ZS_SOUP_MAX_TRIANGLES);
    ZS_TRY(ZS_PUSH(r->soup->ends, a));
    return ZS_PUSH(r->soup->ends, b);
}

zs_status zs_soup_add_corner(zs_soup_reader *r, uint32_t vertex) {
    if (r->corner_count == ZS_SOUP_MAX_FACE)
        return zs_soup_fail_limit(r, "corners in one face", ZS_SOUP_MAX_FACE);
    if (r->corner_count == 0) r->first_corner = vertex;
    if (++r->corner_count >= 3) ZS_TRY(zs_soup_add_triangle(r, r->first_corner, r->last_corner, vertex));
    r->last_corner = vertex;
    return ZS_OK;
}

zs_status zs_soup_end_face(zs_soup_reader *r) {
    const uint32_t count = r->corner_count;
    r->corner_count = 0;
    if (count <= 3) return ZS_OK;
    return ZS_PUSH(r->polygons, ((zs_soup_polygon){r->soup->corners.count - 3 * (count - 2), count}));
}
