/* The rules of pruning: which operands matter on a cell. Include this once for each of svna's scalar types.
 *
 * Each value v has a window [L, H]. It may be replaced by any g that is defined where v is, equals v where
 * L <= v <= H, is below L where v is, and is above H where v is. What holds for a window holds for any inside
 * it, so a value with several users takes the hull of theirs. The result's window is [0, 0], which keeps its
 * sign, or a wider one around that. An operand is dropped only where its domain does not bear on the
 * result's, and only operations that are defined for all values of an operand narrow its window, so the
 * domain stays as it is. */

typedef struct SV(ruling) {
    int alone;              /* the operand that can stand for the instruction, or -1 */
    SV(interval) window[3]; /* of each operand that stays */
} SV(ruling);

SVNA_INLINE int SV(is_total)(SV(interval) x) {
    return !(x.flags & SVNA_MAYBE_UNDEFINED);
}

SVNA_INLINE int SV(is_zero)(SV(interval) x) {
    return x.lo == 0 && x.hi == 0 && SV(is_total)(x);
}

/* Whether a can replace the minimum of a and b, blended over a distance of at most k, where both are defined.
 * The minimum is a wherever b >= a + k, and is never above a. So it is below L if a is. And if b > H + k, it
 * is a where a <= H; elsewhere both are above H, the nearer by some d, and the blend dips by less than
 * d / 4. */
SVNA_INLINE int SV(dominates)(SV(interval) a, SV(interval) b, SV(real) k, SV(interval) window) {
    return b.lo >= SV(add_up)(a.hi, k) || a.hi < window.lo || b.lo > SV(add_up)(window.hi, k);
}

/* A minimum is undefined where b is. */
SVNA_INLINE int SV(stands_for_min)(SV(interval) a, SV(interval) b, SV(real) k, SV(interval) window) {
    return SV(is_total)(b) && SV(dominates)(a, b, k, window);
}

/* min_defined is a where b is undefined, and b where a is. */
SVNA_INLINE int SV(stands_for_min_defined)(SV(interval) a, SV(interval) b, SV(interval) window) {
    return b.flags & SVNA_NOWHERE_DEFINED || (SV(is_total)(a) && SV(dominates)(a, b, 0, window));
}

/* Each result of these operations is an operand or a constant, so they pass their windows on. A condition
 * matters only by its sign. nonstrict never raises a value, and keeps those above 0. */
SVNA_INLINE void SV(rule_on_choice)(SV(ruling) * ruling, int op, const SV(interval) in[3],
                                    SV(interval) window) {
    ruling->window[0] = ruling->window[1] = ruling->window[2] = window;
    if (op == ZS_OP_SELECT) {
        ruling->alone = SV(interval_is_inside)(in[0]) ? 1 : SV(interval_never_holds)(in[0]) ? 2 : -1;
        ruling->window[0] = SV(interval_of)(0, 0);
    } else if (op == ZS_OP_MIN_DEFINED) {
        ruling->alone = SV(stands_for_min_defined)(in[0], in[1], window)   ? 0
                        : SV(stands_for_min_defined)(in[1], in[0], window) ? 1
                                                                           : -1;
    } else if (op == ZS_OP_EXTEND) {
        if (SV(is_total)(in[0])) ruling->alone = 0;
    } else {
        if (in[0].lo > 0 || in[0].hi < (SV(real)) - SVNA_NONSTRICT_STEP) ruling->alone = 0;
        ruling->window[0].hi = SV(max)(window.hi, 0);
    }
}

/* A plain minimum passes its window on, since it commutes with holding values to the window. By the argument
 * above, a blend does not see how far above H + k an operand is. A maximum is the mirror image. */
SVNA_INLINE void SV(rule_on_extremum)(SV(ruling) * ruling, int op, const SV(interval) in[3],
                                      SV(interval) window) {
    const int mirrored = op == ZS_OP_MAX || op == ZS_OP_SMOOTH_MAX,
              plain = op == ZS_OP_MIN || op == ZS_OP_MAX;
    if (!plain && (!SV(is_total)(in[2]) || in[2].lo < 0)) return;
    const SV(real) k = plain ? 0 : in[2].hi;
    const SV(interval) a = mirrored ? SV(interval_neg)(in[0]) : in[0];
    const SV(interval) b = mirrored ? SV(interval_neg)(in[1]) : in[1];
    if (mirrored) window = SV(interval_neg)(window);
    ruling->alone = SV(stands_for_min)(a, b, k, window) ? 0 : SV(stands_for_min)(b, a, k, window) ? 1 : -1;
    if (!plain) window = SV(interval_of)(-SV(infinity)(), SV(add_up)(window.hi, k));
    ruling->window[0] = ruling->window[1] = mirrored ? SV(interval_neg)(window) : window;
}

/* With a constant c as one operand the operation is monotone in the other, whose window is then any interval
 * around the preimage. */
SVNA_INLINE SV(interval) SV(window_before)(int op, int operand, SV(interval) c, SV(interval) window) {
    if (op == ZS_OP_ADD) return SV(interval_sub)(window, c);
    if (op == ZS_OP_SUB) return operand ? SV(interval_sub)(c, window) : SV(interval_add)(window, c);
    if ((c.lo > 0 || c.hi < 0) && SV(is_finite)(SV(sub)(c.hi, c.lo))) return SV(interval_div)(window, c);
    return SV(interval_of)(-SV(infinity)(), SV(infinity)());
}

/* Decides one instruction. `value` encloses its result, and `in` its operands. Bit k of `constants` is set if
 * operand k is a constant. */
SVNA_INLINE SV(ruling) SV(rule_on)(int op, const SV(interval) in[3], unsigned constants, SV(interval) value,
                                   SV(interval) window) {
    const SV(interval) all = SV(interval_of)(-SV(infinity)(), SV(infinity)());
    SV(ruling) ruling = {-1, {all, all, all}};
    const int narrow = window.lo > value.lo || window.hi < value.hi;
    /* Only the part of the window within the value's range matters. */
    window = SV(interval_narrow)(window, value.lo, value.hi);
    if (op == ZS_OP_POSITIVE_PART) {
        if (in[0].lo >= 0) ruling.alone = 0;
    } else if (op >= ZS_OP_SELECT && op <= ZS_OP_NONSTRICT) {
        SV(rule_on_choice)(&ruling, op, in, window);
    } else if (op == ZS_OP_MIN || op == ZS_OP_MAX || op == ZS_OP_SMOOTH_MIN || op == ZS_OP_SMOOTH_MAX) {
        SV(rule_on_extremum)(&ruling, op, in, window);
    } else if ((op == ZS_OP_ADD || op == ZS_OP_SUB) && SV(is_zero)(in[1])) {
        ruling.alone = 0;
    } else if (op == ZS_OP_ADD && SV(is_zero)(in[0])) {
        ruling.alone = 1;
    } else if (narrow && op == ZS_OP_NEG) {
        ruling.window[0] = SV(interval_neg)(window);
    } else if (narrow && op == ZS_OP_ABS) {
        const SV(real) radius = SV(max)(window.hi, 0);
        ruling.window[0] = SV(interval_of)(-radius, radius);
    } else if (narrow && (op == ZS_OP_ADD || op == ZS_OP_SUB || op == ZS_OP_MUL) && constants & 3) {
        const int operand = (constants & 1) != 0;
        ruling.window[0] = ruling.window[1] = SV(window_before)(op, operand, operand ? in[0] : in[1], window);
    }
    if (ruling.alone >= 0) ruling.window[0] = ruling.window[1] = window;
    return ruling;
}
