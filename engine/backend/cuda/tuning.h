/* Choosing a kernel's launch shape. Needs no GPU.
 *
 * Nothing is run just to be timed. Where a caller repeats a large launch, as an animation or a sweep of a
 * parameter does, the shapes take turns, and the best is kept in the kernel cache for that card. Shape 0
 * serves until then. The shapes of a kernel must all give the same results. */
#ifndef ZS_ENGINE_BACKEND_CUDA_TUNING_H
#define ZS_ENGINE_BACKEND_CUDA_TUNING_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ZS_MOST_SHAPES = 4,
    ZS_TUNING_ROUNDS = 3,
    ZS_TUNED_WORK = 1 << 16 /* threads, below which a launch takes shape 0 */
};

/* It starts from zeros, but for the key. */
typedef struct zs_tuning {
    char key[192];
    bool looked_up, settled;
    unsigned shapes, next; /* once it is settled, the second is the winner */
    unsigned round, lost;  /* the second has a bit for each shape that is out */
    uint64_t work;         /* of the largest launch, which is the one that is timed */
    double to_beat;        /* the least time of shape 0 */
    double worst[ZS_MOST_SHAPES];
} zs_tuning;

void zs_tuning_name(zs_tuning *tuning, const char *device, const char *source);

/* The shape for a launch, from 0 to shapes - 1; the environment variable ZEROSIEVE_SHAPE can fix it. If this
 * sets *trial, the launch's time is wanted before the next call. */
unsigned zs_tuning_choose(zs_tuning *tuning, unsigned shapes, uint64_t work, bool *trial);
void zs_tuning_learn(zs_tuning *tuning, double ms);

#endif
