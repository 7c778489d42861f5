/* Replaces sign_corners when all 27 corners of each mesh block are wanted. In the stencil layout one thread
 * takes all of them, and otherwise each lane of a warp takes one. */

enum { ZS_THREADS_PER_MESH_BLOCK = ZS_SIDE == 1 ? 32 : 1 };

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ blocks, uint64_t count,
              uint32_t *__restrict__ negative, uint32_t *__restrict__ doubtful, uint8_t *any_doubt) {
    const uint64_t block = zs_thread_index() / ZS_THREADS_PER_MESH_BLOCK;
    if (block >= count) return;
    const unsigned lane = threadIdx.x % ZS_THREADS_PER_MESH_BLOCK, own = min(lane, 26u);
    const unsigned along[3] = {own % 3, own / 3 % 3, own / 9};
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t first = 2 * (uint32_t)zs_parent_index(blocks[block], 3, axis) + along[axis];
#pragma unroll
        for (int i = 0; i < ZS_SIDE; i++)
            in[axis][i] = ZS_KIND(_from)(
                SV(corner_operand)(SV(frame_axis)(&frame, axis), SV(corner_offset)(&frame, first + i), 0));
    }
    uint32_t below = 0, above = 0;
    zs_evaluate(zs_whole_program(), in, [&](int corner, const zs_number &f) {
        if (ZS_KIND(_is_deep)(f, frame.shallow)) below |= 1u << corner;
        if (ZS_KIND(_is_positive)(f)) above |= 1u << corner;
    });
    if (ZS_SIDE == 1) {
        below = __ballot_sync(~0u, below);
        above = __ballot_sync(~0u, above);
    }
    if (lane) return;
    const uint32_t all = (1u << 27) - 1, open = ~(below | above) & all;
    negative[block] = below & all;
    doubtful[block] = open;
    if (open) *any_doubt = 1;
}
