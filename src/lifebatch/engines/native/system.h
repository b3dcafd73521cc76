/* All that differs between systems and processors. No other file asks which it is built for,
 * except to leave out a kernel for another processor.
 *
 * On Windows a `long` has 32 bits, so the engines use only types whose width is stated.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
typedef void *thread_handle;
#else
#include <pthread.h>
typedef pthread_t thread_handle;
#endif

struct thread {
    thread_handle handle;
    void (*work)(void *context);
    void *context;
};

/* Returns false if the system refuses. The struct must stay where it is until it is joined. */
bool thread_start(struct thread *thread, void (*work)(void *), void *context);
void thread_join(struct thread *thread);
void thread_yield(void);

/* Memory that starts on a cache line. Only aligned_free may free it. */
void *aligned_memory(size_t bytes);
void aligned_free(void *memory);

/* A hint for a large block that is read at random, where small pages would double the cost. */
void prefer_huge_pages(void *memory, size_t bytes);

/* What an x86-64 processor has and its system lets programs use. Elsewhere all are false. */
struct processor {
    bool avx2, avx512vl, avx512vbmi2;
};
struct processor this_processor(void);
