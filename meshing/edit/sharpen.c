/* Sharp features. The points come from tangent planes, as in Kobbelt, Botsch, Schwanecke and Seidel, "Feature
 * sensitive surface extraction from volume data", 2001. They go in by cutting the triangles that straddle a
 * feature, as in Attene, Falcidieno, Rossignac and Spagnuolo, "Edge-Sharpener", 2003. Where three faces meet,
 * some triangle has a vertex on each, even if no cell sees all three or the corner's own cell sees none.
 *
 * A draft is accepted only if no triangle in it is unfit, no two vertices coincide and no part has lost its
 * body. Otherwise the points to blame are given up, and a new draft is made without them. */
#include <string.h>

#include "meshing/edit/draft.h"

/* After so many drafts, blame spreads by a ring of triangles, and twice as far with each further one. */
enum { CAREFUL_DRAFTS = 5, MOST_DRAFTS = 12 };

/* Gives up a triangle's strays, or else its crease points, or else its corners. False if it has none. */
static bool blame_points(const zs_draft *d, const uint32_t *v) {
    bool found = false;
    for (int turn = 1; turn <= 3 && !found; turn++)
        for (int k = 0; k < 3; k++) {
            zs_feature *feature = zs_draft_feature(d, v[k]);
            if (feature && (feature->stray ? 1 : feature->rank) == turn) found = feature->given_up = true;
        }
    return found;
}

/* Gives up the points of the plain triangles within so many rings of the vertices that are marked 1. */
static void blame_around(const zs_draft *d, uint8_t *marks, int rings) {
    const zs_features *f = d->features;
    for (int ring = 1; ring <= rings; ring++)
        for (uint32_t t = 0; t < d->plain->triangle_count; t++) {
            const uint32_t *v = zs_surface_triangle(d->plain, t);
            if (marks[v[0]] != ring && marks[v[1]] != ring && marks[v[2]] != ring) continue;
            for (uint32_t k = 0; k < 3; k++) {
                if (!marks[v[k]]) marks[v[k]] = (uint8_t)(ring + 1);
                if (f->on_side[3 * t + k] != ZS_NONE) f->list.items[f->on_side[3 * t + k]].given_up = true;
            }
            if (f->in_triangle[t] != ZS_NONE) f->list.items[f->in_triangle[t]].given_up = true;
        }
}

static zs_status blame_unfit(const zs_draft *d, int number, bool *sound) {
    uint8_t *marks = calloc(d->plain->vertex_count, 1);
    if (!marks) return ZS_FAIL_MEMORY();
    const bool careful = number < CAREFUL_DRAFTS;
    bool marked = false;
    for (const zs_facet *facet = d->facets.items; facet < d->facets.items + d->facets.count; facet++) {
        if (!zs_draft_is_unfit(d, facet)) continue;
        *sound = false;
        if (blame_points(d, zs_surface_triangle(&d->surface, facet->triangle)) && careful) continue;
        for (int k = 0; k < 3; k++) marks[zs_surface_triangle(d->plain, facet->source)[k]] = 1;
        marked = true;
    }
    if (marked) blame_around(d, marks, careful ? 1 : 1 << (number - CAREFUL_DRAFTS));
    free(marks);
    return ZS_OK;
}

static uint64_t hash_of(vec point) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = point.at[axis] + 0.0; /* one zero, without a sign */
        uint64_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    }
    return hash >> 32;
}

/* The plain vertices are distinct, so only feature points, which come last, go into the table. */
static zs_status blame_twins(const zs_draft *d, bool *sound) {
    const zs_surface *s = &d->surface;
    const size_t size = 4 * (size_t)d->features->list.count;
    uint32_t *table = calloc(size, sizeof *table);
    if (!table) return ZS_FAIL_MEMORY();
    for (uint32_t v = s->vertex_count; v--;) {
        if (s->first[v] == ZS_NONE) continue;
        size_t slot = hash_of(s->points[v]) % size;
        while (table[slot] && vec_square(vec_sub(s->points[table[slot]], s->points[v])) > 0)
            slot = (slot + 1) % size;
        if (table[slot]) {
            zs_draft_feature(d, table[slot])->given_up = true;
            *sound = false;
        }
        if (zs_draft_feature(d, v)) table[slot] = v;
    }
    free(table);
    return ZS_OK;
}

/* Triangles stay in their parts, so any that is left tells which of the draft's parts a plain one became. */
static zs_status blame_parts(const zs_draft *d, const zs_parts *before, bool *sound) {
    zs_parts after;
    uint8_t *marks = calloc(d->plain->vertex_count, 1);
    zs_status status = zs_parts_find(&after, &d->surface);
    if (!marks) status = ZS_FAIL_MEMORY();
    for (uint32_t n = 0; status == ZS_OK && n < d->facets.count; n++) {
        const zs_facet *facet = &d->facets.items[n];
        const uint32_t now = *zs_surface_triangle(&d->surface, facet->triangle),
                       part = before->of[*zs_surface_triangle(d->plain, facet->source)];
        if (now != ZS_NONE && !zs_part_keeps_body(before->volumes[part], after.volumes[after.of[now]])) {
            marks[part] = 1;
            *sound = false;
        }
    }
    if (status == ZS_OK && !*sound) {
        for (uint32_t v = 0; v < d->plain->vertex_count; v++) marks[v] = marks[before->of[v]];
        blame_around(d, marks, 1);
    }
    zs_parts_release(&after);
    free(marks);
    return status;
}

static bool any_usable(const zs_features *f) {
    for (uint32_t i = 0; i < f->list.count; i++)
        if (!f->list.items[i].stray && !f->list.items[i].given_up) return true;
    return false;
}

static zs_status make_draft(zs_draft *d, const zs_surface *plain, const zs_parts *parts, const zs_features *f,
                            int number, bool *sound) {
    ZS_TRY(zs_draft_cut(d, plain, f));
    ZS_TRY(zs_draft_mend(d));
    ZS_TRY(zs_draft_find_crossings(d));
    *sound = true;
    ZS_TRY(blame_unfit(d, number, sound));
    ZS_TRY(blame_twins(d, sound));
    return *sound && plain->closed ? blame_parts(d, parts, sound) : ZS_OK;
}

zs_status zs_surface_sharpen(zs_surface *surface, zs_engine *engine) {
    zs_features features;
    zs_status status = zs_features_find(&features, surface, engine);
    zs_parts parts = {0};
    if (status == ZS_OK && any_usable(&features)) status = zs_parts_find(&parts, surface);
    bool sound = false;
    for (int number = 0; status == ZS_OK && !sound && number < MOST_DRAFTS && any_usable(&features);
         number++) {
        zs_draft draft;
        status = make_draft(&draft, surface, &parts, &features, number, &sound);
        if (status == ZS_OK && sound) {
            const zs_surface plain = *surface;
            *surface = draft.surface;
            draft.surface = plain;
        }
        zs_draft_release(&draft);
    }
    zs_parts_release(&parts);
    zs_features_release(&features);
    return status;
}
