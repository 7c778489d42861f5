/* The library of one kind of number, ZS_NUMBER, in one precision: its operations, its interpreter, and every
 * kernel that asks a question which that kind can answer. */
#define ZS_DIMENSION ((int)zs_dimension)
#include "engine/backend/vulkan/kernels/precision.h"

#include "engine/backend/launch.h"
#include "engine/backend/vulkan/kernels/group.h"
#include "engine/kernels/lattice.inl"

#include "engine/kernels/child_prediction.inl"

#define ZS_KIND(suffix) ZS_JOIN(ZS_JOIN(SV(), ZS_NUMBER), suffix)

#if defined(ZS_IS_form) || defined(ZS_IS_af1) || defined(ZS_IS_interval)
#define ZS_ASKS_cell
#define ZS_ASKS_segment
#endif
#if defined(ZS_IS_form) || defined(ZS_IS_interval)
#define ZS_ASKS_corner
#endif
#ifdef ZS_IS_af1
#define ZS_ASKS_fill
#define ZS_PREDICTS
#endif
#ifdef ZS_IS_value
#define ZS_ASKS_value
#endif
#ifdef ZS_IS_slope
#define ZS_ASKS_gradient
#endif
#ifdef ZS_IS_slopes
#define ZS_ASKS_part
#endif
#ifdef ZS_IS_form
#define ZS_ITS_OPS SVNA_POLYNOMIAL_OPS
#else
#define ZS_ITS_OPS ZS_OPS
#endif

#include "engine/backend/vulkan/kernels/sample.inl"
#if defined(ZS_IS_slope) || defined(ZS_IS_slopes)
#define ZS_GRADIENTS 1
#include "engine/kernels/gradients.inl"
#include "geometry/data/gradient.inl"
#else
#define ZS_GRADIENTS 0
#endif

typedef ZS_KIND() zs_number;

#include "engine/backend/vulkan/kernels/operations.inl"

#include "engine/backend/vulkan/kernels/interpreter.inl"

#include "engine/backend/question_bodies.inl"

#include "engine/backend/vulkan/kernels/runners.inl"

/* ZS_IF_ASKS(kind) keeps its second argument if ZS_ASKS_<kind> is defined, and drops it otherwise. */
#define ZS_SECOND(a, b, ...) b
#define ZS_PICK_SECOND(...) ZS_SECOND(__VA_ARGS__)
#define ZS_DEFINED_() 0, ZS_KEEP
#define ZS_KEEP(...) __VA_ARGS__
#define ZS_DROP(...)
#define ZS_IF_ASKS(kind) ZS_PICK_SECOND(ZS_JOIN(ZS_DEFINED_, ZS_ASKS_##kind)(), ZS_DROP, 0)

#define RUN_LOOP(name, type, kind, ...) ZS_IF_ASKS(kind)(ZS_RUN_LOOP(name, type, kind, __VA_ARGS__))
#define RUN_TASKS(name, type, kind, ...) ZS_IF_ASKS(kind)(ZS_RUN_TASKS(name, type, kind, __VA_ARGS__))
ZS_LOOP_KERNELS(RUN_LOOP)
ZS_TASK_KERNELS(RUN_TASKS)

#ifdef ZS_ASKS_cell
#include "engine/backend/vulkan/kernels/cells.inl"
#endif
#ifdef ZS_IS_interval
#include "engine/backend/vulkan/kernels/pruner.inl"
#endif
