/* Generates, compiles and caches the source of the kernels that evaluate f. None of this needs a GPU. */
#ifndef ZS_ENGINE_BACKEND_CODEGEN_SOURCE_H
#define ZS_ENGINE_BACKEND_CODEGEN_SOURCE_H

#include "base/text.h"
#include "engine/backend/gpu/cache.h"
#include "engine/backend/gpu/layout.h"

/* The sets on which a kernel evaluates f. On a cell each coordinate has its own noise symbol, and on a
 * segment all share the first. A double-word kernel builds its own inputs: see double_word_source.c. */
typedef enum zs_inputs { ZS_AT_POINTS, ZS_ON_CELLS, ZS_ON_SEGMENTS, ZS_IN_DOUBLE_WORDS } zs_inputs;

/* The source file of a kernel that evaluates f. It defines zs_kernel, using kernels/function.cu. */
typedef struct zs_kernel_file {
    const char *name;
    const char *const *files; /* Embedded files (see zs_embed) beyond zs_engine_kernel_files, or NULL. */
    int side; /* The points per axis of its stencil. It also works with one point per thread. */
    zs_inputs inputs;
    const char *macros; /* Lines to put before the file, or NULL. */
} zs_kernel_file;

extern const zs_kernel_file zs_classify_file, zs_classify_list_file, zs_enclose_file, zs_sparse_file,
    zs_prune_file, zs_double_word_file;
extern const char *const zs_engine_kernel_files[];

/* ---- kernel_files.c ---- */

/* The generic runner of each loop or task kernel, with macros that select its body, by zs_kernel_id. */
extern const zs_kernel_file zs_portable_files[ZS_KERNEL_COUNT];

/* The tuned kernels that replace some of those. */
extern const zs_kernel_file zs_all_corners_file, zs_interpolate_file, zs_walk_file, zs_march_tree_file;

/* Reads only the model, its tapes and the dimension from the back end. The caller frees *source. */
zs_status zs_source_generate(const zs_backend *backend, const zs_kernel_file *file, zs_method method,
                             zs_layout layout, char **source);

/* Appends the text that precedes the kernel's file, for a method in double words. */
void zs_double_word_write_prologue(zs_text *text, const zs_backend *backend, const zs_kernel_file *file,
                                   zs_method method);

/* Appends the body of zs_evaluate, for a polynomial on bare forms that has no AA symbols. */
void zs_flat_write(zs_text *text, const zs_tape *tape, zs_rounding rounding, int dimension, int side,
                   zs_inputs inputs);

/* ---- compile.c ---- */

/* Loads NVRTC's library on the first call, and fails if it cannot be found. */
zs_status zs_nvrtc_load(void);

/* Returns text that identifies the NVRTC release, or "none" if NVRTC does not load. */
const char *zs_nvrtc_version(void);

/* `architecture` is the compute capability, as 10 major + minor. The image is a cubin, or PTX for a GPU that
 * is newer than NVRTC. */
zs_status zs_source_compile(const char *source, const zs_kernel_file *file, int architecture,
                            zs_kernel_image *image);

/* Returns the cache's key for a kernel, or NULL when out of memory. The caller frees it. */
char *zs_cache_key(const char *source, const zs_kernel_file *file, int architecture);

/* ---- parallel_compile.c ---- */

enum { ZS_MAX_EXPECTED_KERNELS = 6 };

/* The kernels that a job is likely to launch. A wrong guess costs only time. */
typedef struct zs_expected_kernels {
    struct zs_expected_kernel {
        const zs_kernel_file *file;
        zs_method method;
    } kernels[ZS_MAX_EXPECTED_KERNELS];
    int count;
} zs_expected_kernels;

/* Like zs_source_compile, but other cores meanwhile compile any uncached `others` into the cache. */
zs_status zs_source_compile_beside(const zs_backend *backend, const zs_expected_kernels *others,
                                   const char *source, const zs_kernel_file *file, int architecture,
                                   zs_kernel_image *image);

#endif
