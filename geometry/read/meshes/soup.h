/* The triangles and line segments of an STL, OBJ, PLY or 3MF file, as the file has them. */
#ifndef ZS_GEOMETRY_READ_MESHES_SOUP_H
#define ZS_GEOMETRY_READ_MESHES_SOUP_H

#include <stdio.h>

#include "base/array.h"

/* Past these limits a file is refused with ZS_LIMIT. */
enum {
    ZS_SOUP_MAX_TRIANGLES = 50000000, /* and as many line segments */
    ZS_SOUP_MAX_VERTICES = 3 * ZS_SOUP_MAX_TRIANGLES,
    ZS_SOUP_MAX_FACE = 20000 /* the corners of one polygon */
};
#define ZS_SOUP_MAX_BYTES ((uint64_t)4 << 30) /* of a file, and of all that is unpacked from it */

/* Vertices are not welded, and some may be unused. Triangles may be degenerate. Any array may be empty. */
typedef struct zs_soup {
    ZS_ARRAY(double) coordinates; /* three for each vertex, finite */
    ZS_ARRAY(uint32_t) corners;   /* three for each triangle, in range */
    ZS_ARRAY(uint32_t) ends;      /* two for each line segment, in range */
} zs_soup;

/* *soup starts as zero. Release it after a failure too. Messages name the file and the place. */
zs_status zs_soup_load(zs_soup *soup, const char *path);

/* The same for an open file of that size, which must be able to seek. */
zs_status zs_soup_read(zs_soup *soup, FILE *file, uint64_t size, const char *name);

void zs_soup_release(zs_soup *soup);

/* Whether the path ends in the extension of one of the formats, in any letter case. */
bool zs_soup_knows_extension(const char *path);

/* Whether these bytes, which are a whole file, show themselves to be STL or PLY. */
bool zs_soup_recognises(const char *bytes, size_t size);

#endif
