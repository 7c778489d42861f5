/* The bodies of the solver's kernels. Those of a cycle take a run of cells of one colour in one row: see
 * engine/backend/plain_bodies.inl. */
#include "solver/kernels/jobs.h"

#include "solver/kernels/stencil.inl"

#include "solver/kernels/assemble.inl"
#include "solver/kernels/coarsen.inl"
#include "solver/kernels/survey.inl"
#include "solver/kernels/transfer.inl"
