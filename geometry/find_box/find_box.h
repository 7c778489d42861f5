/* Finding a box, for the rest of the library. */
#ifndef ZS_GEOMETRY_FIND_BOX_FIND_BOX_H
#define ZS_GEOMETRY_FIND_BOX_FIND_BOX_H

#include "geometry/model.h"
#include "zerosieve/find_box.h"

/* Sets the options' box to one around the solid, or else around the zeros. If neither is found, the options
 * stay as they are. */
zs_status zs_find_default_box(zs_options *options, const zs_model *model, const zs_settings *settings);

#endif
