/* Turning sites into vertices on the CPU. */
#ifndef ZS_MESHING_UNIFORM_CPU_PLACE_H
#define ZS_MESHING_UNIFORM_CPU_PLACE_H

#include "engine/backend/cpu/cpu.h"
#include "meshing/uniform/mesher.h"

typedef struct zs_placer {
    const zs_placement *placement;
    zs_cpu_job job;
    zs_buffer positions; /* of every corner along x, then y, then z, in the method's precision */
    size_t stride;       /* between the axes there */
} zs_placer;

zs_status zs_placer_init(zs_placer *placer, zs_backend *backend, const zs_placement *placement);
/* The vertices of some whole tiles of blocks; or, by the method for gradients, their normals. */
void zs_placer_run(const zs_placer *placer, const zs_blocks *blocks, uint64_t begin, uint64_t end,
                   int worker);
void zs_placer_release(zs_placer *placer, zs_backend *backend);

#endif
