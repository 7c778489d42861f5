/* Products with a layer's weights. Each result is summed in the order that data.h gives,
 * so it has the same bits however many are made side by side. */
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): an int holds every index.

#ifndef ZS_VECTORISED
enum { SV(pack_lanes) = 1, SV(pack_sums) = 24 };
typedef SV(real) SV(pack);
#define LANE(pack, i) (pack)
#else
enum { SV(pack_lanes) = 256 / SVNA_BITS, SV(pack_sums) = 12 };
typedef SV(real) SV(pack) __attribute__((vector_size(32), may_alias));
#define LANE(pack, i) (pack)[i]
#endif

/* That many packs of each row of the product below. */
SVNA_INLINE void SV(multiply_packs)(int rows, int absolute, int packs, const SV(real) * weights, int inputs,
                                    int count, const SV(real) * in, SV(real) * out, int stride) {
    const SV(pack) zero = {0};
    SVNA_NO_UNROLL for (int first = 0; first < inputs; first += ZS_CHAIN) {
        const int end = first + ZS_CHAIN < inputs ? first + ZS_CHAIN : inputs;
        SV(pack) sums[SV(pack_sums)], w[8];
        SVNA_UNROLL for (int s = 0; s < rows * packs; s++) sums[s] = zero;
        SVNA_NO_UNROLL for (int j = first; j < end; j++, weights += count) {
            SVNA_UNROLL for (int p = 0; p < packs; p++) w[p] = ((const SV(pack) *)weights)[p];
            SVNA_UNROLL for (int s = 0; s < rows * packs; s++) {
                const SV(real) x = in[s / packs * stride + j];
                SV(pack) sum = sums[s];
                SVNA_UNROLL for (int i = 0; i < SV(pack_lanes); i++) {
                    const SV(real) weight = LANE(w[s % packs], i);
                    LANE(sum, i) =
                        SV(fma)(s / packs < rows - absolute ? weight : SV(abs)(weight), x, LANE(sum, i));
                }
                sums[s] = sum;
            }
        }
        SVNA_UNROLL for (int s = 0; s < rows * packs; s++) {
            SV(pack) *total = (SV(pack) *)(out + s / packs * stride) + s % packs;
            if (first) sums[s] += *total;
            *total = sums[s];
        }
    }
}

/* Multiplies up to 6 rows of `inputs` numbers by a matrix with `count` columns. The last `absolute` rows take
 * the sizes of the weights. Rows of `in` and of `out` are `stride` apart. */
SVNA_INLINE void SV(multiply)(int rows, int absolute, const SV(real) * weights, int inputs, int count,
                              const SV(real) * in, SV(real) * out, int stride) {
    const int least = SV(pack_sums) / 6, most = rows == 1 ? 8 : rows == 2 ? 4 : least;
    int i = 0;
    const int wide = most > least ? count - count % (most * SV(pack_lanes)) : 0;
    SVNA_NO_UNROLL for (; i < wide; i += most * SV(pack_lanes))
        SV(multiply_packs)(rows, absolute, most, weights + i, inputs, count, in, out + i, stride);
    SVNA_NO_UNROLL for (; i < count; i += least * SV(pack_lanes))
        SV(multiply_packs)(rows, absolute, least, weights + i, inputs, count, in, out + i, stride);
}

/* The sum of a[i] b[i], or of |a[i]| b[i], in eight interleaved parts. */
SVNA_INLINE SV(real) SV(dot)(int absolute, const SV(real) * a, const SV(real) * b, int count) {
    SV(real) part[8] = {0};
    SVNA_NO_UNROLL for (int j = 0; j < count; j += 8) {
        SVNA_NO_UNROLL for (int i = 0; i < 8; i++) part[i] =
            SV(fma)(absolute ? SV(abs)(a[j + i]) : a[j + i], b[j + i], part[i]);
    }
    return ((part[0] + part[4]) + (part[2] + part[6])) + ((part[1] + part[5]) + (part[3] + part[7]));
}

/* Numbers that are not negative are ordered as their bits are, and a NaN counts as infinity. */
SVNA_INLINE SV(real) SV(largest_of)(SV(real) most, const SV(real) * a, int count) {
    SV(bits) bits = SV(to_bits)(most);
    for (int i = 0; i < count; i++) bits = SV(to_bits)(a[i]) > bits ? SV(to_bits)(a[i]) : bits;
    return SV(min)(SV(from_bits)(bits), SV(infinity)());
}

#undef LANE
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
