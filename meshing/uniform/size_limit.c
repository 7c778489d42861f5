/* Refuses a mesh that will not fit its file, before it is made. See engine/descent/size_limit.h. */
#include "base/error.h"
#include "meshing/uniform/mesher.h"

typedef struct mesh_job {
    const zs_engine *engine;
    const zs_mesh_options *options;
} mesh_job;

zs_status zs_mesh_check_size(const zs_engine *engine, const zs_mesh_options *options, uint64_t vertices,
                             uint64_t triangles) {
    zs_size_check *check = engine->size_checks[ZS_CONTENT_MESH];
    const bool doubles = zs_mesh_needs_doubles(&engine->grid, engine->grid.level);
    if (check) ZS_TRY(check(&(zs_counts){.vertices = vertices, .triangles = triangles, .doubles = doubles}));
    if (vertices < UINT32_MAX || !(check || options->keep_beside)) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "the mesh would have more vertices than the 32-bit indices of any file can number");
}

static zs_status check_estimate(double cells, const void *context) {
    const mesh_job *job = context;
    return zs_mesh_check_size(job->engine, job->options, zs_count_of(cells), zs_count_of(2 * cells));
}

/* Given:  C sign changes. Each puts a vertex on every line of its column, V in all, and these are distinct.
 * Closed: for each sign change some connected part of the mesh lies between its two cells, and so meets all
 *         those lines. That is at most C parts, with at least V vertices. By Euler's formula a part of v
 *         vertices has at least 2 v - 4 triangles, so there are at least 2 V - 4 C.
 * Open:   each of those vertices has four cells around it, with a triangle in each: at least 4 V / 3. */
static zs_status check_proof(const zs_sign_changes *changes, const void *context) {
    const mesh_job *job = context;
    const double count = changes->along[0] + changes->along[1] + changes->along[2];
    const double vertices = count * changes->lines_per_column;
    const double triangles = job->options->open ? 4 * vertices / 3 : 2 * vertices - 4 * count;
    return zs_mesh_check_size(job->engine, job->options, zs_count_of(vertices), zs_count_of(triangles));
}

zs_status zs_mesh_forecast_size(zs_engine *engine, const zs_mesh_options *options, bool *looks_too_large) {
    *looks_too_large = false;
    ZS_TRY(zs_mesh_check_size(engine, options, 0, 0)); /* The vertex type alone may rule the format out. */
    if (engine->team.member) return ZS_OK;
    /* An open mesh may leave out a sign change at a pole, at a jump or at the edge of f's domain. */
    const bool keeps_every_change = !options->open || !engine->analysis.may_break;
    const mesh_job job = {engine, options};
    const zs_size_forecast forecast = {!options->open, check_estimate,
                                       keeps_every_change ? check_proof : NULL, &job};
    return zs_forecast_size(engine, &forecast, looks_too_large);
}
