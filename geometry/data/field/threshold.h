/* Solids that are only a threshold of a field, such as field("ct.nii") > 300, or in 3D a band between two.
 * The field may be moved by any affine map, or intersected with its own field_box. */
#ifndef ZS_GEOMETRY_DATA_FIELD_THRESHOLD_H
#define ZS_GEOMETRY_DATA_FIELD_THRESHOLD_H

#include "geometry/data/field/field.h"
#include "geometry/exact/constants.h"

/* Where a field's grid lies, to within rounding. Its axes are those of the block. In 2D, one axis stays on
 * one layer of samples, and z stands for it. */
typedef struct zs_placement {
    int dimension;
    unsigned first[3], last[3];    /* the samples that are in use */
    double origin[3], steps[3][3]; /* Sample (i, j, k) is at origin + i steps[0] + j steps[1] + k steps[2]. */
    double inverse[3][3];          /* Each row is the gradient of a grid coordinate. */
    bool is_mirrored;              /* The steps are left-handed. */
} zs_placement;

/* Tells whether a node samples a field on a grid of that dimension, at affine coordinates. */
bool zs_placement_of(zs_placement *place, const zs_graph *graph, zs_node_id sample, int dimension);

/* A voxel's length along one of the grid's axes. */
static inline double zs_placement_side(const zs_placement *place, int axis) {
    return hypot(hypot(place->steps[axis][0], place->steps[axis][1]), place->steps[axis][2]);
}

/* A box around the samples from first to last. */
void zs_placement_bound(const zs_placement *place, const unsigned first[3], const unsigned last[3],
                        double lo[3], double hi[3]);

typedef struct zs_threshold {
    const zs_field *field; /* The graph keeps it alive. */
    zs_placement place;
    /* The solid has exactly the stored samples from lo to hi, of which one may be infinite. Its surface is at
     * values within three doubles of those. */
    double lo, hi;
    bool ends_at_grid; /* Otherwise it goes on outward from the grid's faces. */
} zs_threshold;

/* Leaves t->field NULL unless the solid under root is a threshold. Settings may be NULL. */
zs_status zs_threshold_find(zs_threshold *t, const zs_graph *graph, zs_node_id root,
                            const zs_settings *settings, int dimension);

/* Returns root, but intersected with the grid if it is a threshold of a field that was made oblique. No box
 * could end such a solid where its samples end. */
zs_node_id zs_graph_end_oblique_threshold(zs_graph *graph, zs_node_id root);

/* A missing sample is not in the solid. */
static inline bool zs_threshold_holds(const zs_threshold *t, double sample) {
    return (t->lo <= sample) & (sample <= t->hi);
}

static inline bool zs_threshold_is_band(const zs_threshold *t) {
    return isfinite(t->lo) && isfinite(t->hi);
}

/* Whether the range of a sample or a block, which starts at that index, has a value of the solid. */
static inline bool zs_threshold_meets(const zs_threshold *t, size_t index, bool is_block) {
    const zs_field_data *data = zs_field_block(t->field);
    return zs_field_number(data, data->type, index) <= t->hi &&
           zs_field_number(data, data->type, index + is_block) >= t->lo;
}

/* ---- find_box.c ---- */

/* Whether the part of the solid in the box is just the part in the grid. The box must then hold every voxel
 * that the solid enters, and must not reach beyond a face from which the solid goes on. */
bool zs_threshold_is_within(const zs_threshold *t, const double lo[3], const double hi[3]);

#endif
