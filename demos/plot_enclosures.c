/* A function and its affine enclosures on 12 pieces, as a figure: writes enclosures.png. */
#include <stdio.h>
#include <zerosieve/zerosieve.h>

static zs_expr wave(zs_expr x, zs_expr y, zs_expr z, void *user) {
    (void)y, (void)z, (void)user;
    return zs_mul(x, zs_sin(zs_mul(x, 2.0)));
}

int main(void) {
    zs_options options = zs_default_options();
    options.box = "0:2pi";
    zs_plot_options figure = zs_default_plot_options();
    figure.pieces = 12;
    figure.title = "x sin 2x, and its affine enclosures on 12 pieces";

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_plot *plot = NULL;
    zs_status status = zs_model_trace(&model, wave, NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_plot_create(&plot, engine, &figure);
    if (status == ZS_OK) status = zs_plot_write(plot, "enclosures.png");
    const zs_plot_piece *piece;
    for (int i = 0; (piece = zs_plot_get_piece(plot, i)); i++)
        printf("x = %.3f + %.3f e: f = %6.3f %+.3f e, within %.3f\n", piece->x, piece->radius, piece->centre,
               piece->slope, piece->error);
    if (status == ZS_OK)
        puts("wrote enclosures.png");
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_plot_destroy(plot);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
