/* The correctly rounded operations of corrected.inl. */
#include "svna/config.h"
#include "tests/support/check.h"

#include <float.h>
#include <math.h>

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "tests/svna/svna_hostile.inl"

#include "tests/svna/svna_corrected.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "tests/svna/svna_hostile.inl"

#include "tests/svna/svna_corrected.inl"

int main(void) {
    uint64_t state = test_seed();
    for (long i = test_cases(100000); i--;) {
        svna_f32_test_corrected(&state);
        svna_f64_test_corrected(&state);
    }
    return test_result();
}
