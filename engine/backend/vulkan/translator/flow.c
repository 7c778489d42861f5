/* Turns a function's jumps into the nested selections and loops that Vulkan requires.
 *
 * Blocks are nested as in the dominator tree, after Ramsey, "Beyond Relooper" (2022). A block with one way in
 * is written where that jump is. Any other block follows its dominator's code or, if it lies outside a loop
 * that holds its dominator, that loop. SPIR-V cannot leave several constructs at once. So a jump to such a
 * block stores the block's number in the variable `next`, and falls out of the constructs that it is in. The
 * block is guarded by a test of `next`, unless no other block can be wanted there. Threads that part at a
 * branch thus meet again as early as they can, which barriers rely on.
 *
 * Phis, and values that are used outside their loop, go through variables, which the driver removes. */
#include <string.h>

#include "engine/backend/vulkan/translator/translator.h"

enum { MOST_WANTED = 128 };

/* Blocks are numbered in reverse postorder, so a jump to a number that is not higher closes a loop. */
typedef struct block {
    LLVMBasicBlockRef source;
    int dominator;
    int loop;    /* The header of the innermost loop that holds it, which is itself for a header. */
    int outer;   /* For a header, the header of the next loop around its own. */
    int entries; /* The number of blocks that jump forwards to it. */
    int follows; /* The block after whose code it is written, unless it is written at its jump. */
    bool follows_loop, stays_rolled;
    zs_ref exit; /* For a header, the label after its loop. */
    struct wanted *exits;
} block;

/* The blocks that `next` may name at some point. If there is none, that point is not reached. */
typedef struct wanted {
    int blocks[MOST_WANTED], count;
} wanted;

typedef struct flow {
    zs_translator *t;
    block *blocks;
    int count;
    zs_ref next;
} flow;

/* ---- Dominators and loops. ---- */

static unsigned successor_count(const block *b) {
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(b->source));
}

static int successor(const flow *f, int from, unsigned index) {
    return zs_fact_of(f->t, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(f->blocks[from].source), index))
        ->place;
}

static bool is_first_jump(const flow *f, int from, unsigned index) {
    for (unsigned i = 0; i < index; i++)
        if (successor(f, from, i) == successor(f, from, index)) return false;
    return true;
}

static void visit(flow *f, LLVMBasicBlockRef source, int *place) {
    zs_fact *fact = zs_fact_of(f->t, source);
    if (fact->place != ZS_NOWHERE) return;
    fact->place = 0;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(source);
    for (unsigned i = LLVMGetNumSuccessors(jump); i--;) visit(f, LLVMGetSuccessor(jump, i), place);
    fact->place = --*place;
    f->blocks[*place] = (block){source, ZS_NOWHERE, ZS_NOWHERE, ZS_NOWHERE, .follows = ZS_NOWHERE};
}

static int common_dominator(const flow *f, int a, int b) {
    while (a != b)
        if (a > b)
            a = f->blocks[a].dominator;
        else
            b = f->blocks[b].dominator;
    return a;
}

/* A loop's pragmas are the operands of a node on the jump that closes it. Each begins with its name. */
static bool forbids_unrolling(LLVMValueRef jump) {
    LLVMValueRef node = LLVMGetMetadata(jump, LLVMGetMDKindID("llvm.loop", strlen("llvm.loop")));
    for (int i = 1; node && i < LLVMGetNumOperands(node); i++) {
        LLVMValueRef pragma = LLVMGetOperand(node, i);
        unsigned length = 0;
        const char *name =
            LLVMGetNumOperands(pragma) ? LLVMGetMDString(LLVMGetOperand(pragma, 0), &length) : NULL;
        if (name && strncmp(name, "llvm.loop.unroll.disable", length) == 0) return true;
    }
    return false;
}

/* Where every loop has one entry, the forward jumps alone decide the dominators. */
static void find_dominators(flow *f) {
    for (int from = 0; from < f->count; from++)
        for (unsigned i = 0; i < successor_count(&f->blocks[from]); i++) {
            const int to = successor(f, from, i);
            block *b = &f->blocks[to];
            if (to > from && is_first_jump(f, from, i))
                b->dominator = b->entries++ ? common_dominator(f, b->dominator, from) : from;
            if (to <= from && common_dominator(f, from, to) != to) zs_refuse(f->t, "a loop with two entries");
            if (to <= from) b->loop = to;
            if (to <= from)
                b->stays_rolled |= forbids_unrolling(LLVMGetBasicBlockTerminator(f->blocks[from].source));
        }
}

static bool is_in_loop(const flow *f, int member, int header) {
    int loop = f->blocks[member].loop;
    while (loop > header) loop = f->blocks[loop].outer;
    return loop == header;
}

/* Adds to a loop each block that its header dominates and that leads back to it. Inner loops come first. */
static void fill_loop(flow *f, int header) {
    for (bool grew = true; grew;) {
        grew = false;
        for (int from = f->count - 1; from > header; from--)
            for (unsigned i = 0; i < successor_count(&f->blocks[from]) && !is_in_loop(f, from, header); i++) {
                if (!is_in_loop(f, successor(f, from, i), header) ||
                    common_dominator(f, from, header) != header)
                    continue;
                int *outermost = &f->blocks[from].loop;
                while (*outermost != ZS_NOWHERE) outermost = &f->blocks[*outermost].outer;
                *outermost = header;
                grew = true;
            }
    }
}

static void arrange(flow *f) {
    for (int i = f->count - 1; i >= 0; i--)
        if (f->blocks[i].loop == i) fill_loop(f, i);
    for (int i = 1; i < f->count; i++) {
        block *b = &f->blocks[i];
        if (b->entries > 1) b->follows = b->dominator;
        for (int loop = f->blocks[b->dominator].loop; loop != ZS_NOWHERE && !is_in_loop(f, i, loop);
             loop = f->blocks[loop].outer) {
            b->follows = loop;
            b->follows_loop = true;
        }
    }
}

/* ---- Instructions. ---- */

static zs_lanes new_variables(zs_translator *t, LLVMValueRef value) {
    zs_lanes variables = {.count = zs_lane_count(LLVMTypeOf(value))};
    for (unsigned i = 0; i < variables.count; i++)
        variables.at[i] = zs_new_variable(&t->code, zs_lane_type(t, value));
    return variables;
}

static void store_lanes(zs_translator *t, zs_lanes variables, zs_lanes lanes) {
    for (unsigned i = 0; i < variables.count; i++) ZS_PUT(&t->code, SpvOpStore, variables.at[i], lanes.at[i]);
}

/* A phi uses its operand at the end of the block that the operand comes from. */
static bool leaves_loop(const flow *f, LLVMValueRef value, int loop) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && loop != ZS_NOWHERE; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        const bool is_phi = LLVMIsAPHINode(user);
        for (unsigned i = 0; i < (is_phi ? LLVMCountIncoming(user) : 1); i++) {
            if (is_phi && LLVMGetIncomingValue(user, i) != value) continue;
            LLVMBasicBlockRef where = is_phi ? LLVMGetIncomingBlock(user, i) : LLVMGetInstructionParent(user);
            if (!is_in_loop(f, zs_fact_of(f->t, where)->place, loop)) return true;
        }
    }
    return false;
}

static void write_instructions(const flow *f, const block *b) {
    zs_translator *t = f->t;
    for (LLVMValueRef at = LLVMGetFirstInstruction(b->source); !LLVMIsATerminatorInst(at);
         at = LLVMGetNextInstruction(at)) {
        t->current = at;
        zs_fact *fact = zs_fact_of(t, at);
        fact->lanes = LLVMIsAPHINode(at) ? fact->phi : zs_translate(t, at, LLVMGetInstructionOpcode(at));
        for (unsigned i = 0; i < fact->phi.count; i++)
            fact->lanes.at[i] = ZS_EMIT(&t->code, SpvOpLoad, zs_lane_type(t, at), fact->phi.at[i]);
    }
    for (LLVMValueRef at = LLVMGetFirstInstruction(b->source); at; at = LLVMGetNextInstruction(at)) {
        if (!leaves_loop(f, at, b->loop)) continue;
        zs_fact *fact = zs_fact_of(t, at);
        fact->kept = new_variables(t, at);
        store_lanes(t, fact->kept, fact->lanes);
    }
}

static void pass_to_phis(const flow *f, int from, int to) {
    zs_translator *t = f->t;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(f->blocks[to].source); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        t->current = phi;
        zs_fact *fact = zs_fact_of(t, phi);
        if (!fact->phi.count) fact->phi = new_variables(t, phi);
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != f->blocks[from].source) i++;
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsUndef(value) || zs_bits_of(LLVMTypeOf(value)) % 32)
            store_lanes(t, fact->phi, zs_lanes_like(t, value, phi));
    }
}

/* ---- Constructs. ---- */

static void write_tree(const flow *f, int at, wanted *after);

static void want(const flow *f, wanted *set, int target) {
    for (int i = 0; i < set->count; i++)
        if (set->blocks[i] == target) return;
    if (set->count == MOST_WANTED) zs_refuse(f->t, "so many jumps");
    set->blocks[set->count++] = target;
}

static void stop_wanting(wanted *set, int target) {
    for (int i = 0; i < set->count; i++)
        if (set->blocks[i] == target) set->blocks[i] = set->blocks[--set->count];
}

/* Ends an arm of a selection that leaves `own` wanted, and adds those to *all. */
static void end_arm(const flow *f, const wanted *own, zs_ref merge, wanted *all) {
    if (own->count) ZS_PUT(&f->t->code, SpvOpBranch, merge);
    for (int i = 0; i < own->count; i++) want(f, all, own->blocks[i]);
}

static void begin_merge(const flow *f, zs_ref merge, const wanted *all) {
    ZS_PUT(&f->t->code, SpvOpLabel, merge);
    if (!all->count) zs_put(&f->t->code, SpvOpUnreachable, NULL, 0);
}

static zs_ref next_is(const flow *f, int target) {
    zs_translator *t = f->t;
    const zs_ref next = ZS_EMIT(&t->code, SpvOpLoad, t->u32, f->next);
    return ZS_EMIT(&t->code, SpvOpIEqual, t->boolean, next, zs_integer(t, 32, (uint64_t)target));
}

static void write_jump(const flow *f, int from, int to, wanted *after) {
    zs_translator *t = f->t;
    after->count = 0;
    pass_to_phis(f, from, to);
    if (to > from && f->blocks[to].follows == ZS_NOWHERE) {
        write_tree(f, to, after);
        return;
    }
    ZS_PUT(&t->code, SpvOpStore, f->next, zs_integer(t, 32, (uint64_t)to));
    const int loop = f->blocks[from].loop;
    const bool breaks = loop != ZS_NOWHERE && !is_in_loop(f, to, loop);
    want(f, breaks ? f->blocks[loop].exits : after, to);
    if (breaks) ZS_PUT(&t->code, SpvOpBranch, f->blocks[loop].exit);
}

/* Begins a switch whose arms have labels that count up from `labels`, in the order of the successors. Its
 * values may not fit in a literal, and then a chain of selections finds the successor's index first. */
static void write_switch(const flow *f, int from, LLVMValueRef jump, zs_ref labels, zs_ref merge) {
    zs_translator *t = f->t;
    const unsigned count = LLVMGetNumSuccessors(jump), bits = zs_bits_of(LLVMTypeOf(LLVMGetOperand(jump, 0)));
    bool fits = bits > 1 && bits <= 32;
    for (unsigned i = 1; i < count; i++)
        fits &= LLVMConstIntGetZExtValue(LLVMGetOperand(jump, 2 * i)) < ZS_REF_LOCAL;
    const zs_ref value = zs_scalar_of(t, LLVMGetOperand(jump, 0));
    zs_words words = {0};
    zs_words_append(&words, &t->library.failed, ZS_WORDS(fits ? value : zs_integer(t, 32, 0), labels));
    for (unsigned i = 1; i < count && !t->library.failed; i++) {
        LLVMValueRef own = LLVMGetOperand(jump, 2 * i);
        unsigned first = 0;
        while (successor(f, from, first) != successor(f, from, i)) first++;
        zs_words_append(&words, &t->library.failed,
                        ZS_WORDS(fits ? (uint32_t)LLVMConstIntGetZExtValue(own) : i, labels + first));
        if (fits) continue;
        const zs_ref is_it = ZS_EMIT(&t->code, SpvOpIEqual, t->boolean, value, zs_scalar_of(t, own));
        words.items[0] = ZS_EMIT(&t->code, SpvOpSelect, t->u32, is_it, zs_integer(t, 32, i), words.items[0]);
    }
    ZS_PUT(&t->code, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    zs_put(&t->code, SpvOpSwitch, words.items, words.count);
    free(words.items);
}

static void write_return(zs_translator *t, LLVMValueRef jump) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(t->source));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        zs_put(&t->code, SpvOpReturn, NULL, 0);
    else
        ZS_PUT(&t->code, SpvOpReturnValue,
               zs_pack(t, LLVMIsAReturnInst(jump) ? LLVMGetOperand(jump, 0) : LLVMGetUndef(type)));
}

static void write_terminator(const flow *f, int from, wanted *after) {
    zs_translator *t = f->t;
    LLVMValueRef jump = t->current = LLVMGetBasicBlockTerminator(f->blocks[from].source);
    const unsigned count = LLVMGetNumSuccessors(jump);
    after->count = 0;
    if (!count) {
        write_return(t, jump);
        return;
    }
    if (count == 1 || (count == 2 && !is_first_jump(f, from, 1))) {
        write_jump(f, from, successor(f, from, 0), after);
        return;
    }
    const zs_ref merge = zs_new_id(&t->code), labels = zs_new_id(&t->code);
    t->code.ids += count - 1;
    if (LLVMIsASwitchInst(jump)) {
        write_switch(f, from, jump, labels, merge);
    } else {
        const zs_ref condition = zs_scalar_of(t, LLVMGetCondition(jump));
        ZS_PUT(&t->code, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
        ZS_PUT(&t->code, SpvOpBranchConditional, condition, labels, labels + 1);
    }
    for (unsigned i = 0; i < count; i++) {
        if (!is_first_jump(f, from, i)) continue;
        ZS_PUT(&t->code, SpvOpLabel, labels + i);
        wanted own;
        write_jump(f, from, successor(f, from, i), &own);
        end_arm(f, &own, merge, after);
    }
    begin_merge(f, merge, after);
}

static void write_followers(const flow *f, int leader, bool of_loop, wanted *after) {
    zs_translator *t = f->t;
    for (int at = leader + 1; at < f->count; at++) {
        if (f->blocks[at].follows != leader || f->blocks[at].follows_loop != of_loop) continue;
        if (after->count == 1) {
            write_tree(f, at, after);
            continue;
        }
        const zs_ref is_next = next_is(f, at), arm = zs_new_id(&t->code), merge = zs_new_id(&t->code);
        ZS_PUT(&t->code, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
        ZS_PUT(&t->code, SpvOpBranchConditional, is_next, arm, merge);
        ZS_PUT(&t->code, SpvOpLabel, arm);
        wanted own;
        write_tree(f, at, &own);
        stop_wanting(after, at);
        end_arm(f, &own, merge, after);
        begin_merge(f, merge, after);
    }
}

static void write_block(const flow *f, int at, wanted *after) {
    write_instructions(f, &f->blocks[at]);
    write_terminator(f, at, after);
    write_followers(f, at, false, after);
}

static void write_loop(const flow *f, int header, wanted *after) {
    zs_body *code = &f->t->code;
    const zs_ref top = zs_new_id(code), body = zs_new_id(code), again = zs_new_id(code),
                 exit = zs_new_id(code);
    f->blocks[header].exit = exit;
    f->blocks[header].exits = after;
    after->count = 0;
    ZS_PUT(code, SpvOpBranch, top);
    ZS_PUT(code, SpvOpLabel, top);
    ZS_PUT(code, SpvOpLoopMerge, exit, again,
           f->blocks[header].stays_rolled ? SpvLoopControlDontUnrollMask : SpvLoopControlMaskNone);
    ZS_PUT(code, SpvOpBranch, body);
    ZS_PUT(code, SpvOpLabel, body);
    wanted own;
    write_block(f, header, &own);
    stop_wanting(&own, header);
    if (own.count)
        ZS_PUT(code, SpvOpBranchConditional, next_is(f, header), again, exit);
    else
        ZS_PUT(code, SpvOpBranch, again);
    for (int i = 0; i < own.count; i++) want(f, after, own.blocks[i]);
    ZS_PUT(code, SpvOpLabel, again);
    ZS_PUT(code, SpvOpBranch, top);
    begin_merge(f, exit, after);
    write_followers(f, header, true, after);
}

/* Writes a block and all that it dominates. */
static void write_tree(const flow *f, int at, wanted *after) {
    (f->blocks[at].loop == at ? write_loop : write_block)(f, at, after);
}

static void begin_function(zs_translator *t) {
    zs_words types = {0};
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(t->source));
    zs_words_append(&types, &t->library.failed, ZS_WORDS(zs_passed_type(t, result)));
    for (LLVMValueRef p = LLVMGetFirstParam(t->source); p; p = LLVMGetNextParam(p))
        zs_words_append(&types, &t->library.failed, ZS_WORDS(zs_passed_type(t, LLVMTypeOf(p))));
    if (t->library.failed) zs_refuse(t, "so much");
    zs_body_begin(&t->code, &t->library, types.items, types.count);
    free(types.items);
    for (unsigned i = 0; i < LLVMCountParams(t->source); i++) {
        LLVMValueRef parameter = LLVMGetParam(t->source, i);
        zs_fact_of(t, parameter)->lanes = zs_unpack(t, LLVMTypeOf(parameter), zs_nth_parameter(i));
    }
}

void zs_translate_function(zs_translator *t, LLVMValueRef function) {
    t->source = function;
    t->current = NULL;
    begin_function(t);
    zs_find_objects(t);
    zs_find_skew(t);
    flow f = {t, NULL, (int)LLVMCountBasicBlocks(function), zs_new_variable(&t->code, t->u32)};
    if (!(f.blocks = calloc((size_t)f.count, sizeof *f.blocks))) zs_refuse(t, "so much");
    int place = f.count;
    visit(&f, LLVMGetEntryBasicBlock(function), &place);
    if (place) zs_refuse(t, "a block that is never reached");
    find_dominators(&f);
    arrange(&f);
    wanted after;
    write_tree(&f, 0, &after);
    (void)zs_body_end(&t->code, zs_name_of(function));
    free(f.blocks);
    while (t->facts.count) free(t->facts.items[--t->facts.count]);
    zs_hash_release(&t->places);
}
