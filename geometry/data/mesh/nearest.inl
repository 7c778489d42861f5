/* Finds the facet that is nearest to a point, and the point's side. */
#ifndef ZS_GEOMETRY_DATA_MESH_NEAREST_INL
#define ZS_GEOMETRY_DATA_MESH_NEAREST_INL

#include "geometry/data/mesh/data.h"

/* ---- Rounding. All facets lie within R of 0, and R < 1.8. Rounding p, a frame and three steps moves the
 * point by at most u (8 |p| + 7 R) in that frame, where its length w is at most |p| + R. The facet's sizes,
 * the steps in its plane and the final length add at most u (7 w + 17 R), since no error is divided by
 * anything small. In f64, the frame itself and the step to local coordinates add less than 30 u (|p| + 3).
 * ---- */

/* Bounds the error of a distance from p that the tree gives in f32. */
SVNA_INLINE double zs_tree_error(const zs_facet_tree *tree, zs_vec p) {
    return 0x1p-20 * (zs_vec_size(p) + 2 * tree->radius);
}

/* Bounds the error of a distance, a foot or a height in f64. */
SVNA_INLINE double zs_facet_error(zs_vec p) {
    return 0x1p-46 * (zs_vec_size(p) + 3);
}

/* ---- One facet. ---- */

/* Defines the step (dx, dy) to (x, y) from the nearest point of a facet, in its plane. Below the base that
 * point is on the base. Above it, it is (x, y) itself or on the side over or under which x lies. */
#define ZS_DEFINE_STEP_FROM_FACET(bits, T, lesser, greater)                                                  \
    SVNA_INLINE void zs_step_from_facet##bits(T base, T apex_x, T apex_y, T x, T y, T *dx, T *dy) {          \
        const T mirrored = base - x, rest = base - apex_x;                                                   \
        const T from = x <= apex_x ? x : mirrored, run = x <= apex_x ? apex_x : rest;                        \
        const T share = (from * run + y * apex_y) / (run * run + apex_y * apex_y);                           \
        const T t = lesser(greater(share, 0), 1);                                                            \
        const T aside = from - t * run, above = y - t * apex_y, opposite = -aside;                           \
        const T past = x - lesser(greater(x, 0), base);                                                      \
        const int is_beyond = run * y >= apex_y * from;                                                      \
        const T side_x = x <= apex_x ? aside : opposite;                                                     \
        const T over_x = is_beyond ? side_x : 0, over_y = is_beyond ? above : 0;                             \
        *dx = y <= 0 ? past : over_x;                                                                        \
        *dy = y <= 0 ? y : over_y;                                                                           \
    }
ZS_DEFINE_STEP_FROM_FACET(32, float, zs_lesser32, zs_greater32)
ZS_DEFINE_STEP_FROM_FACET(64, double, zs_lesser, zs_greater)
#undef ZS_DEFINE_STEP_FROM_FACET

SVNA_INLINE zs_vec zs_facet_coordinates(const zs_facet *facet, zs_vec p) {
    const zs_vec w = zs_vec_sub(p, facet->origin);
    return zs_vec_of(zs_vec_dot(w, facet->along), zs_vec_dot(w, facet->across), zs_vec_dot(w, facet->normal));
}

/* The step to p from the facet's nearest point, in the facet's frame. */
SVNA_INLINE zs_vec zs_facet_step(const zs_facet *facet, zs_vec p) {
    zs_vec w = zs_facet_coordinates(facet, p);
    zs_step_from_facet64(facet->base, facet->apex_x, facet->apex_y, w.at[0], w.at[1], &w.at[0], &w.at[1]);
    return w;
}

/* Turns a step in the facet's frame into one along the axes. */
SVNA_INLINE zs_vec zs_facet_direction(const zs_facet *facet, zs_vec step) {
    return zs_vec_step(zs_vec_step(zs_vec_scale(step.at[0], facet->along), step.at[1], facet->across),
                       step.at[2], facet->normal);
}

/* ---- One lane of a node or a leaf. Loops over the lanes become SIMD code on the host. ---- */

typedef struct zs_vec32 {
    float x, y, z;
} zs_vec32;

SVNA_INLINE zs_vec32 zs_vec_rounded(zs_vec p) {
    const zs_vec32 rounded = {(float)p.at[0], (float)p.at[1], (float)p.at[2]};
    return rounded;
}

SVNA_INLINE float zs_sum_of_squares(float x, float y, float z) {
    return fmaf(x, x, fmaf(y, y, z * z));
}

SVNA_INLINE float zs_lane_coordinate(const zs_frames *frames, int lane, int i, zs_vec32 p) {
    const float part = fmaf(frames->axes[i][2][lane], p.z, frames->offset[i][lane]);
    return fmaf(frames->axes[i][0][lane], p.x, fmaf(frames->axes[i][1][lane], p.y, part));
}

SVNA_INLINE zs_vec32 zs_lane_coordinates(const zs_frames *frames, int lane, zs_vec32 p) {
    const zs_vec32 w = {zs_lane_coordinate(frames, lane, 0, p), zs_lane_coordinate(frames, lane, 1, p),
                        zs_lane_coordinate(frames, lane, 2, p)};
    return w;
}

/* The squared distance to a child's box, from a point in its frame. */
SVNA_INLINE float zs_box_square(const zs_facet_node *node, int lane, zs_vec32 w) {
    return zs_sum_of_squares(zs_greater32(fabsf(w.x) - node->half[0][lane], 0),
                             zs_greater32(fabsf(w.y) - node->half[1][lane], 0),
                             zs_greater32(fabsf(w.z) - node->half[2][lane], 0));
}

/* The squared distance to a facet, from a point in its frame. */
SVNA_INLINE float zs_leaf_square(const zs_facet_leaf *leaf, int lane, zs_vec32 w) {
    zs_step_from_facet32(leaf->base[lane], leaf->apex_x[lane], leaf->apex_y[lane], w.x, w.y, &w.x, &w.y);
    return zs_sum_of_squares(w.x, w.y, w.z);
}

#ifndef ZS_EACH_LANE
#define ZS_EACH_LANE(lane) SVNA_UNROLL for (int lane = 0; lane < ZS_LANES; lane++)
#endif

SVNA_INLINE void zs_node_squares(const zs_facet_node *__restrict node, zs_vec32 p,
                                 float *__restrict squares) {
    ZS_EACH_LANE(lane) squares[lane] = zs_box_square(node, lane, zs_lane_coordinates(&node->frames, lane, p));
}

SVNA_INLINE void zs_leaf_squares(const zs_facet_leaf *__restrict leaf, zs_vec32 p,
                                 float *__restrict squares) {
    ZS_EACH_LANE(lane)
    squares[lane] = zs_leaf_square(leaf, lane, zs_lane_coordinates(&leaf->frames, lane, p));
}

/* ---- The search. ---- */

/* It does not depend on the order in which facets are tried, as long as all near ties are among them. */
typedef struct zs_nearest {
    double distance;
    unsigned int facet; /* the first at that distance */
    /* The distances of the nearest facets that may have the point in front, and behind. Each is right if it
     * is within the tree's slack and two errors of `distance`, and otherwise only too large. */
    double in_front, behind;
} zs_nearest;

SVNA_INLINE zs_nearest zs_nearest_none(void) {
    const zs_nearest none = {0x1p60, 0, 0x1p60, 0x1p60};
    return none;
}

/* A point within the slack of a plane may lie in a sliver that was hidden, so it counts on both sides. */
SVNA_INLINE void zs_nearest_try(zs_nearest *nearest, const zs_facet_tree *tree, unsigned int facet,
                                zs_vec p) {
    const zs_vec step = zs_facet_step(ZS_TREE_ARRAY(tree, zs_facet, facets) + facet, p);
    const double distance = zs_vec_length(step), error = zs_facet_error(p) + tree->slack;
    const int is_nearer =
        (distance < nearest->distance) | ((distance == nearest->distance) & (facet < nearest->facet));
    nearest->facet = is_nearer ? facet : nearest->facet;
    nearest->distance = zs_lesser(distance, nearest->distance);
    nearest->in_front = zs_lesser(step.at[2] >= -error ? distance : 0x1p60, nearest->in_front);
    nearest->behind = zs_lesser(step.at[2] <= error ? distance : 0x1p60, nearest->behind);
}

/* A key has the bits of a squared distance, with the lane in place of the last three. Keys sort as the
 * distances do, and no two of a node are equal. */
SVNA_INLINE void zs_keys_of(const float squares[ZS_LANES], unsigned int keys[ZS_LANES]) {
    ZS_EACH_LANE(lane) keys[lane] = (zs_bits_of(squares[lane]) & ~7u) | (unsigned int)lane;
}

/* The least key from `first` on, or else one that is less than `first`. */
SVNA_INLINE unsigned int zs_next_key(const unsigned int keys[ZS_LANES], unsigned int first) {
    unsigned int least = ~0u;
    ZS_EACH_LANE(lane) least = keys[lane] - first < least ? keys[lane] - first : least;
    return least + first;
}

/* The greatest key of a lane that may hold a near tie with that distance from p. */
SVNA_INLINE unsigned int zs_last_key(const zs_facet_tree *tree, double distance, zs_vec p) {
    const float reach = (float)(distance + (tree->slack + 1.25 * zs_tree_error(tree, p)));
    return zs_bits_of(reach * reach) | 7u;
}

/* Tries the facets of a leaf that may matter, and returns the last key that may matter after them. */
SVNA_INLINE unsigned int zs_search_leaf(zs_nearest *nearest, const zs_facet_tree *tree, unsigned int index,
                                        zs_vec p, unsigned int last) {
    float squares[ZS_LANES];
    unsigned int keys[ZS_LANES];
    zs_leaf_squares(ZS_TREE_ARRAY(tree, zs_facet_leaf, leaves) + index, zs_vec_rounded(p), squares);
    zs_keys_of(squares, keys);
    for (unsigned int first = 0;;) {
        const unsigned int key = zs_next_key(keys, first);
        if (key < first || key > last) return last;
        zs_nearest_try(nearest, tree, index * ZS_LANES + key % ZS_LANES, p);
        last = zs_last_key(tree, nearest->distance, p);
        first = key + 1;
    }
}

/* Goes depth first, to the nearest child first. No coordinate of p may exceed 2^52. */
SVNA_RARE zs_nearest zs_find_nearest(const zs_facet_tree *tree, zs_vec p) {
    const zs_facet_node *nodes = ZS_TREE_ARRAY(tree, zs_facet_node, nodes);
    const zs_vec32 rounded = zs_vec_rounded(p);
    zs_nearest nearest = zs_nearest_none();
    unsigned int keys[ZS_FACET_LEVELS][ZS_LANES], path[ZS_FACET_LEVELS], firsts[ZS_FACET_LEVELS];
    unsigned int last = zs_last_key(tree, nearest.distance, p);
    for (unsigned int depth = 0, child = 0;;) {
        if (child & ZS_LEAF_BIT) {
            last = zs_search_leaf(&nearest, tree, child ^ ZS_LEAF_BIT, p, last);
        } else {
            float squares[ZS_LANES];
            zs_node_squares(nodes + child, rounded, squares);
            zs_keys_of(squares, keys[depth]);
            path[depth] = child;
            firsts[depth++] = 0;
        }
        for (;; depth--) {
            if (!depth) return nearest;
            const unsigned int key = zs_next_key(keys[depth - 1], firsts[depth - 1]);
            if (key < firsts[depth - 1] || key > last) continue;
            firsts[depth - 1] = key + 1;
            child = nodes[path[depth - 1]].child[key % ZS_LANES];
            break;
        }
    }
}

/* ---- The side. ---- */

/* Returns 1 outside the solid, -1 inside, and 0 if the facets do not agree.
 *
 * Let q be the surface's nearest point to p. The sign of (p - q) . N is p's side, where N is the sum of the
 * normals of the faces at q, each times its angle there (Baerentzen and Aanaes, "Signed distance computation
 * using the angle weighted pseudonormal", 2005). Rounding hides which faces those are, but all are near ties.
 * So if p is on the same side of every near tie's plane, then it is on that side of the surface. */
SVNA_INLINE int zs_agreed_side(const zs_nearest *nearest, zs_vec p, double slack) {
    const double tie = nearest->distance + (slack + 2 * zs_facet_error(p));
    return (nearest->behind > tie) - (nearest->in_front > tie);
}

/* Facets disagree only beside sharp edges. The side is the same throughout the ball that the distance leaves
 * free, so this walks from ball to ball, roughly towards the nearest facet's middle, until they agree. Both
 * faces of a wall that is thinner than the slack are near ties everywhere, so later steps do without it. */
SVNA_RARE int zs_side_by_walking(const zs_facet_tree *tree, zs_vec p, zs_nearest nearest) {
    SVNA_NO_UNROLL for (int turn = 1; turn <= 64; turn++) {
        const double room = nearest.distance - tree->slack - 4 * zs_facet_error(p);
        if (!(room > 0)) return 0;
        const zs_facet *facet = ZS_TREE_ARRAY(tree, zs_facet, facets) + nearest.facet;
        const zs_vec w = zs_facet_coordinates(facet, p), step = zs_facet_step(facet, p);
        const zs_vec inwards = zs_vec_of((facet->base + facet->apex_x) / 3 - (w.at[0] - step.at[0]),
                                         facet->apex_y / 3 - (w.at[1] - step.at[1]), 0);
        /* The multiples of three irrational numbers, modulo 1, fill a cube evenly. */
        const zs_vec stray =
            zs_vec_of((int)(turn * 0xd1b54a33u), (int)(turn * 0xabc98389u), (int)(turn * 0x8cb92ba7u));
        const zs_vec way = zs_vec_step(zs_vec_unit(inwards), 0x1p-31, stray);
        p = zs_vec_step(p, 0.875 * room, zs_vec_unit(zs_facet_direction(facet, way)));
        if (!(zs_vec_size(p) < 0x1p52)) return 1;
        nearest = zs_find_nearest(tree, p);
        const int side = zs_agreed_side(&nearest, p, turn <= 16 ? tree->slack : 0);
        if (side) return side;
    }
    return 0;
}

/* Returns 1 outside the solid, -1 inside, and 0 if the side is not proven, as on the surface itself. */
SVNA_INLINE int zs_side_of(const zs_facet_tree *tree, zs_vec p, const zs_nearest *nearest) {
    if (!(nearest->distance > tree->slack + 4 * zs_facet_error(p))) return 0;
    const int side = zs_agreed_side(nearest, p, tree->slack);
    if (side) return side;
    SVNA_UNROLL for (int k = 0; k < 3;
                     k++) if (p.at[k] < tree->lo.at[k] || p.at[k] > tree->hi.at[k]) return 1;
    return zs_side_by_walking(tree, p, *nearest);
}

/* What is known of f at a point. */
typedef struct zs_probe {
    zs_vec point, foot; /* The foot is the nearest point of the facet. */
    zs_vec gradient;    /* It has the length 1, and point = foot + value gradient, to 8 errors. */
    double value;
    double error; /* of the value. It covers both signs if the side is not proven. */
    unsigned int facet;
} zs_probe;

SVNA_INLINE zs_probe zs_probe_from(const zs_facet_tree *tree, zs_vec p, const zs_nearest *nearest) {
    const zs_facet *facet = ZS_TREE_ARRAY(tree, zs_facet, facets) + nearest->facet;
    const zs_vec step = zs_facet_step(facet, p), away = zs_facet_direction(facet, step);
    const double error = zs_facet_error(p), distance = nearest->distance;
    const int side = zs_side_of(tree, p, nearest);
    const double value = (side ? side < 0 : step.at[2] < 0) ? -distance : distance;
    const int is_over = fabs(step.at[0]) + fabs(step.at[1]) + fabs(step.at[2] - value) <= 4 * error;
    const zs_probe probe = {p,
                            zs_vec_sub(p, away),
                            is_over ? facet->normal : zs_vec_scale(1 / value, away),
                            value,
                            side ? error : error + 2 * distance,
                            nearest->facet};
    return probe;
}

#endif
