/* Threads that share their models do every job at once, each with engines of its own, and get what one thread
 * gets. The preset tsan runs this under ThreadSanitizer. */
#include <pthread.h>

#include "tests/support/works.h"

enum { THREADS = 3 };

static zs_model *models[COUNT(works)];
static pthread_barrier_t together;

typedef struct runner {
    pthread_t thread;
    char folder[32];
    uint64_t hashes[COUNT(works)];
    zs_status statuses[COUNT(works)];
    bool own_errors;
} runner;

static void *run_all(void *argument) {
    runner *r = argument;
    for (size_t i = 0; i < COUNT(works); i++) {
        pthread_barrier_wait(&together);
        r->statuses[i] = hash_of(&works[i], models[i], r->folder, 2, &r->hashes[i]);
    }
    zs_model *model;
    char path[64];
    snprintf(path, sizeof path, "%s/missing.zs", r->folder);
    const zs_status status = zs_model_load(&model, path, NULL);
    pthread_barrier_wait(&together);
    r->own_errors = status != ZS_OK && strstr(zs_error_message(), path);
    return NULL;
}

int main(void) {
    need_device();
    static runner runners[THREADS];
    for (size_t i = 0; i < COUNT(works); i++) models[i] = model_of(works[i].formula);
    /* The threads come first, so that they meet in whatever is set up once. */
    pthread_barrier_init(&together, NULL, THREADS);
    for (runner *r = runners; r < runners + THREADS; r++)
        if (!mkdtemp(strcpy(r->folder, "threads-XXXXXX")) || pthread_create(&r->thread, NULL, run_all, r))
            return 1;
    for (runner *r = runners; r < runners + THREADS; r++) pthread_join(r->thread, NULL);
    for (size_t i = 0; i < COUNT(works); i++) {
        uint64_t expected;
        MUST(hash_of(&works[i], models[i], runners->folder, 2, &expected));
        for (runner *r = runners; r < runners + THREADS; r++)
            CHECK(r->statuses[i] == ZS_OK && r->hashes[i] == expected, "%s: status %d", works[i].name,
                  r->statuses[i]);
        zs_model_destroy(models[i]);
    }
    for (runner *r = runners; r < runners + THREADS; r++)
        CHECK(r->own_errors && rmdir(r->folder) == 0, "a thread saw another's error, or left a file");
    return test_result();
}
