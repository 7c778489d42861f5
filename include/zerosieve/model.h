/* Models: the function f. A model never changes, so threads and engines may share one. */
#ifndef ZEROSIEVE_MODEL_H
#define ZEROSIEVE_MODEL_H

#include "zerosieve/core.h"
#include "zerosieve/expr.h"

typedef struct zs_model zs_model;

typedef zs_expr (*zs_function)(zs_expr x, zs_expr y, zs_expr z, void *user);

/* Calls function once and keeps the expression that it returns. The first mistake made inside the
 * callback comes back from here. Release *out with zs_model_destroy. */
ZS_API zs_status zs_model_trace(zs_model **out, zs_function function, void *user);

typedef enum zs_syntax {
    ZS_SYNTAX_AUTO = 0, /* by the file's extension, or else by the look of the text */
    ZS_SYNTAX_FORMULA = 1,
    ZS_SYNTAX_VM = 2
} zs_syntax;

typedef struct zs_read_options {
    uint32_t initialised;
    zs_syntax syntax;
    const char *name; /* what messages call the text; NULL for the file's path, or for nothing */
    /* "NAME=VALUE" strings, VALUE being a constant formula. Each NAME becomes a parameter with that
     * default, in place of any definition that the text gives it. It is an error if the text
     * neither declares nor uses it. */
    const char *const *parameters;
    size_t parameter_count;
    /* Where the relative paths of field("FILE") start. With one, the text may read any file that the process
     * can. With NULL, zs_model_parse opens no file, and zs_model_load takes the folder of its path. */
    const char *folder;
    uint64_t flags; /* any of those below */
} zs_read_options;

/* A t that the text uses without defining it is a parameter, the time, whose default is 0. */
#define ZS_READ_TIME 1u
/* Those of `parameters` that the text has no use for are passed over. */
#define ZS_READ_SPARE_PARAMETERS 2u

static inline zs_read_options zs_default_read_options(void) {
    zs_read_options options = {ZS_INITIALISED, ZS_SYNTAX_AUTO, NULL, NULL, 0, NULL, 0};
    return options;
}

/* Reads length bytes of UTF-8, or of the UTF-16 or UTF-32 that a byte-order mark declares. Borrows its
 * arguments for the call. Release *out with zs_model_destroy. */
ZS_API zs_status zs_model_parse(zs_model **out, const char *text, size_t length,
                                const zs_read_options *options);

/* The same from a file. The path "-" is standard input. */
ZS_API zs_status zs_model_load(zs_model **out, const char *path, const zs_read_options *options);

/* Engines made from the model keep it alive, so this may come before or after zs_engine_destroy. */
ZS_API void zs_model_destroy(zs_model *model);

/* 1, 2 or 3 for the last of x, y and z that f uses; 0 for a constant. */
ZS_API int zs_model_dimension(const zs_model *model);

/* How many operations one evaluation takes after simplification; 0 for a direct callback. */
ZS_API size_t zs_model_operations(const zs_model *model);

/* What the model's text declares, or NULL, -1 and 0 where it does not; zs_default_options_for takes all
 * three. The box is in the form of zs_options.box, with the text's names written out. The model owns it. */
ZS_API const char *zs_model_box(const zs_model *model);
ZS_API int zs_model_level(const zs_model *model);
ZS_API double zs_model_cell_size(const zs_model *model);

/* The tolerance that the text declares for meshes and contours, or 0. */
ZS_API double zs_model_tolerance(const zs_model *model);

typedef enum zs_relation {
    ZS_RELATION_NONE = 0,
    ZS_RELATION_EQUATION = 1,  /* a = b */
    ZS_RELATION_INEQUALITY = 2 /* a < b or a > b, strict or not */
} zs_relation;

/* Whether f is an equation or an inequality, alone or joined with others. Models from zs_equations_parse and
 * from .vm files have none. */
ZS_API zs_relation zs_model_relation(const zs_model *model);

/* The name of a parameter, counting from 0, or NULL past the last. The model owns it. Unless default_value is
 * NULL it gets the default, or a double beside it. */
ZS_API const char *zs_model_parameter(const zs_model *model, size_t index, double *default_value);

/* The colour that the text declares, as 0xRRGGBB, or -1. */
ZS_API int64_t zs_model_colour(const zs_model *model);

/* Encloses the value of a constant formula such as "2*pi/3", which must be defined. */
ZS_API zs_status zs_constant_parse(const char *text, double *lo, double *hi);

#endif
