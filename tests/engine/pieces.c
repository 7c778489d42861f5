/* Work in pieces, under a small cap or in a team of threads, gives what the whole gives. */
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/meshing/mesh_check.h"

enum { MOST_MEMBERS = 4 };

typedef struct workload {
    const char *formula, *box;
    int dimension, level;
    double cell_size;
    bool open, plain;
} workload;

static const workload workloads[] = {
    {"hypot(hypot(x,y)-1,z)-0.3", "-1.5:1.5", 3, .level = 7},
    {"sin(x)*cos(y)+sin(y)*cos(z)+sin(z)*cos(x)", "-4:4", 3, .level = 6},
    {"sin(x)*cos(y)+sin(y)*cos(z)+sin(z)*cos(x)", "-4:4", 3, .level = 6, .open = true},
    {"x^2+y^2+z^2-1", "-1.1:0.7,-1.2:1.2,-0.3:1.1", 3, .cell_size = 0.017, .plain = true},
    {"max(abs(x),abs(y),abs(z))-0.5", "-1:1", 3, .level = 7}, /* on the grid's planes, and so on the seams */
    {"sqrt(x+y)+z^2-0.6", "-1:1", 3, .level = 7},
    {"sqrt(x+y)+z^2-0.6", "-1:1", 3, .level = 7, .open = true},
    {"abs(x^2+y^2+z^2-0.7)-0.002", "-1:1", 3, .level = 7},           /* thinner than a cell */
    {"hypot(x-0.3,y-0.3,z-0.3)-0.005", "-1:1", 3, .level = 14},      /* all in one small subtree */
    {"hypot(x-1e4,y,z)-0.8", "9999:10001,-1:1,-1:1", 3, .level = 7}, /* vertices in f64 */
    {"z-0.1", "-1:1", 3, .level = 8},                                /* caps far from any surface */
    {"y^2-x^3+x", "-2:2", 2, .level = 16},
    {"sin(100000*x)", "0:3", 1, .level = 24},
};

typedef struct outcome {
    uint64_t digest, listed, order, counts[64];
    zs_measure_info measure;
    zs_mesh_info mesh;
    uint64_t triangles, streamed; /* sums of hashes, which ignore the vertices' numbers */
    uint64_t unresolved;
    mesh_facts facts;
    double volume;
    bool listless;
    unsigned char *vertices; /* that have been streamed */
} outcome;

static zs_status note_cells(const zs_cell *cells, size_t count, void *user) {
    outcome *o = user;
    o->order = bytes_hash(o->order, cells, count * sizeof *cells), o->listed += count;
    return ZS_OK;
}

static size_t vertex_size(zs_precision type) {
    return type == ZS_PRECISION_F64 ? 24 : 12;
}

static uint64_t triangle_hash(const void *vertices, size_t size, const uint64_t corners[3]) {
    uint64_t hash = 1;
    for (int k = 0; k < 3; k++) hash = bytes_hash(hash, (const char *)vertices + size * corners[k], size);
    return hash;
}

static zs_status note_batch(const zs_mesh_batch *batch, void *user) {
    outcome *o = user;
    const size_t size = vertex_size(batch->vertex_type);
    if (batch->vertex_count) {
        unsigned char *longer = realloc(o->vertices, (batch->first_vertex + batch->vertex_count) * size);
        if (!longer) return ZS_OUT_OF_MEMORY;
        o->vertices = longer;
        memcpy(longer + batch->first_vertex * size, batch->vertices, batch->vertex_count * size);
    }
    for (uint64_t t = 0; t < batch->triangle_count; t++)
        o->streamed += triangle_hash(o->vertices, size, batch->triangles + 3 * t);
    return ZS_OK;
}

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const zs_status tried = (call);                                                                      \
        if (tried != ZS_OK) return tried;                                                                    \
    } while (0)

typedef struct member {
    const workload *work;
    const zs_model *model;
    zs_options options;
    zs_team team;
    int (*sockets)[2];
    zs_engine *engine;
    zs_measure *measure;
    zs_mesh *mesh;
    zs_status status;
    char message[256];
    outcome outcome;
} member;

static zs_status do_work(member *m) {
    outcome *o = &m->outcome;
    TRY(zs_engine_create(&m->engine, m->model, &m->options));
    TRY(zs_engine_descend(m->engine, ZS_TARGET_LEVEL));
    TRY(zs_engine_digest(m->engine, &o->digest));
    TRY(zs_engine_visit_cells(m->engine, ZS_LIST_ACTIVE, note_cells, o));
    o->listless = zs_engine_get_info(m->engine)->listless;
    for (int level = 0; level <= zs_engine_get_info(m->engine)->level; level++)
        o->counts[level] = zs_engine_level_stats(m->engine, level)->cells;
    zs_engine_reset(m->engine);
    TRY(zs_measure_create(&m->measure, m->engine, NULL));
    o->measure = *zs_measure_get_info(m->measure);
    if (m->work->dimension < 3) return ZS_OK;
    zs_mesh_options options = zs_default_mesh_options();
    options.open = m->work->open, options.plain = m->work->plain;
    options.visit = note_batch, options.visit_user = o, options.keep_beside = "mesh";
    TRY(zs_mesh_create(&m->mesh, m->engine, &options));
    o->mesh = *zs_mesh_get_info(m->mesh);
    if (m->team.member) { /* Only member 0 gets cells. */
        const zs_cell *cells = NULL;
        uint64_t count = 0;
        TRY(zs_mesh_unresolved_cells(m->mesh, &cells, &count));
        if (count) return ZS_BAD_INPUT;
    }
    return zs_mesh_volume(m->mesh, &o->volume);
}

/* A member that ends hangs up, so that none waits for ever. */
static void *run_member(void *user) {
    member *m = user;
    m->status = do_work(m);
    snprintf(m->message, sizeof m->message, "%s", zs_error_message());
    for (int other = 1; other < m->team.members; other++)
        if (!m->team.member || other == m->team.member)
            shutdown(m->sockets[other][m->team.member > 0], SHUT_RDWR);
    return NULL;
}

static int socket_to(const member *m, int other) {
    return other ? m->sockets[other][0] : m->sockets[m->team.member][1];
}

static bool send_all(int to, const void *bytes, size_t size, void *user) {
    return send(socket_to(user, to), bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static bool receive_all(int from, void *bytes, size_t size, void *user) {
    return recv(socket_to(user, from), bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static void inspect_mesh(zs_mesh *mesh, outcome *o) {
    const void *vertices = NULL;
    const uint32_t *t = NULL;
    MUST(zs_mesh_arrays(mesh, &vertices, &t));
    for (uint64_t i = 0; i < 3 * o->mesh.triangles; i += 3)
        o->triangles +=
            triangle_hash(vertices, vertex_size(o->mesh.vertex_type), (uint64_t[]){t[i], t[i + 1], t[i + 2]});
    o->facts = facts_of(mesh);
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    if (zs_mesh_unresolved_cells(mesh, &cells, &count) == ZS_OK)
        o->unresolved = bytes_hash(1, cells, count * sizeof *cells);
}

/* With no members there is no team. */
static outcome work_out(const workload *w, uint64_t memory, int members) {
    zs_model *model = model_of(w->formula);
    int sockets[MOST_MEMBERS][2];
    member team[MOST_MEMBERS];
    pthread_t threads[MOST_MEMBERS];
    for (int i = 0; i < members || !i; i++) {
        member *m = &team[i];
        *m = (member){w,
                      model,
                      options_for(w->box, w->level),
                      {ZS_INITIALISED, i, members, -1, 1, send_all, receive_all, m},
                      .sockets = sockets};
        m->options.dimension = w->dimension, m->options.cell_size = w->cell_size, m->options.threads = 1;
        m->options.memory = memory, m->options.flags = ZS_IN_PIECES,
        m->options.team = members ? &m->team : NULL;
        if (i && (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets[i]) ||
                  pthread_create(&threads[i], NULL, run_member, m)))
            exit(1);
    }
    run_member(&team[0]);
    if (team[0].status == ZS_OK && team[0].mesh) inspect_mesh(team[0].mesh, &team[0].outcome);
    for (int i = 0; i < members || !i; i++) {
        member *m = &team[i];
        if (i) pthread_join(threads[i], NULL), close(sockets[i][0]), close(sockets[i][1]);
        CHECK(m->status == ZS_OK, "%.60s, member %d of %d: %s", w->formula, i, members, m->message);
        const outcome *o = &m->outcome, *first = &team[0].outcome;
        if (i)
            CHECK(o->digest == first->digest && o->mesh.triangles == first->mesh.triangles &&
                      o->volume == first->volume && o->measure.volume.lo == first->measure.volume.lo &&
                      !o->listed && !o->streamed,
                  "%.60s: member %d has the figures, and nothing more", w->formula, i);
        zs_mesh_destroy(m->mesh), zs_measure_destroy(m->measure), zs_engine_destroy(m->engine);
        free(m->outcome.vertices);
    }
    zs_model_destroy(model);
    return team[0].outcome;
}

static bool close_to(double a, double b) {
    return fabs(a - b) <= 1e-10 * fmax(fabs(b), 1e-9);
}

static void compare(const workload *w, const outcome *a, const outcome *b, const char *how) {
#define SAME(condition) CHECK(condition, "%.60s, %s", w->formula, how)
    SAME(a->digest == b->digest && a->listed == b->listed && a->order == b->order);
    SAME(memcmp(a->counts, b->counts, sizeof a->counts) == 0);
    SAME(close_to(a->measure.volume.lo, b->measure.volume.lo) &&
         close_to(a->measure.volume.hi, b->measure.volume.hi));
    for (int axis = 0; axis < w->dimension; axis++)
        SAME(fabs(a->measure.centre[axis].hi - b->measure.centre[axis].hi) < 1e-9);
    if (w->dimension < 3) return;
    SAME(a->mesh.in_pieces && !b->mesh.in_pieces);
    SAME(a->mesh.vertices == b->mesh.vertices && a->mesh.triangles == b->mesh.triangles &&
         a->mesh.cells == b->mesh.cells);
    SAME(a->triangles == b->triangles && a->streamed == b->triangles && b->streamed == b->triangles);
    SAME(a->facts.open_edges == b->facts.open_edges && a->facts.faults == b->facts.faults &&
         a->facts.euler == b->facts.euler);
    SAME(a->mesh.unresolved_cells == b->mesh.unresolved_cells && a->unresolved == b->unresolved);
    SAME(a->mesh.topology_proven == b->mesh.topology_proven && a->mesh.stray_cells == b->mesh.stray_cells);
    SAME(close_to(a->volume, b->volume));
#undef SAME
}

static void check_workload(const workload *w, uint64_t cap, int members) {
    const outcome whole = work_out(w, 0, 0), capped = work_out(w, cap, 0), shared = work_out(w, 0, members);
    CHECK(!whole.listless && shared.listless && (capped.listless || w->dimension == 3), "%.60s", w->formula);
    compare(w, &capped, &whole, "under a cap");
    compare(w, &shared, &whole, "in a team");
}

/* Enough of them for the tape to be pruned. */
static void check_random_spheres(uint64_t *state) {
    char formula[4096] = "min(1";
    for (int i = 0; i < 40; i++) {
        double p[4];
        for (int k = 0; k < 4; k++)
            p[k] = k < 3 ? random_between(state, 0, 2) : random_between(state, 0.05, 0.3);
        snprintf(formula + strlen(formula), 80, ",hypot(x-%.3f,y-%.3f,z-%.3f)-%.3f%s", p[0], p[1], p[2], p[3],
                 i == 39 ? ")" : "");
    }
    check_workload(&(workload){formula, "0:2", 3, .level = 7}, 2 << 20, 3);
}

/* Eight thin rings, repeated so many times about z, over a floor. */
static void check_rings(int copies, const char *floor, const char *box) {
    char formula[256];
    snprintf(formula, sizeof formula,
             "union(repeat_polar(repeat_linear(translate(torus(0.04,0.015),0.2,0,0),8,0.1,0,0.1),%d),%s)",
             copies, floor);
    const workload w = {formula, box, 3, .level = 6};
    const outcome whole = work_out(&w, 0, 0), shared = work_out(&w, 0, 2);
    CHECK(whole.mesh.stray_cells > 0, "%d copies", copies);
    compare(&w, &shared, &whole, "rings in a team");
}

static void check_refusals(void) {
    zs_options options = options_for("-1:1", 8);
    options.memory = 900000;
    zs_engine *engine = engine_of("x^2+y^2+z^2-0.8", options);
    CHECK(zs_engine_descend(engine, ZS_TARGET_LEVEL) == ZS_LIMIT, "without the flag, a cap is a limit");
    zs_engine_destroy(engine);

    options.flags = ZS_IN_PIECES;
    engine = engine_of("x^2+y^2+z^2-0.8", options);
    MUST(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    CHECK(zs_engine_cells(engine, ZS_LIST_ACTIVE, &cells, &count) == ZS_LIMIT && !count,
          "there is no whole list");
    zs_mesh *mesh = NULL;
    const uint32_t *triangles = NULL;
    MUST(zs_mesh_create(&mesh, engine, NULL));
    CHECK(zs_mesh_arrays(mesh, NULL, &triangles) == ZS_LIMIT && strstr(zs_error_message(), "keep_beside"),
          "%s", zs_error_message());
    zs_mesh_destroy(mesh);
    zs_mesh_options sharp = zs_default_mesh_options();
    sharp.flags = ZS_MESH_SHARP;
    CHECK(zs_mesh_create(&mesh, engine, &sharp) == ZS_LIMIT && strstr(zs_error_message(), "more memory"),
          "%s", zs_error_message());
    zs_engine_destroy(engine);
}

/* Member 0 makes it alone, and work_out checks that the others get its figures. */
static void check_adaptive_in_a_team(void) {
    const workload w = {"difference(box(1,1,1), box(0.5,0.5,2))", "-1:1", 3, .level = ZS_UNSET_LEVEL};
    const outcome whole = work_out(&w, 0, 0), shared = work_out(&w, 0, 3);
    CHECK(shared.mesh.tolerance_proven && shared.mesh.triangles == 32 &&
              shared.triangles == whole.triangles && shared.streamed == whole.triangles,
          "%d triangles", (int)shared.mesh.triangles);
}

int main(void) {
    need_device();
    for (size_t i = 0; i < COUNT(workloads); i++)
        check_workload(&workloads[i], 1000000, 1 + (int)(i + 1) % MOST_MEMBERS);
    check_adaptive_in_a_team();
    uint64_t state = test_seed();
    for (long i = 0; i < test_cases(1); i++) check_random_spheres(&state);
    /* The pieces find the same stray cells as the whole. */
    check_rings(30, "z+0.9", "-1:1");
    /* So long a tape is first pruned to the values near 0. The steep floor has others, and needs a second
     * try. */
    check_rings(50, "atan(300*(z+0.9))", "-1:3");
    check_refusals();
    return test_result();
}
