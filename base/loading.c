#include "zerosieve/loading.h"

#include "base/heartbeat.h"

/* This is the thread's outermost pulse. A call that has a callback in its options puts that in its place for
 * as long as it runs. */
void zs_set_loading_progress(zs_progress_function *progress, void *user) {
    (void)zs_pulse_enter((zs_pulse){progress, user, {-1, -1, 0, 1}, 0});
}
