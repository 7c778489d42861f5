/* Combines the objects' hits into the colour of a pixel, on either back end. Only arithmetic and square roots
 * are used, since they round alike on every device. Light is therefore stored as the square of its sRGB
 * value. */
#ifndef ZS_RENDER_RAYS_KERNELS_SHADE_H
#define ZS_RENDER_RAYS_KERNELS_SHADE_H

#include "render/rays/kernels/view.h"
#include "zerosieve/render.h"

typedef struct zs_framebuffer {
    zs_view view;
    zs_render_mode mode;
    int layer_count;
    double centre[3], radius; /* the bounding sphere of the objects' boxes */
    int samples;              /* accumulated in `sums`, including the current one */
    /* These device arrays have one item per pixel. */
    zs_shadow_ray *shadows; /* NULL if shadows are off */
    float *sums;            /* accumulated red, green and blue light */
    double *depths;
    uint8_t *pixels;
    zs_layer layers[ZS_MOST_OBJECTS];
} zs_framebuffer;

/* The nearest thing that a pixel's ray hits. */
typedef struct zs_visible {
    double direction[3], depth;
    float normal[3];
    int layer; /* -1 for the floor or the sky */
    uint32_t steps;
    int exhausted; /* the ray ran out of steps */
} zs_visible;

ZS_INLINE zs_visible zs_nearest_hit(const zs_framebuffer *fb, int x, int y) {
    zs_visible seen;
    zs_pixel_direction(&fb->view, x, y, seen.direction);
    seen.depth = zs_floor_depth(&fb->view, seen.direction);
    seen.layer = -1;
    seen.steps = 0;
    seen.exhausted = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) seen.normal[k] = (float)fb->view.up[k];
    for (int i = 0; i < fb->layer_count; i++) {
        const zs_layer *layer = &fb->layers[i];
        const int column = x - layer->left, row = y - layer->top;
        if (column < 0 || column >= layer->width || row < 0 || row >= layer->height) continue;
        const uint64_t pixel = (uint64_t)row * layer->width + column;
        zs_hit hit = layer->hits[pixel];
        seen.steps += hit.steps;
        if (layer->wires && layer->wires[pixel].depth + layer->bias < hit.depth) hit = layer->wires[pixel];
        if (!(hit.depth < seen.depth)) continue;
        seen.depth = hit.depth;
        seen.layer = i;
        seen.exhausted = hit.outcome == ZS_EXHAUSTED;
        SVNA_UNROLL for (int k = 0; k < 3; k++) seen.normal[k] = hit.normal[k];
    }
    return seen;
}

ZS_INLINE float zs_cos_angle(const float normal[3], const double direction[3]) {
    return normal[0] * (float)direction[0] + normal[1] * (float)direction[1] +
           normal[2] * (float)direction[2];
}

/* Sets up a pixel's shadow ray. The ray is needed only if the visible surface faces the light. */
ZS_INLINE void zs_start_shadow_ray(const zs_framebuffer *fb, int x, int y) {
    const zs_visible seen = zs_nearest_hit(fb, x, y);
    const double bias = seen.layer < 0 ? 0 : fb->layers[seen.layer].bias;
    zs_shadow_ray shadow;
    shadow.wanted = seen.depth < ZS_FAR && !seen.exhausted && zs_cos_angle(seen.normal, fb->view.light) > 0;
    shadow.outcome = ZS_MISSED;
    SVNA_UNROLL for (int k = 0; k < 3; k++) shadow.from[k] =
        shadow.wanted ? fb->view.eye[k] + seen.depth * seen.direction[k] + bias * seen.normal[k] : 0;
    fb->shadows[(uint64_t)y * fb->view.width + x] = shadow;
}

ZS_INLINE float zs_mix(float a, float b, float t) {
    return a + t * (b - a);
}

ZS_INLINE float zs_channel(int k, float red, float green, float blue) {
    return k == 0 ? red : k == 1 ? green : blue;
}

/* Lights a pixel by a warm sun, a cool sky, a headlight and a highlight. The floor fades into the sky. */
ZS_INLINE void zs_shade(const zs_framebuffer *fb, const zs_visible *seen, int shadowed, float light[3]) {
    const zs_view *view = &fb->view;
    const float elevation = (float)zs_dot(seen->direction, view->up),
                sky = elevation > 0 ? sqrtf(elevation) : 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) light[k] =
        zs_mix(zs_channel(k, 0.84f, 0.87f, 0.91f), zs_channel(k, 0.52f, 0.64f, 0.84f), sky);
    if (!(seen->depth < ZS_FAR)) return;
    const float to_sun = zs_cos_angle(seen->normal, view->light),
                to_eye = -zs_cos_angle(seen->normal, seen->direction);
    const float sun = shadowed || to_sun < 0 ? 0 : to_sun,
                upness = 0.5f + 0.5f * zs_cos_angle(seen->normal, view->up);
    if (seen->layer < 0) {
        float distance2 = 0;
        SVNA_UNROLL for (int k = 0; k < 3; k++) {
            const float offset =
                (float)((view->eye[k] - fb->centre[k] + seen->depth * seen->direction[k]) / fb->radius);
            distance2 += offset * offset;
        }
        const float fade = 1 / (1 + 0.04f * distance2);
        SVNA_UNROLL for (int k = 0; k < 3; k++) light[k] = zs_mix(
            light[k], zs_channel(k, 0.40f, 0.42f, 0.47f) + sun * zs_channel(k, 0.46f, 0.44f, 0.39f), fade);
        return;
    }
    const float spread = 2 - 2 * (float)zs_dot(seen->direction, view->light);
    float gloss = sun > 0 && spread > 1e-6f ? (to_sun + to_eye) * (to_sun + to_eye) / spread : 0;
    SVNA_UNROLL for (int i = 0; i < 5; i++) gloss *= gloss;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const float ambient =
            zs_mix(zs_channel(k, 0.12f, 0.11f, 0.10f), zs_channel(k, 0.22f, 0.24f, 0.29f), upness);
        light[k] = fb->layers[seen->layer].albedo[k] *
                       (ambient + 0.22f * to_eye * to_eye + sun * zs_channel(k, 0.80f, 0.76f, 0.68f)) +
                   0.3f * gloss * sun;
    }
}

/* Maps a step count to black, blue, green, yellow and white, ever brighter. The midpoint is 12 steps. */
ZS_INLINE float zs_heat_map(int k, uint32_t steps) {
    const float t = 4 * (float)steps / ((float)steps + 12);
    const float blue = zs_channel(k, 0.16f, 0.20f, 0.62f), green = zs_channel(k, 0.10f, 0.66f, 0.56f),
                yellow = zs_channel(k, 0.98f, 0.85f, 0.20f);
    return t < 1   ? t * blue
           : t < 2 ? zs_mix(blue, green, t - 1)
           : t < 3 ? zs_mix(green, yellow, t - 2)
                   : zs_mix(yellow, 1, t - 3);
}

ZS_INLINE void zs_add_pixel_sample(const zs_framebuffer *fb, int x, int y) {
    const uint64_t pixel = (uint64_t)y * fb->view.width + x;
    const zs_visible seen = zs_nearest_hit(fb, x, y);
    float light[3] = {0, 0, 0};
    if (fb->mode == ZS_RENDER_SHADED && !seen.exhausted)
        zs_shade(fb, &seen, fb->shadows && fb->shadows[pixel].outcome != ZS_MISSED, light);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const float value = seen.exhausted                ? zs_channel(k, 1, 0, 1)
                            : fb->mode == ZS_RENDER_STEPS ? zs_heat_map(k, seen.steps)
                            : seen.layer < 0              ? 0
                                                          : 0.5f + 0.5f * seen.normal[k];
        float sum = fb->mode == ZS_RENDER_SHADED && !seen.exhausted ? light[k] : value * value;
        sum = (sum < 1 ? sum : 1) + (fb->samples > 1 ? fb->sums[3 * pixel + k] : 0);
        fb->sums[3 * pixel + k] = sum;
        fb->pixels[3 * pixel + k] = (uint8_t)(255 * sqrtf(sum / (float)fb->samples) + 0.5f);
    }
    if (fb->samples == 1) fb->depths[pixel] = seen.depth < ZS_FAR ? seen.depth : (double)INFINITY;
}

#endif
