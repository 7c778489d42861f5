/* Cuts triangles at their feature points. That only subdivides them, so the topology stays the same. */
#include "meshing/edit/draft.h"

#include "base/heartbeat.h"

/* The draft's vertex for an index in the list of features, or ZS_NONE if there is none or it is rejected. */
static uint32_t vertex_of(const zs_draft *d, uint32_t index) {
    return index == ZS_NONE || d->features->list.items[index].rejected ? ZS_NONE
                                                                       : d->input->vertex_count + index;
}

static vec own_normal(const zs_surface *s, uint32_t triangle) {
    const uint32_t *v = zs_surface_triangle(s, triangle);
    return vec_unit(triangle_normal(s->points[v[0]], s->points[v[1]], s->points[v[2]]));
}

static zs_status add_change(zs_draft *d, zs_change change) {
    d->change_of[change.triangle] = d->changes.count + 1;
    return ZS_PUSH(d->changes, change);
}

vec zs_draft_facing(const zs_draft *d, uint32_t triangle) {
    const uint32_t index = d->change_of[triangle];
    return index ? d->changes.items[index - 1].facing : own_normal(d->input, triangle);
}

zs_status zs_draft_touch(zs_draft *d, uint32_t triangle) {
    if (d->change_of[triangle]) return ZS_OK;
    return add_change(d, (zs_change){own_normal(d->input, triangle), triangle, triangle, false});
}

/* A fragment of a cap faces as the cap does. Any other takes the mean normal of its input vertices, or else
 * of its feature points. */
static vec facing_of(const zs_draft *d, uint32_t source, const uint32_t fragment[3]) {
    const zs_surface *s = &d->surface;
    const uint32_t *v = zs_surface_triangle(d->input, source);
    if (zs_cap_face(d->features, s->points[v[0]], s->points[v[1]], s->points[v[2]]))
        return own_normal(d->input, source);
    vec sums[2] = {0};
    for (int k = 0; k < 3; k++) {
        vec *sum = &sums[zs_draft_feature(d, fragment[k]) != NULL];
        *sum = vec_add(*sum, zs_surface_normal(s, fragment[k]));
    }
    return vec_unit(sums[vec_square(sums[0]) == 0]);
}

/* The first fragment replaces its source triangle, and the others take the next free indices. */
static zs_status add_fragment(zs_draft *d, uint32_t source, uint32_t *next, uint32_t a, uint32_t b,
                              uint32_t c) {
    const uint32_t triangle = d->change_of[source] ? (*next)++ : source;
    zs_surface_set(&d->surface, triangle, a, b, c);
    return add_change(
        d, (zs_change){facing_of(d, source, (const uint32_t[3]){a, b, c}), triangle, source, false});
}

/* A triangle with a corner point becomes a fan around it. Otherwise each vertex that lies between two crease
 * points is cut off along the crease. */
static zs_status cut_triangle(zs_draft *d, uint32_t t, uint32_t *next) {
    uint32_t loop[6];
    int count = 0, start = 0;
    for (uint32_t side = 3 * t; side < 3 * t + 3; side++) {
        loop[count++] = d->input->vertices[side];
        const uint32_t point = vertex_of(d, d->features->on_side[side]);
        if (point != ZS_NONE) loop[count++] = point;
    }
    const uint32_t corner = vertex_of(d, d->features->in_triangle[t]);
    if (corner != ZS_NONE) {
        for (int i = 0; i < count; i++)
            ZS_TRY(add_fragment(d, t, next, loop[i], loop[(i + 1) % count], corner));
        return ZS_OK;
    }
    if (count == 3) return ZS_OK;
    uint32_t rest[6];
    int left = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t before = loop[(i + count - 1) % count], after = loop[(i + 1) % count];
        if (zs_draft_feature(d, before) && zs_draft_feature(d, after)) {
            ZS_TRY(add_fragment(d, t, next, before, loop[i], after));
            continue;
        }
        if (zs_draft_feature(d, loop[i])) start = left;
        rest[left++] = loop[i];
    }
    for (int i = 1; i + 1 < left; i++)
        ZS_TRY(add_fragment(d, t, next, rest[start], rest[(start + i) % left], rest[(start + i + 1) % left]));
    return ZS_OK;
}

zs_status zs_draft_cut(zs_draft *d, const zs_surface *input, const zs_features *features) {
    *d = (zs_draft){.input = input, .features = features};
    zs_surface *s = &d->surface;
    ZS_TRY(zs_surface_copy(s, input, features->list.count, 2 * features->list.count));
    d->change_of = calloc(s->triangle_count, sizeof *d->change_of);
    d->marks = calloc(input->vertex_count, 1);
    if (!d->change_of || !d->marks) return ZS_FAIL_MEMORY();
    for (size_t v = input->vertex_count; v < s->vertex_count; v++) {
        const zs_feature *feature = &features->list.items[v - input->vertex_count];
        s->points[v] = feature->point;
        for (size_t axis = 0; axis < 3; axis++) s->normals[3 * v + axis] = (float)feature->normal.at[axis];
    }
    uint32_t next = input->triangle_count;
    for (uint32_t t = 0; t < input->triangle_count; t++) {
        ZS_TRY(zs_heartbeat_at(t));
        ZS_TRY(cut_triangle(d, t, &next));
    }
    return ZS_OK;
}

void zs_draft_release(zs_draft *d) {
    zs_surface_release(&d->surface);
    free(d->changes.items);
    free(d->change_of);
    free(d->marks);
}
