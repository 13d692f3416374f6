// The system's threads, locks and signals: POSIX's or Windows's.
#ifndef BILLOW_BASE_THREAD_H
#define BILLOW_BASE_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
// Each is the size of a pointer. <windows.h> stays out of here, since it defines common words.
typedef void *bwi_mutex;
typedef void *bwi_condition;
typedef void *bwi_system_thread;
#else
#include <pthread.h>
typedef pthread_mutex_t bwi_mutex;
typedef pthread_cond_t bwi_condition;
typedef pthread_t bwi_system_thread;
#endif

typedef struct bwi_thread {
    void (*function)(void *context);
    void *context;
    bwi_system_thread handle;
} bwi_thread;

// Those that return a truth return false when the system refuses.
bool bwi_mutex_init(bwi_mutex *mutex);
void bwi_mutex_destroy(bwi_mutex *mutex);
void bwi_mutex_lock(bwi_mutex *mutex);
void bwi_mutex_unlock(bwi_mutex *mutex);

bool bwi_condition_init(bwi_condition *condition);
void bwi_condition_destroy(bwi_condition *condition);
void bwi_condition_wait(bwi_condition *condition, bwi_mutex *held); // It may wake for no reason.
void bwi_condition_wake_all(bwi_condition *condition);

// Runs the thread's function. The struct stays where it is until the thread is joined.
bool bwi_thread_start(bwi_thread *thread);
void bwi_thread_join(bwi_thread *thread);

#endif
