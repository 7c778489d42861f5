#include "geometry/read/postfix.h"

#include "geometry/read/builtins.h"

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

static zs_node_id operate(zs_graph *graph, zs_step step, const zs_node_id *operands) {
    const zs_op op = (zs_op)step.value;
    if (step.count == 1) return zs_graph_unary(graph, op, operands[0]);
    if (op == ZS_OP_POW) return zs_builtin_power(graph, operands[0], operands[1]);
    return zs_graph_binary(graph, op, operands[0], operands[1]);
}

static zs_status run_step(zs_postfix *program, zs_graph *graph, zs_call_frame *frame) {
    const zs_step step = program->steps.items[frame->next++];
    zs_node_id *stack = program->stack.items, result = step.value;
    const uint32_t top = program->stack.count, operands = top - step.count;
    switch (step.kind) {
    case ZS_STEP_NODE: break;
    case ZS_STEP_BLAME: program->blame = step.value + 1; return ZS_OK;
    case ZS_STEP_ARGUMENT: result = stack[frame->arguments + step.value]; break;
    case ZS_STEP_SWAP:
        result = stack[top - 2];
        stack[top - 2] = stack[top - 1];
        stack[top - 1] = result;
        return ZS_OK;
    case ZS_STEP_OPERATION: result = operate(graph, step, stack + operands); break;
    case ZS_STEP_BUILTIN: {
        const zs_builtin *builtin = &zs_builtins[step.value];
        result = builtin->build(graph, builtin, step.count ? stack + operands : NULL, step.count);
        break;
    }
    case ZS_STEP_CALL: {
        const zs_routine callee = program->routines.items[step.value];
        ZS_TRY(ZS_PUSH(program->callers, *frame));
        *frame = (zs_call_frame){callee.first, callee.end, operands};
        return ZS_OK;
    }
    }
    ZS_TRY(graph->status);
    program->blame = 0;
    program->stack.count = operands;
    return ZS_PUSH(program->stack, result);
}

zs_status zs_postfix_run(zs_postfix *program, zs_graph *graph, zs_node_id *result) {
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
    free(program->steps.items);
    free(program->routines.items);
    free(program->stack.items);
    free(program->callers.items);
    *program = (zs_postfix){0};
}
