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
        while (table[slot] && !are_equal(&points[table[slot] - 1], &points[i])) slot = (slot + 1) & (capacity - 1);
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
                return ZS_FAIL(ZS_LIMIT, "more than %d faces of the mesh meet at one edge", MOST_FACES_AT_EDGE);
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

zs_status zs_surface_partition(const zs_surface *s, zs_joins *joins, const void *context, zs_face_sets *sets) {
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
                        (joins ? joins(s, side, other, context) : s->ring[other] == side && s->ring[side] == other))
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

/* A face's copies are all at its first edge. Returns whether there were any. */
static bool mark_copies(zs_surface *s) {
    bool has_copies = false;
    for (uint32_t side = 0; side < 3 * s->faces.count; side += 3) {
        zs_face *face = &s->faces.items[side / 3];
        for (uint32_t other = s->ring[side]; face->sense && other != side; other = s->ring[other]) {
            zs_face *copy = &s->faces.items[other / 3];
            if (copy->corners[(other + 2) % 3] != face->corners[2]) continue;
            face->is_two_sided |= copy->is_two_sided || zs_side_start(s, other) != face->corners[0];
            copy->sense = 0;
            has_copies = true;
        }
    }
    return has_copies;
}

/* Parts that share faces leave a patch that is two-sided throughout, and whose rim has other faces on both
 * sides. A surface that is merely stored twice has no such rim. */
static void mark_walls(zs_surface *s, const zs_face_sets *patches) {
    for (uint32_t patch = 0; patch < patches->count; patch++) {
        const uint32_t *first = patches->members + patches->starts[patch], *end = patches->members + patches->starts[patch + 1];
        bool is_two_sided = true, has_rim = false;
        for (const uint32_t *face = first; face < end && is_two_sided; face++) {
            is_two_sided = s->faces.items[*face].is_two_sided;
            for (uint32_t side = 3 * *face; side < 3 * *face + 3; side++)
                for (uint32_t other = s->ring[side]; other != side; other = s->ring[other])
                    has_rim |= !s->faces.items[other / 3].is_two_sided;
        }
        for (const uint32_t *face = first; face < end && is_two_sided && has_rim; face++) s->faces.items[*face].sense = 0;
    }
}

zs_status zs_surface_tidy(zs_surface *s) {
    for (zs_face *face = s->faces.items; face < s->faces.items + s->faces.count; face++)
        for (int i = 0; i < 3; i++)
            if (face->corners[i] == face->corners[(i + 1) % 3]) face->sense = 0;
    ZS_TRY(sweep(s));
    if (!mark_copies(s)) return ZS_OK;
    ZS_TRY(sweep(s));
    zs_face_sets patches = {0};
    const zs_status status = zs_surface_partition(s, NULL, NULL, &patches);
    if (status == ZS_OK) mark_walls(s, &patches);
    zs_face_sets_release(&patches);
    return status == ZS_OK ? sweep(s) : status;
}
