#include "meshing/uniform/cpu/probe.h"

#include <string.h>

static zs_probe beside_corner(const zs_tree *tree, zs_probe probe, int attempt) {
    for (int axis = 0; axis < 3; axis++)
        probe.nudge[axis] = zs_nudge(tree, axis, probe.corner[axis], attempt);
    return probe;
}

void zs_cpu_probe_corners(const zs_interpreter *interpreter, const zs_evaluator *evaluator,
                          const zs_frame *frame, const zs_tree *tree, const zs_probe *corners, size_t count,
                          zs_enclosure *at, zs_enclosure *beside) {
    interpreter->probe(evaluator, frame, corners, count, at);
    for (size_t i = 0; i < count; i++) at[i].hi = zs_doubt_shallow(frame, at[i].hi);
    memcpy(beside, at, count * sizeof *at);
    for (int attempt = 0; attempt < ZS_NUDGES; attempt++) {
        zs_probe again[ZS_PROBED_CORNERS];
        zs_enclosure *open[ZS_PROBED_CORNERS], further[ZS_PROBED_CORNERS];
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            if (!zs_sign_is_proven(at[i].lo, at[i].hi, at[i].flags) &&
                (!attempt || !zs_nudge_tells(beside[i].lo, beside[i].hi, beside[i].flags)))
                again[left] = beside_corner(tree, corners[i], attempt), open[left++] = &beside[i];
        if (!left) break;
        interpreter->probe(evaluator, frame, again, left, further);
        for (size_t i = 0; i < left; i++) *open[i] = further[i];
    }
}
