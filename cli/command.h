/* The commands, each in a file of its own. */
#ifndef ZS_CLI_COMMAND_H
#define ZS_CLI_COMMAND_H

#include "cli/options.h"

typedef struct command {
    const char *name;
    unsigned bit;         /* FOR_CELLS and so on */
    const char *usage;    /* what follows its name */
    const char *summary;  /* one line */
    const char *details;  /* whole lines, before the options */
    const char *examples; /* whole lines, after them */
    zs_status (*run)(const request *r);
    const option *options; /* those that are not in all_options, or NULL */
    size_t own_size;       /* of what they fill in */
} command;

/* Walks all_options and then the command's own: start with NULL, which also marks the end. */
const option *next_option(const command *c, const option *o);

extern const command render_command, view_command, solve_command, devices_command, spirv_command;
extern const command cells_command, mesh_command, contour_command, measure_command, bound_command,
    roots_command, plot_command, bench_command;

/* Reads the words that follow the command's name. Release *r with request_free, on failure too. */
zs_status parse_arguments(request *r, const command *c, int count, char **words);
void request_free(request *r);

/* commands ends with NULL. */
void print_overview(const command *const *commands);
void print_help(const command *c);
void print_man_page(const command *const *commands);
/* shell is bash, zsh or fish. */
zs_status print_completion(const command *const *commands, const char *shell);

/* What help and the man page both say, in whole lines. */
extern const char about_zerosieve[], about_models[];

#endif
