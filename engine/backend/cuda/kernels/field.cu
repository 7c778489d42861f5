/* Implements the operation SAMPLE, for models that have fields. The host fills in zs_fields. */
#include "geometry/data/field/data.h"
#include "geometry/data/field/patch.inl"
#include "geometry/data/field/sample.inl"

__constant__ const zs_field_data *zs_fields;

#define SVNA_CALL_DATA(function, a, b, c, integer) function(zs_fields + (integer), a, b, c)
