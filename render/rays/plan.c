/* Chooses the precision, tolerance and tree for one object in one picture, in the same way on any device. */
#include <float.h>

#include "base/error.h"
#include "render/rays/scene.h"

/* The most segments into which a ray can be cut, such that the precision still resolves times along it. */
static double most_segments(zs_precision precision) {
    return precision == ZS_PRECISION_F32 ? 0x1p20 : 0x1p44;
}

static zs_status choose_method(zs_object *object, const zs_bounds *box, bool asked) {
    const zs_engine *engine = object->engine;
    const double diagonal = zs_bounds_diagonal(box), magnitude = zs_bounds_magnitude(box);
    double *tolerance = &object->pass.tolerance;
    *tolerance = fmin(*tolerance, diagonal);
    object->method = zs_plan_rays(engine, *tolerance / magnitude);
    const double finest = diagonal / most_segments(object->method.precision);
    if (*tolerance < finest && asked)
        return ZS_FAIL(
            ZS_LIMIT, "a tolerance of %g is too fine for this box in %s, which can go down to %.2g",
            *tolerance, object->method.precision == ZS_PRECISION_F32 ? "f32" : "f64", 1.05 * finest);
    *tolerance = fmax(*tolerance, finest);
    return ZS_OK;
}

/* The bound is derived at next_segment in ray.inl. The last factor covers rounding it to either precision. */
static double slack_of(const zs_frame *frame, zs_method method, int k) {
    const double side = (double)frame->side;
    if (method.rounding == ZS_ROUNDING_IGNORE) return 0;
    if (method.precision == ZS_PRECISION_F64) {
        const zs_axis64 *a = &frame->axes.f64[k];
        return (0x1p-49 * (fabs(a->mid) + side * a->half) + a->err + side * a->err_slope + DBL_MIN) *
               (1 + 0x1p-20);
    }
    const zs_axis32 *a = &frame->axes.f32[k];
    return (float)((0x1p-20 * (fabsf(a->mid) + side * a->half) + a->err + side * a->err_slope + FLT_MIN) *
                   (1 + 0x1p-20));
}

static unsigned what_rays_see(zs_sense sense) {
    if (sense == ZS_SENSE_MIXED) return ZS_SEES_ZEROS | ZS_SEES_BOUNDARY;
    return zs_sense_is_solid(sense) ? ZS_SEES_BOUNDARY : ZS_SEES_ZEROS;
}

/* Chooses the shortest segment. A tangential or multiple zero is located well within the tolerance, since
 * only very near it is the gradient normal to the surface. A solid needs shorter segments still, to tell a
 * thin wall from two coincident faces that cancel. */
static void choose_finest(zs_object *object, const zs_bounds *box) {
    zs_pass *pass = &object->pass;
    const double shortest =
        fmax(zs_bounds_diagonal(box), zs_bounds_magnitude(box)) / most_segments(object->method.precision);
    const double wanted = pass->sees & ZS_SEES_ZEROS ? 0x1p-7 : object->analysis.may_be_thin ? 0 : 0x1p-12;
    pass->finest = fmin(ldexp(2, ilogb(fmax(shortest / pass->tolerance, wanted))), 1);
    pass->most_fine_steps = (uint32_t)(pass->sees == ZS_SEES_ZEROS ? 12 : 96 - 3 * ilogb(pass->finest));
}

zs_status zs_object_plan(zs_scene *scene, zs_object *object, const zs_render_options *options,
                         const zs_view *view) {
    zs_engine *engine = object->engine;
    zs_pass *pass = &object->pass;
    const zs_bounds box = zs_object_box(object);
    const double pixel = zs_pixel_size(options, view, &box);
    *pass = (zs_pass){.context.dimension = 3,
                      .view = *view,
                      .tolerance = options->tolerance > 0 ? options->tolerance : pixel / 2,
                      .most_steps = (uint32_t)options->most_steps,
                      .sees = what_rays_see(engine->backend->model->written.sense),
                      .uses_window = options->method == ZS_MARCH_WINDOW};
    ZS_TRY(zs_engine_set_on_jumps(engine, true));
    ZS_TRY(zs_object_analyse(scene, object, view, pixel));
    ZS_TRY(choose_method(object, &box, options->tolerance > 0));
    choose_finest(object, &box);
    pass->is_indeterminate = object->analysis.is_indeterminate;
    pass->context.point_error = ldexp(2, ilogb(pass->tolerance));
    zs_layer_fit_box(&pass->layer, view, &box);
    pass->layer.bias = ZS_SHADOW_TOLERANCE * pass->tolerance;
    if (engine->use_sparse) ZS_TRY(zs_object_make_tree(object, pixel, options->flags & ZS_RENDER_AFRESH));
    object->empty = engine->use_sparse && !pass->tree.level;
    if (object->empty) pass->layer.width = pass->layer.height = 0;
    zs_grid_frame(&engine->grid, pass->tree.level, object->method.precision, object->method.rounding,
                  &pass->context.frame);
    for (int k = 0; k < 3; k++) {
        pass->layer.albedo[k] = object->albedo[k];
        pass->lo[k] = box.lo[k];
        pass->hi[k] = box.hi[k];
        pass->density[k] = (double)pass->context.frame.side / (box.hi[k] - box.lo[k]);
        pass->context.slack[k] = slack_of(&pass->context.frame, object->method, k);
        const double half = object->method.precision == ZS_PRECISION_F32
                                ? pass->context.frame.axes.f32[k].half
                                : pass->context.frame.axes.f64[k].half;
        if (!(half > 0 && pass->density[k] * pass->tolerance < 0x1p60))
            return ZS_FAIL(ZS_LIMIT, "the box is too thin or too large along %c for this precision",
                           "xyz"[k]);
    }
    return ZS_OK;
}
