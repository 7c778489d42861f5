/* The placer in one precision. */
#include "engine/lattice.inl"
#include "meshing/vertex.inl"

static void SV(list_positions)(const zs_placer *placer) {
    const zs_frame *frame = &placer->placement->values.frame;
    SV(real) *positions = placer->positions.data;
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t i = 0; i <= frame->last[axis] + 1; i++)
            positions[axis * placer->stride + i] = SV(corner_position)(frame, axis, i);
}

/* Places at most RUN vertices. */
ZS_CLONED static void SV(place_run)(const zs_placer *placer, const zs_evaluator *evaluator, uint64_t first,
                                    size_t count) {
    const zs_placement *placement = placer->placement;
    const size_t size = placement->doubles ? 3 * sizeof(double) : 3 * sizeof(float), stride = placer->stride;
    const SV(real) *positions = placer->positions.data;
    char *vertices = (char *)placement->vertices + first * size;

    SV(real) ends[3][2 * RUN], f[2 * RUN];
    uint32_t along[RUN];
    for (size_t i = 0; i < count; i++) {
        uint32_t site[3];
        memcpy(site, vertices + i * size, sizeof site);
        along[i] = site[0] >> ZS_AXIS_SHIFT;
        site[0] &= (1u << ZS_AXIS_SHIFT) - 1;
        SVNA_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            ends[axis][i] = positions[axis * stride + site[axis]];
            ends[axis][count + i] = positions[axis * stride + site[axis] + (axis == along[i])];
        }
    }
    placer->job.interpreter->values(evaluator, (const void *const[3]){ends[0], ends[1], ends[2]}, 2 * count,
                                    f);

    const SV(real) margin = (SV(real))placement->margin;
    const bool doubles = SVNA_BITS == 64 && placement->doubles;
    for (size_t i = 0; i < count; i++) {
        const uint32_t axis =
            along[i] == ZS_ON_CORNER ? 0 : along[i]; /* a corner is an edge of length zero */
        ends[axis][i] = SV(vertex_between)(ends[axis][i], ends[axis][count + i], f[i], f[count + i], margin);
    }
    for (size_t i = 0; doubles && i < count; i++)
        memcpy(vertices + i * size, (double[3]){ends[0][i], ends[1][i], ends[2][i]}, 3 * sizeof(double));
    for (size_t i = 0; !doubles && i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            memcpy(vertices + (3 * i + axis) * sizeof(float), &(float){(float)ends[axis][i]}, sizeof(float));
    for (size_t i = 0; placement->undefined && i < count; i++)
        placement->undefined[first + i] = !SV(is_number)(f[i]) || !SV(is_number)(f[count + i]);
}
