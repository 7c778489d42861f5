/* What the host passes to a kernel, in its uniform buffer, and the jobs of the back end's own kernels. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_ARGUMENTS_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_ARGUMENTS_H

#include "engine/backend/vulkan/kernels/limits.h"
#include "engine/kernels/kernel.h"

typedef struct __attribute__((aligned(16))) zs_launch_header {
    uint64_t address; /* Of this struct, on the device. The translator expects it first. */
    uint64_t items;
    zs_pixel size;
    uint32_t first_group; /* A long launch is made in slices, and this is where the present one starts. */
    uint32_t share;       /* The items of each workgroup that spreads tasks, or of each thread with sums. */
    zs_program whole;     /* This and the constants are for interpreters. */
    const void *constants;
    const struct zs_data_view *data;
    uint32_t *frames; /* The large stack frames of the slice's threads, of frame_words words each. */
    uint32_t frame_words;
    uint32_t two;       /* A number that the compiler does not know: see zs_check_loops. */
    uint32_t *loop_cut; /* It is set to 1 if the device ends a loop early. */
    uint32_t *disorder; /* It is set to 1 if a subgroup is not a run of threads. */
    char *stacks;       /* The large stacks of data, for each thread of the slice. */
    uint64_t stack_bytes;
    zs_reduction *totals; /* A reduction gives one for each workgroup. */
} zs_launch_header;

enum { ZS_CONSTANTS_BYTES = ZS_ARGUMENTS_BYTES - ZS_JOB_BYTES - sizeof(zs_launch_header) };

typedef struct zs_launch_arguments {
    zs_launch_header launch;
    char job[ZS_JOB_BYTES];
    char constants[ZS_CONSTANTS_BYTES]; /* Those of a compiled tape. */
} zs_launch_arguments;

/* An item is a parent, or for `enclose` a child. */
typedef struct zs_classify_job {
    zs_context context;
    int keep_faces, predicts;
    uint8_t *active, *inside;
    zs_enclosure *enclosures;
} zs_classify_job;

/* A workgroup takes one cell. */
typedef struct zs_pruner_job {
    zs_prune_job job;
    char *scratch; /* For each workgroup of a slice, unless shared memory serves. */
} zs_pruner_job;

/* A workgroup takes a tile of parents. */
typedef struct zs_list_job {
    const uint64_t *parents;
    const uint8_t *masks;
    uint64_t *starts; /* For each tile, its number of children, and then the number before it. */
    uint64_t *children;
    uint32_t *first;
    uint64_t room; /* For children. A tile whose children do not fit lists none. */
    uint64_t *total;
} zs_list_job;

/* A workgroup takes a range of `each` entries, whose `width` sums lie side by side. */
typedef struct zs_scan_job {
    uint64_t *entries;
    const uint64_t *starts; /* The sums before each range, or NULL for zeros. */
    uint64_t *ends;         /* Unless it is NULL, this gets the sums at the end of each range. */
    uint64_t each;
    uint32_t width, writes; /* Without `writes`, the entries stay as they are. */
} zs_scan_job;

/* The operations that the probe tries, on floats and on doubles. */
#define ZS_PROBES(X)                                                                                         \
    X(addition, a + b)                                                                                       \
    X(multiplication, (a * b))                                                                               \
    X(unfused_product, (a * b) + c)                                                                          \
    X(fma, ZS_PROBED(fma)(a, b, c))                                                                          \
    X(division, a / b)                                                                                       \
    X(square_root, ZS_PROBED(sqrt)(a))                                                                       \
    X(floor, ZS_PROBED(floor)(a))                                                                            \
    X(minimum, ZS_PROBED(fmin)(a, b))                                                                        \
    X(comparison, (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * !(a >= b))                                     \
    X(conversion, (float)a)                                                                                  \
    X(integer_conversion, (int32_t)(ZS_PROBED(fabs)(a) < 0x1p30f ? a : 0))
#define ZS_PROBE_ID(name, value) ZS_PROBE_##name,
enum { ZS_PROBES(ZS_PROBE_ID) ZS_PROBE_COUNT };
#undef ZS_PROBE_ID

/* An item of the probe. */
typedef struct zs_trial {
    double in64[3], out64[ZS_PROBE_COUNT];
    float in32[3], out32[ZS_PROBE_COUNT];
    uint32_t scanned; /* The sum of the numbers of the threads before this one in its workgroup. */
    float least,
        most; /* In the first trial, the extremes of half of in32[1] over all where it is a number. */
} zs_trial;

#endif
