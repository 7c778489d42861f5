/* Teams: processes or threads that share the work of one model, each with an engine of its own.
 *
 * The library passes its messages through these callbacks, and links no MPI. All members give their engines
 * the same model and options, but for the device, the threads and the memory. They then make the same calls
 * in the same order: zs_engine_descend, zs_engine_visit_cells, zs_cells_write, zs_mesh_create and
 * zs_measure_create. All get the figures, and only member 0 gets cells and triangles, and writes files. It
 * makes an adaptive mesh alone. If a call fails on one member, the others may wait for it for ever, so the
 * job should be ended. */
#ifndef ZEROSIEVE_TEAM_H
#define ZEROSIEVE_TEAM_H

#include "zerosieve/core.h"

typedef struct zs_team {
    uint32_t initialised;
    int member, members;
    /* Unless it is negative, the engine makes this GPU current, counting round those that there are. */
    int gpu;
    int neighbours; /* how many members share this machine's memory, with this one */
    /* Messages go between member 0 and another, in order, and are received with the size that they were sent
     * with. Either call may wait for the other. They return false if they fail. */
    bool (*send)(int to, const void *bytes, size_t size, void *user);
    bool (*receive)(int from, void *bytes, size_t size, void *user);
    void *user;
} zs_team;

static inline zs_team zs_default_team(void) {
    zs_team team = {ZS_INITIALISED, 0, 1, -1, 1, NULL, NULL, NULL};
    return team;
}

#endif
