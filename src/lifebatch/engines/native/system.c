#define _DEFAULT_SOURCE /* for madvise and posix_memalign */
#include "system.h"

#include <stdint.h>
#include <stdlib.h>

enum { CACHE_LINE = 64 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <process.h>
#include <windows.h>

static unsigned __stdcall run_thread(void *shared)
{
    struct thread *thread = shared;
    thread->work(thread->context);
    return 0;
}

bool thread_start(struct thread *thread, void (*work)(void *), void *context)
{
    *thread = (struct thread){.work = work, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void thread_yield(void) { SwitchToThread(); }

void *aligned_memory(size_t bytes) { return _aligned_malloc(bytes, CACHE_LINE); }
void aligned_free(void *memory) { _aligned_free(memory); }

#else

#include <sched.h>
#include <sys/mman.h>

/* A kernel's frame can hold 50 KiB of wires, and musl gives a thread only 128 KiB by default. */
enum { STACK_BYTES = 1 << 20 };

static void *run_thread(void *shared)
{
    struct thread *thread = shared;
    thread->work(thread->context);
    return NULL;
}

bool thread_start(struct thread *thread, void (*work)(void *), void *context)
{
    *thread = (struct thread){.work = work, .context = context};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool has_started = !pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(struct thread *thread) { pthread_join(thread->handle, NULL); }

void thread_yield(void) { sched_yield(); }

void *aligned_memory(size_t bytes)
{
    void *memory;
    return posix_memalign(&memory, CACHE_LINE, bytes) ? NULL : memory;
}

void aligned_free(void *memory) { free(memory); }

#endif

void prefer_huge_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)memory % 4096;
    if (bytes >= 4 << 20)
        madvise((char *)memory - before, before + bytes, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}

#if defined(__x86_64__)

#include <cpuid.h>

/* The processor is asked directly, since __builtin_cpu_supports needs a library that some compilers
 * do not link, and then says that there is nothing. */
struct processor this_processor(void)
{
    enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xE6 }; /* registers that the system keeps for us */
    struct processor found = {0};
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE) || !(ecx & bit_POPCNT))
        return found;
    uint32_t saved;
    __asm__("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
        return found;
    found.avx2 = (saved & SAVES_AVX) == SAVES_AVX && ebx & bit_AVX2;
    found.avx512vl = (saved & SAVES_AVX512) == SAVES_AVX512 && ebx & bit_AVX512F && ebx & bit_AVX512VL;
    found.avx512vbmi2 = found.avx512vl && ebx & bit_AVX512BW && ecx & bit_AVX512VBMI2;
    return found;
}

#else

struct processor this_processor(void) { return (struct processor){0}; }

#endif
