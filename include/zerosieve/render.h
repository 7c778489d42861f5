/* Ray tracing: pictures of the surfaces f = 0 of one or more models, each within its box.
 *
 * A ray hits at its first piece, no longer than the tolerance, that is not proven free of zeros. So f need
 * not be a distance, and no part is too thin to be seen. docs/rendering.md has the details. One thread at a
 * time may use a scene. */
#ifndef ZEROSIEVE_RENDER_H
#define ZEROSIEVE_RENDER_H

#include "zerosieve/engine.h"
#include "zerosieve/picture.h"

typedef struct zs_scene zs_scene;

/* Of the options, it takes the arithmetic, the device and the limits, and not the box or the level. With
 * ZS_DEVICE_AUTO, the first picture chooses the device. Progress through a picture has -1 for both its
 * levels. Release *out with zs_scene_destroy. */
ZS_API zs_status zs_scene_create(zs_scene **out, const zs_options *options);
ZS_API void zs_scene_destroy(zs_scene *scene);

#define ZS_MOST_OBJECTS 48

typedef struct zs_object_options {
    uint32_t initialised;
    /* The box, as in zs_options. With none, as by default, it is the model's own, or else one is found. */
    double lo[3], hi[3];
    const char *box;
    int64_t colour; /* 0xRRGGBB in sRGB; by default -1, for the model's own or else the next of a palette */
} zs_object_options;

static inline zs_object_options zs_default_object_options(void) {
    zs_object_options options = {ZS_INITIALISED, {0, 0, 0}, {0, 0, 0}, NULL, -1};
    return options;
}

/* Borrows options for the call, and keeps the model alive. ZS_UNSUPPORTED for a direct callback. */
ZS_API zs_status zs_scene_add(zs_scene *scene, const zs_model *model, const zs_object_options *options);

/* Gives a new value to a parameter of every object that has it, which one must. It compiles nothing, so this
 * is how a scene is animated. */
ZS_API zs_status zs_scene_set_parameter(zs_scene *scene, const char *name, double value);

typedef enum zs_render_mode {
    ZS_RENDER_SHADED = 0,
    ZS_RENDER_NORMALS = 1, /* x, y and z from -1 to 1 as red, green and blue, on black */
    ZS_RENDER_STEPS = 2    /* how often f was enclosed along each ray */
} zs_render_mode;

typedef enum zs_marching {
    ZS_MARCH_WINDOW = 0, /* a segment is cut to the part where its form can be zero */
    ZS_MARCH_SIGN = 1    /* a segment is passed if f has one sign on it, and halved if not */
} zs_marching;

typedef struct zs_render_options {
    uint32_t initialised;
    int width, height; /* default 1024 by 768 */
    zs_render_mode mode;
    zs_marching method;
    int samples;    /* for each pixel; the first is at its centre. Default 1 */
    int most_steps; /* of one ray against one object; 0 for 10,000 */
    /* A pinhole camera. While eye equals target, as by default, it frames the objects. */
    double eye[3], target[3];
    double up[3];    /* default z; the floor is square to it */
    double degrees;  /* the vertical angle of view; default 35 */
    double light[3]; /* the way to the sun; by default zero, for behind the camera, up and to the left */
    double floor;    /* its height along `up`, with ZS_RENDER_FLOOR_AT; otherwise it lies under the objects */
    double tolerance; /* along a ray, and four times this for shadows; 0 for half a pixel at each object */
    uint64_t frames;  /* how many such pictures will be made, for ZS_DEVICE_AUTO to go by */
    uint64_t flags;   /* any of those below */
} zs_render_options;

#define ZS_RENDER_NO_SHADOWS 1u
#define ZS_RENDER_NO_FLOOR 2u
#define ZS_RENDER_FLOOR_AT 4u
/* Adds the samples to those of the last picture, if that has the same size. */
#define ZS_RENDER_ACCUMULATE 8u
/* Keeps none of the last picture's work on large models: to time a whole frame. */
#define ZS_RENDER_AFRESH 16u

static inline zs_render_options zs_default_render_options(void) {
    zs_render_options options = {ZS_INITIALISED,
                                 1024,
                                 768,
                                 ZS_RENDER_SHADED,
                                 ZS_MARCH_WINDOW,
                                 1,
                                 0,
                                 {0, 0, 0},
                                 {0, 0, 0},
                                 {0, 0, 1},
                                 35,
                                 {0, 0, 0},
                                 0,
                                 0,
                                 1,
                                 0};
    return options;
}

/* Fills in the eye, the target and the floor where the options leave them to the scene, as a picture would.
 * A model with a parameter t, or with one that has been set, is taken to fill its box. */
ZS_API zs_status zs_scene_frame(zs_scene *scene, zs_render_options *options);

/* Makes a picture in the device's memory. NULL stands for the default options. */
ZS_API zs_status zs_scene_render(zs_scene *scene, const zs_render_options *options);

/* The last picture, in host memory. The scene owns it, until it next renders. */
ZS_API zs_status zs_scene_picture(zs_scene *scene, const zs_picture **picture);

/* The same for the distance from the eye to what the centre of each pixel sees; infinity for the sky. */
ZS_API zs_status zs_scene_depths(zs_scene *scene, const double **depths);

/* The pixels and the depths in GPU memory, without a copy. Either output may be NULL. ZS_UNSUPPORTED on any
 * back end but CUDA. */
ZS_API zs_status zs_scene_device_arrays(zs_scene *scene, const uint8_t **pixels, const double **depths);

typedef struct zs_scene_info {
    /* Of the last picture: */
    int samples;            /* in each pixel */
    uint64_t steps;         /* enclosures of f along rays, shadow rays too */
    uint64_t hits;          /* of the eye's rays, once for each object that they meet */
    uint64_t exhausted;     /* rays that ran out of steps. The eye's are drawn in magenta, and shadow rays are
                               blocked */
    double tolerance;       /* the largest of any object */
    zs_precision precision; /* the widest of any object */
    double ms;              /* with the changes of parameters before it, less what setup_ms counts */
    /* As in zs_engine_info: */
    zs_forms forms;
    zs_rounding rounding;
    zs_device device;
    const char *device_name;
    double setup_ms;
    uint64_t peak_memory;
} zs_scene_info;

/* Valid until the next call that takes the scene. NULL before the first picture. */
ZS_API const zs_scene_info *zs_scene_get_info(const zs_scene *scene);

#endif
