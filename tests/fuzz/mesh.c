/* The input as a mesh file. If it starts with '<', it is the parts of a 3MF file, with form feeds between
 * them, since few changes to a whole archive would leave it readable. */
#include <math.h>

#include "geometry/read/meshes/soup.h"
#include "tests/fuzz/stored_zip.h"
#include "tests/fuzz/target.h"

static void try_file(zs_span bytes, const char *name) {
    FILE *file = fmemopen((void *)bytes.text, bytes.length, "rb");
    if (!file) return;
    zs_soup soup = {0};
    if (zs_soup_read(&soup, file, bytes.length, name) == ZS_OK) {
        if (soup.coordinates.count % 3 || soup.corners.count % 3 || soup.ends.count % 2) abort();
        for (uint32_t i = 0; i < soup.coordinates.count; i++)
            if (!isfinite(soup.coordinates.items[i])) abort();
        for (uint32_t i = 0; i < soup.corners.count; i++)
            if (soup.corners.items[i] >= soup.coordinates.count / 3) abort();
        for (uint32_t i = 0; i < soup.ends.count; i++)
            if (soup.ends.items[i] >= soup.coordinates.count / 3) abort();
    } else {
        require_clean_message();
        if (strncmp(zs_error_message(), name, strlen(name)) != 0) abort();
    }
    zs_soup_release(&soup);
    (void)fclose(file);
}

static void try_parts(zs_span rest) {
    zip_part parts[] = {{.name = "3D/3dmodel.model"},
                        {.name = "b.model"},
                        {.name = "Metadata/model_settings.config"},
                        {.name = "_rels/.rels"}};
    size_t count = 0;
    while (rest.length && count < sizeof parts / sizeof *parts) {
        const char *end = memchr(rest.text, '\f', rest.length);
        const size_t length = end ? (size_t)(end - rest.text) : rest.length, used = length + (end != NULL);
        parts[count++].contents = (zs_span){rest.text, length};
        rest = (zs_span){rest.text + used, rest.length - used};
    }
    const zs_span archive = stored_zip(parts, count);
    try_file(archive, "a.3mf");
    free((void *)archive.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const zs_span bytes = {(const char *)data, size};
    if (size && *data == '<') {
        try_parts(bytes);
    } else if (size) {
        try_file(bytes, "a.stl");
        try_file(bytes, "a.obj");
    }
    return 0;
}
