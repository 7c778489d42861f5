/* From MODEL and the options to a model and an engine. */
#ifndef ZS_CLI_LOAD_H
#define ZS_CLI_LOAD_H

#include "cli/options.h"

/* Reads text with the request's parameters. name is what messages call it, or NULL. */
zs_status parse_model(zs_model **out, const request *r, const char *text, const char *name);

/* Reads a MODEL word: a formula, the path of a file, or "-". */
zs_status load_model(zs_model **out, const request *r, const char *word);

/* The same for a command that takes exactly one MODEL, and needs a box. */
zs_status load_only_model(zs_model **out, const request *r);

/* The number of ranges in box if there are several, else the model's dimension, which is 1 for a constant. */
int dimension_of(const zs_model *model, const char *box);

/* The request's options for that dimension, with its default level if none was given. */
zs_options options_for(const request *r, int dimension);

#endif
