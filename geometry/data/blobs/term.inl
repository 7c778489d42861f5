/* What one blob adds to each sum of data.h. Every operation rounds to nearest, and none is contracted.
 *
 * The box has been widened by the blur of the centres, so the true blob takes on the given box only values
 * that the stored centre gives on this one. `grain` is 8 u more than the doubt of scales and weights. A q
 * comes from the box with a relative error of at most 10 u and twice that doubt, with the profile's square
 * root counted in. So moving it by 3 grain covers that error, and also the error of a value at a point. The
 * profile's other roundings are relative errors of a few u. body.inl pays for those, as a share of the mass
 * or of the size. Choices are made by selection, so that a loop over boxes or blobs can be vectorised. */

typedef struct SV(blob) {
    SV(real) centre[3], scale[3], weight, level;
} SV(blob);

/* No point of the box is further than `half` from `middle`. */
typedef struct SV(blob_box) {
    SV(real) lo[3], hi[3], middle[3], half[3], cutoff, grain;
} SV(blob_box);

/* g, and the sizes of its first three derivatives. An exponential blob's are infinite at its centre. */
typedef struct SV(profile) {
    SV(real) value, fall, second, third;
} SV(profile);

SVNA_INLINE SV(profile) SV(profile_at)(int profile, SV(real) q) {
    if (profile == ZS_PROFILE_COMPACT) {
        const SV(real) t = SV(max)(1 - q, 0);
        const SV(profile) g = {t * t * t, 3 * t * t, 6 * t, SV(select)(t > 0, 6, 0)};
        return g;
    }
    if (profile == ZS_PROFILE_EXPONENTIAL) {
        const SV(real) s = SV(sqrt)(SVNA_FLUSHING ? SV(abs)(q) : q), e = SV(decay)(s), r = SV(div)(1, s),
                       fall = e * r / 2;
        const SV(profile) g = {e, fall, fall * r * (1 + r) / 2, fall * r * r * (1 + 3 * r * (1 + r)) / 4};
        return g;
    }
    const SV(real) e = SV(decay)(q);
    const SV(profile) g = {e, e, e, e};
    return g;
}

SVNA_INLINE SV(real) SV(blob_square)(const SV(real) u[3]) {
    return SV(fma)(u[2], u[2], SV(fma)(u[1], u[1], u[0] * u[0]));
}

/* The greatest of a, b and 0. As signed integers, the bits of numbers that are not negative are in their
 * order, and above those of the others. A processor has more units for integers. */
SVNA_INLINE SV(real) SV(blob_gap)(SV(real) a, SV(real) b) {
    if (SVNA_BITS == 64) return SV(max)(SV(max)(a, b), 0);
    const int one = (int)SV(to_bits)(a), other = (int)SV(to_bits)(b), most = one > other ? one : other;
    return SV(from_bits)((SV(bits))(most > 0 ? most : 0));
}

/* The least q on the box, for centres between `from` and `to`. Rounding is monotone, so it never rises when
 * the box or the centres' range grows, or when a scale falls. */
SVNA_INLINE SV(real) SV(blob_nearest)(const SV(blob_box) * box, const SV(real) from[3], const SV(real) to[3],
                                      const SV(real) scale[3]) {
    SV(real) u[3];
    SVNA_UNROLL for (int k = 0; k < 3; k++) u[k] =
        scale[k] * SV(blob_gap)(box->lo[k] - to[k], from[k] - box->hi[k]);
    return SV(blob_square)(u) * (1 - 3 * box->grain);
}

/* A blob whose q exceeds this is smaller than exp(-cutoff), or is 0 if it is compact and the cutoff is 1. */
SVNA_INLINE SV(real) SV(blob_limit)(int profile, SV(real) cutoff, SV(real) level) {
    const SV(real) depth = cutoff + level;
    return profile == ZS_PROFILE_EXPONENTIAL ? depth * SV(abs)(depth) : depth;
}

/* The box is a point. */
SVNA_INLINE void SV(blob_value)(int task, const SV(blob) * b, const SV(blob_box) * box, SV(real) q,
                                SV(profile) g, SV(real) * out) {
    out[ZS_SUM_VALUE] = b->weight * g.value;
    out[ZS_SUM_MASS] = SV(abs)(out[ZS_SUM_VALUE]);
    if (task != ZS_BLOBS_GRADIENT) return;
    const SV(real) factor = -2 * b->weight * SV(select)(q > 0, g.fall, 0);
    SVNA_UNROLL for (int k = 0; k < 3; k++) out[ZS_SUM_GRADIENT + k] =
        factor * (b->scale[k] * (box->lo[k] - b->centre[k])) * b->scale[k];
}

/* A partial is -2 weight scale u fall(q), and each of u and fall is between its values at two ends. That of
 * an exponential blob is also no larger than weight scale g, which alone serves near its centre. */
SVNA_INLINE void SV(blob_partials)(int profile, const SV(blob) * b, const SV(blob_box) * box,
                                   SV(profile) near, SV(profile) far, SV(real) * out) {
    out[ZS_SUM_SIZE] = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) from = b->scale[k] * (box->lo[k] - b->centre[k]);
        const SV(real) to = b->scale[k] * (box->hi[k] - b->centre[k]);
        SV(real) lo = from * SV(select)(from < 0, near.fall, far.fall);
        SV(real) hi = to * SV(select)(to > 0, near.fall, far.fall);
        if (profile == ZS_PROFILE_EXPONENTIAL) {
            const SV(real) most = near.value / 2;
            const SV(mask) is_clear = near.fall < SVNA_K(0x1p30);
            lo = SV(select)(is_clear, SV(max)(lo, -most), -most);
            hi = SV(select)(is_clear, SV(min)(hi, most), most);
        }
        const SV(real) factor = -2 * b->weight * b->scale[k];
        out[ZS_SUM_LEAST + k] = factor * SV(select)(factor < 0, hi, lo);
        out[ZS_SUM_MOST + k] = factor * SV(select)(factor < 0, lo, hi);
        out[ZS_SUM_SIZE] += SV(abs)(factor) * SV(max)(hi, -lo);
    }
}

/* A Gaussian's partial is -2 weight scale u exp(-u^2), times a factor from the other axes. So its range is
 * known much better than from u and the profile apart.
 * Given:    the sign of u is such that it runs from `gap` up to `end`, and `start` is max(gap, 0).
 * Most:     u exp(-u^2) peaks at sqrt(1/2), and `top` is as near to that as the box allows. The product
 *           is at most top near exp(-d) for d = top^2 - start^2 <= 1/2, and exp(-d) <= 1 - d + d^2 / 2.
 * Least:    if gap > 0, it is at an end, and exp(end^2 - gap^2) >= 1 + end^2 - gap^2. Otherwise it is at
 *           least `near` times both gap and -0.43.
 * Rounding: d is good to 2 grain. So is the factor of gap if gap is below the peak, and otherwise the
 *           least is at the other end. */
SVNA_INLINE void SV(gaussian_partials)(const SV(blob) * b, const SV(blob_box) * box, SV(real) near,
                                       SV(real) far, SV(real) * out) {
    out[ZS_SUM_SIZE] = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) before = box->lo[k] - b->centre[k], after = b->centre[k] - box->hi[k];
        const SV(real) gap = b->scale[k] * SV(max)(before, after);
        const SV(real) end = -b->scale[k] * SV(min)(before, after);
        const SV(real) start = SV(blob_gap)(gap, 0);
        const SV(real) top = SV(min)(SV(max)(gap, SVNA_K(0.7071067811865476)), end);
        const SV(real) d = (top - start) * (top + start);
        const SV(real) most = top * near * SV(fma)(d, SV(fma)(d, SVNA_K(0.5), -1), 1);
        const SV(real) clear = SV(min)(SV(fma)((end - start) * start, end + start, start), end) * far;
        const SV(real) least = SV(fma)(SV(max)(gap - start, SVNA_K(-0.43)), near, clear);
        const SV(real) factor = SV(times_sign)(b->weight * (-2 * b->scale[k]), before - after);
        out[ZS_SUM_LEAST + k] = SV(min)(factor * least, factor * most);
        out[ZS_SUM_MOST + k] = SV(max)(factor * least, factor * most);
        out[ZS_SUM_SIZE] += SV(max)(out[ZS_SUM_MOST + k], -out[ZS_SUM_LEAST + k]);
    }
}

/* Given:    u and q0 at the middle, and q between q_near and q_far. With d = scale (p - middle),
 *           q - q0 = 2 u.d + d.d, but for errors that come to less than grain (q_far + 3) times a few, and
 *           scale blur (q_far + 3), since 2 |u| <= u^2 + 1.
 * Bound:    g is convex, so it exceeds its tangent at q0 by at least 0, and by the most at an end. The
 *           tangent is the linear part less fall d.d. Where the range is narrower than what that leaves, as
 *           at the tip of an exponential blob, the blob is taken as level. */
SVNA_INLINE void SV(blob_slopes)(int profile, const SV(blob) * b, const SV(blob_box) * box, SV(real) q_near,
                                 SV(real) q_far, SV(real) near, SV(real) far, SV(real) * out) {
    SV(real) u[3], q0 = 0, dd = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) d = b->scale[k] * box->half[k];
        u[k] = b->scale[k] * (box->middle[k] - b->centre[k]);
        q0 = SV(fma)(u[k], u[k], q0);
        dd = SV(fma)(d, d, dd);
    }
    const SV(profile) g = SV(profile_at)(profile, q0);
    const SV(real) below = g.fall * dd;
    const SV(real) above =
        SV(max)(SV(fma)(g.fall, q_far - q0, far), SV(fma)(g.fall, q_near - q0, near)) - g.value;
    const SV(mask) slopes = above + below < near - far;
    const SV(real) top = SV(select)(slopes, g.value + above, near), size = SV(abs)(b->weight);
    const SV(real) bottom = SV(select)(slopes, g.value - below, far), factor = -2 * b->weight * g.fall;
    out[ZS_SUM_CENTRE] = b->weight / 2 * (top + bottom);
    out[ZS_SUM_SPREAD] = size / 2 * (top - bottom);
    out[ZS_SUM_SIZE] = size * (near + SV(select)(slopes, g.fall * (q_far + 3), 0));
    SVNA_UNROLL for (int k = 0; k < 3; k++) out[ZS_SUM_SLOPE + k] =
        SV(select)(slopes, factor * u[k] * b->scale[k], 0);
}

/* Given:    as above, with q - q0 = l + s for l = 2 u.d and s = d.d, whose sizes are at most L and S.
 * Bound:    g = g0 - fall (l + s) + second (l + s)^2 / 2, within third (L + S)^3 / 6 for the third derivative
 *           at q_near. The model keeps l^2 of the square, and the rest is at most 2 L S + S^2. An error in q
 *           passes on times the fall at q_near.
 * Gaussian: along d, its third derivative is g m (6 s - m^2), where m is l at that point. So |m| <= L + 2 S
 * and m^2 <= 4 q s. For m >= 0 that is at most 6 s m and 4 sqrt(2) s^1.5, and at least -m^3 (1 - 1.5 / q).
 * Near the blob this is about a third of the general bound. */
SVNA_INLINE void SV(blob_model)(int profile, const SV(blob) * b, const SV(blob_box) * box, SV(real) q_far,
                                SV(profile) near, SV(real) far, SV(real) * out) {
    SV(real) l[3], s[3], q0 = 0, all_l = 0, all_s = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) u = b->scale[k] * (box->middle[k] - b->centre[k]), d = b->scale[k] * box->half[k];
        l[k] = 2 * u * d;
        s[k] = d * d;
        q0 = SV(fma)(u, u, q0);
        all_l += SV(abs)(l[k]);
        all_s += s[k];
    }
    const SV(profile) g = SV(profile_at)(profile, q0);
    const SV(real) all = all_l + all_s, level_err = (near.value - far) / 2, size = SV(abs)(b->weight);
    SV(real) err = g.second * all_s * (all_l + all_s / 2) + near.third * all * all * all * SVNA_K(0.1667);
    if (profile == ZS_PROFILE_GAUSSIAN) {
        const SV(real) m = all + all_s, rising = all_s * SV(min)(6 * m, SVNA_K(5.657) * SV(sqrt)(all_s));
        const SV(real) falling = m * m * m * (1 - SV(div)(SVNA_K(1.499), q_far));
        err = near.value * SV(max)(falling, rising) * SVNA_K(0.1667);
    }
    const SV(mask) bends = err < level_err;
    const SV(real) fall = b->weight * g.fall, second = b->weight * g.second;
    out[ZS_SUM_CENTRE] = b->weight * SV(select)(bends, g.value, far + level_err);
    out[ZS_SUM_SPREAD] = size * SV(select)(bends, err, level_err);
    out[ZS_SUM_SIZE] =
        size * (near.value + SV(select)(bends, near.fall * (q_far + 3) + g.second * all * all, 0));
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        out[ZS_SUM_SLOPE + k] = SV(select)(bends, -fall * l[k], 0);
        out[ZS_SUM_SQUARE + k] = SV(select)(bends, second / 2 * l[k] * l[k] - fall * s[k], 0);
        out[ZS_SUM_CROSS + k] = SV(select)(bends, second * l[(k + 1) % 3] * l[(k + 2) % 3], 0);
    }
}

/* How many places a task fills. */
SVNA_INLINE int SV(blob_places)(int task) {
    return task == ZS_BLOBS_VALUE      ? ZS_SUM_VALUE + 1
           : task == ZS_BLOBS_GRADIENT ? ZS_SUM_GRADIENT + 3
           : task == ZS_BLOBS_RANGE    ? ZS_SUM_HI + 1
           : task == ZS_BLOBS_PATCH    ? ZS_SUM_SLOPE + 3
           : task == ZS_BLOBS_PARTIALS ? ZS_SUM_MOST + 3
                                       : (int)ZS_SUM_PLACES;
}

/* a or 0. A compiler would turn a selection into a slower choice between two sums. */
SVNA_INLINE SV(real) SV(blob_only_if)(SV(mask) condition, SV(real) a) {
    return SV(from_bits)(SV(to_bits)(a) & (0 - (SV(bits))condition));
}

/* Sets the greatest and the least q on the box. At a point only the first is needed. Returns whether the blob
 * is near enough to count. */
SVNA_INLINE SV(mask)
    SV(blob_reach)(int task, int profile, const SV(blob) * b, const SV(blob_box) * box, SV(real) q[2]) {
    SV(real) far[3];
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) before = box->lo[k] - b->centre[k], after = b->centre[k] - box->hi[k];
        /* One of the two is not positive, and its bits are the greater if it is the further end. */
        const SV(bits) one = SV(to_bits)(before), other = SV(to_bits)(after);
        far[k] =
            b->scale[k] * (task <= ZS_BLOBS_GRADIENT ? before : SV(from_bits)(one > other ? one : other));
    }
    q[0] = q[1] = SV(blob_square)(far);
    if (task > ZS_BLOBS_GRADIENT) {
        q[0] *= 1 + 3 * box->grain;
        q[1] = SV(blob_nearest)(box, b->centre, b->centre, b->scale);
    }
    return q[1] <= SV(blob_limit)(profile, box->cutoff, b->level);
}

/* Fills the task's places, from the q of blob_reach. For a blob that does not count, the weight must be 0.
 * That makes each place 0, since no infinite factor is ever selected. */
SVNA_INLINE void SV(blob_term)(int task, int profile, const SV(blob) * b, const SV(blob_box) * box,
                               const SV(real) q[2], SV(real) * out) {
    const SV(profile) far = SV(profile_at)(profile, q[0]);
    if (task <= ZS_BLOBS_GRADIENT) {
        SV(blob_value)(task, b, box, q[0], far, out);
        return;
    }
    const SV(profile) near = SV(profile_at)(profile, q[1]);
    const SV(real) at_near = b->weight * near.value, at_far = b->weight * far.value;
    out[ZS_SUM_MASS] = SV(abs)(at_near);
    out[ZS_SUM_COUNT] = SV(blob_only_if)(q[1] <= SV(blob_limit)(profile, box->cutoff, b->level), 1);
    out[ZS_SUM_LO] = SV(min)(at_near, at_far);
    out[ZS_SUM_HI] = SV(max)(at_near, at_far);
    if (task == ZS_BLOBS_PATCH) SV(blob_slopes)(profile, b, box, q[1], q[0], near.value, far.value, out);
    if (task == ZS_BLOBS_TAYLOR) SV(blob_model)(profile, b, box, q[0], near, far.value, out);
    if (task != ZS_BLOBS_PARTIALS) return;
    if (profile == ZS_PROFILE_GAUSSIAN)
        SV(gaussian_partials)(b, box, near.value, far.value, out);
    else
        SV(blob_partials)(profile, b, box, near, far, out);
}
