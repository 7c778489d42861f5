/* From the objects' hits to a pixel's colour. Shared by both back ends. It uses only arithmetic and square
 * roots, which round alike everywhere; so light is kept as the square of its sRGB value. */
#ifndef ZS_RENDER_RAYS_KERNELS_FILM_H
#define ZS_RENDER_RAYS_KERNELS_FILM_H

#include "render/rays/kernels/view.h"
#include "zerosieve/render.h"

typedef struct zs_film {
    zs_view view;
    zs_render_mode mode;
    int layer_count;
    double centre[3], radius; /* of all that is in the scene */
    int samples;              /* in the sums, with this one */
    /* For each pixel: */
    zs_spot *spots; /* NULL without shadows */
    float *sums;    /* of light: red, green and blue */
    double *depths;
    uint8_t *pixels;
    zs_layer layers[ZS_MOST_OBJECTS];
} zs_film;

/* What a pixel sees. */
typedef struct zs_sight {
    double direction[3], depth;
    float normal[3];
    int layer; /* -1 for the floor or the sky */
    uint32_t steps;
    int exhausted;
} zs_sight;

ZS_INLINE zs_sight zs_film_look(const zs_film *film, int x, int y) {
    zs_sight sight;
    zs_pixel_direction(&film->view, x, y, sight.direction);
    sight.depth = zs_floor_depth(&film->view, sight.direction);
    sight.layer = -1;
    sight.steps = 0;
    sight.exhausted = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) sight.normal[k] = (float)film->view.up[k];
    for (int i = 0; i < film->layer_count; i++) {
        const zs_layer *layer = &film->layers[i];
        const int column = x - layer->left, row = y - layer->top;
        if (column < 0 || column >= layer->width || row < 0 || row >= layer->height) continue;
        const uint64_t pixel = (uint64_t)row * layer->width + column;
        zs_hit hit = layer->hits[pixel];
        sight.steps += hit.steps;
        if (layer->wires && layer->wires[pixel].depth + layer->bias < hit.depth) hit = layer->wires[pixel];
        if (!(hit.depth < sight.depth)) continue;
        sight.depth = hit.depth;
        sight.layer = i;
        sight.exhausted = hit.outcome == ZS_EXHAUSTED;
        SVNA_UNROLL for (int k = 0; k < 3; k++) sight.normal[k] = hit.normal[k];
    }
    return sight;
}

ZS_INLINE float zs_facing(const float normal[3], const double direction[3]) {
    return normal[0] * (float)direction[0] + normal[1] * (float)direction[1] +
           normal[2] * (float)direction[2];
}

/* Starts a pixel's shadow ray, if the light could reach what it sees. */
ZS_INLINE void zs_film_aim(const zs_film *film, int x, int y) {
    const zs_sight sight = zs_film_look(film, x, y);
    const double bias = sight.layer < 0 ? 0 : film->layers[sight.layer].bias;
    zs_spot spot;
    spot.wanted = sight.depth < ZS_FAR && !sight.exhausted && zs_facing(sight.normal, film->view.light) > 0;
    spot.shadow = ZS_MISSED;
    SVNA_UNROLL for (int k = 0; k < 3; k++) spot.from[k] =
        spot.wanted ? film->view.eye[k] + sight.depth * sight.direction[k] + bias * sight.normal[k] : 0;
    film->spots[(uint64_t)y * film->view.width + x] = spot;
}

ZS_INLINE float zs_mix(float a, float b, float t) {
    return a + t * (b - a);
}

ZS_INLINE float zs_third(int k, float red, float green, float blue) {
    return k == 0 ? red : k == 1 ? green : blue;
}

/* A warm sun, a cool sky, a little light from the eye, and a highlight. The floor fades into the sky. */
ZS_INLINE void zs_shade(const zs_film *film, const zs_sight *sight, int shadowed, float light[3]) {
    const zs_view *view = &film->view;
    const float rise = (float)zs_dot(sight->direction, view->up), sky = rise > 0 ? sqrtf(rise) : 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) light[k] =
        zs_mix(zs_third(k, 0.84f, 0.87f, 0.91f), zs_third(k, 0.52f, 0.64f, 0.84f), sky);
    if (!(sight->depth < ZS_FAR)) return;
    const float to_sun = zs_facing(sight->normal, view->light),
                to_eye = -zs_facing(sight->normal, sight->direction);
    const float sun = shadowed || to_sun < 0 ? 0 : to_sun,
                open = 0.5f + 0.5f * zs_facing(sight->normal, view->up);
    if (sight->layer < 0) {
        float away = 0;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            const float offset =
                (float)((view->eye[k] - film->centre[k] + sight->depth * sight->direction[k]) / film->radius);
            away += offset * offset;
        }
        const float near = 1 / (1 + 0.04f * away);
        SVNA_UNROLL for (int k = 0; k < 3; k++) light[k] =
            zs_mix(light[k], zs_third(k, 0.40f, 0.42f, 0.47f) + sun * zs_third(k, 0.46f, 0.44f, 0.39f), near);
        return;
    }
    const float spread = 2 - 2 * (float)zs_dot(sight->direction, view->light);
    float gloss = sun > 0 && spread > 1e-6f ? (to_sun + to_eye) * (to_sun + to_eye) / spread : 0;
    SVNA_UNROLL for (int i = 0; i < 5; i++) gloss *= gloss;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const float ambient =
            zs_mix(zs_third(k, 0.12f, 0.11f, 0.10f), zs_third(k, 0.22f, 0.24f, 0.29f), open);
        light[k] = film->layers[sight->layer].albedo[k] *
                       (ambient + 0.22f * to_eye * to_eye + sun * zs_third(k, 0.80f, 0.76f, 0.68f)) +
                   0.3f * gloss * sun;
    }
}

/* From black through blue, green and yellow to white, with 12 steps half way. It only brightens. */
ZS_INLINE float zs_heat(int k, uint32_t steps) {
    const float t = 4 * (float)steps / ((float)steps + 12);
    const float blue = zs_third(k, 0.16f, 0.20f, 0.62f), green = zs_third(k, 0.10f, 0.66f, 0.56f),
                yellow = zs_third(k, 0.98f, 0.85f, 0.20f);
    return t < 1   ? t * blue
           : t < 2 ? zs_mix(blue, green, t - 1)
           : t < 3 ? zs_mix(green, yellow, t - 2)
                   : zs_mix(yellow, 1, t - 3);
}

/* Adds this sample to a pixel. */
ZS_INLINE void zs_film_develop(const zs_film *film, int x, int y) {
    const uint64_t pixel = (uint64_t)y * film->view.width + x;
    const zs_sight sight = zs_film_look(film, x, y);
    float light[3] = {0, 0, 0};
    if (film->mode == ZS_RENDER_SHADED && !sight.exhausted)
        zs_shade(film, &sight, film->spots && film->spots[pixel].shadow != ZS_MISSED, light);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const float value = sight.exhausted                 ? zs_third(k, 1, 0, 1)
                            : film->mode == ZS_RENDER_STEPS ? zs_heat(k, sight.steps)
                            : sight.layer < 0               ? 0
                                                            : 0.5f + 0.5f * sight.normal[k];
        float sum = film->mode == ZS_RENDER_SHADED && !sight.exhausted ? light[k] : value * value;
        sum = (sum < 1 ? sum : 1) + (film->samples > 1 ? film->sums[3 * pixel + k] : 0);
        film->sums[3 * pixel + k] = sum;
        film->pixels[3 * pixel + k] = (uint8_t)(255 * sqrtf(sum / (float)film->samples) + 0.5f);
    }
    if (film->samples == 1) film->depths[pixel] = sight.depth < ZS_FAR ? sight.depth : (double)INFINITY;
}

#endif
