/* The ray tracer's benchmark: the files of demos/gallery, built into the program. */
#ifndef ZS_CLI_BENCH_GALLERY_H
#define ZS_CLI_BENCH_GALLERY_H

#include "cli/options.h"

#define GALLERY_NAME "gallery"

/* Shaded and steps, each by the root window and by the sign test. */
enum { GALLERY_ROWS = 4 };

typedef struct gallery_times {
    struct {
        zs_render_mode mode;
        zs_marching method;
        double ms;
    } rows[GALLERY_ROWS];
    zs_precision precision;
} gallery_times;

/* Each time is the median over t = 0 to 9 of the median of `runs` frames, which include setting t. */
zs_status time_gallery(gallery_times *out, const request *r, zs_device device, int runs);

#endif
