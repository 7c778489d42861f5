/* Joins the raw segments of the leaves into loops, and fills in a contour from their chords. */
#include "meshing/adaptive/adaptive.h"
#include "meshing/adaptive/outline.h"

typedef struct node {
    zs_outline_vertex vertex;
    uint32_t next;
} node;

typedef struct tracer {
    zs_outline outline;
    zs_hash_map names;
    ZS_ARRAY(node) nodes;
    vec *points;
    uint32_t *corners;
    bool *is_cap;
} tracer;

static zs_status find_node(tracer *t, const zs_raw_vertex *vertex, uint32_t *index) {
    *index = t->nodes.count;
    ZS_TRY(zs_hash_intern(&t->names, vertex->name, index));
    if (*index == t->nodes.count)
        ZS_TRY(ZS_PUSH(t->nodes, ((node){{vertex->position, .limit = INFINITY}, ZS_ABSENT})));
    return ZS_OK;
}

static zs_status link_nodes(tracer *t, const zs_patch *patch) {
    for (uint32_t i = 0; i < patch->triangles.count; i++) {
        const zs_raw_triangle *segment = &patch->triangles.items[i];
        uint32_t from = 0, to = 0;
        ZS_TRY(find_node(t, &patch->vertices.items[segment->vertices[0]], &from));
        ZS_TRY(find_node(t, &patch->vertices.items[segment->vertices[1]], &to));
        const float limit =
            zs_leaf_limit(segment->leaf, (double)segment->leaf->error, t->outline.plan->tree.tolerance);
        t->nodes.items[from].vertex.limit = fminf(t->nodes.items[from].vertex.limit, limit);
        t->nodes.items[to].vertex.limit = fminf(t->nodes.items[to].vertex.limit, limit);
        t->nodes.items[from].next = to;
        t->nodes.items[from].vertex.face = &patch->faces.items[segment->face];
        t->nodes.items[from].vertex.deficit = segment->deficit;
    }
    return ZS_OK;
}

/* A corner lies between two faces, unless they continue each other. */
static void mark_corner(bool open, const node *before, node *at, const node *after) {
    const zs_face *a = before->vertex.face, *b = at->vertex.face;
    at->vertex.is_corner =
        a->is_flat && b->is_flat
            ? vec_dot(a->normal, b->normal) < 1 - 0x1p-40
            : zs_faces_make_crease(a, vec_sub(at->vertex.position, before->vertex.position), b,
                                   vec_sub(after->vertex.position, at->vertex.position), open);
}

/* A loop starts at a corner if it has one. */
static zs_status list_loops(tracer *t, bool open, bool *is_closed) {
    node *nodes = t->nodes.items;
    *is_closed = false;
    for (uint32_t i = 0; i < t->nodes.count; i++)
        if (nodes[i].next == ZS_ABSENT) return ZS_OK;
    for (uint32_t i = 0; i < t->nodes.count; i++)
        mark_corner(open, &nodes[i], &nodes[nodes[i].next], &nodes[nodes[nodes[i].next].next]);
    for (int anywhere = 0; anywhere < 2; anywhere++)
        for (uint32_t start = 0; start < t->nodes.count; start++) {
            if (!nodes[start].vertex.face || !(anywhere || nodes[start].vertex.is_corner)) continue;
            uint32_t at = start;
            for (; nodes[at].vertex.face; at = nodes[at].next) {
                ZS_TRY(ZS_PUSH(t->outline.raw, nodes[at].vertex));
                nodes[at].vertex.face = NULL;
            }
            if (at != start) return ZS_OK;
            ZS_TRY(ZS_PUSH(t->outline.raw, nodes[at].vertex));
        }
    *is_closed = true;
    return ZS_OK;
}

/* Adds the chords from `start` up to the first cap, and marks them as caps too. */
static zs_status add_polyline(tracer *t, zs_contour *contour, uint32_t start) {
    zs_contour_info *info = &contour->info;
    const double unit = t->outline.plan->csg.unit;
    zs_polyline line = {(uint32_t)info->vertices, 0, false};
    for (uint32_t at = start; !line.closed; line.closed = at == start) {
        for (int k = 0; k < 2; k++)
            contour->vertices[line.first + line.count][k] = t->points[at].at[k] * unit;
        line.count++;
        if (t->is_cap[at]) break;
        t->is_cap[at] = true;
        at = t->outline.chords.items[at].next;
    }
    info->vertices += line.count;
    info->polylines++;
    info->loops += line.closed;
    const double area = line.closed ? zs_area_within(contour->vertices + line.first, line.count) : 0;
    info->area += area;
    info->parts += area > 0;
    info->voids += area < 0;
    return ZS_PUSH(contour->polylines, line);
}

static zs_status store(tracer *t, zs_contour *contour) {
    const zs_outline_chord *chords = t->outline.chords.items;
    const size_t count = t->outline.chords.count;
    t->points = calloc(count + 1, sizeof *t->points);
    t->corners = calloc(2 * count + 1, sizeof *t->corners);
    t->is_cap = calloc(2 * count + 1, sizeof *t->is_cap);
    contour->vertices = calloc(count + 1, sizeof *contour->vertices);
    if (!t->points || !t->corners || !t->is_cap || !contour->vertices) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        t->points[i] = chords[i].start;
        t->corners[2 * i] = (uint32_t)i;
        t->corners[2 * i + 1] = chords[i].next;
    }
    if (contour->info.open)
        ZS_TRY(zs_adaptive_mark_caps(t->outline.plan, t->points, t->corners, (uint32_t)count, t->is_cap));
    bool *follows_cap = t->is_cap + count;
    for (size_t i = 0; i < count; i++) follows_cap[chords[i].next] = t->is_cap[i];
    for (int loops = 0; loops < 2; loops++)
        for (uint32_t i = 0; i < count; i++)
            if (!t->is_cap[i] && (loops || follows_cap[i])) ZS_TRY(add_polyline(t, contour, i));
    return ZS_OK;
}

static zs_status trace(tracer *t, zs_contour *contour, bool *is_sound) {
    const zs_adaptive_plan *plan = t->outline.plan;
    for (uint32_t i = 0; i < plan->tree.branches.count; i++) ZS_TRY(link_nodes(t, &plan->patches[i]));
    ZS_TRY(list_loops(t, contour->info.open, is_sound));
    if (*is_sound) ZS_TRY(zs_outline_simplify(&t->outline, is_sound));
    return *is_sound ? store(t, contour) : ZS_OK;
}

static zs_status attempt(zs_adaptive_plan *plan, void *result, bool *is_sound) {
    zs_contour *contour = result;
    zs_contour_info *info = &contour->info;
    ZS_TRY(zs_workers_run(&plan->workers, zs_adaptive_plan_clip, plan, plan->tree.branches.count));
    ZS_TRY(zs_adaptive_plan_mend(plan));
    if (plan->is_mending) return ZS_OK;
    const zs_leaf_summary summary = zs_adaptive_plan_summarise(plan, contour->stats);
    info->cells = summary.leaves;
    info->level = summary.level;
    info->unresolved_cells = summary.unresolved;
    info->tolerance = plan->asked;
    info->tolerance_proven = !summary.unresolved;
    info->tolerance_loosened = plan->is_loosened;
    for (int k = 0; k < 2; k++) {
        info->lo[k] = zs_engine_get_info(plan->engine)->lo[k];
        info->hi[k] = zs_engine_get_info(plan->engine)->hi[k];
        info->stray_lo[k] = summary.stray.lo.at[k];
        info->stray_hi[k] = summary.stray.hi.at[k];
    }
    tracer t = {.outline = {plan}};
    const zs_status status = trace(&t, contour, is_sound);
    zs_hash_release(&t.names);
    void *const arrays[] = {
        t.outline.raw.items, t.outline.chords.items, t.nodes.items, t.points, t.corners, t.is_cap};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
    return status;
}

zs_status zs_contour_build_adaptive(zs_contour *contour, zs_engine *engine, double tolerance, bool open) {
    contour->info = (zs_contour_info){.rounding = ZS_ROUNDING_NATIVE, .open = open};
    return zs_adaptive_run(engine, tolerance, attempt, NULL, contour, &contour->info.ms);
}
