/* Objects: the memory that has no device address. Each is an array of uint32, and a pointer into one is a
 * byte offset. So the translator must know which object each pointer points into.
 *
 *     a local variable that LLVM could not keep in registers      a Function variable
 *     a constant with a value, such as a table                    a Private variable
 *     a static variable                                           a Workgroup variable, not cleared
 *     extern T zs_shared_NAME[], extern T zs_private_NAME[]       the same two, of NAME_words words
 *     zs_arguments                                                the uniform buffer
 *
 * Local variables that one pointer chooses between share an array. The uniform buffer also has a device
 * address, in its first two words, for a pointer that chooses between it and device memory. */
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>

#include "engine/backend/vulkan/kernels/limits.h"
#include "engine/backend/vulkan/translator/translator.h"

static bool is_arguments(LLVMValueRef object) {
    return LLVMIsAGlobalVariable(object) && strcmp(zs_name_of(object), "zs_arguments") == 0;
}

/* In this analysis, the function itself stands for device memory, and NULL for no memory at all. */
static LLVMValueRef target_of(zs_translator *t, LLVMValueRef pointer) {
    if (LLVMIsAGlobalVariable(pointer)) return pointer;
    if (LLVMIsAConstantExpr(pointer))
        return LLVMGetConstOpcode(pointer) == LLVMIntToPtr ? t->source
                                                           : target_of(t, LLVMGetOperand(pointer, 0));
    if (LLVMIsAConstant(pointer)) return NULL;
    if (LLVMIsAArgument(pointer)) return t->source;
    LLVMValueRef object = zs_fact_of(t, pointer)->object;
    while (object && LLVMIsAAllocaInst(object) && zs_fact_of(t, object)->merged)
        object = zs_fact_of(t, object)->merged;
    return object;
}

static LLVMValueRef either(zs_translator *t, LLVMValueRef a, LLVMValueRef b) {
    if (!a || !b || a == b) return a ? a : b;
    if (LLVMIsAAllocaInst(a) && LLVMIsAAllocaInst(b)) return zs_fact_of(t, b)->merged = a;
    if ((a == t->source && is_arguments(b)) || (b == t->source && is_arguments(a))) return t->source;
    zs_refuse(t, "a pointer that may point into two kinds of memory");
}

static bool is_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

static LLVMValueRef find_target(zs_translator *t, LLVMValueRef instruction) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMAlloca) return instruction;
    if (opcode == LLVMLoad || opcode == LLVMCall || opcode == LLVMIntToPtr) return t->source;
    LLVMValueRef target = NULL;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_pointer(LLVMGetOperand(instruction, i)))
            target = either(t, target, target_of(t, LLVMGetOperand(instruction, i)));
    return target;
}

static void place_local_variables(zs_translator *t) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(t->source));
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        if (!LLVMIsAAllocaInst(at)) continue;
        zs_fact *owner = zs_fact_of(t, target_of(t, at));
        zs_fact_of(t, at)->offset = (owner->bytes + 15) / 16 * 16;
        owner->bytes =
            zs_fact_of(t, at)->offset + (uint32_t)LLVMABISizeOfType(t->layout, LLVMGetAllocatedType(at));
    }
    for (LLVMValueRef at = first; at; at = LLVMGetNextInstruction(at)) {
        zs_fact *fact = zs_fact_of(t, at);
        const uint32_t words = fact->bytes > 8 ? (fact->bytes + 3) / 4 : 2;
        if (fact->bytes) fact->array = zs_new_variable(&t->code, zs_type_words(&t->library, words));
    }
}

void zs_find_objects(zs_translator *t) {
    for (bool changed = true; changed;) {
        changed = false;
        for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(t->source); b; b = LLVMGetNextBasicBlock(b))
            for (t->current = LLVMGetFirstInstruction(b); t->current;
                 t->current = LLVMGetNextInstruction(t->current)) {
                if (!is_pointer(t->current)) continue;
                LLVMValueRef before = target_of(t, t->current);
                zs_fact_of(t, t->current)->object = find_target(t, t->current);
                changed |= target_of(t, t->current) != before;
            }
    }
    place_local_variables(t);
}

LLVMValueRef zs_object_of(zs_translator *t, LLVMValueRef pointer) {
    LLVMValueRef target = is_pointer(pointer) ? target_of(t, pointer) : NULL;
    return target == t->source ? NULL : target;
}

static zs_ref address_of_arguments(zs_translator *t, LLVMValueRef arguments) {
    zs_ref halves[2];
    for (unsigned i = 0; i < 2; i++) {
        SpvStorageClass storage;
        const zs_ref word = zs_word_of(t, arguments, zs_integer(t, 32, 4 * (uint64_t)i), &storage);
        halves[i] = zs_resize(t, ZS_EMIT(&t->code, SpvOpLoad, t->u32, word), 32, 64, false);
    }
    const zs_ref high = ZS_EMIT(&t->code, SpvOpShiftLeftLogical, t->u64, halves[1], zs_integer(t, 32, 32));
    return ZS_EMIT(&t->code, SpvOpBitwiseOr, t->u64, halves[0], high);
}

/* Among offsets, all ones stands for NULL. */
zs_lanes zs_lanes_like(zs_translator *t, LLVMValueRef value, LLVMValueRef user) {
    LLVMValueRef own = zs_object_of(t, value), wanted = zs_object_of(t, user);
    if (own == wanted) return zs_lanes_of(t, value);
    if (!own && !target_of(t, value)) return (zs_lanes){{zs_integer(t, 32, UINT32_MAX)}, 1};
    if (wanted || !is_arguments(own)) zs_refuse(t, "pointers into two kinds of memory");
    const zs_ref offset = zs_resize(t, zs_scalar_of(t, value), 32, 64, false);
    return (zs_lanes){{ZS_EMIT(&t->code, SpvOpIAdd, t->u64, address_of_arguments(t, own), offset)}, 1};
}

/* ---- Global variables. ---- */

static LLVMValueRef element_of(LLVMValueRef array, unsigned index) {
#if LLVM_VERSION_MAJOR >= 15
    return LLVMGetAggregateElement(array, index);
#else
    return LLVMIsAConstantDataSequential(array) ? LLVMGetElementAsConstant(array, index)
                                                : LLVMGetOperand(array, index);
#endif
}

static void write_bytes(zs_translator *t, LLVMValueRef constant, unsigned char *bytes) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant)) return;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            write_bytes(t, LLVMGetOperand(constant, i), bytes + LLVMOffsetOfElement(t->layout, type, i));
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        const size_t each = LLVMABISizeOfType(t->layout, LLVMGetElementType(type));
        for (unsigned i = 0; i < LLVMGetArrayLength(type); i++)
            write_bytes(t, element_of(constant, i), bytes + i * each);
    } else {
        if (LLVMIsAConstantFP(constant)) constant = LLVMConstBitCast(constant, LLVMIntType(zs_bits_of(type)));
        if (!LLVMIsAConstantInt(constant)) zs_refuse(t, "this table");
        for (unsigned bit = 0; bit < zs_bits_of(type); bit += 8)
            *bytes++ = (unsigned char)(LLVMConstIntGetZExtValue(constant) >> bit);
    }
}

static zs_ref table_of(zs_translator *t, LLVMValueRef global, uint32_t count) {
    uint32_t *words = calloc(3 + (size_t)count, sizeof *words);
    if (!words) zs_refuse(t, "so much");
    write_bytes(t, LLVMGetInitializer(global), (unsigned char *)(words + 3));
    for (uint32_t i = 0; i < count; i++) words[3 + i] = zs_integer(t, 32, words[3 + i]);
    words[0] = zs_first_word(SpvOpConstantComposite, 2 + (size_t)count);
    words[1] = zs_type_words(&t->library, count);
    words[2] = ZS_SELF;
    const zs_ref table = zs_library_add(&t->library, "", 1, words, 3 + (size_t)count);
    free(words);
    return table;
}

static zs_ref define_variable(zs_translator *t, LLVMValueRef global, SpvStorageClass storage) {
    zs_library *library = &t->library;
    const char *name = zs_name_of(global);
    const uint32_t bytes = (uint32_t)LLVMABISizeOfType(t->layout, LLVMGlobalGetValueType(global));
    const uint32_t count = bytes > 8 ? (bytes + 3) / 4 : 2;
    if (storage == SpvStorageClassWorkgroup && LLVMGetInitializer(global) &&
        !LLVMIsNull(LLVMGetInitializer(global)))
        zs_refuse(t, "a static variable with a value");
    char length[64];
    (void)snprintf(length, sizeof length, "%s_words", name);
    const zs_ref type = LLVMGetInitializer(global) ? zs_type_words(library, count)
                                                   : ZS_DEFINE(library, SpvOpTypeArray, ZS_SELF, t->u32,
                                                               zs_import(library, length, t->u32));
    const zs_ref pointer = zs_type_pointer(library, storage, type);
    if (LLVMIsGlobalConstant(global))
        return ZS_DEFINE(library, SpvOpVariable, pointer, ZS_SELF, storage, table_of(t, global, count));
    return zs_library_add(library, name, 1,
                          ZS_WORDS(ZS_INSTRUCTION(SpvOpVariable, pointer, ZS_SELF, storage)));
}

/* A uniform buffer's arrays have elements of 16 bytes. */
static zs_ref define_arguments(zs_translator *t) {
    zs_library *library = &t->library;
    const zs_ref row = ZS_DEFINE(library, SpvOpTypeVector, ZS_SELF, t->u32, 4);
    const zs_ref length = zs_integer(t, 32, ZS_ARGUMENTS_BYTES / 16);
    const zs_ref rows =
        zs_library_add(library, "", 1,
                       ZS_WORDS(ZS_INSTRUCTION(SpvOpTypeArray, ZS_SELF, row, length),
                                ZS_INSTRUCTION(SpvOpDecorate, ZS_SELF, SpvDecorationArrayStride, 16)));
    const zs_ref block =
        zs_library_add(library, "", 1,
                       ZS_WORDS(ZS_INSTRUCTION(SpvOpTypeStruct, ZS_SELF, rows),
                                ZS_INSTRUCTION(SpvOpDecorate, ZS_SELF, SpvDecorationBlock),
                                ZS_INSTRUCTION(SpvOpMemberDecorate, ZS_SELF, 0, SpvDecorationOffset, 0)));
    const zs_ref pointer = zs_type_pointer(library, SpvStorageClassUniform, block);
    return zs_library_add(library, "", 1,
                          ZS_WORDS(ZS_INSTRUCTION(SpvOpVariable, pointer, ZS_SELF, SpvStorageClassUniform),
                                   ZS_INSTRUCTION(SpvOpDecorate, ZS_SELF, SpvDecorationDescriptorSet, 0),
                                   ZS_INSTRUCTION(SpvOpDecorate, ZS_SELF, SpvDecorationBinding, 0)));
}

static SpvStorageClass storage_of(const zs_translator *t, LLVMValueRef object) {
    if (LLVMIsAAllocaInst(object)) return SpvStorageClassFunction;
    if (is_arguments(object)) return SpvStorageClassUniform;
    if (LLVMGetInitializer(object))
        return LLVMIsGlobalConstant(object) ? SpvStorageClassPrivate : SpvStorageClassWorkgroup;
    if (strstr(zs_name_of(object), "zs_shared_")) return SpvStorageClassWorkgroup;
    if (!strstr(zs_name_of(object), "zs_private_")) zs_refuse(t, "this variable");
    return SpvStorageClassPrivate;
}

/* Returns value >> shift & mask. Most offsets are constants, and folding them here keeps the libraries small.
 */
static zs_ref field_of(zs_translator *t, zs_ref value, uint32_t shift, uint32_t mask) {
    if (zs_ref_is_unit(value)) {
        const zs_unit *unit = &t->library.units.items[value & ZS_REF_INDEX];
        const uint32_t *words = t->library.words.items + unit->start;
        if (words[0] == zs_first_word(SpvOpConstant, 3)) return zs_integer(t, 32, words[3] >> shift & mask);
    }
    value = ZS_EMIT(&t->code, SpvOpShiftRightLogical, t->u32, value, zs_integer(t, 32, shift));
    return mask == UINT32_MAX ? value
                              : ZS_EMIT(&t->code, SpvOpBitwiseAnd, t->u32, value, zs_integer(t, 32, mask));
}

zs_ref zs_word_of(zs_translator *t, LLVMValueRef object, zs_ref offset, SpvStorageClass *storage) {
    *storage = storage_of(t, object);
    zs_fact *fact = zs_fact_of(t, object);
    if (!fact->array && *storage == SpvStorageClassFunction) zs_refuse(t, "a local array of varying size");
    if (!fact->array)
        fact->array = is_arguments(object) ? define_arguments(t) : define_variable(t, object, *storage);
    const zs_ref pointer = zs_type_pointer(&t->library, *storage, t->u32);
    if (!is_arguments(object))
        return ZS_EMIT(&t->code, SpvOpAccessChain, pointer, fact->array, field_of(t, offset, 2, UINT32_MAX));
    const zs_ref row = field_of(t, offset, 4, UINT32_MAX), column = field_of(t, offset, 2, 3);
    return ZS_EMIT(&t->code, SpvOpAccessChain, pointer, fact->array, zs_integer(t, 32, 0), row, column);
}
