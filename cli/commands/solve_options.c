/* The solve command's own options, and the problem that they state. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands/solve.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/syntax.h"

const choice method_choice = {"--method", {"auto", "v", "fmg", "cg"}};
const choice norm_choice = {"--norm", {"l2", "l1", "max"}};
const char *const boundary_words[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "surface"};
const char *const condition_words[] = {NULL, "dirichlet", "neumann", "robin", "periodic"};

static solve_request *own(const request *r) {
    return r->own;
}

/* ---- Conditions. ---- */

/* A bit for each boundary that the word names; 0 if it is no place. */
static unsigned places_named(const char *word) {
    for (int place = 0; place < ZS_BOUNDARIES; place++)
        if (strcasecmp(word, boundary_words[place]) == 0) return 1u << place;
    for (int axis = 0; axis < 3; axis++)
        if (strcasecmp(word, (char[]){(char)('x' + axis), 0}) == 0) return 3u << 2 * axis;
    return 0;
}

static zs_status parse_places(zs_condition_kind kind, const char *text, size_t length, unsigned *places) {
    *places = 0;
    for (const char *at = text; at <= text + length; at += strcspn(at, ",:") + 1) {
        char word[32];
        at += strspn(at, " ");
        (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ",:"), at);
        for (size_t end = strlen(word); end && word[end - 1] == ' ';) word[--end] = '\0';
        if (!places_named(word))
            return REFUSE("--%s: '%s' is not a place; there are xmin, xmax, ymin, ymax, zmin and zmax, x, y "
                          "and z for both faces, and surface",
                          condition_words[kind], word);
        *places |= places_named(word);
    }
    return ZS_OK;
}

/* A later option of the same kind replaces an earlier one, as with all options. Two kinds in one place are a
 * mistake. */
static zs_status set_conditions(request *r, unsigned places, typed_condition condition) {
    for (int place = 0; place <= ZS_BOUNDARIES; place++) {
        typed_condition *slot = &own(r)->conditions[place];
        if (!(places >> place & 1)) continue;
        if (slot->kind && slot->kind != condition.kind && place == ZS_BOUNDARIES)
            return REFUSE("--%s and --%s both apply everywhere; give one a place, as in --%s xmin:0",
                          condition_words[slot->kind], condition_words[condition.kind],
                          slot->kind < condition.kind ? condition_words[slot->kind]
                                                      : condition_words[condition.kind]);
        if (slot->kind && slot->kind != condition.kind)
            return REFUSE("%s has two conditions, --%s and --%s", boundary_words[place],
                          condition_words[slot->kind], condition_words[condition.kind]);
        *slot = condition;
    }
    return ZS_OK;
}

/* [PLACE,...:]TEXT. A formula has no colon before its first bracket, but for those of := and std::. */
static zs_status set_condition(request *r, zs_condition_kind kind, const char *text) {
    const size_t length = strcspn(text, ":(");
    unsigned places = 1u << ZS_BOUNDARIES;
    if (text[length] == ':' && text[length + 1] != '=' && text[length + 1] != ':') {
        TRY(parse_places(kind, text, length, &places));
        text += length + 1;
    }
    return set_conditions(r, places, (typed_condition){kind, text});
}

static zs_status set_dirichlet(request *r, const char *text) {
    return set_condition(r, ZS_CONDITION_DIRICHLET, text);
}

static zs_status set_neumann(request *r, const char *text) {
    return set_condition(r, ZS_CONDITION_NEUMANN, text);
}

static zs_status set_robin(request *r, const char *text) {
    return set_condition(r, ZS_CONDITION_ROBIN, text);
}

static zs_status set_periodic(request *r, const char *text) {
    unsigned places = 0;
    if (!*text || text[strspn(text, "xyzXYZ, ")])
        return REFUSE("--periodic takes axes, as in x or x,y, not '%s'", text);
    for (const char *at = text; *at; at++) places |= places_named((char[]){*at, 0});
    return set_conditions(r, places, (typed_condition){ZS_CONDITION_PERIODIC, NULL});
}

/* ---- The rest. ---- */

#define TEXT_OPTION(function, field)                                                                         \
    static zs_status function(request *r, const char *text) {                                                \
        own(r)->field = text;                                                                                \
        return ZS_OK;                                                                                        \
    }
TEXT_OPTION(set_source, source)
TEXT_OPTION(set_conductivity, conductivity)
TEXT_OPTION(set_exact, exact)
TEXT_OPTION(set_title, slice.title)

static zs_status set_tolerance(request *r, const char *text) {
    double lo, hi;
    TRY(parse_positive("--tolerance", "number", text, &lo));
    TRY(zs_constant_parse(text, &lo, &hi));
    r->tolerance = lo;
    return hi < 1 ? ZS_OK : REFUSE("--tolerance takes a relative residual below 1, not '%s'", text);
}

static zs_status set_norm(request *r, const char *text) {
    int index;
    TRY(parse_choice(&norm_choice, text, &index));
    own(r)->norm = (zs_norm)index;
    return ZS_OK;
}

static zs_status set_method(request *r, const char *text) {
    int index;
    TRY(parse_choice(&method_choice, text, &index));
    own(r)->method = (zs_solve_method)index;
    return ZS_OK;
}

static zs_status set_max_cycles(request *r, const char *text) {
    return parse_integer("--max-cycles", text, 1, 1000000, &own(r)->max_cycles);
}

static zs_status set_slice(request *r, const char *text) {
    const char *axis = *text ? strchr("xyz", *text | ' ') : NULL,
               *rest = axis ? text + 1 + strspn(text + 1, " ") : NULL;
    if (!axis || (*rest && *rest != '='))
        return REFUSE("--slice takes a plane such as z=0.5, or an axis for the middle one, not '%s'", text);
    double lo = NAN, hi = NAN;
    if (*rest && zs_constant_parse(rest + 1, &lo, &hi) != ZS_OK)
        return REFUSE("--slice: %s", zs_error_message());
    own(r)->has_slice = true;
    own(r)->slice.axis = *axis - 'x';
    own(r)->slice.at = 0.5 * lo + 0.5 * hi;
    return ZS_OK;
}

static zs_status set_isolines(request *r, const char *text) {
    own(r)->has_isolines = true;
    return parse_integer("--isolines", text, 0, 1000, &own(r)->slice.isolines);
}

static zs_status set_streamlines(request *r, const char *text) {
    return parse_integer("--streamlines", text, 0, 1000, &own(r)->slice.streamlines);
}

const option solve_options[] = {
    {"--source", NULL, "S", FOR_SOLVE, "s, a formula in x, y and z (default 0)", set_source},
    {"--conductivity", NULL, "K", FOR_SOLVE, "k, a positive formula (default 1)", set_conductivity},
    {"--dirichlet", NULL, "[AT:]G", FOR_SOLVE, "u = G", set_dirichlet},
    {"--neumann", NULL, "[AT:]G", FOR_SOLVE, "k du/dn = G, the heat that enters; n points out", set_neumann},
    {"--robin", NULL, "[AT:]A,G", FOR_SOLVE, "k du/dn + A u = G; for cooling in air at T, G is A T",
     set_robin},
    {"--periodic", NULL, "AXES", FOR_SOLVE, "join the box's opposite faces: x, or x,y and so on",
     set_periodic},
    {"--exact", NULL, "U", FOR_SOLVE, "also report max_error, the greatest difference from U", set_exact},
    {"--tolerance", NULL, "T", FOR_SOLVE, "the relative residual to reach (default 1e-8)", set_tolerance},
    {"--norm", NULL, "NORM", FOR_SOLVE, "of the residual: l2 (default), l1 or max", set_norm},
    {"--method", NULL, "METHOD", FOR_SOLVE, "auto (default), v (V-cycles), fmg (full multigrid) or cg",
     set_method},
    {"--max-cycles", NULL, "N", FOR_SOLVE, "fail after so many cycles (default 200)", set_max_cycles},
    {"--slice", NULL, "AXIS=C", FOR_SOLVE, "the plane that a .png shows (default: the middle z)", set_slice},
    {"--isolines", NULL, "N", FOR_SOLVE, "about so many lines of equal u in a .png (default 12)",
     set_isolines},
    {"--streamlines", NULL, "N", FOR_SOLVE, "about so many lines along the gradient of u in a .png",
     set_streamlines},
    {"--title", NULL, "TEXT", FOR_SOLVE, "a line of text above a .png", set_title},
    {NULL, NULL, NULL, 0, NULL, NULL},
};

/* ---- The problem. ---- */

static zs_status read_quantity(problem *p, const request *r, const char *text, const char *name,
                               zs_quantity *quantity) {
    if (!text) return ZS_OK;
    TRY(parse_model(&p->models[p->model_count], r, text, name));
    *quantity = zs_quantity_model(p->models[p->model_count++]);
    return ZS_OK;
}

static zs_status read_condition(problem *p, const request *r, typed_condition typed,
                                zs_condition *condition) {
    condition->kind = typed.kind;
    if (!typed.text) return ZS_OK;
    if (typed.kind != ZS_CONDITION_ROBIN)
        return read_quantity(p, r, typed.text,
                             typed.kind == ZS_CONDITION_DIRICHLET ? "--dirichlet" : "--neumann",
                             &condition->value);
    const char *comma = typed.text + length_to_comma(typed.text);
    if (!*comma)
        return REFUSE("--robin takes two formulas, A,G, for k du/dn + A u = G, not '%s'", typed.text);
    char *transfer = strndup(typed.text, (size_t)(comma - typed.text));
    const zs_status status =
        transfer ? read_quantity(p, r, transfer, "--robin A", &condition->transfer) : FAIL_MEMORY();
    free(transfer);
    return status == ZS_OK ? read_quantity(p, r, comma + 1, "--robin G", &condition->value) : status;
}

static zs_status read_conditions(problem *p, const request *r) {
    request with_normal = *r;
    const char **parameters = with_normal.parameters = calloc(r->parameter_count + 3, sizeof *parameters);
    if (!parameters) return FAIL_MEMORY();
    memcpy(parameters, (const char *[]){"nx=0", "ny=0", "nz=0"}, 3 * sizeof *parameters);
    memcpy(parameters + 3, r->parameters, r->parameter_count * sizeof *parameters);
    with_normal.parameter_count += 3;
    zs_status status = ZS_OK;
    for (int place = 0; place <= ZS_BOUNDARIES && status == ZS_OK; place++)
        status =
            read_condition(p, &with_normal, own(r)->conditions[place],
                           place < ZS_BOUNDARIES ? &p->options.conditions[place] : &p->options.otherwise);
    free(parameters);
    return status;
}

zs_status read_problem(problem *p, const request *r, const zs_model *shape) {
    *p = (problem){.options = zs_default_solve_options()};
    p->options.norm = own(r)->norm;
    p->options.method = own(r)->method;
    p->options.max_cycles = (uint64_t)own(r)->max_cycles;
    if (r->tolerance > 0) p->options.tolerance = r->tolerance;
    if (own(r)->exact) p->options.exact = &p->exact;
    TRY(read_quantity(p, r, own(r)->source, "--source", &p->options.source));
    TRY(read_quantity(p, r, own(r)->conductivity, "--conductivity", &p->options.conductivity));
    TRY(read_quantity(p, r, own(r)->exact, "--exact", &p->exact));
    TRY(read_conditions(p, r));
    for (size_t i = 0; i < r->parameter_count; i++) {
        size_t length;
        const char *name = name_in(r->parameters[i], &length);
        bool used = has_parameter(shape, name, length, NULL);
        for (int k = 0; k < p->model_count; k++) used |= has_parameter(p->models[k], name, length, NULL);
        if (!used)
            return REFUSE("--param %.*s: neither the model nor any formula uses that name", (int)length,
                          name);
    }
    return ZS_OK;
}

void release_problem(problem *p) {
    while (p->model_count) zs_model_destroy(p->models[--p->model_count]);
}
