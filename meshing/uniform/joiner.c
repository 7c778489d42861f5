#include "meshing/uniform/joiner.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/kernels/lattice.h"

enum { BATCH = 1 << 14 };

typedef struct zs_loan {
    uint64_t place[3]; /* the bits of its coordinates */
    uint64_t number;   /* plus one; 0 for an empty entry */
} zs_loan;

typedef struct scratch {
    union {
        struct {
            double vertices[3 * BATCH];
            float normals[3 * BATCH];
        };
        uint64_t triangles[3 * BATCH];
    };
    uint64_t numbers[]; /* of the piece's vertices */
} scratch;

static uint64_t home_of(const zs_joiner *j, const uint64_t place[3]) {
    return zs_cell_mix(zs_cell_mix(place[0]) + place[1] + (place[2] << 32 | place[2] >> 32)) &
           (j->table_size - 1);
}

/* Its entry, or the empty one where it would go. */
static zs_loan *find(const zs_joiner *j, const uint64_t place[3]) {
    uint64_t at = home_of(j, place);
    while (j->loans[at].number && memcmp(j->loans[at].place, place, sizeof j->loans->place) != 0)
        at = (at + 1) & (j->table_size - 1);
    return &j->loans[at];
}

/* Those after it that had been pushed past its place move back. */
static void forget(zs_joiner *j, zs_loan *loan) {
    const uint64_t mask = j->table_size - 1;
    uint64_t gap = (uint64_t)(loan - j->loans);
    for (uint64_t at = (gap + 1) & mask; j->loans[at].number; at = (at + 1) & mask)
        if (((at - home_of(j, j->loans[at].place)) & mask) >= ((at - gap) & mask)) {
            j->loans[gap] = j->loans[at];
            gap = at;
        }
    j->loans[gap].number = 0;
    j->loan_count--;
}

/* Keeps the table at most half full. */
static zs_status make_room(zs_joiner *j, uint64_t more) {
    if (2 * (j->loan_count + more) < j->table_size) return ZS_OK;
    zs_joiner larger = *j;
    for (larger.table_size = 1024; larger.table_size <= 2 * (j->loan_count + more);) larger.table_size *= 2;
    if (!(larger.loans = calloc(larger.table_size, sizeof *larger.loans))) return ZS_FAIL_MEMORY();
    for (uint64_t at = 0; at < j->table_size; at++)
        if (j->loans[at].number) *find(&larger, j->loans[at].place) = j->loans[at];
    free(j->loans);
    j->loans = larger.loans;
    j->table_size = larger.table_size;
    return ZS_OK;
}

static zs_status pass_on(zs_joiner *j, zs_mesh_batch batch) {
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
            uint64_t place[3] = {0, 0, 0};
            memcpy(place, (const char *)piece->vertices + v * size, size);
            const bool own = v < piece->own_vertices;
            zs_loan *loan = own && !j->loan_count ? NULL : find(j, place);
            if (loan && loan->number) {
                s->numbers[v] = loan->number - 1;
                if (own) forget(j, loan);
                continue;
            }
            s->numbers[v] = j->vertices + count;
            if (loan && !own) {
                *loan = (zs_loan){{place[0], place[1], place[2]}, s->numbers[v] + 1};
                j->loan_count++;
            }
            memcpy((char *)s->vertices + count * size, place, size);
            if (piece->normals) memcpy(s->normals + 3 * count, piece->normals + 3 * v, 3 * sizeof(float));
            count++;
        }
        ZS_TRY(pass_on(j, (zs_mesh_batch){.vertex_count = count,
                                          .vertices = s->vertices,
                                          .normals = piece->normals ? s->normals : NULL}));
    }
    return ZS_OK;
}

static zs_status add_triangles(zs_joiner *j, const zs_mesh_piece *piece, scratch *s) {
    for (uint64_t done = 0; done < piece->triangle_count; done += BATCH) {
        const uint64_t count = piece->triangle_count - done < BATCH ? piece->triangle_count - done : BATCH;
        for (uint64_t i = 0; i < 3 * count; i++) s->triangles[i] = s->numbers[piece->triangles[3 * done + i]];
        ZS_TRY(pass_on(j, (zs_mesh_batch){.triangle_count = count, .triangles = s->triangles}));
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
