/* Work in double words: when the engine uses them, and what it hands the back ends for that. */
#ifndef ZS_ENGINE_PRECISION_DOUBLE_WORD_DOUBLE_WORD_H
#define ZS_ENGINE_PRECISION_DOUBLE_WORD_DOUBLE_WORD_H

#include "engine/engine.h"

/* ---- plan.c ---- */

/* Sets the engine's word_level and the back end's word_constants, for the parameters' present values. Without
 * `descends`, auto never takes double words. ZS_UNSUPPORTED if they are needed and cannot run the model. */
zs_status zs_words_plan(zs_engine *engine, bool descends);

/* The same after the parameters have changed. Only a descent that widens needs auto's part, which would slow
 * each frame of an animation. So that part is put off, and such a descent calls zs_words_catch_up before each
 * level. */
zs_status zs_words_replan(zs_engine *engine);
zs_status zs_words_catch_up(zs_engine *engine);

/* The precision of a level of that descent, given the one that a single word would take. */
zs_precision zs_words_precision(const zs_engine *engine, const zs_descent *descent, int level,
                                zs_precision planned);

/* ZS_UNSUPPORTED if the precision or the grid, unless it is NULL, needs double words. `work` is plural, such
 * as "meshes". */
zs_status zs_words_refuse(const zs_grid *grid, zs_precision precision, const char *work);

static inline zs_status zs_words_refuse_for(const zs_engine *engine, const char *work) {
    return zs_words_refuse(&engine->grid, engine->options.precision, work);
}

/* Roughly how many times longer a cell takes than in a single word. */
static inline uint64_t zs_words_slowdown(zs_precision precision) {
    return zs_is_double_word(precision) ? 128 : 1;
}

/* ---- numbers.c ---- */

/* The bytes of an af1, which serves as a constant and is the most that a slot holds. */
size_t zs_word_number_size(zs_precision precision);

void zs_word_constants(zs_precision precision, const zs_fine *values, size_t count, void *constants);

/* Fills in one of the frame's axes. */
void zs_word_axis(const zs_grid *grid, int axis, int level, zs_precision precision, zs_frame *frame);

#endif
