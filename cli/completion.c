/* zerosieve --completion: scripts that complete commands, options and their words, for three shells. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/messages.h"

/* What may follow an option that takes a value. */
typedef struct value {
    const char *const *words; /* or NULL */
    bool is_file;
} value;

typedef struct shell {
    const char *name;
    const char *start, *middle, *end; /* before, between and after the commands and their options */
    void (*offer_command)(const command *c);
    void (*begin_options)(const command *c);
    void (*offer_option)(const command *c, const option *o, const char *name, value v);
    const char *end_options;
} shell;

static void print_words(const char *const *words) {
    for (const char *const *word = words; *word; word++) printf("%s%s", word == words ? "" : " ", *word);
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

/* ---- bash, which offers files where nothing else matches. ---- */

static void bash_command(const command *c) {
    printf(" %s", c->name);
}

static void bash_begin(const command *c) {
    printf("    %s)\n", c->name);
}

static void bash_option(const command *c, const option *o, const char *name, value v) {
    (void)c;
    (void)o;
    printf("        names+=' %s'\n", name);
    if (!v.words) return;
    printf("        [[ $before == %s ]] && words='", name);
    print_words(v.words);
    puts("'");
}

static const shell bash = {
    "bash",
    "_zerosieve() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} names= words=\n"
    "    if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then "
    "before=${COMP_WORDS[COMP_CWORD-2]}; fi\n"
    "    ((COMP_CWORD == 1)) && words='--help --version",
    "'\n    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n",
    "    esac\n"
    "    [[ -z $words && $word == -* ]] && words=$names\n"
    "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
    "}\n"
    "complete -o default -F _zerosieve zerosieve zerosieve-mpi\n",
    bash_command,
    bash_begin,
    bash_option,
    "        ;;\n"};

/* ---- zsh. The script serves both as a file on fpath and through eval. ---- */

static void zsh_command(const command *c) {
    printf("        '%s:", c->name);
    print_quoted(c->summary, "\\");
    puts("'");
}

static void zsh_begin(const command *c) {
    printf("    %s) _arguments \\\n", c->name);
}

static void zsh_option(const command *c, const option *o, const char *name, value v) {
    (void)c;
    printf("        '*%s%s[", name, o->value && name[1] == '-' ? "=" : "");
    print_quoted(o->help, "\\[]:");
    putchar(']');
    if (o->value) {
        putchar(':');
        print_quoted(o->value, "\\:");
        printf(v.is_file ? ":_files" : ":");
    }
    if (v.words) {
        putchar('(');
        print_words(v.words);
        putchar(')');
    }
    puts("' \\");
}

static const shell zsh = {"zsh",
                          "#compdef zerosieve zerosieve-mpi\n"
                          "_zerosieve() {\n"
                          "    local -a known=(\n",
                          "    )\n"
                          "    if ((CURRENT == 2)); then _describe command known; return; fi\n"
                          "    shift words; ((CURRENT--))\n"
                          "    case $words[1] in\n",
                          "    esac\n"
                          "}\n"
                          "if [[ $funcstack[1] == _zerosieve ]]; then _zerosieve \"$@\"\n"
                          "else compdef _zerosieve zerosieve zerosieve-mpi; fi\n",
                          zsh_command,
                          zsh_begin,
                          zsh_option,
                          "        '*:model:_files' ;;\n"};

/* ---- fish. ---- */

static void fish_command(const command *c) {
    printf("complete -c zerosieve -f -n __fish_use_subcommand -a %s -d '", c->name);
    print_quoted(c->summary, "\\");
    puts("'");
}

static void fish_begin(const command *c) {
    printf("# %s\n", c->name);
}

static void fish_option(const command *c, const option *o, const char *name, value v) {
    const bool is_long = name[1] == '-';
    printf("complete -c zerosieve -n '__fish_seen_subcommand_from %s' %s %s", c->name, is_long ? "-l" : "-s",
           name + 1 + is_long);
    if (o->value) printf(v.is_file ? " -r" : " -x");
    if (v.words) {
        printf(" -a '");
        print_words(v.words);
        putchar('\'');
    }
    printf(" -d '");
    print_quoted(o->help, "\\");
    puts("'");
}

static const shell fish = {"fish", "", "", "", fish_command, fish_begin, fish_option, ""};

/* ---- All three. ---- */

static zs_status offer(const shell *s, const command *c, const option *o) {
    request scratch;
    const zs_status status = parse_arguments(&scratch, c, 0, NULL);
    if (status == ZS_OK) {
        const value v = {option_words(o, &scratch), o->value && strcmp(o->value, "FILE") == 0};
        s->offer_option(c, o, o->name, v);
        if (o->alias) s->offer_option(c, o, o->alias, v);
    }
    request_free(&scratch);
    return status;
}

zs_status print_completion(const command *const *commands, const char *name) {
    static const shell *const shells[] = {&bash, &zsh, &fish, NULL};
    const shell *const *found = shells;
    while (*found && strcmp((*found)->name, name) != 0) found++;
    const shell *s = *found;
    if (!s) return REFUSE("--completion takes one word: bash, zsh or fish");
    (void)fputs(s->start, stdout);
    for (const command *const *c = commands; *c; c++) s->offer_command(*c);
    (void)fputs(s->middle, stdout);
    for (const command *const *c = commands; *c; c++) {
        s->begin_options(*c);
        for (const option *o = NULL; (o = next_option(*c, o));)
            if (o->commands & (*c)->bit) TRY(offer(s, *c, o));
        (void)fputs(s->end_options, stdout);
    }
    (void)fputs(s->end, stdout);
    return ZS_OK;
}
