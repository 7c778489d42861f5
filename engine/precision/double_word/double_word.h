/* Decides when the engine uses double words, and prepares the data that the back ends need for them. */
#ifndef ZS_ENGINE_PRECISION_DOUBLE_WORD_DOUBLE_WORD_H
#define ZS_ENGINE_PRECISION_DOUBLE_WORD_DOUBLE_WORD_H

#include "engine/engine.h"

/* ---- plan.c ---- */

/* Sets the first double-word level and the back end's double-word constants, for the current parameters.
 * Without `descends`, auto never uses double words. Fails if they are needed but do not support the model. */
zs_status zs_double_word_plan(zs_engine *engine, bool descends);

/* The same, after a parameter has changed. Planning for auto precision would slow every frame of an
 * animation, so it is deferred to zs_double_word_update, which a descent with allow_double_word calls before
 * it classifies each level. */
zs_status zs_double_word_replan(zs_engine *engine);
zs_status zs_double_word_update(zs_engine *engine);

/* Returns ZS_UNSUPPORTED if the precision or the grid, which may be NULL, needs double words. `work` is a
 * plural noun for the message, such as "meshes". */
zs_status zs_refuse_double_word(const zs_grid *grid, zs_precision precision, const char *work);

static inline zs_status zs_engine_refuse_double_word(const zs_engine *engine, const char *work) {
    return zs_refuse_double_word(&engine->grid, engine->options.precision, work);
}

/* Returns roughly how many times longer a cell takes than in f32 or f64. */
static inline uint64_t zs_double_word_slowdown(zs_precision precision) {
    return zs_is_double_word(precision) ? 128 : 1;
}

/* ---- numbers.c ---- */

/* Returns the size of a double-word af1, the type of constants and the largest that a slot holds. */
size_t zs_double_word_af1_size(zs_precision precision);

void zs_double_word_constants(zs_precision precision, const zs_fine *values, size_t count, void *constants);

/* Fills in one axis of a double-word frame. */
void zs_double_word_axis(const zs_grid *grid, int axis, int level, zs_precision precision, zs_frame *frame);

#endif
