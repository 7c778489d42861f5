/* a^b, which is defined for a > 0, for a = 0 with b >= 0, and for a < 0 with b an integer.
 *
 * Its magnitude is exp(b log|a|), with a twofold exponent. That is at most 745.5 in size where the result is
 * in range, so the logarithm's 0.0007 u costs 0.53 u. With exp's 1.98 u: 2.52 u in all. */

enum { SV(pow_steps) = 3 };

/* log(a) for a >= 0, with the limits at zero and infinity. */
SVNA_INLINE SV(twofold) SV(pow_logarithm)(SV(real) a) {
    SV(twofold) z = SV(log_twofold)(a);
    return SV(twofold_of)(SV(log_or_limit)(a, SVNA_K(0), z.head), z.tail);
}

/* b log(a), with a head that is the whole rounded to nearest and has its sign even after an underflow. Zero
 * times an infinity is zero, which gives 0^0 = 1. Far out of range the tail is dropped. */
SVNA_INLINE SV(twofold) SV(pow_exponent)(SV(twofold) logarithm, SV(real) b) {
    const SV(real) zero = SVNA_K(0);
    SV(twofold) y = SV(twofold_scale)(logarithm, b);
    SV(real) size = SV(abs)(y.head), head = SV(times_sign)(SV(max)(size, SV(tiny)()), y.head);
    if (SVNA_FLUSHING) head = SV(times_sign)(SV(abs)(head), SV(times_sign)(logarithm.head, b));
    head = SV(select)(SV(either)(SV(eq)(logarithm.head, zero), SV(eq)(b, zero)), zero, head);
    return SV(twofold_select)(
        SV(both)(SV(lt)(SVNA_K(SVNA_PICK(0x1p-60, 0x1p-120)), size), SV(lt)(size, SVNA_K(1000))),
        SV(twofold_ordered_sum)(y.head, y.tail), SV(twofold_number)(head));
}

SVNA_LARGE SV(real) SV(value_pow)(SV(real) a, SV(real) b) {
    const SV(real) zero = SVNA_K(0);
    SV(real) size = SV(exp_twofold_kernel)(SV(pow_exponent)(SV(pow_logarithm)(SV(abs)(a)), b));
    SV(mask) negative = SV(lt)(a, zero);
    SV(mask)
    defined = SV(either)(
        SV(both)(SV(lt)(zero, a), SV(is_number)(b)),
        SV(either)(SV(both)(SV(eq)(a, zero), SV(le)(zero, b)), SV(both)(negative, SV(eq)(SV(floor)(b), b))));
    return SV(select)(defined, SV(select)(SV(both)(negative, SV(is_odd)(b)), SV(neg)(size), size), SV(nan)());
}

/* ---- Intervals ---- */

/* The largest b log(a), for the logarithms of a's ends. It is at a corner, and rounding is monotone, so the
 * heads decide unless they are equal. */
SVNA_INLINE SV(twofold) SV(largest_exponent)(SV(twofold) first, SV(twofold) last, SV(interval) b) {
    SV(twofold) x = SV(pow_exponent)(first, SV(select)(SV(lt)(first.head, SVNA_K(0)), b.lo, b.hi));
    SV(twofold) y = SV(pow_exponent)(last, SV(select)(SV(lt)(last.head, SVNA_K(0)), b.lo, b.hi));
    SV(mask)
    less = SV(either)(SV(lt)(x.head, y.head), SV(both)(SV(eq)(x.head, y.head), SV(lt)(x.tail, y.tail)));
    return SV(twofold_select)(less, y, x);
}

/* The range over a >= 0, without flags. At a = 0 it takes in the limits from above. */
SVNA_LARGE SV(interval) SV(pow_of_nonnegative)(SV(interval) a, SV(interval) b) {
    SV(twofold) first = SV(pow_logarithm)(a.lo), last = SV(pow_logarithm)(a.hi);
    SV(twofold) most = SV(largest_exponent)(first, last, b);
    SV(twofold) least = SV(largest_exponent)(first, last, SV(interval_neg)(b));
    least = SV(twofold_of)(SV(neg)(least.head), SV(neg)(least.tail));
    return SV(exponential_ends)(SV(interval_of)(least.head, most.head), SV(exp_twofold_kernel)(least),
                                SV(exp_twofold_kernel)(most), SV(pow_steps))
        .range;
}

/* The least and the greatest integer in b. lo > hi if there is none. */
SVNA_INLINE SV(interval) SV(integers_in)(SV(interval) b) {
    return SV(interval_of)(SV(neg)(SV(floor)(SV(neg)(b.lo))), SV(floor)(b.hi));
}

/* The range over the negative part of a and the integers n. Two or more of them give both signs. */
SVNA_RARE SV(interval) SV(pow_of_negative)(SV(interval) a, SV(interval) n) {
    SV(interval) size = SV(pow_of_nonnegative)(SV(interval_nonnegative)(SV(interval_neg)(a)), n);
    SV(mask) single = SV(eq)(n.lo, n.hi), odd = SV(both)(single, SV(is_odd)(n.lo));
    return SV(interval_of)(SV(select)(SV(either)(odd, SV(invert)(single)), SV(neg)(size.hi), size.lo),
                           SV(select)(odd, SV(neg)(size.lo), size.hi));
}

SVNA_LARGE SV(interval) SV(interval_pow)(SV(interval) a, SV(interval) b) {
    const SV(real) zero = SVNA_K(0);
    SV(interval) n = SV(integers_in)(b);
    SV(mask) negative = SV(lt)(a.lo, zero), counts_negative = SV(both)(negative, SV(le)(n.lo, n.hi));
    SV(mask) holds_zero = SV(both)(SV(le)(a.lo, zero), SV(le)(zero, a.hi)), positive = SV(lt)(zero, a.hi);
    SV(mask) counts_rest = SV(either)(positive, SV(both)(holds_zero, SV(le)(zero, b.hi)));

    /* If the rest of the base is zero alone, only b >= 0 counts. */
    SV(interval) part = SV(interval_nonnegative)(b);
    part = SV(interval_of)(SV(select)(positive, b.lo, part.lo), SV(select)(positive, b.hi, part.hi));
    SV(interval) z = SV(pow_of_nonnegative)(SV(interval_nonnegative)(a), part);
    z.hi = SV(select)(SV(either)(positive, SV(le)(b.lo, zero)), z.hi, zero);
    if (SV(any)(counts_negative)) {
        SV(interval) other = SV(pow_of_negative)(a, n);
        other.lo = SV(select)(counts_rest, SV(min)(other.lo, z.lo), other.lo);
        other.hi = SV(select)(counts_rest, SV(max)(other.hi, z.hi), other.hi);
        z.lo = SV(select)(counts_negative, other.lo, z.lo),
        z.hi = SV(select)(counts_negative, other.hi, z.hi);
    }

    SV(mask) is_integer = SV(both)(SV(eq)(b.lo, b.hi), SV(eq)(n.lo, n.hi));
    SV(mask) pole = SV(both)(holds_zero, SV(lt)(b.lo, zero));
    SV(mask) maybe = SV(either)(pole, SV(both)(negative, SV(invert)(is_integer)));
    SV(mask) nowhere = SV(invert)(SV(either)(counts_rest, counts_negative));
    /* 0^b also jumps from 0 to 1 as b reaches 0. */
    SV(mask) jumps = SV(both)(holds_zero, SV(both)(SV(le)(b.lo, zero), SV(either)(pole, SV(lt)(zero, b.hi))));
    z.flags = a.flags | b.flags | SV(domain_flags)(maybe, nowhere) | SV(flags_where)(jumps, SVNA_MAYBE_JUMPS);
    return z;
}

/* ---- Forms ---- */

/* Any function within err of value + by_a (a - a0) + by_b (b - b0). */
typedef struct SV(plane) {
    SV(real) a0, b0, value, by_a, by_b, err;
} SV(plane);

/* The middle of x, and the distance to its farther end. A subnormal middle may round to outside x. */
SVNA_INLINE SV(real) SV(middle_within)(SV(interval) x, SV(real) * radius) {
    SV(real) middle = SV(min)(SV(max)(SV(form_constant)(x).centre, x.lo), x.hi);
    *radius = SV(max)(SV(sub_up)(x.hi, middle), SV(sub_up)(middle, x.lo));
    return middle;
}

/* The tangent plane of f = a^b at the middle of a box with a >= 0, on which f <= most.
 *
 * Bound:    for radii ra and rb, and |log(a)| <= reach, Taylor's remainder has three terms.
 *               f_aa = b (b - 1) f / a^2     moves f by up to f_aa ra^2 / 2, in the direction of its sign
 *               f_bb = log(a)^2 f            raises it by up to f_bb rb^2 / 2
 *               f_ab = (1 + b log(a)) f / a  moves it either way by up to |f_ab| ra rb
 *           The plane is shifted to the middle of that, as in af1_chord. So with a constant base or exponent
 *           it is as tight as a chord. For b >= 2, f / a^2 and f / a increase, and a's upper end divides.
 * Rounding: 3 u of the kernel's value, and one more for the shift; less than 5 u of each slope.
 * Underflow: the value may lose 2 eta. The slopes multiply that by |b0| / a0 and |log(a0)|, and may lose eta
 *           themselves. ra is at most 2 a0, or a0 is zero and the slope is not finite. */
SVNA_LARGE SV(plane) SV(pow_plane)(SV(interval) a, SV(interval) b, SV(real) most) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), half = SVNA_K(0.5);
    SV(plane) z;
    SV(real) ra, rb;
    z.a0 = SV(middle_within)(a, &ra), z.b0 = SV(middle_within)(b, &rb);
    SV(twofold) logarithm = SV(pow_logarithm)(z.a0);
    SV(real) v = SV(exp_twofold_kernel)(SV(pow_exponent)(logarithm, z.b0));

    SV(mask) varies = SV(lt)(zero, rb);
    SV(real) scale = SV(select)(SV(le)(SVNA_K(2), b.lo), a.hi, a.lo), width = SV(add)(ra, ra);
    SV(real) reach = SV(select)(varies, SV(add)(SV(abs)(logarithm.head), SV(div)(ra, a.lo)), zero);
    SV(interval) bend = SV(interval_mul)(b, SV(interval_sub)(b, SV(interval_of)(one, one)));
    SV(real) below = SV(scaled_sag)(width, scale, SV(mul)(most, SV(max)(SV(neg)(bend.lo), zero)));
    SV(real)
    above = SV(err_add)(SV(scaled_sag)(width, scale, SV(mul)(most, SV(max)(bend.hi, zero))),
                        SV(scaled_sag)(SV(mul)(SV(add)(rb, rb), reach), one, most));
    SV(real) twist = SV(fma)(SV(interval_abs)(b).hi, reach, one);
    twist =
        SV(mul_up)(SV(mul_up)(SV(err_charge)(twist, 6, twist), most), SV(mul_up)(SV(div_up)(ra, scale), rb));

    z.value = SV(fma)(half, SV(sub)(above, below), v);
    z.by_a = SV(div)(SV(mul)(v, z.b0), z.a0), z.by_b = SV(select)(varies, SV(mul)(v, logarithm.head), zero);
    SV(real) sag = SV(err_mul)(half, SV(err_add)(above, below));
    SV(real) moves = SV(err_fma)(SV(abs)(z.by_a), ra, SV(err_mul)(SV(abs)(z.by_b), rb));
    SV(real) underflows = SV(err_add)(SV(err_add)(SV(abs)(z.b0), one), SV(err_add)(ra, rb));
    z.err = SV(err_fma)(SV(underflow)(), underflows, SV(err_add)(SV(err_charge)(sag, 20, sag), twist));
    z.err = SV(err_close)(SV(err_charge)(SV(err_charge)(SV(err_charge)(z.err, 5, moves), 3, v), 1, z.value));
    return z;
}

/* A negative base is turned over if the exponent holds one integer, which it then equals wherever the power
 * is defined. If both signs count, the interval serves: near zero it is of second order, but for a^1. */
SVNA_LARGE SV(af1) SV(af1_pow)(SV(af1) a, SV(af1) b) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(interval) s = SV(af1_range)(a), t = SV(af1_range)(b), range = SV(interval_pow)(s, t);
    SV(interval) n = SV(integers_in)(t);
    SV(mask) turned = SV(both)(SV(lt)(s.hi, zero), SV(eq)(n.lo, n.hi));
    SV(mask) one_sign = SV(either)(turned, SV(either)(SV(le)(zero, s.lo), SV(lt)(n.hi, n.lo)));
    SV(mask) is_base = SV(both)(SV(eq)(t.lo, one), SV(eq)(t.hi, one));
    s = SV(interval_of)(SV(select)(turned, SV(neg)(s.hi), s.lo), SV(select)(turned, SV(neg)(s.lo), s.hi));
    t = SV(interval_of)(SV(select)(turned, n.lo, t.lo), SV(select)(turned, n.hi, t.hi));

    SV(plane) p = SV(pow_plane)(SV(interval_nonnegative)(s), t, SV(interval_abs)(range).hi);
    SV(form) base = SV(form_select)(turned, SV(form_neg)(a.form), a.form);
    SV(form) z = SV(form_through)(base, p.a0, p.value, p.by_a, SV(select)(one_sign, p.err, SV(nan)()));
    z = SV(form_add)(z, SV(form_through)(b.form, p.b0, zero, p.by_b, zero));
    z = SV(form_select)(SV(both)(turned, SV(is_odd)(n.lo)), SV(form_neg)(z), z);
    return SV(af1_settle)(SV(form_select)(is_base, a.form, z), range);
}
