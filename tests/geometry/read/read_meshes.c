/* Mesh files as programs write them, damaged ones, and memory that runs out at every allocation. */
#include "base/heartbeat.h"
#include "tests/geometry/read/allocations.h"
#include "tests/geometry/read/meshes.h"

/* Every good file is the tetrahedron between 0 and (1, 2, 3) on the axes. */
static const float points[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
static const int faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

static zs_soup soup;

static void check_tetrahedron(const char *name, zs_span bytes) {
    if (!CHECK(read_bytes(&soup, name, bytes) == ZS_OK, "%s", zs_error_message())) return;
    const measures m = measure(&soup);
    CHECK(soup.corners.count == 12 && fabs(m.volume - 1) < 1e-14 && fabs(m.area - 9) < 1e-14,
          "%.30s: %u corners, volume %g, area %g", bytes.text, soup.corners.count, m.volume, m.area);
}

/* A cut does not show in a last name or number,  or for OBJ after any line.
 */
static void check_good(const char *name, zs_span bytes, size_t spare_bytes) {
    check_tetrahedron(name, bytes);
    for (size_t length = 0; length < bytes.length; length++) {
        const zs_status status = read_bytes(&soup, name, (zs_span){bytes.text, length});
        CHECK(status == ZS_OK ? bytes.length - length <= spare_bytes
                              : status == ZS_BAD_INPUT && !strncmp(zs_error_message(), name, strlen(name)),
              "%.30s at %zu bytes: status %d, %s", bytes.text, length, (int)status, zs_error_message());
    }
    for (long allowed = 0;; allowed++) {
        allocations_left = allowed;
        const zs_status status = read_bytes(&soup, name, bytes);
        const bool ran_out = allocations_left < 0;
        allocations_left = -1;
        CHECK(status == (ran_out ? ZS_OUT_OF_MEMORY : ZS_OK), "allocation %ld: %s", allowed,
              zs_error_message());
        if (!ran_out) return;
    }
}

static void check_bad(const char *name, zs_span bytes, const char *message) {
    const zs_status status = read_bytes(&soup, name, bytes);
    CHECK(status == (strstr(message, "limit") ? ZS_LIMIT : ZS_BAD_INPUT) &&
              strstr(zs_error_message(), message),
          "status %d, wanted \"%s\", got \"%s\"", (int)status, message, zs_error_message());
}

/* A file that is written with `out`. It lasts until the next one is begun. */
static FILE *out;
static char *written;
static size_t written_size;

static void begin(void) {
    free(written);
    if (!(out = open_memstream(&written, &written_size))) abort();
}

static zs_span end(void) {
    if (fclose(out)) abort();
    return (zs_span){written, written_size};
}

static void put(uint64_t value, int size, bool big_endian) {
    put_little(out, big_endian ? __builtin_bswap64(value) >> (64 - 8 * size) : value, size);
}

static void put_real(double value, int size, bool big_endian) {
    const union {
        float narrow;
        uint32_t bits;
    } a = {(float)value};
    const union {
        double wide;
        uint64_t bits;
    } b = {value};
    put(size == 4 ? a.bits : b.bits, size, big_endian);
}

static zs_span binary_stl(const char *header, uint32_t count, int padding) {
    begin();
    (void)fprintf(out, "%-80s", header);
    put(count, 4, false);
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 12; k++) put_real(k < 3 ? NAN : points[faces[i][k / 3 - 1]][k % 3], 4, false);
        put(0x7C1F, 2, false);
    }
    put_little(out, 0, padding);
    return end();
}

static void test_binary_stl(void) {
    check_good("a.stl", binary_stl("COLOR=\xFF\x80\x01\xFF", 4, 0), 0);
    static const char *const headers[] = {"solid a\nfacet normal 0 0 0\nendloop", "ply\n", "PK\3\4",
                                          "\xFF\xFE"};
    for (size_t i = 0; i < COUNT(headers); i++) check_tetrahedron("a.stl", binary_stl(headers[i], 4, 0));
    check_tetrahedron("a.obj", binary_stl("", 4, 0));
    check_tetrahedron("A.STL", binary_stl("solid a", 4, 228));
    check_tetrahedron("a.stl", binary_stl("solid a", 0, 0));
    check_bad("a.stl", binary_stl("solid", 5, 0),
              "a.stl: byte 80: the header counts 5 triangles, but the file has room for 4");
    check_bad("a.stl", binary_stl("", 3, 0), "goes on after the 3 triangles");
    const zs_span bytes = binary_stl("", 4, 0);
    memcpy(written + 84 + 50 + 16, (unsigned char[]){0, 0, 0x80, 0x7F}, 4);
    check_bad("a.stl", bytes, "a.stl: byte 146: a vertex is not finite");
}

/* The facet has a %s for its vertices, and a vertex has a %d for each coordinate. */
static zs_span text_stl(const char *start, const char *facet, const char *vertex, const char *middle,
                        const char *last) {
    begin();
    (void)fputs(start, out);
    for (int i = 0; i < 4; i++) {
        char text[300], *at = text;
        for (int k = 0; k < 3; k++) {
            const float *p = points[faces[i][k]];
            at += snprintf(at, 100, vertex, (int)p[0], (int)p[1], (int)p[2]);
        }
        (void)fprintf(out, facet, text);
        if (i == 1) (void)fputs(middle, out);
    }
    (void)fputs(last, out);
    return end();
}

#define FACET "facet normal 0 0 0\nouter loop\n%sendloop\nendfacet\n"
#define VERTEX "vertex %d %d %d\n"

static void test_text_stl(void) {
    check_good("a.stl", text_stl("solid\n", FACET, VERTEX, "", "endsolid a\n"), 3);
    check_good(
        "a.stl",
        text_stl("\xEF\xBB\xBF  SOLID größe facet #2\r\n  COLOR 1 0 0\r\n",
                 "\tFACET NORMAL -1.#IND00 nan -nan(ind)\r\nOUTER  LOOP\r\n%sEND LOOP\r\nEND FACET\r\n\r\n",
                 "VERTEX +%d.0E+000 %d0.D-1 %d.\r\n", "", "END SOLID\r\n\x1A"),
        3);
    check_tetrahedron("a.stl", text_stl("solid a\n", FACET, "vertex %d,0 %d,00 %d,0e0\n",
                                        "endsolid solid\nsolid b\n", "endsolid"));
    check_tetrahedron("a.stl", text_stl("solid a b ", "facet outer loop %sendloop endfacet ",
                                        "vertex %d %d %d ", "endsolid a solid b ", "endsolid"));
    text_stl("solid ................................................................................\n",
             FACET, VERTEX, "", "endsolid.");
    memset(written + 7, 0, 79);
    written[written_size - 1] = 0;
    check_tetrahedron("a.stl", (zs_span){written, written_size});

    check_bad("a.stl", text_stl("solid\n", FACET, VERTEX, "", ""),
              "a.stl:30: the file ends where 'facet' or 'endsolid'");
    check_bad("a.stl", text_stl("solid\n", FACET, "vertex %d %d\n", "", ""),
              "a.stl:5: 'vertex' is where a finite number");
    check_bad("a.stl", text_stl("solid\n", FACET, VERTEX, "", "endsolid\nfacet"),
              "a.stl:31: 'facet' is where 'solid'");
    check_bad("a.stl", BYTES("<!DOCTYPE html>"), "a.stl:1: '<!DOCTYPE' is where 'solid'");
    check_bad("a.stl", BYTES(""), "a.stl: the file is empty");
    check_bad("a.off", BYTES("OFF\n"), "a.off: the name of a mesh file must end in");
}

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"

static void test_obj(void) {
    check_good("a.obj", BYTES(POINTS FACES), SIZE_MAX);
    check_good(
        "a.obj",
        BYTES("\xEF\xBB\xBF# gr\xF6\xDF"
              "e in C:\\parts\\\r\nmtllib a b.mtl\r\no #1\r\nv 0 0 0 1 0.5 0.25\r\n"
              "v\t1.0 -0 0 1.0#w\r\nvt 0 0\r\nvn nan nan nan\r\n  v 0 2e0 \\ \r\n 0\r\ng a \\\r\n v\r\ns "
              "off\r\n"
              "f -3/1 -1/1 -2/1\r\nv .0 0 3\r\nusemtl a\r\nf 1//1 2//1 -1//1\r\nf 1/1/1 4/1/1\\\r\n3/1/1\r\n"
              "f 1 2\r\nF 2 3 4 # last\r\nl 1/1 2/1 -1/1\r\nl 3 1\r\np 1\r\n\0"),
        SIZE_MAX);
    CHECK(soup.ends.count == 6 && !memcmp(soup.ends.items, (uint32_t[]){0, 1, 1, 3, 2, 0}, 24), "%u ends",
          soup.ends.count);
    check_tetrahedron("a.obj", BYTES(FACES POINTS));
    MUST(read_bytes(&soup, "a.obj", BYTES("v 0 0 0\nv 9 0 1\nv 9 9 0\nv 0 9 1\nf 1 2 3 4\n")));
    CHECK(!memcmp(soup.corners.items, (uint32_t[]){0, 1, 2, 0, 2, 3}, 24), "a quad has the other diagonal");
    begin();
    put(0xFEFF, 2, false);
    for (const char *c = POINTS FACES; *c; c++) put((uint64_t)*c, 2, false);
    check_good("a.obj", end(), SIZE_MAX);

    check_bad("a.obj", BYTES(POINTS "f 1 2 5\n" FACES), "a.obj:5: there is no vertex 5; the file has 4");
    check_bad("a.obj", BYTES(POINTS "l 1 -5\n"), "a.obj:5: there is no vertex -5");
    check_bad("a.obj", BYTES(POINTS "f 1 2 4294967297\n"), "a.obj:5: there is no vertex 4294967297");
    check_bad("a.obj", BYTES(POINTS "f 0 1 2\n"), "a.obj:5: there is no vertex 0");
    check_bad("a.obj", BYTES(POINTS "f 1 2 3.5\n"), "a.obj:5: '3.5' is where the number of a vertex");
    check_bad("a.obj", BYTES(POINTS "f 1 2"), "a.obj:5: the file ends where");
    check_bad("a.obj", BYTES(POINTS "\0\0\0\0" FACES), "a.obj:5: there is a zero byte");
    check_bad("a.obj", BYTES(POINTS "surf 0 1 0 1 1 2 3 4\n"), "a.obj:5: free-form surfaces");
    check_bad("a.obj", BYTES("\r\r\n\r\n\n\rv 1 2\n3\n"), "a.obj:5: the line ends where a finite number");
    check_bad("a.obj", BYTES("v 0 0 1.#INF\n"), "'1.#INF' is where a finite number");
    check_bad("a.obj", BYTES("v 0 0 1e999\n"), "'1e999' is where a finite number");
    check_bad("a.obj", BYTES("v 0.5 1,000 0\n"), "'1,000' has a decimal comma");
    check_bad("a.obj", BYTES("version 1\n"), "a.obj: no line gives a vertex");
    begin();
    (void)fputs(POINTS "f", out);
    for (int i = 0; i <= ZS_SOUP_MAX_FACE; i++) (void)fputs(" 1", out);
    check_bad("a.obj", end(), "a.obj:5: there are more corners in one face than the limit");
}

/* The reader's window is 64 KiB. Its edge falls on each byte of a file in turn. */
static void test_window(void) {
    static const char text[] = "v 0 0 0\r\nv 1.000 0 0 # a\r\r\nv 0 \\\r\n 2 0\rv 0 0 3\n" FACES;
    for (int shift = 0; shift < (int)sizeof text; shift++)
        for (int margin = 0; margin <= 2048; margin += 2048) {
            begin();
            (void)fprintf(out, "#%*s\n%s%4000s\nv", 65536 - margin - shift, "", text, "");
            const zs_span bytes = end();
            check_tetrahedron("a.obj", (zs_span){bytes.text, bytes.length - 1});
            check_bad("a.obj", bytes, "a.obj:12: the file ends");
        }
}

static zs_span binary_ply(bool big, const char *line_end, const char *vertex_count) {
    begin();
    const char *const lines[] = {"ply",
                                 big ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                                 "element material 1",
                                 "property list uint8 ushort ids",
                                 "element face 4",
                                 "property char flag",
                                 "property list ushort int64 vertex_index",
                                 vertex_count,
                                 "property double z",
                                 "property float nx",
                                 "property short x",
                                 "property float32 y",
                                 "element nothing 99999999999",
                                 "end_header"};
    for (size_t i = 0; i < COUNT(lines); i++) (void)fprintf(out, "%s%s", lines[i], line_end);
    put_little(out, '\n', 21);
    for (int i = 0; i < 4; i++) {
        put(0xFF, 1, big);
        put(3, 2, big);
        for (int k = 0; k < 3; k++) put((uint64_t)faces[i][k], 8, big);
    }
    for (int i = 0; i < 4; i++) {
        put_real(points[i][2], 8, big);
        put_real(NAN, 4, big);
        put((uint64_t)((int)points[i][0] - 1), 2, big);
        put_real(points[i][1], 4, big);
    }
    return end();
}

#define PLY "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES(count)                                                                                     \
    PLY "element face " #count "\nproperty list uchar int vertex_indices\nend_header\n" PLY_POINTS
#define PLY_POINTS "0 0 0\n1 0 0\n0 2 0\n0 0 3\n"

static void test_ply(void) {
    check_good("a.ply", BYTES(PLY_FACES(4) "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"), 1);
    check_good(
        "a.ply",
        BYTES(PLY
              "comment end_header\nobj_info a\nelement tristrips 1\nproperty list int int vertex_indices\n"
              "element edge 1\nproperty int vertex1\nproperty int vertex2\nproperty float "
              "a\nend_header\n" PLY_POINTS "9 0 2 1 3 0 -1 0 3 2\n1 3 nan"),
        2);
    CHECK(soup.ends.count == 2 && soup.ends.items[0] == 1 && soup.ends.items[1] == 3, "%u ends",
          soup.ends.count);
    check_good("a.ply", binary_ply(false, "\n", "element vertex 4"), 0);
    check_good("a.ply", binary_ply(true, "\r\n", "element vertex 4"), 0);
    check_tetrahedron("a.stl", binary_ply(true, "\r", "element vertex 4"));
    CHECK(soup.coordinates.items[0] == -1, "x is %g", soup.coordinates.items[0]);

    check_bad("a.ply", binary_ply(true, "\n", "element vertex 4000000000"),
              "a.ply:8: the file is too short for this many of 'vertex'");
    check_bad("a.ply", binary_ply(true, "\n", "element vertex 3"), "there is no vertex 3; the file has 3");
    check_bad("a.ply", BYTES(PLY_FACES(1) "3 0 2 1\n3 0 1 3\n"), "a.ply:15: the file goes on after");
    check_bad("a.ply", BYTES(PLY_FACES(1) "3 0 2 -1\n"), "a.ply:14: there is no vertex -1");
    check_bad("a.ply", BYTES(PLY_FACES(1) "3 0 2 1.5\n"),
              "a.ply:14: the index of a vertex is not a whole number");
    check_bad("a.ply", BYTES(PLY_FACES(1) "4000000000 0 2 1\n"), "a.ply:14: the file ends before");
    check_bad("a.ply", BYTES(PLY "element face 1\nproperty int a\nend_header\n" PLY_POINTS "1"),
              "a.ply:7: the element 'face' lacks the property 'vertex_indices'");
    check_bad("a.ply", BYTES(PLY "property half w\n"), "a.ply:7: 'half' is where a type");
    check_bad("a.ply", BYTES(PLY PLY_POINTS), "a.ply:7: '0' is where 'element' or 'end_header'");
}

#define VERTICES(a, b, c)                                                                                    \
    "<vertex x='0' y='0' z='0'/><vertex x='" #a "' y='0' z='0'/><vertex y=' " #b                             \
    " ' x='0' z='0'/><vertex x='0' y='0' z='" #c "'/>"
#define TRIANGLES                                                                                            \
    "<triangle v1='0' v2='2' v3='1' pid='9'/><triangle v1='0' v2='1' v3='3'/><triangle v1='0' v2='3' "       \
    "v3='2'/><triangle v1='1' v2='2' v3='3'/>"
#define MESH(vertices, triangles)                                                                            \
    "<mesh><vertices>" vertices "</vertices><triangles>" triangles "</triangles></mesh>"
#define SOLID MESH(VERTICES(1, 2, 3), TRIANGLES)
#define OBJECT(id, contents) "<object id='" #id "'>" contents "</object>"
#define GROUP(id, components) OBJECT(id, "<components>" components "</components>")
#define MODEL(attributes, objects, items)                                                                    \
    "<model " attributes ">\n<resources>" objects "</resources>\n<build>" items "</build></model>"
#define ITEM "<item objectid='1'/>"

/* The root model, and then other parts' names and contents in turn. */
#define ARCHIVE(...) archive((const char *[]){"3D/3dmodel.model", __VA_ARGS__, NULL})

static zs_span archive(const char *const *texts) {
    zip_part parts[8];
    size_t count = 0;
    for (; *texts; texts += 2) parts[count++] = (zip_part){texts[0], zs_span_of(texts[1])};
    const zs_span bytes = stored_zip(parts, count);
    free(written);
    written = (char *)bytes.text;
    return bytes;
}

static void check_last_vertex(double x, double y, double z) {
    const double *p = soup.coordinates.items + soup.coordinates.count - 3;
    CHECK(p[0] == x && p[1] == y && p[2] == z, "%.17g %.17g %.17g", p[0], p[1], p[2]);
}

static void test_3mf(void) {
    check_good("a.3mf", ARCHIVE(MODEL("", OBJECT(1, SOLID), ITEM)), 0);
    check_tetrahedron("a.stl", ARCHIVE(MODEL("unit='micron'",
                                             OBJECT(1, MESH(VERTICES(1000, 2000, 3000), TRIANGLES)), ITEM)));
    MUST(read_bytes(&soup, "a.3mf",
                    ARCHIVE(MODEL("unit='inch'", OBJECT(1, SOLID),
                                  "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 1 5 2'/>"))));
    check_last_vertex(25.4, 127, 127);

    /* The component mirrors z and moves along x. The item then turns x to y, y to z and z to x, and moves. */
    check_good("a.3mf",
               ARCHIVE("<decoy/>", "_rels/.rels",
                       "<Relationships><Relationship Type='a/thumbnail' Target='/a.png'/><Relationship "
                       "Type='a/3dmodel' Target='/3d/My%20Root.model'/></Relationships>",
                       "3D/my root.model",
                       MODEL("xmlns:q='http://schemas.microsoft.com/3dmanufacturing/production/2015/06' "
                             "requiredextensions='q'",
                             GROUP(1, "<component q:path='/3D/b.model' objectid='1' transform='1 0 0 0 1 0 0 "
                                      "0 -1 10 0 0'/>") "<object id='2' type='support'>" SOLID
                                                        "</object>" OBJECT(3, SOLID),
                             "<item objectid='1' transform='0 1 0 0 0 1 1 0 0 0 0 5'/><item objectid='2'/>"),
                       "3D/b.model", MODEL("", OBJECT(1, SOLID), ITEM)),
               0);
    check_last_vertex(-3, 10, 5);
    MUST(read_bytes(&soup, "a.3mf",
                    ARCHIVE(MODEL("", OBJECT(1, SOLID),
                                  ITEM "<item objectid='1' transform='-2 0 0 0 -1 0 0 0 1 0 0 0'/>"))));
    CHECK(fabs(measure(&soup).volume - 3) < 1e-14, "%g", measure(&soup).volume);

    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(2, SOLID), ITEM)),
              "a.3mf: 3D/3dmodel.model:3: there is no object 1");
    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(1, SOLID) OBJECT(1, ""), ITEM)),
              ":2: this is a second object");
    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(1, SOLID), "")), "has no <item>");
    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(1, MESH("", TRIANGLES)), ITEM)), ":2: there is no vertex 0");
    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(1, MESH("<vertex x='1'/>", "")), ITEM)),
              "<vertex> lacks the attribute 'y'");
    check_bad("a.3mf", ARCHIVE(MODEL("", "", "<item objectid='1' transform='1 0 0'/>")),
              ":3: the attribute ends where");
    check_bad("a.3mf", ARCHIVE(MODEL("", "", "<item objectid='1' p:path='/b'/>")),
              ":3: the archive has no part '/b'");
    check_bad("a.3mf", ARCHIVE(MODEL("unit='meter'", OBJECT(1, MESH(VERTICES(1, 2, 1e308), "")), ITEM)),
              ":2: a vertex is not finite");
    check_bad("a.3mf", ARCHIVE(MODEL("unit='yard'", "", "")), ":1: 'yard' is where a unit");
    check_bad("a.3mf", ARCHIVE(MODEL("xmlns:s='a/slice/b' requiredextensions='s'", "", "")),
              "requires the extension a/slice/b");
    check_bad("a.3mf", ARCHIVE(MODEL("", OBJECT(1, "<mesh><b:beamlattice/></mesh>"), ITEM)),
              "a <beamlattice> cannot be read");
    check_bad(
        "a.3mf",
        ARCHIVE(MODEL("", GROUP(1, "<component objectid='2'/>") GROUP(2, "<component objectid='1'/>"), ITEM)),
        ":2: object 1 is a component of itself");
    check_bad("a.3mf", ARCHIVE("<!DOCTYPE model [<!ENTITY a 'b'>]><model/>"),
              ":1: 3MF does not allow a DOCTYPE");
    check_bad("a.3mf", ARCHIVE("<model>\n<resources>"), ":2: the XML is damaged");
    check_bad("a.3mf", archive((const char *[]){"a.stl", "solid", NULL}),
              "a.3mf: this ZIP archive has no 3MF model");
    zs_span bytes = ARCHIVE(MODEL("", OBJECT(1, SOLID), ITEM));
    ((char *)memmem(written, bytes.length, "z='3'", 5))[3] = '4';
    check_bad("a.3mf", bytes, "a.3mf: 3D/3dmodel.model: the checksum is wrong");
    bytes = ARCHIVE(MODEL("", OBJECT(1, SOLID), ITEM));
    ((char *)memmem(written, bytes.length, "PK\1\2", 4))[27] = 0x40; /* the unpacked size */
    check_bad("a.3mf", bytes, "unpacks to more than the limit of 100 times");
}

#define VOLUME(first, last, type)                                                                            \
    "<volume firstid='" #first "' lastid='" #last "'><metadata key='volume_type' value='" #type "'/></"      \
    "volume>"

#define CURA(key, value) "<metadatagroup><metadata name='cura:" #key "'>" value "</metadata></metadatagroup>"

static void test_slicer_projects(void) {
    const char *volumes = MODEL("", OBJECT(1, MESH(VERTICES(1, 2, 3), TRIANGLES TRIANGLES)), ITEM);
    const char *prusa = "Metadata/Slic3r_PE_model.config", *bambu = "Metadata/model_settings.config";
    check_tetrahedron("a.3mf", ARCHIVE(volumes, prusa,
                                       "<config>" OBJECT(1, VOLUME(0, 3, ModelPart)
                                                                VOLUME(4, 7, SupportBlocker)) "</config>"));
    check_bad("a.3mf",
              ARCHIVE(volumes, prusa, "<config>" OBJECT(1, VOLUME(4, 8, SupportBlocker)) "</config>"),
              "does not match");
    check_bad("a.3mf",
              ARCHIVE(volumes, prusa, "<config>" OBJECT(1, VOLUME(4, 7, NegativeVolume)) "</config>"),
              "a negative volume");
    const char *parts = MODEL(
        "",
        OBJECT(2, SOLID) GROUP(
            1, "<component objectid='2'/><component objectid='2' transform='9 0 0 0 9 0 0 0 9 0 0 0'/>"),
        ITEM);
    check_tetrahedron("a.3mf",
                      ARCHIVE(parts, bambu,
                              "<config>" OBJECT(1, "<part id='2' subtype='normal_part'/><part id='2' "
                                                   "subtype='modifier_part'/>") "<plate/></config>"));
    check_bad(
        "a.3mf",
        ARCHIVE(parts, bambu, "<config>" OBJECT(1, "<part id='2' subtype='negative_part'/>") "</config>"),
        "a negative volume");
    check_tetrahedron("a.3mf",
                      ARCHIVE(MODEL("", OBJECT(1, SOLID),
                                    "<item objectid='1' printable='0'/><item objectid='1' printable='1'/>")));
    check_tetrahedron("a.3mf",
                      ARCHIVE(MODEL("",
                                    OBJECT(1, CURA(infill_mesh, "False") CURA(magic_spiralize, "True") SOLID)
                                        OBJECT(2, CURA(anti_overhang_mesh, "\n Tr&#117;e ") SOLID),
                                    ITEM "<item objectid='2'/>")));
}

/* Each object holds the next `copies` times. */
static zs_span nested(int depth, int copies, const char *innermost) {
    begin();
    (void)fprintf(out, "<model><resources><object id='%d'>%s</object>", depth, innermost);
    for (int id = depth - 1; id; id--) {
        (void)fprintf(out, "<object id='%d'><components>", id);
        for (int i = 0; i < copies; i++) (void)fprintf(out, "<component objectid='%d'/>", id + 1);
        (void)fputs("</components></object>", out);
    }
    (void)fputs("</resources><build>" ITEM "</build></model>", out);
    return ARCHIVE(end().text);
}

static bool refuse(const zs_progress *progress, void *user) {
    (void)progress;
    (void)user;
    return false;
}

static void test_limits(void) {
    check_tetrahedron("a.3mf", nested(100, 1, SOLID));
    check_bad("a.3mf", nested(1000, 1, SOLID), "nested deeper than the limit of 100");
    check_bad("a.3mf", nested(90, 2, ""), "more items and components than the limit");
    check_bad("a.3mf", nested(4, 150, MESH(VERTICES(1, 2, 3), TRIANGLES TRIANGLES TRIANGLES TRIANGLES)),
              "more triangles than the limit");
    begin();
    for (int i = 0; i < 100; i++) (void)fputs("<model>", out);
    check_bad("a.3mf", ARCHIVE(end().text), "nested deeper than the limit of 64");
    begin();
    (void)fprintf(out, "<model a='%*s'/>", 9 << 20, "");
    check_bad("a.3mf", ARCHIVE(end().text), "a tag is longer than the limit");
    zs_soup_release(&soup);
    CHECK(zs_soup_read(&soup, stdin, ZS_SOUP_MAX_BYTES + 1, "a.stl") == ZS_LIMIT, "%s", zs_error_message());

    const zs_span large = nested(4, 150, SOLID);
    ZS_HEARTBEAT_SCOPE(refuse, NULL, 0, 0);
    CHECK(read_bytes(&soup, "a.3mf", large) == ZS_CANCELLED, "%s", zs_error_message());
}

int main(void) {
    test_binary_stl();
    test_text_stl();
    test_obj();
    test_window();
    test_ply();
    test_3mf();
    test_slicer_projects();
    test_limits();
    zs_soup_release(&soup);
    free(written);
    return test_result();
}
