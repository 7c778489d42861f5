/* The solver's kernels on a GPU. Each call returns a cudaError_t. */
#ifndef ZS_SOLVER_RUNNER_CUDA_H
#define ZS_SOLVER_RUNNER_CUDA_H

#include <cuda_runtime_api.h>

#include "solver/jobs.h"

/* So many items share a tally. */
enum { ZS_GPU_PIECE = 256 };

/* Gets the kernels' loading over with. */
ZS_LINKAGE int zs_solver_cuda_load(int dimension);

/* Queues the work. */
ZS_LINKAGE int zs_solver_cuda_run(cudaStream_t stream, zs_solver_kernel kernel, int dimension,
                                  const void *job, uint64_t items, zs_tally *tallies);

#endif
