/* The bodies of the solver's kernels. Those of a cycle work on a run: a SIMD vector of consecutive cells of
 * one colour in one row. The back end defines the type `run` and its length RUN. */
#include "solver/kernels/jobs.h"

#include "solver/kernels/stencil.inl"

#include "solver/kernels/assemble.inl"
#include "solver/kernels/coarsen.inl"
#include "solver/kernels/parts.inl"
#include "solver/kernels/transfer.inl"
