/* Every formula, over the primitives that the includer has defined (scalar.inl lists them). */
#include "svna/round.inl"
#include "svna/interval.inl"
#include "svna/elementary.inl"
#include "svna/power.inl"
#include "svna/value.inl"
#include "svna/form.inl"
#include "svna/af1.inl"
#include "svna/symbols.inl"

/* SVNA_ONLY_CORE, which the engine defines for polynomials, leaves out what the polynomial and algebraic
 * operations do not need, for a quicker compile. */
#ifndef SVNA_ONLY_CORE
#include "svna/predicates.inl"
#include "svna/composite.inl"
#include "svna/choice.inl"
#include "svna/norm.inl"
#include "svna/smooth.inl"
#include "svna/stairs.inl"
#include "svna/remainder.inl"
#include "svna/twofold.inl"
#include "svna/monotone.inl"
#include "svna/exponential_coefficients.inl"
#include "svna/exponentials.inl"
#include "svna/logarithms.inl"
#include "svna/log_sum.inl"
#include "svna/hyperbolic.inl"
#include "svna/roots.inl"
#include "svna/real_power.inl"
#include "svna/special.inl"
#endif
