/* Running the scripts of the bench folder. */
#ifndef ZS_CLI_BENCH_PYTHON_H
#define ZS_CLI_BENCH_PYTHON_H

#include <stdio.h>

#include "zerosieve/core.h"

typedef struct python_run {
    const char *const *words; /* "python3", its arguments, and NULL */
    FILE *input;              /* a file to be its standard input, or NULL for the program's own */
    bool shown;               /* whether what it prints also goes to standard output as it comes */
    char *printed;            /* afterwards, what it printed or NULL; the caller frees it, on failure too */
    bool failed;              /* afterwards, whether it ended with anything but exit status 0 */
} python_run;

/* Waits for the script to end. ZS_IO_ERROR if python3 could not be run. */
zs_status run_python(python_run *run);

#endif
