/* mesh_speed MODEL LEVEL cpu|cuda RUNS: times meshing a model file from C, for bench/python_speed.py. For
 * each run it prints the milliseconds of everything from reading to releasing, those of one more mesh on an
 * engine that is kept, and the triangles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "zerosieve/zerosieve.h"

static zs_status open_engine(zs_engine **engine, char **words) {
    zs_model *model = NULL;
    zs_status status = zs_model_load(&model, words[1], NULL);
    zs_options options = zs_default_options_for(model);
    options.level = (int)strtol(words[2], NULL, 10);
    options.device = strcmp(words[3], "cuda") == 0 ? ZS_DEVICE_CUDA : ZS_DEVICE_CPU;
    if (status == ZS_OK) status = zs_engine_create(engine, model, &options);
    zs_model_destroy(model);
    return status;
}

static zs_status mesh_once(zs_engine *engine, unsigned long long *triangles) {
    zs_mesh *mesh = NULL;
    const zs_status status = zs_mesh_create(&mesh, engine, NULL);
    if (status == ZS_OK) *triangles = zs_mesh_get_info(mesh)->triangles;
    zs_mesh_destroy(mesh);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 5) return (void)fputs("usage: mesh_speed MODEL LEVEL cpu|cuda RUNS\n", stderr), 2;
    zs_engine *kept = NULL;
    zs_status status = open_engine(&kept, argv);
    for (long run = strtol(argv[4], NULL, 10); run > 0 && status == ZS_OK; run--) {
        unsigned long long triangles = 0;
        zs_engine *engine = NULL;
        const double start = zs_now_ms();
        status = open_engine(&engine, argv);
        if (status == ZS_OK) status = mesh_once(engine, &triangles);
        zs_engine_destroy(engine);
        const double middle = zs_now_ms();
        if (status == ZS_OK) status = mesh_once(kept, &triangles);
        printf("%f %f %llu\n", middle - start, zs_now_ms() - middle, triangles);
    }
    zs_engine_destroy(kept);
    if (status != ZS_OK) (void)fprintf(stderr, "%s\n", zs_error_message());
    return status != ZS_OK;
}
