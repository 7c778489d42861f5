/* The second of two kernels that replace the portable march_tree. It marches the rays that walk.cu left. A
 * long tape costs a warp as much for one ray as for 32, so a patch's rays are packed into few warps.
 *
 * A few rays take far more steps than the rest, and would delay the picture. So idle lanes work
 * speculatively: each takes a later segment of a live ray, assuming that all segments before it are free of
 * the surface. The first lane whose segment is not free continues the ray. This takes other steps than the
 * CPU does, so it is off with emulated rounding, which must match the CPU. */
#define ZS_ASKS_segment
#include "engine/backend/cuda/kernels/answer.cu"
#include "engine/backend/gpu/tiles.h"
#include "render/rays/kernels/march_rays.inl"

constexpr bool speculates = SVNA_ROUNDING != SVNA_EMULATED;

template <class T> ZS_INLINE void copy_from(unsigned lane, T &value) {
    unsigned words[sizeof value / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned &word : words) word = __shfl_sync(~0u, word, lane);
    memcpy(&value, words, sizeof value);
}

/* Returns the position of the set bit that has `rank` set bits below it. */
ZS_INLINE unsigned nth_bit(unsigned bits, unsigned rank) {
    unsigned bit = 0;
#pragma unroll
    for (unsigned step = 16; step; step /= 2)
        if (__popc(bits & ((1u << (bit + step)) - 1)) <= rank) bit += step;
    return bit;
}

/* Starts this lane's ray, and returns whether it has one. The patch's warps take equal shares. */
ZS_INLINE bool take_ray(const zs_pass &pass, zs_pixel size, const uint32_t *left, SV(ray) & ray) {
    const unsigned first = zs_block_index() / ZS_PATCH_TILES * ZS_PATCH_TILES,
                   warp = zs_block_index() % ZS_PATCH_TILES;
    unsigned count = 0;
    for (unsigned i = 0; i < ZS_PATCH_TILES; i++) count += __popc(left[first + i]);
    const unsigned warps = (count + 31) / 32;
    if (warp >= warps) return false;
    unsigned rank = count * warp / warps + threadIdx.x, tile = first;
    if (rank >= count * (warp + 1) / warps) return false;
    for (; rank >= __popc(left[tile]); tile++) rank -= __popc(left[tile]);
    zs_pixel pixel;
    return zs_tile_pixel(size, tile, nth_bit(left[tile], rank), &pixel) &&
           SV(ray_cast)(&ray, &pass, pixel.x, pixel.y, true);
}

extern "C" __global__ void __launch_bounds__(32)
    zs_kernel(const zs_pass pass, zs_pixel size, const uint32_t *__restrict__ left) {
    const unsigned lane = threadIdx.x;
    SV(ray) ray = {};
    zs_ray_counts counts = {};
    bool live = take_ray(pass, size, left, ray);
    __syncwarp(); /* Another lane may finish the record that this one started. */
#pragma unroll 1
    for (unsigned outcome = ZS_MARCHING;;) {
        if (live && outcome == ZS_MARCHING) outcome = SV(ray_seek)(&ray, &pass, true);
        if (live && outcome != ZS_MARCHING) {
            SV(ray_finish)(&ray, &pass, outcome, &counts);
            live = false;
        }
        const unsigned lanes = __ballot_sync(~0u, live), rays = __popc(lanes);
        if (!rays) break;
        const unsigned group = speculates ? 32 / rays : 1, place = lane % group;
        outcome = ZS_MARCHING;
        if (group > 1) {
            live = lane / group < rays;
            copy_from(nth_bit(lanes, live ? lane / group : 0), ray);
#pragma unroll 1
            for (unsigned i = 0; live && i < place && outcome == ZS_MARCHING; i++) {
                SV(ray_skip)(&ray);
                outcome = SV(ray_seek)(&ray, &pass, true);
            }
        }
        __syncwarp();
        bool passed = false;
        if (live && outcome == ZS_MARCHING) {
            const zs_program program = zs_program_for(pass.context, pass.tree.parents[ray.walk.parent]);
            const SV(affine_bound) reading = zs_answer(pass.context, program, SV(next_segment)(&ray));
            passed = SV(ray_can_skip)(&ray, &pass, &reading);
            outcome = SV(ray_step)(&ray, &pass, &reading);
        }
        const unsigned stops = __ballot_sync(~0u, !passed || place == group - 1);
        live = live && __ffs(stops >> (lane - place)) == place + 1;
    }
    zs_ray_counts_commit(&pass, &counts, 0);
}
