/* Marching squares on a field's pixels. It links nodes by the rule of meshing/contour/march.c, whose joiner
 * then makes the polylines. */
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "meshing/voxels/voxels.h"

typedef struct image {
    const zs_threshold *t;
    double margin;
    int axes[2]; /* These two of the block's axes are the image's, and turn counter-clockwise. */
    size_t counts[2], strides[2], start;
    uint32_t (*edges)[2]; /* For each sample, the nodes on the edges from it. */
    ZS_ARRAY(zs_contour_node) nodes;
    uint64_t crossed;
} image;

static double value_at(const image *m, size_t i, size_t j) {
    const zs_field_data *data = zs_field_block(m->t->field);
    return zs_field_number(data, data->type, m->start + i * m->strides[0] + j * m->strides[1]);
}

static bool is_inside(const image *m, size_t i, size_t j) {
    return zs_threshold_holds(m->t, value_at(m, i, j));
}

static zs_status add_node(image *m, double i, double j, uint32_t *index) {
    const zs_placement *place = &m->t->place;
    zs_contour_node node = {.next = ZS_NO_VERTEX};
    for (int k = 0; k < 2; k++) {
        node.p[k] = place->origin[k];
        for (int a = 0; a < 3; a++)
            node.p[k] += (a == m->axes[0] ? i : a == m->axes[1] ? j : place->first[a]) * place->steps[a][k];
    }
    *index = m->nodes.count;
    return ZS_PUSH(m->nodes, node);
}

static zs_status cross_edges(image *m, size_t i, size_t j) {
    const double here = value_at(m, i, j);
    for (size_t axis = 0; axis < 2; axis++) {
        uint32_t *node = &m->edges[i + j * m->counts[0]][axis];
        *node = ZS_NO_VERTEX;
        if ((axis ? j : i) + 1 == m->counts[axis]) continue;
        const double there = value_at(m, i + !axis, j + axis);
        if (zs_threshold_holds(m->t, here) == zs_threshold_holds(m->t, there)) continue;
        const double share = zs_edge_share(m->t, here, there, m->margin);
        ZS_TRY(add_node(m, (double)i + (axis ? 0 : share), (double)j + (axis ? share : 0), node));
    }
    return ZS_OK;
}

/* Crossed sides alternate between leaving the region and entering it. */
static void link_square(image *m, size_t i, size_t j) {
    uint32_t(*low)[2] = &m->edges[i + j * m->counts[0]];
    const uint32_t sides[4] = {low[0][0], low[1][1], low[m->counts[0]][0], low[0][1]};
    m->crossed += (sides[0] & sides[1] & sides[2]) != ZS_NO_VERTEX;
    for (unsigned k = 0; k < 4; k++) {
        if (sides[k] == ZS_NO_VERTEX ||
            !is_inside(m, i + zs_corner_is_high(k, 0), j + zs_corner_is_high(k, 1)))
            continue;
        unsigned entering = k + 1;
        while (sides[entering % 4] == ZS_NO_VERTEX) entering++;
        m->nodes.items[sides[k]].next = sides[entering % 4];
    }
}

static void link_unless_linked(image *m, uint32_t from, uint32_t to) {
    if (from < m->nodes.count && m->nodes.items[from].next == ZS_NO_VERTEX) m->nodes.items[from].next = to;
}

/* Walks round the image. Each node on the way that does not yet lead anywhere starts a cap, to the next. */
static zs_status link_caps(image *m) {
    uint32_t first = ZS_NO_VERTEX, last = ZS_NO_VERTEX;
    size_t at[2] = {0, 0};
    for (int side = 0; side < 4; side++)
        for (size_t axis = side % 2, step = 0; step < m->counts[axis]; step++) {
            uint32_t node = ZS_NO_VERTEX;
            if (!step && is_inside(m, at[0], at[1])) ZS_TRY(add_node(m, (double)at[0], (double)at[1], &node));
            if (step) {
                at[axis] -= side >= 2;
                node = m->edges[at[0] + at[1] * m->counts[0]][axis];
                at[axis] += side < 2;
            }
            if (node == ZS_NO_VERTEX) continue;
            link_unless_linked(m, last, node);
            if (first == ZS_NO_VERTEX) first = node;
            last = node;
        }
    link_unless_linked(m, last, first);
    return ZS_OK;
}

static zs_status trace(image *m, zs_contour *contour) {
    if (!(m->edges = zs_host_allocate(m->counts[0] * m->counts[1] * sizeof *m->edges)))
        return ZS_FAIL_MEMORY();
    for (size_t j = 0; j < m->counts[1]; j++) {
        for (size_t i = 0; i < m->counts[0]; i++) ZS_TRY(cross_edges(m, i, j));
        for (size_t i = 0; j && i + 1 < m->counts[0]; i++) link_square(m, i, j - 1);
        ZS_TRY(zs_heartbeat());
    }
    if (!contour->info.open) ZS_TRY(link_caps(m));
    return zs_tracer_join(&(zs_tracer){.nodes = {m->nodes.items, 0}, .node_count = m->nodes.count}, contour);
}

zs_status zs_contour_build_on_pixels(zs_contour *contour, zs_engine *engine, const zs_threshold *t,
                                     bool open) {
    const double start = zs_backend_work_ms(engine->backend);
    const zs_placement *place = &t->place;
    const zs_field_level samples = zs_field_level_of(zs_field_block(t->field), 0);
    zs_vertex_format format;
    ZS_TRY(zs_vertex_format_for(&format, place));
    int flat = 0;
    while (place->first[flat] != place->last[flat]) flat++;
    image m = {t,
               format.margin,
               {(flat + 1 + place->is_mirrored) % 3, (flat + 2 - place->is_mirrored) % 3},
               .start = zs_field_index(&samples, place->first[0], place->first[1], place->first[2])};
    zs_contour_info *info = &contour->info;
    *info = (zs_contour_info){.rounding = ZS_ROUNDING_NATIVE, .open = open};
    for (int k = 0; k < 2; k++) {
        const int a = m.axes[k], shown = t->field->order[a] > t->field->order[m.axes[!k]];
        m.counts[k] = samples.counts[a];
        m.strides[k] = zs_field_index(&samples, a == 0, a == 1, a == 2);
        info->pixels[shown] = place->last[a];
        info->pixel_sides[shown] = zs_placement_side(place, a);
        info->lo[k] = zs_enclosure_middle(engine->grid.lo[k]);
        info->hi[k] = zs_enclosure_middle(engine->grid.hi[k]);
        while (1u << info->level < place->last[a]) info->level++;
    }
    const zs_status status = trace(&m, contour);
    free(m.edges);
    free(m.nodes.items);
    info->cells = m.crossed;
    for (int level = 0; level <= info->level; level++)
        contour->stats[level] =
            (zs_level_stats){level, ZS_PRECISION_F64, .cells = level == info->level ? m.crossed : 0};
    info->ms = zs_backend_work_ms(engine->backend) - start;
    return status;
}
