#include "cli/bench/python.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/messages.h"

/* Returns an errno. */
static int start(pid_t *child, const python_run *run, int output) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    if (run->input) error = posix_spawn_file_actions_adddup2(&actions, fileno(run->input), STDIN_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(child, run->words[0], &actions, NULL, (char *const *)run->words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return error;
}

static zs_status collect(python_run *run, int input) {
    enum { STEP = 4096 };
    for (size_t size = 0;;) {
        char *longer = realloc(run->printed, size + STEP + 1);
        if (!longer) return FAIL_MEMORY();
        run->printed = longer;
        const ssize_t got = read(input, longer + size, STEP);
        longer[size + (size_t)(got > 0 ? got : 0)] = '\0';
        if (got <= 0) return got ? FAIL(ZS_IO_ERROR, "cannot read from python3: %s", strerror(errno)) : ZS_OK;
        if (run->shown) {
            (void)fputs(longer + size, stdout);
            (void)fflush(stdout);
        }
        size += (size_t)got;
    }
}

static zs_status fail_to_run(int error) {
    return FAIL(ZS_IO_ERROR, "cannot run python3, which bench needs for -o and --peers: %s", strerror(error));
}

zs_status run_python(python_run *run) {
    int ends[2], ending = 0;
    pid_t child = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) return fail_to_run(errno);
    const int error = start(&child, run, ends[1]);
    (void)close(ends[1]);
    const zs_status status = error ? fail_to_run(error) : collect(run, ends[0]);
    (void)close(ends[0]);
    run->failed = error || waitpid(child, &ending, 0) < 0 || ending;
    return status;
}
