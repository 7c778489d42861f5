/* Text as an outline. Raqm orders, shapes and kerns each line, and FreeType gives the curves of its glyphs.
 */
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H
#include <raqm.h>
#include <unictype.h>

#include "geometry/read/outlines/drawing.h"
#include "geometry/read/outlines/readers.h"

enum { MOST_CHARACTERS = 10000 };

/* The chord error, as a share of the size. */
#define TOLERANCE 1e-3

/* FreeType rounds to 1/64 of a pixel. With this many to the em, that is far below the tolerance. */
enum { PIXELS = 2048, UNITS = 64 * PIXELS };
#define LOAD_FLAGS (FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP)

typedef struct setter {
    FT_Face face;
    const char *font_name;
    double scale; /* from those 64ths to the model's units */
    zs_align align;
    zs_drawing drawing;
} setter;

static zs_status refuse_font(const setter *s, FT_Error error, const char *why) {
    if (error == FT_Err_Out_Of_Memory) return ZS_FAIL_MEMORY();
    return ZS_FAIL(ZS_BAD_INPUT, "%s: %s", s->font_name, why);
}

static zs_status refuse_character(const setter *s, uint32_t character, const char *before,
                                  const char *after) {
    char spelling[5] = {0};
    const size_t length = zs_utf8_write(spelling, (int)character);
    return ZS_FAIL(ZS_BAD_INPUT, "%s: %s '%s' (U+%04X)%s", s->font_name, before,
                   zs_show((zs_span){spelling, length}).text, character, after);
}

static uint64_t big_endian(zs_span font, uint64_t at, int bytes) {
    uint64_t value = 0;
    for (uint64_t i = at; i < at + (uint64_t)bytes; i++)
        value = value << 8 | (i < font.length ? (uint8_t)font.text[i] : 0);
    return value;
}

/* FreeType leaves out a table that a file is too short for, and the text would silently lose its kerning. */
static zs_status check_tables(const setter *s, zs_span font) {
    const uint64_t start =
        big_endian(font, 0, 4) == FT_MAKE_TAG('t', 't', 'c', 'f') ? big_endian(font, 12, 4) : 0;
    const uint64_t kind = big_endian(font, start, 4);
    if (kind != 0x10000 && kind != FT_MAKE_TAG('O', 'T', 'T', 'O') && kind != FT_MAKE_TAG('t', 'r', 'u', 'e'))
        return ZS_OK;
    for (uint64_t i = 0, at = start + 12; i < big_endian(font, start + 4, 2); i++, at += 16) {
        if (at + 16 > font.length) return refuse_font(s, 0, "the font is cut short in its list of tables");
        if (big_endian(font, at + 8, 4) + big_endian(font, at + 12, 4) > font.length)
            return ZS_FAIL(ZS_BAD_INPUT, "%s: the font ends at byte %zu, before its table '%s' does",
                           s->font_name, font.length, zs_show((zs_span){font.text + at, 4}).text);
    }
    return ZS_OK;
}

/* The height of H, or else what the font says of its capitals, or else what is usual. */
static double cap_height(FT_Face face) {
    const FT_UInt glyph = FT_Get_Char_Index(face, 'H');
    if (glyph && !FT_Load_Glyph(face, glyph, LOAD_FLAGS) && face->glyph->metrics.horiBearingY > UNITS / 16)
        return (double)face->glyph->metrics.horiBearingY;
    const TT_OS2 *table = FT_Get_Sfnt_Table(face, FT_SFNT_OS2);
    const bool is_given = table && table->version >= 2 && table->sCapHeight > face->units_per_EM / 16;
    return UNITS * (is_given ? (double)table->sCapHeight / face->units_per_EM : 0.7);
}

static zs_status open_font(setter *s, FT_Library library, zs_span font) {
    ZS_TRY(check_tables(s, font));
    FT_Error error =
        FT_New_Memory_Face(library, (const FT_Byte *)font.text, (FT_Long)font.length, 0, &s->face);
    if (error == FT_Err_Unknown_File_Format || (!error && !FT_IS_SFNT(s->face)))
        return refuse_font(s, error, "this is not a TrueType or OpenType font");
    if (!error && !FT_IS_SCALABLE(s->face)) return refuse_font(s, error, "the font has no outlines");
    if (!error) error = FT_Set_Pixel_Sizes(s->face, PIXELS, PIXELS);
    return error ? refuse_font(s, error, "the font's tables are damaged") : ZS_OK;
}

static zs_xy point_of(const FT_Vector *p) {
    return (zs_xy){(double)p->x, (double)p->y};
}

static int move_to(const FT_Vector *to, void *drawing) {
    zs_drawing_move(drawing, point_of(to));
    return 0;
}

static int line_to(const FT_Vector *to, void *drawing) {
    zs_drawing_line(drawing, point_of(to));
    return 0;
}

static int quadratic_to(const FT_Vector *control, const FT_Vector *to, void *drawing) {
    zs_drawing_quadratic(drawing, point_of(control), point_of(to));
    return 0;
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *drawing) {
    zs_drawing_cubic(drawing, point_of(first), point_of(second), point_of(to));
    return 0;
}

static zs_status draw_glyph(setter *s, FT_UInt glyph, uint32_t character, zs_xy origin) {
    static const FT_Outline_Funcs pen = {move_to, line_to, quadratic_to, cubic_to, 0, 0};
    if (!glyph)
        return refuse_character(s, character, "there is no glyph for", "; name a font file that has one");
    FT_Error error = FT_Load_Glyph(s->face, glyph, LOAD_FLAGS);
    FT_Outline *outline = &s->face->glyph->outline;
    if (!error) {
        zs_drawing_begin(&s->drawing,
                         (zs_filled_path){.is_even_odd = outline->flags & FT_OUTLINE_EVEN_ODD_FILL}, NULL,
                         (zs_affine){s->scale, 0, 0, s->scale, origin.x, origin.y});
        error = FT_Outline_Decompose(outline, &pen, &s->drawing);
        zs_drawing_close(&s->drawing);
    }
    if (error == FT_Err_Out_Of_Memory) return ZS_FAIL_MEMORY();
    return error ? refuse_character(s, character, "the glyph for", " is damaged") : s->drawing.status;
}

/* A cluster is the glyphs of a character and its marks. If they are all blank, it must be some kind of space.
 */
static zs_status draw_line(setter *s, const uint32_t *characters, const raqm_glyph_t *glyphs, size_t count,
                           double baseline) {
    double x = 0;
    for (size_t i = 0; i < count && s->align != ZS_ALIGN_LEFT; i++)
        x -= (s->align == ZS_ALIGN_CENTER ? 0.5 : 1) * glyphs[i].x_advance;
    uint32_t drawn = s->drawing.curves.count;
    for (const raqm_glyph_t *g = glyphs; g < glyphs + count; x += g++->x_advance) {
        const uint32_t character = characters[g->cluster];
        ZS_TRY(draw_glyph(s, g->index, character,
                          (zs_xy){s->scale * (x + g->x_offset), baseline + s->scale * g->y_offset}));
        if (g + 1 < glyphs + count && g[1].cluster == g->cluster) continue;
        if (drawn == s->drawing.curves.count && !uc_is_property_white_space(character) &&
            !uc_is_property_default_ignorable_code_point(character) &&
            character != 0x2800 /* blank Braille */)
            return refuse_character(s, character, "the glyph for", " has no outline");
        drawn = s->drawing.curves.count;
    }
    return ZS_OK;
}

/* The language is left undetermined, since it would otherwise follow the locale. */
static zs_status set_line(setter *s, const uint32_t *characters, size_t length, double baseline) {
    if (!length) return ZS_OK;
    raqm_t *layout = raqm_create();
    size_t count = 0;
    const bool is_laid_out = layout && raqm_set_text(layout, characters, length) &&
                             raqm_set_freetype_face(layout, s->face) &&
                             raqm_set_freetype_load_flags(layout, LOAD_FLAGS) &&
                             raqm_set_language(layout, "und", 0, length) && raqm_layout(layout);
    const raqm_glyph_t *glyphs = is_laid_out ? raqm_get_glyphs(layout, &count) : NULL;
    const zs_status status = glyphs ? draw_line(s, characters, glyphs, count, baseline) : ZS_FAIL_MEMORY();
    raqm_destroy(layout);
    return status;
}

/* Each kind of line break becomes a line feed, and those at the end are dropped. */
static zs_status decode(const char *text, uint32_t *characters, size_t *count, size_t *lines) {
    for (const char *at = text; *at;) {
        const size_t byte = (size_t)(at - text) + 1;
        int c = zs_utf8_next(&at);
        if (c == '\r' && *at == '\n') continue;
        if (c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029) c = '\n';
        if (c == ZS_NOT_UTF8) return ZS_FAIL(ZS_BAD_INPUT, "byte %zu of the text is not UTF-8", byte);
        if (c != '\n' && uc_is_cntrl((ucs4_t)c))
            return ZS_FAIL(ZS_BAD_INPUT, "byte %zu of the text is the control character U+%04X", byte, c);
        if (*count == MOST_CHARACTERS)
            return ZS_FAIL(ZS_LIMIT, "the text is past the limit of %d characters", MOST_CHARACTERS);
        characters[(*count)++] = (uint32_t)c;
    }
    while (*count && characters[*count - 1] == '\n') --*count;
    for (size_t i = 0; i < *count; i++) *lines += characters[i] == '\n';
    return ZS_OK;
}

static zs_status set_text(setter *s, const char *text, double size, uint32_t *characters) {
    size_t count = 0, lines = 1;
    ZS_TRY(decode(text, characters, &count, &lines));
    s->scale = size / cap_height(s->face);
    const double spacing = s->scale * UNITS * fmax((double)s->face->height / s->face->units_per_EM, 1);
    double baseline = (spacing * (double)(lines - 1) - size) / 2;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && characters[end] != '\n') end++;
        ZS_TRY(set_line(s, characters + first, end - first, baseline));
        baseline -= spacing;
    }
    return s->drawing.curves.count ? ZS_OK : ZS_FAIL(ZS_BAD_INPUT, "the text is blank");
}

static zs_status use_built_in_font(zs_span *font) {
#ifdef ZS_FONT_BYTES
    extern const char *const zs_font_file[]; /* its name and its bytes: see cmake/embed.cmake */
    *font = (zs_span){zs_font_file[1], ZS_FONT_BYTES};
#endif
    return font->text
               ? ZS_OK
               : ZS_FAIL(ZS_UNSUPPORTED, "this zerosieve was built without a font, so name a font file");
}

zs_status zs_outline_of_text(zs_data **out, const char *text, double size, zs_align align, zs_span font,
                             const char *font_name) {
    setter s = {.font_name = font.text ? font_name : "the built-in font", .align = align};
    if (!font.text) ZS_TRY(use_built_in_font(&font));
    FT_Library library;
    if (FT_Init_FreeType(&library)) return ZS_FAIL_MEMORY();
    uint32_t *characters = calloc(MOST_CHARACTERS, sizeof *characters);
    zs_status status = characters ? open_font(&s, library, font) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = set_text(&s, text, size, characters);
    if (status == ZS_OK) status = zs_drawing_fill(out, &s.drawing, TOLERANCE * size);
    free(characters);
    zs_drawing_release(&s.drawing);
    (void)FT_Done_FreeType(library);
    return status;
}
