/* The unresolved and the stray cells of each block. A warp takes `share` blocks, and spreads each round's
 * parts over its lanes. */
#include "engine/cuda/kernels/tasks.cu"
#include "meshing/proof.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_blocks blocks,
              const zs_tree *__restrict__ tree, const zs_proof proof, unsigned share) {
    __shared__ unsigned failed[ZS_THREADS];
    __shared__ float slack[ZS_THREADS];
    const unsigned lane = threadIdx.x % 32, warp_start = threadIdx.x - lane;
    const uint64_t first = zs_thread_index() / 32 * share;
    const bool mine = lane < share && first + lane < blocks.count;
    const uint32_t block = mine ? (uint32_t)first + lane : 0;
    const zs_block_shape shape = zs_block_shape_of(&blocks, blocks.keys[block]);
    const unsigned all = mine ? zs_cells_to_prove(&blocks, block) : 0;
    unsigned cells = all & ~zs_ambiguous_cells(blocks.negative[block]), whole = 0;
    slack[threadIdx.x] = zs_block_slack(&blocks, &proof, block);
    const int rounds = __any_sync(~0u, cells && (shape.first | shape.last)) ? ZS_PROOF_ROUNDS : 2;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        failed[threadIdx.x] = 0;
        __syncwarp();
        const unsigned tasks = !round                ? cells != 0
                               : round == 1 && whole ? 0
                                                     : cells & zs_cells_in_round(&blocks, shape, round);
        zs_spread_tasks(tasks, [&](unsigned owner, unsigned cell) {
            const uint64_t key = blocks.keys[first + owner];
            const unsigned part = zs_part_in_round(cell, round);
            zs_inputs in;
#pragma unroll
            for (int axis = 0; axis < 3; axis++)
                in[axis][0] =
                    SV(part_operand)(SV(frame_axis)(&frame, axis), axis,
                                     SV(parent_offset)(&frame, 3, zs_parent_index(key, 3, axis)), part);
            zs_evaluate(zs_program_at(regions, key, zs_parent_level(&frame)), in,
                        [&](int, const zs_number &f) {
                            zs_part_bounds bounds = {{f.f.lo, f.f.hi, f.f.flags}};
#pragma unroll
                            for (int axis = 0; axis < 3; axis++)
                                if (f.symbols >> axis & 1)
                                    bounds.lo[axis] = f.d[axis].lo, bounds.hi[axis] = f.d[axis].hi;
                            if (!zs_part_passes(&proof, &bounds, part, slack[warp_start + owner]))
                                atomicOr(&failed[warp_start + owner], 1u << cell);
                        });
        });
        if (round)
            cells &= ~failed[threadIdx.x];
        else
            whole = !failed[threadIdx.x];
    }
    if (!mine) return;
    proof.unresolved[block] = (uint8_t)(all & ~cells);
    proof.stray[block] = (uint8_t)zs_stray_cells(&blocks, tree, block, all & ~cells);
}
