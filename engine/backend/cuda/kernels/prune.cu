/* The kernel that prunes the tapes of one level. Each block is a thread group of engine/prune/prune.inl, and
 * loops over cells. Its scratch is in shared memory, unless the host passes global memory. */

enum { MOST_THREADS = 1024 };

#define ZS_GROUP_SIZE blockDim.x
#define ZS_GROUP_THREAD threadIdx.x
#define zs_group_sync __syncthreads
#define zs_counter_add atomicAdd
#define zs_counter_max atomicMax
#define zs_publish(p, pointer) (*(p) = (pointer))

ZS_INLINE uint64_t zs_group_scan(uint64_t own, uint64_t *all) {
    __shared__ uint64_t sums[MOST_THREADS / 32];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    uint64_t up_to = own, total = 0;
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const uint64_t before = __shfl_up_sync(~0u, up_to, distance);
        if (lane >= distance) up_to += before;
    }
    if (lane == 31) sums[warp] = up_to;
    __syncthreads();
    for (unsigned other = 0; other < blockDim.x / 32; other++) {
        total += sums[other];
        up_to += other < warp ? sums[other] : 0;
    }
    __syncthreads();
    *all = total;
    return up_to - own;
}

ZS_INLINE uint64_t zs_group_broadcast(uint64_t value) {
    __shared__ uint64_t shared;
    if (threadIdx.x == 0) shared = value;
    __syncthreads();
    return shared;
}

/* These are atomic max and min on floats. As signed integers, floats without a sign bit keep their order,
 * above all the others. As unsigned ones, floats with a sign bit are in reverse order, above all the
 * others. */
typedef SVNA_PICK(int, long long) zs_signed;
typedef SVNA_PICK(unsigned, unsigned long long) zs_unsigned;

ZS_INLINE void zs_group_max(SV(real) * p, SV(real) value) {
    const zs_unsigned bits = SV(to_bits)(value);
    if ((zs_signed)bits >= 0)
        atomicMax((zs_signed *)p, (zs_signed)bits);
    else
        atomicMin((zs_unsigned *)p, bits);
}

ZS_INLINE void zs_group_min(SV(real) * p, SV(real) value) {
    const zs_unsigned bits = SV(to_bits)(value);
    if ((zs_signed)bits >= 0)
        atomicMin((zs_signed *)p, (zs_signed)bits);
    else
        atomicMax((zs_unsigned *)p, bits);
}

ZS_INLINE void zs_group_max(uint32_t *p, uint32_t value) {
    atomicMax(p, value);
}

#include "engine/prune/prune.inl"

extern "C" __global__ void __launch_bounds__(MOST_THREADS)
    zs_kernel(const zs_prune_job job, uint64_t first, uint64_t end, char *scratch) {
    extern __shared__ uint4 shared_scratch[];
    const SV(constant) *constants = (const SV(constant) *)zs_data.constants;
    scratch = scratch ? scratch + blockIdx.x * zs_prune_scratch(job.longest, SVNA_BITS == 64)
                      : (char *)shared_scratch;
#pragma unroll 1
    for (uint64_t cell = first + blockIdx.x; cell < end; cell += gridDim.x)
        SV(prune_cell)(&job, constants, cell, scratch);
}
