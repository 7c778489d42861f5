/* The unresolved and the stray cells of each block. A warp takes `share` blocks, and spreads each round's
 * parts over its lanes. */
#include "engine/backend/cuda/kernels/tasks.cu"
#include "meshing/uniform/proof.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_blocks blocks,
              const zs_tree *__restrict__ tree, const zs_proof proof, unsigned share) {
    ZS_ITEM_WORDS(unsigned, cells);
    ZS_ITEM_WORDS(float, slack);
    const zs_portion portion(share, blocks.count);
    const uint32_t first = (uint32_t)portion.first;
    unsigned faces = 0;
    ZS_IF_OWN(item, portion) {
        const uint32_t block = first + item;
        const zs_block_shape shape = zs_block_shape_of(&blocks, blocks.keys[block]);
        cells[item] = zs_first_standing(&blocks, block);
        slack[item] = zs_block_slack(&blocks, &proof, block);
        faces |= shape.first | shape.last;
    }
    const int rounds = __any_sync(~0u, faces) ? ZS_PROOF_ROUNDS : 2;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const auto tasks = [&](unsigned item) {
            return zs_tasks_in_round(&blocks, blocks.keys[first + item], cells[item], round);
        };
        zs_spread_tasks(portion, tasks, [&](unsigned owner, unsigned cell) {
            const uint64_t key = blocks.keys[first + owner];
            const unsigned part = zs_part_in_round(cell, round);
            zs_inputs in;
#pragma unroll
            for (int axis = 0; axis < 3; axis++)
                in[axis][0] =
                    SV(part_operand)(SV(frame_axis)(&frame, axis), axis,
                                     SV(parent_offset)(&frame, 3, zs_parent_index(key, 3, axis)), part);
            const zs_program program = zs_program_at(regions, key, zs_parent_level(&frame));
            zs_evaluate(program, in, [&](int, const zs_number &f) {
                zs_part_bounds bounds = {{f.f.lo, f.f.hi, f.f.flags}};
#pragma unroll
                for (int axis = 0; axis < 3; axis++)
                    if (f.symbols >> axis & 1) bounds.lo[axis] = f.d[axis].lo, bounds.hi[axis] = f.d[axis].hi;
                const unsigned losses =
                    zs_part_losses(&proof, &bounds, part, slack[owner], program.reach, cell);
                if (losses) atomicAnd(&cells[owner], ~losses);
            });
        });
    }
    ZS_IF_OWN(item, portion) zs_record_proof(&blocks, tree, &proof, first + item, cells[item]);
}
