#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/spelling.h"
#include "cli/timing.h"

static char failure[2048];
static bool quiet;

void set_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
}

void print_failure(int rank) {
    const char *cause = failure[0] ? failure : zs_error_message();
    quiet = false;
    if (rank < 0)
        note("%s", cause);
    else
        note("rank %d: %s", rank, cause);
    failure[0] = 0;
}

void keep_quiet(void) {
    quiet = true;
}

void note(const char *format, ...) {
    if (quiet) return;
    char text[2 * sizeof failure];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    clear_progress();
    (void)fflush(stdout);
    (void)fprintf(stderr, "zerosieve: %s\n", text);
}

/* ---- Did you mean. ---- */

void suggestion_offer(suggestion *s, const char *name) {
    const size_t typed = strlen(s->word), known = strlen(name);
    const bool shortened = typed >= 3 && typed < known && strncmp(s->word, name, typed) == 0;
    const size_t edits = shortened ? 1 : zs_edit_distance(s->word, typed, name, known);
    if (edits > (typed > 4 ? 2 : 1) || edits >= known || (s->best && edits >= s->edits)) return;
    s->best = name;
    s->edits = edits;
}

/* ---- Progress. ---- */

enum { QUIET_MS = 1000, TERMINAL_PERIOD_MS = 100, LOG_PERIOD_MS = 10000 };

static double next_progress_ms;
static int progress_columns; /* of the line now on the terminal */

bool show_progress(const zs_progress *progress, void *user) {
    (void)user;
    const double now = now_ms();
    if (next_progress_ms == 0) next_progress_ms = now + QUIET_MS;
    if (quiet || now < next_progress_ms) return true;
    const bool terminal = isatty(STDERR_FILENO);
    next_progress_ms = now + (terminal ? TERMINAL_PERIOD_MS : LOG_PERIOD_MS);
    const int percent = progress->total ? (int)(100 * (double)progress->done / (double)progress->total) : 100;
    char work[48] = "rendering";
    if (progress->level >= 0)
        (void)snprintf(work, sizeof work, "level %d of %d", progress->level, progress->last_level);
    const size_t end = strlen(work);
    (void)snprintf(work + end, sizeof work - end, ", %3d%%", percent);
    const int printed = fprintf(stderr, "%szerosieve: %-*s%s", terminal ? "\r" : "", terminal ? 22 : 0,
                                progress->level == -2   ? "writing"
                                : progress->level == -3 ? "searching"
                                : progress->level == -4 ? "meshing"
                                                        : work,
                                terminal ? " " : "\n");
    if (terminal && printed > progress_columns) progress_columns = printed;
    return true;
}

void clear_progress(void) {
    if (progress_columns > 0) (void)fprintf(stderr, "\r%*s\r", progress_columns, "");
    progress_columns = 0;
}
