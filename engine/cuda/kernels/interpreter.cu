/* zs_evaluate for a tape that is data. The latest result stays in registers, and each step works on it in place:
 * see zs_route. Other values wait in ZS_SLOTS slots of local memory. */
#include "engine/cuda/kernels/tape_data.h"

__constant__ zs_tape_data zs_data;

ZS_INLINE zs_program zs_program_at(zs_regions regions, uint64_t key, int level) {
    return regions.seed ? zs_region_around(regions, ZS_DIMENSION, key, level, nullptr)->program : zs_data.whole;
}

/* Testing a form's symbols costs as much as it saves. So where the bits need not be a CPU's, every form has
 * them all, and operands may change places. */
constexpr bool zs_is_free = SVNA_ROUNDING != SVNA_EMULATED && SVNA_SYMBOLS == 3;
constexpr bool zs_commutes = zs_is_free || sizeof(zs_number) == sizeof(SV(real));

ZS_INLINE zs_number zs_usual(zs_number x) {
    return zs_is_free ? ZS_KIND(_having)(x, (1 << ZS_DIMENSION) - 1) : x;
}

/* A number in memory, aligned for wide loads. */
template <class Number> struct alignas(sizeof(Number) > 8 ? 16 : sizeof(Number)) zs_slot {
    Number number;

    __device__ __forceinline__ void store(Number x) {
        number = x;
    }

    __device__ __forceinline__ Number load() const {
        return number;
    }
};

#if SVNA_SYMBOLS == 3 && SVNA_BITS == 32
/* With its flags and symbols in one word, it takes two loads. */
template <> struct zs_slot<SV(af1)> {
    float4 line, rest;

    __device__ __forceinline__ void store(SV(af1) x) {
        line = {x.form.centre, x.form.slope[0], x.form.slope[1], x.form.slope[2]};
        rest = {x.bounds.lo, x.bounds.hi, x.form.err,
                __uint_as_float(x.bounds.flags | (zs_is_free ? 0 : x.form.symbols << 8))};
    }

    __device__ __forceinline__ SV(af1) load() const {
        const float4 a = line, b = rest;
        const unsigned bits = __float_as_uint(b.w);
        return {{a.x, {a.y, a.z, a.w}, b.z, bits >> 8}, {b.x, b.y, zs_is_free ? bits : bits & 0xff}};
    }
};
#endif

template <class T> ZS_INLINE T zs_read_only(const T *from) {
    union {
        uint4 words[sizeof(T) / sizeof(uint4)];
        T value;
    } u;
#pragma unroll
    for (int i = 0; i < sizeof(T) / sizeof(uint4); i++) u.words[i] = __ldg((const uint4 *)from + i);
    return u.value;
}

ZS_INLINE zs_number zs_constant(unsigned value) {
    const SV(constant) c = zs_read_only((const SV(constant) *)zs_data.constants + value - 3);
    return ZS_KIND(_from)(SV(constant_operand)(&c));
}

/* Brings those of two operands that are constants into the cache. */
ZS_INLINE void zs_touch_constants(const unsigned *in) {
#pragma unroll
    for (int k = 0; k < 2; k++)
        if (zs_value_is_constant(in[k], zs_data.first_result))
            asm volatile("prefetch.global.L1 [%0];" : : "l"((const SV(constant) *)zs_data.constants + in[k] - 3));
}

/* The axes come first in the slots, and the tape's own after them. */
ZS_INLINE zs_number zs_variable(const zs_slot<zs_number> *slots, unsigned value) {
    return zs_usual(slots[value < 3 ? value : value + 3 - zs_data.first_result].load());
}

ZS_INLINE zs_number zs_operand(const zs_slot<zs_number> *slots, unsigned value) {
    return zs_usual(zs_value_is_constant(value, zs_data.first_result) ? zs_constant(value) : zs_variable(slots, value));
}

template <int OP> ZS_INLINE zs_number zs_apply(zs_number a, zs_number b, zs_number c, const zs_instruction *step) {
    zs_number z = a;
#define ZS_APPLY(code, name, shape, cost)                                                                    \
    if constexpr (OP == ZS_OP_##code) z = SVNA_CALL_##shape(ZS_KIND(_##name), a, b, c, step->integer);
    ZS_ITS_OPS(ZS_APPLY)
    return ZS_KIND(_having)(z, ZS_KIND(_symbols)(&a) | ZS_KIND(_symbols)(&b) | ZS_KIND(_symbols)(&c));
}

template <int OP> ZS_INLINE zs_number zs_apply_in_order(zs_number a, zs_number b, bool reversed) {
    if constexpr (zs_commutes) {
        const zs_number z = zs_apply<OP>(a, b, a, nullptr);
        return OP == ZS_OP_SUB && reversed ? zs_apply<ZS_OP_NEG>(z, z, z, nullptr) : z;
    } else {
        return zs_apply<OP>(reversed ? b : a, reversed ? a : b, a, nullptr);
    }
}

/* The first 16 bytes of a step, which are all that most need. */
struct zs_step_head {
    unsigned op : 8, route : 24;
    unsigned out, in[2];
};

template <int OP, int OPERANDS>
ZS_INLINE zs_number zs_run_step(zs_number a, const zs_slot<zs_number> *slots, zs_step_head head,
                                const zs_instruction *step) {
    if constexpr (ZS_OP_IS_REVERSIBLE(OP)) {
        const bool reversed = head.route & ZS_REVERSED;
        const unsigned other = reversed ? head.in[0] : head.in[1];
        if (!zs_commutes || OP > ZS_OP_MUL) {
            const zs_number b = head.route & ZS_WITH_CONSTANT ? zs_constant(other) : zs_variable(slots, other);
            return zs_apply_in_order<OP>(a, zs_usual(b), reversed);
        }
        if (!(head.route & ZS_WITH_CONSTANT)) return zs_apply_in_order<OP>(a, zs_variable(slots, other), reversed);
        return OP == ZS_OP_MUL ? ZS_KIND(_times_constant)(a, zs_constant(other))
                               : zs_apply_in_order<OP>(a, zs_constant(other), reversed);
    } else {
        return zs_apply<OP>(a, OPERANDS > 1 ? zs_operand(slots, head.in[1]) : a,
                            OPERANDS > 2 ? zs_operand(slots, step->in[2]) : a, step);
    }
}

template <class Sink> ZS_INLINE void zs_evaluate(zs_program program, const zs_inputs &in, Sink sink) {
    zs_slot<zs_number> slots[3 + ZS_SLOTS];
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) slots[axis].store(in[axis][0]);
    zs_number z = zs_operand(slots, program.length ? 0 : program.result_slot);
#pragma unroll 1
    for (const zs_instruction *step = program.steps; program.length; program.length--, step++) {
        const zs_step_head head = zs_read_only((const zs_step_head *)step);
        if (head.route & ZS_LOADS) z = zs_operand(slots, head.route & ZS_REVERSED ? head.in[1] : head.in[0]);
        const zs_number a = zs_usual(z);
        switch (head.op) {
#define ZS_CASE(code, name, shape, cost)                                                                     \
    case ZS_OP_##code:                                                                                       \
        if constexpr (!ZS_ONLY_COMMON || ZS_OP_IS_COMMON(ZS_OP_##code))                                      \
            z = zs_run_step<ZS_OP_##code, ZS_OPERANDS_##shape>(a, slots, head, step);                        \
        else                                                                                                 \
            __builtin_unreachable();                                                                         \
        break;
            ZS_ITS_OPS(ZS_CASE)
        default: __builtin_unreachable();
        }
#if SVNA_SYMBOLS > 3
        const bool paired = step->paired;
        z = zs_manage_symbols(z, paired, step->folded, step->fresh, a, paired ? zs_operand(slots, head.in[1]) : a,
                              paired ? zs_operand(slots, step->in[2]) : a);
#endif
        if (head.route & ZS_STORES) slots[head.out + 3 - zs_data.first_result].store(z);
    }
    sink(0, zs_usual(z));
}
