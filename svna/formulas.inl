/* Every formula, over the primitives that the includer has defined (scalar.inl lists them). */
#include "svna/round.inl"
#include "svna/interval.inl"
#include "svna/elementary.inl"
#include "svna/power.inl"
#include "svna/value.inl"
#include "svna/form.inl"
#include "svna/af1.inl"
#include "svna/special.inl"
