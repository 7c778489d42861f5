/* The named scenes: the files of demos/scenes, built into the program. */
#ifndef ZS_CLI_BENCH_SCENES_H
#define ZS_CLI_BENCH_SCENES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct scene {
    char name[32];
    const char *text; /* the whole file */
} scene;

size_t scene_count(void);
scene scene_at(size_t index);

bool scene_named(const char *name, scene *out);

#endif
