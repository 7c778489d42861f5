/* The form of a model that graphs and rays draw. */
#ifndef ZS_GEOMETRY_PICTURE_MODEL_H
#define ZS_GEOMETRY_PICTURE_MODEL_H

#include "geometry/model.h"

/* The same function, with the terms that cancel beyond the precision of f64 taken out by algebra, for
 * coordinates up to that magnitude. It has the model's nodes under their own numbers, so the same settings
 * serve both. Where there is nothing to take out, it is another reference to the model. */
zs_status zs_model_for_pictures(zs_model **out, const zs_model *model, double magnitude);

#endif
