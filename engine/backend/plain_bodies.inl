/* The bodies of all plain kernels. Some work on runs of doubles, so the back end that includes this first
 * defines: RUN          how many doubles a run has, which is its capability `run_length` run          that
 * many doubles, which can be indexed and have the four operations LANES        the first RUN of its four
 * arguments if_positive  (test, a, b), lane by lane fetch_soon   (at, ahead), a hint that at[ahead] will be
 * read, which need not exist */
#include "meshing/uniform/kernels/blocks.inl"
#include "render/plot/kernels/paint.inl"
#include "render/rays/kernels/pixels.inl"
#include "solver/kernels/all.inl"
