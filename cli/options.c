#include "cli/options.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/os/path.h"
#include "cli/messages.h"

enum { MOST_THREADS = 1024, MOST_REPEATS = 100000 };

/* ---- Words from a list. ---- */

static const choice forms_choice = {"--forms", {"af1", "interval", "aa"}};
static const choice rounding_choice = {"--rounding", {"native", "emulated", "ignore"}};
static const choice precision_choice = {"--precision", {"auto", "f32", "f64", "f32x2", "f64x2"}};
static const choice device_choice = {"--device", {"auto", "cpu", "cuda", "vulkan"}};
static const choice units_choice = {"--units", {"mm", "um", "cm", "m", "in", "ft"}};

const char *forms_name(zs_forms forms) {
    return forms_choice.words[forms];
}

const char *rounding_name(zs_rounding rounding) {
    return rounding_choice.words[rounding];
}

const char *precision_name(zs_precision precision) {
    return precision_choice.words[precision];
}

number_text precision_text(zs_precision precision, zs_float_format format) {
    number_text out;
    if (format.exponent_bits)
        (void)snprintf(out.text, sizeof out.text, "e%dm%d", format.exponent_bits, format.fraction_bits);
    else
        (void)snprintf(out.text, sizeof out.text, "%s", precision_name(precision));
    return out;
}

const char *device_name(zs_device device) {
    return device_choice.words[device];
}

static const choice *last_choice;

const char *const *option_words(const option *o, request *scratch) {
    last_choice = NULL;
    if (o->value) (void)o->apply(scratch, "");
    return last_choice ? last_choice->words : NULL;
}

zs_status parse_choice(const choice *c, const char *text, int *index) {
    last_choice = c;
    char list[80] = "";
    suggestion near = {.word = text};
    for (*index = 0; c->words[*index]; ++*index) {
        const char *word = c->words[*index], *joint = *index == 0 ? "" : c->words[*index + 1] ? ", " : " or ";
        if (strcasecmp(text, word) == 0) return ZS_OK;
        suggestion_offer(&near, word);
        (void)snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", joint, word);
    }
    if (near.best) return REFUSE("%s takes %s, not '%s'; did you mean %s?", c->option, list, text, near.best);
    return REFUSE("%s takes %s, not '%s'", c->option, list, text);
}

static zs_status set_forms(request *r, const char *text) {
    int index;
    TRY(parse_choice(&forms_choice, text, &index));
    r->engine.forms = (zs_forms)index;
    r->given |= GIVEN_FORMS;
    return ZS_OK;
}

static zs_status set_rounding(request *r, const char *text) {
    int index;
    TRY(parse_choice(&rounding_choice, text, &index));
    r->engine.rounding = (zs_rounding)index;
    r->given |= GIVEN_ROUNDING;
    return ZS_OK;
}

static zs_status set_precision(request *r, const char *text) {
    int index;
    TRY(parse_choice(&precision_choice, text, &index));
    r->engine.precision = (zs_precision)index;
    r->given |= GIVEN_PRECISION;
    return ZS_OK;
}

/* For bound, which also takes eEmM and the usual names of some such formats. */
static zs_status set_precision_or_format(request *r, const char *text) {
    static const char *const names[][2] = {{"f16", "e5m10"}, {"bf16", "e8m7"}, {"tf32", "e8m10"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcasecmp(text, names[i][0]) == 0) text = names[i][1];
    r->format = (zs_float_format){0, 0};
    if (tolower((unsigned char)text[0]) != 'e' || !isdigit((unsigned char)text[1]))
        return set_precision(r, text);
    char *end;
    const long exponent = strtol(text + 1, &end, 10);
    const bool has_fraction = tolower((unsigned char)end[0]) == 'm' && isdigit((unsigned char)end[1]);
    const long fraction = has_fraction ? strtol(end + 1, &end, 10) : 0;
    if (*end || exponent < 2 || exponent > 11 || fraction < 1 || fraction > 52)
        return REFUSE(
            "--precision takes eEmM with 2 to 11 bits of exponent and 1 to 52 of fraction, as in e8m7, "
            "not '%s'",
            text);
    r->format = (zs_float_format){(int)exponent, (int)fraction};
    r->engine.precision = ZS_PRECISION_AUTO;
    return ZS_OK;
}

static zs_status set_precision_alone(request *r, const char *text) {
    TRY(set_precision_or_format(r, text));
    return r->format.exponent_bits ? REFUSE("--precision %s is a narrow format, which only bound takes", text)
                                   : ZS_OK;
}

static zs_status set_device(request *r, const char *text) {
    int index;
    TRY(parse_choice(&device_choice, text, &index));
    r->engine.device = (zs_device)index;
    return ZS_OK;
}

static zs_status set_units(request *r, const char *text) {
    static const char *const in_full[][4] = {{"millimetre", "millimeter", "millimetres", "millimeters"},
                                             {"micron", "microns", "micrometre", "micrometer"},
                                             {"centimetre", "centimeter", "centimetres", "centimeters"},
                                             {"metre", "meter", "metres", "meters"},
                                             {"inch", "inches"},
                                             {"foot", "feet"}};
    for (int unit = 0; units_choice.words[unit]; unit++)
        for (int i = 0; i < 4 && in_full[unit][i]; i++)
            if (strcasecmp(text, in_full[unit][i]) == 0) text = units_choice.words[unit];
    int index;
    TRY(parse_choice(&units_choice, text, &index));
    r->write.units = (zs_units)index;
    return ZS_OK;
}

/* ---- Numbers. ---- */

zs_status parse_integer(const char *name, const char *text, int least, int most, int *out) {
    char *end;
    const long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        return REFUSE("%s takes a whole number from %d to %d, not '%s'", name, least, most, text);
    *out = (int)value;
    return ZS_OK;
}

/* The engine knows each dimension's limit, and names it. */
static zs_status set_level(request *r, const char *text) {
    r->mesh.flags &= ~(uint64_t)ZS_MESH_AUTO_LEVEL;
    if (strcasecmp(text, "auto") == 0) {
        r->mesh.flags |= ZS_MESH_AUTO_LEVEL;
        r->engine.level = ZS_UNSET_LEVEL;
        return ZS_OK;
    }
    if (parse_integer("--level", text, 0, INT_MAX, &r->engine.level) == ZS_OK) return ZS_OK;
    return REFUSE("--level takes a whole number from 0 to 21 in 3D, 32 in 2D or 63 in 1D, not '%s'", text);
}

static zs_status set_threads(request *r, const char *text) {
    r->given |= GIVEN_THREADS;
    return parse_integer("--threads", text, 0, MOST_THREADS, &r->engine.threads);
}

static zs_status set_repeat(request *r, const char *text) {
    return parse_integer("--repeat", text, 1, MOST_REPEATS, &r->repeat);
}

zs_status parse_positive(const char *name, const char *noun, const char *text, double *value) {
    double hi;
    const zs_status status = zs_constant_parse(text, value, &hi);
    if (status != ZS_OK) return FAIL(status, "%s: %s", name, zs_error_message());
    if (!(*value > 0 && isfinite(hi))) return REFUSE("%s takes a positive %s, not '%s'", name, noun, text);
    return ZS_OK;
}

static zs_status set_cell(request *r, const char *text) {
    return parse_positive("--cell", "size", text, &r->engine.cell_size);
}

static zs_status set_tolerance(request *r, const char *text) {
    return parse_positive("--tolerance", "number", text, &r->tolerance);
}

static zs_status set_mesh_tolerance(request *r, const char *text) {
    return parse_positive("--tolerance", "distance", text, &r->mesh.tolerance);
}

static zs_status set_simplify(request *r, const char *text) {
    return parse_positive("--simplify", "distance", text, &r->mesh.simplify);
}

/* WxH, or one number for a square. */
static zs_status set_size(request *r, const char *text) {
    char *end;
    const long width = strtol(text, &end, 10);
    const size_t cross = strncmp(end, "×", strlen("×")) == 0 ? strlen("×") : strspn(end, "xX*,") == 1;
    const long height = cross ? strtol(end + cross, &end, 10) : width;
    if (*end || width < 1 || height < 1 || width > ZS_MOST_PIXELS_A_SIDE || height > ZS_MOST_PIXELS_A_SIDE)
        return REFUSE("--size takes a width and a height from 1 to %d pixels, as in 1024x768, not '%s'",
                      ZS_MOST_PIXELS_A_SIDE, text);
    r->width = (int)width;
    r->height = (int)height;
    return ZS_OK;
}

static uint64_t saturate(double count) {
    return count < 0x1p64 ? (uint64_t)count : UINT64_MAX;
}

/* A constant formula, so that 1e9 and 2^36 serve. */
static zs_status set_max_cells(request *r, const char *text) {
    double lo, hi;
    if (zs_constant_parse(text, &lo, &hi) != ZS_OK || hi < 1 || floor(hi) < lo)
        return REFUSE("--max-cells takes a positive whole number such as 5000000, 1e9 or 2^36, not '%s'",
                      text);
    r->engine.max_cells = saturate(floor(lo + (hi - lo) / 2 + 0.5));
    return ZS_OK;
}

static zs_status set_memory(request *r, const char *text) {
    static const char units[] = "KMGT";
    char *end;
    double bytes = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
        end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
    }
    if (toupper((unsigned char)*end) == 'B') end++;
    if (*end || !(bytes >= 1 && isfinite(bytes)))
        return REFUSE("--memory takes a size such as 512M or 8G, not '%s'", text);
    r->engine.memory = saturate(bytes);
    return ZS_OK;
}

/* ---- Text that the library reads, and switches. ---- */

static zs_status set_box(request *r, const char *text) {
    r->engine.box = text;
    return ZS_OK;
}

static zs_status add_parameter(request *r, const char *text) {
    r->parameters[r->parameter_count++] = text;
    return ZS_OK;
}

static zs_status set_output(request *r, const char *text) {
    r->output = text;
    return ZS_OK;
}

#define SWITCH(function, field)                                                                              \
    static zs_status function(request *r, const char *text) {                                                \
        (void)text;                                                                                          \
        r->field = true;                                                                                     \
        return ZS_OK;                                                                                        \
    }
SWITCH(set_open, mesh.open)
SWITCH(set_plain, mesh.plain)
SWITCH(set_ascii, write.ascii)
SWITCH(set_json, json)
SWITCH(set_help, help)
SWITCH(set_explain, explain)

static zs_status set_sharp(request *r, const char *text) {
    (void)text;
    r->mesh.flags |= ZS_MESH_SHARP;
    return ZS_OK;
}

static zs_status set_no_prune(request *r, const char *text) {
    (void)text;
    r->engine.flags |= ZS_NO_PRUNING;
    return ZS_OK;
}

enum {
    FOR_WRITERS = FOR_CELLS | FOR_MESH | FOR_CONTOUR,
    FOR_GRIDS = FOR_WRITERS | FOR_MEASURE | FOR_BENCH | FOR_PLOT | FOR_SOLVE,
    FOR_RAYS = FOR_RENDER | FOR_VIEW,
    FOR_ALL = FOR_GRIDS | FOR_BOUND | FOR_RAYS,
    FOR_REPORTS = (FOR_ALL | FOR_ROOTS) & ~FOR_VIEW
};

static zs_status set_unresolved(request *r, const char *text) {
    if (!zs_path_has_extension(text, ".vtk")) return REFUSE("--unresolved takes a .vtk file, not '%s'", text);
    r->unresolved = text;
    return ZS_OK;
}

const option all_options[] = {
    {"--box", NULL, "LO:HI[,...]", FOR_GRIDS | FOR_BOUND | FOR_ROOTS,
     "one range for every axis, or one for each: -2:2 or -pi:pi,0:1", set_box},
    {"--level", NULL, "L", FOR_GRIDS, "2^L cells a side: at most 21 in 3D, 32 in 2D and 63 in 1D", set_level},
    {"--cell", NULL, "SIZE", FOR_GRIDS, "in place of --level: cubic cells of that size", set_cell},
    {"--tolerance", NULL, "T", FOR_BOUND | FOR_MEASURE, "refine until each end is within T of the true value",
     set_tolerance},
    {"--tolerance", NULL, "T", FOR_MESH | FOR_CONTOUR,
     "stay within T of the surface (default: 1/4000 of its diagonal)", set_mesh_tolerance},
    {"--param", NULL, "NAME=VALUE", FOR_ALL | FOR_ROOTS | FOR_SPIRV,
     "set a parameter of the model; may be given several times", add_parameter},
    {"--output", "-o", "FILE", FOR_WRITERS | FOR_PLOT | FOR_RENDER | FOR_SOLVE | FOR_BENCH,
     "write this file; its extension picks the format", set_output},
    {"--size", NULL, "WxH", FOR_PLOT | FOR_RAYS | FOR_SOLVE, "the picture's width and height in pixels",
     set_size},
    {"--ascii", NULL, NULL, FOR_WRITERS | FOR_SOLVE, "write text, where the format is otherwise binary",
     set_ascii},
    {"--units", NULL, "UNIT", FOR_MESH | FOR_CONTOUR,
     "what 1 is in .3mf and .svg: mm (default), um, cm, m, in or ft", set_units},
    {"--open", NULL, NULL, FOR_MESH | FOR_CONTOUR,
     "no caps where the solid meets the box or the edge of f's domain", set_open},
    {"--plain", NULL, NULL, FOR_MESH | FOR_BENCH, "marching cubes alone: no root finding, normals or proof",
     set_plain},
    {"--sharp", NULL, NULL, FOR_MESH, "beside a level or cell size: a tolerance of 1/20 of the cell",
     set_sharp},
    {"--simplify", NULL, "ERROR", FOR_MESH, "another name for --tolerance", set_simplify},
    {"--unresolved", NULL, "FILE", FOR_MESH, "write the cells where the proof failed, as .vtk",
     set_unresolved},
    {"--json", NULL, NULL, FOR_REPORTS | FOR_DEVICES, "print one JSON object in place of the report",
     set_json},
    {"--forms", NULL, "KIND", FOR_ALL, "af1 (default), aa or interval", set_forms},
    {"--rounding", NULL, "MODE", FOR_ALL, "native (default), emulated, or ignore, which is not rigorous",
     set_rounding},
    {"--precision", NULL, "TYPE", FOR_ALL & ~FOR_BOUND,
     "auto (default), f32 or f64; for cells also f32x2 or f64x2", set_precision_alone},
    {"--precision", NULL, "TYPE", FOR_BOUND,
     "f64 (default), f32, f32x2, f64x2, or narrow: f16, bf16, tf32 or eEmM", set_precision_or_format},
    {"--explain", NULL, NULL, FOR_WRITERS | FOR_MEASURE | FOR_BOUND,
     "say which operations make the enclosures wide", set_explain},
    {"--no-prune", NULL, NULL, FOR_GRIDS | FOR_RAYS,
     "run the whole model in every cell, to see what pruning gains", set_no_prune},
    {"--device", NULL, "DEVICE", FOR_ALL | FOR_ROOTS, "auto (default), cpu, cuda or vulkan", set_device},
    {"--threads", NULL, "N", FOR_ALL, "CPU threads (default: one for each core)", set_threads},
    {"--max-cells", NULL, "N", FOR_ALL | FOR_ROOTS,
     "stop if a level would keep more cells than this (default 2^36)", set_max_cells},
    {"--memory", NULL, "SIZE", FOR_ALL, "cap on working memory, such as 512M or 8G", set_memory},
    {"--repeat", NULL, "N", FOR_REPORTS, "report the median time of N runs", set_repeat},
    {"--help", "-h", NULL, FOR_ALL | FOR_ROOTS | FOR_DEVICES | FOR_SPIRV, "show this help", set_help},
    {NULL, NULL, NULL, END_OF_ALL_OPTIONS, NULL, NULL},
};
