/* A surface with a Neumann or Robin condition, by finite volumes on cut cells: Ng, Min and Gibou (2009), and
 * Bochkov and Gibou (2019). Every cell that meets the solid has an equation, with the open parts of its sides
 * for links.
 *
 * A cell is measured in its 2^dimension octants. Marching squares gives the open part of each of their sides.
 * The divergence theorem then gives the surface's area and normal in the octant, and the volume, so these
 * always agree with the sides. */
#include "solver/cutter.h"

/* Point i + 3 j + 9 k of a cell lies i, j and k half cells from its low corner. */
static const int strides[3] = {1, 3, 9};

/* Crossings stay this far from the ends of an edge, so that rounding cannot close an open side. */
#define LEAST_PART 0x1p-20

/* A mask of the points that have a next point along that axis. */
static uint32_t edge_starts(int dimension, int axis) {
    static const uint32_t starts[3] = {0333333333, 0077077077, 0000777777};
    return dimension == 3 ? starts[axis] : starts[axis] & 0777;
}

static uint32_t signs_of(const zs_cutter *cutter, uint64_t index) {
    const double *f = cutter->values + index * (uint64_t)cutter->points_each;
    uint32_t inside = 0;
    for (int n = 0; n < cutter->points_each; n++) inside |= (uint32_t)(f[n] < 0) << n;
    return inside;
}

static uint32_t crossed_edges(int dimension, uint32_t inside, int axis) {
    return (inside ^ inside >> strides[axis]) & edge_starts(dimension, axis);
}

static void place_points(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    zs_cutter *cutter = context;
    const int dimension = cutter->dimension;
    double *point = cutter->points + begin * (uint64_t)cutter->points_each * (uint64_t)dimension;
    for (uint64_t i = begin; i < end; i++) {
        double along[3][3] = {{0}};
        for (int axis = 0; axis < dimension; axis++)
            for (int half = 0; half < 3; half++)
                along[axis][half] = zs_cutter_coordinate(cutter, axis, cutter->cells[i][axis], half);
        for (int n = 0; n < cutter->points_each; n++, point += dimension) {
            point[0] = along[0][n % 3];
            point[1] = along[1][n / 3 % 3];
            if (dimension == 3) point[2] = along[2][n / 9];
        }
    }
}

static void list_crossings(zs_cutter *cutter) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cutter->count; i++) {
        const uint32_t inside = signs_of(cutter, i), first = i * (uint32_t)cutter->points_each;
        cutter->first_crossing[i] = count;
        for (int axis = 0; axis < ZS_AXES(cutter->dimension); axis++)
            for (uint32_t edges = crossed_edges(cutter->dimension, inside, axis); edges; edges &= edges - 1) {
                const uint32_t n = (uint32_t)__builtin_ctz(edges), low = first + n,
                               high = low + (uint32_t)strides[axis];
                cutter->crossings[count++] = (zs_crossing){.inside = inside >> n & 1 ? low : high,
                                                           .outside = inside >> n & 1 ? high : low};
            }
    }
    cutter->first_crossing[cutter->count] = count;
}

/* ---- One cell. Lengths are in octants, unless they are points. ---- */

typedef struct cut {
    int dimension;
    uint32_t inside;
    double crossings[3][27]; /* by axis and by the edge's low point, from which they are measured */
    double widths[3];        /* of an octant, in steps */
} cut;

static bool is_inside(const cut *c, int n) {
    return c->inside >> n & 1;
}

/* The open fraction of the octant's side across `axis` at point n. Opposite inside corners are joined. */
static double open_part(const cut *c, int n, int axis) {
    if (c->dimension == 2) {
        const bool low = is_inside(c, n), high = is_inside(c, n + strides[!axis]);
        return low == high ? low : low ? c->crossings[!axis][n] : 1 - c->crossings[!axis][n];
    }
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    const int corners[4] = {n, n + strides[a], n + strides[a] + strides[b], n + strides[b]};
    const int count =
        is_inside(c, n) + is_inside(c, corners[1]) + is_inside(c, corners[2]) + is_inside(c, corners[3]);
    if (count % 4 == 0) return count == 4;
    double outline[8][2], twice = 0;
    int vertices = 0;
    for (int k = 0; k < 4; k++) {
        const double u = k == 1 || k == 2, v = k >= 2;
        if (is_inside(c, corners[k])) {
            outline[vertices][0] = u;
            outline[vertices++][1] = v;
        }
        if (is_inside(c, corners[k]) == is_inside(c, corners[(k + 1) % 4])) continue;
        const double t = c->crossings[k % 2 ? b : a][corners[k < 2 ? k : (k + 1) % 4]];
        outline[vertices][0] = k % 2 ? u : t;
        outline[vertices++][1] = k % 2 ? t : v;
    }
    for (int k = 2; k < vertices; k++)
        twice += (outline[k - 1][0] - outline[0][0]) * (outline[k][1] - outline[0][1]) -
                 (outline[k - 1][1] - outline[0][1]) * (outline[k][0] - outline[0][0]);
    return twice / 2;
}

static int point_of_corner(unsigned corner) {
    return (int)((corner & 1) + 3 * (corner >> 1 & 1) + 9 * (corner >> 2));
}

typedef struct octant {
    double volume, open[6];
    double surface[3], middle[3]; /* the mean of its crossings, and of those and its inside corners */
} octant;

static octant measure_octant(const cut *c, int first) {
    octant o = {0};
    int crossings = 0, corners = 0;
    for (unsigned corner = 0; corner < 1u << c->dimension; corner++) {
        const int n = first + point_of_corner(corner);
        corners += is_inside(c, n);
        for (int axis = 0; axis < c->dimension; axis++) {
            o.middle[axis] += is_inside(c, n) & (corner >> axis);
            if (corner >> axis & 1 || is_inside(c, n) == is_inside(c, n + strides[axis])) continue;
            for (int k = 0; k < c->dimension; k++)
                o.surface[k] += k == axis ? c->crossings[axis][n] : corner >> k & 1;
            crossings++;
        }
    }
    for (int axis = 0; axis < c->dimension && corners; axis++) {
        o.middle[axis] = (o.middle[axis] + o.surface[axis]) / (corners + crossings);
        if (crossings) o.surface[axis] /= crossings;
        const double low = open_part(c, first, axis), high = open_part(c, first + strides[axis], axis);
        o.open[2 * (size_t)axis] = low;
        o.open[2 * axis + 1] = high;
        o.volume += (low * o.surface[axis] + high * (1 - o.surface[axis])) / c->dimension;
    }
    return o;
}

static void add_octant(const zs_spacing *spacing, const cut *c, const uint32_t cell[3], unsigned corner,
                       zs_cut_result *result) {
    const octant o = measure_octant(c, point_of_corner(corner));
    const double whole = c->widths[0] * c->widths[1] * c->widths[2];
    zs_facet *facet = &result->facets[corner];
    *facet = (zs_facet){.slot = result->cell.slot};
    result->cell.volume += whole * o.volume;
    for (int axis = 0; axis < c->dimension; axis++) {
        const int second = (int)(corner >> axis & 1), side = 2 * axis + second;
        const double area = whole / c->widths[axis];
        result->cell.open[side] += area * o.open[side];
        result->within[axis] += whole * o.volume * (second + o.middle[axis]) / 2;
        facet->normal[axis] = area * (o.open[side & ~1] - o.open[side | 1]) / spacing->step[axis];
        facet->area += facet->normal[axis] * facet->normal[axis];
        facet->point[axis] = zs_cell_point(spacing, axis, cell[axis], (second + o.surface[axis]) / 2);
    }
    facet->area = sqrt(facet->area);
    for (int axis = 0; axis < c->dimension && facet->area > 0; axis++) {
        facet->normal[axis] /= facet->area;
        facet->distance +=
            facet->normal[axis] * (facet->point[axis] - zs_cell_point(spacing, axis, cell[axis], 0.5));
    }
}

static void measure_cell(zs_cutter *cutter, uint64_t index) {
    const zs_spacing *spacing = &cutter->solver->domain.spacing;
    const uint32_t *cell = cutter->cells[index];
    const zs_crossing *crossing = &cutter->crossings[cutter->first_crossing[index]];
    cut c = {ZS_AXES(cutter->dimension), signs_of(cutter, index), .widths = {1, 1, 1}};
    zs_cut_result *result = &cutter->results[index];
    *result = (zs_cut_result){
        .cell = {zs_cutter_slot(cutter, cell), .centre_inside = is_inside(&c, cutter->points_each / 2)}};
    if (!c.inside) return;
    for (int axis = 0; axis < c.dimension; axis++) {
        c.widths[axis] = zs_cell_width(spacing, axis, cell[axis]) / 2;
        for (uint32_t edges = crossed_edges(c.dimension, c.inside, axis); edges;
             edges &= edges - 1, crossing++) {
            const double t = fmin(fmax(crossing->t, LEAST_PART), 1 - LEAST_PART);
            c.crossings[axis][__builtin_ctz(edges)] = crossing->inside < crossing->outside ? t : 1 - t;
        }
    }
    for (unsigned corner = 0; corner < 1u << c.dimension; corner++)
        add_octant(spacing, &c, cell, corner, result);
    for (int axis = 0; axis < c.dimension; axis++) {
        result->within[axis] =
            zs_cell_point(spacing, axis, cell[axis], result->within[axis] / result->cell.volume);
        for (int k = 0; k < ZS_CUT_FACETS; k++) result->facets[k].within[axis] = result->within[axis];
    }
}

static void measure_cells(void *cutter, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    for (uint64_t i = begin; i < end; i++) measure_cell(cutter, i);
}

zs_status zs_cut_volumes(zs_cutter *cutter) {
    cutter->points_each = cutter->dimension == 3 ? 27 : 9;
    return zs_cutter_run(cutter, place_points, list_crossings, measure_cells);
}
