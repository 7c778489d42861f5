/* Thresholds of random fields, meshed and contoured on their own voxels: in any layout and placement, they
 * agree with the uniform mesher and with the model's own values. */
#include "tests/geometry/data/field.h"
#include "tests/meshing/mesh_check.h"

enum { MOST_SAMPLES = 1 << 14 };

typedef struct scan {
    size_t counts[3];
    double samples[MOST_SAMPLES], level;
    int comparison;
    zs_field *field;
} scan;

static scan s;

static zs_expr threshold(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)user;
    const zs_expr value = zs_sample(s.field, x, y, z);
    if (s.comparison == 4) return zs_intersection(zs_less(s.level, value), zs_less_equal(value, s.level + 2));
    return s.comparison == 0   ? zs_less(value, s.level)
           : s.comparison == 1 ? zs_less_equal(value, s.level)
           : s.comparison == 2 ? zs_less(s.level, value)
                               : zs_less_equal(s.level, value);
}

/* Waves and noise, for each stored type. Integers often equal the level, unless ties are ruled out. */
static void make_scan(uint64_t *state, bool has_ties, bool has_holes) {
    const int kind = random_below(state, 5);
    const double noise = random_below(state, 2) ? 0.02 : 1.5, offset = (double[]){9, -9, 40000, 0, 0}[kind];
    double waves[4];
    for (int k = 0; k < 4; k++) waves[k] = random_between(state, -1, 1);
    for (size_t n = 0; n < s.counts[0] * s.counts[1] * s.counts[2]; n++) {
        const size_t i = n % s.counts[0], j = n / s.counts[0] % s.counts[1],
                     k = n / s.counts[0] / s.counts[1];
        const double v = offset + 3 * (sin(waves[0] * (double)i + 9 * waves[3]) +
                                       sin(waves[1] * (double)j) * cos(waves[2] * (double)k) +
                                       noise * random_between(state, -0.6, 0.6));
        s.samples[n] = has_holes && !random_below(state, 20) ? NAN
                       : kind < 3                            ? round(v)
                       : kind == 3                           ? (float)v
                                                             : v;
    }
    s.level = offset + random_below(state, 5) - 2 + (has_ties ? 0 : 0.37);
    s.comparison = random_below(state, 4);
}

/* With a state, the array's axes are shuffled and reversed, it has gaps, and its bytes may be swapped. */
static void make_field(uint64_t *state, const double origin[3], const double steps[9]) {
    static uint64_t memory[2 * MOST_SAMPLES];
    const int turn = state ? random_below(state, 6) : 0;
    const bool swapped = state && random_below(state, 2);
    zs_field_options options = zs_default_field_options();
    options.type = ZS_SAMPLE_F64;
    int64_t strides[3], stride = state ? 1 + random_below(state, 2) : 1, start = 0;
    for (int i = 0; i < 3; i++) {
        const int a = (turn + (turn < 3 ? i : 2 * i)) % 3;
        options.counts[a] = s.counts[a], options.origin[a] = origin[a];
        strides[a] = state && random_below(state, 2) ? -stride : stride;
        if (strides[a] < 0) start += stride * (int64_t)(s.counts[a] - 1);
        stride *= (int64_t)s.counts[a];
    }
    for (size_t n = 0; n < s.counts[0] * s.counts[1] * s.counts[2]; n++) {
        uint64_t *to = memory + start + (int64_t)(n % s.counts[0]) * strides[0] +
                       (int64_t)(n / s.counts[0] % s.counts[1]) * strides[1] +
                       (int64_t)(n / s.counts[0] / s.counts[1]) * strides[2];
        memcpy(to, &s.samples[n], sizeof *to);
        if (swapped) *to = __builtin_bswap64(*to);
    }
    for (int a = 0; a < 3; a++) strides[a] *= 8;
    zs_field_destroy(s.field);
    MUST(zs_field_create_from(&s.field, memory + start, &options, strides, steps, swapped));
}

static const double zero[3], identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};

/* The axes are scaled, exchanged and mirrored, and in half the cases sheared. Returns a voxel's volume. */
static double place_at_random(uint64_t *state, int dimension) {
    const int turn = random_below(state, dimension);
    const double shear = 0.2 * random_below(state, 2), far = random_below(state, 8) ? 20 : 1e6;
    double m[9] = {[8] = 1}, origin[3] = {0};
    for (int a = 0; a < dimension; a++) {
        origin[a] = random_between(state, -far, far);
        for (int k = 0; k < dimension; k++) m[3 * a + k] = random_between(state, -shear, shear);
        m[3 * a + (a + turn) % dimension] = random_between(state, 0.7, 3) * (random_below(state, 2) ? 1 : -1);
    }
    make_field(state, origin, m);
    return fabs(m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
                m[2] * (m[3] * m[7] - m[4] * m[6]));
}

typedef struct outcome {
    zs_mesh_info info;
    mesh_facts facts;
    uint64_t hash;
} outcome;

/* A vertex that is not on the grid's faces is on the surface, and its normal is the mean gradient there. */
static void check_vertices(zs_engine *engine, zs_mesh *mesh) {
    const zs_mesh_info *info = zs_mesh_get_info(mesh);
    const zs_field_info *grid = zs_field_get_info(s.field);
    const void *vertices = NULL;
    const float *normals = NULL;
    MUST(zs_mesh_arrays(mesh, &vertices, NULL));
    MUST(zs_mesh_normals(mesh, &normals));
    for (uint64_t v = 0; v < info->vertices; v += 7) {
        double p[7][3], f[7], along = 0, square = 0, length = 0;
        for (int i = 0; i < 21; i++) {
            const uint64_t at = 3 * v + (uint64_t)i % 3;
            p[i / 3][i % 3] = info->vertex_type == ZS_PRECISION_F64 ? ((const double *)vertices)[at]
                                                                    : ((const float *)vertices)[at];
            if (i >= 3 && (i / 3 - 1) / 2 == i % 3)
                p[i / 3][i % 3] += (i / 3 % 2 ? 2e-3 : -2e-3) * grid->spacing[i % 3];
        }
        MUST(zs_engine_evaluate(engine, p[0], 7, f));
        bool is_inner = true;
        for (int k = 0; k < 3; k++) {
            const double rise = (f[1 + 2 * k] - f[2 + 2 * k]) / grid->spacing[k],
                         part = normals[3 * v + (uint64_t)k];
            along += rise * part, square += rise * rise, length += part * part;
            const double index = (p[0][k] - grid->origin[k]) / grid->spacing[k];
            is_inner &= index > 0.01 && index < (double)s.counts[k] - 1.01 &&
                        (fabs(index - round(index)) < 1e-5 || fabs(index - round(index)) > 0.01);
        }
        CHECK(fabs(length - 1) < 1e-6, "a normal of length %g", sqrt(length));
        if (!is_inner || grid->missing || grid->steps[0][1] != 0 || grid->steps[0][2] != 0) continue;
        CHECK(fabs(f[0]) < 0.02 && along > 0.999 * sqrt(square), "f is %g, and the normal is off by %g", f[0],
              1 - along / sqrt(square));
    }
}

static outcome mesh_with(zs_options options, bool open) {
    options.dimension = 3;
    zs_engine *engine = engine_tracing(threshold, NULL, options);
    zs_mesh_options how = zs_default_mesh_options();
    how.open = open;
    zs_mesh *mesh = NULL;
    MUST(zs_mesh_create(&mesh, engine, &how));
    const outcome o = {*zs_mesh_get_info(mesh), facts_of(mesh), mesh_hash(mesh)};
    CHECK(!o.facts.faults && (open || (!o.facts.open_edges && !o.facts.pinches)), "%d faults, %d open edges",
          (int)o.facts.faults, (int)o.facts.open_edges);
    CHECK(!o.info.voxels[0] == (options.level >= 0), "the wrong mesher");
    const zs_engine_info *box = zs_engine_get_info(engine);
    for (int k = 0; k < 3 && o.info.vertices; k++)
        CHECK(o.facts.lo[k] > box->lo[k] - 1e-4 && o.facts.hi[k] < box->hi[k] + 1e-4,
              "the mesh leaves its box");
    const zs_cell *cells = NULL;
    uint64_t count = 0;
    MUST(zs_mesh_unresolved_cells(mesh, &cells, &count));
    for (uint64_t i = 0; i < count; i++)
        CHECK((!i || cells[i - 1] < cells[i]) && !(cells[i] >> 3 * o.info.level), "key %d", (int)i);
    if (o.info.voxels[0] && !on_gpu()) check_vertices(engine, mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return o;
}

static outcome on_voxels(int threads, bool open) {
    zs_options options = options_for(NULL, ZS_UNSET_LEVEL);
    options.threads = threads;
    return mesh_with(options, open);
}

static zs_options on_cpu(const char *box, int level) {
    zs_options options = options_for(box, level);
    options.device = ZS_DEVICE_CPU, options.threads = 1;
    return options;
}

static bool are_close(double a, double b, double tolerance) {
    return fabs(a - b) <= tolerance * (1 + fabs(b));
}

static void test_layouts(uint64_t *state, int round) {
    static const size_t lengths[] = {2, 3, 7, 63, 64, 65, 66, 129};
    for (int a = 0; a < 3; a++) s.counts[a] = 2 + (size_t)random_below(state, 9);
    s.counts[random_below(state, 3)] = lengths[random_below(state, COUNT(lengths))];
    make_scan(state, round % 2, round % 5 == 4);
    if (round % 3 == 2) s.comparison = 4;
    make_field(NULL, zero, identity);
    const outcome plain = on_voxels(1, false);
    make_field(state, zero, identity);
    const outcome shuffled = on_voxels(1, false);
    CHECK(shuffled.info.unresolved_cells == plain.info.unresolved_cells &&
              are_close(shuffled.facts.volume, plain.facts.volume, 1e-9),
          "volume %.12g for %.12g", shuffled.facts.volume, plain.facts.volume);
    const double voxel = place_at_random(state, 3);
    const outcome placed = on_voxels(1, false);
    CHECK(placed.info.triangles == plain.info.triangles && placed.facts.euler == plain.facts.euler &&
              are_close(placed.facts.volume / voxel, plain.facts.volume, 1e-4),
          "volume %g for %g", placed.facts.volume / voxel, plain.facts.volume);
    if (round % 5 != 4) CHECK(on_voxels(1, true).info.triangles <= plain.info.triangles, "an open mesh");
}

/* A finer mesh whose topology is proven has that of the true surface. Returns whether both were proven. */
static bool test_against_uniform(uint64_t *state, int level) {
    char box[16];
    snprintf(box, sizeof box, "0:%d", 1 << level);
    s.counts[0] = s.counts[1] = s.counts[2] = ((size_t)1 << level) + 1;
    make_scan(state, false, false);
    if (level > 1 && random_below(state, 2)) s.comparison = 4;
    make_field(state, zero, identity);
    const outcome own = on_voxels(1, false), uniform = mesh_with(on_cpu(box, level), false);
    CHECK(own.info.vertices == uniform.info.vertices && own.info.triangles == uniform.info.triangles &&
              are_close(own.facts.volume, uniform.facts.volume, 1e-3),
          "volume %g for %g", own.facts.volume, uniform.facts.volume);
    if (!own.info.topology_proven || level > 1) return false;
    const outcome fine = mesh_with(on_cpu(box, 5), false);
    if (fine.info.topology_proven)
        CHECK(own.facts.euler == fine.facts.euler && own.facts.parts == fine.facts.parts, "another topology");
    return fine.info.topology_proven;
}

static zs_contour_info contour_with(zs_options options) {
    options.dimension = 2;
    zs_engine *engine = engine_tracing(threshold, NULL, options);
    zs_contour *contour = NULL;
    MUST(zs_contour_create(&contour, engine, NULL));
    const zs_contour_info info = *zs_contour_get_info(contour);
    CHECK(info.loops == info.polylines && !info.pixels[0] == (options.level >= 0),
          "open, or the wrong method");
    zs_contour_destroy(contour);
    zs_engine_destroy(engine);
    return info;
}

static void test_contours(uint64_t *state) {
    s.counts[0] = s.counts[1] = 17, s.counts[2] = 1;
    make_scan(state, false, false);
    make_field(NULL, zero, identity);
    const zs_contour_info uniform = contour_with(on_cpu("0:16", 4));
    const double pixel = place_at_random(state, 2);
    const zs_contour_info own = contour_with(options_for(NULL, ZS_UNSET_LEVEL));
    CHECK(own.loops == uniform.loops && are_close(own.area / pixel, uniform.area, 1e-3), "area %g for %g",
          own.area / pixel, uniform.area);
}

static double wavy(double x, double y, double z) {
    return sin(5 * x) + y * z + 0.8;
}

/* The grid is large enough to be shared among tasks, and for the pyramid to skip words. */
static void test_threads(void) {
    zs_field_destroy(s.field);
    s.field = field_of(wavy, 70, true);
    s.counts[0] = s.counts[1] = s.counts[2] = 70, s.level = 0, s.comparison = 0;
    const outcome one = on_voxels(1, false);
    CHECK(one.info.triangles > 10000 && one.hash == on_voxels(3, false).hash &&
              one.hash == mesh_with(on_cpu(NULL, ZS_UNSET_LEVEL), false).hash,
          "other bytes");
}

int main(void) {
    need_device();
    uint64_t state = test_seed();
    for (int round = 0; round < test_cases(on_gpu() ? 10 : 100); round++) {
        test_layouts(&state, round);
        test_contours(&state);
    }
    int compared = 0;
    for (int round = 0; round < 60; round++) compared += test_against_uniform(&state, round < 50 ? 1 : 4);
    CHECK(compared > 3, "only %d topologies were compared", compared);
    test_threads();
    zs_field_destroy(s.field);
    return test_result();
}
