#include "cli/view/window.h"

#define SDL_DISABLE_IMMINTRIN_H /* It is slow to compile, and nothing here uses it. */
#include <SDL2/SDL.h>
#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

/* SDL is not linked, so the program starts without it. These functions are looked up when a window opens. */
/* clang-format off */
#define FUNCTIONS(X)                                                                                         \
    X(Init) X(Quit) X(GetError) X(GetCurrentVideoDriver) X(SetHint) X(PollEvent) X(WaitEventTimeout)         \
    X(CreateWindow) X(DestroyWindow) X(GetWindowSize) X(SetWindowTitle)                                      \
    X(CreateRenderer) X(DestroyRenderer) X(RenderClear) X(RenderCopy) X(RenderPresent)                       \
    X(CreateTexture) X(DestroyTexture) X(UpdateTexture)
/* clang-format on */

struct window {
#define MEMBER(name) __typeof__(SDL_##name) *name;
    FUNCTIONS(MEMBER)
#undef MEMBER
    bool started;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; /* of the texture */
};

/* The library stays loaded: its video drivers leave handlers behind. */
static zs_status load(window *w) {
    void *library = dlopen("libSDL2-2.0.so.0", RTLD_NOW | RTLD_LOCAL);
    bool complete = library != NULL;
#define FIND(name) complete = complete && (*(void **)&w->name = dlsym(library, "SDL_" #name)) != NULL;
    FUNCTIONS(FIND)
#undef FIND
    if (complete) return ZS_OK;
    return FAIL(ZS_UNSUPPORTED,
                "a window needs SDL2, which did not load (%s); Debian calls it libsdl2-2.0-0\n" USE_RENDER,
                dlerror());
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static zs_status start(window *w) {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER"))
        return FAIL(ZS_UNSUPPORTED, "there is no display to open a window on\n" USE_RENDER);
    TRY(load(w));
    /* Ctrl-C ends the program at once, and a viewer is no reason to keep the screen awake. */
    w->SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    w->SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    w->SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    w->SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    w->started = true;
    if (w->Init(SDL_INIT_VIDEO) != 0)
        return FAIL(ZS_UNSUPPORTED, "there is no display to open a window on (%s)\n" USE_RENDER,
                    w->GetError());
    /* Where SDL reaches no display, it falls back on one that shows nothing. */
    const char *driver = w->GetCurrentVideoDriver();
    if (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 && strcmp(driver, "evdev") != 0)
        return ZS_OK;
    return FAIL(ZS_UNSUPPORTED,
                "there is no display to open a window on: SDL2 could reach none\n" USE_RENDER);
}

static zs_status fail_in_sdl(const window *w, const char *doing) {
    return FAIL(ZS_IO_ERROR, "SDL2 failed while %s: %s", doing, w->GetError());
}

zs_status window_open(window **out, int width, int height) {
    window *w = *out = calloc(1, sizeof *w);
    if (!w) return FAIL_MEMORY();
    TRY(start(w));
    w->window = w->CreateWindow("zerosieve", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                SDL_WINDOW_RESIZABLE);
    if (w->window) w->renderer = w->CreateRenderer(w->window, -1, 0);
    return w->renderer ? ZS_OK : fail_in_sdl(w, "opening the window");
}

void window_close(window *w) {
    if (!w) return;
    if (w->texture) w->DestroyTexture(w->texture);
    if (w->renderer) w->DestroyRenderer(w->renderer);
    if (w->window) w->DestroyWindow(w->window);
    if (w->started) w->Quit();
    free(w);
}

void window_size(const window *w, int *width, int *height) {
    w->GetWindowSize(w->window, width, height);
}

void window_set_title(window *w, const char *title) {
    w->SetWindowTitle(w->window, title);
}

static void present(window *w) {
    (void)w->RenderClear(w->renderer);
    if (w->texture) (void)w->RenderCopy(w->renderer, w->texture, NULL, NULL);
    w->RenderPresent(w->renderer);
}

zs_status window_show(window *w, const zs_picture *picture) {
    if (!w->texture || w->width != picture->width || w->height != picture->height) {
        if (w->texture) w->DestroyTexture(w->texture);
        w->width = picture->width;
        w->height = picture->height;
        w->texture = w->CreateTexture(w->renderer, SDL_PIXELFORMAT_RGB24, SDL_TEXTUREACCESS_STREAMING,
                                      w->width, w->height);
    }
    if (!w->texture || w->UpdateTexture(w->texture, NULL, picture->pixels, 3 * w->width) != 0)
        return fail_in_sdl(w, "showing a picture");
    present(w);
    return ZS_OK;
}

/* Keys that type something come as text, so that + is + on every keyboard. 0 for those. */
static int silent_key(const SDL_Event *event) {
    switch (event->key.keysym.sym) {
    case SDLK_RETURN:
    case SDLK_KP_ENTER: return event->key.repeat ? 0 : KEY_ENTER;
    case SDLK_ESCAPE: return KEY_ESCAPE;
    case SDLK_UP: return KEY_UP;
    case SDLK_DOWN: return KEY_DOWN;
    default: return 0;
    }
}

static bool translate(const SDL_Event *event, input *in) {
    *in = (input){.kind = INPUT_KEY};
    switch (event->type) {
    case SDL_QUIT: in->kind = INPUT_CLOSE; return true;
    case SDL_KEYDOWN: return (in->key = silent_key(event)) != 0;
    case SDL_TEXTINPUT: in->key = tolower((unsigned char)event->text.text[0]); return true;
    case SDL_MOUSEWHEEL: *in = (input){INPUT_WHEEL, .down = -event->wheel.y}; return in->down != 0;
    case SDL_MOUSEMOTION:
        *in = (input){event->motion.state & SDL_BUTTON_LMASK ? INPUT_LEFT_DRAG : INPUT_RIGHT_DRAG, 0,
                      event->motion.xrel, event->motion.yrel};
        return event->motion.state & (SDL_BUTTON_LMASK | SDL_BUTTON_RMASK) && (in->right || in->down);
    default: return false;
    }
}

bool window_poll(window *w, input *in) {
    bool disturbed = false, found = false;
    for (SDL_Event event; !found && w->PollEvent(&event);) {
        disturbed |= event.type == SDL_WINDOWEVENT;
        found = translate(&event, in);
    }
    if (disturbed) present(w);
    return found;
}

void window_wait(window *w, int ms) {
    (void)w->WaitEventTimeout(NULL, ms);
}
