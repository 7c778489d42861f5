/* From the tape of a cell's parent to the cell's own (after Keeter, "Massively Parallel Rendering of Complex
 * Closed-Form Implicit Surfaces", 2020). A body over svna's scalar primitives, run by both back ends.
 *
 * A team of threads takes one cell, and shares out the links of each wave: a block on the GPU, and one thread
 * on the CPU. The includer defines
 *     ZS_TEAM_SIZE, ZS_TEAM_RANK, zs_team_sync()
 *     zs_team_scan(own, &all)     the sum over the lower ranks, and over all
 *     zs_team_share(value)        what rank 0 passed
 *     zs_team_raise(p, value), zs_team_lower(p, value)     on scratch memory, from all the team at once
 *     zs_tally_add(p, value), zs_tally_raise(p, value)     from all teams at once; the first returns the old
 *     zs_publish(p, pointer)      a store that several teams may make, of one value
 *     ZS_ITS_OPS, ZS_HAS_OP(op)   a list of operations, and whether the tape may hold one of them */
#include "geometry/eval/prune_rules.inl"

#ifndef ZS_EACH
#define ZS_EACH(i, begin, end) for (uint32_t i = (begin) + ZS_TEAM_RANK; i < (end); i += ZS_TEAM_SIZE)

/* The first two leave nothing on the new tape. A copy is an alias that must still manage AA's symbols. */
enum { ZS_DEAD, ZS_ALIAS, ZS_COPY, ZS_KEPT };

/* An instruction of the new tape, in the order in which they run. */
typedef struct zs_turn {
    uint32_t link, in[3]; /* operands are numbered by their turns */
    uint32_t last_use, slot, spare;
} zs_turn;
#endif

/* What is known of a link of the parent's tape. */
typedef struct SV(note) {
    SV(interval) value;
    SV(real) below, above; /* its window; empty while nothing uses it */
    uint32_t target;       /* the value that an alias or a copy takes */
    uint32_t place, turn;  /* on the new tape */
    uint8_t fate, certain; /* certain: the result needs it, whatever is chosen */
} SV(note);

typedef struct SV(pruner) {
    const zs_prune_job *job;
    const SV(constant) * constants;
    const zs_link *links;
    uint32_t count, first;
    SV(interval) x, y, z;
    SV(note) * notes;
    zs_turn *turns;
} SV(pruner);

ZS_INLINE SV(interval) SV(value_of)(const SV(pruner) * p, uint32_t value) {
    if (value >= p->first) return p->notes[value - p->first].value;
    if (value >= 3) return SV(constant_operand)(&p->constants[value - 3]).bounds;
    return value == 0 ? p->x : value == 1 ? p->y : p->z;
}

/* A copy is a first power. */
ZS_INLINE int SV(integer_of)(const SV(pruner) * p, const zs_link *link) {
    const zs_instruction *source = &p->job->steps[link->source];
    return source->op == link->op ? source->integer : 1;
}

ZS_INLINE void SV(enclose_links)(const SV(pruner) * p) {
    for (uint32_t begin = 0, end; begin < p->count; begin = end) {
        end = p->links[begin].end;
        ZS_EACH(i, begin, end) {
            const zs_link link = p->links[i];
            const SV(interval) a = SV(value_of)(p, link.in[0]), b = SV(value_of)(p, link.in[1]);
            SV(note) *note = &p->notes[i];
            switch (link.op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code:                                                                                       \
        if (ZS_HAS_OP(ZS_OP_##code))                                                                         \
            note->value = SVNA_CALL_##shape(SV(interval_##name), a, b, SV(value_of)(p, link.in[2]),          \
                                            SV(integer_of)(p, &link));                                       \
        break;
                ZS_ITS_OPS(CASE)
#undef CASE
            }
            note->below = SV(infinity)();
            note->above = -SV(infinity)();
            note->fate = ZS_DEAD;
            note->certain = 0;
        }
        zs_team_sync();
    }
}

ZS_INLINE void SV(use)(const SV(pruner) * p, uint32_t value, SV(interval) window, int certain) {
    if (value < p->first) return;
    SV(note) *note = &p->notes[value - p->first];
    zs_team_lower(&note->below, window.lo);
    zs_team_raise(&note->above, window.hi);
    if (certain) note->certain = 1;
}

ZS_INLINE void SV(decide_link)(const SV(pruner) * p, uint32_t i) {
    SV(note) *note = &p->notes[i];
    if (note->below > note->above) return;
    const zs_link link = p->links[i];
    SV(interval) in[3];
    unsigned constants = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        in[k] = SV(value_of)(p, link.in[k]);
        constants |= (unsigned)zs_value_is_constant(link.in[k], p->first) << k;
    }
    const SV(ruling) ruling =
        SV(rule_on)(link.op, in, constants, note->value, SV(interval_of)(note->below, note->above));
    if (ruling.alone >= 0) {
        note->fate = link.managed ? ZS_COPY : ZS_ALIAS;
        note->target = ruling.alone == 0 ? link.in[0] : ruling.alone == 1 ? link.in[1] : link.in[2];
        SV(use)(p, note->target, ruling.window[0], note->certain);
        return;
    }
    note->fate = ZS_KEPT;
    /* A repeat is an operand that the operation does not take, or has the same window as the first, unless it
     * is the distance of a blend or a branch of a selection. */
    const int certain = note->certain && !zs_op_is_choice(link.op);
    SV(use)(p, link.in[0], ruling.window[0], certain);
    const int selects = link.op == ZS_OP_SELECT;
    if (link.in[1] != link.in[0] || selects) SV(use)(p, link.in[1], ruling.window[1], certain);
    if (link.in[2] != link.in[0] || selects || link.op == ZS_OP_SMOOTH_MIN || link.op == ZS_OP_SMOOTH_MAX)
        SV(use)(p, link.in[2], ruling.window[2], certain);
}

ZS_INLINE void SV(decide_links)(const SV(pruner) * p, uint32_t result, SV(real) reach) {
    if (ZS_TEAM_RANK == 0) SV(use)(p, result, SV(interval_of)(-reach, reach), 1);
    zs_team_sync();
    for (uint32_t end = p->count, begin; end; end = begin) {
        begin = p->links[end - 1].begin;
        ZS_EACH(i, begin, end) SV(decide_link)(p, i);
        zs_team_sync();
    }
}

/* Others may be shortening the same chain of aliases, but every target on it leads to the same end. */
ZS_INLINE uint32_t SV(resolve)(const SV(pruner) * p, uint32_t value) {
    while (value >= p->first && p->notes[value - p->first].fate == ZS_ALIAS)
        value = *(volatile uint32_t *)&p->notes[value - p->first].target;
    return value;
}

ZS_INLINE uint32_t SV(operand_of)(const SV(pruner) * p, uint32_t i, int k) {
    return SV(resolve)(p, p->notes[i].fate == ZS_COPY ? p->notes[i].target : p->links[i].in[k]);
}

/* The part of the links that this thread takes when they are counted. */
ZS_INLINE uint32_t SV(share_start)(const SV(pruner) * p, uint32_t rank) {
    const uint32_t start = (p->count + ZS_TEAM_SIZE - 1) / ZS_TEAM_SIZE * rank;
    return start < p->count ? start : p->count;
}

ZS_INLINE uint32_t SV(weigh)(const SV(pruner) * p, zs_heft *heft) {
    uint64_t counts = 0, costs = 0; /* two to a word */
    ZS_EACH(i, 0, p->count) {
        const SV(note) *note = &p->notes[i];
        if (note->fate < ZS_COPY) continue;
        const uint64_t kept = note->fate == ZS_KEPT, cost = kept ? p->links[i].cost : 1;
        counts += 1 + ((kept & (uint64_t)zs_op_is_choice(p->links[i].op)) << 32);
        costs += cost + (note->certain ? 0 : cost << 32);
    }
    zs_team_scan(counts, &counts);
    zs_team_scan(costs, &costs);
    heft->cost = (uint32_t)costs;
    heft->optional = (uint32_t)(costs >> 32);
    heft->choices = (uint32_t)(counts >> 32);
    return (uint32_t)counts;
}

/* Gives each link that stays its place and its turn, which keep their orders. */
ZS_INLINE void SV(renumber)(const SV(pruner) * p) {
    const uint32_t begin = SV(share_start)(p, ZS_TEAM_RANK), end = SV(share_start)(p, ZS_TEAM_RANK + 1);
    uint64_t own = 0, all;
    for (uint32_t i = begin; i < end; i++)
        own += (p->notes[i].fate >= ZS_COPY) + ((uint64_t)(p->notes[p->links[i].turn].fate >= ZS_COPY) << 32);
    const uint64_t before = zs_team_scan(own, &all);
    uint32_t place = (uint32_t)before, turn = (uint32_t)(before >> 32);
    for (uint32_t i = begin; i < end; i++) {
        SV(note) *note = &p->notes[i];
        note->place = place;
        place += note->fate >= ZS_COPY;
        if (note->fate == ZS_ALIAS) *(volatile uint32_t *)&note->target = SV(resolve)(p, note->target);
        const uint32_t link = p->links[i].turn;
        if (p->notes[link].fate < ZS_COPY) continue;
        p->turns[turn].link = link;
        p->turns[turn].last_use = 0;
        p->notes[link].turn = turn++;
    }
    if (ZS_TEAM_RANK == 0) p->notes[p->count].place = (uint32_t)all;
    zs_team_sync();
}

ZS_INLINE uint32_t SV(new_value)(const SV(pruner) * p, uint32_t value) {
    return value < p->first ? value : p->first + p->notes[value - p->first].place;
}

ZS_INLINE void SV(write_links)(const SV(pruner) * p, zs_link *links) {
    ZS_EACH(i, 0, p->count) {
        const SV(note) *note = &p->notes[i];
        if (note->fate < ZS_COPY) continue;
        zs_link link = p->links[i];
        SVNA_UNROLL for (int k = 0; k < 3; k++) link.in[k] = SV(new_value)(p, SV(operand_of)(p, i, k));
        link.begin = p->notes[link.begin].place;
        link.end = p->notes[link.end].place;
        link.turn = p->notes[p->turns[note->place].link].place;
        if (note->fate == ZS_COPY) {
            link.op = ZS_OP_POWI;
            link.cost = 1;
        }
        links[note->place] = link;
    }
}

/* As zs_tape_assign_slots does. Returns how many there are, which is no more than the parent's tape takes:
 * wherever a value is alive, it or one of its aliases was. */
ZS_INLINE uint32_t SV(assign_slots)(const SV(pruner) * p, uint32_t length) {
    zs_turn *turns = p->turns;
    uint32_t slots = 0, spares = 0;
    for (uint32_t t = 0; t < length; t++) {
        const uint32_t in[3] = {turns[t].in[0], turns[t].in[1], turns[t].in[2]};
        turns[t].slot = spares ? turns[--spares].spare : 3 + slots++;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            if (in[k] < p->first || (k > 0 && in[k] == in[0]) || (k > 1 && in[k] == in[1])) continue;
            const zs_turn *operand = &turns[in[k] - p->first];
            if (operand->last_use == t) turns[spares++].spare = operand->slot;
        }
    }
    return slots;
}

ZS_INLINE uint8_t SV(axes_of)(const SV(pruner) * p, uint32_t value) {
    if (value < p->first) return (uint8_t)(value < 3 ? 1u << value : 0);
    return p->job->steps[p->links[p->turns[value - p->first].link].source].axes;
}

ZS_INLINE unsigned SV(route_of)(const SV(pruner) * p, uint32_t t) {
    const zs_turn *turn = &p->turns[t];
    const int op = p->notes[turn->link].fate == ZS_COPY ? ZS_OP_POWI : p->links[turn->link].op;
    return zs_route(op, 0, turn->in, t ? p->first + t - 1 : ~0u, p->first);
}

/* Only rank 0 gets the program. The result is the last instruction, if there is any. */
ZS_INLINE zs_program SV(write_steps)(const SV(pruner) * p, uint32_t length, uint32_t result,
                                     zs_instruction *steps) {
    ZS_EACH(t, 0, length) {
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            uint32_t value = SV(operand_of)(p, p->turns[t].link, k);
            if (value >= p->first) {
                value = p->first + p->notes[value - p->first].turn;
                zs_team_raise(&p->turns[value - p->first].last_use, t);
            }
            p->turns[t].in[k] = value;
        }
    }
    zs_team_sync();
    zs_program program = {steps, length, zs_operand_for(result), 0, 0, 0};
    if (ZS_TEAM_RANK == 0) {
        program.slots = SV(assign_slots)(p, length);
        program.axes = SV(axes_of)(p, length ? p->first + length - 1 : result);
        if (length) program.result_slot = p->turns[length - 1].slot;
    }
    zs_team_sync();
    ZS_EACH(t, 0, length) {
        const zs_turn turn = p->turns[t];
        const zs_link *link = &p->links[turn.link];
        zs_instruction step = p->job->steps[link->source];
        if (p->notes[turn.link].fate == ZS_COPY || link->op != step.op) {
            step.op = ZS_OP_POWI;
            step.integer = 1;
        }
        step.paired = 0; /* the other of the pair may be gone, or changed */
        const int stores = turn.last_use > t + 1 || (t + 1 < length && SV(route_of)(p, t + 1) & ZS_REREADS);
        step.route = (uint8_t)(SV(route_of)(p, t) | (stores ? ZS_STORES : 0));
        step.out = turn.slot;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            step.in[k] =
                turn.in[k] < p->first ? zs_operand_for(turn.in[k]) : p->turns[turn.in[k] - p->first].slot;
            step.in_axes[k] = SV(axes_of)(p, turn.in[k]);
        }
        steps[t] = step;
    }
    return program;
}

/* Changes *region, which starts as its parent's, to the tape that the notes describe, if that is much
 * shorter. Otherwise it shares the parent's, which saves memory and keeps neighbours together in SIMD lanes.
 */
ZS_INLINE int SV(adopt_tape)(const SV(pruner) * p, int level, SV(real) reach, zs_region *region) {
    const zs_prune_job *job = p->job;
    const int top = zs_top_level(job->dimension);
    zs_heft heft;
    const uint32_t length = SV(weigh)(p, &heft);
    const int gains = heft.cost < (length > 1024 ? region->cost / 2 : region->cost - region->cost / 4);
    /* Above the top a tape gets steps only if it is too long for each cell there to make a copy. */
    const int needs_steps =
        (level >= top || length > 1 << 14) && (gains || region->program.length != region->link_count);
    region->idle = gains ? 0 : region->idle + (level >= zs_shallow_level(job->dimension));
    const int open = level < top || zs_stays_open(heft, job->dimension, level, region->idle);
    if (!gains && !needs_steps) return open;

    const uint64_t size = (uint64_t)length * (unsigned)(open + needs_steps);
    const uint64_t start = zs_team_share(ZS_TEAM_RANK == 0 ? zs_tally_add(&job->tally->used, size) : 0);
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
    region->cost = heft.cost;
    region->program.reach = reach;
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
    if (job->breadth == 0) return side;
    /* A kink on the cell's face must keep both its sides. */
    return SV(interval_narrow)(SV(interval_of)(along->start.lo, along->end.hi),
                               SV(sub_down)(side.lo, SV(tiny)()), SV(add_up)(side.hi, SV(tiny)()));
}

/* Any reach is sound that is no more than the parent's. That is a number of this precision or of a narrower
 * one, since precision never falls on the way down, so rounding cannot pass it. */
ZS_INLINE SV(real) SV(choose_reach)(double breadth, SV(interval) f, double most) {
    const double wanted = breadth == 0 ? 0 : breadth * (double)SV(sub)(f.hi, f.lo);
    return (SV(real))(wanted < most ? wanted : most);
}

/* Makes the region of one of the job's cells, if its parent's is open. scratch: see zs_prune_scratch. */
ZS_INLINE void SV(prune_cell)(const zs_prune_job *job, const SV(constant) * constants, uint64_t cell,
                              void *scratch) {
    const int dimension = job->dimension, stride = zs_region_stride(dimension),
              level = job->regions.deepest + stride;
    const unsigned children = 1u << dimension * stride;
    const uint64_t key = level > zs_top_level(dimension)
                             ? job->keys[cell]
                             : job->keys[cell >> dimension] << dimension | (cell & ((1u << dimension) - 1));
    zs_region *parent = zs_region_around(job->regions, dimension, key, level, 0);
    if (parent->brood == ZS_CLOSED) return;
    zs_region region = {parent->program, parent->links, parent->link_count, parent->result, 0,
                        ZS_CLOSED,       parent->cost,  ZS_OUTSIDE,         parent->idle};
    int in_box = 1;
    const SV(interval) x = SV(cell_side)(job, key, 0, &in_box), y = SV(cell_side)(job, key, 1, &in_box),
                       z = SV(cell_side)(job, key, 2, &in_box);
    SV(note) *notes = (SV(note) *)scratch;
    const SV(pruner) p = {job,
                          constants,
                          region.links,
                          region.link_count,
                          job->first_result,
                          x,
                          y,
                          z,
                          notes,
                          (zs_turn *)(notes + region.link_count + 1)};
    int open = 0;
    if (in_box) {
        SV(enclose_links)(&p);
        const SV(interval) f = SV(value_of)(&p, region.result);
        region.verdict = SV(interval_is_outside)(f) ? ZS_OUTSIDE : SV(interval_is_inside)(f) ? ZS_INSIDE : 0;
    }
    const int listed = region.verdict != ZS_OUTSIDE || level > zs_top_level(dimension);
    if (listed) {
        const SV(real) reach =
            SV(choose_reach)(job->breadth, SV(value_of)(&p, region.result), parent->program.reach);
        SV(decide_links)(&p, region.result, reach);
        open = SV(adopt_tape)(&p, level, reach, &region);
    }
    zs_team_sync(); /* before the scratch is used again */
    if (ZS_TEAM_RANK != 0) return;
    zs_prune_tally *tally = job->tally;
    if (open) {
        region.brood = zs_tally_add(&tally->open, 1u);
        zs_tally_add(&tally->open_links, region.link_count);
        zs_tally_raise(&tally->longest, region.link_count);
    }
    if (listed) {
        zs_tally_add(&tally->visited, 1);
        zs_tally_add(&tally->cost, region.cost);
        zs_tally_raise(&tally->slots, region.program.slots);
        if (!open) zs_tally_raise(&tally->longest_closed, region.link_count);
    }
    zs_region *family = job->children + (uint64_t)parent->brood * children;
    family[key & (children - 1)] = region;
    zs_publish(&parent->children, family);
}
