/* Encloses f and its gradient on a box. The reals are those of search.inl, whose slack pays for rounding. */
#include "geometry/data/beams/search.inl"

/* Sets the limit so that a sweep finds the beams within that much of the level. A large box has too many of
 * those, so its limit stays within the band. With `thrifty`, so does that of any box whose level is in the
 * band. Returns by how much the limit then falls short. */
SVNA_INLINE SV(real)
    SV(beams_set_limit)(const zs_beams_data *data, SV(beams_search) * s, SV(real) needed, int thrifty) {
    const SV(real) full = s->level + needed + s->slack, band = SVNA_K(BEAMS_NUMBERS(data)->band);
    SV(mask) stays = SV(lt)(SVNA_K(BEAMS_NUMBERS(data)->fine), s->radius);
    if (thrifty && data->count > ZS_FEW_BEAMS) stays = SV(either)(stays, SV(le)(s->level, band));
    s->limit = SV(select)(stays, SV(min)(full, band), full);
    return SV(min)(full - s->limit, needed);
}

/* Below: f rises with each d, and a d above the level does not bear on it. So f falls by at most `drop`, and
 * below its tangent plane by at most `sag`. For a blend, the dual bound of beams_blend with a level that
 * slopes as f does gives sags / (2 k), since the terms of first order cancel. Above: f is concave in the d,
 * so it is at most the weighted sum of their bounds. It is also at most the distance to the nearest ball,
 * which is greatest at a corner. */
SVNA_INLINE SV(patch) SV(beams_enclose)(const zs_beams_data *data, SV(beams_search) * s, const SV(real) lo[3],
                                        const SV(real) hi[3], SV(mask) sound, int purpose) {
    const SVNA_PICK(zs_beams_numbers32, zs_beams_numbers64) *numbers = BEAMS_NUMBERS(data);
    const SV(real) zero = SVNA_K(0), infinity = SV(infinity)(), *g = s->gradient;
    const SV(real) needed = s->radius * SVNA_K(purpose == BEAMS_FORM ? 2 : 1);
    s->sag = SV(beams_set_limit)(data, s, needed, 1);
    s->drop = SV(max)(s->sag - (needed - s->radius), zero);
    s->sags = SV(select)(SV(lt)(zero, s->sag), infinity, zero);
    if (purpose == BEAMS_FORM || numbers->blend > 0)
        SV(beams_sweep)(data, s, purpose, SV(both)(sound, SV(lt)(s->sag, needed)));
    const SV(real) lowest = numbers->blend > 0 ? s->f - SV(min)(s->drop, s->radius) : s->lowest;

    const SV(real) bend = SV(beams_bend)(s, s->curvature), rise = SV(beams_rise)(s, g[0], g[1], g[2]);
    SV(real) corner[3];
    BEAMS_EACH_AXIS(k) corner[k] = SV(abs)(s->nearest.v[k]) + s->half[k];
    const SV(real) farthest = SV(beams_length)(corner) - s->nearest.length + s->nearest.d;
    SV(patch) z = {0};
    z.lo = SV(select)(sound, lowest - s->slack, -infinity);
    z.hi = SV(select)(sound, SV(min)(s->f + SV(min)(rise + bend, s->radius), farthest) + s->slack, infinity);
    const SV(mask) large = SV(either)(SV(invert)(sound), SV(lt)(SVNA_K(numbers->fine), s->radius));
    if (SV(any)(large)) {
        SV(real) least = SVNA_K(numbers->deepest);
        BEAMS_EACH_AXIS(k) {
            least = SV(max)(lo[k] - numbers->hi[k], least);
            least = SV(max)(numbers->lo[k] - hi[k], least);
        }
        least = SV(min)(least * (1 - 4 * (BEAMS_UNIT + numbers->blur)), least * (1 + 4 * BEAMS_UNIT));
        z.lo = SV(select)(large, SV(max)(least - BEAMS_TINY, z.lo), z.lo);
    }
    if (purpose != BEAMS_FORM) return z;

    SV(real) sag = s->sag;
    if (numbers->blend > 0) /* Doubling the sum covers its rounding, however many terms it has. */
        sag = SV(min)(s->sags / numbers->blend + SV(beams_tilt)(s, s->curvature), sag);
    z.rest_lo = SV(select)(sound, s->f - SV(min)(sag, s->radius + rise) - s->slack, z.lo);
    z.rest_hi = SV(select)(sound, s->f + bend + s->slack, z.hi);
    BEAMS_EACH_AXIS(k) {
        z.origin[k] = s->centre[k];
        z.slope[k] = SV(select)(sound, g[k], zero);
    }
    return z;
}

SVNA_LARGE SV(patch)
    SV(beams_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    const zs_beams_data *data = (const zs_beams_data *)block;
    SV(beams_search) s;
    const SV(mask) sound = SV(beams_start)(data, &s, lo, hi, BEAMS_LOWEST);
    if (wants_slopes) return SV(beams_enclose)(data, &s, lo, hi, sound, BEAMS_FORM);
    return SV(beams_enclose)(data, &s, lo, hi, sound, BEAMS_RANGE);
}

/* f's gradient is a weighted mean of those of the beams, so it lies in their hull.
 *
 * For a blend, it differs from that at the centre by the mean of how the beams' gradients have turned, plus
 * the change of each weight times n less f's gradient. The weights are the projection of -d / k on a simplex,
 * so they change by at most sqrt(sags) / k in length. Cauchy and Schwarz then bound the second part.
 *
 * The last widening covers the roundings of quotients of at most 1. It also covers a beam that was stored as
 * its larger ball, from which the other stands out by a rounding of f64, and so by an angle below 2^-24. */
SVNA_LARGE SV(partials)
    SV(beams_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const zs_beams_data *data = (const zs_beams_data *)block;
    const SV(scalar) blend = BEAMS_NUMBERS(data)->blend;
    const SV(real) one = SVNA_K(1), widening = SVNA_K(0x1p-20);
    SV(beams_search) s;
    const SV(mask) sound = SV(beams_start)(data, &s, lo, hi, BEAMS_LOWEST);
    const SV(patch) range = SV(beams_enclose)(data, &s, lo, hi, sound, BEAMS_RANGE);
    SV(partials) z = {0};
    z.lo = range.lo;
    z.hi = range.hi;
    if (!axes) return z;
    const SV(real) short_by = SV(beams_set_limit)(data, &s, s.radius + s.radius, 0);
    const SV(mask) whole = SV(both)(sound, SV(le)(short_by, SVNA_K(0)));
    s.sags = s.count = SVNA_K(0);
    BEAMS_EACH_AXIS(k) {
        s.least[k] = one;
        s.most[k] = -one;
        s.turn[k] = s.spread[k] = SVNA_K(0);
    }
    SV(beams_sweep)(data, &s, BEAMS_PARTIALS, whole);
    BEAMS_EACH_AXIS(k) {
        if (blend > 0) {
            const SV(real) shift = SV(sqrt)(s.sags) / blend * (SV(sqrt)(s.spread[k]) + s.count * widening);
            const SV(real) change = (s.turn[k] + shift + s.doubt + s.doubt) * (one + s.count * widening);
            s.least[k] = SV(max)(s.gradient[k] - change, s.least[k]);
            s.most[k] = SV(min)(s.gradient[k] + change, s.most[k]);
        }
        z.least[k] = SV(select)(whole, SV(max)(s.least[k] - widening, -one), -one);
        z.most[k] = SV(select)(whole, SV(min)(s.most[k] + widening, one), one);
    }
    return z;
}

/* From a huge distance, the beams are as a point at the origin. */
SVNA_LARGE SV(real) SV(beams_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    SV(beams_search) s;
    const SV(mask) sound =
        SV(beams_start)((const zs_beams_data *)block, &s, p, p, gradient ? BEAMS_NEAREST : BEAMS_DISTANCE);
    if (SV(any)(SV(invert)(sound))) {
        SV(real) scaled[3];
        BEAMS_EACH_AXIS(k) scaled[k] = p[k] * (BEAMS_TINY / SVNA_PICK(0x1p20f, 0x1p200));
        const SV(real) length = SV(beams_length)(scaled);
        s.f = SV(select)(sound, s.f, length * (BEAMS_HUGE * SVNA_PICK(0x1p20f, 0x1p200)));
        BEAMS_EACH_AXIS(k) s.gradient[k] = SV(select)(sound, s.gradient[k], scaled[k] / length);
    }
    if (gradient) BEAMS_EACH_AXIS(k) gradient[k] = s.gradient[k];
    return s.f;
}
