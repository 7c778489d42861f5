/* The plot of zerosieve bench: time against level, on a scale of powers of ten that all panels share. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/bench/rows.h"
#include "cli/messages.h"
#include "cli/syntax.h"

enum { COLUMNS = 3, PANEL_WIDTH = 360, PANEL_HEIGHT = 280, LEFT = 56, RIGHT = 16, TOP = 30, BOTTOM = 44 };
enum { KEY_WIDTH = 180, KEY_HEIGHT = 18, LONGEST_NAME = 36 };

typedef struct chart {
    FILE *file;
    const bench_row *begin, *end;
    int least, most; /* powers of ten, in milliseconds */
    int panels, keys;
} chart;

static bool is_drawn(const bench_row *row) {
    return strcmp(row->work, "level") == 0;
}

static bool same_panel(const bench_row *a, const bench_row *b) {
    return a->device == b->device && strcmp(a->scene, b->scene) == 0;
}

static bool same_style(const bench_row *a, const bench_row *b) {
    return a->forms == b->forms && a->rounding == b->rounding && a->asked == b->asked;
}

/* Whether a row is the first to be drawn of those that are like it. */
static bool leads(const chart *c, const bench_row *row, bool (*like)(const bench_row *, const bench_row *)) {
    if (!is_drawn(row) || row->level) return false;
    for (const bench_row *other = c->begin; other < row; other++)
        if (is_drawn(other) && like(other, row)) return false;
    return true;
}

static double power_of(const bench_row *row) {
    return log10(fmax(row->ms, 1e-4));
}

/* A hue for the forms, a shade for the rounding, and dashes for a precision above f32. */
static void put_stroke(const chart *c, const bench_row *row) {
    static const char *const colours[3][3] = {{"#0b3c8c", "#2f7fe0", "#9cc4f2"},
                                              {"#8f3400", "#e8731a", "#f5bd8c"},
                                              {"#14562a", "#33a852", "#a2d9ae"}};
    (void)fprintf(c->file, " fill=\"none\" stroke-width=\"1.5\" stroke=\"%s\"%s/>\n",
                  colours[row->forms][row->rounding],
                  row->asked > ZS_PRECISION_F32 ? " stroke-dasharray=\"5 3\"" : "");
}

/* Names may hold any bytes, so all but plain ASCII is replaced. */
static void put_name(const chart *c, const char *name) {
    for (int i = 0; name[i] && i < LONGEST_NAME; i++)
        (void)fprintf(c->file, strchr("<>&", name[i]) ? "&#%d;" : "%c",
                      name[i] >= ' ' && name[i] <= '~' ? name[i] : '?');
}

static void put_key(const chart *c, const bench_row *row, int index) {
    const int across = COLUMNS * PANEL_WIDTH / KEY_WIDTH;
    const int x = index % across * KEY_WIDTH + 12, y = (index / across + 1) * KEY_HEIGHT;
    (void)fprintf(c->file, "<text x=\"%d\" y=\"%d\">%s, %s, %s</text><path d=\"M%d %dh22\"", x + 27, y,
                  forms_name(row->forms), rounding_name(row->rounding), precision_name(row->asked), x, y - 4);
    put_stroke(c, row);
}

static double height_of(const chart *c, double power) {
    return TOP + (PANEL_HEIGHT - TOP - BOTTOM) * (c->most - power) / (c->most - c->least);
}

static void put_axes(const chart *c, int last, double step) {
    const int width = PANEL_WIDTH - LEFT - RIGHT, floor = PANEL_HEIGHT - BOTTOM;
    for (int power = c->least; power <= c->most; power++)
        (void)fprintf(c->file,
                      "<path d=\"M%d %.1fh%d\" stroke=\"#ddd\"/><text x=\"%d\" y=\"%.1f\" "
                      "text-anchor=\"end\">%g</text>\n",
                      LEFT, height_of(c, power), width, LEFT - 6, height_of(c, power) + 4, pow(10, power));
    for (int level = 0; level <= last; level += last / 13 + 1)
        (void)fprintf(c->file, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%d</text>\n",
                      LEFT + level * step, floor + 16, level);
    (void)fprintf(c->file, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">level</text>\n", LEFT + width / 2,
                  floor + 32);
    (void)fprintf(c->file, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">ms</text>\n", LEFT - 6, TOP - 12);
}

static void put_panel(const chart *c, const bench_row *first, int x, int y) {
    int last = 1;
    for (const bench_row *row = first; row < c->end; row++)
        if (is_drawn(row) && same_panel(row, first) && row->level > last) last = row->level;
    const double step = (double)(PANEL_WIDTH - LEFT - RIGHT) / last;
    (void)fprintf(c->file,
                  "<g transform=\"translate(%d %d)\">\n<text x=\"%d\" y=\"%d\" font-weight=\"bold\">", x, y,
                  LEFT + 8, TOP - 12);
    put_name(c, first->scene);
    (void)fprintf(c->file, ", %s</text>\n", device_name(first->device));
    put_axes(c, last, step);
    for (const bench_row *row = first; row < c->end; row++) {
        if (!is_drawn(row) || !same_panel(row, first)) continue;
        (void)fprintf(c->file, "%s%.1f,%.1f", row->level ? " " : "<polyline points=\"",
                      LEFT + row->level * step, height_of(c, power_of(row)));
        if (row + 1 == c->end || !is_drawn(row + 1) || !row[1].level)
            (void)fputc('"', c->file), put_stroke(c, row);
    }
    (void)fputs("</g>\n", c->file);
}

static void put_chart(chart *c) {
    const int across = COLUMNS * PANEL_WIDTH / KEY_WIDTH,
              top = ((c->keys + across - 1) / across + 1) * KEY_HEIGHT;
    (void)fprintf(
        c->file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
        "font-size=\"12\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        COLUMNS * PANEL_WIDTH, top + (c->panels + COLUMNS - 1) / COLUMNS * PANEL_HEIGHT);
    int keys = 0, panels = 0;
    for (const bench_row *row = c->begin; row < c->end; row++) {
        if (leads(c, row, same_style)) put_key(c, row, keys++);
        if (!leads(c, row, same_panel)) continue;
        put_panel(c, row, panels % COLUMNS * PANEL_WIDTH, top + panels / COLUMNS * PANEL_HEIGHT);
        panels++;
    }
    (void)fputs("</svg>\n", c->file);
}

static zs_status refuse_path(zs_status status, const char *path, int error) {
    return FAIL(status, "cannot write %.1500s: %s", path, strerror(error));
}

zs_status chart_check(const char *path) {
    if (!has_extension(path, ".svg"))
        return REFUSE("cannot write %.1500s: the plot of bench is a .svg file", path);
    char folder[PATH_MAX];
    struct stat about;
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX)
        return refuse_path(ZS_BAD_INPUT, path, ENAMETOOLONG);
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode)) return refuse_path(ZS_BAD_INPUT, path, EISDIR);
    return access(dirname(folder), W_OK) == 0 ? ZS_OK : refuse_path(ZS_BAD_INPUT, path, errno);
}

zs_status chart_write(const bench_rows *rows, const char *path) {
    chart c = {.begin = rows->items, .end = rows->items + rows->count, .least = INT_MAX, .most = INT_MIN};
    for (const bench_row *row = c.begin; row < c.end; row++) {
        if (!is_drawn(row)) continue;
        c.least = (int)fmin(c.least, floor(power_of(row))),
        c.most = (int)fmax(c.most, floor(power_of(row)) + 1);
        c.panels += leads(&c, row, same_panel), c.keys += leads(&c, row, same_style);
    }
    char draft[PATH_MAX + 32];
    (void)snprintf(draft, sizeof draft, "%s.%ld.part", path, (long)getpid());
    if (!(c.file = fopen(draft, "wx"))) return refuse_path(ZS_IO_ERROR, path, errno);
    put_chart(&c);
    const bool written = !ferror(c.file);
    if (fclose(c.file) == 0 && written && rename(draft, path) == 0) return ZS_OK;
    const int error = errno;
    (void)unlink(draft);
    return refuse_path(ZS_IO_ERROR, path, error);
}
