/* The solid as a CSG expression, which is a Boolean one over atoms. An atom holds where a function is defined
 * and below a level. The functions are smooth wherever the model's structure allows, so creases lie between
 * atoms.
 *
 * Points are relative to the centre of the box, in units of a power of two near its size. */
#ifndef ZS_MESHING_ADAPTIVE_CSG_H
#define ZS_MESHING_ADAPTIVE_CSG_H

#include "base/array.h"
#include "base/hash_map.h"
#include "geometry/exact/constants.h"
#include "geometry/tape/tape.h"
#include "meshing/edit/bounds.h"
#include "svna/config.h"

/* A step is one of the operations of a tape, or one of these. */
enum {
    ZS_STEP_CONSTANT = ZS_OP_COUNT, /* `integer` is its index among the constants. */
    ZS_STEP_LINEAR,                 /* `integer` is its index among the linear functions. */
    ZS_STEP_CORNER,                 /* hypot(a, b) where both are positive, and elsewhere max(a, b) */
    ZS_STEP_SIGNED, /* a times c, held to [-b, b], for a constant c >= 1: a polygon's distance */
    ZS_STEP_DIRECT, /* the model's direct callback, at the point that its operands give */
    ZS_STEP_ATOM,   /* in[0] is its function, and `integer` its index among the atoms. */
    ZS_STEP_AND     /* Its two operands are literals. */
};

/* Operands are the indices of earlier steps. Those that a step does not take repeat the first. */
typedef struct zs_step {
    uint8_t op;
    uint8_t senses;       /* In a local expression, bit 0 is set if a Boolean step is used as it is, and 1 if
                             negated. */
    bool has_creases : 1; /* Splitting it would uncover a crease. */
    bool may_jump : 1;    /* It has an operation with jumps or poles. */
    bool has_blend : 1;
    bool has_thin_poles : 1; /* Its operation fails only on surfaces, which do not change the solid. */
    int8_t dip;      /* It is a blend that lies below (-1) or above (1) operands that are atoms too. */
    uint16_t pieces; /* About how many functions lifting would split it into. */
    /* It is positive if the gate lets its blend through where it is low, and negative otherwise. */
    float play;      /* For a gate, how far its level may be off without changing the solid: see lift.c. */
    int32_t integer; /* Unless it is 0, a blend is not expanded again, and a min or a max is not split. */
    uint32_t in[3];
} zs_step;

/* A literal is twice the index of a Boolean step, plus 1 if it is negated, or one of these. */
#define ZS_TRUE (UINT32_MAX - 3)
#define ZS_FALSE (ZS_TRUE ^ 1)

/* A function that is within err of normal . p + offset in the box. */
typedef struct zs_linear {
    vec normal;
    double offset, err;
} zs_linear;

/* The mesher sets an atom's surface off by `margin`, towards the inside of the solid. So surfaces that
 * coincide in the model are in general position. */
typedef struct zs_atom {
    uint32_t function;
    int8_t bias;    /* A blend gives way, by this many margins, to the operands that it coincides with. */
    bool is_corner; /* It is a rounded edge, which stands beside the atoms of its flats. */
    bool is_exact;  /* See polyhedra.h. */
    double level;
    double margin;
    double slack;     /* The model's own levels and the moved ones are all within this of `level`. */
    double spread;    /* The model's own levels alone are within this. */
    double spacing;   /* The distance to the nearest other level of the function. */
    double undefined; /* The value that is interpolated where the function has none. */
    const struct zs_polyhedron *polyhedron; /* that of its function, or NULL */
} zs_atom;

/* A direct callback's value at a point may be off by this many margins, which its atom's slack includes. */
enum { ZS_DIRECT_MARGINS = 8 };

/* A rounded edge gives way to both half-spaces of the flats beside it. */
enum { ZS_CORNER_BIAS = 3 };

enum { ZS_MOST_ATOMS = (1 << 17) - 1 };

typedef struct zs_csg {
    const zs_graph *graph; /* It holds the data that steps read. */
    const struct zs_direct *direct;
    int dimension;
    aabb box;         /* in the model's coordinates */
    vec centre, half; /* The box's centre in the model's coordinates, and its half sides in ours. */
    double unit;
    double plane_margin; /* If it is not 0, no plane lies farther than this from its level. */
    ZS_ARRAY(zs_step) steps;
    ZS_ARRAY(zs_enclosure) constants;
    ZS_ARRAY(zs_linear) linears;
    ZS_ARRAY(zs_atom) atoms;
    ZS_ARRAY(zs_enclosure) ranges; /* For each step, an enclosure on the box. */
    /* For each step that is analytic apart from some lines, an enclosure at one point. Others have flags. */
    ZS_ARRAY(zs_enclosure) probes;
    ZS_ARRAY(struct zs_polyhedron) polyhedra;
    uint32_t exact_count; /* of atoms */
    vec shift;            /* of the exact atoms' facets */
    zs_hash_map known;    /* Finds equal steps. */
    uint32_t solid;       /* The literal that holds in the part of the solid within the box. */
    zs_status status;     /* Errors are sticky, as in a graph. */
} zs_csg;

/* Makes an enclosure of a step count as defined if its operands, which have those flags, are. */
static inline void zs_step_ignore_poles(const zs_step *step, unsigned operands, zs_enclosure *range) {
    if (step->has_thin_poles && !(operands & SVNA_MAYBE_UNDEFINED) &&
        (range->flags & (SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED)) == SVNA_MAYBE_UNDEFINED)
        range->flags = SVNA_MAYBE_JUMPS;
}

/* Whether a step is defined throughout the box, apart from thin poles. */
static inline bool zs_csg_is_total(const zs_csg *f, uint32_t step) {
    return !(f->ranges.items[step].flags & SVNA_MAYBE_UNDEFINED);
}

static inline double zs_csg_diagonal(const zs_csg *f, const aabb *box) {
    const vec sides = vec_sub(box->hi, box->lo);
    return hypot(hypot(sides.at[0], sides.at[1]), f->dimension == 3 ? sides.at[2] : 0);
}

/* A point in the model's coordinates, divided by the unit and rounded to what a file will hold. */
static inline vec zs_csg_place(const zs_csg *f, vec point, bool doubles) {
    point = vec_step(point, 1 / f->unit, f->centre);
    for (double *x = point.at; x < point.at + 3; x++) {
        if (fabs(*x) < 0x1p-40) *x = 0; /* so that a face in a plane of the axes is exactly there */
        if (!doubles) *x = (double)(float)*x;
    }
    return point;
}

/* ---- functions.c ---- */

/* Appends the steps of a model's function, and sets *root to the last. The box must be set. */
zs_status zs_csg_read(zs_csg *f, zs_node_id node, const zs_settings *settings, uint32_t *root);

/* These return the index of a step, and reuse an equal one. After a failure they return 0. */
uint32_t zs_csg_step(zs_csg *f, int op, uint32_t a, uint32_t b, uint32_t c, int32_t integer);
uint32_t zs_csg_constant(zs_csg *f, zs_enclosure value);
uint32_t zs_csg_linear(zs_csg *f, zs_linear linear);

/* Whether a step is a linear function, or a constant, whose normal is 0. */
bool zs_csg_as_linear(const zs_csg *f, uint32_t index, zs_linear *linear);

void zs_csg_release(zs_csg *f);

/* ---- patterns.c ---- */

/* The step for an instruction, given the image of each earlier value of the tape. */
uint32_t zs_csg_translate(zs_csg *f, const zs_tape *tape, const zs_instruction *step, const uint32_t *image);

/* ---- lift.c ---- */

/* Works out the fields of a new step that lifting needs, from those of its operands. */
void zs_step_count_pieces(const zs_csg *f, zs_step *step);

/* Whether it has found a min or a max that equals the step. */
bool zs_csg_lift(zs_csg *f, uint32_t index, uint32_t *lifted);

/* ---- domain.c ---- */

/* A function is defined only where the operand is in the domain, and there it equals this other function. */
typedef struct zs_domain_edge {
    uint32_t operand, function;
    zs_enclosure domain;
} zs_domain_edge;

bool zs_csg_find_domain_edge(zs_csg *f, uint32_t index, zs_domain_edge *edge);

/* ---- atoms.c ---- */

/* Sets `solid` to the expression for root < 0 within the box. */
zs_status zs_csg_split(zs_csg *f, uint32_t root);

/* ---- margins.c ---- */

/* Merges the atoms that nearly coincide, and gives each a margin of about that distance, by the seed. */
zs_status zs_csg_set_margins(zs_csg *f, double distance, uint64_t seed);

#endif
