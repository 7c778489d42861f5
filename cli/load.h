/* From MODEL and the options to a model and an engine. Each way of reading a model also refuses a request
 * that would write over one of the model's files, or write one file twice. */
#ifndef ZS_CLI_LOAD_H
#define ZS_CLI_LOAD_H

#include "cli/options.h"

/* Reads text with the request's parameters. name is what messages call it, or NULL. */
zs_status parse_model(zs_model **out, const request *r, const char *text, const char *name);

/* Reads a MODEL word: a formula, the path of a file, or "-". */
zs_status load_model(zs_model **out, const request *r, const char *word);

/* The same for a command that takes exactly one MODEL. */
zs_status load_only_model(zs_model **out, const request *r);

typedef struct equations {
    zs_model *models[3];
    size_t count;
} equations;

/* The same for a MODEL that may hold several equations. */
zs_status load_equations(equations *out, const request *r);

/* The request's options, and what the model declares where they are silent. The box may still be NULL and the
 * level unset. The dimension is that of the box if it has several ranges, else the model's. */
zs_options declared_options(const request *r, const zs_model *model);

/* The same, with the default level if need be. A dimension of 0 is left to them. */
zs_options options_for(const request *r, const zs_model *model, int dimension);

#endif
