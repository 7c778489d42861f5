/* The process of zerosieve. */
#include "cli/process.h"

#include "cli/messages.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI changes them */
void process_start(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
}

const zs_team *process_team(void) {
    return NULL;
}

int process_threads(void) {
    return 0;
}

int process_end(int code) {
    if (code) print_failure(-1);
    return code;
}
