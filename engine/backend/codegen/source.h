/* From a model and a kernel's file to the source that NVRTC compiles. Needs no GPU. */
#ifndef ZS_ENGINE_BACKEND_CODEGEN_SOURCE_H
#define ZS_ENGINE_BACKEND_CODEGEN_SOURCE_H

#include "base/text.h"
#include "engine/backend/backend.h"

/* What f is taken on. A cell's coordinates have a symbol each, and a segment's share the first. A kernel
 * in double words makes its own, in the terms of word_source.c. */
typedef enum zs_inputs { ZS_AT_POINTS, ZS_ON_CELLS, ZS_ON_SEGMENTS, ZS_IN_DOUBLE_WORDS } zs_inputs;

/* A kernel that calls f. Its file defines the kernel zs_kernel, in the terms of kernels/function.cu. */
typedef struct zs_kernel_file {
    const char *name;
    const char *const
        *files; /* from zs_embed: it and what it includes beyond the engine's own; may be NULL */
    int side;   /* it wants f on this many points along each axis, and can also do with one */
    zs_inputs inputs;
    const char *macros; /* Lines that go before the file; may be NULL. */
} zs_kernel_file;

extern const zs_kernel_file zs_classify_file, zs_classify_list_file, zs_enclose_file, zs_sift_file,
    zs_prune_file, zs_words_file;
extern const char *const zs_engine_kernel_files[];

/* ---- kernel_files.c ---- */

/* The runner and the body of each loop or task kernel, by its zs_kernel_id. */
extern const zs_kernel_file zs_portable_files[ZS_KERNEL_COUNT];

/* The tuned kernels that stand in for some of those. */
extern const zs_kernel_file zs_all_corners_file, zs_interpolate_file, zs_walk_file, zs_march_tree_file;

/* How a kernel runs the tape. All give the same results. */
typedef enum zs_layout {
    ZS_LAYOUT_STENCIL,    /* a thread takes all the points, and computes once what they share */
    ZS_LAYOUT_POINT,      /* a thread takes one point */
    ZS_LAYOUT_INTERPRETED /* the same, reading the tape as data: quick to compile, and shared by all models */
} zs_layout;

/* The quickest layout that compiles in about a second or two, unless the environment variable
 * ZEROSIEVE_LAYOUT (stencil, point or interpreted) asks for one that the tape allows. */
zs_layout zs_layout_choose(const zs_backend *backend, const zs_kernel_file *file, zs_method method);

/* Reads only the model, its tapes and the dimension from the back end. The caller frees *source. */
zs_status zs_source_generate(const zs_backend *backend, const zs_kernel_file *file, zs_method method,
                             zs_layout layout, char **source);

/* Appends what precedes the kernel's file, for a method in double words. */
void zs_word_source_generate(zs_text *text, const zs_backend *backend, const zs_kernel_file *file,
                             zs_method method);

/* Appends the body of zs_evaluate, for a polynomial on bare forms that has no AA symbols. */
void zs_flat_write(zs_text *text, const zs_tape *tape, zs_rounding rounding, int dimension, int side,
                   zs_inputs inputs);

/* ---- compile.c ---- */

typedef struct zs_kernel_image {
    char *data; /* a cubin, or PTX for a card that is newer than NVRTC; the owner frees it */
    size_t size;
} zs_kernel_image;

/* Whether NVRTC's library can be found, without loading more than that takes. */
zs_status zs_nvrtc_load(void);

/* Text that tells NVRTC's releases apart, or "none" if it does not load. */
const char *zs_nvrtc_version(void);

/* architecture is 10 major + minor. */
zs_status zs_source_compile(const char *source, const zs_kernel_file *file, int architecture,
                            zs_kernel_image *image);

/* ---- together.c ---- */

enum { ZS_LONGEST_AGENDA = 5 };

/* Kernels that a job is likely to want. A wrong guess costs only time. */
typedef struct zs_agenda {
    struct zs_agenda_item {
        const zs_kernel_file *file;
        zs_method method;
    } kernels[ZS_LONGEST_AGENDA];
    int count;
} zs_agenda;

/* zs_source_compile. Meanwhile other cores put those of the agenda in the cache, if they are missing. */
zs_status zs_source_compile_beside(const zs_backend *backend, const zs_agenda *others, const char *source,
                                   const zs_kernel_file *file, int architecture, zs_kernel_image *image);

/* ---- cache.c. The cache only saves time, so it reports no errors. ---- */

/* Everything that an image depends on, as text; NULL when out of memory. The caller frees it. */
char *zs_cache_key(const char *source, const zs_kernel_file *file, int architecture);
uint64_t zs_cache_checksum(const char *data, size_t size);
bool zs_cache_is_on(void);
bool zs_cache_read(const char *key, zs_kernel_image *image);
void zs_cache_write(const char *key, zs_kernel_image image);

#endif
