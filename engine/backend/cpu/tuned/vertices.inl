/* The body of vertices.c for one precision. Its functions take at most BATCH vertices. */
#include "engine/kernels/lattice.inl"
#include "meshing/uniform/kernels/vertex.inl"

static void SV(list_positions)(const zs_placer *placer) {
    const zs_frame *frame = &placer->placement->context.frame;
    SV(real) *positions = placer->positions.data;
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i <= frame->last[axis] + 1; i++)
            positions[axis * placer->stride + i] = SV(corner_position)(frame, axis, i);
}

/* `ends` and `f` hold the two ends of each edge side by side, so that a vector's points are close together.
 */
typedef struct SV(edges) {
    size_t count;
    zs_site sites[BATCH];
    SV(real) ends[3][2 * BATCH], f[2 * BATCH];
    SV(real) shares[BATCH]; /* How far along each edge its vertex lies, from 0 to 1. */
} SV(edges);

/* The root searches, as a structure of arrays. */
typedef struct SV(searches) {
    SV(real) lo[BATCH], hi[BATCH], f_lo[BATCH], f_hi[BATCH];
    int tries[BATCH], aside[BATCH], constant_end[BATCH];
    uint32_t edge[BATCH], along[BATCH], negative[BATCH];
    SV(real)
    line[3][BATCH], from[BATCH], to[BATCH]; /* A point on the search line, and the edge's ends on it. */
} SV(searches);

ZS_INLINE SV(search) SV(search_at)(const SV(searches) * all, size_t n) {
    return (SV(search)){{all->lo[n], all->hi[n], all->f_lo[n], all->f_hi[n], all->tries[n]},
                        all->aside[n],
                        all->constant_end[n]};
}

ZS_INLINE void SV(search_put)(SV(searches) * all, size_t n, SV(search) s) {
    const SV(bracket) b = s.bracket;
    all->lo[n] = b.lo;
    all->hi[n] = b.hi;
    all->f_lo[n] = b.f_lo;
    all->f_hi[n] = b.f_hi;
    all->tries[n] = b.tries;
    all->aside[n] = s.aside;
    all->constant_end[n] = s.constant_end;
}

ZS_INLINE void SV(searches_start)(SV(searches) * all, const zs_frame *frame, const SV(edges) * e) {
    for (size_t i = 0; i < e->count; i++) {
        const zs_site site = e->sites[i];
        SV(search_put)(all, i, SV(search_start)(site, e->f[2 * i], e->f[2 * i + 1]));
        all->edge[i] = (uint32_t)i;
        all->along[i] = site.along;
        all->negative[i] = site.negative;
    }
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < e->count; i++) all->line[axis][i] = e->ends[axis][2 * i];
    for (size_t i = 0; i < e->count; i++) {
        const SV(real) *ends = e->ends[all->along[i] % ZS_ON_CORNER];
        all->from[i] = ends[2 * i];
        all->to[i] = ends[2 * i + 1];
        for (int axis = 0; all->aside[i] && axis < 3; axis++)
            all->line[axis][i] += SV(search_offset)(frame, e->sites[i], axis);
    }
}

/* Records every search's current result, and compacts the unfinished ones. Returns their number. */
ZS_INLINE size_t SV(searches_retire)(SV(searches) * all, size_t count, SV(edges) * e) {
    SV(real) shares[BATCH];
    uint32_t undefined[BATCH], done[BATCH];
    for (size_t n = 0; n < count; n++) {
        const SV(search) s = SV(search_at)(all, n);
        zs_site site = {.along = all->along[n], .negative = all->negative[n]};
        shares[n] = SV(search_result)(&s, &site);
        undefined[n] = site.undefined;
        done[n] = (uint32_t)SV(search_is_done)(&s);
    }
    uint16_t open[BATCH];
    size_t left = 0;
    for (size_t n = 0; n < count; n++) {
        e->shares[all->edge[n]] = shares[n];
        e->sites[all->edge[n]].undefined = undefined[n];
        open[left] = (uint16_t)n;
        left += !done[n];
    }
    for (size_t i = 0; i < left; i++) {
        const size_t n = open[i];
        SV(search_put)(all, i, SV(search_at)(all, n));
        all->edge[i] = all->edge[n];
        all->along[i] = all->along[n];
        all->negative[i] = all->negative[n];
        all->from[i] = all->from[n];
        all->to[i] = all->to[n];
        for (int axis = 0; axis < 3; axis++) all->line[axis][i] = all->line[axis][n];
    }
    return left;
}

/* Searches all the edges in lockstep. A finished search keeps its state until a quarter have finished, which
 * makes compacting the others worthwhile. */
ZS_CLONED static void SV(find_roots)(const zs_placer *placer, const zs_evaluator *evaluator, SV(edges) * e) {
    SV(searches) all;
    SV(searches_start)(&all, &placer->placement->context.frame, e);
    for (size_t count = e->count; count;) {
        SV(real) points[3][BATCH], tried[BATCH], f[BATCH];
        for (size_t n = 0; n < count; n++) {
            const SV(search) s = SV(search_at)(&all, n);
            tried[n] = SV(search_next)(&s);
            const SV(real) place = SV(point_between)(all.from[n], all.to[n], tried[n], 0);
            SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
                const SV(real) beside = all.line[axis][n];
                points[axis][n] = axis == all.along[n] ? place : beside;
            }
        }
        placer->job.interpreter->values(evaluator, (const void *const[3]){points[0], points[1], points[2]},
                                        count, f);
        unsigned open = 0;
        for (size_t n = 0; n < count; n++) {
            const SV(search) old = SV(search_at)(&all, n);
            SV(search) s = old;
            SV(search_learn)(&s, (zs_site){.negative = all.negative[n]}, tried[n], f[n]);
            const int done = SV(search_is_done)(&old);
            SV(bracket) *b = &s.bracket;
            b->lo = done ? old.bracket.lo : b->lo;
            b->f_lo = done ? old.bracket.f_lo : b->f_lo;
            b->hi = done ? old.bracket.hi : b->hi;
            b->f_hi = done ? old.bracket.f_hi : b->f_hi;
            s.constant_end = done ? old.constant_end : s.constant_end;
            SV(search_put)(&all, n, s);
            open += !SV(search_is_done)(&s);
        }
        if (4 * (size_t)open <= 3 * count) count = SV(searches_retire)(&all, count, e);
    }
}

ZS_CLONED static void SV(place_vertices)(const zs_placer *placer, const zs_evaluator *evaluator,
                                         uint64_t first, size_t count) {
    const zs_vertex_job *placement = placer->placement;
    const size_t size = placement->doubles ? 3 * sizeof(double) : 3 * sizeof(float), stride = placer->stride;
    const SV(real) *positions = placer->positions.data;
    char *vertices = (char *)placement->vertices + first * size;

    SV(edges) e;
    e.count = count;
    for (size_t i = 0; i < count; i++) {
        const zs_site site = e.sites[i] = zs_site_from(zs_vertex_storage(placement, first + i));
        SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            e.ends[axis][2 * i] = positions[axis * stride + site.corner[axis]];
            e.ends[axis][2 * i + 1] = positions[axis * stride + site.corner[axis] + (axis == site.along)];
        }
    }
    placer->job.interpreter->values(evaluator, (const void *const[3]){e.ends[0], e.ends[1], e.ends[2]},
                                    2 * count, e.f);
    if (placer->refined) {
        SV(find_roots)(placer, evaluator, &e);
    } else {
        for (size_t i = 0; i < count; i++) e.shares[i] = SV(crossing)(e.f[2 * i], e.f[2 * i + 1]);
        for (size_t i = 0; placement->undefined && i < count; i++)
            e.sites[i].undefined = !SV(is_number)(e.f[2 * i]) || !SV(is_number)(e.f[2 * i + 1]);
    }

    const bool doubles = SVNA_BITS == 64 && placement->doubles;
    for (size_t i = 0; i < count; i++) {
        SV(real) *ends = e.ends[e.sites[i].along % ZS_ON_CORNER]; /* A corner is an edge of length zero. */
        const SV(real) margin = (SV(real))zs_vertex_margin(placement, e.sites[i]);
        ends[2 * i] = SV(point_between)(ends[2 * i], ends[2 * i + 1], e.shares[i], margin);
    }
    for (size_t i = 0; doubles && i < count; i++)
        memcpy(vertices + i * size, (double[3]){e.ends[0][2 * i], e.ends[1][2 * i], e.ends[2][2 * i]},
               3 * sizeof(double));
    for (size_t i = 0; !doubles && i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            memcpy(vertices + (3 * i + axis) * sizeof(float), &(float){(float)e.ends[axis][2 * i]},
                   sizeof(float));
    for (size_t i = 0; placement->undefined && i < count; i++)
        placement->undefined[first + i] = (uint8_t)e.sites[i].undefined;
    for (size_t i = 0; placement->normals && i < count; i++)
        zs_site_store(e.sites[i], placement->normals + 3 * (first + i));
}

ZS_CLONED static void SV(compute_normals)(const zs_placer *placer, const zs_evaluator *evaluator,
                                          uint64_t first, size_t count) {
    const zs_vertex_job *placement = placer->placement;
    SV(real) columns[3][BATCH];
    for (size_t i = 0; i < count; i++) SVNA_UNROLL for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = 3 * (first + i) + axis;
            columns[axis][i] = placement->doubles ? (SV(real))((const double *)placement->vertices)[at]
                                                  : ((const float *)placement->vertices)[at];
        }
    placer->job.interpreter->gradients(evaluator, (void *const[3]){columns[0], columns[1], columns[2]}, count,
                                       placement->context.point_error);
    int directed[BATCH];
    for (size_t i = 0; i < count; i++) {
        SV(real) n[3] = {columns[0][i], columns[1][i], columns[2][i]};
        directed[i] = SV(normalise)(n);
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) columns[axis][i] = n[axis];
    }
    char *normals = (char *)placement->normals + first * 3 * sizeof(float);
    for (size_t i = 0; i < count; i++, normals += 3 * sizeof(float)) {
        SV(real) n[3] = {columns[0][i], columns[1][i], columns[2][i]};
        SV(normal_from)
        (&placement->context.frame, zs_site_from(placement->normals + 3 * (first + i)), directed[i], n);
        memcpy(normals, (float[3]){(float)n[0], (float)n[1], (float)n[2]}, 3 * sizeof(float));
    }
}
