/* The little of SDL2's binary interface that the viewer uses. It has not changed since 2.0.5, so nothing of
 * SDL is needed to build; tests/cli/sdl_interface.c holds it to SDL's own headers. */
#ifndef ZS_CLI_VIEW_SDL_H
#define ZS_CLI_VIEW_SDL_H

#include <stdint.h>

enum {
    SDL2_INIT_VIDEO = 0x20,
    SDL2_WINDOWPOS_UNDEFINED = 0x1fff0000,
    SDL2_WINDOW_RESIZABLE = 0x20,
    SDL2_PIXELFORMAT_RGB24 = 0x17101803,
    SDL2_TEXTUREACCESS_STREAMING = 1,
    SDL2_QUIT = 0x100,
    SDL2_WINDOWEVENT = 0x200,
    SDL2_KEYDOWN = 0x300,
    SDL2_TEXTINPUT = 0x303,
    SDL2_MOUSEMOTION = 0x400,
    SDL2_MOUSEWHEEL = 0x403,
    SDL2_BUTTON_LMASK = 1,
    SDL2_BUTTON_RMASK = 4,
    SDL2_KEY_DOWN = 0x40000051,
    SDL2_KEY_UP = 0x40000052,
    SDL2_KEY_KP_ENTER = 0x40000058
};

typedef union sdl_event {
    uint32_t type;
    struct {
        uint32_t type, time, window;
        uint8_t state, repeat, unused[2];
        int32_t scancode, symbol;
    } key;
    struct {
        uint32_t type, time, window;
        char text[32];
    } text;
    struct {
        uint32_t type, time, window, mouse, buttons;
        int32_t x, y, right, down;
    } motion;
    struct {
        uint32_t type, time, window, mouse;
        int32_t x, y;
    } wheel;
    uint64_t room[7];
} sdl_event;

struct SDL_Window;
struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Rect;
union SDL_Event;

#define SDL2_FUNCTIONS(X)                                                                                    \
    X(int, Init, (uint32_t))                                                                                 \
    X(void, Quit, (void))                                                                                    \
    X(const char *, GetError, (void))                                                                        \
    X(const char *, GetCurrentVideoDriver, (void))                                                           \
    X(unsigned, SetHint, (const char *, const char *))                                                       \
    X(struct SDL_Window *, CreateWindow, (const char *, int, int, int, int, uint32_t))                       \
    X(void, DestroyWindow, (struct SDL_Window *))                                                            \
    X(void, GetWindowSize, (struct SDL_Window *, int *, int *))                                              \
    X(void, SetWindowTitle, (struct SDL_Window *, const char *))                                             \
    X(struct SDL_Renderer *, CreateRenderer, (struct SDL_Window *, int, uint32_t))                           \
    X(void, DestroyRenderer, (struct SDL_Renderer *))                                                        \
    X(struct SDL_Texture *, CreateTexture, (struct SDL_Renderer *, uint32_t, int, int, int))                 \
    X(void, DestroyTexture, (struct SDL_Texture *))                                                          \
    X(int, UpdateTexture, (struct SDL_Texture *, const struct SDL_Rect *, const void *, int))                \
    X(int, RenderClear, (struct SDL_Renderer *))                                                             \
    X(int, RenderCopy,                                                                                       \
      (struct SDL_Renderer *, struct SDL_Texture *, const struct SDL_Rect *, const struct SDL_Rect *))       \
    X(void, RenderPresent, (struct SDL_Renderer *))                                                          \
    X(int, PollEvent, (union SDL_Event *))                                                                   \
    X(int, WaitEventTimeout, (union SDL_Event *, int))

#endif
