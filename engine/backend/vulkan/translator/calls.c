/* Translates calls: of other functions, of LLVM's intrinsics, and of those that kernels/device.h declares. */
#include <spirv/unified1/GLSL.std.450.h>
#include <string.h>

#include "engine/backend/vulkan/translator/translator.h"

enum { MOST_PARAMETERS = 16 };

/* One lane of an intrinsic's call. */
typedef struct operands {
    unsigned bits;
    zs_ref type, a, b, c;
} operands;

static bool begins(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static zs_ref extended(zs_translator *t, zs_ref type, enum GLSLstd450 op, const zs_ref *in, size_t count) {
    /* The words are the letters of "GLSL.std.450". */
    const zs_ref set =
        ZS_DEFINE(&t->library, SpvOpExtInstImport, ZS_SELF, 0x4c534c47, 0x6474732e, 0x3035342e, 0);
    uint32_t words[5] = {set, op};
    memcpy(words + 2, in, count * sizeof *in);
    return zs_emit(&t->code, SpvOpExtInst, type, words, count + 2);
}

/* ---- Floats. ---- */

static zs_ref on_device_floats(zs_translator *t, enum GLSLstd450 op, operands in, size_t count) {
    zs_ref own[3] = {in.a, in.b, in.c};
    for (size_t i = 0; i < count; i++) own[i] = zs_to_device_float(t, in.bits, own[i]);
    return zs_from_device_float(t, in.bits, extended(t, zs_type_float(&t->library, in.bits), op, own, count));
}

static zs_ref keep_bits(zs_translator *t, operands in, zs_ref value, uint64_t mask) {
    if (in.bits == 32) value = ZS_EMIT(&t->code, SpvOpBitcast, t->u32, value);
    return ZS_EMIT(&t->code, SpvOpBitwiseAnd, zs_holder(t, in.bits), value, zs_integer(t, in.bits, mask));
}

static zs_ref float_intrinsic(zs_translator *t, const char *name, operands in) {
    static const struct {
        const char *prefix, *name;
        enum GLSLstd450 op;
        unsigned count;
        bool is_exact; /* Vulkan promises the right result in f32. */
    } rows[] = {{"sqrt.", "sqrt", GLSLstd450Sqrt, 1, false},     {"fma.", "fma", GLSLstd450Fma, 3, false},
                {"floor.", "floor", GLSLstd450Floor, 1, true},   {"ceil.", "ceil", GLSLstd450Ceil, 1, true},
                {"rint.", "rint", GLSLstd450RoundEven, 1, true}, {"minnum.", "min", GLSLstd450NMin, 2, true},
                {"maxnum.", "max", GLSLstd450NMax, 2, true}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!begins(name, rows[i].prefix)) continue;
        if (t->raw || (rows[i].is_exact && in.bits == 32))
            return on_device_floats(t, rows[i].op, in, rows[i].count);
        return zs_call_arithmetic(t, in.bits, rows[i].name, in.type, in.type,
                                  (const zs_ref[]){in.a, in.b, in.c}, rows[i].count);
    }
    const uint64_t sign = (uint64_t)1 << (in.bits - 1);
    if (begins(name, "fabs."))
        return t->raw || in.bits == 32 ? on_device_floats(t, GLSLstd450FAbs, in, 1)
                                       : keep_bits(t, in, in.a, ~sign);
    if (!begins(name, "copysign.")) zs_refuse(t, "this intrinsic");
    const zs_ref size = keep_bits(t, in, in.a, ~sign);
    const zs_ref z =
        ZS_EMIT(&t->code, SpvOpBitwiseOr, zs_holder(t, in.bits), size, keep_bits(t, in, in.b, sign));
    return in.bits == 32 ? ZS_EMIT(&t->code, SpvOpBitcast, t->f32, z) : z;
}

/* ---- Integers. ---- */

static zs_ref binary(zs_translator *t, SpvOp op, operands in, zs_ref a, zs_ref b) {
    return ZS_EMIT(&t->code, op, in.type, a, b);
}

/* Vulkan counts bits only in 32-bit words. */
static zs_ref count_bits(zs_translator *t, operands in, zs_ref value) {
    if (in.type == t->u32) return ZS_EMIT(&t->code, SpvOpBitCount, t->u32, value);
    const zs_ref high = binary(t, SpvOpShiftRightLogical, in, value, zs_integer(t, 32, 32));
    const zs_ref first = ZS_EMIT(&t->code, SpvOpBitCount, t->u32, zs_resize(t, value, 64, 32, false));
    const zs_ref second = ZS_EMIT(&t->code, SpvOpBitCount, t->u32, zs_resize(t, high, 64, 32, false));
    return zs_resize(t, ZS_EMIT(&t->code, SpvOpIAdd, t->u32, first, second), 32, 64, false);
}

static zs_ref leading_zeros(zs_translator *t, operands in) {
    zs_ref smeared = in.a;
    for (unsigned shift = 1; shift < in.bits; shift *= 2)
        smeared = binary(t, SpvOpBitwiseOr, in, smeared,
                         binary(t, SpvOpShiftRightLogical, in, smeared, zs_integer(t, 32, shift)));
    return binary(t, SpvOpISub, in, zs_integer(t, in.bits, in.bits), count_bits(t, in, smeared));
}

/* Shifts the pair of a and b. The far operand moves in two steps, since no shift may be by the whole width.
 */
static zs_ref funnel_shift(zs_translator *t, operands in, bool left) {
    const SpvOp own = left ? SpvOpShiftLeftLogical : SpvOpShiftRightLogical;
    const SpvOp other = left ? SpvOpShiftRightLogical : SpvOpShiftLeftLogical;
    const zs_ref count = binary(t, SpvOpUMod, in, in.c, zs_integer(t, in.bits, in.bits));
    const zs_ref rest = binary(t, SpvOpISub, in, zs_integer(t, in.bits, in.bits - 1), count);
    const zs_ref near = binary(t, own, in, left ? in.a : in.b, count);
    const zs_ref far =
        binary(t, other, in, binary(t, other, in, left ? in.b : in.a, zs_integer(t, 32, 1)), rest);
    return zs_trim(t, binary(t, SpvOpBitwiseOr, in, near, far), in.bits);
}

static zs_ref extremum(zs_translator *t, operands in, bool is_signed, bool is_min) {
    const unsigned wide = in.bits <= 32 ? 32 : 64;
    const zs_ref a = zs_resize(t, in.a, in.bits, wide, is_signed),
                 b = zs_resize(t, in.b, in.bits, wide, is_signed);
    const zs_ref less = ZS_EMIT(&t->code, is_signed ? SpvOpSLessThan : SpvOpULessThan, t->boolean, a, b);
    return ZS_EMIT(&t->code, SpvOpSelect, in.type, less, is_min ? in.a : in.b, is_min ? in.b : in.a);
}

static zs_ref integer_intrinsic(zs_translator *t, const char *name, operands in) {
    if (begins(name + 1, "min.") || begins(name + 1, "max."))
        return extremum(t, in, *name == 's', name[2] == 'i');
    if (begins(name, "usub.sat.")) return binary(t, SpvOpISub, in, extremum(t, in, false, false), in.b);
    if (begins(name, "ctpop.")) return count_bits(t, in, in.a);
    if (begins(name, "ctlz.")) return leading_zeros(t, in);
    if (begins(name, "fshl.") || begins(name, "fshr.")) return funnel_shift(t, in, name[3] == 'l');
    const zs_ref negated = zs_trim(t, ZS_EMIT(&t->code, SpvOpSNegate, in.type, in.a), in.bits);
    if (begins(name, "abs.")) return extremum(t, (operands){in.bits, in.type, in.a, negated, 0}, true, false);
    if (!begins(name, "cttz.")) zs_refuse(t, "this intrinsic");
    const zs_ref from_lowest = binary(t, SpvOpBitwiseOr, in, in.a, negated);
    return binary(t, SpvOpISub, in, zs_integer(t, in.bits, in.bits), count_bits(t, in, from_lowest));
}

static zs_lanes llvm_intrinsic(zs_translator *t, LLVMValueRef call, const char *name) {
    if (begins(name, "lifetime.") || begins(name, "assume") || begins(name, "experimental.noalias"))
        return (zs_lanes){0};
    if (begins(name, "mem")) {
        zs_translate_copy(t, call, begins(name, "memset"));
        return (zs_lanes){0};
    }
    zs_lanes in[3] = {0};
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call) && k < 3; k++)
        in[k] = zs_lanes_of(t, LLVMGetOperand(call, k));
    for (unsigned i = 0; i < in[0].count; i++) {
        const operands lane = {zs_bits_of(LLVMTypeOf(call)), zs_lane_type(t, call), in[0].at[i], in[1].at[i],
                               in[2].at[i]};
        in[0].at[i] = (zs_is_float(LLVMTypeOf(call)) ? float_intrinsic : integer_intrinsic)(t, name, lane);
    }
    return in[0];
}

/* ---- The intrinsics of kernels/device.h. ---- */

static uint32_t literal(const zs_translator *t, LLVMValueRef call, unsigned index) {
    if (!LLVMIsAConstantInt(LLVMGetOperand(call, index))) zs_refuse(t, "an operand that is not constant");
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
}

/* Of a vector, this reads the first component. */
static zs_ref read_builtin(zs_translator *t, SpvBuiltIn builtin) {
    zs_library *library = &t->library;
    const bool is_vector = builtin == SpvBuiltInWorkgroupId;
    const zs_ref type = is_vector ? ZS_DEFINE(library, SpvOpTypeVector, ZS_SELF, t->u32, 3) : t->u32;
    const zs_ref pointer = zs_type_pointer(library, SpvStorageClassInput, type);
    const zs_ref variable =
        zs_library_add(library, "", 1,
                       ZS_WORDS(ZS_INSTRUCTION(SpvOpVariable, pointer, ZS_SELF, SpvStorageClassInput),
                                ZS_INSTRUCTION(SpvOpDecorate, ZS_SELF, SpvDecorationBuiltIn, builtin)));
    const zs_ref value = ZS_EMIT(&t->code, SpvOpLoad, type, variable);
    return is_vector ? ZS_EMIT(&t->code, SpvOpCompositeExtract, t->u32, value, 0) : value;
}

static void barrier(zs_translator *t) {
    const uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                               SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsMakeAvailableMask |
                               SpvMemorySemanticsMakeVisibleMask;
    const zs_ref scope = zs_integer(t, 32, SpvScopeWorkgroup);
    ZS_PUT(&t->code, SpvOpControlBarrier, scope, scope, zs_integer(t, 32, semantics));
}

static zs_ref device_intrinsic(zs_translator *t, LLVMValueRef call, const char *name) {
    if (begins(name, "barrier")) {
        barrier(t);
        return 0;
    }
    const zs_ref type = zs_lane_type(t, call), subgroup = zs_integer(t, 32, SpvScopeSubgroup);
    if (begins(name, "elect")) return ZS_EMIT(&t->code, SpvOpGroupNonUniformElect, type, subgroup);
    if (begins(name, "builtin")) return read_builtin(t, (SpvBuiltIn)literal(t, call, 0));
    if (begins(name, "atomic"))
        return zs_translate_atomic(t, (SpvOp)literal(t, call, 0), LLVMGetOperand(call, 1),
                                   LLVMGetOperand(call, 2));
    if (begins(name, "subgroup"))
        return ZS_EMIT(&t->code, (SpvOp)literal(t, call, 0), type, subgroup, literal(t, call, 1),
                       zs_scalar_of(t, LLVMGetOperand(call, 2)));
    operands in = {zs_bits_of(LLVMTypeOf(call)), type, zs_scalar_of(t, LLVMGetOperand(call, 0)), 0, 0};
    if (begins(name, "rsqrt")) return on_device_floats(t, GLSLstd450InverseSqrt, in, 1);
    in.b = zs_scalar_of(t, LLVMGetOperand(call, 1));
    if (begins(name, "div")) return ZS_EMIT(&t->code, SpvOpFDiv, type, in.a, in.b);
    if (!begins(name, "fma")) zs_refuse(t, "this intrinsic");
    in.c = zs_scalar_of(t, LLVMGetOperand(call, 2));
    return on_device_floats(t, GLSLstd450Fma, in, 3);
}

zs_lanes zs_translate_call(zs_translator *t, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    const unsigned count = LLVMGetNumArgOperands(call);
    if (!LLVMIsAFunction(callee) || LLVMGetLinkage(callee) != LLVMExternalLinkage || count > MOST_PARAMETERS)
        zs_refuse(t, "a call that is indirect or recursive");
    const char *name = zs_name_of(callee);
    if (begins(name, "llvm.")) return llvm_intrinsic(t, call, name + strlen("llvm."));
    if (begins(name, "zs_spirv_"))
        return (zs_lanes){{device_intrinsic(t, call, name + strlen("zs_spirv_"))}, 1};
    if (!begins(name, "zs_")) zs_refuse(t, "a call of the C library");
    zs_ref types[MOST_PARAMETERS + 1] = {zs_passed_type(t, LLVMTypeOf(call))}, arguments[MOST_PARAMETERS];
    for (unsigned i = 0; i < count; i++) {
        types[i + 1] = zs_passed_type(t, LLVMTypeOf(LLVMGetOperand(call, i)));
        arguments[i] = zs_pack(t, LLVMGetOperand(call, i));
    }
    return zs_unpack(t, LLVMTypeOf(call), zs_call(&t->code, name, types, count + 1, arguments));
}
