/* The runners of the three forms of kernel on the host, and the tuned kernels that stand in for some. */
#ifndef ZS_ENGINE_BACKEND_CPU_LAUNCH_H
#define ZS_ENGINE_BACKEND_CPU_LAUNCH_H

#include "engine/backend/cpu/cpu.h"

/* A run of doubles is an AVX vector. */
enum { ZS_CPU_RUN_LENGTH = 4 };

typedef zs_status zs_cpu_launcher(zs_backend *backend, const zs_launch *launch);

zs_cpu_launcher zs_cpu_launch_plain, zs_cpu_launch_f32, zs_cpu_launch_f64;

/* tuned/corners.c, for a job that wants all the corners. */
zs_cpu_launcher zs_cpu_sign_all_corners;

/* tuned/vertices.c, for the three kernels of a zs_vertex_job. */
zs_cpu_launcher zs_cpu_place_vertices;

static inline uint64_t zs_launch_grain(const zs_launch *launch) {
    return launch->grain ? launch->grain : 4096;
}

#endif
