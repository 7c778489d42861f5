/* The public calls, which check what they are given. */
#include "base/fpenv.h"
#include "geometry/data/beams/beams.h"
#include "geometry/read/meshes/soup.h"

typedef struct lattice {
    const double *nodes, *radii;
    size_t node_count;
    size_t radius_stride; /* 0 if all nodes have the first radius */
    const uint32_t *ends;
    size_t beam_count;
    bool has_lone_balls;
} lattice;

static bool is_distance(double x) {
    return x >= 0 && x <= ZS_BEAMS_LARGEST;
}

static zs_status check_distance(const char *name, double x) {
    if (is_distance(x)) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "the %s of beams must be from 0 to %g, not %g", name, ZS_BEAMS_LARGEST, x);
}

static zs_status take_ball(const lattice *l, size_t node, zs_ball *ball) {
    const double *p = l->nodes + 3 * node;
    *ball = (zs_ball){{p[0], p[1], p[2]}, l->radii[node * l->radius_stride]};
    if (!is_distance(fabs(p[0])) || !is_distance(fabs(p[1])) || !is_distance(fabs(p[2])))
        return ZS_FAIL(ZS_BAD_INPUT, "a node is at %g, %g, %g, but coordinates must be from -%g to %g", p[0],
                       p[1], p[2], ZS_BEAMS_LARGEST, ZS_BEAMS_LARGEST);
    if (is_distance(ball->radius)) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "node %zu has the radius %g, but radii must be from 0 to %g", node,
                   ball->radius, ZS_BEAMS_LARGEST);
}

static zs_status fail_count(size_t count) {
    return ZS_FAIL(ZS_LIMIT, "%zu beams and balls are past the limit of %d", count, ZS_MAX_BEAMS);
}

/* Counts the beams and the lone balls. */
static zs_status count_hulls(const lattice *l, bool *used, size_t *count) {
    *count = l->beam_count + (l->has_lone_balls ? l->node_count : 0);
    for (size_t i = 0; i < 2 * l->beam_count; i++) {
        if (l->ends[i] >= l->node_count)
            return ZS_FAIL(ZS_BAD_INPUT, "beam %zu ends at node %u, but there are %zu nodes, counted from 0",
                           i / 2, l->ends[i], l->node_count);
        *count -= l->has_lone_balls && !used[l->ends[i]];
        used[l->ends[i]] = true;
    }
    if (!*count) return ZS_FAIL(ZS_BAD_INPUT, "there are no beams or balls");
    return *count > ZS_MAX_BEAMS ? fail_count(*count) : ZS_OK;
}

static zs_status list_hulls(const lattice *l, const bool *used, zs_hull *hulls) {
    for (size_t i = 0; i < 2 * l->beam_count; i++)
        ZS_TRY(take_ball(l, l->ends[i], &hulls[i / 2].ends[i % 2]));
    hulls += l->beam_count;
    for (size_t node = 0; node < l->node_count && l->has_lone_balls; node++) {
        if (used[node]) continue;
        ZS_TRY(take_ball(l, node, &hulls->ends[0]));
        hulls->ends[1] = hulls->ends[0];
        hulls++;
    }
    return ZS_OK;
}

static zs_status create(zs_data **out, const lattice *l, double blend) {
    if (l->beam_count > ZS_MAX_BEAMS) return fail_count(l->beam_count);
    if (l->has_lone_balls && l->node_count > 2 * (size_t)ZS_MAX_BEAMS) return fail_count(l->node_count);
    bool *used = calloc(l->node_count + 1, sizeof *used);
    size_t count = 0;
    zs_status status = used ? count_hulls(l, used, &count) : ZS_FAIL_MEMORY();
    zs_hull *hulls = status == ZS_OK ? calloc(count, sizeof *hulls) : NULL;
    if (status == ZS_OK) status = hulls ? list_hulls(l, used, hulls) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = zs_beams_of_hulls(out, hulls, (uint32_t)count, blend, 0);
    free(hulls);
    free(used);
    return status;
}

zs_status zs_beams_create(zs_data **out, const double *nodes, const double *radii, size_t node_count,
                          const uint32_t *ends, size_t beam_count, double blend) {
    if (!out) return ZS_FAIL(ZS_BAD_INPUT, "zs_beams_create needs a place for its result");
    *out = NULL;
    if ((node_count && (!nodes || !radii)) || (beam_count && !ends))
        return ZS_FAIL(ZS_BAD_INPUT, "zs_beams_create was given NULL for an array");
    ZS_FPENV_SCOPE;
    ZS_TRY(check_distance("blend", blend));
    return create(out, &(lattice){nodes, radii, node_count, 1, ends, beam_count, true}, blend);
}

static zs_status create_from_soup(zs_data **out, const zs_soup *soup, const char *path, double radius,
                                  double blend) {
    if (!soup->ends.count && soup->corners.count)
        return ZS_FAIL(ZS_BAD_INPUT, "%s has faces, but no lines to take as beams", path);
    const lattice l = {
        soup->coordinates.items, &radius,          soup->coordinates.count / 3, 0, soup->ends.items,
        soup->ends.count / 2,    !soup->ends.count};
    const zs_status status = create(out, &l, blend);
    if (status == ZS_BAD_INPUT || status == ZS_LIMIT)
        return ZS_FAIL(status, "%s: %s", path, zs_error_message());
    return status == ZS_OK ? zs_input_files_add(&(*out)->inputs, path) : status;
}

zs_status zs_beams_load(zs_data **out, const char *path, double radius, double blend) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_beams_load needs a path and a place for its result");
    ZS_FPENV_SCOPE;
    ZS_TRY(check_distance("radius", radius));
    ZS_TRY(check_distance("blend", blend));
    zs_soup soup = {0};
    zs_status status = zs_soup_load(&soup, path);
    if (status == ZS_OK) status = create_from_soup(out, &soup, path, radius, blend);
    zs_soup_release(&soup);
    if (status == ZS_OK) return ZS_OK;
    zs_data_destroy(*out);
    *out = NULL;
    return status;
}
