/* Taking apart the words of the command line. */
#ifndef ZS_CLI_SYNTAX_H
#define ZS_CLI_SYNTAX_H

#include "zerosieve/model.h"

/* How much of the text comes before its first comma outside brackets: all of it, if there is none. */
size_t length_to_comma(const char *text);

/* Where the name of NAME=VALUE starts, and its length. */
const char *name_in(const char *setting, size_t *length);

/* Whether the model has a parameter of that name. If so, *value gets its default, unless value is NULL. */
bool has_parameter(const zs_model *model, const char *name, size_t length, double *value);

#endif
