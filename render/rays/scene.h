/* A scene from the inside. */
#ifndef ZS_RENDER_RAYS_SCENE_H
#define ZS_RENDER_RAYS_SCENE_H

#include "base/array.h"
#include "engine/engine.h"
#include "render/rays/kernels/film.h"
#include "render/rays/space.h"

/* What holds a zs_ray_tree, and what it was made for. */
typedef struct zs_tree_store {
    zs_ray_tree tree;
    zs_regions regions;
    zs_descent descent;
    zs_level_record records[ZS_DEEPEST_LEAF];
    zs_buffer leaves;
    bool made;
    unsigned constants_version;
    int deepest;
    uint64_t most_parents;
    zs_precision precision;
} zs_tree_store;

/* What the host has found out about an object, and the pixels' size and the parameters at which it did. */
typedef struct zs_study {
    int level;               /* whose cells are about a pixel wide; 0 before the first study */
    ZS_ARRAY(double) values; /* of the model's parameters */
    bool needs_f64, has_wires;
    bool is_indeterminate; /* it may have a 0 / 0 */
    bool may_be_thin;      /* it may have walls that f32 cannot tell from nothing */
} zs_study;

typedef struct zs_point3 {
    double at[3];
} zs_point3;

typedef struct zs_object {
    zs_engine *engine;
    char *box; /* the text that `given` is read from, or NULL */
    zs_bounds given;
    zs_bounds_list cover;      /* boxes that enclose the surface; empty until framing.c needs them */
    double floor_up[3], floor; /* the last floor that was found for it */
    float albedo[3];
    zs_tree_store store;
    zs_study study;
    /* For the picture in work: */
    zs_pass pass;
    zs_method method;
    bool empty;                                  /* its tree proves that there is nothing to hit */
    zs_buffer hits;                              /* the first object's back end holds it, like the film */
    zs_buffer suspects, suspect_rows, wire_hits; /* and these */
    ZS_ARRAY(zs_point3) wire_points;
    bool compiled; /* Its back end has the kernels of its passes. */
} zs_object;

enum { ZS_FILM_SPOTS, ZS_FILM_SUMS, ZS_FILM_DEPTHS, ZS_FILM_PIXELS, ZS_FILM_TALLY, ZS_FILM_BUFFERS };

struct zs_scene {
    zs_options options; /* the device is auto until the first picture, and the objects are then on the CPU */
    int count;
    zs_object *objects[ZS_MOST_OBJECTS];
    zs_film film; /* with no samples unless it holds a whole picture */
    zs_buffer buffers[ZS_FILM_BUFFERS];
    zs_ray_counts tally; /* as it was last read */
    uint64_t host_hits;  /* those of the picture in work that the tally does not have */
    void *host_pixels, *host_depths;
    zs_progress progress; /* in thousandths of a pass, before the present one */
    zs_picture picture;
    zs_scene_info info;
    double setting_ms;     /* spent on parameters since the last picture */
    double other_setup_ms; /* what the present engines do not count */
};

static inline zs_backend *zs_scene_backend(const zs_scene *scene) {
    return scene->objects[0]->engine->backend;
}

/* ---- scene.c ---- */

/* Puts all the objects on that device, or on failure leaves them where they were. */
zs_status zs_scene_move(zs_scene *scene, zs_device device);

/* Gives back the buffers of the last picture. */
void zs_scene_release_film(zs_scene *scene);

/* ---- render.c ---- */

/* Keeps a buffer that is large enough. Work in other queues will use it, and all of those are idle. */
zs_status zs_make_room(zs_backend *backend, zs_buffer *buffer, uint64_t count, size_t item_size);

/* ---- passes.c. These need ZS_BACKEND_SCOPE. Each object's work is queued on its own back end. ---- */

double zs_scene_setup_ms(const zs_scene *scene);

/* Tells the caller that this share of a scene's present pass is done. ZS_CANCELLED if it asks to stop. */
zs_status zs_scene_report(const void *user, double share);

/* Fills in the readings of all the children of a batch. */
zs_status zs_read_leaves(zs_backend *backend, const zs_batch *batch, void *readings);

/* Gets the kernels of new objects ready. */
zs_status zs_scene_compile(zs_scene *scene);

zs_status zs_object_march(const zs_scene *scene, const zs_object *object, const zs_pass *pass);
zs_status zs_object_find_normals(const zs_scene *scene, const zs_object *object, const zs_pass *pass);

/* Runs a kernel on the film, after the work of all the objects and before any more of it. */
zs_status zs_scene_run_on_film(zs_scene *scene, zs_kernel_id kernel);

/* ---- plan.c. It needs ZS_BACKEND_SCOPE. ---- */

/* Shadow rays have this many times the tolerance, and start as far off the surface. */
enum { ZS_SHADOW_TOLERANCE = 4 };

/* Fills in the object's method, and its pass but for the hits and the tally. It makes a tree where one is
 * wanted. */
zs_status zs_object_plan(zs_scene *scene, zs_object *object, const zs_render_options *options,
                         const zs_view *view);

/* ---- study.c ---- */

/* Brings the object's study up to date, and with it the engine's precision and the points of its wires. */
zs_status zs_object_study(zs_scene *scene, zs_object *object, const zs_view *view, double pixel);

/* After a picture in which many rays only touched a solid: whether this one may be too thin for f32. If so,
 * it is looked into more closely from now on, and *changed is set. */
zs_status zs_object_reconsider(zs_object *object, bool *changed);

/* ---- suspects.c. It needs ZS_BACKEND_SCOPE. ---- */

/* Gives the object's pass room for the suspects of that many pixels. */
zs_status zs_expect_suspects(zs_backend *holder, zs_object *object, uint64_t pixels);

/* Confirms or resumes each suspected ray of a pass that has ended. *any gets whether there was one. */
zs_status zs_examine_suspects(zs_scene *scene, zs_object *object, const zs_pass *pass, bool *any);

/* ---- wires.c ---- */

/* Finds the parts of an object that are thinner than a pixel of that size. It says in the study whether there
 * are any, and lists points along those in view. */
zs_status zs_find_wires(const zs_scene *scene, zs_object *object, const zs_view *view, double pixel,
                        double thinnest_radius);

/* ---- wire_hits.c. It needs ZS_BACKEND_SCOPE. ---- */

/* Fills in the layer's wires from those points, for the pass's view. */
zs_status zs_draw_wires(zs_scene *scene, zs_object *object);

/* ---- settle.c ---- */

/* Merges and checks the caller's options, and fills in what they leave to the scene. */
zs_status zs_scene_settle(zs_scene *scene, const zs_render_options *given, zs_render_options *options);

/* ---- framing.c. `up` must be a unit vector. ---- */

zs_status zs_place_camera(zs_scene *scene, zs_render_options *options);
zs_status zs_place_floor(zs_scene *scene, zs_render_options *options);

/* ---- camera.c ---- */

typedef struct zs_lens {
    double forward[3], right[3], down[3];
    double half_height; /* of the picture, at a distance of 1 */
} zs_lens;

zs_lens zs_lens_of(const zs_render_options *options, const double forward[3]);

/* A unit vector along the floor: x, unless that is nearly up. */
void zs_level_direction(const double up[3], double across[3]);

/* For settled options, and the sample of that number. */
zs_view zs_view_of(const zs_render_options *options, int sample);

zs_bounds zs_object_box(const zs_object *object);

/* The width of a pixel at the box's middle, or at the target if that is nearer: the box may be far larger
 * than what is looked at. */
double zs_pixel_size(const zs_render_options *options, const zs_view *view, const zs_bounds *box);

/* Where a point appears, in pixels from the ray of the first. Returns its distance along the line of sight;
 * unless that is positive, the place means nothing. */
double zs_project(const zs_view *view, const double point[3], double place[2]);

/* Sets the layer's pixels to those that may see the box, in any sample. */
void zs_layer_cover(zs_layer *layer, const zs_view *view, const zs_bounds *box);

/* ---- tree.c. These need ZS_BACKEND_SCOPE. ---- */

/* Makes the tree unless the store has it already: with leaves no deeper than `deepest`, and where it can, no
 * more parents of leaves than most_parents. */
zs_status zs_tree_store_fill(zs_tree_store *store, zs_engine *engine, zs_method method, int deepest,
                             uint64_t most_parents);
void zs_tree_store_release(zs_tree_store *store, zs_backend *backend);

#endif
