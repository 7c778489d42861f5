/* The model parts of a 3MF file, by the core specification and the production extension.
 *
 * An element is known by its name and its parent's, and not by its namespace. Slicers do the same, and so
 * files in use have older namespaces, and prefixes that are not declared. */
#include "geometry/read/meshes/3mf.h"

enum { MOST_OBJECTS = 1000000 };

typedef enum element_kind {
    UNKNOWN,
    NO_PARENT,
    MODEL,
    RESOURCES,
    OBJECT,
    SETTINGS,
    SETTING,
    MESH,
    VERTICES,
    VERTEX,
    TRIANGLES,
    TRIANGLE,
    COMPONENTS,
    COMPONENT,
    BUILD,
    ITEM,
    EXTENDED_SHAPE
} element_kind;

static const struct {
    element_kind parent, kind;
    const char *name;
} elements[] = {{TRIANGLES, TRIANGLE, "triangle"},
                {VERTICES, VERTEX, "vertex"},
                {NO_PARENT, MODEL, "model"},
                {MODEL, RESOURCES, "resources"},
                {RESOURCES, OBJECT, "object"},
                {OBJECT, SETTINGS, "metadatagroup"},
                {SETTINGS, SETTING, "metadata"},
                {OBJECT, MESH, "mesh"},
                {MESH, VERTICES, "vertices"},
                {MESH, TRIANGLES, "triangles"},
                {OBJECT, COMPONENTS, "components"},
                {COMPONENTS, COMPONENT, "component"},
                {MODEL, BUILD, "build"},
                {BUILD, ITEM, "item"},
                {MESH, EXTENDED_SHAPE, "beamlattice"},
                {OBJECT, EXTENDED_SHAPE, "booleanshape"},
                {OBJECT, EXTENDED_SHAPE, "displacementmesh"},
                {OBJECT, EXTENDED_SHAPE, "levelset"}};

/* A unit is times / over millimetres. Both are exact, so whole numbers of microns give the nearest doubles.
 */
static const struct unit {
    const char *name;
    double times, over;
} units[] = {{"millimeter", 1, 1}, {"micron", 1, 1000}, {"centimeter", 10, 1},
             {"meter", 1000, 1},   {"inch", 127, 5},    {"foot", 1524, 5}};

typedef struct model_part {
    zs_3mf *file;
    zs_stream *s;
    uint32_t part;
    const struct unit *unit;
    element_kind open[ZS_XML_MAX_DEPTH];
} model_part;

static void to_millimetres(const model_part *m, double point[3]) {
    for (int k = 0; k < 3; k++) point[k] = point[k] * m->unit->times / m->unit->over;
}

/* Any other extension that a file requires changes the shape, or hides it. */
static zs_status check_extension(const model_part *m, const zs_xml_element *model, zs_span prefix) {
    char name[80];
    (void)snprintf(name, sizeof name, "xmlns:%s", zs_show(prefix).text);
    const char *space = zs_xml_attribute(model, name);
    if (!space || strstr(space, "/production/2") || strstr(space, "/material/") ||
        strstr(space, "/trianglesets/"))
        return ZS_OK;
    char shown[200];
    zs_text_show(shown, sizeof shown, zs_span_of(space));
    return zs_stream_fail(
        m->s, ZS_BAD_INPUT,
        "the file requires the extension %s, which cannot be read; export it as a plain mesh", shown);
}

static zs_status read_model(model_part *m, const zs_xml_element *e) {
    const char *required = zs_xml_attribute(e, "requiredextensions"), *unit = zs_xml_attribute(e, "unit");
    for (int i = 0; required && *required && i < 100; i++)
        ZS_TRY(check_extension(m, e, zs_xml_word(&required)));
    for (m->unit = units; m->unit < units + sizeof units / sizeof *units; m->unit++)
        if (!unit || zs_span_matches(zs_span_of(unit), m->unit->name)) return ZS_OK;
    return zs_stream_unexpected(m->s, zs_span_of(unit), "a unit such as millimeter");
}

static zs_status read_object(model_part *m, const zs_xml_element *e) {
    zs_3mf *file = m->file;
    const zs_soup *soup = file->reader->soup;
    uint32_t id = 0, index = file->objects.count;
    if (index == MOST_OBJECTS) return zs_soup_fail_limit(file->reader, "objects", MOST_OBJECTS);
    ZS_TRY(zs_xml_count(m->s, e, "id", &id));
    ZS_TRY(zs_hash_intern(&file->ids, (zs_key){m->part, id}, &index));
    if (index != file->objects.count)
        return zs_stream_fail(m->s, ZS_BAD_INPUT, "this is a second object with the id %u", id);
    const char *type = zs_xml_attribute(e, "type");
    const zs_3mf_object object = {.part = m->part,
                                  .vertices = {zs_soup_vertex_count(soup), 0},
                                  .triangles = {soup->corners.count / 3, 0},
                                  .uses = {file->components.count, 0},
                                  .is_support =
                                      type && (!strcmp(type, "support") || !strcmp(type, "solidsupport"))};
    return ZS_PUSH(file->objects, object);
}

static zs_3mf_object *open_object(const model_part *m) {
    return &m->file->objects.items[m->file->objects.count - 1];
}

/* Cura marks its support blockers, supports and modifiers so. */
static zs_status read_setting(const model_part *m, const zs_xml_element *e) {
    static const char *const unprinted[] = {"cura:anti_overhang_mesh", "cura:support_mesh",
                                            "cura:infill_mesh", "cura:cutting_mesh", NULL};
    const char *name = zs_xml_attribute(e, "name");
    if (name && zs_span_is_among(zs_span_of(name), unprinted))
        zs_xml_await_true(e, &open_object(m)->is_support);
    return ZS_OK;
}

static zs_status read_vertex(model_part *m, const zs_xml_element *e) {
    static const char *const names[] = {"x", "y", "z"};
    double point[3];
    for (int k = 0; k < 3; k++) ZS_TRY(zs_xml_numbers(m->s, e, names[k], 1, &point[k]));
    to_millimetres(m, point);
    open_object(m)->vertices.count++;
    return zs_soup_add_vertex(m->file->reader, point);
}

static zs_status read_triangle(model_part *m, const zs_xml_element *e) {
    static const char *const names[] = {"v1", "v2", "v3"};
    zs_3mf_object *object = open_object(m);
    uint32_t corners[3];
    for (int k = 0; k < 3; k++) {
        ZS_TRY(zs_xml_count(m->s, e, names[k], &corners[k]));
        if (corners[k] >= object->vertices.count)
            return zs_stream_fail(m->s, ZS_BAD_INPUT,
                                  "there is no vertex %u; the object has %u, counted from 0", corners[k],
                                  object->vertices.count);
    }
    object->triangles.count++;
    return zs_soup_add_triangle(m->file->reader, corners[0], corners[1], corners[2]);
}

static zs_status find_part(const zs_3mf *file, const char *path, uint32_t *part) {
    if (zs_zip_find(&file->zip, path, part)) return ZS_OK;
    return zs_stream_fail(&file->reader->stream, ZS_BAD_INPUT, "the archive has no part '%s'",
                          zs_show(zs_span_of(path)).text);
}

static zs_status read_use(model_part *m, const zs_xml_element *e, bool is_item) {
    zs_3mf *file = m->file;
    if (file->items.count + file->components.count == ZS_3MF_MAX_USES)
        return zs_soup_fail_limit(file->reader, "items and components", ZS_3MF_MAX_USES);
    zs_3mf_use use = {.part = m->part, .transform = ZS_3MF_IDENTITY, .line = m->s->line};
    ZS_TRY(zs_xml_count(m->s, e, "objectid", &use.id));
    const char *path = zs_xml_attribute(e, ":path"), *transform = zs_xml_attribute(e, "transform");
    if (path && *path) ZS_TRY(find_part(file, path, &use.part));
    if (transform && *transform) {
        double numbers[12];
        ZS_TRY(zs_xml_numbers(m->s, e, "transform", 12, numbers));
        memcpy(use.transform.rows, numbers, sizeof numbers);
    }
    to_millimetres(m, use.transform.rows[3]);
    const char *printable = zs_xml_attribute(e, "printable"); /* from PrusaSlicer and its descendants */
    use.left_out = printable && !strcmp(printable, "0");
    if (is_item) return ZS_PUSH(file->items, use);
    open_object(m)->uses.count++;
    return ZS_PUSH(file->components, use);
}

static zs_status visit_model(void *context, const zs_xml_element *e) {
    model_part *m = context;
    const element_kind parent = e->depth ? m->open[e->depth - 1] : NO_PARENT;
    element_kind kind = UNKNOWN;
    for (size_t i = 0; !kind && i < sizeof elements / sizeof *elements; i++)
        if (elements[i].parent == parent && strcmp(elements[i].name, e->name) == 0) kind = elements[i].kind;
    m->open[e->depth] = kind;
    switch (kind) {
    case MODEL: return read_model(m, e);
    case OBJECT: return read_object(m, e);
    case SETTING: return read_setting(m, e);
    case VERTEX: return read_vertex(m, e);
    case TRIANGLE: return read_triangle(m, e);
    case COMPONENT: return read_use(m, e, false);
    case ITEM: return m->part == m->file->root ? read_use(m, e, true) : ZS_OK;
    case EXTENDED_SHAPE:
        return zs_stream_fail(m->s, ZS_BAD_INPUT, "a <%s> cannot be read; export the object as a plain mesh",
                              e->name);
    default: return e->depth ? ZS_OK : zs_stream_unexpected(m->s, zs_span_of(e->name), "<model>");
    }
}

static zs_status visit_relationships(void *context, const zs_xml_element *e) {
    zs_3mf *file = context;
    const char *type = zs_xml_attribute(e, "Type"), *target = zs_xml_attribute(e, "Target");
    const char *last = type ? strrchr(type, '/') : NULL;
    if (!target || !last || strcmp(last, "/3dmodel") != 0 || file->root != ZS_ABSENT) return ZS_OK;
    return find_part(file, target, &file->root);
}

static zs_status find_root(zs_3mf *file) {
    uint32_t part;
    if (zs_zip_find(&file->zip, "_rels/.rels", &part))
        ZS_TRY(zs_xml_parse(&file->zip, part, visit_relationships, file));
    if (file->root != ZS_ABSENT || zs_zip_find(&file->zip, "3D/3dmodel.model", &file->root)) return ZS_OK;
    file->reader->stream.part = NULL;
    return zs_stream_fail_file(&file->reader->stream, ZS_BAD_INPUT,
                               "this ZIP archive has no 3MF model; if it holds mesh files, unpack it");
}

static zs_status read_part(zs_3mf *file, bool *is_read, uint32_t part) {
    if (is_read[part]) return ZS_OK;
    is_read[part] = true;
    model_part m = {.file = file, .s = &file->reader->stream, .part = part};
    return zs_xml_parse(&file->zip, part, visit_model, &m);
}

/* Reads the root, and each part that something refers to. */
static zs_status read_parts(zs_3mf *file) {
    bool *is_read = calloc(file->zip.parts.count, sizeof *is_read);
    zs_status status = is_read ? read_part(file, is_read, file->root) : ZS_FAIL_MEMORY();
    for (uint32_t i = 0; status == ZS_OK && i < file->items.count; i++)
        status = read_part(file, is_read, file->items.items[i].part);
    for (uint32_t i = 0; status == ZS_OK && i < file->components.count; i++)
        status = read_part(file, is_read, file->components.items[i].part);
    free(is_read);
    return status;
}

zs_status zs_soup_read_3mf(zs_soup_reader *r) {
    zs_3mf file = {.reader = r, .root = ZS_ABSENT};
    zs_status status = zs_zip_open(&file.zip, &r->stream);
    if (status == ZS_OK) status = find_root(&file);
    if (status == ZS_OK) status = read_parts(&file);
    if (status == ZS_OK) status = zs_3mf_read_slicer_settings(&file);
    if (status == ZS_OK) status = zs_3mf_build(&file);
    zs_zip_close(&file.zip);
    zs_hash_release(&file.ids);
    free(file.objects.items);
    free(file.components.items);
    free(file.items.items);
    return status;
}
