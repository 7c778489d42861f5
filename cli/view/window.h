/* The viewer's window, by SDL2, which is loaded when one is opened. */
#ifndef ZS_CLI_VIEW_WINDOW_H
#define ZS_CLI_VIEW_WINDOW_H

#include "zerosieve/picture.h"

typedef struct window window;

/* Ends each message that says why no window can be opened. */
#define USE_RENDER "zerosieve render writes the same picture to a file"

/* ZS_UNSUPPORTED with no display or no SDL2. Release *out with window_close, on failure too. */
zs_status window_open(window **out, int width, int height);
void window_close(window *w);

void window_size(const window *w, int *width, int *height);
void window_set_title(window *w, const char *title);

/* Stretches the picture over the window. It keeps a copy, to show again when the window is uncovered. */
zs_status window_show(window *w, const zs_picture *picture);

enum { KEY_ENTER = '\r', KEY_ESCAPE = 27, KEY_UP = 256, KEY_DOWN };

typedef struct input {
    enum { INPUT_CLOSE, INPUT_KEY, INPUT_LEFT_DRAG, INPUT_RIGHT_DRAG, INPUT_WHEEL } kind;
    int key;         /* a character in lower case, or one of those above */
    int right, down; /* in pixels; for the wheel, clicks towards the user in `down` */
} input;

/* Takes the next input, unless there is none yet. */
bool window_poll(window *w, input *in);

/* Returns when something happens, or after that time. */
void window_wait(window *w, int ms);

#endif
