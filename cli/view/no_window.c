/* This takes the place of window.c in a build without SDL2's headers. No window ever opens, so the other
 * calls have nothing to do. */
#include "cli/messages.h"
#include "cli/view/window.h"

#define UNUSED __attribute__((unused))

zs_status window_open(window **out, int width UNUSED, int height UNUSED) {
    *out = NULL;
    return FAIL(ZS_UNSUPPORTED, "a window needs SDL2, and this program was built without its headers; "
                                "install them and build again. Debian calls them libsdl2-dev\n" USE_RENDER);
}

void window_close(window *w UNUSED) {}

void window_size(const window *w UNUSED, int *width, int *height) {
    *width = *height = 0;
}

void window_set_title(window *w UNUSED, const char *title UNUSED) {}

zs_status window_show(window *w UNUSED, const zs_picture *picture UNUSED) {
    return ZS_OK;
}

bool window_poll(window *w UNUSED, input *in UNUSED) {
    return false;
}

void window_wait(window *w UNUSED, int ms UNUSED) {}
