#include "threads.h"

static void help(void *shared)
{
    struct thread_pool *pool = shared;
    /* A helper is hired for a job already posted, and no other is posted until it is done. */
    for (size_t seen = pool->jobs_posted;; seen++) {
        pool->job(pool->context);
        pool->helpers_done++;
        while (pool->jobs_posted == seen)
            thread_yield();
        if (!pool->job)
            return;
    }
}

static void post(struct thread_pool *pool, void (*job)(void *), void *context)
{
    pool->job = job;
    pool->context = context;
    pool->helpers_done = 0;
    pool->jobs_posted++;
}

void threads_run(struct thread_pool *pool, size_t threads, void (*job)(void *), void *context)
{
    post(pool, job, context);
    /* If the system refuses a thread, the others do its share. */
    while (pool->helpers + 1 < threads && thread_start(&pool->threads[pool->helpers], help, pool))
        pool->helpers++;
    job(context);
    while (pool->helpers_done < pool->helpers)
        thread_yield();
}

void threads_dismiss(struct thread_pool *pool)
{
    post(pool, NULL, NULL);
    while (pool->helpers)
        thread_join(&pool->threads[--pool->helpers]);
}
