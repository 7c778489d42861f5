/* The plain data of one picture, and where its rays run. Shared by both back ends and with the kernels that
 * NVRTC compiles. It is all built without contraction, so it gives the same bits everywhere. */
#ifndef ZS_RENDER_RAYS_KERNELS_VIEW_H
#define ZS_RENDER_RAYS_KERNELS_VIEW_H

#include "engine/kernels/kernel.h"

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

/* The gradient turns within a tolerance near a multiple zero, and says nothing of a jump or the edge of f's
 * domain. */
enum { ZS_GRADIENT_STEADY, ZS_GRADIENT_TURNING, ZS_GRADIENT_AT_BREAK };

typedef struct __attribute__((aligned(16))) zs_hit {
    double depth; /* from the eye; ZS_FAR if it missed */
    uint32_t steps;
    uint16_t outcome;
    uint16_t gradient; /* how far f's gradient can be trusted to be the surface's normal */
    float normal[3];
    uint32_t parent; /* in a tree, the place in its last list of the cell that was hit */
} zs_hit;

/* What stops a ray, as a mask: a zero of f, or a passage into or out of the solid. */
enum { ZS_SEES_ZEROS = 1, ZS_SEES_BOUNDARY = 2 };

/* A ray that has stopped without proof of a zero may be at a pole or a jump. The host then confirms the hit,
 * or has the ray resumed further on: see suspects.c. */
enum { ZS_CLEARED, ZS_SUSPECTED, ZS_CONFIRMED, ZS_RESUMED };

typedef struct zs_suspect {
    double time; /* at which it stopped, or is to resume */
    uint32_t state;
} zs_suspect;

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
    const zs_hit *wires;          /* the same for what is thinner than a pixel; NULL if nothing is */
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
    const uint8_t *inside[ZS_DEEPEST_LEAF]; /* a mask of its children that lie in the solid */
    const uint64_t *parents;                /* the last list, whose children are the leaves */
    const void *leaves;                     /* a reading for each */
} zs_ray_tree;

typedef struct zs_ray_counts {
    uint64_t steps, hits, exhausted; /* The hits are those of the eye's rays. */
    uint64_t suspects;
    uint64_t
        touches; /* Rays that met a possible zero, and had the solid on both sides of it or on neither. */
} zs_ray_counts;

/* The items are the children of the context's parents. */
typedef struct zs_leaves_job {
    zs_context context;
    void *readings;
} zs_leaves_job;

/* One kind of ray against one object. */
typedef struct zs_pass {
    /* Its frame is that of the leaves, or of the root. ray.inl explains the slack, which the precision holds
     * exactly. Its point_error is near the tolerance. */
    zs_context context;
    zs_view view;
    zs_layer layer;
    zs_ray_tree tree;
    double lo[3], hi[3]; /* the box, to the nearest doubles */
    double density[3];   /* the frame's cells in a unit of length */
    double tolerance;
    double finest; /* the length of the shortest segment, in tolerances */
    uint32_t most_steps;
    uint32_t most_fine_steps; /* on segments of a tolerance or less that are not proven free, in one place */
    unsigned sees;
    zs_suspect *suspects;  /* for each pixel of the pass; NULL if every hit stands */
    uint8_t *suspect_rows; /* 1 for each row that has any, which the host sets back to 0 */
    int is_indeterminate;  /* f may have a 0 / 0, whose enclosures stop a ray even before it */
    int resumes;           /* it casts only the rays that the host has looked into */
    int windows;           /* the method is the root window */
    zs_spot *spots;        /* for shadow rays; NULL for the eye's */
    zs_ray_counts *tally;
} zs_pass;

ZS_INLINE void zs_ray_counts_commit(const zs_pass *pass, const zs_ray_counts *own, ZS_UNUSED int worker) {
    if (own->exhausted) zs_atomic_add(&pass->tally->exhausted, own->exhausted);
    if (own->suspects) zs_atomic_add(&pass->tally->suspects, own->suspects);
    if (own->touches) zs_atomic_add(&pass->tally->touches, own->touches);
    if (!zs_subgroup_any(own->steps != 0)) return;
    /* One sum serves both, since the hits are at most ZS_PIXELS_A_SUM and a ray takes under 2^32 steps. */
    const uint64_t both = zs_subgroup_sum(own->steps << 16 | own->hits);
    if (!zs_subgroup_is_first()) return;
    zs_atomic_add(&pass->tally->steps, both >> 16);
    if (both & 0xffff) zs_atomic_add(&pass->tally->hits, both & 0xffff);
}

/* The cell whose tape serves the children of that place in the tree's last list. */
ZS_INLINE uint64_t zs_tape_owner(const zs_pass *pass, uint32_t parent) {
    return pass->context.regions.seed ? pass->tree.parents[parent] : 0;
}

ZS_INLINE double zs_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

ZS_INLINE void zs_cross(const double a[3], const double b[3], double product[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) product[k] =
        a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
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
    const double side = (double)(uint32_t)pass->context.frame.side;
    double from[3], direction[3], near = 0, far = ZS_FAR, arrival[3];
    if (pass->spots) {
        const zs_spot *spot = &pass->spots[(uint64_t)y * view->width + x];
        if (!spot->wanted) return 0;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            from[k] = spot->from[k];
            direction[k] = view->light[k];
        }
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
        near = arrival[k] > near ? arrival[k] : near;
        far = departure < far ? departure : far;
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

#endif
