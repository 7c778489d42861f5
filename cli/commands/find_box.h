/* A box for a command that was given none. */
#ifndef ZS_CLI_COMMANDS_FIND_BOX_H
#define ZS_CLI_COMMANDS_FIND_BOX_H

#include "zerosieve/zerosieve.h"

#define BOX_IS_REQUIRED "--box is required: say where to look, as in --box -2:2"

typedef struct box_text {
    char text[320];
} box_text;

/* In the form that --box takes. Returns found->text. */
const char *write_box(box_text *found, int dimension, const double lo[3], const double hi[3]);

/* Unless options has a box, finds one that holds the solid, or failing that, in 2D and 3D, the set `least`,
 * and says so. options->box then points into *found. */
zs_status find_missing_box(zs_options *options, box_text *found, const zs_model *model, zs_set least);

/* The same for a box that holds every zero of one of the equations, and so all their common roots. */
zs_status find_box_of_roots(zs_options *options, box_text *found, zs_model *const *equations, size_t count);

#endif
