/* What the files of the solve command share. */
#ifndef ZS_CLI_COMMANDS_SOLVE_H
#define ZS_CLI_COMMANDS_SOLVE_H

#include "cli/options.h"

/* A condition as it was typed. */
typedef struct typed_condition {
    zs_condition_kind kind;
    const char *text; /* without its places */
} typed_condition;

typedef struct solve_request {
    const char *source, *conductivity, *exact;     /* or NULL */
    typed_condition conditions[ZS_BOUNDARIES + 1]; /* the last is for all that have none */
    zs_norm norm;
    zs_solve_method method;
    int max_cycles;
    bool has_slice, has_isolines;
    zs_slice_options slice; /* only what was given */
} solve_request;

extern const option solve_options[];
extern const choice method_choice, norm_choice;

/* By zs_boundary, and by zs_condition_kind. */
extern const char *const boundary_words[], *const condition_words[];

/* The formulas of a request as models, and the options that borrow them. */
typedef struct problem {
    zs_solve_options options;
    zs_quantity exact;
    zs_model *models[3 + 2 * (ZS_BOUNDARIES + 1)];
    int model_count;
} problem;

/* Also refuses a --param that neither they nor the shape have. Release *p on failure too. */
zs_status read_problem(problem *p, const request *r, const zs_model *shape);
void release_problem(problem *p);

#endif
