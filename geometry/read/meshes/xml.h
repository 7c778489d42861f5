/* The elements and attributes of an archive's XML parts, which expat parses. */
#ifndef ZS_GEOMETRY_READ_MESHES_XML_H
#define ZS_GEOMETRY_READ_MESHES_XML_H

#include "geometry/read/meshes/zip.h"

enum { ZS_XML_MAX_DEPTH = 64 };

/* The start of an element. The root has depth 0. */
typedef struct zs_xml_element {
    const char *name;        /* without a prefix */
    const char **attributes; /* names and values in turn, and then NULL */
    int depth;
    struct zs_xml_parser *parser;
} zs_xml_element;

typedef zs_status zs_xml_visitor(void *context, const zs_xml_element *element);

/* Visits the elements of a part in order, until that fails. The stream's line follows them. */
zs_status zs_xml_parse(zs_zip *zip, uint32_t part, zs_xml_visitor *visit, void *context);

/* The value of an attribute, or NULL. A name that starts with a colon takes any prefix. */
const char *zs_xml_attribute(const zs_xml_element *element, const char *name);

/* Sets *is_true if the element's text turns out to be "true", in any letter case. */
void zs_xml_await_true(const zs_xml_element *element, bool *is_true);

/* Takes the next word from an attribute's value. It is empty at the end. */
zs_span zs_xml_word(const char **value);

/* These read an attribute that the element must have. A count is below 2^32. */
zs_status zs_xml_numbers(zs_stream *stream, const zs_xml_element *element, const char *name, int count,
                         double *numbers);
zs_status zs_xml_count(const zs_stream *stream, const zs_xml_element *element, const char *name,
                       uint32_t *count);

#endif
