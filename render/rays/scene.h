/* The private structure of a scene, and the functions that the ray tracer's files share. */
#ifndef ZS_RENDER_RAYS_SCENE_H
#define ZS_RENDER_RAYS_SCENE_H

#include "base/array.h"
#include "engine/engine.h"
#include "render/rays/kernels/shade.h"
#include "render/rays/space.h"

/* Owns the buffers of a zs_ray_tree. The last four fields are the inputs from which it was built. */
typedef struct zs_tree_store {
    zs_ray_tree tree;
    zs_regions regions;
    zs_descent descent;
    zs_level_record records[ZS_DEEPEST_LEAF];
    zs_buffer leaves;
    bool made;
    unsigned constants_version;
    int deepest;           /* the leaves are no deeper than this */
    uint64_t most_parents; /* where possible, they have no more parents than this */
    zs_precision precision;
} zs_tree_store;

/* The host's findings about an object, and the pixel size and parameter values for which they hold. */
typedef struct zs_object_analysis {
    int level;               /* the level whose cells are about a pixel wide; 0 before the first analysis */
    ZS_ARRAY(double) values; /* of the model's parameters */
    bool needs_f64, has_wires;
    bool is_indeterminate; /* f may have a 0 / 0 */
    bool may_be_thin;      /* the solid may have walls too thin for f32 to resolve */
} zs_object_analysis;

typedef struct zs_point3 {
    double at[3];
} zs_point3;

typedef struct zs_object {
    zs_engine *engine;
    char *box; /* the box as text, which takes the place of `given`; or NULL */
    zs_bounds given;
    zs_bounds_list cover;      /* boxes that enclose the surface; empty until framing needs them */
    double floor_up[3], floor; /* the cached floor height, and the up direction that it is for */
    float albedo[3];
    zs_tree_store store;
    zs_object_analysis analysis;
    /* The remaining fields describe the picture in progress. */
    zs_pass pass;
    zs_method method;
    bool empty;                                    /* the tree proves that there is nothing to hit */
    zs_buffer hits, checks, check_rows, wire_hits; /* allocated on the first object's back end */
    ZS_ARRAY(zs_point3) wire_points;
    bool compiled; /* the back end has compiled this object's kernels */
} zs_object;

enum { ZS_FB_SHADOWS, ZS_FB_SUMS, ZS_FB_DEPTHS, ZS_FB_PIXELS, ZS_FB_COUNTS, ZS_FB_BUFFERS };

struct zs_scene {
    zs_options options; /* the device may be auto until the first picture; objects are then on the CPU */
    int count;
    zs_object *objects[ZS_MOST_OBJECTS];
    zs_framebuffer fb; /* `samples` is 0 unless it holds a complete picture */
    zs_buffer buffers[ZS_FB_BUFFERS];
    zs_ray_counts counts; /* the device's running totals, as last downloaded */
    uint64_t host_hits;   /* hits in this picture that the host found, which the device does not count */
    void *host_pixels, *host_depths;
    zs_progress progress; /* in thousandths of a pass, up to the start of the current pass */
    zs_picture picture;
    zs_scene_info info;
    double setting_ms;     /* time spent setting parameters since the last picture */
    double other_setup_ms; /* set-up time that the current engines do not count */
};

static inline zs_backend *zs_scene_backend(const zs_scene *scene) {
    return scene->objects[0]->engine->backend;
}

/* ---- scene.c ---- */

/* Moves all the objects to that device. On failure they stay where they were. */
zs_status zs_scene_move(zs_scene *scene, zs_device device);

void zs_scene_release_picture(zs_scene *scene);

/* ---- render.c ---- */

/* Reallocates the buffer if it is too small. Other queues will use it, and they must all be idle. */
zs_status zs_make_room(zs_backend *backend, zs_buffer *buffer, uint64_t count, size_t item_size);

/* ---- passes.c. These need ZS_BACKEND_SCOPE. Each object's work is queued on its own back end. ---- */

double zs_scene_setup_ms(const zs_scene *scene);

/* Reports that this fraction of the current pass is done. Returns ZS_CANCELLED if the caller asks to stop. */
zs_status zs_scene_report(const void *user, double share);

/* Computes an affine bound of f on every child of the batch's parents. */
zs_status zs_read_leaves(zs_backend *backend, const zs_batch *batch, void *forms);

/* Compiles the kernels of the objects that were added since the last picture. */
zs_status zs_scene_compile(zs_scene *scene);

zs_status zs_object_march(const zs_scene *scene, const zs_object *object, const zs_pass *pass);
zs_status zs_object_find_normals(const zs_scene *scene, const zs_object *object, const zs_pass *pass);

/* Runs a kernel over the framebuffer, after all the objects' queued work and before their later work. */
zs_status zs_scene_run_on_pixels(zs_scene *scene, zs_kernel_id kernel);

/* ---- plan.c. It needs ZS_BACKEND_SCOPE. ---- */

/* Shadow rays use this multiple of the tolerance, and start that far off the surface. */
enum { ZS_SHADOW_TOLERANCE = 4 };

/* Fills in the object's method and its pass, except for the buffers. Builds a tree if one is needed. */
zs_status zs_object_plan(zs_scene *scene, zs_object *object, const zs_render_options *options,
                         const zs_view *view);

/* ---- analyse.c ---- */

/* Updates the object's analysis, and with it the engine's precision and the points of its wires. */
zs_status zs_object_analyse(zs_scene *scene, zs_object *object, const zs_view *view, double pixel);

/* Call this after a picture in which many rays only touched a solid. If the object may have walls too thin
 * for f32, it is traced more finely in later pictures and *changed is set. */
zs_status zs_object_check_thin_walls(zs_object *object, bool *changed);

/* ---- check_hits.c. These need ZS_BACKEND_SCOPE. ---- */

/* Allocates the pass's hit checks for that many pixels, on the first object's back end. */
zs_status zs_reserve_hit_checks(zs_backend *first, zs_object *object, uint64_t pixels);

/* Confirms or resumes each unproven hit of a finished pass. *any says whether there were any. */
zs_status zs_check_hits(zs_scene *scene, zs_object *object, const zs_pass *pass, bool *any);

/* ---- wires.c ---- */

/* Finds wires: parts of the object that are thinner than a pixel of that size. Records in the analysis
 * whether there are any, and lists points along those in view. */
zs_status zs_find_wires(const zs_scene *scene, zs_object *object, const zs_view *view, double pixel,
                        double thinnest_radius);

/* Fills in the layer's wire hits from those points, for the pass's view. It needs ZS_BACKEND_SCOPE. */
zs_status zs_draw_wires(zs_scene *scene, zs_object *object);

/* ---- options.c ---- */

/* Merges and checks the caller's options, and chooses the camera and floor if the caller did not. */
zs_status zs_scene_resolve_options(zs_scene *scene, const zs_render_options *given,
                                   zs_render_options *options);

/* ---- camera.c ---- */

typedef struct zs_camera_basis {
    double forward[3], right[3], down[3];
    double half_height; /* half the picture's height, at a distance of 1 */
} zs_camera_basis;

zs_camera_basis zs_camera_basis_of(const zs_render_options *options, const double forward[3]);

/* A unit vector along the floor, near the x axis; or near the y axis if x is almost up. */
void zs_horizontal_direction(const double up[3], double across[3]);

/* The view for the sample with that number. The options must be resolved. */
zs_view zs_view_of(const zs_render_options *options, int sample);

zs_bounds zs_object_box(const zs_object *object);

/* The width of a pixel at the box's centre, or at the camera's target if that is nearer, since the box may be
 * far larger than what is looked at. */
double zs_pixel_size(const zs_render_options *options, const zs_view *view, const zs_bounds *box);

/* Projects a point to pixel coordinates, with the first pixel's ray at (0, 0). Returns the point's depth
 * along the line of sight. The coordinates are meaningful only if that is positive. */
double zs_project(const zs_view *view, const double point[3], double place[2]);

/* Sets the layer's rectangle to the pixels that may see the box in any sample. */
void zs_layer_fit_box(zs_layer *layer, const zs_view *view, const zs_bounds *box);

/* ---- tree.c. These need ZS_BACKEND_SCOPE. ---- */

/* Gives the object's pass a tree for pixels of that size. Unless `afresh`, it reuses the last if it fits. */
zs_status zs_object_make_tree(zs_object *object, double pixel, bool afresh);
void zs_tree_store_release(zs_tree_store *store, zs_backend *backend);

#endif
