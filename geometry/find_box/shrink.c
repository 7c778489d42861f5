/* The second stage of finding a box: shrinks it by branch and bound, on all sides at once.
 *
 * The live cells always cover the solid, so their hull is an answer whenever the work stops. For each side a
 * heap gives the outermost cell. That cell is halved, and halves proven outside are dropped, until it ends
 * near a point known to be in the solid, or is too small to matter. */
#include <math.h>
#include <stdlib.h>

#include "geometry/find_box/stages.h"

/* What counts as near and as too small, in fractions of the hull's sides. */
#define NEAR 0x1p-6
#define SMALL 0x1p-10

typedef struct cell {
    zs_extent box;
    const zs_tape *tape;
    uint32_t depth;
    uint8_t tried; /* a bit for each side that it has been looked at for */
    bool live;
} cell;

typedef struct heap_item {
    double bound;
    uint32_t depth, cell;
} heap_item;

/* Of two cells with the same bound the deeper goes first, so that a flat face is probed at one place only. */
static bool before(const heap_item *a, const heap_item *b) {
    return a->bound != b->bound ? a->bound > b->bound : a->depth > b->depth;
}

#include "base/heap.inl"

typedef struct search {
    zs_sign_evaluator *e;
    int dimension;
    zs_extent *outer, *inner;
    ZS_ARRAY(cell) cells;
    heap heaps[6]; /* side 2 k is the high end of axis k. Cells that are not live leave when they come up. */
    ZS_ARRAY(void *) kept; /* the pruned tapes of cells */
    size_t spare_steps;
    zs_status status; /* a failure ends the search */
} search;

static double side_bound(const zs_extent *box, int side) {
    return side % 2 ? -box->lo[side / 2] : box->hi[side / 2];
}

static double width(const zs_extent *box, int axis) {
    return box->hi[axis] - box->lo[axis];
}

static double middle(const zs_extent *box, int axis) {
    return 0.5 * (box->lo[axis] + box->hi[axis]);
}

static void add_cell(search *s, cell c) {
    const uint32_t index = s->cells.count;
    if (s->status == ZS_OK) s->status = ZS_PUSH(s->cells, c);
    for (int side = 0; side < 2 * s->dimension && s->status == ZS_OK; side++)
        s->status = heap_push(&s->heaps[side], (heap_item){side_bound(&c.box, side), c.depth, index});
}

/* A lasting copy of a pruned tape while there is memory to spare, or else the one it came from. */
static const zs_tape *keep(search *s, const zs_tape *pruned, const zs_tape *whole) {
    zs_tape *copy = pruned->length <= s->spare_steps ? zs_tape_keep(pruned, whole) : NULL;
    if (!copy || ZS_PUSH(s->kept, copy) != ZS_OK) {
        free(copy);
        return whole;
    }
    s->spare_steps -= pruned->length;
    return copy;
}

static void add_to_inner(search *s, const zs_extent *box) {
    for (int k = 0; k < s->dimension; k++) {
        s->inner->lo[k] = fmin(s->inner->lo[k], box->lo[k]);
        s->inner->hi[k] = fmax(s->inner->hi[k], box->hi[k]);
    }
}

static zs_growth enclose(search *s, const zs_tape *tape, const zs_extent *box, zs_growth axes[3]) {
    for (int k = 0; k < 3; k++) axes[k] = zs_growth_of(box->lo[k], box->hi[k], 0);
    return zs_sign_evaluator_run(s->e, tape, axes, 0);
}

/* Whether the solid may meet the box. If so, its tape is in that slot of the evaluator. */
static bool may_hold_solid(search *s, const zs_tape *tape, const zs_extent *box, int slot) {
    zs_growth axes[3];
    const zs_growth f = enclose(s, tape, box, axes);
    if (zs_growth_is_outside(f)) return false;
    if (zs_growth_is_solid(f)) add_to_inner(s, box);
    return !zs_sign_evaluator_forms_exclude(s->e, zs_sign_evaluator_prune(s->e, tape, slot), axes);
}

/* Looks for the solid at one point of the cell's centre line, as far inward as would still settle that side.
 * The point may be beyond the cell, where its pruned tape is only a guess, so the whole tape confirms it. */
static void sample(search *s, const cell *c, int side) {
    const int axis = side / 2;
    const double depth = 0.9 * NEAR * width(s->outer, axis);
    zs_extent point;
    for (int k = 0; k < 3; k++) point.lo[k] = point.hi[k] = middle(&c->box, k);
    point.lo[axis] = point.hi[axis] = side % 2 ? c->box.lo[axis] + depth : c->box.hi[axis] - depth;
    zs_growth axes[3];
    if (zs_growth_is_solid(enclose(s, c->tape, &point, axes)) &&
        zs_growth_is_solid(enclose(s, &s->e->whole, &point, axes)))
        add_to_inner(s, &point);
}

static bool can_halve(const cell *c, int axis) {
    const double mid = middle(&c->box, axis);
    return c->tape->axes >> axis & 1 && c->box.lo[axis] < mid && mid < c->box.hi[axis];
}

/* The axis along which the cell is longest, in itself or as a share of the hull; -1 if none can be halved. */
static int longest_axis(const search *s, const cell *c, bool as_share) {
    int best = -1;
    double longest = 0;
    for (int k = 0; k < s->dimension; k++) {
        if (!can_halve(c, k)) continue;
        const double length = width(&c->box, k) / (as_share ? width(s->outer, k) : 1);
        if (best < 0 || length > longest) {
            best = k;
            longest = length;
        }
    }
    return best;
}

/* Replaces a cell by its halves. Returns false if it leaves the cell as it is. */
static bool halve(search *s, uint32_t index, int axis, bool only_if_one_drops) {
    const cell whole = s->cells.items[index];
    cell halves[2] = {{.box = whole.box, .depth = whole.depth + 1},
                      {.box = whole.box, .depth = whole.depth + 1}};
    halves[0].box.hi[axis] = halves[1].box.lo[axis] = middle(&whole.box, axis);
    for (int i = 0; i < 2; i++) halves[i].live = may_hold_solid(s, whole.tape, &halves[i].box, i);
    if (only_if_one_drops && halves[0].live && halves[1].live) return false;
    s->cells.items[index].live = false;
    for (int i = 0; i < 2; i++) {
        if (!halves[i].live) continue;
        halves[i].tape = keep(s, s->e->pruned[i], whole.tape);
        add_cell(s, halves[i]);
    }
    return true;
}

static bool is_settled(const search *s, int side) {
    return side_bound(s->outer, side) - side_bound(s->inner, side) <= NEAR * width(s->outer, side / 2);
}

/* Works on the outermost cell of a side. Returns false if there is nothing to do there at present.
 *
 * Cells take the hull's proportions, which suits a rod. Two other cuts are made whenever they add no cell:
 * across a long cell, which would blur a small part in a long hull, and parallel to the side. */
static bool refine(search *s, int side) {
    if (is_settled(s, side)) return false;
    const uint32_t index = s->heaps[side].items[0].cell;
    cell *c = &s->cells.items[index];
    const int own = side / 2, axis = longest_axis(s, c, true), longest = longest_axis(s, c, false);
    if (!(c->tried >> side & 1)) {
        c->tried |= 1u << side;
        sample(s, c, side);
        if (axis < 0 || is_settled(s, side)) return true;
        if (width(&c->box, longest) > 4 * width(&c->box, axis) && halve(s, index, longest, true)) return true;
        const bool thick = width(&c->box, own) > SMALL * width(s->outer, own) && can_halve(c, own);
        if (own != axis && thick && halve(s, index, own, true)) return true;
    }
    return axis >= 0 && width(&c->box, axis) > SMALL * width(s->outer, axis) && halve(s, index, axis, false);
}

/* Brings live cells to the tops of the heaps, and *outer up to date. False if none is left. */
static bool update_hull(search *s) {
    bool any = true;
    for (int side = 0; side < 2 * s->dimension; side++) {
        heap *h = &s->heaps[side];
        while (h->count && !s->cells.items[h->items[0].cell].live) heap_pop(h);
        any = h->count;
        const double bound = any ? h->items[0].bound : -INFINITY;
        if (side % 2)
            s->outer->lo[side / 2] = -bound;
        else
            s->outer->hi[side / 2] = bound;
    }
    return any;
}

static void start_cell(search *s, zs_extent box) {
    const zs_tape *tape = &s->e->whole;
    if (may_hold_solid(s, tape, &box, 0))
        add_cell(s, (cell){.box = box, .tape = keep(s, s->e->pruned[0], tape), .live = true});
}

/* Makes cells of what lies in *rest beyond each side of the box in turn, and leaves the remainder. */
static void peel(search *s, zs_extent *rest, const zs_extent *box) {
    for (int side = 0; side < 2 * s->dimension; side++) {
        const int k = side / 2;
        const double cut = side % 2 ? box->lo[k] : box->hi[k];
        if (!(rest->lo[k] < cut && cut < rest->hi[k])) continue;
        zs_extent layer = *rest;
        if (side % 2)
            layer.hi[k] = rest->lo[k] = cut;
        else
            layer.lo[k] = rest->hi[k] = cut;
        start_cell(s, layer);
    }
}

/* Halving a long union's cells would run all of its parts many times over. So the first cells are what lies
 * around the parts' boxes, a thin layer within that, which few parts reach, and the core. */
static void start_cells(search *s) {
    const zs_parts *parts = &s->e->parts;
    zs_extent rest = *s->outer, hull = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < parts->list.count; i++)
        for (int k = 0; k < 3; k++) {
            hull.lo[k] = fmin(hull.lo[k], parts->list.items[i].lo[k]);
            hull.hi[k] = fmax(hull.hi[k], parts->list.items[i].hi[k]);
        }
    for (int layer = 0; layer < 2 && parts->list.count; layer++) {
        zs_extent box;
        for (int k = 0; k < 3; k++) {
            const double margin = (layer ? -2 * NEAR : SMALL) * width(&hull, k);
            box.lo[k] = hull.lo[k] - margin;
            box.hi[k] = hull.hi[k] + margin;
        }
        peel(s, &rest, &box);
    }
    start_cell(s, rest);
}

static zs_status run(search *s) {
    const zs_tape *tape = &s->e->whole;
    s->e->most_work = s->e->work + 500000 * (uint64_t)s->e->arcs + 400 * (uint64_t)zs_tape_value_count(tape);
    s->e->narrow = 0.4; /* below that, halving a cell gains more for the work */
    const int sides = 2 * s->dimension;
    start_cells(s);
    for (int side = 0, idle = 0; s->status == ZS_OK && update_hull(s) && idle < sides && !s->e->cancelled &&
                                 s->e->work < s->e->most_work;
         side = (side + 1) % sides) {
        idle = refine(s, side) ? 0 : idle + 1;
        s->e->work += 20;
    }
    return s->status;
}

zs_status zs_shrink_box(zs_sign_evaluator *e, int dimension, zs_extent *outer, zs_extent *inner) {
    *inner = (zs_extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    search s = {.e = e,
                .dimension = dimension,
                .outer = outer,
                .inner = inner,
                .spare_steps = 1000000 + 24 * (size_t)zs_tape_value_count(&e->whole)};
    const zs_status status = run(&s);
    for (size_t i = 0; i < s.kept.count; i++) free(s.kept.items[i]);
    for (int side = 0; side < 6; side++) free(s.heaps[side].items);
    free(s.cells.items);
    free((void *)s.kept.items);
    return status;
}
