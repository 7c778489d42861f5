/* cli/view/sdl.h agrees with SDL's own headers, where those are installed. */
#include "tests/support/check.h"

#if __has_include(<SDL2/SDL.h>)
#define SDL_MAIN_HANDLED
#include <SDL2/SDL.h>
#include <stddef.h>

#include "cli/view/sdl.h"

static void same(const char *name, long ours, long theirs) {
    CHECK(ours == theirs, "%s is %ld", name, theirs);
}

#define SAME(ours, theirs) same(#ours, (long)(ours), (long)(theirs))
#define NAME(name) SAME(SDL2_##name, SDL_##name)
#define FIELD(ours, theirs)                                                                                  \
    SAME(offsetof(sdl_event, ours), offsetof(SDL_Event, theirs)),                                            \
        SAME(sizeof(sdl_event){0}.ours, sizeof(SDL_Event){0}.theirs)

int main(void) {
    NAME(INIT_VIDEO), NAME(WINDOWPOS_UNDEFINED), NAME(WINDOW_RESIZABLE), NAME(PIXELFORMAT_RGB24);
    NAME(TEXTUREACCESS_STREAMING), NAME(QUIT), NAME(WINDOWEVENT), NAME(KEYDOWN), NAME(TEXTINPUT),
        NAME(MOUSEMOTION);
    NAME(MOUSEWHEEL), NAME(BUTTON_LMASK), NAME(BUTTON_RMASK);
    SAME(SDL2_KEY_UP, SDLK_UP), SAME(SDL2_KEY_DOWN, SDLK_DOWN), SAME(SDL2_KEY_KP_ENTER, SDLK_KP_ENTER);
    SAME(sizeof(sdl_event), sizeof(SDL_Event));
    FIELD(key.repeat, key.repeat), FIELD(key.symbol, key.keysym.sym), FIELD(text.text, text.text);
    FIELD(motion.buttons, motion.state), FIELD(motion.right, motion.xrel), FIELD(motion.down, motion.yrel),
        FIELD(wheel.y, wheel.y);
#define FUNCTION(result, name, parameters)                                                                   \
    same(#name, 1, _Generic(&SDL_##name, result(*) parameters : 1, default : 0));
    SDL2_FUNCTIONS(FUNCTION)
    return test_result();
}
#else
int main(void) {
    return TEST_SKIPPED;
}
#endif
