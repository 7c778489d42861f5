/* Puts together the SPIR-V of a kernel, from the libraries that were built in and from code for the model's
 * tape. None of this needs a device. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_CODE_H
#define ZS_ENGINE_BACKEND_VULKAN_CODE_H

#include "engine/backend/gpu/effort.h"
#include "engine/backend/vulkan/kernels/arguments.h"
#include "engine/backend/vulkan/spirv/linker.h"

/* Which of the device's own operations are used. All false asks for nothing but what Vulkan promises. */
typedef struct zs_arithmetic_choice {
    bool fuses_f32, has_f64, fuses_f64;
} zs_arithmetic_choice;

typedef struct zs_kernel_recipe {
    const char *name;    /* As ZS_ENTRY has it. */
    const char *library; /* For a kernel that does not evaluate f. The method selects that of the others. */
    uint32_t threads, shared_words;
    int dimension;
    const zs_model *model;
    zs_evaluation how;
    const char *sink; /* For a stencil: see kernels/cells.inl. */
    bool large_frames;
} zs_kernel_recipe;

/* What the linker needs for one kernel. It points into itself, so it must not be moved. */
typedef struct zs_kernel_parts {
    zs_link_inputs inputs;
    zs_library own; /* The code for the tape, and the constants that the libraries import. */
    zs_key key;     /* It identifies all of this, within one process. */
} zs_kernel_parts;

/* ---- libraries.c ---- */

/* Gets a library that was built in. The first call unpacks it, for as long as the process runs. */
zs_status zs_library_get(const char *name, const zs_library **library);

/* ---- recipe.c ---- */

/* Release *parts even on failure. */
zs_status zs_kernel_parts_init(zs_kernel_parts *parts, const zs_kernel_recipe *recipe,
                               zs_arithmetic_choice arithmetic, bool is_software);
void zs_kernel_parts_release(zs_kernel_parts *parts);

/* Returns the words of a slot in an interpreter's frame. */
uint32_t zs_number_words(zs_method method);

/* Returns how many slots fit in a frame of private memory, with those of the axes. */
uint32_t zs_private_slots(zs_method method);

/* Returns the bytes of the stack that the data needs if it is too large for private memory, and otherwise 0.
 */
uint64_t zs_large_stack_bytes(const zs_graph *graph, zs_method method);

/* Writes the name under which a library exports an operation on the method's numbers. */
void zs_operation_name(char name[ZS_NAME_SIZE], zs_method method, const char *operation);

/* ---- tape.c ---- */

/* Writes the tape as calls of the operations: as zs_stencil if `how` has that layout, or else as zs_evaluate.
 * kernels/cells.inl and kernels/runners.inl declare them. */
void zs_tape_write(zs_library *library, const zs_tape *tape, zs_evaluation how, int dimension);

#endif
