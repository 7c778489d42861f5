/* The library of the kind of data ZS_DATA_KIND, whose body is in the file ZS_DATA_BODY. */
#include "engine/backend/vulkan/kernels/precision.h"

#include "engine/backend/portable.h"

#include "engine/backend/vulkan/kernels/limits.h"

/* A kind that keeps a stack has a second library, for stacks that are too large for private memory. */
#ifdef ZS_LARGE_STACK
#include "engine/backend/vulkan/kernels/group.h"
#define STACK                                                                                                \
    (SV(real) *)(ZS_LAUNCH.stacks +                                                                          \
                 ((uint64_t)zs_group_in_slice() * zs_group_size + zs_thread()) * ZS_LAUNCH.stack_bytes)
#else
extern SV(real) zs_private_stack[];
#define STACK zs_private_stack
#endif
#define ZS_LENT_STACK(name, rows)                                                                            \
    _Static_assert((int)(rows) <= (int)ZS_STACK_ROWS, "the host allows no more");                            \
    SV(real) *const name = STACK

#include ZS_DATA_BODY

#define OWN(suffix) ZS_JOIN(ZS_JOIN(SV(), ZS_DATA_KIND), suffix)
#define EXPORTED(suffix) ZS_JOIN(ZS_JOIN(zs_, ZS_DATA_KIND), suffix)

ZS_DECLARE_DATA(EXPORTED())

zs_patch_words EXPORTED(_patch)(const void *block, zs_ends_words box, int wants_slopes) {
    const zs_ends ends = zs_ends_unpack(box);
    return zs_patch_pack(OWN(_patch)(block, ends.lo, ends.hi, wants_slopes));
}

zs_partials_words EXPORTED(_partials)(const void *block, zs_ends_words box, unsigned axes) {
    const zs_ends ends = zs_ends_unpack(box);
    return zs_partials_pack(OWN(_partials)(block, ends.lo, ends.hi, axes));
}

zs_tangent_words EXPORTED(_at)(const void *block, zs_ends_words box, int wants_gradient) {
    const zs_ends ends = zs_ends_unpack(box);
    SV(real) gradient[3] = {0, 0, 0};
    const SV(real) value = OWN(_at)(block, ends.lo, wants_gradient ? gradient : 0);
    return zs_tangent_pack((zs_tangent){value, {gradient[0], gradient[1], gradient[2]}});
}
