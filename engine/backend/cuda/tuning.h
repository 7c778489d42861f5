/* Autotunes a kernel's launch shape. It needs no GPU.
 *
 * Nothing is run only to be timed. When a caller repeats a large launch, as an animation or a parameter sweep
 * does, the shapes take turns, and the winner is stored in the kernel cache for that GPU. Until then shape 0
 * is used. All shapes of a kernel must give the same results. */
#ifndef ZS_ENGINE_BACKEND_CUDA_TUNING_H
#define ZS_ENGINE_BACKEND_CUDA_TUNING_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ZS_MOST_SHAPES = 4,
    ZS_TUNING_ROUNDS = 3,
    ZS_TUNED_WORK = 1 << 16 /* A launch with fewer threads uses shape 0. */
};

/* Everything but the key starts as zero. */
typedef struct zs_tuning {
    char key[192];
    bool looked_up, settled;
    unsigned shapes, next; /* `next` is the shape to try, or the winner once settled. */
    unsigned round, lost;  /* `lost` has a bit for each eliminated shape. */
    uint64_t work;         /* The size of the largest launch so far, which is the one that is timed. */
    double to_beat;        /* The best time of shape 0. */
    double worst[ZS_MOST_SHAPES];
} zs_tuning;

void zs_tuning_name(zs_tuning *tuning, const char *device, const char *source);

/* Returns the shape for a launch, from 0 to shapes - 1. The environment variable ZEROSIEVE_SHAPE can fix it.
 * If this sets *trial, pass the launch's time to zs_tuning_learn before the next call. */
unsigned zs_tuning_choose(zs_tuning *tuning, unsigned shapes, uint64_t work, bool *trial);
void zs_tuning_learn(zs_tuning *tuning, double ms);

#endif
