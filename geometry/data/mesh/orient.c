/* Decides which way each face winds.
 *
 * A patch is wound as most of its area was given, unless the other way fits its neighbours better. Once the
 * holes are filled, patches make up closed shells. A shell that no larger one encloses is a part, whichever
 * way it winds. An enclosed one is a cavity if it winds against its container and takes some solid away. If
 * its winding is mixed, it is a cavity if it lies wholly in the solid. Any other is a part, which may be
 * buried. */
#include "geometry/data/mesh/surface.h"

#include <math.h>

/* A shell is an open sheet, with no inside, if its fillings have more than this share of its own area. */
#define MOST_FILLING 0.75

/* A shell's winding is mixed if more than this share of its area was given the other way. */
#define MOST_DISSENT 0.125

enum { MOST_SAMPLES = 32, MOST_ROUNDS = 8 };

typedef struct shell {
    const uint32_t *faces;
    uint32_t count;
    double volume, area, filling, dissent; /* all in proportion to what they name */
} shell;

typedef struct orienter {
    zs_surface *s;
    zs_face_sets patches, sets;
    bool *is_open; /* for each patch */
    shell *shells;
    /* For each face, its sense once its shell is settled, and its weight in the parts that nothing encloses.
     * Those count as they were given, so the sign of their winding number tells how a container winds. */
    int8_t *settled, *outer;
    int8_t *covering; /* As `outer`, with each part wound outwards, so that none cancels another. */
} orienter;

static shell members_of(const zs_face_sets *sets, uint32_t set) {
    return (shell){sets->members + sets->starts[set], .count = sets->starts[set + 1] - sets->starts[set]};
}

static void reverse(zs_surface *s, shell patch) {
    for (uint32_t i = 0; i < patch.count; i++) s->faces.items[patch.faces[i]].sense *= -1;
}

/* The two sides of an edge must run in opposite directions. */
static void wind_patch(zs_surface *s, shell patch) {
    bool is_as_given = true;
    for (uint32_t i = 1; i < patch.count; i++) s->faces.items[patch.faces[i]].sense = 0;
    for (uint32_t i = 1; i < patch.count; i++) {
        uint32_t side = 3 * patch.faces[i];
        while (!zs_side_is_paired(s, side) || !s->faces.items[s->ring[side] / 3].sense) side++;
        zs_face *face = &s->faces.items[patch.faces[i]];
        face->sense = 1;
        face->sense = zs_side_direction(s, side) == zs_side_direction(s, s->ring[side]) ? -1 : 1;
        is_as_given &= face->sense > 0;
    }
    double support = 0;
    for (uint32_t i = 0; i < patch.count && !is_as_given; i++)
        support += s->faces.items[patch.faces[i]].sense * zs_vec_length(zs_face_normal(s, patch.faces[i]));
    if (support < 0) reverse(s, patch);
}

/* By how much reversing the patch would lessen what fails to cancel at edges with three faces or more. */
static double gain_of_reversing(orienter *o, uint32_t patch) {
    const zs_surface *s = o->s;
    const shell own = members_of(&o->patches, patch);
    double gain = 0;
    for (uint32_t i = 0; i < own.count; i++)
        for (uint32_t side = 3 * own.faces[i]; side < 3 * own.faces[i] + 3; side++) {
            if (zs_side_is_paired(s, side)) continue;
            int inner = zs_side_direction(s, side), outer = 0, sides = 1;
            for (uint32_t other = s->ring[side]; other != side; other = s->ring[other]) {
                const bool is_own = o->patches.set_of[other / 3] == patch;
                *(is_own ? &inner : &outer) += zs_side_direction(s, other);
                sides += is_own;
            }
            o->is_open[patch] |= inner != 0;
            gain += (double)(abs(outer + inner) - abs(outer - inner)) / sides;
        }
    return gain;
}

static zs_status find_patches(orienter *o) {
    ZS_TRY(zs_surface_partition(o->s, NULL, NULL, &o->patches));
    free(o->is_open);
    return (o->is_open = calloc(o->patches.count, sizeof(bool))) ? ZS_OK : ZS_FAIL_MEMORY();
}

static zs_status wind_patches(orienter *o) {
    ZS_TRY(find_patches(o));
    for (uint32_t patch = 0; patch < o->patches.count; patch++)
        wind_patch(o->s, members_of(&o->patches, patch));
    bool has_changed = true;
    for (int round = 0; round < MOST_ROUNDS && has_changed; round++) {
        has_changed = false;
        for (uint32_t patch = 0; patch < o->patches.count; patch++) {
            ZS_TRY(zs_heartbeat_at(patch));
            if (gain_of_reversing(o, patch) < 0.5) continue;
            reverse(o->s, members_of(&o->patches, patch));
            has_changed = true;
        }
    }
    return ZS_OK;
}

/* A patch that is closed by itself is a shell by itself, even if it touches another along an edge. */
static bool are_in_one_shell(const zs_surface *s, uint32_t side, uint32_t other, const void *context) {
    const orienter *o = context;
    return zs_side_is_paired(s, side) ||
           (o->is_open[o->patches.set_of[side / 3]] && o->is_open[o->patches.set_of[other / 3]]);
}

static shell measured(const zs_surface *s, shell own) {
    const zs_vec apex = zs_corner(s, own.faces[0], 0);
    for (uint32_t i = 0; i < own.count; i++) {
        const zs_face *face = &s->faces.items[own.faces[i]];
        const zs_vec normal = zs_face_normal(s, own.faces[i]);
        const double area = zs_vec_length(normal);
        own.volume += face->sense * zs_vec_dot(normal, zs_vec_sub(zs_corner(s, own.faces[i], 0), apex));
        *(face->is_filling ? &own.filling : &own.area) += area;
        if (face->sense < 0 || face->is_two_sided) own.dissent += area;
    }
    return own;
}

static int larger_first(const void *first, const void *second) {
    const shell *a = first, *b = second;
    if (fabs(a->volume) != fabs(b->volume)) return fabs(a->volume) > fabs(b->volume) ? -1 : 1;
    return (a->faces > b->faces) - (a->faces < b->faces);
}

/* 1 or -1, as the parts around an enclosed shell wind. Where two of them cancel, it looks further. */
static int container_of(const orienter *o, const shell *own, int inner) {
    const zs_surface *s = o->s;
    int windings[2] = {0};
    for (uint32_t i = 0; i < own->count && !windings[inner]; i += 1 + own->count / MOST_SAMPLES) {
        const uint32_t face = own->faces[i];
        const zs_vec normal = zs_vec_scale(s->faces.items[face].sense, zs_vec_unit(zs_face_normal(s, face)));
        const zs_vec point =
            zs_generic_point(zs_corner(s, face, 0), zs_corner(s, face, 1), zs_corner(s, face, 2));
        if (zs_vec_size(normal) > 0) zs_surface_windings(s, o->outer, point, normal, windings);
    }
    return windings[inner] < 0 ? -1 : 1;
}

/* All questions are about the points just inside the shell, and the larger shells. */
static zs_status settle(orienter *o, const shell *own) {
    const bool is_mixed = own->dissent > MOST_DISSENT * own->area;
    const int inner = own->volume < 0, outwards = inner ? -1 : 1;
    bool is_cavity = false, is_found = false;
    ZS_TRY(zs_surface_has_winding(o->s, own->faces, own->count, (zs_winding_query){o->covering, inner, true},
                                  &is_found));
    const bool is_enclosed = !is_found;
    if (is_enclosed && (is_mixed || container_of(o, own, inner) != outwards)) {
        ZS_TRY(zs_surface_has_winding(o->s, own->faces, own->count,
                                      (zs_winding_query){o->settled, inner, is_mixed}, &is_found));
        is_cavity = is_found != is_mixed;
    }
    for (uint32_t i = 0; i < own->count; i++) {
        zs_face *face = &o->s->faces.items[own->faces[i]];
        face->is_in_cavity = is_cavity;
        o->settled[own->faces[i]] = (int8_t)((is_cavity ? -outwards : outwards) * face->sense);
        if (is_enclosed) continue;
        o->outer[own->faces[i]] = (int8_t)(is_mixed ? outwards * face->sense : face->sense);
        o->covering[own->faces[i]] = (int8_t)(outwards * face->sense);
    }
    return zs_heartbeat();
}

static zs_status settle_shells(orienter *o) {
    zs_surface *s = o->s;
    ZS_TRY(zs_surface_partition(s, are_in_one_shell, o, &o->sets));
    o->shells = calloc(o->sets.count, sizeof *o->shells);
    o->settled = calloc(s->faces.count, 3);
    if (!o->shells || !o->settled) return ZS_FAIL_MEMORY();
    o->outer = o->settled + s->faces.count;
    o->covering = o->outer + s->faces.count;
    uint32_t count = 0;
    double closed = 0, open = 0;
    for (uint32_t set = 0; set < o->sets.count; set++) {
        const shell own = measured(s, members_of(&o->sets, set));
        const bool is_sheet = own.filling > MOST_FILLING * own.area;
        *(is_sheet ? &open : &closed) += own.area;
        if (!is_sheet) o->shells[count++] = own;
    }
    if (open > closed)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "the mesh has no inside: %.0f%% of its area is in open sheets, whose holes are about "
                       "as large as they are",
                       100 * open / (open + closed));
    qsort(o->shells, count, sizeof *o->shells, larger_first);
    if (count > 1) s->resolution = fmax(s->resolution, s->rounding);
    ZS_TRY(zs_surface_index(s));
    for (uint32_t i = 0; i < count; i++) ZS_TRY(settle(o, &o->shells[i]));
    for (uint32_t face = 0; face < s->faces.count; face++) s->faces.items[face].sense = o->settled[face];
    return ZS_OK;
}

static zs_status orient(orienter *o) {
    const uint32_t given = o->s->faces.count;
    ZS_TRY(wind_patches(o));
    ZS_TRY(zs_surface_fill_holes(o->s));
    if (o->s->faces.count > given) {
        ZS_TRY(zs_surface_link(o->s));
        ZS_TRY(find_patches(o));
        for (uint32_t patch = 0; patch < o->patches.count; patch++) (void)gain_of_reversing(o, patch);
    }
    return settle_shells(o);
}

zs_status zs_surface_orient(zs_surface *s) {
    orienter o = {.s = s};
    const zs_status status = orient(&o);
    zs_face_sets_release(&o.patches);
    zs_face_sets_release(&o.sets);
    free(o.is_open);
    free(o.shells);
    free(o.settled);
    return status;
}
