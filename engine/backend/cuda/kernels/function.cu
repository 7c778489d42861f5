/* The interface through which a kernel evaluates f. codegen/source.c defines the macros that this reads.
 *
 *     zs_evaluate(program, in, sink)
 * takes ZS_SIDE coordinates along each of ZS_DIMENSION axes, and calls sink(point, f) for every point of that
 * stencil, numbered with x fastest. It is generated code, an interpreter or a direct callback. Only an
 * interpreter reads the program, which comes from zs_program_at. The host fills in zs_data. */
#include "engine/backend/cuda/kernels/host_data.h"
#include "engine/kernels/lattice.inl"
#if ZS_GRADIENTS
#include "engine/kernels/child_prediction.inl"
#include "engine/kernels/parts.h"
#include "engine/kernels/gradients.inl"
#if ZS_HAS_DATA
#include "geometry/data/gradient.inl"
#endif
#endif

typedef ZS_KIND() zs_number;
typedef zs_number zs_inputs[3][ZS_SIDE];

enum { ZS_THREADS = 128 }; /* The most threads in a block. A block always has whole warps. */

#if SVNA_SYMBOLS > 3

ZS_INLINE SV(form) & zs_form_of(SV(form) & x) {
    return x;
}

ZS_INLINE SV(form) & zs_form_of(SV(af1) & x) {
    return x.form;
}

/* Applies a step's changes to the noise symbols of AA: see zs_instruction. */
ZS_INLINE zs_number zs_manage_symbols(zs_number z, bool paired, unsigned folded, int fresh, zs_number a,
                                      zs_number b, zs_number c) {
    SV(form) &form = zs_form_of(z);
    if (paired) form = SV(form_from_other_extremum)(form, zs_form_of(a), zs_form_of(b), zs_form_of(c));
    if (folded) form = SV(form_fold)(form, folded);
    if (fresh) form = SV(form_name_error)(form, fresh);
    return z;
}

#endif

#if defined(ZS_CONSTANTS)

__constant__ SV(constant) zs_data[ZS_CONSTANTS];

/* Generated code carries each value's noise symbols in its type. The compiler then specialises an operation
 * once per set of symbols instead of once per call, which compiles several times faster. */
template <unsigned SYMBOLS> struct zs_typed_number {
    zs_number number;

    __device__ __forceinline__ operator zs_number() const {
        return ZS_KIND(_having)(number, SYMBOLS);
    }
};

ZS_INLINE zs_typed_number<0> zs_constant(int index) {
    return {ZS_KIND(_from)(SV(constant_operand)(&zs_data[index]))};
}

#define ZS_DEFINE(name, shape)                                                                               \
    template <int N, unsigned A, unsigned B, unsigned C>                                                     \
    ZS_INLINE zs_typed_number<A | B | C> zs_do_##name(zs_typed_number<A> a, zs_typed_number<B> b,            \
                                                      zs_typed_number<C> c) {                                \
        return {SVNA_CALL_##shape(ZS_KIND(_##name), a, b, c, N)};                                            \
    }

#if SVNA_SYMBOLS > 3
template <int PAIRED, unsigned FOLDED, int FRESH, unsigned Z, unsigned A, unsigned B, unsigned C>
ZS_INLINE zs_typed_number<((Z | C) & ~FOLDED) | (FRESH ? 1u << FRESH : 0)>
zs_managed(zs_typed_number<Z> z, zs_typed_number<A> a, zs_typed_number<B> b, zs_typed_number<C> c) {
    return {zs_manage_symbols(z, PAIRED, FOLDED, FRESH, a, b, c)};
}
#endif

#elif defined(ZS_SLOTS)

#include "engine/backend/cuda/kernels/interpreter.cu"

#else

__constant__ void *zs_data;

template <class Sink> ZS_INLINE void zs_evaluate(zs_program, const zs_inputs &in, Sink sink) {
    const zs_number x = in[0][0], y = ZS_DIRECT_DIMENSION > 1 ? in[1][0] : SV(af1_number)(0),
                    z = ZS_DIRECT_DIMENSION > 2 ? in[2][0] : SV(af1_number)(0);
#if ZS_DIRECT_AF1
    sink(0, SV(direct_result)(SV(af1_range)(zs_direct_function(x, y, z, zs_data))));
#else
    sink(0, SV(direct_result)(zs_direct_function(x.bounds, y.bounds, z.bounds, zs_data)));
#endif
}

#endif

#ifndef ZS_SLOTS
/* Returns the program for a cell in its level's list. Without an interpreter it is only a placeholder. */
ZS_INLINE zs_program zs_program_at(zs_regions, uint64_t, int) {
    return {nullptr, 0, 0, 0, 0, (double)SV(infinity)()};
}

template <class Sink> ZS_INLINE void zs_evaluate(zs_program, const zs_inputs &in, Sink sink);

/* Evaluates N inputs of one point each, and passes the input's index to `sink`. */
template <int N, class Sink>
ZS_INLINE void zs_evaluate_each(zs_program program, const zs_inputs *in, Sink sink) {
#pragma unroll 1
    for (int n = 0; n < N; n++) {
        zs_inputs one;
#pragma unroll
        for (int k = 0; k < N; k++)
            for (int axis = 0; axis < ZS_DIMENSION && (k == 0 || k == n); axis++)
                one[axis][0] = in[k][axis][0];
        zs_evaluate(program, one, [&](int, const zs_number &f) { sink(n, f); });
    }
}
#endif

ZS_INLINE zs_program zs_whole_program() {
    return zs_program_at({}, 0, 0);
}
