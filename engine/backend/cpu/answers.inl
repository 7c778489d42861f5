/* Answers 1 to BATCH questions that share a program with the SIMD interpreter, in one precision. */

/* A batch is never empty. A loop with this condition lets the compiler see that it fills its array. */
#define IN_BATCH(i, count) ((i) == 0 || (i) < (count))

#define ZS_ANSWERS(kind)                                                                                     \
    ZS_INLINE void SV(answer_##kind)(                                                                        \
        const zs_interpreter *interpreter, const zs_evaluator *e, ZS_UNUSED const zs_context *context,       \
        const SV(kind##_question) * questions, size_t count, SV(kind##_answer) * answers)

ZS_INLINE void SV(to_columns)(const SV(vector) * points, size_t count, SV(real) columns[3][BATCH]) {
    for (size_t i = 0; i < count; i++)
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) columns[axis][i] = points[i].at[axis];
}

ZS_ANSWERS(value) {
    SV(real) columns[3][BATCH];
    SV(to_columns)(questions, count, columns);
    interpreter->values(e, (const void *const[3]){columns[0], columns[1], columns[2]}, count, answers);
}

ZS_ANSWERS(gradient) {
    SV(real) columns[3][BATCH];
    SV(to_columns)(questions, count, columns);
    interpreter->gradients(e, (void *const[3]){columns[0], columns[1], columns[2]}, count,
                           context->point_error);
    for (size_t i = 0; i < count; i++)
        answers[i] = (SV(vector)){{columns[0][i], columns[1][i], columns[2][i]}};
}

/* The enclosures were computed in this precision, so converting them back from double is exact. */
ZS_ANSWERS(corner) {
    zs_enclosure f[BATCH];
    interpreter->probe(e, &context->frame, questions, count, f);
    for (size_t i = 0; i < count; i++)
        answers[i] = (SV(corner_answer)){
            SV(interval_flagged)((SV(real))f[i].lo, (SV(real))f[i].hi, f[i].flags), e->program.exact_range};
}

/* The interpreter evaluates all children of a parent at once, which computes their shared terms only once. */
ZS_ANSWERS(cell) {
    zs_cell parents[BATCH];
    SV(affine_bound) children[BATCH][8];
    size_t distinct = 1;
    parents[0] = questions[0].parent;
    for (size_t i = 1; i < count; i++)
        if (questions[i].parent != questions[i - 1].parent) parents[distinct++] = questions[i].parent;
    interpreter->affine_on_children(e, &context->frame, parents, distinct, children);
    for (size_t i = 0, parent = 0; i < count; i++) {
        parent += i && questions[i].parent != questions[i - 1].parent;
        answers[i] = children[parent][questions[i].part];
    }
}

ZS_ANSWERS(fill) {
    zs_cell parents[BATCH];
    uint8_t children[BATCH];
    for (size_t i = 0; IN_BATCH(i, count); i++) {
        parents[i] = questions[i].parent;
        children[i] = (uint8_t)questions[i].part;
    }
    interpreter->fills(e, &context->frame, &context->cuts, parents, children, count, answers);
}

ZS_ANSWERS(part) {
    zs_cell parents[BATCH];
    uint16_t parts[BATCH];
    for (size_t i = 0; IN_BATCH(i, count); i++) {
        parents[i] = questions[i].parent;
        parts[i] = (uint16_t)questions[i].part;
    }
    interpreter->bound_parts(e, &context->frame, parents, parts, count, answers);
}

ZS_ANSWERS(segment) {
    interpreter->affine_on_segments(e, &context->frame, context->slack, questions, count, answers);
}

#undef ZS_ANSWERS
