#include "geometry/read/formula/postfix.h"

#include "geometry/read/formula/builtins.h"
#include "geometry/read/formula/powers.h"

static zs_status too_many_steps(void) {
    return ZS_FAIL(ZS_LIMIT, "with its functions expanded, the model is past the limit of %u steps",
                   ZS_MAX_STEPS);
}

static uint32_t open_start(const zs_postfix *program) {
    return program->routines.count ? program->routines.items[program->routines.count - 1].end : 0;
}

static uint32_t open_work(const zs_postfix *program) {
    uint32_t work = 0;
    for (uint32_t i = open_start(program); i < program->steps.count; i++) {
        const zs_step step = program->steps.items[i];
        work += 1 + (step.kind == ZS_STEP_CALL ? program->routines.items[step.value].work : 0);
        if (work > ZS_MAX_STEPS) return ZS_MAX_STEPS + 1;
    }
    return work;
}

zs_status zs_postfix_append(zs_postfix *program, zs_step step) {
    return program->steps.count < ZS_MAX_STEPS ? ZS_PUSH(program->steps, step) : too_many_steps();
}

zs_status zs_postfix_keep(zs_postfix *program, uint32_t arity) {
    const zs_routine routine = {open_start(program), program->steps.count, arity, open_work(program)};
    return ZS_PUSH(program->routines, routine);
}

static zs_value call_builtin(zs_postfix *program, zs_graph *graph, const zs_builtin *row, const zs_value *x,
                             uint32_t count) {
    if (row->build) return row->build(graph, row, x, count);
    zs_value result = {.node = ZS_NO_NODE};
    const zs_status status = row->build_quoted(
        &(zs_quoted_call){&program->quotes, graph, row->name, row->usage, x, count}, &result);
    if (status != ZS_OK) graph->status = status;
    return result;
}

/* The result of a step that takes operands, other than a call. */
static zs_value operate(zs_postfix *program, zs_graph *graph, zs_step step, const zs_value *x) {
    const zs_sense arithmetic = zs_sense_of_arithmetic(x, step.count);
    switch (step.kind) {
    case ZS_STEP_BUILTIN: return call_builtin(program, graph, &zs_builtins[step.value], x, step.count);
    case ZS_STEP_ROOT: return (zs_value){zs_text_root(graph, x[0].node, x[1].node), arithmetic};
    case ZS_STEP_LOGARITHM: return (zs_value){zs_text_logarithm(graph, x[0].node, x[1].node), arithmetic};
    case ZS_STEP_IF: return zs_builtin_if(graph, NULL, x, 3);
    case ZS_STEP_AND: return zs_logic_and(graph, x[0], x[1]);
    case ZS_STEP_OR: return zs_logic_or(graph, x[0], x[1]);
    case ZS_STEP_NOT: return zs_logic_not(graph, x[0]);
    case ZS_STEP_CHAIN:
    case ZS_STEP_COMPARISON: return zs_logic_compare(graph, (zs_comparison)step.value, x[0].node, x[1].node);
    default: break;
    }
    if (step.value == ZS_OP_POW) return (zs_value){zs_text_power(graph, x[0].node, x[1].node), arithmetic};
    return zs_value_apply(graph, (zs_op)step.value, x);
}

static zs_status run_step(zs_postfix *program, zs_graph *graph, zs_call_frame *frame) {
    const zs_step step = program->steps.items[frame->next++];
    if (step.kind == ZS_STEP_NODE)
        return ZS_PUSH(program->stack, ((zs_value){step.value, (zs_sense)step.count}));
    if (step.kind == ZS_STEP_ERROR_PLACE) {
        program->error_place = step.value + 1;
        return ZS_OK;
    }
    const zs_value *stack = program->stack.items;
    const uint32_t operands = program->stack.count - step.count;
    if (step.kind == ZS_STEP_CALL) {
        const zs_routine callee = program->routines.items[step.value];
        ZS_TRY(ZS_PUSH(program->callers, *frame));
        *frame = (zs_call_frame){callee.first, callee.end, operands};
        return ZS_OK;
    }
    const zs_value result =
        step.kind == ZS_STEP_ARGUMENT
            ? stack[frame->arguments + step.value]
            : operate(program, graph, step, step.count ? stack + operands : (zs_value[3]){{0}});
    ZS_TRY(graph->status);
    program->error_place = 0;
    if (step.kind == ZS_STEP_CHAIN) {
        program->stack.items[operands] = result;
        return ZS_OK;
    }
    program->stack.count = operands;
    return ZS_PUSH(program->stack, result);
}

zs_status zs_postfix_run(zs_postfix *program, zs_graph *graph, zs_value *result) {
    program->work += open_work(program);
    if (program->work > ZS_MAX_STEPS) return too_many_steps();
    zs_call_frame frame = {open_start(program), program->steps.count, 0};
    program->stack.count = 0;
    for (;;) {
        while (frame.next < frame.end) ZS_TRY(run_step(program, graph, &frame));
        /* The result takes the place of the arguments. */
        program->stack.items[frame.arguments] = program->stack.items[program->stack.count - 1];
        program->stack.count = frame.arguments + 1;
        if (!program->callers.count) break;
        frame = program->callers.items[--program->callers.count];
    }
    *result = program->stack.items[0];
    program->steps.count = open_start(program);
    return ZS_OK;
}

void zs_postfix_release(zs_postfix *program) {
    zs_quotes_release(&program->quotes);
    free(program->steps.items);
    free(program->routines.items);
    free(program->stack.items);
    free(program->callers.items);
}
