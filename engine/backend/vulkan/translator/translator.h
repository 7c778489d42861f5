/* Translates LLVM's IR of C code into a library of SPIR-V for Vulkan. It runs at build time, and stops the
 * build at anything that it does not know.
 *
 * Vulkan has no general pointers and no general jumps, and a device may lack doubles. So:
 * - Every static function is inlined. The others take and return only numbers, and vectors of uint32.
 * - An integer is a bool, or is held zero-extended in 32 or 64 bits. A vector is a list of lanes.
 * - A double is held as its 64 bits. Its arithmetic, and each division, square root and fma of floats, is a
 *   call of kernels/arithmetic.h, which the back end links to suit the device.
 * - A pointer is a device address, or else is an offset into an object that the translator can name.
 * - Jumps become nested selections and loops. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_TRANSLATOR_TRANSLATOR_H
#define ZS_ENGINE_BACKEND_VULKAN_TRANSLATOR_TRANSLATOR_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "engine/backend/vulkan/spirv/function.h"

enum { ZS_MOST_LANES = 32, ZS_NOWHERE = -1 };

typedef struct zs_lanes {
    zs_ref at[ZS_MOST_LANES];
    unsigned count;
} zs_lanes;

/* What is known of an LLVM value or block of the current function. */
typedef struct zs_fact {
    zs_lanes lanes;         /* Its result, once it has been translated. */
    zs_lanes phi;           /* The variables through which its predecessors pass a phi's value. */
    zs_lanes kept;          /* The variables that carry it out of its loop, if it is used there. */
    LLVMValueRef object;    /* What a pointer points into: see memory.c. */
    LLVMValueRef merged;    /* The alloca in whose array an alloca lies, if that is not its own. */
    uint32_t offset, bytes; /* An alloca's place in that array, and the size of its own array. */
    zs_ref array;
    int place; /* A block's place in reverse postorder. */
} zs_fact;

typedef struct zs_translator {
    zs_library library;
    LLVMTargetDataRef layout;
    bool raw; /* Arithmetic is the device's own, as kernels/arithmetic.h needs it. */
    zs_ref boolean, u32, u64, f32;
    LLVMValueRef source, current; /* The function and the instruction in work. */
    zs_body code;
    zs_ref skew; /* It is added to the address of each load: see zs_address_skew. */
    zs_hash_map places;
    ZS_ARRAY(zs_fact *) facts;
} zs_translator;

/* ---- values.c ---- */

_Noreturn void zs_refuse(const zs_translator *t, const char *what);
zs_fact *zs_fact_of(zs_translator *t, const void *value);
const char *zs_name_of(LLVMValueRef value);

/* Returns the bits of a scalar, or of a vector's lane. A pointer has 64. */
unsigned zs_bits_of(LLVMTypeRef type);
unsigned zs_lane_count(LLVMTypeRef type);
bool zs_is_float(LLVMTypeRef type);

/* Returns the type that holds an integer of that many bits. */
zs_ref zs_holder(const zs_translator *t, unsigned bits);

/* Returns the type that holds each lane of that value. */
zs_ref zs_lane_type(zs_translator *t, LLVMValueRef value);
zs_ref zs_integer(zs_translator *t, unsigned bits, uint64_t value);

zs_lanes zs_lanes_of(zs_translator *t, LLVMValueRef value);
zs_ref zs_scalar_of(zs_translator *t, LLVMValueRef value);

/* Converts an integer to another width. */
zs_ref zs_resize(zs_translator *t, zs_ref value, unsigned from, unsigned to, bool is_signed);

/* Clears the bits of its holder that lie above an integer. */
zs_ref zs_trim(zs_translator *t, zs_ref value, unsigned bits);

/* These pass values across calls. A vector goes as an array. */
zs_ref zs_passed_type(zs_translator *t, LLVMTypeRef type);
zs_ref zs_pack(zs_translator *t, LLVMValueRef value);
zs_lanes zs_unpack(zs_translator *t, LLVMTypeRef type, zs_ref packed);

/* ---- operations.c and calls.c ---- */

/* Translates an instruction that is neither a phi nor a jump, or a constant expression. */
zs_lanes zs_translate(zs_translator *t, LLVMValueRef value, LLVMOpcode opcode);
zs_lanes zs_translate_call(zs_translator *t, LLVMValueRef call);

/* Calls zs_fBITS_NAME of kernels/arithmetic.h, whose operands all have one type. */
zs_ref zs_call_arithmetic(zs_translator *t, unsigned bits, const char *name, zs_ref result, zs_ref type,
                          const zs_ref *operands, size_t count);

/* These convert between a float as it is held, and the device's own type. */
zs_ref zs_to_device_float(zs_translator *t, unsigned bits, zs_ref held);
zs_ref zs_from_device_float(zs_translator *t, unsigned bits, zs_ref value);

/* ---- memory.c and objects.c ---- */

/* Finds the object of each pointer in the function. */
void zs_find_objects(zs_translator *t);

/* Returns the alloca or global variable that a pointer points into, or NULL for device memory. */
LLVMValueRef zs_object_of(zs_translator *t, LLVMValueRef pointer);

/* Returns `value` in the form in which `user`, such as a phi, holds it. Only pointers change. */
zs_lanes zs_lanes_like(zs_translator *t, LLVMValueRef value, LLVMValueRef user);

/* Returns a pointer to the word of an object at a byte offset, and sets *storage. */
zs_ref zs_word_of(zs_translator *t, LLVMValueRef object, zs_ref offset, SpvStorageClass *storage);

/* Sets `skew` at the start of a function that reads device memory. */
void zs_find_skew(zs_translator *t);

zs_ref zs_translate_address(zs_translator *t, LLVMValueRef gep);

/* Whether the value only widens a 32-bit index into objects. That is left out, so svna needs no Int64. */
bool zs_is_narrow_index(zs_translator *t, LLVMValueRef value);

zs_lanes zs_translate_load(zs_translator *t, LLVMValueRef load);
void zs_translate_store(zs_translator *t, LLVMValueRef store);
void zs_translate_copy(zs_translator *t, LLVMValueRef call, bool is_memset);
zs_ref zs_translate_atomic(zs_translator *t, SpvOp op, LLVMValueRef pointer, LLVMValueRef value);

/* ---- flow.c ---- */

void zs_translate_function(zs_translator *t, LLVMValueRef function);

#endif
