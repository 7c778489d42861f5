#include "cli/load.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/os/path.h"
#include "cli/messages.h"
#include "cli/outputs.h"

enum { DEFAULT_LEVEL_3D = 7, DEFAULT_LEVEL = 10 };

static zs_read_options read_options(const request *r, const char *name) {
    zs_read_options options = zs_default_read_options();
    options.name = name;
    options.flags = r->read_flags;
    options.parameters = r->parameters;
    options.parameter_count = r->parameter_count;
    return options;
}

/* Here and below, a count asks for up to three equations in place of one model. */
static zs_status parse(zs_model **out, size_t *count, const request *r, const char *text, const char *name) {
    zs_read_options options = read_options(r, name);
    options.folder = ".";
    return count ? zs_equations_parse(out, count, text, strlen(text), &options)
                 : zs_model_parse(out, text, strlen(text), &options);
}

/* Every model of every command comes through here before any work. A refusal destroys the models. */
static zs_status protect_inputs(zs_model **models, size_t *count, const request *r) {
    const size_t loaded = count ? *count : 1;
    zs_status status = ZS_OK;
    for (size_t i = 0; i < loaded && status == ZS_OK; i++) status = check_distinct_outputs(r, models[i]);
    if (status == ZS_OK) return ZS_OK;
    for (size_t i = 0; i < loaded; i++) {
        zs_model_destroy(models[i]);
        models[i] = NULL;
    }
    if (count) *count = 0;
    return status;
}

zs_status parse_model(zs_model **out, const request *r, const char *text, const char *name) {
    TRY(parse(out, NULL, r, text, name));
    return protect_inputs(out, NULL, r);
}

static bool has_model_extension(const char *word) {
    static const char *const extensions[] = {".zs", ".vm", ".stl", ".obj", ".ply", ".3mf"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (zs_path_has_extension(word, extensions[i])) return true;
    return false;
}

/* Asked only of words that failed as formulas: whether the user more likely meant a file. */
static bool looks_like_path(const char *word) {
    if (has_model_extension(word)) return true;
    if (strpbrk(word, "+*^=<>()|;,#\n")) return false;
    if (word[0] == '/' || word[0] == '~' || strncmp(word, "./", 2) == 0 || strncmp(word, "../", 3) == 0)
        return true;
    /* An extension, and not the digits of a number or a name such as np.pi at the end of a difference. */
    const char *dot = strrchr(word, '.');
    return dot && dot > word && isalpha((unsigned char)dot[1]) && !strpbrk(dot, " -/") &&
           !strstr(word, "np.") && !strstr(word, "math.");
}

/* A formula wins over a file of the same name, so that "x" means the same in every directory. But a
 * file with a model's extension wins, since "x#2.stl" is a formula only by the accident of its comment. */
static zs_status load(zs_model **out, size_t *count, const request *r, const char *word) {
    if (strcmp(word, "-") != 0 && !(has_model_extension(word) && access(word, F_OK) == 0)) {
        const zs_status status = parse(out, count, r, word, NULL);
        if (status == ZS_OK) return protect_inputs(out, count, r);
        if (access(word, F_OK) != 0) {
            const int error = errno;
            if (!looks_like_path(word)) return status;
            return REFUSE("%s: %s", word, error == ENOENT ? "no such file" : strerror(error));
        }
    }
    const zs_read_options options = read_options(r, NULL);
    const zs_status status =
        count ? zs_equations_load(out, count, word, &options) : zs_model_load(out, word, &options);
    if (status == ZS_OK) return protect_inputs(out, count, r);
    if (!zs_path_has_extension(word, ".vtk") && !zs_path_has_extension(word, ".nii") &&
        !zs_path_has_extension(word, ".gz") && !zs_path_has_extension(word, ".npy"))
        return status;
    return REFUSE("%.200s is not a model; for the solid where its values are above 100, write "
                  "\"field('%.200s') > 100\"",
                  word, word);
}

zs_status load_model(zs_model **out, const request *r, const char *word) {
    return load(out, NULL, r, word);
}

static zs_status refuse_extra_words(const request *r) {
    if (r->engine.box && !strchr(r->engine.box, ':'))
        return REFUSE("--box takes LO:HI as one word, as in --box -2:2");
    for (size_t i = 0; i < r->model_count; i++) {
        const char *word = r->models[i];
        if (word[0] == '-' && isalpha((unsigned char)word[1]) && !strchr("xyz", word[1]) &&
            !strchr(word, '('))
            return REFUSE("unknown option %.200s; --help lists the options", word);
    }
    return REFUSE(
        "expected one MODEL, but '%.200s' is followed by '%.200s'; put a formula with spaces in quotes",
        r->models[0], r->models[1]);
}

static zs_status load_only(zs_model **out, size_t *count, const request *r) {
    *out = NULL;
    if (r->model_count == 0)
        return REFUSE("no MODEL: give a formula such as \"x^2+y^2-1\", a .zs or .vm file, or a mesh file");
    if (r->model_count > 1) return refuse_extra_words(r);
    return load(out, count, r, r->models[0]);
}

zs_status load_only_model(zs_model **out, const request *r) {
    return load_only(out, NULL, r);
}

zs_status load_equations(equations *out, const request *r) {
    *out = (equations){0};
    return load_only(out->models, &out->count, r);
}

/* The number of ranges in box if there are several, else the model's dimension, which is 1 for a constant. */
static int dimension_of(const zs_model *model, const char *box) {
    int ranges = 0;
    for (; box && *box; box++) ranges += *box == ':';
    /* The engine refuses a box that is malformed. */
    if (ranges > 1) return ranges < 3 ? ranges : 3;
    return zs_model_dimension(model) > 0 ? zs_model_dimension(model) : 1;
}

zs_options declared_options(const request *r, const zs_model *model) {
    zs_options options = r->engine;
    if (!options.box) options.box = zs_model_box(model);
    options.dimension = dimension_of(model, options.box);
    if (options.level < 0 && options.cell_size == 0) {
        options.level = zs_model_level(model);
        options.cell_size = zs_model_cell_size(model);
        options.flags |= ZS_DECLARED_LEVEL;
    }
    return options;
}

zs_options options_for(const request *r, const zs_model *model, int dimension) {
    zs_options options = declared_options(r, model);
    if (dimension) options.dimension = dimension;
    if (options.level < 0) options.level = options.dimension == 3 ? DEFAULT_LEVEL_3D : DEFAULT_LEVEL;
    return options;
}
