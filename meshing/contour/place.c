/* Finds the nodes' coordinates. On a side, a bracketing search converges to where f stops being negative: a
 * zero, a jump or the edge of its domain. */
#include <math.h>

#include "meshing/contour/tracer.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "engine/kernels/bracket.inl"
#include "engine/kernels/lattice.inl"

enum { RUN = 256, PATIENCE = 6 };

typedef struct search {
    zs_contour_node *node;
    int along;
    double across;    /* The other coordinate of the points that are tried. */
    double direction; /* 1 or -1, from the solid outward. The bracket holds coordinates times this. */
    svna_f64_bracket bracket;
    double tolerance;
} search;

static double corner_position(const zs_frame *frame, const zs_square *square, unsigned k, int axis) {
    const double offset = SV(corner_offset)(frame, square->at[axis] + zs_corner_is_high(k % 4, axis));
    return SV(corner_operand)(SV(frame_axis)(frame, axis), offset, 0).form.centre;
}

/* How far a node stays from the ends of its side: at least 4 ulps, so that all vertices are distinct. */
static double margin_between(double from, double to) {
    return copysign(fmax(0x1p-20 * fabs(to - from), 0x1p-50 * fmax(fabs(from), fabs(to))), to - from);
}

/* If an end took its sign from a nudge, f may be zero all along the side. The search then runs just beside
 * the side, within the square, and finds where that sign changes. */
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
    const double direction = copysign(1, margin);
    return (search){.node = node,
                    .along = along,
                    .across = across,
                    .direction = direction,
                    .bracket = {.lo = direction * (from + margin), .hi = direction * (to - margin)},
                    .tolerance = 3 * fmax(0x1p-40 * fabs(to - from), 0x1p-52 * fmax(fabs(from), fabs(to)))};
}

/* The node goes to the end where f is nearer to 0. */
static void finish(const search *s, bool open) {
    const svna_f64_bracket *b = &s->bracket;
    s->node->p[s->along] = s->direction * (b->f_hi <= -b->f_lo ? b->hi : b->lo);
    s->node->dropped = open && isnan(b->f_hi);
}

/* If an end has the wrong sign, the sign changes within its margin, so the bracket closes on that end. */
static void start_bracket(svna_f64_bracket *b, double f_lo, double f_hi) {
    b->f_lo = f_lo;
    b->f_hi = f_hi;
    if (!(f_lo < 0))
        svna_f64_bracket_move(b, false, b->lo, f_lo);
    else if (f_hi < 0)
        svna_f64_bracket_move(b, true, b->hi, f_hi);
}

typedef struct search_batch {
    const zs_interpreter *interpreter;
    const zs_evaluator *evaluator;
    bool floats; /* It is set for a direct callback that has no f64 version. */
    search searches[RUN];
    size_t count;
} search_batch;

static void evaluate(const search_batch *work, const double *x, double *f) {
    union {
        float f32[RUN];
        double f64[RUN];
    } columns[3];
    for (size_t i = 0; i < work->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            const search *s = &work->searches[i];
            const double coordinate = axis == s->along ? s->direction * x[i] : s->across;
            if (work->floats)
                columns[axis].f32[i] = (float)coordinate;
            else
                columns[axis].f64[i] = coordinate;
        }
    work->interpreter->values(work->evaluator, (const void *const[3]){columns, columns + 1, NULL},
                              work->count, columns + 2);
    for (size_t i = 0; i < work->count; i++) f[i] = work->floats ? columns[2].f32[i] : columns[2].f64[i];
}

/* Runs all the searches to their ends, which empties the batch. */
static void run_searches(search_batch *work, bool open) {
    search *s = work->searches;
    double x[RUN], f[RUN], f_lo[RUN];
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < work->count; i++) x[i] = end ? s[i].bracket.hi : s[i].bracket.lo;
        evaluate(work, x, end ? f : f_lo);
    }
    for (size_t i = 0; i < work->count; i++) start_bracket(&s[i].bracket, f_lo[i], f[i]);
    while (work->count) {
        for (size_t i = 0; i < work->count;) {
            if (svna_f64_bracket_is_closed(&s[i].bracket, s[i].tolerance)) {
                finish(&s[i], open);
                s[i] = s[--work->count];
            } else {
                x[i] = svna_f64_bracket_next(&s[i].bracket, s[i].tolerance, PATIENCE);
                i++;
            }
        }
        evaluate(work, x, f);
        for (size_t i = 0; i < work->count; i++)
            svna_f64_bracket_close_in(&s[i].bracket, x[i], f[i], PATIENCE);
    }
}

static void place_nodes(const zs_tracer *t, const zs_batch *batch, const zs_interpreter *interpreter,
                        const zs_evaluator *evaluator, uint32_t begin, uint32_t end) {
    search_batch work;
    work.interpreter = interpreter;
    work.evaluator = evaluator;
    work.floats = batch->method.precision == ZS_PRECISION_F32;
    work.count = 0;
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
