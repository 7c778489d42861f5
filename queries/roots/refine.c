/* The second search, in high precision, where rounding errors kept the first from isolating the roots. */
#include <string.h>

#include "queries/roots/system.h"

/* In the units of zs_equation: about a second's worth. */
enum { MOST_WORK = 1 << 25 };

/* A polynomial's roots are sure to be worth the wait. Within a larger formula, one of higher degree needs
 * more. */
static uint64_t allowance(const zs_system *system) {
    const zs_equation *f = &system->equations[0];
    return (uint64_t)MOST_WORK * (uint64_t)(system->dimension == 1 && zs_polynomial_is_whole(f)
                                                ? 8
                                                : 1 + zs_polynomial_degree(f) / 16);
}

/* As narrow as doubles allow, or nearly. */
static bool is_sharp(const zs_system *system, const zs_cluster *c) {
    return zs_system_fits(system, &c->box, c->status == ZS_ROOT_UNIQUE ? 0x1p-48 : 0x1p-900, 0x1p-46);
}

/* Replaces the clusters with those of a search in that box. */
static zs_status search_in(zs_system *system, const zs_box *box, uint64_t most_boxes, uint64_t work) {
    system->clusters.count = 0;
    ZS_TRY(zs_search(system, box, most_boxes, zs_system_work(system) + work));
    return zs_clusters_settle(system);
}

/* What a search in the cluster's box found is the better answer unless it has lost the proof of a root. */
static bool improves(const zs_system *system, const zs_cluster *before) {
    bool exists = before->status == ZS_ROOT_POSSIBLE;
    for (uint32_t i = 0; i < system->clusters.count; i++)
        exists |= before->status == ZS_ROOT_UNIQUE ? system->clusters.items[i].status == ZS_ROOT_UNIQUE
                                                   : system->clusters.items[i].status != ZS_ROOT_POSSIBLE;
    return exists;
}

static zs_status refine_each(zs_system *system, const zs_cluster *first, uint32_t count, uint32_t blunt,
                             zs_clusters *all) {
    const uint64_t end = zs_system_work(system) + allowance(system);
    for (const zs_cluster *c = first; c < first + count; c++) {
        const bool tries = !is_sharp(system, c) && zs_system_work(system) < end;
        zs_status status = ZS_LIMIT;
        if (tries)
            status = search_in(system, &c->box, 0, (end - zs_system_work(system)) / (blunt < 4 ? blunt : 4));
        blunt -= tries;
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
    uint32_t blunt = 0;
    for (uint32_t i = 0; i < system->clusters.count; i++)
        blunt += !is_sharp(system, &system->clusters.items[i]);
    if (!blunt) return ZS_OK;
    ZS_TRY(raise_precision(system));
    zs_clusters first = system->clusters, all = {0};
    system->clusters = all;
    const zs_status status = refine_each(system, first.items, first.count, blunt, &all);
    free(first.items);
    free(system->clusters.items);
    system->clusters = all;
    ZS_TRY(status);
    return zs_clusters_settle(system);
}

/* The first failure is the one that is reported. */
static zs_status search_again(zs_system *system, uint64_t most_boxes) {
    char *first = strdup(zs_error_message());
    zs_status status = first ? raise_precision(system) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = search_in(system, &system->box, most_boxes, allowance(system));
    if (status == ZS_LIMIT) zs_error_set("%s", first);
    free(first);
    return status;
}

zs_status zs_system_solve(zs_system *system, uint64_t most_boxes) {
    const zs_status status = search_in(system, &system->box, most_boxes, ZS_DEFAULT_ROOT_WORK);
    return status == ZS_OK      ? refine_clusters(system)
           : status == ZS_LIMIT ? search_again(system, most_boxes)
                                : status;
}
