/* Where the nodes lie. On a side, a bracket closes on the place where f stops being negative: a zero, a jump
 * or the edge of its domain. */
#include <math.h>

#include "meshing/contour/tracer.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/lattice.inl"

enum { RUN = 256, INNER = 0, OUTER = 1 };

typedef struct search {
    zs_contour_node *node;
    int along;
    double across; /* the other coordinate of the points that are tried */
    double x[2], f[2], weight[2];
    double tolerance, earlier_width;
    int moved; /* the end that moved last */
} search;

static double corner_position(const zs_frame *frame, const zs_square *square, unsigned k, int axis) {
    const double offset = SV(corner_offset)(frame, square->at[axis] + zs_corner_is_high(k % 4, axis));
    return SV(corner_operand)(SV(frame_axis)(frame, axis), offset, 0).form.centre;
}

/* At least 4 units in the last place, so that all vertices are distinct. */
static double margin_between(double from, double to) {
    return copysign(fmax(0x1p-20 * fabs(to - from), 0x1p-50 * fmax(fabs(from), fabs(to))), to - from);
}

/* Where an end took its sign from beside it, f may be zero all along the side. The search then runs just
 * beside it too, within the square, and finds where that stops. */
static search start_search(const zs_frame *frame, const zs_square *square, unsigned k,
                           zs_contour_node *node) {
    const int along = (int)(k & 1);
    const unsigned inner = square->negative >> k & 1 ? k : k + 1, outer = 2 * k + 1 - inner;
    const double from = corner_position(frame, square, inner, along),
                 to = corner_position(frame, square, outer, along);
    const double margin = margin_between(from, to);
    double across = node->p[!along] = corner_position(frame, square, k, !along);
    if (square->doubtful & (1u << k | 1u << (k + 1) % 4))
        across += margin_between(across, corner_position(frame, square, k + 2, !along));
    return (search){.node = node,
                    .along = along,
                    .across = across,
                    .x = {from + margin, to - margin},
                    .weight = {1, 1},
                    .tolerance = fmax(0x1p-40 * fabs(to - from), 0x1p-52 * fmax(fabs(from), fabs(to))),
                    .earlier_width = INFINITY,
                    .moved = -1};
}

static bool is_done(const search *s) {
    return !(s->f[INNER] < 0) || s->f[OUTER] < 0 || fabs(s->x[OUTER] - s->x[INNER]) <= 3 * s->tolerance;
}

/* False position, but a bisection whenever three rounds have not halved the bracket. A step of the tolerance
 * closes a bracket with one end at the zero. */
static double next_try(search *s, int round) {
    const double span = s->x[OUTER] - s->x[INNER], width = fabs(span), least = s->tolerance / width;
    const double inner = -s->f[INNER] * s->weight[INNER], sum = inner + s->f[OUTER] * s->weight[OUTER];
    double t = isfinite(sum) && sum > 0 ? inner / sum : 0.5;
    if (round % 3 == 0) {
        if (width > s->earlier_width / 2) t = 0.5;
        s->earlier_width = width;
    }
    return s->x[INNER] + span * fmin(fmax(t, least), 1 - least);
}

/* An end that stays loses weight, by the rule of Anderson and Bjorck, 1973. */
static void narrow(search *s, double x, double f) {
    const int end = f < 0 ? INNER : OUTER;
    const double gain = 1 - f / s->f[end];
    if (end == s->moved) s->weight[!end] *= gain > 0 ? gain : 0.5;
    s->x[end] = x, s->f[end] = f, s->weight[end] = 1, s->moved = end;
}

/* An end with the other's sign means that the change is within the margin there. */
static void finish(const search *s, bool open) {
    const bool at_inner = !(s->f[INNER] < 0);
    const bool at_outer = !at_inner && (s->f[OUTER] < 0 || s->f[OUTER] <= -s->f[INNER]);
    s->node->p[s->along] = s->x[at_outer ? OUTER : INNER];
    s->node->dropped = open && isnan(s->f[at_inner ? INNER : OUTER]);
}

typedef struct searching {
    const zs_interpreter *interpreter;
    const zs_evaluator *evaluator;
    bool floats; /* for a direct callback that has no other type */
    search searches[RUN];
    size_t count;
} searching;

static void evaluate(const searching *work, const double *x, double *f) {
    union {
        float f32[RUN];
        double f64[RUN];
    } columns[3];
    for (size_t i = 0; i < work->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            const double coordinate = axis == work->searches[i].along ? x[i] : work->searches[i].across;
            if (work->floats)
                columns[axis].f32[i] = (float)coordinate;
            else
                columns[axis].f64[i] = coordinate;
        }
    work->interpreter->values(work->evaluator, (const void *const[3]){columns, columns + 1, NULL},
                              work->count, columns + 2);
    for (size_t i = 0; i < work->count; i++) f[i] = work->floats ? columns[2].f32[i] : columns[2].f64[i];
}

/* Leaves none. */
static void run_searches(searching *work, bool open) {
    search *s = work->searches;
    double x[RUN], f[RUN];
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < work->count; i++) x[i] = s[i].x[end];
        evaluate(work, x, f);
        for (size_t i = 0; i < work->count; i++) s[i].f[end] = f[i];
    }
    for (int round = 0; work->count; round++) {
        for (size_t i = 0; i < work->count;)
            if (is_done(&s[i]))
                finish(&s[i], open), s[i] = s[--work->count];
            else
                x[i] = next_try(&s[i], round), i++;
        evaluate(work, x, f);
        for (size_t i = 0; i < work->count; i++) narrow(&s[i], x[i], f[i]);
    }
}

static void place_nodes(const zs_tracer *t, const zs_batch *batch, const zs_interpreter *interpreter,
                        const zs_evaluator *evaluator, uint32_t begin, uint32_t end) {
    searching work;
    work.interpreter = interpreter, work.evaluator = evaluator;
    work.floats = batch->method.precision == ZS_PRECISION_F32, work.count = 0;
    for (; begin < end; begin++) {
        const zs_square *square = (const zs_square *)t->squares.data + begin;
        zs_contour_node *node = (zs_contour_node *)t->nodes.data + square->first;
        for (unsigned rest = square->nodes; rest; rest &= rest - 1, node++) {
            const unsigned bit = zs_lowest_bit(rest);
            if (bit < 4) work.searches[work.count++] = start_search(&t->frame, square, bit, node);
            for (int axis = 0; axis < 2 && bit >= 4; axis++)
                node->p[axis] = corner_position(&t->frame, square, bit, axis);
            if (work.count == RUN) run_searches(&work, t->open);
        }
    }
    run_searches(&work, t->open);
}

zs_status zs_tracer_place(const zs_tracer *t) {
    return zs_tracer_run(t, zs_plan_values(t->host, ZS_PRECISION_F64), place_nodes);
}
