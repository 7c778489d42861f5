/* Numbers the vertices of successive pieces, with a hash table of those that they share. See joiner.h. */
#include "meshing/uniform/joiner.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/kernels/lattice.h"

enum { BATCH = 1 << 14 };

typedef struct zs_borrowed_vertex {
    uint64_t key[3]; /* The bits of its coordinates. */
    uint64_t number; /* Its index in the joined mesh plus one, or 0 in an empty slot. */
} zs_borrowed_vertex;

typedef struct scratch {
    union {
        struct {
            double vertices[3 * BATCH];
            float normals[3 * BATCH];
        };
        uint64_t triangles[3 * BATCH];
    };
    uint64_t numbers[]; /* The index in the joined mesh of each of the piece's vertices. */
} scratch;

static uint64_t hash_slot(const zs_joiner *j, const uint64_t key[3]) {
    return zs_cell_mix(zs_cell_mix(key[0]) + key[1] + (key[2] << 32 | key[2] >> 32)) & (j->table_size - 1);
}

/* Returns the vertex's slot, or the empty slot where it would go. */
static zs_borrowed_vertex *find(const zs_joiner *j, const uint64_t key[3]) {
    uint64_t at = hash_slot(j, key);
    while (j->borrowed[at].number && memcmp(j->borrowed[at].key, key, sizeof j->borrowed->key) != 0)
        at = (at + 1) & (j->table_size - 1);
    return &j->borrowed[at];
}

/* Deletes by shifting back the later vertices that collisions had pushed past the slot. */
static void remove_slot(zs_joiner *j, zs_borrowed_vertex *slot) {
    const uint64_t mask = j->table_size - 1;
    uint64_t gap = (uint64_t)(slot - j->borrowed);
    for (uint64_t at = (gap + 1) & mask; j->borrowed[at].number; at = (at + 1) & mask)
        if (((at - hash_slot(j, j->borrowed[at].key)) & mask) >= ((at - gap) & mask)) {
            j->borrowed[gap] = j->borrowed[at];
            gap = at;
        }
    j->borrowed[gap].number = 0;
    j->borrowed_count--;
}

/* Keeps the table at most half full. */
static zs_status make_room(zs_joiner *j, uint64_t more) {
    if (2 * (j->borrowed_count + more) < j->table_size) return ZS_OK;
    zs_joiner larger = *j;
    for (larger.table_size = 1024; larger.table_size <= 2 * (j->borrowed_count + more);)
        larger.table_size *= 2;
    if (!(larger.borrowed = calloc(larger.table_size, sizeof *larger.borrowed))) return ZS_FAIL_MEMORY();
    for (uint64_t at = 0; at < j->table_size; at++)
        if (j->borrowed[at].number) *find(&larger, j->borrowed[at].key) = j->borrowed[at];
    free(j->borrowed);
    j->borrowed = larger.borrowed;
    j->table_size = larger.table_size;
    return ZS_OK;
}

static zs_status visit_batch(zs_joiner *j, zs_mesh_batch batch) {
    batch.vertex_type = j->vertex_type;
    batch.first_vertex = j->vertices;
    j->vertices += batch.vertex_count;
    j->triangles += batch.triangle_count;
    ZS_TRY(zs_heartbeat());
    return batch.vertex_count || batch.triangle_count ? j->visit(&batch, j->user) : ZS_OK;
}

static inline __attribute__((always_inline)) zs_status add_vertices(zs_joiner *j, const zs_mesh_piece *piece,
                                                                    size_t size, scratch *s) {
    for (uint64_t v = 0; v < piece->vertex_count;) {
        uint64_t count = 0;
        for (; v < piece->vertex_count && count < BATCH; v++) {
            uint64_t key[3] = {0, 0, 0};
            memcpy(key, (const char *)piece->vertices + v * size, size);
            const bool own = v < piece->own_vertices;
            zs_borrowed_vertex *slot = own && !j->borrowed_count ? NULL : find(j, key);
            if (slot && slot->number) {
                s->numbers[v] = slot->number - 1;
                if (own) remove_slot(j, slot);
                continue;
            }
            s->numbers[v] = j->vertices + count;
            if (slot && !own) {
                *slot = (zs_borrowed_vertex){{key[0], key[1], key[2]}, s->numbers[v] + 1};
                j->borrowed_count++;
            }
            memcpy((char *)s->vertices + count * size, key, size);
            if (piece->normals) memcpy(s->normals + 3 * count, piece->normals + 3 * v, 3 * sizeof(float));
            count++;
        }
        ZS_TRY(visit_batch(j, (zs_mesh_batch){.vertex_count = count,
                                              .vertices = s->vertices,
                                              .normals = piece->normals ? s->normals : NULL}));
    }
    return ZS_OK;
}

static zs_status add_triangles(zs_joiner *j, const zs_mesh_piece *piece, scratch *s) {
    for (uint64_t done = 0; done < piece->triangle_count; done += BATCH) {
        const uint64_t count = piece->triangle_count - done < BATCH ? piece->triangle_count - done : BATCH;
        for (uint64_t i = 0; i < 3 * count; i++) s->triangles[i] = s->numbers[piece->triangles[3 * done + i]];
        ZS_TRY(visit_batch(j, (zs_mesh_batch){.triangle_count = count, .triangles = s->triangles}));
    }
    return ZS_OK;
}

zs_status zs_joiner_add(zs_joiner *j, const zs_mesh_piece *piece) {
    ZS_TRY(make_room(j, piece->vertex_count - piece->own_vertices));
    scratch *s = calloc(1, sizeof *s + piece->vertex_count * sizeof *s->numbers);
    if (!s) return ZS_FAIL_MEMORY();
    zs_status status = j->vertex_type == ZS_PRECISION_F64 ? add_vertices(j, piece, 3 * sizeof(double), s)
                                                          : add_vertices(j, piece, 3 * sizeof(float), s);
    if (status == ZS_OK) status = add_triangles(j, piece, s);
    free(s);
    return status;
}
