#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/fpenv.h"

/* A mesh or a scene keeps its pool, and a program may keep thousands of those. So a thread that has had no
 * work for this long ends, and the next job starts it again. */
enum { IDLE_MS = 250 };

typedef enum worker_state { ABSENT, RUNNING, ENDED } worker_state;

typedef struct worker {
    pthread_t thread;
    zs_pool *pool;
    int index;
    _Atomic worker_state state; /* changes under the lock, but zs_pool_destroy reads it without */
} worker;

struct zs_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    zs_task task;
    void *context;
    uint64_t count;
    atomic_uint_fast64_t next;
    /* These change only under the lock. They are atomic for the threads that watch them without it. */
    atomic_int seats; /* how many more workers may join the present job */
    atomic_int busy;  /* how many are in it */
    atomic_bool closing;
    int threads, running; /* both count the caller */
    worker workers[];
};

static void drain(zs_pool *pool, int index) {
    for (;;) {
        const uint64_t task = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed);
        if (task >= pool->count) return;
        pool->task(pool->context, task, index);
    }
}

/* Jobs follow each other within microseconds, and waking a thread takes tens of them, so a thread watches for
 * a moment before it sleeps. Called and returns with the lock held. False after IDLE_MS. */
static bool wait_until(zs_pool *pool, bool (*ready)(zs_pool *), pthread_cond_t *signal) {
    if (ready(pool)) return true;
    pthread_mutex_unlock(&pool->lock);
    for (const double end = zs_now_ms() + 0.5; !ready(pool) && zs_now_ms() < end;) sched_yield();
    pthread_mutex_lock(&pool->lock);
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    const long nanoseconds = end.tv_nsec + IDLE_MS * 1000000L;
    end.tv_sec += nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    while (!ready(pool) && pthread_cond_timedwait(signal, &pool->lock, &end) == 0) continue;
    return ready(pool);
}

static bool is_wanted(zs_pool *pool) {
    return pool->seats || pool->closing;
}

static bool is_idle(zs_pool *pool) {
    return !pool->busy;
}

static void *work(void *argument) {
    worker *self = argument;
    zs_pool *pool = self->pool;
    ZS_FPENV_SCOPE;
    pthread_mutex_lock(&pool->lock);
    while (wait_until(pool, is_wanted, &pool->wake) && !pool->closing) {
        pool->seats--;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        drain(pool, self->index);
        pthread_mutex_lock(&pool->lock);
        pool->seats = 0;
        if (--pool->busy == 0) pthread_cond_signal(&pool->idle);
    }
    self->state = ENDED;
    pool->running--;
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* The program's signals stay with the program's threads; faults stay with the thread that makes them.
 * Called with the lock held, which a thread that has ended needs no more. */
static void start_workers(zs_pool *pool, int wanted) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (int i = 1; i < pool->threads && pool->running < wanted; i++) {
        worker *w = &pool->workers[i];
        if (w->state == RUNNING) continue;
        if (w->state == ENDED) pthread_join(w->thread, NULL);
        *w = (worker){.pool = pool, .index = i};
        w->state = pthread_create(&w->thread, NULL, work, w) == 0 ? RUNNING : ABSENT;
        if (w->state == ABSENT) break;
        pool->running++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

zs_pool *zs_pool_create(int threads) {
    zs_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(worker));
    if (!pool) return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->wake, &steady);
    pthread_cond_init(&pool->idle, &steady);
    pthread_condattr_destroy(&steady);
    pool->threads = threads;
    pool->running = 1;
    return pool;
}

void zs_pool_destroy(zs_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->threads; i++)
        if (pool->workers[i].state != ABSENT) pthread_join(pool->workers[i].thread, NULL);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->wake);
    pthread_cond_destroy(&pool->idle);
    free(pool);
}

void zs_pool_run(zs_pool *pool, zs_task task, void *context, uint64_t count) {
    const int wanted = count < (uint64_t)pool->threads ? (int)count : pool->threads;
    if (wanted <= 1) {
        for (uint64_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    if (pool->running < wanted) start_workers(pool, wanted);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->seats = wanted - 1;
    atomic_store(&pool->next, 0);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    drain(pool, 0);
    pthread_mutex_lock(&pool->lock);
    pool->seats = 0; /* nobody waits for a worker that has not woken yet */
    while (!wait_until(pool, is_idle, &pool->idle)) continue;
    pthread_mutex_unlock(&pool->lock);
}
