/* The objects of a 3MF file, between reading its parts and putting its build together. */
#ifndef ZS_GEOMETRY_READ_MESHES_3MF_H
#define ZS_GEOMETRY_READ_MESHES_3MF_H

#include "base/hash_map.h"
#include "geometry/read/meshes/reader.h"
#include "geometry/read/meshes/xml.h"

/* Of items and components, in the file and with every copy counted. */
enum { ZS_3MF_MAX_USES = 5000000 };

/* A point is a row. Its product with the first three rows, plus the last row, is its image. */
typedef struct zs_3mf_transform {
    double rows[4][3];
} zs_3mf_transform;

#define ZS_3MF_IDENTITY ((zs_3mf_transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})

/* A component or a build item: a use of the object that has this id in this part. */
typedef struct zs_3mf_use {
    uint32_t part, id;
    zs_3mf_transform transform;
    uint64_t line;
    bool left_out;
} zs_3mf_use;

/* What an object comes to with all of its components. Doubles cannot wrap around. */
typedef struct zs_3mf_totals {
    double vertices, triangles, uses;
    int depth;
} zs_3mf_totals;

typedef struct zs_3mf_range {
    uint32_t first, count;
} zs_3mf_range;

typedef struct zs_3mf_object {
    uint32_t part;
    zs_3mf_range vertices, triangles, uses; /* Its triangles count vertices from its own first. */
    bool is_support;                        /* or another aid to printing */
    uint32_t settled;                       /* the triangles that a slicer's settings have dealt with */
    enum { ZS_3MF_UNCOUNTED, ZS_3MF_COUNTING, ZS_3MF_COUNTED } progress;
    zs_3mf_totals totals;
} zs_3mf_object;

/* The first corner of a triangle that is left out. */
#define ZS_3MF_LEFT_OUT UINT32_MAX

/* Lengths are in millimetres. Until the build is put together, the reader's soup has each object's mesh. */
typedef struct zs_3mf {
    zs_soup_reader *reader;
    zs_zip zip;
    uint32_t root; /* the part that has the build */
    ZS_ARRAY(zs_3mf_object) objects;
    ZS_ARRAY(zs_3mf_use) components, items;
    zs_hash_map ids; /* from a part and an id to an object */
} zs_3mf;

/* NULL if there is none. */
static inline zs_3mf_object *zs_3mf_find(const zs_3mf *file, uint32_t part, uint32_t id) {
    const uint32_t index = zs_hash_get(&file->ids, (zs_key){part, id});
    return index == ZS_ABSENT ? NULL : &file->objects.items[index];
}

/* Marks the triangles and components that a slicer's settings say are not printed. */
zs_status zs_3mf_read_slicer_settings(zs_3mf *file);

/* Replaces the reader's soup by the build items, each in its place. */
zs_status zs_3mf_build(zs_3mf *file);

#endif
