/* Finds and draws wires: parts of an object that are so thin in two directions that most rays miss them.
 *
 * A descent on the CPU keeps the cells in which f is not nearly planar. That leaves creases, wires, and
 * sheets on which f's gradient vanishes, and their surroundings tell these apart. The cells of wires are
 * searched for a point of the object, and those in view are divided to a quarter of a pixel. This only adds
 * to what rays find. */
#include "base/heartbeat.h"
#include "engine/breaks.h"
#include "render/rays/scene.h"

enum {
    PRUNED_LEVEL = 5,   /* the engine's own descent, with pruning, goes this deep */
    MOST_ACROSS = 2048, /* cells along a side, at the level where wires are identified */
    MOST_CELLS = 1 << 22,
    PARENTS_A_BATCH = 1 << 11,
    FOLLOWED = 3, /* descendants of each cell that confirmation follows */
    CONFIRM_LEVELS = 3,
    BLOCKS_TO_JUNCTION = 2, /* a wire is followed this far into the blocks near a surface */
    MOST_WIRE_WIDTH = 11    /* in cells; three of the smallest blocks span 12 */
};

typedef ZS_ARRAY(zs_cell) cell_list;

/* ---- Blocks. A block is a cell a few levels above the level of pixel-sized cells, and is judged by its 26
 * neighbours. Around a wire, f has only one sign, and there are fewer active cells than on a sheet. ---- */

/* A mask of what a cell or block contains. The last two are set only for cells of the last level. */
enum { HOLDS_NEGATIVE = 1, HOLDS_POSITIVE = 2, HOLDS_POLE = 4, HOLDS_CURVED = 8 };

typedef struct block {
    zs_cell key;
    uint16_t cells; /* how many of its cells were kept at the current level */
    uint8_t holds;
    uint8_t distance; /* 1 on a wire, plus one for each block of distance from it; 0 if it is not near one */
    bool is_crowded;  /* the block is on a sheet */
} block;

typedef struct block_set {
    int level, last_level;  /* the level of the blocks, and that of pixel-sized cells */
    ZS_ARRAY(block) blocks; /* sorted by key */
    uint32_t at;            /* the index of the block that was last looked up */
    uint32_t *table;        /* a hash table from each parent of blocks to 1 + the index of its first child */
    uint32_t table_size;
} block_set;

/* Cells arrive in key order, which is also the order of the blocks. */
static block *block_of(block_set *s, zs_cell cell, int level) {
    while (s->blocks.items[s->at].key != cell >> 3 * (level - s->level)) s->at++;
    return &s->blocks.items[s->at];
}

/* Records a cell in its block. Call it for all eight children of each parent of a level, in key order. */
static zs_status note_cell(block_set *blocks, zs_cell cell, int level, unsigned holds, bool stays) {
    if (level < blocks->level) return ZS_OK;
    if (level == blocks->level) ZS_TRY(ZS_PUSH(blocks->blocks, ((block){.key = cell})));
    block *b = block_of(blocks, cell, level);
    b->holds |= (uint8_t)holds;
    b->cells += stays;
    return ZS_OK;
}

/* Returns the hash table's entry for that parent's eight children, or the empty entry where it belongs. */
static uint32_t *entry_of(const block_set *s, zs_cell parent) {
    for (uint64_t i = parent * 0x9e3779b97f4a7c15u >> 32;; i++) {
        uint32_t *entry = &s->table[i & (s->table_size - 1)];
        if (!*entry || s->blocks.items[*entry - 1].key >> 3 == parent) return entry;
    }
}

static zs_status make_table(block_set *s) {
    for (s->table_size = 1; s->table_size <= s->blocks.count / 4;) s->table_size *= 2;
    s->table = calloc(s->table_size, sizeof *s->table);
    if (!s->table) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < s->blocks.count; i += 8) *entry_of(s, s->blocks.items[i].key >> 3) = i + 1;
    return ZS_OK;
}

/* Lists those of a block and its 26 neighbours that the descent has visited, and returns how many. They are
 * children of the block's parent and of seven of the parent's neighbours. */
static int list_around(const block_set *s, const block *b, block *around[27]) {
    zs_cell own[3], next[3];
    for (int k = 0; k < 3; k++) {
        const zs_cell axis = (zs_cell)0x1249249249249249 << k;
        own[k] = b->key >> 3 & axis;
        /* Steps one coordinate of a Morton key. With the other axes' bits set, a carry passes over them. */
        next[k] = (b->key >> k & 1 ? (own[k] | ~axis) + 1 : own[k] - 1) & axis;
    }
    int count = 0;
    for (unsigned moved = 0; moved < 8; moved++) {
        const uint32_t first = *entry_of(s, (moved & 1 ? next : own)[0] | (moved & 2 ? next : own)[1] |
                                                (moved & 4 ? next : own)[2]);
        for (unsigned child = 0; first && child < 8; child++)
            if (((child ^ b->key) & moved) == moved) around[count++] = &s->blocks.items[first - 1 + child];
    }
    return count;
}

static bool has_both_signs(unsigned holds) {
    return holds & HOLDS_NEGATIVE && holds & HOLDS_POSITIVE;
}

/* A wire has a few cells per unit of length, whereas a sheet has as many as it is wide. */
static bool is_crowded(const block_set *s, const block *b) {
    const int side = 3 << (s->last_level - s->level);
    block *around[27];
    int cells = 0;
    for (int i = list_around(s, b, around); i-- > 0;) cells += around[i]->cells;
    return cells > MOST_WIRE_WIDTH * side;
}

/* A block at the edge of a sheet also has few cells around it, but it has a crowded neighbour. */
static bool may_be_on_wire(const block_set *s, const block *b) {
    unsigned holds = 0;
    const block *siblings = b - b->key % 8;
    for (int i = 0; i < 8; i++) holds |= siblings[i].holds;
    if (has_both_signs(holds)) return false;
    block *around[27];
    for (int i = list_around(s, b, around); i-- > 0;) {
        if (around[i]->is_crowded) return false;
        holds |= around[i]->holds;
    }
    return !has_both_signs(holds) && !(holds & HOLDS_POLE);
}

static void mark_neighbours(const block_set *s, const block *b) {
    block *around[27];
    for (int i = list_around(s, b, around); i-- > 0;) {
        block *near = around[i];
        if (near->cells && !near->distance && !near->is_crowded && !(near->holds & HOLDS_POLE))
            near->distance = b->distance + 1;
    }
}

/* Call this after each level. It keeps only the cells in or near blocks that may still be on a wire. */
static zs_status keep_near_wires(block_set *blocks, int level, cell_list *cells) {
    if (level < blocks->level) return ZS_OK;
    if (!blocks->table) ZS_TRY(make_table(blocks));
    const bool is_last = level == blocks->last_level;
    block *const first = blocks->blocks.items, *const end = first + blocks->blocks.count;
    for (block *b = first; b < end && is_last; b++)
        b->is_crowded = b->cells && !has_both_signs(b->holds) && is_crowded(blocks, b);
    for (block *b = first; b < end; b++)
        b->distance = b->cells && (!is_last || b->holds & HOLDS_CURVED) && may_be_on_wire(blocks, b);
    for (int distance = 1; distance <= BLOCKS_TO_JUNCTION; distance++)
        for (const block *b = first; b < end; b++)
            if (b->distance == distance) mark_neighbours(blocks, b);
    uint32_t kept = 0;
    blocks->at = 0;
    for (uint32_t i = 0; i < cells->count; i++)
        if (block_of(blocks, cells->items[i], level)->distance) cells->items[kept++] = cells->items[i];
    cells->count = kept;
    blocks->at = 0;
    for (block *b = first; b < end; b++) b->cells = 0;
    return ZS_OK;
}

/* ---- One level. ---- */

typedef struct child {
    zs_cell key;
    uint64_t index[3];
    zs_affine_bound64 f;
    double slope_sum; /* the sum of the absolute slopes */
    unsigned sign;    /* HOLDS_NEGATIVE or HOLDS_POSITIVE if it has nothing to draw, else 0 */
    bool is_in_box;
} child;

/* The descendants of one cell that is being confirmed. */
typedef struct group {
    zs_cell origin;
    bool is_proven;
    int count;
    child best[FOLLOWED + 1];
} group;

typedef struct search {
    zs_object *object;
    zs_bounds box;
    const zs_view *view;
    double thinnest_radius;
    zs_engine *engine;
    zs_descent descent;
    zs_method method;
    zs_equation equation;
    block_set blocks;
    int level; /* the level of the children */
    cell_list parents, children;
    group group;
    cell_list proven; /* the cells that are confirmed to contain part of the object */
    zs_batch batch;
    void *forms; /* affine bounds of f on the batch's children */
} search;

static child child_of(const search *s, size_t number) {
    child c = {.key = s->batch.parents[number / 8] << 3 | number % 8, .is_in_box = true};
    if (s->method.precision == ZS_PRECISION_F64) {
        c.f = ((const zs_affine_bound64 *)s->forms)[number];
    } else {
        const zs_affine_bound32 *f = (const zs_affine_bound32 *)s->forms + number;
        c.f = (zs_affine_bound64){f->centre, {f->slope[0], f->slope[1], f->slope[2]}, f->doubt, f->facts};
    }
    zs_cell_coordinates(c.key, 3, c.index);
    for (int k = 0; k < 3; k++) {
        c.slope_sum += fabs(c.f.slope[k]);
        c.is_in_box &= c.index[k] <= s->batch.frame.last[k];
    }
    const unsigned outside = s->object->pass.sees & ZS_SEES_ZEROS ? ZS_NO_ZERO : ZS_NEVER_NEGATIVE;
    c.sign = c.f.facts & ZS_NEGATIVE ? HOLDS_NEGATIVE : c.f.facts & outside ? HOLDS_POSITIVE : 0;
    return c;
}

/* Whether f is nearly planar, and reaches both signs in the cell by well over its error term. */
static bool is_planar(const child *c) {
    return c->f.facts & ZS_DEFINED && c->slope_sum - fabs(c->f.centre) > 4 * c->f.doubt &&
           c->slope_sum > 8 * c->f.doubt;
}

/* Appends to s->children those of a parent's children that are to be kept. */
typedef zs_status child_filter(search *s, const child children[8]);

static zs_status descend(search *s, child_filter *filter) {
    s->batch = zs_descent_batch(s->engine, &s->descent, ++s->level, s->method);
    const cell_list parents = s->children;
    s->children = s->parents;
    s->children.count = 0;
    s->parents = parents;
    for (size_t done = 0; done < parents.count; done += PARENTS_A_BATCH) {
        ZS_TRY(zs_heartbeat());
        s->batch.parents = parents.items + done;
        s->batch.count = parents.count - done < PARENTS_A_BATCH ? parents.count - done : PARENTS_A_BATCH;
        ZS_TRY(zs_read_leaves(s->engine->backend, &s->batch, s->forms));
        for (size_t parent = 0; parent < s->batch.count; parent++) {
            child children[8];
            for (size_t i = 0; i < 8; i++) children[i] = child_of(s, 8 * parent + i);
            ZS_TRY(filter(s, children));
        }
    }
    return ZS_OK;
}

static zs_status keep_candidates(search *s, const child children[8]) {
    for (const child *c = children; c < children + 8; c++) {
        const bool stays = c->is_in_box && !c->sign && !is_planar(c),
                   is_last = s->level == s->blocks.last_level;
        unsigned holds = c->is_in_box ? c->sign : 0;
        if (c->is_in_box && !is_last && is_planar(c)) holds |= HOLDS_NEGATIVE | HOLDS_POSITIVE;
        if (stays && is_last && !isfinite(c->f.doubt)) holds |= HOLDS_POLE;
        if (stays && is_last && 16 * c->f.doubt >= c->slope_sum) holds |= HOLDS_CURVED;
        ZS_TRY(note_cell(&s->blocks, c->key, s->level, holds, stays));
        if (stays) ZS_TRY(ZS_PUSH(s->children, c->key));
    }
    return ZS_OK;
}

/* ---- Points along the wires. ---- */

/* Whether a child meets the object's box. If so, *point is the point of the box nearest to its centre. */
static bool find_point(const search *s, const child *c, zs_point3 *point) {
    const double side = ldexp(s->engine->grid.root[0].hi, -s->level);
    for (int k = 0; k < 3; k++) {
        const double centre = s->engine->grid.lo[k].lo + ((double)c->index[k] + 0.5) * side;
        point->at[k] = fmin(fmax(centre, s->box.lo[k]), s->box.hi[k]);
        if (fabs(point->at[k] - centre) > side / 2) return false;
    }
    return true;
}

/* The width in pixels of a child at that point, or 0 if it is out of view. */
static double apparent_size(const search *s, const zs_point3 *point) {
    double place[2];
    const double side = ldexp(s->engine->grid.root[0].hi, -s->level),
                 depth = zs_project(s->view, point->at, place);
    const double pixels = side / (depth * zs_length(s->view->down));
    const double half[2] = {s->view->width / 2.0, s->view->height / 2.0}, margin = 2 * pixels + 1;
    return depth > side && fabs(place[0] - half[0]) < half[0] + margin &&
                   fabs(place[1] - half[1]) < half[1] + margin
               ? pixels
               : 0;
}

static bool is_only_a_break(search *s, const child *c) {
    if (zs_is_unbroken(c->f.facts) || s->object->pass.sees == ZS_SEES_BOUNDARY) return false;
    zs_box cell;
    for (int k = 0; k < 3; k++)
        cell.side[k] =
            zs_grid_span(&s->engine->grid, k, s->level, (int64_t)c->index[k], (int64_t)c->index[k] + 1);
    return !isfinite(c->f.doubt) ||
           zs_equation_enclose(&s->equation, &cell, &(svna_f64_slopes){0}).never_zero;
}

static bool holds_part_of_object(const search *s, const child *c) {
    const unsigned sees = s->object->pass.sees;
    if (c->sign) return c->sign == HOLDS_NEGATIVE && c->f.facts & ZS_DEFINED && sees & ZS_SEES_BOUNDARY;
    return c->f.facts & ZS_DEFINED && (sees != ZS_SEES_ZEROS || c->f.facts & ZS_CONTINUOUS) &&
           c->slope_sum - fabs(c->f.centre) > c->f.doubt;
}

/* Divides the cells in view to a quarter of a pixel. */
static zs_status place_points(search *s, const child children[8]) {
    for (const child *c = children; c < children + 8; c++) {
        zs_point3 point;
        if (!c->is_in_box || c->sign || !find_point(s, c, &point)) continue;
        const double pixels = apparent_size(s, &point);
        if (pixels >= 0.25 && s->level < zs_deepest_level(3)) {
            if (pixels < 4 || !is_planar(c)) ZS_TRY(ZS_PUSH(s->children, c->key));
        } else if (pixels > 0 && !is_only_a_break(s, c)) {
            ZS_TRY(ZS_PUSH(s->object->wire_points, point));
        }
    }
    return ZS_OK;
}

/* ---- Confirmation drops empty cells before they are divided. For each cell it follows the few descendants
 * in which f is nearest to 0. ---- */

/* Whether to accept a zero with no proven sign change, as a ray would. In a solid, such a zero is usually two
 * coincident faces that cancel. */
static bool accepts_unproven(search *s, const child *c) {
    if (s->object->pass.sees == ZS_SEES_BOUNDARY)
        return s->level == zs_deepest_level(3) &&
               s->thinnest_radius < ldexp(s->engine->grid.root[0].hi, 2 - s->level);
    return s->level >= s->blocks.last_level + CONFIRM_LEVELS && !is_only_a_break(s, c);
}

static zs_status end_group(search *s) {
    const int count = s->group.is_proven || s->level == zs_deepest_level(3) ? 0 : s->group.count;
    for (int i = 0; i < count; i++) ZS_TRY(ZS_PUSH(s->children, s->group.best[i].key));
    return s->group.is_proven ? ZS_PUSH(s->proven, s->group.origin) : ZS_OK;
}

static zs_status confirm_cells(search *s, const child children[8]) {
    group *g = &s->group;
    const zs_cell origin = children->key >> 3 * (s->level - s->blocks.last_level);
    if (origin != g->origin) {
        ZS_TRY(end_group(s));
        g->origin = origin;
        g->count = g->is_proven = 0;
    }
    for (const child *c = children; c < children + 8 && !g->is_proven; c++) {
        if (!c->is_in_box || !find_point(s, c, &(zs_point3){{0}})) continue;
        g->is_proven = holds_part_of_object(s, c) || (!c->sign && accepts_unproven(s, c));
        if (c->sign) continue;
        int place = g->count < FOLLOWED ? g->count++ : FOLLOWED;
        for (; place > 0 && fabs(c->f.centre) < fabs(g->best[place - 1].f.centre); place--)
            g->best[place] = g->best[place - 1];
        g->best[place] = *c;
    }
    return ZS_OK;
}

/* ---- The search. ---- */

/* The search uses cubic cells. Its grid starts slightly before the box, so that no face or axis of the model
 * lies exactly between two cells. */
static zs_status open_engine(search *s, const zs_scene *scene, double pixel) {
    const zs_bounds box = s->box;
    const zs_engine *own = s->object->engine;
    zs_options options = zs_default_options();
    options.cell_size = fmin(fmax(1.25 * pixel, zs_bounds_longest_side(&box) / MOST_ACROSS),
                             zs_bounds_longest_side(&box) / 8);
    for (int k = 0; k < 3; k++) {
        options.lo[k] = box.lo[k] - (0.29 + 0.13 * k) * options.cell_size;
        options.hi[k] = box.hi[k];
    }
    options.dimension = 3;
    options.device = ZS_HOST;
    options.threads = scene->options.threads;
    if (s->object->analysis.needs_f64) options.precision = ZS_PRECISION_F64;
    ZS_TRY(zs_engine_open(&s->engine, own->backend->model, options, false));
    ZS_TRY(zs_engine_apply_settings(s->engine, &own->settings));
    s->method = zs_plan_rays(s->engine, options.cell_size / zs_bounds_magnitude(&box) / 4);
    /* Without an interval, a form cannot show that a square is never negative. */
    s->method.kind = ZS_KIND_AF1;
    return ZS_OK;
}

/* Runs the engine's own descent, whose pruned tapes then serve all deeper levels. */
static zs_status start(search *s) {
    s->level = s->blocks.level - 1 < PRUNED_LEVEL ? s->blocks.level - 1 : PRUNED_LEVEL;
    s->descent.rounding = s->method.rounding;
    for (int level = 0; level <= s->level; level++)
        ZS_TRY(zs_descent_step(s->engine, &s->descent, s->level + 1, NULL));
    const zs_cell_list list = s->descent.lists[ZS_LIST_ACTIVE];
    for (uint64_t i = 0; i < list.count; i++)
        ZS_TRY(ZS_PUSH(s->children, ((const zs_cell *)list.keys.data)[i]));
    return list.count ? zs_descent_prune(s->engine, &s->descent, s->level + 1) : ZS_OK;
}

static bool goes_on(const search *s) {
    return s->children.count && s->children.count < MOST_CELLS;
}

/* A wire is found if some part of it is a block or two away from anything thick. Small blocks take several
 * times as long, so they are used only for models that have a thin radius. */
static zs_status run(search *s, double pixel) {
    const int last = s->engine->grid.level, block_levels = s->thinnest_radius < 2 * pixel ? 2 : 4;
    s->blocks = (block_set){.level = last > block_levels ? last - block_levels : 1, .last_level = last};
    ZS_TRY(start(s));
    while (s->level < last && goes_on(s)) {
        ZS_TRY(descend(s, keep_candidates));
        ZS_TRY(keep_near_wires(&s->blocks, s->level, &s->children));
    }
    if (!goes_on(s)) return ZS_OK;
    s->method.precision = ZS_PRECISION_F64;
    ZS_TRY(zs_equation_init(&s->equation, s->engine->backend->model, &s->engine->settings));
    while (goes_on(s)) {
        s->group = (group){0};
        ZS_TRY(descend(s, confirm_cells));
        ZS_TRY(end_group(s));
    }
    s->object->analysis.has_wires = s->proven.count > 0;
    s->level = last;
    for (uint32_t i = 0; i < s->proven.count; i++) ZS_TRY(ZS_PUSH(s->children, s->proven.items[i]));
    while (goes_on(s)) ZS_TRY(descend(s, place_points));
    return ZS_OK;
}

zs_status zs_find_wires(const zs_scene *scene, zs_object *object, const zs_view *view, double pixel,
                        double thinnest_radius) {
    ZS_HEARTBEAT_SCOPE(scene->options.progress, scene->options.progress_user, -1, -1);
    object->analysis.has_wires = false;
    object->wire_points.count = 0;
    search s = {.object = object,
                .box = zs_object_box(object),
                .view = view,
                .thinnest_radius = thinnest_radius,
                .descent.level = -1,
                .forms = malloc((size_t)8 * PARENTS_A_BATCH * sizeof(zs_affine_bound64))};
    zs_status status = s.forms ? open_engine(&s, scene, pixel) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = run(&s, pixel);
    if (s.engine) zs_descent_reset(s.engine->backend, &s.descent);
    zs_equation_release(&s.equation);
    zs_engine_destroy(s.engine);
    free(s.blocks.blocks.items);
    free(s.blocks.table);
    free(s.forms);
    free(s.proven.items);
    free(s.parents.items);
    free(s.children.items);
    return status;
}

/* ---- Wires are drawn one pixel wide: each point becomes a hit for the ray that passes nearest. ---- */

/* Returns whether the pixel had no hit before. A wire has no visible sides, so its normal faces the eye. */
static bool draw_point(const zs_pass *pass, const double point[3], zs_hit *hits) {
    const zs_layer *layer = &pass->layer;
    double place[2], back[3];
    if (!(zs_project(&pass->view, point, place) > 0)) return false;
    const double x = round(place[0]) - layer->left, y = round(place[1]) - layer->top;
    if (!(x >= 0 && x < layer->width && y >= 0 && y < layer->height)) return false;
    zs_hit *hit = &hits[(size_t)y * (size_t)layer->width + (size_t)x];
    zs_subtract(pass->view.eye, point, back);
    const double depth = zs_length(back);
    const bool is_first = hit->outcome != ZS_HIT;
    if (depth < hit->depth)
        *hit = (zs_hit){
            .depth = depth,
            .outcome = ZS_HIT,
            .normal = {(float)(back[0] / depth), (float)(back[1] / depth), (float)(back[2] / depth)}};
    return is_first;
}

zs_status zs_draw_wires(zs_scene *scene, zs_object *object) {
    zs_backend *backend = zs_scene_backend(scene);
    const size_t count = (size_t)object->pass.layer.width * (size_t)object->pass.layer.height;
    zs_hit *hits = malloc(count * sizeof *hits);
    if (!hits) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) hits[i] = (zs_hit){.depth = ZS_FAR};
    for (uint32_t i = 0; i < object->wire_points.count; i++)
        scene->host_hits += draw_point(&object->pass, object->wire_points.items[i].at, hits);
    zs_status status = backend->ops->upload(backend, object->wire_hits.data, hits, count * sizeof *hits);
    if (status == ZS_OK) status = backend->ops->finish(backend);
    free(hits);
    return status;
}
