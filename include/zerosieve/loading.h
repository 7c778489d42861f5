/* Cancelling the calls that read a model or make data, such as zs_model_load and zs_data_create_mesh. */
#ifndef ZEROSIEVE_LOADING_H
#define ZEROSIEVE_LOADING_H

#include "zerosieve/engine.h"

typedef bool zs_progress_function(const zs_progress *progress, void *user);

/* Those calls have no options of their own for it. From now on, those of this thread call `progress` many
 * times a second while they work, with negative levels. It returns false to stop one with ZS_CANCELLED. NULL
 * ends this. */
ZS_API void zs_set_loading_progress(zs_progress_function *progress, void *user);

#endif
