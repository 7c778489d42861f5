/* zs_evaluate for a tape that is data. Each thread keeps ZS_SLOTS values in local memory. */
#include "engine/cuda/kernels/tape_data.h"

__constant__ zs_tape_data zs_data;

ZS_INLINE zs_program zs_program_at(zs_regions regions, uint64_t key, int level) {
    return regions.seed ? zs_region_around(regions, ZS_DIMENSION, key, level, nullptr)->program : zs_data.whole;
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
        rest = {x.form.err, x.bounds.lo, x.bounds.hi, __uint_as_float(x.bounds.flags | x.form.symbols << 8)};
    }

    __device__ __forceinline__ SV(af1) load() const {
        const float4 a = line, b = rest;
        const unsigned bits = __float_as_uint(b.w);
        return {{a.x, {a.y, a.z, a.w}, b.x, bits >> 8}, {b.y, b.z, bits & 0xff}};
    }
};
#endif

/* The axes come first in the slots, and the tape's own after them. */
struct zs_machine {
    zs_slot<zs_number> *slots;
    zs_number latest; /* the result of the step before, which may not be in its slot */
    unsigned latest_slot;

    __device__ __forceinline__ zs_number operator[](unsigned index) const {
        if (index == latest_slot) return latest;
        if (index - 3 < zs_data.first_result - 3) {
            const SV(constant) *c = (const SV(constant) *)zs_data.constants + (index - 3);
            const SV(constant) copy = {__ldg(&c->centre), __ldg(&c->err), __ldg(&c->lo), __ldg(&c->hi),
                                       __ldg(&c->flags)};
            return ZS_KIND(_from)(SV(constant_operand)(&copy));
        }
        return slots[index < 3 ? index : index - zs_data.first_result + 3].load();
    }
};

ZS_INLINE zs_instruction zs_fetch_step(const zs_instruction *from) {
    union {
        uint4 words[2];
        zs_instruction step;
    } u = {{__ldg((const uint4 *)from), __ldg((const uint4 *)from + 1)}};
    return u.step;
}

#define ZS_SYMBOLS_OF(x) ZS_KIND(_symbols)(&x)
#define ZS_APPLY(name, shape, sa, sb, sc)                                                                    \
    z = ZS_KIND(_having)(SVNA_CALL_##shape(ZS_KIND(_##name), ZS_KIND(_having)(a, sa), ZS_KIND(_having)(b, sb), \
                                           c, step.integer),                                                 \
                         sa | sb | sc)

/* Testing the symbols would double the cheap operations, so these have code for the usual sets of them. */
#define ZS_STEP(code, name, shape, cost)                                                                     \
    case ZS_OP_##code:                                                                                       \
        if constexpr (!ZS_ONLY_COMMON || ZS_OP_IS_COMMON(ZS_OP_##code)) {                                    \
            const zs_number b = ZS_OPERANDS_##shape > 1 ? machine[step.in[1]] : a;                           \
            const zs_number c = ZS_OPERANDS_##shape > 2 ? machine[step.in[2]] : a;                           \
            const unsigned sa = ZS_SYMBOLS_OF(a), sb = ZS_SYMBOLS_OF(b), all = (1 << ZS_DIMENSION) - 1;      \
            constexpr bool special = SVNA_SYMBOLS == 3 && ZS_OP_##code <= ZS_OP_SQR;                         \
            if (special && sa == all && sb == all)                                                           \
                ZS_APPLY(name, shape, all, all, 0);                                                          \
            else if (special && sa == all && sb == 0)                                                        \
                ZS_APPLY(name, shape, all, 0, 0);                                                            \
            else if (special && sa == 0 && sb == all)                                                        \
                ZS_APPLY(name, shape, 0, all, 0);                                                            \
            else                                                                                             \
                ZS_APPLY(name, shape, sa, sb, ZS_SYMBOLS_OF(c));                                             \
        }                                                                                                    \
        break;
enum { ZS_OPERANDS_UNARY = 1, ZS_OPERANDS_INTEGER = 1, ZS_OPERANDS_BINARY = 2, ZS_OPERANDS_TERNARY = 3, ZS_OPERANDS_FIELD = 3 };

template <class Sink> ZS_INLINE void zs_evaluate(zs_program program, const zs_inputs &in, Sink sink) {
    zs_slot<zs_number> slots[3 + ZS_SLOTS];
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) slots[axis].store(in[axis][0]);
    zs_machine machine = {slots, in[0][0], 0};
#pragma unroll 1
    for (const zs_instruction *next = program.steps, *end = next + program.length; next < end; next++) {
        const zs_instruction step = zs_fetch_step(next);
        const zs_number a = machine[step.in[0]];
        zs_number z = a;
        switch (step.op) {
            ZS_ITS_OPS(ZS_STEP)
        }
#if SVNA_SYMBOLS > 3
        z = zs_manage_symbols(z, step.paired, step.folded, step.fresh, a, machine[step.in[1]],
                              machine[step.in[2]]);
#endif
        machine.latest = z, machine.latest_slot = step.out;
        if (!step.fleeting) slots[step.out - zs_data.first_result + 3].store(z);
    }
    sink(0, machine[program.result_slot]);
}
