/* Models with one kind of data, or with all of them. */
#ifndef ZS_TESTS_ENGINE_BACKEND_VULKAN_ALL_DATA_H
#define ZS_TESTS_ENGINE_BACKEND_VULKAN_ALL_DATA_H

#include "geometry/data/data.h"
#include "tests/geometry/data/field.h"

typedef struct all_data {
    zs_field *field;
    zs_data *beams, *blobs, *mesh, *network, *outline;
    int kind;
} all_data;

enum { DATA_KINDS = 7, MESH_KIND = 4, EVERY_KIND = -1 };

#define ALL_DATA_BOX "-2.03:2.1,-2.05:2.1,-2.07:2.1"

/* Each part is centred in an octant of its own. */
static inline zs_expr part_of_kind(const all_data *d, int kind, zs_expr x, zs_expr y, zs_expr z) {
    if (kind == 0) return zs_translate(zs_thread(1.3, 0.5, 1.2), -1, -1, -1.6);
    x = zs_add(x, kind & 1 ? -1 : 1);
    y = zs_add(y, kind & 2 ? -1 : 1);
    z = zs_add(z, kind & 4 ? -1 : 1);
    switch (kind) {
    case 1: return zs_sample(d->field, x, y, z);
    case 2: return zs_data_at(d->beams, x, y, z);
    case 3: return zs_sub(0.1, zs_data_at(d->blobs, x, y, z));
    case MESH_KIND: return zs_sub(zs_data_at(d->mesh, x, y, z), 0.3);
    case 5: return zs_data_at(d->network, x, y, z);
    default: return zs_data_at(d->outline, x, y, 0);
    }
}

/* A kernel has the code of every kind that was traced, so only the wanted ones are. */
static inline zs_expr parts_of_data(zs_expr x, zs_expr y, zs_expr z, void *user) {
    const all_data *d = user;
    if (d->kind != EVERY_KIND) return part_of_kind(d, d->kind, x, y, z);
    zs_expr all = part_of_kind(d, 0, x, y, z);
    for (int kind = 1; kind < DATA_KINDS; kind++) all = zs_min(all, part_of_kind(d, kind, x, y, z));
    return all;
}

static inline zs_data *drawn_outline(void) {
    char folder[] = "outline-XXXXXX", path[64];
    if (!mkdtemp(folder)) exit(1);
    snprintf(path, sizeof path, "%s/a.svg", folder);
    FILE *file = fopen(path, "w");
    if (!file) exit(1);
    fputs("<svg xmlns='http://www.w3.org/2000/svg' width='2mm' height='2mm' viewBox='0 0 20 20'>"
          "<path d='M3 4 L17 3 Q16 19 4 16 Z'/></svg>",
          file);
    fclose(file);
    zs_data *outline = NULL;
    MUST(zs_data_load_svg(&outline, path));
    CHECK(unlink(path) == 0 && rmdir(folder) == 0, "a file was left");
    return outline;
}

static inline zs_model *model_of_data(int kind) {
    static const double corners[] = {-0.5, -0.4, -0.4, 0.6, -0.3, -0.4, 0, 0.6, -0.3, 0.1, 0, 0.6};
    static const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    static const double sizes[] = {0.3, 0.25, 0.35, 0.3, 0.4, 0.3, 0.3, 0.3, 0.4, 0.35, 0.3, 0.3},
                        weights[] = {1, 0.9, 1.1, 0.8}, small[] = {0.1, -0.15, 0.1, 0.05};
    const zs_neural_layer layers[] = {{4, corners, small, ZS_ACTIVATION_TANH}, {1, small, NULL, 0}};
    all_data d = {field_of(ball_distance, 9, true), .outline = drawn_outline(), .kind = kind};
    MUST(zs_beams_create(&d.beams, corners, sizes, 4, faces, 6, 0.1));
    MUST(zs_blobs_create(&d.blobs, ZS_BLOB_GAUSSIAN, corners, sizes, weights, 4));
    MUST(zs_data_create_mesh(&d.mesh, corners, 4, faces, 4));
    MUST(zs_neural_network_create(&d.network, layers, COUNT(layers)));
    zs_model *model = traced(parts_of_data, &d);
    zs_field_destroy(d.field);
    zs_data_destroy(d.beams);
    zs_data_destroy(d.blobs);
    zs_data_destroy(d.mesh);
    zs_data_destroy(d.network);
    zs_data_destroy(d.outline);
    return model;
}

#endif
