#include "meshing/adaptive/adaptive.h"

#include "meshing/adaptive/faceted.h"
#include "meshing/adaptive/store.h"

/* Shares of the tolerance. Stitching and the last placing of the vertices have PLACING to themselves. */
#define PLACING 0.05
#define LEAST_MARGIN 0.0025
#define MOST_MARGIN 0.01

/* As a share of the box's diagonal. The lattice has room for leaves that small. */
#define LEAST_TOLERANCE 0x1p-17

/* A leaf makes up to about 17 raw triangles. Without a cap on memory, the work is bounded by MOST_LEAVES. */
enum { LEAF_BYTES = 3000, MOST_LEAVES = 4000000, ATTEMPTS = 3 };

typedef struct job {
    zs_engine *engine;
    zs_workers workers;
    uint64_t most_leaves;
    double tolerance, margin, rounding; /* in the expression's units */
    zs_csg csg;
    zs_octree tree;
    zs_patch *patches;
    zs_faceted faceted;
} job;

static void release_tree(job *j) {
    for (uint32_t i = 0; j->patches && i < j->tree.branches.count; i++) zs_patch_release(&j->patches[i]);
    free(j->patches);
    j->patches = NULL;
    zs_octree_release(&j->tree);
    j->tree = (zs_octree){0};
}

static void release(job *j) {
    release_tree(j);
    zs_faceted_release(&j->faceted);
    zs_csg_release(&j->csg);
}

static zs_csg csg_for(zs_engine *engine) {
    const zs_engine_info *info = zs_engine_get_info(engine);
    zs_csg f = {.graph = &engine->backend->model->graph};
    for (int k = 0; k < 3; k++) {
        f.centre.at[k] = info->lo[k] / 2 + info->hi[k] / 2;
        f.half.at[k] = info->hi[k] / 2 - info->lo[k] / 2;
    }
    f.unit = ldexp(1, 1 + ilogb(fmax(f.half.at[0], fmax(f.half.at[1], f.half.at[2]))));
    f.half = vec_scale(1 / f.unit, f.half);
    return f;
}

/* The margins must outlast the rounding of the vertices, which are f64 if f32 is too coarse for that. */
static zs_status set_scales(job *j, double tolerance) {
    const zs_csg *f = &j->csg;
    const double diagonal = 2 * vec_length(f->half);
    double farthest = 0, thinnest = INFINITY;
    for (int k = 0; k < 3; k++) {
        farthest = fmax(farthest, fabs(f->centre.at[k]) / f->unit + f->half.at[k]);
        thinnest = fmin(thinnest, 2 * f->half.at[k]);
    }
    const double least = fmax(LEAST_TOLERANCE * diagonal, 0x1p-30 * farthest);
    if (tolerance / f->unit < least || thinnest < least)
        return ZS_FAIL(ZS_LIMIT, "in this box, the tolerance and each side must be at least %.3g",
                       1.01 * least * f->unit);
    j->tolerance = fmin(tolerance / f->unit, fmin(diagonal / 16, 8 * thinnest));
    j->rounding = ldexp(1, ilogb(farthest) - 23);
    const bool doubles =
        3 * j->rounding > MOST_MARGIN * j->tolerance || zs_mesh_needs_doubles(&j->engine->grid, 0);
    if (doubles) j->rounding = 0x1p-39 * farthest;
    j->margin = fmax(LEAST_MARGIN * fmin(j->tolerance, diagonal / 2000), 3 * j->rounding);
    j->faceted = (zs_faceted){.surface = {.unit = f->unit, .closed = true, .doubles = doubles},
                              .tolerance = j->tolerance,
                              .margin = j->margin,
                              .workers = &j->workers};
    return ZS_OK;
}

static zs_status refine(job *j, double tolerance, uint64_t seed) {
    uint32_t root = 0;
    j->csg = csg_for(j->engine);
    ZS_TRY(set_scales(j, tolerance));
    ZS_TRY(zs_csg_read(&j->csg, j->engine->backend->model->solid, &j->engine->settings, &root));
    ZS_TRY(zs_csg_split(&j->csg, root));
    ZS_TRY(zs_csg_set_margins(&j->csg, j->margin, seed));
    j->tree = (zs_octree){&j->csg, &j->workers, .tolerance = (1 - PLACING) * j->tolerance,
                          .most_leaves = j->most_leaves};
    return zs_octree_refine(&j->tree);
}

/* Looks for a tolerance that needs few enough leaves, to name it in the message. */
static zs_status refuse(const job *failed, double tolerance) {
    const char *limit =
        failed->most_leaves < MOST_LEAVES ? "memory than there is" : "work than the limit allows";
    for (int doublings = 2; ldexp(tolerance, doublings) < failed->csg.unit / 2; doublings += 2) {
        const double looser = ldexp(tolerance, doublings);
        job j = {failed->engine, failed->workers, .most_leaves = failed->most_leaves};
        const zs_status status = refine(&j, looser, 0);
        const bool fits = j.tree.leaf_count <= j.most_leaves;
        release(&j);
        ZS_TRY(status);
        if (fits)
            return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s; %g would do", tolerance, limit,
                           looser);
    }
    return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s, and so does any other", tolerance, limit);
}

static zs_status clip_branch(void *context, uint32_t task, int worker) {
    job *j = context;
    return zs_branch_clip(&j->patches[task], &j->tree, &j->tree.branches.items[task], worker);
}

static zs_status attempt(job *j, zs_mesh *mesh, double tolerance, int number, bool *is_sound) {
    ZS_TRY(refine(j, tolerance, (uint64_t)number));
    if (j->tree.leaf_count > j->most_leaves) {
        release_tree(j);
        return refuse(j, tolerance);
    }
    ZS_TRY(zs_octree_conform(&j->tree));
    const uint32_t count = j->tree.branches.count;
    if (!(j->patches = calloc((size_t)count + 1, sizeof *j->patches))) return ZS_FAIL_MEMORY();
    ZS_TRY(zs_workers_run(&j->workers, clip_branch, j, count));
    ZS_TRY(zs_mesh_store_leaves(mesh, &j->tree, j->patches));
    ZS_TRY(zs_faceted_assemble(&j->faceted, j->patches, count));
    release_tree(j);
    *is_sound = true;
    if (j->faceted.surface.triangle_count) {
        ZS_TRY(zs_faceted_decimate(&j->faceted, number > 0));
        const vec centre = vec_scale(1 / j->csg.unit, j->csg.centre);
        ZS_TRY(zs_faceted_finish(&j->faceted, centre, PLACING * j->tolerance - j->rounding - j->margin / 4,
                                 is_sound));
    }
    return *is_sound ? zs_mesh_store_surface(mesh, &j->faceted.surface) : ZS_OK;
}

/* Other margins give another raw mesh, so an attempt that ends with crossings is repeated. */
zs_status zs_mesh_build_adaptive(zs_mesh *mesh, zs_engine *engine, double tolerance) {
    const double start = zs_backend_work_ms(engine->backend);
    const int threads = engine->options.threads ? engine->options.threads : zs_host_cores();
    const zs_workers workers = {zs_pool_create(threads), threads};
    if (!workers.pool) return ZS_FAIL_MEMORY();
    const uint64_t affordable =
        (engine->options.memory ? engine->options.memory : zs_host_free_memory()) / LEAF_BYTES;
    mesh->grid = *zs_engine_get_info(engine);
    zs_status status = ZS_OK;
    bool is_sound = false;
    for (int number = 0; number < ATTEMPTS && status == ZS_OK && !is_sound; number++) {
        job j = {engine, workers, .most_leaves = affordable < MOST_LEAVES ? affordable : MOST_LEAVES};
        status = attempt(&j, mesh, tolerance, number, &is_sound);
        release(&j);
    }
    zs_pool_destroy(workers.pool);
    ZS_TRY(status);
    if (!is_sound)
        return ZS_FAIL(ZS_LIMIT,
                       "no mesh without crossing triangles was found at a tolerance of %g; try another",
                       tolerance);
    mesh->info.tolerance = tolerance;
    mesh->info.ms = zs_backend_work_ms(engine->backend) - start;
    return ZS_OK;
}
