/* The host's methods in one precision. They run bounds.inl on vectors, with a box or a point in each lane. */

#define SCALAR SVNA_PICK(float, double)
#define LANES SVNA_PICK(8, 4)

typedef SCALAR SV(scalar);
typedef SCALAR SV(real) __attribute__((vector_size(32)));
typedef SV(real) SV(mask);

typedef struct SV(patch) {
    SV(real) lo, hi, rest_lo, rest_hi, origin[3], slope[3];
} SV(patch);

typedef struct SV(partials) {
    SV(real) lo, hi, least[3], most[3];
} SV(partials);

/* ---- As in svna/scalar.inl. ---- */

#define PRIMITIVE(name, parameters, result)                                                                  \
    SVNA_INLINE SV(real) SV(name) parameters {                                                               \
        return result;                                                                                       \
    }
PRIMITIVE(splat, (SCALAR a), AVX(set1)(a))
PRIMITIVE(infinity, (void), AVX(set1)(INFINITY))
PRIMITIVE(sqrt, (SV(real) a), AVX(sqrt)(a))
PRIMITIVE(fma, (SV(real) a, SV(real) b, SV(real) c), AVX(fmadd)(a, b, c))
PRIMITIVE(abs, (SV(real) a), AVX(andnot)(AVX(set1)(-0.0f), a))
PRIMITIVE(min, (SV(real) a, SV(real) b), AVX(min)(a, b))
PRIMITIVE(max, (SV(real) a, SV(real) b), AVX(max)(a, b))
PRIMITIVE(lt, (SV(real) a, SV(real) b), AVX(cmp)(a, b, _CMP_LT_OQ))
PRIMITIVE(le, (SV(real) a, SV(real) b), AVX(cmp)(a, b, _CMP_LE_OQ))
PRIMITIVE(eq, (SV(real) a, SV(real) b), AVX(cmp)(a, b, _CMP_EQ_OQ))
PRIMITIVE(both, (SV(mask) a, SV(mask) b), AVX (and)(a, b))
PRIMITIVE(either, (SV(mask) a, SV(mask) b), AVX(or)(a, b))
PRIMITIVE(invert, (SV(mask) a), AVX (xor)(a, SV(eq)(SVNA_K(0), SVNA_K(0))))
PRIMITIVE(only, (int lane),
          SV(eq)(SVNA_PICK(_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), _mm256_setr_pd(0, 1, 2, 3)), SVNA_K(lane)))
#undef PRIMITIVE

/* GCC compares the mask with 0 again before each use of the intrinsic. */
SVNA_INLINE SV(real) SV(select)(SV(mask) where, SV(real) a, SV(real) b) {
    SV(real) z;
    __asm__(SVNA_PICK("vblendvps", "vblendvpd") " %3, %2, %1, %0" : "=x"(z) : "x"(b), "xm"(a), "x"(where));
    return z;
}

SVNA_INLINE int SV(any)(SV(mask) a) {
    return AVX(movemask)(a) != 0;
}

#include "geometry/data/beams/bounds.inl"

/* Takes three numbers from each of `count` rows. The last row also fills the lanes that are left. */
SVNA_INLINE void SV(read_rows)(SV(real) p[3], const SCALAR *rows, ptrdiff_t stride, int count) {
    SCALAR padded[6 * LANES];
    if (count < LANES) {
        for (int lane = 0; lane < LANES; lane++)
            memcpy(padded + lane * stride, rows + (lane < count ? lane : count - 1) * stride,
                   3 * sizeof *rows);
        rows = padded;
    }
#define AT(lane) rows[(lane)*stride + k]
    BEAMS_EACH_AXIS(k)
    p[k] = SVNA_PICK(_mm256_setr_ps(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7)),
                     _mm256_setr_pd(AT(0), AT(1), AT(2), AT(3)));
#undef AT
}

static void SV(patches_of)(const void *block, int count, const SCALAR *boxes, int wants_slopes,
                           SVNA_PICK(zs_patch32, zs_patch64) * out) {
    for (int done = 0; done < count; done += LANES) {
        SV(real) lo[3], hi[3];
        SV(read_rows)(lo, boxes + 6 * (size_t)done, 6, count - done);
        SV(read_rows)(hi, boxes + 6 * (size_t)done + 3, 6, count - done);
        const SV(patch) z = SV(beams_patch)(block, lo, hi, wants_slopes);
        for (int lane = 0; lane < LANES && done + lane < count; lane++, out++) {
            out->lo = z.lo[lane];
            out->hi = z.hi[lane];
            out->flags = 0;
            if (!wants_slopes) continue;
            out->rest_lo = z.rest_lo[lane];
            out->rest_hi = z.rest_hi[lane];
            BEAMS_EACH_AXIS(k) {
                out->origin[k] = z.origin[k][lane];
                out->slope[k] = z.slope[k][lane];
            }
        }
    }
}

static void SV(partials_of)(const void *block, int count, const SCALAR *boxes, unsigned axes,
                            SVNA_PICK(zs_partials32, zs_partials64) * out) {
    for (int done = 0; done < count; done += LANES) {
        SV(real) lo[3], hi[3];
        SV(read_rows)(lo, boxes + 6 * (size_t)done, 6, count - done);
        SV(read_rows)(hi, boxes + 6 * (size_t)done + 3, 6, count - done);
        const SV(partials) z = SV(beams_partials)(block, lo, hi, axes);
        for (int lane = 0; lane < LANES && done + lane < count; lane++, out++) {
            out->lo = z.lo[lane];
            out->hi = z.hi[lane];
            out->flags = 0;
            BEAMS_EACH_AXIS(k) {
                out->least[k] = z.least[k][lane];
                out->most[k] = z.most[k][lane];
            }
        }
    }
}

static void SV(values_of)(const void *block, int count, const SCALAR *points, SCALAR *out,
                          SCALAR *gradients) {
    for (int done = 0; done < count; done += LANES) {
        SV(real) p[3], gradient[3];
        SV(read_rows)(p, points + 3 * (size_t)done, 3, count - done);
        const SV(real) f = gradients ? SV(beams_at)(block, p, gradient) : SV(beams_at)(block, p, NULL);
        if (count - done >=
            LANES) /* The caller reads a whole vector, which would wait for separate stores. */
            memcpy(out + done, &f, sizeof f);
        else
            for (int lane = 0; done + lane < count; lane++) out[done + lane] = f[lane];
        for (int lane = 0; gradients && lane < LANES && done + lane < count; lane++)
            BEAMS_EACH_AXIS(k) *gradients++ = gradient[k][lane];
    }
}

#undef SCALAR
#undef LANES
