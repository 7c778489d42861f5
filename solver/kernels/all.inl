/* The bodies of all the kernels of solver/jobs.h. Whoever includes this first defines:
 *   RUN          how many cells a run has
 *   run          that many doubles, which can be indexed and have the four operations
 *   LANES        the first RUN of its four arguments
 *   if_positive  (test, a, b), lane by lane
 *   fetch_soon   (at, ahead), a hint that at[ahead] will be read, which need not exist */
#include "solver/jobs.h"

#include "solver/kernels/stencil.inl"

#include "solver/kernels/assemble.inl"
#include "solver/kernels/coarsen.inl"
#include "solver/kernels/survey.inl"
#include "solver/kernels/transfer.inl"
