/* Bounds a cell's fill from an affine form, which confines the surface between two parallel planes. This is a
 * body over svna's primitives. */

/* E max(Y - |t|, 0), for Y = b p + c q with p and q uniform on [-1/2, 1/2], and 0 < c <= b <= 1.
 * With r = max((b + c) / 2 - |t|, 0), which is at most b, that is (r^3 - max(r - c, 0)^3) / (6 b c). The
 * difference is divided out, so that no term is negative and a tiny c does no harm. */
ZS_INLINE SV(real) SV(mean_excess)(SV(real) t, SV(real) b, SV(real) c) {
    const SV(real) r = SV(max)(SV(sub)(SV(mul)(SVNA_K(0.5), SV(add)(b, c)), SV(abs)(t)), SVNA_K(0));
    const SV(real) q = SV(min)(r, c), tip = SV(mul)(SV(mul)(q, q), SV(div)(q, c));
    return SV(div)(SV(fma)(SV(mul)(SVNA_K(3), r), SV(sub)(r, q), tip), SV(mul)(SVNA_K(6), b));
}

/* The fraction of the cube [-1, 1]^3 in which a x + b y + c z < height, to within 20 u. All four are finite,
 * a >= b >= c >= 0, and a is normal.
 *
 * Exact:    for t = height / (2 a), and Y as above with slopes b / a and c / a, the fraction is the mean
 *           of t + 1/2 - Y held to [0, 1]. That is G(t + 1/2) - G(t - 1/2) for G(s) = E max(s - Y, 0), and
 *           Y's symmetry makes G(s) = max(s, 0) + mean_excess(s). The fraction is constant for |t| >= 3/2,
 *           and changes by no more than t or Y does.
 * Rounding: in units of u. Each slope is rounded or raised by 1, which moves Y by 1 in all. t is held to
 *           [-2, 2], so it is off by 2, and by 2 more if the height was itself rounded. t +- 1/2 adds 2.5,
 *           once directly and once in each r, which adds 2 of its own; mean_excess has a slope of at most
 *           1/2, so these come to 2.5 + 4.5. Each mean_excess is at most 1/6 and has at most 6 roundings:
 *           2 for both. The last two sums add 1.5, which makes 15.5. No underflow grows more than 1 / u
 *           times. */
ZS_INLINE SV(real) SV(cube_under_plane)(SV(real) a, SV(real) b, SV(real) c, SV(real) height) {
    const SV(real) half = SVNA_K(0.5);
    b = SV(max)(SV(div)(b, a), SV(unit)());
    c = SV(max)(SV(div)(c, a), SV(unit)());
    const SV(real) t = SV(min)(SV(max)(SV(mul)(half, SV(div)(height, a)), SVNA_K(-2)), SVNA_K(2));
    const SV(real) upper = SV(add)(t, half), lower = SV(sub)(t, half);
    return SV(add)(SV(min)(SV(max)(upper, SVNA_K(0)), SVNA_K(1)),
                   SV(sub)(SV(mean_excess)(upper, b, c), SV(mean_excess)(lower, b, c)));
}

/* Restricts f to the part of the cell in the box, with one symbol for each axis and no others. `cut` has a
 * bit for each axis along which the box cuts the cell.
 *
 * Given:    along such an axis the old symbol is p - 1 + p e, for the new symbol e and the true part p.
 * Bound:    another p, within part_err, moves that by at most 2 part_err.
 * Rounding: u |slope| in each of p - 1 and the new slope, and u of each new centre. One tiny covers their
 *           underflows, and another lets the caller raise a slope to tiny. err_close pays for flushes, the
 *           caller's too. */
ZS_INLINE SV(form) SV(form_on_part)(SV(form) f, int dimension, const zs_cuts *cuts, SV(flags) cut) {
    f.err = SV(err_add)(f.err, SV(add)(SV(tiny)(), SV(tiny)()));
    SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++) {
        const SV(real) slope = f.slope[k];
        if (k >= 3 || k >= dimension) {
            f.err = SV(err_add)(f.err, SV(abs)(slope));
            f.slope[k] = SVNA_K(0);
            continue;
        }
        const SV(mask) is_cut = SV(flags_have)(cut, 1u << k);
        const SV(real) part = SV(select)(is_cut, SV(splat)((SV(scalar))cuts->part[k]), SVNA_K(1));
        const SV(real) part_err = SV(err_add)(SV(splat)((SV(scalar))cuts->part_err[k]), SV(unit)());
        f.centre = SV(fma)(slope, SV(sub)(part, SVNA_K(1)), f.centre);
        f.slope[k] = SV(mul)(slope, part);
        f.err =
            SV(err_fma)(SV(abs)(slope), SV(select)(is_cut, SV(add)(part_err, part_err), SVNA_K(0)), f.err);
        f.err = SV(err_charge)(f.err, 1, f.centre);
    }
    f.err = SV(err_close)(f.err);
    f.symbols = 7;
    return f;
}

/* Returns bounds on the fill, from 0 to ZS_FULL, that remain bounds when truncated to integers. f < 0
 * wherever it is defined and the form's affine part is below -err, and nowhere that this part is above err.
 * The margin covers the 20 u of cube_under_plane and the rounding of its own addition. */
ZS_INLINE SV(interval) SV(af1_fill)(SV(af1) f, int dimension, const zs_cuts *cuts, SV(flags) cut) {
    const SV(real) zero = SVNA_K(0), full = SVNA_K(ZS_FULL), margin = SV(mul)(SVNA_K(22), SV(unit)());
    const SV(form) g = SV(form_on_part)(f.form, dimension, cuts, cut);
    const SV(real) x = SV(flushed)(SV(abs)(g.slope[0])), y = SV(flushed)(SV(abs)(g.slope[1])),
                   z = SV(flushed)(SV(abs)(g.slope[2]));
    const SV(real) more = SV(max)(x, y), less = SV(min)(x, y);
    const SV(real) a = SV(max)(SV(max)(more, z), SV(tiny)()), b = SV(max)(SV(min)(more, z), less),
                   c = SV(min)(less, z);
    SV(real) lo = SV(sub)(SV(cube_under_plane)(a, b, c, SV(neg)(SV(add)(g.centre, g.err))), margin);
    SV(real) hi = SV(add)(SV(cube_under_plane)(a, b, c, SV(sub)(g.err, g.centre)), margin);
    lo = SV(max)(SV(mul)(lo, full), zero);
    hi = SV(min)(SV(add_up)(SV(mul)(hi, full), SVNA_K(1)), full);

    const SV(mask) finite = SV(is_finite)(SV(add)(SV(abs)(g.centre), SV(form_spread)(g)));
    const SV(mask) defined = SV(invert)(SV(flags_have)(f.bounds.flags, SVNA_MAYBE_UNDEFINED));
    lo = SV(select)(SV(both)(finite, defined), lo, zero);
    hi = SV(select)(finite, hi, full);
    const SV(mask) inside = SV(af1_is_inside)(f);
    const SV(mask) empty = SV(either)(SV(af1_is_outside)(f), SV(le)(zero, f.bounds.lo));
    return SV(interval_of)(SV(select)(empty, zero, SV(select)(inside, full, lo)),
                           SV(select)(empty, zero, SV(select)(inside, full, hi)));
}
