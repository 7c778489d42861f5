/* Meshes as 3MF, by its core specification: a ZIP archive in the Open Packaging Conventions, with the types
 * of its parts, a relationship that names the model, and the model as XML. */
#include "meshing/write/write.h"

#include "base/caption.h"
#include "engine/kernels/lattice.h"
#include "meshing/uniform/mesher.h"
#include "meshing/write/archive.h"

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define MODEL_PART "3D/3dmodel.model"

static const char content_types[] =
    DECLARATION "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\n"
                "<Default Extension=\"rels\""
                " ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
                "<Default Extension=\"model\""
                " ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
                "</Types>\n";

static const char relationships[] =
    DECLARATION "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n"
                "<Relationship Id=\"model\" Target=\"/" MODEL_PART "\""
                " Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/>\n"
                "</Relationships>\n";

static const char *const unit_names[] = {
    [ZS_UNITS_MILLIMETRE] = "millimeter", [ZS_UNITS_MICRON] = "micron", [ZS_UNITS_CENTIMETRE] = "centimeter",
    [ZS_UNITS_METRE] = "meter",           [ZS_UNITS_INCH] = "inch",     [ZS_UNITS_FOOT] = "foot"};

/* The bytes of markup in a line, the most digits of an index in a mesh that fits, and all other markup. */
enum { VERTEX_MARKUP = 25, TRIANGLE_MARKUP = 30, INDEX_TEXT = 8, OTHER_MARKUP = 2048 };

/* This also keeps both counts below the specification's 2^31. */
zs_status zs_3mf_check_mesh(const zs_counts *counts) {
    const uint64_t vertex = VERTEX_MARKUP + 3 * (counts->doubles ? ZS_NUMBER_TEXT : ZS_FLOAT_TEXT);
    const uint64_t bytes = counts->vertices * vertex + counts->triangles * (TRIANGLE_MARKUP + 3 * INDEX_TEXT);
    if (bytes + OTHER_MARKUP <= ZS_ARCHIVE_BYTES) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "3MF is written up to 4 GB of XML, and there would be at least %" PRIu64
                   " triangles, which could pass that; write .ply or .stl",
                   counts->triangles);
}

/* Whether every directed edge has an opposite. Their hashes then cancel, and otherwise almost surely not. */
static bool is_closed(const zs_mesh_view *mesh) {
    uint64_t sum = 0;
    for (uint64_t i = 0; mesh->info.open && i < mesh->info.triangles; i++)
        for (int k = 0; k < 3; k++) {
            const uint64_t a = mesh->triangles[3 * i + k], b = mesh->triangles[3 * i + (k + 1) % 3];
            sum += zs_cell_mix(a << 32 | b) - zs_cell_mix(b << 32 | a);
        }
    return sum == 0;
}

static void put_text(zs_archive *zip, const char *text) {
    zs_archive_bytes(zip, text, strlen(text));
}

/* Only an object of the type "surface" may have a boundary. */
static zs_status put_object(zs_archive *zip, const zs_mesh_view *mesh) {
    char line[VERTEX_MARKUP + 3 * ZS_NUMBER_TEXT];
    put_text(zip,
             is_closed(mesh) ? "<object id=\"1\" type=\"model\">" : "<object id=\"1\" type=\"surface\">");
    put_text(zip, "<mesh>\n<vertices>\n");
    for (uint64_t i = 0; i < mesh->info.vertices; i++) {
        char *at =
            zs_put_vector(line, mesh->vertices, mesh->doubles, i, "<vertex x=\"", "\" y=\"", "\" z=\"");
        zs_archive_bytes(zip, line, (size_t)(zs_put_text(at, "\"/>\n") - line));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(zip->file));
    }
    put_text(zip, "</vertices>\n<triangles>\n");
    for (uint64_t i = 0; i < mesh->info.triangles; i++) {
        char *at = zs_put_integer(zs_put_text(line, "<triangle v1=\""), mesh->triangles[3 * i]);
        at = zs_put_integer(zs_put_text(at, "\" v2=\""), mesh->triangles[3 * i + 1]);
        at = zs_put_integer(zs_put_text(at, "\" v3=\""), mesh->triangles[3 * i + 2]);
        zs_archive_bytes(zip, line, (size_t)(zs_put_text(at, "\"/>\n") - line));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(zip->file));
    }
    put_text(zip, "</triangles>\n</mesh></object>\n");
    return ZS_OK;
}

/* The specification wants the object in the positive octant once its transform is applied. So the item shifts
 * it along each axis on which it extends below 0, until it just touches 0. A shift is written in the
 * vertices' own type, and so has the same digits as the coordinate that it cancels. */
static zs_status put_item(zs_archive *zip, const zs_mesh_view *mesh) {
    double shift[3] = {0, 0, 0};
    for (uint64_t i = 0; i < mesh->info.vertices; i++) {
        double p[3];
        zs_vertex_at(mesh->vertices, mesh->doubles, i, p);
        for (int axis = 0; axis < 3; axis++)
            if (-p[axis] > shift[axis]) shift[axis] = -p[axis];
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(zip->file));
    }
    put_text(zip, "<item objectid=\"1\" transform=\"1 0 0 0 1 0 0 0 1");
    const float floats[3] = {(float)shift[0], (float)shift[1], (float)shift[2]};
    const void *numbers = mesh->doubles ? (const void *)shift : floats;
    char line[VERTEX_MARKUP + 3 * ZS_NUMBER_TEXT];
    char *at = zs_put_vector(line, numbers, mesh->doubles, 0, " ", " ", " ");
    zs_archive_bytes(zip, line, (size_t)(zs_put_text(at, "\"/>") - line));
    return ZS_OK;
}

/* An object must have triangles, so an empty mesh is a model with nothing to build. */
static zs_status put_model(zs_archive *zip, const zs_mesh_view *mesh, zs_units units) {
    put_text(zip, DECLARATION "<model unit=\"");
    put_text(zip, unit_names[units]);
    put_text(zip,
             "\" xml:lang=\"en-US\" xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n"
             "<metadata name=\"Application\">zerosieve</metadata>\n<metadata name=\"Description\">");
    put_text(zip,
             zs_caption_within("mesh", mesh->info.tolerance, mesh->info.level, mesh->info.rounding).text);
    put_text(zip, "</metadata>\n<resources>\n");
    if (mesh->info.triangles) ZS_TRY(put_object(zip, mesh));
    put_text(zip, "</resources>\n<build>");
    if (mesh->info.triangles) ZS_TRY(put_item(zip, mesh));
    put_text(zip, "</build>\n</model>\n");
    return ZS_OK;
}

zs_status zs_mesh_write_3mf(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    ZS_TRY(zs_check_view(mesh, zs_3mf_check_mesh));
    zs_archive zip;
    zs_archive_open(&zip, file);
    zs_archive_part(&zip, "[Content_Types].xml");
    put_text(&zip, content_types);
    zs_archive_part(&zip, "_rels/.rels");
    put_text(&zip, relationships);
    zs_archive_part(&zip, MODEL_PART);
    const zs_status status = put_model(&zip, mesh, options->units);
    const zs_status finished = zs_archive_finish(&zip);
    return status == ZS_OK ? finished : status;
}
