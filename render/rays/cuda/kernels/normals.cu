/* The normal at each of an object's hits. */
#include "render/rays/cuda/kernels/tiles.h"
#include "render/rays/normal.h"

extern "C" __global__ void __launch_bounds__(ZS_THREADS) zs_kernel(const zs_pass pass) {
    const zs_layer &layer = pass.layer;
    const zs_ray_tree &tree = pass.tree;
    int x, y;
    if (!zs_tile_pixel(&pass, (unsigned)(zs_thread_index() / 32), threadIdx.x % 32, &x, &y)) return;
    zs_hit &hit = layer.hits[(uint64_t)y * layer.width + x];
    if (hit.outcome != ZS_HIT) return;
    double direction[3], point[3];
    zs_pixel_direction(&pass.view, layer.left + x, layer.top + y, direction);
    zs_normal_place(&pass, direction, hit.depth, point);
    zs_inputs in;
#pragma unroll
    for (int k = 0; k < 3; k++)
        in[k][0] = SV(point_operand)(k, (SV(real))point[k], (SV(real))pass.point_error);
    zs_evaluate(zs_program_at(tree.regions, tree.regions.seed ? tree.parents[hit.parent] : 0, tree.level - 1),
                in, [&](int, const zs_number &f) {
                    double gradient[3];
#pragma unroll
                    for (int k = 0; k < 3; k++) gradient[k] = f.symbols >> k & 1 ? f.d[k] : 0;
                    zs_set_normal(&pass, x, y, direction, gradient);
                });
}
