/* Defines the kinds of question that a kernel can ask about f, and their answers, in one precision. This is a
 * body over svna's scalar primitives. Include lattice.inl first. */
#include "engine/kernels/affine_bound.inl"

typedef struct SV(vector) {
    SV(real) at[3];
} SV(vector);

/* An approximation of f at a point. */
typedef SV(vector) SV(value_question);
typedef SV(real) SV(value_answer);

/* An approximation of f's gradient at a point, times the context's point_error. */
typedef SV(vector) SV(gradient_question);
typedef SV(vector) SV(gradient_answer);

/* An enclosure of f at a corner of the grid, or beside one. */
typedef zs_corner_point SV(corner_question);
typedef struct SV(corner_answer) {
    SV(interval) f;
    double exact_range; /* Copied from the zs_program that was run. */
} SV(corner_answer);

/* The affine form of f on a child in 3D. The part is the child's number. */
typedef zs_cell_part SV(cell_question);
typedef SV(affine_bound) SV(cell_answer);

/* How much of a child lies in the solid. The part is its number, with bit 3 + k set if the box cuts it along
 * axis k. */
typedef zs_cell_part SV(fill_question);
typedef zs_fill SV(fill_answer);

/* Enclosures of f and its gradient on a part of a cell in 3D, as parts.h numbers them. */
typedef zs_cell_part SV(part_question);
typedef zs_part_bounds SV(part_answer);

/* The affine form of f along a segment. */
typedef SV(segment) SV(segment_question);
typedef SV(affine_bound) SV(segment_answer);
