/* Whether the program runs alone or as a rank of an MPI job. Each program links one of the files in process/.
 */
#ifndef ZS_CLI_PROCESS_H
#define ZS_CLI_PROCESS_H

#include "zerosieve/engine.h"

void process_start(int *argc, char ***argv);

/* NULL for a program that is alone. */
const zs_team *process_team(void);

/* This rank's share of the cores, or 0 for all that it may use. */
int process_threads(void);

/* Prints the failure if code is not 0, and returns the status to exit with. */
int process_end(int code);

/* A worker rank takes part, but leaves files and reports to rank 0. */
static inline bool process_follows(void) {
    return process_team() && process_team()->member > 0;
}

#endif
