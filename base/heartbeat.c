#include "base/heartbeat.h"

#include "base/clock.h"
#include "base/error.h"

enum { PERIOD_MS = 20 };

static _Thread_local zs_pulse present;

zs_pulse zs_pulse_enter(zs_pulse pulse) {
    const zs_pulse before = present;
    present = pulse;
    if (pulse.callback) present.due_ms = zs_now_ms() + PERIOD_MS;
    return before;
}

void zs_pulse_leave(const zs_pulse *before) {
    present = *before;
}

zs_status zs_heartbeat_report(zs_progress progress) {
    if (!present.callback) return ZS_OK;
    present.progress = progress;
    const bool goes_on = present.callback(&progress, present.user);
    present.due_ms = zs_now_ms() + PERIOD_MS;
    return goes_on ? ZS_OK : ZS_FAIL(ZS_CANCELLED, "cancelled");
}

bool zs_heartbeat_is_due(void) {
    static _Thread_local double due_ms;
    const double now = zs_now_ms();
    if (now < due_ms) return false;
    due_ms = now + PERIOD_MS;
    return true;
}

zs_status zs_heartbeat(void) {
    return present.callback && zs_now_ms() >= present.due_ms ? zs_heartbeat_report(present.progress) : ZS_OK;
}
