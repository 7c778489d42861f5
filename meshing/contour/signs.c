/* Finds the signs of the squares' corners, by the same rule as for meshes (see zs_corner_is_negative). */
#include <string.h>

#include "meshing/contour/tracer.h"

enum { MOST_CORNERS = 512 };

/* Encloses f at the corners and, where that proves no sign, just beside them. */
static void probe_corners(const zs_interpreter *interpreter, const zs_evaluator *evaluator,
                          const zs_frame *frame, const zs_tree *tree, const zs_corner_point *corners,
                          size_t count, zs_enclosure *at, zs_enclosure *beside) {
    interpreter->probe(evaluator, frame, corners, count, at);
    for (size_t i = 0; i < count; i++) at[i].hi = zs_unproven_nonstrict(frame, at[i].hi);
    memcpy(beside, at, count * sizeof *at);
    for (int attempt = 0; attempt < ZS_NUDGES; attempt++) {
        zs_corner_point again[MOST_CORNERS];
        zs_enclosure *open[MOST_CORNERS], further[MOST_CORNERS];
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            if (!zs_sign_is_proven(at[i].lo, at[i].hi, at[i].flags) &&
                (!attempt || !zs_nudge_decides(beside[i].lo, beside[i].hi, beside[i].flags))) {
                again[left] = corners[i];
                for (int axis = 0; axis < 3; axis++)
                    again[left].nudge[axis] = zs_nudge(tree, axis, corners[i].corner[axis], attempt);
                open[left++] = &beside[i];
            }
        if (!left) break;
        interpreter->probe(evaluator, frame, again, left, further);
        for (size_t i = 0; i < left; i++) *open[i] = further[i];
    }
}

static void sign_own_corners(const zs_tracer *t, const zs_batch *batch, const zs_interpreter *interpreter,
                             const zs_evaluator *evaluator, uint32_t begin, uint32_t end) {
    zs_square *squares = t->squares.data;
    while (begin < end) {
        zs_corner_point probes[MOST_CORNERS];
        zs_square *owners[MOST_CORNERS];
        uint8_t bits[MOST_CORNERS];
        size_t count = 0;
        for (; begin < end && count + 4 <= MOST_CORNERS; begin++) {
            zs_square *square = &squares[begin];
            if (square->inside) square->negative = 15;
            for (unsigned k = 0; k < 4 && !square->inside; k++) {
                if (zs_corner_owner(t, square, k)) continue;
                probes[count] = (zs_corner_point){.corner = {square->at[0] + zs_corner_is_high(k, 0),
                                                             square->at[1] + zs_corner_is_high(k, 1)}};
                owners[count] = square;
                bits[count++] = (uint8_t)(1u << k);
            }
        }
        zs_enclosure f[MOST_CORNERS], beside[MOST_CORNERS];
        probe_corners(interpreter, evaluator, &batch->frame, &t->tree, probes, count, f, beside);
        for (size_t i = 0; i < count; i++) {
            if (zs_corner_is_negative(&t->tree, probes[i].corner, f[i].lo, f[i].hi, f[i].flags, beside[i].hi,
                                      beside[i].flags))
                owners[i]->negative |= bits[i];
            if (!zs_sign_is_proven(f[i].lo, f[i].hi, f[i].flags)) owners[i]->doubtful |= bits[i];
        }
    }
}

/* Copies corner signs from their owners. If a cell on the way to an owner is not listed, then it was
 * discarded, and gives the sign because it has that corner too. */
static void borrow_corners(const zs_tracer *t, uint32_t index) {
    zs_square *squares = t->squares.data, *square = &squares[index];
    for (unsigned k = 1; k < 4; k++) {
        unsigned axes = zs_corner_owner(t, square, k);
        if (!axes) continue;
        const uint32_t owner = zs_square_after(t, index, axes);
        if (owner < t->square_count) {
            square->negative |= (squares[owner].negative >> zs_corner_in_owner(k, axes) & 1) << k;
            square->doubtful |= (squares[owner].doubtful >> zs_corner_in_owner(k, axes) & 1) << k;
            continue;
        }
        if (zs_square_after(t, index, axes & 1) == t->square_count) axes = 1;
        if (zs_tree_verdict(&t->tree, square->at[0] + (axes & 1), square->at[1] + (axes >> 1), 0) < 0)
            square->negative |= 1u << k;
    }
}

zs_status zs_tracer_sign(zs_tracer *t) {
    zs_method method = zs_plan_points(t->host, ZS_PRECISION_F64, t->host_descent.rounding);
    if (method.kind == ZS_KIND_FORM) method.kind = ZS_KIND_INTERVAL; /* which can tell an exact zero */
    ZS_TRY(zs_tracer_run(t, method, sign_own_corners));
    for (uint32_t index = 0; index < t->square_count; index++) borrow_corners(t, index);
    return ZS_OK;
}
