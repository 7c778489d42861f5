#include "cli/bench/peers.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/bench/python.h"
#include "cli/json.h"
#include "cli/messages.h"

/* ---- Running. ---- */

static void script_in(const char *folder, char script[PATH_MAX]) {
    (void)snprintf(script, PATH_MAX, "%s%s/all.py", *folder == '-' ? "./" : "", folder);
}

zs_status peers_check(const char *folder) {
    char script[PATH_MAX];
    script_in(folder, script);
    if (access(script, R_OK) == 0) return ZS_OK;
    return REFUSE("--peers takes the folder bench of zerosieve's source, but cannot read %.1500s: %s", script,
                  strerror(errno));
}

zs_status peers_run(char **text, const char *folder, const request *r) {
    char script[PATH_MAX], program[PATH_MAX] = "", level[16];
    script_in(folder, script);
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return FAIL(ZS_IO_ERROR, "cannot find this program's own file: %s", strerror(errno));
    (void)snprintf(level, sizeof level, "%d", r->engine.level);
    const char *const words[] = {"python3",
                                 script,
                                 "--zerosieve",
                                 program,
                                 "--device",
                                 device_name(r->engine.device),
                                 r->engine.level >= 0 ? "--level" : NULL,
                                 level,
                                 NULL};
    python_run run = {words, .shown = !r->json};
    const zs_status status = run_python(&run);
    *text = run.printed;
    return status == ZS_OK && run.failed ? FAIL(ZS_IO_ERROR, "a script of %.1500s failed", folder) : status;
}

/* ---- From Markdown to JSON. Each line has been made a string. ---- */

static const char *next_line(const char *line) {
    return line + strlen(line) + 1;
}

static bool is_heading(const char *line) {
    return strncmp(line, "## ", 3) == 0;
}

/* A cell is a number if it is only that, apart from commas between its digits. */
static void json_cell(const char *start, size_t length) {
    char cell[256], digits[256], *end;
    while (length && *start == ' ') {
        start++;
        length--;
    }
    while (length && start[length - 1] == ' ') length--;
    (void)snprintf(cell, sizeof cell, "%.*s", (int)length, start);
    size_t count = 0;
    for (const char *c = cell; *c; c++)
        if (*c != ',') digits[count++] = *c;
    digits[count] = '\0';
    const double number = strtod(digits, &end);
    if (count && !*end && isfinite(number))
        json_number(NULL, number, ROUND_NEAREST);
    else
        json_string(NULL, cell);
}

/* Returns the line after the table. The second line is the rule. */
static const char *json_table(const char *line, const char *end) {
    json_begin_array(NULL);
    for (int number = 0; line < end && *line == '|'; line = next_line(line), number++) {
        if (number == 1) continue;
        json_begin_array(NULL);
        for (const char *bar = line, *next; (next = strchr(bar + 1, '|')); bar = next)
            json_cell(bar + 1, (size_t)(next - bar - 1));
        json_end_array();
    }
    json_end_array();
    return line;
}

static void json_section(const char *heading, const char *end) {
    json_begin_object(NULL);
    json_string("name", heading + 3);
    json_begin_array("tables");
    for (const char *line = next_line(heading); line < end && !is_heading(line);)
        line = *line == '|' ? json_table(line, end) : next_line(line);
    json_end_array();
    json_begin_array("remarks");
    for (const char *line = next_line(heading); line < end && !is_heading(line); line = next_line(line))
        if (*line && *line != '|') json_string(NULL, line);
    json_end_array();
    json_end_object();
}

void json_peers(char *text) {
    const char *end = text + strlen(text);
    for (char *c = text; c < end; c++)
        if (*c == '\n') *c = '\0';
    json_begin_array("peers");
    for (const char *line = text; line < end; line = next_line(line))
        if (is_heading(line)) json_section(line, end);
    json_end_array();
}
