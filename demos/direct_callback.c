/* A function that cannot be traced, because its loop depends on values: the distance to a string of beads,
 * which skips the beads that are too far from a cell to matter. It computes with svna's forms itself.
 * Writes beads.stl. */
#include <math.h>
#include <stdio.h>
#include <zerosieve/direct.h>
#include <zerosieve/zerosieve.h>

enum { BEADS = 24 };

typedef struct bead {
    float centre[3], radius;
} bead;

static svna_f32_af1 bead_distance(const bead *b, const svna_f32_af1 point[3]) {
    svna_f32_af1 square = svna_f32_af1_number(0);
    for (int k = 0; k < 3; k++) {
        svna_f32_af1 offset = svna_f32_af1_sub(point[k], svna_f32_af1_number(b->centre[k]));
        square = svna_f32_af1_add(square, svna_f32_af1_sqr(offset));
    }
    return svna_f32_af1_sub(svna_f32_af1_sqrt(square), svna_f32_af1_number(b->radius));
}

/* Encloses the least distance over the cell. It is called from several threads, and only reads the beads. */
static svna_f32_af1 nearest_bead(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user) {
    const bead *beads = user;
    const svna_f32_af1 point[3] = {x, y, z};
    svna_f32_af1 nearest = bead_distance(&beads[0], point);
    for (int i = 1; i < BEADS; i++) {
        /* The distance along x alone is a cheap lower bound. */
        svna_f32_interval centre = svna_f32_interval_of(beads[i].centre[0], beads[i].centre[0]);
        svna_f32_interval along = svna_f32_interval_abs(svna_f32_interval_sub(svna_f32_af1_range(x), centre));
        svna_f32_interval radius = svna_f32_interval_of(beads[i].radius, beads[i].radius);
        if (svna_f32_interval_sub(along, radius).lo > svna_f32_af1_range(nearest).hi) continue;
        nearest = svna_f32_af1_min(nearest, bead_distance(&beads[i], point));
    }
    return nearest;
}

int main(void) {
    bead beads[BEADS];
    for (int i = 0; i < BEADS; i++) {
        float t = (float)i / (BEADS - 1);
        beads[i] = (bead){{1.5f * t - 0.75f, 0.5f * cosf(10 * t), 0.5f * sinf(10 * t)}, 0.15f};
    }
    zs_direct direct = zs_default_direct();
    direct.f32_af1 = nearest_bead;
    direct.user = beads;
    zs_options options = zs_default_options();
    options.level = 6; /* A uniform grid is far quicker for a callback that has creases. */

    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_mesh *mesh = NULL;
    zs_status status = zs_model_direct(&model, &direct);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_mesh_create(&mesh, engine, NULL);
    if (status == ZS_OK) status = zs_mesh_write(mesh, "beads.stl", NULL);
    if (status == ZS_OK)
        puts("wrote beads.stl");
    else
        fprintf(stderr, "%s\n", zs_error_message());

    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status != ZS_OK;
}
