#include "meshing/uniform/cuda/files.h"

extern const char *const zs_meshing_kernel_files[];

const zs_kernel_file zs_corners_file = {"meshing/uniform/cuda/kernels/corners.cu", zs_meshing_kernel_files, 3,
                                        ZS_AT_POINTS};
const zs_kernel_file zs_own_corners_file = {"meshing/uniform/cuda/kernels/own_corners.cu",
                                            zs_meshing_kernel_files, 1, ZS_AT_POINTS};
const zs_kernel_file zs_settle_file = {"meshing/uniform/cuda/kernels/settle.cu", zs_meshing_kernel_files, 1,
                                       ZS_AT_POINTS};
const zs_kernel_file zs_place_file = {"meshing/uniform/cuda/kernels/place.cu", zs_meshing_kernel_files, 1,
                                      ZS_AT_POINTS};
const zs_kernel_file zs_refine_file = {"meshing/uniform/cuda/kernels/refine.cu", zs_meshing_kernel_files, 1,
                                       ZS_AT_POINTS};
const zs_kernel_file zs_shade_file = {"meshing/uniform/cuda/kernels/shade.cu", zs_meshing_kernel_files, 1,
                                      ZS_AT_POINTS};
const zs_kernel_file zs_prove_file = {"meshing/uniform/cuda/kernels/prove.cu", zs_meshing_kernel_files, 1,
                                      ZS_AT_POINTS};
const zs_kernel_file zs_census_file = {"meshing/uniform/cuda/kernels/census.cu", zs_meshing_kernel_files, 1,
                                       ZS_ON_CELLS};
