/* The block of a set of beams. Shared with the kernels that NVRTC compiles.
 *
 * A beam is the convex hull of two balls. Its signed distance d(p) is the least, over the points c between
 * their centres, of |p - c| less the radius at c. It is convex, and changes no faster than p.
 *
 * Without a blend, f is the least of the beams' d. With a blend k, it is the least over all weights w >= 0
 * that sum to 1 of
 *     sum of w[i] d[i] + k (sum of w[i]^2 - 1) / 2.
 * For two beams that is their smooth minimum. For any number it lies less than k / 2 below the least d, rises
 * with each d, is concave in them, and moves as they do when they all move together. The best weights are
 * max(level - d[i], 0) / k, for the level at which those sum to 1. */
#ifndef ZS_GEOMETRY_DATA_BEAMS_DATA_H
#define ZS_GEOMETRY_DATA_BEAMS_DATA_H

#include "geometry/data/bvh.inl"

/* Beams near the surface are found in a grid. Each cell lists those whose d is at most `band` somewhere in
 * it. An entry's low bits are a beam's index, and its high bits a rank r. Unless that is 0, d is above
 * (r - ZS_BEAMS_ZERO_RANK) step throughout the cell. A list is sorted unless it is too long to be used. Any
 * other search takes the tree. */
enum { ZS_BEAMS_INDEX_BITS = 24, ZS_BEAMS_ZERO_RANK = 192, ZS_BEAMS_RANKS = 256, ZS_BEAMS_LONGEST_LIST = 96 };

/* With no more beams than this, every box looks at all that bear on it. */
enum { ZS_FEW_BEAMS = 64 };

#define ZS_DECLARE_BEAMS(bits, T)                                                                            \
    typedef struct zs_beam##bits {                                                                           \
        T start[3], radius; /* The radius at start + t axis is radius + taper t, up to t = length. */        \
        T axis[3], length;  /* All are 0 for a ball. */                                                      \
        T taper, lean;      /* The sine and the tangent of the cone's half angle. */                         \
    } zs_beam##bits;                                                                                         \
    typedef struct zs_beams_numbers##bits {                                                                  \
        T blend;                                                                                             \
        T lo[3], hi[3], deepest; /* f(p) is at least lo[k] - p[k], p[k] - hi[k] and deepest. */              \
        T shrunk;                /* The tree's boxes hold the beams with their radii this much less. */      \
        T size;                  /* At least the blend plus any beam's length and radii. */                  \
        T blur;                  /* How far the beams may be off, as a share of their coordinates' size. */  \
        T fine;                  /* A box of a greater radius ignores the beams beyond the band. */          \
        T step, band;                                                                                        \
        T origin[3], density, cells[3]; /* of the grid, which has `density` cells in a unit of length */     \
        unsigned long long beams;       /* This and the like below are offsets in the block. */              \
    } zs_beams_numbers##bits;
ZS_DECLARE_BEAMS(32, float)
ZS_DECLARE_BEAMS(64, double)
#undef ZS_DECLARE_BEAMS

typedef struct zs_beams_data {
    zs_beams_numbers32 f32;
    zs_beams_numbers64 f64;
    unsigned long long tree;
    unsigned long long starts; /* For each cell and one more, where its list starts among the entries. */
    unsigned long long entries;
    unsigned int count;
} zs_beams_data;

#endif
