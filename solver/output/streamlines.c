/* Evenly spaced streamlines, after Jobard and Lefer (1997): a line starts where no other is near, and ends
 * where it comes too close to one. */
#include "base/heartbeat.h"
#include "solver/output/slice.h"

#define STEP 0.6 /* pixels */
enum { FREE, NEAR, TOO_CLOSE };

typedef struct point2 {
    double x, y;
} point2;

typedef struct tracer {
    const zs_slice_view *slice;
    double spacing;
    uint8_t *crowding; /* of each pixel */
    ZS_ARRAY(point2) line;
} tracer;

static bool is_open(const tracer *t, point2 at, uint8_t most) {
    const zs_area area = t->slice->area;
    if (!(at.x >= 0 && at.x < area.width && at.y >= 0 && at.y < area.height)) return false;
    const size_t pixel = (size_t)at.y * (size_t)area.width + (size_t)at.x;
    return t->slice->pixels[pixel].coverage >= 0.5 && t->crowding[pixel] <= most;
}

/* A step along the gradient; NaN where there is none. */
static point2 step_at(const zs_slice_view *slice, point2 at, double length) {
    double point[3] = {0}, gradient[3];
    zs_slice_point(slice, at.x, at.y, point);
    zs_solution_at(slice->solution, point, gradient);
    const point2 along = {gradient[slice->axes[0]] / zs_slice_step(slice, 0),
                          gradient[slice->axes[1]] / zs_slice_step(slice, 1)};
    const double scale = length / hypot(along.x, along.y);
    return (point2){along.x * scale, along.y * scale};
}

static zs_status follow(tracer *t, point2 at, double length) {
    point2 before = {0, 0};
    for (int left = 8 * (t->slice->area.width + t->slice->area.height); left && is_open(t, at, NEAR);
         left--) {
        ZS_TRY(ZS_PUSH(t->line, at));
        const point2 half = step_at(t->slice, at, length / 2),
                     step = step_at(t->slice, (point2){at.x + half.x, at.y + half.y}, length);
        if (!(step.x * before.x + step.y * before.y >= 0 && step.x * half.x + step.y * half.y > 0)) break;
        at = (point2){at.x + step.x, at.y + step.y};
        before = step;
    }
    return ZS_OK;
}

static void crowd_around(tracer *t, point2 at) {
    const zs_area area = t->slice->area;
    const double near = 0.9 * t->spacing, close = 0.2 * t->spacing;
    for (int y = (int)fmax(at.y - near, 0); y < (int)fmin(at.y + near + 1, area.height); y++)
        for (int x = (int)fmax(at.x - near, 0); x < (int)fmin(at.x + near + 1, area.width); x++) {
            const double dx = x + 0.5 - at.x, dy = y + 0.5 - at.y, square = dx * dx + dy * dy;
            const uint8_t level = square < close * close ? TOO_CLOSE : square < near * near ? NEAR : FREE;
            uint8_t *crowding = &t->crowding[(size_t)y * (size_t)area.width + (size_t)x];
            if (level > *crowding) *crowding = level;
        }
}

static zs_status try_seed(tracer *t, point2 seed, zs_figure *figure) {
    if (!is_open(t, seed, FREE)) return ZS_OK;
    t->line.count = 0;
    ZS_TRY(follow(t, seed, STEP));
    ZS_TRY(follow(t, seed, -STEP));
    const uint32_t stride = 1 + (uint32_t)(0.1 * t->spacing / STEP);
    for (uint32_t i = 0; i < t->line.count && t->line.count > 8; i++) {
        const double x = t->slice->area.left + t->line.items[i].x,
                     y = t->slice->area.top + t->line.items[i].y;
        zs_figure_rectangle(figure, x, y, x, y);
        if (i % stride == 0) crowd_around(t, t->line.items[i]);
    }
    return zs_heartbeat();
}

zs_status zs_slice_add_streamlines(const zs_slice_view *slice, zs_figure *figure) {
    const zs_area area = slice->area;
    const int rows = (int)fmin(slice->options.streamlines, area.height / 4.0);
    if (!rows) return ZS_OK;
    tracer t = {slice, (double)area.height / rows,
                .crowding = calloc((size_t)area.width, (size_t)area.height)};
    zs_status status = t.crowding ? ZS_OK : ZS_FAIL_MEMORY();
    /* The left edge is seeded first and evenly, and then the gaps that are left. */
    for (int column = 0; column * t.spacing / 4 < area.width; column++)
        for (int row = 0, parts = column ? 4 * rows : rows; row < parts && status == ZS_OK; row++)
            status = try_seed(&t, (point2){0.5 + column * t.spacing / 4, (row + 0.5) * area.height / parts},
                              figure);
    free(t.crowding);
    free(t.line.items);
    return status;
}
