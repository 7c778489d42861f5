/* Replaces runs of raw segments by chords.
 *
 * Each raw vertex of a run is within the run's least limit of its chord, and so is each raw segment, since
 * the points near a chord are a convex set. So the run can be carried onto the chord, and covers it, while no
 * point moves by more than its limit. */
#include "meshing/adaptive/outline.h"

enum { MOST_ROUNDS = 16 };

static bool fits(const zs_outline *o, uint32_t first, uint32_t end, vec from, vec to) {
    const zs_outline_vertex *raw = o->raw.items;
    double farthest =
        fmax(vec_square(vec_sub(raw[first].position, from)), vec_square(vec_sub(raw[end].position, to)));
    double limit = raw[end].limit;
    for (uint32_t i = first; i < end; i++) {
        farthest = fmax(farthest, point_to_segment(vec_sub(raw[i].position, from), vec_sub(to, from)));
        limit = fmin(limit, raw[i].limit);
    }
    return farthest <= limit * limit;
}

/* Finds a distant vertex up to `last` that a chord from the first may end at. */
static uint32_t end_of_chord(const zs_outline *o, uint32_t first, uint32_t last) {
    const zs_outline_vertex *raw = o->raw.items;
    uint32_t end = first + 1;
    bool grows = true;
    for (uint32_t step = 1; step && end < last; step = grows ? 2 * step : step / 2) {
        const uint32_t tried = last - end > step ? end + step : last;
        if (fits(o, first, tried, raw[first].position, raw[tried].position))
            end = tried;
        else
            grows = false;
    }
    return end;
}

/* The area between a chord and the true outline. */
static double deficit_of(const zs_outline *o, const zs_outline_chord *chord) {
    const zs_outline_vertex *raw = o->raw.items;
    double sum = 0;
    for (uint32_t i = chord->first; i < chord->end; i++)
        sum += (double)raw[i].deficit +
               triangle_normal(raw[chord->first].position, raw[i].position, raw[i + 1].position).at[2] / 2;
    return sum;
}

/* Moves the vertex between two chords outwards, to cancel its share of their deficits. */
static void centre(zs_outline *o, const zs_outline_chord *before) {
    const zs_outline_vertex *raw = o->raw.items;
    zs_outline_chord *after = &o->chords.items[before->next];
    if (raw[after->first].is_corner) return;
    const vec end = o->chords.items[after->next].start, span = vec_sub(end, before->start);
    const double deficit = deficit_of(o, before) * (raw[before->first].is_corner ? 1 : 0.5) +
                           deficit_of(o, after) * (raw[after->end].is_corner ? 1 : 0.5);
    vec step = vec_scale(2 * deficit / vec_square(span), (vec){{span.at[1], -span.at[0], 0}});
    for (int tries = 0; tries < 8 && vec_square(step) < 1; tries++, step = vec_scale(0.8, step)) {
        const vec point = vec_add(after->start, step);
        if (!fits(o, before->first, before->end, before->start, point) ||
            !fits(o, after->first, after->end, point, end))
            continue;
        after->start = point;
        return;
    }
}

static zs_status choose_chords(zs_outline *o) {
    const zs_outline_vertex *raw = o->raw.items;
    o->chords.count = 0;
    for (uint32_t first = 0, corner = 0, loop = 0; first < o->raw.count;) {
        if (!raw[first].face) {
            o->chords.items[o->chords.count - 1].next = loop;
            loop = o->chords.count;
            first++;
            continue;
        }
        while (corner <= first || (raw[corner].face && !raw[corner].is_corner)) corner++;
        const zs_outline_chord chord = {first, end_of_chord(o, first, corner), o->chords.count + 1,
                                        raw[first].position};
        ZS_TRY(ZS_PUSH(o->chords, chord));
        first = chord.end;
    }
    for (uint32_t i = 0; i < o->chords.count; i++) centre(o, &o->chords.items[i]);
    return ZS_OK;
}

/* Puts straight parts on their true lines. The faces are taken a little way from the vertex, beyond any step
 * that the margins have made. */
static void place(zs_outline *o) {
    const zs_csg *f = &o->plan->csg;
    for (const zs_outline_chord *before = o->chords.items; before < o->chords.items + o->chords.count;
         before++) {
        zs_outline_chord *after = &o->chords.items[before->next];
        const zs_face *faces[2] = {o->raw.items[(before->first + before->end) / 2].face,
                                   o->raw.items[(after->first + after->end) / 2].face};
        if (!o->raw.items[after->first].keeps_margin)
            after->start = zs_faces_snap(faces, 2, after->start, o->plan->allowance);
        after->start = zs_csg_place(f, after->start, true);
        after->start.at[2] = 0;
    }
}

/* ---- Crossings. Two chords count as apart only with room to spare, so rounding can only add offenders. ----
 */

typedef struct span {
    double lo, hi;
    uint32_t chord;
} span;

static int compare_spans(const void *left, const void *right) {
    const span *a = left, *b = right;
    return (a->lo > b->lo) - (a->lo < b->lo);
}

/* Whether p and q both lie on one side of the segment from the origin to a, or beyond one of its ends. */
static bool is_clear(vec a, vec p, vec q) {
    const double gap = 0x1p-44 * vec_length(a) * (vec_length(a) + vec_length(p) + vec_length(q));
    const double across[2] = {vec_cross(a, p).at[2], vec_cross(a, q).at[2]};
    return fmin(across[0], across[1]) > gap || fmax(across[0], across[1]) < -gap ||
           fmin(vec_dot(a, p), vec_dot(a, q)) > vec_square(a) + gap ||
           fmax(vec_dot(a, p), vec_dot(a, q)) < -gap;
}

static bool cross(const zs_outline *o, uint32_t i, uint32_t j) {
    const zs_outline_chord *chords = o->chords.items;
    if (chords[j].next == i && chords[i].next != j) return cross(o, j, i);
    const vec a = chords[i].start, b = chords[chords[i].next].start;
    const vec p = chords[j].start, q = chords[chords[j].next].start;
    if (chords[i].next == j) /* They share a vertex, and must not be folded together there. */
        return !is_clear(vec_sub(b, a), vec_sub(q, a), vec_sub(q, a)) ||
               vec_dot(vec_unit(vec_sub(b, a)), vec_unit(vec_sub(q, p))) < -1 + 0x1p-44;
    return !is_clear(vec_sub(b, a), vec_sub(p, a), vec_sub(q, a)) &&
           !is_clear(vec_sub(q, p), vec_sub(a, p), vec_sub(b, p));
}

/* An offender first gets its margins back, since parts that touch at a corner need them, and then lower
 * limits. */
static void restrain(zs_outline *o, const zs_outline_chord *chord, bool has_margins) {
    zs_outline_vertex *raw = o->raw.items;
    raw[chord->first].keeps_margin = raw[o->chords.items[chord->next].first].keeps_margin = true;
    for (uint32_t i = chord->first; i <= chord->end && has_margins; i++) raw[i].limit /= 4;
}

static zs_status restrain_offenders(zs_outline *o, bool *is_sound) {
    const zs_outline_chord *chords = o->chords.items;
    const uint32_t count = o->chords.count;
    span *spans = calloc((size_t)count + 1, sizeof *spans);
    uint8_t *offends = calloc((size_t)count + 1, 1);
    const zs_status status = spans && offends ? ZS_OK : ZS_FAIL_MEMORY();
    *is_sound = true;
    if (status == ZS_OK) {
        const vec direction = {{0.8, 0.5698402909980532, 0}};
        for (uint32_t i = 0; i < count; i++) {
            const double a = vec_dot(direction, chords[i].start),
                         b = vec_dot(direction, chords[chords[i].next].start);
            const double rounding = 0x1p-48 * (vec_length(chords[i].start) + 4);
            spans[i] = (span){fmin(a, b) - rounding, fmax(a, b) + rounding, i};
            offends[i] = chords[i].next == i;
        }
        qsort(spans, count, sizeof *spans, compare_spans);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i + 1; j < count && spans[j].lo <= spans[i].hi; j++)
                if (cross(o, spans[i].chord, spans[j].chord))
                    offends[spans[i].chord] = offends[spans[j].chord] = 1;
        for (uint32_t i = 0; i < count; i++)
            offends[i] += offends[i] && o->raw.items[chords[i].first].keeps_margin;
        for (uint32_t i = 0; i < count; i++) {
            *is_sound &= !offends[i];
            if (offends[i]) restrain(o, &chords[i], offends[i] > 1);
        }
    }
    free(spans);
    free(offends);
    return status;
}

zs_status zs_outline_simplify(zs_outline *o, bool *is_sound) {
    *is_sound = false;
    for (int round = 0; round < MOST_ROUNDS && !*is_sound; round++) {
        ZS_TRY(choose_chords(o));
        place(o);
        ZS_TRY(restrain_offenders(o, is_sound));
    }
    return ZS_OK;
}
