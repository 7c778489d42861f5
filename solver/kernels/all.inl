/* The bodies of all the kernels of solver/jobs.h. Whoever includes this first defines RUN, `run` as that many
 * doubles that can be indexed, added, subtracted and multiplied, and LANES to keep so many of four arguments.
 */
#include "solver/jobs.h"

#include "solver/kernels/stencil.inl"

#include "solver/kernels/assemble.inl"
#include "solver/kernels/coarsen.inl"
#include "solver/kernels/survey.inl"
#include "solver/kernels/transfer.inl"
