/* Goes on from f32 to f64, after geometry/data/vectorised.h. svna's named constants, such as SVNA_LOG_2_TAIL,
 * are those of the precision that it instantiated last. So a body that uses them must come straight after
 * svna in its own precision. */
#undef SV
#undef SVNA_BITS
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#define SVNA_INTERVAL_IS_DECLARED
#include "svna/scalar.inl"

#include "svna/formulas.inl"
