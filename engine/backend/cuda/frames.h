/* Where an interpreter's thread keeps its frame: the values that are alive, a slot for each.
 *
 * The driver reserves a kernel's local memory for every thread that the card can hold, which may be over a
 * quarter of a million. So only a small frame is a local array. Large ones lie in a buffer of bounded size,
 * and a launch has no more threads than that has frames. Needs no GPU. */
#ifndef ZS_ENGINE_BACKEND_CUDA_FRAMES_H
#define ZS_ENGINE_BACKEND_CUDA_FRAMES_H

#include "base/text.h"
#include "engine/backend/backend.h"

/* The slots of a local frame, beside those of the axes; 0 if the method's tapes need a large frame. */
uint32_t zs_local_slots(const zs_backend *backend, zs_method method);

/* The size of a large frame; 0 if a local one will do. */
uint64_t zs_large_frame_bytes(const zs_backend *backend, zs_method method);

/* That for the whole tape, in the single-word arithmetic that needs the most. */
uint64_t zs_largest_frame_bytes(const zs_backend *backend);

/* Defines ZS_SLOTS as zs_local_slots, and ZS_SLOT_BYTES as the room that the host allows for each. */
void zs_frame_define(zs_text *text, const zs_backend *backend, zs_method method);

#endif
