/* A mesh on the host in a form that can be edited: each vertex has a list of the corners at it. */
#ifndef ZS_MESHING_EDIT_SURFACE_H
#define ZS_MESHING_EDIT_SURFACE_H

#include "meshing/edit/vector.h"
#include "meshing/uniform/mesher.h"

#define ZS_NONE UINT32_MAX

enum { ZS_MOST_EDITED = 1 << 27 }; /* triangles */
enum { ZS_MOST_AROUND = 32 };      /* triangles in a star */

/* Corner 3 t + k is the k-th of triangle t. It also names the side from it to the following corner. */
typedef struct zs_surface {
    vec *points;        /* the mesh's coordinates over `unit` */
    float *normals;     /* three for each vertex, or NULL */
    uint32_t *first;    /* by vertex: a corner at it, or ZS_NONE */
    uint32_t *vertices; /* by corner; ZS_NONE in a triangle that is gone */
    uint32_t *next;     /* by corner: another at the same vertex, or ZS_NONE */
    uint32_t vertex_count, triangle_count;
    double root, cell; /* the longest sides of the root and of a cell, over `unit` */
    double unit;       /* a power of two near the cells' size, so that products neither overflow nor vanish */
    bool closed, doubles; /* as the mesh is */
} zs_surface;

static inline uint32_t zs_corner_after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t zs_corner_before(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline vec zs_surface_normal(const zs_surface *s, uint32_t vertex) {
    const float *n = s->normals + 3 * (size_t)vertex;
    return (vec){{n[0], n[1], n[2]}};
}

static inline const uint32_t *zs_surface_triangle(const zs_surface *s, uint32_t triangle) {
    return s->vertices + 3 * (size_t)triangle;
}

/* Release the surface after a failure too. */
zs_status zs_surface_load(zs_surface *s, zs_mesh *mesh, const zs_grid *grid);
void zs_surface_release(zs_surface *s);

/* Makes *s a copy of another, with more vertices and triangles that are not yet in use. */
zs_status zs_surface_copy(zs_surface *s, const zs_surface *from, uint32_t more_vertices,
                          uint32_t more_triangles);

/* Gives the mesh the triangles that are left and the vertices that they use, in their order. It compacts
 * the surface's arrays in place, so afterwards the surface can only be released. */
zs_status zs_surface_store(zs_surface *s, zs_mesh *mesh);

/* Replaces a triangle, or fills the place of one that is gone. */
void zs_surface_set(zs_surface *s, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c);

/* The side that runs from one vertex to another, or ZS_NONE. */
uint32_t zs_surface_side(const zs_surface *s, uint32_t from, uint32_t to);

/* The triangles around a vertex. The i-th has corners[i] at the centre, then ring[i] and ring[i + 1]. The
 * ring ends with its start once more. */
typedef struct zs_star {
    uint32_t centre, ring[ZS_MOST_AROUND + 1], corners[ZS_MOST_AROUND];
    int count;
} zs_star;

/* False for a vertex that is unused, lies on a border or has too many triangles. */
bool zs_surface_star(const zs_surface *s, uint32_t vertex, zs_star *star);

/* The same star, starting at its ring[start]. */
void zs_star_turn(const zs_star *star, int start, zs_star *turned);

/* A collapse moves the centre to ring[0]. The first and last triangles go, and the rest become a fan from
 * ring[0]. It is allowed if it makes no edge or triangle twice, and then it keeps the surface a manifold of
 * the same topology (the link condition of Dey, Edelsbrunner, Guha and Nekhayev, 1999). */
bool zs_surface_may_collapse(const zs_surface *s, const zs_star *star);
void zs_surface_collapse(zs_surface *s, const zs_star *star);

/* A part is named by its first vertex. Volumes are six times the true ones, and negative for cavities. */
typedef struct zs_parts {
    uint32_t *of;    /* by vertex */
    double *volumes; /* by name */
} zs_parts;

/* Release the parts after a failure too. */
zs_status zs_parts_find(zs_parts *parts, const zs_surface *s);
void zs_parts_release(zs_parts *parts);

/* Whether a part whose volume was `before` is still enough of itself. */
static inline bool zs_part_keeps_body(double before, double after) {
    return before < 0 ? after <= before / 4 : after >= before / 4;
}

/* Gives a surface that has normals the creases and corners of the engine's model. */
zs_status zs_surface_sharpen(zs_surface *surface, zs_engine *engine);

/* Takes out vertices, while every point of the result and of the full mesh is within `distance` of the other.
 */
zs_status zs_surface_simplify(zs_surface *surface, double distance);

#endif
