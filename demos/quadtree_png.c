/* The quadtree around a plane curve, as a picture: writes quadtree.png. */
#include <stdio.h>
#include <string.h>
#include <zerosieve/zerosieve.h>

int main(void) {
    const char *heart = "x^2 + (y - sqrt(|x|))^2 = 1";
    zs_options options = zs_default_options();
    options.box = "-1.6:1.6, -1.3:1.9";
    options.level = 9;

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_status status = zs_model_parse(&model, heart, strlen(heart), NULL);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_engine_descend(engine, ZS_TARGET_LEVEL);
    if (status == ZS_OK) status = zs_cells_write(engine, "quadtree.png", NULL);
    if (status == ZS_OK)
        puts("wrote quadtree.png");
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
