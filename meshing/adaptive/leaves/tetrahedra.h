/* Visits the tetrahedra of a leaf, with the values of its functions at their corners. */
#ifndef ZS_MESHING_ADAPTIVE_TETRAHEDRA_H
#define ZS_MESHING_ADAPTIVE_TETRAHEDRA_H

#include "meshing/adaptive/leaves/leaves.h"

/* Each pass of cuts may halve a tetrahedron at each of its six edges. */
enum { ZS_CACHED_SITES = 128, ZS_MOST_CUTTING_PASSES = 16 };
enum { ZS_MOST_TETRAHEDRON_DEPTH = 3 * ZS_LATTICE_BITS + 4 + 6 * ZS_MOST_CUTTING_PASSES };

/* A corner of a tetrahedron. */
typedef struct zs_site_values {
    zs_lattice_point site;
    unsigned cut : 31;     /* 0 for the site itself, or else 1 + the number of the cut that it is */
    unsigned ends_cut : 1; /* An edge that ends here is cut. */
    double *values;        /* each atom's function less its level, and after those the kink's function */
} zs_site_values;

typedef struct zs_cached_site {
    zs_lattice_point site;
    uint32_t cut;
    uint32_t visit; /* the visit of a leaf that the entry is for */
    bool is_midpoint, has_values, ends_cut;
} zs_cached_site;

typedef zs_status zs_tetrahedron_visitor(void *context, const zs_site_values corners[4]);

typedef struct zs_walker {
    const zs_octree *tree;
    const zs_branch *branch;
    zs_workspace *space;
    zs_tetrahedron_visitor *visit;
    void *context;
    zs_leaf *leaf;
    bool skips_values; /* The visitor needs only positions. */
    bool is_doubtful;  /* A value in the leaf is less accurate than its proof assumes. */
    uint32_t visits;
    zs_cached_site cache[ZS_CACHED_SITES];
    double cached_values[ZS_CACHED_SITES * (ZS_MOST_LEAF_ATOMS + 1)];
    double stack[ZS_MOST_TETRAHEDRON_DEPTH * (ZS_MOST_LEAF_ATOMS + 1)];
} zs_walker;

void zs_walker_init(zs_walker *w, const zs_octree *tree, const zs_branch *branch, int worker,
                    zs_tetrahedron_visitor *visit, void *context);
zs_status zs_walker_visit_leaf(zs_walker *w, zs_leaf *leaf);

/* Sets the values of the leaf in hand at any point. */
void zs_walker_evaluate(zs_walker *w, vec point, double *values);

/* A bit for each corner that lies on the bottom of the box. */
static inline unsigned zs_corners_on_bottom(const zs_site_values corners[4]) {
    unsigned bits = 0;
    for (int i = 0; i < 4; i++) bits |= (unsigned)(corners[i].site.at[2] == 0) << i;
    return bits;
}

/* Bit 0 is set if a corner is clearly below the leaf's kink, and bit 1 if one is clearly above it. */
static inline unsigned zs_sides_of_kink(const zs_leaf *leaf, const zs_site_values *corners, int count) {
    unsigned sides = 0;
    for (int i = 0; i < count && leaf->kink; i++) {
        const double value = corners[i].values[leaf->local->atom_count], width = (double)leaf->kink_width;
        sides |= (unsigned)!(value >= -width) | (unsigned)!(value <= width) << 1;
    }
    return sides;
}

static inline vec zs_node_position(const zs_octree *tree, const zs_site_values *node) {
    return node->cut ? tree->cuts.items[node->cut - 1].position : zs_lattice_position(&tree->box, node->site);
}

static inline zs_key zs_edge_key(const zs_site_values *a, const zs_site_values *b) {
    const uint64_t from = a->cut ? ~(uint64_t)a->cut : zs_site_number(a->site),
                   to = b->cut ? ~(uint64_t)b->cut : zs_site_number(b->site);
    return from < to ? (zs_key){from, to} : (zs_key){to, from};
}

#endif
