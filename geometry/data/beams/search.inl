/* Finds the beams that matter near a point, and gathers what bounds.inl needs from them.
 *
 * A real is one number, or a vector of them in lanes.inl, and no lane's results depend on the others. A sweep
 * that lowers its limit gives what it would if it visited all the beams, in any order, so there each beam
 * serves every lane. In other sweeps a mask keeps each lane to the beams that it would visit alone.
 *
 * Rounding: as `aim` is computed, it is exact for a point and a beam that are slightly off. No d changes
 * faster than the point or the beam, so the computed d and v are those of such a point, apart from their last
 * roundings. With u for one rounding, storing the start moves it by at most u (|p| + |p - start|). The other
 * errors come to less than 64 u (|p - start| + length + radius), and that sum is at most |d| + size. The
 * slack is at least twice the first error and four times the second, for every beam that can matter in a box.
 * That leaves room for using two such d, and for the dozen roundings of each bound. */

#ifndef BEAMS_RECORD
#define BEAMS_RECORD SVNA_PICK(zs_beam32, zs_beam64)
#define BEAMS_NUMBERS(data) (&(data)->SVNA_PICK(f32, f64))
#define BEAMS_PART(data, type, offset) ((const type *)((const char *)(data) + (offset)))
#define BEAMS_UNIT SVNA_PICK(0x1p-24f, 0x1p-53)
/* Between these, squares neither underflow nor overflow. */
#define BEAMS_TINY SVNA_PICK(0x1p-60f, 0x1p-480)
#define BEAMS_HUGE SVNA_PICK(0x1p60f, 0x1p480)
#define BEAMS_INDEX_MASK ((1u << ZS_BEAMS_INDEX_BITS) - 1)
#define BEAMS_EACH_AXIS(k) SVNA_UNROLL for (int k = 0; k < 3; k++)

/* What a sweep over the beams is for. The first three lower their limit as they go. */
enum {
    BEAMS_DISTANCE,
    BEAMS_NEAREST,
    BEAMS_LOWEST,
    BEAMS_WEIGHTS,
    BEAMS_RANGE,
    BEAMS_FORM,
    BEAMS_PARTIALS,
    BEAMS_LIST
};
enum { BEAMS_MOST_LISTED = 16 };
#endif

/* How a point lies to a beam. It is at v from the centre of the beam's nearest ball, which is `aim` along the
 * axis unless that is past an end. The gradient of d is v / length. */
typedef struct SV(beam_offset) {
    SV(real) d, v[3], length, aim;
} SV(beam_offset);

typedef struct SV(beams_search) {
    SV(real) centre[3], half[3], radius; /* of the box */
    SV(real) slack;
    SV(real) place[3]; /* of the centre, in cells of the grid */
    SV(real) cell;     /* The grid's cell that has the centre, or -1. */
    SV(real) limit;    /* A sweep may skip the beams whose exact d at the centre is above this. */
    SV(real) margin;   /* One that lowers its limit skips only those that are this much further. */
    SV(beam_offset) nearest;
    SV(real) index;  /* of the nearest beam, or the first of several */
    SV(real) lowest; /* See beams_compare. */
    /* At the centre. Without a blend the nearest beam has all the weight, and the level is its d. */
    SV(real) f, level, gradient[3];
    SV(real) curvature;                /* The weighted sum of 1 / length. */
    SV(real) doubt;                    /* How far the weights may be from the best ones, in all. */
    SV(real) top, sum, squares, count; /* The nearest beam's weight, and sums over the weights. */
    SV(real) drop, sag, sags;          /* See beams_sink. */
    SV(real) least[3], most[3], turn[3], spread[3]; /* See beams_turn. */
    unsigned int *listed;                           /* The number of beams, and the first few of them. */
} SV(beams_search);

/* The root of a sum of squares, which may have been flushed to -0. */
SVNA_INLINE SV(real) SV(beams_root)(SV(real) square) {
    return SV(sqrt)(SVNA_FLUSHING ? SV(abs)(square) : square);
}

SVNA_INLINE SV(real) SV(beams_length)(const SV(real) v[3]) {
    return SV(beams_root)(SV(fma)(v[2], v[2], SV(fma)(v[1], v[1], v[0] * v[0])));
}

/* The greatest value of n . (p - centre) in the box. */
SVNA_INLINE SV(real) SV(beams_rise)(const SV(beams_search) * s, SV(real) x, SV(real) y, SV(real) z) {
    return SV(fma)(SV(abs)(z), s->half[2], SV(fma)(SV(abs)(y), s->half[1], SV(abs)(x) * s->half[0]));
}

SVNA_INLINE SV(real) SV(beams_inverse)(SV(real) length) {
    return SVNA_K(1) / SV(max)(length, SVNA_K(BEAMS_TINY));
}

/* A convex d lies above its tangent plane. This is how far that may fail in the box, because rounding has
 * turned a gradient whose v has that inverse length. */
SVNA_INLINE SV(real) SV(beams_tilt)(const SV(beams_search) * s, SV(real) inverse) {
    return (s->radius + s->radius) * SV(min)(s->slack * inverse, SVNA_K(1));
}

/* How far d may lie above its tangent plane: |v + e| <= |v| + (v . e + e . e / 2) / |v|. */
SVNA_INLINE SV(real) SV(beams_bend)(const SV(beams_search) * s, SV(real) inverse) {
    return s->radius * SV(min)(SVNA_K(0.5) * s->radius * inverse, SVNA_K(2));
}

SVNA_INLINE SV(beam_offset) SV(beam_offset_of)(const BEAMS_RECORD *beam, const SV(real) p[3]) {
    SV(beam_offset) o;
    SV(real) q[3];
    BEAMS_EACH_AXIS(k) q[k] = p[k] - beam->start[k];
    o.aim = SV(fma)(q[2], SVNA_K(beam->axis[2]), SV(fma)(q[1], SVNA_K(beam->axis[1]), q[0] * beam->axis[0]));
    if (beam->lean != 0) {
        BEAMS_EACH_AXIS(k) o.v[k] = q[k] - o.aim * beam->axis[k];
        o.aim = o.aim + SV(beams_length)(o.v) * beam->lean;
    }
    const SV(real) t = SV(min)(SV(max)(o.aim, SVNA_K(0)), SVNA_K(beam->length));
    BEAMS_EACH_AXIS(k) o.v[k] = SV(fma)(-t, SVNA_K(beam->axis[k]), q[k]);
    o.length = SV(beams_length)(o.v);
    o.d = o.length - SV(fma)(t, SVNA_K(beam->taper), SVNA_K(beam->radius));
    return o;
}

/* ---- What each sweep does with a beam, in the lanes of `where`. ---- */

/* Keeps the nearest beam. For a box, the limit stays high enough to find any d that falls lower in the
 * box than all so far, unless `lowest` started below that. Either way no d in the box is below the limit less
 * the radius. A beam whose computed d is above the limit changes nothing, and nor does a second visit. */
SVNA_INLINE void SV(beams_compare)(SV(beams_search) * s, const SV(beam_offset) * o, SV(real) index,
                                   int purpose) {
    const SV(mask) nearer =
        SV(either)(SV(lt)(o->d, s->nearest.d), SV(both)(SV(eq)(o->d, s->nearest.d), SV(lt)(index, s->index)));
    s->limit = s->nearest.d = SV(min)(o->d, s->nearest.d);
    if (purpose == BEAMS_DISTANCE) return;
    s->index = SV(select)(nearer, index, s->index);
    s->nearest.length = SV(select)(nearer, o->length, s->nearest.length);
    BEAMS_EACH_AXIS(k) s->nearest.v[k] = SV(select)(nearer, o->v[k], s->nearest.v[k]);
    if (purpose == BEAMS_NEAREST) return;
    const SV(real) tilt = (s->radius + s->radius) * s->slack; /* as in beams_tilt */
    const SV(real) fall = (SV(beams_rise)(s, o->v[0], o->v[1], o->v[2]) + tilt) / o->length;
    s->lowest = SV(min)(o->d + (s->radius - SV(min)(fall, s->radius)), s->lowest);
    s->limit = SV(max)(s->lowest, s->limit);
}

SVNA_INLINE void SV(beams_weigh)(SV(beams_search) * s, const SV(beam_offset) * o, SV(scalar) blend,
                                 SV(mask) where) {
    const SV(real) zero = SVNA_K(0), wanted = s->top - (o->d - s->nearest.d) * (1 / blend);
    const SV(mask) counts = SV(both)(where, SV(lt)(zero, wanted));
    if (!SV(any)(counts)) return;
    const SV(real) weight = SV(select)(counts, wanted, zero), share = weight * SV(beams_inverse)(o->length);
    s->sum = s->sum + weight;
    s->squares = s->squares + weight * weight;
    s->count = s->count + SV(select)(counts, SVNA_K(1), zero);
    s->curvature = s->curvature + share;
    BEAMS_EACH_AXIS(k) s->gradient[k] = s->gradient[k] + share * o->v[k];
}

/* A beam bears on f only as far as its d sinks below the level. `drop` is the furthest that any does in the
 * box. `sag` is the same for a level that slopes as f does at the centre, and `sags` sums its squares. */
SVNA_INLINE void SV(beams_sink)(SV(beams_search) * s, const SV(beam_offset) * o, int wants_slopes,
                                SV(mask) where) {
    const SV(real) zero = SVNA_K(0), inverse = SV(beams_inverse)(o->length);
    const SV(real) n[3] = {o->v[0] * inverse, o->v[1] * inverse, o->v[2] * inverse};
    const SV(real) above = SV(max)(o->d - s->level, zero) - SV(beams_tilt)(s, inverse);
    s->drop = SV(max)(SV(select)(where, SV(beams_rise)(s, n[0], n[1], n[2]) - above, zero), s->drop);
    if (!wants_slopes) return;
    const SV(real) *g = s->gradient, rise = SV(beams_rise)(s, n[0] - g[0], n[1] - g[1], n[2] - g[2]);
    const SV(real) sag = SV(select)(where, SV(max)(rise - above, zero), zero);
    s->sag = SV(max)(sag, s->sag);
    s->sags = s->sags + sag * sag;
}

/* Bounds how far `aim` moves in the box. A cone's lean adds to that, and magnifies its rounding. */
SVNA_INLINE SV(real) SV(beam_slide)(const SV(beams_search) * s, const BEAMS_RECORD *beam) {
    const SV(real) one = SVNA_K(1), lean = SV(abs)(SVNA_K(beam->lean));
    return SV(beams_rise)(s, SVNA_K(beam->axis[0]), SVNA_K(beam->axis[1]), SVNA_K(beam->axis[2])) +
           (lean * s->radius + s->slack * (one + lean) * (one + lean));
}

/* Bounds how far each coordinate of v moves in the box. A step e moves it by e less a share of the step of
 * `aim` along the axis. The share is 1 beside the beam, 0 past an end, and otherwise between. */
SVNA_INLINE void SV(beam_sway)(const SV(beams_search) * s, const BEAMS_RECORD *beam, SV(real) aim,
                               SV(real) sway[3]) {
    const SV(real) zero = SVNA_K(0), end = SVNA_K(beam->length), slide = SV(beam_slide)(s, beam);
    const SV(mask) beside = SV(both)(SV(lt)(slide, aim), SV(lt)(aim + slide, end));
    const SV(mask) past = SV(either)(SV(lt)(aim + slide, zero), SV(lt)(end, aim - slide));
    BEAMS_EACH_AXIS(k) {
        const SV(real) u = SV(abs)(SVNA_K(beam->axis[k])), h = s->half[k];
        const SV(real) sliding = h + u * (slide - (u + u) * h);
        sway[k] = SV(select)(past, h, SV(select)(beside, sliding, SV(max)(sliding, h))) + s->slack;
    }
}

/* Widens `least` and `most` to hold the gradient of a beam that may have weight in the box. A coordinate of
 * v / |v| rises with that of v, and is largest in size where the others are smallest.
 *
 * For a blend, `turn` is the furthest that such a gradient strays from its value n at the centre, `spread`
 * sums the squares of n less f's gradient, and `sags` those of how far d strays from f's slope. */
SVNA_INLINE void SV(beams_turn)(SV(beams_search) * s, const BEAMS_RECORD *beam, const SV(beam_offset) * o,
                                int blends, SV(mask) where) {
    const SV(real) zero = SVNA_K(0), inverse = SV(beams_inverse)(o->length), *g = s->gradient;
    const SV(real) n[3] = {o->v[0] * inverse, o->v[1] * inverse, o->v[2] * inverse};
    const SV(real) stray =
        SV(beams_rise)(s, n[0] - g[0], n[1] - g[1], n[2] - g[2]) + SV(beams_tilt)(s, inverse) + s->slack;
    if (!blends) where = SV(both)(where, SV(le)(o->d, s->level + SV(beams_bend)(s, s->curvature) + stray));
    if (!SV(any)(where)) return;
    SV(real) sway[3], smallest[3], largest[3];
    SV(beam_sway)(s, beam, o->aim, sway);
    BEAMS_EACH_AXIS(k) {
        const SV(real) small = SV(max)(SV(abs)(o->v[k]) - sway[k], zero), large = SV(abs)(o->v[k]) + sway[k];
        smallest[k] = small * small;
        largest[k] = large * large;
    }
    BEAMS_EACH_AXIS(k) {
        const SV(real) small = smallest[(k + 1) % 3] + smallest[(k + 2) % 3];
        const SV(real) large = largest[(k + 1) % 3] + largest[(k + 2) % 3];
        const SV(real) a = o->v[k] - sway[k], b = o->v[k] + sway[k];
        const SV(real) lo = a / SV(beams_root)(a * a + SV(select)(SV(lt)(a, zero), small, large));
        const SV(real) hi = b / SV(beams_root)(b * b + SV(select)(SV(lt)(zero, b), small, large));
        s->least[k] = SV(select)(where, SV(min)(lo, s->least[k]), s->least[k]);
        s->most[k] = SV(select)(where, SV(max)(hi, s->most[k]), s->most[k]);
        if (!blends) continue;
        s->turn[k] = SV(max)(SV(select)(where, SV(max)(hi - n[k], n[k] - lo), zero), s->turn[k]);
        s->spread[k] = s->spread[k] + SV(select)(where, (n[k] - g[k]) * (n[k] - g[k]), zero);
    }
    if (!blends) return;
    const SV(real) sag = SV(select)(where, stray + SV(beams_bend)(s, inverse), zero);
    s->sags = s->sags + sag * sag;
    s->count = s->count + SV(select)(where, SVNA_K(1), zero);
}

SVNA_INLINE void SV(beams_visit)(const zs_beams_data *data, SV(beams_search) * s, int purpose,
                                 unsigned int index, SV(mask) where) {
    const SV(scalar) blend = BEAMS_NUMBERS(data)->blend;
    const BEAMS_RECORD *beam = BEAMS_PART(data, BEAMS_RECORD, BEAMS_NUMBERS(data)->beams) + index;
    const SV(beam_offset) o = SV(beam_offset_of)(beam, s->centre);
    if (purpose <= BEAMS_LOWEST) {
        SV(beams_compare)(s, &o, SVNA_K((SV(scalar))(int)index), purpose);
        return;
    }
    where = SV(both)(where, SV(le)(o.d, s->limit));
    if (!SV(any)(where)) return;
    if (purpose == BEAMS_WEIGHTS)
        SV(beams_weigh)(s, &o, blend, where);
    else if (purpose == BEAMS_PARTIALS)
        SV(beams_turn)(s, beam, &o, blend > 0, where);
    else if (purpose != BEAMS_LIST)
        SV(beams_sink)(s, &o, purpose == BEAMS_FORM, where);
    else if (++s->listed[0] <= BEAMS_MOST_LISTED)
        s->listed[s->listed[0]] = index;
}

/* ---- Sweeps. ---- */

/* A sweep skips only beams whose exact d is above this. */
SVNA_INLINE SV(real) SV(beams_cut)(const SV(beams_search) * s, int purpose) {
    return purpose <= BEAMS_LOWEST ? s->limit + s->margin : s->limit;
}

/* The square of a distance from a lane's centre, beyond which a box of the tree holds no beam within the
 * cut. The factor covers its own rounding, and the share of a d's rounding that grows with d. */
SVNA_INLINE SV(scalar) SV(beams_reach)(const zs_beams_data *data, SV(scalar) cut) {
    const SV(scalar) reach = cut + BEAMS_NUMBERS(data)->shrunk;
    const SV(scalar) safe = (reach > 0 ? reach * (1 + 128 * BEAMS_UNIT) : 0) + BEAMS_TINY;
    return safe * safe;
}

/* Visits the tree for one lane, which is the only one in `where`. The nearest child of a node goes first. */
BEAMS_CLIMB void SV(beams_climb)(const zs_beams_data *data, SV(beams_search) * s, int purpose, int lane,
                                 const SV(mask) * where) {
    const zs_bvh_node *tree = BEAMS_PART(data, zs_bvh_node, data->tree);
    unsigned int waiting[ZS_BVH_STACK], depth = 0, first = 0, count = 0;
    SV(scalar) distances[ZS_BVH_STACK];
    for (;;) {
        for (unsigned int i = first; i < first + count; i++) SV(beams_visit)(data, s, purpose, i, *where);
        const SV(scalar) reach = SV(beams_reach)(data, BEAMS_LANE(SV(beams_cut)(s, purpose), lane));
        if (!count) {
            SV(scalar) squares[ZS_BVH_WIDTH] = {0};
            BEAMS_EACH_AXIS(k) {
                const SV(scalar) p = BEAMS_LANE(s->centre[k], lane);
                for (int c = 0; c < ZS_BVH_WIDTH; c++) {
                    const SV(scalar) below = tree[first].lo[k][c] - p, above = p - tree[first].hi[k][c];
                    const SV(scalar) gap = below > above ? below : above, outside = gap > 0 ? gap : 0;
                    squares[c] += outside * outside;
                }
            }
            const unsigned int base = depth;
            SVNA_UNROLL for (unsigned int c = 0; c < ZS_BVH_WIDTH; c++) {
                if (!(squares[c] < reach)) continue;
                unsigned int at = depth++;
                if (at > base && distances[at - 1] < squares[c]) {
                    waiting[at] = waiting[at - 1];
                    distances[at] = distances[at - 1];
                    at--;
                }
                waiting[at] = first * ZS_BVH_WIDTH + c;
                distances[at] = squares[c];
            }
        }
        while (depth && !(distances[depth - 1] < reach)) depth--;
        if (!depth) return;
        const unsigned int next = waiting[--depth];
        first = tree[next / ZS_BVH_WIDTH].first[next % ZS_BVH_WIDTH];
        count = tree[next / ZS_BVH_WIDTH].count[next % ZS_BVH_WIDTH];
    }
}

/* Bounds each lane's distance from the grid's cell that has that lane, and is 0 within it. The cells' margin
 * covers the rounding. */
SVNA_INLINE SV(real) SV(beams_detour)(const zs_beams_data *data, const SV(beams_search) * s, int lane) {
    SV(real) sum = SVNA_K(0);
    BEAMS_EACH_AXIS(k) {
        const SV(real) beyond = s->place[k] - BEAMS_WHOLE(SVNA_K(BEAMS_LANE(s->place[k], lane)));
        sum = sum + SV(max)(SV(max)(beyond - SVNA_K(1), -beyond), SVNA_K(0));
    }
    return sum * (1 / BEAMS_NUMBERS(data)->density);
}

/* Visits each beam within the limit, for the wanted lanes. Lanes in one cell of the grid share its list. A
 * sweep that lowers its limit may visit a beam twice, and there the list also serves the lanes beside the
 * cell: a d falls by no more than the detour. */
SVNA_INLINE void SV(beams_sweep)(const zs_beams_data *data, SV(beams_search) * s, int purpose,
                                 SV(mask) wanted) {
    const SV(real) band = SVNA_K(BEAMS_NUMBERS(data)->band);
    const SV(scalar) step = BEAMS_NUMBERS(data)->step;
    const unsigned int *entries = BEAMS_PART(data, unsigned int, data->entries);
    SV(mask) listed = SV(both)(wanted, SV(le)(SVNA_K(0), s->cell));
    if (purpose > BEAMS_LOWEST) listed = SV(both)(listed, SV(le)(s->limit, band));
    for (unsigned int waiting = BEAMS_BITS(listed); waiting;) {
        const int lane = BEAMS_MIDDLE(waiting);
        const SV(scalar) cell = BEAMS_LANE(s->cell, lane);
        const SV(mask) own = SV(both)(listed, SV(eq)(s->cell, SVNA_K(cell)));
        const unsigned int *starts = BEAMS_PART(data, unsigned int, data->starts) + (int)cell;
        waiting &= ~BEAMS_BITS(own);
        if (starts[1] - starts[0] > ZS_BEAMS_LONGEST_LIST) {
            listed = SV(both)(listed, SV(invert)(own));
            continue;
        }
        const int shares = BEAMS_SHARES && purpose <= BEAMS_LOWEST;
        const SV(real) detour = shares ? SV(beams_detour)(data, s, lane) : SVNA_K(0);
        const SV(mask) near = shares ? SV(both)(listed, SV(le)(detour, band)) : own;
        const SV(real) extra =
            SV(select)(near, purpose <= BEAMS_LOWEST ? detour + s->margin : detour, -SV(infinity)());
        for (unsigned int i = starts[0]; i < starts[1]; i++) {
            const int rank = (int)(entries[i] >> ZS_BEAMS_INDEX_BITS);
            const SV(scalar) least = rank ? (SV(scalar))(rank - ZS_BEAMS_ZERO_RANK) * step : -BEAMS_HUGE;
            const SV(mask) where = SV(le)(SVNA_K(least), s->limit + extra);
            if (!SV(any)(where)) break;
            SV(beams_visit)(data, s, purpose, entries[i] & BEAMS_INDEX_MASK, where);
        }
        if (shares) waiting &= ~BEAMS_BITS(SV(both)(near, SV(le)(s->limit + extra, band)));
    }
    const SV(mask) rest =
        SV(both)(wanted, SV(invert)(SV(both)(listed, SV(le)(SV(beams_cut)(s, purpose), band))));
    for (unsigned int waiting = BEAMS_BITS(rest); waiting; waiting &= waiting - 1) {
        const SV(mask) where = BEAMS_ONLY(BEAMS_FIRST(waiting));
        SV(beams_climb)(data, s, purpose, BEAMS_FIRST(waiting), &where);
    }
}

/* Finds the level by Newton's method, which from above takes a step for each set of beams with weight.
 *
 * For any level, level - k (1 + the sum of the weights' squares) / 2 is at most f, by duality. Its slope in
 * the level is 1 - sum, and the best level is within k |1 - sum|, so f is at most k (1 - sum)^2 above it. */
SVNA_INLINE void SV(beams_blend)(const zs_beams_data *data, SV(beams_search) * s, SV(mask) wanted) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), blend = SVNA_K(BEAMS_NUMBERS(data)->blend);
    s->top = one;
    s->sum = s->squares = s->count = zero;
    SVNA_NO_UNROLL for (int round = 0; SV(any)(wanted); round++) {
        const SV(real) before = s->count;
        s->level = s->nearest.d + s->top * blend;
        s->limit = s->level + s->slack;
        s->sum = SV(select)(wanted, zero, s->sum);
        s->squares = SV(select)(wanted, zero, s->squares);
        s->count = SV(select)(wanted, zero, s->count);
        s->curvature = SV(select)(wanted, zero, s->curvature);
        BEAMS_EACH_AXIS(k) s->gradient[k] = SV(select)(wanted, zero, s->gradient[k]);
        SV(beams_sweep)(data, s, BEAMS_WEIGHTS, wanted);
        if (round == 40) break;
        wanted = SV(both)(wanted, SV(both)(SV(lt)(one, s->count), SV(invert)(SV(eq)(s->count, before))));
        s->top = SV(select)(wanted, s->top - (s->sum - one) / SV(max)(s->count, one), s->top);
    }
    s->f = s->nearest.d + blend * (s->top - SVNA_K(0.5) * (one + s->squares));
    s->doubt = SV(abs)(s->sum - one) + s->count * (4 * BEAMS_UNIT);
    s->slack = s->slack + s->doubt * (one + s->doubt) * (blend + SVNA_K(4) * s->radius);
}

/* Starts a search, and finds f and its gradient at the centre. Returns the lanes for which it could, which
 * are those whose box is neither huge nor undefined. */
SVNA_INLINE SV(mask) SV(beams_start)(const zs_beams_data *data, SV(beams_search) * s, const SV(real) lo[3],
                                     const SV(real) hi[3], int purpose) {
    const SVNA_PICK(zs_beams_numbers32, zs_beams_numbers64) *numbers = BEAMS_NUMBERS(data);
    const SV(real) zero = SVNA_K(0);
    SV(real) extent = zero;
    BEAMS_EACH_AXIS(k) extent = extent + (SV(abs)(lo[k]) + SV(abs)(hi[k]));
    const SV(mask) sound = SV(lt)(extent, SVNA_K(BEAMS_HUGE));
    SV(mask) in_grid = sound;
    s->cell = extent = zero;
    SVNA_UNROLL for (int k = 2; k >= 0; k--) {
        const SV(real) centre = SVNA_K(0.5) * (lo[k] + hi[k]);
        s->centre[k] = SV(select)(sound, centre, zero);
        s->half[k] = SV(select)(sound, SV(max)(hi[k] - centre, centre - lo[k]), zero);
        extent = extent + SV(abs)(s->centre[k]);
        const SV(real) place = s->place[k] = (s->centre[k] - numbers->origin[k]) * numbers->density;
        in_grid = SV(both)(in_grid, SV(both)(SV(le)(zero, place), SV(lt)(place, SVNA_K(numbers->cells[k]))));
        s->cell = s->cell * numbers->cells[k] + BEAMS_WHOLE(SV(select)(in_grid, place, zero));
    }
    s->cell = SV(select)(in_grid, s->cell, SVNA_K(-1));
    s->radius = SV(beams_length)(s->half);
    s->nearest.length = s->nearest.v[0] = s->nearest.v[1] = s->nearest.v[2] = s->index = s->doubt = zero;
    s->limit = s->nearest.d = SV(infinity)();
    /* The share of the slack that grows with |d| tilts a gradient by only a few roundings, so it can wait. */
    const SV(scalar) share = 256 * BEAMS_UNIT + numbers->blur;
    s->slack = extent * (2 * BEAMS_UNIT + numbers->blur) + (SVNA_K(3) * s->radius + numbers->size) * share +
               BEAMS_TINY * (SVNA_FLUSHING ? 4096 : 1); /* The root of a flush is so much larger. */
    s->margin = s->slack + numbers->band * share;       /* more than the rounding of a d within the band */
    s->lowest = SV(select)(SV(lt)(SVNA_K(numbers->fine), s->radius),
                           SVNA_K(numbers->band) - (s->margin + s->margin), s->limit);
    SV(beams_sweep)(data, s, purpose, sound);
    s->lowest = s->limit - s->radius;
    s->f = s->level = s->nearest.d = SV(select)(sound, s->nearest.d, zero);
    s->slack = s->slack + SV(abs)(s->f) * share;
    s->curvature = SV(beams_inverse)(s->nearest.length);
    BEAMS_EACH_AXIS(k) s->gradient[k] = s->nearest.v[k] * s->curvature;
    if (numbers->blend > 0) SV(beams_blend)(data, s, sound);
    return sound;
}
