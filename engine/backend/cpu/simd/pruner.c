/* Instantiates the pruner for the CPU, where a thread group is a single thread. The build compiles this file
 * for each instruction set that affects scalar code, and defines the name of the PRUNER. */
#define SVNA_SHARE_CODE
#define SVNA_ROUNDING SVNA_EMULATED
#include "engine/backend/cpu/cpu.h"
#include "geometry/data/data.h"
#include "svna/svna.h"

#define ZS_GROUP_SIZE 1u
#define ZS_GROUP_THREAD 0u
#define ZS_ITS_OPS ZS_OPS
#define ZS_HAS_OP(op) 1
#define SVNA_CALL_DATA(function, a, b, c, integer) function(p->job->items + (integer), a, b, c)
#define zs_group_sync() (void)0
#define zs_group_broadcast(value) (value)
#define zs_group_max(p, value) (*(p) = *(p) < (value) ? (value) : *(p))
#define zs_group_min(p, value) (*(p) = (value) < *(p) ? (value) : *(p))
#define zs_counter_add(p, value) __atomic_fetch_add(p, value, __ATOMIC_RELAXED)
#define zs_publish(p, pointer) __atomic_store_n(p, pointer, __ATOMIC_RELAXED)

static uint64_t zs_group_scan(uint64_t own, uint64_t *all) {
    *all = own;
    return 0;
}

static void zs_counter_max(uint32_t *most, uint32_t value) { // NOLINT(readability-non-const-parameter)
    uint32_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "engine/kernels/lattice.inl"
#include "geometry/data/scalar.inl"
#include "engine/prune/prune.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/lattice.inl"
#include "geometry/data/scalar.inl"
#include "engine/prune/prune.inl"

_Static_assert(sizeof(svna_f32_link_state) + sizeof(zs_scheduled_link) <= 64 &&
                   sizeof(svna_f64_link_state) + sizeof(zs_scheduled_link) <= 96,
               "see zs_prune_scratch");

void PRUNER(const zs_prune_job *job, const zs_evaluator *e, bool is_f64, uint64_t begin, uint64_t end) {
    for (uint64_t cell = begin; cell < end && !is_f64; cell++)
        svna_f32_prune_cell(job, e->constants, cell, e->slots);
    for (uint64_t cell = begin; cell < end && is_f64; cell++)
        svna_f64_prune_cell(job, e->constants, cell, e->slots);
}
