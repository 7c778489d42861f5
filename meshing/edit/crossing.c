/* Finds the self-intersections of a draft. The changed triangles go into a spatial hash table, by the bins
 * that their bounding boxes meet, and each triangle is tested against those in its own bins. */
#include "meshing/edit/draft.h"

#include "base/heartbeat.h"
#include "meshing/edit/bounds.h"

typedef struct chain_node {
    uint32_t change, next; /* next is 1 + the index of the next node in the chain, or 0. */
} chain_node;

typedef struct bin_table {
    zs_draft *draft;
    aabb *boxes; /* One for each of the draft's changes. */
    ZS_ARRAY(chain_node) nodes;
    uint32_t *heads, mask;
} bin_table;

/* Whether a side of triangle a passes through the interior of b. A side with a vertex of b cannot. */
static bool pierces(const zs_surface *s, const uint32_t *a, const uint32_t *b) {
    const vec origin = s->points[b[0]], u = vec_sub(s->points[b[1]], origin),
              v = vec_sub(s->points[b[2]], origin);
    const vec normal = vec_cross(u, v);
    vec ends[3];
    double heights[3];
    for (int k = 0; k < 3; k++) {
        ends[k] = vec_sub(s->points[a[k]], origin);
        heights[k] = a[k] == b[0] || a[k] == b[1] || a[k] == b[2] ? 0 : vec_dot(ends[k], normal);
    }
    for (int k = 0, before = 2; k < 3; before = k++) {
        if (!(heights[k] * heights[before] < 0)) continue;
        const vec met =
            vec_step(ends[k], heights[k] / (heights[k] - heights[before]), vec_sub(ends[before], ends[k]));
        if (point_over_triangle(met, u, v) < INFINITY) return true;
    }
    return false;
}

static void test_bin(const bin_table *table, uint32_t head, uint32_t triangle, const aabb *box) {
    const zs_draft *d = table->draft;
    const uint32_t *v = zs_surface_triangle(&d->surface, triangle), own = d->change_of[triangle];
    for (uint32_t next = head; next; next = table->nodes.items[next - 1].next) {
        const uint32_t index = table->nodes.items[next - 1].change;
        if (index + 1 == own || !bounds_overlap(box, &table->boxes[index])) continue;
        zs_change *change = &d->changes.items[index];
        const uint32_t *other = zs_surface_triangle(&d->surface, change->triangle);
        if (!pierces(&d->surface, v, other) && !pierces(&d->surface, other, v)) continue;
        change->crosses = true;
        if (own) d->changes.items[own - 1].crosses = true;
    }
}

/* Tests a triangle against those in the table, and inserts it if it is a changed one. Bins are two cells
 * wide, and are offset from the grid's planes, in which many vertices lie. */
static zs_status visit(bin_table *table, uint32_t triangle) {
    ZS_TRY(zs_heartbeat_at(triangle));
    const zs_draft *d = table->draft;
    const uint32_t *v = zs_surface_triangle(&d->surface, triangle), own = d->change_of[triangle];
    if (v[0] == ZS_NONE) return ZS_OK;
    const aabb box = bounds_of(&d->surface, triangle);
    if (own) table->boxes[own - 1] = box;
    const double scale = 0.5 / d->surface.cell;
    uint64_t lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = (uint64_t)((box.lo.at[axis] - d->features->lo.at[axis]) * scale + 1.01);
        hi[axis] = (uint64_t)((box.hi.at[axis] - d->features->lo.at[axis]) * scale + 1.01);
    }
    for (uint64_t z = lo[2]; z <= hi[2]; z++)
        for (uint64_t y = lo[1]; y <= hi[1]; y++)
            for (uint64_t x = lo[0]; x <= hi[0]; x++) {
                const uint64_t hash =
                    x * 0x9e3779b97f4a7c15u + y * 0xbf58476d1ce4e5b9u + z * 0x94d049bb133111ebu;
                uint32_t *head = &table->heads[hash >> 32 & table->mask];
                test_bin(table, *head, triangle, &box);
                if (!own) continue;
                ZS_TRY(ZS_PUSH(table->nodes, ((chain_node){own - 1, *head})));
                *head = table->nodes.count;
            }
    return ZS_OK;
}

static zs_status visit_all(bin_table *table) {
    const zs_draft *d = table->draft;
    for (uint32_t n = 0; n < d->changes.count; n++) ZS_TRY(visit(table, d->changes.items[n].triangle));
    for (uint32_t t = 0; t < d->surface.triangle_count; t++)
        if (!d->change_of[t]) ZS_TRY(visit(table, t));
    return ZS_OK;
}

zs_status zs_draft_find_crossings(zs_draft *d) {
    bin_table table = {.draft = d};
    while (table.mask < 2 * d->changes.count) table.mask = 2 * table.mask + 1;
    table.heads = calloc((size_t)table.mask + 1, sizeof *table.heads);
    table.boxes = calloc((size_t)d->changes.count + 1, sizeof *table.boxes);
    const zs_status status = table.heads && table.boxes ? visit_all(&table) : ZS_FAIL_MEMORY();
    free(table.heads);
    free(table.boxes);
    free(table.nodes.items);
    return status;
}
