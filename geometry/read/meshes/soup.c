/* Opens a mesh file, and chooses its reader. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fpenv.h"
#include "base/os/path.h"
#include "geometry/read/file_error.h"
#include "geometry/read/meshes/reader.h"

static zs_soup_format *format_of_name(const char *path) {
    if (zs_path_has_extension(path, ".stl")) return zs_soup_read_text_stl;
    if (zs_path_has_extension(path, ".obj")) return zs_soup_read_obj;
    if (zs_path_has_extension(path, ".ply")) return zs_soup_read_ply;
    if (zs_path_has_extension(path, ".3mf")) return zs_soup_read_3mf;
    return NULL;
}

bool zs_soup_knows_extension(const char *path) {
    return format_of_name(path) != NULL;
}

static bool starts_with(zs_span bytes, const char *mark) {
    return bytes.length >= strlen(mark) && memcmp(bytes.text, mark, strlen(mark)) == 0;
}

static zs_span window_of(const zs_stream *s) {
    return (zs_span){s->at, (size_t)(s->end - s->at)};
}

static zs_soup_format *format_of_text(zs_span start) {
    if (starts_with(start, "ply\n") || starts_with(start, "ply\r")) return zs_soup_read_ply;
    return starts_with(start, "solid") && memmem(start.text, start.length, "endloop", 7)
               ? zs_soup_read_text_stl
               : NULL;
}

/* A binary STL file may start with anything, even "solid", but its count gives its size. */
static bool is_whole_binary_stl(zs_span start, uint64_t size) {
    return start.length >= ZS_STL_HEADER &&
           size == ZS_STL_HEADER + ZS_STL_RECORD * zs_bytes_value(start.text + ZS_STL_HEADER - 4, 4, false);
}

bool zs_soup_recognises(const char *bytes, size_t size) {
    return is_whole_binary_stl((zs_span){bytes, size}, size) || format_of_text((zs_span){bytes, size});
}

static zs_status read_text(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    if (starts_with(window_of(s), "\xEF\xBB\xBF")) s->at += 3;
    zs_soup_format *read = format_of_text(window_of(s));
    if (!read) read = format_of_name(s->name);
    if (!read)
        return zs_stream_fail_file(s, ZS_BAD_INPUT,
                                   "the name of a mesh file must end in .stl, .obj, .ply or .3mf");
    s->line = 1;
    return read(r);
}

/* UTF-16 is what a redirection in Windows PowerShell writes. It is decoded as a whole, as formulas are. */
static zs_status read_wide_text(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    if (s->size > ZS_MAX_TEXT)
        return zs_stream_fail_file(s, ZS_LIMIT, "text in UTF-16 has a limit of %zu MiB; save it as UTF-8",
                                   ZS_MAX_TEXT >> 20);
    char *bytes = malloc(s->size);
    if (!bytes) return ZS_FAIL_MEMORY();
    zs_source source = {0};
    zs_status status = fseeko(s->file, 0, SEEK_SET) == 0 && fread(bytes, 1, s->size, s->file) == s->size
                           ? zs_source_decode(&source, bytes, s->size, s->name)
                           : zs_stream_fail_file(s, ZS_IO_ERROR, "reading failed part-way");
    free(bytes);
    if (status == ZS_OK && !(s->file = fmemopen(source.text, source.length + 1, "rb")))
        status = ZS_FAIL_MEMORY();
    if (status == ZS_OK) {
        s->size = source.length;
        zs_stream_seek(s, 0);
        status = read_text(r);
        (void)fclose(s->file);
    }
    free(source.text);
    return status;
}

/* Files are often misnamed, so their contents come first. */
static zs_status read_any(zs_soup_reader *r) {
    zs_stream *s = &r->stream;
    if (!s->size) return zs_stream_fail_file(s, ZS_BAD_INPUT, "the file is empty");
    if (s->size > ZS_SOUP_MAX_BYTES)
        return zs_stream_fail_file(s, ZS_LIMIT, "the file is larger than the limit of %d GiB",
                                   (int)(ZS_SOUP_MAX_BYTES >> 30));
    zs_stream_refill(s);
    const zs_span start = window_of(s);
    const bool named_stl = zs_path_has_extension(s->name, ".stl"), is_zip = starts_with(start, "PK\3\4");
    if ((named_stl || !is_zip) && is_whole_binary_stl(start, s->size)) return zs_soup_read_binary_stl(r);
    if (starts_with(start, "\xFF\xFE") || starts_with(start, "\xFE\xFF")) return read_wide_text(r);
    if (is_zip) return zs_soup_read_3mf(r);
    /* Up to 150 million triangles, the last byte of a count is below any character of text. */
    if (named_stl && !format_of_text(start) && start.length >= ZS_STL_HEADER &&
        (unsigned char)start.text[ZS_STL_HEADER - 1] < '\t')
        return zs_soup_read_binary_stl(r);
    return read_text(r);
}

zs_status zs_soup_read(zs_soup *soup, FILE *file, uint64_t size, const char *name) {
    ZS_FPENV_SCOPE;
    char *window = calloc(ZS_STREAM_WINDOW + 1, 1);
    zs_soup_reader r = {.stream = {.file = file,
                                   .size = size,
                                   .window = window,
                                   .at = window,
                                   .end = window,
                                   .name = name,
                                   .c_locale = newlocale(LC_ALL_MASK, "C", NULL)},
                        .soup = soup};
    zs_status status = window && r.stream.c_locale ? read_any(&r) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = r.stream.status;
    if (status == ZS_OK) status = zs_soup_triangulate(&r);
    if (r.stream.c_locale) freelocale(r.stream.c_locale);
    free(r.polygons.items);
    free(window);
    return status;
}

/* Opening a pipe must not wait for a writer. */
zs_status zs_soup_load(zs_soup *soup, const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return zs_file_error(path, errno, ZS_BAD_INPUT);
    struct stat about = {0};
    const bool regular = fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode);
    FILE *file = regular ? fdopen(descriptor, "rb") : NULL;
    if (!file) {
        (void)close(descriptor);
        if (regular) return ZS_FAIL_MEMORY();
        if (S_ISDIR(about.st_mode)) return zs_file_error(path, EISDIR, ZS_BAD_INPUT);
        return ZS_FAIL_AT(&(zs_source){.name = path}, ZS_NOWHERE,
                          "a mesh cannot be read from a pipe or a device");
    }
    const zs_status status = zs_soup_read(soup, file, (uint64_t)about.st_size, path);
    (void)fclose(file);
    return status;
}

void zs_soup_release(zs_soup *soup) {
    free(soup->coordinates.items);
    free(soup->corners.items);
    free(soup->ends.items);
    *soup = (zs_soup){0};
}
