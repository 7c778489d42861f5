/* Letting the caller cancel long work that has no progress of its own to report. A call that may take long
 * names the callback for its thread, and loops anywhere below it beat now and then. */
#ifndef ZS_BASE_HEARTBEAT_H
#define ZS_BASE_HEARTBEAT_H

#include "zerosieve/engine.h"

/* What progress gives for its levels during a search by branch and bound, and for an adaptive mesh. */
enum { ZS_SEARCHING = -3, ZS_MESHING = -4 };

typedef struct zs_pulse {
    bool (*callback)(const zs_progress *progress, void *user); /* may be NULL */
    void *user;
    zs_progress progress;
    double due_ms;
} zs_pulse;

/* Returns the one before. */
zs_pulse zs_pulse_enter(zs_pulse pulse);
void zs_pulse_leave(const zs_pulse *before);

/* Until the end of the enclosing block, beats report that level as begun. */
#define ZS_HEARTBEAT_SCOPE(function, its_user, level, last_level)                                            \
    const zs_pulse zs_pulse_before __attribute__((cleanup(zs_pulse_leave), unused)) =                        \
        zs_pulse_enter((zs_pulse){function, its_user, {level, last_level, 0, 1}, 0})

/* Calls back if some milliseconds have passed since it last did. ZS_CANCELLED if that says to stop. */
zs_status zs_heartbeat(void);

/* For each turn of a loop whose turns are too short to read the clock in. */
static inline zs_status zs_heartbeat_at(uint64_t turn) {
    return turn % 256 ? ZS_OK : zs_heartbeat();
}

/* A beat at once, with news, which later beats repeat. */
zs_status zs_heartbeat_report(zs_progress progress);

/* True once in each period on a thread, whatever scopes come and go. Beats cannot use this clock: the calls
 * of an inner scope would keep those of an outer one from ever being due. */
bool zs_heartbeat_is_due(void);

#endif
