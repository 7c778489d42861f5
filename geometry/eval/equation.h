/* One equation f = 0, and the ways of enclosing f on a box. */
#ifndef ZS_GEOMETRY_EVAL_EQUATION_H
#define ZS_GEOMETRY_EVAL_EQUATION_H

#include "geometry/eval/box.h"
#include "geometry/model.h"

typedef struct zs_equation {
    const zs_graph *graph;
    zs_settings settings;    /* borrowed */
    zs_tape tape;            /* f as it was written, not regrouped */
    svna_f64_slopes *values; /* each value of the tape, from its last run */
    struct zs_pieces *pieces;
    struct zs_polynomial *polynomial;  /* or NULL */
    struct zs_quotient *quotients;     /* a list of the 0 / 0 quotients that have limits, in tape order */
    struct zs_quotient *next_quotient; /* the next of them that a run will meet */
    /* Unless it is NULL, a run calls this on each value that it has just worked out. */
    void (*narrow_value)(struct zs_equation *equation, uint32_t value);
    struct zs_precision_state *precise; /* NULL until the precision is raised */
    bool is_for_picture;  /* Terms that f64 cannot tell from 0 at one point are assumed to vanish together. */
    bool fills_in_limits; /* a 0 / 0 that has a limit counts as defined and continuous; only for ranges */
    bool finitely_many_roots; /* f was found to be a polynomial other than 0 */
    uint64_t work;            /* operations so far */
} zs_equation;

/* ---- equation.c ---- */

/* Borrows the model. Release the equation also on failure. */
zs_status zs_equation_init(zs_equation *equation, const zs_model *model, const zs_settings *settings);
void zs_equation_release(zs_equation *equation);

/* Sets up the equation of any node, for zs_equation_range and zs_equation_slopes only. Release the layout
 * also on failure. */
zs_status zs_equation_lay_out(zs_equation *equation, const zs_graph *graph, zs_node_id root,
                              const zs_settings *settings);
void zs_equation_release_layout(zs_equation *equation);

zs_enclosure zs_equation_range(zs_equation *equation, const zs_box *box);
svna_f64_slopes zs_equation_slopes(zs_equation *equation, const zs_box *box);

/* One operation. `integer` is as in an instruction. */
void zs_equation_operate(zs_equation *equation, zs_op op, const svna_f64_slopes *const x[3], int integer,
                         svna_f64_slopes *z);
zs_enclosure zs_equation_apply(zs_equation *equation, zs_op op, const zs_enclosure x[3], int integer);

/* ---- equation_pieces.c ---- */

zs_status zs_pieces_init(zs_equation *equation);

/* Whether f is proven to have no zero in the box, although its range may contain 0. That happens if f passes
 * 0 only at a pole or a jump, or if it underflows. */
bool zs_pieces_miss_zero(zs_equation *equation, const zs_box *box);

enum { ZS_MOST_PIECES = 4 };

/* Every value that f takes in a box lies in one of these. With none, it is defined nowhere there. */
typedef struct zs_ranges {
    zs_enclosure at[ZS_MOST_PIECES];
    int count;
    bool never_zero; /* even if one of them holds 0 */
} zs_ranges;

/* Encloses f in a few intervals. Unlike zs_pieces_miss_zero, it also handles a 0 / 0 along any axis, powers
 * of negative numbers, and jumps that coincide. */
zs_ranges zs_pieces_enclose(zs_equation *equation, const zs_box *box);

/* ---- equation_enclose.c ---- */

/* Encloses f on a box as tightly as it can without subdividing, in several intervals if f may be
 * discontinuous. *slopes gets the flags and the derivatives. */
zs_ranges zs_equation_enclose(zs_equation *equation, const zs_box *box, svna_f64_slopes *slopes);

/* ---- equation_limits.c ---- */

zs_status zs_quotients_init(zs_equation *equation);
void zs_quotients_release(zs_equation *equation);

/* ---- equation_precise.c ---- */

/* After this call, values at points and the expansions of polynomials use MPFR, so they lose no digits where
 * terms cancel. */
zs_status zs_equation_raise_precision(zs_equation *equation);
void zs_equation_lower_precision(zs_equation *equation);
/* Narrows f's range at a point. */
zs_enclosure zs_precise_value(zs_equation *equation, const zs_box *point, zs_enclosure f);
/* Sets the coefficients of a maximal zs_polynomial about that centre. The precision must have been raised. */
void zs_precise_shift(zs_equation *equation, uint32_t value, double centre);

/* ---- equation_polynomial.c ---- */

enum { ZS_MOST_DEGREE = 128 };

/* In an equation in one unknown, each value of the tape is split into a polynomial and a rest. Sums split
 * term by term, and products of polynomials are polynomials. Any other value is all rest. */
typedef enum zs_split { ZS_ALL_POLYNOMIAL, ZS_SUM_WITH_REST, ZS_ALL_REST } zs_split;

/* One for each value of the tape. The coefficients follow in the same allocation. */
typedef struct zs_polynomial {
    zs_split split;
    int degree;      /* at least the true one */
    bool is_summed;  /* it has terms that could cancel */
    bool is_maximal; /* it is worth expanding, and is f or an operand of a ZS_ALL_REST value */
    bool is_needed;  /* it is maximal, or part of a maximal value */
    size_t first;    /* the place of its coefficients among those of all values */
    zs_enclosure *c;
    svna_f64_slopes rest; /* on the last box */
} zs_polynomial;

/* Sets `polynomial` if f has a single unknown, and is or contains a polynomial that is worth expanding. */
zs_status zs_polynomial_init(zs_equation *equation);

/* An upper bound on the degrees of those polynomials, or 0 if there are none. */
int zs_polynomial_degree(const zs_equation *equation);
/* Whether f itself is such a polynomial. */
bool zs_polynomial_is_whole(const zs_equation *equation);

/* Narrows f and its derivative on the box, from their expansions about the centre. It must follow
 * zs_equation_slopes on that box. */
void zs_polynomial_narrow(zs_equation *equation, const zs_box *box, const zs_box *centre, svna_f64_slopes *f);

#endif
