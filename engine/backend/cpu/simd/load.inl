/* Loads cells and points into SIMD lanes. Lanes past the end of a list repeat its first item. */

enum { MOST_PARENTS = ZS_STENCIL_ROOM / 2 * LANES };

typedef union lane_array {
    SV(real) vectors[ZS_STENCIL_ROOM];
    SV(scalar) lanes[ZS_STENCIL_ROOM * LANES];
} lane_array;

typedef union flag_array {
    SV(flags) vectors[ZS_STENCIL_ROOM / 2];
    SV(scalar_bits) lanes[MOST_PARENTS];
} flag_array;

/* Decodes Morton keys into lattice offsets, in whole vectors so that the compiler can vectorise it. */
SVNA_INLINE void decode(const zs_frame *restrict frame, int dimension, const zs_cell *restrict parents,
                        int vectors, lane_array *restrict offsets) {
    for (size_t i = 0; i < (size_t)vectors * LANES; i++) {
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            if (axis < dimension)
                offsets[axis].lanes[i] =
                    SV(parent_offset)(frame, dimension, zs_parent_index(parents[i], dimension, axis));
        }
    }
}

/* Loads as many parents as the stencil holds, and returns their number. */
static __attribute__((HOT)) size_t load_parents(const zs_evaluator *e, const zs_stencil *stencil,
                                                const zs_frame *frame, const zs_cell *parents, size_t count,
                                                lane_array offsets[3]) {
    const size_t room = (size_t)stencil->vectors * LANES;
    zs_cell padded[MOST_PARENTS];
    if (count < room) {
        for (size_t i = 0; i < room; i++) padded[i] = parents[i < count ? i : 0];
        parents = padded;
    }
    if (e->dimension == 3)
        decode(frame, 3, parents, stencil->vectors, offsets);
    else if (e->dimension == 2)
        decode(frame, 2, parents, stencil->vectors, offsets);
    else
        decode(frame, 1, parents, stencil->vectors, offsets);
    return count < room ? count : room;
}

/* Whether any of the parents may touch a face of the box, as far as their offsets tell. */
static inline bool near_faces(const zs_evaluator *e, const zs_frame *frame, const lane_array offsets[3]) {
    if (frame->clipped || frame->side > 1u << 22) return true;
    SV(real) farthest = SVNA_K(0);
    for (int axis = 0; axis < e->dimension; axis++)
        for (int v = 0; v < e->children->vectors; v++)
            farthest = SV(max)(SV(abs)(offsets[axis].vectors[v]), farthest);
    return SV(any)(SV(le)(SVNA_K((SV(scalar))frame->side - 2), farthest));
}

static inline zs_enclosure lane_enclosure(SV(interval) range, size_t lane) {
    return (zs_enclosure){range.lo[lane], range.hi[lane], (unsigned)range.flags[lane]};
}

/* Shrinks a stencil of points to the vectors that `count` points need. Returns how many points it takes. */
static inline size_t fit_points(zs_stencil *stencil, size_t count) {
    if (count >= (size_t)stencil->vectors * LANES) return (size_t)stencil->vectors * LANES;
    stencil->vectors = (int)((count + LANES - 1) / LANES);
    memset(stencil->count, stencil->vectors, sizeof stencil->count);
    return count;
}

static inline void load_column(const zs_stencil *stencil, const SV(scalar) * from, size_t count,
                               lane_array *column) {
    memcpy(column->lanes, from, count * sizeof *from);
    for (size_t i = count; i < (size_t)stencil->vectors * LANES; i++) column->lanes[i] = column->lanes[0];
}
