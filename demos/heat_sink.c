/* Steady heat in a finned part: 19.2 W enter its underside, and air at 25 °C cools the rest. Writes
 * heat_sink.png. Lengths are millimetres, so the constants are per millimetre too. */
#include <stdio.h>
#include <zerosieve/zerosieve.h>

int main(void) {
    const double aluminium = 0.2, transfer = 2.5e-5, air = 25, flux = 0.01; /* W/mm K, W/mm² K, °C, W/mm² */
    zs_solve_options problem = zs_default_solve_options();
    problem.conductivity = zs_quantity_number(aluminium);
    problem.conditions[ZS_BOUNDARY_Z_MIN] =
        (zs_condition){.kind = ZS_CONDITION_NEUMANN, .value = zs_quantity_number(flux)};
    problem.otherwise = (zs_condition){.kind = ZS_CONDITION_ROBIN,
                                       .value = zs_quantity_number(transfer * air),
                                       .transfer = zs_quantity_number(transfer)};
    zs_slice_options slice = zs_default_slice_options();
    slice.axis = 1;
    slice.title = "Temperature in a heat sink, °C";

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_solution *solution = NULL;
    const zs_picture *picture = NULL;
    zs_status status = zs_model_load(&model, MODELS_FOLDER "/heat_sink.zs", NULL);
    const zs_options options = zs_default_options_for(model);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_solution_create(&solution, engine, &problem);
    if (status == ZS_OK) status = zs_solution_draw(solution, &slice, &picture);
    if (status == ZS_OK) status = zs_picture_write(picture, "heat_sink.png");
    if (status == ZS_OK) {
        const zs_solution_info *info = zs_solution_get_info(solution);
        printf("%.1f W make it %.1f to %.1f degrees; wrote heat_sink.png\n", info->inflows[ZS_BOUNDARY_Z_MIN],
               info->least, info->greatest);
    } else {
        fprintf(stderr, "%s\n", zs_error_message());
    }

    zs_solution_destroy(solution);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
