/* A warp writes the children of 32 parents side by side. For kernels that nvcc and NVRTC compile alike. */

enum { ZS_WARP_STAGE = 256 }; /* keys of shared memory that a warp needs */

/* Each lane gives its parent's key, shifted to make room for a child, and its mask. Returns how many children
 * the warp wrote at `children`, and sets *place to where the lane's own start among them. */
static __device__ __forceinline__ unsigned zs_warp_list(uint64_t key, unsigned mask, int dimension,
                                                        uint64_t *stage, uint64_t *__restrict__ children,
                                                        unsigned *place) {
    const unsigned lane = threadIdx.x % 32, own = __popc(mask);
    unsigned through = own;
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const unsigned below = __shfl_up_sync(~0u, through, distance);
        if (lane >= distance) through += below;
    }
    const unsigned size = __shfl_sync(~0u, through, 31);
    uint64_t *next = stage + (*place = through - own);
#pragma unroll
    for (unsigned child = 0; child < 8; child++)
        if (child < 1u << dimension && mask >> child & 1) *next++ = key | child;
    __syncwarp();
    children += lane;
#pragma unroll
    for (unsigned i = 0; i < ZS_WARP_STAGE; i += 32) {
        if (i >= 32u << dimension || (i == 160 && size <= i)) break;
        if (i + lane < size) children[i] = stage[i + lane];
    }
    __syncwarp();
    return size;
}
