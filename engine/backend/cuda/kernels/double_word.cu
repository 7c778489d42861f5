/* Classifies or encloses in double words, one thread per child. double_word_source.c defines the macros. */
#include "engine/backend/cuda/kernels/host_data.h"
#include "engine/precision/double_word/run.h"
#include "engine/precision/double_word/ends.inl"
#include "engine/precision/double_word/run.inl"

__constant__ zs_tape_data zs_data;

enum { ZS_CHILDREN = 1 << ZS_DIMENSION };

/* The constant is rebuilt, so that the compiler sees that it has no noise symbols. */
ZS_INLINE ZS_NUMBER zs_constant(int index) {
    const SW(af1) *c = (const SW(af1) *)zs_data.constants + index;
    return ZS_PART(SW(af1_of)(SW(form_ball)(SW(ball_of)(c->form.centre, c->form.err)), c->bounds));
}

ZS_INLINE SW(interval)
    zs_child_range(const zs_frame &frame, zs_regions regions, uint64_t key, unsigned child) {
    static_assert(sizeof(ZS_NUMBER) <= ZS_SLOT_BYTES, "the host allows this much");
#if defined(ZS_WRITTEN_OUT)
    ZS_NUMBER slots[3];
#elif ZS_SLOTS
    ZS_NUMBER slots[3 + ZS_SLOTS];
#else
    ZS_NUMBER *slots = (ZS_NUMBER *)zs_large_frame(threadIdx.x);
#endif
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++)
        slots[axis] =
            SK(coordinate)(&frame, axis, 2 * zs_parent_index(key, ZS_DIMENSION, axis) + (child >> axis & 1));
#ifdef ZS_WRITTEN_OUT
    ZS_WRITTEN_OUT
#else
    const zs_program program =
        regions.seed ? zs_region_around(regions, ZS_DIMENSION, key, zs_parent_level(&frame), nullptr)->program
                     : zs_data.whole;
    return SK(run)(program, (const SW(af1) *)zs_data.constants, slots);
#endif
}

/* It writes enclosures if `enclosures` is not null, and otherwise masks. */
extern "C" __global__ void zs_kernel(const zs_frame frame, const zs_regions regions, const uint64_t *parents,
                                     uint64_t count, int keep_faces, uint8_t *active, uint8_t *inside,
                                     zs_enclosure *enclosures) {
    const uint64_t thread = zs_thread_index(), parent = thread / ZS_CHILDREN;
    const unsigned child = thread % ZS_CHILDREN;
    const int level = zs_parent_level(&frame);
    unsigned verdicts = 0;
    if (parent < count && zs_is_settled(regions, level)) {
        verdicts = zs_settled_verdicts(regions, ZS_DIMENSION, parents[parent], level);
    } else if (parent < count) {
        const zs_enclosure f = SW(enclosure)(zs_child_range(frame, regions, parents[parent], child));
        if (enclosures) enclosures[thread] = f;
        verdicts = zs_enclosure_verdict(f) << child;
    }
    for (int distance = 1; distance < ZS_CHILDREN; distance *= 2)
        verdicts |= __shfl_xor_sync(~0u, verdicts, distance);
    if (parent < count && !child && !enclosures)
        zs_store_verdicts(&frame, ZS_DIMENSION, parents[parent], keep_faces, verdicts, active + parent,
                          inside ? inside + parent : nullptr);
}
