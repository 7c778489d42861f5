/* From the words of the command line to a request. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"
#include "cli/command.h"
#include "cli/messages.h"

static bool is_named(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

const option *next_option(const command *c, const option *o) {
    o = o ? o + 1 : all_options;
    if (o->name) return o;
    return o->commands == END_OF_ALL_OPTIONS ? c->options : NULL;
}

/* The option that word is, with or without "=VALUE", and the command's own if there are two; or NULL. */
static const option *find_option(const command *c, const char *word) {
    const size_t length = strcspn(word, "=");
    const option *found = NULL;
    for (const option *o = NULL; (o = next_option(c, o));)
        if ((is_named(o->name, word, length) || is_named(o->alias, word, length)) &&
            (!found || o->commands & c->bit))
            found = o;
    return found;
}

/* Formulas may begin with minus signs too. So a word is taken for a mistyped option only if it is two dashes
 * and a name, or a known option with one dash in place of two. */
static bool looks_like_option(const command *c, const char *word) {
    const size_t length = strcspn(word, "=");
    for (const option *o = NULL; (o = next_option(c, o));)
        if (is_named(o->name + 1, word, length)) return true;
    if (length < 4 || strncmp(word, "--", 2) != 0 || !isalpha((unsigned char)word[2]) ||
        !isalpha((unsigned char)word[3]))
        return false;
    for (size_t i = 4; i < length; i++)
        if (!isalnum((unsigned char)word[i]) && word[i] != '-' && word[i] != '_') return false;
    return true;
}

static zs_status refuse_unknown(const command *c, const char *word) {
    char typed[64];
    (void)snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    suggestion near = {.word = typed + strspn(typed, "-")};
    for (const option *o = NULL; (o = next_option(c, o));)
        if (o->commands & c->bit) suggestion_offer(&near, o->name + 2);
    if (near.best) return REFUSE("unknown option %s; did you mean --%s?", typed, near.best);
    return REFUSE("unknown option %s; see zerosieve %s --help", typed, c->name);
}

/* Applies the option at words[*at], and moves *at to the last word that it takes. */
static zs_status apply_option(request *r, const command *c, const option *o, char **words, int count,
                              int *at) {
    const char *name = is_named(o->alias, words[*at], strcspn(words[*at], "=")) ? o->alias : o->name;
    const char *equals = strchr(words[*at], '=');
    if (!(o->commands & c->bit))
        return REFUSE("%s is not an option of %s; see zerosieve %s --help", name, c->name, c->name);
    if (!o->value) return equals ? REFUSE("%s takes no value", name) : o->apply(r, NULL);
    if (equals) return o->apply(r, equals + 1);
    if (*at + 1 == count || find_option(c, words[*at + 1]))
        return REFUSE("%s needs a value: %s %s", name, name, o->value);
    return o->apply(r, words[++*at]);
}

static bool asks_for_help(int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) return true;
    return false;
}

zs_status parse_arguments(request *r, const command *c, int count, char **words) {
    *r = (request){.models = calloc((size_t)count + 1, sizeof *r->models),
                   .parameters = calloc((size_t)count + 1, sizeof *r->parameters),
                   .own = calloc(c->own_size + 1, 1),
                   .engine = zs_default_options(),
                   .mesh = zs_default_mesh_options(),
                   .write = zs_default_write_options(),
                   .help = asks_for_help(count, words)};
    if (!r->models || !r->parameters || !r->own) return FAIL_MEMORY();
    if (r->help) return ZS_OK; /* whatever else is wrong with the line */
    r->engine.progress = r->write.progress = show_progress;

    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        const option *o = options_ended ? NULL : find_option(c, words[at]);
        if (o)
            TRY(apply_option(r, c, o, words, count, &at));
        else if (!options_ended && strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!options_ended && looks_like_option(c, words[at]))
            return refuse_unknown(c, words[at]);
        else
            r->models[r->model_count++] = words[at];
    }
    const bool automatic = r->mesh.flags & ZS_MESH_AUTO_LEVEL;
    if (automatic && c->bit != FOR_MESH)
        return REFUSE("--level auto is for mesh; give %s a whole number", c->name);
    if (r->mesh.plain && (automatic || r->unresolved))
        return REFUSE("%s needs the proof, which --plain skips", automatic ? "--level auto" : "--unresolved");
    if ((r->engine.level >= 0 || automatic) && r->engine.cell_size > 0)
        return REFUSE("give --level or --cell, not both");
    if (r->write.ascii && !r->output && !r->unresolved)
        return REFUSE("--ascii needs a file to write: add -o FILE");
    if (r->write.units != ZS_UNITS_MILLIMETRE && !zs_path_has_extension(r->output, ".3mf") &&
        !zs_path_has_extension(r->output, ".svg"))
        note("note: --units has no effect here: only .3mf and .svg files name their units");
    return ZS_OK;
}

void request_free(request *r) {
    free(r->models);
    free(r->parameters);
    free(r->own);
}
