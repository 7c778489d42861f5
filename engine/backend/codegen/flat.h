/* A polynomial on bare forms, as scalar code. NVRTC compiles that far sooner than calls that pass whole
 * forms. */
#ifndef ZS_ENGINE_BACKEND_CODEGEN_FLAT_H
#define ZS_ENGINE_BACKEND_CODEGEN_FLAT_H

#include "base/text.h"
#include "engine/backend/codegen/source.h"

/* Appends the body of zs_evaluate, for a tape with no symbols of its own. */
void zs_flat_write(zs_text *text, const zs_tape *tape, zs_rounding rounding, int dimension, int side,
                   zs_inputs inputs);

#endif
