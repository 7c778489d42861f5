/* One level of a subdivision in cusvna's arithmetic, for cusvna_peer.py, which sets these macros:
 *
 *   DIMENSION    3 for the quartic, 2 for the curve
 *   EXPRESSION   written, regrouped or factored
 *   USE_AA       1 for AA forms, 0 for AF1
 *   USE_SQR      1 for cusvna's sqr, 0 for a general product
 *   MAX_BLOCK    the most threads in a block
 */
#include <cusvna/af1.cuh>

#if USE_AA
using form = cusvna::AA<float>;
#else
using form = cusvna::AF1<float, DIMENSION>;
#endif

using cell = unsigned long long; /* the coordinates side by side, x lowest */
constexpr int BITS = 64 / DIMENSION, CHILDREN = 1 << DIMENSION;
constexpr unsigned WHOLE_WARP = ~0u;

#define INLINE static __device__ __forceinline__

template <class X> INLINE auto square(const X &x) {
#if USE_SQR
    return sqr(x);
#else
    return x * x;
#endif
}

/* ---- The scenes: as in demos/scenes; with the same terms summed axis by axis, so that children share
 * partial sums; and rewritten to need the fewest operations for each child. ---- */

template <class X, class Y, class Z> INLINE auto written(const X &x, const Y &y, const Z &z) {
    const auto xx = square(x);
    const auto yy = square(y);
    const auto zz = square(z);
    return square(x - 2.f) * square(x + 2.f) + square(y - 2.f) * square(y + 2.f) +
           square(z - 2.f) * square(z + 2.f) + xx * yy + xx * zz + yy * zz + 6.f * x * y * z -
           10.f * (xx + yy + zz) + 22.f;
}

template <class X, class Y, class Z> INLINE auto regrouped(const X &x, const Y &y, const Z &z) {
    const auto xx = square(x);
    const auto yy = square(y);
    const auto zz = square(z);
    const auto of_x = square(x - 2.f) * square(x + 2.f) - 10.f * xx + 22.f;
    const auto of_y = square(y - 2.f) * square(y + 2.f) - 10.f * yy;
    const auto of_z = square(z - 2.f) * square(z + 2.f) - 10.f * zz;
    return (of_x + of_y + xx * yy) + (of_z + xx * zz) + yy * zz + 6.f * x * y * z;
}

template <class X, class Y, class Z> INLINE auto factored(const X &x, const Y &y, const Z &z) {
    const auto xx = square(x);
    const auto yy = square(y);
    const auto zz = square(z);
    const auto of_xy = (square(xx - 9.f) - 173.f) + square(yy - 9.f) + xx * yy;
    return of_xy + square(zz - 9.f) + (xx + yy) * zz + 6.f * x * y * z;
}

template <class X, class Y> INLINE auto written(const X &x, const Y &y) {
    const auto xy = x * y;
    return square(x) + square(y) + xy - 0.5f * square(xy) - 0.25f;
}

template <class X, class Y> INLINE auto regrouped(const X &x, const Y &y) {
    const auto xy = x * y;
    return (square(x) - 0.25f) + square(y) + (xy - 0.5f * square(xy));
}

/* ---- The kernel. ---- */

/* The lower or upper half of a parent along an axis. At the scenes' levels both ends are floats, so the
 * fused operations are exact. */
template <int AXIS> INLINE auto half_of(cell parent, int upper, float origin, float side) {
    const unsigned index = (unsigned)(parent >> AXIS * BITS & ((cell(1) << BITS) - 1));
    const float i = (float)(2 * index + upper);
    return form::from_interval<AXIS>({fmaf(i, side, origin), fmaf(i + 1.f, side, origin)});
}

INLINE unsigned active_children(cell parent, float origin, float side) {
    unsigned mask = 0;
#pragma unroll
    for (int c = 0; c < CHILDREN; c++) {
        const auto x = half_of<0>(parent, c & 1, origin, side);
        const auto y = half_of<1>(parent, c >> 1 & 1, origin, side);
#if DIMENSION == 3
        const auto f = EXPRESSION(x, y, half_of<2>(parent, c >> 2, origin, side));
#else
        const auto f = EXPRESSION(x, y);
#endif
        mask |= (unsigned)possibly_zero(f) << c;
    }
    return mask;
}

/* Takes `wanted` places for each thread with one atomic addition a warp, and returns the thread's first. */
INLINE unsigned reserve(unsigned *count, unsigned wanted) {
    const int lane = threadIdx.x % 32;
    unsigned through = wanted;
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
        const unsigned below = __shfl_up_sync(WHOLE_WARP, through, step);
        if (lane >= step) through += below;
    }
    unsigned start = 0;
    if (lane == 31) start = atomicAdd(count, through);
    return __shfl_sync(WHOLE_WARP, start, 31) + through - wanted;
}

/* A thread a parent, in blocks of whole warps. `children` has room for every child, whose side is `side`. */
extern "C" __global__ void __launch_bounds__(MAX_BLOCK)
    subdivide(const cell *__restrict__ parents, unsigned parent_count, cell *__restrict__ children,
              unsigned *child_count, float origin, float side) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const bool working = thread < parent_count;
    const cell parent = working ? parents[thread] : 0;
    const unsigned mask = working ? active_children(parent, origin, side) : 0;
    unsigned at = reserve(child_count, __popc(mask));
#pragma unroll
    for (int c = 0; c < CHILDREN; c++) {
        cell child = 2 * parent;
#pragma unroll
        for (int axis = 0; axis < DIMENSION; axis++) child |= cell(c >> axis & 1) << axis * BITS;
        if (mask >> c & 1) children[at++] = child;
    }
}
