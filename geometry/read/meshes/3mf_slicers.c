/* A slicer's project keeps its modifiers, support blockers and the like as ordinary triangles. Only its own
 * settings tell them from the part that is printed.
 *
 * PrusaSlicer lists each object's volumes, which are ranges of its triangles. Bambu Studio and OrcaSlicer
 * list each object's parts, which are its components. */
#include "base/heartbeat.h"
#include "geometry/read/meshes/3mf.h"

typedef struct settings {
    zs_3mf *file;
    zs_stream *s;
    zs_3mf_object *object;  /* the one that is being described, or NULL */
    zs_3mf_range triangles; /* of the volume that is being described */
    uint32_t parts;         /* how many of the object's have been listed */
} settings;

static zs_status is_left_out(const settings *c, const char *role, bool *left_out) {
    static const char *const negative[] = {"NegativeVolume", "negative_part", NULL};
    static const char *const unprinted[] = {"ParameterModifier",
                                            "SupportEnforcer",
                                            "SupportBlocker",
                                            "modifier_part",
                                            "support_enforcer",
                                            "support_blocker",
                                            NULL};
    const zs_span word = zs_span_of(role ? role : "");
    *left_out = zs_span_is_among(word, unprinted);
    if (!zs_span_is_among(word, negative)) return ZS_OK;
    return zs_stream_fail(
        c->s, ZS_BAD_INPUT,
        "a negative volume is subtracted only by the slicer; export the finished shape from "
        "it as STL, or export each volume and use difference()");
}

static zs_status read_volume(settings *c, const zs_xml_element *e) {
    uint32_t first = 0, last = 0;
    ZS_TRY(zs_xml_count(c->s, e, "firstid", &first));
    ZS_TRY(zs_xml_count(c->s, e, "lastid", &last));
    c->triangles = (zs_3mf_range){first, last < first ? 0 : last - first + 1};
    return ZS_OK;
}

static zs_status leave_out_volume(settings *c) {
    const zs_3mf_range range = c->triangles;
    if (!range.count) return ZS_OK;
    if (range.first < c->object->settled || (uint64_t)range.first + range.count > c->object->triangles.count)
        return zs_stream_fail(c->s, ZS_BAD_INPUT, "this volume does not match its object's triangles");
    uint32_t *corners =
        c->file->reader->soup->corners.items + 3 * (size_t)(c->object->triangles.first + range.first);
    for (size_t i = 0; i < range.count; i++) corners[3 * i] = ZS_3MF_LEFT_OUT;
    c->object->settled = range.first + range.count;
    c->triangles.count = 0;
    return ZS_OK;
}

/* Two components may share an object and differ in their roles, so the one in the same place comes first. */
static zs_status leave_out_part(settings *c, const zs_xml_element *e) {
    uint32_t id = 0;
    ZS_TRY(zs_xml_count(c->s, e, "id", &id));
    const zs_3mf_range uses = c->object->uses;
    for (uint32_t i = 0; i < uses.count; i++) {
        zs_3mf_use *use = &c->file->components.items[uses.first + (c->parts + i) % uses.count];
        if (use->id != id) continue;
        use->left_out = true;
        break;
    }
    return zs_heartbeat();
}

static zs_status visit(void *context, const zs_xml_element *e) {
    settings *c = context;
    if (e->depth == 1) {
        uint32_t id = 0;
        const bool is_object = strcmp(e->name, "object") == 0;
        if (is_object) ZS_TRY(zs_xml_count(c->s, e, "id", &id));
        c->object = is_object ? zs_3mf_find(c->file, c->file->root, id) : NULL;
        c->parts = 0;
    }
    if (e->depth <= 2) c->triangles.count = 0;
    if (!c->object) return ZS_OK;
    bool left_out = false;
    if (e->depth == 2 && strcmp(e->name, "volume") == 0) return read_volume(c, e);
    if (e->depth == 2 && strcmp(e->name, "part") == 0) {
        ZS_TRY(is_left_out(c, zs_xml_attribute(e, "subtype"), &left_out));
        if (left_out) ZS_TRY(leave_out_part(c, e));
        c->parts++;
        return ZS_OK;
    }
    const char *key = e->depth == 3 ? zs_xml_attribute(e, "key") : NULL,
               *value = zs_xml_attribute(e, "value");
    if (key && strcmp(key, "volume_type") == 0) ZS_TRY(is_left_out(c, value, &left_out));
    if (key && strcmp(key, "modifier") == 0)
        left_out = value && strcmp(value, "1") == 0; /* in older versions */
    return left_out ? leave_out_volume(c) : ZS_OK;
}

zs_status zs_3mf_read_slicer_settings(zs_3mf *file) {
    static const char *const paths[] = {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        settings c = {.file = file, .s = &file->reader->stream};
        uint32_t part;
        if (zs_zip_find(&file->zip, paths[i], &part)) ZS_TRY(zs_xml_parse(&file->zip, part, visit, &c));
    }
    return ZS_OK;
}
