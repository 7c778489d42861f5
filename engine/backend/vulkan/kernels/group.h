/* The workgroup of a kernel: its arguments, its threads' numbers, and the work that they do together. No
 * workgroup ever waits for another, since Vulkan does not promise that both run. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_GROUP_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_GROUP_H

#include "engine/backend/vulkan/kernels/arguments.h"

extern const zs_launch_arguments zs_arguments;
#define ZS_LAUNCH (zs_arguments.launch)

/* Declares `job`, which points to the kernel's job. */
#define ZS_TAKE_JOB(type)                                                                                    \
    _Static_assert(sizeof(type) <= ZS_JOB_BYTES, "the host passes no more");                                 \
    const type *const job = (const type *)zs_arguments.job

/* The linker supplies these. */
extern const uint32_t zs_group_size, zs_dimension, zs_is_software;

/* Four words that are loaded at once. */
typedef uint32_t zs_quad __attribute__((ext_vector_type(4)));

#define zs_group_sync zs_spirv_barrier

ZS_INLINE uint32_t zs_thread(void) {
    return zs_spirv_builtin(SpvBuiltInLocalInvocationIndex);
}

ZS_INLINE uint32_t zs_group_in_slice(void) {
    return zs_spirv_builtin(SpvBuiltInWorkgroupId);
}

/* These two count from the start of the whole launch. */
ZS_INLINE uint64_t zs_group_index(void) {
    return ZS_LAUNCH.first_group + zs_group_in_slice();
}

ZS_INLINE uint64_t zs_thread_index(void) {
    return zs_group_index() * zs_group_size + zs_thread();
}

/* Mesa's software device allows a kernel 65,535 turns of all its loops together. After that it ends each loop
 * after one turn, and says nothing. So every kernel ends with a loop of two turns, and reports if that was
 * cut. */
ZS_INLINE void zs_check_loops(void) {
    if (!zs_is_software) return;
    uint32_t turns = 0;
    SVNA_NO_UNROLL do turns += *(const volatile uint32_t *)ZS_LAUNCH.loop_cut / 2 + 1;
    while (turns < ZS_LAUNCH.two)
        ;
    if (turns != 2) *ZS_LAUNCH.loop_cut = 1;
}

/* Where all threads have one address, the same device loads from it even in a branch that none of them takes,
 * and so follows NULL. So there every address gets a zero added, which seems to differ between threads. */
uint64_t zs_address_skew(void) {
    return zs_is_software ? zs_thread() & (ZS_LAUNCH.two - 2) : 0;
}

#define ZS_ATOMIC(op, p, value)                                                                              \
    (sizeof *(p) == 4 ? zs_spirv_atomic32(op, p, (uint32_t)(value)) : zs_spirv_atomic64(op, p, value))

/* An atomic maximum or minimum of floats, given the new one's bits. As signed integers, floats without a sign
 * bit keep their order, above all the others. As unsigned ones, floats with a sign bit are in reverse order,
 * above all the others. The skew is for Mesa 22, which goes wrong on bits that come straight from a float. */
#define zs_atomic_extremum(p, bits, is_max)                                                                  \
    (void)((bits) >> (8 * sizeof *(p)-1)                                                                     \
               ? ZS_ATOMIC((is_max) ? SpvOpAtomicUMin : SpvOpAtomicUMax, p, (bits) + zs_address_skew())      \
               : ZS_ATOMIC((is_max) ? SpvOpAtomicSMax : SpvOpAtomicSMin, p, (bits) + zs_address_skew()))

/* Begins the body of a kernel, whose entry point is zs_run_NAME. */
#define ZS_ENTRY(name)                                                                                       \
    static void zs_body_of_##name(void);                                                                     \
    void zs_run_##name(void) {                                                                               \
        zs_body_of_##name();                                                                                 \
        zs_check_loops();                                                                                    \
    }                                                                                                        \
    static void zs_body_of_##name(void)

/* Vulkan does not promise that a subgroup is a full run of consecutive threads, and a driver may arrange each
 * kernel in its own way. So whatever relies on that checks it. */
ZS_INLINE void zs_check_subgroup(uint32_t width) {
    const uint32_t first = zs_thread() - zs_spirv_builtin(SpvBuiltInSubgroupLocalInvocationId);
    const bool is_run = zs_subgroup_reduce(32, SpvOpGroupNonUniformUMin, zs_thread()) == first;
    if (!is_run || width < 4 || (width | first) & (width - 1) || zs_thread() - first >= width)
        *ZS_LAUNCH.disorder = 1;
}

/* Returns the sum of `own` over the lower threads, and stores the sum over all. All threads must call it. */
#define ZS_DEFINE_SCAN(bits)                                                                                 \
    ZS_INLINE uint##bits##_t zs_group_scan##bits(uint##bits##_t own, uint##bits##_t *all) {                  \
        static uint##bits##_t sums[ZS_MOST_THREADS / 4];                                                     \
        const uint32_t width = zs_subgroup_reduce(32, SpvOpGroupNonUniformIAdd, 1);                          \
        const uint32_t shift = zs_lowest_bit(width), subgroup = zs_thread() >> shift;                        \
        zs_check_subgroup(width);                                                                            \
        uint##bits##_t before =                                                                              \
            zs_spirv_subgroup##bits(SpvOpGroupNonUniformIAdd, SpvGroupOperationExclusiveScan, own);          \
        if (((zs_thread() + 1) & (width - 1)) == 0) sums[subgroup] = before + own;                           \
        zs_spirv_barrier();                                                                                  \
        *all = 0;                                                                                            \
        SVNA_NO_UNROLL for (uint32_t other = 0; other < zs_group_size >> shift; other++) {                   \
            const uint##bits##_t sum = sums[other];                                                          \
            *all += sum;                                                                                     \
            before += other < subgroup ? sum : 0;                                                            \
        }                                                                                                    \
        zs_spirv_barrier();                                                                                  \
        return before;                                                                                       \
    }
ZS_DEFINE_SCAN(32)
ZS_DEFINE_SCAN(64)
#undef ZS_DEFINE_SCAN

#endif
