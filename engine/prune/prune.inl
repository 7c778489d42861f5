/* Prunes the tape of a cell's parent to give the cell's own (after Keeter, "Massively Parallel Rendering of
 * Complex Closed-Form Implicit Surfaces", 2020). Both back ends run this body over svna's scalar primitives.
 *
 * A large union has an index, which is a box around each part. A part that is small beside the cell is kept
 * or dropped whole, so its box stays true of it. It is not even evaluated if its box is far from the cell.
 *
 * A thread group takes one cell and divides the links of each wave among its threads. The group is a block on
 * the GPU, and one thread on the CPU. The includer defines
 *     ZS_GROUP_SIZE, ZS_GROUP_THREAD, zs_group_sync()
 *     zs_group_scan(own, &all)       returns the sum over the lower threads, and stores the sum over all
 *     zs_group_broadcast(value)      returns the value that thread 0 passed
 *     zs_group_max(p, value), zs_group_min(p, value)         atomic within the group, on scratch memory
 *     zs_counter_add(p, value), zs_counter_max(p, value)     atomic across groups; add returns the old value
 *     zs_publish(p, pointer)         a store that several groups may make, all of the same value
 *     ZS_ITS_OPS, ZS_HAS_OP(op)      a list of operations, and whether the tape may hold one of them */
#include "geometry/eval/prune_rules.inl"

#ifndef ZS_EACH
#define ZS_EACH(i, begin, end) for (uint32_t i = (begin) + ZS_GROUP_THREAD; i < (end); i += ZS_GROUP_SIZE)

/* What happens to a link. A dead link is unused and an alias is replaced by an operand, so neither is on the
 * new tape. A copy is an alias that stays because it manages AA's symbols. */
enum { ZS_DEAD, ZS_ALIAS, ZS_COPY, ZS_KEPT };

/* How a link is treated: by the rules, or as one of a whole part, which is near or far. */
enum { ZS_BY_RULES, ZS_NEAR_PART, ZS_FAR_PART };

/* An instruction of the new tape. An array of these is in execution order. */
typedef struct zs_scheduled_link {
    uint32_t link, in[3];               /* Operands are numbered in execution order. */
    uint32_t last_use, slot, free_slot; /* Across the array, free_slot forms the stack of free slots. */
} zs_scheduled_link;
#endif

/* The pruner's state for one link of the parent's tape. */
typedef struct SV(link_state) {
    SV(interval) value;
    SV(real) window_lo, window_hi; /* Its window (see prune_rules.inl), empty while nothing uses it. */
    uint32_t target;               /* The value that an alias or a copy stands for. */
    uint32_t new_index, order;     /* Its positions on the new tape, in wave order and in execution order. */
    uint8_t action, required; /* A link is required if the result needs it whatever each choice selects. */
    uint8_t treatment;
} SV(link_state);

typedef struct SV(pruner) {
    const zs_prune_job *job;
    const SV(constant) * constants;
    const zs_link *links;
    uint32_t count, first;
    SV(interval) x, y, z;
    SV(link_state) * states;
    zs_scheduled_link *schedule;
    /* For the index. */
    SV(real) lo[3], hi[3]; /* The cell, widened by more than ZS_PART_SKEW of its coordinates. */
    SV(real) whole_size;   /* A part whose box is no longer than this stays whole. */
    SV(real) reach;        /* A part whose value is above this is far. */
} SV(pruner);

ZS_INLINE SV(interval) SV(value_of)(const SV(pruner) * p, uint32_t value) {
    if (value >= p->first) return p->states[value - p->first].value;
    if (value >= 3) return SV(constant_operand)(&p->constants[value - 3]).bounds;
    return value == 0 ? p->x : value == 1 ? p->y : p->z;
}

/* Returns a link's integer argument. A copy is written as a first power, so its argument is 1. */
ZS_INLINE int SV(integer_of)(const SV(pruner) * p, const zs_link *link) {
    const zs_instruction *source = &p->job->steps[link->source];
    return source->op == link->op ? source->integer : 1;
}

ZS_INLINE SV(real) SV(longest_side)(const zs_prune_job *job) {
    SV(real) half = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) if (k < job->dimension) half =
        SV(max)(SV(frame_axis)(&job->frame, k)->half, half);
    return SV(add)(half, half);
}

/* whole_size halves on each level, so a part that stays whole here has done so on all levels above. `reach`
 * is a guess at the exact range, on which no proof depends. */
ZS_INLINE void SV(prepare_index)(SV(pruner) * p, double parent_range) {
    const SV(interval) sides[3] = {p->x, p->y, p->z};
    SV(real) size = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) size = SV(max)(SV(max)(-sides[k].lo, sides[k].hi), size);
    const SV(real) margin = SV(mul_up)(size, SVNA_K(0x1p-29));
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        p->lo[k] = SV(sub_down)(sides[k].lo, margin);
        p->hi[k] = SV(add_up)(sides[k].hi, margin);
    }
    p->whole_size = SV(mul)(SV(longest_side)(p->job), SVNA_K(2));
    const double range = p->job->exact_range_factor * (double)p->whole_size;
    p->reach = (SV(real))(range < parent_range ? range : parent_range);
}

/* Returns a link's treatment. If it is a whole part's root, *least may get a lower bound on its value. The
 * gap has one rounding, which the slope allows for. */
ZS_INLINE int SV(consult_index)(const SV(pruner) * p, const zs_link *link, SV(real) * least) {
    const uint32_t part = p->job->part_of ? p->job->part_of[link->source] : 0;
    if (!part) return ZS_BY_RULES;
    const zs_part_box box = p->job->boxes[part - 1];
    SV(real) gap = 0, size = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        gap = SV(max)(SV(max)(SV(sub)(SV(normal_below)(box.lo[k]), p->hi[k]),
                              SV(sub)(p->lo[k], SV(normal_above)(box.hi[k]))),
                      gap);
        size = SV(max)(SV(sub)(box.hi[k], box.lo[k]), size);
    }
    if (size > p->whole_size) return ZS_BY_RULES;
    gap = SV(flushed)(gap);
    if (link->source == box.root && gap > 0) *least = SV(mul_down)(gap, box.slope);
    return SV(mul)(gap, box.slope) > p->reach ? ZS_FAR_PART : ZS_NEAR_PART;
}

/* A far part gets only the bound of its box, unless this is a second pass and the first has used it. Only a
 * part's root is read from outside it, and the root is defined everywhere. */
ZS_INLINE void SV(enclose_links)(const SV(pruner) * p, int again) {
    for (uint32_t begin = 0, end; begin < p->count; begin = end) {
        end = p->links[begin].end;
        ZS_EACH(i, begin, end) {
            const zs_link link = p->links[i];
            SV(link_state) *state = &p->states[i];
            SV(real) least = -SV(infinity)();
            int treatment = SV(consult_index)(p, &link, &least);
            if (treatment == ZS_FAR_PART && again && state->action != ZS_DEAD) treatment = ZS_NEAR_PART;
            state->treatment = (uint8_t)treatment;
            state->window_lo = SV(infinity)();
            state->window_hi = -SV(infinity)();
            state->action = ZS_DEAD;
            state->required = 0;
            if (treatment == ZS_FAR_PART) {
                state->value = SV(interval_of)(least, SV(infinity)());
                continue;
            }
            const SV(interval) a = SV(value_of)(p, link.in[0]), b = SV(value_of)(p, link.in[1]);
            switch (link.op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code:                                                                                       \
        if (ZS_HAS_OP(ZS_OP_##code))                                                                         \
            state->value = SVNA_CALL_##shape(SV(interval_##name), a, b, SV(value_of)(p, link.in[2]),         \
                                             SV(integer_of)(p, &link));                                      \
        break;
                ZS_ITS_OPS(CASE)
#undef CASE
            }
            if (least > state->value.lo) state->value.lo = least;
        }
        zs_group_sync();
    }
}

ZS_INLINE void SV(mark_used)(const SV(pruner) * p, uint32_t value, SV(interval) window, int required) {
    if (value < p->first) return;
    SV(link_state) *state = &p->states[value - p->first];
    zs_group_min(&state->window_lo, window.lo);
    zs_group_max(&state->window_hi, window.hi);
    if (required) state->required = 1;
}

/* Keeps a link of a whole part, and all of its operands' values. The state after the last link records that a
 * far part is used. */
ZS_INLINE void SV(keep_whole)(const SV(pruner) * p, const zs_link *link, SV(link_state) * state) {
    state->action = ZS_KEPT;
    if (state->treatment == ZS_FAR_PART) p->states[p->count].required = 1;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        if (k && link->in[k] == link->in[0]) continue;
        SV(mark_used)
        (p, link->in[k], SV(interval_of)(-SV(infinity)(), SV(infinity)()),
         state->required && !zs_op_is_choice(link->op));
    }
}

ZS_INLINE void SV(decide_link)(const SV(pruner) * p, uint32_t i) {
    SV(link_state) *state = &p->states[i];
    if (state->window_lo > state->window_hi) return;
    const zs_link link = p->links[i];
    if (state->treatment != ZS_BY_RULES) {
        SV(keep_whole)(p, &link, state);
        return;
    }
    SV(interval) in[3];
    unsigned constants = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        in[k] = SV(value_of)(p, link.in[k]);
        constants |= (unsigned)zs_value_is_constant(link.in[k], p->first) << k;
    }
    const SV(ruling) ruling = SV(rule_on)(link.op, in, constants, state->value,
                                          SV(interval_of)(state->window_lo, state->window_hi));
    if (ruling.alone >= 0) {
        state->action = link.manages_symbols ? ZS_COPY : ZS_ALIAS;
        state->target = ruling.alone == 0 ? link.in[0] : ruling.alone == 1 ? link.in[1] : link.in[2];
        SV(mark_used)(p, state->target, ruling.window[0], state->required);
        return;
    }
    state->action = ZS_KEPT;
    /* An operand equal to the first is either unused by the operation or has the same window, so it is
     * skipped. The exceptions are the distance of a blend and the branches of a selection. */
    const int required = state->required && !zs_op_is_choice(link.op);
    SV(mark_used)(p, link.in[0], ruling.window[0], required);
    const int selects = link.op == ZS_OP_SELECT;
    if (link.in[1] != link.in[0] || selects) SV(mark_used)(p, link.in[1], ruling.window[1], required);
    if (link.in[2] != link.in[0] || selects || link.op == ZS_OP_SMOOTH_MIN || link.op == ZS_OP_SMOOTH_MAX)
        SV(mark_used)(p, link.in[2], ruling.window[2], required);
}

ZS_INLINE void SV(decide_links)(const SV(pruner) * p, uint32_t result, SV(real) exact_range) {
    if (ZS_GROUP_THREAD == 0) SV(mark_used)(p, result, SV(interval_of)(-exact_range, exact_range), 1);
    zs_group_sync();
    for (uint32_t end = p->count, begin; end; end = begin) {
        begin = p->links[end - 1].begin;
        ZS_EACH(i, begin, end) SV(decide_link)(p, i);
        zs_group_sync();
    }
}

/* Follows a chain of aliases. Other threads may be shortening it, but every target leads to the same end. */
ZS_INLINE uint32_t SV(resolve)(const SV(pruner) * p, uint32_t value) {
    while (value >= p->first && p->states[value - p->first].action == ZS_ALIAS)
        value = *(volatile uint32_t *)&p->states[value - p->first].target;
    return value;
}

ZS_INLINE uint32_t SV(operand_of)(const SV(pruner) * p, uint32_t i, int k) {
    return SV(resolve)(p, p->states[i].action == ZS_COPY ? p->states[i].target : p->links[i].in[k]);
}

/* Returns the start of the range of links that a thread of the group renumbers. */
ZS_INLINE uint32_t SV(range_start)(const SV(pruner) * p, uint32_t rank) {
    const uint32_t start = (p->count + ZS_GROUP_SIZE - 1) / ZS_GROUP_SIZE * rank;
    return start < p->count ? start : p->count;
}

/* Computes the cost of the new tape, and returns its length. */
ZS_INLINE uint32_t SV(summarise_cost)(const SV(pruner) * p, zs_cost_summary *summary) {
    uint64_t counts = 0, costs = 0; /* Each packs two 32-bit sums. */
    ZS_EACH(i, 0, p->count) {
        const SV(link_state) *state = &p->states[i];
        if (state->action < ZS_COPY) continue;
        const uint64_t kept = state->action == ZS_KEPT, cost = kept ? p->links[i].cost : 1;
        counts += 1 + ((kept & (uint64_t)zs_op_is_choice(p->links[i].op)) << 32);
        costs += cost + (state->required ? 0 : cost << 32);
    }
    zs_group_scan(counts, &counts);
    zs_group_scan(costs, &costs);
    summary->cost = (uint32_t)costs;
    summary->optional = (uint32_t)(costs >> 32);
    summary->choices = (uint32_t)(counts >> 32);
    return (uint32_t)counts;
}

/* Numbers the surviving links in wave order and in execution order, preserving both orders. */
ZS_INLINE void SV(renumber)(const SV(pruner) * p) {
    const uint32_t begin = SV(range_start)(p, ZS_GROUP_THREAD), end = SV(range_start)(p, ZS_GROUP_THREAD + 1);
    uint64_t own = 0, all;
    for (uint32_t i = begin; i < end; i++)
        own += (p->states[i].action >= ZS_COPY) +
               ((uint64_t)(p->states[p->links[i].order].action >= ZS_COPY) << 32);
    const uint64_t before = zs_group_scan(own, &all);
    uint32_t new_index = (uint32_t)before, order = (uint32_t)(before >> 32);
    for (uint32_t i = begin; i < end; i++) {
        SV(link_state) *state = &p->states[i];
        state->new_index = new_index;
        new_index += state->action >= ZS_COPY;
        if (state->action == ZS_ALIAS) *(volatile uint32_t *)&state->target = SV(resolve)(p, state->target);
        const uint32_t link = p->links[i].order;
        if (p->states[link].action < ZS_COPY) continue;
        p->schedule[order].link = link;
        p->schedule[order].last_use = 0;
        p->states[link].order = order++;
    }
    if (ZS_GROUP_THREAD == 0) p->states[p->count].new_index = (uint32_t)all;
    zs_group_sync();
}

ZS_INLINE uint32_t SV(new_value)(const SV(pruner) * p, uint32_t value) {
    return value < p->first ? value : p->first + p->states[value - p->first].new_index;
}

ZS_INLINE void SV(write_links)(const SV(pruner) * p, zs_link *links) {
    ZS_EACH(i, 0, p->count) {
        const SV(link_state) *state = &p->states[i];
        if (state->action < ZS_COPY) continue;
        zs_link link = p->links[i];
        SVNA_UNROLL for (int k = 0; k < 3; k++) link.in[k] = SV(new_value)(p, SV(operand_of)(p, i, k));
        link.begin = p->states[link.begin].new_index;
        link.end = p->states[link.end].new_index;
        link.order = p->states[p->schedule[state->new_index].link].new_index;
        if (state->action == ZS_COPY) {
            link.op = ZS_OP_POWI;
            link.cost = 1;
        }
        links[state->new_index] = link;
    }
}

/* Assigns slots as zs_tape_assign_slots does, and returns their number. That is at most the number that the
 * parent's tape needs, because wherever a value is live, it or one of its aliases was live there too. */
ZS_INLINE uint32_t SV(assign_slots)(const SV(pruner) * p, uint32_t length) {
    zs_scheduled_link *schedule = p->schedule;
    uint32_t slots = 0, free_count = 0;
    for (uint32_t t = 0; t < length; t++) {
        const uint32_t in[3] = {schedule[t].in[0], schedule[t].in[1], schedule[t].in[2]};
        schedule[t].slot = free_count ? schedule[--free_count].free_slot : 3 + slots++;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            if (in[k] < p->first || (k > 0 && in[k] == in[0]) || (k > 1 && in[k] == in[1])) continue;
            const zs_scheduled_link *operand = &schedule[in[k] - p->first];
            if (operand->last_use == t) schedule[free_count++].free_slot = operand->slot;
        }
    }
    return slots;
}

ZS_INLINE uint8_t SV(axes_of)(const SV(pruner) * p, uint32_t value) {
    if (value < p->first) return (uint8_t)(value < 3 ? 1u << value : 0);
    return p->job->steps[p->links[p->schedule[value - p->first].link].source].axes;
}

ZS_INLINE unsigned SV(route_of)(const SV(pruner) * p, uint32_t t) {
    const zs_scheduled_link *order = &p->schedule[t];
    const int op = p->states[order->link].action == ZS_COPY ? ZS_OP_POWI : p->links[order->link].op;
    return zs_route(op, 0, order->in, t ? p->first + t - 1 : ~0u, p->first);
}

/* Writes the interpreter's steps; the last, if any, gives the result. Only thread 0 gets the program. */
ZS_INLINE zs_program SV(write_steps)(const SV(pruner) * p, uint32_t length, uint32_t result,
                                     zs_instruction *steps) {
    ZS_EACH(t, 0, length) {
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            uint32_t value = SV(operand_of)(p, p->schedule[t].link, k);
            if (value >= p->first) {
                value = p->first + p->states[value - p->first].order;
                zs_group_max(&p->schedule[value - p->first].last_use, t);
            }
            p->schedule[t].in[k] = value;
        }
    }
    zs_group_sync();
    zs_program program = {steps, length, zs_operand_for(result), 0, 0, 0};
    if (ZS_GROUP_THREAD == 0) {
        program.slots = SV(assign_slots)(p, length);
        program.axes = SV(axes_of)(p, length ? p->first + length - 1 : result);
        if (length) program.result_slot = p->schedule[length - 1].slot;
    }
    zs_group_sync();
    ZS_EACH(t, 0, length) {
        const zs_scheduled_link order = p->schedule[t];
        const zs_link *link = &p->links[order.link];
        zs_instruction step = p->job->steps[link->source];
        if (p->states[order.link].action == ZS_COPY || link->op != step.op) {
            step.op = ZS_OP_POWI;
            step.integer = 1;
        }
        step.paired = 0; /* The other instruction of the pair may have been removed or changed. */
        const int stores = order.last_use > t + 1 || (t + 1 < length && SV(route_of)(p, t + 1) & ZS_REREADS);
        step.route = (uint8_t)(SV(route_of)(p, t) | (stores ? ZS_STORES : 0));
        step.out = order.slot;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            step.in[k] = order.in[k] < p->first ? zs_operand_for(order.in[k])
                                                : p->schedule[order.in[k] - p->first].slot;
            step.in_axes[k] = SV(axes_of)(p, order.in[k]);
        }
        steps[t] = step;
    }
    return program;
}

/* Gives *region, which starts as a copy of its parent, the pruned tape if that is much shorter. Sharing the
 * parent's tape otherwise saves memory and keeps neighbours together in SIMD lanes. Returns whether the
 * region stays open. */
ZS_INLINE int SV(adopt_tape)(const SV(pruner) * p, int level, SV(real) exact_range, zs_region *region) {
    const zs_prune_job *job = p->job;
    const int top = zs_top_level(job->dimension);
    zs_cost_summary summary;
    const uint32_t length = SV(summarise_cost)(p, &summary);
    const int gains = summary.cost < (length > 1024 ? region->cost / 2 : region->cost - region->cost / 4);
    /* Above zs_top_level, a tape gets steps only if it is too long for each cell of that level to copy. */
    const int needs_steps =
        (level >= top || length > 1 << 14) && (gains || region->program.length != region->link_count);
    region->no_gain_count = gains ? 0 : region->no_gain_count + (level >= zs_shallow_level(job->dimension));
    const int open = level < top || zs_stays_open(summary, job->dimension, level, region->no_gain_count);
    if (!gains && !needs_steps) return open;

    const uint64_t size = (uint64_t)length * (unsigned)(open + needs_steps);
    const uint64_t start =
        zs_group_broadcast(ZS_GROUP_THREAD == 0 ? zs_counter_add(&job->stats->used, size) : 0);
    if (start + size > job->room) return 0;
    SV(renumber)(p);
    const uint32_t result = SV(resolve)(p, region->result);
    zs_link *links = job->arena + start;
    if (open) SV(write_links)(p, links);
    if (needs_steps)
        region->program = SV(write_steps)(p, length, result, (zs_instruction *)(links + (open ? length : 0)));
    region->links = links;
    region->link_count = length;
    region->result = SV(new_value)(p, result);
    region->cost = summary.cost;
    region->program.exact_range = exact_range;
    return open;
}

ZS_INLINE SV(interval) SV(cell_side)(const zs_prune_job *job, uint64_t key, int axis, int *in_box) {
    if (axis >= job->dimension) return SV(interval_of)(0, 0);
    const uint64_t parent = zs_parent_index(key >> job->dimension, job->dimension, axis),
                   second = key >> axis & 1;
    *in_box &= 2 * parent + second <= job->frame.last[axis];
    const SV(axis) *along = SV(frame_axis)(&job->frame, axis);
    const SV(interval) side =
        SV(child_operand)(along, axis, SV(parent_offset)(&job->frame, job->dimension, parent),
                          (SV(real))second)
            .bounds;
    if (job->exact_range_factor == 0) return side;
    /* The margin keeps both branches of a kink that lies on the cell's face. */
    return SV(interval_narrow)(SV(box_side)(along), SV(sub_down)(side.lo, SV(tiny)()),
                               SV(add_up)(side.hi, SV(tiny)()));
}

/* Any exact range up to the parent's, `most`, is sound. Rounding cannot exceed `most`, which is a number of
 * this precision or a narrower one, because precision never decreases with depth. In a cell with many parts f
 * may vary little, although it is as steep as a distance, so its width counts as at least a side. */
ZS_INLINE SV(real) SV(choose_exact_range)(const zs_prune_job *job, SV(interval) f, double most) {
    const SV(real) width = SV(max)(SV(sub)(f.hi, f.lo), SV(longest_side)(job));
    const double wanted = job->exact_range_factor == 0 ? 0 : job->exact_range_factor * (double)width;
    return SV(flushed)((SV(real))(wanted < most ? wanted : most));
}

/* Builds the region of one of the job's cells if its parent is open. zs_prune_scratch sizes `scratch`. */
ZS_INLINE void SV(prune_cell)(const zs_prune_job *job, const SV(constant) * constants, uint64_t cell,
                              void *scratch) {
    const int dimension = job->dimension, stride = zs_region_stride(dimension),
              level = job->regions.deepest + stride;
    const unsigned children = 1u << dimension * stride;
    const int shift = dimension * job->keys_below;
    const uint64_t key = level > zs_top_level(dimension)
                             ? job->keys[cell] >> shift
                             : job->keys[cell >> dimension] << dimension | (cell & ((1u << dimension) - 1));
    if (shift && cell && job->keys[cell - 1] >> shift == key) return;
    zs_region *parent = zs_region_around(job->regions, dimension, key, level, 0);
    if (parent->open_index == ZS_NOT_OPEN) return;
    zs_region region = {parent->program, parent->links, parent->link_count, parent->result,       0,
                        ZS_NOT_OPEN,     parent->cost,  ZS_OUTSIDE,         parent->no_gain_count};
    int in_box = 1;
    const SV(interval) x = SV(cell_side)(job, key, 0, &in_box), y = SV(cell_side)(job, key, 1, &in_box),
                       z = SV(cell_side)(job, key, 2, &in_box);
    SV(link_state) *states = (SV(link_state) *)scratch;
    SV(pruner)
    p = {job,
         constants,
         region.links,
         region.link_count,
         job->first_result,
         x,
         y,
         z,
         states,
         (zs_scheduled_link *)(states + region.link_count + 1),
         {0, 0, 0},
         {0, 0, 0},
         0,
         0};
    if (job->part_of) SV(prepare_index)(&p, parent->program.exact_range);
    if (ZS_GROUP_THREAD == 0) states[p.count].required = 0;
    /* Where a far part is used, as in a blend or an offset, its true range may allow more pruning. */
    SV(real) exact_range = 0;
    const int passes = in_box ? 2 : 0;
    int listed = 0;
    SVNA_NO_UNROLL for (int again = 0; again < passes; again++) {
        SV(enclose_links)(&p, again);
        const SV(interval) f = SV(value_of)(&p, region.result);
        region.verdict = SV(interval_is_outside)(f) ? ZS_OUTSIDE : SV(interval_is_inside)(f) ? ZS_INSIDE : 0;
        listed = region.verdict != ZS_OUTSIDE || level > zs_top_level(dimension);
        if (!listed) break;
        exact_range = SV(choose_exact_range)(job, f, parent->program.exact_range);
        SV(decide_links)(&p, region.result, exact_range);
        if (!states[p.count].required) break;
    }
    const int open = listed && SV(adopt_tape)(&p, level, exact_range, &region);
    zs_group_sync(); /* All threads must be done with the scratch before it is reused. */
    if (ZS_GROUP_THREAD != 0) return;
    zs_prune_stats *stats = job->stats;
    if (open) {
        region.open_index = zs_counter_add(&stats->open, 1u);
        zs_counter_add(&stats->open_links, region.link_count);
        zs_counter_max(&stats->longest, region.link_count);
    }
    if (listed) {
        zs_counter_add(&stats->visited, 1);
        zs_counter_add(&stats->cost, region.cost);
        zs_counter_max(&stats->slots, region.program.slots);
        if (!open) zs_counter_max(&stats->longest_closed, region.link_count);
    }
    zs_region *siblings = job->children + (uint64_t)parent->open_index * children;
    siblings[key & (children - 1)] = region;
    zs_publish(&parent->children, siblings);
}
