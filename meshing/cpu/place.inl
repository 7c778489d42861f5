/* The placer in one precision. Its functions take at most RUN vertices. */
#include "engine/lattice.inl"
#include "meshing/vertex.inl"

static void SV(list_positions)(const zs_placer *placer) {
    const zs_frame *frame = &placer->placement->values.frame;
    SV(real) *positions = placer->positions.data;
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i <= frame->last[axis] + 1; i++)
            positions[axis * placer->stride + i] = SV(corner_position)(frame, axis, i);
}

/* Each array holds the edges' first ends, and from `count` on their second. */
typedef struct SV(edges) {
    size_t count;
    zs_site sites[RUN];
    SV(real) ends[3][2 * RUN], f[2 * RUN];
    SV(real) shares[RUN]; /* of the way along each, where its vertex is */
} SV(edges);

/* Searches all the edges side by side, each until it is done. */
ZS_CLONED static void SV(find_roots)(const zs_placer *placer, const zs_evaluator *evaluator, SV(edges) * e) {
    const zs_frame *frame = &placer->placement->values.frame;
    SV(search) searches[RUN];
    SV(real) points[3][RUN], tried[RUN], f[RUN];
    uint16_t open[RUN] = {0};
    size_t count = 0;
    for (size_t i = 0; i < e->count; i++) {
        searches[i] = SV(search_start)(e->sites[i], e->f[i], e->f[e->count + i]);
        open[count] = (uint16_t)i, count += !SV(search_is_done)(&searches[i]);
    }
    while (count) {
        for (size_t n = 0; n < count; n++) {
            const size_t i = open[n], along = e->sites[i].along;
            tried[n] = SV(search_next)(&searches[i]);
            SVNA_UNROLL for (int axis = 0; axis < 3; axis++) points[axis][n] = e->ends[axis][i];
            for (int axis = 0; axis < 3 && searches[i].aside; axis++)
                points[axis][n] += SV(search_offset)(frame, e->sites[i], axis);
            points[along][n] =
                SV(point_between)(e->ends[along][i], e->ends[along][e->count + i], tried[n], 0);
        }
        placer->job.interpreter->values(evaluator, (const void *const[3]){points[0], points[1], points[2]},
                                        count, f);
        size_t left = 0;
        for (size_t n = 0; n < count; n++) {
            const uint16_t i = open[n];
            SV(search_learn)(&searches[i], e->sites[i], tried[n], f[n]);
            open[left] = i, left += !SV(search_is_done)(&searches[i]);
        }
        count = left;
    }
    for (size_t i = 0; i < e->count; i++) e->shares[i] = SV(search_result)(&searches[i], &e->sites[i]);
}

ZS_CLONED static void SV(place_run)(const zs_placer *placer, const zs_evaluator *evaluator, uint64_t first,
                                    size_t count) {
    const zs_placement *placement = placer->placement;
    const size_t size = placement->doubles ? 3 * sizeof(double) : 3 * sizeof(float), stride = placer->stride;
    const SV(real) *positions = placer->positions.data;
    char *vertices = (char *)placement->vertices + first * size;

    SV(edges) e;
    e.count = count;
    for (size_t i = 0; i < count; i++) {
        uint32_t words[3];
        memcpy(words, vertices + i * size, sizeof words);
        const zs_site site = e.sites[i] = zs_site_from(words);
        SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            e.ends[axis][i] = positions[axis * stride + site.corner[axis]];
            e.ends[axis][count + i] = positions[axis * stride + site.corner[axis] + (axis == site.along)];
        }
    }
    placer->job.interpreter->values(evaluator, (const void *const[3]){e.ends[0], e.ends[1], e.ends[2]},
                                    2 * count, e.f);
    if (placement->refined) {
        SV(find_roots)(placer, evaluator, &e);
    } else {
        for (size_t i = 0; i < count; i++) e.shares[i] = SV(crossing)(e.f[i], e.f[count + i]);
        for (size_t i = 0; placement->undefined && i < count; i++)
            e.sites[i].undefined = !SV(is_number)(e.f[i]) || !SV(is_number)(e.f[count + i]);
    }

    const SV(real) margin = (SV(real))placement->margin;
    const bool doubles = SVNA_BITS == 64 && placement->doubles;
    for (size_t i = 0; i < count; i++) {
        SV(real) *ends = e.ends[e.sites[i].along % ZS_ON_CORNER]; /* a corner is an edge of length zero */
        ends[i] = SV(point_between)(ends[i], ends[count + i], e.shares[i], margin);
    }
    for (size_t i = 0; doubles && i < count; i++)
        memcpy(vertices + i * size, (double[3]){e.ends[0][i], e.ends[1][i], e.ends[2][i]},
               3 * sizeof(double));
    for (size_t i = 0; !doubles && i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            memcpy(vertices + (3 * i + axis) * sizeof(float), &(float){(float)e.ends[axis][i]},
                   sizeof(float));
    for (size_t i = 0; placement->undefined && i < count; i++)
        placement->undefined[first + i] = (uint8_t)e.sites[i].undefined;
    for (size_t i = 0; placement->normals && i < count; i++)
        zs_site_store(e.sites[i], (uint32_t *)placement->normals + 3 * (first + i));
}

ZS_CLONED static void SV(shade_run)(const zs_placer *placer, const zs_evaluator *evaluator, uint64_t first,
                                    size_t count) {
    const zs_placement *placement = placer->placement;
    SV(real) columns[3][RUN];
    for (size_t i = 0; i < count; i++) SVNA_UNROLL for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = 3 * (first + i) + axis;
            columns[axis][i] = placement->doubles ? (SV(real))((const double *)placement->vertices)[at]
                                                  : ((const float *)placement->vertices)[at];
        }
    placer->job.interpreter->gradients(evaluator, (void *const[3]){columns[0], columns[1], columns[2]},
                                       count);
    char *normals = (char *)placement->normals + first * 3 * sizeof(float);
    for (size_t i = 0; i < count; i++, normals += 3 * sizeof(float)) {
        uint32_t words[3];
        memcpy(words, normals, sizeof words);
        SV(real) n[3] = {columns[0][i], columns[1][i], columns[2][i]};
        SV(normal_from)(&placement->values.frame, zs_site_from(words), n);
        memcpy(normals, (float[3]){(float)n[0], (float)n[1], (float)n[2]}, 3 * sizeof(float));
    }
}
