#include "engine/backend/cuda/tuning.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/backend/codegen/source.h"

/* If two sources collide in the checksum, they only share a shape, which is harmless. */
void zs_tuning_name(zs_tuning *tuning, const char *device, const char *source) {
    (void)snprintf(tuning->key, sizeof tuning->key, "shape %016" PRIx64 " %.128s",
                   zs_cache_checksum(source, strlen(source)), device);
}

static void look_up(zs_tuning *tuning) {
    zs_kernel_image entry;
    tuning->looked_up = true;
    if (zs_cache_read(tuning->key, &entry) && entry.size == 1 &&
        (unsigned char)*entry.data < tuning->shapes) {
        tuning->next = (unsigned char)*entry.data;
        tuning->settled = true;
    }
    free(entry.data);
}

unsigned zs_tuning_choose(zs_tuning *tuning, unsigned shapes, uint64_t work, bool *trial) {
    const char *fixed = getenv("ZEROSIEVE_SHAPE");
    *trial = false;
    if (fixed && *fixed) return (unsigned)(strtoul(fixed, NULL, 10) % shapes);
    if (work < ZS_TUNED_WORK) return 0;
    tuning->shapes = shapes;
    if (!tuning->looked_up) look_up(tuning);
    if (tuning->settled) return tuning->next;
    if (work > tuning->work) {
        tuning->work = work;
        tuning->next = tuning->round = tuning->lost = 0;
        return 0;
    }
    *trial = work == tuning->work;
    return *trial ? tuning->next : 0;
}

static bool is_in(const zs_tuning *tuning, unsigned shape) {
    return !(tuning->lost >> shape & 1);
}

static void settle(zs_tuning *tuning) {
    unsigned best = 0;
    for (unsigned shape = 1; shape < tuning->shapes; shape++)
        if (is_in(tuning, shape) && (!best || tuning->worst[shape] < tuning->worst[best])) best = shape;
    tuning->next = best;
    tuning->settled = true;
    zs_cache_write(tuning->key, (zs_kernel_image){&(char){(char)best}, 1});
}

/* Launches of equal size can still differ, and the GPU may have other work. So a shape stays a candidate only
 * while its worst time is clearly below the best time of shape 0. */
void zs_tuning_learn(zs_tuning *tuning, double ms) {
    const unsigned tried = tuning->next;
    tuning->worst[tried] = tuning->round ? fmax(tuning->worst[tried], ms) : ms;
    if (!tried) tuning->to_beat = tuning->round ? fmin(tuning->to_beat, ms) : ms;
    for (unsigned shape = 1; shape < tuning->shapes; shape++)
        if ((tuning->round || shape <= tried) && !(tuning->worst[shape] < 0.99 * tuning->to_beat))
            tuning->lost |= 1u << shape;
    do tuning->next++;
    while (tuning->next < tuning->shapes && !is_in(tuning, tuning->next));
    if (tuning->next < tuning->shapes) return;
    tuning->next = 0;
    if (++tuning->round == ZS_TUNING_ROUNDS || tuning->lost == (1u << tuning->shapes) - 2) settle(tuning);
}
