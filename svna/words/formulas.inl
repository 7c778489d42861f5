/* Every double-word formula, over the single words of the same precision. */
#include "svna/words/number.inl"
#include "svna/words/directed.inl"
#include "svna/words/constants.inl"
#include "svna/words/exp_log.inl"
#include "svna/words/trig.inl"
#include "svna/words/interval.inl"
#include "svna/words/form.inl"
#include "svna/words/af1.inl"
#include "svna/words/stairs.inl"

#define SVNA_KIND SW(interval)
#define SK(name) SW(interval_##name)
#include "svna/words/composite.inl"
#include "svna/words/choice.inl"
#undef SK
#undef SVNA_KIND

#define SVNA_KIND SW(af1)
#define SK(name) SW(af1_##name)
#include "svna/words/composite.inl"
#include "svna/words/choice.inl"
#undef SK
#undef SVNA_KIND

#include "svna/words/value.inl"
