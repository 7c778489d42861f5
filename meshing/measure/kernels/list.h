/* The kernels of measures. engine/backend/launch.h explains the columns. */
#ifndef ZS_MESHING_MEASURE_KERNELS_LIST_H
#define ZS_MESHING_MEASURE_KERNELS_LIST_H

#define ZS_MEASURE_LOOP_KERNELS(X)                                                                           \
    X(sum_fills, zs_fill_job, fill, ITEMS, fill_sums, "meshing/measure/kernels/sum_fills.inl")

#endif
