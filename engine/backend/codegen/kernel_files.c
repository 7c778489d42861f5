/* Describes the source file of each kernel that NVRTC compiles together with f. */
#include "engine/backend/codegen/source.h"

#define FILE_OF(path, points, kind)                                                                          \
    { .name = "engine/backend/cuda/" path, .side = (points), .inputs = (kind) }

const zs_kernel_file zs_classify_file = FILE_OF("kernels/classify.cu", 2, ZS_ON_CELLS);
const zs_kernel_file zs_classify_list_file = FILE_OF("kernels/classify_list.cu", 2, ZS_ON_CELLS);
const zs_kernel_file zs_enclose_file = FILE_OF("kernels/enclose.cu", 2, ZS_ON_CELLS);
const zs_kernel_file zs_sparse_file = FILE_OF("kernels/sparse.cu", 1, ZS_ON_CELLS);
const zs_kernel_file zs_prune_file = FILE_OF("kernels/prune.cu", 1, ZS_ON_CELLS);
const zs_kernel_file zs_double_word_file = FILE_OF("kernels/double_word.cu", 1, ZS_IN_DOUBLE_WORDS);

const zs_kernel_file zs_all_corners_file = FILE_OF("tuned/kernels/sign_all_corners.cu", 3, ZS_AT_POINTS);
const zs_kernel_file zs_interpolate_file = FILE_OF("tuned/kernels/interpolate_vertices.cu", 1, ZS_AT_POINTS);
const zs_kernel_file zs_walk_file = FILE_OF("tuned/kernels/walk.cu", 1, ZS_ON_SEGMENTS);
const zs_kernel_file zs_march_tree_file = FILE_OF("tuned/kernels/march_tree.cu", 1, ZS_ON_SEGMENTS);

/* The inputs on which each kind of question evaluates f. */
#define INPUTS_OF_value ZS_AT_POINTS
#define INPUTS_OF_gradient ZS_AT_POINTS
#define INPUTS_OF_corner ZS_AT_POINTS
#define INPUTS_OF_part ZS_AT_POINTS
#define INPUTS_OF_cell ZS_ON_CELLS
#define INPUTS_OF_fill ZS_ON_CELLS
#define INPUTS_OF_segment ZS_ON_SEGMENTS

#define BODY_MACROS(kernel, type, kind, body)                                                                \
    "#define ZS_STEP(step) SV(" #kernel "_##step)\n"                                                         \
    "#define ZS_JOB_TYPE " #type "\n"                                                                        \
    "#define ZS_ASKS_" #kind "\n"                                                                            \
    "#define ZS_BODY " #body "\n"

#define LOOP_MACROS(shape, sums)                                                                             \
    "#define ZS_TAKES_" #shape "\n"                                                                          \
    "#define ZS_HAS_" #sums "\n"                                                                             \
    "#define ZS_SUM_TYPE zs_" #sums "\n"                                                                     \
    "#define ZS_COMMIT zs_" #sums "_commit\n"

#define LOOP_FILE(kernel, type, kind, shape, sums, body)                                                     \
    [ZS_KERNEL_##kernel] = {"engine/backend/cuda/kernels/loop.cu", NULL, 1, INPUTS_OF_##kind,                \
                            BODY_MACROS(kernel, type, kind, body) LOOP_MACROS(shape, sums)},

#define TASK_FILE(kernel, type, kind, body)                                                                  \
    [ZS_KERNEL_##kernel] = {"engine/backend/cuda/kernels/tasks.cu", NULL, 1, INPUTS_OF_##kind,               \
                            BODY_MACROS(kernel, type, kind, body)},

const zs_kernel_file zs_portable_files[ZS_KERNEL_COUNT] = {ZS_LOOP_KERNELS(LOOP_FILE)
                                                               ZS_TASK_KERNELS(TASK_FILE)};
