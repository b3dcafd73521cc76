/* Threads that share one job after another, for the length of one call into the engine.
 *
 * Jobs follow each other within microseconds, sooner than a sleeping thread could wake, so helpers
 * wait by yielding. None outlives the call, so none is ever idle for long, or lost in a fork.
 */
#pragma once

#include <stdatomic.h>

#include "../native/system.h"

enum { MAX_THREADS = 256 };

/* Starts as all zeros. */
struct thread_pool {
    size_t helpers;
    struct thread threads[MAX_THREADS];
    void (*job)(void *context); /* NULL sends the helpers home */
    void *context;
    atomic_size_t jobs_posted, helpers_done;
};

/* Runs the job on this thread and on every helper, first hiring up to `threads` in all. */
void threads_run(struct thread_pool *pool, size_t threads, void (*job)(void *), void *context);
void threads_dismiss(struct thread_pool *pool);
