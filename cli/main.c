/* The zerosieve program: picks the command, and turns its outcome into a message and an exit status. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/messages.h"
#include "cli/process.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_REFUSED = 2 };

static const command *const commands[] = {&cells_command,   &mesh_command,
                                          &contour_command, &measure_command,
                                          &bound_command,   &roots_command,
                                          &plot_command,    &render_command,
                                          &view_command,    &solve_command,
                                          &bench_command,   &spirv_command,
                                          &devices_command, NULL};

static zs_status find_command(const char *name, const command **out) {
    suggestion near = {.word = name};
    for (const command *const *c = commands; *c; c++) {
        *out = *c;
        if (strcmp(name, (*c)->name) == 0) return ZS_OK;
        suggestion_offer(&near, (*c)->name);
    }
    suggestion_offer(&near, "--help");
    suggestion_offer(&near, "--version");
    suggestion_offer(&near, "--completion");
    if (near.best) return REFUSE("unknown command '%s'; did you mean %s?", name, near.best);
    return REFUSE("unknown command '%s'; a command comes first, and zerosieve --help lists them", name);
}

/* Three commands can go in pieces, and so be shared among ranks. Rank 0 runs the others alone. */
static zs_status run(const command *c, request *r) {
    if (!(c->bit & (FOR_CELLS | FOR_MESH | FOR_MEASURE))) return process_follows() ? ZS_OK : c->run(r);
    r->engine.flags |= ZS_IN_PIECES;
    r->engine.team = process_team();
    r->mesh.keep_beside = r->output;
    if (!r->engine.threads) r->engine.threads = process_threads();
    if (process_follows()) r->explain = false;
    if (process_team() && r->model_count && strcmp(r->models[0], "-") == 0)
        return REFUSE("only one rank could read a model from standard input; give a file that all can read");
    return c->run(r);
}

static zs_status dispatch(int count, char **words) {
    if (count <= 0)
        return REFUSE(
            "no command\nusage: zerosieve COMMAND MODEL [--box LO:HI] [options]; see zerosieve --help");
    if (strcmp(words[0], "--version") == 0) {
        printf("zerosieve %s\n", zs_version());
        return ZS_OK;
    }
    if (strcmp(words[0], "--man") == 0) {
        print_man_page(commands);
        return ZS_OK;
    }
    if (strcmp(words[0], "--completion") == 0) return print_completion(commands, count == 2 ? words[1] : "");
    const bool help =
        strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        print_overview(commands);
        return ZS_OK;
    }
    const command *c;
    TRY(find_command(words[help ? 1 : 0], &c));
    request r = {.help = true};
    zs_status status = help ? ZS_OK : parse_arguments(&r, c, count - 1, words + 1);
    if (status == ZS_OK && r.help)
        print_help(c);
    else if (status == ZS_OK)
        status = run(c, &r);
    request_free(&r);
    return status;
}

static zs_status finish_output(void) {
    if (fflush(stdout) != 0)
        return FAIL(ZS_IO_ERROR, "writing to standard output failed: %s", strerror(errno));
    return ferror(stdout) ? FAIL(ZS_IO_ERROR, "writing to standard output failed") : ZS_OK;
}

static int exit_status(zs_status status) {
    switch (status) {
    case ZS_OK: return EXIT_DONE;
    case ZS_BAD_INPUT:
    case ZS_LIMIT:
    case ZS_UNSUPPORTED:
    case ZS_NO_DEVICE: return EXIT_REFUSED;
    case ZS_OUT_OF_MEMORY:
    case ZS_DEVICE_ERROR:
    case ZS_IO_ERROR:
    case ZS_CANCELLED: break;
    }
    return EXIT_FAILED;
}

/* A stream that the caller closed would lend its number to the next file opened, and messages would land in
 * that file. Opened the wrong way round, it still fails as a closed one does. */
static void occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    process_start(&argc, &argv);
    /* A closed pipe and a limit on file size are then errors with a message, like any other failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    zs_status status = dispatch(argc - 1, argv + 1);
    if (status == ZS_OK) status = finish_output();
    return process_end(exit_status(status));
}
