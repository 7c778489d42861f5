/* Gives the vertices their last positions, and undoes whatever makes triangles cross there.
 *
 * Every triangle that an edit made was within the limits, and so is every mesh that undoing gives. The raw
 * mesh itself has no crossings before it is rounded. */
#include "meshing/adaptive/surface/faceted.h"

enum { PATIENT_ROUNDS = 8, MOST_ROUNDS = 24, MANY_OFFENDERS = 10000 };

typedef struct pending_edit {
    zs_edit *edit;
} pending_edit;

typedef struct finisher {
    zs_faceted *m;
    const zs_csg *csg;
    double allowance;
    vec *placed; /* the last position of each vertex */
    uint8_t round,
        *margin_since; /* for each vertex, the round since which it stays off the true planes, or 0 */
    bool *offends;
    ZS_ARRAY(pending_edit) pending;
} finisher;

static vec on_planes(const finisher *z, uint32_t vertex) {
    const zs_surface *s = &z->m->surface;
    const zs_face *faces[2 * ZS_MOST_VALENCE];
    int count = 0;
    for (uint32_t corner = s->first[vertex]; corner != ZS_NONE && count < 2 * ZS_MOST_VALENCE;
         corner = s->next[corner])
        faces[count++] = zs_face_at(z->m, corner);
    return zs_faces_snap(faces, count, s->points[vertex], z->allowance);
}

static void place(const finisher *z) {
    const zs_surface *s = &z->m->surface;
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (s->first[v] != ZS_NONE)
            z->placed[v] =
                zs_csg_place(z->csg, z->margin_since[v] ? s->points[v] : on_planes(z, v), s->doubles);
}

/* Undoes an edit, after the later edits of its triangles. */
static zs_status undo(finisher *z, zs_edit *first) {
    zs_faceted *m = z->m;
    ZS_TRY(ZS_PUSH(z->pending, (pending_edit){first}));
    while (z->pending.count) {
        zs_edit *edit = z->pending.items[z->pending.count - 1].edit, *later = NULL;
        for (uint32_t i = 0; i < edit->count && !later; i++)
            if (m->last_edits[edit->formers[i].triangle] != edit)
                later = m->last_edits[edit->formers[i].triangle];
        if (later) {
            ZS_TRY(ZS_PUSH(z->pending, (pending_edit){later}));
            continue;
        }
        z->pending.count--;
        m->surface.points[edit->vertex] = edit->position;
        for (const zs_former *former = edit->formers; former < edit->formers + edit->count; former++) {
            zs_surface_set(&m->surface, former->triangle, former->vertices[0], former->vertices[1],
                           former->vertices[2]);
            m->last_edits[former->triangle] = former->edit;
            z->offends[former->triangle] = false;
        }
    }
    return ZS_OK;
}

/* Gives an offender's vertices their margins back, since parts that touch along an edge need them. Returns
 * whether that moves any. */
static bool restore_margins(const finisher *z, uint32_t triangle) {
    const zs_surface *s = &z->m->surface;
    bool moves = false;
    for (const uint32_t *v = zs_surface_triangle(s, triangle), *end = v + 3; v < end; v++) {
        if (vec_square(vec_sub(on_planes(z, *v), s->points[*v])) == 0) continue;
        if (!z->margin_since[*v]) z->margin_since[*v] = z->round;
        moves |= z->margin_since[*v] == z->round;
    }
    return moves;
}

/* A crossing that outlasts the first rounds comes from an early edit, so later rounds undo ever more. */
static zs_status mend(finisher *z, bool *has_offenders, bool *has_changed) {
    zs_faceted *m = z->m;
    *has_offenders = *has_changed = false;
    for (uint32_t t = 0; t < m->surface.triangle_count; t++) {
        if (!z->offends[t]) continue;
        *has_offenders = true;
        if (restore_margins(z, t)) {
            *has_changed = true;
        } else if (m->last_edits[t]) {
            *has_changed = true;
            for (int n = z->round < PATIENT_ROUNDS ? 1 : 1 << (z->round - PATIENT_ROUNDS) / 2;
                 n && m->last_edits[t]; n--)
                ZS_TRY(undo(z, m->last_edits[t]));
        }
    }
    return ZS_OK;
}

/* So many triangles cross only where two sheets coincide. Undoing would go on down to the raw mesh. */
static bool is_hopeless(const finisher *z) {
    const zs_surface *s = &z->m->surface;
    uint32_t live = 0, offenders = 0;
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        live += *zs_surface_triangle(s, t) != ZS_NONE;
        offenders += z->offends[t];
    }
    return offenders > MANY_OFFENDERS && offenders > live / 4;
}

static zs_status finish(finisher *z, bool *is_sound) {
    zs_surface *s = &z->m->surface;
    z->placed = calloc(s->vertex_count, sizeof *z->placed);
    z->margin_since = calloc(s->vertex_count, sizeof *z->margin_since);
    z->offends = calloc(s->triangle_count, sizeof *z->offends);
    if (!z->placed || !z->margin_since || !z->offends) return ZS_FAIL_MEMORY();
    zs_surface result = *s;
    result.points = z->placed;
    bool has_offenders = true, has_changed = true;
    for (z->round = 1; z->round <= MOST_ROUNDS && has_offenders && has_changed; z->round++) {
        place(z);
        ZS_TRY(zs_surface_find_offenders(&result, z->m->workers, z->offends));
        z->m->is_hopeless = is_hopeless(z);
        if (z->m->is_hopeless) break;
        ZS_TRY(mend(z, &has_offenders, &has_changed));
    }
    *is_sound = !has_offenders;
    z->placed = s->points;
    s->points = result.points;
    return ZS_OK;
}

zs_status zs_faceted_finish(zs_faceted *m, const zs_csg *csg, double allowance, bool *is_sound) {
    finisher z = {.m = m, .csg = csg, .allowance = allowance};
    const zs_status status = finish(&z, is_sound);
    free(z.placed);
    free(z.margin_since);
    free(z.offends);
    free(z.pending.items);
    return status;
}
