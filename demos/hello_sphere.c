/* From a callback to a mesh: writes sphere.stl. */
#include <stdio.h>
#include <zerosieve/zerosieve.h>

static zs_expr sphere(zs_expr x, zs_expr y, zs_expr z, void *radius) {
    return zs_sub(zs_hypot(zs_hypot(x, y), z), *(double *)radius);
}

int main(void) {
    double radius = 1;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    int failed = zs_model_trace(&model, sphere, &radius) || zs_engine_create(&engine, model, NULL) ||
                 zs_mesh_create(&mesh, engine, NULL) || zs_mesh_write(mesh, "sphere.stl", NULL);
    puts(failed ? zs_error_message() : "wrote sphere.stl");

    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return failed;
}
