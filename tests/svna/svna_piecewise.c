/* What the table of operations cannot ask: predicates, modf and remquo, and correlation through steps. */
#include "svna/svna.h"
#include "tests/support/check.h"

#include <math.h>

#define EXPECT(condition) CHECK(condition, "f%d", SVNA_BITS)

enum { MAYBE = SVNA_MAYBE_UNDEFINED, JUMPS = SVNA_MAYBE_JUMPS };

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "tests/svna/svna_piecewise.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "tests/svna/svna_piecewise.inl"

int main(void) {
    svna_f32_test_all();
    svna_f64_test_all();
    return test_result();
}
