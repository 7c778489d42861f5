#include "base/svg.h"

/* libxml2 reads blocks of 4,000 bytes. */
enum { BYTES_BETWEEN_BLANKS = 500000, BLANK_LINES = 64, BLANK_LINE_BYTES = 128 };

void zs_svg_end_path(zs_svg *svg) {
    zs_output_text(svg->file, "\"/>\n");
    if (zs_output_size(svg->file) - svg->last_blank < BYTES_BETWEEN_BLANKS) return;
    for (int line = 0; line < BLANK_LINES; line++) zs_output_text(svg->file, "%*s", BLANK_LINE_BYTES, "\n");
    svg->last_blank = zs_output_size(svg->file);
}
