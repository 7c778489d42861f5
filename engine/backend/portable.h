/* What kernel bodies may use beyond plain C, defined for each compiler. Bodies are compiled as C11 for the
 * host and by clang for Vulkan, and as C++ by nvcc and by NVRTC, which has no system headers. Of the files
 * that bodies include, only this one depends on the compiler. */
#ifndef ZS_ENGINE_BACKEND_PORTABLE_H
#define ZS_ENGINE_BACKEND_PORTABLE_H

#include "svna/config.h"

#ifdef __CUDACC_RTC__
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef int int32_t;
typedef long long int64_t;
#elif defined(__SPIR__)
#include "engine/backend/vulkan/kernels/device.h"
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#endif

#define ZS_INLINE SVNA_INLINE

/* Marks a parameter that a kernel's interface has and this body does not need. */
#define ZS_UNUSED __attribute__((unused))

/* ZS_SCALAR_THREADS says that the device runs many slow threads in lockstep, with their local arrays
 * interleaved in memory. A body may then prefer another data layout, but must give the same result. */
#if defined(__CUDACC__) || defined(__SPIR__)
#define ZS_SCALAR_THREADS 1
#define ZS_UNROLL_SHORT _Pragma("unroll")
#else
#define ZS_SCALAR_THREADS 0
#define ZS_UNROLL_SHORT _Pragma("GCC unroll 8")
#endif

/* ---- Bits. ---- */

ZS_INLINE unsigned zs_popcount(uint64_t bits) {
#ifdef __CUDA_ARCH__
    return (unsigned)__popcll(bits);
#else
    return (unsigned)__builtin_popcountll(bits);
#endif
}

/* Returns the index of the lowest set bit. `bits` must not be 0. */
ZS_INLINE unsigned zs_lowest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
    return (unsigned)__ffsll((long long)bits) - 1;
#else
    return (unsigned)__builtin_ctzll(bits);
#endif
}

/* Packs bytes 0 and 2 of `low`, and then those of `high`, into one uint32. */
ZS_INLINE uint32_t zs_interleave_even_bytes(uint32_t low, uint32_t high) {
#ifdef __CUDA_ARCH__
    return __byte_perm(low, high, 0x6420);
#else
    return (low & 0xffu) | (low >> 8 & 0xff00u) | (high << 16 & 0xff0000u) | (high << 8 & 0xff000000u);
#endif
}

/* Shifts the top `count` bits of `low` into `high`. The count is from 1 to 31. */
ZS_INLINE uint32_t zs_shift_in(uint32_t high, uint32_t low, unsigned count) {
#ifdef __CUDA_ARCH__
    return __funnelshift_l(low, high, count);
#else
    return high << count | low >> (32 - count);
#endif
}

/* These store a number's bits as uint32, so that overwriting integers does not break strict aliasing. */
ZS_INLINE void zs_store_float(uint32_t *words, float value) {
    const union {
        float value;
        uint32_t word;
    } bits = {value};
    words[0] = bits.word;
}

ZS_INLINE void zs_store_double(uint32_t *words, double value) {
    const union {
        double value;
        uint32_t words[2];
    } bits = {value};
    words[0] = bits.words[0];
    words[1] = bits.words[1];
}

/* ---- Memory that other threads write too. The host sees the result when the launch is over. ---- */

/* All threads that write the byte must write the same value. */
ZS_INLINE void zs_store_shared_byte(uint8_t *byte, uint8_t value) {
#if ZS_SCALAR_THREADS
    *(volatile uint8_t *)byte = value;
#else
    __atomic_store_n(byte, value, __ATOMIC_RELAXED);
#endif
}

ZS_INLINE void zs_atomic_add(uint64_t *word, uint64_t term) {
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)word, (unsigned long long)term);
#elif defined(__SPIR__)
    (void)zs_spirv_atomic64(SpvOpAtomicIAdd, word, term);
#else
    __atomic_fetch_add(word, term, __ATOMIC_RELAXED);
#endif
}

ZS_INLINE void zs_atomic_max(uint64_t *word, uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMax((unsigned long long *)word, (unsigned long long)value);
#elif defined(__SPIR__)
    (void)zs_spirv_atomic64(SpvOpAtomicUMax, word, value);
#else
    uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (old < value &&
           !__atomic_compare_exchange_n(word, &old, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
#endif
}

/* ---- Subgroups: a warp on a GPU, and one thread on the host. All of its threads must call these. ---- */

#ifdef __CUDA_ARCH__

ZS_INLINE bool zs_subgroup_is_first(void) {
    return threadIdx.x % 32 == 0;
}

ZS_INLINE bool zs_subgroup_any(bool condition) {
    return __any_sync(~0u, condition);
}

ZS_INLINE uint64_t zs_subgroup_sum(uint64_t value) {
    SVNA_UNROLL for (int distance = 16; distance; distance /= 2) value +=
        __shfl_xor_sync(~0u, value, distance);
    return value;
}

ZS_INLINE uint64_t zs_subgroup_max(uint64_t value) {
    SVNA_UNROLL for (int distance = 16; distance; distance /= 2) {
        const uint64_t other = __shfl_xor_sync(~0u, value, distance);
        value = other > value ? other : value;
    }
    return value;
}

#elif defined(__SPIR__)

#define zs_subgroup_is_first zs_spirv_elect
#define zs_subgroup_any(condition) (zs_subgroup_reduce(32, SpvOpGroupNonUniformUMax, condition) != 0)
#define zs_subgroup_sum(value) zs_subgroup_reduce(64, SpvOpGroupNonUniformIAdd, value)
#define zs_subgroup_max(value) zs_subgroup_reduce(64, SpvOpGroupNonUniformUMax, value)

#else

#define zs_subgroup_is_first() true
#define zs_subgroup_any(condition) (condition)
#define zs_subgroup_sum(value) (value)
#define zs_subgroup_max(value) (value)

#endif

#endif
