#include "engine/backend/gpu/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    STENCIL_COST = 1000,  /* The largest zs_tape_cost that compiles quickly as a stencil of af1 numbers. */
    MOST_CONSTANTS = 1300 /* This many fit in the 64 KB of constant memory. */
};

bool zs_layout_is_requested(const char *name) {
    const char *wanted = getenv("ZEROSIEVE_LAYOUT");
    return wanted && strcmp(wanted, name) == 0;
}

zs_layout zs_layout_choose(const zs_backend *backend, int side, zs_method method) {
    if (zs_is_double_word(method.precision)) return ZS_LAYOUT_INTERPRETED;
    if (backend->model->direct) return ZS_LAYOUT_POINT;
    const zs_tape *tape = zs_backend_tape(backend, method);
    if (method.slots || tape->constant_count > MOST_CONSTANTS || zs_layout_is_requested("interpreted"))
        return ZS_LAYOUT_INTERPRETED;
    if (zs_layout_is_requested("point")) return ZS_LAYOUT_POINT;
    if (zs_layout_is_requested("stencil")) return side > 1 ? ZS_LAYOUT_STENCIL : ZS_LAYOUT_POINT;
    const uint64_t lighter = method.kind == ZS_KIND_VALUE ? 4 : method.kind == ZS_KIND_INTERVAL ? 2 : 1;
    if (side > 1 && zs_tape_cost(tape, (uint64_t)side) <= STENCIL_COST * lighter) return ZS_LAYOUT_STENCIL;
    const uint64_t heavier = method.kind == ZS_KIND_SLOPES ? 3 : 1;
    return zs_tape_cost(tape, 1) * heavier <= ZS_LONG_TAPE ? ZS_LAYOUT_POINT : ZS_LAYOUT_INTERPRETED;
}

void zs_stencil_write(const zs_tape *tape, int dimension, int side, zs_stencil_writer writer) {
    const int points = side * (dimension > 1 ? side : 1) * (dimension > 2 ? side : 1);
    for (int point = 0; point < points; point++) {
        const int along[3] = {point % side, point / side % side, point / side / side};
        const unsigned moved = (along[0] > 0) | (along[1] > 0) << 1 | (along[2] > 0) << 2;
        for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++) {
            if (moved & ~code->axes) continue;
            size_t in[3];
            for (int k = 0; k < 3; k++) in[k] = zs_stencil_place(code->in[k], code->in_axes[k], along);
            writer.step(writer.user, code, zs_stencil_place(code->out, code->axes, along), in);
        }
        writer.result(writer.user, point, zs_stencil_place(tape->result, tape->axes, along));
    }
}
