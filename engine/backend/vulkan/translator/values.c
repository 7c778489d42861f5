/* How LLVM's values are held in SPIR-V. */
#include <stdio.h>
#include <string.h>

#include "engine/backend/vulkan/translator/translator.h"

void zs_refuse(const zs_translator *t, const char *what) {
    (void)fprintf(stderr, "cannot translate %s to SPIR-V, in %s:\n%s\n", what,
                  t->source ? zs_name_of(t->source) : "the module",
                  t->current ? LLVMPrintValueToString(t->current) : "");
    _Exit(1);
}

zs_fact *zs_fact_of(zs_translator *t, const void *value) {
    uint32_t place = t->facts.count;
    if (zs_hash_intern(&t->places, (zs_key){0, (uintptr_t)value}, &place) != ZS_OK) zs_refuse(t, "so much");
    if (place < t->facts.count) return t->facts.items[place];
    zs_fact *fact = calloc(1, sizeof *fact);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers, so that facts never move
    if (!fact || ZS_PUSH(t->facts, fact) != ZS_OK) zs_refuse(t, "so much");
    fact->place = ZS_NOWHERE;
    return fact;
}

const char *zs_name_of(LLVMValueRef value) {
    size_t length = 0;
    return LLVMGetValueName2(value, &length);
}

static LLVMTypeRef lane_of(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned zs_bits_of(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_of(type));
    if (kind == LLVMIntegerTypeKind) return LLVMGetIntTypeWidth(lane_of(type));
    return kind == LLVMFloatTypeKind                                   ? 32
           : kind == LLVMDoubleTypeKind || kind == LLVMPointerTypeKind ? 64
                                                                       : 0;
}

unsigned zs_lane_count(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

bool zs_is_float(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_of(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

zs_ref zs_holder(const zs_translator *t, unsigned bits) {
    if (!bits || bits > 64) zs_refuse(t, "a value of this type");
    return bits == 1 ? t->boolean : bits <= 32 ? t->u32 : t->u64;
}

static zs_ref holder_of(const zs_translator *t, LLVMTypeRef type) {
    if (zs_lane_count(type) > ZS_MOST_LANES) zs_refuse(t, "so long a vector");
    return zs_is_float(type) && zs_bits_of(type) == 32 ? t->f32 : zs_holder(t, zs_bits_of(type));
}

zs_ref zs_lane_type(zs_translator *t, LLVMValueRef value) {
    return zs_object_of(t, value) ? t->u32 : holder_of(t, LLVMTypeOf(value));
}

zs_ref zs_integer(zs_translator *t, unsigned bits, uint64_t value) {
    if (bits == 1)
        return ZS_DEFINE(&t->library, value & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, t->boolean,
                         ZS_SELF);
    return zs_constant_uint(&t->library, bits <= 32 ? 32 : 64,
                            bits < 64 ? value & (((uint64_t)1 << bits) - 1) : value);
}

static zs_ref constant_lane(zs_translator *t, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    const unsigned bits = zs_bits_of(type);
    /* The bits of its holder that lie above a narrow integer must be zeros. */
    if (LLVMIsUndef(value) && bits % 32) return zs_integer(t, bits, 0);
    if (LLVMIsUndef(value)) return ZS_DEFINE(&t->library, SpvOpUndef, holder_of(t, type), ZS_SELF);
    if (LLVMIsAConstantPointerNull(value)) return zs_integer(t, 64, 0);
    if (LLVMIsAConstantFP(value)) value = LLVMConstBitCast(value, LLVMIntType(bits));
    if (!LLVMIsAConstantInt(value) || bits > 64) zs_refuse(t, "this constant");
    const uint64_t number = LLVMConstIntGetZExtValue(value);
    if (holder_of(t, type) != t->f32) return zs_integer(t, bits, number);
    return ZS_DEFINE(&t->library, SpvOpConstant, t->f32, ZS_SELF, (uint32_t)number);
}

static zs_lanes constant_lanes(zs_translator *t, LLVMValueRef value) {
    if (LLVMIsAConstantExpr(value)) return zs_translate(t, value, LLVMGetConstOpcode(value));
    if (LLVMIsAGlobalVariable(value)) return (zs_lanes){{zs_integer(t, 32, 0)}, 1};
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        return (zs_lanes){{constant_lane(t, value)}, 1};
    zs_lanes lanes = {.count = zs_lane_count(LLVMTypeOf(value))};
    for (unsigned i = 0; i < lanes.count; i++)
        lanes.at[i] =
            constant_lane(t, LLVMConstExtractElement(value, LLVMConstInt(LLVMInt32Type(), i, false)));
    return lanes;
}

zs_lanes zs_lanes_of(zs_translator *t, LLVMValueRef value) {
    const zs_ref type = zs_lane_type(t, value);
    if (LLVMIsAConstant(value)) return constant_lanes(t, value);
    const zs_fact *fact = zs_fact_of(t, value);
    zs_lanes lanes = fact->lanes;
    if (!lanes.count) zs_refuse(t, "a value that is used before it is made");
    for (unsigned i = 0; i < fact->kept.count; i++)
        lanes.at[i] = ZS_EMIT(&t->code, SpvOpLoad, type, fact->kept.at[i]);
    return lanes;
}

zs_ref zs_scalar_of(zs_translator *t, LLVMValueRef value) {
    return zs_lanes_of(t, value).at[0];
}

zs_ref zs_trim(zs_translator *t, zs_ref value, unsigned bits) {
    if (bits == 1 || bits == 32 || bits == 64) return value;
    return ZS_EMIT(&t->code, SpvOpBitwiseAnd, zs_holder(t, bits), value, zs_integer(t, bits, ~(uint64_t)0));
}

zs_ref zs_resize(zs_translator *t, zs_ref value, unsigned from, unsigned to, bool is_signed) {
    if (from == to) return value;
    const zs_ref held = zs_holder(t, from), type = zs_holder(t, to);
    if (from == 1)
        return ZS_EMIT(&t->code, SpvOpSelect, type, value, zs_integer(t, to, is_signed ? ~(uint64_t)0 : 1),
                       zs_integer(t, to, 0));
    if (to == 1) {
        const zs_ref low = ZS_EMIT(&t->code, SpvOpBitwiseAnd, held, value, zs_integer(t, from, 1));
        return ZS_EMIT(&t->code, SpvOpINotEqual, type, low, zs_integer(t, from, 0));
    }
    is_signed &= to > from;
    if (is_signed && from % 32) {
        const zs_ref spare = zs_integer(t, 32, 32 - from % 32);
        value = ZS_EMIT(&t->code, SpvOpShiftLeftLogical, held, value, spare);
        value = ZS_EMIT(&t->code, SpvOpShiftRightArithmetic, held, value, spare);
    }
    if (held != type) value = ZS_EMIT(&t->code, is_signed ? SpvOpSConvert : SpvOpUConvert, type, value);
    return is_signed || to < from ? zs_trim(t, value, to) : value;
}

zs_ref zs_passed_type(zs_translator *t, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind) return zs_type_void(&t->library);
    if (zs_lane_count(type) == 1) return holder_of(t, type);
    if (holder_of(t, type) != t->u32) zs_refuse(t, "a parameter that is a vector, but not of uint32");
    return zs_type_words(&t->library, zs_lane_count(type));
}

zs_ref zs_pack(zs_translator *t, LLVMValueRef value) {
    if (zs_object_of(t, value)) zs_refuse(t, "a pointer to an object that leaves its function");
    const zs_lanes lanes = zs_lanes_of(t, value);
    if (lanes.count == 1) return lanes.at[0];
    return zs_emit(&t->code, SpvOpCompositeConstruct, zs_passed_type(t, LLVMTypeOf(value)), lanes.at,
                   lanes.count);
}

zs_lanes zs_unpack(zs_translator *t, LLVMTypeRef type, zs_ref packed) {
    zs_lanes lanes = {{packed}, zs_lane_count(type)};
    for (unsigned i = 0; lanes.count > 1 && i < lanes.count; i++)
        lanes.at[i] = ZS_EMIT(&t->code, SpvOpCompositeExtract, t->u32, packed, i);
    return lanes;
}
