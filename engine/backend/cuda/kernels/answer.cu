/* Defines zs_answer(context, program, question), which evaluates f for one kind of question. The macro
 * ZS_ASKS_<kind> selects it, and engine/kernels/questions.inl describes the kinds. */
#include "engine/kernels/kernel.h"

#include "engine/kernels/questions.inl"

ZS_INLINE zs_program zs_program_for(const zs_context &context, uint64_t parent) {
    return zs_program_at(context.regions, parent, zs_parent_level(&context.frame));
}

#define ZS_DEFINE_ANSWER(kind)                                                                               \
    ZS_INLINE SV(kind##_answer)                                                                              \
        zs_answer(const zs_context &context, zs_program program, SV(kind##_question) question) {             \
        zs_inputs in;                                                                                        \
        SVNA_UNROLL for (int axis = 0; axis < ZS_DIMENSION; axis++) in[axis][0] =                            \
            zs_##kind##_operand(&context, &question, axis);                                                  \
        SV(kind##_answer) answer = {};                                                                       \
        zs_evaluate(program, in, [&](int, const zs_number &f) {                                              \
            answer = zs_##kind##_read(&context, &question, f, program.exact_range);                          \
        });                                                                                                  \
        return answer;                                                                                       \
    }

#include "engine/backend/gpu/answers.inl"
