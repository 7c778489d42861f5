/* Traverses a tree of active cells along a ray. This template is included after ray.inl.
 *
 * A long tape costs too much to evaluate along every ray, so it is evaluated once on each leaf. The leaf's
 * affine form confines its zeros to a thin slab, and only the part of a ray within that slab is searched. */

/* The root window of a leaf's affine form, between two times at which the path is in that leaf.
 * Given:    along an axis, the leaf's noise symbol e is 2 (p - index) - 1 at the path's position p.
 * Rounding: p is off by 3.01 u N, by u N each for the middle time and the product, and by a few u for the
 *           rest. So e is off by less than (11 N + 5) u, and the sums add less than 11 u of the slopes and
 *           4 u of the centre. The factor 1 + 8 u covers the rounding of this bound, and tiny underflows. */
ZS_INLINE SV(window)
    SV(leaf_window)(const zs_pass *pass, const SV(walk) * walk, const SV(affine_bound) * leaf,
                    const uint32_t index[3], uint32_t side, SV(real) from, SV(real) to) {
    const SV(real) u = SV(unit)(), middle = (from + to) / 2;
    SV(real) centre = leaf->centre, slope = 0, slope_sum = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const SV(real) along = walk->mirrored >> k & 1 ? -leaf->slope[k] : leaf->slope[k];
        const SV(real) within = SV(fma)(middle, walk->speed[k], walk->start[k]) - (SV(real))index[k];
        centre = SV(fma)(along, 2 * within - 1, centre);
        slope = SV(fma)(along, walk->speed[k] * (to - from), slope);
        slope_sum += SV(abs)(along);
    }
    const SV(real) rounding = (slope_sum * (SV(real))(12 * side + 20) + 5 * SV(abs)(leaf->centre)) * u;
    const SV(real) error = (leaf->doubt + rounding + SV(tiny)()) * (1 + 8 * u);
    /* A ray parallel to the slab has no slope to divide by, so it is tested separately. */
    if (SV(is_finite)(centre) && SV(abs)(centre) > (SV(abs)(slope) + error) * (1 + 4 * u) &&
        (pass->sees == ZS_SEES_ZEROS || leaf->facts & ZS_DEFINED)) {
        const SV(window) none = {to, from, from, 0, (unsigned)(centre < 0 ? ZS_RAY_INSIDE : ZS_RAY_OUTSIDE)};
        return none;
    }
    return SV(root_window)(pass, from, to, centre, slope, error, leaf->facts);
}

/* Advances to the next stretch that may hold a zero. A ray leaves a cell at the earliest of its far planes,
 * and a time on a plane belongs to the cell beyond it, so the cells' closed stretches cover the whole
 * path. */
ZS_INLINE unsigned SV(walk_on)(SV(ray) * ray, const zs_pass *pass) {
    const zs_ray_tree *tree = &pass->tree;
    SV(walk) *walk = &ray->walk;
    uint32_t places[ZS_DEEPEST_LEAF], cell[3] = {0, 0, 0};
    SV(real) exits[ZS_DEEPEST_LEAF], at = walk->resume;
    places[0] = 0;
    exits[0] = walk->end;
    for (int level = 0; at < walk->end;) {
        SV(real) exit = exits[level];
        uint32_t index[3];
        unsigned child = walk->mirrored;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            const SV(real) time = SV(crossing_time)(walk, k, (2 * cell[k] + 1) << (tree->level - level - 1));
            const unsigned second = time <= at;
            exit = second ? exit : SV(min)(time, exit);
            index[k] = 2 * cell[k] + second;
            child ^= second << k;
        }
        const uint32_t place = places[level];
        if (level + 1 == tree->level) {
            const SV(affine_bound) leaf =
                ((const SV(affine_bound) *)tree->leaves)[8 * (uint64_t)place + child];
            const unsigned side = SV(side_of)(pass, leaf.facts);
            if (SV(ray_set_side)(ray, pass, side)) return ZS_HIT;
            if (!side) {
                const SV(window) window =
                    SV(leaf_window)(pass, walk, &leaf, index, 1u << tree->level, at, exit);
                if (SV(ray_set_side)(ray, pass, window.before)) return ZS_HIT;
                if (window.from < window.to) {
                    const int decided = SV(is_decisive)(&window, pass);
                    walk->resume = exit;
                    walk->parent = place;
                    ray->steps += (uint32_t)decided;
                    ray->at = decided ? window.zero : window.from;
                    ray->stop = window.to;
                    return decided ? ZS_HIT : ZS_MARCHING;
                }
            }
        } else {
            const unsigned mask = tree->masks[level + 1][place];
            if (mask >> child & 1) {
                level++;
                places[level] = tree->first[level][place] + zs_popcount(mask & ((1u << child) - 1));
                exits[level] = exit;
                SVNA_UNROLL for (int k = 0; k < 3; k++) cell[k] = index[k];
                continue;
            }
            if (pass->sees != ZS_SEES_ZEROS &&
                SV(ray_set_side)(
                    ray, pass, tree->inside[level + 1][place] >> child & 1 ? ZS_RAY_INSIDE : ZS_RAY_OUTSIDE))
                return ZS_HIT;
        }
        for (at = exit; level > 0 && exits[level] <= at; level--)
            SVNA_UNROLL for (int k = 0; k < 3; k++) cell[k] /= 2;
    }
    return ZS_MISSED;
}
