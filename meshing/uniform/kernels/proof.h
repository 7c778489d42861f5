/* Whether the mesh has the surface's topology in a cell, by the test of Plantinga and Vegter ("Isotopic
 * approximation of implicit curves and surfaces", 2004). Both back ends run this code.
 *
 * Let L be trilinear in each cell, with f's values at the corners, and let G enclose f's gradient on a closed
 * cell, with both sides of any kink. L's partials are means of difference quotients along the cell's edges,
 * so its gradient is in G too. Suppose that in each active cell any two vectors of G have a positive inner
 * product. At any point, a gradient of f is in the G of every cell there, so f, L and every mix of the two
 * increase along it. In a discarded cell no mix has a zero. So 0 is a regular value of all the mixes, and the
 * zeros of f and of L are isotopic. The same test on the box's faces and edges, with the partials along them,
 * carries the caps along.
 *
 * The test also makes L monotone along some axis, so its zeros in a cell are one disc for each loop on the
 * faces. The mesh has the same loops, except that it may join the other two corners of a face whose signs
 * alternate. That face lies across the monotone axis, and if the faces opposite it have one sign each, either
 * choice gives one disc in the two cells.
 *
 * Where a corner's sign is not proven, f is within some `slack` of 0. L then takes a value of the mesh's sign
 * that is as near 0 as we like, and G is widened by what that can do to a difference quotient. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_PROOF_H
#define ZS_MESHING_UNIFORM_KERNELS_PROOF_H

#include "engine/kernels/parts.h"
#include "meshing/uniform/kernels/block.h"

/* Round 0 tests the whole block, which is usually enough. Round 1 tests each cell, and the other rounds test
 * the 26 faces, edges and corners that a cell may share with the box. */
enum { ZS_PROOF_ROUNDS = 28 };

typedef struct zs_proof {
    const float *slack;    /* For each block, the greatest slack of the corners it settled. Optional. */
    uint8_t *out_of_range; /* For each block, whether a cell failed by leaving its tape's exact range. */
    uint8_t *unresolved;   /* For each block, a mask of cells. */
    /* For each block with unresolved cells, byte k is the mask of the cells in which f may both rise and fall
     * along axis k. */
    uint32_t *turning;
    double half[3];       /* Roughly half a cell's sides. Any metric that all cells share will do. */
    double shortening[3]; /* How many times shorter than that the last cell along each axis may be. */
} zs_proof;

ZS_INLINE unsigned zs_cells_of_corners(uint32_t low_corners) {
    return (low_corners & 3) | (low_corners >> 1 & 0xc) | (low_corners >> 5 & 0x30) |
           (low_corners >> 6 & 0xc0);
}

ZS_INLINE unsigned zs_cells_to_prove(const zs_blocks *blocks, uint32_t block) {
    return blocks->active[block] & ~(unsigned)blocks->inside[block];
}

/* The cells with a face whose signs alternate, opposite one that has both signs. */
ZS_INLINE unsigned zs_ambiguous_cells(uint32_t negative) {
    uint32_t ambiguous = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const unsigned du = zs_corner_stride((axis + 1) % 3), dv = zs_corner_stride((axis + 2) % 3),
                       dw = zs_corner_stride(axis);
        const uint32_t u = negative ^ negative >> du, v = negative ^ negative >> dv,
                       across = negative ^ negative >> (du + dv);
        const uint32_t alternate = u & v & ~across, mixed = u | v | across;
        ambiguous |= (alternate & mixed >> dw) | (alternate >> dw & mixed);
    }
    return zs_cells_of_corners(ambiguous);
}

/* The greatest slack of a block's corners. A corner whose owner the links do not lead to has the sign of a
 * discarded cell, and so has no slack. */
ZS_INLINE float zs_block_slack(const zs_blocks *blocks, const zs_proof *proof, uint32_t block) {
    float slack = 0;
    for (unsigned axes = 0; axes < 8 && proof->slack; axes++) {
        const uint32_t owner = zs_block_beyond(blocks, block, axes);
        if (owner != blocks->count && proof->slack[owner] > slack) slack = proof->slack[owner];
    }
    return slack;
}

/* A block's `passing` mask has a bit for each cell that has not failed yet, one for the block as a whole, and
 * one that stays set while no cell has left the exact range, in which a pruned tape equals f. */
enum { ZS_WHOLE_BLOCK = 1 << 8, ZS_IN_RANGE = 1 << 9 };

ZS_INLINE unsigned zs_initially_passing(const zs_blocks *blocks, uint32_t block) {
    const unsigned cells = zs_cells_to_prove(blocks, block) & ~zs_ambiguous_cells(blocks->negative[block]);
    return ZS_IN_RANGE | (cells ? cells | ZS_WHOLE_BLOCK : 0);
}

/* The bits of `passing` that have a part to test in that round. */
ZS_INLINE unsigned zs_tasks_in_round(const zs_blocks *blocks, uint64_t key, unsigned passing, int round) {
    if (round < 2) return !round ? passing & ZS_WHOLE_BLOCK : passing & ZS_WHOLE_BLOCK ? 0 : passing & 0xff;
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    unsigned cells = passing & 0xff, faces = (unsigned)round - 1;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++, faces /= 3) {
        const unsigned second = zs_second_children(axis);
        if (faces % 3 == 1) cells &= shape.first >> axis & 1 ? ~second : 0;
        if (faces % 3 == 2)
            cells &= !(shape.last >> axis & 1) ? 0 : blocks->halved >> axis & 1 ? ~second : second;
    }
    return cells;
}

ZS_INLINE unsigned zs_part_in_round(unsigned cell, int round) {
    unsigned part = 0, faces = round ? (unsigned)round - 1 : 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++, faces /= 3) {
        const unsigned face = faces % 3 == 1 ? ZS_PART_LOW_FACE : faces % 3 == 2 ? ZS_PART_HIGH_FACE : 0;
        part |= (!round ? ZS_PART_WHOLE : face ? face : (cell >> axis & 1) * ZS_PART_SECOND) << 4 * axis;
    }
    return part;
}

/* A part passes if no mix has a zero in it, or by the test above along the axes in which it extends.
 * Bound:    no cell is shorter than 2 half / shortening, so in units of 2 half a difference quotient moves by
 *           at most 2 slack shortening. Taking 3 for 2 covers the rounding of those terms.
 * Rounding: the ends move outward by 2^-50 of their size, and the two sums have only terms of one sign, so
 *           2^-40 of the one and 2^-1000 cover the rest. After an overflow or a NaN the test fails. */
ZS_INLINE int zs_part_passes(const zs_proof *proof, const zs_part_bounds *bounds, unsigned part,
                             double slack) {
    if (bounds->f.flags & (SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS)) return 0;
    if (bounds->f.lo > slack || bounds->f.hi < -slack) return 1;
    double gain = 0, loss = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (part >> 4 * axis & (ZS_PART_LOW_FACE | ZS_PART_HIGH_FACE)) continue;
        double lo = bounds->lo[axis] * 2 * proof->half[axis], hi = bounds->hi[axis] * 2 * proof->half[axis];
        const double widening =
            3 * proof->shortening[axis] * slack + 0x1p-50 * (hi > -lo ? hi : -lo) + 0x1p-1000;
        lo -= widening;
        hi += widening;
        if (lo > 0 || hi < 0)
            gain += lo > 0 ? lo * lo : hi * hi;
        else
            loss += -lo * hi;
    }
    return gain > loss * (1 + 0x1p-40) + 0x1p-1000;
}

/* The bits that `passing` loses by testing the part for `bit`. A pruned tape has f's gradient only where its
 * magnitude is below exact_range. It has f's sign everywhere, and if the slack is below exact_range, it is
 * further from 0 than the slack wherever f is. */
ZS_INLINE unsigned zs_failed_bits(const zs_proof *proof, const zs_part_bounds *bounds, unsigned part,
                                  double slack, double exact_range, unsigned bit) {
    if (!(slack < exact_range) || !zs_part_passes(proof, bounds, part, slack)) return 1u << bit;
    const double lo = bounds->f.lo, hi = bounds->f.hi;
    if (lo > slack || hi < -slack || (-exact_range < lo && hi < exact_range) || exact_range > 0x1p1023)
        return 0;
    return 1u << bit | (1u << bit == ZS_WHOLE_BLOCK ? 0 : ZS_IN_RANGE);
}

/* The bits of a block's `turning` mask that a cell gets from its bounds. Across a break f may turn any way.
 */
ZS_INLINE uint32_t zs_turning_bits(const zs_part_bounds *bounds, unsigned cell) {
    const int breaks = (bounds->f.flags & (SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS)) != 0;
    uint32_t bits = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) bits |=
        (uint32_t)(breaks || !(bounds->lo[axis] >= 0 || bounds->hi[axis] <= 0)) << 8 * axis;
    return bits << cell;
}

/* An ambiguous cell was not enclosed, so f may turn any way in it. */
ZS_INLINE void zs_record_proof(const zs_blocks *blocks, const zs_proof *proof, uint32_t block,
                               unsigned passing, uint32_t turning) {
    const unsigned unresolved = zs_cells_to_prove(blocks, block) & ~passing;
    proof->out_of_range[block] = !(passing & ZS_IN_RANGE);
    proof->unresolved[block] = (uint8_t)unresolved;
    if (unresolved) proof->turning[block] = turning | zs_ambiguous_cells(blocks->negative[block]) * 0x010101u;
}

#endif
