/* Finds which faces of a soup share vertices and edges. */
#include "geometry/data/mesh/surface.h"

#include <string.h>

#include "base/hash_map.h"

/* The work at an edge grows as the square of this. */
enum { MOST_FACES_AT_EDGE = 1024 };

static uint64_t hash_of(const zs_vec *point) {
    uint64_t bits[3];
    for (int k = 0; k < 3; k++) bits[k] = svna_f64_to_bits(point->at[k] + 0.0);
    return zs_key_hash((zs_key){zs_key_hash((zs_key){bits[0], bits[1]}), bits[2]});
}

static bool are_equal(const zs_vec *a, const zs_vec *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->at[2] == b->at[2];
}

/* The table holds 1 + the number of each point that is kept. Those move to the front. */
static zs_status merge_points(zs_surface *s, uint32_t *table, size_t capacity, uint32_t *numbers) {
    zs_vec *points = s->points.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->points.count; i++) {
        ZS_TRY(zs_heartbeat_at(i));
        size_t slot = hash_of(&points[i]) & (capacity - 1);
        while (table[slot] && !are_equal(&points[table[slot] - 1], &points[i]))
            slot = (slot + 1) & (capacity - 1);
        if (!table[slot]) {
            points[kept++] = points[i];
            table[slot] = kept;
        }
        numbers[i] = table[slot] - 1;
    }
    s->points.count = kept;
    ZS_TRIM(s->points);
    for (zs_face *face = s->faces.items; face < s->faces.items + s->faces.count; face++)
        for (int i = 0; i < 3; i++) face->corners[i] = numbers[face->corners[i]];
    return ZS_OK;
}

zs_status zs_surface_weld(zs_surface *s) {
    size_t capacity = 16;
    while (capacity < 1.25 * s->points.count) capacity *= 2;
    uint32_t *table = calloc(capacity + s->points.count, sizeof *table);
    const zs_status status = table ? merge_points(s, table, capacity, table + capacity) : ZS_FAIL_MEMORY();
    free(table);
    return status;
}

static uint32_t lesser_end(const zs_surface *s, uint32_t side) {
    const uint32_t a = zs_side_start(s, side), b = zs_side_end(s, side);
    return a < b ? a : b;
}

/* The sides are first chained by their lesser ends, through the ring itself. In one chain, `latest` then has
 * the side that was last seen with each other end. Both hold 1 + a side, or 0. */
static zs_status link_sides(zs_surface *s, uint32_t *chains, uint32_t *latest, uint32_t *counts) {
    for (uint32_t side = 0; side < 3 * s->faces.count; side++) {
        uint32_t *chain = &chains[lesser_end(s, side)];
        s->ring[side] = *chain;
        *chain = side + 1;
    }
    for (uint32_t vertex = 0; vertex < s->points.count; vertex++) {
        ZS_TRY(zs_heartbeat_at(vertex));
        for (uint32_t next = chains[vertex]; next;) {
            const uint32_t side = next - 1, other = zs_side_start(s, side) ^ zs_side_end(s, side) ^ vertex;
            next = s->ring[side];
            const bool is_known = latest[other] && lesser_end(s, latest[other] - 1) == vertex;
            counts[other] = is_known ? counts[other] + 1 : 1;
            s->ring[side] = is_known ? s->ring[latest[other] - 1] : side;
            if (is_known) s->ring[latest[other] - 1] = side;
            latest[other] = side + 1;
            if (counts[other] > MOST_FACES_AT_EDGE)
                return ZS_FAIL(ZS_LIMIT, "more than %d faces of the mesh meet at one edge",
                               MOST_FACES_AT_EDGE);
        }
    }
    return ZS_OK;
}

zs_status zs_surface_link(zs_surface *s) {
    const size_t count = s->points.count;
    free(s->ring);
    s->ring = calloc(3 * (size_t)s->faces.count + 1, sizeof *s->ring);
    uint32_t *scratch = calloc(3 * count + 1, sizeof *scratch);
    const zs_status status =
        s->ring && scratch ? link_sides(s, scratch, scratch + count, scratch + 2 * count) : ZS_FAIL_MEMORY();
    free(scratch);
    return status;
}

void zs_face_sets_release(zs_face_sets *sets) {
    free(sets->starts);
    *sets = (zs_face_sets){0};
}

zs_status zs_surface_partition(const zs_surface *s, zs_joins *joins, const void *context,
                               zs_face_sets *sets) {
    const size_t count = s->faces.count;
    zs_face_sets_release(sets);
    if (!(sets->starts = calloc(3 * count + 1, sizeof *sets->starts))) return ZS_FAIL_MEMORY();
    sets->members = sets->starts + count + 1;
    sets->set_of = memset(sets->members + count, 0xff, count * sizeof *sets->set_of);
    uint32_t listed = 0;
    for (uint32_t seed = 0, done = 0; seed < count; seed++) {
        if (sets->set_of[seed] != ZS_ABSENT) continue;
        sets->set_of[sets->members[listed++] = seed] = sets->count;
        for (; done < listed; done++) {
            ZS_TRY(zs_heartbeat_at(done));
            for (uint32_t side = 3 * sets->members[done], end = side + 3; side < end; side++)
                for (uint32_t other = s->ring[side]; other != side; other = s->ring[other])
                    if (sets->set_of[other / 3] == ZS_ABSENT &&
                        (joins ? joins(s, side, other, context)
                               : s->ring[other] == side && s->ring[side] == other))
                        sets->set_of[sets->members[listed++] = other / 3] = sets->count;
        }
        sets->starts[++sets->count] = listed;
    }
    return ZS_OK;
}

/* Removes the faces without a sense, and links the others. */
static zs_status sweep(zs_surface *s) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->faces.count; i++)
        if (s->faces.items[i].sense) s->faces.items[kept++] = s->faces.items[i];
    s->faces.count = kept;
    return zs_surface_link(s);
}

/* What is left of the copies of a face. */
typedef struct copies {
    int16_t net; /* those that wind as it does, less the others */
    bool exist;
} copies;

/* A face's copies are all at its first edge. Returns whether there are any. */
static bool has_copies(const zs_surface *s) {
    for (uint32_t side = 0; side < 3 * s->faces.count; side += 3)
        for (uint32_t other = s->ring[side]; other != side; other = s->ring[other])
            if (s->faces.items[other / 3].corners[(other + 2) % 3] == s->faces.items[side / 3].corners[2])
                return true;
    return false;
}

/* Keeps the first copy of each face. `counts` is in the order of the faces that are left. */
static zs_status merge_copies(zs_surface *s, copies *counts) {
    for (uint32_t side = 0; side < 3 * s->faces.count; side += 3) {
        zs_face *face = &s->faces.items[side / 3];
        if (!face->sense) continue;
        for (uint32_t other = s->ring[side]; other != side; other = s->ring[other]) {
            zs_face *copy = &s->faces.items[other / 3];
            if (copy->corners[(other + 2) % 3] != face->corners[2]) continue;
            const bool is_reversed = zs_side_start(s, other) != face->corners[0];
            *counts = (copies){(int16_t)(counts->net + (is_reversed ? -1 : 1)), true};
            face->is_two_sided |= copy->is_two_sided || is_reversed;
            copy->sense = 0;
        }
        counts++->net++;
    }
    return sweep(s);
}

/* Marks the patches in which every face had copies, with the sense -1. */
static void mark_copied(zs_surface *s, const zs_face_sets *patches, const copies *counts) {
    for (const uint32_t *start = patches->starts; start < patches->starts + patches->count; start++) {
        bool is_copied = true;
        for (uint32_t i = start[0]; i < start[1]; i++) is_copied &= counts[patches->members[i]].exist;
        for (uint32_t i = start[0]; i < start[1] && is_copied; i++)
            s->faces.items[patches->members[i]].sense = -1;
    }
}

static bool are_both_marked(const zs_surface *s, uint32_t side, uint32_t other, const void *context) {
    (void)context;
    return s->faces.items[side / 3].sense < 0 && s->faces.items[other / 3].sense < 0;
}

/* Puts that many copies in a face's place, which are reversed for a negative number. */
static zs_status restore(zs_surface *s, uint32_t face, int net) {
    const uint32_t *corners = s->faces.items[face].corners;
    const zs_face copy = {{corners[0], corners[1 + (net < 0)], corners[2 - (net < 0)]}, .sense = 1};
    s->faces.items[face].sense = 0;
    for (int i = 0; i < abs(net); i++) ZS_TRY(ZS_PUSH(s->faces, copy));
    return ZS_OK;
}

/* Copies are mostly mistakes. But copied patches that branch off the rest of the surface belong to parts that
 * share faces. Each part needs its own, except that opposite copies are a wall inside the solid, and cancel.
 */
static zs_status settle_copies(zs_surface *s, copies *counts, zs_face_sets *sets) {
    ZS_TRY(merge_copies(s, counts));
    ZS_TRY(zs_surface_partition(s, NULL, NULL, sets));
    mark_copied(s, sets, counts);
    ZS_TRY(zs_surface_partition(s, are_both_marked, NULL, sets));
    for (uint32_t set = 0; set < sets->count; set++) {
        const uint32_t *first = sets->members + sets->starts[set],
                       *end = sets->members + sets->starts[set + 1];
        if (s->faces.items[*first].sense > 0) continue;
        bool branches = false;
        for (const uint32_t *face = first; face < end; face++) {
            s->faces.items[*face].sense = 1;
            for (uint32_t side = 3 * *face; side < 3 * *face + 3; side++)
                branches |= sets->set_of[s->ring[side] / 3] != set;
        }
        for (const uint32_t *face = first; face < end && branches; face++)
            ZS_TRY(restore(s, *face, counts[*face].net));
    }
    return sweep(s);
}

zs_status zs_surface_tidy(zs_surface *s) {
    for (zs_face *face = s->faces.items; face < s->faces.items + s->faces.count; face++)
        for (int i = 0; i < 3; i++)
            if (face->corners[i] == face->corners[(i + 1) % 3]) face->sense = 0;
    ZS_TRY(sweep(s));
    if (!has_copies(s)) return ZS_OK;
    zs_face_sets sets = {0};
    copies *counts = calloc(s->faces.count, sizeof *counts);
    const zs_status status = counts ? settle_copies(s, counts, &sets) : ZS_FAIL_MEMORY();
    zs_face_sets_release(&sets);
    free(counts);
    return status;
}
