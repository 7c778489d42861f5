/* A ZIP archive of XML parts, as in the Open Packaging Conventions. minizip unpacks them, and expat parses.
 */
#ifndef ZS_GEOMETRY_READ_MESHES_PACKAGE_H
#define ZS_GEOMETRY_READ_MESHES_PACKAGE_H

#include "base/array.h"
#include "geometry/read/meshes/stream.h"

enum { ZS_XML_MAX_DEPTH = 64 };

typedef struct zs_package_part {
    char *name; /* as the archive spells it */
    char *key;  /* without what two spellings of one name may differ in */
    uint64_t place, number, size;
} zs_package_part;

typedef struct zs_package {
    zs_stream *stream; /* Its file is read. While a part is parsed, its place follows the parser. */
    void *zip;
    ZS_ARRAY(zs_package_part) parts;
    uint64_t unpacked; /* bytes so far */
} zs_package;

/* The start of an element. The root has depth 0. */
typedef struct zs_xml_element {
    const char *name;        /* without a prefix */
    const char **attributes; /* names and values in turn, and then NULL */
    int depth;
} zs_xml_element;

typedef zs_status zs_xml_visitor(void *context, const zs_xml_element *element);

/* *package starts as zero. Close it after a failure too. */
zs_status zs_package_open(zs_package *package, zs_stream *stream);
void zs_package_close(zs_package *package);

/* Finds a part's index by its path from the package's root. */
bool zs_package_find(const zs_package *package, const char *path, uint32_t *part);

/* Visits the elements of a part in order, until that fails. */
zs_status zs_package_parse(zs_package *package, uint32_t part, zs_xml_visitor *visit, void *context);

/* The value of an attribute, or NULL. A name that starts with a colon takes any prefix. */
const char *zs_xml_attribute(const zs_xml_element *element, const char *name);

/* Takes the next word from an attribute's value. It is empty at the end. */
zs_span zs_xml_word(const char **value);

/* These read an attribute that the element must have. A count is below 2^32. */
zs_status zs_xml_numbers(zs_stream *stream, const zs_xml_element *element, const char *name, int count,
                         double *numbers);
zs_status zs_xml_count(const zs_stream *stream, const zs_xml_element *element, const char *name,
                       uint32_t *count);

#endif
