/* Balances uneven work over a workgroup. Each thread has a mask of tasks, and all threads share them out. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_SPREAD_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_SPREAD_H

#include "engine/backend/vulkan/kernels/group.h"

static uint32_t zs_task_masks[ZS_TASK_THREADS], zs_tasks_before[ZS_TASK_THREADS];

typedef struct zs_task {
    uint32_t owner, bit;
} zs_task;

/* A workgroup takes ZS_LAUNCH.share items, at most one for each thread. */
ZS_INLINE uint64_t zs_first_item(void) {
    return zs_group_index() * ZS_LAUNCH.share;
}

ZS_INLINE bool zs_has_own_item(void) {
    return zs_thread() < ZS_LAUNCH.share && zs_first_item() + zs_thread() < ZS_LAUNCH.items;
}

/* All threads call this, and get the number of tasks. A barrier must follow the tasks. */
ZS_INLINE uint32_t zs_offer_tasks(uint32_t mask) {
    uint32_t total;
    zs_tasks_before[zs_thread()] = zs_group_scan32(zs_popcount(mask), &total);
    zs_task_masks[zs_thread()] = mask;
    zs_spirv_barrier();
    return total;
}

ZS_INLINE zs_task zs_task_at(uint32_t index) {
    zs_task task = {0, 0};
    SVNA_UNROLL for (uint32_t step = ZS_TASK_THREADS / 2; step; step /= 2) task.owner +=
        zs_tasks_before[task.owner + step] <= index ? step : 0;
    const uint32_t mask = zs_task_masks[task.owner], rank = index - zs_tasks_before[task.owner];
    SVNA_UNROLL for (uint32_t step = 16; step; step /= 2) task.bit +=
        zs_popcount(mask & ((1u << (task.bit + step)) - 1)) <= rank ? step : 0;
    return task;
}

#define ZS_EACH_TASK(index, mask)                                                                            \
    SVNA_NO_UNROLL for (uint32_t total = zs_offer_tasks(mask), index = zs_thread(); index < total;           \
                        index += ZS_TASK_THREADS)

#endif
