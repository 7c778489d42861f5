/* The functions of patch.inl, compiled once for the host. They need the environment of base/fpenv.h. */
#ifndef ZS_GEOMETRY_DATA_FIELD_ENCLOSE_H
#define ZS_GEOMETRY_DATA_FIELD_ENCLOSE_H

#include "geometry/data/field/data.h"

zs_patch32 zs_field_patch32(const zs_field_data *field, const float lo[3], const float hi[3],
                            int wants_slopes);
zs_patch64 zs_field_patch64(const zs_field_data *field, const double lo[3], const double hi[3],
                            int wants_slopes);

float zs_field_at32(const zs_field_data *field, const float p[3]);
double zs_field_at64(const zs_field_data *field, const double p[3]);

#endif
