/* What a zs_model holds: a graph and its tape, or a direct callback. */
#ifndef ZS_GEOMETRY_MODEL_H
#define ZS_GEOMETRY_MODEL_H

#include <stdatomic.h>

#include "base/os/inputs.h"
#include "geometry/exact/constants.h"
#include "geometry/graph/logic.h"
#include "geometry/tape/tape.h"
#include "zerosieve/model.h"

/* What a model's text says of where to look, and how closely. All zero is nothing. */
typedef struct zs_declared {
    char *box; /* in the form of zs_options.box; owned */
    bool has_colour;
    uint32_t colour;
    bool has_level;
    int level;
    double cell_size, tolerance;
} zs_declared;

struct zs_model {
    atomic_int references;
    int dimension;
    zs_graph graph;
    zs_value written;     /* f as it was written, for other models to take in */
    zs_node_id root;      /* f with the values that users see: see zs_graph_plain_value */
    uint8_t *uses;        /* how often root uses each node: see zs_graph_count_uses */
    zs_node_id solid;     /* a function that is negative on the solid: see zs_graph_solid */
    zs_tape tape;         /* the tape of `solid`, regrouped */
    bool is_nonstrict;    /* the tape may be below 0 where f is 0 */
    bool is_for_pictures; /* see picture_model.h */
    zs_declared declared;
    double data_cell;         /* The size of cell that its data asks for, or 0. */
    zs_input_files inputs;    /* the files of its text and of its data */
    zs_model *owner;          /* if set, graph and uses are that model's */
    struct zs_direct *direct; /* if set, graph and tape are empty */
    zs_node_id indexed;       /* `solid`, with the spheres and capsules of long unions as beams */
    uint32_t written_data;    /* The graph's items of data from this one on were gathered: see gathered.h. */
};

/* Makes the model whose function is f. Takes the graph over, also on failure, and returns the graph's own
 * error if it has one. */
zs_status zs_model_from_graph(zs_model **out, zs_graph *graph, zs_value f);

/* The same model with a tape that is not regrouped, for work that is not done on cells and should keep the
 * cancellations that were written. Destroy *out also on failure. */
zs_status zs_model_as_written(zs_model **out, const zs_model *model);

/* The rough cost of evaluating one cell on `side` points along each axis, overhead included. */
static inline uint64_t zs_model_cost(const zs_model *model, int side) {
    return model->direct ? 2000 : zs_tape_cost(&model->tape, (uint64_t)side) + 50;
}

/* False for a direct callback that has only CUDA source. */
bool zs_model_runs_on_cpu(const zs_model *model);

/* The deepest level whose cells have keys of 64 bits. */
static inline int zs_deepest_level(int dimension) {
    return dimension == 3 ? 21 : dimension == 2 ? 32 : 63;
}

/* Another reference, for zs_model_destroy to drop. */
zs_model *zs_model_retain(const zs_model *model);

#endif
