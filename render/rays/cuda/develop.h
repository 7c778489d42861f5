/* The ray tracer's kernels that do not depend on f. Each call queues work and returns a cudaError_t. */
#ifndef ZS_RENDER_RAYS_CUDA_DEVELOP_H
#define ZS_RENDER_RAYS_CUDA_DEVELOP_H

#include <cuda_runtime_api.h>

#include "render/rays/film.h"

/* Gets their loading over with. */
ZS_LINKAGE int zs_film_load_kernels(void);

ZS_LINKAGE int zs_film_aim_all(cudaStream_t stream, const zs_film *film);
ZS_LINKAGE int zs_film_develop_all(cudaStream_t stream, const zs_film *film);

#endif
