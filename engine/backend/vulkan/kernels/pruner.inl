/* The kernels that prune the tapes of one level. A workgroup is a thread group of engine/prune/prune.inl. */

#define ZS_GROUP_SIZE zs_group_size
#define ZS_GROUP_THREAD zs_thread()
#define zs_group_scan zs_group_scan64
#define zs_publish(p, pointer) (*(p) = (pointer))
#define ZS_HAS_OP(op) 1

#define zs_counter_add(p, value) ZS_ATOMIC(SpvOpAtomicIAdd, p, value)
#define zs_counter_max(p, value) ZS_ATOMIC(SpvOpAtomicUMax, p, value)

ZS_INLINE uint64_t zs_group_broadcast(uint64_t value) {
    static uint64_t shared;
    if (zs_thread() == 0) shared = value;
    zs_spirv_barrier();
    return shared;
}

#define zs_group_min(p, value) zs_atomic_extremum(p, SV(to_bits)(value), false)

ZS_INLINE void zs_raise_real(SV(real) * p, SV(real) value) {
    zs_atomic_extremum(p, SV(to_bits)(value), true);
}

ZS_INLINE void zs_raise_word(uint32_t *p, uint32_t value) {
    (void)zs_counter_max(p, value);
}
#define zs_group_max(p, value) _Generic(*(p), uint32_t : zs_raise_word, default : zs_raise_real)(p, value)

#include "engine/prune/prune.inl"

ZS_ENTRY(prune) {
    ZS_TAKE_JOB(zs_pruner_job);
    char *scratch = job->scratch + zs_group_in_slice() * zs_prune_scratch(job->job.longest, SVNA_BITS == 64);
    SV(prune_cell)(&job->job, ZS_LAUNCH.constants, zs_group_index(), scratch);
}

/* Shared memory has no atomic operations on 64 bits. */
#if ZS_BITS == 32
extern zs_quad zs_shared_scratch[];

ZS_ENTRY(prune_in_shared) {
    ZS_TAKE_JOB(zs_pruner_job);
    SV(prune_cell)(&job->job, ZS_LAUNCH.constants, zs_group_index(), zs_shared_scratch);
}
#endif
