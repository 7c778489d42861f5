/* Beams and balls on the host: see data.h for their function. These need the environment of base/fpenv.h. */
#ifndef ZS_GEOMETRY_DATA_BEAMS_BEAMS_H
#define ZS_GEOMETRY_DATA_BEAMS_BEAMS_H

#include "geometry/data/beams/data.h"
#include "geometry/data/data.h"
#include "zerosieve/beams.h"

/* No coordinate, radius or blend is larger, so that f32 holds the squares of distances. */
#define ZS_BEAMS_LARGEST 1e15
#define ZS_BEAMS_MOST_BLUR 0x1p-32

typedef struct zs_ball {
    double centre[3], radius;
} zs_ball;

/* The hull of two balls, which may be the same. */
typedef struct zs_hull {
    zs_ball ends[2];
} zs_hull;

/* ---- beams.c ---- */

/* Makes an item of 1 to ZS_MAX_BEAMS hulls, and may reorder them. It also stands for any hulls whose
 * distances at p differ by at most blur (|p| + |centre| + half length + radius), with |p| and |centre| summed
 * over the axes. */
zs_status zs_beams_of_hulls(zs_data **out, zs_hull *hulls, uint32_t count, double blend, double blur);

static inline const zs_beam64 *zs_beams_of(const zs_beams_data *data) {
    return (const zs_beam64 *)((const char *)data + data->f64.beams);
}

/* ---- grid.c ---- */

/* The lists of data.h, beam by beam. A mark holds a rank as an entry does, and a cell's index. */
typedef struct zs_beam_marks {
    ZS_ARRAY(uint32_t) marks;
    uint32_t *ends; /* of each beam's marks */
    uint32_t cells;
} zs_beam_marks;

/* Chooses the grid for numbers whose other fields are set, and marks it. Free the arrays also on failure. */
zs_status zs_beams_mark_grid(zs_beam_marks *m, zs_beams_numbers64 *numbers, const zs_beam64 *beams,
                             uint32_t count);

zs_status zs_beams_write_lists(const zs_beam_marks *m, uint32_t count, uint32_t *starts, uint32_t *entries);

/* ---- methods.c, lanes.c and expand.c ---- */

/* The kinds give the same bits. Every item has the quickest one that the processor runs. */
extern const zs_data_kind zs_beams_scalar_kind, zs_beams_avx2_kind;
const zs_data_kind *zs_beams_kind(void);

bool zs_beams_expand(const void *block, const double centre[3], const double half[3],
                     struct zs_taylor *model);

/* NULL for an item of another kind. */
static inline const zs_beams_data *zs_data_as_beams(const zs_data *data) {
    return data->view.kind == zs_beams_kind() ? data->view.block : NULL;
}

/* In spell.c. */
extern const struct zs_data_structure zs_beams_structure;

#endif
