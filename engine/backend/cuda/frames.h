/* Decides where an interpreter thread keeps its stack frame, which has a slot for each live value.
 *
 * The driver reserves a kernel's local memory for every thread that the GPU can hold, which may be over a
 * quarter of a million. So only a small frame is a local array. Large frames lie in a buffer of bounded size,
 * and a launch runs no more threads at once than that buffer has frames. This file needs no GPU. */
#ifndef ZS_ENGINE_BACKEND_CUDA_FRAMES_H
#define ZS_ENGINE_BACKEND_CUDA_FRAMES_H

#include "base/text.h"
#include "engine/backend/backend.h"

/* Returns the slots of a local frame, apart from the coordinates, or 0 if a large frame is needed. */
uint32_t zs_local_slots(const zs_backend *backend, zs_method method);

/* Returns the size of a large frame, or 0 if a local one is enough. */
uint64_t zs_large_frame_bytes(const zs_backend *backend, zs_method method);

/* The same for the whole tape, in the single-word arithmetic that needs the most memory. */
uint64_t zs_largest_frame_bytes(const zs_backend *backend);

/* Defines ZS_SLOTS as zs_local_slots, and ZS_SLOT_BYTES as the size that the host allows for a slot. */
void zs_frame_define(zs_text *text, const zs_backend *backend, zs_method method);

#endif
