/* What a zs_data holds on the host: see view.h. */
#ifndef ZS_GEOMETRY_DATA_DATA_H
#define ZS_GEOMETRY_DATA_DATA_H

#include <stdatomic.h>

#include "base/os/inputs.h"
#include "geometry/data/view.h"
#include "geometry/graph/graph.h"
#include "zerosieve/data.h"

/* The functions of a body.inl, on up to 16 boxes or points at once. Those are mostly near each other, so a
 * kind may share work between them, but no result may depend on the others. A box is its low corner and then
 * its high one. They need the environment of base/fpenv.h. */
#define ZS_DECLARE_METHODS(bits, T)                                                                          \
    typedef struct zs_data_methods##bits {                                                                   \
        void (*patches)(const void *block, int count, const T *boxes, int wants_slopes,                      \
                        zs_patch##bits *out);                                                                \
        void (*partials)(const void *block, int count, const T *boxes, unsigned axes,                        \
                         zs_partials##bits *out);                                                            \
        void (*values)(const void *block, int count, const T *points, T *out, T *gradients);                 \
    } zs_data_methods##bits;
ZS_DECLARE_METHODS(32, float)
ZS_DECLARE_METHODS(64, double)
#undef ZS_DECLARE_METHODS

struct zs_taylor;

typedef struct zs_data_kind {
    const char *name; /* of its folder, and in the names of its body's functions */
    zs_data_methods32 f32;
    zs_data_methods64 f64;
    /* It may be NULL. It sets a Taylor model of f(centre + half e), as geometry/eval/taylor.h defines them,
     * or returns false to leave the box to a patch. The adaptive mesher needs far fewer leaves with it. */
    bool (*expand)(const void *block, const double centre[3], const double half[3], struct zs_taylor *model);
    const struct zs_data_structure *structure; /* It may be NULL. See structure.h. */
} zs_data_kind;

struct zs_data {
    zs_data_view view; /* It owns the block. */
    size_t bytes;      /* of the block */
    atomic_int references;
    unsigned cost;         /* of one enclosure, as zs_op_cost counts */
    bool exceeds_f32;      /* Its values need more range or digits than f32 has. */
    bool is_shape;         /* f is negative inside a solid, and 0 on no region. */
    unsigned stack_size;   /* Unless it is 0, a kernel defines ZS_STACK_NAME as the most for the kind NAME. */
    bool hides_growth;     /* How f grows far away shows only in the terms that it was gathered from. */
    float reach;           /* Unless this is 0, f(p) is at least 0.999 |p[k]| - reach for each k. */
    zs_input_files inputs; /* the files that it was read from */
};

/* Makes an item with a block of that size, which is aligned to 64 bytes and is not cleared. `size` is that of
 * a struct that begins with the zs_data, and the rest of it is cleared. NULL when out of memory. */
zs_data *zs_data_create(const zs_data_kind *kind, size_t size, size_t bytes);

/* Another reference, for zs_data_destroy to drop. */
zs_data *zs_data_retain(const zs_data *data);

/* The item's value at the point p. The graph then holds a reference to it. */
zs_node_id zs_graph_data_at(zs_graph *graph, const zs_data *data, const zs_node_id p[3]);

/* The index of the first of the graph's items that has the kind of that one. */
uint32_t zs_graph_first_of_kind(const zs_graph *graph, uint32_t item);

#endif
