/* The sign of a function on a grid of 64 by 64 cells, as a figure: writes signs.png. */
#include <stdio.h>
#include <string.h>
#include <zerosieve/zerosieve.h>

int main(void) {
    const char *formula = "y^2 - x^3 + x";
    zs_options options = zs_default_options();
    options.box = "-2:2";
    options.level = 6;
    zs_plot_options figure = zs_default_plot_options();
    figure.mode = ZS_PLOT_SIGNS;
    figure.title = "The sign of y² − x³ + x";

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_plot *plot = NULL;
    zs_status status = zs_model_parse(&model, formula, strlen(formula), NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_plot_create(&plot, engine, &figure);
    if (status == ZS_OK) status = zs_plot_write(plot, "signs.png");
    if (status == ZS_OK)
        printf("%llu cells are undecided; wrote signs.png\n",
               (unsigned long long)zs_plot_get_info(plot)->undecided);
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_plot_destroy(plot);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
