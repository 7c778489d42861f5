/* Keeping what a command writes apart from what it reads. */
#ifndef ZS_CLI_OUTPUTS_H
#define ZS_CLI_OUTPUTS_H

#include "cli/options.h"

/* Refuses a request if two of its outputs are one file, or one of them is a file that the model was read
 * from. Standard output counts if it goes to a file. model may be NULL. */
zs_status check_distinct_outputs(const request *r, const zs_model *model);

#endif
