/* The sizes on which the host, the kernels and the translator agree. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_LIMITS_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_LIMITS_H

enum {
    ZS_ARGUMENTS_BYTES = 16384, /* Every device has uniform buffers of this size. */
    ZS_JOB_BYTES = 4096,
    ZS_MOST_THREADS = 512,              /* In a workgroup. */
    ZS_TASK_THREADS = 64,               /* In a workgroup of a kernel that spreads tasks. */
    ZS_PLAIN_THREADS = 256,             /* In a workgroup of a plain kernel, which gives one total. */
    ZS_LIST_THREADS = 128,              /* In a workgroup that scans or lists. */
    ZS_LIST_TILE = 4 * ZS_LIST_THREADS, /* The parents whose children it lists. */
    ZS_COUNTED_TILES = 8,               /* The tiles whose children it counts. */
    ZS_VULKAN_RUN_LENGTH = 2,           /* See run_length in zs_capabilities. */
    ZS_STACK_ROWS = 12, /* The reals that a kind of data may keep for each unit of its stack_size. */
    ZS_MOST_DATA_KINDS = 8
};

#endif
