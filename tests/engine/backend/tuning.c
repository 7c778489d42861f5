/* The choice of a launch shape, from made-up times. Needs no GPU. */
#include "engine/backend/cuda/tuning.h"

#include <unistd.h>

#include "tests/support/support.h"

enum { WORK = 1 << 20, SHAPES = 4, LAUNCHES = 20 };

static zs_tuning fresh(const char *device, const char *source) {
    zs_tuning tuning = {0};
    zs_tuning_name(&tuning, device, source);
    return tuning;
}

/* Repeats a descent whose last launch takes those times, by round and shape. Returns the shape that it ends
 * with. */
static unsigned settle(zs_tuning *tuning, const double times[ZS_TUNING_ROUNDS][SHAPES], int *trials) {
    int tried[SHAPES] = {0};
    unsigned shape = 0;
    bool trial = false;
    *trials = 0;
    for (int launch = 0; launch < LAUNCHES; launch++) {
        (void)zs_tuning_choose(tuning, SHAPES, WORK / 4, &trial);
        CHECK(!trial, "a smaller launch was timed");
        shape = zs_tuning_choose(tuning, SHAPES, WORK, &trial);
        CHECK(launch || !trial, "work that is done once was timed");
        if (trial && CHECK(shape < SHAPES && tried[shape] < ZS_TUNING_ROUNDS, "shape %u", shape))
            zs_tuning_learn(tuning, times[tried[shape]++][shape]), ++*trials;
    }
    return shape;
}

int main(void) {
    char folder[] = "tuning-XXXXXX";
    if (!mkdtemp(folder)) return 1;
    setenv("ZEROSIEVE_CACHE", folder, 1), unsetenv("ZEROSIEVE_SHAPE");
    static const double clear[][SHAPES] = {{1, 2, 0.8, 0.9}, {1, 2, 0.8, 0.7}, {1, 2, 0.8, 0.7}},
                        noisy[][SHAPES] = {{2, 1.5, 1.5, 3}, {1, 0.9, 0.9, 3}, {2, 1.5, 1.5, 3}},
                        level[ZS_TUNING_ROUNDS][SHAPES] = {{1, 1, 0.995, 1.2}};
    int trials = 0;
    bool trial = false;
    zs_tuning tuning = fresh("card", "a");
    CHECK(settle(&tuning, clear, &trials) == 2 && trials == 10, "%d trials", trials);
    CHECK(zs_tuning_choose(&tuning, SHAPES, ZS_TUNED_WORK - 1, &trial) == 0, "small work keeps shape 0");
    tuning = fresh("card", "a");
    CHECK(zs_tuning_choose(&tuning, SHAPES, WORK, &trial) == 2 && !trial, "the winner is cached");
    tuning = fresh("card", "a");
    CHECK(zs_tuning_choose(&tuning, 2, WORK, &trial) == 0, "a cached shape that the kernel lacks");
    tuning = fresh("other card", "a");
    CHECK(settle(&tuning, noisy, &trials) == 0 && trials == 5, "%d trials", trials);
    tuning = fresh("card", "b");
    CHECK(settle(&tuning, level, &trials) == 0 && trials == SHAPES, "%d trials", trials);
    setenv("ZEROSIEVE_SHAPE", "7", 1);
    CHECK(zs_tuning_choose(&tuning, SHAPES, 1, &trial) == 3 && !trial, "the environment's");

    setenv("ZEROSIEVE_CACHE_MIB", "0", 1), unsetenv("ZEROSIEVE_SHAPE");
    tuning = fresh("card", "c");
    (void)settle(&tuning, level, &trials);
    CHECK(rmdir(folder) == 0, "shapes count towards the cache's bound");
    return test_result();
}
