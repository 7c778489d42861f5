/* Makes the block of a set of beams. */
#include "geometry/data/beams/beams.h"

#include <string.h>

#include "base/heartbeat.h"
#include "geometry/data/bvh.h"

enum { LEAF_SIZE = 4 };

static int compare_balls(const zs_ball *a, const zs_ball *b) {
    for (int k = 0; k < 3; k++)
        if (a->centre[k] != b->centre[k]) return a->centre[k] < b->centre[k] ? -1 : 1;
    return (a->radius > b->radius) - (a->radius < b->radius);
}

static int compare_hulls(const void *first, const void *second) {
    const zs_hull *a = first, *b = second;
    const int order = compare_balls(&a->ends[0], &b->ends[0]);
    return order ? order : compare_balls(&a->ends[1], &b->ends[1]);
}

/* A blend would count a beam that is listed twice as two, and its sums round according to the order. So the
 * hulls are sorted, and each is kept once. Returns how many are left. */
static uint32_t sort_hulls(zs_hull *hulls, uint32_t count) {
    for (zs_hull *h = hulls; h < hulls + count; h++)
        if (compare_balls(&h->ends[0], &h->ends[1]) > 0) *h = (zs_hull){{h->ends[1], h->ends[0]}};
    qsort(hulls, count, sizeof *hulls, compare_hulls);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++)
        if (compare_hulls(&hulls[i], &hulls[kept - 1])) hulls[kept++] = hulls[i];
    return kept;
}

/* Where one ball holds the other, or they all but coincide, the hull is the larger. */
static zs_beam64 beam_of(const zs_hull *hull) {
    const zs_ball *a = &hull->ends[0], *b = &hull->ends[1];
    double step[3];
    for (int k = 0; k < 3; k++) step[k] = b->centre[k] - a->centre[k];
    const double length = sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
    const double taper = length > 0x1p-490 ? (b->radius - a->radius) / length : 1;
    const zs_ball *first = fabs(taper) >= 1 && b->radius > a->radius ? b : a;
    zs_beam64 beam = {{first->centre[0], first->centre[1], first->centre[2]}, .radius = first->radius};
    if (fabs(taper) >= 1) return beam;
    for (int k = 0; k < 3; k++) beam.axis[k] = step[k] / length;
    beam.length = length;
    beam.taper = taper;
    beam.lean = taper / sqrt((1 - taper) * (1 + taper));
    return beam;
}

static zs_beam32 beam_in_f32(const zs_beam64 *b) {
    return (zs_beam32){{(float)b->start[0], (float)b->start[1], (float)b->start[2]},
                       (float)b->radius,
                       {(float)b->axis[0], (float)b->axis[1], (float)b->axis[2]},
                       (float)b->length,
                       (float)b->taper,
                       (float)b->lean};
}

/* A float that is at least x, and stays so after a few roundings of f64 on numbers of that size. */
static float float_above(double x, double size) {
    return (float)(x + 0x1p-23 * fabs(x) + 0x1p-48 * size + 0x1p-126);
}

/* The greatest of sign x[axis] over the hull, with its radii that much less, and rounded up. */
static float side_of(const zs_hull *hull, int axis, double sign, double shrunk) {
    const zs_ball *a = &hull->ends[0], *b = &hull->ends[1];
    const double first = sign * a->centre[axis] + a->radius, second = sign * b->centre[axis] + b->radius;
    return float_above((first > second ? first : second) - shrunk, a->radius + b->radius + fabs(shrunk));
}

/* Sets the numbers that are not the grid's, and each hull's box for the tree. */
static void survey(zs_beams_numbers64 *n, zs_bvh_item *items, const zs_hull *hulls, uint32_t count) {
    double least = INFINITY, greatest = 0, longest = 0, extent = 0;
    for (const zs_hull *h = hulls; h < hulls + count; h++) {
        double length = 0, size = 0;
        for (int k = 0; k < 3; k++) {
            length += fabs(h->ends[1].centre[k] - h->ends[0].centre[k]);
            size += fabs(h->ends[0].centre[k]);
        }
        longest = fmax(longest, length);
        extent = fmax(extent, size + length);
        least = fmin(least, fmin(h->ends[0].radius, h->ends[1].radius));
        greatest = fmax(greatest, fmax(h->ends[0].radius, h->ends[1].radius));
    }
    n->size = 2 * (longest + greatest) + n->blend;
    n->shrunk = least;
    float lo[3] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        items[i].name = i;
        for (int k = 0; k < 3; k++) {
            lo[k] = fminf(lo[k], items[i].lo[k] = -side_of(&hulls[i], k, -1, least));
            hi[k] = fmaxf(hi[k], items[i].hi[k] = side_of(&hulls[i], k, 1, least));
        }
    }
    const double dip = n->blend / 2 + 8 * n->blur * (extent + n->size);
    n->deepest = -(double)float_above(greatest + dip, 0);
    for (int k = 0; k < 3; k++) {
        n->lo[k] = -(double)float_above(least + dip - (double)lo[k], n->size);
        n->hi[k] = (double)float_above(least + dip + (double)hi[k], n->size);
    }
}

/* The bounds and the grid's numbers are floats already. The slack of search.inl covers the rounding of the
 * others, and a blend too small to divide by. */
static zs_beams_numbers32 numbers_in_f32(const zs_beams_numbers64 *n) {
    zs_beams_numbers32 z = {.blend = n->blend < 0x1p-62 ? 0 : (float)n->blend,
                            .deepest = (float)n->deepest,
                            .shrunk = (float)n->shrunk,
                            .size = (float)n->size,
                            .blur = (float)n->blur,
                            .fine = (float)n->fine,
                            .step = (float)n->step,
                            .band = (float)n->band,
                            .density = (float)n->density};
    for (int k = 0; k < 3; k++) {
        z.lo[k] = (float)n->lo[k];
        z.hi[k] = (float)n->hi[k];
        z.origin[k] = (float)n->origin[k];
        z.cells[k] = (float)n->cells[k];
    }
    return z;
}

typedef struct parts {
    zs_beams_data header;
    zs_bvh_item *items;
    zs_bvh tree;
    zs_beam64 *beams; /* in the order of the tree's leaves */
    zs_beam_marks marks;
} parts;

/* Returns the offset of a part of that size, after those that *bytes counts. */
static size_t place(size_t *bytes, size_t count, size_t item_size) {
    const size_t offset = (*bytes + 63) / 64 * 64;
    *bytes = offset + count * item_size;
    return offset;
}

static zs_status assemble(zs_data **out, parts *p) {
    zs_beams_data *header = &p->header;
    size_t bytes = sizeof *header;
    header->f32 = numbers_in_f32(&header->f64);
    header->f32.beams = place(&bytes, header->count, sizeof(zs_beam32));
    header->f64.beams = place(&bytes, header->count, sizeof(zs_beam64));
    header->tree = place(&bytes, p->tree.count, sizeof(zs_bvh_node));
    header->starts = place(&bytes, (size_t)p->marks.cells + 1, sizeof(uint32_t));
    header->entries = place(&bytes, p->marks.marks.count, sizeof(uint32_t));
    zs_data *data = *out = zs_data_create(zs_beams_kind(), sizeof *data, bytes);
    if (!data) return ZS_FAIL_MEMORY();
    data->is_shape = true;
    data->exceeds_f32 = header->f64.size > 0 && header->f64.size < 0x1p-30;
    data->cost = 1200;
    for (int k = 0; k < 3; k++)
        data->reach = fmaxf(data->reach, fmaxf(header->f32.hi[k], -header->f32.lo[k]));
    char *block = (char *)data->view.block;
    memcpy(block, header, sizeof *header);
    for (uint32_t i = 0; i < header->count; i++)
        ((zs_beam32 *)(block + header->f32.beams))[i] = beam_in_f32(&p->beams[i]);
    memcpy(block + header->f64.beams, p->beams, header->count * sizeof *p->beams);
    memcpy(block + header->tree, p->tree.items, p->tree.count * sizeof *p->tree.items);
    return zs_beams_write_lists(&p->marks, header->count, (uint32_t *)(block + header->starts),
                                (uint32_t *)(block + header->entries));
}

static zs_status build(zs_data **out, parts *p, const zs_hull *hulls, uint32_t count) {
    p->items = calloc(count, sizeof *p->items);
    p->beams = calloc(count, sizeof *p->beams);
    if (!p->items || !p->beams) return ZS_FAIL_MEMORY();
    survey(&p->header.f64, p->items, hulls, count);
    ZS_TRY(zs_heartbeat());
    ZS_TRY(zs_bvh_build(&p->tree, p->items, count, LEAF_SIZE));
    for (uint32_t i = 0; i < count; i++) p->beams[i] = beam_of(&hulls[p->items[i].name]);
    ZS_TRY(zs_beams_mark_grid(&p->marks, &p->header.f64, p->beams, count));
    return assemble(out, p);
}

zs_status zs_beams_of_hulls(zs_data **out, zs_hull *hulls, uint32_t count, double blend, double blur) {
    *out = NULL;
    if (blend > 0) count = sort_hulls(hulls, count);
    /* The slack has only |p| + |d| + size, of which the blur's sum is at most 4 times, and it needs room. */
    parts p = {.header = {.f64 = {.blend = blend < 0x1p-482 ? 0 : blend, .blur = 16 * blur}, .count = count}};
    const zs_status status = build(out, &p, hulls, count);
    void *owned[] = {p.items, p.tree.items, p.beams, p.marks.marks.items, p.marks.ends};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
    if (status == ZS_OK) return ZS_OK;
    zs_data_destroy(*out);
    *out = NULL;
    return status;
}
