/* Seven moving objects in one scene: ray_gallery [TIME] writes gallery.png. Each file of demos/gallery
 * declares its own box and colour. */
#include <stdio.h>
#include <stdlib.h>
#include <zerosieve/zerosieve.h>

static zs_status add_object(zs_scene *scene, const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.zs", GALLERY_FOLDER, name);
    zs_model *model = NULL;
    zs_status status = zs_model_load(&model, path, NULL);
    if (status == ZS_OK) status = zs_scene_add(scene, model, NULL);
    zs_model_destroy(model);
    return status;
}

int main(int argc, char **argv) {
    static const char *const names[] = {"gyroid",      "heart",       "kummer",   "barth",
                                        "tetrahedral", "twisted_box", "metaballs"};
    zs_render_options view = zs_default_render_options();
    view.eye[1] = 6, view.eye[2] = -12.5, view.target[1] = -0.6;
    view.up[1] = 1, view.up[2] = 0;
    view.light[0] = -0.45, view.light[1] = 0.75, view.light[2] = -0.48;
    view.floor = -1.5, view.flags = ZS_RENDER_FLOOR_AT;

    zs_scene *scene = NULL;
    const zs_picture *picture = NULL;
    zs_status status = zs_scene_create(&scene, NULL);
    for (size_t i = 0; i < sizeof names / sizeof *names && status == ZS_OK; i++)
        status = add_object(scene, names[i]);
    if (status == ZS_OK) status = zs_scene_set_parameter(scene, "t", argc > 1 ? strtod(argv[1], NULL) : 0);
    if (status == ZS_OK) status = zs_scene_render(scene, &view);
    if (status == ZS_OK) status = zs_scene_picture(scene, &picture);
    if (status == ZS_OK) status = zs_picture_write(picture, "gallery.png");
    if (status == ZS_OK)
        printf("wrote gallery.png, traced in %.1f ms\n", zs_scene_get_info(scene)->ms);
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_scene_destroy(scene);
    return status != ZS_OK;
}
