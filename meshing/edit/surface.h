/* An editable mesh on the host, in which each vertex has a list of its corners, and the operations on it.
 * They need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
#ifndef ZS_MESHING_EDIT_SURFACE_H
#define ZS_MESHING_EDIT_SURFACE_H

#include "meshing/edit/vector.h"
#include "meshing/uniform/mesher.h"

#define ZS_NONE UINT32_MAX

enum { ZS_MOST_EDITED_TRIANGLES = 1 << 27 };
enum { ZS_MOST_VALENCE = 32 }; /* The most triangles in a star. */

/* Corner 3 t + k is the k-th of triangle t. It also names the side from it to the following corner. */
typedef struct zs_surface {
    vec *points;        /* The mesh's coordinates divided by `unit`. */
    float *normals;     /* Three for each vertex, or NULL. */
    uint32_t *first;    /* For each vertex, the first corner in its list, or ZS_NONE. */
    uint32_t *vertices; /* For each corner, its vertex; ZS_NONE in a removed triangle. */
    uint32_t *next;     /* For each corner, the next at the same vertex, or ZS_NONE. */
    uint32_t vertex_count, triangle_count;
    double unit;  /* A power of two near the size of the box, so that no product overflows or vanishes. */
    bool doubles; /* Its vertices are f64. */
} zs_surface;

static inline uint32_t zs_corner_after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t zs_corner_before(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline const uint32_t *zs_surface_triangle(const zs_surface *s, uint32_t triangle) {
    return s->vertices + 3 * (size_t)triangle;
}

/* Makes room for vertices and triangles that are not yet in use. Release the surface after a failure too. */
zs_status zs_surface_allocate(zs_surface *s, uint64_t vertices, uint64_t triangles);
void zs_surface_release(zs_surface *s);

/* Copies a mesh that has triangles. Release the surface after a failure too. */
zs_status zs_surface_load(zs_surface *s, zs_mesh *mesh);

/* Gives the mesh the triangles that are left and the vertices that they use, in their order. It compacts
 * the surface's arrays in place, so afterwards the surface can only be released. */
zs_status zs_surface_store(zs_surface *s, zs_mesh *mesh);

/* Replaces a triangle, or reuses the index of a removed one. */
void zs_surface_set(zs_surface *s, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c);

void zs_surface_remove(zs_surface *s, uint32_t triangle);

static inline int zs_surface_valence(const zs_surface *s, uint32_t vertex) {
    int valence = 0;
    for (uint32_t corner = s->first[vertex]; corner != ZS_NONE; corner = s->next[corner]) valence++;
    return valence;
}

/* The side that runs from one vertex to another, or ZS_NONE. */
uint32_t zs_surface_side(const zs_surface *s, uint32_t from, uint32_t to);

static inline bool zs_side_is_open(const zs_surface *s, uint32_t side) {
    return zs_surface_side(s, s->vertices[zs_corner_after(side)], s->vertices[side]) == ZS_NONE;
}

typedef struct zs_stitch {
    uint32_t triangle, vertex; /* That was split there. The vertex is ZS_NONE if nothing was. */
    double gap;                /* between the vertex and the side */
} zs_stitch;

/* If an open side leaves the vertex along the same line as another arrives, up to that gap, this splits the
 * longer at the far end of the shorter. The second part becomes the unused triangle `added`. */
zs_stitch zs_surface_stitch_at(zs_surface *s, uint32_t vertex, double most_gap, uint32_t added);

/* The triangles around a vertex. The i-th has the corner corners[i] at the centre, and then the vertices
 * ring[i] and ring[i + 1]. The ring ends by repeating its start. */
typedef struct zs_star {
    uint32_t centre, ring[ZS_MOST_VALENCE + 1], corners[ZS_MOST_VALENCE];
    int count;
} zs_star;

/* Returns false for a vertex that is unused, lies on a border or has too many triangles. */
bool zs_surface_star(const zs_surface *s, uint32_t vertex, zs_star *star);

/* Copies a star so that it starts at its ring[start]. */
void zs_star_rotate(const zs_star *star, int start, zs_star *rotated);

/* A collapse moves the centre to ring[0]. The first and last triangles are removed, and the rest become a fan
 * from ring[0]. It is allowed if it duplicates no edge or triangle, and then it keeps the surface a manifold
 * of the same topology (the link condition of Dey, Edelsbrunner, Guha and Nekhayev, 1999). */
bool zs_surface_may_collapse(const zs_surface *s, const zs_star *star);
void zs_surface_collapse(zs_surface *s, const zs_star *star);

/* Replaces the edge of two opposite sides by the other diagonal. In each triangle, the corner at the end of
 * the side goes to the vertex that faces the edge in the other triangle. */
void zs_surface_flip(zs_surface *s, uint32_t side, uint32_t opposite);

/* The connected components of a closed surface, each identified by its first vertex. */
typedef struct zs_components {
    uint32_t *of;    /* The component of each vertex. */
    double *volumes; /* Six times the volume of each component; negative for a cavity. */
} zs_components;

/* Release the components after a failure too. */
zs_status zs_components_find(zs_components *components, const zs_surface *s);
void zs_components_release(zs_components *components);

#endif
