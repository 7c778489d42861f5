/* The options of the command line, listed once: parsing, help and suggestions all read this table. */
#ifndef ZS_CLI_OPTIONS_H
#define ZS_CLI_OPTIONS_H

#include "zerosieve/zerosieve.h"

/* A bit for each command. */
enum {
    FOR_CELLS = 1,
    FOR_MESH = 2,
    FOR_BOUND = 4,
    FOR_BENCH = 8,
    FOR_MEASURE = 32,
    FOR_CONTOUR = 64,
    FOR_ROOTS = 128
};

/* What the user asked for. Its strings are those of argv. */
typedef struct request {
    const char **models; /* the words that are not options */
    size_t model_count;
    const char **parameters;
    size_t parameter_count;
    zs_options engine; /* with level -1 unless it was given */
    zs_mesh_options mesh;
    zs_write_options write;
    const char *output;     /* or NULL */
    const char *unresolved; /* the file for those cells, or NULL */
    double tolerance;       /* 0 unless it was given */
    int repeat;             /* 0 unless it was given */
    bool json, help;
} request;

typedef struct option {
    const char *name, *alias; /* such as "--output" and "-o"; most have no alias */
    const char *value;        /* what help calls it; NULL for a switch */
    unsigned commands;
    const char *help;
    zs_status (*apply)(request *r, const char *value);
} option;

/* Ends with a NULL name. */
extern const option all_options[];

/* The words for the library's choices, as the options take them and reports print them. */
const char *forms_name(zs_forms forms);
const char *rounding_name(zs_rounding rounding);
const char *precision_name(zs_precision precision);
const char *device_name(zs_device device);

#endif
