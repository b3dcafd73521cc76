#include "threads.h"

static void help(void *shared)
{
    struct crew *crew = shared;
    /* A helper is hired for a job already posted, and no other is posted until it is done. */
    for (size_t seen = crew->jobs_posted;; seen++) {
        crew->job(crew->context);
        crew->helpers_done++;
        while (crew->jobs_posted == seen)
            thread_yield();
        if (!crew->job)
            return;
    }
}

static void post(struct crew *crew, void (*job)(void *), void *context)
{
    crew->job = job;
    crew->context = context;
    crew->helpers_done = 0;
    crew->jobs_posted++;
}

void crew_run(struct crew *crew, size_t threads, void (*job)(void *), void *context)
{
    post(crew, job, context);
    /* If the system refuses a thread, the others do its share. */
    while (crew->helpers + 1 < threads && thread_start(&crew->threads[crew->helpers], help, crew))
        crew->helpers++;
    job(context);
    while (crew->helpers_done < crew->helpers)
        thread_yield();
}

void crew_dismiss(struct crew *crew)
{
    post(crew, NULL, NULL);
    while (crew->helpers)
        thread_join(&crew->threads[--crew->helpers]);
}
