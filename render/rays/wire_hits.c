/* Draws wires one pixel wide: each of their points becomes a hit for the ray that passes nearest to it. */
#include <stdlib.h>

#include "render/rays/scene.h"

/* Returns whether the pixel had no hit before. A wire has no visible sides, so its normal faces the eye. */
static bool draw_point(const zs_pass *pass, const double point[3], zs_hit *hits) {
    const zs_layer *layer = &pass->layer;
    double place[2], back[3];
    if (!(zs_project(&pass->view, point, place) > 0)) return false;
    const double x = round(place[0]) - layer->left, y = round(place[1]) - layer->top;
    if (!(x >= 0 && x < layer->width && y >= 0 && y < layer->height)) return false;
    zs_hit *hit = &hits[(size_t)y * (size_t)layer->width + (size_t)x];
    zs_subtract(pass->view.eye, point, back);
    const double depth = zs_length(back);
    const bool is_first = hit->outcome != ZS_HIT;
    if (depth < hit->depth)
        *hit = (zs_hit){
            .depth = depth,
            .outcome = ZS_HIT,
            .normal = {(float)(back[0] / depth), (float)(back[1] / depth), (float)(back[2] / depth)}};
    return is_first;
}

zs_status zs_draw_wires(zs_scene *scene, zs_object *object) {
    zs_backend *backend = zs_scene_backend(scene);
    const size_t count = (size_t)object->pass.layer.width * (size_t)object->pass.layer.height;
    zs_hit *hits = malloc(count * sizeof *hits);
    if (!hits) return ZS_FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) hits[i] = (zs_hit){.depth = ZS_FAR};
    for (uint32_t i = 0; i < object->wire_points.count; i++)
        scene->host_hits += draw_point(&object->pass, object->wire_points.items[i].at, hits);
    zs_status status = backend->ops->upload(backend, object->wire_hits.data, hits, count * sizeof *hits);
    if (status == ZS_OK) status = backend->ops->finish(backend);
    free(hits);
    return status;
}
