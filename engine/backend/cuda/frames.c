#include "engine/backend/cuda/frames.h"

#include "engine/precision/double_word/double_word.h"

/* The precompiled kernels have MOST_LOCAL_SLOTS. Double words are so slow that a large frame costs little. */
enum { MOST_LOCAL_BYTES = 4608, MOST_LOCAL_SLOTS = 64, MOST_LOCAL_WORDS = 16 };

/* Returns an upper bound on the size of a number, which the kernels check with static_assert. */
static uint32_t slot_bytes(zs_method method) {
    if (zs_is_double_word(method.precision)) return (uint32_t)zs_double_word_af1_size(method.precision);
    const uint32_t real = method.precision == ZS_PRECISION_F32 ? 4 : 8, interval = 3,
                   form = 3 + (method.aa ? ZS_AA_SYMBOLS : 3);
    uint32_t reals = 0; /* Flags and symbols count as one real each. */
    switch (method.kind) {
    case ZS_KIND_FORM: reals = form; break;
    case ZS_KIND_AF1: reals = form + interval - (real == 4 && !method.aa); break; /* f32 AF1 is packed. */
    case ZS_KIND_INTERVAL: reals = interval; break;
    case ZS_KIND_VALUE: reals = 4; break; /* A thread may take four points at once. */
    case ZS_KIND_SLOPE: reals = 5; break;
    case ZS_KIND_SLOPES: reals = 4 * interval + 1; break;
    }
    return (reals * real + 15) / 16 * 16;
}

static uint32_t slots_needed(const zs_backend *backend, zs_method method) {
    return method.slots ? method.slots : zs_backend_tape(backend, method)->slots;
}

uint32_t zs_local_slots(const zs_backend *backend, zs_method method) {
    const uint32_t most = zs_is_double_word(method.precision) ? MOST_LOCAL_WORDS : MOST_LOCAL_SLOTS;
    const uint32_t fitting = MOST_LOCAL_BYTES / slot_bytes(method) - 3,
                   slots = fitting < most ? fitting : most;
    return slots_needed(backend, method) <= slots ? slots : 0;
}

uint64_t zs_large_frame_bytes(const zs_backend *backend, zs_method method) {
    if (zs_local_slots(backend, method)) return 0;
    return (3 + (uint64_t)slots_needed(backend, method)) * slot_bytes(method);
}

uint64_t zs_largest_frame_bytes(const zs_backend *backend) {
    const bool aa = backend->aa_tape.length > 0;
    const zs_method method = {
        .kind = aa ? ZS_KIND_AF1 : ZS_KIND_SLOPES, .precision = ZS_PRECISION_F64, .aa = aa};
    return zs_large_frame_bytes(backend, method);
}

void zs_frame_define(zs_text *text, const zs_backend *backend, zs_method method) {
    zs_text_append(text, "#define ZS_SLOTS %u\n#define ZS_SLOT_BYTES %u\n", zs_local_slots(backend, method),
                   slot_bytes(method));
}
