/* What a report says of a mesh on a field's voxels, or of a contour on its pixels. */
#ifndef ZS_CLI_COMMANDS_VOXELS_H
#define ZS_CLI_COMMANDS_VOXELS_H

#include <stdint.h>

/* A line of a text report. */
void print_voxels(const uint64_t *counts, const double *sides, int dimension);

/* A field of an open object. */
void json_voxels(const uint64_t *counts, const double *sides, int dimension);

#endif
