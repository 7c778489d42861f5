#include "geometry/find_box/rotations.h"

#include "base/error.h"
#include "geometry/eval/evaluate.h"

/* A value is trigonometric if it is a function of sines, cosines and constants alone. */
enum { NOT_TRIG = -1, NO_ANGLE = -2, SEVERAL_ANGLES = -3 };
enum { FACTOR = 4 };

typedef struct note {
    int32_t angle; /* the one angle of a trigonometric value, or a constant from above */
    uint8_t uses;  /* how it is used as an angle: ZS_SINE, ZS_COSINE and FACTOR */
} note;

static int32_t join_angles(int32_t a, int32_t b) {
    if (a == NOT_TRIG || b == NOT_TRIG) return NOT_TRIG;
    return a == NO_ANGLE ? b : b == NO_ANGLE || a == b ? a : SEVERAL_ANGLES;
}

/* An angle rotates a vector if both its sine and its cosine are taken, and a trigonometric value of that
 * angle alone multiplies a value that is not trigonometric. A gyroid has no such angle. */
zs_status zs_tape_mark_rotations(zs_tape *tape, bool *any) {
    note *notes = zs_tape_values(tape, sizeof *notes);
    if (!notes) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < zs_tape_first_result(tape); i++) notes[i].angle = i < 3 ? NOT_TRIG : NO_ANGLE;
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
        const int32_t in[3] = {notes[step->in[0]].angle, notes[step->in[1]].angle, notes[step->in[2]].angle};
        notes[step->in[0]].uses |= zs_trig_kind(step->op);
        notes[step->out].angle =
            zs_trig_kind(step->op) ? (int32_t)step->in[0] : join_angles(join_angles(in[0], in[1]), in[2]);
        for (int k = 0; k < 2 && (step->op == ZS_OP_MUL || step->op == ZS_OP_FMA); k++)
            if (in[k] >= 0 && in[!k] == NOT_TRIG) notes[in[k]].uses |= FACTOR;
    }
    *any = false;
    for (zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
        const bool rotates =
            zs_trig_kind(step->op) && notes[step->in[0]].uses == (ZS_SINE | ZS_COSINE | FACTOR);
        if (!rotates && step->op != ZS_OP_ATAN2) continue;
        step->integer = 1;
        *any = true;
    }
    free(notes);
    return ZS_OK;
}
