/* The solver's kernels on the CPU's threads. */
#include "engine/backend/cpu/cpu.h"
#include "solver/runner.h"

/* A copy for AVX2 passes vectors in another way than the rest of this file, so it must call nothing that
 * takes or gives one. That holds only where inlining is forced. */
#if !defined(__OPTIMIZE__) || defined(SVNA_NO_FORCED_INLINE)
#undef ZS_CLONED
#define ZS_CLONED
#endif

enum { RUN = ZS_CPU_RUN };
#define LANES(a, b, c, d) a, b, c, d
typedef double run __attribute__((vector_size(RUN * sizeof(double))));

typedef int64_t mask __attribute__((vector_size(sizeof(run))));

ZS_INLINE run if_positive(run test, run a, run b) {
    const mask positive = (mask)(test > 0);
    return (run)((positive & (mask)a) | (~positive & (mask)b));
}

/* The processor does not foresee the jump from half a brick to the next. */
ZS_INLINE void fetch_soon(const double *at, int ahead) {
    __builtin_prefetch(at + ahead);
}

#include "solver/kernels/all.inl"

typedef struct work {
    const void *job;
    int dimension;
    zs_tally *tallies;
} work;

/* The job is copied, so that the compiler knows that no store changes it. */
#define DEFINE_PIECE(name, type, has_tally)                                                                  \
    ZS_CLONED static void name##_piece(void *context, uint64_t begin, uint64_t end, int worker) {            \
        (void)worker;                                                                                        \
        const work *w = context;                                                                             \
        const type job = *(const type *)w->job;                                                              \
        zs_tally tally = zs_tally_empty();                                                                   \
        if (w->dimension == 3)                                                                               \
            for (uint64_t item = begin; item < end; item++) zs_kernel_##name(&job, 3, item, &tally);         \
        else                                                                                                 \
            for (uint64_t item = begin; item < end; item++) zs_kernel_##name(&job, 2, item, &tally);         \
        if (has_tally) w->tallies[begin / ZS_CPU_PIECE] = tally;                                             \
    }
ZS_SOLVER_KERNELS(DEFINE_PIECE)

zs_status zs_solver_cpu_run(zs_backend *backend, zs_solver_kernel kernel, const void *job, uint64_t items,
                            zs_tally *tallies) {
#define PIECE_OF(name, type, has_tally) name##_piece,
    static const zs_range_task pieces[] = {ZS_SOLVER_KERNELS(PIECE_OF)};
    work w = {job, backend->dimension, tallies};
    return zs_cpu_run(backend, items, ZS_CPU_PIECE, pieces[kernel], &w);
}
