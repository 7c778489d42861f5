/* A Taylor model of the function of data.h on a box. */
#define SVNA_ONLY_BITS 64
#include "base/clones.h"
#include "geometry/data/beams/beams.h"
#include "geometry/eval/taylor.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/beams/body.inl"

static void length_of(zs_taylor *z, const zs_taylor v[3]) {
    zs_taylor_apply(z, NULL, ZS_OP_HYPOT3, (const zs_taylor *const[]){&v[0], &v[1], &v[2]}, 0);
}

/* Adds any function with values from lo to hi. */
static void add_range(zs_taylor *z, double lo, double hi) {
    zs_taylor term;
    zs_taylor_constant(&term, (zs_enclosure){lo, hi, 0});
    zs_taylor_combine(z, 1, z, 1, &term);
}

/* The distance to the beam's ball at t. */
static void model_ball(zs_taylor *z, const svna_f64_beams_search *s, const zs_beam64 *beam, double t) {
    zs_taylor v[3];
    for (int k = 0; k < 3; k++) {
        double slope[3] = {0};
        slope[k] = s->half[k];
        zs_taylor_linear(&v[k], s->centre[k] - beam->start[k] - t * beam->axis[k], slope, 0);
    }
    length_of(z, v);
    const double radius = beam->radius + t * beam->taper;
    add_range(z, -radius, -radius);
}

/* The distance to the beam's side, carried on without end. It is nowhere above the beam's. */
static void model_side(zs_taylor *z, const svna_f64_beams_search *s, const zs_beam64 *beam) {
    double along = 0, slope[3];
    zs_taylor v[3], rise;
    for (int k = 0; k < 3; k++) along += (s->centre[k] - beam->start[k]) * beam->axis[k];
    for (int k = 0; k < 3; k++) {
        for (int j = 0; j < 3; j++) slope[j] = ((j == k) - beam->axis[k] * beam->axis[j]) * s->half[j];
        zs_taylor_linear(&v[k], s->centre[k] - beam->start[k] - along * beam->axis[k], slope, 0);
    }
    for (int k = 0; k < 3; k++) slope[k] = beam->taper * beam->axis[k] * s->half[k];
    zs_taylor_linear(&rise, beam->radius + beam->taper * along, slope, 0);
    length_of(z, v);
    zs_taylor_combine(z, sqrt((1 - beam->taper) * (1 + beam->taper)), z, -1, &rise);
}

/* Where the box has more than one of the side and the balls, the centre's stands for them all. The distance
 * to the ball at t is least at t = aim, where it is the side's. Its second derivative in t is at most the
 * inverse of the distance from the axis. So a t that is e from the best one adds at most e^2 / 2 over that
 * distance, and never more than 2 e. */
static void model_beam(zs_taylor *z, const svna_f64_beams_search *s, const zs_beam64 *beam) {
    const svna_f64_beam_offset o = svna_f64_beam_offset_of(beam, s->centre);
    const double end = 2 * o.aim > beam->length ? beam->length : 0, inward = end > 0 ? end - o.aim : o.aim;
    const bool is_ball = beam->length == 0 || inward < 0;
    if (is_ball)
        model_ball(z, s, beam, end);
    else
        model_side(z, s, beam);
    const double stray = svna_f64_beam_slide(s, beam) - fabs(inward);
    if (beam->length == 0 || stray <= 0) return;
    double along = 0;
    for (int k = 0; k < 3; k++) along += o.v[k] * beam->axis[k];
    const double from_line = sqrt(fmax(o.length * o.length * (1 - 0x1p-40) - along * along, 0));
    const double least = from_line - s->radius - s->slack;
    const double gap = least > stray / 4 ? stray * stray / (2 * least) : 2 * stray;
    add_range(z, is_ball ? -gap : 0, is_ball ? 0 : gap);
}

/* The beams that have weight at the centre come first, and `count` is their number. If all kept theirs, the
 * level would be their mean plus k / count, and f would be the level less k / 2 and less the sum of (level -
 * d)^2 / (2 k). That is exact but for two things. Another beam may sink some y below the level, which by the
 * dual bound lowers f by at most y^2 / (2 k), and in any case by at most the greatest y. Or weights may turn
 * negative, by y / k in all. Moving those to 0 changes the weights by a vector of length at most sqrt(2) y /
 * k, which raises f by at most y^2 / k. */
static void model_least(zs_taylor *z, const zs_taylor *d, unsigned count, unsigned all, double blend) {
    zs_taylor level = d[0], depth, square;
    for (unsigned i = 1; i < count; i++)
        zs_taylor_combine(&level, i / (i + 1.0), &level, 1 / (i + 1.0), &d[i]);
    *z = level;
    add_range(z, blend / (2 * count) - blend / 2, blend / (2 * count) - blend / 2);
    double sunk = 0, squares = 0, risen = 0;
    for (unsigned i = count == 1; i < all; i++) {
        zs_taylor_combine(&depth, 1, &level, -1, &d[i]);
        if (i < count) {
            risen += fmax(-depth.range.lo - blend / count, 0);
            zs_taylor_apply(&square, NULL, ZS_OP_SQR, (const zs_taylor *const[]){&depth, &depth, &depth}, 0);
            zs_taylor_combine(z, 1, z, -0.5 / blend, &square);
        } else {
            const double y = fmax(depth.range.hi + blend / count, 0);
            sunk = fmax(sunk, y);
            squares += y * y;
        }
    }
    add_range(z, blend > 0 ? -fmin(sunk, squares / (2 * blend)) : -sunk,
              blend > 0 ? risen * risen / blend : 0);
}

/* The search's slack covers the rounding of the beams and of the models' coefficients, by which no d changes
 * more than it does in search.inl. */
ZS_WITH_FMA static bool expand(const void *block, const double centre[3], const double half[3],
                               zs_taylor *model) {
    const zs_beams_data *data = block;
    svna_f64_beams_search s = {0};
    double lo[3], hi[3];
    for (int k = 0; k < 3; k++) {
        lo[k] = svna_f64_sub_down(centre[k], half[k]);
        hi[k] = svna_f64_add_up(centre[k], half[k]);
    }
    if (!svna_f64_beams_start(data, &s, lo, hi, BEAMS_NEAREST) || s.radius * s.curvature > 1) return false;
    unsigned listed[1 + BEAMS_MOST_LISTED] = {0};
    s.listed = listed;
    if (svna_f64_beams_set_limit(data, &s, 2 * s.radius, 0) > 0) return false;
    svna_f64_beams_sweep(data, &s, BEAMS_LIST, 1);
    if (listed[0] > BEAMS_MOST_LISTED) return false;
    for (int k = 0; k < 3; k++) {
        s.centre[k] = centre[k];
        s.half[k] = half[k];
    }
    zs_taylor d[BEAMS_MOST_LISTED];
    unsigned count = 0, others = listed[0];
    for (unsigned i = 1; i <= listed[0]; i++) {
        const zs_beam64 *beam = zs_beams_of(data) + listed[i];
        const bool has_weight = svna_f64_beam_offset_of(beam, centre).d <= s.level + s.slack;
        model_beam(&d[has_weight && (!count || data->f64.blend > 0) ? count++ : --others], &s, beam);
    }
    if (!count) return false;
    model_least(model, d, count, listed[0], data->f64.blend);
    add_range(model, -s.slack, s.slack);
    return model->err < s.radius / 2;
}

bool zs_beams_expand(const void *block, const double centre[3], const double half[3], zs_taylor *model) {
    return expand(block, centre, half, model);
}
