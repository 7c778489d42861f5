/* The declarations that the files of the CPU back end share. */
#ifndef ZS_ENGINE_BACKEND_CPU_CPU_H
#define ZS_ENGINE_BACKEND_CPU_CPU_H

#include "engine/backend/host.h"

/* The variants in which the SIMD interpreter is compiled. */
enum { ZS_VARIANT_RIGOROUS, ZS_VARIANT_IGNORE_ROUNDING, ZS_VARIANT_AA, ZS_VARIANT_GRADIENTS };

/* Prunes a range of a job's cells. It uses the evaluator's constants, and its slots as scratch memory. */
typedef void zs_pruner(const zs_prune_job *job, const zs_evaluator *e, bool is_f64, uint64_t begin,
                       uint64_t end);

/* Encloses f on each child of a parent. It reads the evaluator's program, constants, dimension and slots. */
typedef void zs_double_word_interpreter(const zs_evaluator *e, const zs_frame *frame, zs_kind kind,
                                        zs_cell parent, zs_enclosure *children);

/* The interpreters of one instruction set, by [f32 or f64][variant][kind]. */
typedef struct zs_instruction_set {
    const char *name;
    const zs_interpreter *interpreters[2][4];
    zs_pruner *pruner;
    zs_double_word_interpreter *double_word_interpreters[2]; /* They are for f32x2 and f64x2. */
} zs_instruction_set;

/* Chooses the best set that the processor has, unless the environment variable ZEROSIEVE_SIMD names one. */
zs_status zs_instruction_set_choose(const zs_instruction_set **set);

typedef struct zs_cpu {
    zs_backend base;
    zs_pool *pool;
    const zs_instruction_set *set;
    zs_stencil children, corners, points;
    void *slots;
    size_t slots_size;
} zs_cpu;

/* Reserves `bytes` of slots for each thread, *stride bytes apart. */
zs_status zs_cpu_make_room(zs_cpu *cpu, size_t bytes, size_t *stride);

/* These implement the members of zs_backend_ops with the same names. */
zs_status zs_cpu_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                          uint8_t *inside);
zs_status zs_cpu_enclose(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures);
zs_status zs_cpu_expand(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                        zs_buffer *children, uint32_t *first, uint64_t *total);
zs_status zs_cpu_digest(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *digest);

/* The vector of doubles of a plain kernel is one AVX register. */
enum { ZS_CPU_RUN_LENGTH = 4 };

typedef zs_status zs_cpu_launcher(zs_backend *backend, const zs_launch *launch);

zs_cpu_launcher zs_cpu_launch_plain, zs_cpu_launch_f32, zs_cpu_launch_f64;

/* The tuned sign_corners, for a job that wants all 27 corners. */
zs_cpu_launcher zs_cpu_sign_all_corners;

/* The tuned replacement for the three kernels that take a zs_vertex_job. */
zs_cpu_launcher zs_cpu_place_vertices;

static inline uint64_t zs_launch_grain(const zs_launch *launch) {
    return launch->grain ? launch->grain : 4096;
}

#endif
