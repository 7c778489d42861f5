/* Runs the search, and repeats it in high precision where rounding kept it from isolating the roots. */
#include <string.h>

#include "queries/roots/system.h"

/* These are in the units of zs_equation.work. MAX_WORK is about one second of work. */
enum { FIRST_SEARCH_WORK = 1 << 26, MAX_WORK = 1 << 25 };

/* A plain polynomial in 1D gets the most work, since its roots are worth the wait. Within a larger formula, a
 * polynomial gets more work the higher its degree is. */
static uint64_t work_budget(const zs_system *system) {
    const zs_equation *f = &system->equations[0];
    return (uint64_t)MAX_WORK * (uint64_t)(system->dimension == 1 && zs_polynomial_is_whole(f)
                                               ? 8
                                               : 1 + zs_polynomial_degree(f) / 16);
}

/* Returns whether the cluster is nearly as narrow as doubles allow. */
static bool is_tight(const zs_system *system, const zs_cluster *c) {
    return zs_system_fits(system, &c->box, c->status == ZS_ROOT_UNIQUE ? 0x1p-48 : 0x1p-900, 0x1p-46);
}

/* Replaces the clusters with those of a search in that box. */
static zs_status search_in(zs_system *system, const zs_box *box, uint64_t max_boxes, uint64_t work) {
    system->clusters.count = 0;
    ZS_TRY(zs_search(system, box, max_boxes, zs_system_work(system) + work));
    return zs_clusters_finish(system);
}

/* Returns whether the clusters of a new search may replace `before`, that is, whether they keep its proof. */
static bool improves(const zs_system *system, const zs_cluster *before) {
    bool exists = before->status == ZS_ROOT_POSSIBLE;
    for (uint32_t i = 0; i < system->clusters.count; i++)
        exists |= before->status == ZS_ROOT_UNIQUE ? system->clusters.items[i].status == ZS_ROOT_UNIQUE
                                                   : system->clusters.items[i].status != ZS_ROOT_POSSIBLE;
    return exists;
}

static zs_status refine_each(zs_system *system, const zs_cluster *first, uint32_t count, uint32_t loose,
                             zs_clusters *all) {
    const uint64_t end = zs_system_work(system) + work_budget(system);
    for (const zs_cluster *c = first; c < first + count; c++) {
        const bool tries = loose && !is_tight(system, c) && zs_system_work(system) < end;
        zs_status status = ZS_LIMIT;
        if (tries)
            status = search_in(system, &c->box, 0, (end - zs_system_work(system)) / (loose < 4 ? loose : 4));
        loose -= tries;
        if (status != ZS_OK && status != ZS_LIMIT) return status;
        if (status != ZS_OK || !improves(system, c)) {
            ZS_TRY(ZS_PUSH(*all, *c));
            continue;
        }
        for (uint32_t i = 0; i < system->clusters.count; i++)
            ZS_TRY(ZS_PUSH(*all, system->clusters.items[i]));
    }
    return ZS_OK;
}

static zs_status raise_precision(zs_system *system) {
    for (int i = 0; i < system->dimension; i++) ZS_TRY(zs_equation_raise_precision(&system->equations[i]));
    return ZS_OK;
}

static zs_status refine_clusters(zs_system *system) {
    uint32_t loose = 0;
    for (uint32_t i = 0; i < system->clusters.count; i++)
        loose += !is_tight(system, &system->clusters.items[i]);
    if (!loose) return ZS_OK;
    ZS_TRY(raise_precision(system));
    zs_clusters first = system->clusters, all = {0};
    system->clusters = all;
    const zs_status status = refine_each(system, first.items, first.count, loose, &all);
    free(first.items);
    free(system->clusters.items);
    system->clusters = all;
    ZS_TRY(status);
    return zs_clusters_finish(system);
}

/* Repeats a failed search in high precision. If that reaches a limit too, the first message is reported. */
static zs_status search_again(zs_system *system, uint64_t max_boxes) {
    char *first = strdup(zs_error_message());
    zs_status status = first ? raise_precision(system) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = search_in(system, &system->box, max_boxes, work_budget(system));
    if (status == ZS_LIMIT) zs_error_set("%s", first);
    free(first);
    return status;
}

zs_status zs_system_solve(zs_system *system, uint64_t max_boxes) {
    const zs_status status = search_in(system, &system->box, max_boxes, FIRST_SEARCH_WORK);
    return status == ZS_OK      ? refine_clusters(system)
           : status == ZS_LIMIT ? search_again(system, max_boxes)
                                : status;
}
