/* Translates the instructions that compute: arithmetic, comparisons, conversions and moves between lanes. */
#include <math.h>
#include <stdio.h>

#include "engine/backend/vulkan/translator/translator.h"

zs_ref zs_call_arithmetic(zs_translator *t, unsigned bits, const char *name, zs_ref result, zs_ref type,
                          const zs_ref *operands, size_t count) {
    char whole[32];
    (void)snprintf(whole, sizeof whole, "zs_f%u_%s", bits, name);
    return zs_call(&t->code, whole, (const zs_ref[]){result, type, type, type}, count + 1, operands);
}

zs_ref zs_to_device_float(zs_translator *t, unsigned bits, zs_ref held) {
    return bits == 32 ? held : ZS_EMIT(&t->code, SpvOpBitcast, zs_type_float(&t->library, 64), held);
}

zs_ref zs_from_device_float(zs_translator *t, unsigned bits, zs_ref value) {
    return bits == 32 ? value : ZS_EMIT(&t->code, SpvOpBitcast, t->u64, value);
}

static bool is_soft(const zs_translator *t, unsigned bits) {
    return bits == 64 && !t->raw;
}

/* ---- Floats. ---- */

static zs_ref negate(zs_translator *t, unsigned bits, zs_ref a) {
    if (is_soft(t, bits)) return ZS_EMIT(&t->code, SpvOpBitwiseXor, t->u64, a, zs_integer(t, 64, 1ull << 63));
    const zs_ref type = zs_type_float(&t->library, bits);
    return zs_from_device_float(t, bits,
                                ZS_EMIT(&t->code, SpvOpFNegate, type, zs_to_device_float(t, bits, a)));
}

static zs_ref float_arithmetic(zs_translator *t, LLVMOpcode opcode, unsigned bits, zs_ref a, zs_ref b) {
    if (is_soft(t, bits) || (opcode == LLVMFDiv && !t->raw)) {
        const char *name = opcode == LLVMFDiv ? "div" : opcode == LLVMFMul ? "mul" : "add";
        const zs_ref type = bits == 32 ? t->f32 : t->u64;
        return zs_call_arithmetic(t, bits, name, type, type,
                                  ZS_WORDS(a, opcode == LLVMFSub ? negate(t, bits, b) : b));
    }
    const SpvOp op = opcode == LLVMFAdd   ? SpvOpFAdd
                     : opcode == LLVMFSub ? SpvOpFSub
                     : opcode == LLVMFMul ? SpvOpFMul
                                          : SpvOpFDiv;
    a = zs_to_device_float(t, bits, a);
    b = zs_to_device_float(t, bits, b);
    return zs_from_device_float(t, bits, ZS_EMIT(&t->code, op, zs_type_float(&t->library, bits), a, b));
}

/* `op` is one of the ordered comparisons equal, less, and less or equal. */
static zs_ref ordered(zs_translator *t, SpvOp op, unsigned bits, zs_ref a, zs_ref b) {
    const char *name = op == SpvOpFOrdEqual ? "equal" : op == SpvOpFOrdLessThan ? "less" : "at_most";
    if (is_soft(t, bits)) return zs_call_arithmetic(t, bits, name, t->boolean, t->u64, ZS_WORDS(a, b));
    a = zs_to_device_float(t, bits, a);
    b = zs_to_device_float(t, bits, b);
    return ZS_EMIT(&t->code, op, t->boolean, a, b);
}

/* An unordered predicate is the negation of the ordered one whose number is its complement. */
static zs_ref compare_floats(zs_translator *t, LLVMRealPredicate predicate, unsigned bits, zs_ref a,
                             zs_ref b) {
    if (predicate >= LLVMRealUNO)
        return ZS_EMIT(&t->code, SpvOpLogicalNot, t->boolean,
                       compare_floats(t, (LLVMRealPredicate)(LLVMRealPredicateTrue - predicate), bits, a, b));
    switch (predicate) {
    case LLVMRealOEQ: return ordered(t, SpvOpFOrdEqual, bits, a, b);
    case LLVMRealOLT: return ordered(t, SpvOpFOrdLessThan, bits, a, b);
    case LLVMRealOGT: return ordered(t, SpvOpFOrdLessThan, bits, b, a);
    case LLVMRealOLE: return ordered(t, SpvOpFOrdLessThanEqual, bits, a, b);
    case LLVMRealOGE: return ordered(t, SpvOpFOrdLessThanEqual, bits, b, a);
    case LLVMRealONE: {
        const zs_ref less = ordered(t, SpvOpFOrdLessThan, bits, a, b);
        return ZS_EMIT(&t->code, SpvOpLogicalOr, t->boolean, less, ordered(t, SpvOpFOrdLessThan, bits, b, a));
    }
    case LLVMRealORD: {
        const zs_ref first = ordered(t, SpvOpFOrdEqual, bits, a, a);
        return ZS_EMIT(&t->code, SpvOpLogicalAnd, t->boolean, first, ordered(t, SpvOpFOrdEqual, bits, b, b));
    }
    default: return zs_integer(t, 1, 0);
    }
}

static zs_ref integer_to_float(zs_translator *t, bool is_signed, unsigned from, unsigned to, zs_ref a) {
    if (is_soft(t, to)) {
        const char *name = from <= (is_signed ? 32 : 31) ? "from_i32" : is_signed ? "from_i64" : "from_u64";
        const unsigned bits = from <= (is_signed ? 32 : 31) ? 32 : 64;
        return zs_call_arithmetic(t, 64, name, t->u64, zs_holder(t, bits),
                                  ZS_WORDS(zs_resize(t, a, from, bits, is_signed)));
    }
    a = zs_resize(t, a, from, from <= 32 ? 32 : 64, is_signed);
    const SpvOp op = is_signed ? SpvOpConvertSToF : SpvOpConvertUToF;
    return zs_from_device_float(t, to, ZS_EMIT(&t->code, op, zs_type_float(&t->library, to), a));
}

static zs_ref float_to_integer(zs_translator *t, bool is_signed, unsigned from, unsigned to, zs_ref a) {
    if (is_soft(t, from)) {
        const char *name = is_signed || to < 64 ? "to_i64" : "to_u64";
        return zs_resize(t, zs_call_arithmetic(t, 64, name, t->u64, t->u64, &a, 1), 64, to, false);
    }
    const unsigned bits = to <= 32 ? 32 : 64;
    const SpvOp op = is_signed ? SpvOpConvertFToS : SpvOpConvertFToU;
    return zs_resize(t, ZS_EMIT(&t->code, op, zs_holder(t, bits), zs_to_device_float(t, from, a)), bits, to,
                     false);
}

static zs_ref float_to_float(zs_translator *t, unsigned from, unsigned to, zs_ref a) {
    if (!t->raw && to == 64) return zs_call_arithmetic(t, 64, "from_f32", t->u64, t->f32, &a, 1);
    if (!t->raw) return zs_call_arithmetic(t, 64, "to_f32", t->f32, t->u64, &a, 1);
    a = zs_to_device_float(t, from, a);
    return zs_from_device_float(t, to, ZS_EMIT(&t->code, SpvOpFConvert, zs_type_float(&t->library, to), a));
}

/* ---- Integers. ---- */

static zs_ref integer_arithmetic(zs_translator *t, LLVMOpcode opcode, unsigned bits, zs_ref a, zs_ref b) {
    static const struct {
        SpvOp op, on_bools;
        bool is_signed, may_spill;
    } rows[] = {[LLVMAdd] = {SpvOpIAdd, SpvOpLogicalNotEqual, false, true},
                [LLVMSub] = {SpvOpISub, SpvOpLogicalNotEqual, false, true},
                [LLVMMul] = {SpvOpIMul, SpvOpLogicalAnd, false, true},
                [LLVMUDiv] = {SpvOpUDiv, SpvOpNop, false, false},
                [LLVMSDiv] = {SpvOpSDiv, SpvOpNop, true, true},
                [LLVMURem] = {SpvOpUMod, SpvOpNop, false, false},
                [LLVMSRem] = {SpvOpSDiv, SpvOpNop, true, true},
                [LLVMShl] = {SpvOpShiftLeftLogical, SpvOpNop, false, true},
                [LLVMLShr] = {SpvOpShiftRightLogical, SpvOpNop, false, false},
                [LLVMAShr] = {SpvOpShiftRightArithmetic, SpvOpNop, true, true},
                [LLVMAnd] = {SpvOpBitwiseAnd, SpvOpLogicalAnd, false, false},
                [LLVMOr] = {SpvOpBitwiseOr, SpvOpLogicalOr, false, false},
                [LLVMXor] = {SpvOpBitwiseXor, SpvOpLogicalNotEqual, false, false}};
    if (opcode >= sizeof rows / sizeof *rows || !(bits == 1 ? rows[opcode].on_bools : rows[opcode].op))
        zs_refuse(t, "this instruction");
    const zs_ref type = zs_holder(t, bits);
    if (bits == 1) return ZS_EMIT(&t->code, rows[opcode].on_bools, type, a, b);
    if (rows[opcode].is_signed) {
        a = zs_resize(t, a, bits, bits <= 32 ? 32 : 64, true);
        b = zs_resize(t, b, bits, bits <= 32 ? 32 : 64, true);
    }
    zs_ref z = ZS_EMIT(&t->code, rows[opcode].op, type, a, b);
    /* Vulkan leaves a remainder undefined if an operand is negative. */
    if (opcode == LLVMSRem)
        z = ZS_EMIT(&t->code, SpvOpISub, type, a, ZS_EMIT(&t->code, SpvOpIMul, type, z, b));
    return rows[opcode].may_spill ? zs_trim(t, z, bits) : z;
}

static zs_ref compare_integers(zs_translator *t, LLVMIntPredicate predicate, unsigned bits, zs_ref a,
                               zs_ref b) {
    static const SpvOp ops[] = {
        SpvOpIEqual,    SpvOpINotEqual,      SpvOpUGreaterThan, SpvOpUGreaterThanEqual,
        SpvOpULessThan, SpvOpULessThanEqual, SpvOpSGreaterThan, SpvOpSGreaterThanEqual,
        SpvOpSLessThan, SpvOpSLessThanEqual};
    a = zs_resize(t, a, bits, bits <= 32 ? 32 : 64, predicate >= LLVMIntSGT);
    b = zs_resize(t, b, bits, bits <= 32 ? 32 : 64, predicate >= LLVMIntSGT);
    return ZS_EMIT(&t->code, ops[predicate - LLVMIntEQ], t->boolean, a, b);
}

static zs_ref compare_pointers(zs_translator *t, LLVMValueRef value) {
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    LLVMValueRef like = zs_object_of(t, a) ? a : b;
    const zs_ref first = zs_lanes_like(t, a, like).at[0], second = zs_lanes_like(t, b, like).at[0];
    return compare_integers(t, LLVMGetICmpPredicate(value), zs_object_of(t, like) ? 32 : 64, first, second);
}

/* ---- Instructions that work lane by lane. ---- */

/* Dividing by a power of two is multiplying by its inverse. This returns that, or 0 for any other divisor. */
static zs_ref exact_inverse(zs_translator *t, LLVMValueRef divisor) {
    LLVMBool is_rounded = false;
    const double number = LLVMIsAConstantFP(divisor) ? LLVMConstRealGetDouble(divisor, &is_rounded) : 0;
    int exponent = 0;
    if (frexp(number, &exponent) != 0.5 || abs(exponent) > 120) return 0;
    return zs_scalar_of(t, LLVMConstReal(LLVMTypeOf(divisor), 1 / number));
}

static zs_ref on_one_lane(zs_translator *t, LLVMValueRef value, LLVMOpcode opcode, zs_ref a, zs_ref b) {
    const unsigned from = zs_bits_of(LLVMTypeOf(LLVMGetOperand(value, 0))),
                   to = zs_bits_of(LLVMTypeOf(value));
    switch (opcode) {
    case LLVMFNeg: return negate(t, to, a);
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: return float_arithmetic(t, opcode, to, a, b);
    case LLVMFDiv: {
        const zs_ref inverse = exact_inverse(t, LLVMGetOperand(value, 1));
        return float_arithmetic(t, inverse ? LLVMFMul : LLVMFDiv, to, a, inverse ? inverse : b);
    }
    case LLVMFCmp: return compare_floats(t, LLVMGetFCmpPredicate(value), from, a, b);
    case LLVMICmp: return compare_integers(t, LLVMGetICmpPredicate(value), from, a, b);
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: return zs_resize(t, a, from, to, opcode == LLVMSExt);
    case LLVMSIToFP:
    case LLVMUIToFP: return integer_to_float(t, opcode == LLVMSIToFP, from, to, a);
    case LLVMFPToSI:
    case LLVMFPToUI: return float_to_integer(t, opcode == LLVMFPToSI, from, to, a);
    case LLVMFPExt:
    case LLVMFPTrunc: return float_to_float(t, from, to, a);
    default: return integer_arithmetic(t, opcode, to, a, b);
    }
}

static zs_lanes on_each_lane(zs_translator *t, LLVMValueRef value, LLVMOpcode opcode) {
    if (zs_object_of(t, LLVMGetOperand(value, 0))) zs_refuse(t, "the address of an object");
    zs_lanes a = zs_lanes_of(t, LLVMGetOperand(value, 0));
    const zs_lanes b = LLVMGetNumOperands(value) > 1 ? zs_lanes_of(t, LLVMGetOperand(value, 1)) : a;
    for (unsigned i = 0; i < a.count; i++) a.at[i] = on_one_lane(t, value, opcode, a.at[i], b.at[i]);
    return a;
}

/* ---- Instructions that move bits. ---- */

/* Each new lane is put together from the parts of the old lanes that overlap it. */
static zs_lanes reinterpret(zs_translator *t, LLVMValueRef value) {
    LLVMValueRef operand = LLVMGetOperand(value, 0);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) return zs_lanes_like(t, operand, value);
    const unsigned from = zs_bits_of(LLVMTypeOf(operand)), to = zs_bits_of(LLVMTypeOf(value));
    zs_lanes old = zs_lanes_of(t, operand), lanes = {.count = zs_lane_count(LLVMTypeOf(value))};
    for (unsigned i = 0; i < old.count && zs_lane_type(t, operand) == t->f32; i++)
        old.at[i] = ZS_EMIT(&t->code, SpvOpBitcast, t->u32, old.at[i]);
    const unsigned step = from < to ? from : to;
    if (from % step || to % step) zs_refuse(t, "this cast");
    for (unsigned bit = 0; bit < to * lanes.count; bit += step) {
        zs_ref part = old.at[bit / from], *lane = &lanes.at[bit / to];
        if (bit % from) part = integer_arithmetic(t, LLVMLShr, from, part, zs_integer(t, from, bit % from));
        part = zs_resize(t, part, from, to, false);
        if (bit % to) part = integer_arithmetic(t, LLVMShl, to, part, zs_integer(t, to, bit % to));
        *lane = *lane ? integer_arithmetic(t, LLVMOr, to, *lane, part) : part;
    }
    for (unsigned i = 0; i < lanes.count && zs_lane_type(t, value) == t->f32; i++)
        lanes.at[i] = ZS_EMIT(&t->code, SpvOpBitcast, t->f32, lanes.at[i]);
    return lanes;
}

static zs_lanes choose(zs_translator *t, LLVMValueRef value) {
    const zs_lanes where = zs_lanes_of(t, LLVMGetOperand(value, 0));
    zs_lanes a = zs_lanes_like(t, LLVMGetOperand(value, 1), value);
    const zs_lanes b = zs_lanes_like(t, LLVMGetOperand(value, 2), value);
    for (unsigned i = 0; i < a.count; i++)
        a.at[i] = ZS_EMIT(&t->code, SpvOpSelect, zs_lane_type(t, value), where.at[i % where.count], a.at[i],
                          b.at[i]);
    return a;
}

/* Returns whether the lane's number is `index`, choosing `then` or `otherwise` by that. */
static zs_ref if_lane(zs_translator *t, LLVMValueRef index, unsigned lane, zs_ref type, zs_ref then,
                      zs_ref otherwise) {
    if (LLVMIsAConstantInt(index)) return LLVMConstIntGetZExtValue(index) == lane ? then : otherwise;
    const unsigned bits = zs_bits_of(LLVMTypeOf(index));
    const zs_ref is_it =
        compare_integers(t, LLVMIntEQ, bits, zs_scalar_of(t, index), zs_integer(t, bits, lane));
    return ZS_EMIT(&t->code, SpvOpSelect, type, is_it, then, otherwise);
}

static zs_lanes move_lanes(zs_translator *t, LLVMValueRef value, LLVMOpcode opcode) {
    const zs_ref type = zs_lane_type(t, value);
    const zs_lanes a = zs_lanes_of(t, LLVMGetOperand(value, 0)), b = zs_lanes_of(t, LLVMGetOperand(value, 1));
    zs_lanes z = {{a.at[0]}, zs_lane_count(LLVMTypeOf(value))};
    for (unsigned i = 1; opcode == LLVMExtractElement && i < a.count; i++)
        z.at[0] = if_lane(t, LLVMGetOperand(value, 1), i, type, a.at[i], z.at[0]);
    for (unsigned i = 0; opcode == LLVMInsertElement && i < z.count; i++)
        z.at[i] = if_lane(t, LLVMGetOperand(value, 2), i, type, b.at[0], a.at[i]);
    for (unsigned i = 0; opcode == LLVMShuffleVector && i < z.count; i++) {
        const int from = LLVMGetMaskValue(value, i);
        z.at[i] = from < 0 ? a.at[0] : (unsigned)from < a.count ? a.at[from] : b.at[(unsigned)from - a.count];
    }
    return z;
}

zs_lanes zs_translate(zs_translator *t, LLVMValueRef value, LLVMOpcode opcode) {
    if (zs_is_narrow_index(t, value)) return (zs_lanes){0};
    switch (opcode) {
    case LLVMAlloca: return (zs_lanes){{zs_integer(t, 32, zs_fact_of(t, value)->offset)}, 1};
    case LLVMGetElementPtr: return (zs_lanes){{zs_translate_address(t, value)}, 1};
    case LLVMLoad: return zs_translate_load(t, value);
    case LLVMStore: zs_translate_store(t, value); return (zs_lanes){0};
    case LLVMCall: return zs_translate_call(t, value);
    case LLVMFreeze: return zs_lanes_like(t, LLVMGetOperand(value, 0), value);
    case LLVMBitCast: return reinterpret(t, value);
    case LLVMSelect: return choose(t, value);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return move_lanes(t, value, opcode);
    default: break;
    }
    if (opcode == LLVMICmp && LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(value, 0))) == LLVMPointerTypeKind)
        return (zs_lanes){{compare_pointers(t, value)}, 1};
    return on_each_lane(t, value, opcode);
}
