/* Measures and rasterises text with stb_truetype. */
#include "render/plot/font.h"

#include <math.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/utf8.h"

static bool is_letter(char c) {
    return c >= 'a' && c <= 'z';
}

bool zs_label_slants(const zs_label *label, size_t byte) {
    const char *at = label->text + byte;
    return label->formula && strchr("fuxyz", *at) && !is_letter(at[1]) && !(byte && is_letter(at[-1]));
}

#ifndef ZS_HAVE_FONT

zs_status zs_font_check(void) {
    return ZS_FAIL(ZS_UNSUPPORTED,
                   "this zerosieve was built without a font, so a plot with axes can be written as "
                   ".svg but not as .png; install libstb-dev and fonts-dejavu-core, and build again");
}

double zs_text_width(const char *text, double size) {
    double width = 0;
    for (; *text; width += 0.6 * size) zs_utf8_next(&text);
    return width;
}

zs_status zs_label_draw(const zs_label *label, void (*draw)(const zs_glyph *glyph, void *user), void *user) {
    (void)label;
    (void)draw;
    (void)user;
    return zs_font_check();
}

#else

/* stb_truetype drops a glyph or crashes when an allocation fails. So a failed allocation leaves it by
 * longjmp, and all of one glyph's allocations are freed together. */
typedef union block {
    union block *earlier;
    max_align_t alignment;
} block;

typedef struct scratch {
    block *last;
    jmp_buf refused;
} scratch;

static void *take_scratch(size_t size, scratch *room) {
    block *taken = calloc(1, sizeof *taken + size);
    if (!taken) longjmp(room->refused, 1);
    taken->earlier = room->last;
    room->last = taken;
    return taken + 1;
}

static void clear_scratch(scratch *room) {
    for (block *earlier; room->last; room->last = earlier) {
        earlier = room->last->earlier;
        free(room->last);
    }
}

#define STBTT_malloc(size, room) take_scratch(size, room)
#define STBTT_free(data, room) ((void)(data), (void)(room))
#ifndef __clang_analyzer__ /* it would report on the library's own code */
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb_truetype.h>

extern const char *const zs_font_file[]; /* its name and its bytes: see cmake/embed.cmake */

static bool open_font(stbtt_fontinfo *font) {
    *font = (stbtt_fontinfo){0};
    return stbtt_InitFont(font, (const unsigned char *)zs_font_file[1], 0);
}

zs_status zs_font_check(void) {
    stbtt_fontinfo font;
    return open_font(&font)
               ? ZS_OK
               : ZS_FAIL(ZS_UNSUPPORTED, "the built-in font %s is not TrueType", zs_font_file[0]);
}

/* The advance from this character to the one at `next`, with kerning, in font units. */
static int advance_of(const stbtt_fontinfo *font, int code, const char *next) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(font, code, &advance, NULL);
    return *next ? advance + stbtt_GetCodepointKernAdvance(font, code, zs_utf8_next(&next)) : advance;
}

double zs_text_width(const char *text, double size) {
    stbtt_fontinfo font;
    if (!open_font(&font)) return 0;
    double width = 0;
    while (*text) {
        const int code = zs_utf8_next(&text);
        width += advance_of(&font, code, text);
    }
    return width * stbtt_ScaleForMappingEmToPixels(&font, (float)size);
}

/* Slants and rotates a point of an outline, and extends the bounds lo and hi to include it. */
static void place_point(short *x, short *y, bool slanted, bool upward, int lo[2], int hi[2]) {
    const int along = *x + (slanted ? *y / 5 - 100 : 0),
              point[2] = {upward ? -*y : along, upward ? along : *y};
    *x = (short)point[0];
    *y = (short)point[1];
    for (int k = 0; k < 2; k++) {
        lo[k] = point[k] < lo[k] ? point[k] : lo[k];
        hi[k] = point[k] > hi[k] ? point[k] : hi[k];
    }
}

/* The glyph's coverage is allocated in the font's scratch memory. */
static zs_status rasterise(zs_glyph *glyph, const stbtt_fontinfo *font, int code, double scale,
                           const double origin[2], bool slanted, bool upward) {
    scratch *room = font->userdata;
    if (setjmp(room->refused)) return ZS_FAIL_MEMORY();
    stbtt_vertex *outline = NULL;
    const int count = stbtt_GetCodepointShape(font, code, &outline);
    int lo[2] = {0, 0}, hi[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        place_point(&outline[i].x, &outline[i].y, slanted, upward, lo, hi);
        if (outline[i].type >= STBTT_vcurve)
            place_point(&outline[i].cx, &outline[i].cy, slanted, upward, lo, hi);
        if (outline[i].type == STBTT_vcubic)
            place_point(&outline[i].cx1, &outline[i].cy1, slanted, upward, lo, hi);
    }
    *glyph = (zs_glyph){(int)floor(origin[0] + lo[0] * scale) - 1, (int)floor(origin[1] - hi[1] * scale) - 1,
                        (int)((hi[0] - lo[0]) * scale) + 4, (int)((hi[1] - lo[1]) * scale) + 4, NULL};
    glyph->coverage = take_scratch((size_t)glyph->width * (size_t)glyph->height, room);
    stbtt__bitmap bitmap = {glyph->width, glyph->height, glyph->width, glyph->coverage};
    if (count > 0)
        stbtt_Rasterize(&bitmap, 0.2f, outline, count, (float)scale, (float)scale,
                        (float)(origin[0] - glyph->left), (float)(origin[1] - glyph->top), 0, 0, 1, room);
    return ZS_OK;
}

zs_status zs_label_draw(const zs_label *label, void (*draw)(const zs_glyph *glyph, void *user), void *user) {
    stbtt_fontinfo font;
    if (!open_font(&font)) return zs_font_check();
    scratch room = {NULL};
    font.userdata = &room;
    const double scale = stbtt_ScaleForMappingEmToPixels(&font, (float)label->size);
    double along = -label->anchor * zs_text_width(label->text, label->size);
    for (const char *at = label->text; *at;) {
        const bool slanted = zs_label_slants(label, (size_t)(at - label->text));
        const int code = zs_utf8_next(&at);
        /* A baseline on a pixel's edge keeps the text sharp. */
        const double origin[2] = {label->upward ? round(label->x) : label->x + along,
                                  label->upward ? label->y - along : round(label->y)};
        zs_glyph glyph;
        const zs_status status = rasterise(&glyph, &font, code, scale, origin, slanted, label->upward);
        if (status == ZS_OK) draw(&glyph, user);
        clear_scratch(&room);
        ZS_TRY(status);
        along += advance_of(&font, code, at) * scale;
    }
    return ZS_OK;
}

#endif
