/* Potential flow past a tilted ellipse in a channel, with its streamlines: writes flow.png. The velocity is
 * the gradient of u. */
#include <stdio.h>
#include <zerosieve/zerosieve.h>

/* The fluid is the solid that is solved on, so f is negative outside the obstacle. */
static zs_expr fluid(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)z, (void)user;
    const zs_expr along = zs_sub(zs_mul(x, 0.8), zs_mul(y, 0.6));
    const zs_expr across = zs_add(zs_mul(x, 0.6), zs_mul(y, 0.8));
    return zs_sub(1, zs_hypot(along, zs_mul(across, 2.5)));
}

int main(void) {
    zs_options options = zs_default_options();
    options.box = "-3:3,-2:2";
    options.cell_size = 0.0125;
    /* It enters on the left at speed 1 and leaves on the right. Nothing crosses the walls or the obstacle. */
    zs_solve_options problem = zs_default_solve_options();
    problem.otherwise.kind = ZS_CONDITION_NEUMANN;
    problem.conditions[ZS_BOUNDARY_X_MIN] = problem.conditions[ZS_BOUNDARY_X_MAX] =
        (zs_condition){.kind = ZS_CONDITION_NEUMANN, .value = zs_quantity_formula("nx")};
    zs_slice_options slice = zs_default_slice_options();
    slice.isolines = 0;
    slice.streamlines = 24;
    slice.title = "The potential of a flow, and its streamlines";

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_solution *solution = NULL;
    const zs_picture *picture = NULL;
    double velocity[2];
    zs_status status = zs_model_trace(&model, fluid, NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_solution_create(&solution, engine, &problem);
    if (status == ZS_OK) status = zs_solution_sample(solution, (double[]){0, 1.5}, 1, NULL, velocity);
    if (status == ZS_OK) status = zs_solution_draw(solution, &slice, &picture);
    if (status == ZS_OK) status = zs_picture_write(picture, "flow.png");
    if (status == ZS_OK)
        printf("beside the obstacle the speed is %.2f; wrote flow.png\n", hypot(velocity[0], velocity[1]));
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_solution_destroy(solution);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
