/* What every C test uses: checks that count, and seeded random numbers.
 * ZS_TEST_SEED picks the seed, and ZS_TEST_SCALE multiplies the number of random cases. */
#ifndef ZS_TESTS_SUPPORT_CHECK_H
#define ZS_TESTS_SUPPORT_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* The exit status that CTest reports as "skipped". */
enum { TEST_SKIPPED = 77 };

#ifdef CHECKS_BY_THREAD /* the test then adds them up */
static _Thread_local long checks_run, checks_failed;
#else
static long checks_run, checks_failed;
#endif

static inline uint64_t test_setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 0) : otherwise;
}

static inline uint64_t test_seed(void) {
    return test_setting("ZS_TEST_SEED", 1);
}

static inline long test_cases(long quick) {
    const char *text = getenv("ZS_TEST_SCALE");
    const long cases = text && *text ? (long)((double)quick * strtod(text, NULL)) : quick;
    return cases > 1 ? cases : 1;
}

/* Deals the steps of a long test out to ZS_TEST_PARTS processes in turn. Returns whether the next step is for
 * this one, whose number is ZS_TEST_PART. */
static inline int takes_next_step(void) {
    static uint64_t steps;
    return steps++ % test_setting("ZS_TEST_PARTS", 1) == test_setting("ZS_TEST_PART", 0);
}

/* CHECK(condition, format, ...) prints the first failures, and yields the condition. */
#define CHECK(condition, ...)                                                                                \
    (checks_run++, (condition)                                                                               \
                       ? 1                                                                                   \
                       : (checks_failed++ < 25 ? (printf("%s:%d: %s: ", __FILE__, __LINE__, #condition),     \
                                                  printf(__VA_ARGS__), printf("\n"), 0)                      \
                                               : 0))

/* For calls that return a zs_status. Later checks would mean nothing, so a failure ends the test. */
#define MUST(call)                                                                                           \
    do {                                                                                                     \
        if (!CHECK((call) == ZS_OK, "%s", zs_error_message())) exit(1);                                      \
    } while (0)

/* Ends a test that lacks what it needs. That is a failure if the environment variable is set. */
static inline void exit_skipped_unless(const char *variable, const char *reason) {
    const int required = test_setting(variable, 0) != 0;
    printf("%s %s: %s\n", required ? "failed because of" : "skipped without", variable, reason);
    exit(required ? 1 : TEST_SKIPPED);
}

static inline void exit_without_gpu(const char *reason) {
    exit_skipped_unless("ZS_TEST_REQUIRE_GPU", reason);
}

/* For a test that a software device can run. */
static inline void exit_without_vulkan(const char *reason) {
    exit_skipped_unless("ZS_TEST_REQUIRE_VULKAN", reason);
}

/* What main returns. */
static inline int test_result(void) {
    printf("%ld checks, %ld wrong (seed %llu)\n", checks_run, checks_failed, (unsigned long long)test_seed());
    return checks_failed || !checks_run;
}

/* A counter through a multiply-and-shift mixer. */
static inline uint64_t random_bits(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

static inline int random_below(uint64_t *state, int count) {
    return (int)(random_bits(state) % (uint64_t)count);
}

static inline double random_between(uint64_t *state, double lo, double hi) {
    return lo + (hi - lo) * (double)(random_bits(state) >> 11) * 0x1p-53;
}

#endif
