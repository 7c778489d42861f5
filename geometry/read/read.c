/* The public calls that read a model from text or from a file. */
#include <errno.h>
#include <stdio.h>

#include "base/fpenv.h"
#include "base/os/path.h"
#include "geometry/data/data.h"
#include "geometry/eval/fine.h"
#include "geometry/model.h"
#include "geometry/read/file_error.h"
#include "geometry/read/meshes/soup.h"
#include "geometry/read/readers.h"
#include "zerosieve/mesh_distance.h"
#include "zerosieve/roots.h"

static zs_status merge_options(zs_read_options *options, const zs_read_options *given) {
    *options = zs_default_read_options();
    ZS_TAKE_OPTIONS(options, given, zs_read_options);
    if ((unsigned)options->syntax > ZS_SYNTAX_VM)
        return ZS_FAIL(ZS_BAD_INPUT, "%d is not a zs_syntax", (int)options->syntax);
    if (options->flags & ~(uint64_t)(ZS_READ_TIME | ZS_READ_SPARE_PARAMETERS))
        return ZS_FAIL(ZS_BAD_INPUT, "the zs_read_options have flags that are not known");
    for (size_t i = 0; i < options->parameter_count; i++)
        if (!options->parameters || !options->parameters[i])
            return ZS_FAIL(ZS_BAD_INPUT, "parameter %zu of the zs_read_options is NULL", i);
    return ZS_OK;
}

static zs_syntax syntax_of_name(const char *name) {
    if (zs_path_has_extension(name, ".vm")) return ZS_SYNTAX_VM;
    return zs_path_has_extension(name, ".zs") ? ZS_SYNTAX_FORMULA : ZS_SYNTAX_AUTO;
}

static zs_status read_parameter(const char *text, zs_graph *graph, zs_names *names) {
    zs_source setting;
    zs_status status = zs_source_decode(&setting, text, strlen(text), "parameter");
    if (status == ZS_OK) status = zs_formula_read_parameter(&setting, graph, names);
    free(setting.text);
    return status;
}

/* What a model is read from. A mesh file has no text, and its source gives only its name. */
typedef struct input {
    zs_source source;
    const char *file; /* NULL for text in memory */
    bool is_mesh;
} input;

/* The same solid as the formula mesh("FILE"), but the path need not be one that quotes can hold. */
static zs_status read_mesh(const char *path, zs_graph *graph, zs_value *root) {
    zs_data *mesh = NULL;
    ZS_TRY(zs_data_load_mesh(&mesh, path));
    const zs_node_id point[3] = {zs_graph_axis(0), zs_graph_axis(1), zs_graph_axis(2)};
    *root = (zs_value){zs_graph_data_at(graph, mesh, point), ZS_SENSE_SHAPE};
    zs_data_destroy(mesh);
    return ZS_OK;
}

static zs_status read_graph(const input *in, const zs_read_options *options, zs_graph *graph, zs_names *names,
                            zs_value *root, zs_declared *declared, zs_equation_choice *choice) {
    const zs_source *source = &in->source;
    ZS_TRY(graph->status);
    for (size_t i = 0; i < options->parameter_count; i++)
        ZS_TRY(read_parameter(options->parameters[i], graph, names));
    if (in->is_mesh) return read_mesh(in->file, graph, root);
    const zs_syntax syntax =
        options->syntax == ZS_SYNTAX_AUTO ? syntax_of_name(source->name) : options->syntax;
    if (syntax == ZS_SYNTAX_VM || (syntax == ZS_SYNTAX_AUTO && zs_vm_recognises(source)))
        return zs_vm_read(source, graph, &root->node);
    return zs_formula_read(source, graph, names, root, declared, choice);
}

/* The nearest of the text's names, or else the first few of its parameters. */
static zs_hint hint_at_parameter(const zs_names *names, zs_span word) {
    zs_suggestion suggestion = {.word = word};
    zs_hint list = {""};
    for (uint32_t i = 0; i < names->list.count; i++) {
        const zs_name *name = &names->list.items[i];
        if (name->kind == ZS_NAME_FUNCTION || name->place == ZS_NOWHERE) continue;
        zs_suggestion_offer(&suggestion, name->spelling);
        const size_t length = strlen(list.text);
        if (name->kind != ZS_NAME_PARAMETER || strstr(list.text, ", ...")) continue;
        const bool fits = length + sizeof(zs_shown) + sizeof ", , ..." < sizeof list.text;
        (void)snprintf(list.text + length, sizeof list.text - length, "%s%s", length ? ", " : "; it has ",
                       fits ? zs_show(name->spelling).text : "...");
    }
    return suggestion.best.text ? zs_suggestion_hint(&suggestion) : list;
}

static zs_status check_parameters_used(const zs_source *source, const zs_names *names) {
    for (uint32_t i = 0; i < names->list.count; i++) {
        const zs_name *name = &names->list.items[i];
        if (name->kind == ZS_NAME_PARAMETER && !name->used)
            return ZS_FAIL_AT(source, name->place, "the model does not use the parameter '%s'%s",
                              zs_show(name->spelling).text,
                              name->place == ZS_NOWHERE ? hint_at_parameter(names, name->spelling).text : "");
    }
    return ZS_OK;
}

/* Removes unused parameters from the graph's list. Their nodes stay, but nothing refers to them. */
static void drop_spare_parameters(zs_graph *graph, const zs_names *names) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph->parameter_count; i++)
        if (zs_names_find(names, zs_span_of(graph->nodes[graph->parameters[i]].text))->used)
            graph->parameters[kept++] = graph->parameters[i];
    graph->parameter_count = kept;
}

static zs_status read_model(zs_model **out, const input *in, const zs_read_options *options,
                            zs_equation_choice *choice) {
    const zs_source *source = &in->source;
    zs_graph graph;
    zs_graph_init(&graph);
    zs_names names = {0};
    zs_value root = {ZS_NO_NODE, ZS_SENSE_NUMBER};
    zs_declared declared = {0};
    zs_status status = read_graph(in, options, &graph, &names, &root, &declared, choice);
    if (status == ZS_OK && options->flags & ZS_READ_SPARE_PARAMETERS)
        drop_spare_parameters(&graph, &names);
    else if (status == ZS_OK)
        status = check_parameters_used(source, &names);
    zs_names_release(&names);
    if (status == ZS_OK)
        status = zs_source_locate(source, ZS_NOWHERE, zs_model_from_graph(out, &graph, root));
    else
        zs_graph_release(&graph);
    if (status == ZS_OK)
        (*out)->declared = declared;
    else
        free(declared.box);
    return status;
}

/* With a count, there may be several equations. Each model owns a graph, so the text is read once for each. A
 * mesh, a .vm file, or a text that ends in a definition, counts no equation and is one. */
static zs_status read_models(zs_model **out, size_t *count, const input *in, const zs_read_options *options) {
    size_t done = 0;
    for (bool more = true; more;) {
        zs_equation_choice choice = {.wanted = done};
        ZS_TRY(read_model(&out[done], in, options, count ? &choice : NULL));
        if (in->file) ZS_TRY(zs_input_files_add(&out[done]->inputs, in->file));
        more = ++done < choice.count;
    }
    if (count) *count = done;
    return ZS_OK;
}

/* The models in out start as NULL, and are so again after a failure. */
static zs_status parse(zs_model **out, size_t *count, const char *text, size_t length,
                       const zs_read_options *given, input in) {
    zs_read_options options;
    ZS_TRY(merge_options(&options, given));
    ZS_FPENV_SCOPE;
    zs_status status = zs_source_decode(&in.source, text, length, options.name);
    in.source.folder = options.folder;
    in.source.has_time = options.flags & ZS_READ_TIME;
    if (status == ZS_OK) status = read_models(out, count, &in, &options);
    free(in.source.text);
    for (int i = 0; status != ZS_OK && i < (count ? 3 : 1); i++) {
        zs_model_destroy(out[i]);
        out[i] = NULL;
    }
    return status;
}

zs_status zs_model_parse(zs_model **out, const char *text, size_t length, const zs_read_options *options) {
    if (out) *out = NULL;
    if (!out || (!text && length)) return ZS_FAIL(ZS_BAD_INPUT, "zs_model_parse: out or text is NULL");
    return parse(out, NULL, text, length, options, (input){0});
}

zs_status zs_equations_parse(zs_model *out[3], size_t *count, const char *text, size_t length,
                             const zs_read_options *options) {
    if (out) out[0] = out[1] = out[2] = NULL;
    if (count) *count = 0;
    if (!out || !count || (!text && length))
        return ZS_FAIL(ZS_BAD_INPUT, "zs_equations_parse: out, count or text is NULL");
    return parse(out, count, text, length, options, (input){0});
}

zs_status zs_read_stream(FILE *file, const char *path, char **text, size_t *length) {
    for (size_t size = 1 << 16;; size = 2 * size < ZS_MAX_TEXT ? 2 * size : ZS_MAX_TEXT + 1) {
        char *larger = realloc(*text, size);
        if (!larger) return ZS_FAIL_MEMORY();
        *text = larger;
        *length += fread(*text + *length, 1, size - *length, file);
        if (*length < size) return ferror(file) ? zs_file_error(path, errno, ZS_IO_ERROR) : ZS_OK;
        if (*length > ZS_MAX_TEXT) return ZS_OK;
    }
}

/* Replaces the message for a file that did not read as a model, if its name or contents say what else it is.
 */
static void explain_other_format(const char *path, const char *bytes, size_t length) {
    static const struct {
        const char *what, *endings[8];
    } formats[] = {
        {"a mesh in a format that cannot be read; convert it to STL, OBJ, PLY or 3MF",
         {".off", ".glb", ".gltf", ".fbx", ".dae", ".amf"}},
        {"a CAD file, which cannot be read as a model; export it as STL or 3MF",
         {".step", ".stp", ".iges", ".igs", ".dxf", ".scad"}},
        {"a picture, which cannot be read as a model; give a formula, a .zs or .vm file, or a mesh file",
         {".png", ".jpg", ".jpeg"}},
        {"a drawing, and not a model; to use its paths, write a formula such as extrude(svg('FILE.svg'), 2)",
         {".svg"}},
        {"a VTK file, and not a model; to use its samples, write a formula such as field('FILE.vtk') < 0",
         {".vtk"}},
        {"a grid of samples, and not a model; to use them, write a formula such as field('FILE') > 100",
         {".nii", ".nii.gz", ".npy"}}};
    const zs_source file = {.name = path};
    if (zs_soup_recognises(bytes, length))
        zs_source_error(&file, ZS_NOWHERE,
                        "this looks like a mesh, which is a model only in a file whose name ends in .stl, "
                        ".obj, .ply or .3mf");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        for (const char *const *ending = formats[i].endings; *ending; ending++)
            if (zs_path_has_extension(path, *ending))
                zs_source_error(&file, ZS_NOWHERE, "this is %s", formats[i].what);
}

static zs_status load(zs_model **out, size_t *count, const char *path, const zs_read_options *options) {
    zs_read_options merged;
    ZS_TRY(merge_options(&merged, options));
    if (merged.syntax == ZS_SYNTAX_AUTO) merged.syntax = syntax_of_name(path);
    const bool piped = strcmp(path, "-") == 0;
    const char *shown = piped ? "<stdin>" : path;
    if (!merged.name) merged.name = shown;
    const input in = {.file = piped ? "/dev/stdin" : path,
                      .is_mesh = merged.syntax == ZS_SYNTAX_AUTO && zs_soup_knows_extension(path)};
    if (in.is_mesh) return parse(out, count, "", 0, &merged, in);

    FILE *file = piped ? stdin : fopen(path, "rbe");
    if (!file) return zs_file_error(shown, errno, ZS_BAD_INPUT);
    char *text = NULL;
    size_t length = 0;
    zs_status status = zs_read_stream(file, shown, &text, &length);
    if (!piped) (void)fclose(file);
    char *folder = strndup(path, (size_t)(zs_path_name(path) - path));
    if (!merged.folder) merged.folder = folder;
    if (status == ZS_OK) status = folder ? parse(out, count, text, length, &merged, in) : ZS_FAIL_MEMORY();
    if (status == ZS_BAD_INPUT) explain_other_format(shown, text, length);
    free(text);
    free(folder);
    return status;
}

zs_status zs_model_load(zs_model **out, const char *path, const zs_read_options *options) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_model_load: out or path is NULL");
    return load(out, NULL, path, options);
}

zs_status zs_equations_load(zs_model *out[3], size_t *count, const char *path,
                            const zs_read_options *options) {
    if (out) out[0] = out[1] = out[2] = NULL;
    if (count) *count = 0;
    if (!out || !count || !path)
        return ZS_FAIL(ZS_BAD_INPUT, "zs_equations_load: out, count or path is NULL");
    return load(out, count, path, options);
}

zs_status zs_constant_enclose(const char *text, zs_enclosure *value, zs_fine *fine) {
    zs_graph graph;
    zs_graph_init(&graph);
    zs_node_id node = ZS_NO_NODE;
    zs_status status = graph.status;
    if (status == ZS_OK) status = zs_constant_read(&graph, text, &node);
    if (status == ZS_OK && fine) status = zs_fine_constants(&graph, &(zs_settings){0}, &node, 1, fine);
    if (status == ZS_OK) *value = (zs_enclosure){graph.nodes[node].value.lo, graph.nodes[node].value.hi, 0};
    zs_graph_release(&graph);
    return status;
}

zs_status zs_constant_parse(const char *text, double *lo, double *hi) {
    if (lo) *lo = 0;
    if (hi) *hi = 0;
    if (!text || !lo || !hi) return ZS_FAIL(ZS_BAD_INPUT, "zs_constant_parse: text, lo or hi is NULL");
    ZS_FPENV_SCOPE;
    zs_enclosure value = {0};
    const zs_status status = zs_constant_enclose(text, &value, NULL);
    *lo = value.lo;
    *hi = value.hi;
    return status;
}
