/* The bodies of all kernels that evaluate f, in one precision, for a back end that compiles ahead of time.
 * Include engine/kernels/lattice.inl first. */
#include "engine/kernels/questions.inl"

#include "engine/kernels/evaluate.inl"
#include "meshing/measure/kernels/sum_fills.inl"
#include "meshing/uniform/kernels/find_strays.inl"
#include "meshing/uniform/kernels/place_vertices.inl"
#include "meshing/uniform/kernels/prove_blocks.inl"
#include "meshing/uniform/kernels/settle_corners.inl"
#include "meshing/uniform/kernels/sign_corners.inl"
#include "render/rays/kernels/find_normals.inl"
#include "render/rays/kernels/march_rays.inl"
#include "render/rays/kernels/read_leaves.inl"
