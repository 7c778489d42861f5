/* Evaluates a field on a box or at a point, in grid coordinates. body.inl includes this for each scalar type.
 *
 * The field at p is a mean of samples with weights that are not negative, taken at the point of the grid
 * nearest to p. So a box is first clamped to the grid, to [a, b] along an axis. The samples from floor(a) to
 * ceil(b), its window, are then all that have any weight in it. */

/* The most samples along an axis of a window that is interpolated, and the most that are read. */
#define NEAR 3
#define MOST_SAMPLES 384
#define MOST_BLOCKS 128

typedef struct SV(sample_window) {
    SV(real) a[3], b[3];
    unsigned int first[3], last[3];
} SV(sample_window);

/* The least and the greatest of some numbers, passing over NaN. It starts with lo > hi. */
typedef struct SV(hull) {
    SV(real) lo, hi;
    int has_nan;
} SV(hull);

SVNA_INLINE SV(hull) SV(hull_empty)(void) {
    const SV(hull) empty = {SV(infinity)(), SV(neg)(SV(infinity)()), 0};
    return empty;
}

SVNA_INLINE void SV(hull_add)(SV(hull) * hull, SV(real) v) {
    hull->lo = SV(min)(v, hull->lo);
    hull->hi = SV(max)(v, hull->hi);
    hull->has_nan |= !SV(is_number)(v);
}

SVNA_INLINE unsigned int SV(hull_flags)(SV(hull) hull) {
    return SV(domain_flags)(hull.has_nan, SV(lt)(hull.hi, hull.lo));
}

/* Exact, but for a double in f32, which is rounded to nearest. */
SVNA_INLINE SV(real) SV(field_number)(const zs_field_data *field, unsigned long long index) {
#define LOAD(code, T)                                                                                        \
    if (field->type == ZS_STORED_##code) return (SV(real))((const T *)(field + 1))[index];
    ZS_STORED_TYPES(LOAD)
#undef LOAD
    return SV(nan)();
}

SVNA_INLINE void SV(hull_add_block)(SV(hull) * hull, const zs_field_data *field, unsigned long long at) {
    SV(hull_add)(hull, SV(normal_below)(SV(field_number)(field, at)));
    SV(hull_add)(hull, SV(normal_above)(SV(field_number)(field, at + 1)));
    hull->has_nan |= SV(field_number)(field, at + 2) != 0;
}

/* The place of a sample, or of a block within its level. */
SVNA_INLINE unsigned long long SV(field_place)(const zs_field_data *field, int level, unsigned int i,
                                               unsigned int j, unsigned int k) {
    return i + ((field->last[0] >> level) + 1) * (j + ((field->last[1] >> level) + 1ull) * k);
}

/* Even a NaN lands in the grid. */
SVNA_INLINE SV(real) SV(field_clamp)(const zs_field_data *field, int axis, SV(real) p) {
    return SV(min)(SV(max)(p, SVNA_K(0)), SVNA_K(field->last[axis]));
}

/* For t in [0, 1]. An end with no weight is not looked at, since it may be missing. */
SVNA_INLINE SV(real) SV(field_lerp)(SV(real) from, SV(real) to, SV(real) t) {
    return t == 0 ? from : t == 1 ? to : SV(add)(from, SV(mul)(t, SV(sub)(to, from)));
}

/* All that the hull of a window's samples tells. Rounding is monotone, so where they were rounded, the true
 * ends are less than a step beyond the hull's; that also holds of an overflow. */
SVNA_INLINE SV(patch) SV(patch_of_hull)(const zs_field_data *field, SV(hull) hull) {
    SV(patch) patch = {0, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, SV(hull_flags)(hull)};
    if (patch.flags & SVNA_NOWHERE_DEFINED) return patch;
    if (SVNA_BITS == 32 && field->type == ZS_STORED_F64) {
        hull.lo = SV(max)(SV(sub_down)(SV(min)(hull.lo, SV(largest)()), SV(tiny)()),
                          SV(normal_below)(field->range32[0]));
        hull.hi = SV(min)(SV(add_up)(SV(max)(hull.hi, SV(neg)(SV(largest)())), SV(tiny)()),
                          SV(normal_above)(field->range32[1]));
    }
    patch.lo = patch.rest_lo = hull.lo;
    patch.hi = patch.rest_hi = hull.hi;
    return patch;
}

/* Far from the grid a window is all on one of its faces, and blocks would extend deep into it. */
SVNA_INLINE void SV(hull_narrow_to_face)(SV(hull) * hull, const zs_field_data *field, int face) {
    const unsigned long long at = field->faces + ZS_BLOCK_NUMBERS * (unsigned long long)face;
    SV(hull) other = SV(hull_empty)();
    SV(hull_add_block)(&other, field, at);
    hull->lo = SV(max)(hull->lo, other.lo);
    hull->hi = SV(min)(hull->hi, other.hi);
    hull->has_nan &= other.has_nan;
}

/* From the lowest level of the pyramid at which few blocks cover the window. */
SVNA_INLINE SV(patch) SV(patch_far)(const zs_field_data *field, const SV(sample_window) * w) {
    unsigned long long start = 0;
    unsigned int first[3], last[3];
    int level = 0;
    for (;; level = level ? level + 1 : ZS_FIRST_BLOCK_LEVEL) {
        unsigned long long blocks = 1, all = level ? ZS_BLOCK_NUMBERS : 1;
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            first[axis] = w->first[axis] >> level;
            last[axis] = w->last[axis] >> level;
            blocks *= last[axis] - first[axis] + 1;
            all *= (field->last[axis] >> level) + 1;
        }
        if (blocks <= (level ? MOST_BLOCKS : MOST_SAMPLES)) break;
        start += all;
    }
    SV(hull) hull = SV(hull_empty)();
    const unsigned int width = level ? ZS_BLOCK_NUMBERS : 1, length = width * (last[0] - first[0] + 1);
    /* The type is tested once, and not for each number. */
#define ADD_ROWS(code, T)                                                                                    \
    for (unsigned int k = first[2]; field->type == ZS_STORED_##code && k <= last[2]; k++)                    \
        for (unsigned int j = first[1]; j <= last[1]; j++) {                                                 \
            const T *row =                                                                                   \
                (const T *)(field + 1) + start + width * SV(field_place)(field, level, first[0], j, k);      \
            SV(hull) part = SV(hull_empty)();                                                                \
            SVNA_NO_UNROLL for (unsigned int i = 0; i < length; i += width) {                                \
                const SV(real) least = SV(normal_below)((SV(real))row[i]);                                   \
                part.lo = SV(min)(least, part.lo);                                                           \
                part.hi = SV(max)(SV(normal_above)((SV(real))row[i + (level > 0)]), part.hi);                \
                hull.has_nan |= level ? row[i + 2] != 0 : !SV(is_number)(least);                             \
            }                                                                                                \
            hull.lo = SV(min)(part.lo, hull.lo);                                                             \
            hull.hi = SV(max)(part.hi, hull.hi);                                                             \
        }
    ZS_STORED_TYPES(ADD_ROWS)
#undef ADD_ROWS
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (w->last[axis] == 0 || w->first[axis] == field->last[axis])
            SV(hull_narrow_to_face)(&hull, field, 2 * axis + (w->last[axis] != 0));
    }
    return SV(patch_of_hull)(field, hull);
}

#define EACH_KNOT(i, j, k, n)                                                                                \
    SVNA_UNROLL for (int k = 0; k < NEAR; k++) if (k < (n)[2])                                               \
        SVNA_UNROLL for (int j = 0; j < NEAR; j++) if (j < (n)[1])                                           \
            SVNA_UNROLL for (int i = 0; i < NEAR; i++) if (i < (n)[0])
#define KNOT(i, j, k) ((i) + NEAR * ((j) + NEAR * (k)))

/* Moves the two outer layers of v across an axis, from the window's ends to a and b. A coordinate less an
 * integer below it is exact. */
SVNA_INLINE void SV(knots_narrow)(SV(real) * v, const SV(sample_window) * w, const int n[3], int axis) {
    if (n[axis] == 1) return;
    const int step = KNOT(axis == 0, axis == 1, axis == 2), end = (n[axis] - 1) * step;
    const int lines[3] = {axis == 0 ? 1 : n[0], axis == 1 ? 1 : n[1], axis == 2 ? 1 : n[2]};
    const SV(real) ta = SV(sub)(w->a[axis], SVNA_K(w->first[axis]));
    const SV(real) tb = SV(sub)(w->b[axis], SVNA_K(w->last[axis] - 1));
    EACH_KNOT(i, j, k, lines) {
        SV(real) *line = v + KNOT(i, j, k);
        const SV(real) at_a = SV(field_lerp)(line[0], line[step], ta);
        line[end] = SV(field_lerp)(line[end - step], line[end], tb);
        line[0] = at_a;
    }
}

/* The mean slope from a to b, or else 0: the proof holds for any finite number. */
SVNA_INLINE SV(real)
    SV(knots_slope)(const SV(real) * v, const SV(sample_window) * w, const int n[3], int axis) {
    const int end = (n[axis] - 1) * KNOT(axis == 0, axis == 1, axis == 2);
    const int lines[3] = {axis == 0 ? 1 : n[0], axis == 1 ? 1 : n[1], axis == 2 ? 1 : n[2]};
    SV(real) rise = SVNA_K(0);
    EACH_KNOT(i, j, k, lines) rise = SV(add)(rise, SV(sub)(v[KNOT(i, j, k) + end], v[KNOT(i, j, k)]));
    const SV(real) run = SV(mul)(SVNA_K(lines[0] * lines[1] * lines[2]), SV(sub)(w->b[axis], w->a[axis]));
    const SV(real) slope = SV(div)(rise, run);
    return SV(is_finite)(slope) ? slope : SVNA_K(0);
}

/* Returns count * u * size, with one rounding. */
SVNA_INLINE SV(real) SV(units_of)(int count, SV(real) size) {
    return SV(mul)(SV(mul)(SVNA_K(count), SV(unit)()), size);
}

/* Gives the patch slopes along the axes of `sloped`, which must be those on which the box was not clamped.
 * Given:    each v is within `slack` of f at its knot, and |v| <= size + slack.
 * Bound:    f less a linear function is multilinear wherever f is, so it too is extreme at knots.
 * Rounding: for L = sum of |slope| (b - a), the linear part is off by 4 u L (a difference, a product and two
 *           sums), and taking it from v by u (size + L) more. That is charged as u (8 L + 2 size). The tiny
 *           in slack also pays for these underflows. */
SVNA_INLINE void SV(patch_tilt)(SV(patch) * patch, const SV(real) * v, const SV(sample_window) * w,
                                const int n[3], unsigned int sloped, SV(real) size, SV(real) slack) {
    SV(real) rises[3][NEAR], variation = SVNA_K(0);
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const SV(real) a = patch->origin[axis] = w->a[axis];
        const SV(real) slope = sloped >> axis & 1 ? SV(knots_slope)(v, w, n, axis) : SVNA_K(0);
        const SV(real) whole = SV(mul)(slope, SV(sub)(w->b[axis], a));
        rises[axis][0] = SVNA_K(0);
        rises[axis][2] = whole;
        rises[axis][1] = n[axis] == 3 ? SV(mul)(slope, SV(sub)(SVNA_K(w->first[axis] + 1), a)) : whole;
        patch->slope[axis] = slope;
        variation = SV(add)(variation, SV(abs)(whole));
    }
    SV(hull) rest = SV(hull_empty)();
    EACH_KNOT(i, j, k, n) {
        SV(hull_add)
        (&rest, SV(sub)(v[KNOT(i, j, k)], SV(add)(rises[0][i], SV(add)(rises[1][j], rises[2][k]))));
    }
    slack = SV(add)(slack, SV(add)(SV(units_of)(8, variation), SV(units_of)(2, size)));
    patch->rest_lo = SV(sub_down)(rest.lo, slack);
    patch->rest_hi = SV(add_up)(rest.hi, slack);
}

/* For a window of n[axis] <= NEAR samples. Its knots along an axis are a, b and any integer between them.
 * Bound:    they cut the box into pieces on which f is multilinear, and so extreme at knots. With missing
 *           samples, f's domain is made of closed voxels, faces, edges and points of the grid. What the box
 *           has of each is made of such pieces too, and a knot's value is NaN just where f is undefined.
 * Rounding: let the samples be at most S in size and D apart. Reading one is off by u S. Each of the three
 *           lerps passes its operands' errors on as a mean, and adds u D for the difference, u D for the
 *           product and u S for the sum. That is u (4 S + 6 D) to first order, which is charged as
 *           u (6 S + 8 D) to pay for the higher orders and for rounding this bound; tiny pays for underflows.
 *           Nothing overflows while S is below 2^-10 of the largest number. */
SVNA_INLINE SV(patch) SV(patch_near)(const zs_field_data *field, const SV(sample_window) * w, const int n[3],
                                     unsigned int sloped) {
    SV(real) v[NEAR * NEAR * NEAR] = {0};
    SV(hull) samples = SV(hull_empty)(), values = samples;
    EACH_KNOT(i, j, k, n) {
        v[KNOT(i, j, k)] = SV(field_number)(
            field, SV(field_place)(field, 0, w->first[0] + i, w->first[1] + j, w->first[2] + k));
        SV(hull_add)(&samples, SV(normal_below)(v[KNOT(i, j, k)]));
        if (SVNA_FLUSHING) SV(hull_add)(&samples, SV(normal_above)(v[KNOT(i, j, k)]));
    }
    SV(patch) patch = SV(patch_of_hull)(field, samples);
    const SV(real) size = SV(max)(SV(abs)(samples.lo), SV(abs)(samples.hi));
    if (!SV(lt)(size, SVNA_K(SVNA_PICK(0x1p117, 0x1p1013)))) return patch;

    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) SV(knots_narrow)(v, w, n, axis);
    EACH_KNOT(i, j, k, n) SV(hull_add)(&values, v[KNOT(i, j, k)]);
    patch.flags = SV(hull_flags)(values);
    if (patch.flags & SVNA_NOWHERE_DEFINED) return patch;
    const SV(real) apart = SV(sub)(samples.hi, samples.lo);
    const SV(real) slack = SV(add)(SV(add)(SV(units_of)(6, size), SV(units_of)(8, apart)), SV(underflow)());
    const SV(interval) range = SV(interval_narrow)(
        SV(interval_of)(patch.lo, patch.hi), SV(sub_down)(values.lo, slack), SV(add_up)(values.hi, slack));
    patch.lo = patch.rest_lo = range.lo;
    patch.hi = patch.rest_hi = range.hi;
    if (sloped) SV(patch_tilt)(&patch, v, w, n, sloped, size, slack);
    return patch;
}

/* Sets one axis of a window, for the field's axis `of`, and returns its number of samples. */
SVNA_INLINE int SV(window_set)(SV(sample_window) * w, int axis, const zs_field_data *field, int of,
                               SV(real) lo, SV(real) hi) {
    const SV(real) a = w->a[axis] = SV(field_clamp)(field, of, lo);
    const SV(real) b = w->b[axis] = SV(max)(SV(field_clamp)(field, of, hi), a);
    w->first[axis] = (unsigned int)a;
    w->last[axis] = (unsigned int)b;
    w->last[axis] += SV(lt)(SVNA_K(w->last[axis]), b);
    return (int)(w->last[axis] - w->first[axis]) + 1;
}

/* The field on the box from lo to hi, whose ends may be infinite. Its slopes are 0 unless they are wanted. */
SVNA_RARE SV(patch)
    SV(patch_on)(const zs_field_data *field, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    SV(sample_window) w;
    int n[3];
    unsigned int sloped = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        n[axis] = SV(window_set)(&w, axis, field, axis, lo[axis], hi[axis]);
        if (wants_slopes && w.a[axis] == lo[axis] && w.b[axis] == hi[axis]) sloped |= 1u << axis;
    }
    if (n[0] > NEAR || n[1] > NEAR || n[2] > NEAR) return SV(patch_far)(field, &w);
    /* The usual case is compiled by itself, without loops. */
    const int voxel[3] = {2, 2, 2};
    if (n[0] == 2 && n[1] == 2 && n[2] == 2) return SV(patch_near)(field, &w, voxel, sloped);
    return SV(patch_near)(field, &w, n, sloped);
}

/* An approximation, which is NaN where the field or a coordinate is undefined. */
SVNA_RARE SV(real) SV(field_value)(const zs_field_data *field, const SV(real) p[3]) {
    unsigned int index[3][2];
    SV(real) t[3], v[8];
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (!SV(is_number)(p[axis])) return SV(nan)();
        const SV(real) a = SV(field_clamp)(field, axis, p[axis]);
        index[axis][0] = (unsigned int)a;
        t[axis] = SV(sub)(a, SVNA_K(index[axis][0]));
        index[axis][1] = index[axis][0] + (t[axis] != 0);
    }
    SVNA_UNROLL for (int c = 0; c < 8; c++) {
        v[c] = SV(field_number)(
            field, SV(field_place)(field, 0, index[0][c & 1], index[1][c >> 1 & 1], index[2][c >> 2]));
    }
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        SVNA_UNROLL for (int c = 0; c < 8; c += 2 << axis) v[c] =
            SV(field_lerp)(v[c], v[c + (1 << axis)], t[axis]);
    }
    return v[0];
}

#undef MOST_SAMPLES
#undef MOST_BLOCKS
