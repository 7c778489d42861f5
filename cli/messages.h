/* Everything that the program says on standard error: failures, notes and progress. */
#ifndef ZS_CLI_MESSAGES_H
#define ZS_CLI_MESSAGES_H

#include "zerosieve/engine.h"

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* The program's functions fail as the library's do: they return a status, and main prints the cause. */
#define FAIL(status, ...) (set_failure(__VA_ARGS__), (status))
#define REFUSE(...) FAIL(ZS_BAD_INPUT, __VA_ARGS__)
#define FAIL_MEMORY() FAIL(ZS_OUT_OF_MEMORY, "out of memory")
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const zs_status tried = (call);                                                                      \
        if (tried != ZS_OK) return tried;                                                                    \
    } while (0)

void set_failure(const char *format, ...) PRINTF_LIKE;

/* Prints the cause that set_failure was given, or else the library's, and forgets it. It names the rank
 * unless that is negative. */
void print_failure(int rank);

/* No notes and no progress from now on, but a failure is still printed. */
void keep_quiet(void);

void note(const char *format, ...) PRINTF_LIKE;

/* Finds the likeliest meaning of a mistyped word: start with {.word = ...}, and offer each known name. */
typedef struct suggestion {
    const char *word;
    const char *best; /* NULL while no name is near enough */
    size_t edits;
} suggestion;

void suggestion_offer(suggestion *s, const char *name);

/* For zs_options.progress. Silent during the first second; then a line that is rewritten on a terminal, and
 * elsewhere a new line now and then. */
bool show_progress(const zs_progress *progress, void *user);

/* Takes that line off the terminal, before anything else is printed there. */
void clear_progress(void);

#endif
