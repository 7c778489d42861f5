/* The same model however an editor saved it, and zs_model_load. */
#include <unistd.h>

#include "geometry/read/text.h"
#include "tests/geometry/read/read.h"

/* unit is 1, 2 or 4 for UTF-8, UTF-16 or UTF-32. Returns the bytes written. */
static size_t put(char *out, uint32_t c, size_t unit, bool big_endian) {
    if (unit == 1) return zs_utf8_write(out, (int)c);
    const bool pair = unit == 2 && c > 0xFFFF;
    const uint32_t units[2] = {pair ? 0xD800 + ((c - 0x10000) >> 10) : c, 0xDC00 + (c & 0x3FF)};
    const size_t size = pair ? 4 : unit;
    for (size_t i = 0; i < size; i++)
        out[i] = (char)(units[i / unit] >> 8 * (big_endian ? unit - 1 - i % unit : i % unit));
    return size;
}

static void check_every_encoding(const char *text, uint64_t expected) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\r\r\n"};
    for (size_t unit = 1; unit <= 4; unit *= 2)
        for (unsigned variant = 0; variant < 16; variant++) {
            const bool big_endian = variant & 4, marked = variant & 8;
            char bytes[1024];
            size_t length = marked ? put(bytes, 0xFEFF, unit, big_endian) : 0;
            for (const char *next = text; *next;) {
                const uint32_t c = (uint32_t)zs_utf8_next(&next);
                if (c != '\n') length += put(bytes + length, c, unit, big_endian);
                for (const char *end = line_ends[variant % 4]; c == '\n' && *end; end++)
                    length += put(bytes + length, (uint32_t)*end, unit, big_endian);
            }
            zs_model *model;
            if (marked || unit == 1)
                CHECK(bytes_hash(bytes, length) == expected, "unit %zu, variant %u of %s", unit, variant,
                      text);
            else
                check_failure(zs_model_parse(&model, bytes, length, NULL), ZS_BAD_INPUT,
                              "with no byte-order mark");
        }
}

static void test_encodings(void) {
    const uint64_t expected = text_hash("x^2-2");
    check_every_encoding("x²−2", expected);
    check_every_encoding("# größe\nr = 2\n\n𝑥² −\n\tr\n", expected);
    check_every_encoding("# größe\na var-x\nb\u00a0square a\n\nc const 2\nd sub b c", expected);

    zs_model *model;
    check_failure(zs_model_parse(&model, "\xff\xfex\0+", 5, NULL), ZS_BAD_INPUT, "damaged or cut at byte 4");
    check_failure(zs_model_parse(&model, "\xff\xfe\x01\xd8x\0", 6, NULL), ZS_BAD_INPUT, "UTF-16LE");
    check_failure(zs_model_parse(&model, "x+y\0z", 5, NULL), ZS_BAD_INPUT, "not text");
}

static void test_undecoded_bytes(void) {
    const uint64_t expected = text_hash("x^2-2");
    for (int byte = 0x80; byte <= 0xFF; byte++) {
        char text[80];
        (void)snprintf(text, sizeof text, "#%c\nx^2 # it's %c%c\r- 2 #%c", byte, byte, byte, byte);
        CHECK(text_hash(text) == expected, "byte %x in a formula's comments", byte);
        (void)snprintf(text, sizeof text, "#%c\na' var-x#'%c\rb square a'\nc const 2\nd sub b c", byte, byte);
        CHECK(text_hash(text) == expected, "byte %x in a .vm file's comments", byte);
        (void)snprintf(text, sizeof text, "x%c 2", byte);
        check_refused(text, NULL, ZS_BAD_INPUT, "column 2: this character is not valid UTF-8");
    }
    /* The last four are cut short, overlong, a surrogate, and past the last character. */
    static const char *const refused[] = {
        "gr\xf6\xdf = 1; x",   "box: 0:\xbd\nx", "field('#\xe4.vtk')", "\xe4 var-x\n\xf6 var-y",
        "a var-x\nb neg\xa0z", "x\xe2\x88",      "x\xc0\xabz",         "x\xed\xa0\x80",
        "x\xf4\x90\x80\x80"};
    for (size_t i = 0; i < COUNT(refused); i++) check_refused(refused[i], NULL, ZS_BAD_INPUT, "iconv -f");
    zs_read_options options = zs_default_read_options();
    options.parameters = (const char *[]){"gr\xf6\xdf=1"};
    options.parameter_count = 1;
    check_refused("x", &options, ZS_BAD_INPUT, "parameter:1:3: this character is not valid UTF-8");

    /* A message is valid UTF-8 whatever it quotes, and U+FFFD is a character like any other. */
    check_refused("x + w # \xb0\xf6\xe2\x88", NULL, ZS_BAD_INPUT,
                  "\n    x + w # \ufffd\ufffd\ufffd\ufffd\n        ^");
    check_refused("x + \ufffd", NULL, ZS_BAD_INPUT, "unexpected character '\ufffd' (U+FFFD)");
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) exit(1);
}

static zs_status load(const char *path, const char *text, const zs_read_options *options, uint64_t *hash) {
    write_file(path, text);
    zs_model *model;
    const zs_status status = zs_model_load(&model, path, options);
    *hash = take_hash(model);
    CHECK(remove(path) == 0, "%s", path);
    return status;
}

static void test_loading(void) {
    const uint64_t y = text_hash("y");
    uint64_t hash;
    CHECK(load("a.zs", "y", NULL, &hash) == ZS_OK && hash == y, "formula by extension");
    CHECK(load("a.vm", "a var-y", NULL, &hash) == ZS_OK && hash == y, ".vm by extension");
    CHECK(load("a.txt", "a var-y", NULL, &hash) == ZS_OK && hash == y, ".vm by its look");
    check_failure(load("a.zs", "a var-y", NULL, &hash), ZS_BAD_INPUT, "a.zs:1:1: unknown name 'a'");
    check_failure(load("a.VM", "y", NULL, &hash), ZS_BAD_INPUT, "a.VM:1:2: an operation is missing");
    zs_read_options options = zs_default_read_options();
    options.name = "part";
    check_failure(load("a.vm", "y", &options, &hash), ZS_BAD_INPUT, "part:1:2: an operation is missing");
    options.syntax = ZS_SYNTAX_FORMULA;
    CHECK(load("a.vm", "y", &options, &hash) == ZS_OK && hash == y, "the option outranks the extension");

    zs_model *model;
    check_failure(zs_model_load(&model, "part.zs", NULL), ZS_BAD_INPUT, "part.zs: no such file");
    check_failure(zs_model_load(&model, ".", NULL), ZS_BAD_INPUT, "a folder");

    write_file("input", "a var-y\n");
    if (!freopen("input", "rb", stdin)) exit(1);
    MUST(zs_model_load(&model, "-", NULL));
    CHECK(take_hash(model) == y, "standard input");
    check_failure(zs_model_load(&model, "-", NULL), ZS_BAD_INPUT, "<stdin>: the model is empty");
    CHECK(remove("input") == 0, "input");
}

int main(void) {
    test_encodings();
    test_undecoded_bytes();
    char folder[] = "read_files.XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    test_loading();
    CHECK(chdir("..") == 0 && rmdir(folder) == 0, "%s", folder);
    return test_result();
}
