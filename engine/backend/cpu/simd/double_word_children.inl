/* The double-word interpreter for one kind of number. The children share two coordinates along each axis. */

static void SK(children)(const zs_evaluator *e, const zs_frame *frame, zs_cell parent,
                         zs_enclosure *children) {
    const int dimension = e->dimension;
    ZS_NUMBER coordinates[3][2], *slots = e->slots;
    for (int axis = 0; axis < dimension; axis++)
        for (unsigned second = 0; second < 2; second++)
            coordinates[axis][second] =
                SK(coordinate)(frame, axis, 2 * zs_parent_index(parent, dimension, axis) + second);
    for (int child = 0; child < 1 << dimension; child++) {
        for (int axis = 0; axis < dimension; axis++) slots[axis] = coordinates[axis][child >> axis & 1];
        children[child] = SW(enclosure)(SK(run)(e->program, e->constants, slots));
    }
}
