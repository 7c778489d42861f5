/* Checks that a surface is closed, manifold and free of crossings. Two triangles count as apart only if a
 * plane is found between them with room to spare, so rounding can only add offenders. */
#include "meshing/adaptive/surface/faceted.h"
#include "meshing/edit/bounds.h"

enum { TASK_TRIANGLES = 1024 };

typedef struct item {
    uint64_t order;
    uint32_t triangle;
} item;

typedef struct search {
    const zs_surface *surface;
    item *items; /* The live triangles, along a Morton curve. */
    uint32_t count, width;
    aabb *tree; /* A complete binary tree whose leaf width + i is items[i]. */
    bool *offends;
} search;

/* Whether the two triangles project on that axis to ranges with a gap. Their points are relative to one of
 * them, and within `size` of it, so each product errs by far less than the gap that is asked for. */
static bool separates(vec axis, const vec a[3], const vec b[3], double size) {
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    for (int k = 0; k < 6; k++) {
        const double along = vec_dot(axis, k < 3 ? a[k] : b[k - 3]);
        if (along < lo[k / 3]) lo[k / 3] = along;
        if (along > hi[k / 3]) hi[k / 3] = along;
    }
    const double gap = 0x1p-44 * size * (fabs(axis.at[0]) + fabs(axis.at[1]) + fabs(axis.at[2]));
    return lo[0] > hi[1] + gap || lo[1] > hi[0] + gap;
}

/* Triangle b may be a segment, with a point repeated. */
static bool are_apart(const vec a[3], const vec b[3], double size) {
    const vec normals[2] = {triangle_normal(a[0], a[1], a[2]), triangle_normal(b[0], b[1], b[2])};
    if (separates(normals[0], a, b, size) || separates(normals[1], a, b, size)) return true;
    for (int i = 0; i < 3; i++) {
        const vec of_a = vec_sub(a[(i + 1) % 3], a[i]), of_b = vec_sub(b[(i + 1) % 3], b[i]);
        if (separates(vec_cross(normals[0], of_a), a, b, size) ||
            separates(vec_cross(normals[0], of_b), a, b, size))
            return true;
    }
    for (int i = 0; i < 9; i++)
        if (separates(vec_cross(vec_sub(a[(i / 3 + 1) % 3], a[i / 3]), vec_sub(b[(i + 1) % 3], b[i % 3])), a,
                      b, size))
            return true;
    return false;
}

/* Whether two triangles meet in more than the vertices that they share and the side between those. */
static bool cross(const zs_surface *s, const uint32_t *first, const uint32_t *second) {
    int shared = 0, in_a = 0, in_b = 0;
    for (int i = 0; i < 9; i++) {
        if (first[i / 3] != second[i % 3]) continue;
        const bool starts_side = first[(i / 3 + 1) % 3] == second[(i + 2) % 3];
        if (shared++ && !starts_side) continue;
        in_a = i / 3;
        in_b = i % 3;
    }
    vec a[3], b[3];
    double size = 0;
    for (int k = 0; k < 3; k++) {
        a[k] = vec_sub(s->points[first[(in_a + k) % 3]], s->points[first[in_a]]);
        b[k] = vec_sub(s->points[second[(in_b + k) % 3]], s->points[first[in_a]]);
        for (int axis = 0; axis < 3; axis++) size += fabs(a[k].at[axis]) + fabs(b[k].at[axis]);
    }
    if (shared == 0) return !are_apart(a, b, size);
    if (shared == 1)
        return !are_apart(a, (const vec[]){b[1], b[2], b[2]}, size) ||
               !are_apart(b, (const vec[]){a[1], a[2], a[2]}, size);
    const vec normal = vec_unit(vec_cross(a[1], a[2])), other = vec_unit(vec_cross(b[1], b[2]));
    return shared == 3 || vec_length(vec_add(normal, other)) < 0x1p-20; /* They are folded together. */
}

/* Whether the side has one opposite, and the triangles at its first vertex form one fan. */
static bool is_manifold_at(const zs_surface *s, uint32_t side) {
    const uint32_t from = s->vertices[side], to = s->vertices[zs_corner_after(side)];
    int valence = 0, along = 0, opposite = 0;
    for (uint32_t corner = s->first[from]; corner != ZS_NONE; corner = s->next[corner]) {
        valence++;
        along += s->vertices[zs_corner_after(corner)] == to;
        opposite += s->vertices[zs_corner_before(corner)] == to;
    }
    if (along != 1 || opposite != 1) return false;
    if (side != s->first[from]) return true;
    uint32_t corner = side;
    do {
        corner = zs_surface_side(s, from, s->vertices[zs_corner_before(corner)]);
    } while (--valence && corner != side && corner != ZS_NONE);
    return corner == side && !valence;
}

static bool crosses_any(const search *c, uint32_t index, uint32_t node) {
    if (!bounds_overlap(&c->tree[node], &c->tree[c->width + index])) return false;
    if (node < c->width) return crosses_any(c, index, 2 * node) || crosses_any(c, index, 2 * node + 1);
    return node != c->width + index &&
           cross(c->surface, zs_surface_triangle(c->surface, c->items[index].triangle),
                 zs_surface_triangle(c->surface, c->items[node - c->width].triangle));
}

static zs_status check_some(void *context, uint32_t task, int worker) {
    (void)worker;
    const search *c = context;
    const zs_surface *s = c->surface;
    for (uint32_t i = task * TASK_TRIANGLES; i < (task + 1) * TASK_TRIANGLES && i < c->count; i++) {
        const uint32_t t = c->items[i].triangle, *v = zs_surface_triangle(s, t);
        const vec p = s->points[v[0]], q = s->points[v[1]], r = s->points[v[2]];
        bool is_fine = vec_length(triangle_normal(p, q, r)) > 0x1p-28 * longest_side_squared(p, q, r);
        for (uint32_t side = 3 * t; side < 3 * t + 3; side++) is_fine = is_fine && is_manifold_at(s, side);
        c->offends[t] = !is_fine || crosses_any(c, i, 1);
    }
    return ZS_OK;
}

static int compare_items(const void *left, const void *right) {
    const item *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static void build_tree(search *c) {
    const zs_surface *s = c->surface;
    aabb all = bounds_empty();
    for (uint32_t t = 0, i = 0; t < s->triangle_count; t++) {
        if (*zs_surface_triangle(s, t) == ZS_NONE) continue;
        c->items[i].triangle = t;
        c->tree[i] = bounds_of(s, t);
        all = bounds_hull(all, &c->tree[i++]);
    }
    const double scale = 0x1p15 / vec_length(vec_sub(all.hi, all.lo));
    for (uint32_t i = 0; i < c->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double twice = c->tree[i].lo.at[axis] + c->tree[i].hi.at[axis] - 2 * all.lo.at[axis];
            const uint64_t place = (uint64_t)fmax(twice * scale, 0);
            for (int bit = 0; bit < 17; bit++) c->items[i].order |= (place >> bit & 1) << (3 * bit + axis);
        }
    qsort(c->items, c->count, sizeof *c->items, compare_items);
    for (uint32_t i = 0; i < c->width; i++)
        c->tree[c->width + i] = i < c->count ? bounds_of(s, c->items[i].triangle) : bounds_empty();
    for (size_t node = c->width - 1; node > 0; node--)
        c->tree[node] = bounds_hull(c->tree[2 * node], &c->tree[2 * node + 1]);
}

zs_status zs_surface_find_offenders(const zs_surface *s, const zs_workers *workers, bool *offends) {
    search c = {s, .width = 1, .offends = offends};
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        offends[t] = false;
        c.count += *zs_surface_triangle(s, t) != ZS_NONE;
    }
    while (c.width < c.count) c.width *= 2;
    c.items = calloc(c.width, sizeof *c.items);
    c.tree = calloc(2 * (size_t)c.width, sizeof *c.tree);
    zs_status status = c.items && c.tree ? ZS_OK : ZS_FAIL_MEMORY();
    if (status == ZS_OK) build_tree(&c);
    if (status == ZS_OK)
        status = zs_workers_run(workers, check_some, &c, (c.count + TASK_TRIANGLES - 1) / TASK_TRIANGLES);
    free(c.items);
    free(c.tree);
    return status;
}
