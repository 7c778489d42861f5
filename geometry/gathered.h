/* A model's long sums of blobs and its networks become items of data when it is made. They are then in its
 * `solid` and its tape, while its `root` stays as it was written. Long unions of spheres and capsules are
 * gathered in the tape alone. */
#ifndef ZS_GEOMETRY_GATHERED_H
#define ZS_GEOMETRY_GATHERED_H

#include "geometry/model.h"

/* Whether it has data that its root does not use. */
bool zs_model_is_gathered(const zs_model *model);

/* The same model with nothing gathered, for work that data does not support. Its parameters have the same
 * nodes. Destroy *out also on failure. */
zs_status zs_model_term_by_term(zs_model **out, const zs_model *model);

#endif
