/* The type-generic C names. */
#include "svna/generic.h"

#define NAME(operation) svna_##operation
#include "tests/svna/svna_use.h"

#define FOUR_DEEP(x) svna_add(1, svna_neg(svna_add(svna_neg(x), -1)))

/* If a name repeated its argument, this would not fit in memory. */
static void test_nesting(void) {
    int calls = 0;
    const svna_f64_interval z =
        FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(FOUR_DEEP(calls++))))))));
    CHECK(calls == 1 && z.lo == 16 && z.hi == 16, "%d calls, [%g, %g]", calls, z.lo, z.hi);
}

int main(void) {
    test_names();
    test_numbers();
    test_forms();
    test_questions();
    test_nesting();
    return test_result();
}
