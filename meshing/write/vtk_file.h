/* The encoding of legacy VTK, version 3.0, which every reader of that format takes. Keywords are text in both
 * encodings. Binary numbers are big-endian, and indices and sizes are 32-bit signed integers. */
#ifndef ZS_MESHING_WRITE_VTK_FILE_H
#define ZS_MESHING_WRITE_VTK_FILE_H

#include <endian.h>
#include <string.h>

#include "base/caption.h"
#include "meshing/write/write.h"

enum { ZS_VTK_LINE = 3, ZS_VTK_PIXEL = 8, ZS_VTK_VOXEL = 11 };

typedef struct zs_vtk_file {
    zs_output *file;
    bool ascii;
    bool doubles; /* Its points are f64. */
} zs_vtk_file;

/* Fails with ZS_LIMIT if `count` things need more integers than a section can count. */
static inline zs_status zs_vtk_check_count(uint64_t count, int integers_each, const char *things) {
    return zs_check_count("legacy VTK", count, (uint64_t)(INT32_MAX / integers_each), things);
}

static inline void zs_vtk_begin(const zs_vtk_file *vtk, zs_caption title, const char *dataset) {
    zs_output_text(vtk->file, "# vtk DataFile Version 3.0\n%s\n%s\nDATASET %s\n", title.text,
                   vtk->ascii ? "ASCII" : "BINARY", dataset);
}

/* Text data ends its last line itself. */
static inline void zs_vtk_end_section(const zs_vtk_file *vtk) {
    if (!vtk->ascii) zs_output_text(vtk->file, "\n");
}

/* This function and the next write a few numbers, which make one line in a text file. */
static inline void zs_vtk_put_doubles(const zs_vtk_file *vtk, const double *values, int count) {
    if (vtk->ascii) {
        char *at = zs_output_room(vtk->file);
        for (int k = 0; k < count; k++) {
            at = zs_put_double(at, values[k]);
            *at++ = k + 1 < count ? ' ' : '\n';
        }
        zs_output_advance(vtk->file, at);
        return;
    }
    unsigned char *record = zs_output_claim(vtk->file, (size_t)count * sizeof(uint64_t));
    for (int k = 0; k < count; k++, record += sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, &values[k], sizeof bits);
        bits = htobe64(bits);
        memcpy(record, &bits, sizeof bits);
    }
}

static inline void zs_vtk_put_integers(const zs_vtk_file *vtk, const uint64_t *values, int count) {
    if (vtk->ascii) {
        zs_output_row(vtk->file, values, count, ' ');
        return;
    }
    unsigned char *record = zs_output_claim(vtk->file, (size_t)count * sizeof(uint32_t));
    for (int k = 0; k < count; k++, record += sizeof(uint32_t)) {
        const uint32_t bits = htobe32((uint32_t)values[k]);
        memcpy(record, &bits, sizeof bits);
    }
}

#endif
