/* zerosieve --man: the help of every command, in the macros of man(7). */
#include <stdio.h>

#include "cli/command.h"

/* Hyphens and quotes stay the characters that a shell takes, and no line can be read as a request. */
static void print_escaped(const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) (void)fputs("\\&", stdout);
        switch (*at) {
        case '\\': (void)fputs("\\e", stdout); break;
        case '-': (void)fputs("\\-", stdout); break;
        case '\'': (void)fputs("\\(aq", stdout); break;
        case '^': (void)fputs("\\(ha", stdout); break;
        case '~': (void)fputs("\\(ti", stdout); break;
        default: putchar(*at);
        }
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    (void)fputs(before, stdout);
    print_escaped(text);
    (void)fputs(after, stdout);
}

static void print_option(const option *o) {
    (void)fputs(".TP\n", stdout);
    if (o->alias) print_between("\\fB", o->alias, "\\fR, ");
    print_between("\\fB", o->name, "\\fR");
    if (o->value) print_between(" \\fI", o->value, "\\fR");
    print_between("\n", o->help, "\n");
}

static void print_shared_options(const command *const *commands) {
    for (const option *o = all_options; o->name; o++) {
        print_option(o);
        const char *joint = ".br\n(";
        for (const command *const *c = commands; *c; c++)
            if (o->commands & (*c)->bit) {
                print_between(joint, (*c)->name, "");
                joint = ", ";
            }
        puts(")");
    }
}

static void print_command(const command *c) {
    print_between(".SS zerosieve ", c->name, " ");
    print_between("", c->usage, "\n");
    print_between("", c->details, "");
    for (const option *o = c->options; o && o->name; o++)
        if (o->commands & c->bit) print_option(o);
    print_between(".PP\n.EX\n", c->examples, ".EE\n");
}

void print_man_page(const command *const *commands) {
    printf(".TH ZEROSIEVE 1 \"\" \"zerosieve %s\"\n.nh\n.ad l\n"
           ".SH NAME\nzerosieve \\- mesh, plot, ray trace and measure implicit functions, missing no zero\n"
           ".SH SYNOPSIS\n.B zerosieve\n.I COMMAND MODEL\n.RI [ options ]\n"
           ".br\n.B zerosieve\n.BR \\-\\-help \" | \" \\-\\-version \" | \" \\-\\-man \" | \" "
           "\"\\-\\-completion bash\" | zsh | fish\n",
           zs_version());
    print_between(".SH DESCRIPTION\n", about_zerosieve, ".PP\n");
    print_escaped(about_models);
    puts(".SH COMMANDS\nEach is listed with the options that are its own.");
    for (const command *const *c = commands; *c; c++) print_command(*c);
    puts(".SH OPTIONS\nThese are shared by the commands in brackets.");
    print_shared_options(commands);
    puts(".SH EXIT STATUS\n0 when done, 2 for bad input or a limit, and 1 for any other failure.\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B ZEROSIEVE_CACHE\nThe folder of compiled GPU kernels; empty for none.\n"
         ".TP\n.B ZEROSIEVE_CACHE_MIB\nThe most that it holds; 512 by default.\n"
         ".TP\n.B ZEROSIEVE_NVRTC\nThe path of NVRTC's library, if it is not found by itself.\n"
         ".TP\n.B ZEROSIEVE_VULKAN_DEVICE\nThe number of the Vulkan device to use, as zerosieve devices "
         "lists it.\n"
         ".SH SEE ALSO\nThe manual, in share/doc/zerosieve under the prefix of the installation.");
}
