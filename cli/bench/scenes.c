#include "cli/bench/scenes.h"

#include <stdio.h>
#include <string.h>

/* A path, then its text, for each file; then NULL. */
extern const char *const scene_files[];

size_t scene_count(void) {
    size_t count = 0;
    while (scene_files[2 * count]) count++;
    return count;
}

scene scene_at(size_t index) {
    scene s = {.text = scene_files[2 * index + 1]};
    const char *name = strrchr(scene_files[2 * index], '/') + 1;
    (void)snprintf(s.name, sizeof s.name, "%.*s", (int)strcspn(name, "."), name);
    return s;
}

bool scene_named(const char *name, scene *out) {
    for (size_t i = 0; i < scene_count(); i++) {
        const scene s = scene_at(i);
        if (strcmp(s.name, name) != 0) continue;
        *out = s;
        return true;
    }
    return false;
}
