/* The operations of svna/choice.inl. A body, included like composite.inl. */

SVNA_RARE SVNA_KIND SK(either_of)(SVNA_KIND x, SVNA_KIND y, unsigned int flags) {
    const SW(interval) a = SK(range)(x), b = SK(range)(y);
    const unsigned int undefined = a.flags & b.flags & SVNA_NOWHERE_DEFINED;
    if (b.flags & SVNA_NOWHERE_DEFINED)
        return SK(rebound)(x, SW(interval_flagged)(a.lo, a.hi, flags | undefined));
    if (a.flags & SVNA_NOWHERE_DEFINED) return SK(rebound)(y, SW(interval_flagged)(b.lo, b.hi, flags));
    return SK(constant)(SW(interval_flagged)(SW(min)(a.lo, b.lo), SW(max)(a.hi, b.hi), flags));
}

SVNA_RARE SVNA_KIND SK(select)(SVNA_KIND c, SVNA_KIND x, SVNA_KIND y) {
    const SW(interval) test = SK(range)(c);
    if (test.hi.hi < 0 && !(test.flags & SVNA_MAYBE_UNDEFINED)) return x;
    if (test.lo.hi >= 0 || test.flags & SVNA_NOWHERE_DEFINED) return y;
    const unsigned int undefined = (SK(range)(x).flags | SK(range)(y).flags) & SVNA_MAYBE_UNDEFINED;
    return SK(either_of)(x, y, undefined | SVNA_MAYBE_JUMPS);
}

SVNA_RARE SVNA_KIND SK(extend)(SVNA_KIND x) {
    const SW(interval) t = SK(range)(x);
    if (!(t.flags & SVNA_MAYBE_UNDEFINED)) return x;
    return SK(constant)(SW(interval_from_word)(SV(interval_extend)(SW(interval_to_word)(t))));
}

SVNA_RARE SVNA_KIND SK(min_defined)(SVNA_KIND x, SVNA_KIND y) {
    const unsigned int a = SK(range)(x).flags, b = SK(range)(y).flags;
    if (b & SVNA_NOWHERE_DEFINED) return x;
    if (a & SVNA_NOWHERE_DEFINED) return y;
    if (a & b & SVNA_MAYBE_UNDEFINED) return SK(either_of)(x, y, SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS);
    return SK(min)(SK(extend)(x), SK(extend)(y));
}

SVNA_RARE SVNA_KIND SK(nonstrict)(SVNA_KIND x) {
    const SW(real) below = SW(of)((SV(real)) - SVNA_NONSTRICT_STEP);
    const SW(interval) t = SK(range)(x);
    if (t.lo.hi > 0 || SW(lt)(t.hi, below)) return x;
    const int steps = t.hi.hi > 0;
    const SW(interval) range = SW(interval_flagged)(SW(min)(t.lo, below), steps ? t.hi : below,
                                                    t.flags | (steps ? SVNA_MAYBE_JUMPS : 0));
    return SK(rebound)(SK(add)(x, SK(constant)(SW(interval_of)(below, SW(of)(0)))), range);
}
