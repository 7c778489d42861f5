/* The job of the kernel that evaluates f at points. */
#ifndef ZS_ENGINE_KERNELS_EVALUATE_H
#define ZS_ENGINE_KERNELS_EVALUATE_H

#include "engine/kernels/kernel.h"

typedef struct zs_evaluate_job {
    zs_context context;
    const double *points; /* Each has as many coordinates as the dimension. */
    double *values;
} zs_evaluate_job;

#endif
