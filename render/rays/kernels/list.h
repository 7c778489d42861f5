/* The ray tracer's kernels. engine/backend/launch.h explains the columns. */
#ifndef ZS_RENDER_RAYS_KERNELS_LIST_H
#define ZS_RENDER_RAYS_KERNELS_LIST_H

#define ZS_RAY_KERNELS(X)                                                                                    \
    X(aim_shadows, zs_framebuffer, 0)                                                                        \
    X(shade_pixels, zs_framebuffer, 0)

#define ZS_RAY_LOOP_KERNELS(X)                                                                               \
    X(read_leaves, zs_leaves_job, cell, ITEMS, no_sums, "render/rays/kernels/read_leaves.inl")               \
    X(march_box, zs_pass, segment, PIXELS, ray_counts, "render/rays/kernels/march_rays.inl")                 \
    X(march_tree, zs_pass, segment, PIXELS, ray_counts, "render/rays/kernels/march_rays.inl")                \
    X(find_normals, zs_pass, gradient, PIXELS, no_sums, "render/rays/kernels/find_normals.inl")

#endif
