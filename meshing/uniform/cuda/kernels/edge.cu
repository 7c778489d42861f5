/* What the kernels that take a vertex a thread share. */
#include "meshing/uniform/site.h"
#include "meshing/uniform/tree.h"
#include "meshing/uniform/vertex.inl"

/* The program of the block that owns a site's corner. */
ZS_INLINE zs_program zs_program_for(const zs_frame &frame, zs_regions regions, zs_site site) {
    if (!regions.seed) return zs_whole_program();
    uint64_t key = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t index = min(site.corner[axis], (uint32_t)frame.last[axis]) / 2;
        for (int bit = 0; index >> bit; bit++) key |= (index >> bit & 1) << (3 * bit + axis);
    }
    return zs_program_at(regions, key, zs_parent_level(&frame));
}

struct zs_edge {
    SV(real) from[3], to[3];

    __device__ __forceinline__ zs_edge(const zs_frame &frame, zs_site site) {
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = SV(corner_position)(&frame, axis, site.corner[axis]);
            to[axis] = SV(corner_position)(&frame, axis, site.corner[axis] + (axis == site.along));
        }
    }

    /* Writes the vertex that lies that share of the way along it. */
    __device__ __forceinline__ void store(zs_site site, SV(real) share, double margin, int doubles,
                                          uint32_t *words) const {
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            const SV(real) position = axis == site.along % ZS_ON_CORNER
                                          ? SV(point_between)(from[axis], to[axis], share, (SV(real))margin)
                                          : from[axis];
            if (doubles)
                words[2 * axis] = __double2loint(position), words[2 * axis + 1] = __double2hiint(position);
            else
                words[axis] = __float_as_uint((float)position);
        }
    }
};
