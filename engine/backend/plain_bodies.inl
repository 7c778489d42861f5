/* The bodies of all plain kernels. Some work on short vectors of doubles, so the including file defines:
 *     run                      the vector type, with indexing and the four arithmetic operators
 *     RUN                      its length, which is the capability run_length
 *     LANES(a, b, c, d)        the first RUN of the arguments
 *     if_positive(test, a, b)  a where test > 0 and otherwise b, lane by lane
 *     fetch_soon(at, ahead)    a prefetch of at[ahead], which need not exist */
#include "meshing/uniform/kernels/blocks.inl"
#include "render/plot/kernels/paint.inl"
#include "render/rays/kernels/pixels.inl"
#include "solver/kernels/all.inl"
