/* The data that the ray kernels share, and the geometry of rays. The host and NVRTC both compile this without
 * floating-point contraction, so every device computes the same bits. */
#ifndef ZS_RENDER_RAYS_KERNELS_VIEW_H
#define ZS_RENDER_RAYS_KERNELS_VIEW_H

#include "engine/kernels/kernel.h"

#define ZS_FAR 1e300 /* the depth of a ray that meets nothing */

/* The camera and the light. `up` and `light` are unit vectors. */
typedef struct zs_view {
    int width, height;
    double eye[3];
    /* The ray of pixel (x, y) in the current sample has the direction corner + x right + y down. */
    double corner[3], right[3], down[3];
    double up[3], light[3];
    double clearance; /* the eye's height above the floor; 0 if no floor is visible */
} zs_view;

/* The outcome of a ray against one object. ZS_EXHAUSTED means that it reached the step limit. */
enum { ZS_MISSED, ZS_HIT, ZS_EXHAUSTED, ZS_MARCHING };

/* How far f's gradient can be trusted as the normal. Near a multiple zero it turns within one tolerance. At a
 * jump or the edge of f's domain it says nothing about the surface. */
enum { ZS_GRADIENT_STEADY, ZS_GRADIENT_TURNING, ZS_GRADIENT_AT_BREAK };

typedef struct __attribute__((aligned(16))) zs_hit {
    double depth; /* distance from the eye; ZS_FAR for a miss */
    uint32_t steps;
    uint16_t outcome;
    uint16_t gradient; /* a ZS_GRADIENT_ value */
    float normal[3];
    uint32_t parent; /* with a tree, the index in tree.parents of the hit leaf's parent */
} zs_hit;

/* A mask of what stops a ray: a zero of f, or a crossing into or out of the solid. */
enum { ZS_SEES_ZEROS = 1, ZS_SEES_BOUNDARY = 2 };

/* A ray that stops without proof of a zero may be at a pole or a jump. The host then either confirms the hit
 * or tells the ray to resume further on: see check_hits.c. */
enum { ZS_CHECK_NONE, ZS_CHECK_PENDING, ZS_CHECK_CONFIRMED, ZS_CHECK_RESUME };

typedef struct zs_hit_check {
    double time; /* where the ray stopped or must resume, in tolerances from its start */
    uint32_t state;
} zs_hit_check;

typedef struct __attribute__((aligned(16))) zs_shadow_ray {
    double from[3];
    uint32_t wanted;
    uint32_t outcome; /* ZS_MISSED while nothing is in the way */
} zs_shadow_ray;

/* The rectangle of pixels that may see one object's box, and the object's hits in it. */
typedef struct zs_layer {
    int left, top, width, height;
    zs_hit *hits;        /* row by row */
    const zs_hit *wires; /* hits on parts thinner than a pixel; NULL if there are none */
    double bias;         /* how far off the surface a shadow ray starts */
    float albedo[3];
} zs_layer;

enum { ZS_DEEPEST_LEAF = 10 };

/* The octree of an object's active cells, which rays traverse in tree.inl. */
typedef struct zs_ray_tree {
    int level; /* of the leaves; 0 for no tree */
    /* By level, for each parent cell: a mask of its active children, and the index of the first of them. */
    const uint8_t *masks[ZS_DEEPEST_LEAF];
    const uint32_t *first[ZS_DEEPEST_LEAF];
    const uint8_t *inside[ZS_DEEPEST_LEAF]; /* a mask of the children that are inside the solid */
    const uint64_t *parents;                /* the Morton keys of the leaves' parents */
    const void *leaves;                     /* an affine bound of f for each leaf */
} zs_ray_tree;

typedef struct zs_ray_counts {
    uint64_t steps, hits, exhausted; /* hits of shadow rays are not counted */
    uint64_t checks;                 /* unproven hits that were left for the host to check */
    uint64_t touches; /* rays that crossed a possible zero and came out on the same side of the solid */
} zs_ray_counts;

/* Each work item is one child of one of the context's parents. */
typedef struct zs_leaves_job {
    zs_context context;
    void *forms;
} zs_leaves_job;

/* The job of tracing either the eye's rays or the shadow rays against one object. */
typedef struct zs_pass {
    /* The context's grid is at the level of the leaves, or of the root. Its slack is derived in ray.inl and
     * is exactly representable in the precision. Its point_error is close to the tolerance. */
    zs_context context;
    zs_view view;
    zs_layer layer;
    zs_ray_tree tree;
    double lo[3], hi[3]; /* the box, to the nearest doubles */
    double density[3];   /* cells of that grid per unit length */
    double tolerance;
    double finest; /* the length of the shortest segment, in tolerances */
    uint32_t most_steps;
    uint32_t most_fine_steps; /* the most undecided segments of a tolerance or less, in one place */
    unsigned sees;            /* a ZS_SEES_ mask */
    zs_hit_check *checks;     /* one per pixel of the pass; NULL if hits need no check */
    uint8_t *check_rows;      /* 1 for each row with a pending check; the host resets it to 0 */
    int is_indeterminate;     /* f may have a 0 / 0, whose loose enclosures stop a ray early */
    int resumes;              /* only the rays that the host has checked are cast */
    int uses_window;          /* use the root window, and not the sign test */
    zs_shadow_ray *shadows;   /* NULL when tracing the eye's rays */
    zs_ray_counts *counts;
} zs_pass;

ZS_INLINE void zs_ray_counts_commit(const zs_pass *pass, const zs_ray_counts *own, ZS_UNUSED int worker) {
    if (own->exhausted) zs_atomic_add(&pass->counts->exhausted, own->exhausted);
    if (own->checks) zs_atomic_add(&pass->counts->checks, own->checks);
    if (own->touches) zs_atomic_add(&pass->counts->touches, own->touches);
    if (!zs_subgroup_any(own->steps != 0)) return;
    /* One reduction adds both counts: there are at most ZS_PIXELS_PER_SUM hits, and under 2^32 steps a ray.
     */
    const uint64_t both = zs_subgroup_sum(own->steps << 16 | own->hits);
    if (!zs_subgroup_is_first()) return;
    zs_atomic_add(&pass->counts->steps, both >> 16);
    if (both & 0xffff) zs_atomic_add(&pass->counts->hits, both & 0xffff);
}

/* The key of the cell whose pruned tape serves the children of tree.parents[parent]. */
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
    const double downward = -zs_dot(direction, view->up);
    return view->clearance > 0 && downward > 1e-9 ? view->clearance / downward : ZS_FAR;
}

/* Shadow rays cover the whole picture. The eye's rays cover only the object's layer. */
ZS_INLINE int zs_pass_width(const zs_pass *pass) {
    return pass->shadows ? pass->view.width : pass->layer.width;
}

ZS_INLINE int zs_pass_height(const zs_pass *pass) {
    return pass->shadows ? pass->view.height : pass->layer.height;
}

/* A ray that starts where it enters the box. Positions are in cells of the context's grid, and times in
 * tolerances. Each axis along which the ray runs backwards is mirrored, so all speeds are positive. */
typedef struct zs_clipped_ray {
    double start[3], speed[3];
    /* `depth` runs from the ray's origin to `start`, in the model's units. `length` is the time to the
     * floor. */
    double depth, length;
    unsigned mirrored;
} zs_clipped_ray;

/* Clips the ray of a pixel to the box. Returns whether the ray meets the box. */
ZS_INLINE int zs_clip_ray(const zs_pass *pass, int x, int y, zs_clipped_ray *clipped) {
    const zs_view *view = &pass->view;
    const double side = (double)(uint32_t)pass->context.frame.side;
    double from[3], direction[3], near = 0, far = ZS_FAR, arrival[3];
    if (pass->shadows) {
        const zs_shadow_ray *shadow = &pass->shadows[(uint64_t)y * view->width + x];
        if (!shadow->wanted) return 0;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            from[k] = shadow->from[k];
            direction[k] = view->light[k];
        }
    } else {
        SVNA_UNROLL for (int k = 0; k < 3; k++) from[k] = view->eye[k];
        zs_pixel_direction(view, pass->layer.left + x, pass->layer.top + y, direction);
        far = zs_floor_depth(view, direction);
    }
    const double to_floor = far;
    clipped->mirrored = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const int backwards = direction[k] < 0;
        /* A zero speed is raised to this value, which moves the ray far less than rounding does. */
        const double least = 0x1p-100 / pass->tolerance, speed = fabs(direction[k]) * pass->density[k];
        clipped->mirrored |= (unsigned)backwards << k;
        clipped->start[k] = (backwards ? pass->hi[k] - from[k] : from[k] - pass->lo[k]) * pass->density[k];
        clipped->speed[k] = speed > least ? speed : least;
        const double inv_speed = 1 / clipped->speed[k], departure = (side - clipped->start[k]) * inv_speed;
        arrival[k] = -clipped->start[k] * inv_speed;
        near = arrival[k] > near ? arrival[k] : near;
        far = departure < far ? departure : far;
    }
    if (!(near < far)) return 0;
    /* The ray starts exactly on the face through which it enters, since that face may be on the surface. */
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double start = arrival[k] == near ? 0 : clipped->start[k] + near * clipped->speed[k];
        clipped->start[k] = start < 0 ? 0 : start < side ? start : side;
        clipped->speed[k] *= pass->tolerance;
    }
    clipped->depth = near;
    clipped->length =
        to_floor - near < 0x1p60 * pass->tolerance ? (to_floor - near) / pass->tolerance : 0x1p60;
    return 1;
}

#endif
