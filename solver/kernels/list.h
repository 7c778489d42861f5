/* The solver's kernels. engine/backend/launch.h explains the columns. */
#ifndef ZS_SOLVER_KERNELS_LIST_H
#define ZS_SOLVER_KERNELS_LIST_H

#define ZS_SOLVER_KERNELS(X)                                                                                 \
    X(relax, zs_sweep_job, ZS_BY_DIMENSION)                                                                  \
    X(residual, zs_sweep_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                  \
    X(balance, zs_sweep_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                   \
    X(product, zs_sweep_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                   \
    X(dot, zs_vector_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                      \
    X(combine, zs_vector_job, ZS_BY_DIMENSION)                                                               \
    X(clear, zs_vector_job, ZS_BY_DIMENSION)                                                                 \
    X(gather, zs_transfer_job, ZS_BY_DIMENSION)                                                              \
    X(interpolate, zs_transfer_job, ZS_BY_DIMENSION)                                                         \
    X(connect, zs_stage_job, ZS_BY_DIMENSION)                                                                \
    X(adopt, zs_stage_job, ZS_BY_DIMENSION)                                                                  \
    X(coarsen, zs_stage_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                   \
    X(settle, zs_stage_job, ZS_BY_DIMENSION)                                                                 \
    X(compare, zs_stage_job, ZS_BY_DIMENSION)                                                                \
    X(mark, zs_stage_job, ZS_BY_DIMENSION)                                                                   \
    X(open, zs_body, ZS_BY_DIMENSION)                                                                        \
    X(centres, zs_centres_job, ZS_BY_DIMENSION)                                                              \
    X(vet, zs_samples, ZS_BY_DIMENSION | ZS_REDUCES)                                                         \
    X(take, zs_centres_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                    \
    X(cut, zs_surface_job, ZS_BY_DIMENSION)                                                                  \
    X(patch, zs_surface_job, ZS_BY_DIMENSION)                                                                \
    X(face_points, zs_face_job, ZS_BY_DIMENSION)                                                             \
    X(face, zs_face_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                       \
    X(face_flow, zs_face_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                  \
    X(link, zs_body, ZS_BY_DIMENSION)                                                                        \
    X(weed, zs_body, ZS_BY_DIMENSION | ZS_REDUCES)                                                           \
    X(weigh, zs_parts_job, ZS_BY_DIMENSION)                                                                  \
    X(shift, zs_parts_job, ZS_BY_DIMENSION)                                                                  \
    X(range, zs_parts_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                     \
    X(hide, zs_parts_job, ZS_BY_DIMENSION)                                                                   \
    X(window, zs_window_job, ZS_BY_DIMENSION)

#endif
