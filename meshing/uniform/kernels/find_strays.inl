/* The loop kernel that finds stray cells, by looking for the witnesses of strays.h. It proves nothing: a
 * witness is a point at which f was evaluated, and one may be missed.
 *
 * A compass search descends towards the other sign. From a witness, a chord is then followed both ways along
 * each axis of the region. A chord that ends within the cell gives two normals of the surface. From those
 * comes the angle at which the feature tapers, which is 0 for a wall, a gap or a pin.
 *
 * That needs f64. In f32 the kernel only screens the groups: it leaves nothing to search in one whose compass
 * searches all end early without a witness, or whose budget is spent, and leaves any other as it was. */
#include "meshing/uniform/kernels/jobs.h"
#include "meshing/uniform/kernels/strays.h"
#include "meshing/uniform/kernels/tears.h"

#ifndef ZS_STRAY_BUDGET
#define ZS_STRAY_BUDGET 64 /* After this many steps of compass searches, a group starts no other region. */
/* The stages of a region's search. All but the last two ask a question. */
enum {
    ZS_AT_CENTRE,
    ZS_AT_COMPASS,
    ZS_AT_FACE,
    ZS_ON_CHORD,
    ZS_AT_SLOPE_X,
    ZS_AT_SLOPE_Y,
    ZS_AT_SLOPE_Z,
    ZS_HAS_WITNESS,
    ZS_HAS_NONE
};
#endif

/* Positions are fractions of the cell. A height is f with the sign that makes it positive at the region's
 * corners. A way is twice an axis, plus 1 for the direction up that axis. */
typedef struct SV(find_strays_state) {
    uint64_t parent, regions; /* `regions` are those of the block that remain to be searched. */
    uint32_t first, block;    /* The group's first block, and the current one. */
    bool is_whole;            /* The mesh has been found not to be torn near the group. */
    int asked, stage, way;
    unsigned axes;
    bool is_inside;       /* The region's corners are negative. */
    bool is_bare;         /* All the block's corners have one sign. */
    SV(vector) low, side; /* The cell's low corner and its sides. */
    /* The compass search. `rise` estimates how much f changes over a step. */
    SV(vector) centre;
    SV(real) height, step, rise, new_rise, lowest, move;
    bool has_moved;
    /* A chord's end lies between these distances from the centre. */
    SV(real) inner, outer, inner_height;
    int bisections;
    unsigned ends; /* The ways in which a normal was found. */
    SV(vector) normals[6];
} SV(find_strays_state);

/* Moves to the first way from `way` on that is along an axis of the region, if there is one. */
ZS_INLINE bool SV(stray_way)(SV(find_strays_state) * s, int way) {
    s->way = way;
    while (s->way < 6 && !(s->axes >> s->way / 2 & 1)) s->way++;
    return s->way < 6;
}

/* Starts on the next region of the group. Returns false if there is none. */
ZS_INLINE bool SV(stray_region)(const zs_stray_job *job, SV(find_strays_state) * s) {
    const zs_blocks *blocks = &job->blocks;
    while (!s->regions && zs_continues_group(blocks, s->block + (uint64_t)1))
        s->regions = zs_regions_to_search(blocks, &job->proof, ++s->block);
    if (!s->regions || s->asked > ZS_STRAY_BUDGET) {
        if (SVNA_BITS == 32) zs_clear_regions(blocks, &job->proof, s->first);
        return false;
    }
    const unsigned owner = zs_lowest_bit(s->regions) % 8;
    s->axes = zs_lowest_bit(s->regions) / 8;
    s->regions &= s->regions - 1;
    /* The region is searched from the cell at whose low corner it starts, as that is where nudges go. */
    const unsigned cell = owner ^ (~s->axes & 7);
    const uint32_t block = zs_block_beyond(blocks, s->block, owner & ~s->axes);
    s->parent = blocks->keys[block];
    const uint32_t in_box = zs_block_shape_of(blocks, s->parent).in_box,
                   negative = blocks->negative[block] & in_box;
    s->is_inside = zs_cells_of_corners(negative) >> cell & 1;
    s->is_bare = !negative || negative == in_box;
    const zs_frame *frame = &job->context.frame;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t index = 2 * (uint32_t)zs_parent_index(s->parent, 3, axis) + (cell >> axis & 1);
        const SV(real) low = SV(corner_position)(frame, axis, index),
                       side = SV(corner_position)(frame, axis, index + 1) - low;
        /* Moving in by a nudge keeps the points off the round numbers at which f may be 0 or 0 / 0. */
        s->low.at[axis] = low + side * zs_nudge_within(0, axis, 0, 0) / 2;
        s->side.at[axis] = side * SVNA_K(1 - 0x1p-14);
        s->centre.at[axis] = s->axes >> axis & 1 ? SVNA_K(0.5) : 0;
    }
    s->stage = ZS_AT_CENTRE;
    s->step = SVNA_K(0.25);
    s->rise = 0;
    return true;
}

ZS_INLINE bool SV(find_strays_start)(const zs_stray_job *job, uint64_t block, SV(find_strays_state) * s,
                                     ZS_UNUSED zs_no_sums *sums) {
    if (zs_continues_group(&job->blocks, block)) return false;
    s->first = s->block = (uint32_t)block;
    s->regions = zs_regions_to_search(&job->blocks, &job->proof, s->block);
    s->asked = s->way = 0;
    s->is_whole = false;
    s->inner = s->outer = 0;
    return SV(stray_region)(job, s);
}

/* The distance from the centre to the cell's face in the current way. */
ZS_INLINE SV(real) SV(stray_room)(const SV(find_strays_state) * s) {
    const SV(real) at = s->centre.at[s->way / 2];
    return s->way % 2 ? 1 - at : at;
}

/* The signed distance from the centre to the compass point in the current way, which stays in the cell. */
ZS_INLINE SV(real) SV(stray_stride)(const SV(find_strays_state) * s) {
    const SV(real) length = SV(min)(s->step, SV(stray_room)(s));
    return s->way % 2 ? length : -length;
}

#undef ZS_SLOPE_STEP
#define ZS_SLOPE_STEP SVNA_K(0x1p-20)

ZS_INLINE SV(vector) SV(find_strays_ask)(ZS_UNUSED const zs_stray_job *job, const SV(find_strays_state) * s) {
    const SV(real) along = s->stage == ZS_AT_FACE    ? s->outer
                           : s->stage == ZS_ON_CHORD ? (s->inner + s->outer) / 2
                                                     : s->inner;
    const SV(real) shift = s->stage == ZS_AT_CENTRE    ? 0
                           : s->stage == ZS_AT_COMPASS ? SV(stray_stride)(s)
                           : s->way % 2                ? along
                                                       : -along;
    SV(vector) point;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const SV(real) at = s->centre.at[axis] + (axis == s->way / 2 ? shift : 0) +
                            (s->stage == ZS_AT_SLOPE_X + axis ? ZS_SLOPE_STEP : 0);
        point.at[axis] = s->low.at[axis] + at * s->side.at[axis];
    }
    return point;
}

ZS_INLINE SV(real) SV(stray_dot)(SV(vector) a, SV(vector) b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

/* Returns the square of the distance from 0 to the convex hull of the normals. For a wedge or a cone, that
 * distance is the sine of half its angle. This is Gilbert's iteration, whose point stays in the hull. */
ZS_INLINE SV(real) SV(stray_taper)(const SV(find_strays_state) * s) {
    if (!s->ends) return 1;
    SV(vector) point = s->normals[zs_lowest_bit(s->ends)];
    SVNA_NO_UNROLL for (int round = 0; round < 16; round++) {
        const SV(real) square = SV(stray_dot)(point, point);
        SV(real) least = square;
        SV(vector) towards = point;
        for (unsigned rest = s->ends; rest; rest &= rest - 1) {
            const SV(vector) normal = s->normals[zs_lowest_bit(rest)];
            const SV(real) dot = SV(stray_dot)(point, normal);
            if (!(dot < least)) continue;
            least = dot;
            towards = normal;
        }
        if (least >= SVNA_K(0.99) * square) break;
        const SV(real) share = SV(min)((square - least) / (square - 2 * least + 1), 1);
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) point.at[axis] +=
            share * (towards.at[axis] - point.at[axis]);
    }
    return SV(stray_dot)(point, point);
}

/* A taper of under 15 degrees always counts, since the mesh then loses four cells or more of its length. One
 * of under 60 degrees is a knife edge. */
ZS_INLINE bool SV(stray_counts)(const zs_stray_job *job, SV(find_strays_state) * s) {
    const SV(real) taper = SV(stray_taper)(s);
    if (taper < SVNA_K(0.017) || zs_is_far_from_mesh(&job->blocks, job->tree, s->block)) return true;
    if (taper >= SVNA_K(0.25) || s->is_whole) return false;
    s->is_whole = !zs_is_torn(&job->blocks, job->tree, job->blocks.keys[s->first]);
    return !s->is_whole;
}

/* Starts on the end of a chord in the first way from `way` on, if there is one. */
ZS_INLINE void SV(stray_chord)(SV(find_strays_state) * s, int way) {
    s->stage = SV(stray_way)(s, way) ? ZS_AT_FACE : ZS_HAS_WITNESS;
    if (s->stage != ZS_AT_FACE) return;
    s->inner = 0;
    s->outer = SV(stray_room)(s);
    s->inner_height = s->height;
    s->bisections = 0;
}

ZS_INLINE void SV(stray_round)(SV(find_strays_state) * s) {
    s->stage = ZS_AT_COMPASS;
    s->lowest = s->height;
    s->new_rise = s->move = 0;
    s->has_moved = false;
    (void)SV(stray_way)(s, 0);
}

/* Ends a round of the compass search. In a face or a cell, the search goes on from a witness to the middle of
 * its feature, so that the chords through a pin are diameters.
 *
 * Without a witness, the search ends when f is too far from 0 for its slope, or within 2^-13 of a cell of it,
 * as where faces coincide. Where the mesh does not enter the block, f may be flat around a small feature. So
 * the group's first searches there take finer steps, and on a plateau start again elsewhere. */
ZS_INLINE void SV(stray_round_end)(SV(find_strays_state) * s) {
    s->rise = SV(max)(s->rise, s->new_rise);
    const bool is_spent = s->asked > 3 * ZS_STRAY_BUDGET,
               is_thorough = s->is_bare && s->asked < ZS_STRAY_BUDGET / 2;
    const bool is_centred = zs_popcount(s->axes) == 1 || (!s->has_moved && 16 * s->new_rise < -s->height);
    const bool is_hopeless = s->height > 2 * s->rise && !(is_thorough && s->step > SVNA_K(0x1p-5));
    const bool only_touches = s->height * s->step < SVNA_K(0x1p-13) * s->rise;
    if (SVNA_BITS == 32 && (s->height < 0 || s->rise == 0 || s->step < SVNA_K(0x1p-8))) {
        s->stage = ZS_HAS_WITNESS; /* It may have one. */
    } else if (s->height < 0 && (is_centred || is_spent)) {
        s->ends = 0;
        SV(stray_chord)(s, 0);
    } else if (s->rise == 0 && is_thorough) {
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            const SV(real) at = s->centre.at[axis] + zs_nudge_within(0, axis, 0, 2);
            if (s->axes >> axis & 1) s->centre.at[axis] = at < 1 ? at : at - 1;
        }
        s->stage = ZS_AT_CENTRE;
    } else if (s->height > 0 && (is_hopeless || only_touches || is_spent)) {
        s->stage = ZS_HAS_NONE;
    } else {
        const SV(real) factor = s->has_moved ? 1 : SVNA_K(0.5);
        s->step *= factor;
        s->rise *= factor;
        SV(stray_round)(s);
    }
}

/* After both points of an axis, the centre moves to the lowest of the three. */
ZS_INLINE void SV(stray_compass)(SV(find_strays_state) * s, SV(real) height) {
    s->new_rise = SV(max)(s->new_rise, SV(abs)(height - s->height));
    if (height < s->lowest) {
        s->lowest = height;
        s->move = SV(stray_stride)(s);
    }
    if (s->way % 2) {
        s->centre.at[s->way / 2] += s->move;
        s->has_moved |= s->move != 0;
        s->height = s->lowest;
        s->move = 0;
    }
    if (!SV(stray_way)(s, s->way + 1)) SV(stray_round_end)(s);
}

/* Turns the differences of heights at a chord's end into a normal. There is none if the slope does not
 * explain the change of sign, as at a jump. */
ZS_INLINE void SV(stray_normal)(SV(find_strays_state) * s) {
    SV(vector) *normal = &s->normals[s->way];
    const SV(real) slope = (s->way % 2 ? normal->at[s->way / 2] : -normal->at[s->way / 2]) / ZS_SLOPE_STEP;
    if (!(s->inner_height + 4 * (s->outer - s->inner) * slope > 0)) return;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) normal->at[axis] =
        normal->at[axis] / slope * (s->side.at[0] / s->side.at[axis]);
    const SV(real) length = SV(sqrt)(SV(stray_dot)(*normal, *normal));
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) normal->at[axis] /= length;
    if (SV(is_finite)(length)) s->ends |= 1u << s->way;
}

/* A chord that reaches the cell's face gives no normals, since the mesh may have its feature there. */
ZS_INLINE void SV(stray_follow)(SV(find_strays_state) * s, SV(real) height) {
    if (s->stage == ZS_AT_FACE && height < 0) {
        s->ends &= ~(1u << (s->way & ~1));
        SV(stray_chord)(s, (s->way | 1) + 1);
    } else if (s->stage == ZS_AT_FACE) {
        s->stage = ZS_ON_CHORD;
    } else if (s->stage == ZS_ON_CHORD) {
        const SV(real) middle = (s->inner + s->outer) / 2;
        if (height < 0) s->inner_height = height;
        s->inner = height < 0 ? middle : s->inner;
        s->outer = height < 0 ? s->outer : middle;
        if (4 * (s->outer - s->inner) <= s->inner || ++s->bisections == 18) s->stage = ZS_AT_SLOPE_X;
    } else {
        s->normals[s->way].at[s->stage - ZS_AT_SLOPE_X] = height - s->inner_height;
        if (s->stage++ < ZS_AT_SLOPE_Z) return;
        SV(stray_normal)(s);
        SV(stray_chord)(s, s->way + 1);
    }
}

ZS_INLINE bool SV(find_strays_use)(const zs_stray_job *job, SV(find_strays_state) * s, const SV(real) * f,
                                   ZS_UNUSED zs_no_sums *sums) {
    /* A point at which f is 0 or undefined is outside the solid, so a height is finite and never 0. */
    const SV(real) large = SV(largest)() / 8;
    const SV(real) value = *f == 0 ? 1 / large : *f < large ? SV(max)(*f, -large) : large;
    const SV(real) height = s->is_inside ? -value : value;
    s->asked += s->stage <= ZS_AT_COMPASS;
    if (s->stage == ZS_AT_CENTRE) {
        s->height = height;
        SV(stray_round)(s);
    } else if (s->stage == ZS_AT_COMPASS) {
        SV(stray_compass)(s, height);
    } else if (SVNA_BITS == 64) {
        SV(stray_follow)(s, height);
    }
    if (s->stage < ZS_HAS_WITNESS) return true;
    if (SVNA_BITS == 32) return s->stage == ZS_HAS_NONE && SV(stray_region)(job, s);
    if (s->stage == ZS_HAS_NONE || !SV(stray_counts)(job, s)) return SV(stray_region)(job, s);
    zs_mark_strays(&job->blocks, &job->proof, s->first, job->stray);
    return false;
}
