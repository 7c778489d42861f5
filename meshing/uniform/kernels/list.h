/* The uniform mesher's kernels. engine/backend/launch.h explains the columns. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_LIST_H
#define ZS_MESHING_UNIFORM_KERNELS_LIST_H

#define ZS_MESH_KERNELS(X)                                                                                   \
    X(link_children, zs_link_job, 0)                                                                         \
    X(share_corners, zs_share_job, 0)                                                                        \
    X(count_blocks, zs_blocks, 0)                                                                            \
    X(emit_blocks, zs_emit_job, 0)

#define ZS_MESH_LOOP_KERNELS(X)                                                                              \
    X(settle_corners, zs_corner_job, corner, ITEMS, no_sums, "meshing/uniform/kernels/settle_corners.inl")   \
    X(interpolate_vertices, zs_vertex_job, value, ITEMS, no_sums,                                            \
      "meshing/uniform/kernels/place_vertices.inl")                                                          \
    X(search_vertices, zs_vertex_job, value, ITEMS, no_sums, "meshing/uniform/kernels/place_vertices.inl")   \
    X(vertex_normals, zs_vertex_job, gradient, ITEMS, no_sums, "meshing/uniform/kernels/place_vertices.inl") \
    X(find_strays, zs_stray_job, value, ITEMS, no_sums, "meshing/uniform/kernels/find_strays.inl")

#define ZS_MESH_TASK_KERNELS(X)                                                                              \
    X(sign_corners, zs_corner_job, corner, "meshing/uniform/kernels/sign_corners.inl")                       \
    X(prove_blocks, zs_proof_job, part, "meshing/uniform/kernels/prove_blocks.inl")

#endif
