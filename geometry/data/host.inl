/* The operations with data, for the host's evaluators. Include this after svna, once for each precision. With
 * ZS_WITH_GRADIENTS it also defines them for the types of geometry/eval/gradient.inl. */
#include "geometry/data/field/enclose.h"
#include "geometry/data/field/field.h"

#define SVNA_CALL_DATA(function, a, b, c, integer) function(&graph->fields[integer]->data, a, b, c)

/* The long parts of a field's enclosure are compiled only once. */
typedef SVNA_PICK(zs_patch32, zs_patch64) SV(patch);
#define svna_f32_patch_on zs_field_patch32
#define svna_f64_patch_on zs_field_patch64
#define svna_f32_field_at zs_field_at32
#define svna_f64_field_at zs_field_at64
#include "geometry/data/field/sample.inl"
#ifdef ZS_WITH_GRADIENTS
#include "geometry/data/field/gradient.inl"
#endif
