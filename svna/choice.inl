/* The operations that conditions are made of: select, extend, min_defined and nonstrict.
 *
 * A condition holds where its value is defined and negative. The first three operations are the only ones
 * that can be defined where an operand is not, so they work out their own flags. */

/* ---- select(c, a, b) is a where c holds, and b everywhere else. ---- */

SVNA_INLINE SV(real) SV(value_select)(SV(real) c, SV(real) a, SV(real) b) {
    return SV(select)(SV(lt)(c, SVNA_K(0)), a, b);
}

/* Proven: the condition holds at no point. */
SVNA_INLINE SV(mask) SV(interval_never_holds)(SV(interval) c) {
    return SV(either)(SV(le)(SVNA_K(0), c.lo), SV(interval_is_empty)(c));
}

SVNA_INLINE SV(interval) SV(interval_select)(SV(interval) c, SV(interval) x, SV(interval) y) {
    SV(interval) either = SV(interval_hull)(x, y);
    either.flags = either.flags | SV(flags_splat)(SVNA_MAYBE_JUMPS);
    return SV(interval_where)(SV(interval_is_inside)(c), x,
                              SV(interval_where)(SV(interval_never_holds)(c), y, either));
}

/* Where the choice is open, the result is x's form plus a number from 0 to the difference of the two forms.
 * That difference is taken of the forms alone, which makes it hold where only one operand is defined. */
SVNA_LARGE SV(af1) SV(af1_select)(SV(af1) c, SV(af1) x, SV(af1) y) {
    const SV(real) zero = SVNA_K(0);
    const SV(interval) test = SV(af1_range)(c), a = SV(af1_range)(x), b = SV(af1_range)(y);
    const SV(mask) never = SV(interval_never_holds)(test);
    const SV(mask) only_x =
        SV(either)(SV(interval_is_inside)(test), SV(both)(SV(interval_is_empty)(b), SV(invert)(never)));
    const SV(mask) decided = SV(either)(only_x, SV(either)(never, SV(interval_is_empty)(a)));
    SV(form) z = SV(form_select)(only_x, x.form, y.form);
    if (SV(any)(SV(invert)(decided))) {
        const SV(interval) gap = SV(form_range)(SV(form_sub)(y.form, x.form));
        const SV(form) shift =
            SV(form_constant)(SV(interval_of)(SV(min)(gap.lo, zero), SV(max)(gap.hi, zero)));
        z = SV(form_select)(decided, z, SV(form_add)(x.form, shift));
    }
    z.symbols |= c.form.symbols;
    return SV(af1_settle)(z, SV(interval_select)(test, a, b));
}

/* ---- extend(a) is a where that is defined, and elsewhere 2^2000, a number beyond every float. It is the
 * extended-value function of convex analysis, with a real number in the place of infinity. ---- */

SVNA_INLINE SV(real) SV(value_extend)(SV(real) a) {
    return SV(select)(SV(is_number)(a), a, SV(infinity)());
}

SVNA_INLINE SV(interval) SV(interval_extend)(SV(interval) x) {
    const SV(mask) maybe = SV(flags_have)(x.flags, SVNA_MAYBE_UNDEFINED), nowhere = SV(interval_is_empty)(x);
    const SV(interval) beyond = SV(interval_flagged)(SV(select)(nowhere, SV(largest)(), x.lo), SV(infinity)(),
                                                     SV(flags_where)(SV(invert)(nowhere), SVNA_MAYBE_JUMPS));
    return SV(interval_where)(maybe, beyond, x);
}

SVNA_INLINE SV(af1) SV(af1_extend)(SV(af1) x) {
    const SV(mask) maybe = SV(flags_have)(x.bounds.flags, SVNA_MAYBE_UNDEFINED);
    if (!SV(any)(maybe)) return x;
    return SV(af1_of)(SV(form_select)(maybe, SV(form_ball)(SVNA_K(0), SV(infinity)()), x.form),
                      SV(interval_where)(maybe, SV(interval_extend)(SV(af1_range)(x)), x.bounds));
}

/* ---- min_defined(a, b) is the lesser of those operands that are defined. ---- */

SVNA_INLINE SV(real) SV(value_min_defined)(SV(real) a, SV(real) b) {
    return SV(select)(SV(either)(SV(lt)(a, b), SV(invert)(SV(is_number)(b))), a, b);
}

/* It is one of its operands, and no more than any that is defined throughout. It may jump where the domain
 * of one ends. */
SVNA_INLINE SV(interval) SV(interval_min_defined)(SV(interval) x, SV(interval) y) {
    const SV(interval) least = SV(interval_min)(SV(interval_extend)(x), SV(interval_extend)(y));
    const SV(flags) undefined = x.flags & y.flags & SV(flags_splat)(SVNA_MAYBE_UNDEFINED);
    const SV(interval) both =
        SV(interval_flagged)(least.lo, SV(min)(least.hi, SV(max)(x.hi, y.hi)), least.flags | undefined);
    return SV(interval_where)(SV(interval_is_empty)(y), x,
                              SV(interval_where)(SV(interval_is_empty)(x), y, both));
}

/* An operand that may be undefined at some points cannot be proven the lesser, so then the form is that of
 * the other operand if that one is, and else the bounds stand alone. */
SVNA_LARGE SV(af1) SV(af1_min_defined)(SV(af1) x, SV(af1) y) {
    const SV(interval) a = SV(af1_range)(x), b = SV(af1_range)(y),
                       d = SV(difference_range)(x.form, a, y.form, b);
    const SV(real) lo =
        SV(select)(SV(flags_have)(b.flags, SVNA_MAYBE_UNDEFINED), SV(neg)(SV(infinity)()), d.lo);
    const SV(real) hi = SV(select)(SV(flags_have)(a.flags, SVNA_MAYBE_UNDEFINED), SV(infinity)(), d.hi);
    SV(form) z = SV(form_min_within)(x.form, y.form, lo, hi);
    z = SV(form_select)(SV(interval_is_empty)(b), x.form,
                        SV(form_select)(SV(interval_is_empty)(a), y.form, z));
    return SV(af1_settle)(z, SV(interval_min_defined)(a, b));
}

/* ---- nonstrict(a) is a, except that values from -SVNA_NONSTRICT_STEP to 0 become the first of those. So as
 * a condition it holds where a <= 0. It never falls as a rises. ---- */

SVNA_INLINE SV(real) SV(value_nonstrict)(SV(real) a) {
    const SV(real) below = SVNA_K(-SVNA_NONSTRICT_STEP);
    return SV(select)(SV(both)(SV(lt)(below, a), SV(le)(a, SVNA_K(0))), below, a);
}

SVNA_INLINE SV(interval) SV(interval_nonstrict)(SV(interval) x) {
    const SV(mask) steps = SV(both)(SV(le)(x.lo, SVNA_K(0)), SV(lt)(SVNA_K(0), x.hi));
    return SV(interval_flagged)(SV(value_nonstrict)(x.lo), SV(value_nonstrict)(x.hi),
                                x.flags | SV(flags_where)(steps, SVNA_MAYBE_JUMPS));
}

/* It moves no value by more than the step. */
SVNA_INLINE SV(af1) SV(af1_nonstrict)(SV(af1) x) {
    const SV(real) step = SVNA_K(SVNA_NONSTRICT_STEP);
    const SV(interval) t = SV(af1_range)(x);
    const SV(mask) moves = SV(both)(SV(le)(t.lo, SVNA_K(0)), SV(lt)(SV(neg)(step), t.hi));
    x.form.err = SV(select)(moves, SV(add_up)(SV(flush_guard)(x.form.err), step), x.form.err);
    return SV(af1_of)(x.form, SV(interval_nonstrict)(t));
}
