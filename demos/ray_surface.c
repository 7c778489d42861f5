/* A surface that is no distance field, ray traced: writes surface.png. */
#include <stdio.h>
#include <zerosieve/zerosieve.h>

/* The sum of the Chebyshev polynomial 8 a^4 - 8 a^2 + 1 over the axes. */
static zs_expr chebyshev(zs_expr x, zs_expr y, zs_expr z, void *user) {
    const zs_expr axes[3] = {x, y, z};
    zs_expr sum = zs_number(*(double *)user);
    for (int k = 0; k < 3; k++)
        sum = zs_add(sum, zs_sub(zs_mul(2, zs_sqr(zs_sub(zs_mul(2, zs_sqr(axes[k])), 1))), 1));
    return sum;
}

int main(void) {
    double offset = 0.4;
    zs_object_options object = zs_default_object_options();
    object.box = "-1.2:1.2";
    object.colour = 0x4f94dc;
    zs_render_options view = zs_default_render_options(); /* the camera frames the surface */
    view.width = 640, view.height = 480, view.samples = 4;

    zs_model *model = NULL;
    zs_scene *scene = NULL;
    const zs_picture *picture = NULL;
    const int failed = zs_model_trace(&model, chebyshev, &offset) || zs_scene_create(&scene, NULL) ||
                       zs_scene_add(scene, model, &object) || zs_scene_render(scene, &view) ||
                       zs_scene_picture(scene, &picture) || zs_picture_write(picture, "surface.png");
    puts(failed ? zs_error_message() : "wrote surface.png");

    zs_scene_destroy(scene);
    zs_model_destroy(model);
    return failed;
}
