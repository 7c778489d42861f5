#include "base/os/host.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* The number after key in a small text file; UINT64_MAX if there is none. */
static uint64_t read_number(const char *path, const char *key) {
    char text[4096];
    FILE *file = fopen(path, "re");
    if (!file) return UINT64_MAX;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    const char *at = strstr(text, key);
    if (!at) return UINT64_MAX;
    char *end = NULL;
    const uint64_t number = strtoull(at + strlen(key), &end, 10);
    return end == at + strlen(key) ? UINT64_MAX : number;
}

/* What a container's limit leaves. Its file cache does not count, since that can be dropped. */
static uint64_t cgroup_room(const char *limit_path, const char *stat_path, const char *used_key) {
    const uint64_t limit = read_number(limit_path, "");
    if (limit == UINT64_MAX) return limit;
    const uint64_t used = read_number(stat_path, used_key);
    return used == UINT64_MAX ? limit : used < limit ? limit - used : 0;
}

uint64_t zs_host_free_memory(void) {
    const uint64_t kib = read_number("/proc/meminfo", "MemAvailable:");
    const uint64_t rooms[] = {kib == UINT64_MAX ? kib : kib * 1024,
                              cgroup_room("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon "),
                              cgroup_room("/sys/fs/cgroup/memory/memory.limit_in_bytes",
                                          "/sys/fs/cgroup/memory/memory.stat", "total_rss ")};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) least = rooms[i] < least ? rooms[i] : least;
    return least;
}

void *zs_host_allocate(size_t bytes) {
    /* A third is left for the arrays that are taken with this one and have not been touched yet. */
    if (bytes >= 64 * MIB && bytes > zs_host_free_memory() / 3 * 2) return NULL;
    const bool large = bytes >= MIB;
    void *data = NULL;
    if (large) bytes = (bytes + 2 * MIB - 1) / (2 * MIB) * (2 * MIB);
    if (posix_memalign(&data, large ? 2 * MIB : 64, bytes ? bytes : 1) != 0) return NULL;
#ifdef MADV_HUGEPAGE
    if (large) (void)madvise(data, bytes, MADV_HUGEPAGE); /* page faults cost more than filling the pages */
#endif
    return data;
}

int zs_host_cores(void) {
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : online > 1024 ? 1024 : (int)online;
}
