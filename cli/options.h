/* The options of the command line, listed once: parsing, help and suggestions all read these tables. */
#ifndef ZS_CLI_OPTIONS_H
#define ZS_CLI_OPTIONS_H

#include "cli/decimal.h"
#include "zerosieve/zerosieve.h"

/* A bit for each command. */
enum {
    FOR_CELLS = 1,
    FOR_MESH = 2,
    FOR_BOUND = 4,
    FOR_BENCH = 8,
    FOR_MEASURE = 32,
    FOR_CONTOUR = 64,
    FOR_ROOTS = 128,
    FOR_PLOT = 256,
    FOR_RENDER = 512,
    FOR_VIEW = 1024,
    FOR_SOLVE = 2048,
    FOR_DEVICES = 4096,
    FOR_SPIRV = 8192
};

enum { GIVEN_FORMS = 1, GIVEN_ROUNDING = 2, GIVEN_PRECISION = 4, GIVEN_THREADS = 8 };

/* What the user asked for. Its strings are those of argv. */
typedef struct request {
    const char **models; /* the words that are not options */
    size_t model_count;
    const char **parameters;
    size_t parameter_count;
    uint64_t read_flags;
    zs_options engine;
    zs_mesh_options mesh;
    zs_write_options write;
    const char *output;     /* or NULL */
    const char *unresolved; /* the file for those cells, or NULL */
    char **frames;          /* the numbered files that `output` stands for, if there are any */
    size_t frame_count;
    double tolerance;       /* 0 unless it was given */
    int repeat;             /* 0 unless it was given */
    int width, height;      /* of a picture; 0 unless they were given */
    zs_float_format format; /* all zero unless --precision named one */
    unsigned given;         /* those options, where it matters that they were typed */
    bool json, help, explain;
    void *own; /* what the command's own options fill in; it starts as zeros */
} request;

typedef struct option {
    const char *name, *alias; /* such as "--output" and "-o"; most have no alias */
    const char *value;        /* what help calls it; NULL for a switch */
    unsigned commands;
    const char *help;
    zs_status (*apply)(request *r, const char *value);
} option;

/* Those that commands share. A table ends with a NULL name, and this one with these `commands` too. */
extern const option all_options[];
enum { END_OF_ALL_OPTIONS = 1 };

/* ---- Reading values. `name` is the option's. ---- */

typedef struct choice {
    const char *option;
    const char *words[7]; /* in the order of the library's enum, then NULL */
} choice;

/* The words that an option chooses among, ending in NULL; or NULL if it has no list. It finds out by applying
 * the option to a request that is then good only for request_free. */
const char *const *option_words(const option *o, request *scratch);

zs_status parse_choice(const choice *c, const char *text, int *index);
zs_status parse_integer(const char *name, const char *text, int least, int most, int *out);

/* The greatest double that is not above a constant formula. */
zs_status parse_positive(const char *name, const char *noun, const char *text, double *value);

/* The words for the library's choices, as the options take them and reports print them. */
const char *forms_name(zs_forms forms);
const char *rounding_name(zs_rounding rounding);
const char *precision_name(zs_precision precision);
const char *device_name(zs_device device);

/* The name of the format, unless that is all zero, or else of the precision. */
number_text precision_text(zs_precision precision, zs_float_format format);

#endif
