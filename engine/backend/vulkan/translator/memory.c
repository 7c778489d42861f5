/* Translates addresses, loads and stores. An access is split into pieces that its alignment allows. */
#include "engine/backend/vulkan/translator/translator.h"

enum { MOST_COPIED = 4096 };

typedef struct place {
    LLVMValueRef object; /* NULL for device memory. */
    zs_ref at;           /* An offset into the object, or a device address. */
    unsigned alignment;
    bool is_volatile;
} place;

static zs_ref word_op(zs_translator *t, SpvOp op, zs_ref a, zs_ref b) {
    return ZS_EMIT(&t->code, op, t->u32, a, b);
}

static zs_ref plus(zs_translator *t, unsigned bits, zs_ref at, uint64_t bytes) {
    if (!bytes) return at;
    if (bits == 32 && zs_ref_is_unit(at)) {
        const uint32_t *words = t->library.words.items + t->library.units.items[at & ZS_REF_INDEX].start;
        if (words[0] == zs_first_word(SpvOpConstant, 3)) return zs_integer(t, 32, words[3] + bytes);
    }
    return ZS_EMIT(&t->code, SpvOpIAdd, zs_holder(t, bits), at, zs_integer(t, bits, bytes));
}

bool zs_is_narrow_index(zs_translator *t, LLVMValueRef value) {
    if (!LLVMIsAZExtInst(value) && !LLVMIsASExtInst(value)) return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAGetElementPtrInst(user) || !zs_object_of(t, user) ||
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value))
            return false;
    }
    return zs_bits_of(LLVMTypeOf(LLVMGetOperand(value, 0))) == 32;
}

zs_ref zs_translate_address(zs_translator *t, LLVMValueRef gep) {
    const unsigned bits = zs_object_of(t, gep) ? 32 : 64;
    const zs_ref holder = zs_holder(t, bits);
    zs_ref at = zs_lanes_like(t, LLVMGetOperand(gep, 0), gep).at[0];
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    uint64_t bytes = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            bytes += LLVMOffsetOfElement(t->layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        if (i > 1) type = LLVMGetElementType(type);
        const uint64_t each = LLVMABISizeOfType(t->layout, type);
        if (LLVMIsAConstantInt(index)) {
            bytes += each * (uint64_t)LLVMConstIntGetSExtValue(index);
            continue;
        }
        if (zs_is_narrow_index(t, index)) index = LLVMGetOperand(index, 0);
        zs_ref step = zs_resize(t, zs_scalar_of(t, index), zs_bits_of(LLVMTypeOf(index)), bits, true);
        if (each > 1) step = ZS_EMIT(&t->code, SpvOpIMul, holder, step, zs_integer(t, bits, each));
        at = ZS_EMIT(&t->code, SpvOpIAdd, holder, at, step);
    }
    return plus(t, bits, at, bytes);
}

void zs_find_skew(zs_translator *t) {
    bool loads = false;
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(t->source); b; b = LLVMGetNextBasicBlock(b))
        for (LLVMValueRef at = LLVMGetFirstInstruction(b); at; at = LLVMGetNextInstruction(at))
            if (LLVMIsALoadInst(at) || LLVMIsAMemCpyInst(at) || LLVMIsAMemMoveInst(at))
                loads |= !zs_object_of(t, LLVMGetOperand(at, LLVMIsALoadInst(at) ? 0 : 1));
    t->skew = loads ? zs_call(&t->code, "zs_address_skew", &t->u64, 1, NULL) : 0;
}

static place place_of(zs_translator *t, LLVMValueRef pointer, unsigned alignment, bool is_volatile) {
    return (place){zs_object_of(t, pointer), zs_scalar_of(t, pointer), alignment ? alignment : 1,
                   is_volatile};
}

static place after(zs_translator *t, place p, unsigned bytes) {
    p.at = plus(t, p.object ? 32 : 64, p.at, bytes);
    while (bytes % p.alignment) p.alignment /= 2;
    return p;
}

/* Returns the size of the next piece of an access that has that many bytes left. */
static unsigned piece_at(place p, unsigned left) {
    unsigned bytes = p.object ? 4 : 8;
    while (bytes > left || bytes > p.alignment) bytes /= 2;
    return bytes;
}

/* Memory that other threads can see takes part in the workgroup's barriers. */
static uint32_t access_to(place p, SpvStorageClass storage) {
    if (storage != SpvStorageClassWorkgroup && storage != SpvStorageClassPhysicalStorageBuffer) return 0;
    return SpvMemoryAccessNonPrivatePointerMask | (p.is_volatile ? SpvMemoryAccessVolatileMask : 0) |
           (p.object ? 0 : SpvMemoryAccessAlignedMask);
}

static zs_ref device_pointer(zs_translator *t, place p, zs_ref type) {
    const zs_ref pointer = zs_type_pointer(&t->library, SpvStorageClassPhysicalStorageBuffer, type);
    return ZS_EMIT(&t->code, SpvOpConvertUToPtr, pointer, p.at);
}

static zs_ref load_device(zs_translator *t, place p, zs_ref type) {
    p.at = ZS_EMIT(&t->code, SpvOpIAdd, t->u64, p.at, t->skew);
    return ZS_EMIT(&t->code, SpvOpLoad, type, device_pointer(t, p, type),
                   access_to(p, SpvStorageClassPhysicalStorageBuffer), p.alignment);
}

static void store_device(zs_translator *t, place p, zs_ref type, zs_ref value) {
    ZS_PUT(&t->code, SpvOpStore, device_pointer(t, p, type), value,
           access_to(p, SpvStorageClassPhysicalStorageBuffer), p.alignment);
}

static zs_ref bit_in_word(zs_translator *t, place p) {
    const zs_ref byte = word_op(t, SpvOpBitwiseAnd, p.at, zs_integer(t, 32, 3));
    return word_op(t, SpvOpShiftLeftLogical, byte, zs_integer(t, 32, 3));
}

static zs_ref load_piece(zs_translator *t, place p, unsigned bytes) {
    if (!p.object) {
        const zs_ref value = load_device(t, p, zs_type_uint(&t->library, 8 * bytes));
        return bytes < 4 ? ZS_EMIT(&t->code, SpvOpUConvert, t->u32, value) : value;
    }
    SpvStorageClass storage;
    const zs_ref pointer = zs_word_of(t, p.object, p.at, &storage);
    const zs_ref word = ZS_EMIT(&t->code, SpvOpLoad, t->u32, pointer, access_to(p, storage));
    return bytes < 4 ? zs_trim(t, word_op(t, SpvOpShiftRightLogical, word, bit_in_word(t, p)), 8 * bytes)
                     : word;
}

static zs_ref atomic(zs_translator *t, SpvOp op, zs_ref type, zs_ref pointer, SpvScope scope, zs_ref value) {
    return ZS_EMIT(&t->code, op, type, pointer, zs_integer(t, 32, scope), zs_integer(t, 32, 0), value);
}

/* Other threads may write the rest of a shared word meanwhile, or the same value to the same part. So this
 * only sets the value's ones, and clears its zeros. */
static void store_in_word(zs_translator *t, place p, unsigned bytes, zs_ref value) {
    SpvStorageClass storage;
    const zs_ref pointer = zs_word_of(t, p.object, p.at, &storage);
    if (bytes < 4) {
        const zs_ref bit = bit_in_word(t, p);
        const zs_ref part = word_op(t, SpvOpShiftLeftLogical, zs_integer(t, 8 * bytes, UINT32_MAX), bit);
        const zs_ref ones = word_op(t, SpvOpShiftLeftLogical, value, bit);
        const zs_ref kept = word_op(t, SpvOpBitwiseOr, ZS_EMIT(&t->code, SpvOpNot, t->u32, part), ones);
        if (storage == SpvStorageClassWorkgroup) {
            (void)atomic(t, SpvOpAtomicAnd, t->u32, pointer, SpvScopeWorkgroup, kept);
            (void)atomic(t, SpvOpAtomicOr, t->u32, pointer, SpvScopeWorkgroup, ones);
            return;
        }
        const zs_ref old = ZS_EMIT(&t->code, SpvOpLoad, t->u32, pointer);
        value = word_op(t, SpvOpBitwiseOr, word_op(t, SpvOpBitwiseAnd, old, kept), ones);
    }
    ZS_PUT(&t->code, SpvOpStore, pointer, value, access_to(p, storage));
}

static void store_piece(zs_translator *t, place p, unsigned bytes, zs_ref value) {
    if (p.object) {
        store_in_word(t, p, bytes, value);
        return;
    }
    const zs_ref type = zs_type_uint(&t->library, 8 * bytes);
    store_device(t, p, type, bytes < 4 ? ZS_EMIT(&t->code, SpvOpUConvert, type, value) : value);
}

static zs_ref load_integer(zs_translator *t, place p, unsigned bytes) {
    const zs_ref type = zs_holder(t, 8 * bytes);
    zs_ref whole = 0;
    for (unsigned done = 0, size; done < bytes; done += size) {
        const place own = after(t, p, done);
        size = piece_at(own, bytes - done);
        zs_ref piece = zs_resize(t, load_piece(t, own, size), 8 * size, 8 * bytes, false);
        if (done)
            piece =
                ZS_EMIT(&t->code, SpvOpShiftLeftLogical, type, piece, zs_integer(t, 32, 8 * (uint64_t)done));
        whole = done ? ZS_EMIT(&t->code, SpvOpBitwiseOr, type, whole, piece) : piece;
    }
    return whole;
}

static void store_integer(zs_translator *t, place p, unsigned bytes, zs_ref whole) {
    const zs_ref type = zs_holder(t, 8 * bytes);
    for (unsigned done = 0, size; done < bytes; done += size) {
        const place own = after(t, p, done);
        size = piece_at(own, bytes - done);
        const zs_ref rest = done ? ZS_EMIT(&t->code, SpvOpShiftRightLogical, type, whole,
                                           zs_integer(t, 32, 8 * (uint64_t)done))
                                 : whole;
        store_piece(t, own, size, zs_resize(t, rest, 8 * bytes, 8 * size, false));
    }
}

/* Four aligned words of device memory move in one instruction. */
static bool is_row(place p, LLVMTypeRef type) {
    return !p.object && p.alignment >= 16 && zs_lane_count(type) == 4 && zs_bits_of(type) == 32 &&
           !zs_is_float(type);
}

static zs_ref row_type(zs_translator *t) {
    return ZS_DEFINE(&t->library, SpvOpTypeVector, ZS_SELF, t->u32, 4);
}

zs_lanes zs_translate_load(zs_translator *t, LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    LLVMTypeRef type = LLVMTypeOf(load);
    /* An `extern const uint32_t` is a constant that the linker supplies. */
    if (LLVMIsAGlobalVariable(pointer) && !LLVMGetInitializer(pointer) &&
        LLVMGlobalGetValueType(pointer) == LLVMInt32Type())
        return (zs_lanes){
            {zs_resize(t, zs_import(&t->library, zs_name_of(pointer), t->u32), 32, zs_bits_of(type), false)},
            1};
    const place p = place_of(t, pointer, LLVMGetAlignment(load), LLVMGetVolatile(load));
    if (is_row(p, type)) return zs_unpack(t, type, load_device(t, p, row_type(t)));
    const unsigned bits = zs_bits_of(type), bytes = (bits + 7) / 8;
    zs_lanes lanes = {.count = zs_lane_count(type)};
    for (unsigned i = 0; i < lanes.count; i++) {
        lanes.at[i] = zs_resize(t, load_integer(t, after(t, p, i * bytes), bytes), 8 * bytes, bits, false);
        if (zs_lane_type(t, load) == t->f32)
            lanes.at[i] = ZS_EMIT(&t->code, SpvOpBitcast, t->f32, lanes.at[i]);
    }
    return lanes;
}

void zs_translate_store(zs_translator *t, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (zs_object_of(t, value)) zs_refuse(t, "a pointer to an object that is stored in memory");
    const place p = place_of(t, LLVMGetOperand(store, 1), LLVMGetAlignment(store), LLVMGetVolatile(store));
    const unsigned bits = zs_bits_of(LLVMTypeOf(value)), bytes = (bits + 7) / 8;
    zs_lanes lanes = zs_lanes_of(t, value);
    if (is_row(p, LLVMTypeOf(value))) {
        store_device(t, p, row_type(t), zs_emit(&t->code, SpvOpCompositeConstruct, row_type(t), lanes.at, 4));
        return;
    }
    for (unsigned i = 0; i < lanes.count; i++) {
        if (zs_lane_type(t, value) == t->f32)
            lanes.at[i] = ZS_EMIT(&t->code, SpvOpBitcast, t->u32, lanes.at[i]);
        store_integer(t, after(t, p, i * bytes), bytes, zs_resize(t, lanes.at[i], bits, 8 * bytes, false));
    }
}

static place argument_place(zs_translator *t, LLVMValueRef call, unsigned index) {
    LLVMAttributeRef aligned =
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
    return place_of(t, LLVMGetOperand(call, index),
                    aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned) : 1, false);
}

/* All is read before anything is written, which also serves for memmove. */
void zs_translate_copy(zs_translator *t, LLVMValueRef call, bool is_memset) {
    LLVMValueRef length = LLVMGetOperand(call, 2), source = LLVMGetOperand(call, 1);
    if (!LLVMIsAConstantInt(length) || LLVMConstIntGetZExtValue(length) > MOST_COPIED ||
        (is_memset && !LLVMIsAConstantInt(source)))
        zs_refuse(t, "a copy that is long, or whose length is not constant");
    const unsigned bytes = (unsigned)LLVMConstIntGetZExtValue(length);
    const place to = argument_place(t, call, 0), from = is_memset ? to : argument_place(t, call, 1);
    zs_ref words[MOST_COPIED / 4];
    for (unsigned done = 0; done < bytes; done += 4) {
        const unsigned size = bytes - done < 4 ? bytes - done : 4;
        words[done / 4] = is_memset ? zs_integer(t, 8 * size, 0x01010101u * LLVMConstIntGetZExtValue(source))
                                    : load_integer(t, after(t, from, done), size);
    }
    for (unsigned done = 0; done < bytes; done += 4)
        store_integer(t, after(t, to, done), bytes - done < 4 ? bytes - done : 4, words[done / 4]);
}

zs_ref zs_translate_atomic(zs_translator *t, SpvOp op, LLVMValueRef pointer, LLVMValueRef value) {
    const zs_ref type = zs_lane_type(t, value);
    const place p = place_of(t, pointer, 1, false);
    if (!p.object)
        return atomic(t, op, type, device_pointer(t, p, type), SpvScopeQueueFamily, zs_scalar_of(t, value));
    SpvStorageClass storage;
    const zs_ref word = zs_word_of(t, p.object, p.at, &storage);
    if (storage != SpvStorageClassWorkgroup || type != t->u32) zs_refuse(t, "this atomic operation");
    return atomic(t, op, type, word, SpvScopeWorkgroup, zs_scalar_of(t, value));
}
