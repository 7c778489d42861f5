/* Restores sharp features. The points come from tangent planes, as in Kobbelt, Botsch, Schwanecke and Seidel,
 * "Feature sensitive surface extraction from volume data", 2001. They are inserted by cutting the triangles
 * that straddle a feature, as in Attene, Falcidieno, Rossignac and Spagnuolo, "Edge-Sharpener", 2003. Where
 * three faces meet, some triangle has a vertex on each, even if no cell sees all three or the corner's own
 * cell sees none.
 *
 * A draft is accepted only if no triangle in it is unfit, no two vertices coincide and no component has lost
 * most of its volume. Otherwise the points at fault are rejected, and a new draft is made without them. */
#include <string.h>

#include "meshing/edit/draft.h"

/* After the careful drafts, rejection spreads by a ring of triangles, and twice as far with each draft. */
enum { CAREFUL_DRAFTS = 5, MOST_DRAFTS = 12 };

/* Rejects a triangle's off-surface points, else its crease points, else its corners. False if it has none. */
static bool reject_points(const zs_draft *d, const uint32_t *v) {
    bool found = false;
    for (int turn = 1; turn <= 3 && !found; turn++)
        for (int k = 0; k < 3; k++) {
            zs_feature *feature = zs_draft_feature(d, v[k]);
            if (feature && (feature->off_surface ? 1 : feature->plane_count) == turn)
                found = feature->rejected = true;
        }
    return found;
}

/* Rejects the points of the input triangles within `rings` rings of the vertices that are marked 1. */
static void reject_around(const zs_draft *d, int rings) {
    const zs_features *f = d->features;
    for (int ring = 1; ring <= rings; ring++)
        for (uint32_t t = 0; t < d->input->triangle_count; t++) {
            const uint32_t *v = zs_surface_triangle(d->input, t);
            if (d->marks[v[0]] != ring && d->marks[v[1]] != ring && d->marks[v[2]] != ring) continue;
            for (uint32_t k = 0; k < 3; k++) {
                if (!d->marks[v[k]]) d->marks[v[k]] = (uint8_t)(ring + 1);
                if (f->on_side[3 * t + k] != ZS_NONE) f->list.items[f->on_side[3 * t + k]].rejected = true;
            }
            if (f->in_triangle[t] != ZS_NONE) f->list.items[f->in_triangle[t]].rejected = true;
        }
}

static void reject_unfit(const zs_draft *d, int number, bool *accepted) {
    const bool careful = number < CAREFUL_DRAFTS;
    bool marked = false;
    for (const zs_change *change = d->changes.items; change < d->changes.items + d->changes.count; change++) {
        if (!zs_draft_is_unfit(d, change)) continue;
        *accepted = false;
        if (reject_points(d, zs_surface_triangle(&d->surface, change->triangle)) && careful) continue;
        for (int k = 0; k < 3; k++) d->marks[zs_surface_triangle(d->input, change->source)[k]] = 1;
        marked = true;
    }
    if (marked) reject_around(d, careful ? 1 : 1 << (number - CAREFUL_DRAFTS));
}

static uint64_t hash_of(vec point) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = point.at[axis] + 0.0; /* This turns -0 into +0. */
        uint64_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    }
    return hash >> 32;
}

/* Rejects feature points that coincide with another vertex. The input vertices are distinct, so only feature
 * points, which come last, go into the table. */
static zs_status reject_duplicates(const zs_draft *d, bool *accepted) {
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
            zs_draft_feature(d, table[slot])->rejected = true;
            *accepted = false;
        }
        if (zs_draft_feature(d, v)) table[slot] = v;
    }
    free(table);
    return ZS_OK;
}

/* Rejects the points of components that have lost their volume. Triangles stay in their components, so any
 * that remains tells which of the draft's components an input one became. The marks start as zeros. */
static zs_status reject_flattened(const zs_draft *d, const zs_components *before, bool *accepted) {
    zs_components after;
    const zs_status status = zs_components_find(&after, &d->surface);
    for (uint32_t n = 0; status == ZS_OK && n < d->changes.count; n++) {
        const zs_change *change = &d->changes.items[n];
        const uint32_t now = *zs_surface_triangle(&d->surface, change->triangle),
                       component = before->of[*zs_surface_triangle(d->input, change->source)];
        if (now != ZS_NONE &&
            !zs_component_keeps_volume(before->volumes[component], after.volumes[after.of[now]])) {
            d->marks[component] = 1;
            *accepted = false;
        }
    }
    if (!*accepted) {
        for (uint32_t v = 0; v < d->input->vertex_count; v++) d->marks[v] = d->marks[before->of[v]];
        reject_around(d, 1);
    }
    zs_components_release(&after);
    return status;
}

static bool any_usable(const zs_features *f) {
    for (uint32_t i = 0; i < f->list.count; i++)
        if (!f->list.items[i].off_surface && !f->list.items[i].rejected) return true;
    return false;
}

static zs_status make_draft(zs_draft *d, const zs_surface *input, const zs_components *components,
                            const zs_features *f, int number, bool *accepted) {
    ZS_TRY(zs_draft_cut(d, input, f));
    ZS_TRY(zs_draft_mend(d));
    ZS_TRY(zs_draft_find_crossings(d));
    *accepted = true;
    reject_unfit(d, number, accepted);
    ZS_TRY(reject_duplicates(d, accepted));
    return *accepted && input->closed ? reject_flattened(d, components, accepted) : ZS_OK;
}

zs_status zs_surface_sharpen(zs_surface *surface, zs_engine *engine) {
    zs_features features;
    zs_status status = zs_features_find(&features, surface, engine);
    zs_components components = {0};
    if (status == ZS_OK && any_usable(&features)) status = zs_components_find(&components, surface);
    bool accepted = false;
    for (int number = 0; status == ZS_OK && !accepted && number < MOST_DRAFTS && any_usable(&features);
         number++) {
        zs_draft draft;
        status = make_draft(&draft, surface, &components, &features, number, &accepted);
        if (status == ZS_OK && accepted) {
            const zs_surface input = *surface;
            *surface = draft.surface;
            draft.surface = input;
        }
        zs_draft_release(&draft);
    }
    zs_components_release(&components);
    zs_features_release(&features);
    return status;
}
