/* Implements zs_evaluate as an interpreter of the tape. The latest result stays in registers as an
 * accumulator (see zs_route). Other live values wait in the slots of a stack frame (see frames.h). */

__constant__ zs_tape_data zs_data;

ZS_INLINE zs_program zs_program_at(zs_regions regions, uint64_t key, int level) {
    return regions.seed ? zs_region_around(regions, ZS_DIMENSION, key, level, nullptr)->program
                        : zs_data.whole;
}

/* Testing which noise symbols a form has costs as much as it saves. So where results need not match the CPU's
 * bit for bit, every form has all the input symbols, and operands may be swapped. */
constexpr bool zs_relaxed_bits = SVNA_ROUNDING != SVNA_EMULATED && SVNA_SYMBOLS == 3;
constexpr bool zs_commutes = zs_relaxed_bits || sizeof(zs_number) == sizeof(SV(real));

ZS_INLINE zs_number zs_with_input_symbols(zs_number x) {
    return zs_relaxed_bits ? ZS_KIND(_having)(x, (1 << ZS_INPUT_SYMBOLS) - 1) : x;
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

#if SVNA_SYMBOLS == 3 && SVNA_BITS == 32 && ZS_INPUT_SYMBOLS == 1
template <> struct zs_slot<SV(af1)> {
    float4 line;
    float2 rest;

    __device__ __forceinline__ void store(SV(af1) x) {
        line = {x.form.centre, x.form.slope[0], x.bounds.lo, x.bounds.hi};
        rest = {x.form.err, __uint_as_float(x.bounds.flags | (zs_relaxed_bits ? 0 : x.form.symbols << 8))};
    }

    __device__ __forceinline__ SV(af1) load() const {
        const float4 a = line;
        const float2 b = rest;
        const unsigned bits = __float_as_uint(b.y);
        return {{a.x, {a.y, 0, 0}, b.x, bits >> 8 & 1}, {a.z, a.w, zs_relaxed_bits ? bits : bits & 0xff}};
    }
};
#elif SVNA_SYMBOLS == 3 && SVNA_BITS == 32
/* Packing the flags and symbols into one uint32 makes a slot two 16-byte loads. */
template <> struct zs_slot<SV(af1)> {
    float4 line, rest;

    __device__ __forceinline__ void store(SV(af1) x) {
        line = {x.form.centre, x.form.slope[0], x.form.slope[1], x.form.slope[2]};
        rest = {x.bounds.lo, x.bounds.hi, x.form.err,
                __uint_as_float(x.bounds.flags | (zs_relaxed_bits ? 0 : x.form.symbols << 8))};
    }

    __device__ __forceinline__ SV(af1) load() const {
        const float4 a = line, b = rest;
        const unsigned bits = __float_as_uint(b.w);
        return {{a.x, {a.y, a.z, a.w}, b.z, bits >> 8}, {b.x, b.y, zs_relaxed_bits ? bits : bits & 0xff}};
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

ZS_INLINE const SV(constant) * zs_constant_at(unsigned operand) {
    return (const SV(constant) *)zs_data.constants - 1 - (int)operand;
}

ZS_INLINE zs_number zs_constant(unsigned operand) {
    const SV(constant) c = zs_read_only(zs_constant_at(operand));
    return ZS_KIND(_from)(SV(constant_operand)(&c));
}

/* The first 16 bytes of a step, which are all that most operations need. */
struct zs_step_head {
    unsigned code; /* The low byte is the operation, and the next is the route. */
    unsigned out, in[2];

    __device__ __forceinline__ bool has(unsigned route) const {
        return code & route << 8;
    }
};

/* Prefetches a step and its constants. */
ZS_INLINE void zs_prefetch_step(const zs_instruction *step) {
    const zs_step_head head = zs_read_only((const zs_step_head *)step);
#pragma unroll
    for (int k = 0; k < 2; k++)
        if (zs_operand_is_constant(head.in[k]))
            asm volatile("prefetch.global.L1 [%0];" : : "l"(zs_constant_at(head.in[k])));
}

template <int OP>
ZS_INLINE zs_number zs_apply(zs_number a, zs_number b, zs_number c, const zs_instruction *step) {
    zs_number z = a;
#define ZS_APPLY(code, name, shape, ...)                                                                     \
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

#define ZS_EACH_POINT _Pragma("unroll") for (int n = 0; n < N; n++)

/* The large frames of a warp are interleaved like local memory, so that its lanes' accesses coalesce. */
constexpr int zs_interleaved = ZS_SLOTS ? 1 : 32;

/* Runs one tape on N points at once, which share the cost of decoding it. */
template <int N> struct zs_tape_runner {
    zs_slot<zs_number> *slots;
    zs_number z[N];

    __device__ __forceinline__ zs_slot<zs_number> &slot(unsigned number, int n) const {
        return (slots + (size_t)number * (N * zs_interleaved))[n * zs_interleaved];
    }

    __device__ __forceinline__ zs_number variable(unsigned operand, int n) const {
        return zs_with_input_symbols(slot(operand, n).load());
    }

    __device__ __forceinline__ zs_number operand(unsigned operand, int n) const {
        return zs_operand_is_constant(operand) ? zs_with_input_symbols(zs_constant(operand))
                                               : variable(operand, n);
    }

    template <int OP, int OPERANDS>
    __device__ __forceinline__ void run(zs_step_head head, const zs_instruction *step) {
        const bool reversed = head.has(ZS_REVERSED);
        const unsigned other = ZS_OP_IS_REVERSIBLE(OP) && reversed ? head.in[0] : head.in[1];
        if constexpr (!ZS_OP_IS_REVERSIBLE(OP)) {
            ZS_EACH_POINT z[n] = zs_apply<OP>(z[n], OPERANDS > 1 ? operand(other, n) : z[n],
                                              OPERANDS > 2 ? operand(step->in[2], n) : z[n], step);
        } else if constexpr (!zs_commutes || OP > ZS_OP_MUL) {
            ZS_EACH_POINT z[n] = zs_apply_in_order<OP>(z[n], operand(other, n), reversed);
        } else if (head.has(ZS_WITH_CONSTANT)) {
            const zs_number c = zs_constant(other);
            ZS_EACH_POINT z[n] = OP == ZS_OP_MUL ? ZS_KIND(_times_constant)(z[n], c)
                                                 : zs_apply_in_order<OP>(z[n], c, reversed);
        } else {
            ZS_EACH_POINT z[n] = zs_apply_in_order<OP>(z[n], variable(other, n), reversed);
        }
    }

    __device__ __forceinline__ void take_step(zs_step_head head, const zs_instruction *step) {
        if (head.has(ZS_LOADS))
            ZS_EACH_POINT z[n] = operand(head.has(ZS_REVERSED) ? head.in[1] : head.in[0], n);
        ZS_EACH_POINT z[n] = zs_with_input_symbols(z[n]);
#if SVNA_SYMBOLS > 3
        const zs_number a = z[0];
#endif
        switch (head.code & 0xff) {
#define ZS_CASE(code, name, shape, ...)                                                                      \
    case ZS_OP_##code:                                                                                       \
        if constexpr (ZS_HAS_OP(ZS_OP_##code))                                                               \
            run<ZS_OP_##code, ZS_OPERANDS_##shape>(head, step);                                              \
        else                                                                                                 \
            __builtin_unreachable();                                                                         \
        break;
            ZS_ITS_OPS(ZS_CASE)
        default: __builtin_unreachable();
        }
#if SVNA_SYMBOLS > 3
        static_assert(N == 1, "only cells have symbols");
        const bool paired = step->paired;
        z[0] = zs_manage_symbols(z[0], paired, step->folded, step->fresh, a,
                                 paired ? operand(head.in[1], 0) : a, paired ? operand(step->in[2], 0) : a);
#endif
        if (head.has(ZS_STORES)) ZS_EACH_POINT slot(head.out, n).store(z[n]);
    }
};

/* Each step is fetched while the one before it runs. Every array of steps has room for one past its end. */
template <int N, class Sink>
ZS_INLINE void zs_evaluate_each(zs_program program, const zs_inputs *in, Sink sink) {
    static_assert(N * sizeof(zs_slot<zs_number>) <= ZS_SLOT_BYTES, "the host allows this much");
#if ZS_SLOTS
    zs_slot<zs_number> slots[(3 + ZS_SLOTS) * N];
#else
    zs_slot<zs_number> *slots =
        (zs_slot<zs_number> *)zs_large_frame(threadIdx.x / 32 * 32) + threadIdx.x % 32;
#endif
    zs_tape_runner<N> machine = {slots};
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++) ZS_EACH_POINT machine.slot(axis, n).store(in[n][axis][0]);
    if (!program.length) {
        ZS_EACH_POINT machine.z[n] = machine.operand(program.result_slot, n);
    } else {
        zs_step_head next = zs_read_only((const zs_step_head *)program.steps);
        unsigned i = 0;
#pragma unroll 1
        do {
            const zs_step_head head = next;
            next = zs_read_only((const zs_step_head *)(program.steps + i + 1));
            machine.take_step(head, program.steps + i);
        } while (++i < program.length);
    }
    ZS_EACH_POINT sink(n, zs_with_input_symbols(machine.z[n]));
}

template <class Sink> ZS_INLINE void zs_evaluate(zs_program program, const zs_inputs &in, Sink sink) {
    zs_evaluate_each<1>(program, &in, sink);
}
