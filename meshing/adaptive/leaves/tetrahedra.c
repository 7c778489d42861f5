#include "meshing/adaptive/leaves/tetrahedra.h"

#include <string.h>

#include "svna/config.h"

void zs_walker_init(zs_walker *w, const zs_octree *tree, const zs_branch *branch, int worker,
                    zs_tetrahedron_visitor *visit, void *context) {
    memset(w, 0, offsetof(zs_walker, cached_values));
    w->tree = tree;
    w->branch = branch;
    w->space = &tree->spaces[worker];
    w->visit = visit;
    w->context = context;
}

void zs_walker_evaluate(zs_walker *w, vec point, double *values) {
    const zs_local *local = w->leaf->local;
    zs_steps_evaluate(w->tree->csg, local->steps, local->first_atom, point, w->space->numbers,
                      w->space->samples);
    if (w->leaf->kink)
        values[local->atom_count] = zs_kink_value(&local->steps[w->leaf->kink], w->space->numbers);
    bool is_enclosed = false;
    for (uint32_t i = 0; i < local->atom_count; i++) {
        const zs_atom *atom = zs_local_atom(w->tree->csg, local, i);
        const uint32_t function = local->steps[local->first_atom + i].in[0];
        double value = w->space->numbers[function];
        if (isnan(value)) { /* That may come from an overflow, as in sin(exp(1000)), where the function is
                               defined. */
            if (!is_enclosed) (void)zs_local_classify(w->tree->csg, local, point, (vec){{0}}, w->space);
            is_enclosed = true;
            const zs_enclosure range = w->space->models[function].range;
            if (!(range.flags & SVNA_MAYBE_UNDEFINED)) value = zs_enclosure_middle(range);
            w->is_doubtful |= zs_width(range) > 2 * ZS_DIRECT_MARGINS * atom->margin;
        }
        const double stand_in = value < 0 ? atom->level - 128 * atom->margin : atom->undefined;
        values[i] = (fabs(value) < 0x1p500 ? value : stand_in) - atom->level;
    }
}

static zs_cached_site *look_up(zs_walker *w, zs_lattice_point site, uint32_t cut) {
    const int shift = __builtin_ctz((unsigned)w->leaf->side / 2);
    uint32_t hash = 0;
    for (int k = 0; k < 3; k++) {
        const uint32_t offset = (uint32_t)(site.at[k] - w->leaf->corner.at[k]);
        hash = 3 * hash + (offset >> shift) +
               (offset & ((1u << shift) - 1)) * (0x9e3779b1u + 2 * hash) / (1u << 25);
    }
    zs_cached_site *entry = &w->cache[hash % ZS_CACHED_SITES];
    if (entry->visit != w->visits || entry->cut != cut || memcmp(&entry->site, &site, sizeof site) != 0)
        *entry = (zs_cached_site){site, cut, w->visits,
                                  .is_midpoint = zs_site_set_has(&w->branch->midpoints, site)};
    return entry;
}

/* Keeps its values in that place of the stack, since the cache may drop them. */
static zs_site_values node_at(zs_walker *w, zs_cached_site *entry, int depth) {
    const size_t count = w->leaf->local->atom_count + 1;
    double *cached = w->cached_values + (size_t)(entry - w->cache) * count;
    zs_site_values node = {entry->site, entry->cut & INT32_MAX, .values = w->stack + (size_t)depth * count};
    if (!entry->has_values) {
        if (!w->skips_values) zs_walker_evaluate(w, zs_node_position(w->tree, &node), cached);
        entry->ends_cut = zs_hash_get(&w->tree->cut_of, zs_edge_key(&node, &node)) != ZS_ABSENT;
    }
    entry->has_values = true;
    node.ends_cut = entry->ends_cut;
    memcpy(node.values, cached, count * sizeof *cached);
    return node;
}

/* Splits a tetrahedron at the cuts of its edges, in the order of their numbers, so that neighbours agree. A
 * new edge may have a cut too, of a later pass. */
static zs_status cut(zs_walker *w, const zs_site_values nodes[4], int depth) {
    uint32_t first = ZS_ABSENT;
    int ends[2] = {0};
    for (int i = 1; i < 4; i++)
        for (int j = 0; j < i && nodes[i].ends_cut; j++) {
            const uint32_t number = nodes[j].ends_cut
                                        ? zs_hash_get(&w->tree->cut_of, zs_edge_key(&nodes[i], &nodes[j]))
                                        : ZS_ABSENT;
            if (number >= first) continue;
            first = number;
            ends[0] = i;
            ends[1] = j;
        }
    if (first == ZS_ABSENT) return w->visit(w->context, nodes);
    const zs_site_values middle = node_at(w, look_up(w, w->tree->cuts.items[first].site, first + 1), depth);
    for (int i = 0; i < 2; i++) {
        zs_site_values part[4] = {nodes[0], nodes[1], nodes[2], nodes[3]};
        part[ends[i]] = middle;
        ZS_TRY(cut(w, part, depth + 1));
    }
    return ZS_OK;
}

/* The edge to bisect runs from nodes[0] to nodes[end]. */
static zs_status bisect(zs_walker *w, const zs_site_values nodes[4], int end, int depth) {
    if (w->tree->csg->dimension == 2 && __builtin_popcount(zs_corners_on_bottom(nodes)) < 3) return ZS_OK;
    zs_lattice_point middle;
    int32_t odd = 0;
    for (int k = 0; k < 3; k++) {
        odd |= nodes[0].site.at[k] + nodes[end].site.at[k];
        middle.at[k] = (nodes[0].site.at[k] + nodes[end].site.at[k]) / 2;
    }
    zs_cached_site *entry = odd & 1 ? NULL : look_up(w, middle, 0);
    if (!entry || !entry->is_midpoint) return cut(w, nodes, depth);
    zs_site_values half[4] = {nodes[0], nodes[1], nodes[2], nodes[3]};
    half[end] = node_at(w, entry, depth);
    ZS_TRY(bisect(w, half, end > 1 ? end - 1 : 3, depth + 1));
    for (int i = 0; i < end; i++) half[i] = nodes[i + 1];
    return bisect(w, half, end > 1 ? end - 1 : 3, depth + 1);
}

zs_status zs_walker_visit_leaf(zs_walker *w, zs_leaf *leaf) {
    w->leaf = leaf;
    w->visits++;
    w->is_doubtful = false;
    for (int which = 0; which < 6; which++) {
        zs_lattice_point sites[4];
        zs_site_values nodes[4];
        zs_leaf_tetrahedron(leaf, which, sites);
        for (int i = 0; i < 4; i++) nodes[i] = node_at(w, look_up(w, sites[i], 0), i);
        ZS_TRY(bisect(w, nodes, 3, 4));
    }
    return ZS_OK;
}
