/* The plain data of one picture, and where its rays run. Shared by both back ends and with the kernels that
 * NVRTC compiles. It is all built without contraction, so it gives the same bits everywhere. */
#ifndef ZS_RENDER_RAYS_VIEW_H
#define ZS_RENDER_RAYS_VIEW_H

#include "engine/reading.h"
#include "engine/regions.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#define ZS_FAR 1e300 /* the depth of a ray that meets nothing */

/* The camera and the light. Directions are unit vectors, except for the three that span the picture. */
typedef struct zs_view {
    int width, height;
    double eye[3];
    double corner[3], right[3], down[3]; /* the way to this sample of the first pixel, and a pixel further */
    double up[3], light[3];
    double clearance; /* of the eye over the floor; 0 if there is none to see */
} zs_view;

/* How a ray fares against one object. */
enum { ZS_MISSED, ZS_HIT, ZS_EXHAUSTED, ZS_MARCHING };

typedef struct __attribute__((aligned(16))) zs_hit {
    double depth; /* from the eye; ZS_FAR if it missed */
    uint32_t steps;
    uint32_t outcome;
    float normal[3];
    uint32_t parent; /* in a tree, the place in its last list of the cell that was hit */
} zs_hit;

/* Where a pixel's shadow ray starts. */
typedef struct __attribute__((aligned(16))) zs_spot {
    double from[3];
    uint32_t wanted;
    uint32_t shadow; /* ZS_MISSED while nothing is in the way */
} zs_spot;

/* One object's part of the picture. */
typedef struct zs_layer {
    int left, top, width, height; /* the pixels that may see its box */
    zs_hit *hits;                 /* for those, a row at a time */
    double bias;                  /* how far off its surface a shadow ray starts */
    float albedo[3];
} zs_layer;

enum { ZS_DEEPEST_LEAF = 10 };

/* The active cells of an object, for rays to walk through: see tree.inl. */
typedef struct zs_ray_tree {
    int level; /* of the leaves; 0 for no tree */
    /* For each cell in the list of the level above: a mask of its listed children, and the first's place. */
    const uint8_t *masks[ZS_DEEPEST_LEAF];
    const uint32_t *first[ZS_DEEPEST_LEAF];
    const uint64_t *parents; /* the last list, whose children are the leaves */
    const void *leaves;      /* a reading for each */
    zs_regions regions;
} zs_ray_tree;

/* Running totals. */
typedef struct zs_ray_tally {
    unsigned long long steps, hits, exhausted; /* hits are those of the eye's rays */
} zs_ray_tally;

/* One kind of ray against one object. */
typedef struct zs_pass {
    zs_view view;
    zs_layer layer;
    zs_ray_tree tree;
    zs_frame frame;      /* of the leaves, or of the root */
    double lo[3], hi[3]; /* the box, to the nearest doubles */
    double density[3];   /* the frame's cells in a unit of length */
    double slack[3];     /* see ray.inl; the precision holds these exactly */
    double tolerance;
    double point_error; /* a power of two near the tolerance, by which gradients are scaled */
    uint32_t most_steps;
    int windows;    /* the method is the root window */
    zs_spot *spots; /* for shadow rays; NULL for the eye's */
    zs_ray_tally *tally;
} zs_pass;

ZS_INLINE double zs_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

ZS_INLINE void zs_pixel_direction(const zs_view *view, int x, int y, double direction[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) direction[k] =
        view->corner[k] + x * view->right[k] + y * view->down[k];
    const double scale = 1 / sqrt(zs_dot(direction, direction));
    SVNA_UNROLL for (int k = 0; k < 3; k++) direction[k] *= scale;
}

ZS_INLINE double zs_floor_depth(const zs_view *view, const double direction[3]) {
    const double descent = -zs_dot(direction, view->up);
    return view->clearance > 0 && descent > 1e-9 ? view->clearance / descent : ZS_FAR;
}

/* The pixels that a pass has rays for. */
ZS_INLINE int zs_pass_width(const zs_pass *pass) {
    return pass->spots ? pass->view.width : pass->layer.width;
}

ZS_INLINE int zs_pass_height(const zs_pass *pass) {
    return pass->spots ? pass->view.height : pass->layer.height;
}

/* A ray from where it enters the box. Positions are in the frame's cells and lengths in tolerances. Each axis
 * along which it runs backwards is mirrored. */
typedef struct zs_entry {
    double start[3], speed[3];
    double depth, length; /* of the start from the ray's origin, and from there to the floor */
    unsigned mirrored;
} zs_entry;

/* Whether the ray of a pass's pixel meets the box. */
ZS_INLINE int zs_pass_enter(const zs_pass *pass, int x, int y, zs_entry *entry) {
    const zs_view *view = &pass->view;
    const double side = (double)(uint32_t)pass->frame.side;
    double from[3], direction[3], near = 0, far = ZS_FAR, arrival[3];
    if (pass->spots) {
        const zs_spot *spot = &pass->spots[(uint64_t)y * view->width + x];
        if (!spot->wanted) return 0;
        SVNA_UNROLL for (int k = 0; k < 3; k++) from[k] = spot->from[k], direction[k] = view->light[k];
    } else {
        SVNA_UNROLL for (int k = 0; k < 3; k++) from[k] = view->eye[k];
        zs_pixel_direction(view, pass->layer.left + x, pass->layer.top + y, direction);
        far = zs_floor_depth(view, direction);
    }
    const double to_floor = far;
    entry->mirrored = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const int backwards = direction[k] < 0;
        /* No speed is zero. This one moves a ray by far less than rounding does. */
        const double least = 0x1p-100 / pass->tolerance, speed = fabs(direction[k]) * pass->density[k];
        entry->mirrored |= (unsigned)backwards << k;
        entry->start[k] = (backwards ? pass->hi[k] - from[k] : from[k] - pass->lo[k]) * pass->density[k];
        entry->speed[k] = speed > least ? speed : least;
        const double pace = 1 / entry->speed[k], departure = (side - entry->start[k]) * pace;
        arrival[k] = -entry->start[k] * pace;
        near = arrival[k] > near ? arrival[k] : near, far = departure < far ? departure : far;
    }
    if (!(near < far)) return 0;
    /* It starts on the very face that it enters by, which may be part of the surface. */
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double start = arrival[k] == near ? 0 : entry->start[k] + near * entry->speed[k];
        entry->start[k] = start < 0 ? 0 : start < side ? start : side;
        entry->speed[k] *= pass->tolerance;
    }
    entry->depth = near;
    entry->length = to_floor - near < 0x1p60 * pass->tolerance ? (to_floor - near) / pass->tolerance : 0x1p60;
    return 1;
}

/* Where a hit's normal is taken: a little before it, since a surface that f only touches has no gradient. */
ZS_INLINE void zs_normal_place(const zs_pass *pass, const double direction[3], double depth,
                               double point[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double p = pass->view.eye[k] + (depth - pass->tolerance / 16) * direction[k];
        point[k] = p < pass->lo[k] ? pass->lo[k] : p < pass->hi[k] ? p : pass->hi[k];
    }
}

/* The unit normal on the eye's side. Where the gradient says nothing, the surface faces the eye. */
ZS_INLINE void zs_normal_towards(const double direction[3], const double gradient[3], float normal[3]) {
    const double size = fabs(gradient[0]) + fabs(gradient[1]) + fabs(gradient[2]);
    const int known = size > 1e-300 && size < 1e300;
    double n[3];
    SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] = known ? gradient[k] * (1 / size) : direction[k];
    const double scale = (zs_dot(n, direction) > 0 ? -1 : 1) / sqrt(zs_dot(n, n));
    SVNA_UNROLL for (int k = 0; k < 3; k++) normal[k] = (float)(n[k] * scale);
}

#endif
