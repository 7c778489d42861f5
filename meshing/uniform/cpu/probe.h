/* The enclosures that zs_corner_is_negative asks for, on the CPU. */
#ifndef ZS_MESHING_UNIFORM_CPU_PROBE_H
#define ZS_MESHING_UNIFORM_CPU_PROBE_H

#include "engine/backend/cpu/cpu.h"
#include "meshing/uniform/tree.h"

enum { ZS_PROBED_CORNERS = 512 };

/* Encloses f at no more than so many corners and, where that proves no sign, just beside them. */
void zs_cpu_probe_corners(const zs_interpreter *interpreter, const zs_evaluator *evaluator,
                          const zs_frame *frame, const zs_tree *tree, const zs_probe *corners, size_t count,
                          zs_enclosure *at, zs_enclosure *beside);

#endif
