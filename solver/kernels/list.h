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
    X(restriction, zs_transfer_job, ZS_BY_DIMENSION)                                                         \
    X(interpolate, zs_transfer_job, ZS_BY_DIMENSION)                                                         \
    X(find_neighbours, zs_matrix_job, ZS_BY_DIMENSION)                                                       \
    X(find_parents, zs_matrix_job, ZS_BY_DIMENSION)                                                          \
    X(coarsen, zs_matrix_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                  \
    X(set_diagonals, zs_matrix_job, ZS_BY_DIMENSION)                                                         \
    X(find_uneven, zs_matrix_job, ZS_BY_DIMENSION)                                                           \
    X(mark_links, zs_matrix_job, ZS_BY_DIMENSION)                                                            \
    X(start_cells, zs_solver_domain, ZS_BY_DIMENSION)                                                        \
    X(centre_points, zs_centres_job, ZS_BY_DIMENSION)                                                        \
    X(check_samples, zs_samples, ZS_BY_DIMENSION | ZS_REDUCES)                                               \
    X(store_samples, zs_centres_job, ZS_BY_DIMENSION | ZS_REDUCES)                                           \
    X(add_cut_cells, zs_surface_job, ZS_BY_DIMENSION)                                                        \
    X(add_patches, zs_surface_job, ZS_BY_DIMENSION)                                                          \
    X(face_points, zs_face_job, ZS_BY_DIMENSION)                                                             \
    X(apply_face, zs_face_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                 \
    X(face_flow, zs_face_job, ZS_BY_DIMENSION | ZS_REDUCES)                                                  \
    X(make_links, zs_solver_domain, ZS_BY_DIMENSION)                                                         \
    X(drop_isolated, zs_solver_domain, ZS_BY_DIMENSION | ZS_REDUCES)                                         \
    X(sum_fragments, zs_parts_job, ZS_BY_DIMENSION)                                                          \
    X(shift_fragments, zs_parts_job, ZS_BY_DIMENSION)                                                        \
    X(value_range, zs_parts_job, ZS_BY_DIMENSION | ZS_REDUCES)                                               \
    X(hide_slivers, zs_parts_job, ZS_BY_DIMENSION)                                                           \
    X(read_window, zs_window_job, ZS_BY_DIMENSION)

#endif
